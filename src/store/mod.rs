//! The store: chunks of planes in checksummed, append-only files. It solves nothing.
//!
//! A store has two *tracks*, one for the cold heaps and one for the nim-values. A track is a run of
//! *chunks* of heaps. Each chunk is one *record* in a *segment* file, and has an entry in the
//! track's *index*. The *manifest* says how much of each file counts. `docs/store-format.md`
//! specifies them all.
//!
//! | folder | its job |
//! |---|---|
//! | `query/` | the questions that a [`Store`] answers |
//! | `read/` | from a heap to its decoded plane, and what is kept in memory |
//! | `write/` | appending and checkpoints; finding what is sound |
//! | `coverage.rs` | whether the files hold what the manifest says |
//! | `codec/` | a plane as bytes, and the choice among the ways to make them |
//! | `format/` | the manifest, the index and a record as bytes; the digest |
//! | `volume/` | the files, on disk or in memory; the lock |
//!
//! Invariants:
//!
//! - A run changes no byte that a manifest covers. So a reader takes no lock, and may keep what it
//!   has read. Only a repair replaces chunks.
//! - Every byte that is read passes a checksum before it is used.
//! - Assertions are about what this process made. What is read may be anything, and a fault in it is
//!   an error.

pub mod codec;
pub mod coverage;
pub mod format;
mod query;
mod read;
#[cfg(test)]
mod tests;
pub mod volume;
pub mod write;

pub use codec::packer::Packer;
pub use format::digest::Tally;
pub use format::index::{ENTRY_BYTES as INDEX_ENTRY_BYTES, IndexEntry};
pub use format::manifest::{Found, Manifest};
pub use format::names::belongs_to_a_store;
pub use query::common::flatten;
pub use query::overview::Overview;
pub use query::winning_move::WinningMove;
pub use read::cache::Cache;
pub use read::dependent::taken_by_cold_heaps;
pub use read::foresight::{Foresight, PlaneSizes};
pub use read::reader::{Reader, Unstored};
pub use read::stored_track::StoredTrack;
pub use volume::Volume;
pub use volume::folder::{Folder, sync_file};
pub use volume::location::Location;
pub use volume::memory::Memory;
pub use write::writer::{SEGMENT_BYTES, Writer};

use crate::base::error::Remedy;
use crate::{Cause, Error, Game, Result, Track};
use read::point::ChunkCache;
use read::recent::{RECENT_BYTES, Recent};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// The latest store format. A store stays in format 1 until it gets a record that needs a later one.
pub const FORMAT: u16 = 2;

/// What a thread holds once it has decoded the longest chunks: the codec's tables and
/// buffers, the planes that its [`Reader`] has met, and the allocator's own pages for each size.
pub const READER_BYTES: u64 = 12 << 20;

/// The results of a game up to a bound, on disk or in memory.
///
/// An open store shows one checkpoint, and stays readable while a run extends it. After a repair,
/// open it again. Every read is checked against a checksum. Bounds are inclusive, and heap 0 is
/// term 0.
///
/// Questions about single heaps keep the last few chunks decoded, up to 32 MiB for cold heaps and as
/// much for nim-values, so a loop over nearby heaps is fast. Clones and threads share those chunks.
///
/// ```
/// let store = coldheap::Run::new(coldheap::Game::fibonacci()).to(1000).in_memory()?;
/// assert_eq!(store.term(28)?, 150);
/// assert!(store.is_cold(169)?);
/// let first: Vec<u64> = store.cold_heaps(..=20)?.collect::<Result<_, _>>()?;
/// assert_eq!(first, [0, 4, 10, 14, 20]);
/// # Ok::<(), coldheap::Error>(())
/// ```
#[derive(Clone)]
pub struct Store {
    volume: Arc<dyn Volume>,
    manifest: Manifest,
    game: Game,
    fell_back: bool,
    /// One for each track.
    caches: Arc<[ChunkCache; 2]>,
    recent: Arc<Recent>,
}

impl Store {
    /// The most that an open store keeps for questions about cold heaps: chunks, and what they rest on.
    pub(crate) const KEPT_BYTES: u64 = 2 * RECENT_BYTES;

    /// Opens the store in a folder for reading, at its last checkpoint.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::on(Arc::new(Folder::open(folder.as_ref())?))
    }

    /// Opens the store in a folder, which must be of `game`, and gives it that game's label.
    pub(crate) fn open_as(folder: &Path, game: &Game) -> Result<Self> {
        let store = Self::open(folder)?;
        store.manifest.require_game(game, &store.label())?;
        Ok(store.informed_by(game))
    }

    /// Opens the store on a volume for reading, at its last checkpoint.
    pub(crate) fn on(volume: Arc<dyn Volume>) -> Result<Self> {
        let found = Manifest::find(&*volume)?.ok_or_else(|| volume.location().no_store())?;
        let game = found.manifest.game(&*volume)?;
        // A run makes its first checkpoint before its first chunk.
        if found.manifest.cold.bound.is_none() {
            let store = volume.label();
            let cause =
                Cause::PastBound { store: store.clone(), track: Track::Cold, bound: None, heap: 0 };
            return Err(Error::of(cause).advise(Remedy::Resume { store }));
        }
        let store = Self::new(volume, found, game);
        store.check_lengths()?;
        Ok(store)
    }

    fn new(volume: Arc<dyn Volume>, Found { manifest, fell_back }: Found, game: Game) -> Self {
        Self {
            volume,
            manifest,
            game,
            fell_back,
            caches: Arc::default(),
            recent: Recent::new(RECENT_BYTES).into(),
        }
    }

    /// The game whose results these are.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The same store, with two things from `game` that it may not record: the label, and the warning that
    /// goes with moves from a file.
    pub(crate) fn informed_by(self, game: &Game) -> Self {
        Self { game: self.game.informed_by(game), ..self }
    }

    /// The last heap that is known to be cold or hot.
    pub fn bound(&self) -> u64 {
        self.manifest.cold.bound.unwrap_or(0)
    }

    /// The last heap whose nim-value is known, if any is.
    pub fn nim_bound(&self) -> Option<u64> {
        self.manifest.nim.bound
    }

    /// The last heap of a track, if it has any.
    pub(crate) fn bound_of(&self, track: Track) -> Option<u64> {
        self.manifest.track(track).bound
    }

    /// How many heaps a track answers for: its bound plus 1.
    pub(crate) fn heap_count(&self, track: Track) -> u64 {
        self.bound_of(track).map_or(0, |bound| bound + 1)
    }

    /// The mean length of a track's chunks, in heaps.
    pub(crate) fn mean_chunk_heaps(&self, track: Track) -> u64 {
        self.heap_count(track).div_ceil(self.chunks(track).count.max(1))
    }

    /// Whether the last checkpoint was damaged, so that this is the one before it. Its results are
    /// sound, but may end at a lower bound.
    pub fn fell_back(&self) -> bool {
        self.fell_back
    }

    pub(crate) fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    pub(crate) fn location(&self) -> Location {
        self.volume.location()
    }

    /// What to call the store in a message.
    pub(crate) fn label(&self) -> String {
        self.volume.label()
    }

    /// The folder as the caller named it, unless the store is in memory.
    pub(crate) fn folder(&self) -> Option<String> {
        match self.location() {
            Location::Folder(path) => Some(path.display().to_string()),
            Location::Memory => None,
        }
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Store({} to {} in {})", self.game, self.bound(), self.location())
    }
}
