//! `coldheap check digests`.

use crate::analysis::claims::{DigestClaim, DigestEvidence, Finding};
use crate::answer::Need;
use crate::cli::Common;
use crate::cli::advice::path_word;
use crate::cli::output::note;
use crate::cli::source::Source;
use crate::input::{files, number};
use crate::{Result, Track};
use std::path::PathBuf;

/// Compare a published table of counts and digests with a store, or with a run on the spot
///
/// The table is CSV, as `coldheap info --table` prints it. It does not name its game, so give --game or --store.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  coldheap check digests results/fibonacci/digests.csv --to 1e10
  coldheap check digests digests.csv --store squares.coldheap")]
pub struct Arguments {
    /// A table with the columns bound, terms, odd_terms, digest and nim_digest
    file: PathBuf,
    /// Check the rows up to this bound, solving the game if no store goes that far [default: as far as the store goes]
    #[arg(long, value_name = "N", value_parser = number::integer, allow_hyphen_values = true)]
    to: Option<u64>,
}

impl Arguments {
    pub fn check(self, common: &Common, source: &Source) -> Result<Finding<DigestEvidence>> {
        let file_name = self.file.display().to_string();
        let claim = DigestClaim::read(&file_name, &files::load(&self.file)?)?;
        claim.notes().iter().for_each(|text| note(format!("{file_name}: {text}")));
        let claim = self.to.into_iter().fold(claim, DigestClaim::up_to);
        let solver = source.solver(common, None)?;
        let store = |track, need| {
            let store = source.store(common, &solver, track, need)?;
            if let Some(folder) = store.folder() {
                let folder = path_word(&folder);
                note(format!(
                    "this takes the store on trust; `coldheap verify --store {folder}` proves it"
                ));
            }
            Result::Ok(store)
        };
        if self.to.is_none() {
            return claim.check(&store(Track::Cold, Need::AllStored)?, &common.control());
        }
        // Nim-values are far dearer than cold heaps, so they are solved only as far as the table has them.
        let nim = claim
            .last_bound(Track::Nim)
            .map(|last| store(Track::Nim, Need::Heap(last)))
            .transpose()?;
        let last = claim.last_bound(Track::Cold).unwrap_or(0);
        let cold = match &nim {
            Some(nim) if nim.bound() >= last => nim.clone(),
            _ => store(Track::Cold, Need::Heap(last))?,
        };
        claim.check_in(&cold, nim.as_ref().unwrap_or(&cold), &common.control())
    }
}
