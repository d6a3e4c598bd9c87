//! Ways to cut a range of heaps into rows.

use crate::base::error::{Remedy, Setting};
use crate::input::number;
use crate::{Error, Game, Result};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::str::FromStr;

impl Setting {
    pub(crate) const ROWS: Self = Self::new("by", "the rows");
}

const MOST_ROWS_BY_MOVES: usize = 2000;

/// A way to cut the heaps into intervals, each of which gets a row of statistics.
///
/// It can be parsed from `decade`, `moves`, `teeth` or `powers:B`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RowsBy {
    /// Each row ends with a power of this base, which is at least 2. In base 10 the rows are heaps
    /// 0 to 10, 11 to 100, 101 to 1000, and so on.
    Powers(u64),
    /// Each row after the first starts with an even Fibonacci number: heaps 0 to 1, 2 to 7, 8 to 33,
    /// and so on. These are the teeth of the Fibonacci game's sawtooth, and suit that game only.
    Teeth,
    /// Each row after the first starts with a move of the game. Where the moves grow geometrically, as
    /// the Pell numbers do, these are the teeth of its sawtooth. There may be at most 2,000.
    Moves,
}

/// The heaps at which rows start, ascending, but for heap 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowStarts(pub Vec<u64>);

impl RowsBy {
    /// A row for each power of 10.
    pub const DECADE: Self = Self::Powers(10);

    /// The natural rows of a game.
    pub(crate) fn of(game: &Game) -> Self {
        if *game == Game::fibonacci() { Self::Teeth } else { Self::DECADE }
    }

    pub(crate) fn validate(self) -> Result<()> {
        match self {
            Self::Powers(0 | 1) => Err(no_such_rows()),
            Self::Powers(2..) | Self::Teeth | Self::Moves => Ok(()),
        }
    }

    /// Where the rows of `heaps` start in `game`.
    pub(crate) fn starts(self, game: &Game, heaps: &Range<u64>) -> Result<RowStarts> {
        match self {
            Self::Powers(base) => Ok(RowStarts::after_powers(base)),
            Self::Teeth if *game == Game::fibonacci() => Ok(RowStarts::teeth()),
            Self::Teeth => Err(Error::invalid("these teeth belong to the Fibonacci game")
                .advise(Remedy::Set(Setting::ROWS, "moves".into()))
                .advise(Remedy::Set(Setting::ROWS, "decade".into()))),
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

impl RowStarts {
    pub fn decades() -> Self {
        Self::after_powers(10)
    }

    fn after_powers(base: u64) -> Self {
        assert!(base >= 2, "the powers of {base} do not grow");
        Self((1..).map_while(|power| base.checked_pow(power)?.checked_add(1)).collect())
    }

    /// Those of the Fibonacci game.
    pub fn teeth() -> Self {
        let fibonacci_numbers = Game::fibonacci().moves(0..u64::MAX);
        Self(fibonacci_numbers.into_iter().filter(|number| number % 2 == 0).collect())
    }

    /// The rows of `heaps`, of which the first and the last may be cut short.
    pub fn intervals(&self, heaps: &Range<u64>) -> Vec<Range<u64>> {
        let inner =
            self.0.iter().copied().filter(|&start| heaps.start < start && start < heaps.end);
        let cuts: Vec<u64> = [heaps.start].into_iter().chain(inner).chain([heaps.end]).collect();
        cuts.array_windows().map(|&[start, end]| start..end).collect()
    }

    /// Whether an interval is a whole row, not one that the range cut short.
    pub fn is_whole(&self, interval: &Range<u64>) -> bool {
        (interval.start == 0 || self.0.contains(&interval.start)) && self.0.contains(&interval.end)
    }
}

fn no_such_rows() -> Error {
    Error::invalid("rows are by decade, moves, teeth, or powers:B with B at least 2")
}

impl FromStr for RowsBy {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let by = match text.to_lowercase().as_str() {
            "decade" | "decades" => Self::DECADE,
            "moves" | "move" => Self::Moves,
            "teeth" | "tooth" => Self::Teeth,
            other => {
                let base = other.strip_prefix("powers:").ok_or_else(no_such_rows)?;
                Self::Powers(number::integer(base)?)
            }
        };
        by.validate().map(|()| by)
    }
}
