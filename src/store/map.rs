//! Read-only memory maps.
#![allow(unsafe_code)]

use memmap2::{Mmap, MmapOptions};
use std::{fs::File, io};

/// Maps part of a file. Call [`load`] before reading from it.
pub fn map(file: &File, offset: u64, length: usize) -> io::Result<Mmap> {
    if file.metadata()?.len() < offset.saturating_add(length as u64) {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    // SAFETY: the range lies inside the file, and it does not change: coldheap only appends to a
    // segment, and cuts back only what no sound manifest covers.
    // (Damaging a store by hand under a running reader is beyond any check.)
    unsafe { MmapOptions::new().offset(offset).len(length).map(file) }
}

/// Reads in every page of a map, so that a read error is returned here. Met later, on touching the
/// page, it would kill the process with SIGBUS. Linux before 5.14 cannot do this, and says EINVAL.
#[cfg(target_os = "linux")]
pub fn load(map: &Mmap) -> io::Result<()> {
    map.advise(memmap2::Advice::PopulateRead)
}

#[cfg(not(target_os = "linux"))]
pub fn load(_: &Mmap) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(target_os = "linux")]
#[test]
fn a_page_that_cannot_be_read_is_an_error() {
    let file = tempfile::tempfile().unwrap();
    file.set_len(1 << 20).unwrap();
    let mapped = map(&file, 100, 1 << 19).unwrap();
    load(&mapped).expect("Linux 5.14 and later can load the pages of a map");
    // Touching a page past the end of a file raises SIGBUS, just as a read error does.
    file.set_len(1 << 18).unwrap();
    assert_eq!(
        load(&mapped).unwrap_err().raw_os_error(),
        Some(rustix::io::Errno::FAULT.raw_os_error())
    );
}
