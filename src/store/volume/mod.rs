//! The one interface between a store and its files, so that a store can live in memory and tests
//! can fail any step.
//!
//! A change is seen at once, but survives a crash only after a sync: of the file for its bytes, and of
//! the names for its creation, renaming or removal.
//!
//! | file | job |
//! |---|---|
//! | `folder.rs`, with `open_files.rs` and `map.rs` | a volume on disk |
//! | `memory.rs`, `fragile.rs` | one in memory; one that tests can fail and crash |
//! | `lock.rs`, `progress_file.rs` | keep a second writer out; tell readers how far the writer is |
//! | `location.rs` | where a store is, for messages |

pub mod folder;
#[cfg(test)]
pub mod fragile;
pub mod location;
pub mod lock;
mod map;
pub mod memory;
mod open_files;
pub mod progress_file;

use crate::Progress;
use location::Location;
use std::io;

/// Bytes that were read or mapped.
pub type Bytes = Box<dyn AsRef<[u8]> + Send + Sync>;

/// A flat folder of files that only grow, are cut back, or are replaced by renaming.
pub trait Volume: Send + Sync {
    fn location(&self) -> Location;
    fn names(&self) -> io::Result<Vec<String>>;
    fn length(&self, name: &str) -> io::Result<u64>;
    /// Fails with `UnexpectedEof` if the file is too short.
    fn read(&self, name: &str, offset: u64, length: usize) -> io::Result<Bytes>;
    fn read_all(&self, name: &str) -> io::Result<Vec<u8>>;

    /// Creates the file if need be.
    fn append(&self, name: &str, bytes: &[u8]) -> io::Result<()>;
    /// Creates the file if need be.
    fn truncate(&self, name: &str, length: u64) -> io::Result<()>;
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;
    fn remove(&self, name: &str) -> io::Result<()>;
    /// Makes a file's bytes survive a crash.
    fn sync(&self, name: &str) -> io::Result<()>;
    /// Makes the names of the files survive a crash.
    fn sync_names(&self) -> io::Result<()>;

    /// Tells readers how the writer is getting on, if the volume can have other readers.
    fn announce(&self, _: &Progress) {}

    /// What to call it in a message.
    fn label(&self) -> String {
        self.location().to_string()
    }

    /// Replaces the bytes of a file with fewer, in the room that it has on the disk already.
    fn overwrite(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.truncate(name, 0)?;
        self.append(name, bytes)
    }

    /// Writes and syncs a whole file.
    fn create(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.truncate(name, 0)?;
        self.append(name, bytes)?;
        self.sync(name)
    }
}
