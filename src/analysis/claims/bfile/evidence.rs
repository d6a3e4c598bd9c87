//! What the check of a b-file found.

use super::compare::{Mismatch, Reach};
use super::shift::Shift;
use super::{FormatFault, HeapZero};
use crate::analysis::claims::Witness;
use crate::input::files::pairs::{Cell, Pair};
use serde::Serialize;
use std::ops::RangeInclusive;

/// What a b-file must get right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strictness {
    /// Its values. Faults in its indices, such as one that is skipped, are only listed.
    Values,
    /// Its values, and the OEIS's rules for the form of a b-file.
    ValuesAndFormat,
}

/// How a b-file compares with the true values.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BFileEvidence {
    /// The game's name.
    pub game: String,
    /// How many entries the file has.
    pub entries: usize,
    /// How many agree, in the order of their indices, before one is wrong or cannot be checked.
    pub agreeing: usize,
    /// The first entry that is wrong.
    pub first_mismatch: Option<WrongEntry>,
    /// Why it is wrong, if there is more to say than the true value.
    pub witness: Option<Witness>,
    /// By how much the indices are too high, if lowering them by that makes the file's start agree.
    pub offset_shift: Option<i64>,
    /// Whether the file differs from the sequence by having or lacking heap 0.
    pub(crate) heap_zero: Option<HeapZero>,
    /// The first entry that is still wrong once the shift and heap 0 are allowed for.
    pub shifted_mismatch: Option<WrongEntry>,
    /// The OEIS's rules that the file breaks. Those for its text are checked only under
    /// [`Strictness::ValuesAndFormat`].
    pub(crate) faults: Vec<FormatFault>,
    /// The index of the sequence's first value.
    #[serde(skip)]
    pub(crate) offset: u64,
    /// From the file's lowest index to its highest.
    #[serde(skip)]
    pub(crate) indices: RangeInclusive<i64>,
    #[serde(skip)]
    pub(crate) strictness: Strictness,
    #[serde(skip)]
    pub(crate) reach: Reach,
    /// The first entry whose true value lies past the reach.
    #[serde(skip)]
    pub(crate) first_unchecked: Option<Pair>,
    #[serde(skip)]
    pub(crate) shifted_reading: Option<ShiftedReading>,
    /// Whether the file leaves out heap 0, and has the right indices for the rest.
    #[serde(skip)]
    pub(crate) starts_after_heap_zero: bool,
}

/// An entry of a b-file that is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WrongEntry {
    /// Its index.
    pub index: i64,
    /// Its value, or `None` if that fits in neither an `i64` nor a `u64`.
    pub claimed: Option<i128>,
    /// The true value, or `None` if the index is before the sequence's first or past the store.
    pub actual: Option<u64>,
    /// Its line, counted from 1.
    pub line: usize,
    /// Its value as it was read.
    #[serde(skip)]
    pub(crate) cell: Cell,
}

/// How the file fares once a slip is allowed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShiftedReading {
    /// The file's indices less the true ones.
    pub by: i128,
    pub(crate) heap_zero: Option<HeapZero>,
    pub agreeing: usize,
    pub has_unchecked: bool,
}

impl WrongEntry {
    pub(super) fn of(Mismatch { entry, actual }: Mismatch) -> Self {
        let claimed = match entry.value {
            Cell::Value(value) => Some(value.into()),
            Cell::Negative(size) => 0i64.checked_sub_unsigned(size).map(i128::from),
            Cell::Huge => None,
        };
        Self { index: entry.index, claimed, actual, line: entry.line, cell: entry.value }
    }
}

impl ShiftedReading {
    pub(super) fn of(shift: &Shift) -> Self {
        Self {
            by: shift.by,
            heap_zero: shift.heap_zero,
            agreeing: shift.comparison.agreeing,
            has_unchecked: shift.comparison.unchecked.is_some(),
        }
    }
}
