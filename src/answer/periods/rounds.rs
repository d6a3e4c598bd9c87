//! Searches the sets of a scan in parallel, a bounded *round* of them at a time.
//!
//! A round is cut into *jobs*: runs of a family's sets, or single sets of a list. Each job has a tally
//! of its own, and those are merged when the round ends. The rounds go through the sets in order, and
//! an earlier set wins a tie. So a job may skip any period that does not beat the top of the earlier
//! rounds, or its own.
//!
//! | memory | bound |
//! |---|---|
//! | the threads, each with the two windows of one set | as many threads as [`Control::pool`] affords |
//! | the tallies of a round | 256 rows in each of [`MAX_JOBS`] jobs, or one batch of a list |
//! | a top | under 100 MB for a family, whose rows hold no moves; for a list, checked after each round |

use super::brent::Answer;
use super::family::SetFamily;
use super::list::{ListedSet, SetList};
use super::tally::{KeptRow, ScanTally};
use super::{PeriodSearch, screen};
use crate::base::error::{Remedy, Setting};
use crate::{Activity, Control, Error, Result, Shard};
use rayon::prelude::*;
use std::ops::Range;

/// Sets differ widely in the time they take, so many jobs are needed to keep the threads busy.
const JOBS_PER_THREAD: u64 = 64;
const MAX_JOBS: u64 = 1024;
/// What a thread holds apart from its set: its stack, and the pages that the allocator keeps for it.
const THREAD_BYTES: u64 = 4 << 20;
/// What one move of the set in hand takes: in the set, in a search for nim-values, and as text.
const MOVE_BYTES: u64 = 32;
/// What the moves of one set may take beyond the memory that the scan is given.
const MOVES_ALLOWANCE: u64 = 16 << 20;
/// What the threads and the top together may take beyond that memory.
const SCAN_ALLOWANCE: u64 = 208 << 20;

pub enum ScannedSets {
    Family(SetFamily),
    List(SetList),
}

/// A scan under way.
pub struct Rounds {
    sets: ScannedSets,
    shard: Shard,
    /// For a family, how many of the shard's sets are done.
    family_sets_done: u64,
    workers: Workers,
}

impl Rounds {
    pub fn new(
        sets: ScannedSets,
        search: PeriodSearch,
        top: Option<u64>,
        shard: Shard,
        control: &Control,
    ) -> Result<Self> {
        search.play.require_values(search.track)?;
        let mut workers = Workers { search, top, control: control.clone(), pool: None };
        if let ScannedSets::Family(family) = &sets {
            workers.prepare(workers.set_bytes(family.largest_move, family.most_moves())?)?;
        }
        Ok(Self { sets, shard, family_sets_done: 0, workers })
    }

    pub fn search(&self) -> PeriodSearch {
        self.workers.search.clone()
    }

    pub fn empty_tally(&self) -> ScanTally {
        ScanTally::new(self.workers.top)
    }

    pub fn family(&self) -> Option<SetFamily> {
        match self.sets {
            ScannedSets::Family(family) => Some(family),
            ScannedSets::List(_) => None,
        }
    }

    /// The digest of a list, which is whole once the rounds have ended.
    pub fn list_digest(&self) -> Option<String> {
        match &self.sets {
            ScannedSets::Family(_) => None,
            ScannedSets::List(list) => Some(list.digest()),
        }
    }

    /// Adds the next round to `tally`, which has all the earlier ones. False if no sets were left.
    pub fn add_next(&mut self, tally: &mut ScanTally) -> Result<bool> {
        match &mut self.sets {
            ScannedSets::Family(family) => {
                let Range { start, end } = self.shard.of(&(0..family.count));
                let left = start + self.family_sets_done..end;
                self.workers.control.report(
                    Activity::ScanningSets,
                    left.start - start,
                    end - start,
                )?;
                if left.is_empty() {
                    return Ok(false);
                }
                self.family_sets_done += self.workers.family_round(family, left, tally)?;
            }
            ScannedSets::List(list) => {
                let mut batch = list.next_batch()?;
                if batch.is_empty() {
                    return Ok(false);
                }
                batch.retain(|set| self.shard.is_dealt(set.number));
                self.workers.list_round(batch, tally)?;
                list.report(&self.workers.control)?;
            }
        }
        Ok(true)
    }
}

/// The threads of a scan, and what they look for.
struct Workers {
    search: PeriodSearch,
    top: Option<u64>,
    control: Control,
    /// Started for the first round, and again when a round of a list affords another number of threads.
    pool: Option<rayon::ThreadPool>,
}

impl Workers {
    /// What a thread needs for a set of `moves` moves. Fails if even one thread cannot have that.
    fn set_bytes(&self, largest_move: u64, moves: u64) -> Result<u64> {
        let needed = self.search.window_bytes(largest_move, &self.control)? + MOVE_BYTES * moves;
        if needed > self.control.memory.saturating_add(MOVES_ALLOWANCE) {
            let what = format!("a set of {moves} moves");
            return Err(Error::short_of_memory(what, Some(needed), self.control.memory));
        }
        Ok(needed)
    }

    /// Starts as many threads as can each have `set_bytes`, unless they are running.
    fn prepare(&mut self, set_bytes: u64) -> Result<()> {
        let per_thread = THREAD_BYTES + set_bytes;
        if self.threads() != self.control.threads_holding(per_thread) as u64 {
            self.pool = None;
            self.pool = Some(self.control.pool(per_thread)?);
        }
        Ok(())
    }

    fn threads(&self) -> u64 {
        self.pool.as_ref().map_or(0, |pool| pool.current_num_threads() as u64)
    }

    /// Searches as many of the sets `left` as make a round, and says how many those were.
    fn family_round(
        &self,
        family: &SetFamily,
        left: Range<u64>,
        tally: &mut ScanTally,
    ) -> Result<u64> {
        let job_length = match (family.size, self.top) {
            // Nearly all these sets go no further than the screen, and few rows are kept.
            (None, Some(..=128)) => 4096,
            (None, _) => 256,
            // The moves may be large, and a single set slow.
            (Some(_), _) => 16,
        };
        let job_count = (JOBS_PER_THREAD * self.threads()).min(MAX_JOBS);
        let end = left.end.min(left.start.saturating_add(job_count * job_length));
        let jobs = (left.start..end)
            .step_by(job_length as usize)
            .map(|first| first..end.min(first.saturating_add(job_length)));
        self.run(jobs.collect(), tally, |job, numbers| job.search_family(family, numbers))?;
        Ok(end - left.start)
    }

    fn list_round(&mut self, batch: Vec<ListedSet>, tally: &mut ScanTally) -> Result<()> {
        let mut set_bytes = 0;
        for ListedSet { moves, .. } in &batch {
            set_bytes = set_bytes.max(self.set_bytes(moves[moves.len() - 1], moves.len() as u64)?);
        }
        self.prepare(set_bytes)?;
        self.run(batch, tally, |job, ListedSet { number, moves }| {
            let answer = job.search(&moves)?;
            job.record(number, moves, answer);
            Ok(())
        })?;
        // How many moves the top will hold cannot be known before the list is read.
        let needed = tally.top_bytes() + self.threads() * (THREAD_BYTES + set_bytes);
        if needed > self.control.memory.saturating_add(SCAN_ALLOWANCE) {
            let what = "the sets with the longest periods so far";
            let error = Error::short_of_memory(what, Some(needed), self.control.memory);
            return Err(error.advise(Remedy::Lower(Setting::TOP)));
        }
        Ok(())
    }

    /// Does the `jobs` in parallel, and adds their tallies to `tally`.
    fn run<T: Send>(
        &self,
        jobs: Vec<T>,
        tally: &mut ScanTally,
        work: impl Fn(&mut ScanJob, T) -> Result<()> + Sync,
    ) -> Result<()> {
        // The steps of single searches would only blur the count of sets.
        let control = self.control.unwatched();
        let earlier_to_beat = tally.period_to_beat();
        let do_job = |sets| {
            let tally = ScanTally::new(self.top);
            let mut job =
                ScanJob { search: &self.search, control: &control, earlier_to_beat, tally };
            work(&mut job, sets).map(|()| job.tally)
        };
        let pool = self.pool.as_ref().expect("the threads are started before a round");
        let tallies: Result<Vec<ScanTally>> =
            pool.install(|| jobs.into_par_iter().with_max_len(1).map(do_job).collect());
        tallies?.into_iter().for_each(|of_job| tally.merge(of_job));
        Ok(())
    }
}

/// Some sets in order, searched on one thread.
struct ScanJob<'a> {
    search: &'a PeriodSearch,
    control: &'a Control,
    /// [`ScanTally::period_to_beat`] of the earlier rounds.
    earlier_to_beat: u64,
    tally: ScanTally,
}

impl ScanJob<'_> {
    fn period_to_beat(&self) -> u64 {
        self.earlier_to_beat.max(self.tally.period_to_beat())
    }

    fn search(&self, moves: &[u64]) -> Result<Answer> {
        self.search.find_longer_than(self.period_to_beat(), moves, self.control)
    }

    fn record(&mut self, number: u64, moves: Box<[u64]>, answer: Answer) {
        match answer {
            Answer::Proved(cycle) => self.tally.add(KeptRow { number, moves, cycle: Some(cycle) }),
            Answer::Unresolved => self.tally.add(KeptRow { number, moves, cycle: None }),
            Answer::TooShort => self.tally.sets += 1,
        }
    }

    fn search_family(&mut self, family: &SetFamily, mut numbers: Range<u64>) -> Result<()> {
        let mut moves = Vec::new();
        while !numbers.is_empty() {
            let rest_of_block = screen::LANES - numbers.start % screen::LANES;
            let count = rest_of_block.min(numbers.end - numbers.start);
            let block = numbers.start..numbers.start + count;
            let survivors = screen::survivors(family, block, self.search, self.period_to_beat());
            self.tally.sets += count - survivors.len() as u64;
            for number in survivors {
                family.write_set(number, &mut moves);
                let answer = self.search(&moves)?;
                self.record(number, Box::default(), answer);
            }
            numbers.start += count;
        }
        Ok(())
    }
}
