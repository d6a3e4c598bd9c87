//! A linear recurrence, typed as its coefficients and then its first terms.
//!
//! `2,1:1,2` is a(n) = 2 a(n − 1) + a(n − 2), from 1 and 2.
//!
//! A far term is reached without those before it. Let `x` stand for one step ahead, so that the
//! recurrence says x² = 2x + 1. Then x⁴ = 12x + 5, and so a(5) = 12 a(2) + 5 a(1). Any power of `x`
//! is found so by repeated squaring.

use crate::base::wording::joined;
use crate::game::exact::{Fault, Whole};
use crate::game::modular::Repeating;
use crate::input::formula::MINUS_SIGNS;
use crate::input::number;
use crate::{Error, Result};
use num_bigint::BigInt;
use std::collections::VecDeque;
use std::fmt;

const MOST_COEFFICIENTS: usize = 32;

pub struct Recurrence {
    /// The first multiplies the term just before.
    coefficients: Vec<i128>,
    /// At least one for each coefficient.
    first_terms: Vec<i128>,
}

/// The terms from some n on.
pub struct Terms<'a> {
    coefficients: &'a [i128],
    /// Ends with the newest term that is known, and has at least one for each coefficient.
    known: VecDeque<i128>,
    /// How many of those are still to be given out.
    waiting: usize,
}

impl Recurrence {
    pub fn read(text: &str) -> Result<Self> {
        let refused = |fault: &str| {
            Error::unreadable(&format!("rec:{text}"), fault)
                .advise("give the coefficients and then the first terms, as in rec:2,1:1,2")
        };
        let (coefficients, first_terms) =
            text.split_once(':').ok_or_else(|| refused("has no first terms"))?;
        let [coefficients, first_terms] = [signed_list(coefficients)?, signed_list(first_terms)?];
        if coefficients.len() > MOST_COEFFICIENTS {
            return Err(Error::past_limit("the order of the recurrence", MOST_COEFFICIENTS as u64));
        }
        if first_terms.len() < coefficients.len() {
            return Err(refused("has fewer first terms than coefficients"));
        }
        Ok(Self { coefficients, first_terms })
    }

    pub fn order(&self) -> usize {
        self.coefficients.len()
    }

    /// The terms from a(`n`) on, modulo `modulus`, if they repeat soon enough. The typed terms that the
    /// recurrence does not start from must lie before that one.
    pub fn residues(&self, n: i128, modulus: u64) -> Option<Repeating> {
        let mut terms = self.terms_from(n).ok()?;
        // A term that was too large to hold has become the end of the range.
        let next = |_| {
            Some(terms.next_term()).filter(|term| term.unsigned_abs() < 1 << 126).map(BigInt::from)
        };
        let terms: Vec<BigInt> = (0..self.order()).map(next).collect::<Option<_>>()?;
        Repeating::of_recurrence(
            &Vec::from_iter(self.coefficients.iter().map(|&it| it.into())),
            &terms,
            modulus,
        )
    }

    /// The first `n` from which every term leads to the next by the recurrence.
    pub fn first_regular_n(&self) -> i128 {
        (self.first_terms.len() - self.order()) as i128 + 1
    }

    /// The terms that were typed.
    pub fn first_terms(&self) -> Vec<BigInt> {
        self.first_terms.iter().map(|&term| term.into()).collect()
    }

    /// The term after `terms`, which are at least the first terms.
    pub fn term_after(&self, terms: &[BigInt]) -> BigInt {
        self.coefficients.iter().zip(terms.iter().rev()).map(|(&c, term)| term * c).sum()
    }

    /// Whether the last few `terms` are at least `amount`, and the coefficients show that all later ones are.
    ///
    /// That is plain if no coefficient is negative, since some is positive.
    /// Otherwise the next step is a sum of the last few steps and of the oldest term,
    /// each times a partial sum of the coefficients less 1. If none of those is negative, ascending terms go on ascending.
    pub fn stays_at_least(&self, amount: u64, terms: &[BigInt]) -> bool {
        let last = &terms[terms.len() - self.order()..];
        let partial_sum = |length: usize| -> BigInt { self.coefficients[..length].iter().sum() };
        let only_adds = self.coefficients.iter().all(|&coefficient| coefficient >= 0);
        let ascends =
            last.is_sorted() && (1..=self.order()).all(|length| partial_sum(length) > BigInt::ZERO);
        last.iter().all(|term| *term >= amount.into()) && (only_adds || ascends)
    }

    /// The terms from a(`n`) on, where a(1) is the first. One past the range of an `i128` becomes the
    /// nearer end of that range, and spoils those after it.
    pub fn terms_from(&self, n: i128) -> std::result::Result<Terms<'_>, Fault> {
        let order = self.coefficients.len();
        // The recurrence starts from the last `order` of the first terms.
        let unused = self.first_terms.len() - order;
        let known: VecDeque<i128> = match u128::try_from(n - 1 - unused as i128) {
            Err(_) | Ok(0) => self.first_terms[n as usize - 1..].iter().copied().collect(),
            Ok(steps) => {
                let mut weights = self.power_of_x(steps)?;
                let mut next_term = || {
                    let weighted = weights.iter().zip(&self.first_terms[unused..]);
                    let term: BigInt = weighted.map(|(weight, &term)| weight * term).sum();
                    weights = self.times_x(&weights);
                    term.clamped()
                };
                (0..order).map(|_| next_term()).collect()
            }
        };
        Ok(Terms { coefficients: &self.coefficients, waiting: known.len(), known })
    }

    /// x^`exponent`, as the weights of 1, x, x², … under the order.
    fn power_of_x(&self, exponent: u128) -> std::result::Result<Vec<BigInt>, Fault> {
        let zero = vec![BigInt::ZERO; self.coefficients.len()];
        let mut power = zero.clone();
        power[0] = 1.into();
        for bit in (0..=exponent.ilog2()).rev() {
            // The square, by Horner's rule.
            let mut square = zero.clone();
            for factor in power.iter().rev() {
                square = self.times_x(&square);
                for (sum, weight) in square.iter_mut().zip(&power) {
                    *sum += weight.times(factor)?;
                }
            }
            power = if exponent >> bit & 1 == 1 { self.times_x(&square) } else { square };
        }
        Ok(power)
    }

    fn times_x(&self, weights: &[BigInt]) -> Vec<BigInt> {
        let (highest, lower) = weights.split_last().expect("the order is at least 1");
        let zero = BigInt::ZERO;
        let raised = std::iter::once(&zero).chain(lower);
        raised
            .zip(self.coefficients.iter().rev())
            .map(|(weight, &c)| weight + highest * c)
            .collect()
    }
}

impl Terms<'_> {
    pub fn next_term(&mut self) -> i128 {
        if self.waiting == 0 {
            let products = || self.coefficients.iter().zip(self.known.iter().rev());
            let short = products().try_fold(0, |sum: i128, (c, term)| sum.plus(&c.times(term)?));
            let long =
                |_| products().map(|(&c, &term)| BigInt::from(c) * term).sum::<BigInt>().clamped();
            let term = short.unwrap_or_else(long);
            self.known.pop_front();
            self.known.push_back(term);
            self.waiting = 1;
        }
        self.waiting -= 1;
        self.known[self.known.len() - 1 - self.waiting]
    }
}

/// The text that it is read from, without spaces.
impl fmt::Display for Recurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", joined(&self.coefficients, ","), joined(&self.first_terms, ","))
    }
}

fn signed_list(text: &str) -> Result<Vec<i128>> {
    let signed = |item: &str| match item.trim().strip_prefix(MINUS_SIGNS) {
        Some(size) => number::integer(size).map(|size| -i128::from(size)),
        None => number::integer(item).map(i128::from),
    };
    text.split(',').map(signed).collect()
}
