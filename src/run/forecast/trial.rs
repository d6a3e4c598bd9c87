//! A short run in memory, which shows a game's pace and the size of its results.

use crate::base::work::memory::MEMORY_SLACK;
use crate::run::Run;
use crate::run::schedule::plan::GUESSING_THREADS;
use crate::store::Store;
use crate::{Activity, Progress, Result, Track};
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// A trial ends at this heap, on the cold track and on the nim track, or after this long.
const TRIAL_HEAPS: [u64; 2] = [1 << 32, 1 << 29];
const TRIAL_TIME: [Duration; 2] = [Duration::from_millis(800), Duration::from_millis(1500)];
/// The heaps under its end divided by this are not timed, since starting takes most of their time.
const UNTIMED_DIVISOR: u64 = 4;
/// Guessing chunks takes about this many times the work of solving them in order.
const GUESSING_WORK: f64 = 1.8;

pub struct Trial {
    pub store: Store,
    /// Its last heaps, and the time that the run itself would take for them.
    pub timed: Range<u64>,
    pub seconds: f64,
}

/// Counts the time that a run spends on one track.
struct Stopwatch {
    activity: Activity,
    last_step: Instant,
    seconds: f64,
    /// Each number of heaps that was reached, with the time until then.
    laps: Vec<(u64, f64)>,
}

impl Stopwatch {
    fn count(&mut self, step: Progress) {
        let elapsed = std::mem::replace(&mut self.last_step, Instant::now()).elapsed();
        if step.activity == self.activity {
            self.seconds += elapsed.as_secs_f64();
            if self.laps.last().is_none_or(|&(heaps, _)| step.done + 1 > heaps) {
                self.laps.push((step.done + 1, self.seconds));
            }
        }
    }
}

impl Run {
    pub(crate) fn trial(&self, track: Track, goal: u64) -> Result<Trial> {
        let activity = Activity::Solving(track);
        let stopwatch =
            Stopwatch { activity, last_step: Instant::now(), seconds: 0.0, laps: vec![(0, 0.0)] };
        let stopwatch = Arc::new(Mutex::new(stopwatch));
        let watched = stopwatch.clone();
        // With more threads than cores, it would end with most of its work still in flight.
        let threads =
            self.control.threads.min(std::thread::available_parallelism().map_or(1, usize::from));
        let control =
            self.control.clone().threads(threads).memory(self.control.memory.max(MEMORY_SLACK));
        let control =
            control.on_progress(move |step| watched.lock().expect("no thread panics").count(step));
        let run = self
            .clone()
            .control(&control)
            .nim(track == Track::Nim)
            .time_limit(TRIAL_TIME[track as usize]);
        let store = run.to(goal.min(TRIAL_HEAPS[track as usize])).in_memory()?;

        let laps = &stopwatch.lock().expect("no thread panics").laps;
        let (end, in_all) = laps[laps.len() - 1];
        let (start, before) =
            laps[laps.partition_point(|&(heaps, _)| heaps <= end / UNTIMED_DIVISOR) - 1];
        let only_the_run_guesses = (threads + 1..=self.control.threads)
            .contains(&GUESSING_THREADS[track as usize])
            && self.game.time_exponent(Track::Nim) == 1.0;
        let seconds = (in_all - before) * if only_the_run_guesses { GUESSING_WORK } else { 1.0 };
        Ok(Trial { store, timed: start..end, seconds })
    }
}
