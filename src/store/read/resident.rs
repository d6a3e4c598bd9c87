//! The decoded planes of one track that stay in memory, within a budget of bytes.
//!
//! Work goes up through the heaps, and a move `m` reads the plane `m` heaps behind. So it pays to keep:
//!
//! | planes | for |
//! |---|---|
//! | the *ring*: the newest, as far back as some move reaches | every move up to that one. A little more would serve no other move, so it is not kept. |
//! | the *floor*: the lowest | the longer moves while they are new, and the ends of chains of echoes, which all lead down |
//! | *scripts* of echoes above the floor, if that is lower than is wanted | the chains that pass there. A script takes a fifth of the room of its plane. |
//! | nearly empty ones, wherever they lie | games with many moves and classes, which ask for all of them |
//!
//! Memory that no move needs is left untouched, since a fresh page costs as much as decoding it would.
//! Nothing here changes a result: any other plane is read from the store.

use super::stored_plane::PlaneKey;
use super::stored_plane::StoredPlane;
use crate::base::bits::{Stretch, TILE_HEAPS};
use crate::base::work::memory::can_spare;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A plane of up to this many bytes is nearly empty. Such planes may take the budget divided by this.
const SMALL_BYTES: u64 = 4096;
const SMALL_DIVISOR: u64 = 16;
/// The planes take the system's memory in steps of this many bytes.
const GROWTH_BYTES: u64 = 16 << 20;
/// The share of the rest that the ring may take, if there is to be a floor.
const RING_SHARE: f64 = 0.85;
/// A floor that does not fit gives this share of its room to scripts.
const SCRIPTS_SHARE: f64 = 0.7;
/// The floor has at least the heaps of the work divided by this, if any chain of echoes is followed.
const LEAST_FLOOR_DIVISOR: u64 = 16;
/// Where the planes of both parities together have members in fewer tiles than this many for each
/// tile of heaps, one of them is nearly empty, and the odd moves are seldom followed.
const ONE_PARITY_TILES: f64 = 1.3;

/// What some work will read of a track.
pub struct Demand {
    /// The heaps that it goes through.
    pub heaps: Range<u64>,
    /// How many of them are being worked on at one time.
    pub heaps_at_once: u64,
    pub moves: FollowedMoves,
    /// Whether reading the track may follow chains of echoes.
    pub has_echoes: bool,
}

pub enum FollowedMoves {
    /// The work only passes through its heaps.
    None,
    /// These, ascending.
    Few(Vec<u64>),
    /// So many that they lead into every chunk up to this far back.
    Many { largest: u64 },
}

/// The heaps that are kept.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Retention {
    /// The length of the ring.
    pub ring: u64,
    /// The end of the floor.
    pub floor: u64,
    /// The share of the memory that is for scripts.
    pub scripts: f64,
}

impl Demand {
    /// What to keep if there is room for the planes of `capacity` heaps. With `one_parity`, one of the
    /// two planes is nearly empty.
    pub fn retention(&self, capacity: u64, one_parity: bool) -> Retention {
        let (end, length) = (self.heaps.end, self.heaps.end.saturating_sub(self.heaps.start));
        let ring_room = (capacity as f64 * if self.has_echoes { RING_SHARE } else { 1.0 }) as u64;
        let for_chains = if self.has_echoes { length / LEAST_FLOOR_DIVISOR } else { 0 };
        let (ring, floor) = match &self.moves {
            FollowedMoves::None => (0, length / 4),
            FollowedMoves::Many { largest } => {
                let ring = largest.saturating_add(self.heaps_at_once);
                if ring.min(end) > capacity { (ring_room, capacity - ring_room) } else { (ring, 0) }
            }
            FollowedMoves::Few(moves) => {
                let steady = moves.iter().copied().filter(|amount| !one_parity || amount % 2 == 0);
                // A move over half of the end reads fewer heaps than it spans, so the floor serves it better.
                let fits =
                    |amount: &u64| *amount <= end / 2 && amount + self.heaps_at_once <= ring_room;
                let longest = steady.clone().take_while(fits).last().unwrap_or(0);
                let next = steady.clone().find(|amount| *amount > longest);
                if !self.has_echoes && next.is_some_and(|next| next <= end / 2) {
                    // A floor is worth little here, and planes differ so much in size that at times the
                    // ring holds far more heaps than on average.
                    return Retention { ring: end / 2, floor: 0, scripts: 0.0 };
                }
                // An echo's source often lies a second, shorter move further back.
                let for_echoes = if self.has_echoes { longest / 4 } else { 0 };
                let ring = (longest + for_echoes + self.heaps_at_once).min(ring_room);
                let floor = match next {
                    Some(next) => end.saturating_sub(next).min(length).max(for_chains),
                    None if moves.last() > Some(&longest) => for_chains,
                    None => 0,
                };
                (ring, floor)
            }
        };
        let room = capacity.saturating_sub(ring);
        // The more of the floor fits, the less is left for scripts to gain.
        let missing = 1.0 - (room as f64 / floor.max(1) as f64).min(1.0).powi(2);
        let for_scripts = if self.has_echoes && floor > room {
            room as f64 * SCRIPTS_SHARE * missing
        } else {
            0.0
        };
        Retention {
            ring,
            floor: floor.min(room - for_scripts as u64),
            scripts: for_scripts / capacity.max(1) as f64,
        }
    }
}

pub struct Resident {
    demand: Demand,
    retention: Retention,
    planes: BTreeMap<PlaneKey, Stretch>,
    scripts: BTreeMap<PlaneKey, StoredPlane>,
    /// They count against the budget of the large planes.
    script_bytes: u64,
    large: Pool,
    small: Pool,
    /// The end of the newest plane, in heaps.
    frontier: u64,
    seen: Seen,
    /// The bytes of planes for which the system was found to have room.
    granted_bytes: u64,
}

struct Pool {
    /// Each plane after its first heap.
    planes: BTreeSet<(u64, PlaneKey)>,
    bytes: u64,
    most_bytes: u64,
}

/// Totals over the planes that were the newest when they came.
#[derive(Default)]
struct Seen {
    heaps: u64,
    large_bytes: u64,
    occupied_tiles: u64,
}

impl Resident {
    pub fn new(demand: Demand, bytes: u64) -> Self {
        let pool = |most_bytes| Pool { planes: BTreeSet::new(), bytes: 0, most_bytes };
        let (small, large) = (pool(bytes / SMALL_DIVISOR), pool(Self::room_for_planes(bytes)));
        // Until planes are seen, one of the two is taken to be dense: a bit for every second heap.
        let retention = demand.retention(large.most_bytes.saturating_mul(16), true);
        let (planes, frontier) = (BTreeMap::new(), demand.heaps.start);
        Self {
            demand,
            retention,
            scripts: BTreeMap::new(),
            script_bytes: 0,
            planes,
            large,
            small,
            frontier,
            seen: Seen::default(),
            granted_bytes: GROWTH_BYTES,
        }
    }

    /// What a budget of `bytes` has for the ring, the floor and the scripts.
    pub fn room_for_planes(bytes: u64) -> u64 {
        bytes - bytes / SMALL_DIVISOR
    }

    pub fn is_in_floor(&self, heap: u64) -> bool {
        heap < self.retention.floor
    }

    pub fn find(&self, key: PlaneKey) -> Option<StoredPlane> {
        let decoded =
            key.last_in(&self.planes).filter(|stretch| stretch.slots().contains(&key.slot));
        let script =
            || key.last_in(&self.scripts).filter(|plane| plane.slots().contains(&key.slot));
        decoded.cloned().map(StoredPlane::Decoded).or_else(|| script().cloned())
    }

    /// Takes the script of a plane of cold heaps if it is among the lowest, and tells whether it is. The
    /// scripts that must go are added to `dropped`.
    pub fn offer_script(
        &mut self,
        parity: usize,
        plane: &StoredPlane,
        dropped: &mut Vec<StoredPlane>,
    ) -> bool {
        let key = PlaneKey { class: 0, parity, slot: plane.slots().start };
        if self.retention.scripts == 0.0 || self.is_in_floor(2 * key.slot) {
            return false;
        }
        self.make_room_for(plane.bytes());
        if self.scripts.insert(key, plane.clone()).is_none() {
            self.script_bytes += plane.bytes();
        }
        let share = (self.large.most_bytes as f64 * self.retention.scripts) as u64;
        while self.script_bytes > share.min(self.large.most_bytes.saturating_sub(self.large.bytes))
        {
            let (_, highest) = self.scripts.pop_last().expect("the bytes are of some script");
            self.script_bytes -= highest.bytes();
            dropped.push(highest);
        }
        self.scripts.contains_key(&key)
    }

    /// Takes the plane of a whole chunk if it is worth keeping, and tells whether it is. The planes that
    /// must go are added to `dropped`.
    pub fn offer(
        &mut self,
        class: u32,
        parity: usize,
        stretch: &Stretch,
        dropped: &mut Vec<Stretch>,
    ) -> bool {
        let key = PlaneKey { class, parity, slot: stretch.first_slot };
        // Two threads may have decoded the same plane.
        if self.planes.contains_key(&key) {
            return true;
        }
        let (start, bytes) = (2 * stretch.first_slot, stretch.plane.allocated_bytes());
        self.learn_from(stretch, bytes);
        self.make_room_for(bytes);
        let pool = if bytes <= SMALL_BYTES { &mut self.small } else { &mut self.large };
        pool.planes.insert((start, key));
        pool.bytes += bytes;
        self.planes.insert(key, stretch.clone());

        let Retention { ring, floor, .. } = self.retention;
        let ring_start = self.frontier.saturating_sub(ring);
        let lowest = PlaneKey { class: 0, parity: 0, slot: 0 };
        let pools =
            [(&mut self.large, self.script_bytes, floor, ring_start), (&mut self.small, 0, 0, 0)];
        for (pool, other_bytes, floor, ring_start) in pools {
            loop {
                let oldest = pool.planes.range((floor, lowest)..).next();
                let is_behind =
                    |(_, key): &&(u64, PlaneKey)| 2 * self.planes[key].slots().end <= ring_start;
                let unwanted = match pool.bytes + other_bytes > pool.most_bytes {
                    true => oldest.or(pool.planes.last()),
                    false => oldest.filter(is_behind),
                };
                let Some(&(start, key)) = unwanted else { break };
                let stretch = self.planes.remove(&key).expect("each plane of a pool is held");
                pool.planes.remove(&(start, key));
                pool.bytes -= stretch.plane.allocated_bytes();
                dropped.push(stretch);
            }
        }
        self.planes.contains_key(&key)
    }

    /// Asks the system before the planes grow by another step. If other programs have taken the memory
    /// since the work began, or a limit is near, the budget ends where it is.
    fn make_room_for(&mut self, bytes: u64) {
        let wanted = self.large.bytes + self.small.bytes + self.script_bytes + bytes;
        if wanted <= self.granted_bytes
            || self.large.most_bytes + self.small.most_bytes <= self.granted_bytes
        {
            return;
        }
        if can_spare(GROWTH_BYTES) {
            self.granted_bytes += GROWTH_BYTES;
        } else {
            self.small.most_bytes = self.small.bytes.min(self.granted_bytes);
            self.large.most_bytes = self.granted_bytes - self.small.most_bytes;
        }
    }

    /// Moves the frontier on, and fits the retention to the size of the planes there.
    fn learn_from(&mut self, stretch: &Stretch, bytes: u64) {
        let end = 2 * stretch.slots().end;
        if end > self.frontier && self.seen.heaps > 0 {
            let Seen { heaps, large_bytes, occupied_tiles } = self.seen;
            let capacity = self.large.most_bytes as f64 * heaps as f64 / large_bytes.max(1) as f64;
            let one_parity =
                (occupied_tiles as f64) < ONE_PARITY_TILES * (heaps / TILE_HEAPS) as f64;
            self.retention = self.demand.retention(capacity as u64, one_parity);
        }
        if end > self.frontier {
            self.seen.heaps += 2 * stretch.plane.slots() as u64;
            self.frontier = end;
        }
        if end + self.demand.heaps_at_once >= self.frontier {
            self.seen.large_bytes += if bytes <= SMALL_BYTES { 0 } else { bytes };
            self.seen.occupied_tiles += stretch.plane.occupied_tiles() as u64;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::bits::{Bitmap, Plane, TILE_SLOTS};
    use std::sync::Arc;

    /// The tiles that stay, of 1,000 that are offered in order with the `parities`, in room for `room`.
    fn kept(moves: &[u64], parities: usize, room: u64) -> Vec<Range<u64>> {
        let plane = Arc::new(Plane::dense(Bitmap::of(TILE_SLOTS, [0])));
        let moves =
            FollowedMoves::Few(moves.iter().map(|tiles| tiles * TILE_HEAPS + tiles % 2).collect());
        let demand =
            Demand { heaps: 0..1000 * TILE_HEAPS, heaps_at_once: 0, moves, has_echoes: true };
        let mut resident = Resident::new(demand, room * plane.allocated_bytes() * 16 / 15 + 16);
        let slot = |tile: u64| tile * TILE_SLOTS as u64;
        for (tile, parity) in
            (0..1000).flat_map(|tile| (0..parities).map(move |parity| (tile, parity)))
        {
            resident.offer(
                0,
                parity,
                &Stretch { first_slot: slot(tile), plane: plane.clone() },
                &mut Vec::new(),
            );
            assert!(resident.planes.len() as u64 <= room);
        }
        let is_kept = |&tile: &u64| {
            resident.find(PlaneKey { class: 0, parity: 0, slot: slot(tile) + 9 }).is_some()
        };
        let tiles: Vec<u64> = (0..1000).filter(is_kept).collect();
        tiles.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[run.len() - 1] + 1).collect()
    }

    #[test]
    fn the_ring_ends_just_past_a_move_and_the_floor_takes_what_is_needed_of_the_rest() {
        // A floor that is far too low leaves most of its room to scripts.
        assert_eq!(kept(&[8, 40, 200], 1, 100), [0..16, 950..1000]);
        assert_eq!(kept(&[8, 40, 900], 1, 5000), [0..100, 950..1000]);
        // An odd move counts only where both planes have members.
        assert_eq!(kept(&[8, 40, 399], 1, 5000), [0..63, 950..1000]);
        assert!(kept(&[8, 40, 399], 2, 5000).into_iter().flatten().eq(501..1000));
        assert_eq!(kept(&[8, 40], 1, 0), []);
    }
}
