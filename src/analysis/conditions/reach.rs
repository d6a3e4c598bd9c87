//! How far from a heap a condition reads, and so which heaps it tries and how far the game must be solved.

use crate::analysis::stats::Frequency;
use crate::answer::Need;
use crate::{Control, Error, Result, Solution, Solver, Track, Warning};
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub struct Reach {
    /// Under this heap something would be read under heap 0.
    least_heap: u64,
    /// Each distance at which results are read.
    offsets: Vec<i64>,
    reads_nim_values: bool,
    pub(super) frequencies: Vec<Frequency>,
}

impl Reach {
    /// Notes a reading, and passes its `offset` on.
    pub(super) fn read_at(&mut self, offset: i64, track: Track) -> i64 {
        self.offsets.push(offset);
        self.reads_nim_values |= track == Track::Nim;
        self.leave_out_under(-offset);
        offset
    }

    pub(super) fn leave_out_under(&mut self, heap: i64) {
        self.least_heap = self.least_heap.max(heap.max(0) as u64);
    }

    /// The reach of two texts together.
    pub(super) fn and(mut self, other: &Self) -> Self {
        self.least_heap = self.least_heap.max(other.least_heap);
        self.offsets.extend(&other.offsets);
        self.reads_nim_values |= other.reads_nim_values;
        self.frequencies.extend_from_slice(&other.frequencies);
        self
    }

    pub fn track(&self) -> Track {
        self.reads_nim_values.into()
    }

    /// How far above a heap it reads.
    pub fn ahead(&self) -> u64 {
        self.offsets.iter().fold(0, |ahead, &offset| offset.max(ahead)) as u64
    }

    /// How many places it reads that lie over `distance` apart.
    pub(super) fn places(&self, distance: u64) -> usize {
        let mut stretches: Vec<i64> =
            self.offsets.iter().map(|offset| offset.div_euclid(distance as i64)).collect();
        stretches.sort_unstable();
        stretches.dedup();
        stretches.len().max(1)
    }

    /// Those of `heaps` that are not left out.
    pub fn tried(&self, heaps: &Range<u64>) -> Range<u64> {
        heaps.start.max(self.least_heap).min(heaps.end)..heaps.end
    }

    /// The last heap that is read for `heaps`.
    pub fn last_read(&self, heaps: &Range<u64>) -> u64 {
        heaps.end.saturating_sub(1).saturating_add(self.ahead())
    }

    /// The last heap that can be tried on the store of `solver`.
    pub fn last_stored(&self, solver: &Solver, control: &Control) -> Result<u64> {
        let stored = solver.solve(self.track(), Need::AllStored, control)?;
        stored
            .require(self.track(), self.ahead())
            .map(|()| stored.bound_of(self.track()).unwrap_or(0) - self.ahead())
    }

    /// Results that serve `heaps`.
    pub fn solution(
        &self,
        solver: &Solver,
        heaps: &Range<u64>,
        control: &Control,
    ) -> Result<Solution> {
        let solved =
            solver.solve_and_keep(self.track(), Need::Heap(self.last_read(heaps)), control);
        solved.map_err(|error| self.explained(error, heaps))
    }

    /// What `work` gives for `heaps`. Where they must be solved first, it is given more and more of them,
    /// so that it can fail early, or give a result that `is_final`.
    pub fn in_stages<T>(
        &self,
        solver: &Solver,
        heaps: &Range<u64>,
        control: &Control,
        work: impl Fn(&Solution, Range<u64>) -> Result<T>,
        is_final: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let reads = [self.tried(heaps).start.saturating_add(self.ahead()), self.last_read(heaps)];
        for solution in solver.in_stages(self.track(), reads, control) {
            let solution = solution.map_err(|error| self.explained(error, heaps))?;
            let end =
                heaps.end.min(solution.bound_of(self.track()).unwrap_or(0) + 1 - self.ahead());
            let result = work(&solution, heaps.start..end)?;
            if end == heaps.end || is_final(&result) {
                return Ok(result);
            }
        }
        unreachable!("the last stage has all the heaps")
    }

    /// Adds a remedy, if a store lacks only the heaps above `heaps` that are read.
    fn explained(&self, error: Error, heaps: &Range<u64>) -> Error {
        use crate::base::error::{Cause, Remedy, Setting};
        match *error.cause() {
            Cause::PastBound { bound: Some(bound), .. }
                if bound + 1 >= heaps.end && bound >= self.ahead() =>
            {
                error.advise(Remedy::Set(Setting::BOUND, (bound - self.ahead()).to_string()))
            }
            _ => error,
        }
    }

    /// For a decimal frequency that is too short for `heaps`.
    pub fn warnings(&self, heaps: &Range<u64>) -> Option<Warning> {
        self.frequencies.iter().find_map(|frequency| frequency.warning(heaps.end))
    }
}
