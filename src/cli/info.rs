//! `coldheap info`, and the overview with which `run` and `repair` end.

use super::output::{answer, fields, print, warn_of};
use super::source::{Extent, Source};
use super::{Common, exit};
use crate::analysis::claims::digests;
use crate::base::error::{Remedy, Setting};
use crate::{Error, Overview, Result, present};

/// Show how far a store goes, its count of cold heaps, and the progress of any run
///
/// It also gives the digest, a hash of the results up to the bound. Two runs that agree have the
/// same digest, on any machine.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  coldheap info\n  coldheap info --to 1e9 --json\n  coldheap info --table > digests.csv"
)]
pub struct Arguments {
    /// Print the counts and digests at round bounds as CSV, to publish for `coldheap check digests`
    #[arg(long, conflicts_with = "json")]
    table: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    extent: Extent,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        if self.extent.from.is_some() {
            return Err(Error::invalid("counts and digests start at heap 0")
                .advise(Remedy::LeaveOut(Setting::FIRST_HEAP))
                .advise("use `coldheap stats`"));
        }
        let (store, heaps) = self.source.range(common, &self.extent)?;
        let is_whole = self.extent.to.is_none() && self.extent.terms.is_none();
        let bound = if is_whole { store.bound() } else { heaps.end - 1 };
        if self.table {
            warn_of(&store.game().warnings(bound));
            print(digests::table(&store, bound)?)?;
        } else {
            print_overview(
                &Overview { running: store.running(), ..store.overview(bound)? },
                common,
            )?;
        }
        Ok(exit::DONE)
    }
}

pub fn print_overview(overview: &Overview, common: &Common) -> Result<()> {
    let prose = || fields(&present::store::overview(overview));
    answer(common.json, overview, prose, &overview.warnings)
}
