//! Cold positions of Whinihan's game, in which taking `t` sets the limit on the next move to `2t`.
//!
//! A higher limit only adds moves. So the outcomes of some heaps under all limits follow from one
//! number, their *threshold*: the least removal that wins. They are cold under any limit below it.
//! Taking `t` wins if it leaves heaps whose threshold is over `2t`.
//!
//! Heap 0 has no winning removal, and heaps 1, 2 and 3 have the thresholds 1, 2 and 3. From heap 4,
//! taking 1 leaves the threshold 3, which is over 2. So its threshold is 1.

use super::{Board, ColdEngine};
use crate::Result;
use crate::boards::two_heap::rules::Doubling;

/// The threshold where no removal wins.
const NEVER: u64 = u64::MAX;

pub struct Thresholds {
    doubling: Doubling,
    bound: u64,
    /// By heap; with two heaps, that of `(x, y)` is at `x × (bound + 1) + y`.
    thresholds: Vec<u64>,
    cold_rows: Vec<u64>,
}

/// The threshold of the next single heap, given those of all the heaps under it.
pub fn next_threshold(thresholds: &[u64]) -> u64 {
    let mut removals = (1..).zip(thresholds.iter().rev());
    removals.find(|&(taken, &left)| left > 2 * taken).map_or(NEVER, |(taken, _)| taken)
}

impl Thresholds {
    pub fn new(doubling: Doubling, board: &Board) -> Result<Self> {
        let side = board.bound as f64 + 1.0;
        let count = match doubling {
            Doubling::OneHeap => side,
            Doubling::TwoHeaps { .. } => side * side,
        };
        // Beside the thresholds there are two copies of a column's cold rows.
        board.require_room(8.0 * (count + 2.0 * side))?;
        let thresholds = Vec::with_capacity(count as usize);
        Ok(Self { doubling, bound: board.bound, thresholds, cold_rows: Vec::new() })
    }

    /// The threshold of `(x, y)`, which must be the next position.
    fn of_two_heaps(&self, x: u64, y: u64) -> u64 {
        let side = self.bound as usize + 1;
        let here = self.thresholds.len();
        debug_assert_eq!(here, x as usize * side + y as usize);
        // Taking 1 from x goes back a whole column in the table, and from y one place.
        let wins = |taken: u64, heap: u64, places: usize| {
            taken <= heap && self.thresholds[here - taken as usize * places] > 2 * taken
        };
        (1..=x.max(y)).find(|&taken| wins(taken, x, side) || wins(taken, y, 1)).unwrap_or(NEVER)
    }
}

impl ColdEngine for Thresholds {
    fn cold_rows(&mut self, x: u64) -> &[u64] {
        self.cold_rows.clear();
        match self.doubling {
            Doubling::OneHeap => {
                let threshold = next_threshold(&self.thresholds);
                self.thresholds.push(threshold);
                self.cold_rows.extend(0..threshold.min(self.bound + 1));
            }
            Doubling::TwoHeaps { first_limit } => {
                for y in 0..=self.bound {
                    let threshold = self.of_two_heaps(x, y);
                    self.thresholds.push(threshold);
                    self.cold_rows.extend((first_limit < threshold).then_some(y));
                }
            }
        }
        &self.cold_rows
    }
}
