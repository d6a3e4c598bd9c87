//! Works a tree out for one plane of a tile.
//!
//! A test is given a *mask*, with a bit for each heap that is still in question, and clears the bits of
//! those that fail. Classes and patterns do that a word at a time. Any other test lists the heaps that are
//! left, and takes each step for the whole [`Batch`] of them.
//!
//! Arithmetic is in the shortest of three types that [`Whole::width`] shows to hold every step.

use super::number::Number;
use super::tree::{Operation, Reading, Test, Whole};
use crate::answer::{Lane, Slot};
use crate::base::bits::simd::vectorized;
use crate::base::bits::{TILE_HEAPS, count_ones, fill, slot_range};
use crate::input::formula::Relation;
use crate::{Error, Result, Solution};
use num_bigint::BigInt;

/// Long integers are worked on for this many heaps at a time, which bounds their memory.
const LONG_BATCH: usize = 256;

/// Some of the heaps `first`, `first + 2`, and so on.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// `None` will do for a tree that reads no results.
    pub solution: Option<&'a Solution>,
    pub first: u64,
    /// Ascending.
    pub slots: &'a [Slot],
}

impl Test {
    /// Clears the bits of `mask` whose heaps fail. Bit `s` is for the heap `first + 2s`.
    pub fn filter(&self, solution: &Solution, first: u64, mask: &mut [u64]) -> Result<()> {
        if mask[0] == 0 && vectorized!(mask.iter().fold(0, |any, word| any | word)) == 0 {
            return Ok(());
        }
        let passing = |test: &Self, mask: &[u64]| {
            let mut passing = mask.to_vec();
            test.filter(solution, first, &mut passing).map(|()| passing)
        };
        match self {
            Self::Within(heaps) => {
                combine(mask, &mask_of(heaps, first), |mask, within| mask & within)
            }
            Self::Class { value, offset } => {
                let members = Lane { solution, first: first as i64 + offset }.class(*value)?;
                combine(mask, &members, |mask, members| mask & members);
            }
            Self::Repeating(pattern) => {
                let mut holds = vec![0; mask.len()];
                pattern.planes[first as usize % 2]
                    .or_into(&mut holds, -((first / 2 % pattern.period) as i64));
                combine(mask, &holds, |mask, holds| mask & holds);
            }
            Self::Compare(relation, sides) => {
                let slots = slots_of(mask);
                keep(
                    mask,
                    &slots,
                    &Batch { solution: Some(solution), first, slots: &slots }
                        .compare(*relation, sides)?,
                );
            }
            Self::Phase(test) => {
                let slots = slots_of(mask);
                let holds: Vec<bool> =
                    slots.iter().map(|&slot| test.holds(first + 2 * u64::from(slot))).collect();
                keep(mask, &slots, &holds);
            }
            Self::Not(test) => combine(mask, &passing(test, mask)?, |mask, passing| mask ^ passing),
            Self::All(tests) => {
                tests.iter().try_for_each(|test| test.filter(solution, first, mask))?
            }
            Self::Alike(tests) => {
                let mut differing = passing(&tests[0], mask)?;
                combine(&mut differing, &passing(&tests[1], mask)?, |one, other| one ^ other);
                combine(mask, &differing, |mask, differing| mask ^ differing);
            }
        }
        Ok(())
    }
}

/// The mask of `heaps`.
pub fn mask_of(heaps: &std::ops::Range<u64>, first: u64) -> Vec<u64> {
    let end = first.saturating_add(TILE_HEAPS);
    let slots = slot_range(&(heaps.start.min(end)..heaps.end.min(end)), first);
    if slots.len() == TILE_HEAPS as usize / 2 {
        return vec![u64::MAX; slots.len() / 64];
    }
    let mut mask = vec![0; TILE_HEAPS as usize / 128];
    fill(&mut mask, slots);
    mask
}

#[inline(always)]
fn combine(mask: &mut [u64], other: &[u64], operation: impl Fn(u64, u64) -> u64) {
    vectorized!(for (word, &other) in mask.iter_mut().zip(other) {
        *word = operation(*word, other);
    });
}

/// The set bits of `mask`.
pub fn slots_of(mask: &[u64]) -> Vec<Slot> {
    /// Slots are written this many at a time, needed or not, which spares a mispredicted branch for each word.
    const AT_ONCE: usize = 16;
    vectorized!({
        let mut slots = vec![0; count_ones(mask) as usize + AT_ONCE];
        let mut length = 0;
        for (at, &word) in mask.iter().enumerate() {
            let (mut left, mut place) = (word, length);
            length += word.count_ones() as usize;
            while left != 0 {
                for slot in &mut slots[place..place + AT_ONCE] {
                    *slot = (64 * at) as Slot + left.trailing_zeros() as Slot;
                    left &= left.wrapping_sub(1);
                }
                place += AT_ONCE;
            }
        }
        slots.truncate(length);
        slots
    })
}

/// Leaves in `mask`, whose set bits are `slots`, those for which the test `holds`.
fn keep(mask: &mut [u64], slots: &[Slot], holds: &[bool]) {
    // Keeping the last word in a register spares each heap a wait for the store before it.
    let (mut at, mut word) = (0, 0);
    vectorized!(for (&slot, &holds) in slots.iter().zip(holds) {
        let slot = usize::from(slot);
        word = std::hint::select_unpredictable(slot / 64 == at, word, 0)
            | u64::from(holds) << (slot % 64);
        at = slot / 64;
        mask[at] = word;
    });
}

impl Batch<'_> {
    pub fn compare(self, relation: Relation, sides: &[Whole; 2]) -> Result<Vec<bool>> {
        match self.widest(&sides[0]).max(self.widest(&sides[1])) {
            ..63 => self.compare_in::<i64>(relation, sides),
            63..127 => self.compare_in::<i128>(relation, sides),
            _ => self.in_parts(|part| part.compare_in::<BigInt>(relation, sides)),
        }
    }

    /// The values of `whole`, which must fit an `i64` in the end.
    pub fn values(self, whole: &Whole) -> Result<Vec<i64>> {
        fn narrowed(values: Vec<impl Number>) -> Result<Vec<i64>> {
            let too_large = || {
                Error::past_limit("the size of a group's value", i64::MAX as u64)
                    .advise("group by a remainder")
            };
            values.iter().map(|value| value.to_i64().ok_or_else(too_large)).collect()
        }
        match self.widest(whole) {
            ..63 => self.values_in(whole),
            63..127 => narrowed(self.values_in::<i128>(whole)?),
            _ => self.in_parts(|part| narrowed(part.values_in::<BigInt>(whole)?)),
        }
    }

    fn widest(self, whole: &Whole) -> u64 {
        whole.width(self.first + TILE_HEAPS).widest
    }

    fn in_parts<T>(self, work: impl Fn(Self) -> Result<Vec<T>>) -> Result<Vec<T>> {
        let mut all = Vec::with_capacity(self.slots.len());
        for slots in self.slots.chunks(LONG_BATCH) {
            all.extend(work(Self { slots, ..self })?);
        }
        Ok(all)
    }

    fn compare_in<N: Number>(
        self,
        relation: Relation,
        [left, right]: &[Whole; 2],
    ) -> Result<Vec<bool>> {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let [if_less, if_equal, if_greater] =
            [Less, Equal, Greater].map(|order| relation.holds(order));
        let (left, right) = (self.values_in::<N>(left)?, self.values_in::<N>(right)?);
        let mut all = vec![false; left.len()];
        vectorized!(for ((holds, left), right) in all.iter_mut().zip(&left).zip(&right) {
            *holds =
                (left < right) & if_less | (left == right) & if_equal | (left > right) & if_greater;
        });
        Ok(all)
    }

    pub fn values_in<N: Number>(self, whole: &Whole) -> Result<Vec<N>> {
        Ok(match whole {
            Whole::Constant(constant) => vec![N::of(constant); self.slots.len()],
            Whole::Heap => self
                .slots
                .iter()
                .map(|&slot| N::from(self.first as i64 + 2 * i64::from(slot)))
                .collect(),
            Whole::Read(reading, offset) => {
                self.read(*reading, *offset)?.into_iter().map(N::from).collect()
            }
            Whole::Digits(digits, number) => digits.of_each(self.values_in(number)?),
            Whole::Power(base, exponent) => self
                .values_in::<N>(base)?
                .into_iter()
                .map(|base| num_traits::pow(base, *exponent))
                .collect(),
            Whole::Binary(operation, sides) => {
                let mut values = self.values_in::<N>(&sides[0])?;
                match &sides[1] {
                    Whole::Constant(right) => {
                        operation.apply_to_each(&mut values, std::iter::repeat(&N::of(right)))
                    }
                    right => operation.apply_to_each(&mut values, self.values_in(right)?.iter()),
                }
                values
            }
        })
    }

    #[inline(never)]
    fn read(self, reading: Reading, offset: i64) -> Result<Vec<i64>> {
        let solution = self.solution.expect("a tree that reads results is given them");
        let lane = Lane { solution, first: self.first as i64 + offset };
        match reading {
            Reading::NimValue => lane.nim_values(self.slots),
            Reading::Gap => lane.gaps(self.slots),
            Reading::Index => lane.indices(self.slots),
        }
    }
}

impl Operation {
    #[inline(always)]
    pub fn apply<N: Number>(self, left: N, right: &N) -> N {
        match self {
            Self::Sum => left + right.clone(),
            Self::Difference => left - right.clone(),
            Self::Product => left * right.clone(),
            Self::Quotient if right.is_zero() => N::zero(),
            Self::Quotient => left.div_euclid(right),
            Self::Remainder if right.is_zero() => left.abs(),
            Self::Remainder => left.remainder(right),
        }
    }

    #[inline(never)]
    fn apply_to_each<'a, N: Number + 'a>(self, left: &mut [N], right: impl Iterator<Item = &'a N>) {
        for (left, right) in left.iter_mut().zip(right) {
            *left = self.apply(std::mem::replace(left, N::zero()), right);
        }
    }
}
