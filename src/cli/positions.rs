//! `coldheap positions`.

use super::board::{BoardOptions, RowNames, without_npy};
use super::{Common, exit};
use crate::boards::written::Rule;
use crate::present::export::rows::Field;
use crate::{Error, Result};

/// List the P-positions of a game of two or three heaps, from moves that you write
///
/// A rule is its moves, joined by |. Letters are any whole numbers from 0 up, and a move takes at least one
/// counter. A leading sym: adds every permutation of each move, and then only ascending positions are listed.
#[derive(clap::Args)]
#[command(
    mut_arg("format", without_npy),
    after_help = "\
Examples:
  coldheap positions '(t,0)|(0,t)|(t,t)' --to 100
  coldheap positions 'sym:(t,0)|(t,t)|(1,2)' --to 100
  coldheap positions 'sym:(s,t,0)' --to 20"
)]
pub struct Arguments {
    /// The moves, in quotes
    rule: String,
    #[command(flatten)]
    board: BoardOptions,
}

#[derive(serde::Serialize)]
struct Subject<'a> {
    rule: &'a str,
    bound: u64,
    /// Whether only the ascending positions are listed.
    symmetric: bool,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        let rule: Rule = self.rule.parse()?;
        if self.board.check {
            return Err(Error::invalid("a written rule comes with no published claim")
                .advise("leave out --check"));
        }
        let output = self.board.row_output(common, &[])?;
        let subject =
            Subject { rule: &rule.name, bound: self.board.to, symmetric: rule.is_symmetric };
        let names = RowNames { json_key: "positions", csv_header: &["x", "y", "z"][..rule.heaps] };
        let positions = rule.cold_positions(self.board.to, &common.control())?;
        match rule.heaps {
            2 => output.write(
                &subject,
                names,
                positions.map(|heaps| heaps.map(|[_, x, y]| [x, y].map(Field::Number))),
            ),
            _ => output.write(
                &subject,
                names,
                positions.map(|heaps| heaps.map(|heaps| heaps.map(Field::Number))),
            ),
        }?;
        Ok(exit::DONE)
    }
}
