//! Compares the phase of a heap, F·h mod 1, with a constant, exactly.
//!
//! With F rounded up to 64 binary places, the phase of `h` comes out too high by under `h` units of the last
//! place. That settles the comparison for all but about `h` in 2^63 heaps, which take exact arithmetic.

use crate::game::{ExactFault, Quadratic};
use crate::input::formula::Relation;
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};
use std::cmp::Ordering;

/// A fraction, which may have a square root in it.
pub type Exact = Quadratic<BigInt>;

#[derive(Debug)]
pub struct PhaseTest {
    frequency: Exact,
    relation: Relation,
    /// From 0 up to, but without, 1.
    constant: Exact,
    /// In units of 2^-64, and rounded up.
    rough_frequency: u64,
    /// In the same units, and rounded down.
    rough_constant: u64,
}

/// F·h mod 1.
pub fn phase_of(frequency: &Exact, heap: u64) -> Result<Exact, ExactFault> {
    frequency.times(Exact::integer(heap.into()))?.remainder(Exact::integer(1.into()))
}

/// The lowest 64 bits of `number` × 2^64, rounded down.
pub fn binary_places(number: &Exact) -> Result<u64, ExactFault> {
    let scaled = number.times(Exact::integer(BigInt::from(1) << 64))?.floor()?.whole;
    Ok((scaled & BigInt::from(u64::MAX)).to_u64().expect("it has 64 bits"))
}

impl PhaseTest {
    /// Fails if the two numbers have different square roots.
    pub fn new(frequency: Exact, relation: Relation, constant: Exact) -> Result<Self, ExactFault> {
        let rough_frequency = binary_places(&frequency.clone().negated())?.wrapping_neg();
        let test = Self {
            rough_frequency,
            rough_constant: binary_places(&constant)?,
            frequency,
            relation,
            constant,
        };
        test.exact_order(u64::MAX).map(|_| test)
    }

    #[inline(always)]
    pub fn holds(&self, heap: u64) -> bool {
        let rough = heap.wrapping_mul(self.rough_frequency);
        // The true phase may lie on the other side of the constant, or of 0.
        if rough.wrapping_sub(self.rough_constant) <= heap || rough < heap {
            return self
                .relation
                .holds(self.exact_order(heap).expect("a larger heap has been tried"));
        }
        let [if_less, if_greater] =
            [Ordering::Less, Ordering::Greater].map(|order| self.relation.holds(order));
        std::hint::select_unpredictable(rough < self.rough_constant, if_less, if_greater)
    }

    #[cold]
    fn exact_order(&self, heap: u64) -> Result<Ordering, ExactFault> {
        let excess = phase_of(&self.frequency, heap)?.plus(self.constant.clone().negated())?;
        Ok(match excess.is_negative()? {
            true => Ordering::Less,
            false if excess.whole.is_zero() && excess.coefficient.is_zero() => Ordering::Equal,
            false => Ordering::Greater,
        })
    }
}
