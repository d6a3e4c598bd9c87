//! What a [`Cache`] will hold during a run, and how much the run will have to decode again.
//!
//! It asks the cache's own rules, with the size of the planes taken from a sample of the game.

use super::resident::{Demand, FollowedMoves, Resident, Retention};
use crate::store::{Cache, Store};
use crate::{Game, Result, Track};
use std::ops::Range;

/// The chunks of a sample whose heads are read.
const SAMPLED_CHUNKS: u64 = 16;
/// What the allocator and a map add to each plane.
const PLANE_BYTES: usize = 256;
/// What a member takes in a plane that is a list, and the density under which planes are lists.
const MEMBER_BYTES: f64 = 5.0;
const LISTED_DENSITY: f64 = 1.0 / 256.0;
/// One parity is nearly empty if the other has this many times its members.
const ONE_PARITY_RATIO: u64 = 16;
/// Later planes may take this many times the bytes of the sample's.
const MARGIN: f64 = 1.5;

/// How large the decoded planes of a track are.
#[derive(Clone, Copy, Debug)]
pub struct PlaneSizes {
    pub bytes_per_heap: f64,
    one_parity: bool,
}

impl PlaneSizes {
    /// Those of a track of `end` heaps, going by that of `sample`, which must have a chunk.
    pub fn of(sample: &Store, track: Track, end: u64) -> Result<Self> {
        let chunks = sample.chunks(track);
        let (mut bytes, mut heaps, mut members) = (0, 0, [0; 2]);
        let numbers =
            (0..chunks.count).rev().step_by(chunks.count.div_ceil(SAMPLED_CHUNKS) as usize);
        let sampled = numbers.clone().count() as f64;
        for number in numbers {
            let record = chunks.chunk(number)?.record;
            bytes += record.decoded_bytes() + PLANE_BYTES * record.lines.len();
            heaps += 2 * record.slots();
            record
                .lines
                .iter()
                .for_each(|line| members[usize::from(line.parity)] += u64::from(line.count));
        }
        let [even, odd] = members;
        let one_parity = even.min(odd) * ONE_PARITY_RATIO < even.max(odd);
        let mut bytes_per_heap = bytes as f64 / heaps as f64;
        if track == Track::Cold {
            let bound = sample.bound();
            let growth = (end as f64 / (bound + 1) as f64).powf(sample.count_power(bound)?);
            let density = sample.count(bound)? as f64 * growth / end as f64;
            if density < LISTED_DENSITY {
                let for_planes = (2 * PLANE_BYTES) as f64 / (heaps as f64 / sampled);
                bytes_per_heap = bytes_per_heap.min(MEMBER_BYTES * density + for_planes);
            }
        } else if sample.game().time_exponent(Track::Nim) > 1.0 {
            // Such a game comes to have so many classes that each plane is a list.
            bytes_per_heap = bytes_per_heap.max(MEMBER_BYTES);
        }
        Ok(Self { bytes_per_heap, one_parity })
    }
}

impl Store {
    /// The power of the heap with which the count of cold heaps grew over the factor of 64 under `bound`.
    pub(crate) fn count_power(&self, bound: u64) -> Result<f64> {
        Ok(((self.count(bound)? + 1) as f64 / (self.count(bound / 64)? + 1) as f64).log(64.0))
    }
}

pub struct Foresight {
    game: Game,
    demand: Demand,
    sizes: PlaneSizes,
    retention: Retention,
    /// The most bytes that the cache will hold, but for those that every store keeps.
    pub most_bytes: u64,
}

impl Foresight {
    /// For [`Cache::for_moves`] with the same arguments.
    pub fn new(
        game: &Game,
        track: Track,
        heaps: Range<u64>,
        heaps_at_once: u64,
        bytes: u64,
        sizes: PlaneSizes,
    ) -> Self {
        let (recent_bytes, [cold, nim]) = Cache::shares(game, track, heaps, heaps_at_once, bytes);
        let [(demand, own_bytes), (other, other_bytes)] =
            if track == Track::Cold { [cold, nim] } else { [nim, cold] };
        let capacity = (Resident::room_for_planes(own_bytes) as f64 / sizes.bytes_per_heap) as u64;
        let held_heaps = |one_parity| {
            let Retention { ring, floor, .. } = demand.retention(capacity, one_parity);
            ring.saturating_add(floor).min(demand.heaps.end)
        };
        let held = held_heaps(false).max(held_heaps(true)) as f64 * sizes.bytes_per_heap * MARGIN;
        // The other track is of cold heaps if it is used at all, and they take at most a bit each.
        let most_bytes =
            own_bytes.min(held as u64) + other_bytes.min(other.heaps.end / 8) + recent_bytes;
        let mut retention = demand.retention(capacity, sizes.one_parity);
        retention.ring = retention.ring.min(capacity);
        Self { game: game.clone(), demand, sizes, retention, most_bytes }
    }

    /// The bytes that are decoded from the store for each heap near `heap`, in chunks of `chunk` heaps.
    pub fn bytes_decoded_again(&self, heap: u64, chunk: u64) -> f64 {
        let unserved = self.retention.ring..heap.saturating_sub(self.retention.floor);
        let times = match &self.demand.moves {
            FollowedMoves::None => 0.0,
            FollowedMoves::Few(moves) => {
                let is_steady = |amount: u64| !self.sizes.one_parity || amount.is_multiple_of(2);
                moves
                    .iter()
                    .filter(|&amount| unserved.contains(amount) && is_steady(*amount))
                    .count() as f64
            }
            // Many moves lead into the same chunks.
            FollowedMoves::Many { largest } => {
                let chunks =
                    unserved.end.min(*largest).saturating_sub(unserved.start) as f64 / chunk as f64;
                chunks.min(self.game.most_moves_under(heap) as f64)
            }
        };
        times * self.sizes.bytes_per_heap
    }
}
