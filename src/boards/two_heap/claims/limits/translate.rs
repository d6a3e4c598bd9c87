//! Whether the cold positions of an altered game approach a translate of Wythoff's.
//!
//! Wythoff's upper beam has one cold pair on each diagonal `y − x = n`. A translate moves it up by
//! some diagonals, and then along them. The steps are:
//!
//! 1. For each plausible number of diagonals, let the last cold positions vote on the move along
//!    them. With 1 diagonal, (5, 8) comes from the pair (3, 5), and votes for a move by 2.
//! 2. Of the translates with nearly the most votes, take the smallest.
//! 3. Solve the game again, and count in each decade the cold positions that lie on that translate.

use super::{STEPS_TO_SUPPORT, decade_bounds, visit_above_diagonal};
use crate::Result;
use crate::analysis::claims::Verdict;
use crate::base::error::{Remedy, Setting};
use crate::base::wording::{grouped, percent};
use crate::boards::two_heap::claims::closed_forms::wythoff_pair;
use crate::boards::two_heap::claims::{Measurement, Weighed};
use crate::boards::two_heap::{Board, Position, TwoHeapGame};
use crate::present::findings::Explanation;
use crate::present::table::Table;
use serde::Serialize;
use std::collections::{HashMap, VecDeque};

/// How many of the last cold positions vote.
const VOTERS: usize = 2000;
/// The share of the last decade that must lie on the translate.
const LEAST_OVERLAP: f64 = 0.9;

#[derive(Serialize)]
pub struct Translate {
    /// What is added to `x` and to `y`.
    translation: (i64, i64),
    /// The share of the last decade's positions that lie on it.
    overlap: f64,
    #[serde(skip)]
    decades: Vec<DecadeOverlap>,
}

/// A translate that adds `along` to both heaps, and `diagonals` more to `y`.
#[derive(Clone, Copy, Default)]
struct TranslateFit {
    diagonals: i64,
    along: i64,
    votes: usize,
}

/// How many cold positions lie on the translate, in the decade whose last column is `bound`.
struct DecadeOverlap {
    bound: u64,
    on: u64,
    off: u64,
}

pub fn check(game: &TwoHeapGame, board: &Board) -> Result<Weighed> {
    let mut voters = VecDeque::new();
    visit_above_diagonal(game, board, |position| {
        if voters.len() == VOTERS {
            voters.pop_front();
        }
        voters.push_back(position);
    })?;
    // Each declared position can shift the diagonals by one, and so can the column that holds it.
    let largest_declared = game.rules.largest_declared_heap();
    let most_diagonals =
        (2 * game.rules.declared.len() as i64).min(4 * largest_declared as i64) + 8;
    let fit = best_fit(&voters, most_diagonals, board)?;

    let none_yet = |bound| DecadeOverlap { bound, on: 0, off: 0 };
    let mut decades = Vec::from_iter(decade_bounds(board.bound).into_iter().map(none_yet));
    visit_above_diagonal(game, board, |position| {
        let index = decades.partition_point(|decade| decade.bound < position.0);
        match move_along(position, fit.diagonals) == Some(fit.along) {
            true => decades[index].on += 1,
            false => decades[index].off += 1,
        }
    })?;

    let overlap = decades[decades.len() - 1].share();
    // The theorem gives no rate, so no overlap is low enough to speak against it.
    let settled =
        overlap >= LEAST_OVERLAP && board.bound >= STEPS_TO_SUPPORT * (largest_declared + 2);
    let translation = (fit.along, fit.along + fit.diagonals);
    Ok(Weighed {
        claim: format!("the cold positions of {} approach a translate of Wythoff's", game.name),
        verdict: if settled { Verdict::Supported } else { Verdict::Undecided },
        measurement: Measurement::Translate(Translate { translation, overlap, decades }),
    })
}

/// How far a pair of Wythoff's must move along its diagonal, after moving up by `diagonals`, to
/// reach `(x, y)`.
fn move_along((x, y): Position, diagonals: i64) -> Option<i64> {
    let (smaller, _) = wythoff_pair((y - x).checked_add_signed(-diagonals)?);
    Some(x as i64 - smaller as i64)
}

/// Steps 1 and 2.
fn best_fit(
    voters: &VecDeque<Position>,
    most_diagonals: i64,
    board: &Board,
) -> Result<TranslateFit> {
    let mut fits = Vec::new();
    for diagonals in -most_diagonals..=most_diagonals {
        board.control.require_running()?;
        let mut votes = HashMap::<i64, usize>::new();
        for along in voters.iter().filter_map(|&voter| move_along(voter, diagonals)) {
            *votes.entry(along).or_default() += 1;
        }
        let winner = votes.into_iter().max_by_key(|&(along, votes)| (votes, along));
        fits.extend(winner.map(|(along, votes)| TranslateFit { diagonals, along, votes }));
    }
    // Translates that differ by a pair of Fibonacci numbers, such as (8, 13), share most positions.
    // Voters that lie on none may tip the vote between them. So a translate ties with the best if it
    // lacks no more votes than the best has against it, and no more than 5% of the best's.
    let most_votes = fits.iter().map(|fit| fit.votes).max().unwrap_or(0);
    let margin = (voters.len() - most_votes).min(most_votes / 20);
    let tied = fits.into_iter().filter(|fit| most_votes - fit.votes <= margin);
    Ok(tied.min_by_key(|fit| fit.diagonals.abs() + fit.along.abs()).unwrap_or_default())
}

impl DecadeOverlap {
    fn share(&self) -> f64 {
        self.on as f64 / (self.on + self.off).max(1) as f64
    }
}

impl Translate {
    pub fn explain(&self, verdict: Verdict) -> Explanation {
        let (right, up) = self.translation;
        let before_last_decade = self.decades.iter().nth_back(1).map_or(0, |decade| decade.bound);
        let mut explanation = Explanation::default();
        explanation.lines.push(format!(
            "Wythoff's upper beam, moved by ({right}, {up}), has {} of the cold positions above the diagonal with x over {}.",
            percent(self.overlap),
            grouped(before_last_decade)
        ));
        if verdict == Verdict::Supported {
            let caveat = "That is the best fit at this bound; a higher one may prefer another.";
            explanation.lines.push(caveat.into());
        } else {
            explanation.lines.push("The positions have not settled.".into());
            explanation.remedies.push(Remedy::Raise(Setting::BOUND));
        }
        let rows = self.decades.iter().map(|decade| {
            let DecadeOverlap { bound, on, off } = *decade;
            vec![grouped(bound), grouped(on + off), grouped(off), percent(decade.share())]
        });
        let header = ["x up to", "positions", "off it", "on it"];
        explanation.tables.push(Table::new("By decade", header, rows));
        explanation
    }
}
