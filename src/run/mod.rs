//! A run: it feeds a game's chunks through the sieve into a store, on threads, with checkpoints.
//!
//! A chunk takes its marks from the chunks before it and leaves none for later ones. So the stored
//! chunks are the whole state of a run, and starting, resuming and extending are one operation.
//!
//! | file | part |
//! |---|---|
//! | `start.rs` | checks the request, locks the folder, and creates or resumes the store |
//! | `runner.rs` | lets the cold and nim tracks take turns, appends records, makes checkpoints, and stops |
//! | `schedule/` | solves the chunks of one track on many threads |
//! | `forecast/` | what a run will take, and the time that it has left |
//! | `batch.rs` | shares the time among many games |
//! | `repair.rs` | keeps the sound chunks of a damaged store, and solves the gaps |

mod batch;
mod forecast;
mod repair;
mod runner;
pub(crate) mod schedule;
mod start;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use batch::{Batch, BatchEntry};
pub use forecast::fit::Estimate;
pub use repair::Repair;

use crate::sieve::Engine;
use crate::store::{FORMAT, SEGMENT_BYTES};
use crate::{Control, Game, Track};
use std::time::Duration;

/// The bound that one run is to reach on the cold track and on the nim track, if it has one there.
/// A store's *target* is the highest goal that any run has had.
type Goals = [Option<u64>; 2];

/// A computation to carry out: a game, a bound, and the resources that it may use.
///
/// The same run starts, resumes or extends a store. No setting but the game and the bound changes
/// a result.
///
/// ```
/// use coldheap::{Ending, Game, Run, Store};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let run = Run::new(Game::fibonacci()).to(1_000_000).nim(true);
/// assert_eq!(run.in_folder(&folder)?, Ending::Finished);
///
/// let store = Store::open(&folder)?;
/// assert_eq!(store.count(1_000_000)?, 165_109);
/// assert_eq!(store.nim_value(144)?, 6);
/// # Ok::<(), coldheap::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Run {
    game: Game,
    bound: Option<u64>,
    /// Whether the bound is only the highest possible, and the run is to end with its time or its disk.
    is_to_max: bool,
    /// How many runs, this one included, are still to share the free disk space.
    disk_sharers: u64,
    /// The last track that it solves: nim-values need the cold heaps too.
    track: Track,
    pub(crate) control: Control,
    engine: Engine,
    checkpoint_every: Duration,
    time_limit: Option<Duration>,
    medium: Medium,
    /// The latest format that its records may have.
    format: u16,
    /// Tests make these two small, to bring the edges of chunks and segments within reach.
    longest_chunk: u64,
    segment_bytes: u64,
}

/// Where the results are kept.
#[derive(Clone, Copy, Debug)]
enum Medium {
    /// In a store that outlives the run, and that may take `max_bytes`.
    Disk { max_bytes: Option<u64> },
    /// In memory, of which the caller allows `allowed` bytes for the work and the results together.
    Memory { allowed: u64 },
}

/// How a run ended. In each case its last checkpoint is saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It reached its bound.
    Finished,
    /// Its time limit ran out.
    OutOfTime,
    /// Its stop flag was set.
    Stopped,
    /// It was a run [to the maximum](Run::to_max), and has used the disk space that it may.
    OutOfDisk,
}

impl Run {
    /// A run with half of the available memory, every core, and a checkpoint each minute. Without [`Run::to`]
    /// it finishes the target that the store has recorded.
    pub fn new(game: Game) -> Self {
        Self {
            game,
            bound: None,
            is_to_max: false,
            disk_sharers: 1,
            track: Track::Cold,
            control: Control::new(),
            engine: Engine::Auto,
            checkpoint_every: Duration::from_secs(60),
            time_limit: None,
            medium: Medium::Disk { max_bytes: None },
            format: FORMAT,
            longest_chunk: schedule::plan::LONGEST_CHUNK,
            segment_bytes: SEGMENT_BYTES,
        }
    }

    /// Solves the heaps up to and including `bound`. It never lowers a store's bound or target.
    pub fn to(self, bound: u64) -> Self {
        Self { bound: Some(bound), is_to_max: false, ..self }
    }

    /// Solves as far as the [time limit](Run::time_limit) and the disk allow, and records no target.
    ///
    /// It leaves a twentieth of the disk free, or 4 GiB if that is less. To reach that margin or
    /// [`Run::max_disk`] is no error here, but [`Ending::OutOfDisk`].
    pub fn to_max(self) -> Self {
        Self { bound: Some(crate::MAX_BOUND), is_to_max: true, ..self }
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// Whether to solve nim-values as well as cold heaps.
    pub fn nim(self, nim: bool) -> Self {
        Self { track: nim.into(), ..self }
    }

    /// Takes the threads, the memory, the stop flag and the watcher of `control`.
    pub fn control(self, control: &Control) -> Self {
        Self { control: control.clone(), ..self }
    }

    /// Forces a cross step, for cross-checks and benchmarks.
    pub(crate) fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The time between checkpoints.
    pub fn checkpoint_every(self, interval: Duration) -> Self {
        Self { checkpoint_every: interval, ..self }
    }

    /// Saves and ends after this long. A run that has added no chunk by then waits about a second
    /// more for one.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    pub(crate) fn without_time_limit(self) -> Self {
        Self { time_limit: None, ..self }
    }

    /// Saves and fails before the store would pass this many bytes.
    pub fn max_disk(self, bytes: u64) -> Self {
        Self { medium: Medium::Disk { max_bytes: Some(bytes) }, ..self }
    }
}
