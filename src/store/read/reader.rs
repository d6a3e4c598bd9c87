//! The one way to read a range of a store: for the sieve, the verifier, statistics and exports.
//!
//! A [`Reader`] belongs to one thread, for the work on about one chunk. It looks for a plane:
//!
//! 1. among those that it has met, which takes no lock;
//! 2. among those that a run has solved but not yet stored;
//! 3. in the [`Cache`] that it shares with other threads;
//! 4. in the store.
//!
//! A plane of echoes is not decoded whole. `codec/echo/decode.rs` works out just the slots that are asked for.

use super::chunk::Chunk;
use super::stored_plane::{Echoes, PlaneKey, StoredPlane};
use crate::base::bits::{Plane, Stretch, TILE_SLOTS};
use crate::store::Cache;
use crate::store::codec::{OPEN_SLOTS, echo};
use crate::{Result, Track};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::Arc;

/// A reader forgets the planes that it has met once they are this many, or once those that are not
/// resident take this many bytes.
const MOST_MET: usize = 256;
const MOST_MET_BYTES: u64 = 6 << 20;
/// A decoded range of at least this many slots is kept, with a tile more on each side: a chunk mostly
/// echoes the heaps that one of its far moves leads to, give or take a short move.
const KEPT_SLOTS: u64 = 4 * TILE_SLOTS as u64;
/// The most of those that are kept.
const MOST_KEPT: usize = 6;

/// The chunks that a run has started on, and not yet stored.
pub trait Unstored: Send + Sync {
    /// The plane that holds `slot`, if its chunk is one of those. That class must be solved there.
    fn plane(&self, class: u32, parity: usize, slot: u64) -> Option<Stretch>;
}

pub struct Reader {
    cache: Arc<Cache>,
    unstored: Option<Arc<dyn Unstored>>,
    /// Each after the key of its first slot, ascending.
    met: RefCell<Vec<(PlaneKey, StoredPlane)>>,
    met_bytes: Cell<u64>,
    /// Ranges of cold heaps that were decoded from echoes, each after its parity.
    kept: RefCell<Vec<(usize, Stretch)>>,
    /// While a chunk of the floor is being decoded, no other is, so that nothing recurses.
    is_filling_floor: Cell<bool>,
}

impl Reader {
    pub fn new(cache: &Arc<Cache>) -> Self {
        Self {
            cache: cache.clone(),
            unstored: None,
            met: RefCell::default(),
            met_bytes: Cell::new(0),
            kept: RefCell::default(),
            is_filling_floor: Cell::new(false),
        }
    }

    /// A reader that sees the `unstored` chunks too.
    pub fn with_unstored(self, unstored: Arc<dyn Unstored>) -> Self {
        Self { unstored: Some(unstored), ..self }
    }

    /// Lets go of the planes that it has met, for a reader that is put aside for a while.
    pub fn forget_planes(&self) {
        self.met.borrow_mut().clear();
        self.met_bytes.set(0);
    }

    /// A stretch of one plane of a class that holds the last of `slots`, and as many of the others as
    /// are best read with it. It may hold more, but only of heaps that are solved.
    pub fn stretch(&self, class: u32, parity: usize, slots: Range<u64>) -> Result<Stretch> {
        debug_assert!(!slots.is_empty());
        let last = slots.end - 1;
        let chunk_end = match self.stored(class, parity, last)? {
            StoredPlane::Decoded(stretch) => return Ok(stretch),
            echoes @ StoredPlane::Echoes(_) => echoes.slots().end,
        };
        if let Some(kept) = self.kept(parity, last) {
            return Ok(kept);
        }
        let tile = TILE_SLOTS as u64;
        let margin = if slots.end - slots.start >= KEPT_SLOTS { tile } else { 0 };
        let end = chunk_end.min(slots.end + margin);
        let length = (end - slots.start.saturating_sub(margin)).next_multiple_of(tile);
        let first_slot = end.saturating_sub(length);
        let plane = self.cold_plane(parity, first_slot..first_slot + length)?;
        let stretch = Stretch { first_slot, plane: plane.into() };
        if margin > 0 {
            // The longest moves come last, and it is those that echoes follow.
            let mut kept = self.kept.borrow_mut();
            kept.truncate(MOST_KEPT - 1);
            kept.insert(0, (parity, stretch.clone()));
        }
        Ok(stretch)
    }

    /// The plane of the whole chunk that holds `slot`, which the cache then keeps. It is for work that
    /// follows the moves from that chunk next.
    pub fn whole_plane(&self, class: u32, parity: usize, slot: u64) -> Result<Stretch> {
        let echoes = match self.stored(class, parity, slot)? {
            StoredPlane::Decoded(stretch) => return Ok(stretch),
            StoredPlane::Echoes(echoes) => echoes,
        };
        // A far move will lead to what most of the chunk echoes, so that is decoded once for both.
        let distance = echoes.script.commonest_distance();
        let [start, end] =
            [echoes.entry.start, echoes.entry.end].map(|heap| heap.saturating_sub(distance) / 2);
        if start < end && end <= echoes.entry.start / 2 {
            self.stretch(0, parity, start..end)?;
        }
        self.decode_whole(parity, &echoes)
    }

    /// The cold heaps of one parity among `slots`, which are a whole number of tiles from anywhere.
    pub fn cold_plane(&self, parity: usize, slots: Range<u64>) -> Result<Plane> {
        let source = |slot| match self.kept(parity, slot) {
            Some(kept) => Ok(StoredPlane::Decoded(kept)),
            None => self.stored(0, parity, slot),
        };
        echo::decode(slots, source, |entry| self.cache.chunks(Track::Cold).damaged(entry))
    }

    /// A stretch of cold heaps that holds `slot`, if one is decoded already.
    pub fn already_decoded(&self, parity: usize, slot: u64) -> Option<Stretch> {
        let key = PlaneKey { class: 0, parity, slot };
        self.kept(parity, slot).or_else(|| self.unstored(key)).or_else(|| {
            match self.cache.find(key)? {
                StoredPlane::Decoded(stretch) => Some(stretch),
                StoredPlane::Echoes(_) => None,
            }
        })
    }

    fn kept(&self, parity: usize, slot: u64) -> Option<Stretch> {
        let kept = self.kept.borrow();
        let holds_it = |(its_parity, kept): &&(usize, Stretch)| {
            *its_parity == parity && kept.slots().contains(&slot)
        };
        kept.iter().find(holds_it).map(|(_, kept)| kept.clone())
    }

    fn unstored(&self, key: PlaneKey) -> Option<Stretch> {
        self.unstored.as_ref()?.plane(key.class, key.parity, key.slot)
    }

    /// The plane of the chunk that holds `slot`.
    fn stored(&self, class: u32, parity: usize, slot: u64) -> Result<StoredPlane> {
        let key = PlaneKey { class, parity, slot };
        if let Some(met) = self.met(key) {
            return Ok(met);
        }
        let unstored = self.unstored(key).map(StoredPlane::Decoded);
        if let Some(plane) = unstored.or_else(|| self.cache.resident(class).find(key)) {
            return Ok(self.meet(key, plane, 0));
        }
        let plane = self.cache.recent.find(key).map_or_else(|| self.read(key), Ok)?;
        if let StoredPlane::Echoes(echoes) = &plane
            && self.cache.resident(0).is_in_floor(echoes.entry.start)
            && !self.is_filling_floor.replace(true)
        {
            // The decoding starts from the script, which it finds among the planes that were met.
            self.meet(key, plane.clone(), plane.bytes());
            let whole = self.decode_whole(parity, echoes);
            self.is_filling_floor.set(false);
            return whole.map(StoredPlane::Decoded);
        }
        let bytes = plane.bytes();
        Ok(self.meet(key, plane, bytes))
    }

    /// Decodes a plane of echoes, and has the cache keep it.
    fn decode_whole(&self, parity: usize, echoes: &Echoes) -> Result<Stretch> {
        let Echoes { entry, count, .. } = echoes;
        let plane = self.cold_plane(parity, entry.start / 2..entry.end / 2)?;
        if plane.count() != *count {
            return Err(self.cache.chunks(Track::Cold).damaged(entry));
        }
        let stretch = Stretch { first_slot: entry.start / 2, plane: plane.into() };
        self.cache.keep(0, parity, &stretch);
        let key = PlaneKey { class: 0, parity, slot: stretch.first_slot };
        self.meet(key, StoredPlane::Decoded(stretch.clone()), 0);
        Ok(stretch)
    }

    fn met(&self, key: PlaneKey) -> Option<StoredPlane> {
        let met = self.met.borrow();
        let (first, plane) =
            &met[met.partition_point(|(first, _)| *first <= key).checked_sub(1)?];
        let is_it =
            (first.class, first.parity) == (key.class, key.parity) && key.slot < plane.slots().end;
        is_it.then(|| plane.clone())
    }

    /// Remembers `plane`, which holds the slot of `key`, and may come to take `bytes` that no one else holds.
    fn meet(&self, key: PlaneKey, plane: StoredPlane, bytes: u64) -> StoredPlane {
        if self.met.borrow().len() >= MOST_MET || self.met_bytes.get() > MOST_MET_BYTES {
            self.forget_planes();
        }
        self.met_bytes.update(|sum| sum + bytes);
        let (mut met, first) =
            (self.met.borrow_mut(), PlaneKey { slot: plane.slots().start, ..key });
        match met.binary_search_by_key(&first, |(first, _)| *first) {
            Ok(place) => met[place].1 = plane.clone(),
            Err(place) => met.insert(place, (first, plane.clone())),
        }
        plane
    }

    /// Reads a plane from the store into the cache, with any that are decoded along with it.
    fn read(&self, PlaneKey { class, parity, slot }: PlaneKey) -> Result<StoredPlane> {
        let chunk = self.chunk(Track::of_class(class), 2 * slot)?;
        let line = chunk.record.line_of(class, parity);
        if class == 0
            && let Some(echoes) = chunk.echoes(parity)?
        {
            let plane = StoredPlane::Echoes(echoes.into());
            self.cache.keep_script(parity, &plane);
            return Ok(plane);
        }
        let placed = |plane| Stretch { first_slot: chunk.heaps().start / 2, plane };
        let Some(line) = line.filter(|&line| chunk.record.lines[line].codec == OPEN_SLOTS) else {
            let stretch = placed(chunk.plane(class, parity, self)?);
            self.cache.keep(class, parity, &stretch);
            return Ok(StoredPlane::Decoded(stretch));
        };
        let planes: Vec<Stretch> = chunk.leading_planes(self)?.into_iter().map(placed).collect();
        for (line, stretch) in chunk.record.lines.iter().zip(&planes) {
            self.cache.keep(line.class, line.parity.into(), stretch);
        }
        Ok(StoredPlane::Decoded(planes[line].clone()))
    }

    fn chunk(&self, track: Track, heap: u64) -> Result<Arc<Chunk>> {
        if let Some(chunk) = self.cache.recent.head(heap).filter(|_| track == Track::Nim) {
            return Ok(chunk);
        }
        let chunks = self.cache.chunks(track);
        let chunk = Arc::new(chunks.chunk_of(&chunks.find(heap)?.1)?);
        if track == Track::Nim {
            self.cache.recent.keep_head(&chunk);
        }
        Ok(chunk)
    }
}
