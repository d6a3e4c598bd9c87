//! Moves that take from both heaps, in amounts that depend on the position.

use crate::boards::two_heap::Position;
use crate::game::Surd;
use std::ops::RangeInclusive;

/// Which positive amounts `(i, j)` a move may take from `(x, y)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VaryingMoves {
    /// Equal amounts that leave at least this in each heap.
    EqualLeaving(u64),
    /// Equal amounts that empty no heap, and raise ⌊larger / smaller⌋ by at most `rise`.
    EqualKeepingRatio { rise: u64 },
    /// Amounts that are congruent modulo this.
    Congruent(u64),
    /// Amounts that differ by less than ⌊β⌋; but none while a heap is some ⌊nβ⌋.
    Beatty { beta: Surd },
    /// Amounts of which the larger heap's exceeds the smaller heap's by less than `f`. If the
    /// smaller heap is ⌊nα⌋, `f` is the `n`-th step of ⌊nβ⌋ less that of ⌊nα⌋; otherwise it is 1.
    Relaxed { alpha: Surd, beta: Surd },
}

/// The positive amounts `(i, j)` that [`VaryingMoves`] allow at one position.
pub struct AllowedAmounts {
    /// The range of `j − i`.
    pub differences: RangeInclusive<i64>,
    /// A number that must divide `j − i`.
    modulus: i64,
    /// The largest `i`. With 0 there is no move.
    pub most_from_x: u64,
}

impl VaryingMoves {
    pub fn at(self, (x, y): Position) -> AllowedAmounts {
        let (smaller, larger) = (x.min(y), x.max(y));
        let differing_by = |differences| AllowedAmounts { differences, modulus: 1, most_from_x: x };
        let equal_leaving = |least| AllowedAmounts {
            most_from_x: smaller.saturating_sub(least),
            ..differing_by(0..=0)
        };
        match self {
            Self::EqualLeaving(least) => equal_leaving(least),
            Self::EqualKeepingRatio { rise } => {
                // Equal amounts keep the gap, and ⌊larger / smaller⌋ is 1 + ⌊gap / smaller⌋. For
                // that quotient to stay at most q, the smaller heap must stay over gap / (q + 1).
                let gap = larger - smaller;
                let highest_quotient = gap / smaller.max(1) + rise;
                equal_leaving(gap / (highest_quotient + 1) + 1)
            }
            Self::Congruent(modulus) => {
                AllowedAmounts { modulus: modulus as i64, ..differing_by(i64::MIN..=i64::MAX) }
            }
            Self::Beatty { beta } if beta.index(x).or_else(|| beta.index(y)).is_some() => {
                AllowedAmounts { most_from_x: 0, ..differing_by(0..=0) }
            }
            Self::Beatty { beta } => {
                let most = beta.floor(1) as i64 - 1;
                differing_by(-most..=most)
            }
            Self::Relaxed { alpha, beta } => {
                let step = |surd: Surd, n| (surd.floor(n) - surd.floor(n - 1)) as i64;
                let f = alpha.index(smaller).map_or(1, |n| step(beta, n) - step(alpha, n));
                // With equal heaps either is the smaller, and the two choices give mirror images.
                differing_by(if x <= y { i64::MIN..=f - 1 } else { 1 - f..=i64::MAX })
            }
        }
    }

    /// How many diagonals on either side of a cold position these moves can make hot, as far as
    /// that raises later cold positions. For congruences it is the modulus.
    pub fn width(self) -> u64 {
        match self {
            Self::EqualLeaving(_) | Self::EqualKeepingRatio { .. } => 1,
            Self::Congruent(modulus) => modulus,
            Self::Beatty { beta } | Self::Relaxed { beta, .. } => beta.floor(1) + 1,
        }
    }
}

impl AllowedAmounts {
    pub fn contains(&self, (i, j): Position) -> bool {
        let difference = j as i64 - i as i64;
        (1..=self.most_from_x).contains(&i)
            && j > 0
            && self.differences.contains(&difference)
            && (self.modulus == 1 || difference % self.modulus == 0)
    }
}
