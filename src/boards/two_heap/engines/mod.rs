//! Cold positions and nim-values from the rules. This file picks the engine that the rules allow.
//! No engine knows what is claimed about a game.
//!
//! | engine | finds | for |
//! |---|---|---|
//! | `line_sieve.rs` | cold positions | games whose moves leave one cold position in a column |
//! | `line_counters.rs` | cold positions | blocking games, cones and star games, which leave several |
//! | `thresholds.rs` | cold positions | Whinihan's game |
//! | `nim_sweep.rs` | nim-values | games whose moves are rays, jumps and a pass |
//! | `row_periods.rs` | periods of nim-values | Wythoff's game |
//! | `oracle.rs` | cold positions and nim-values | every game, slowly; it judges the others |

mod line_counters;
mod line_sieve;
mod lines;
mod nim_sweep;
mod oracle;
pub mod row_periods;
mod skip_bitset;
#[cfg(test)]
mod tests;
mod thresholds;

pub use skip_bitset::SkipBitset;
pub use thresholds::next_threshold;

use super::Position;
use super::rules::{Ray, TwoHeapRules};
use crate::base::work::require_board_bound;
use crate::{Control, Error, Result};
use line_counters::LineCounters;
use line_sieve::LineSieve;
use nim_sweep::NimSweep;
use oracle::Oracle;
use thresholds::Thresholds;

/// What stands for the nim-value where the rules allow no position.
pub const ILLEGAL: u32 = u32::MAX;

/// How far to solve a game, and with what.
#[derive(Clone)]
pub struct Board {
    /// The last column.
    pub bound: u64,
    /// Whether to use the oracle even where there is a faster engine.
    pub by_oracle: bool,
    pub control: Control,
}

impl Board {
    pub fn new(bound: u64, control: &Control) -> Self {
        Self { bound, by_oracle: false, control: control.clone() }
    }

    /// Refuses work that takes more than the memory.
    pub(super) fn require_room(&self, bytes: f64) -> Result<()> {
        self.control.require_room_for_board(self.bound, bytes)
    }

    /// The same board, for a second engine whose progress would only confuse.
    pub(super) fn unwatched(&self) -> Self {
        Self { control: self.control.unwatched(), ..self.clone() }
    }
}

trait ColdEngine {
    /// The rows of the cold positions in column `x`, ascending. Columns are asked for in order from 0.
    fn cold_rows(&mut self, x: u64) -> &[u64];
}

/// Cold positions in ascending order, solved as they are asked for. Only cancelling gives an error.
pub struct ColdPositions {
    engine: Box<dyn ColdEngine>,
    board: Board,
    /// Whether to leave out the positions with `x > y`.
    upper_half_only: bool,
    next_column: u64,
    /// The rows still to be given of the column before that one, descending.
    waiting: Vec<u64>,
}

impl Iterator for ColdPositions {
    type Item = Result<Position>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        while self.waiting.is_empty() && self.next_column <= self.board.bound {
            let x = self.next_column;
            if let Err(error) = self.board.control.report_board_line(x, self.board.bound) {
                return Some(Err(error));
            }
            let lowest = if self.upper_half_only { x } else { 0 };
            let rows = self.engine.cold_rows(x);
            debug_assert!(rows.is_sorted_by(|a, b| a < b));
            self.waiting.extend(rows.iter().rev().filter(|&&y| y >= lowest));
            self.next_column += 1;
        }
        Some(Ok((self.next_column - 1, self.waiting.pop()?)))
    }
}

/// The columns of a square board in order, each with its nim-values for `y` from 0 to the bound.
pub type NimColumns = Box<dyn Iterator<Item = Result<Vec<u32>>>>;

impl TwoHeapRules {
    /// Every cold position with `x` up to the bound, and `y` too if the game
    /// [has endless columns](Self::has_endless_columns).
    pub fn cold_positions(&self, board: &Board) -> Result<ColdPositions> {
        let rules = self.with_moves_listed(board)?;
        let engine: Box<dyn ColdEngine> = if board.by_oracle {
            Box::new(Oracle::for_cold_positions(&rules, board)?)
        } else if let Some(doubling) = rules.doubling {
            Box::new(Thresholds::new(doubling, board)?)
        } else if rules.blocking.is_some() || rules.cone.is_some() || rules.star_of.is_some() {
            Box::new(LineCounters::new(rules, board)?)
        } else {
            Box::new(LineSieve::new(rules, board)?)
        };
        Ok(ColdPositions {
            engine,
            board: board.clone(),
            upper_half_only: false,
            next_column: 0,
            waiting: Vec::new(),
        })
    }

    /// The cold positions as they are usually listed: in a symmetric game, only those with `x ≤ y`.
    pub fn cold_pairs(&self, board: &Board) -> Result<ColdPositions> {
        Ok(ColdPositions { upper_half_only: self.is_symmetric(), ..self.cold_positions(board)? })
    }

    pub fn nim_columns(&self, board: &Board) -> Result<NimColumns> {
        if !self.has_nim_values() {
            let fault = "a game with blocked moves or declared positions has no nim-values";
            return Err(Error::invalid(fault).advise(crate::boards::two_heap::LIST_COLD_POSITIONS));
        }
        let rules = self.with_moves_listed(board)?;
        let Board { bound, by_oracle, control } = board.clone();
        if by_oracle || rules.varying.is_some() || rules.splits || rules.doubling.is_some() {
            let oracle = Oracle::new(&rules, board, bound)?;
            return Ok(Box::new((0..=bound).map(move |x| Ok(oracle.column(x).collect()))));
        }
        let mut sweep = NimSweep::new(rules, board)?;
        Ok(Box::new((0..=bound).map(move |x| {
            control.report_board_line(x, bound)?;
            Ok(sweep.column(x).to_vec())
        })))
    }

    /// The same rules, with the moves of a star game listed as jumps as far as the board needs them.
    pub fn with_moves_listed(&self, board: &Board) -> Result<Self> {
        // Past the highest bound, even working out an engine's size would overflow.
        require_board_bound(board.bound)?;
        let mut rules = self.clone();
        if let Some(inner) = &self.star_of {
            board.require_room((board.bound as f64).powi(2) * size_of::<Ray>() as f64)?;
            for position in inner.cold_positions(board)? {
                let (x, y) = position?;
                if (x, y) != (0, 0) && y <= board.bound {
                    rules.rays.push(Ray::jump((x, y)));
                }
            }
        }
        Ok(rules)
    }
}
