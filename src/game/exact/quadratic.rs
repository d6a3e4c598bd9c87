//! Exact arithmetic on fractions with one square root, such as (1 + √5)/2.
//!
//! Nothing is put in lowest terms, since that costs more than the larger numbers do.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

/// No step may give a number of more bits than this.
const MOST_BITS: u64 = 1 << 16;

/// Why a formula has no exact value. It displays as the rest of a sentence about the formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("overflows, with a number of more than {MOST_BITS} bits")]
    TooLarge,
    #[error("is not a whole number")]
    NotWhole,
    #[error("divides by 0")]
    DividesByZero,
    #[error("has the root of a negative number")]
    NegativeRoot,
    #[error("has more than one square root")]
    TwoRoots,
    #[error("has an exponent that is no multiple of 1/2")]
    OtherRoot,
    #[error("has the factorial of a fraction or a negative number")]
    NoFactorial,
    #[error("has a binomial coefficient of a fraction")]
    NoBinomial,
    #[error("has a number that cannot be read")]
    Malformed,
}

type Exact<T> = Result<T, Fault>;

/// An integer type whose sums and products report an overflow.
pub trait Whole: Integer + Signed + ToPrimitive + Clone + From<i128> {
    fn plus(&self, other: &Self) -> Exact<Self>;
    fn times(&self, other: &Self) -> Exact<Self>;
    /// The floor of the square root.
    fn root(&self) -> Self;
    /// The length in 64-bit words.
    fn words(&self) -> u64;

    /// The nearest `i128`.
    fn clamped(&self) -> i128 {
        self.to_i128().unwrap_or(if self.is_negative() { i128::MIN } else { i128::MAX })
    }
}

/// Leaves room to negate a number, and to add 1 to it, without a check.
fn with_room(number: Option<i128>) -> Exact<i128> {
    number.filter(|number| number.unsigned_abs() < 1 << 126).ok_or(Fault::TooLarge)
}

impl Whole for i128 {
    fn plus(&self, other: &Self) -> Exact<Self> {
        with_room(self.checked_add(*other))
    }

    fn times(&self, other: &Self) -> Exact<Self> {
        with_room(self.checked_mul(*other))
    }

    fn root(&self) -> Self {
        self.isqrt()
    }

    fn words(&self) -> u64 {
        2
    }
}

impl Whole for BigInt {
    fn plus(&self, other: &Self) -> Exact<Self> {
        Ok(self + other)
    }

    fn times(&self, other: &Self) -> Exact<Self> {
        (self.bits() + other.bits() <= MOST_BITS).then(|| self * other).ok_or(Fault::TooLarge)
    }

    fn root(&self) -> Self {
        self.sqrt()
    }

    fn words(&self) -> u64 {
        self.bits().div_ceil(64)
    }
}

/// `(whole + coefficient √radicand) / denominator`.
///
/// The denominator is positive. With a coefficient of 0 the number is rational. With any other, the
/// radicand is positive and no square.
#[derive(Clone, Debug)]
pub struct Quadratic<I> {
    pub whole: I,
    pub coefficient: I,
    pub radicand: I,
    pub denominator: I,
}

impl<I: Whole> Quadratic<I> {
    pub fn integer(whole: I) -> Self {
        Self::fraction(whole, I::one())
    }

    fn fraction(whole: I, denominator: I) -> Self {
        Self { whole, coefficient: I::zero(), radicand: I::zero(), denominator }
    }

    pub fn phi() -> Self {
        Self { whole: I::one(), coefficient: I::one(), radicand: 5.into(), denominator: 2.into() }
    }

    fn is_rational(&self) -> bool {
        self.coefficient.is_zero()
    }

    /// The length of its longest part, in 64-bit words.
    pub fn words(&self) -> u64 {
        self.whole.words().max(self.coefficient.words()).max(self.denominator.words())
    }

    pub fn to_whole(&self) -> Exact<I> {
        if self.is_rational() && self.denominator.is_one() {
            return Ok(self.whole.clone());
        }
        let (quotient, remainder) = self.whole.div_rem(&self.denominator);
        (self.is_rational() && remainder.is_zero()).then_some(quotient).ok_or(Fault::NotWhole)
    }

    pub fn negated(self) -> Self {
        Self { whole: -self.whole, coefficient: -self.coefficient, ..self }
    }

    /// The radicand that this and `other` share, and `other` written with it: √8 is 4√2 / 2.
    fn share_root(&self, other: Self) -> Exact<(I, Self)> {
        if self.is_rational() {
            return Ok((other.radicand.clone(), other));
        }
        let radicand = self.radicand.clone();
        if other.is_rational() || other.radicand == radicand {
            return Ok((radicand, other));
        }
        let product = radicand.times(&other.radicand)?;
        let root = product.root();
        if root.times(&root)? != product {
            return Err(Fault::TwoRoots);
        }
        let rewritten = Self {
            whole: other.whole.times(&radicand)?,
            coefficient: other.coefficient.times(&root)?,
            radicand: radicand.clone(),
            denominator: other.denominator.times(&radicand)?,
        };
        Ok((radicand, rewritten))
    }

    pub fn plus(self, other: Self) -> Exact<Self> {
        let (radicand, other) = self.share_root(other)?;
        if self.denominator == other.denominator {
            let coefficient = self.coefficient.plus(&other.coefficient)?;
            return Ok(Self {
                whole: self.whole.plus(&other.whole)?,
                coefficient,
                radicand,
                ..self
            });
        }
        let sum = |a: &I, b: &I| a.times(&other.denominator)?.plus(&b.times(&self.denominator)?);
        Ok(Self {
            whole: sum(&self.whole, &other.whole)?,
            coefficient: sum(&self.coefficient, &other.coefficient)?,
            radicand,
            denominator: self.denominator.times(&other.denominator)?,
        })
    }

    pub fn times(&self, other: Self) -> Exact<Self> {
        let (radicand, other) = self.share_root(other)?;
        let wholes = self.whole.times(&other.whole)?;
        let denominator = self.denominator.times(&other.denominator)?;
        if self.is_rational() && other.is_rational() {
            return Ok(Self::fraction(wholes, denominator));
        }
        let roots = self.coefficient.times(&other.coefficient)?.times(&radicand)?;
        let coefficient =
            self.whole.times(&other.coefficient)?.plus(&self.coefficient.times(&other.whole)?)?;
        Ok(Self { whole: wholes.plus(&roots)?, coefficient, radicand, denominator })
    }

    /// The square of `coefficient √radicand`.
    fn squared_root(&self) -> Exact<I> {
        self.coefficient.times(&self.coefficient)?.times(&self.radicand)
    }

    pub fn reciprocal(self) -> Exact<Self> {
        if self.is_rational() {
            let numerator = self.denominator * self.whole.signum();
            let is_zero = self.whole.is_zero();
            return (!is_zero)
                .then(|| Self::fraction(numerator, self.whole.abs()))
                .ok_or(Fault::DividesByZero);
        }
        // 1/(a + b√r) = (a − b√r) / (a² − b²r), and a² − b²r is not 0, since r is no square.
        let norm = self.whole.times(&self.whole)?.plus(&-self.squared_root()?)?;
        let factor = self.denominator * norm.signum();
        Ok(Self {
            whole: factor.times(&self.whole)?,
            coefficient: -factor.times(&self.coefficient)?,
            radicand: self.radicand,
            denominator: norm.abs(),
        })
    }

    pub fn floor(self) -> Exact<Self> {
        let root = self.squared_root()?.root();
        // The true root is no integer, so its negative rounds down to one less: ⌊−√2⌋ is −2.
        let root = if self.coefficient.is_negative() { -root - I::one() } else { root };
        Ok(Self::integer(self.whole.plus(&root)?.div_floor(&self.denominator)))
    }

    pub fn is_negative(&self) -> Exact<bool> {
        Ok(self.clone().floor()?.whole.is_negative())
    }

    /// The whole `q` for which this less `q` times the `divisor` is at least 0, and under its size.
    pub fn quotient(&self, divisor: Self) -> Exact<Self> {
        if divisor.is_negative()? {
            return Ok(self.quotient(divisor.negated())?.negated());
        }
        self.times(divisor.reciprocal()?)?.floor()
    }

    pub fn remainder(self, divisor: Self) -> Exact<Self> {
        let multiple = self.quotient(divisor.clone())?.times(divisor)?;
        self.plus(multiple.negated())
    }

    /// x (x − 1) ⋯ (x − k + 1) / k!, where x is this and k is `chosen`; 0 if k is negative.
    pub fn binomial(self, chosen: Self) -> Exact<Self> {
        let whole = |number: Self| number.to_whole().map_err(|_| Fault::NoBinomial);
        let (among, chosen) = (whole(self)?, whole(chosen)?);
        // C(−x, k) = (−1)^k C(x + k − 1, k)
        let is_negated = among.is_negative() && chosen.is_odd();
        let among = if among.is_negative() { chosen.plus(&(-among - I::one()))? } else { among };
        let unchosen = among.plus(&-chosen.clone())?;
        let factors = chosen.min(unchosen).clamped();
        let mut ways = I::from(i128::from(factors >= 0));
        for taken in 0..factors {
            ways = ways.times(&(among.clone() - taken.into()))? / (taken + 1).into();
        }
        Ok(Self::integer(if is_negated { -ways } else { ways }))
    }

    pub fn square_root(self) -> Exact<Self> {
        if !self.is_rational() {
            return Err(Fault::TwoRoots);
        }
        if self.whole.is_negative() {
            return Err(Fault::NegativeRoot);
        }
        // √(p/q) = √(pq) / q
        let Self { whole, denominator, .. } = self;
        let radicand = whole.times(&denominator)?;
        let root = radicand.root();
        Ok(match root.times(&root)? == radicand {
            true => Self::fraction(root, denominator),
            false => Self { whole: I::zero(), coefficient: I::one(), radicand, denominator },
        })
    }

    pub fn power(self, exponent: Self) -> Exact<Self> {
        let (base, exponent) = match exponent.to_whole() {
            Ok(exponent) => (self, exponent),
            Err(_) => {
                let halves = exponent.times(Self::integer(2.into()))?.to_whole();
                let halves = halves.map_err(|_| Fault::OtherRoot)?;
                (self.square_root()?, halves)
            }
        };
        let base = if exponent.is_negative() { base.reciprocal()? } else { base };
        let exponent = exponent.abs().to_u128().ok_or(Fault::TooLarge)?;
        let Some(top_bit) = exponent.checked_ilog2() else { return Ok(Self::integer(I::one())) };
        (0..top_bit).rev().try_fold(base.clone(), |power, bit| {
            let square = power.times(power.clone())?;
            if exponent >> bit & 1 == 1 { square.times(base.clone()) } else { Ok(square) }
        })
    }

    pub fn factorial(self) -> Exact<Self> {
        let last = self.to_whole().ok().filter(|last| !last.is_negative());
        let mut factors = 1..=last.ok_or(Fault::NoFactorial)?.clamped();
        factors.try_fold(I::one(), |product, k| product.times(&k.into())).map(Self::integer)
    }
}
