//! The threads of a run: each takes the most urgent task from the queue, does it, and reports back.
//!
//! `queue.rs` decides what is done when. One mutex guards it, and is never held during a task. The
//! caller's thread does no task. It adds chunks to the queue, and takes their records in order.

use super::job::TrackWork;
use super::plan::Plan;
use super::queue::Queue;
use crate::store::format::record::Encoded;
use crate::{Error, Result};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

/// How long the caller waits for a record before it gets a turn without one.
const TICK: Duration = Duration::from_millis(50);

/// Whether to go on.
pub type Flow = std::ops::ControlFlow<()>;

struct Pipeline<'a> {
    work: &'a TrackWork,
    shared: Mutex<Shared>,
    has_task: Condvar,
    has_record: Condvar,
}

struct Shared {
    queue: Queue,
    /// The first error of any thread.
    failure: Option<Error>,
    /// How many threads are waiting for a task.
    idle: usize,
}

/// Calls `take` on the calling thread with each record in order, and with `None` every [`TICK`]
/// without one. When `take` breaks, the chunks in flight are dropped.
pub fn run(
    work: &TrackWork,
    plan: Plan,
    mut take: impl FnMut(Option<&Encoded>) -> Result<Flow>,
) -> Result<()> {
    let pool = plan.control.pool(0)?;
    let shared =
        Mutex::new(Shared { queue: Queue::new(plan, work.first_class()), failure: None, idle: 0 });
    let pipeline = Pipeline { work, shared, has_task: Condvar::new(), has_record: Condvar::new() };
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| pipeline.do_tasks());
        let _end_all = EndAllOnDrop(&pipeline);
        loop {
            let mut shared = pipeline.lock();
            if shared.queue.admit(work) {
                pipeline.has_task.notify_one();
            }
            let is_waiting = |shared: &mut Shared| {
                shared.failure.is_none() && shared.queue.is_waiting_for_a_record()
            };
            shared = pipeline
                .has_record
                .wait_timeout_while(shared, TICK, is_waiting)
                .expect("no thread panics")
                .0;
            if let Some(error) = shared.failure.take() {
                return Err(error);
            }
            // Without a failure, only a thread's panic cancels the work. The scope passes that on.
            if shared.queue.is_empty() || work.prepared.is_cancelled() {
                return Ok(());
            }
            let record = shared.queue.take_record();
            drop(shared);
            if take(record.as_ref())?.is_break() {
                return Ok(());
            }
            if record.is_some() {
                work.ledger.hand_over(&work.cache);
            }
        }
    })
}

/// Ends all threads when one ends, even by a panic.
struct EndAllOnDrop<'a>(&'a Pipeline<'a>);

impl Drop for EndAllOnDrop<'_> {
    fn drop(&mut self) {
        // Under the lock, no thread is between looking for a task and waiting for one.
        let _shared = self.0.shared.lock();
        self.0.work.prepared.cancel();
        self.0.has_task.notify_all();
    }
}

impl Pipeline<'_> {
    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().expect("no thread panics")
    }

    /// The life of a thread.
    fn do_tasks(&self) {
        let _end_all = EndAllOnDrop(self);
        let mut shared = self.lock();
        while !self.work.prepared.is_cancelled() {
            let Some(assignment) = shared.queue.assign() else {
                shared.idle += 1;
                shared = self.has_task.wait(shared).expect("no thread panics");
                shared.idle -= 1;
                continue;
            };
            // Each thread that finds a task wakes one more, for as long as there are tasks.
            if shared.idle > 0 && shared.queue.has_task() {
                self.has_task.notify_one();
            }
            drop(shared);
            let done = assignment.carry_out(self.work);
            shared = self.lock();
            match done {
                Ok(done) => shared.queue.complete(done),
                Err(error) => {
                    shared.failure.get_or_insert(error);
                    self.has_record.notify_one();
                    return;
                }
            }
            if !shared.queue.is_waiting_for_a_record() {
                self.has_record.notify_one();
            }
        }
    }
}
