//! `coldheap check period`.

use crate::Result;
use crate::analysis::claims::{Finding, PeriodClaim, PeriodEvidence};
use crate::cli::Common;
use crate::cli::source::{PlayOption, Source};
use crate::input::number;

/// Prove the least preperiod and period of a game's outcomes or nim-values
///
/// Every finite set has one. With infinitely many moves, a pattern is proved from the residues of all of them, and the verdict is undecided where that fails.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  coldheap check period --game 1,4,10 --nim --show\n  coldheap check period --game lucas\n  coldheap check period --game all-but:2,3,5 --nim"
)]
pub struct Arguments {
    /// The period of the nim-values, not of the outcomes (cold or hot)
    #[arg(long)]
    nim: bool,
    /// Give up if the period is not proved within N heaps [default: 1e9]
    #[arg(long, value_name = "N", value_parser = number::integer, allow_hyphen_values = true)]
    limit: Option<u64>,
    /// Print the values of the preperiod and of the block that repeats
    #[arg(long)]
    show: bool,
    #[command(flatten)]
    play: PlayOption,
}

impl Arguments {
    pub fn check(self, common: &Common, source: &Source) -> Result<Finding<PeriodEvidence>> {
        let game = source.game_alone()?;
        let claim =
            if self.nim { PeriodClaim::of_nim_values() } else { PeriodClaim::of_outcomes() };
        let claim = self.limit.into_iter().fold(claim, PeriodClaim::limit);
        claim.play(self.play.or_normal()).with_values(self.show).check(&game, &common.control())
    }
}
