//! Bounds on a formula over a range of `n`, which may have no end.
//!
//! Each part of the formula is bounded in two ways at once:
//!
//! - By an interval. That is tight where all parts rise together, as in `2^n + n!`. But it makes
//!   nothing of `floor(n^2/4) - n` without an end, which it sees as ∞ − ∞.
//! - By a sum of powers of `n`, whose coefficients are intervals. There that formula is
//!   n²/4 − n + [−1, 0], or n² (1/4 − 1/n + [−1, 0]/n²), which is over 90 from n = 22 on.

use super::interval::Interval;
use super::quadratic::Quadratic;
use super::term::{Binary, Term, Unary};
use crate::input::formula::Function;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

/// A sum of more powers than this has its lowest merged.
const MOST_POWERS: usize = 8;
/// A fraction of more bits than this is rounded.
const MOST_EXACT_BITS: u64 = 256;
/// A power or a binomial coefficient is multiplied out if it has at most this many factors.
const MOST_FACTORS: u32 = 16;

/// What is known of a part of a formula, for every `n` in a range at which it has a value.
#[derive(Clone)]
pub struct Bounds {
    /// The range of `n`, from 1 or more.
    n: Interval,
    /// Holds every value.
    pub range: Interval,
    /// Every value is a sum of these. Their exponents descend.
    powers: Vec<Power>,
}

/// (`exact` + a number in `rest`) × n^`exponent`. The exact part lets n²/3 − n²/3 be just 0.
#[derive(Clone)]
struct Power {
    exponent: f64,
    exact: BigRational,
    rest: Interval,
}

fn interval_of(exact: &BigRational) -> Interval {
    match exact.to_f64() {
        Some(whole) if exact.is_integer() && whole.abs() < 1e15 => Interval::point(whole),
        nearest => nearest.map_or(Interval::ALL, Interval::around),
    }
}

impl Power {
    fn inexact(exponent: f64, rest: Interval) -> Self {
        Self { exponent, exact: BigRational::zero(), rest }
    }

    fn coefficient(&self) -> Interval {
        interval_of(&self.exact) + self.rest
    }

    fn times(&self, other: &Self) -> Self {
        let rest = interval_of(&self.exact) * other.rest + self.rest * other.coefficient();
        let exponent = self.exponent + other.exponent;
        let product = Self { exponent, exact: &self.exact * &other.exact, rest };
        match product.exact.numer().bits().max(product.exact.denom().bits()) {
            ..=MOST_EXACT_BITS => product,
            _ => Self::inexact(exponent, product.coefficient()),
        }
    }

    /// The sum of `powers` as a multiple of the first, which is the highest.
    fn merged(powers: &[Self], n: Interval) -> Self {
        let exponent = powers.first().map_or(0.0, |highest| highest.exponent);
        let share = |power: &Self| {
            power.coefficient() * n.power(Interval::point(power.exponent - exponent))
        };
        Self::inexact(exponent, powers.iter().fold(Interval::ZERO, |sum, power| sum + share(power)))
    }
}

impl Bounds {
    pub fn of(term: &Term<BigInt>, n: Interval) -> Self {
        match term {
            Term::Constant(value) => Self::constant(value, n),
            Term::N => {
                let itself =
                    Power { exponent: 1.0, exact: BigRational::one(), rest: Interval::ZERO };
                Self { n, range: n, powers: vec![itself] }
            }
            Term::Unary(operation, term) => {
                let inner = Self::of(term, n);
                match operation {
                    Unary::Negative => inner.negated(),
                    Unary::Reciprocal => inner.reciprocal(),
                    Unary::Function(Function::Sqrt) => inner.square_root(),
                    Unary::Function(Function::Floor) => inner.floor(),
                    Unary::Function(Function::Ceil) => inner.negated().floor().negated(),
                    Unary::Function(Function::Factorial) => {
                        inner.somewhere_in(inner.range.factorial())
                    }
                }
            }
            Term::Binary(operation, terms) => {
                let [left, right] = terms.each_ref().map(|term| Self::of(term, n));
                match operation {
                    Binary::Sum => left.plus(&right),
                    Binary::Product => left.times(&right),
                    Binary::Power => left.power(&right),
                    Binary::Quotient => left.quotient(&right),
                    Binary::Remainder => left.remainder(&right),
                    Binary::Binomial => left.binomial(&right),
                }
            }
        }
    }

    /// Puts `powers` in order, and narrows `range` by them.
    fn new(n: Interval, range: Interval, mut powers: Vec<Power>) -> Self {
        powers.sort_by(|a, b| b.exponent.total_cmp(&a.exponent));
        powers.dedup_by(|later, kept| {
            let is_alike = later.exponent == kept.exponent;
            if is_alike {
                kept.exact += &later.exact;
                kept.rest = kept.rest + later.rest;
            }
            is_alike
        });
        powers.retain(|power| !power.exact.is_zero() || power.rest != Interval::ZERO);
        if powers.len() > MOST_POWERS {
            let lowest = powers.split_off(MOST_POWERS - 1);
            powers.push(Power::merged(&lowest, n));
        }
        let Power { exponent, rest, .. } = Power::merged(&powers, n);
        Self { n, range: range.within(rest * n.power(Interval::point(exponent))), powers }
    }

    fn constant(value: &Quadratic<BigInt>, n: Interval) -> Self {
        let fraction = |part: &BigInt| BigRational::new(part.clone(), value.denominator.clone());
        let root = interval_of(&value.radicand.clone().into()).power(Interval::point(0.5));
        let rest = interval_of(&fraction(&value.coefficient)) * root;
        let power = Power { exponent: 0.0, exact: fraction(&value.whole), rest };
        Self { n, range: power.coefficient(), powers: vec![power] }
    }

    fn fraction(&self, numerator: i64, denominator: i64) -> Self {
        let value =
            Quadratic { denominator: denominator.into(), ..Quadratic::integer(numerator.into()) };
        Self::constant(&value, self.n)
    }

    /// A value of which only the `range` is known, over the same `n` as this.
    fn somewhere_in(&self, range: Interval) -> Self {
        Self::new(self.n, range, vec![Power::inexact(0.0, range)])
    }

    /// The value, if it is the same fraction for every `n`.
    fn as_fraction(&self) -> Option<BigRational> {
        match self.powers.as_slice() {
            [] => Some(BigRational::zero()),
            [Power { exponent: 0.0, exact, rest: Interval::ZERO }] => Some(exact.clone()),
            _ => None,
        }
    }

    /// The value, if it is a whole number of factors that are few enough to multiply out.
    fn as_few_factors(&self) -> Option<u32> {
        let whole = self.as_fraction().filter(BigRational::is_integer)?;
        whole.to_u32().filter(|&factors| factors <= MOST_FACTORS)
    }

    fn plus(&self, other: &Self) -> Self {
        Self::new(self.n, self.range + other.range, [&self.powers[..], &other.powers].concat())
    }

    fn times(&self, other: &Self) -> Self {
        let products = self.powers.iter().flat_map(|a| other.powers.iter().map(|b| a.times(b)));
        Self::new(self.n, self.range * other.range, products.collect())
    }

    fn negated(&self) -> Self {
        self.fraction(-1, 1).times(self)
    }

    fn reciprocal(&self) -> Self {
        let inverse = match self.powers.as_slice() {
            [Power { exponent, exact, rest: Interval::ZERO }] if !exact.is_zero() => {
                Power { exponent: -exponent, exact: exact.recip(), rest: Interval::ZERO }
            }
            powers => {
                let Power { exponent, rest, .. } = Power::merged(powers, self.n);
                Power::inexact(-exponent, rest.reciprocal())
            }
        };
        Self::new(self.n, self.range.reciprocal(), vec![inverse])
    }

    fn square_root(&self) -> Self {
        let root =
            |of: Interval| Interval::new(of.low.max(0.0), of.high).power(Interval::point(0.5));
        let Power { exponent, rest, .. } = Power::merged(&self.powers, self.n);
        Self::new(self.n, root(self.range), vec![Power::inexact(exponent / 2.0, root(rest))])
    }

    fn floor(&self) -> Self {
        let range = self.range.floor();
        if range.low == range.high {
            return self.somewhere_in(range);
        }
        let rounding = Power::inexact(0.0, -Interval::FROM_0_TO_1);
        Self::new(self.n, range, [&self.powers[..], &[rounding]].concat())
    }

    fn power(&self, exponent: &Self) -> Self {
        let range = self.range.power(exponent.range);
        let product = |base: &Self, factors| {
            (0..factors).fold(self.fraction(1, 1), |product, _| product.times(base)).powers
        };
        if let Some(factors) = exponent.as_few_factors() {
            Self::new(self.n, range, product(self, factors))
        } else if let Some(halves) = exponent.plus(exponent).as_few_factors()
            && halves % 2 == 1
        {
            Self::new(self.n, range, product(&self.square_root(), halves))
        } else {
            self.somewhere_in(range)
        }
    }

    fn quotient(&self, divisor: &Self) -> Self {
        if divisor.range.low > 0.0 {
            self.times(&divisor.reciprocal()).floor()
        } else if divisor.range.high < 0.0 {
            self.quotient(&divisor.negated()).negated()
        } else {
            self.somewhere_in(Interval::ALL)
        }
    }

    fn remainder(&self, divisor: &Self) -> Self {
        let quotient = self.quotient(divisor);
        if quotient.range.low == quotient.range.high {
            return self.plus(&quotient.times(divisor).negated());
        }
        let signs = Interval::new(if divisor.range.low > 0.0 { 0.0 } else { -1.0 }, 1.0);
        let part = divisor.times(&self.somewhere_in(signs));
        Self { range: part.range.within(Interval::new(0.0, f64::INFINITY)), ..part }
    }

    fn binomial(&self, chosen: &Self) -> Self {
        let unchosen = self.plus(&chosen.negated());
        // C(x, k) = C(x, x − k) unless x is negative.
        let by_symmetry = || unchosen.as_few_factors().filter(|_| self.range.low >= 0.0);
        if let Some(factors) = chosen.as_few_factors().or_else(by_symmetry) {
            return (0..i64::from(factors)).fold(self.fraction(1, 1), |ways, taken| {
                ways.times(&self.plus(&self.fraction(-taken, 1)))
                    .times(&self.fraction(1, taken + 1))
            });
        }
        // Both are whole, and C(x, k) is at least x if k lies strictly between 0 and x.
        match chosen.range.low > 0.0 && unchosen.range.low > 0.0 {
            true => self.times(&self.somewhere_in(Interval::FROM_1_UP)),
            false => self.somewhere_in(Interval::ALL),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn formulas() -> impl Strategy<Value = String> {
        let forms = [
            "(A)+(B)", "(A)-(B)", "(A)*(B)", "(A)/(B)", "(A)^(B)", r"(A)\(B)", "(A)%(B)", "C(A,B)",
            "floor(A)", "ceil(A)", "sqrt(A)", "(A)!", "(A)^2", "(A)^1.5", "-(A)",
        ];
        "n|n|n|[0-5]|phi|1/3|20".prop_recursive(4, 12, 2, move |inner| {
            (proptest::sample::select(forms.to_vec()), inner.clone(), inner)
                .prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(5000))]

        #[test]
        fn every_exact_value_lies_within_the_bounds(text in formulas(), first in 1..30u32, more in 0..12u32) {
            let tree = crate::input::formula::parse(&text, &['n']).unwrap();
            let Ok(term) = Term::<BigInt>::new(&tree) else { return Ok(()) };
            for last in [f64::from(first + more), f64::INFINITY] {
                let range = Bounds::of(&term, Interval::new(first.into(), last)).range;
                for n in first..=first + more {
                    let value = term.at(&n.into(), &mut 0).and_then(Quadratic::floor);
                    let Some(floor) = value.ok().and_then(|value| value.whole.to_f64()) else { continue };
                    prop_assert!(range.low.floor() <= floor && floor <= range.high, "{floor} at {n}: {range:?}");
                }
            }
        }
    }
}
