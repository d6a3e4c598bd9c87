//! The file in which a writer tells readers how far it has come since its last checkpoint.
//!
//! A writer that is killed leaves the file behind. So a reader believes it only while the lock shows a
//! live writer.

use super::lock::has_live_writer;
use crate::Progress;
use crate::store::format::names::PROGRESS;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// The least time between two writes.
const PAUSE: Duration = Duration::from_millis(250);
/// The text is padded to this length, so that one write replaces all of the last.
const LENGTH: usize = 256;

/// The file is removed when this is dropped.
pub struct ProgressFile {
    path: PathBuf,
    next_write: Mutex<Instant>,
}

impl ProgressFile {
    /// For the writer that holds the lock of `folder`.
    pub fn new(folder: &Path) -> Self {
        let path = folder.join(PROGRESS);
        let _ = fs::remove_file(&path);
        Self { path, next_write: Instant::now().into() }
    }

    /// A failure, as on a full disk, is no reason to end a run, and is passed over.
    pub fn write(&self, progress: &Progress) {
        let mut next_write = self.next_write.lock().expect("no thread panics");
        if Instant::now() >= *next_write {
            *next_write = Instant::now() + PAUSE;
            let text = format!("{:LENGTH$}", serde_json::to_string(progress).expect("plain data"));
            let file = OpenOptions::new().write(true).create(true).truncate(false).open(&self.path);
            let _ = file.and_then(|mut file| file.write_all(text.as_bytes()));
        }
    }

    /// What the live writer of `folder` wrote last, if there is such a writer.
    pub fn read(folder: &Path) -> Option<Progress> {
        let text = has_live_writer(folder).then(|| fs::read(folder.join(PROGRESS)))?.ok()?;
        serde_json::from_slice(&text).ok()
    }
}

impl Drop for ProgressFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
