//! A formula's values modulo some number, for every `n` from some on. It knows polynomials, powers of a constant,
//! factorials, and their sums and products.

use super::term::{Binary, Term, Unary};
use crate::game::modular::{Repeating, residue};
use crate::input::formula::Function;
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

/// A polynomial of a higher degree has only a few values under 2^64.
const HIGHEST_DEGREE: usize = 32;

impl Term<BigInt> {
    /// From `first_n` on. `None` unless the values are shown to be whole, and to repeat.
    pub fn residues(&self, first_n: i128, modulus: u64) -> Option<Repeating> {
        let at = |term: &Self, place: usize| {
            term.at(&(first_n + place as i128).into(), &mut 0).ok()?.to_whole().ok()
        };
        // The first value and the step of a term that rises evenly.
        let rising = |term: &Self| {
            let [first, next] = [at(term, 0)?.to_u64()?, at(term, 1)?.to_u64()?];
            Some((first, next.checked_sub(first).filter(|_| term.degree() == Some(1))?))
        };
        if let Some(degree) = self.degree().filter(|&degree| degree <= HIGHEST_DEGREE) {
            return Repeating::of_polynomial(
                &(0..=degree).map(|place| at(self, place)).collect::<Option<Vec<_>>>()?,
                modulus,
            );
        }
        match self {
            Self::Unary(Unary::Negative, term) => {
                term.residues(first_n, modulus)?.map(|it| Some((modulus - it) % modulus))
            }
            Self::Unary(Unary::Function(Function::Factorial), term) => rising(term)
                .and_then(|(first, step)| Repeating::of_factorials(first, step, modulus)),
            Self::Binary(operation, terms) => match (operation, &**terms) {
                (Binary::Power, [Self::Constant(base), exponent]) => {
                    let (base, (first, step)) = (base.to_whole().ok()?, rising(exponent)?);
                    let [factor, start] = [step, first]
                        .map(|exponent| base.modpow(&exponent.into(), &modulus.into()));
                    Repeating::of_recurrence(&[factor], &[start], modulus)
                }
                (Binary::Power, [base, Self::Constant(exponent)]) => {
                    let exponent = BigInt::from(exponent.to_whole().ok()?.to_u64()?);
                    base.residues(first_n, modulus)?
                        .map(|it| BigInt::from(it).modpow(&exponent, &modulus.into()).to_u64())
                }
                // To divide by q, the other factor must be known modulo q times as much.
                (
                    Binary::Product,
                    [Self::Constant(factor), term] | [term, Self::Constant(factor)],
                ) if factor.coefficient.is_zero() => {
                    let divisor = factor.denominator.to_u64()?;
                    let wide = modulus.checked_mul(divisor)?;
                    let divided = |it: u64| {
                        Some(it * residue(&factor.whole, wide) % wide)
                            .filter(|it| it % divisor == 0)
                            .map(|it| it / divisor)
                    };
                    term.residues(first_n, wide)?.map(divided)
                }
                (Binary::Sum, [left, right]) => left
                    .residues(first_n, modulus)?
                    .with(&right.residues(first_n, modulus)?, |a, b| (a + b) % modulus),
                (Binary::Product, [left, right]) => left
                    .residues(first_n, modulus)?
                    .with(&right.residues(first_n, modulus)?, |a, b| a * b % modulus),
                _ => None,
            },
            _ => None,
        }
    }
}
