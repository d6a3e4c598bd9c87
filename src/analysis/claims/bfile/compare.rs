//! Holds the entries of a b-file against the true values, up to the first that is wrong or unknown.

use super::cursor::Cursor;
use crate::answer::sequences::{Sequence, SequenceKind};
use crate::answer::solution::Solution;
use crate::input::files::pairs::{Cell, Pair};
use crate::{Control, Result};

/// How far the true values are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    UpToHeap(u64),
    FirstValues(usize),
}

/// The true values that a file is held against.
#[derive(Clone, Copy)]
pub enum Truth<'a> {
    Solved(&'a Solution, &'a Sequence),
    /// The first values of a sequence that no store holds.
    Listed(&'a [u64]),
}

impl Truth<'_> {
    pub fn kind(self) -> Option<SequenceKind> {
        match self {
            Self::Solved(_, sequence) => Some(sequence.kind),
            Self::Listed(_) => None,
        }
    }

    pub fn reach(self) -> Reach {
        match self {
            Self::Solved(solution, sequence) => {
                Reach::UpToHeap(solution.bound_of(sequence.track()).unwrap_or(0))
            }
            Self::Listed(values) => Reach::FirstValues(values.len()),
        }
    }

    /// Whether `value` is wrong at any place past the known values. No value is negative, and a
    /// list of heaps has all its heaps up to the store's bound among the known values.
    fn rules_out_later(self, value: Cell) -> bool {
        match (value, self) {
            (Cell::Negative(_), _) => true,
            (Cell::Value(heap), Self::Solved(solution, sequence)) => {
                sequence.is_set() && Some(heap) <= solution.bound_of(sequence.track())
            }
            (Cell::Value(_), Self::Listed(_)) | (Cell::Huge, _) => false,
        }
    }
}

/// The place of `entry` in a sequence that starts at the index `offset`; `None` before the start.
pub fn place_of(entry: &Pair, offset: i128) -> Option<u64> {
    u64::try_from(i128::from(entry.index) - offset).ok()
}

#[derive(Clone, Copy)]
pub struct Mismatch {
    pub entry: Pair,
    /// `None` before the sequence's offset, and past the known values.
    pub actual: Option<u64>,
}

/// The first entry that lies past the known values.
#[derive(Clone, Copy)]
pub struct Unchecked {
    pub entry: Pair,
    pub place: u64,
}

/// How far some entries agree. An unchecked entry may be followed by a mismatch, since some values
/// are wrong whatever the true one is.
#[derive(Default)]
pub struct Comparison {
    pub agreeing: usize,
    pub mismatch: Option<Mismatch>,
    pub unchecked: Option<Unchecked>,
    /// How far the agreeing entries go: roughly the last heap, or for a plain list the last place.
    pub reached: u64,
}

impl Comparison {
    /// The sequence's first value has the index `offset`.
    pub fn new(truth: Truth, offset: i128, entries: &[Pair], control: &Control) -> Result<Self> {
        debug_assert!(entries.is_sorted_by_key(|entry| entry.index));
        match truth {
            Truth::Solved(solution, sequence) => {
                let mut cursor = Cursor::new(solution, sequence, control)?;
                Self::walk(truth, offset, entries, |place| cursor.value_at(place))
            }
            Truth::Listed(values) => Self::walk(truth, offset, entries, |place| {
                Ok(usize::try_from(place).ok().and_then(|place| values.get(place).copied()))
            }),
        }
    }

    /// `value_at` gives the true value at a place, or `None` past the known values.
    fn walk(
        truth: Truth,
        offset: i128,
        entries: &[Pair],
        mut value_at: impl FnMut(u64) -> Result<Option<u64>>,
    ) -> Result<Self> {
        let mut comparison = Self::default();
        for &entry in entries {
            let Some(place) = place_of(&entry, offset) else {
                comparison.mismatch = Some(Mismatch { entry, actual: None });
                break;
            };
            let Some(actual) = value_at(place)? else {
                let rest = &entries[comparison.agreeing..];
                let wrong = rest.iter().find(|later| truth.rules_out_later(later.value));
                comparison.mismatch = wrong.map(|&entry| Mismatch { entry, actual: None });
                comparison.unchecked = Some(Unchecked { entry, place });
                break;
            };
            if entry.value != Cell::Value(actual) {
                comparison.mismatch = Some(Mismatch { entry, actual: Some(actual) });
                break;
            }
            comparison.agreeing += 1;
            use SequenceKind::{Cold, Gaps, Heaps, Hot, Nim, Odd, Records};
            comparison.reached = match truth.kind() {
                Some(Nim) | None => place,
                // The gaps add up to the heap, unless the file skips some.
                Some(Gaps) => comparison.reached.saturating_add(actual).max(place),
                Some(Cold | Hot | Odd | Records | Heaps(_)) => actual,
            };
        }
        Ok(comparison)
    }
}
