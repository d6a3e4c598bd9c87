//! The store: chunks of planes in checksummed, append-only files. It solves nothing.
//!
//! A store has two *tracks*, one for the cold heaps and one for the nim-values. A track is a run of
//! *chunks* of heaps. Each chunk is one *record* in a *segment* file, and has an entry in the
//! track's *index*. The *manifest* says how much of each file counts. `docs/store-format.md`
//! specifies them all.
//!
//! | files | their job |
//! |---|---|
//! | `cold`, `lookup`, `nim`, `play`, `overview`, `running`, `echoes` | the questions that a [`Store`] answers |
//! | `reading`; `reader`, `point` | what those share; the way to read a range, and a single heap |
//! | `cache`, `resident`, `recent`, `foresight` | what readers keep in memory, and what that will spare a run |
//! | `chunks`, `chunk` | from a heap to its record, and from a record to its planes |
//! | `writer`, `salvage`, `coverage` | appending and checkpoints; finding what is sound |
//! | `manifest`, `index`, `record`, `digest` | the format |
//! | `codec`, `ranks`, `echo`, `open_slots`, `packer` | a plane as bytes, and the choice of a codec |
//! | `volume`, `folder`, `open_files`, `memory`, `map`, `lock`, `location`, `names`, `track` | the files, on disk or in memory |
//!
//! Invariants:
//!
//! - A run changes no byte that a manifest covers. So a reader takes no lock, and may keep what it
//!   has read. Only a repair replaces chunks.
//! - Every byte that is read passes a checksum before it is used.
//! - Assertions are about what this process made. What is read may be anything, and a fault in it is
//!   an error.

mod cache;
mod chunk;
mod chunks;
pub mod codec;
mod cold;
mod coverage;
mod digest;
mod echo;
mod echoes;
mod folder;
mod foresight;
mod index;
mod location;
mod lock;
mod lookup;
mod manifest;
mod map;
mod memory;
mod names;
mod nim;
mod open_files;
mod open_slots;
mod overview;
mod packer;
mod play;
mod point;
mod ranks;
mod reader;
mod reading;
mod recent;
pub mod record;
mod resident;
mod running;
pub mod salvage;
#[cfg(test)]
mod tests;
mod track;
mod volume;
mod writer;

pub use cache::Cache;
pub use chunk::taken_by_cold_heaps;
pub use chunks::Chunks;
pub use digest::Tally;
pub use echoes::TileEcho;
pub use folder::{Folder, sync_file};
pub use foresight::{Foresight, PlaneSizes};
pub use index::{ENTRY_BYTES as INDEX_ENTRY_BYTES, IndexEntry};
pub use location::Location;
pub use manifest::{Found, Manifest};
pub use memory::Memory;
pub use names::belongs_to_a_store;
pub use overview::Overview;
pub use packer::Packer;
pub use play::{WinningMove, winning_value};
pub use reader::{Reader, Unstored};
pub use running::Running;
pub use track::Track;
pub use volume::Volume;
pub use writer::{SEGMENT_BYTES, Writer};

use crate::error::Remedy;
use crate::{Cause, Error, Game, Result};
use point::ChunkCache;
use recent::{RECENT_BYTES, Recent};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// The latest store format. A store stays in format 1 until it gets a record that needs a later one.
pub const FORMAT: u16 = 2;

/// What a thread holds once it has decoded chunks of up to 2^22 heaps: the codec's tables and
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
    /// The most that questions about cold heaps keep decoded, with what a thread holds to decode them.
    pub(crate) const CACHED_BYTES: u64 = (64 << 20) + READER_BYTES;

    /// Opens the store in a folder for reading, at its last checkpoint.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::on(Arc::new(Folder::open(folder.as_ref())?))
    }

    /// Opens the store on a volume for reading, at its last checkpoint.
    pub(crate) fn on(volume: Arc<dyn Volume>) -> Result<Self> {
        let found = Manifest::find(&*volume)?.ok_or_else(|| volume.location().no_store())?;
        let game = found.manifest.game(&*volume)?;
        // A run makes its first checkpoint before its first chunk.
        if found.manifest.cold.bound.is_none() {
            let store = volume.label();
            let cause = Cause::PastBound { store: store.clone(), nim: false, bound: None, heap: 0 };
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

    /// The same store, with the label of `game`, and what that knows of a list that may go on.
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
