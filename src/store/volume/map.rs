//! Read-only memory maps.
#![allow(unsafe_code)]

use memmap2::{Mmap, MmapOptions};
use std::{fs::File, io};

/// Maps part of a file, and reads it in.
pub fn map(file: &File, offset: u64, length: usize) -> io::Result<Mmap> {
    if file.metadata()?.len() < offset.saturating_add(length as u64) {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    // SAFETY: the range lies inside the file, and it does not change: coldheap only appends to a
    // segment, and cuts back only what no sound manifest covers.
    // (Damaging a store by hand under a running reader is beyond any check.)
    let map = unsafe { MmapOptions::new().offset(offset).len(length).map(file) }?;
    #[cfg(target_os = "linux")]
    load(&map)?;
    Ok(map)
}

/// Reads in every page of a map, so that a read error is returned here. Met later, on touching the
/// page, it would kill the process with SIGBUS.
#[cfg(target_os = "linux")]
fn load(map: &Mmap) -> io::Result<()> {
    use rustix::io::Errno;
    match map.advise(memmap2::Advice::PopulateRead).map_err(|error| Errno::from_io_error(&error)) {
        // This is how the call reports a page that cannot be read.
        Err(Some(Errno::FAULT)) => Err(Errno::IO.into()),
        // Linux before 5.14 lacks the call, and reads each page when it is touched.
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(target_os = "linux")]
    #[test]
    fn a_page_that_cannot_be_read_is_an_error() {
        let file = tempfile::tempfile().unwrap();
        file.set_len(1 << 20).unwrap();
        let mapped = map(&file, 100, 1 << 19).unwrap();
        // Touching a page past the end of a file raises SIGBUS, just as a read error does.
        file.set_len(1 << 18).unwrap();
        assert_eq!(
            load(&mapped).unwrap_err().raw_os_error(),
            Some(rustix::io::Errno::IO.raw_os_error())
        );
    }
}
