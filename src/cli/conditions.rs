//! What the commands that take a condition have in common.

use super::Common;
use super::source::{Extent, Source};
use crate::analysis::conditions::{Condition, CountRequest, CountTask, Reach, Tally};
use crate::{Result, Shard, Solver};
use std::ops::Range;

pub const LANGUAGE: &str = "\
A condition is true or false of each heap h. Put it in quotes. Its parts:
  h, numbers, + - * mod, brackets    exact; mod is never negative
  cold(h+6), g(h-1)                  the outcome and the nim-value, at any fixed distance
  gap, index                         h less the last cold heap under it; the terms up to h
  digitsum(h, B), digit(h, B, P)     in base B, or zeckendorf; place 0 is the lowest
  phase(F) < C                       F times h, mod 1, compared with a constant
  = != < <= > >=, not, and, or, =>   from the tightest to the loosest";

#[derive(clap::Args)]
pub struct ShareOptions {
    /// The condition whose share is wanted, such as 'cold(h) and cold(h+6)'; see `coldheap count --help`
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true)]
    condition: Option<String>,
    /// Try only the heaps that meet this condition
    #[arg(long, value_name = "COND", requires = "condition", allow_hyphen_values = true)]
    among: Option<String>,
}

impl ShareOptions {
    pub fn parsed(&self) -> Result<[Option<Condition>; 2]> {
        Ok([
            parsed(self.condition.as_deref(), "--where")?,
            parsed(self.among.as_deref(), "--among")?,
        ])
    }
}

/// The value of an option, with its `flag` in any error.
pub fn parsed<T: std::str::FromStr<Err = crate::Error>>(
    text: Option<&str>,
    flag: &str,
) -> Result<Option<T>> {
    text.map(|text| text.parse().map_err(|error: crate::Error| error.in_file(flag))).transpose()
}

impl Extent {
    /// The heaps to try. Without an end, they go as far as the store lets a condition of this `reach`.
    pub fn to_try(&self, solver: &Solver, reach: &Reach, common: &Common) -> Result<Range<u64>> {
        self.require_one_end()?;
        self.heaps(match (self.to, self.terms) {
            (Some(to), _) => to,
            (None, Some(terms)) => solver.to_term(terms, &common.control())?.term(terms)?,
            (None, None) => reach.last_stored(solver, &common.control())?,
        })
    }
}

impl Source {
    /// Tells the user if `solver` has read a store that they did not name.
    pub fn note_store_of(&self, solver: &Solver, reach: &Reach) {
        solver.kept(reach.track()).map(|solution| self.noting_store(solution));
    }
}

/// The task of counting in shards, and the tallies of one.
pub fn count_shard(
    request: CountRequest,
    solver: &Solver,
    shard: Shard,
    common: &Common,
) -> Result<(CountTask, Vec<Tally>)> {
    request.validate()?;
    let control = common.control();
    let solution = request.reach().solution(solver, &request.heaps, &control)?;
    let task = CountTask::new(&solution, request)?;
    let tallies = task.part(&solution, shard, &control)?;
    Ok((task, tallies))
}
