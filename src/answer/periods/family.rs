//! The sets with a given largest move, numbered from 0 so that threads and shards can share them out.
//!
//! They are in the order of the binary numbers whose bit `s - 1` is the move `s`, which is called
//! colexicographic. With largest move 3 that is {3}, {1, 3}, {2, 3}, {1, 2, 3}. The sets of one size
//! keep that order, but are numbered without gaps.

use crate::base::bits::ones;
use crate::base::error::{Remedy, Setting};
use crate::game::MAX_MOVES;
use crate::{Error, Result};

impl Setting {
    pub(crate) const LARGEST_MOVE: Self = Self::new("max_move", "the largest move");
    pub(crate) const SET_SIZE: Self = Self::new("size", "the size of the sets");
}

#[derive(Clone, Copy, Debug)]
pub struct SetFamily {
    pub largest_move: u64,
    /// The number of moves in each set, if the family has one size only.
    pub size: Option<u64>,
    /// The number of sets.
    pub count: u64,
}

impl SetFamily {
    pub fn new(largest_move: u64, size: Option<u64>) -> Result<Self> {
        if largest_move == 0 {
            return Err(Error::invalid("0 is no move, since moves start at 1")
                .advise(Remedy::Raise(Setting::LARGEST_MOVE)));
        }
        let most_moves = largest_move.min(MAX_MOVES as u64);
        // Each set has the largest move, and a choice of the smaller ones.
        let count = match size {
            None => (largest_move <= 64).then(|| 1 << (largest_move - 1)),
            Some(size) if (1..=most_moves).contains(&size) => binomial(largest_move - 1, size - 1),
            Some(size) => {
                let fault = format!(
                    "there is no set of {size} moves to try, since these sets have from 1 to {most_moves}"
                );
                let mend = if size == 0 { Remedy::Raise } else { Remedy::Lower };
                return Err(Error::invalid(fault).advise(mend(Setting::SET_SIZE)));
            }
        };
        let count = count.ok_or_else(|| {
            Error::past_limit("the sets are too many to number: their count", u64::MAX)
                .advise(Remedy::Lower(Setting::LARGEST_MOVE))
                .advise(Remedy::Give("a small size", Setting::SET_SIZE, "3"))
        })?;
        Ok(Self { largest_move, size, count })
    }

    /// The number of moves in the family's largest set.
    pub fn most_moves(&self) -> u64 {
        self.size.unwrap_or(self.largest_move)
    }

    /// Replaces `moves` with those of set `number`, ascending.
    pub fn write_set(&self, number: u64, moves: &mut Vec<u64>) {
        debug_assert!(number < self.count);
        moves.clear();
        moves.reserve_exact(self.most_moves() as usize);
        match self.size {
            None => moves.extend(ones(number).map(|bit| bit as u64 + 1)),
            Some(size) => write_combination(number, size - 1, self.largest_move - 1, moves),
        }
        moves.push(self.largest_move);
    }
}

/// Fills the empty `moves` with choice `number` of `size` moves out of 1 to `most`, ascending.
///
/// The C(c, k) choices of `k` moves from 1 to `c` come before any that has a larger move. So the top
/// move of choice `number` is `c + 1` for the largest `c` with C(c, k) ≤ `number`, and the rest are
/// choice `number - C(c, k)` of `k - 1` moves. Choice 4 of two moves has top move 4, since C(3, 2) = 3
/// and C(4, 2) = 6. The rest is choice 1 of one move, which is 2.
fn write_combination(mut number: u64, size: u64, mut most: u64, moves: &mut Vec<u64>) {
    for k in (1..=size).rev() {
        // A binary search, in which `earlier` = C(low, k) ≤ `number` < C(high, k).
        let mut low = k - 1;
        let mut high = most;
        let mut earlier = 0;
        while high - low > 1 {
            let middle = low.midpoint(high);
            match binomial(middle, k).filter(|&choices| choices <= number) {
                Some(choices) => (low, earlier) = (middle, choices),
                None => high = middle,
            }
        }
        moves.push(low + 1);
        most = low;
        number -= earlier;
    }
    debug_assert_eq!(number, 0);
    moves.reverse();
}

/// C(n, k) for `k ≤ n`, if it is under 2^64.
fn binomial(n: u64, k: u64) -> Option<u64> {
    // Each partial product is C(n, i + 1), so each division is exact.
    (0..k.min(n - k)).try_fold(1, |product: u64, i| {
        u64::try_from(u128::from(product) * u128::from(n - i) / u128::from(i + 1)).ok()
    })
}
