//! `coldheap grid`.

use super::Common;
use super::board::{BoardSubject, RowFormat, RowNames, RowOutput, TwoHeapOptions};
use crate::boards::two_heap::{Board, ILLEGAL, TwoHeapGame, claims, pictures};
use crate::present::export::rows::Field;
use crate::{Error, Result};

/// Print the table of nim-values of Wythoff's game, or of another game of two heaps
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  coldheap grid wythoff --to 15
  coldheap grid wythoff --to 30 --periods
  coldheap grid ryuo:3 --to 200 --check --plot ryuo.png")]
pub struct Arguments {
    #[command(flatten)]
    options: TwoHeapOptions,
    /// For wythoff: print instead each row's proved preperiod and period p, with G(row, y + p) = G(row, y) + p
    #[arg(long, conflicts_with_all = ["check", "plot", "oracle"])]
    periods: bool,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        if self.periods && self.options.board.format == RowFormat::Npy {
            return Err(
                Error::invalid("npy is for the nim-values").advise("use --format list or csv")
            );
        }
        let list = if self.periods { list_periods } else { list_values };
        self.options.run(common, pictures::nim_values, claims::check_nim_values, list)
    }
}

fn list_values(
    game: &TwoHeapGame,
    board: &Board,
    subject: BoardSubject,
    output: &RowOutput,
) -> Result<()> {
    let field =
        |value: u32| if value == ILLEGAL { Field::Absent } else { Field::Number(value.into()) };
    let fields = |values: Vec<u32>| Vec::from_iter(values.into_iter().map(field));
    let rows = game.rules.nim_columns(board)?.map(|column| column.map(fields));
    output.write(&subject, RowNames { json_key: "grid", csv_header: &[] }, rows)
}

fn list_periods(
    game: &TwoHeapGame,
    board: &Board,
    subject: BoardSubject,
    output: &RowOutput,
) -> Result<()> {
    let periods = (0..).zip(game.row_periods(board)?);
    let rows = periods.map(|(x, row)| Ok([x, row.preperiod, row.period].map(Field::Number)));
    let names = RowNames { json_key: "periods", csv_header: &["row", "preperiod", "period"] };
    output.write(&subject, names, rows)
}
