//! `coldheap check density`.

use crate::Result;
use crate::analysis::claims::{DensityClaim, DensityEvidence, ExactDensity, Finding};
use crate::cli::Common;
use crate::cli::source::{Extent, Source};

/// A density that a period proves needs no bound. This many heaps are then measured beside it.
const MEASURED_HEAPS: u64 = 1_000_000;

/// Measure the share of the heaps that are cold, and a(n)/n, where a(n) is the n-th cold heap
///
/// For a finite set of moves it proves the exact density. For the Fibonacci game it checks the
/// theorem a(n) >= 5n - 1, and shows how far a(n)/n swings.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  coldheap check density --to 1e9\n  coldheap check density --game 2,5,7"
)]
pub struct Arguments {
    #[command(flatten)]
    extent: Extent,
}

impl Arguments {
    pub fn check(mut self, common: &Common, source: &Source) -> Result<Finding<DensityEvidence>> {
        let game = source.named_game()?;
        let has_heaps = self.extent.to.or(self.extent.terms).is_some()
            || source.names_a_store()
            || source.folder(game.as_ref())?.exists();
        if !has_heaps && game.as_ref().and_then(ExactDensity::of).is_some() {
            self.extent.to = Some(self.extent.from.unwrap_or(0).saturating_add(MEASURED_HEAPS));
        }
        let (store, heaps) =
            source.range_from(common, &source.solver_of(common, game)?, &self.extent)?;
        DensityClaim::new(heaps).check(&store, &common.control())
    }
}
