//! `coldheap partizan`.

use super::board::{BoardOptions, RowNames, without_npy};
use super::moves::echoed_game;
use super::output::warn_of;
use super::{Common, check, exit};
use crate::boards::partizan::{Partizan, golden_nugget};
use crate::present::export::rows::Field;
use crate::{Error, Game, Result, Warning};

/// Give the outcome of each heap when Left and Right have different moves
///
/// L and R win whoever starts; at N the first player wins, and at P the second.
#[derive(clap::Args)]
#[command(
    mut_arg("format", without_npy),
    after_help = "\
Examples:
  coldheap partizan --left 1,2 --right 1,3 --to 20
  coldheap partizan golden-nugget --to 1e5 --check
  coldheap partizan golden-nugget --to 20 --stops"
)]
pub struct Arguments {
    /// A built-in game, in place of --left and --right
    #[arg(value_parser = [golden_nugget::NAME], ignore_case = true, conflicts_with_all = ["left", "right"])]
    game: Option<String>,
    /// Left's moves: anything that --game takes
    #[arg(
        long,
        value_name = "MOVES",
        required_unless_present = "game",
        conflicts_with = "check",
        allow_hyphen_values = true
    )]
    left: Option<String>,
    /// Right's moves
    #[arg(
        long,
        value_name = "MOVES",
        required_unless_present = "game",
        allow_hyphen_values = true
    )]
    right: Option<String>,
    /// Give each heap's Left and Right stops too, as exact fractions
    #[arg(long, conflicts_with = "check")]
    stops: bool,
    #[command(flatten)]
    options: BoardOptions,
}

/// The keys with which the JSON starts: the name of a built-in game, or else the two sets.
#[derive(serde::Serialize)]
struct PartizanSubject<'a> {
    game: Option<&'a str>,
    left: Option<&'a str>,
    right: Option<&'a str>,
    bound: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<Warning>,
}

impl<'a> PartizanSubject<'a> {
    fn of(partizan: &'a Partizan, bound: u64) -> Self {
        let warnings = partizan.warnings(bound);
        let unnamed = Self { game: None, left: None, right: None, bound, warnings };
        match partizan {
            Partizan::Sets { left, right } => {
                Self { left: Some(left.name()), right: Some(right.name()), ..unnamed }
            }
            Partizan::GoldenNugget => Self { game: Some(golden_nugget::NAME), ..unnamed },
        }
    }
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        let bound = self.options.to;
        let sets = self.left.iter().chain(&self.right);
        let inputs = Vec::from_iter(sets.flat_map(|set| Game::files_named_by(set)));
        let output = self.options.row_output(common, &inputs)?;
        let game = self.game()?;
        if self.options.check {
            let finding = match game {
                Partizan::GoldenNugget => golden_nugget::check(bound, &common.control())?,
                Partizan::Sets { .. } => unreachable!("--left conflicts with --check"),
            };
            return check::report(&finding, common);
        }
        let subject = PartizanSubject::of(&game, bound);
        warn_of(&subject.warnings);
        if self.stops {
            let rows = (0..).zip(game.stops(bound, &common.control())?).map(|(heap, stops)| {
                let stops = stops?;
                let [left, right] =
                    [stops.left, stops.right].map(|stop| Field::Fraction(stop.to_string().into()));
                Ok([Field::Number(heap), Field::Letter(stops.outcome.letter()), left, right])
            });
            let csv_header = &["heap", "outcome", "left", "right"];
            return output
                .write(&subject, RowNames { json_key: "outcomes", csv_header }, rows)
                .map(|()| exit::DONE);
        }
        let outcomes = (0..).zip(game.outcomes(bound, &common.control())?);
        let rows = outcomes
            .map(|(heap, outcome)| Ok([Field::Number(heap), Field::Letter(outcome?.letter())]));
        let names = RowNames { json_key: "outcomes", csv_header: &["heap", "outcome"] };
        output.write(&subject, names, rows).map(|()| exit::DONE)
    }

    fn game(&self) -> Result<Partizan> {
        if let (Some(left), Some(right)) = (&self.left, &self.right) {
            let left = echoed_game(left, "Left")?;
            let right = echoed_game(right, "Right")?;
            return Ok(Partizan::Sets { left, right });
        }
        let built_in = self.game.as_deref().and_then(Partizan::named);
        built_in.ok_or_else(|| Error::invalid("give a built-in game, or both --left and --right"))
    }
}
