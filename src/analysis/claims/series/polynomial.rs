//! Sparse polynomials in z with integer coefficients of any size.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Mul, Neg};

/// The coefficients that are not 0, by power.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(BTreeMap<usize, BigInt>);

impl Polynomial {
    pub fn monomial(coefficient: impl Into<BigInt>, power: usize) -> Self {
        std::iter::once((power, coefficient.into())).collect()
    }

    /// From the coefficients of z^0, z^1 and so on.
    pub fn dense<T: Into<BigInt>>(coefficients: impl IntoIterator<Item = T>) -> Self {
        coefficients.into_iter().map(Into::into).enumerate().collect()
    }

    /// Each power and its coefficient, ascending.
    pub fn monomials(&self) -> impl ExactSizeIterator<Item = (usize, &BigInt)> {
        self.0.iter().map(|(&power, coefficient)| (power, coefficient))
    }

    pub fn coefficient(&self, power: usize) -> &BigInt {
        static ZERO: BigInt = BigInt::ZERO;
        self.0.get(&power).unwrap_or(&ZERO)
    }

    /// The lowest power; `None` for the zero polynomial.
    pub fn lowest(&self) -> Option<usize> {
        self.0.keys().next().copied()
    }

    /// The highest power; 0 for the zero polynomial.
    pub fn degree(&self) -> usize {
        self.0.keys().next_back().copied().unwrap_or(0)
    }

    /// The bits of the largest coefficient.
    pub fn bits(&self) -> u64 {
        self.0.values().map(BigInt::bits).max().unwrap_or(0)
    }

    /// Divided by z^`by`, which must divide it.
    pub fn lowered(self, by: usize) -> Self {
        debug_assert!(self.lowest().is_none_or(|lowest| lowest >= by));
        self.into_iter().map(|(power, coefficient)| (power - by, coefficient)).collect()
    }
}

/// Adds monomials.
impl Extend<(usize, BigInt)> for Polynomial {
    fn extend<I: IntoIterator<Item = (usize, BigInt)>>(&mut self, monomials: I) {
        for (power, coefficient) in monomials {
            let sum = self.0.entry(power).or_default();
            *sum += coefficient;
            if sum.is_zero() {
                self.0.remove(&power);
            }
        }
    }
}

impl FromIterator<(usize, BigInt)> for Polynomial {
    fn from_iter<I: IntoIterator<Item = (usize, BigInt)>>(monomials: I) -> Self {
        let mut sum = Self::default();
        sum.extend(monomials);
        sum
    }
}

impl IntoIterator for Polynomial {
    type Item = (usize, BigInt);
    type IntoIter = std::collections::btree_map::IntoIter<usize, BigInt>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl Neg for Polynomial {
    type Output = Self;

    fn neg(self) -> Self {
        self.into_iter().map(|(power, coefficient)| (power, -coefficient)).collect()
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: Self) -> Polynomial {
        self.monomials()
            .flat_map(|(i, a)| other.monomials().map(move |(j, b)| (i + j, a * b)))
            .collect()
    }
}

impl Polynomial {
    /// Written as a sum, with `name` for each power of z. An empty name stands for 1.
    pub fn written(&self, name: impl Fn(usize) -> String) -> String {
        let mut text = String::new();
        for (power, coefficient) in self.monomials() {
            text += match (text.is_empty(), coefficient.is_negative()) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            text += &match (coefficient.magnitude(), name(power)) {
                (size, name) if name.is_empty() => size.to_string(),
                (size, name) if size.is_one() => name,
                (size, name) => format!("{size}*{name}"),
            };
        }
        if text.is_empty() { "0".into() } else { text }
    }
}

impl fmt::Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written(|power| match power {
            0 => String::new(),
            1 => "z".into(),
            _ => format!("z^{power}"),
        }))
    }
}
