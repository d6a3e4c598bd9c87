//! The names of a store's files.

use crate::Track;
use std::path::Path;

pub const LOCK: &str = "coldheap.lock";
/// A writer's claim on the lock has a name that starts so.
pub const CLAIM_PREFIX: &str = "coldheap.owner.";
pub const PROGRESS: &str = "coldheap.progress";
pub const LOG: &str = "coldheap.log";
pub const MOVES: &str = "moves.bin";
pub const MOVES_NEW: &str = "moves.new";
pub const MANIFEST: &str = "manifest";
pub const MANIFEST_NEW: &str = "manifest.new";
pub const MANIFEST_PREVIOUS: &str = "manifest.previous";
pub const MANIFEST_SPARE: &str = "manifest.spare";

impl Track {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Cold => "cold",
            Self::Nim => "nim",
        }
    }

    /// The file name of the index.
    pub(crate) fn index(self) -> String {
        format!("{}.index", self.name())
    }

    /// The file name of a segment.
    pub(crate) fn segment(self, number: usize) -> String {
        format!("{}-{number:04}.seg", self.name())
    }

    /// The number of the segment with this file name.
    pub(crate) fn segment_number(self, name: &str) -> Option<usize> {
        name.strip_prefix(self.name())?.strip_prefix('-')?.strip_suffix(".seg")?.parse().ok()
    }
}

/// Whether a file of this name in a store's folder is part of the lock.
pub fn is_lock_file(name: &str) -> bool {
    name == LOCK || name.starts_with(CLAIM_PREFIX)
}

/// Whether this is the name of an index or a segment.
pub fn is_data_file(name: &str) -> bool {
    Track::BOTH.iter().any(|track| name == track.index() || track.segment_number(name).is_some())
}

/// Whether `file` lies in a store's folder, and has a name that the store uses or may come to use.
pub fn belongs_to_a_store(file: &Path) -> bool {
    let signs_of_a_store =
        [LOCK.into(), MANIFEST_PREVIOUS.into(), Track::Cold.index(), Track::Cold.segment(0)];
    let in_a_store = signs_of_a_store.iter().any(|sign| file.with_file_name(sign).exists());

    // Some file systems take names in any letter case.
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let fixed = [
        LOG,
        PROGRESS,
        MOVES,
        MOVES_NEW,
        MANIFEST,
        MANIFEST_NEW,
        MANIFEST_PREVIOUS,
        MANIFEST_SPARE,
    ];
    in_a_store && (fixed.contains(&&*name) || is_data_file(&name) || is_lock_file(&name))
}
