//! Claims about a limit. No bound decides them, so each gets a measurement and a stated rule.
//!
//! The cold positions of these games gather along lines through (0, 0), which are called *beams*.
//! Wythoff's game has two, and its *upper beam* is `y = φx`.

pub mod beams;
pub mod cycle;
pub mod distance;
pub mod translate;

use crate::Result;
use crate::analysis::claims::Verdict;
use crate::base::error::{Remedy, Setting};
use crate::boards::two_heap::{Board, Position, TwoHeapGame};
use crate::present::findings::Explanation;

/// Support needs a bound of this many times the longest step in the rules.
const STEPS_TO_SUPPORT: u64 = 50;
/// Transients last long, so a verdict against a claim needs this many times the square of that step.
const SQUARED_STEPS_TO_DOUBT: u64 = 1000;

/// What a measurement suggests, and whether the board was large enough to say so.
#[derive(Clone, Copy)]
struct Impression {
    seems_to_hold: bool,
    /// The bound that a verdict needs, if the board's is lower.
    lacking_bound: Option<u64>,
}

impl Impression {
    fn new(seems_to_hold: bool, longest_step: u64, board: &Board) -> Self {
        let needed = match seems_to_hold {
            true => STEPS_TO_SUPPORT * longest_step,
            false => SQUARED_STEPS_TO_DOUBT * longest_step * longest_step,
        };
        Self { seems_to_hold, lacking_bound: (board.bound < needed).then_some(needed) }
    }

    fn verdict(self) -> Verdict {
        match self.lacking_bound {
            Some(_) => Verdict::Undecided,
            None if self.seems_to_hold => Verdict::Supported,
            None => Verdict::Unsupported,
        }
    }

    /// Says why there is no verdict, if there is none.
    fn add_to(self, explanation: &mut Explanation) {
        let Some(needed) = self.lacking_bound else { return };
        let so_far = match self.seems_to_hold {
            true => "agree, but are too few",
            false => "do not show it, which may be a transient",
        };
        explanation.lines.push(format!(
            "The positions so far {so_far}; a verdict needs a bound of {needed} or more."
        ));
        explanation.remedies.push(Remedy::Set(Setting::BOUND, needed.to_string()));
    }
}

/// Visits the cold positions with `0 < x < y`, ascending.
fn visit_above_diagonal(
    game: &TwoHeapGame,
    board: &Board,
    mut visit: impl FnMut(Position),
) -> Result<()> {
    for position in game.rules.cold_positions(board)? {
        let (x, y) = position?;
        if 0 < x && x < y {
            visit((x, y));
        }
    }
    Ok(())
}

/// The last column of each decade, ascending. For the bound 2500 they are 25, 250 and 2500.
fn decade_bounds(bound: u64) -> Vec<u64> {
    let tenth = |&bound: &u64| (bound >= 100).then_some(bound / 10);
    let mut bounds: Vec<u64> = std::iter::successors(Some(bound), tenth).collect();
    bounds.reverse();
    bounds
}
