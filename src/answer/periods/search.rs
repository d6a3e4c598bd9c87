//! The period of one set: what to look for, and the choice of a window that suits the set.

use super::brent::{Answer, Brent, Cycle};
use super::tape::{self, NimTape, OutcomeTape};
use super::word::WordWindow;
use crate::Track;
use crate::base::error::{Remedy, Setting};
use crate::{Control, Error, Game, Play, Result};

/// How many heaps a proof may span unless the caller says otherwise.
pub const DEFAULT_LIMIT: u64 = 1_000_000_000;

/// Which values' period to look for, and how far.
///
/// ```
/// use coldheap::periods::PeriodSearch;
/// use coldheap::{Control, Game};
///
/// let (game, control) = (Game::from_moves([2, 5, 7])?, Control::new());
/// let cycle = PeriodSearch::new().nim(true).find(&game, &control)?.expect("within the limit");
/// assert_eq!((cycle.preperiod, cycle.period), (0, 22));
/// assert_eq!(PeriodSearch::new().limit(20).find(&game, &control)?, None);
/// # Ok::<(), coldheap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct PeriodSearch {
    pub(crate) track: Track,
    pub(crate) limit: u64,
    pub(crate) play: Play,
}

impl PeriodSearch {
    /// A search for the period of the outcomes, cold or not, within 10^9 heaps.
    pub fn new() -> Self {
        Self { track: Track::Cold, limit: DEFAULT_LIMIT, play: Play::Normal }
    }

    /// Whether to look for the period of the nim-values, and not of the outcomes.
    pub fn nim(self, nim: bool) -> Self {
        Self { track: nim.into(), ..self }
    }

    /// How the game is played. The default is normal play.
    pub fn play(self, play: Play) -> Self {
        Self { play, ..self }
    }

    /// Gives up if the preperiod, the period and the largest move add up to more than `heaps`.
    pub fn limit(self, heaps: u64) -> Self {
        Self { limit: heaps, ..self }
    }

    /// The proved cycle of `game`, or `None` if it does not show within the limit.
    ///
    /// Fails if the game has infinitely many moves, if the play has no such values, or if two windows
    /// as long as the largest move do not fit in the memory. The search uses one thread.
    pub fn find(&self, game: &Game, control: &Control) -> Result<Option<Cycle>> {
        self.play.require_values(self.track)?;
        self.find_for_moves(finite_moves(game)?, control)
    }

    /// [`PeriodSearch::find`], for ascending, positive `moves`.
    pub(crate) fn find_for_moves(&self, moves: &[u64], control: &Control) -> Result<Option<Cycle>> {
        Ok(match self.find_longer_than(0, moves, control)? {
            Answer::Proved(cycle) => Some(cycle),
            Answer::Unresolved => None,
            Answer::TooShort => unreachable!("every period is longer than 0"),
        })
    }

    /// [`PeriodSearch::find_for_moves`], for a caller who has no use for periods up to `to_beat`.
    pub(super) fn find_longer_than(
        &self,
        to_beat: u64,
        moves: &[u64],
        control: &Control,
    ) -> Result<Answer> {
        debug_assert!(moves.first() != Some(&0) && moves.is_sorted_by(|a, b| a < b));
        let Some(&largest) = moves.last().filter(|&&largest| largest < self.limit) else {
            return Ok(Answer::Unresolved);
        };
        self.window_bytes(largest, control)?;
        let brent = Brent::new(moves, &self.play, self.limit, control);
        // The outcomes need one word, and the nim-values a word for each move.
        let words = if self.track == Track::Nim { moves.len() } else { 1 };
        match (largest, words) {
            (..=64, 1) => brent.cycle(|| WordWindow::<1>::new(moves), to_beat),
            (..=64, ..=4) => brent.cycle(|| WordWindow::<4>::new(moves), to_beat),
            (..=64, ..=8) => brent.cycle(|| WordWindow::<8>::new(moves), to_beat),
            (..=64, ..=16) => brent.cycle(|| WordWindow::<16>::new(moves), to_beat),
            _ if self.track == Track::Nim => brent.cycle(|| NimTape::new(moves), to_beat),
            _ => brent.cycle(|| OutcomeTape::new(moves), to_beat),
        }
    }

    /// What the two windows of a set with this largest move take. Fails if that does not fit.
    pub(super) fn window_bytes(&self, largest_move: u64, control: &Control) -> Result<u64> {
        // Past the limit there is no search, and up to 64 a window takes a few hundred bytes at most.
        if largest_move >= self.limit || largest_move <= 64 {
            return Ok(0);
        }
        let one = if self.track == Track::Nim { tape::nim_bytes } else { tape::outcome_bytes }(
            largest_move,
        );
        let needed = one.and_then(|bytes| bytes.checked_mul(2));
        needed.filter(|&bytes| bytes <= control.memory).ok_or_else(|| {
            let what = format!("the two windows for a move of {largest_move}");
            Error::short_of_memory(what, needed, control.memory)
        })
    }
}

/// The moves of a game whose period can be searched for.
pub(super) fn finite_moves(game: &Game) -> Result<&[u64]> {
    game.finite_moves().ok_or_else(|| {
        let fault = format!(
            "the game {game} has infinitely many moves, so no repeated window proves a period"
        );
        Error::invalid(fault).advise(Remedy::Give("a finite set", Setting::GAME, "2,5,7"))
    })
}

impl Default for PeriodSearch {
    fn default() -> Self {
        Self::new()
    }
}
