//! Whether the upper beam of a game with a jump stays within a bounded distance of `y = φx`.
//!
//! An unbounded distance would grow with `x`. So the claim seems to hold if the last decade has at
//! most doubled the largest distance, or that is at most twice the jump.

use super::{Impression, decade_bounds, visit_above_diagonal};
use crate::Result;
use crate::base::wording::grouped;
use crate::boards::two_heap::claims::{Measurement, Weighed};
use crate::boards::two_heap::{Board, Position, TwoHeapGame};
use crate::present::findings::Explanation;
use crate::present::table::Table;
use serde::Serialize;
use std::f64::consts::GOLDEN_RATIO as PHI;

#[derive(Serialize)]
pub struct Distance {
    /// The largest `|y − φx|`, and where it is.
    largest_distance: f64,
    position: Position,
    /// The range of `y − φx`.
    lowest: f64,
    highest: f64,
    #[serde(skip)]
    decades: Vec<Extremes>,
    #[serde(skip)]
    impression: Impression,
}

/// `y − φx` at one position.
#[derive(Clone, Copy, Default)]
struct Deviation {
    value: f64,
    position: Position,
}

/// The extreme deviations in the columns from 0 to `bound`.
#[derive(Clone, Copy, Default)]
struct Extremes {
    bound: u64,
    lowest: Deviation,
    highest: Deviation,
}

impl Extremes {
    /// Gives whether `deviation` is a new extreme.
    fn include(&mut self, deviation: Deviation) -> bool {
        if deviation.value < self.lowest.value {
            self.lowest = deviation;
        } else if deviation.value > self.highest.value {
            self.highest = deviation;
        } else {
            return false;
        }
        true
    }

    fn farthest(&self) -> Deviation {
        if -self.lowest.value > self.highest.value { self.lowest } else { self.highest }
    }
}

pub fn check(game: &TwoHeapGame, longest_jump: u64, board: &Board) -> Result<Weighed> {
    let none_yet = |bound| Extremes { bound, ..Extremes::default() };
    let mut decades = Vec::from_iter(decade_bounds(board.bound).into_iter().map(none_yet));
    let mut whole = none_yet(board.bound);
    visit_above_diagonal(game, board, |(x, y)| {
        let deviation = Deviation { value: (x as f64).mul_add(-PHI, y as f64), position: (x, y) };
        if whole.include(deviation) {
            for decade in decades.iter_mut().filter(|decade| x <= decade.bound) {
                decade.include(deviation);
            }
        }
    })?;

    let farthest = whole.farthest();
    let largest_distance = farthest.value.abs();
    let a_decade_earlier = decades[decades.len().saturating_sub(2)].farthest().value.abs();
    let seems_bounded = largest_distance <= 2.0 * a_decade_earlier.max(longest_jump as f64);
    let impression = Impression::new(seems_bounded, longest_jump.max(2), board);
    Ok(Weighed {
        claim: format!("y − φx stays bounded on the upper beam of {}", game.name),
        verdict: impression.verdict(),
        measurement: Measurement::Distance(Distance {
            largest_distance,
            position: farthest.position,
            lowest: whole.lowest.value,
            highest: whole.highest.value,
            decades,
            impression,
        }),
    })
}

impl Distance {
    pub fn explain(&self) -> Explanation {
        let Self { largest_distance, position: (x, y), .. } = self;
        let rows = self.decades.iter().map(|Extremes { bound, lowest, highest }| {
            vec![grouped(*bound), format!("{:.4}", lowest.value), format!("{:.4}", highest.value)]
        });
        let header = ["x up to", "lowest", "highest"];
        let mut explanation = Explanation {
            lines: vec![format!(
                "The largest distance |y − φx| is {largest_distance:.4}, at ({x}, {y})."
            )],
            tables: vec![Table::new("y − φx above the diagonal", header, rows)],
            ..Explanation::default()
        };
        self.impression.add_to(&mut explanation);
        explanation
    }
}
