//! The files that stores keep open for reading.
//!
//! A process may have as few as 256 files open, and may open any number of stores, each with thousands
//! of segments. So all its stores share one short list, from which the file longest unused goes.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

const MOST_OPEN: usize = 96;

struct OpenFile {
    owner: u64,
    name: String,
    file: Arc<File>,
}

/// The last used is last.
static OPEN: Mutex<Vec<OpenFile>> = Mutex::new(Vec::new());

/// One folder's part of the list. Dropping it closes those files.
pub struct OpenFiles {
    owner: u64,
}

fn list() -> MutexGuard<'static, Vec<OpenFile>> {
    OPEN.lock().expect("no thread panics")
}

impl OpenFiles {
    pub fn new() -> Self {
        static OWNERS: AtomicU64 = AtomicU64::new(0);
        Self { owner: OWNERS.fetch_add(1, Ordering::Relaxed) }
    }

    /// The file `name` of `folder`, which is opened if it is not open yet.
    pub fn open(&self, folder: &Path, name: &str) -> io::Result<Arc<File>> {
        let mut open = list();
        if let Some(place) = open.iter().rposition(|it| it.owner == self.owner && it.name == name) {
            open[place..].rotate_left(1);
            return Ok(open[open.len() - 1].file.clone());
        }
        // Opening may be slow, as on a network.
        drop(open);
        let file = Arc::new(File::open(folder.join(name))?);
        let mut open = list();
        if open.len() == MOST_OPEN {
            open.remove(0);
        }
        open.push(OpenFile { owner: self.owner, name: name.into(), file: file.clone() });
        Ok(file)
    }

    pub fn close(&self, name: &str) {
        list().retain(|it| it.owner != self.owner || it.name != name);
    }
}

impl Drop for OpenFiles {
    fn drop(&mut self) {
        list().retain(|it| it.owner != self.owner);
    }
}
