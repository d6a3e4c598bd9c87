//! The OEIS entries that are values of a two-heap game. To add one, give it a row in [`ENTRIES`].

use super::engines::next_threshold;
use super::engines::row_periods::{RowPeriod, row_values};
use super::games::GameForm;
use super::{Board, TwoHeapGame};
use crate::{Control, Result};

pub struct TwoHeapEntry {
    /// Such as `A002251`.
    pub number: &'static str,
    pub game: &'static str,
    listing: Listing,
    /// The index of its first value.
    pub offset: u64,
}

/// What an entry lists; see [`TwoHeapEntry::describe`].
#[derive(Clone, Copy, PartialEq)]
enum Listing {
    ColdRow,
    SmallerHeaps,
    LargerHeaps,
    NimAntidiagonals,
    /// Of Wythoff's game only, as are the periods.
    NimRow(usize),
    NimDiagonal,
    RowPreperiods,
    RowPeriods,
    RunsOfPeriods,
    /// Of Whinihan's game only.
    Thresholds,
}

const fn entry(
    number: &'static str,
    game: &'static str,
    listing: Listing,
    offset: u64,
) -> TwoHeapEntry {
    TwoHeapEntry { number, game, listing, offset }
}

pub const ENTRIES: &[TwoHeapEntry] = &[
    entry("A002251", "wythoff", Listing::ColdRow, 0),
    entry("A000201", "wythoff", Listing::SmallerHeaps, 1),
    entry("A001950", "wythoff", Listing::LargerHeaps, 1),
    entry("A004481", "wythoff", Listing::NimAntidiagonals, 0),
    entry("A004482", "wythoff", Listing::NimRow(1), 0),
    entry("A004483", "wythoff", Listing::NimRow(2), 0),
    entry("A004484", "wythoff", Listing::NimRow(3), 0),
    entry("A004485", "wythoff", Listing::NimRow(4), 0),
    entry("A004486", "wythoff", Listing::NimRow(5), 0),
    entry("A004487", "wythoff", Listing::NimRow(6), 0),
    entry("A047708", "wythoff", Listing::NimDiagonal, 0),
    entry("A046874", "wythoff", Listing::RowPreperiods, 0),
    entry("A046875", "wythoff", Listing::RowPeriods, 0),
    entry("A046876", "wythoff", Listing::RunsOfPeriods, 1),
    entry("A001951", "wythoff:2", Listing::SmallerHeaps, 0),
    entry("A001952", "wythoff:2", Listing::LargerHeaps, 1),
    entry("A001956", "wythoff:3", Listing::LargerHeaps, 1),
    entry("A307296", "rays:1,1/3,2", Listing::NimAntidiagonals, 0),
    entry("A307297", "rays:2,1/3,3", Listing::NimAntidiagonals, 0),
    entry("A307298", "rays:1,1/1,2/2,3", Listing::NimAntidiagonals, 0),
    entry("A307299", "rays:1,1/1,2", Listing::NimAntidiagonals, 0),
    entry("A307300", "rays:2,2", Listing::NimAntidiagonals, 0),
    entry("A307301", "rays:3,1", Listing::NimAntidiagonals, 0),
    entry("A307302", "rays:3,3", Listing::NimAntidiagonals, 0),
    entry("A307281", "maharaja", Listing::ColdRow, 0),
    entry("A140100", "splythoff", Listing::SmallerHeaps, 1),
    entry("A140101", "splythoff", Listing::LargerHeaps, 0),
    entry("A139764", "whinihan", Listing::Thresholds, 1),
];

/// The entry called `A002251`, `a2251` or `b002251`.
pub fn find(name: &str) -> Option<&'static TwoHeapEntry> {
    let number = crate::answer::sequences::oeis::number(name)?;
    ENTRIES.iter().find(|entry| entry.number == number)
}

impl GameForm {
    /// The OEIS entries of the games that are typed in this form.
    pub fn oeis_entries(&self) -> impl Iterator<Item = &'static TwoHeapEntry> + Clone {
        let is_this = |form: &GameForm| std::ptr::eq(form, self);
        ENTRIES.iter().filter(move |entry| GameForm::of(entry.game).is_some_and(is_this))
    }
}

impl TwoHeapEntry {
    pub fn describe(&self) -> String {
        match self.listing {
            Listing::ColdRow => "the y of the cold position in each column".into(),
            Listing::SmallerHeaps => "the smaller heap of each cold pair".into(),
            Listing::LargerHeaps => "the larger heap of each cold pair".into(),
            Listing::NimAntidiagonals => "nim-values by antidiagonals".into(),
            Listing::NimRow(x) => format!("nim-values in row {x}"),
            Listing::NimDiagonal => "nim-values of two equal heaps".into(),
            Listing::RowPreperiods => "the preperiod of each row".into(),
            Listing::RowPeriods => "the additive period of each row".into(),
            Listing::RunsOfPeriods => "the lengths of the runs of equal periods".into(),
            Listing::Thresholds => "the least winning removal".into(),
        }
    }

    /// The values that the columns, antidiagonals or rows up to `bound` settle.
    pub fn values(&self, bound: u64, control: &Control) -> Result<Vec<u64>> {
        let game = TwoHeapGame::named(self.game)?;
        let board = &Board::new(bound, control);
        let side = bound as f64 + 1.0;
        // By antidiagonals, a square of 4-byte nim-values gives half as many values of 8 bytes.
        let is_square = self.listing == Listing::NimAntidiagonals;
        board.require_room(if is_square { 8.0 * side * side } else { 9.0 * side })?;

        let rules = &game.rules;
        let of_each_row = |figure: fn(&RowPeriod) -> u64| {
            game.row_periods(board).map(|rows| Vec::from_iter(rows.iter().map(figure)))
        };
        let mut values = match self.listing {
            Listing::ColdRow => rules.cold_positions(board)?.map(|at| Ok(at?.1)).collect(),
            Listing::SmallerHeaps => rules.cold_pairs(board)?.map(|pair| Ok(pair?.0)).collect(),
            Listing::LargerHeaps => rules.cold_pairs(board)?.map(|pair| Ok(pair?.1)).collect(),
            Listing::NimAntidiagonals => {
                Ok(by_antidiagonals(&rules.nim_columns(board)?.collect::<Result<Vec<_>>>()?))
            }
            Listing::NimRow(x) => row_values(x, board),
            Listing::NimDiagonal => {
                let columns = rules.nim_columns(board)?.enumerate();
                columns.map(|(x, column)| Ok(column?[x].into())).collect()
            }
            Listing::RowPreperiods => of_each_row(|row| row.preperiod),
            Listing::RowPeriods => of_each_row(|row| row.period),
            // The runs are counted from 1, so there is no value 0 to leave out.
            Listing::RunsOfPeriods => return Ok(finished_runs(&of_each_row(|row| row.period)?)),
            Listing::Thresholds => thresholds(board),
        }?;
        values.drain(..self.offset as usize);
        Ok(values)
    }

    /// How many values take a second or less to work out.
    pub fn quick_count(&self) -> u64 {
        match self.listing {
            Listing::ColdRow
            | Listing::SmallerHeaps
            | Listing::LargerHeaps
            | Listing::NimRow(_)
            | Listing::Thresholds
            | Listing::NimAntidiagonals => 1_000_000,
            Listing::NimDiagonal => 2000,
            Listing::RowPreperiods | Listing::RowPeriods => 80,
            Listing::RunsOfPeriods => 12,
        }
    }

    /// The first `count` values, from about as small a board as gives them.
    pub fn first(&self, count: u64, control: &Control) -> Result<Vec<u64>> {
        let mut bound = self.likely_bound(count);
        loop {
            let mut values = self.values(bound, control)?;
            if values.len() as u64 >= count {
                values.truncate(count as usize);
                return Ok(values);
            }
            bound += bound / 4 + 1;
        }
    }

    /// The first bound to try for `count` values.
    fn likely_bound(&self, count: u64) -> u64 {
        match self.listing {
            Listing::NimAntidiagonals => count.saturating_mul(2).isqrt(),
            // The smaller heap of pair n is about 1.62n in Wythoff's game, and less in most others.
            Listing::SmallerHeaps | Listing::LargerHeaps => count.saturating_add(count / 3 * 2 + 2),
            Listing::ColdRow
            | Listing::NimRow(_)
            | Listing::NimDiagonal
            | Listing::RowPreperiods
            | Listing::RowPeriods
            | Listing::RunsOfPeriods
            | Listing::Thresholds => count.saturating_sub(1).saturating_add(self.offset),
        }
    }
}

/// The values at (0, 0), (1, 0), (0, 1), (2, 0), (1, 1), …, as far as whole antidiagonals go.
fn by_antidiagonals(columns: &[Vec<u32>]) -> Vec<u64> {
    let positions = (0..columns.len()).flat_map(|sum| (0..=sum).map(move |y| (sum - y, y)));
    positions.map(|(x, y)| columns[x][y].into()).collect()
}

/// The lengths of the runs of equal values, without the last run, which may go on.
fn finished_runs(values: &[u64]) -> Vec<u64> {
    let mut runs = Vec::from_iter(values.chunk_by(PartialEq::eq).map(|run| run.len() as u64));
    runs.pop();
    runs
}

fn thresholds(board: &Board) -> Result<Vec<u64>> {
    let mut thresholds = Vec::with_capacity(board.bound as usize + 1);
    for _ in 0..=board.bound {
        board.control.require_running()?;
        thresholds.push(next_threshold(&thresholds));
    }
    Ok(thresholds)
}
