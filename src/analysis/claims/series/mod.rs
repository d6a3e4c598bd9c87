//! Exact power series: rational functions, read from text, expanded, and fitted to terms.

mod evaluate;
pub mod expand;
pub mod fit;
pub mod parse;
pub mod polynomial;
#[cfg(test)]
mod tests;

use crate::{Error, Result};
use num_traits::Signed;
use polynomial::Polynomial;
use std::fmt;

/// A rational function with no pole at 0. It need not be in lowest terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Series {
    numerator: Polynomial,
    /// Its constant is positive.
    denominator: Polynomial,
}

impl Series {
    /// Cancels the power of z that the two share. It fails if that leaves a pole at 0.
    pub fn new(numerator: Polynomial, denominator: Polynomial) -> Result<Self> {
        let Some(shared) = denominator.lowest() else {
            let error = Error::invalid("the expression divides by zero");
            return Err(error.advise("check its denominators"));
        };
        if let Some(lowest) = numerator.lowest().filter(|&lowest| lowest < shared) {
            let error = Error::invalid("the expression has a pole at 0, so it is no power series");
            return Err(error.advise(format!("multiply it by z^{}", shared - lowest)));
        }
        let numerator = numerator.lowered(shared);
        let denominator = denominator.lowered(shared);
        Ok(if denominator.coefficient(0).is_negative() {
            Self { numerator: -numerator, denominator: -denominator }
        } else {
            Self { numerator, denominator }
        })
    }

    /// The power of the first coefficient that is not 0.
    pub fn lowest(&self) -> Option<usize> {
        self.numerator.lowest()
    }

    /// The coefficients obey a linear recurrence of this order, from the first on.
    pub fn order(&self) -> usize {
        self.denominator.degree().max(self.numerator.degree() + 1)
    }
}

impl fmt::Display for Series {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}) / ({})", self.numerator, self.denominator)
    }
}
