//! A store's folder on disk.
//!
//! Writes are ordinary I/O, since a write through a memory map dies of SIGBUS on a full disk. A long
//! read maps just the bytes that it asks for, so that no pages stay resident once a reader has moved
//! on. Reads go by position, since a forked process shares the offsets of its parent's files.
//!
//! A file that is being appended to stays open until it is synced, so that the sync sees any failure
//! of the writes. `open_files.rs` keeps those that are read.
//!
//! Invariant: a folder that is locked confirms its lock before every change.

use super::location::Location;
use super::lock::Lock;
use super::open_files::OpenFiles;
use super::progress_file::ProgressFile;
use super::{Bytes, Volume, map};
use crate::Progress;
use crate::base::error::{Remedy, Setting};
use crate::store::format::names::{is_data_file, is_lock_file};
use crate::{Cause, Control, Error, Result};
use std::collections::HashMap;
use std::fs::{self, File, OpenOptions};
use std::io::ErrorKind::{InvalidInput, Unsupported};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

/// Shorter reads are copied: a map would cost more.
const MAPPED_BYTES: usize = 64 << 10;
/// Appended bytes after which the system is asked to start writing them out.
const WRITEBACK_BYTES: u64 = 8 << 20;

pub struct Folder {
    path: PathBuf,
    being_read: OpenFiles,
    /// The files that were changed since their last sync, by name.
    being_written: Mutex<HashMap<String, File>>,
    /// Only a writer has these two.
    progress: Option<ProgressFile>,
    /// Last, so that the files are closed before another writer can start.
    lock: Option<Lock>,
}

impl Folder {
    /// For reading only: this takes no lock and writes nothing.
    pub fn open(path: &Path) -> Result<Self> {
        if !path.is_dir() {
            let fault =
                if path.exists() { "is a file, not a store's folder" } else { "does not exist" };
            return Err(Location::Folder(path.into()).no_store_since(fault));
        }
        let (being_read, being_written) = (OpenFiles::new(), Mutex::default());
        Ok(Self { path: path.into(), being_read, being_written, progress: None, lock: None })
    }

    /// For writing: creates the folder if need be, and locks it. `control` can end a wait for another writer.
    pub fn lock(path: &Path, control: &Control) -> Result<Self> {
        let failed = |error| Error::io(format!("write to {}", path.display()), error);
        if !path.exists() {
            fs::create_dir_all(path).map_err(failed)?;
        }
        let folder = Self::open(path)?;
        let names = folder.names().map_err(failed)?;
        if !names.is_empty() && !names.iter().any(|name| is_lock_file(name) || is_data_file(name)) {
            let fault = "is not empty and is no coldheap store".into();
            return Err(Error::of(Cause::NotAStore { store: folder.label(), fault })
                .advise(Remedy::Give("a new or empty folder", Setting::STORE, "new.coldheap")));
        }
        let lock = Lock::take(path, control)?;
        if names.is_empty() {
            // The lock file marks the folder as ours, and the folder's own name must last.
            folder.sync_names().map_err(failed)?;
            let _ = File::open(path.join("..")).and_then(|parent| sync_file(&parent));
        }
        Ok(Self { progress: Some(ProgressFile::new(path)), lock: Some(lock), ..folder })
    }

    /// Comes before every change to the folder.
    fn confirm_lock(&self) -> io::Result<()> {
        self.lock.as_ref().map_or(Ok(()), Lock::confirm)
    }

    /// A writer that took over may have cut a file short. That is no damage, so this names the cause.
    fn blaming_a_lost_lock<T>(&self, result: io::Result<T>) -> io::Result<T> {
        result.or_else(|error| self.confirm_lock().and(Err(error)))
    }

    fn being_written(&self) -> MutexGuard<'_, HashMap<String, File>> {
        self.being_written.lock().expect("no thread panics")
    }

    /// Does `work` on a file, which is created if need be, and closes it.
    fn change_once(
        &self,
        name: &str,
        work: impl FnOnce(&File) -> io::Result<()>,
    ) -> io::Result<()> {
        self.change(name, work)?;
        self.being_written().remove(name);
        Ok(())
    }

    /// Does `work` on a file, which is created if need be, and stays open.
    fn change(&self, name: &str, work: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
        self.confirm_lock()?;
        let mut open = self.being_written();
        if !open.contains_key(name) {
            let path = self.path.join(name);
            let file = OpenOptions::new().write(true).create(true).truncate(false).open(path)?;
            open.insert(name.into(), file);
        }
        self.blaming_a_lost_lock(work(&open[name]))
    }

    /// Closes a file, whose name is about to mean another file or none.
    fn forget(&self, name: &str) {
        self.being_read.close(name);
        self.being_written().remove(name);
    }
}

/// Makes a file's bytes survive a crash. On macOS `sync_all` asks for `F_FULLFSYNC`, which network
/// shares lack, though they have the plain `fsync`.
pub fn sync_file(file: &File) -> io::Result<()> {
    match file.sync_all() {
        #[cfg(unix)]
        Err(error) if is_not_supported(&error) => Ok(rustix::fs::fsync(file)?),
        synced => synced,
    }
}

/// Whether this is ENOTSUP, which on macOS has no `ErrorKind`.
#[cfg(unix)]
fn is_not_supported(error: &io::Error) -> bool {
    rustix::io::Errno::from_io_error(error) == Some(rustix::io::Errno::NOTSUP)
}

fn read_at(file: &File, offset: u64, length: usize) -> io::Result<Bytes> {
    if length >= MAPPED_BYTES {
        return Ok(Box::new(map::map(file, offset, length)?));
    }
    let mut bytes = vec![0; length];
    #[cfg(unix)]
    std::os::unix::fs::FileExt::read_exact_at(file, &mut bytes, offset)?;
    #[cfg(windows)]
    if std::os::windows::fs::FileExt::seek_read(file, &mut bytes, offset)? < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(Box::new(bytes))
}

impl Volume for Folder {
    fn location(&self) -> Location {
        Location::Folder(self.path.clone())
    }

    fn announce(&self, progress: &Progress) {
        self.progress.iter().for_each(|file| file.write(progress));
    }

    fn names(&self) -> io::Result<Vec<String>> {
        fs::read_dir(&self.path)?
            .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
            .collect()
    }

    fn length(&self, name: &str) -> io::Result<u64> {
        Ok(fs::metadata(self.path.join(name))?.len())
    }

    fn read(&self, name: &str, offset: u64, length: usize) -> io::Result<Bytes> {
        let file = self.being_read.open(&self.path, name)?;
        self.blaming_a_lost_lock(read_at(&file, offset, length))
    }

    fn read_all(&self, name: &str) -> io::Result<Vec<u8>> {
        fs::read(self.path.join(name))
    }

    fn append(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.change(name, |mut file| {
            let start = file.seek(SeekFrom::End(0))?;
            file.write_all(bytes)?;
            // Once the file grows into a new stretch, the one before it is complete.
            let stretch = (start + bytes.len() as u64) / WRITEBACK_BYTES;
            if stretch > start / WRITEBACK_BYTES {
                start_writeback(file, (stretch - 1) * WRITEBACK_BYTES);
            }
            Ok(())
        })
    }

    fn truncate(&self, name: &str, length: u64) -> io::Result<()> {
        self.change_once(name, |file| file.set_len(length))
    }

    fn overwrite(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        // Cutting first would free the room, and on a full disk another process could take it.
        self.change(name, |mut file| {
            file.rewind()?;
            file.write_all(bytes)?;
            file.set_len(bytes.len() as u64)
        })
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.confirm_lock()?;
        self.forget(from);
        self.forget(to);
        fs::rename(self.path.join(from), self.path.join(to))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.confirm_lock()?;
        self.forget(name);
        fs::remove_file(self.path.join(name))
    }

    fn sync(&self, name: &str) -> io::Result<()> {
        self.change_once(name, sync_file)
    }

    fn sync_names(&self) -> io::Result<()> {
        // Only Unix can open a folder to sync it.
        if !cfg!(unix) {
            return Ok(());
        }
        match sync_file(&File::open(&self.path)?) {
            // EINVAL and its like: this file system has no such step for folders.
            Err(error) if matches!(error.kind(), InvalidInput | Unsupported) => Ok(()),
            #[cfg(unix)]
            Err(error) if is_not_supported(&error) => Ok(()),
            synced => synced,
        }
    }
}

/// A hint that spares a checkpoint most of its wait: Linux starts writing dirty pages that are
/// advised as not needed, and leaves them cached.
#[cfg(target_os = "linux")]
fn start_writeback(file: &File, offset: u64) {
    let _ = rustix::fs::fadvise(
        file,
        offset,
        WRITEBACK_BYTES.try_into().ok(),
        rustix::fs::Advice::DontNeed,
    );
}

#[cfg(not(target_os = "linux"))]
fn start_writeback(_: &File, _: u64) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_writer_that_lost_its_lock_changes_nothing() {
        let path = tempfile::tempdir().unwrap();
        let folder = Folder::lock(path.path(), &Control::new()).unwrap();
        folder.append("data", b"room for it").unwrap();
        folder.overwrite("data", b"kept").unwrap();
        for name in folder.names().unwrap().iter().filter(|name| is_lock_file(name)) {
            fs::remove_file(path.path().join(name)).unwrap();
        }
        for change in [
            folder.append("data", b"more"),
            folder.truncate("data", 0),
            folder.overwrite("data", b"x"),
            folder.create("new", b""),
            folder.rename("data", "other"),
            folder.remove("data"),
        ] {
            assert!(change.unwrap_err().to_string().contains("lost the store's lock"));
        }
        assert_eq!(folder.names().unwrap(), ["data"]);
        assert_eq!(folder.read_all("data").unwrap(), b"kept");
    }
}
