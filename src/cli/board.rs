//! What `pairs`, `grid` and `partizan` share: their options, and where their rows go.

use super::destination::Destination;
use super::output::{note, print_object, require_stdout, warn_unless_array};
use super::picture::Picture;
use super::{Common, check, exit};
use crate::analysis::claims::Finding;
use crate::boards::partizan::Partizan;
use crate::boards::two_heap::claims::BoardEvidence;
use crate::boards::two_heap::{Board, TwoHeapGame};
use crate::input::number;
use crate::present::export::rows::{self, FieldRow};
use crate::present::plot::Figure;
use crate::{Error, Result};
use clap::ValueEnum;
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum RowFormat {
    /// Separated by spaces
    List,
    /// Separated by commas
    Csv,
    /// For a grid: a NumPy array of 32-bit unsigned integers
    Npy,
}

/// Takes `npy` from the formats of a command whose rows make no square array.
pub fn without_npy(format: clap::Arg) -> clap::Arg {
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    let offered = [RowFormat::List, RowFormat::Csv]
        .map(|format| format.to_possible_value().expect("not skipped"));
    format.value_parser(
        PossibleValuesParser::new(offered).try_map(|name| RowFormat::from_str(&name, true)),
    )
}

// The options of all those commands, and of `positions`.
#[derive(clap::Args)]
pub struct BoardOptions {
    /// The largest heap; for `pairs`, the largest first heap x
    #[arg(long, value_name = "N", value_parser = number::integer, allow_hyphen_values = true)]
    pub to: u64,
    /// How to write the rows
    #[arg(long, value_enum, default_value = "list", ignore_case = true, conflicts_with = "check")]
    pub format: RowFormat,
    /// Write the rows to this file instead of standard output
    #[arg(long, short, value_name = "FILE", conflicts_with = "check")]
    output: Option<PathBuf>,
    /// Print a verdict on the game's published theorem or conjecture, instead of the rows
    #[arg(long)]
    pub check: bool,
}

// The options of `pairs` and `grid`.
#[derive(clap::Args)]
pub struct TwoHeapOptions {
    /// A two-heap game from `coldheap games`, such as wythoff or gdwn:1,2
    game: String,
    #[command(flatten)]
    pub board: BoardOptions,
    /// Draw a picture, as FILE.svg, FILE.pdf, FILE.png or FILE.csv; the rows are then written only with -o
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Solve by brute force, to cross-check or to time the fast methods
    #[arg(long)]
    oracle: bool,
}

/// The keys with which the JSON of `pairs` and `grid` starts.
#[derive(Serialize)]
pub struct BoardSubject<'a> {
    game: &'a str,
    bound: u64,
    /// The picture that was drawn beside the rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    plot: Option<String>,
}

/// What a command's rows are called.
pub struct RowNames {
    pub json_key: &'static str,
    /// Empty if there is none.
    pub csv_header: &'static [&'static str],
}

/// Where rows go, and in what format.
pub struct RowOutput {
    destination: Destination,
    format: RowFormat,
    json: bool,
    bound: u64,
}

/// What `--json` prints once rows are saved in a file.
#[derive(Serialize)]
struct SavedRows<'a, Subject> {
    #[serde(flatten)]
    subject: &'a Subject,
    count: u64,
    file: &'a str,
}

impl TwoHeapOptions {
    /// Draws the picture if one is wanted, and then gives the finding or the rows.
    pub fn run(
        &self,
        common: &Common,
        draw: impl Fn(&TwoHeapGame, &Board) -> Result<Figure>,
        check: fn(&TwoHeapGame, &Board) -> Result<Finding<BoardEvidence>>,
        list: fn(&TwoHeapGame, &Board, BoardSubject, &RowOutput) -> Result<()>,
    ) -> Result<u8> {
        let game = self.game()?;
        let inputs = game.file.as_slice();
        let output = self.board.row_output(common, inputs)?;
        let mut subject = BoardSubject { game: &game.name, bound: self.board.to, plot: None };
        let board =
            || Board { by_oracle: self.oracle, ..Board::new(self.board.to, &common.control()) };

        if let Some(path) = &self.plot {
            let picture = Picture::new(path, inputs)?;
            if picture.destination.is_same_file(&output.destination) {
                let error = Error::invalid("--plot and -o name the same file");
                return Err(error.advise("give each its own"));
            }
            let figure = draw(&game, &board())?;
            picture.save(&figure)?;
            if !self.board.check && self.board.output.is_none() {
                return picture.announce(&figure, subject, common).map(|()| exit::DONE);
            }
            subject.plot = Some(path.to_string_lossy().into());
        }
        if self.board.check {
            let finding = check(&game, &board())?;
            return check::report(&finding, common);
        }
        list(&game, &board(), subject, &output).map(|()| exit::DONE)
    }

    /// Reads the game, and prints the notes on its file.
    fn game(&self) -> Result<TwoHeapGame> {
        if Partizan::named(&self.game).is_some() {
            let error = Error::unreadable(&self.game, "is no two-heap game");
            return Err(error.advise("that is a game for `coldheap partizan`"));
        }
        let game = TwoHeapGame::named(&self.game)?;
        game.notes.iter().for_each(note);
        Ok(game)
    }
}

impl BoardOptions {
    /// `inputs` are the files that the command reads.
    pub fn row_output(&self, common: &Common, inputs: &[PathBuf]) -> Result<RowOutput> {
        let destination = Destination::new(self.output.as_deref(), inputs)?;
        let is_array = self.format == RowFormat::Npy;
        warn_unless_array(destination.file(), is_array);
        if destination.file().is_none() {
            require_stdout(common.json && self.format != RowFormat::List, is_array)?;
        }
        Ok(RowOutput { destination, format: self.format, json: common.json, bound: self.to })
    }
}

impl RowOutput {
    /// Writes the rows. JSON starts with the fields of `subject`, and has either the rows or, if they
    /// went to a file, their count.
    pub fn write(
        &self,
        subject: &impl Serialize,
        names: RowNames,
        rows: impl Iterator<Item = Result<impl FieldRow>>,
    ) -> Result<()> {
        let file = self.destination.file().map(Path::to_string_lossy);
        if self.json && file.is_none() {
            return self
                .destination
                .write(|out| rows::write_json(out, subject, names.json_key, rows));
        }
        let mut count = 0;
        self.destination.write(|out| {
            count = match self.format {
                RowFormat::List => rows::write_list(out, rows),
                RowFormat::Csv => rows::write_csv(out, names.csv_header, rows),
                RowFormat::Npy => rows::write_npy(out, self.bound + 1, rows),
            }?;
            Ok(())
        })?;
        match file {
            Some(file) if self.json => print_object(&SavedRows { subject, count, file: &file }),
            _ => Ok(()),
        }
    }
}
