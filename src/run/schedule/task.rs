//! One piece of work on one chunk, as the queue hands it to a thread and gets it back.

use super::job::{Job, TrackWork, quiet_plane};
use crate::Result;
use crate::sieve::Draft;
use crate::store::format::record::Encoded;
use std::sync::Arc;
use std::time::Instant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Take the marks of the chunks that have solved the class in hand.
    Mark,
    /// Solve that class, which every earlier chunk has.
    Solve,
    /// Solve it though some earlier chunks have not.
    Guess,
    /// Bring a guess up to date with the drafts of earlier chunks.
    Mend,
    /// Mend a guess for the last time, since every earlier chunk has solved the class, and accept it.
    Settle,
    Encode,
}

pub struct Assignment {
    pub task: Task,
    /// The chunk's first heap.
    pub start: u64,
    pub job: Job,
    /// The heap under which the class in hand is solved.
    pub solved_under: u64,
    /// The plane to take as quiet, if the class has not been started.
    pub quiet: Option<usize>,
    /// The drafts of earlier chunks that the job has yet to take, oldest first.
    pub updates: Vec<Arc<Draft>>,
}

pub struct Done {
    pub task: Task,
    pub start: u64,
    pub product: Product,
    /// The class as it now seems to be, if the task solved any of it.
    pub draft: Option<Arc<Draft>>,
    /// The quiet plane of that draft, if it has one.
    pub quiet: Option<usize>,
    /// The share of the tiles that a mending solved again.
    pub solved_again: f64,
    pub seconds: f64,
}

/// What stands for a chunk in the queue while no thread has it.
pub enum Product {
    Job(Job),
    Record(Encoded),
}

impl Assignment {
    pub fn carry_out(self, work: &TrackWork) -> Result<Done> {
        let Self { task, start, mut job, solved_under, quiet, updates } = self;
        let began = Instant::now();
        let (mut draft, mut solved_again) = (None, 0.0);
        match task {
            Task::Mark => job.mark(work, quiet, solved_under)?,
            Task::Solve => draft = Some(job.solve(work, quiet)?),
            Task::Guess => draft = Some(job.guess(work, quiet, solved_under, updates)?),
            Task::Mend | Task::Settle => {
                let mended = job.mend(work, updates)?;
                (draft, solved_again) = (Some(mended.0), mended.1);
                if task == Task::Settle {
                    job.accept_guess(work);
                }
            }
            Task::Encode => {}
        }
        let product = if task == Task::Encode {
            Product::Record(job.encode(work)?)
        } else {
            Product::Job(job.put_aside())
        };
        Ok(Done {
            task,
            start,
            product,
            quiet: draft.as_deref().and_then(quiet_plane),
            draft,
            solved_again,
            seconds: began.elapsed().as_secs_f64(),
        })
    }
}
