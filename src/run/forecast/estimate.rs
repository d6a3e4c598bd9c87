//! The disk, memory and time that a run will take, scaled up from a short trial in memory.
//!
//! Each track is estimated by itself. Its time and memory follow from `workload.rs`. Its bytes go on from
//! the later part of the trial, or of the store if that goes further: with the heaps, or with the count of cold heaps where those thin out.

use super::trial::Trial;
use super::workload::Workload;
use crate::base::bits::tile_end;
use crate::base::error::Remedy;
use crate::base::work::memory::MEMORY_SLACK;
use crate::run::schedule::plan::LONGEST_CHUNK;
use crate::run::{Goals, Run};
use crate::store::{PlaneSizes, Store};
use crate::{Error, Result, Track};

/// What a chunk takes in the index and the segments besides its planes. About half is in the segment.
const CHUNK_BYTES: f64 = 200.0;
/// The heaps under the bound divided by this are left out of the bytes that a heap takes. They are
/// untypical, but what is left must span a whole swing of a game whose cost rises and falls.
const EARLY_DIVISOR: u64 = 8;
/// Cold heaps whose count grows with a lower power of the bound than this are said to thin out.
const THINNING_POWER: f64 = 0.85;
/// A count that has stood still is taken to grow with this power.
const LEAST_POWER: f64 = 0.01;
/// The bytes of a store with echoes grow with this power of the bound, since ever more tiles have one.
const ECHO_POWER: f64 = 0.96;
/// Results in memory get a trial first if they go further than this.
const TRIED_IN_MEMORY: u64 = 1 << 34;
/// Enough memory for any run.
const AMPLE_MEMORY: u64 = 1 << 60;

pub struct Cost {
    /// The size of the whole store at the end.
    pub store_bytes: u64,
    pub memory_bytes: u64,
    /// The time still to run.
    pub seconds: f64,
    /// The memory with which nothing would be decoded twice, and the time with that.
    pub ample_memory_bytes: u64,
    pub ample_seconds: f64,
}

/// More bytes than a store to these goals can take: a bit a heap, and with nim-values 17 more.
pub fn most_bytes(goals: Goals) -> u64 {
    let [cold, nim] = goals.map(|goal| goal.unwrap_or(0));
    (cold / 7).saturating_add(nim.saturating_mul(3)).saturating_add(1 << 20)
}

/// The heaps that are solved to answer up to `bound`.
fn heaps_to(bound: Option<u64>) -> f64 {
    bound.map_or(0.0, |bound| tile_end(bound) as f64)
}

impl Run {
    /// Fails at once if the results are sure to outgrow [`Run::in_memory`].
    #[doc(hidden)]
    pub fn require_room_in_memory(&self) -> Result<()> {
        let goals = self.goals(None, "")?;
        // A trial would cost a small run more than finding out does.
        if goals[0] > Some(TRIED_IN_MEMORY)
            && self.cost(goals, None)?.store_bytes > self.control.memory
        {
            return Err(too_large_for_memory(self.control.memory));
        }
        Ok(())
    }

    /// The cost of bringing `store`, or a new one, to `goals`.
    pub(crate) fn cost(&self, goals: Goals, store: Option<&Store>) -> Result<Cost> {
        let mut store_bytes = size_of_val(self.game.kept_moves()) as f64;
        let runs = [self.clone(), self.clone().control(&self.control.clone().memory(AMPLE_MEMORY))];
        let (mut memory_bytes, mut seconds) = ([0; 2], [0.0; 2]);
        for (track, goal) in Track::BOTH.into_iter().zip(goals) {
            let done = store.and_then(|store| store.bound_of(track));
            let Some(goal) = goal.max(done) else { continue };
            let Trial { store: trial, timed, seconds: trial_seconds } = self.trial(track, goal)?;
            let rest = done.map_or(0, tile_end)..tile_end(goal);

            let sample = store.filter(|_| rest.start > timed.end).unwrap_or(&trial);
            store_bytes += track_bytes(sample, track, rest.end as f64)?;
            let sizes = PlaneSizes::of(sample, track, rest.end)?;
            for ((run, memory_bytes), seconds) in
                runs.iter().zip(&mut memory_bytes).zip(&mut seconds)
            {
                let workload = Workload::new(run, track, rest.clone(), sizes);
                *memory_bytes = workload.memory_bytes.min(run.control.memory).max(*memory_bytes);
                *seconds += workload.solving_seconds(&rest, &timed, trial_seconds)
                    + workload.decoding_seconds(&rest);
            }
        }
        Ok(Cost {
            store_bytes: store_bytes as u64,
            memory_bytes: memory_bytes[0].saturating_add(MEMORY_SLACK),
            seconds: seconds[0],
            ample_memory_bytes: memory_bytes[1],
            ample_seconds: seconds[1].min(seconds[0]),
        })
    }
}

/// The bytes of a track of `end` heaps, going by those of `sample`.
fn track_bytes(sample: &Store, track: Track, end: f64) -> Result<f64> {
    let Some(bound) = sample.bound_of(track) else { return Ok(0.0) };
    let chunks = sample.chunks(track);
    let segments = &sample.manifest().track(track).segments;
    let plane_bytes = |bytes: u64, chunks: u64| bytes as f64 - CHUNK_BYTES / 2.0 * chunks as f64;
    let bytes = plane_bytes(segments.iter().sum(), chunks.count).max(0.0);
    let heaps = heaps_to(Some(bound));

    let (early_chunks, first_late) = chunks.find(bound / EARLY_DIVISOR)?;
    let early_bytes =
        segments.iter().take(first_late.segment as usize).sum::<u64>() + first_late.offset;
    let late_bytes = (bytes - plane_bytes(early_bytes, early_chunks)).max(0.0);
    let bytes_per_heap = late_bytes / (heaps - first_late.start as f64);

    let power = growth_power(sample, track, bound)?;
    let bytes_to_come = bytes_per_heap * heaps * ((end / heaps).powf(power) - 1.0) / power;
    let chunks_to_come = (end - heaps) / LONGEST_CHUNK as f64;
    Ok(bytes + bytes_to_come + CHUNK_BYTES * (chunks.count as f64 + chunks_to_come))
}

/// The power of the bound with which the bytes of a track grow, past the `bound` of `sample`.
fn growth_power(sample: &Store, track: Track, bound: u64) -> Result<f64> {
    let count_power = sample.count_power(bound)?;
    let has_few_moves = sample.game().time_exponent(Track::Nim) == 1.0;
    Ok(if track == Track::Cold && count_power <= THINNING_POWER {
        count_power.max(LEAST_POWER)
    } else if has_few_moves && sample.manifest().format > 1 {
        ECHO_POWER
    } else {
        1.0
    })
}

/// The refusal when results in memory outgrow it.
pub fn too_large_for_memory(available: u64) -> Error {
    Error::short_of_memory("the results", None, available).advise(Remedy::MakeStore)
}
