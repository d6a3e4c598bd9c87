//! The quick look at a formula or a recurrence that refuses nearly all bad ones when they are read.
//!
//! It takes the values in order until [`FIRST_MOVES`] of them are moves. Then it doubles `n` until
//! they pass 2^64, and takes a few in a row each time.

use super::{LIST_THEM, Rule};
use crate::base::wording::grouped;
use crate::{Error, Result};

const FIRST_MOVES: usize = 4096;
/// The most values under 1 that may come before the first move.
const MOST_DROPPED: i128 = 100_000;
const VALUES_IN_A_SAMPLE: usize = 12;
/// Every value is worked out, repeats too, so there may be at most this many for each heap.
const MOST_VALUES_PER_HEAP: i128 = 16;
/// About the nanoseconds that the survey may spend on long integers. Work is counted and not timed,
/// so that every machine takes the same games.
const MOST_WORK: u64 = 1_000_000_000;

pub struct Survey {
    /// The least `n` whose value is a move.
    pub first_n: i128,
    /// The values from there on, repeats included. They ascend.
    pub first_moves: Vec<u64>,
    /// An `n` after those whose value is past 2^64.
    pub end_n: i128,
}

impl Survey {
    pub fn of(rule: &Rule) -> Result<Self> {
        let mut values = rule.values_from(1);
        let mut survey = Self { first_n: 1, first_moves: Vec::new(), end_n: 1 };
        while survey.first_moves.len() < FIRST_MOVES {
            survey.end_n = values.n;
            let value = values.next_value()?;
            require_quick(rule, values.work)?;
            match u64::try_from(value) {
                Ok(amount @ 1..) => survey.first_moves.push(amount),
                _ if value < 1 && value > i128::MIN && values.n <= MOST_DROPPED => {
                    survey.first_n = values.n;
                }
                _ if value < 1 => {
                    let fault = format!("has no value of 1 or more up to n = {}", survey.end_n);
                    return Err(rule.refused(fault).advise("moves start at 1"));
                }
                _ if survey.first_moves.is_empty() => {
                    let fault = format!("overflows at n = {}, before its first move", survey.end_n);
                    return Err(rule.refused(fault).advise("moves must be under 2^64"));
                }
                _ => return Ok(survey),
            }
        }
        survey.end_n = survey.sample(rule, values.work)?;
        Ok(survey)
    }

    /// Tries samples of the values after the first moves, and gives an `n` whose value is past 2^64.
    fn sample(&self, rule: &Rule, mut work: u64) -> Result<i128> {
        let mut n = self.end_n;
        let mut value = i128::from(self.first_moves[FIRST_MOVES - 1]);
        loop {
            self.require_growing(rule, n, value)?;
            let mut values = rule.values_from(2 * n);
            let next = values.next_value()?;
            if next < value {
                return Err(descent_between(rule, n, 2 * n));
            }
            (n, value) = (2 * n, next);
            let mut latest = value;
            for _ in 0..VALUES_IN_A_SAMPLE {
                if latest > u64::MAX.into() {
                    return Ok(values.n - 1);
                }
                latest = values.next_value()?;
            }
            work += values.work;
            require_quick(rule, work)?;
        }
    }

    /// Fails if the values up to `n`, the last of which is `value`, are nearly all repeats.
    fn require_growing(&self, rule: &Rule, n: i128, value: i128) -> Result<()> {
        if value == self.first_moves[FIRST_MOVES / 2].into() {
            let fault = format!("stays constant at {value}");
            return Err(rule.refused(fault).advise("list a finite set of moves, as in 2,5,7"));
        }
        if n - self.first_n > MOST_VALUES_PER_HEAP * value {
            let fault = format!(
                "takes too long to evaluate, since it has reached only {} at n = {n}",
                grouped(value as u64)
            );
            return Err(rule.refused(fault).advise("give one that repeats its values less"));
        }
        Ok(())
    }
}

fn require_quick(rule: &Rule, work: u64) -> Result<()> {
    match work {
        ..=MOST_WORK => Ok(()),
        _ => Err(rule.refused("takes too long to evaluate exactly").advise(LIST_THEM)),
    }
}

/// The error for a fall from one value to the next, given that a(`low`) is over a(`high`).
fn descent_between(rule: &Rule, mut low: i128, mut high: i128) -> Error {
    let value_at = |n| rule.values_from(n).next_value();
    let mut search = || {
        while high - low > 1 {
            let middle = low.midpoint(high);
            if value_at(low)? > value_at(middle)? { high = middle } else { low = middle }
        }
        let mut values = rule.values_from(low);
        values.next_value().and_then(|_| values.next_value())
    };
    search().expect_err("the value after a(low) is lower")
}
