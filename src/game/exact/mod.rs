//! Works out a typed formula exactly, for any `n`. No float is used, so `floor(n*sqrt(2))` is right
//! at any size.
//!
//! A value is a [`Quadratic`]: a fraction that may hold one square root. The formula is tried in
//! 128-bit integers, and again in long ones if those overflow.
//!
//! `bounds.rs` bounds a formula over a whole range of `n`, with the floats of `interval.rs`.
//!
//! A factor without a sign multiplies, even after a `/`: `1/2n` is `(1/2)*n`.

mod bounds;
mod interval;
mod quadratic;
mod residues;
mod term;

pub use quadratic::{Fault, Quadratic, Whole};

use crate::input::formula::Expression;
use bounds::Bounds;
use interval::Interval;
use num_bigint::BigInt;
use term::Term;

/// A formula in `n`, ready to be worked out many times.
pub struct Evaluator {
    /// `None` if its constants alone overflow.
    short: Option<Term<i128>>,
    long: Term<BigInt>,
}

impl Evaluator {
    /// Fails if a part without `n` has no value.
    pub fn new(formula: &Expression) -> Result<Self, Fault> {
        Ok(Self { long: Term::new(formula)?, short: Term::new(formula).ok() })
    }

    /// The value at `n`, which must be whole. One past the range of an `i128` becomes the nearer end
    /// of that range. `work` gains about the nanoseconds that were spent on long integers.
    pub fn whole_at(&self, n: i128, work: &mut u64) -> Result<i128, Fault> {
        match self.short.as_ref().map(|term| term.at(&n, &mut 0)?.to_whole()) {
            None | Some(Err(Fault::TooLarge)) => Ok(self.long_at(&n.into(), work)?.clamped()),
            Some(value) => value,
        }
    }

    /// [`Evaluator::whole_at`], in integers of any size.
    pub fn long_at(&self, n: &BigInt, work: &mut u64) -> Result<BigInt, Fault> {
        self.long.at(n, work)?.to_whole()
    }

    /// Whether the formula is sure to be over `amount` for every `n` from `first`, which is positive,
    /// to `last`, or else for ever. A no proves nothing, and a shorter range may get a yes.
    pub fn stays_over(&self, amount: u64, first: i128, last: Option<i128>) -> bool {
        let end = last.map_or(f64::INFINITY, |last| Interval::around(last as f64).high);
        let n = Interval { low: Interval::around(first as f64).low.max(1.0), high: end };
        Bounds::of(&self.long, n).range.low > Interval::around(amount as f64).high
    }

    /// How many numbers and operations the formula has.
    pub fn size(&self) -> usize {
        self.long.size()
    }

    /// A degree that the formula does not pass, if it is plainly a polynomial in `n`.
    pub fn degree(&self) -> Option<usize> {
        self.long.degree()
    }

    /// Its values from `first_n` on, modulo `modulus`, if they are shown to repeat.
    pub(super) fn residues(
        &self,
        first_n: i128,
        modulus: u64,
    ) -> Option<super::modular::Repeating> {
        self.long.residues(first_n, modulus)
    }

    /// The value of a formula that has no `n`.
    pub fn constant(&self) -> Result<Quadratic<BigInt>, Fault> {
        self.long.at(&BigInt::ZERO, &mut 0)
    }
}
