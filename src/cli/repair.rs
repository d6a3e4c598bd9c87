//! `coldheap repair`.

use super::info::print_overview;
use super::output::{print, print_object, warn_of};
use super::source::Source;
use super::{Common, exit};
use crate::base::wording::grouped;
use crate::{Overview, Repair, Result, Store};

/// Mend a damaged store, solving again only what is lost or wrong
#[derive(clap::Args)]
#[command(after_help = "Example:\n  coldheap repair --store fibonacci.coldheap")]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
}

/// What `--json` prints.
#[derive(serde::Serialize)]
struct RepairReport<'a> {
    #[serde(flatten)]
    overview: &'a Overview,
    #[serde(flatten)]
    repair: &'a Repair,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        let game = self.source.named_game()?;
        let folder = self.source.folder(game.as_ref())?;
        let repair = Store::repair_by(common.engine, &folder, game.as_ref(), &common.control())?;

        let store = self.source.open(game.as_ref())?;
        let overview = store.overview(store.bound())?;
        if common.json {
            warn_of(&overview.warnings);
            print_object(&RepairReport { overview: &overview, repair: &repair })?;
        } else {
            print(match !repair.repaired {
                true => "nothing to repair: the store passes a full verification".into(),
                false => format!(
                    "repaired and verified: kept {} chunks, solved {} heaps again",
                    grouped(repair.chunks_kept),
                    grouped(repair.heaps_solved)
                ),
            })?;
            print_overview(&overview, common)?;
        }
        Ok(exit::DONE)
    }
}
