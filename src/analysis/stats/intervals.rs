//! Ways to cut a range of heaps into rows.

use super::RowStarts;
use super::teeth::Teeth;
use crate::base::error::{Remedy, Setting};
use crate::input::number;
use crate::{Error, Game, Result, Solution};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::str::FromStr;

impl Setting {
    pub(crate) const ROWS: Self = Self::new("by", "the rows");
}

const MOST_ROWS_BY_MOVES: usize = 2000;
const MOST_ROWS_BY_STEP: u64 = 100_000;

/// A way to cut the heaps into intervals, each of which gets a row of statistics.
///
/// It can be parsed from `decade`, `moves`, `teeth`, `powers:B` or `step:N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RowsBy {
    /// Each row ends with a power of this base, which is at least 2. In base 10 the rows are heaps
    /// 0 to 10, 11 to 100, 101 to 1000, and so on.
    Powers(u64),
    /// Each row after the first is a tooth of the game's sawtooth, which runs from a move to a later one. In
    /// the Fibonacci game they start at the even moves: heaps 2 to 7, 8 to 33, and so on. In any other game
    /// they are found in the heaps up to the bound, which must hold two.
    Teeth,
    /// Each row after the first starts with a move of the game. Where the moves grow geometrically, as
    /// the Pell numbers do, these are the teeth of its sawtooth. There may be at most 2,000.
    Moves,
    /// Each row starts at a multiple of this, which is at least 1. There may be at most 100,000.
    Step(u64),
}

impl RowsBy {
    /// A row for each power of 10.
    pub const DECADE: Self = Self::Powers(10);

    /// The natural rows of a game.
    pub(crate) fn of(game: &Game) -> Self {
        if *game == Game::fibonacci() { Self::Teeth } else { Self::DECADE }
    }

    pub(crate) fn validate(self, heaps: &Range<u64>) -> Result<()> {
        match self {
            Self::Powers(0 | 1) | Self::Step(0) => Err(no_such_rows()),
            Self::Step(step)
                if heaps.end.div_ceil(step).saturating_sub(heaps.start / step)
                    > MOST_ROWS_BY_STEP + 1 =>
            {
                let least = (heaps.end - heaps.start).div_ceil(MOST_ROWS_BY_STEP);
                let step = 10u64.pow(least.ilog10() + 1);
                Err(Error::past_limit("the number of rows", MOST_ROWS_BY_STEP)
                    .advise(Remedy::Set(
                        Setting::ROWS,
                        format!("step:{}", crate::base::wording::typed(step)),
                    ))
                    .advise(Remedy::Lower(Setting::BOUND)))
            }
            Self::Powers(2..) | Self::Step(1..) | Self::Teeth | Self::Moves => Ok(()),
        }
    }

    /// Where the rows of `heaps` start in the game of `solution`, which must have those heaps.
    pub(crate) fn starts(self, solution: &Solution, heaps: &Range<u64>) -> Result<RowStarts> {
        self.validate(heaps)?;
        let game = solution.game();
        match self {
            Self::Powers(base) => Ok(RowStarts::after_powers(base)),
            Self::Step(step) => Ok(RowStarts(
                (heaps.start.div_ceil(step).max(1)..=heaps.end / step)
                    .map(|row| row * step)
                    .collect(),
            )),
            Self::Teeth if *game == Game::fibonacci() => Ok(RowStarts::teeth()),
            Self::Teeth => {
                let store = solution
                    .store()
                    .ok_or_else(|| Error::invalid("a game that repeats itself has no teeth"));
                let teeth = store.and_then(|store| Teeth::of(store, heaps.end));
                teeth
                    .map(|teeth| teeth.starts)
                    .map_err(|error| error.advise(Remedy::Set(Setting::ROWS, "decade".into())))
            }
            Self::Moves => {
                let moves = game.moves_within(heaps.start..heaps.end.saturating_add(1)).flatten();
                let moves: Vec<u64> = moves.take(MOST_ROWS_BY_MOVES + 1).collect();
                if moves.len() > MOST_ROWS_BY_MOVES {
                    return Err(Error::past_limit(
                        "the number of rows by moves",
                        MOST_ROWS_BY_MOVES as u64,
                    )
                    .advise(Remedy::Set(Setting::ROWS, "decade".into())));
                }
                Ok(RowStarts(moves))
            }
        }
    }
}

fn no_such_rows() -> Error {
    Error::invalid(
        "rows are by decade, moves, teeth, powers:B with B at least 2, or step:N with N at least 1",
    )
}

impl FromStr for RowsBy {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let by = match text.to_lowercase().as_str() {
            "decade" | "decades" => Self::DECADE,
            "moves" | "move" => Self::Moves,
            "teeth" | "tooth" => Self::Teeth,
            other => match other.split_once(':') {
                Some(("powers", base)) => Self::Powers(number::integer(base)?),
                Some(("step", step)) => Self::Step(number::integer(step)?),
                _ => return Err(no_such_rows()),
            },
        };
        by.validate(&(0..0)).map(|()| by)
    }
}
