//! Where the rows of a table start.

use crate::Game;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The heaps at which rows start, ascending, but for heap 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowStarts(pub Vec<u64>);

impl RowStarts {
    pub fn decades() -> Self {
        Self::after_powers(10)
    }

    pub fn after_powers(base: u64) -> Self {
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
        [interval.start, interval.end]
            .iter()
            .all(|heap| *heap == 0 || self.0.binary_search(heap).is_ok())
    }
}
