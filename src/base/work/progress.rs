//! The one report of progress: for a caller's watcher, a run's log, and the readers of a store.

use crate::base::track::Track;
use crate::base::wording::{grouped, seconds};
use serde::{Deserialize, Serialize};
use std::fmt;

/// How far a long call has come with one of its activities.
///
/// Only a run fills in the fields after `total`. Other calls keep an even pace, and save nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done, which also gives the unit of `done` and `total`.
    pub activity: Activity,
    /// How much of it is done.
    pub done: u64,
    /// How much there is to do at most, or 0 if that is unknown.
    pub total: u64,
    /// The last heap that a run has solved.
    pub solved: u64,
    /// The last heap that a checkpoint covers.
    pub saved: u64,
    /// The mean pace of the run; 0 until it has solved a chunk.
    pub heaps_per_second: f64,
    /// Until the run reaches its bound or its time limit, if either can be foreseen.
    pub seconds_left: Option<f64>,
}

/// What a long call is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Activity {
    /// Finding cold heaps or nim-values, which take turns; counted in heaps.
    Solving(Track),
    /// Going through stored results; counted in heaps.
    Reading,
    /// Looking for the period of one set; counted in heaps.
    SeekingPeriod,
    /// Finding the periods of a family of sets; counted in sets.
    ScanningSets,
    /// Finding the periods of the sets in a file; counted in its bytes.
    ScanningFile,
    /// Solving a two-heap or partizan game; counted in lines of its board.
    SolvingBoard,
    /// Waiting to see whether the last writer of a store is still alive; counted in seconds.
    WaitingForLock,
}

impl Progress {
    pub(crate) fn new(activity: Activity, done: u64, total: u64) -> Self {
        Self {
            activity,
            done,
            total,
            solved: 0,
            saved: 0,
            heaps_per_second: 0.0,
            seconds_left: None,
        }
    }

    /// The track that a run is solving.
    pub(crate) fn track(&self) -> Track {
        Track::from(self.activity == Activity::Solving(Track::Nim))
    }

    /// A run's progress, as in "cold heaps to 1,500,000, 3.90e9 heaps/s, 20 s left".
    pub(crate) fn of_run_in_words(&self) -> String {
        let (solved, pace) = (grouped(self.solved), self.heaps_per_second);
        let left = self.seconds_left.map(|left| format!(", {} left", seconds(left)));
        format!("{} to {solved}, {pace:.2e} heaps/s{}", self.activity, left.unwrap_or_default())
    }
}

/// The label of a progress bar.
impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Solving(track) => track.contents(),
            Self::Reading => "reading",
            Self::SeekingPeriod => "search, at worst",
            Self::ScanningSets | Self::ScanningFile => "periods",
            Self::SolvingBoard => "solving",
            Self::WaitingForLock => "waiting for the store's lock",
        })
    }
}
