//! What the readers of one piece of work share: the store's chunks, and what is kept of them in memory.
//!
//! The memory goes first to what was read lately (`recent.rs`), which must outlast all the chunks that
//! are being worked on at once. The rest is for the planes that stay (`resident.rs`).

use super::recent::{RECENT_BYTES, Recent};
use super::resident::{Demand, FollowedMoves, Resident};
use super::stored_plane::{PlaneKey, StoredPlane};
use crate::base::bits::Stretch;
use crate::store::{Store, StoredTrack};
use crate::{Game, Track};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, RwLock, RwLockReadGuard};

/// For each heap that is being worked on, this many bits of what was read lately are kept, on the cold
/// track and on the nim track. That serves about 16 far moves of the Fibonacci game. With too few, planes
/// go before all that need them are done, and are decoded many times over.
const RECENT_BITS_PER_HEAP: [u64; 2] = [2, 40];
/// Work on nim-values reads cold heaps too, and gives them the memory divided by this.
const COLD_DIVISOR: u64 = 10;
/// With more moves than this, they are taken to lead into every chunk.
const FEW_MOVES: u64 = 256;

pub struct Cache {
    /// Each track as it was at the start, and the number of chunks that it has now.
    chunks: [StoredTrack; 2],
    counts: [AtomicU64; 2],
    pub(crate) recent: Arc<Recent>,
    resident: [RwLock<Resident>; 2],
}

impl Cache {
    /// However little memory there is, this many threads are no slower than one.
    pub const LEAST_THREADS: usize = 2;

    /// The most heaps of `track` that a cache of `bytes` serves well at one time.
    pub fn most_heaps_at_once(track: Track, bytes: u64) -> u64 {
        (bytes / 2 / RECENT_BITS_PER_HEAP[track as usize]).saturating_mul(8)
    }

    /// Whether a run to the heap `end` will decode much of what it stores, with a cache of `bytes`. A
    /// byte holds a dense plane of 16 heaps, and a run needs about half of its heaps.
    pub fn is_outgrown(end: u64, bytes: u64) -> bool {
        end / 32 > bytes
    }

    /// A cache of `bytes` for a pass through so many cold `heaps`, or none for a few questions.
    pub fn for_pass(store: &Store, heaps: u64, bytes: u64) -> Arc<Self> {
        Self::new(store, store.recent.clone(), [(passing(heaps), bytes), (passing(0), 0)])
    }

    /// A cache of `bytes` for following the game's moves from `heaps` of `track`, of which about
    /// `heaps_at_once` are being worked on at one time.
    pub fn for_moves(
        store: &Store,
        track: Track,
        heaps: Range<u64>,
        heaps_at_once: u64,
        bytes: u64,
    ) -> Arc<Self> {
        let (recent_bytes, demands) =
            Self::shares(store.game(), track, heaps, heaps_at_once, bytes);
        Self::new(store, Arc::new(Recent::new(recent_bytes)), demands)
    }

    /// The bytes for what was read lately, and each track's demand with its bytes.
    pub(crate) fn shares(
        game: &Game,
        track: Track,
        heaps: Range<u64>,
        heaps_at_once: u64,
        bytes: u64,
    ) -> (u64, [(Demand, u64); 2]) {
        let wanted = heaps_at_once / 8 * RECENT_BITS_PER_HEAP[track as usize];
        let more_recent = wanted.saturating_sub(RECENT_BYTES).min(bytes / 2);
        let bytes = bytes - more_recent;
        let moves = followed_moves(game, heaps.end);
        let demand =
            Demand { heaps: heaps.clone(), heaps_at_once, moves, has_echoes: track == Track::Cold };
        let demands = match track {
            Track::Cold => [(demand, bytes), (passing(0), 0)],
            Track::Nim => {
                [(passing(heaps.end), bytes / COLD_DIVISOR), (demand, bytes - bytes / COLD_DIVISOR)]
            }
        };
        (RECENT_BYTES + more_recent, demands)
    }

    fn new(store: &Store, recent: Arc<Recent>, demands: [(Demand, u64); 2]) -> Arc<Self> {
        let chunks = Track::BOTH.map(|track| store.chunks(track));
        let counts = chunks.each_ref().map(|chunks| AtomicU64::new(chunks.count));
        let resident = demands.map(|(demand, bytes)| RwLock::new(Resident::new(demand, bytes)));
        Arc::new(Self { chunks, counts, recent, resident })
    }

    pub(crate) fn chunks(&self, track: Track) -> StoredTrack {
        StoredTrack {
            count: self.counts[track as usize].load(Ordering::Acquire),
            ..self.chunks[track as usize].clone()
        }
    }

    /// Learns that a writer has appended a chunk to `track`.
    pub fn count_chunk(&self, track: Track) {
        self.counts[track as usize].fetch_add(1, Ordering::Release);
    }

    pub(crate) fn resident(&self, class: u32) -> RwLockReadGuard<'_, Resident> {
        self.resident[Track::of_class(class) as usize].read().expect("no thread panics")
    }

    /// The plane that holds the slot of `key`, if that is in memory in any form.
    pub(crate) fn find(&self, key: PlaneKey) -> Option<StoredPlane> {
        let resident = self.resident(key.class).find(key);
        resident.or_else(|| self.recent.find(key))
    }

    /// Offers the plane of a whole stored chunk to stay in memory, and tells whether it does.
    pub fn offer(&self, class: u32, parity: usize, stretch: &Stretch) -> bool {
        // Freeing takes time, so these outlive the lock.
        let mut dropped = Vec::new();
        let mut resident =
            self.resident[Track::of_class(class) as usize].write().expect("no thread panics");
        resident.offer(class, parity, stretch, &mut dropped)
    }

    /// Keeps the script of a plane of cold heaps, for good or for a while.
    pub(crate) fn keep_script(&self, parity: usize, plane: &StoredPlane) {
        let mut dropped = Vec::new();
        let resident = &self.resident[Track::Cold as usize];
        let stays =
            resident.write().expect("no thread panics").offer_script(parity, plane, &mut dropped);
        if !stays {
            self.recent.keep(0, parity, plane);
        }
    }

    /// Keeps the plane of a whole stored chunk, for good or for a while.
    pub(crate) fn keep(&self, class: u32, parity: usize, stretch: &Stretch) {
        // Above the floor, a plane that is taken may be the very next to go.
        let is_in_floor = self.resident(class).is_in_floor(2 * stretch.first_slot);
        if !(self.offer(class, parity, stretch) && is_in_floor) {
            self.recent.keep(class, parity, &StoredPlane::Decoded(stretch.clone()));
        }
    }
}

fn passing(heaps: u64) -> Demand {
    Demand { heaps: 0..heaps, heaps_at_once: 0, moves: FollowedMoves::None, has_echoes: true }
}

fn followed_moves(game: &Game, end: u64) -> FollowedMoves {
    match (game.most_moves_under(end), game.finite_moves()) {
        (..=FEW_MOVES, _) => FollowedMoves::Few(game.moves(0..end)),
        (_, Some([.., largest])) => FollowedMoves::Many { largest: *largest },
        _ => FollowedMoves::Many { largest: end },
    }
}
