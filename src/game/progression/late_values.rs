//! Shows that a formula or a recurrence, once it has reached some amount, never falls under it.
//! Otherwise results up to that amount would lack a move.
//!
//! | the values | method |
//! |---|---|
//! | a polynomial | exact, by its differences |
//! | a recurrence that grows like a polynomial | the same, for each residue class of `n` on which it is one |
//! | any other recurrence | term by term, since it grows exponentially |
//! | any other formula | bounds over ever longer ranges of `n`, and single values where those fail |
//!
//! No method is known that settles every exponential case for ever: for recurrences that is the open
//! positivity problem. So the last two methods end at a value of over [`LAST_VALUE_BITS`] bits.

use super::recurrence::Recurrence;
use super::{LIST_THEM, MAKE_IT_ASCEND, Rule, RuleKind, fault_at};
use crate::base::wording::excerpt;
use crate::game::exact::{Evaluator, Fault};
use crate::{Error, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

const LAST_VALUE_BITS: u64 = 1024;
/// A polynomial of a higher degree is treated as any other formula.
const HIGHEST_DEGREE: usize = 40;
/// Polynomial growth comes from roots of unity. Those of a recurrence of order 32 have a common
/// period under this.
const LONGEST_PERIOD: usize = 30_000;
/// Ranges of `n` end here, where an `i128` still has room to double.
const LAST_N: i128 = 1 << 120;
/// About the nanoseconds that a proof may take in all, to bound one operation over one range, and to
/// multiply two short numbers. Work is counted and not timed, so that every machine takes the same games.
const MOST_WORK: u64 = 1_000_000_000;
const WORK_OF_BOUNDING: u64 = 3000;
const WORK_OF_A_PRODUCT: u64 = 30;

/// The first value that is too low.
struct Fall {
    n: BigInt,
    value: BigInt,
}

/// The search for a value under `amount`, from a(`first`) on.
struct Search<'a> {
    rule: &'a Rule,
    first: i128,
    amount: u64,
    work: u64,
    shown: Shown,
}

/// How far the values were shown to stay high enough.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    ForEver,
    /// Up to a value of over [`LAST_VALUE_BITS`] bits.
    UntilHuge,
}

/// Fails unless the values from a(`first`) on are shown to be at least `amount`.
pub fn require_at_least(rule: &Rule, first: i128, amount: u64) -> Result<Shown> {
    let mut search = Search { rule, first, amount, work: 0, shown: Shown::ForEver };
    let fall = match &rule.kind {
        RuleKind::Recurrence(recurrence) => search.in_recurrence(recurrence)?,
        RuleKind::Formula(formula) => match formula.degree() {
            Some(degree @ ..=HIGHEST_DEGREE) => {
                let value = |n: i128| {
                    formula
                        .long_at(&n.into(), &mut 0)
                        .map_err(|fault| fault_at(&rule.name, fault, n))
                };
                let values = (first..).take(degree + 1).map(value).collect::<Result<_>>()?;
                search.in_polynomial(Polynomial::through(values, first.into(), 1))?
            }
            _ => search.in_formula(formula)?,
        },
    };
    let Some(Fall { n, value }) = fall else { return Ok(search.shown) };
    let [n, value] = [n, value].map(|number| excerpt(&number.to_string()));
    let fault = format!("falls to {value} at n = {n}, after it has reached {amount}");
    Err(rule.refused(fault).advise(MAKE_IT_ASCEND))
}

impl Search<'_> {
    fn unproved(&self) -> Error {
        let fault = format!("cannot be shown to stay at {} or more, once it is there", self.amount);
        self.rule
            .refused(fault)
            .advise("write it so that its parts do not cancel")
            .advise(LIST_THEM)
    }

    fn in_polynomial(&mut self, mut polynomial: Polynomial) -> Result<Option<Fall>> {
        let amount = BigInt::from(self.amount);
        let before_first = (self.first - &polynomial.n).max(BigInt::ZERO);
        polynomial.advance(&before_first.div_ceil(&polynomial.step.into()));
        let mut steps = BigInt::from(1);
        while self.work < MOST_WORK {
            let Polynomial { n, differences, .. } = &polynomial;
            if differences[0] < amount {
                return Ok(Some(Fall { n: n.clone(), value: differences[0].clone() }));
            } else if !differences.iter().any(Signed::is_negative) {
                return Ok(None);
            }
            let words = differences[0].bits() / 64;
            self.work += (differences.len() as u64 + 2).pow(2) * (WORK_OF_A_PRODUCT + words.pow(2));
            if steps.is_one() || polynomial.least_within(&steps) >= amount {
                polynomial.advance(&steps);
                steps *= 2;
            } else {
                steps /= 2;
            }
        }
        Err(self.unproved())
    }

    fn in_formula(&mut self, formula: &Evaluator) -> Result<Option<Fall>> {
        let Self { rule, first, amount, mut work, .. } = *self;
        self.shown = Shown::UntilHuge;
        // The values are whole, so those over `amount − 1` are high enough.
        let stays = |first, last| formula.stays_over(amount.saturating_sub(1), first, last);
        let (mut n, mut length) = (first, 1);
        let mut has_passed_all_moves = false;
        while work < MOST_WORK && n < LAST_N {
            work += 2 * WORK_OF_BOUNDING * formula.size() as u64;
            if stays(n, None) {
                self.shown = Shown::ForEver;
                return Ok(None);
            } else if stays(n, Some(n + length - 1)) {
                (n, length) = (n + length, 2 * length);
                has_passed_all_moves |= formula.stays_over(u64::MAX, n - 1, Some(n - 1));
                if n < LAST_N {
                    continue;
                }
            } else if length > 1 {
                length /= 2;
                continue;
            }
            match formula.long_at(&n.into(), &mut work) {
                Ok(value) if value < amount.into() => return Ok(Some(Fall { n: n.into(), value })),
                Ok(value) if value.bits() > LAST_VALUE_BITS => return Ok(None),
                Ok(value) => has_passed_all_moves |= value > u64::MAX.into(),
                Err(Fault::TooLarge) if has_passed_all_moves => return Ok(None),
                Err(fault) => return Err(fault_at(&rule.name, fault, n)),
            }
            n += 1;
        }
        Err(self.unproved())
    }

    fn in_recurrence(&mut self, recurrence: &Recurrence) -> Result<Option<Fall>> {
        let Self { first, amount, .. } = *self;
        let (mut terms, order) = (recurrence.first_terms(), recurrence.order());
        let fall_among = |terms: &[BigInt]| {
            let (n, value) =
                (1..).zip(terms).find(|&(n, term)| n >= first && *term < amount.into())?;
            Some(Fall { n: n.into(), value: value.clone() })
        };
        // Past the typed terms, no trace is left of coefficients that end in zeros.
        let regular = terms.len();
        // The differences of order `order`, with step `period`, obey the recurrence too. So if `order` of
        // them in a row are 0 then all are, and each residue class is a polynomial.
        let weights = std::iter::successors(Some((0, 1i64)), |&(k, weight)| {
            (k < order as i64).then(|| (k + 1, -weight * (order as i64 - k) / (k + 1)))
        });
        for period in 1..=LONGEST_PERIOD {
            while terms.len() < regular + order * (period + 1) {
                terms.push(recurrence.term_after(&terms));
                if terms[terms.len() - 1].bits() > LAST_VALUE_BITS {
                    if !recurrence.stays_at_least(amount, &terms) {
                        self.shown = Shown::UntilHuge;
                    }
                    return Ok(fall_among(&terms));
                }
            }
            let class = |start: usize| terms[start..].iter().step_by(period);
            let difference = |start| -> BigInt {
                weights.clone().zip(class(start)).map(|((_, weight), term)| term * weight).sum()
            };
            if (regular..regular + order).all(|start| difference(start).is_zero()) {
                let mut falls = Vec::from_iter(fall_among(&terms));
                for start in regular..regular + period {
                    let values = class(start).take(order).cloned().collect();
                    falls.extend(self.in_polynomial(Polynomial::through(
                        values,
                        (start + 1).into(),
                        period,
                    ))?);
                }
                return Ok(falls.into_iter().min_by(|a, b| a.n.cmp(&b.n)));
            }
        }
        Err(self.unproved())
    }
}

/// A polynomial on the numbers `n`, `n + step`, `n + 2 step`, …. By Newton's formula its value `j`
/// steps on is the sum of `differences[k]` × C(`j`, `k`).
struct Polynomial {
    n: BigInt,
    step: usize,
    /// The value at `n`, the difference to the next, the difference of those, and so on.
    differences: Vec<BigInt>,
}

impl Polynomial {
    /// The one of least degree that starts with `values`.
    fn through(mut values: Vec<BigInt>, n: BigInt, step: usize) -> Self {
        for order in 1..values.len() {
            for place in (order..values.len()).rev() {
                values[place] = &values[place] - &values[place - 1];
            }
        }
        while values.len() > 1 && values.pop_if(|last| last.is_zero()).is_some() {}
        Self { n, step, differences: values }
    }

    /// C(`steps`, k) for each difference k.
    fn weights(&self, steps: &BigInt) -> Vec<BigInt> {
        let mut weights = vec![BigInt::from(1)];
        for k in 1..self.differences.len() {
            weights.push(&weights[k - 1] * (steps - (k - 1)) / k);
        }
        weights
    }

    fn advance(&mut self, steps: &BigInt) {
        let weights = self.weights(steps);
        for k in 0..self.differences.len() {
            self.differences[k] =
                self.differences[k..].iter().zip(&weights).map(|(d, w)| d * w).sum();
        }
        self.n += steps * self.step;
    }

    /// No value within so many `steps` is lower than this, in which only the negative differences count.
    fn least_within(&self, steps: &BigInt) -> BigInt {
        let weighted = self.differences.iter().zip(self.weights(steps)).skip(1);
        let losses = weighted.filter(|(difference, _)| difference.is_negative());
        &self.differences[0]
            + losses.map(|(difference, weight)| difference * weight).sum::<BigInt>()
    }
}
