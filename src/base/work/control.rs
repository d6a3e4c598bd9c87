//! The threads and memory that a long call may use, and the ways to watch and stop it.

use super::progress::{Activity, Progress};
use crate::base::error::{Cause, Error, Remedy, Result, Setting};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// More threads than this are never started.
const MAX_THREADS: usize = 4096;
/// What the threads of one call may hold in all, beyond the memory that it is given.
const THREAD_ALLOWANCE: u64 = 96 << 20;

/// Gives a long call its threads and memory, hears of its progress, and can cancel it.
///
/// No setting changes a result.
///
/// ```
/// use coldheap::Control;
/// use std::sync::Arc;
/// use std::sync::atomic::AtomicBool;
///
/// let stop = Arc::new(AtomicBool::new(false)); // set it from any thread to cancel
/// let control = Control::new()
///     .threads(4)
///     .stop_flag(stop.clone())
///     .on_progress(|step| eprintln!("{} of {}", step.done, step.total));
/// ```
#[derive(Clone)]
#[must_use]
pub struct Control {
    pub(crate) threads: usize,
    pub(crate) memory: u64,
    pub(crate) stop: Arc<AtomicBool>,
    watcher: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Control {
    /// Every core that the process may use, half of the memory that is available to it, no watcher and no
    /// way to cancel.
    pub fn new() -> Self {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            threads,
            memory: super::memory::default_memory(),
            stop: Arc::default(),
            watcher: None,
        }
    }

    /// The most threads that compute; at least one. Fewer are used if the memory is too small for them.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, MAX_THREADS), ..self }
    }

    /// The bytes of memory to work in. Only what the work needs is touched, and up to 256 MiB more may be.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Cancels the call soon after another thread or a signal handler sets `flag`. It then fails
    /// with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub fn stop_flag(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: flag, ..self }
    }

    /// Calls `watcher` as the work goes on, often many times a second, and from any thread.
    pub fn on_progress(self, watcher: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }

    /// The same control, for a part of the work whose progress would only confuse.
    pub(crate) fn unwatched(&self) -> Self {
        Self { watcher: None, ..self.clone() }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Tells the watcher how far the work has come.
    pub(crate) fn tell(&self, activity: Activity, done: u64, total: u64) {
        self.tell_in_full(Progress::new(activity, done, total));
    }

    pub(crate) fn tell_in_full(&self, progress: Progress) {
        if let Some(watcher) = &self.watcher {
            watcher(progress);
        }
    }

    /// Tells the watcher how far some work has come, and fails if it has been cancelled.
    #[doc(hidden)]
    pub fn report(&self, activity: Activity, done: u64, total: u64) -> Result<()> {
        self.tell(activity, done, total);
        self.require_running()
    }

    /// Fails if the call has been cancelled. It is for work that has no progress to tell.
    pub(crate) fn require_running(&self) -> Result<()> {
        if self.is_stopped() { Err(Error::of(Cause::Cancelled)) } else { Ok(()) }
    }

    /// How many threads to start if each holds `bytes_per_thread`. Together they take at most half
    /// of the memory and a fixed allowance, which leaves the other half for what they share.
    pub(crate) fn threads_holding(&self, bytes_per_thread: u64) -> usize {
        let affordable =
            (self.memory / 2).saturating_add(THREAD_ALLOWANCE) / bytes_per_thread.max(1);
        let affordable = affordable.min(super::memory::most_threads());
        self.threads.min(affordable.try_into().unwrap_or(usize::MAX)).max(1)
    }

    /// What those threads leave of the memory, for what they share: at least half of it, unless a
    /// single thread takes more.
    pub(crate) fn memory_left_by_threads(&self, bytes_per_thread: u64) -> u64 {
        let held = self.threads_holding(bytes_per_thread) as u64 * bytes_per_thread;
        self.memory.saturating_sub(held.saturating_sub(THREAD_ALLOWANCE))
    }

    /// Starts [`Control::threads_holding`] threads. All parallel work runs in such a pool, and none
    /// in rayon's global one, which heeds no thread count and panics if it cannot start.
    pub(crate) fn pool(&self, bytes_per_thread: u64) -> Result<rayon::ThreadPool> {
        let threads = self.threads_holding(bytes_per_thread);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
            Error::of(Cause::NoThreads { threads, source: Arc::new(std::io::Error::other(error)) })
                .advise(Remedy::Lower(Setting::THREADS))
        })
    }
}

impl Default for Control {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control")
            .field("threads", &self.threads)
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}
