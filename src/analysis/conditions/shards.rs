//! A count in shards: each takes a run of the heaps, and their tallies add up to those of one pass.

use super::{Count, CountRequest, Tally};
use crate::analysis::stats::ShardInput;
use crate::{Control, Error, Play, Result, Shard, Solution, Store};
use serde::{Deserialize, Serialize};

/// What all the shards of one count have in common.
#[derive(Serialize, Deserialize)]
pub struct CountTask {
    input: ShardInput,
    play: Play,
    request: CountRequest,
}

impl CountTask {
    pub fn new(solution: &Solution, request: CountRequest) -> Result<Self> {
        let reach = request.reach();
        let input =
            ShardInput::of_solution(solution, reach.track(), reach.last_read(&request.heaps))?;
        Ok(Self { input, play: solution.play().clone(), request: request.fitted_to(solution)? })
    }

    /// Fails unless `store` has just the results that the shards read, and no more.
    pub fn require_whole_of(&self, store: &Store) -> Result<()> {
        let track = self.request.reach().track();
        let whole = ShardInput::of_solution(
            &store.clone().into(),
            track,
            store.bound_of(track).unwrap_or(0),
        )?;
        if self.input.has_heaps_of(&whole) {
            return Ok(());
        }
        Err(Error::invalid(format!("{} has changed since the shards read it", store.label()))
            .advise("make them again"))
    }

    /// A tally for each row, of the shard's run of heaps.
    pub fn part(&self, solution: &Solution, shard: Shard, control: &Control) -> Result<Vec<Tally>> {
        self.request.tallies(solution, &shard.of(&self.request.heaps), control)
    }

    /// The count from the `tallies` that all the parts have been merged into.
    pub fn count(&self, tallies: Vec<Tally>) -> Count {
        self.request.finished(
            self.input.names.clone(),
            self.play.clone(),
            self.input.end_of_list,
            tallies,
        )
    }
}
