//! The three types in which a condition does its arithmetic.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Euclid, Signed, ToPrimitive};

/// A type to do arithmetic in.
pub trait Number: Integer + Signed + Euclid + ToPrimitive + Clone + From<i64> {
    /// The type must have been chosen to hold `constant`.
    fn of(constant: &BigInt) -> Self;
}

impl Number for i64 {
    fn of(constant: &BigInt) -> Self {
        constant.try_into().expect("it fits")
    }
}

impl Number for i128 {
    fn of(constant: &BigInt) -> Self {
        constant.try_into().expect("it fits")
    }
}

impl Number for BigInt {
    fn of(constant: &BigInt) -> Self {
        constant.clone()
    }
}
