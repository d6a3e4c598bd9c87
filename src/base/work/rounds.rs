//! A pass over heaps by many threads, whose results come in order and never pile up.

use super::{Activity, Control};
use crate::Result;
use rayon::prelude::*;
use std::sync::Mutex;

/// More than one, so that a thread with quick parts can take over from the others.
pub const PARTS_PER_THREAD: u64 = 4;

/// What `work` makes of each of `parts`. A *round* of a few parts for each thread is worked out only when
/// the results of the round before have been taken.
pub fn in_rounds<P: Send, T: Send>(
    pool: rayon::ThreadPool,
    mut parts: impl Iterator<Item = P>,
    work: impl Fn(P) -> Result<T> + Sync,
) -> impl Iterator<Item = Result<T>> {
    let parts_per_round = PARTS_PER_THREAD as usize * pool.current_num_threads();
    let rounds = std::iter::from_fn(move || {
        let round: Vec<P> = parts.by_ref().take(parts_per_round).collect();
        let is_over = round.is_empty();
        let results = || round.into_par_iter().with_max_len(1).map(&work).collect::<Vec<_>>();
        (!is_over).then(|| pool.install(results))
    });
    rounds.flatten()
}

/// Adds up the heaps that the threads of a pass have read, for the watcher.
pub struct HeapsRead {
    control: Control,
    done: Mutex<u64>,
    total: u64,
}

impl HeapsRead {
    pub fn new(control: &Control, total: u64) -> Self {
        Self { control: control.clone(), done: Mutex::new(0), total }
    }

    /// Fails if the pass has been cancelled.
    pub fn add(&self, heaps: u64) -> Result<()> {
        // The lock is held during the report, so that the watcher hears of a count that never falls.
        let mut done = self.done.lock().expect("no thread panics");
        *done += heaps;
        self.control.report(Activity::Reading, *done, self.total)
    }
}
