//! What is asked of a heap `h`. An offset is the constant that is added to `h` before it is read.

use super::digits::Digits;
use super::phase::PhaseTest;
use crate::base::bits::Bitmap;
use crate::input::formula::Relation;
use num_bigint::BigInt;
use std::ops::Range;
use std::sync::Arc;

/// True or false of each heap.
#[derive(Clone, Debug)]
pub enum Test {
    /// The heap is one of these. All heaps and none stand for true and false.
    Within(Range<u64>),
    /// The heap at the offset has this nim-value.
    Class {
        value: u32,
        offset: i64,
    },
    Repeating(Arc<Pattern>),
    Compare(Relation, Box<[Whole; 2]>),
    Phase(Arc<PhaseTest>),
    Not(Box<Self>),
    /// Each part is tried only on the heaps that have passed those before it.
    All(Vec<Self>),
    /// Both are true, or both false.
    Alike(Box<[Self; 2]>),
}

/// The truth of a test that depends on a residue of the heap alone.
#[derive(Debug)]
pub struct Pattern {
    pub period: u64,
    /// For the even heaps and the odd, from slot 0 to a tile past the period.
    pub planes: [Bitmap; 2],
}

/// A whole number for each heap.
#[derive(Clone, Debug)]
pub enum Whole {
    Constant(BigInt),
    Heap,
    Read(Reading, i64),
    Digits(Arc<Digits>, Box<Self>),
    Power(Box<Self>, usize),
    Binary(Operation, Box<[Self; 2]>),
}

#[derive(Clone, Copy, Debug)]
pub enum Reading {
    NimValue,
    Gap,
    Index,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Sum,
    Difference,
    Product,
    /// Rounded so that the remainder is not negative. By 0 it is 0.
    Quotient,
    /// Never negative. By 0 it is the size of the number.
    Remainder,
}

/// Bounds on a [`Whole`], as lengths in bits without the sign.
#[derive(Clone, Copy)]
pub struct Width {
    pub value: u64,
    /// Of any step on the way.
    pub widest: u64,
}

impl Whole {
    /// For heaps up to `last`.
    pub fn width(&self, last: u64) -> Width {
        let bits = |number: u64| u64::from(u64::BITS - number.leading_zeros());
        let (value, of_parts) = match self {
            Self::Constant(constant) => (constant.bits().max(1), 0),
            Self::Heap => (bits(last), 0),
            // No nim-value, gap or index passes its heap, but for a heap that moves below 0.
            Self::Read(_, offset) => (bits(last + offset.unsigned_abs() + 1), 0),
            Self::Digits(digits, number) => {
                let number = number.width(last);
                // Working in Zeckendorf's base takes the next Fibonacci number.
                (
                    number.value.min(bits(digits.largest()) + bits(number.value)),
                    (number.widest + 1).max(bits(digits.largest()) + 1),
                )
            }
            Self::Power(base, exponent) => {
                let base = base.width(last);
                (base.value.saturating_mul(*exponent as u64).max(1), base.widest)
            }
            Self::Binary(operation, sides) => {
                let [left, right] = sides.each_ref().map(|side| side.width(last));
                let value = match operation {
                    Operation::Sum | Operation::Difference => left.value.max(right.value) + 1,
                    Operation::Product => left.value + right.value,
                    Operation::Quotient => left.value,
                    Operation::Remainder if matches!(sides[1], Self::Constant(_)) => right.value,
                    Operation::Remainder => left.value.max(right.value),
                };
                (value, left.widest.max(right.widest))
            }
        };
        Width { value, widest: value.max(of_parts) }
    }
}
