//! Each thing that can go wrong, with its facts and its words.

use super::ErrorKind;
use crate::base::track::Track;
use crate::base::wording::{bytes, grouped, typed};
use serde::{Serialize, Serializer};
use std::io;
use std::ops::Range;
use std::sync::Arc;

/// What went wrong, with its facts. A field `store` is the store's folder as the caller named it.
///
/// It is serialised as its fields and `cause`, which is the variant's name in snake case. The `source` of
/// an I/O failure becomes `errno`, the system's number for it.
#[derive(Clone, Debug, thiserror::Error, Serialize)]
#[serde(tag = "cause", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// A number, a name, a formula or a line of a file cannot be read.
    #[error("'{text}' {fault}")]
    #[non_exhaustive]
    Unreadable {
        /// The text, cut short if it is long.
        text: String,
        /// What is wrong with it, in words.
        fault: String,
    },
    /// An input file cannot be opened or read.
    #[error("cannot read {file}: {source}")]
    #[non_exhaustive]
    NoInput {
        /// The file's path.
        file: String,
        /// The system's reason.
        #[serde(rename = "errno", serialize_with = "as_errno")]
        source: Arc<io::Error>,
    },
    /// The request makes no sense, or does not apply to the game.
    #[error("{fault}")]
    #[non_exhaustive]
    Invalid {
        /// Why, in words.
        fault: String,
    },
    /// The store is of another game.
    #[error("{store} holds the game {stored}, not {asked}")]
    #[non_exhaustive]
    WrongGame {
        /// The store's folder.
        store: String,
        /// The name of the store's game.
        stored: String,
        /// The name of the game that was asked for.
        asked: String,
    },
    /// Something is larger than a stated limit.
    #[error("{what} is past the limit of {}", limit_in_words(*limit))]
    #[non_exhaustive]
    PastLimit {
        /// What is too large, in words.
        what: String,
        /// The most that is allowed.
        limit: u64,
    },
    /// The store does not reach a heap.
    #[error("{store} holds {}", holdings(*track, *bound, *heap))]
    #[non_exhaustive]
    PastBound {
        /// The store's folder.
        store: String,
        /// What was needed of the heap.
        #[serde(rename = "nim")]
        track: Track,
        /// The last heap for which the store has what was needed, if it has any.
        bound: Option<u64>,
        /// The heap that was asked about.
        heap: u64,
    },
    /// The heaps that are stored, or may be searched, hold too little.
    #[error("the heaps up to {bound}{} fall short of {wanted}", store.as_ref().map_or(String::new(), |store| format!(" in {store}")))]
    #[non_exhaustive]
    FallsShort {
        /// The store's folder, if the heaps are in one.
        store: Option<String>,
        /// The last heap that was looked at.
        bound: u64,
        /// What was sought, in words such as "term 28".
        wanted: String,
    },
    /// What is sought is proved not to exist, or not within reach.
    #[error("{wanted} cannot be found: {reason}")]
    #[non_exhaustive]
    Impossible {
        /// What was sought, in words.
        wanted: String,
        /// The proof, in words.
        reason: String,
    },
    /// The work needs more memory or disk than it may use.
    #[error("{what} {}, and {} {}", needed.map_or("would not fit".into(), |needed| format!("would take about {}", bytes(needed))), resource.words(), bytes(*available))]
    #[non_exhaustive]
    NoRoom {
        /// What needs the room, in words.
        what: String,
        /// What there is too little of.
        resource: Resource,
        /// The bytes that it needs, if that is known.
        needed: Option<u64>,
        /// The bytes that there are.
        available: u64,
    },
    /// Stored data is missing, fails its checksum, or breaks the rules of the game.
    #[error("{store} is damaged: {fault}")]
    #[non_exhaustive]
    Damaged {
        /// The store's folder.
        store: String,
        /// The name of the file at fault, if one is known to be.
        file: Option<String>,
        /// The heaps of the chunk at fault, if one is known to be.
        heaps: Option<Range<u64>>,
        /// What is wrong, in words.
        fault: String,
    },
    /// Another process is writing the store.
    #[error("{store} is locked by {owner}")]
    #[non_exhaustive]
    Locked {
        /// The store's folder.
        store: String,
        /// The process, as far as it is known.
        owner: String,
    },
    /// The path is no store.
    #[error("{store} {fault}")]
    #[non_exhaustive]
    NotAStore {
        /// The path.
        store: String,
        /// What it is instead, in words.
        fault: String,
    },
    /// A later release wrote the store.
    #[error("{store} holds {unknown}, which this coldheap does not know")]
    #[non_exhaustive]
    TooNew {
        /// The store's folder.
        store: String,
        /// The format or the game, in words.
        unknown: String,
    },
    /// Reading or writing failed.
    #[error("cannot {action}: {source}")]
    #[non_exhaustive]
    Io {
        /// What was being done, in words such as "write FILE".
        action: String,
        /// The system's reason.
        #[serde(rename = "errno", serialize_with = "as_errno")]
        source: Arc<io::Error>,
    },
    /// The system did not start the threads.
    #[error("cannot start {threads} threads: {source}")]
    #[non_exhaustive]
    NoThreads {
        /// How many were asked for.
        threads: usize,
        /// The system's reason.
        #[serde(rename = "errno", serialize_with = "as_errno")]
        source: Arc<io::Error>,
    },
    /// The call was cancelled through its [`Control`](crate::Control).
    #[error("the work was cancelled")]
    Cancelled,
}

/// What a computation can run short of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Resource {
    /// The memory that the caller allows.
    AllowedMemory,
    /// The memory of the machine, or of its container or job.
    MachineMemory,
    /// The size that the caller allows the store.
    AllowedDisk,
    /// The free space on the store's disk.
    FreeDisk,
}

impl Resource {
    /// The words before the amount that there is.
    fn words(self) -> &'static str {
        match self {
            Self::AllowedMemory => "the memory allowed is",
            Self::MachineMemory => "the machine, job or container has",
            Self::AllowedDisk => "the store is allowed",
            Self::FreeDisk => "the free disk space is",
        }
    }
}

/// A small limit in full, and a large one as people type it: "20,000" and "1e18".
fn limit_in_words(limit: u64) -> String {
    if limit < 1_000_000 { grouped(limit) } else { typed(limit) }
}

fn holdings(track: Track, bound: Option<u64>, heap: u64) -> String {
    let contents = track.contents();
    match bound {
        Some(bound) => format!("{contents} up to {bound}, not {heap}"),
        None => format!("no {contents}"),
    }
}

impl Cause {
    pub(super) fn kind(&self) -> ErrorKind {
        match self {
            Self::Unreadable { .. }
            | Self::NoInput { .. }
            | Self::Invalid { .. }
            | Self::WrongGame { .. } => ErrorKind::Input,
            Self::PastLimit { .. }
            | Self::PastBound { .. }
            | Self::FallsShort { .. }
            | Self::Impossible { .. }
            | Self::NoRoom { resource: Resource::AllowedMemory, .. } => ErrorKind::OutOfRange,
            Self::Damaged { .. } => ErrorKind::Damaged,
            Self::Locked { .. } => ErrorKind::Locked,
            Self::NotAStore { .. } | Self::TooNew { .. } => ErrorKind::NotAStore,
            Self::NoRoom { .. } | Self::Io { .. } | Self::NoThreads { .. } => ErrorKind::Io,
            Self::Cancelled => ErrorKind::Cancelled,
        }
    }

    pub(super) fn io_error(&self) -> Option<&io::Error> {
        match self {
            Self::NoInput { source, .. }
            | Self::Io { source, .. }
            | Self::NoThreads { source, .. } => Some(source),
            _ => None,
        }
    }
}

fn as_errno<S: Serializer>(error: &Arc<io::Error>, serializer: S) -> Result<S::Ok, S::Error> {
    error.raw_os_error().serialize(serializer)
}
