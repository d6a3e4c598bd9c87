//! `coldheap pairs`.

use super::Common;
use super::board::{BoardSubject, RowNames, RowOutput, TwoHeapOptions, without_npy};
use crate::Result;
use crate::boards::two_heap::{Board, TwoHeapGame, claims, pictures};
use crate::present::export::rows::Field;

/// List the P-positions (x, y) of Wythoff's game, or of another game of two heaps
#[derive(clap::Args)]
#[command(
    mut_arg("format", without_npy),
    after_help = "\
Examples:
  coldheap pairs wythoff --to 100
  coldheap pairs maharaja --to 1e6 --check
  coldheap pairs gdwn:1,2 --to 1e5 --plot beams.svg
  coldheap pairs maharaja --to 1e5 --plot distance.svg --slope"
)]
pub struct Arguments {
    #[command(flatten)]
    options: TwoHeapOptions,
    /// For --plot: draw y less S times x, above the diagonal. Without a value, S is the game's published slope, or else is measured
    #[arg(long, value_name = "S", requires = "plot", num_args = 0..=1)]
    slope: Option<Option<String>>,
}

#[derive(serde::Serialize)]
struct PairsSubject<'a> {
    #[serde(flatten)]
    board: BoardSubject<'a>,
    /// Whether only the positions with x ≤ y are listed.
    symmetric: bool,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        let draw = |game: &TwoHeapGame, board: &Board| match &self.slope {
            Some(slope) => pictures::distances(game, board, slope.as_deref()),
            None => pictures::cold_positions(game, board),
        };
        self.options.run(common, draw, claims::check_cold_positions, list)
    }
}

fn list(
    game: &TwoHeapGame,
    board: &Board,
    subject: BoardSubject,
    output: &RowOutput,
) -> Result<()> {
    let subject = PairsSubject { board: subject, symmetric: game.rules.is_symmetric() };
    let pairs = game.rules.cold_pairs(board)?;
    let rows = pairs.map(|pair| pair.map(|(x, y)| [Field::Number(x), Field::Number(y)]));
    output.write(&subject, RowNames { json_key: "pairs", csv_header: &["x", "y"] }, rows)
}
