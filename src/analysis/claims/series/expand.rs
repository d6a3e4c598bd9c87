//! The coefficients of a series, one at a time, in memory that does not grow.
//!
//! This is long division. If the numerator has the coefficients p(n) and the denominator q(n), the
//! series has c(n) = (p(n) - q(1)c(n-1) - q(2)c(n-2) - ...) / q(0). Each is worked out in 128 bits
//! if it can be, and otherwise with integers of any size.

use super::Series;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Signed;
use std::fmt;

/// An exact coefficient of a series.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Coefficient {
    Integer(i128),
    /// A fraction, or an integer past 128 bits. No heap equals it, so it ends the expansion, and
    /// the numbers cannot grow without bound.
    Other(Box<BigRational>),
}

impl Coefficient {
    /// The coefficient as a heap, if it is a whole number from 0 to 2^64 - 1.
    pub fn heap(&self) -> Option<u64> {
        match self {
            Self::Integer(value) => u64::try_from(*value).ok(),
            Self::Other(_) => None,
        }
    }

    /// Whether it is a whole number of 2^64 or more. It may be a term, though none that can be checked.
    pub fn is_past_every_heap(&self) -> bool {
        match self {
            Self::Integer(value) => *value > u64::MAX.into(),
            Self::Other(value) => value.is_integer() && value.is_positive(),
        }
    }
}

impl Series {
    /// Whether every coefficient is 0 from that of z^`power` on.
    pub fn is_zero_from(&self, power: u64) -> bool {
        // Past the numerator each coefficient follows from so many before it.
        let deciding = self.order() + 1;
        Expansion::of(self)
            .skip(power as usize)
            .take(deciding)
            .all(|it| it == Coefficient::Integer(0))
    }
}

impl fmt::Display for Coefficient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(f),
            Self::Other(value) => value.fmt(f),
        }
    }
}

/// The coefficients of z^0, z^1 and so on.
pub struct Expansion<'a> {
    series: &'a Series,
    /// Each `(n, q(n))` where q(n) is not 0, ascending, if they all fit in 128 bits.
    taps: Option<Vec<(usize, i128)>>,
    /// A ring of the latest coefficients, longer than the denominator's degree.
    recent: Vec<i128>,
    /// The power of z whose coefficient comes next.
    power: usize,
    ended: bool,
}

impl<'a> Expansion<'a> {
    pub fn of(series: &'a Series) -> Self {
        let taps =
            series.denominator.monomials().map(|(lag, tap)| Some((lag, tap.try_into().ok()?)));
        let recent = vec![0; (series.denominator.degree() + 1).next_power_of_two()];
        Self { series, taps: taps.collect(), recent, power: 0, ended: false }
    }

    /// Where the ring keeps the coefficient that is `lag` powers before the next.
    fn ring_index(&self, lag: usize) -> usize {
        self.power.wrapping_sub(lag) & (self.recent.len() - 1)
    }

    /// The next coefficient, if it is an integer and nothing overflows on the way.
    fn next_in_128_bits(&self) -> Option<i128> {
        let (&(_, constant), taps) = self.taps.as_ref()?.split_first()?;
        let mut sum = i128::try_from(self.series.numerator.coefficient(self.power)).ok()?;
        for &(lag, tap) in taps {
            sum = sum.checked_sub(tap.checked_mul(self.recent[self.ring_index(lag)])?)?;
        }
        if constant == 1 { Some(sum) } else { (sum % constant == 0).then(|| sum / constant) }
    }

    fn next_of_any_size(&self) -> Coefficient {
        let Series { numerator, denominator } = self.series;
        let known: BigInt = denominator
            .monomials()
            .skip(1)
            .map(|(lag, tap)| tap * self.recent[self.ring_index(lag)])
            .sum();
        let value = BigRational::new(
            numerator.coefficient(self.power) - known,
            denominator.coefficient(0).clone(),
        );
        match i128::try_from(value.numer()) {
            Ok(integer) if value.is_integer() => Coefficient::Integer(integer),
            _ => Coefficient::Other(value.into()),
        }
    }
}

impl Iterator for Expansion<'_> {
    type Item = Coefficient;

    fn next(&mut self) -> Option<Coefficient> {
        if self.ended {
            return None;
        }
        let next = match self.next_in_128_bits() {
            Some(value) => Coefficient::Integer(value),
            None => self.next_of_any_size(),
        };
        let newest = self.ring_index(0);
        match next {
            Coefficient::Integer(value) => self.recent[newest] = value,
            Coefficient::Other(_) => self.ended = true,
        }
        self.power += 1;
        Some(next)
    }
}

#[cfg(any(fuzzing, test))]
impl Series {
    /// Whether the series starts with `coefficients`, by multiplying them with the denominator.
    pub fn starts_with(&self, coefficients: &[i128]) -> bool {
        let product =
            &super::polynomial::Polynomial::dense(coefficients.to_vec()) * &self.denominator;
        (0..coefficients.len())
            .all(|power| product.coefficient(power) == self.numerator.coefficient(power))
    }
}
