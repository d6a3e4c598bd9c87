//! The disk, memory and time that a run will take, scaled up from a short trial in memory.
//!
//! Each track is estimated by itself. Its time is the trial's, scaled by the power of the bound with
//! which the game's cost grows. Its bytes go on from the later part of the trial, or of the store if
//! that goes further: with the heaps, or with the count of cold heaps where those thin out.

use super::plan::LONGEST_CHUNK;
use super::{Goals, Run};
use crate::Result;
use crate::bits::tile_end;
use crate::store::{Store, Track};
use std::time::Duration;

/// A trial ends at this heap, on the cold track and on the nim track, or after this long.
const TRIAL_HEAPS: [u64; 2] = [1 << 28, 1 << 26];
const TRIAL_TIME: [Duration; 2] = [Duration::from_millis(250), Duration::from_millis(1500)];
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
/// The most bytes that a heap takes in decoded planes, on the cold track and on the nim track.
const DECODED_BYTES: [f64; 2] = [0.16, 5.0];
/// Memory that a run may use besides what it is given.
pub const MEMORY_SLACK: u64 = 256 << 20;

pub struct Cost {
    /// The size of the whole store at the end.
    pub store_bytes: u64,
    pub memory_bytes: u64,
    /// The time still to run.
    pub seconds: f64,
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
    pub fn require_room_in_memory(&self) -> Result<()> {
        let goals = self.goals(None, "")?;
        // A trial would cost a small run more than finding out does.
        if goals[0] > Some(16 * TRIAL_HEAPS[0])
            && self.cost(goals, None)?.store_bytes > self.control.memory
        {
            return Err(super::runner::too_large_for_memory(self.control.memory));
        }
        Ok(())
    }

    /// The cost of bringing `store`, or a new one, to `goals`.
    pub(super) fn cost(&self, goals: Goals, store: Option<&Store>) -> Result<Cost> {
        let mut store_bytes = size_of_val(self.game.kept_moves()) as f64;
        let mut decoded_bytes = 0f64;
        let mut seconds = 0.0;
        for (track, goal) in Track::BOTH.into_iter().zip(goals) {
            let done = store.and_then(|store| store.bound_of(track));
            let Some(goal) = goal.max(done) else { continue };
            let trial = self.trial(track, goal)?;
            let tried = heaps_to(trial.bound_of(track).or(Some(0)));
            let end = heaps_to(Some(goal));

            let trials =
                |heaps: f64| (heaps / tried).powf(self.game.time_exponent(track == Track::Nim));
            // Each doubling of the bound adds far moves, which slows even a game of linear cost.
            let slowing = (end.log2() / tried.log2()).max(1.0);
            seconds += trial.manifest().seconds * (trials(end) - trials(heaps_to(done))) * slowing;

            let sample = store.filter(|_| heaps_to(done) > tried).unwrap_or(&trial);
            let bytes = track_bytes(sample, track, end)?;
            store_bytes += bytes;
            decoded_bytes =
                decoded_bytes.max((8.0 * bytes).min(end * DECODED_BYTES[track as usize]));
        }
        let memory_bytes =
            self.control.memory.min(decoded_bytes as u64).saturating_add(MEMORY_SLACK);
        Ok(Cost { store_bytes: store_bytes as u64, memory_bytes, seconds })
    }

    fn trial(&self, track: Track, goal: u64) -> Result<Store> {
        let control = self.control.unwatched().memory(self.control.memory.max(MEMORY_SLACK));
        let run = self.clone().control(&control).nim(track == Track::Nim);
        let run = run.time_limit(TRIAL_TIME[track as usize]);
        run.to(goal.min(TRIAL_HEAPS[track as usize])).in_memory()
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
    // That with which the count of cold heaps grew over its last factor of 64.
    let count_power =
        ((sample.count(bound)? + 1) as f64 / (sample.count(bound / 64)? + 1) as f64).log(64.0);
    let has_few_moves = sample.game().time_exponent(true) == 1.0;
    Ok(if track == Track::Cold && count_power <= THINNING_POWER {
        count_power.max(LEAST_POWER)
    } else if has_few_moves && sample.manifest().format > 1 {
        ECHO_POWER
    } else {
        1.0
    })
}
