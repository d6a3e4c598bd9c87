//! Cold positions of games in which a column can have several: a counter for each line, and a look
//! at every position.
//!
//! Each cold option of a position has a *weight*: 1 if the move to it can be blocked, and otherwise
//! the whole blocking number `k`, which is 1 in a game without blocking. A position is hot when its
//! options weigh `k` or more, so counters stop at `k`. For each column in turn:
//!
//! 1. For each ray and each cold position that its first move reaches from this column, add the
//!    weight to the line that begins there, or for a jump to that one row.
//! 2. Go up the rows. A row is cold if its lines and jumps together weigh less than `k`. It then
//!    counts at once for the rays whose first move stays in the column.
//!
//! In Wythoff's game with `k` = 2, (0, 0) is cold. (0, 1) has only that one cold option, so it is
//! cold too. (0, 2) has both as options, and is hot.

use super::lines::{BoardLines, LineNumbers, PlacedRay, RecentColumns};
use super::{Board, ColdEngine};
use crate::Result;
use crate::boards::two_heap::rules::TwoHeapRules;

pub struct LineCounters {
    rules: TwoHeapRules,
    /// The rays whose first move leads to an earlier column.
    leaving_rays: Vec<PlacedRay>,
    /// The rays whose first move takes from `y` alone.
    staying_rays: Vec<PlacedRay>,
    weights: Weights,
    /// The cold rows of the last columns.
    recent: RecentColumns<u64>,
}

/// The weights of the cold options found so far.
struct Weights {
    /// The weight at which a position is hot.
    hot: u32,
    /// One for each step that leads out of its column.
    of_lines: Vec<LineWeights>,
    /// By row of the current column.
    of_jumps: Vec<u32>,
    /// By row of the current column.
    of_upright_rays: Vec<u32>,
    /// The `q` of the upright rays' step `(0, q)`. They all have the same.
    upright_step: Option<usize>,
    /// The weights by row are zero from this row on, so a new column clears no more.
    touched_end: usize,
}

struct LineWeights {
    numbers: LineNumbers,
    weights: Vec<u32>,
    /// The number of the line through row 0 of the current column.
    row_0: usize,
}

impl LineCounters {
    pub fn new(rules: TwoHeapRules, board: &Board) -> Result<Self> {
        let rows = rules.height(board.bound) + 1.0;
        let lines = BoardLines::new(&rules, board.bound, rows as u64);
        board.require_room(size_of::<u32>() as f64 * (lines.count() + 2.0 * rows))?;

        let upright_steps = Vec::from_iter(rules.steps().into_iter().filter(|&(p, _)| p == 0));
        debug_assert!(upright_steps.len() <= 1);
        let weightless = |numbers: LineNumbers| LineWeights {
            weights: vec![0; numbers.count() as usize],
            numbers,
            row_0: 0,
        };
        let weights = Weights {
            hot: rules.blocking.unwrap_or(1),
            of_lines: lines.steps.into_iter().map(weightless).collect(),
            of_jumps: vec![0; rows as usize],
            of_upright_rays: vec![0; rows as usize],
            upright_step: upright_steps.first().map(|&(_, q)| q as usize),
            touched_end: 0,
        };
        let (leaving_rays, staying_rays) = lines.rays.iter().partition(|it| it.ray.first.0 > 0);
        let recent = RecentColumns::new(&rules, board.bound);
        Ok(Self { rules, leaving_rays, staying_rays, weights, recent })
    }
}

impl ColdEngine for LineCounters {
    fn cold_rows(&mut self, x: u64) -> &[u64] {
        let weights = &mut self.weights;
        weights.enter_column(x);
        for placed in &self.leaving_rays {
            for &y in self.recent.before(x, placed.ray.first.0) {
                weights.add_option(placed, y);
            }
        }

        let legal = self.rules.legal_rows(x);
        let last_row = (*legal.end()).min(weights.of_jumps.len() as u64 - 1);
        let mut cold = Vec::new();
        // How many rows in succession the upright rays alone have made hot.
        let mut hot_run = 0;
        for row in *legal.start() as usize..=last_row as usize {
            if let Some(step) = weights.upright_step {
                hot_run = if weights.carry_up(row, step) == weights.hot { hot_run + 1 } else { 0 };
                // Each upright line of the column is hot, and with it every higher row.
                if hot_run == step {
                    break;
                }
            }
            if weights.total(row) < weights.hot {
                cold.push(row as u64);
                self.staying_rays.iter().for_each(|placed| weights.add_option(placed, row as u64));
            }
        }
        *self.recent.at(x) = cold;
        self.recent.at(x)
    }
}

impl Weights {
    fn enter_column(&mut self, x: u64) {
        let touched_end = std::mem::take(&mut self.touched_end);
        self.of_jumps[..touched_end].fill(0);
        self.of_upright_rays[..touched_end].fill(0);
        for lines in &mut self.of_lines {
            lines.row_0 = lines.numbers.at_row_0(x) as usize;
        }
    }

    /// Counts a cold position in `cold_row` that the ray's first move reaches from the current column.
    #[inline]
    fn add_option(&mut self, PlacedRay { ray, step_index }: &PlacedRay, cold_row: u64) {
        let row = (cold_row + ray.first.1) as usize;
        if row >= self.of_jumps.len() {
            return;
        }
        self.touched_end = self.touched_end.max(row + 1);
        let weight = match step_index.map(|index| &mut self.of_lines[index]) {
            Some(lines) => &mut lines.weights[lines.row_0 + row],
            None if ray.step.is_some() => &mut self.of_upright_rays[row],
            None => &mut self.of_jumps[row],
        };
        *weight = self.hot.min(*weight + if ray.blockable { 1 } else { self.hot });
    }

    /// Adds to `row` the options that the upright rays have one `step` below it, and gives the sum.
    #[inline]
    fn carry_up(&mut self, row: usize, step: usize) -> u32 {
        self.touched_end = self.touched_end.max(row + 1);
        let below = row.checked_sub(step).map_or(0, |below| self.of_upright_rays[below]);
        let sum = self.hot.min(self.of_upright_rays[row] + below);
        self.of_upright_rays[row] = sum;
        sum
    }

    #[inline]
    fn total(&self, row: usize) -> u32 {
        let of_lines = self.of_lines.iter().map(|lines| lines.weights[lines.row_0 + row]);
        self.of_jumps[row] + self.of_upright_rays[row] + of_lines.sum::<u32>()
    }
}
