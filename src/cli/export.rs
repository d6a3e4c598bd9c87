//! `coldheap export`.

use super::advice::shell_word;
use super::destination::Destination;
use super::output::{note, print_object, require_stdout, warn_of, warn_unless_array};
use super::source::{Extent, PlayOption, Source};
use super::{Common, exit};
use crate::analysis::conditions::Condition;
use crate::answer::sequences::Sequence;
use crate::base::wording::{joined, typed};
use crate::boards::two_heap;
use crate::boards::two_heap::oeis::TwoHeapEntry;
use crate::input::number;
use crate::present::export::{
    ConditionExport, Export, ExportFormat, ExportRequest, ExportSummary, RecordGapExport,
};
use crate::present::report::{MOVES_FILE, RecipeGame};
use crate::{Cause, Error, Game, Result, Solution, Solver, Track};
use std::path::PathBuf;

/// What `export` takes besides the names of a [`Sequence`]. `check bfile` takes none of these.
pub const OTHER_NAMES: [&str; 4] = ["record-gaps", "record-gap-ends", "where", "moves"];

/// Write a sequence as an OEIS b-file or in another format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  coldheap export A001581 --terms 1000
  coldheap export hot --game 'n^2+1' --play misere --to 100
  coldheap export records --to 1e9 --format oeis
  coldheap export where 'cold(h) and gap > 20' --terms 10
  coldheap export cold --to 1e8 --format npy -o cold.npy")]
pub struct Arguments {
    /// cold, hot, odd, gaps, record-gaps, record-gap-ends, nim, records, heaps, where, moves, or an OEIS A-number
    ///
    ///   cold, hot        the cold heaps (P-positions), or the hot ones, from 1 up
    ///   odd              the cold heaps that are odd
    ///   gaps             the differences between cold heaps
    ///   record-gaps      the gaps that are larger than all before them
    ///   record-gap-ends  the cold heaps that end those
    ///   nim              the nim-value of each heap
    ///   records          the first heap of each nim-value
    ///   heaps            the heaps whose nim-value is --value
    ///   where            the heaps that meet COND
    ///   moves            the game's own moves
    #[arg(verbatim_doc_comment)]
    sequence: String,
    /// For `where`: a condition such as 'cold(h) and cold(h+6)'; see `coldheap count --help`
    #[arg(value_name = "COND", allow_hyphen_values = true)]
    condition: Option<String>,
    #[arg(long, value_enum, default_value = "bfile", ignore_case = true)]
    format: ExportFormat,
    /// Keep only the heaps that are R modulo M
    #[arg(long, value_name = "M", value_parser = number::integer, requires = "residue")]
    modulus: Option<u64>,
    /// The residue for --modulus
    #[arg(long, value_name = "R", value_parser = number::integer, requires = "modulus")]
    residue: Option<u64>,
    /// The nim-value for `heaps`
    #[arg(long, value_name = "V", value_parser = number::nim_value)]
    value: Option<u32>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    play: PlayOption,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    extent: Extent,
}

/// Where the values of a one-heap game came from.
#[derive(Clone, Copy)]
struct Solved<'a> {
    game: &'a Game,
    /// The track that was read, if a store on disk held it.
    stored: Option<Track>,
    /// How many heaps past the last of the export were read.
    ahead: u64,
}

/// What `--json` prints when the values go to a file.
#[derive(serde::Serialize)]
struct SavedExport<'a> {
    #[serde(flatten)]
    summary: &'a ExportSummary,
    file: &'a str,
}

impl Arguments {
    pub fn run(mut self, common: &Common) -> Result<u8> {
        let destination = Destination::new(self.output.as_deref(), &self.source.inputs())?;
        if destination.file().is_none() {
            let json_and_format = common.json && self.format != ExportFormat::Bfile;
            require_stdout(json_and_format, self.format.is_binary())?;
            if common.json {
                self.format = ExportFormat::Json;
            }
        }
        warn_unless_array(destination.file(), self.format == ExportFormat::Npy);

        let write = |export: Export, solved: Option<Solved>| {
            let program = self.program(solved, export.searched());
            write(&export.made_by(program), &destination, common).map(|()| exit::DONE)
        };
        if let Some(entry) =
            two_heap::oeis::find(&self.sequence).filter(|_| self.condition.is_none())
        {
            let values = self.two_heap_values(entry, common)?;
            let listed = entry.describe();
            let name = format!(
                "The {} in the two-heap game {}.",
                listed.trim_start_matches("the "),
                entry.game
            );
            return write(
                Export::of_entry(entry.number, name, values, entry.offset, self.format),
                None,
            );
        }

        let Extent { from, to, terms, .. } = self.extent;
        let from = from.unwrap_or(0);
        let played =
            || Ok::<_, Error>(self.source.solver(common, None)?.play(self.play.or_normal()));
        match (self.sequence.to_lowercase().as_str(), &self.condition) {
            ("where", _) | (_, Some(_)) => {
                let (condition, solver) = (self.condition()?, played()?);
                let (track, ahead) = (condition.reach().track(), condition.reach().ahead());
                let export = self.meeting(condition, &solver, &destination, common)?;
                let stored = solver.kept(track).filter(Solution::is_on_disk).map(|_| track);
                write(export, Some(Solved { game: solver.game(), stored, ahead }))
            }
            ("moves", None) => {
                self.require_no_filter("the moves")?;
                let game = self.source.game_alone()?;
                write(
                    Export::of_moves(&game, from, to, terms, self.format)?,
                    Some(Solved { game: &game, stored: None, ahead: 0 }),
                )
            }
            (name @ ("record-gaps" | "record-gap-ends"), None) => {
                self.require_no_filter("the record gaps")?;
                let lists_ends = name == "record-gap-ends";
                let request = RecordGapExport {
                    lists_ends,
                    format: self.format,
                    from,
                    bound: to,
                    entries: terms,
                };
                let (export, store) = request.select(&played()?, &common.control())?;
                self.source.note_default_store(&store);
                let stored = store.folder().map(|_| Track::Cold);
                write(export, Some(Solved { game: store.game(), stored, ahead: 0 }))
            }
            (_, None) => {
                let request = self.request()?;
                let sequence = request.sequence();
                let play = sequence.play_given(self.play.given())?;
                let solver = self.source.solver(common, sequence.game.as_ref())?.play(play);
                let solution = request.results(&solver, &common.control())?;
                let solution = self.source.noting_store(solution);
                let stored = solution.is_on_disk().then(|| sequence.track());
                write(
                    request.select(&solution)?,
                    Some(Solved { game: solution.game(), stored, ahead: 0 }),
                )
            }
        }
    }

    /// The commands with which someone else gets the same b-file, with none of this user's paths.
    fn program(&self, solved: Option<Solved>, searched: Option<u64>) -> Vec<String> {
        let option = |flag: &str, value: Option<String>| {
            value.map_or(String::new(), |value| format!(" --{flag} {}", shell_word(&value)))
        };
        let number = |flag, value: Option<u64>| option(flag, value.map(typed));
        let game = solved.map(|solved| RecipeGame::of(solved.game));
        let file_note = matches!(game, Some(RecipeGame::InFile { .. }))
            .then(|| format!("# {MOVES_FILE} lists the set of moves, one on each line."));
        let game = option("game", game.map(|game| game.typed().into()));
        let Extent { from, to, terms, .. } = self.extent;
        let words = joined(
            [&self.sequence].into_iter().chain(&self.condition).map(|word| shell_word(word)),
            " ",
        );
        let export = [
            format!("coldheap export {words}{game}"),
            option("play", self.play.given().map(ToString::to_string)),
            number("value", self.value.map(u64::from)),
            number("modulus", self.modulus),
            number("residue", self.residue),
            number("from", from),
            number("to", to.or(searched).filter(|_| terms.is_none())),
            number("terms", terms),
        ];
        // Results that were worth a store may not fit in memory.
        let run = solved.and_then(|Solved { stored, ahead, .. }| {
            let nim = if stored? == Track::Nim { " --nim" } else { "" };
            Some(format!(
                "coldheap run{game}{nim}{}",
                number("to", searched.map(|last| last + ahead))
            ))
        });
        file_note.into_iter().chain(run).chain([export.concat()]).collect()
    }

    fn require_no_filter(&self, listed: &str) -> Result<()> {
        if self.modulus.is_some() || self.value.is_some() {
            return Err(Error::invalid(format!("{listed} are exported whole"))
                .advise("leave out --modulus and --value"));
        }
        Ok(())
    }

    fn condition(&self) -> Result<Condition> {
        let is_where = self.sequence.eq_ignore_ascii_case("where")
            && self.modulus.is_none()
            && self.value.is_none();
        self.condition
            .as_deref()
            .filter(|_| is_where)
            .ok_or_else(|| {
                Error::invalid("a condition goes with `where`, and with no --modulus or --value")
                    .advise("write it as in `coldheap export where 'cold(h) and h mod 3 = 1'`")
            })?
            .parse()
    }

    fn meeting(
        &self,
        condition: Condition,
        solver: &Solver,
        destination: &Destination,
        common: &Common,
    ) -> Result<Export<'static>> {
        let reach = condition.reach().clone();
        let heaps = match self.extent {
            Extent { terms: Some(_), to, .. } => self.extent.heaps(to.unwrap_or(u64::MAX))?,
            _ => self.extent.to_try(solver, &reach, common)?,
        };
        let export =
            ConditionExport { condition, format: self.format, heaps, entries: self.extent.terms };
        // A bar would be mixed up with values on the terminal.
        let writing =
            if destination.file().is_some() { common.control() } else { common.resources() };
        export
            .select(solver, &common.control(), writing)
            .inspect(|_| self.source.note_store_of(solver, &reach))
    }

    fn request(&self) -> Result<ExportRequest> {
        let mut sequence =
            Sequence::named(&self.sequence, self.value).map_err(|error| match error.cause() {
                Cause::Unreadable { .. } => {
                    error.advise(format!("give {}", OTHER_NAMES.join(", ")))
                }
                _ => error,
            })?;
        if let Some((modulus, residue)) = self.modulus.zip(self.residue) {
            sequence = sequence.in_residue_class(modulus, residue)?;
        }
        let Extent { from, to, terms, .. } = self.extent;
        Ok(ExportRequest::new(sequence, self.format)?.range(from.unwrap_or(0), to, terms))
    }

    fn two_heap_values(&self, entry: &TwoHeapEntry, common: &Common) -> Result<Vec<u64>> {
        let Extent { from, to, terms, nim } = self.extent;
        let filtered = self.modulus.is_some() || self.value.is_some() || from.is_some() || nim;
        if filtered
            || self.source.is_given()
            || self.play.given().is_some()
            || self.format.is_bitmap()
        {
            return Err(Error::invalid(format!("{} is of a two-heap game", entry.number))
                .advise("give only --terms or --to, and a format other than bits and roaring"));
        }
        match (to, terms) {
            (None, Some(terms)) => entry.first(terms, &common.control()),
            (Some(to), None) => entry.values(to, &common.control()),
            (None, None) | (Some(_), Some(_)) => Err(Error::invalid(
                "give either --terms K, or --to N for the heaps or rows up to N",
            )),
        }
    }
}

fn write(export: &Export, destination: &Destination, common: &Common) -> Result<()> {
    warn_of(&export.summary.warnings);
    destination.write(|out| export.write(out))?;
    if let Some(file) = destination.file().filter(|_| common.json) {
        print_object(&SavedExport { summary: &export.summary, file: &file.to_string_lossy() })?;
    }
    export.unfound_record.iter().for_each(note);
    Ok(())
}
