//! Builds each part of a tree in its quickest form.
//!
//! | what is written | what is worked out |
//! |---|---|
//! | `h > 1000` | a range of heaps |
//! | `g(h+1) = 5`, `g(h) < 4` | the planes of those classes, a word at a time |
//! | `h*h mod 7 < 3` | a pattern of one period, a word at a time |
//! | `gap > 4 and cold(h)` | `cold(h)` first, and the gaps of the cold heaps alone |

use super::evaluate::Batch;
use super::tree::{Operation, Pattern, Reading, Test, Whole};
use crate::base::bits::{Bitmap, TILE_SLOTS};
use crate::input::formula::Relation;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};
use std::cmp::Ordering;

/// A longer period is not tabulated.
pub const LONGEST_PERIOD: u64 = 1 << 16;
/// `g(h) < k` is read class by class up to this `k`.
const MOST_CLASSES: u32 = 24;

impl Test {
    pub fn constant(holds: bool) -> Self {
        Self::Within(0..if holds { u64::MAX } else { 0 })
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Not(test) => *test,
            test => Self::Not(test.into()),
        }
    }

    pub fn all(tests: impl IntoIterator<Item = Self>) -> Self {
        let parts = |test| if let Self::All(parts) = test { parts } else { vec![test] };
        let mut tests: Vec<Self> = tests.into_iter().flat_map(parts).collect();
        tests.sort_by_key(|test| !test.goes_by_words());
        Self::All(tests)
    }

    pub fn any(tests: impl IntoIterator<Item = Self>) -> Self {
        Self::all(tests.into_iter().map(Self::negated)).negated()
    }

    fn goes_by_words(&self) -> bool {
        match self {
            Self::Within(_) | Self::Class { .. } | Self::Repeating(_) => true,
            Self::Compare(..) | Self::Phase(_) => false,
            Self::Not(test) => test.goes_by_words(),
            Self::All(tests) => tests.iter().all(Self::goes_by_words),
            Self::Alike(tests) => tests.iter().all(Self::goes_by_words),
        }
    }

    pub fn comparison(relation: Relation, sides: [Whole; 2]) -> Self {
        match sides {
            [Whole::Constant(left), Whole::Constant(right)] => {
                Self::constant(relation.holds(left.cmp(&right)))
            }
            [left @ Whole::Constant(_), right] => {
                Self::comparison(relation.mirrored(), [right, left])
            }
            [Whole::Heap, Whole::Constant(constant)] => {
                Self::by_values(relation, &constant, Self::Within)
            }
            [Whole::Read(Reading::NimValue, offset), Whole::Constant(constant)]
                if constant.to_u32().is_some_and(|value| {
                    value <= MOST_CLASSES || matches!(relation, Relation::Equal | Relation::Unequal)
                }) =>
            {
                Self::by_values(relation, &constant, |values| {
                    Self::any(values.map(|value| Self::Class { value: value as u32, offset }))
                })
            }
            sides => match common_period(sides.iter().map(Whole::period)) {
                Some(period) => Self::Repeating(Pattern::of(relation, &sides, period).into()),
                None => Self::Compare(relation, sides.into()),
            },
        }
    }

    /// Compares a number that is never negative with a `constant`, given the test that it lies `among`
    /// some values.
    fn by_values(
        relation: Relation,
        constant: &BigInt,
        among: impl Fn(std::ops::Range<u64>) -> Self,
    ) -> Self {
        let clamped = |number: &BigInt| {
            number.to_u64().unwrap_or(if number.is_negative() { 0 } else { u64::MAX })
        };
        let (at, after) = (clamped(constant), clamped(&(constant + 1)));
        let values = match relation {
            Relation::Equal | Relation::Unequal => at..after,
            Relation::Less | Relation::AtLeast => 0..at,
            Relation::AtMost | Relation::Greater => 0..after,
        };
        if relation.holds(Ordering::Greater) { among(values).negated() } else { among(values) }
    }
}

fn common_period(periods: impl IntoIterator<Item = Option<u64>>) -> Option<u64> {
    periods.into_iter().try_fold(1, |common: u64, period| {
        Some(common.lcm(&period.filter(|&period| period <= LONGEST_PERIOD)?))
            .filter(|&common| common <= LONGEST_PERIOD)
    })
}

impl Whole {
    pub fn binary(operation: Operation, left: Self, right: Self) -> Self {
        match [left, right] {
            [Self::Constant(left), Self::Constant(right)] => {
                Self::Constant(operation.apply(left, &right))
            }
            // A constant on the right needs no list of values.
            [left @ Self::Constant(_), right]
                if matches!(operation, Operation::Sum | Operation::Product) =>
            {
                Self::Binary(operation, [right, left].into())
            }
            sides => Self::Binary(operation, sides.into()),
        }
    }

    /// The constant `c`, if this is `h + c`.
    pub fn offset(&self) -> Option<BigInt> {
        let Self::Binary(operation, sides) = self else {
            return matches!(self, Self::Heap).then_some(BigInt::ZERO);
        };
        match (operation, &**sides) {
            (Operation::Sum | Operation::Difference, [left, Self::Constant(right)]) => {
                Some(operation.apply(left.offset()?, right))
            }
            _ => None,
        }
    }

    /// A short period with which it repeats, if it plainly has one.
    pub fn period(&self) -> Option<u64> {
        match self {
            Self::Constant(_) => Some(1),
            Self::Heap | Self::Read(..) => None,
            Self::Digits(_, part) | Self::Power(part, _) => part.period(),
            Self::Binary(operation, sides) => match (operation, &**sides) {
                (Operation::Remainder, [left, Self::Constant(modulus)]) => {
                    left.period_modulo(modulus.abs().to_u64())
                }
                _ => common_period(sides.iter().map(Self::period)),
            },
        }
    }

    /// The same of its remainder. A polynomial in `h` repeats with the modulus.
    fn period_modulo(&self, modulus: Option<u64>) -> Option<u64> {
        match self {
            Self::Heap => common_period([modulus]),
            Self::Power(base, _) => base.period_modulo(modulus),
            Self::Binary(Operation::Sum | Operation::Difference | Operation::Product, sides) => {
                common_period(sides.iter().map(|side| side.period_modulo(modulus)))
            }
            _ => self.period(),
        }
    }
}

/// What `work` gives for each heap under `period`, from batches that read no results.
pub fn tabulated<T: Clone + Default>(
    period: u64,
    work: impl Fn(Batch) -> crate::Result<Vec<T>>,
) -> crate::Result<Vec<T>> {
    let mut table = vec![T::default(); period as usize];
    for first in (0..period).step_by(2 * TILE_SLOTS).flat_map(|tile| [tile, tile + 1]) {
        let slots: Vec<_> =
            (0..(period - first).div_ceil(2).min(TILE_SLOTS as u64) as u16).collect();
        let places = table[first as usize..].iter_mut().step_by(2);
        places
            .zip(work(Batch { solution: None, first, slots: &slots })?)
            .for_each(|(place, value)| *place = value);
    }
    Ok(table)
}

impl Pattern {
    fn of(relation: Relation, sides: &[Whole; 2], period: u64) -> Self {
        let holds =
            tabulated(period, |batch| batch.compare(relation, sides)).expect("it reads no results");
        let slots = holds.len() + TILE_SLOTS;
        let plane = |parity| {
            Bitmap::of(slots, (0..slots).filter(|slot| holds[(2 * slot + parity) % holds.len()]))
        };
        Self { period, planes: [0, 1].map(plane) }
    }
}
