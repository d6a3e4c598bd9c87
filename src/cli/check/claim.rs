//! `coldheap check claim`.

use super::report;
use crate::analysis::claims::{ConditionClaim, ConditionTask};
use crate::analysis::conditions::Condition;
use crate::base::work::{Merge, ShardFiles};
use crate::cli::conditions::LANGUAGE;
use crate::cli::output::print_object;
use crate::cli::source::{Extent, PlayOption, ShardOption, Source};
use crate::cli::{Common, exit};
use crate::{ErrorKind, Result};

/// Without a bound or a store that serves, a claim is tried on this many heaps.
const TRIED_HEAPS: u64 = 10_000_000;

/// Try a condition of your own on every heap, and find the least counterexample
///
/// Without --to it goes as far as the game's store, or else tries 10^7 heaps.
#[derive(clap::Args)]
#[command(after_help = format!("{LANGUAGE}

Example:
  coldheap check claim 'g(h) = 4 => g(h+1) = 5' --to 1e9"))]
pub struct Arguments {
    /// The condition
    #[arg(value_name = "COND", allow_hyphen_values = true)]
    condition: String,
    #[command(flatten)]
    shard: ShardOption,
    #[command(flatten)]
    play: PlayOption,
    #[command(flatten)]
    extent: Extent,
}

pub fn merge(shards: ShardFiles, common: &Common) -> Result<u8> {
    let (task, trial) = shards.join::<ConditionTask>(Merge::merge)?;
    report(&task.finding(trial), common)
}

impl Arguments {
    pub fn run(self, common: &Common, source: &Source) -> Result<u8> {
        let condition: Condition = self.condition.parse()?;
        let (solver, reach) =
            (source.solver(common, None)?.play(self.play.or_normal()), condition.reach().clone());
        let is_open = self.extent.to.or(self.extent.terms).is_none() && !source.names_a_store();
        let heaps = match self.extent.to_try(&solver, &reach, common) {
            Err(error)
                if is_open && matches!(error.kind(), ErrorKind::Input | ErrorKind::OutOfRange) =>
            {
                self.extent.heaps(self.extent.from.unwrap_or(0).saturating_add(TRIED_HEAPS))?
            }
            heaps => heaps?,
        };
        let claim = ConditionClaim::new(condition, heaps);
        if let Some(shard) = self.shard.shard {
            let (task, trial) = ConditionTask::with_part(claim, &solver, shard, &common.control())?;
            return print_object(&shard.seal(&task, &trial)?).map(|()| exit::DONE);
        }
        let finding = claim.check(&solver, &common.control())?;
        source.note_store_of(&solver, &reach);
        report(&finding, common)
    }
}
