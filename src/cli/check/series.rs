//! `coldheap check plouffe`, `gf` and `recurrence`, which share their default range.

use crate::analysis::claims::{
    Finding, GeneratingFunctionClaim, GeneratingFunctionEvidence, RecurrenceClaim,
    RecurrenceEvidence,
};
use crate::answer::{Need, Solution};
use crate::cli::Common;
use crate::cli::source::{Extent, Source};
use crate::input::number;
use crate::{Error, Game, Result, Store, Track};

/// Check Plouffe's generating function of 1992 for the Fibonacci game
#[derive(clap::Args)]
#[command(after_help = "Example:\n  coldheap check plouffe")]
pub struct Plouffe {
    #[command(flatten)]
    extent: Extent,
}

/// Compare a rational generating function with the cold heaps (by default, at least 10,000 of them)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  coldheap check gf '4z/(1-z)^2' --game 1..3")]
pub struct Gf {
    /// A rational function of z or x; a/b(c) means a/(b*c)
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    #[command(flatten)]
    extent: Extent,
}

/// Find a linear recurrence for the cold heaps, or show that there is none up to some order
#[derive(clap::Args)]
#[command(after_help = "Example:\n  coldheap check recurrence --game 2,5,7")]
pub struct Recurrence {
    /// The highest order to try, up to 20000 [default: 1000; for a finite set, 20000]
    #[arg(long, value_name = "K", value_parser = number::integer, allow_hyphen_values = true)]
    max_order: Option<u64>,
    #[command(flatten)]
    extent: Extent,
}

impl Plouffe {
    pub fn check(
        self,
        common: &Common,
        source: &Source,
    ) -> Result<Finding<GeneratingFunctionEvidence>> {
        let claim = GeneratingFunctionClaim::plouffe();
        let is_far_enough = |store: &Store, bound| claim.is_far_enough(store, bound);
        let game = Game::fibonacci();
        let (store, bound) = obtain(common, source, Some(&game), &self.extent, &is_far_enough)?;
        claim.check(&store, bound, &common.control())
    }
}

impl Gf {
    pub fn check(
        self,
        common: &Common,
        source: &Source,
    ) -> Result<Finding<GeneratingFunctionEvidence>> {
        let claim: GeneratingFunctionClaim = self.expression.parse()?;
        let is_far_enough = |store: &Store, bound| claim.is_far_enough(store, bound);
        let (store, bound) = obtain(common, source, None, &self.extent, &is_far_enough)?;
        claim.check(&store, bound, &common.control())
    }
}

impl Recurrence {
    pub fn check(self, common: &Common, source: &Source) -> Result<Finding<RecurrenceEvidence>> {
        let claim = match self.max_order {
            Some(order) => RecurrenceClaim::up_to_order(order.try_into().unwrap_or(usize::MAX))?,
            None => RecurrenceClaim::new(),
        };
        let is_far_enough = |store: &Store, bound| claim.is_far_enough(store, bound);
        let (store, bound) = obtain(common, source, None, &self.extent, &is_far_enough)?;
        claim.check(&store, bound, &common.control())
    }
}

/// The results and the bound. If the user gives neither a bound nor a store, `is_far_enough` says
/// how far to solve. `fixed` is the game, if the claim is about one.
fn obtain(
    common: &Common,
    source: &Source,
    fixed: Option<&Game>,
    extent: &Extent,
    is_far_enough: &dyn Fn(&Store, u64) -> Result<bool>,
) -> Result<(Store, u64)> {
    if extent.nim || extent.from.is_some_and(|from| from > 0) {
        let error = Error::invalid("this check reads the cold heaps from the first on");
        let flag = if extent.nim { "--nim" } else { "--from" };
        return Err(error.advise(format!("leave out {flag}")));
    }
    let solver = source.solver(common, fixed)?;
    if extent.to.is_some() || extent.terms.is_some() || source.store.is_some() {
        let (store, heaps) = source.range_from(common, &solver, extent)?;
        return Ok((store, heaps.end - 1));
    }
    let is_enough = &|solution: &Solution, bound| {
        is_far_enough(solution.store().expect("a store is being sought"), bound)
    };
    let need = Need::Until { sought: "enough terms", first_heap: 0, is_enough };
    let store = source.store(common, &solver, Track::Cold, need)?;
    let bound = store.bound();
    Ok((store, bound))
}
