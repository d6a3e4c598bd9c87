//! `coldheap check bfile`.

use crate::analysis::claims::bfile::BFile;
use crate::analysis::claims::{BFileClaim, BFileEvidence, Finding, Strictness};
use crate::answer::sequences::oeis;
use crate::boards::two_heap;
use crate::cli::Common;
use crate::cli::export::OTHER_NAMES;
use crate::cli::output::note;
use crate::cli::source::{PlayOption, Source};
use crate::input::{files, number};
use crate::{Error, Note, Result};
use std::path::PathBuf;

/// Compare an OEIS b-file with the true values, and name its first mismatch
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  coldheap check bfile b120904.txt --strict
  coldheap check bfile mine.txt --sequence nim --game squares")]
pub struct Arguments {
    /// A file with an index and a value on each line
    file: PathBuf,
    /// What the file lists: cold, hot, odd, gaps, nim, records, heaps, or an A-number, as for `export` [default: from the file's name, else cold]
    #[arg(long)]
    sequence: Option<String>,
    /// The nim-value, for the sequence `heaps`
    #[arg(long, value_name = "V", value_parser = number::nim_value)]
    value: Option<u32>,
    /// Require the OEIS's format too
    #[arg(long)]
    strict: bool,
    /// Search at least this far for an entry [default: 8 times as far as the file has agreed, at least 1e8; 1e7 for nim-values]. For two heaps, the size of the board
    #[arg(long, value_name = "X", value_parser = number::integer, allow_hyphen_values = true)]
    to: Option<u64>,
    #[command(flatten)]
    play: PlayOption,
}

impl Arguments {
    pub fn check(self, common: &Common, source: &Source) -> Result<Finding<BFileEvidence>> {
        let bytes = files::load(&self.file)?;
        let file_name = self.file.display().to_string();
        let sequence = self.sequence_name(source)?;
        let strictness = if self.strict { Strictness::ValuesAndFormat } else { Strictness::Values };
        let show =
            |notes: &[Note]| notes.iter().for_each(|text| note(format!("{file_name}: {text}")));

        if let Some(entry) = two_heap::oeis::find(&sequence) {
            if source.is_given() || self.value.is_some() || self.play.given().is_some() {
                let error = Error::invalid(format!("{} is of a two-heap game", entry.number));
                return Err(error.advise("leave out --game, --store, --play and --value"));
            }
            let file = BFile::read(&file_name, &bytes, entry.offset, strictness)?;
            show(file.notes());
            return two_heap::bfile::check(&file, entry, self.to, &common.control());
        }

        let claim = BFileClaim::read(&file_name, &bytes, &sequence, self.value, strictness)?
            .played(self.play.given())?;
        drop(bytes);
        show(claim.notes());
        let solver = source.solver(common, claim.game())?;
        let solution = claim.solution(solver, &file_name, self.to, &common.control())?;
        claim.check_against(&source.noting_store(solution), &common.control())
    }

    /// The sequence that `--sequence` or the file's name gives, else `cold`. A file that is named
    /// for an unknown OEIS entry is compared with nothing that the user has not chosen.
    fn sequence_name(&self, source: &Source) -> Result<String> {
        let file = self.file.display();
        let word = oeis::first_word(&self.file);
        match (&self.sequence, oeis::number(&word)) {
            (Some(name), _) if OTHER_NAMES.contains(&name.to_lowercase().as_str()) => {
                Err(Error::unreadable(name, "is a sequence that `check bfile` does not take")
                    .advise("write it with `coldheap export`, and compare the two files"))
            }
            (Some(name), _) => Ok(name.clone()),
            (None, Some(number))
                if oeis::find(&number).is_some() || two_heap::oeis::find(&number).is_some() =>
            {
                Ok(number)
            }
            (None, Some(number)) if word.len() == number.len() && !source.is_given() => {
                Err(Error::invalid(format!(
                    "{file} is named for {number}, an OEIS entry that coldheap does not know"
                ))
                .advise("say what it lists with --game and --sequence")
                .advise(crate::game::SEE_THE_LIST))
            }
            (None, _) => {
                note(format!(
                    "the name {file} is of no known OEIS entry; comparing with `cold`, unless --sequence says otherwise"
                ));
                Ok("cold".into())
            }
        }
    }
}
