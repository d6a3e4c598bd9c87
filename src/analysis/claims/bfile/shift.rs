//! The slips that make a b-file of right values look wrong: indices that are all too high or too
//! low, and heap 0 put in or left out.

use super::compare::{Comparison, Truth};
use crate::answer::sequences::{Sequence, SequenceKind};
use crate::input::files::pairs::{Cell, Pair};
use crate::{Control, Result};
use serde::Serialize;

/// Another reading of a file must fit this many entries at its start, or all of a shorter file.
const SAMPLE: usize = 24;

/// How a b-file differs from its sequence about heap 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HeapZero {
    /// The file has it, and the sequence does not.
    Included,
    /// The sequence has it, and the file does not.
    Omitted,
}

/// A reading under which the start of a file agrees after all.
pub struct Shift {
    /// The file's indices less the true ones: 1 if the file gives term 1 the index 2.
    pub by: i128,
    pub(crate) heap_zero: Option<HeapZero>,
    /// The whole file, so read.
    pub comparison: Comparison,
}

impl Shift {
    /// `offset` is the index of the sequence's first value.
    pub fn find(
        truth: Truth,
        offset: u64,
        entries: &[Pair],
        control: &Control,
    ) -> Result<Option<Self>> {
        let [first, _, ..] = entries else { return Ok(None) };
        let offset = i128::from(offset);
        match truth {
            Truth::Solved(solution, sequence)
                if sequence.kind == SequenceKind::Cold && first.value == Cell::Value(0) =>
            {
                // Compare with all the cold heaps, among which heap 0 has the index before term 1.
                let cold_heaps = Sequence { kind: SequenceKind::Heaps(0), ..sequence.clone() };
                let truth = Truth::Solved(solution, &cold_heaps);
                Self::try_offsets(truth, offset - 1, Some(HeapZero::Included), entries, control)
            }
            Truth::Solved(..) | Truth::Listed(_) => {
                Self::try_offsets(truth, offset, None, entries, control)
            }
        }
    }

    /// `heap_zero` is a slip that `truth` and `offset` allow for already.
    fn try_offsets(
        truth: Truth,
        offset: i128,
        heap_zero: Option<HeapZero>,
        entries: &[Pair],
        control: &Control,
    ) -> Result<Option<Self>> {
        // The shifts under which the first entry is the sequence's first value, or its second.
        let as_first = i128::from(entries[0].index) - offset;
        let as_second = as_first - 1;
        let sample = &entries[..entries.len().min(SAMPLE)];
        for by in [as_first, 1, -1, 2, -2, as_second] {
            let is_as_written = by == 0 && heap_zero.is_none();
            if is_as_written {
                continue;
            }
            let trial = Comparison::new(truth, offset + by, sample, control)?;
            if trial.mismatch.is_none() && trial.agreeing >= 2 {
                let omits_zero = truth.kind() == Some(SequenceKind::Heaps(0)) && by == as_second;
                let heap_zero = heap_zero.or(omits_zero.then_some(HeapZero::Omitted));
                let comparison = Comparison::new(truth, offset + by, entries, control)?;
                return Ok(Some(Self { by, heap_zero, comparison }));
            }
        }
        Ok(None)
    }
}
