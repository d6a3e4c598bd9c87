//! Finds the witness for a wrong entry of a b-file.

use super::compare::Mismatch;
use crate::analysis::claims::Witness;
use crate::answer::sequences::{Sequence, SequenceKind};
use crate::input::files::pairs::Cell;
use crate::{Result, Store};
use std::cmp::Ordering;

/// The witness, if there is more to say than the claimed and the true value.
pub fn witness(store: &Store, sequence: &Sequence, mismatch: Mismatch) -> Result<Option<Witness>> {
    let Mismatch { entry, actual } = mismatch;
    let Ok(index) = u64::try_from(entry.index) else { return Ok(None) };
    let in_class = |value| against_heap(store, sequence, mismatch, value);
    match (sequence.kind, actual) {
        (SequenceKind::Nim, Some(actual)) => against_nim_value(store, index, entry.value, actual),
        (SequenceKind::Gaps, Some(gap)) => {
            let to = store.term(index)?;
            Ok(Some(Witness::Gap { from: to - gap, to, index }))
        }
        (SequenceKind::Nim | SequenceKind::Gaps, None) => Ok(None),
        // A cold heap among the hot ones has no move to a cold heap.
        (SequenceKind::Hot, _) => match entry.value {
            Cell::Value(heap) if heap <= store.bound() && store.is_cold(heap)? => {
                Ok(Some(Witness::Unreached { heap, value: 0, listed_under: None }))
            }
            _ => actual.map_or(Ok(None), |heap| Witness::by_move(store, heap, 0)),
        },
        (SequenceKind::Cold | SequenceKind::Odd, _) => in_class(0),
        (SequenceKind::Heaps(value), _) => in_class(value),
        // The record at place v is the first heap of nim-value v.
        (SequenceKind::Records, _) => {
            let value = index.checked_sub(sequence.offset).and_then(|place| place.try_into().ok());
            value.map_or(Ok(None), in_class)
        }
    }
}

/// Why `heap` has the nim-value `actual`, and not the `claimed` one.
fn against_nim_value(
    store: &Store,
    heap: u64,
    claimed: Cell,
    actual: u64,
) -> Result<Option<Witness>> {
    match claimed {
        Cell::Value(lower) if lower < actual => Witness::by_move(store, heap, lower as u32),
        Cell::Value(_) | Cell::Negative(_) | Cell::Huge => {
            Ok(Some(Witness::Unreached { heap, value: actual as u32, listed_under: None }))
        }
    }
}

/// Why an entry is wrong that should be a heap of the nim-value `value`.
fn against_heap(
    store: &Store,
    sequence: &Sequence,
    Mismatch { entry, actual }: Mismatch,
    value: u32,
) -> Result<Option<Witness>> {
    if let Cell::Value(heap) = entry.value
        && Some(heap) <= store.bound_of(sequence.track())
    {
        // Against class 0 any hot heap may count as 1, so the store needs no nim-values.
        let its_value = match value {
            0 => u32::from(!store.is_cold(heap)?),
            1.. => store.nim_value(heap)?,
        };
        match its_value.cmp(&value) {
            Ordering::Greater => return Witness::by_move(store, heap, value),
            Ordering::Less => {
                let listed_under = Some(value);
                return Ok(Some(Witness::Unreached { heap, value: its_value, listed_under }));
            }
            Ordering::Equal if sequence.kind == SequenceKind::Odd && heap % 2 == 0 => {
                return Ok(Some(Witness::Even { heap }));
            }
            Ordering::Equal => {}
        }
    }
    let passed_over = actual.filter(|&actual| Cell::Value(actual) < entry.value);
    Ok(passed_over.map(|heap| Witness::Skipped { heap, value }))
}
