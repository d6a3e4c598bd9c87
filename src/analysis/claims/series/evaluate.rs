//! Multiplies a formula's tree out to one polynomial over another, within limits that bound the
//! time and the memory that it takes. No common factor is cancelled.

use super::Series;
use super::polynomial::Polynomial;
use crate::input::formula::{Character, Expression, Factor, Operator, Summand, Syntax};
use crate::{Error, Result};
use num_bigint::BigInt;
use std::fmt::Display;

/// The most digits in a typed number.
const MAX_DIGITS: usize = 1000;
/// The highest degree at any stage, and the highest exponent.
const MAX_DEGREE: usize = 50_000;
/// The most bits in a coefficient of a product.
const MAX_BITS: u64 = 4096;
/// The most products of coefficients, a long one counting as several.
const MAX_WORK: u64 = 5_000_000;

/// How much of a product without signs, such as `2 z (1-z)`, a `/` before it divides by.
#[derive(Clone, Copy)]
pub enum Divisor {
    WholeProduct,
    /// The first factor if that is a number or a power of one, else the whole product.
    LeadingNumber,
    FirstFactor,
}

/// What a tree comes to under one choice of [`Divisor`].
pub struct Reading {
    pub series: Result<Series>,
    /// The place of the first factor to which that choice applied: the `c` of `a/b c`.
    pub ambiguous_place: Option<usize>,
}

pub fn evaluate(tree: &Expression, divisor: Divisor) -> Reading {
    let mut evaluator = Evaluator { divisor, variable: None, work: 0, ambiguous_place: None };
    let ratio = evaluator.value(tree);
    Reading {
        series: ratio.and_then(|ratio| Series::new(ratio.numerator, ratio.denominator)),
        ambiguous_place: evaluator.ambiguous_place,
    }
}

struct Ratio {
    numerator: Polynomial,
    /// Never 0.
    denominator: Polynomial,
}

impl Ratio {
    fn monomial(coefficient: impl Into<BigInt>, power: usize) -> Self {
        Self {
            numerator: Polynomial::monomial(coefficient, power),
            denominator: Polynomial::monomial(1, 0),
        }
    }

    fn negated_if(self, negative: bool) -> Self {
        if negative { Self { numerator: -self.numerator, ..self } } else { self }
    }

    /// One over this, which was written at `place`.
    fn reciprocal(self, place: usize) -> Result<Self> {
        if self.numerator.lowest().is_none() {
            return Err(fault_at(place, "this divides by zero").advise("check the denominator"));
        }
        Ok(Self { numerator: self.denominator, denominator: self.numerator })
    }
}

struct Evaluator {
    divisor: Divisor,
    /// The first variable that was met. No other may occur.
    variable: Option<char>,
    /// The products of coefficients so far, as [`MAX_WORK`] counts them.
    work: u64,
    ambiguous_place: Option<usize>,
}

impl Evaluator {
    fn value(&mut self, expression: &Expression) -> Result<Ratio> {
        let place = expression.place;
        match &expression.syntax {
            Syntax::Number(digits) => Ok(Ratio::monomial(integer(digits, place)?, 0)),
            Syntax::Variable(letter) => self.variable(*letter, place),
            Syntax::Phi => Err(not_rational("phi", place)),
            Syntax::Call { function, .. } => Err(not_rational(function.name(), place)),
            Syntax::Binomial(_) => Err(not_rational("a binomial coefficient", place)),
            Syntax::Applied { .. } => unreachable!("only a condition has such words"),
            Syntax::Bracketed(inner) => self.value(inner),
            Syntax::Sum(summands) => self.sum(summands),
            Syntax::Product(factors) => self.product(factors),
            Syntax::Adjacent(factors) => {
                let first = self.value(&factors[0])?;
                self.times_each(first, &factors[1..], Self::value)
            }
            Syntax::Signed { negative, operand } => Ok(self.value(operand)?.negated_if(*negative)),
            Syntax::Power { base, exponent } => self.power(base, exponent),
        }
    }

    fn variable(&mut self, letter: char, place: usize) -> Result<Ratio> {
        let first = *self.variable.get_or_insert(letter);
        if first != letter {
            let fault = format!("both {first} and {letter} appear");
            return Err(fault_at(place, fault).advise("use one of them"));
        }
        Ok(Ratio::monomial(1, 1))
    }

    fn sum(&mut self, summands: &[Summand]) -> Result<Ratio> {
        let mut sum = self.summand(&summands[0])?;
        for summand in &summands[1..] {
            let Ratio { mut numerator, denominator } = self.summand(summand)?;
            if denominator != sum.denominator {
                numerator = self.multiply(&numerator, &sum.denominator)?;
                sum.numerator = self.multiply(&sum.numerator, &denominator)?;
                sum.denominator = self.multiply(&sum.denominator, &denominator)?;
            }
            sum.numerator.extend(numerator);
        }
        Ok(sum)
    }

    fn summand(&mut self, summand: &Summand) -> Result<Ratio> {
        Ok(self.value(&summand.expression)?.negated_if(summand.subtracted))
    }

    fn product(&mut self, factors: &[Factor]) -> Result<Ratio> {
        let first = self.value(&factors[0].expression)?;
        self.times_each(first, &factors[1..], |this, factor| match factor.operator {
            Operator::Times => this.value(&factor.expression),
            Operator::Over => this.after_slash(&factor.expression),
            Operator::Quotient | Operator::Remainder => {
                Err(not_rational("a division with remainder", factor.expression.place))
            }
        })
    }

    /// The factor that a `/` and the `expression` after it contribute to a product.
    fn after_slash(&mut self, expression: &Expression) -> Result<Ratio> {
        let factors = match &expression.syntax {
            Syntax::Signed { negative, operand } => {
                return Ok(self.after_slash(operand)?.negated_if(*negative));
            }
            Syntax::Adjacent(factors) => factors,
            _ => return self.reciprocal(expression),
        };
        let first = self.reciprocal(&factors[0])?;
        self.ambiguous_place.get_or_insert(factors[1].place);
        let all_divide = match self.divisor {
            Divisor::WholeProduct => true,
            Divisor::LeadingNumber => !starts_with_number(&factors[0]),
            Divisor::FirstFactor => false,
        };
        self.times_each(
            first,
            &factors[1..],
            if all_divide { Self::reciprocal } else { Self::value },
        )
    }

    fn reciprocal(&mut self, expression: &Expression) -> Result<Ratio> {
        self.value(expression)?.reciprocal(expression.place)
    }

    /// Raises `base` by repeated squaring.
    fn power(&mut self, base: &Expression, exponent: &Expression) -> Result<Ratio> {
        let mut square = self.value(base)?;
        let exponent = integer_exponent(exponent)?;
        let mut bits = exponent.unsigned_abs();
        let mut power = Ratio::monomial(1, 0);
        while bits > 0 {
            if bits % 2 == 1 {
                power = self.times(&power, &square)?;
            }
            bits /= 2;
            if bits > 0 {
                square = self.times(&square, &square)?;
            }
        }
        if exponent < 0 { power.reciprocal(base.place) } else { Ok(power) }
    }

    /// `first` times what `value` makes of each of `others`.
    fn times_each<T>(
        &mut self,
        first: Ratio,
        others: &[T],
        value: fn(&mut Self, &T) -> Result<Ratio>,
    ) -> Result<Ratio> {
        others.iter().try_fold(first, |product, other| {
            let factor = value(self, other)?;
            self.times(&product, &factor)
        })
    }

    fn times(&mut self, a: &Ratio, b: &Ratio) -> Result<Ratio> {
        Ok(Ratio {
            numerator: self.multiply(&a.numerator, &b.numerator)?,
            denominator: self.multiply(&a.denominator, &b.denominator)?,
        })
    }

    /// Every product of polynomials is made here, so that the limits see it.
    fn multiply(&mut self, a: &Polynomial, b: &Polynomial) -> Result<Polynomial> {
        if a.degree() + b.degree() > MAX_DEGREE {
            return Err(past_limit("the degree", MAX_DEGREE as u64));
        }
        let size =
            |factor: &Polynomial| factor.monomials().len() as u64 * (1 + factor.bits() / 512);
        self.work += size(a) * size(b);
        if self.work > MAX_WORK {
            return Err(past_limit("the number of multiplications", MAX_WORK));
        }
        let product = a * b;
        if product.bits() > MAX_BITS {
            return Err(past_limit("the number of bits in a coefficient", MAX_BITS));
        }
        Ok(product)
    }
}

fn starts_with_number(factor: &Expression) -> bool {
    let base = if let Syntax::Power { base, .. } = &factor.syntax { base } else { factor };
    matches!(base.syntax, Syntax::Number(_))
}

/// The number that was written as `text` at `place`. It must be digits alone.
fn integer(text: &str, place: usize) -> Result<BigInt> {
    if let Some((place, symbol)) = (place..).zip(text.chars()).find(|(_, c)| !c.is_ascii_digit()) {
        return Err(stray(Character { place, symbol }));
    }
    if text.len() > MAX_DIGITS {
        return Err(fault_at(place, format!("give a number of 1 to {MAX_DIGITS} digits")));
    }
    Ok(text.parse().expect("a number token has a digit"))
}

/// An exponent such as `2`, `-2` or `(-2)`.
fn integer_exponent(exponent: &Expression) -> Result<i64> {
    let signed =
        |negative, operand| integer_exponent(operand).map(|n| if negative { -n } else { n });
    match &exponent.syntax {
        Syntax::Number(digits) => i64::try_from(integer(digits, exponent.place)?)
            .ok()
            .filter(|&exponent| exponent <= MAX_DEGREE as i64)
            .ok_or_else(|| past_limit("an exponent", MAX_DEGREE as u64)),
        Syntax::Bracketed(inner) => integer_exponent(inner),
        Syntax::Signed { negative, operand } => signed(*negative, operand),
        Syntax::Sum(summands) if summands.len() == 1 => {
            signed(summands[0].subtracted, &summands[0].expression)
        }
        _ => Err(fault_at(exponent.place, "expected an integer exponent here")),
    }
}

/// A fault at character `place`, counted from 1.
pub fn fault_at(place: usize, fault: impl Display) -> Error {
    Error::invalid(format!("character {place} of the expression: {fault}"))
}

/// The error for a character that no rational function has.
pub fn stray(Character { place, symbol }: Character) -> Error {
    match symbol {
        '.' => fault_at(place, "a stop within the expression")
            .advise("write a decimal as a fraction, and leave out what follows the final stop"),
        _ => not_rational(format_args!("{symbol:?}"), place),
    }
}

fn not_rational(part: impl Display, place: usize) -> Error {
    fault_at(place, format!("{part} is no part of a rational function"))
        .advise("use integers, z or x, + - * / ^ and brackets")
}

/// `what`, such as "the degree", is too large.
pub fn past_limit(what: &str, limit: u64) -> Error {
    Error::past_limit(what, limit).advise("simplify the expression")
}
