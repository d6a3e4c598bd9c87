//! Reads a stored sequence at places that never fall, holding one batch of values at a time.

use crate::answer::sequences::{Batches, Sequence, SequenceKind};
use crate::answer::solution::Solution;
use crate::{Control, Result};

/// To skip more places than this, the cursor looks the place up in the store's index if it can.
const LONGEST_SKIP: u64 = 1 << 22;

pub struct Cursor<'a> {
    solution: &'a Solution,
    sequence: &'a Sequence,
    control: &'a Control,
    /// The heap after the store's last.
    end: u64,
    /// How many values the store has, if that is known without reading them.
    count: Option<u64>,
    batch: Vec<u64>,
    /// The place of the batch's first value. The sequence's first value is at place 0.
    batch_place: u64,
    later_batches: Batches<'a>,
}

impl<'a> Cursor<'a> {
    pub fn new(
        solution: &'a Solution,
        sequence: &'a Sequence,
        control: &'a Control,
    ) -> Result<Self> {
        let end = solution.bound_of(sequence.track()).map_or(0, |bound| bound + 1);
        let count = sequence.count_by_index(solution, end)?;
        let later_batches = sequence.batches(solution, 0..end)?;
        let batch = Vec::new();
        Ok(Self { solution, sequence, control, end, count, batch, batch_place: 0, later_batches })
    }

    /// The value at `place`, or `None` if it lies past the store.
    pub fn value_at(&mut self, place: u64) -> Result<Option<u64>> {
        debug_assert!(place >= self.batch_place);
        if self.count.is_some_and(|count| place >= count) {
            return Ok(None);
        }
        if place > self.batch_end() + LONGEST_SKIP
            && let Some(heap) = self.heap_at(place)?
        {
            self.later_batches = self.sequence.batches(self.solution, heap..self.end)?;
            self.batch.clear();
            self.batch_place = place;
        }
        while place >= self.batch_end() {
            self.control.require_running()?;
            let Some(batch) = self.later_batches.next() else { return Ok(None) };
            self.batch_place = self.batch_end();
            self.batch = batch?;
        }
        Ok(Some(self.batch[(place - self.batch_place) as usize]))
    }

    /// The place after the batch's last value.
    fn batch_end(&self) -> u64 {
        self.batch_place + self.batch.len() as u64
    }

    /// The heap to which the value at `place` belongs, if the store's index tells.
    fn heap_at(&self, place: u64) -> Result<Option<u64>> {
        use SequenceKind::{Cold, Gaps, Heaps, Hot, Nim, Odd, Records};
        Ok(match self.sequence.kind {
            Cold | Gaps => Some(self.solution.term(place + 1)?),
            Heaps(0) => Some(self.solution.cold_heap(place)?),
            Nim => Some(place),
            Hot | Odd | Records | Heaps(1..) => None,
        })
    }
}
