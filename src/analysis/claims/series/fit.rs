//! The shortest linear recurrence of some terms, by Berlekamp and Massey's method modulo a prime.
//!
//! A recurrence is held as its *taps*: 1, t₁, t₂ and so on, such that a(n) + t₁a(n−1) + t₂a(n−2) + …
//! is 0. They are the denominator of the generating function. For each term in turn:
//!
//! 1. Work out that sum, the *discrepancy*. If it is 0, the recurrence predicts the term.
//! 2. Otherwise subtract a multiple of an older recurrence, shifted so that the term at which it
//!    failed falls on this term. The two discrepancies cancel, and the earlier terms still fit.
//! 3. If the order was under half the number of terms, it rises to their number less the old order.
//!
//! After each term the taps are a shortest recurrence of the terms so far.
//!
//! By Fatou's lemma the shortest recurrence of an integer sequence has integer coefficients, so it
//! holds modulo every prime: where there is none modulo the prime, there is none at all. One that
//! is found is only a candidate, to be confirmed in exact arithmetic.

use super::Series;
use super::polynomial::Polynomial;
use crate::{Control, Result};
use num_bigint::BigInt;

const PRIME: u64 = (1 << 61) - 1;

pub enum Fit {
    /// The series whose z^0 is the first term, and the order of its recurrence.
    Candidate { series: Series, order: usize },
    /// This many of the first terms rule out every order allowed.
    RuledOut { terms: usize },
}

/// The recurrence that was in use before the order last rose.
struct Superseded {
    taps: Vec<u64>,
    /// How many terms had been read when it failed.
    failed_at: usize,
    inverse_discrepancy: u64,
}

pub fn fit(terms: &[u64], max_order: usize, control: &Control) -> Result<Fit> {
    let residues: Vec<u64> = terms.iter().map(|term| term % PRIME).collect();
    let mut taps = vec![1];
    let mut order = 0;
    let mut superseded = Superseded { taps: vec![1], failed_at: 0, inverse_discrepancy: 1 };
    for count in 1..=terms.len() {
        control.require_running()?;
        let newest_first = residues[..count].iter().rev();
        let discrepancy = taps
            .iter()
            .zip(newest_first)
            .fold(0, |sum, (&tap, &term)| multiply_add(tap, term, sum));
        if discrepancy == 0 {
            continue;
        }
        let order_rises = 2 * order < count;
        let failed_taps = order_rises.then(|| taps.clone());
        superseded.cancel(discrepancy, count, &mut taps);
        if let Some(taps) = failed_taps {
            let inverse_discrepancy = inverse(discrepancy);
            superseded = Superseded { taps, failed_at: count, inverse_discrepancy };
            order = count - order;
            if order > max_order {
                return Ok(Fit::RuledOut { terms: count });
            }
        }
    }
    Ok(Fit::Candidate { series: lift(&taps, order, terms), order })
}

impl Superseded {
    /// Corrects `taps`, which have this `discrepancy` at term number `count`.
    fn cancel(&self, discrepancy: u64, count: usize, taps: &mut Vec<u64>) {
        let shift = count - self.failed_at;
        let factor = PRIME - multiply_add(discrepancy, self.inverse_discrepancy, 0);
        taps.resize(taps.len().max(self.taps.len() + shift), 0);
        for (tap, &old_tap) in taps[shift..].iter_mut().zip(&self.taps) {
            *tap = multiply_add(factor, old_tap, *tap);
        }
    }
}

/// The series over the integers that has these `taps` modulo the prime and starts with `terms`.
fn lift(taps: &[u64], order: usize, terms: &[u64]) -> Series {
    let nearest_to_zero = |&tap: &u64| tap as i64 - if tap > PRIME / 2 { PRIME as i64 } else { 0 };
    let denominator = Polynomial::dense(taps.iter().map(nearest_to_zero));
    // The numerator is the denominator times the series, which has no powers from `order` up.
    let numerator = Polynomial::dense((0..order).map(|power| {
        let taps = denominator.monomials().take_while(|&(lag, _)| lag <= power);
        taps.map(|(lag, tap)| tap * terms[power - lag]).sum::<BigInt>()
    }));
    Series { numerator, denominator }
}

impl Series {
    /// The coefficient of z^k is the weight of a(n-k) in the recurrence for a(n). The denominator's
    /// constant must be 1, as it is in a fit.
    pub fn weights(&self) -> Polynomial {
        debug_assert_eq!(*self.denominator.coefficient(0), BigInt::from(1));
        self.denominator.monomials().skip(1).map(|(lag, tap)| (lag, -tap)).collect()
    }

    /// The recurrence as a formula, such as `a(n) = 2*a(n-1) - a(n-2)`.
    pub fn recurrence(&self) -> String {
        format!("a(n) = {}", self.weights().written(|lag| format!("a(n-{lag})")))
    }
}

/// `a * b + c` modulo the prime. Since 2^61 is 1 modulo it, the high bits are added to the low ones.
fn multiply_add(a: u64, b: u64, c: u64) -> u64 {
    let whole = u128::from(a) * u128::from(b) + u128::from(c);
    let folded = (whole as u64 & PRIME) + (whole >> 61) as u64;
    if folded >= PRIME { folded - PRIME } else { folded }
}

/// By Fermat's little theorem, the inverse of `value` is its power `PRIME - 2`.
fn inverse(value: u64) -> u64 {
    (0..61).rev().fold(1, |power, bit| {
        let square = multiply_add(power, power, 0);
        if (PRIME - 2) >> bit & 1 == 1 { multiply_add(square, value, 0) } else { square }
    })
}
