//! Arithmetic on intervals of floats. Each result is rounded outwards, so it holds every true value.

use std::ops::{Add, Mul, Neg};

/// `powf` may be wrong in its last place or two. This is many times that.
const POWER_MARGIN: Interval = Interval { low: 1.0 - 4e-15, high: 1.0 + 4e-15 };

/// The real numbers from `low` to `high`. An infinite end means that there is no bound on that side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const ALL: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);
    pub const ZERO: Self = Self::point(0.0);
    pub const FROM_0_TO_1: Self = Self::new(0.0, 1.0);
    pub const FROM_1_UP: Self = Self::new(1.0, f64::INFINITY);

    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    pub const fn point(exact: f64) -> Self {
        Self::new(exact, exact)
    }

    /// The numbers that round to `nearest`.
    pub fn around(nearest: f64) -> Self {
        Self::new(nearest.next_down(), nearest.next_up())
    }

    fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The common part of two intervals that hold the same values.
    pub fn within(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    fn without_negatives(self) -> Self {
        Self::new(self.low.max(0.0), self.high.max(0.0))
    }

    /// The absolute values.
    fn sizes(self) -> Self {
        Self::new(self.low.max(-self.high).max(0.0), self.high.max(-self.low))
    }

    /// The hull of what `operation`, which is monotone in each argument, makes of the ends.
    fn at_corners(self, other: Self, operation: fn(f64, f64) -> Self) -> Self {
        let with = |end| operation(end, other.low).hull(operation(end, other.high));
        with(self.low).hull(with(self.high))
    }

    pub fn floor(self) -> Self {
        Self::new(self.low.floor(), self.high.floor())
    }

    /// A negative base counts with either sign, as it has for whole exponents.
    pub fn power(self, exponent: Self) -> Self {
        let power = |base: f64, exponent| match base == 1.0 {
            true => Self::point(1.0),
            false => Self::around(base.powf(exponent)) * POWER_MARGIN,
        };
        let sizes = self.sizes().at_corners(exponent, power).without_negatives();
        let is_even = exponent.low == exponent.high && exponent.low % 2.0 == 0.0;
        if self.low >= 0.0 || is_even { sizes } else { sizes.hull(-sizes) }
    }

    pub fn reciprocal(self) -> Self {
        if self.high < 0.0 { -(-self).reciprocal() } else { self.power(Self::point(-1.0)) }
    }

    pub fn factorial(self) -> Self {
        /// The first number whose factorial is past every float.
        const PAST_FLOATS: f64 = 171.0;
        let of = |last: f64| {
            let factors = 1..=last.min(PAST_FLOATS) as u32;
            factors.fold(Self::point(1.0), |product, factor| product * Self::point(factor.into()))
        };
        Self::new(of(self.low.ceil()).low, of(self.high).high)
    }
}

impl Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.high, -self.low)
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = |a: f64, b: f64| {
            let is_exact = a + b - a == b && a + b - b == a;
            if is_exact { Self::point(a + b) } else { Self::around(a + b) }
        };
        Self::new(sum(self.low, other.low).low, sum(self.high, other.high).high)
    }
}

impl Mul for Interval {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        // An infinite end stands for finite numbers, so 0 times that is 0.
        self.at_corners(other, |a, b| match a == 0.0 || b == 0.0 {
            true => Self::ZERO,
            false if a.abs() == 1.0 && b.is_finite() => Self::point(a * b),
            false => Self::around(a * b),
        })
    }
}
