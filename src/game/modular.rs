//! A sequence of whole numbers modulo some number, where it is known to repeat. So all its terms are known.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::collections::HashMap;

/// A sequence that takes longer than this to repeat is given up.
const MOST_TERMS: usize = 1 << 17;
/// Products of two residues must fit a word.
const LARGEST_MODULUS: u64 = 1 << 31;

#[derive(Debug, PartialEq)]
pub struct Repeating {
    /// The residues of a preperiod and one period. Neither need be the least.
    pub residues: Vec<u64>,
    preperiod: usize,
}

pub fn residue(number: &BigInt, modulus: u64) -> u64 {
    number.mod_floor(&modulus.into()).to_u64().expect("it is under the modulus")
}

impl Repeating {
    /// The first entry of each state, where `step` makes a state from the one before alone.
    pub fn of_states(
        mut state: Vec<u64>,
        modulus: u64,
        step: impl Fn(&[u64]) -> Vec<u64>,
    ) -> Option<Self> {
        let (mut places, mut residues) = (HashMap::new(), Vec::new());
        while modulus <= LARGEST_MODULUS && residues.len() < MOST_TERMS {
            if let Some(preperiod) = places.insert(state.clone(), residues.len()) {
                return Some(Self { residues, preperiod });
            }
            residues.push(state[0]);
            state = step(&state);
        }
        None
    }

    /// The recurrence that starts with `terms`, one for each coefficient. The first of those multiplies the
    /// term just before.
    pub fn of_recurrence(coefficients: &[BigInt], terms: &[BigInt], modulus: u64) -> Option<Self> {
        assert_eq!(coefficients.len(), terms.len());
        let [coefficients, terms] = [coefficients, terms]
            .map(|numbers| Vec::from_iter(numbers.iter().map(|it| residue(it, modulus))));
        Self::of_states(terms, modulus, |last| {
            let next = coefficients
                .iter()
                .zip(last.iter().rev())
                .fold(0, |sum, (factor, term)| (sum + factor * term) % modulus);
            last[1..].iter().copied().chain([next]).collect()
        })
    }

    /// The polynomial of the lowest degree that starts with `terms`. Its differences of the next order are 0.
    pub fn of_polynomial(terms: &[BigInt], modulus: u64) -> Option<Self> {
        let order = BigInt::from(terms.len());
        let coefficient = |back: usize| {
            num_integer::binomial(order.clone(), back.into()) * if back % 2 == 1 { 1 } else { -1 }
        };
        Self::of_recurrence(&Vec::from_iter((1..=terms.len()).map(coefficient)), terms, modulus)
    }

    /// first!, (first + step)!, and so on.
    pub fn of_factorials(first: u64, step: u64, modulus: u64) -> Option<Self> {
        if modulus > LARGEST_MODULUS {
            return None;
        }
        let times = |product: u64, factors: std::ops::RangeInclusive<u64>| {
            factors
                .take(modulus as usize)
                .fold(product, |product, factor| product * (factor % modulus) % modulus)
        };
        let first_state = vec![times(1 % modulus, 1..=first), first % modulus];
        // Once it is 0 it stays so, whatever the factors.
        Self::of_states(first_state, modulus, |state| {
            match times(state[0], state[1] + 1..=state[1] + step) {
                0 => vec![0, 0],
                product => vec![product, (state[1] + step) % modulus],
            }
        })
    }

    fn period(&self) -> usize {
        self.residues.len() - self.preperiod
    }

    fn at(&self, place: usize) -> u64 {
        self.residues[place
            .checked_sub(self.preperiod)
            .map_or(place, |past| self.preperiod + past % self.period())]
    }

    pub fn map(self, operation: impl Fn(u64) -> Option<u64>) -> Option<Self> {
        Some(Self {
            residues: self.residues.into_iter().map(operation).collect::<Option<_>>()?,
            ..self
        })
    }

    /// Term by term.
    pub fn with(&self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Option<Self> {
        let preperiod = self.preperiod.max(other.preperiod);
        let length = Some(preperiod + self.period().lcm(&other.period()))
            .filter(|&length| length <= MOST_TERMS)?;
        Some(Self {
            residues: (0..length).map(|place| operation(self.at(place), other.at(place))).collect(),
            preperiod,
        })
    }
}
