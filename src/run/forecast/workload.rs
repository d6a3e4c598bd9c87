//! The one model of a run's time, for the dry run, the progress bar and `info`.
//!
//! The time of a track has two parts:
//!
//! | part | grows with | its pace comes from |
//! |---|---|---|
//! | solving | a power of the bound | a trial, or the run so far |
//! | decoding the planes that far moves lead to | the moves that the cache will not serve | [`SECONDS_PER_BYTE`] |
//!
//! So a run that is quick while all fits in memory is not taken to stay so.

use crate::Track;
use crate::run::Run;
use crate::run::schedule::plan::Shares;
use crate::store::{Foresight, PlaneSizes};
use std::ops::Range;

/// The processor time to decode a byte of a plane. On AMD Zen 3 the codecs take from half of it to twice.
const SECONDS_PER_BYTE: f64 = 1.5e-9;
/// The decoding is added up over this many stretches.
const STRETCHES: u64 = 64;
/// However much decoding the model expects, it is at most this share of the time that was measured.
const MOST_DECODING_SHARE: f64 = 0.8;

pub struct Workload {
    /// [`Game::time_exponent`](crate::Game::time_exponent).
    exponent: f64,
    foresight: Foresight,
    longest_chunk: u64,
    /// The threads that can work at the same moment.
    cores: usize,
    /// The most that the run will take of the memory that it is given.
    pub memory_bytes: u64,
}

impl Workload {
    /// The workload of solving the `heaps` of a track whose planes have these `sizes`.
    pub fn new(run: &Run, track: Track, heaps: Range<u64>, sizes: PlaneSizes) -> Self {
        // A list takes 8 bytes a move, and as much again while it is made. Denser moves are bitmaps.
        let move_bytes = run.game.most_moves_under(heaps.end).saturating_mul(24).min(heaps.end / 4);
        let shares = Shares::of(run, track, heaps.end, move_bytes.min(run.control.memory / 2));
        let Shares { threads, longest_chunk, cache_bytes } = shares;
        let foresight =
            Foresight::new(&run.game, track, heaps, shares.heaps_in_flight(), cache_bytes, sizes);
        Self {
            exponent: run.game.time_exponent(track),
            memory_bytes: (run.control.memory - cache_bytes).saturating_add(foresight.most_bytes),
            foresight,
            longest_chunk,
            cores: threads.min(std::thread::available_parallelism().map_or(1, usize::from)),
        }
    }

    /// The time for the `rest` of the heaps, if those that are `done` took `seconds`. `None` without those.
    pub fn seconds_for(&self, rest: Range<u64>, done: Range<u64>, seconds: f64) -> Option<f64> {
        let expected = self.decoding_seconds(&done);
        let decoding = expected.min(MOST_DECODING_SHARE * seconds);
        let correction = if expected > 0.0 { decoding / expected } else { 1.0 };
        (!done.is_empty() && seconds > 0.0).then(|| {
            self.solving_seconds(&rest, &done, seconds - decoding)
                + correction * self.decoding_seconds(&rest)
        })
    }

    /// The time to solve `heaps` with all earlier ones in memory, if that of `sample` is `seconds`.
    pub fn solving_seconds(&self, heaps: &Range<u64>, sample: &Range<u64>, seconds: f64) -> f64 {
        let up_to = |heap: u64| (heap as f64).powf(self.exponent);
        let work = |heaps: &Range<u64>| (up_to(heaps.end) - up_to(heaps.start)).max(0.0);
        seconds * work(heaps) / work(sample).max(f64::MIN_POSITIVE)
    }

    pub fn decoding_seconds(&self, heaps: &Range<u64>) -> f64 {
        let stretch = heaps.end.saturating_sub(heaps.start) / STRETCHES;
        let middles = (0..STRETCHES).map(|number| heaps.start + number * stretch + stretch / 2);
        let bytes: f64 =
            middles.map(|heap| self.foresight.bytes_decoded_again(heap, self.longest_chunk)).sum();
        bytes * stretch as f64 * SECONDS_PER_BYTE / self.cores as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_allows_for_memory_that_will_run_short() {
        let (first, end) = (1_000_000_000, 100_000_000_000);
        let run = Run::new(crate::Game::fibonacci()).with_threads(1);
        let sample = run.clone().to(30_000_000).in_memory().unwrap();
        let sizes = PlaneSizes::of(&sample, Track::Cold, end).unwrap();
        let with =
            |memory| Workload::new(&run.clone().with_memory(memory), Track::Cold, 0..end, sizes);
        let [short, ample] = [256 << 20, 64 << 30].map(with);
        let [slow, quick] =
            [&short, &ample].map(|it| it.seconds_for(first..end, 0..first, 0.25).unwrap());
        assert!((20.0..30.0).contains(&quick) && slow > 1.3 * quick, "{slow} {quick}");
        assert!(
            short.memory_bytes < 300 << 20 && (2 << 30..16 << 30).contains(&ample.memory_bytes)
        );
        assert_eq!(ample.seconds_for(first..end, first..first, 0.25), None);
    }
}
