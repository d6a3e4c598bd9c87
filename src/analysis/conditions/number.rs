//! The three types in which a condition does its arithmetic.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Euclid, Signed, ToPrimitive};

/// A type to do arithmetic in.
pub trait Number: Integer + Signed + Euclid + ToPrimitive + Clone + From<i64> {
    /// The type must have been chosen to hold `constant`.
    fn of(constant: &BigInt) -> Self;

    /// It is never negative. The `divisor` is not 0.
    fn remainder(self, divisor: &Self) -> Self {
        self.rem_euclid(divisor)
    }
}

impl Number for i64 {
    #[inline(always)]
    fn remainder(self, &divisor: &Self) -> Self {
        let is_power_of_two = divisor & (divisor - 1) == 0;
        if is_power_of_two { self & (divisor - 1) } else { self.rem_euclid(divisor) }
    }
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
