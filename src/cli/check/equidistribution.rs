//! `coldheap check equidistribution`.

use super::report;
use crate::Result;
use crate::analysis::claims::{EquidistributionClaim, EquidistributionTask};
use crate::analysis::stats::{default_moduli, validate_moduli};
use crate::base::work::{Merge, ShardFiles};
use crate::cli::output::print_object;
use crate::cli::source::{Extent, ShardOption, Source};
use crate::cli::{Common, exit};
use crate::input::number;

/// Count the cold heaps in each residue class, and judge whether they fall evenly; with --nim, the heaps of each nim-value
#[derive(clap::Args)]
#[command(after_help = "Example:\n  coldheap check equidistribution --to 1e8 --moduli 2..10")]
pub struct Arguments {
    /// The moduli [default: the odd numbers from 3 to 99]
    #[arg(long, value_name = "LIST")]
    moduli: Option<String>,
    /// The largest relative deviation from an even share that still counts as even
    #[arg(long, value_name = "T", default_value_t = EquidistributionClaim::DEFAULT_TOLERANCE, value_parser = number::share)]
    tolerance: f64,
    #[command(flatten)]
    shard: ShardOption,
    #[command(flatten)]
    extent: Extent,
}

pub fn merge(shards: ShardFiles, common: &Common) -> Result<u8> {
    let (task, decades) = shards.join::<EquidistributionTask>(Merge::merge)?;
    report(&task.finding(decades), common)
}

impl Arguments {
    pub fn run(self, common: &Common, source: &Source) -> Result<u8> {
        let moduli = self.moduli.as_deref().map_or(Ok(default_moduli()), number::list)?;
        // Bad moduli are refused before any heaps are solved.
        validate_moduli(&moduli)?;
        let (store, heaps) = source.range(common, &self.extent)?;
        let claim = EquidistributionClaim::new(heaps)
            .moduli(moduli)
            .tolerance(self.tolerance)
            .nim(self.extent.nim);
        let Some(shard) = self.shard.shard else {
            let finding = claim.check(&store, &common.control())?;
            return report(&finding, common);
        };
        let task = EquidistributionTask::new(&store, claim)?;
        let decades = task.part(&store, shard, &common.control())?;
        print_object(&shard.seal(&task, &decades)?)?;
        Ok(exit::DONE)
    }
}
