//! The chunks in flight, and which task is done next. This is the run's only scheduler.
//!
//! A chunk is *first* on a class when every earlier chunk has solved that class. For each class, a
//! chunk goes from *marking* straight to *solved*, or by way of a guess:
//!
//! | state | what holds | task if it is first | task if it is not |
//! |---|---|---|---|
//! | marking | Its marks are exact. | solve | mark; or guess |
//! | guessed | It has a draft, which later guesses may take. | settle | mend, if there are updates |
//! | solved | The class is exact, and in the ledger. | the next class; after the last, encode | |
//! | encoded | The record waits for those before it. | | |
//!
//! | invariant | why it holds |
//! |---|---|
//! | Nothing provisional reaches the ledger or the store. | Only solving and settling put planes there, and only a first chunk does those. |
//! | A guess that settles has the exact drafts of all earlier chunks. | A guess gets the drafts that exist when it starts, and each later one as updates. A chunk's last draft is sent before the next chunk is first. |
//! | The class in hand never rises from one unsolved chunk to the next. | A chunk leaves a class only when it is first on it. |
//!
//! Guesses take only threads that would otherwise be idle, and stop for a while where they do not
//! settle: see [`Trust`].

use super::job::{Job, TrackWork};
use super::plan::Plan;
use super::task::{Assignment, Done, Product, Task};
use super::trust::Trust;
use crate::base::bits::Plane;
use crate::sieve::Draft;
use crate::store::format::record::Encoded;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

/// A guess whose tiles have been solved again this many times over waits until it is first.
const MOST_MENDING: f64 = 8.0;

/// A chunk takes marks again once the solved heaps have closed this share of the gap to it: 1 in 4.
const MARKING_STEPS: u64 = 4;

pub struct Queue {
    plan: Plan,
    /// In the order of their heaps, without gaps.
    chunks: VecDeque<ChunkInFlight>,
    /// By the number of the class, from the track's first.
    classes: Vec<ClassHints>,
    first_class: u32,
}

/// What earlier chunks have shown about a class.
#[derive(Default)]
struct ClassHints {
    /// Its quiet plane, as last seen.
    quiet: Option<usize>,
    trust: Trust,
}

struct ChunkInFlight {
    heaps: Range<u64>,
    /// The class in hand. Those under it are in the ledger, and all are once this is `None`.
    class: Option<u32>,
    /// `None` while a thread has the job.
    product: Option<Product>,
    /// From the moment that the class in hand is given to a thread to guess.
    guess: Option<GuessInFlight>,
    /// The time that threads have spent on it.
    seconds: f64,
}

impl ChunkInFlight {
    /// Its draft of the class on which the chunks around it are working, if it has one.
    fn draft(&self) -> Option<Arc<Draft>> {
        if self.class.is_some() {
            return self.guess.as_ref()?.draft.clone();
        }
        // All its heaps are in lower classes.
        let slots = (self.heaps.end - self.heaps.start) as usize / 2;
        Some(Arc::new(Draft::first(self.heaps.start, [0, 1].map(|_| Plane::empty(slots)))))
    }
}

#[derive(Default)]
struct GuessInFlight {
    /// `None` until the guess is made.
    draft: Option<Arc<Draft>>,
    /// The drafts of earlier chunks that it has yet to take, oldest first.
    updates: Vec<Arc<Draft>>,
    /// How many times over its tiles have been solved again.
    mending: f64,
}

/// The most urgent come first. Among equals the earliest chunk does, so that a stop loses little.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    /// Later chunks are waiting for it.
    Blocking,
    /// It must be done some time.
    Needed,
    /// It may be wasted.
    Speculative,
    /// Marking ahead of time, which solving the chunk would otherwise do in one pass.
    Early,
}

struct Choice {
    task: Task,
    /// The places in the queue of the chunk, and of the chunk that is first on its class.
    place: usize,
    first: usize,
}

impl Queue {
    pub fn new(plan: Plan, first_class: u32) -> Self {
        Self { plan, chunks: VecDeque::new(), classes: Vec::new(), first_class }
    }

    fn hints_for(&self, class: u32) -> Option<&ClassHints> {
        self.classes.get((class - self.first_class) as usize)
    }

    fn hints_for_mut(&mut self, class: u32) -> &mut ClassHints {
        let number = (class - self.first_class) as usize;
        self.classes.resize_with(self.classes.len().max(number + 1), ClassHints::default);
        &mut self.classes[number]
    }

    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// Fills the queue with new chunks, and tells whether there were any.
    pub fn admit(&mut self, work: &TrackWork) -> bool {
        let before = self.chunks.len();
        while let Some(heaps) = self
            .plan
            .next_chunk(self.chunks.len(), self.chunks.front().map(|chunk| chunk.heaps.start))
        {
            work.ledger.expect(&heaps);
            let job = Job::new(work, heaps.clone());
            let class = job.class();
            self.chunks.push_back(ChunkInFlight {
                heaps,
                class,
                product: Some(Product::Job(job)),
                guess: None,
                seconds: 0.0,
            });
        }
        self.chunks.len() > before
    }

    pub fn is_waiting_for_a_record(&self) -> bool {
        self.chunks.front().is_some_and(|chunk| !matches!(chunk.product, Some(Product::Record(_))))
    }

    /// The record of the oldest chunk in flight, if it is encoded.
    pub fn take_record(&mut self) -> Option<Encoded> {
        let chunk =
            self.chunks.pop_front_if(|chunk| matches!(chunk.product, Some(Product::Record(_))))?;
        self.plan.learn(&chunk.heaps, chunk.seconds);
        if let Some(Product::Record(record)) = chunk.product { Some(record) } else { None }
    }

    pub fn has_task(&self) -> bool {
        self.choose().is_some()
    }

    /// Takes the most urgent task out of the queue.
    pub fn assign(&mut self) -> Option<Assignment> {
        let Choice { task, place, first } = self.choose()?;
        if task == Task::Guess {
            let updates =
                self.chunks.range(first..place).filter_map(ChunkInFlight::draft).collect();
            self.chunks[place].guess = Some(GuessInFlight { updates, ..GuessInFlight::default() });
        }
        let solved_under = self.chunks[first].heaps.start;
        let quiet = self.chunks[place].class.and_then(|class| self.hints_for(class)?.quiet);
        let chunk = &mut self.chunks[place];
        let Some(Product::Job(job)) = chunk.product.take() else {
            unreachable!("a chunk with a task has its job")
        };
        Some(Assignment {
            task,
            start: chunk.heaps.start,
            job,
            solved_under,
            quiet,
            updates: chunk
                .guess
                .as_mut()
                .map_or(Vec::new(), |guess| std::mem::take(&mut guess.updates)),
        })
    }

    fn choose(&self) -> Option<Choice> {
        let mut best: Option<(Urgency, Choice)> = None;
        // The chunk that is first on the class of the chunk in hand, and whether all those in
        // between have drafts.
        let mut first: Option<usize> = None;
        let mut all_have_drafts = true;
        for (place, chunk) in self.chunks.iter().enumerate() {
            if chunk.class.is_some()
                && first.is_none_or(|first| self.chunks[first].class != chunk.class)
            {
                debug_assert!(first.is_none_or(|first| self.chunks[first].class > chunk.class));
                (first, all_have_drafts) = (Some(place), true);
            }
            let first = first.unwrap_or(place);
            if let Some((urgency, task)) = self.task_for(place, first, all_have_drafts)
                && best.as_ref().is_none_or(|(best, _)| urgency < *best)
            {
                best = Some((urgency, Choice { task, place, first }));
                if urgency == Urgency::Blocking {
                    break;
                }
            }
            all_have_drafts &= chunk.class.is_none()
                || chunk.guess.as_ref().is_some_and(|guess| guess.draft.is_some());
        }
        best.map(|(_, choice)| choice)
    }

    fn task_for(
        &self,
        place: usize,
        first: usize,
        all_have_drafts: bool,
    ) -> Option<(Urgency, Task)> {
        let chunk = &self.chunks[place];
        let Some(Product::Job(job)) = &chunk.product else { return None };
        let Some(class) = chunk.class else { return Some((Urgency::Needed, Task::Encode)) };
        let is_trusted =
            || self.hints_for(class).is_none_or(|hints| hints.trust.allows(chunk.heaps.start));
        match (&chunk.guess, job.marked_under()) {
            (None, _) if place == first => Some((Urgency::Blocking, Task::Solve)),
            (Some(_), _) if place == first => Some((Urgency::Blocking, Task::Settle)),
            // Mending before every earlier chunk has a draft would only have to be done again.
            (Some(guess), _) => (all_have_drafts
                && !guess.updates.is_empty()
                && guess.mending < MOST_MENDING
                && is_trusted())
            .then_some((Urgency::Speculative, Task::Mend)),
            (None, _) if place - first <= self.plan.guess_depth && is_trusted() => {
                Some((Urgency::Speculative, Task::Guess))
            }
            (None, None) => Some((Urgency::Needed, Task::Mark)),
            (None, Some(marked_under)) => {
                let unmarked = chunk.heaps.start - marked_under;
                let solved_since = self.chunks[first].heaps.start - marked_under;
                (solved_since >= unmarked.div_ceil(MARKING_STEPS))
                    .then_some((Urgency::Early, Task::Mark))
            }
        }
    }

    /// Puts a chunk back after its task.
    pub fn complete(&mut self, done: Done) {
        let place = self.chunks.partition_point(|chunk| chunk.heaps.start < done.start);
        if let (Some(draft), Some(class)) = (&done.draft, self.chunks[place].class) {
            self.hints_for_mut(class).quiet = done.quiet;
            self.publish(place, draft);
        }
        if let (Task::Settle, Some(class)) = (done.task, self.chunks[place].class) {
            let guess = self.chunks[place].guess.take();
            debug_assert!(guess.is_some_and(|guess| guess.updates.is_empty()));
            let heaps = self.chunks[place].heaps.clone();
            self.hints_for_mut(class).trust.learn(&heaps, done.solved_again);
        }
        let chunk = &mut self.chunks[place];
        chunk.seconds += done.seconds;
        if let Some(guess) = &mut chunk.guess {
            guess.mending += done.solved_again;
        }
        if let Product::Job(job) = &done.product {
            chunk.class = job.class();
        }
        chunk.product = Some(done.product);
    }

    /// Sends the draft of the chunk at `place` to the later guesses of its class, unless it is unchanged.
    fn publish(&mut self, place: usize, draft: &Arc<Draft>) {
        let chunk = &mut self.chunks[place];
        let class = chunk.class;
        let old = chunk.guess.as_mut().and_then(|guess| guess.draft.replace(draft.clone()));
        if old.is_some_and(|old| Arc::ptr_eq(&old, draft)) {
            return;
        }
        let later = self.chunks.range_mut(place + 1..).filter(|later| later.class == class);
        for guess in later.filter_map(|later| later.guess.as_mut()) {
            guess.updates.retain(|older| older.start != draft.start);
            guess.updates.push(draft.clone());
        }
    }
}
