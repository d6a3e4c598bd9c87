//! What the shards of a pass over stored heaps have in common.

use super::{Measurements, Statistics, StatsRequest, Summary, measure};
use crate::Track;
use crate::base::work::{Merge, Shard, ShardTask};
use crate::game::GameNames;
use crate::{Control, Result, Solution, Store, Warning};
use serde::{Deserialize, Serialize};

/// The heaps that shards read. The digests identify them, wherever each shard's store lies.
#[derive(Serialize, Deserialize)]
pub struct ShardInput {
    #[serde(flatten)]
    pub names: GameNames,
    /// [`Game::end_of_list`](crate::Game::end_of_list), since the merge has no store to ask.
    pub end_of_list: Option<u64>,
    bound: u64,
    digest: String,
    nim_digest: Option<String>,
}

impl ShardInput {
    /// The cold heaps of `store` up to `bound`.
    pub fn cold_heaps(store: &Store, bound: u64) -> Result<Self> {
        Ok(Self {
            names: store.game().names(),
            end_of_list: store.game().end_of_list(),
            bound,
            digest: store.digest(bound)?,
            nim_digest: None,
        })
    }

    /// The heaps of `store` that `request` reads.
    pub fn of(store: &Store, request: &StatsRequest) -> Result<Self> {
        let nim_digest =
            (request.track == Track::Nim).then(|| store.nim_digest(request.bound())).transpose()?;
        Ok(Self { nim_digest, ..Self::cold_heaps(store, request.bound())? })
    }

    /// The heaps of `solution` up to `bound` on `track`. A table has no digest, and its game stands for it.
    pub fn of_solution(solution: &Solution, track: Track, bound: u64) -> Result<Self> {
        let (names, end_of_list) = (solution.game().names(), solution.game().end_of_list());
        match solution.store() {
            Some(store) => Self::of(store, &StatsRequest { track, ..StatsRequest::up_to(bound) }),
            None => Ok(Self { names, end_of_list, bound, digest: String::new(), nim_digest: None }),
        }
    }

    /// Whether `other` has the same results, under any name.
    pub fn has_heaps_of(&self, other: &Self) -> bool {
        (&self.names.game, &self.digest, &self.nim_digest)
            == (&other.names.game, &other.digest, &other.nim_digest)
    }

    /// The warnings for a result that rests on these heaps.
    pub fn warnings(&self) -> Vec<Warning> {
        Warning::for_list(self.end_of_list, self.bound)
    }
}

/// Statistics that are taken in shards.
#[derive(Serialize, Deserialize)]
pub struct StatsTask {
    input: ShardInput,
    request: StatsRequest,
    /// Whether the joined result is wanted as CSV.
    pub csv: bool,
}

impl ShardTask for StatsTask {
    const COMMAND: &str = "stats";
    type Part = Vec<Measurements>;
}

impl StatsTask {
    pub fn new(store: &Store, request: StatsRequest) -> Result<Self> {
        let request = request.fitted_to(store)?;
        Ok(Self { input: ShardInput::of(store, &request)?, request, csv: false })
    }

    /// The rows of the request, counting only the shard's run of heaps.
    pub fn part(
        &self,
        store: &Store,
        shard: Shard,
        control: &Control,
    ) -> Result<Vec<Measurements>> {
        shard.rows(&self.request.heaps, |part| measure(store, &self.request, part, control))
    }

    /// Adds the part of the next shard to those before it.
    pub fn merge(rows: &mut Vec<Measurements>, later: Vec<Measurements>) {
        rows.merge(later);
    }

    /// The statistics of the `rows` that all the shards have been merged into.
    pub fn statistics(self, rows: Vec<Measurements>) -> Statistics {
        Summary::new(self.input.names.clone(), self.input.warnings(), self.request, rows)
            .statistics()
    }
}
