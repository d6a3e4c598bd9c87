//! The nim classes that are shifted copies of the cold heaps, and so are neither solved nor stored.
//!
//! **Theorem.** If 1 to `k` are all moves, then for `j ≤ k` heap `h` has nim-value `j` exactly when
//! `h − j` is cold. `docs/algorithms.md` has the proof. In the Fibonacci game `k` is 3: heap 10 is
//! cold, so heaps 11, 12 and 13 have the values 1, 2 and 3.
//!
//! Two cold heaps therefore lie more than `k` apart. Everything that relies on the theorem is here.

use super::Game;
use crate::base::bits::{Plane, Stretch, fill, slot_range};
use std::ops::{Range, RangeInclusive};

/// With more shifted classes than this, marking a range after each cold heap is quicker than ORing in
/// a copy of all cold heaps for each class.
const MOST_COPIES: u32 = 32;

/// The classes 1 to `k` of a game. There are none if 1 is no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShiftedClasses {
    k: u32,
}

/// Where the heaps of one nim-value come from: each member of a stored `class`, plus `shift`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoredAs {
    pub class: u32,
    pub shift: u64,
}

impl Game {
    pub(crate) fn shifted_classes(&self) -> ShiftedClasses {
        // How many of the first moves are 1, 2, 3, … without a gap.
        let leading = |moves: &[u64]| {
            moves.iter().zip(1..).take_while(|&(&amount, nth)| amount == nth).count()
        };
        // The theorem holds for any lower `k` too. Stores depend on this one, so it must not change.
        let k = || self.finite_moves().map_or_else(|| leading(&self.moves(0..64)), leading);
        *self.shifted_classes.get_or_init(|| ShiftedClasses { k: k() as u32 })
    }
}

impl ShiftedClasses {
    /// The classes 1 to `k`.
    pub fn up_to(k: u32) -> Self {
        Self { k }
    }

    pub fn count(self) -> u32 {
        self.k
    }

    /// The nim-values that follow from the cold heaps alone, 0 included. Each first occurs at the
    /// heap of the same number, since heap 0 is cold.
    pub fn values(self) -> RangeInclusive<u32> {
        0..=self.k
    }

    /// The lowest class above 0 that must be solved and stored.
    pub fn first_stored(self) -> u32 {
        self.k + 1
    }

    pub fn stored_as(self, value: u32) -> StoredAs {
        match value <= self.k {
            true => StoredAs { class: 0, shift: value.into() },
            false => StoredAs { class: value, shift: 0 },
        }
    }

    /// The nim-value of `heap` if it follows from `cold`, the last cold heap up to it.
    pub fn value(self, heap: u64, cold: u64) -> Option<u32> {
        u32::try_from(heap - cold).ok().filter(|&distance| distance <= self.k)
    }

    /// The heaps whose nim-value follows from the heap `cold` being cold.
    pub fn heaps_after(self, cold: u64) -> Range<u64> {
        cold..cold + u64::from(self.k) + 1
    }

    /// The heaps that, if cold, give a value to one of `heaps`.
    pub fn sources_of(self, heaps: &Range<u64>) -> Range<u64> {
        heaps.start.saturating_sub(self.k.into())..heaps.end
    }

    /// Sets the bits of the heaps whose value follows from a heap in `cold`, which has this `parity`.
    /// `planes` has the even and the odd heaps from `start` on.
    pub fn mark(self, cold: &Stretch, parity: usize, start: u64, planes: &mut [Vec<u64>; 2]) {
        let origin = 2 * cold.first_slot + parity as u64;
        if self.k > MOST_COPIES {
            return self.mark_by_member(&cold.plane, origin, start, planes);
        }
        for shift in self.values() {
            // Slot 0 of the plane is this many heaps past `start`, once shifted. An odd cold
            // heap shifted by 3 is 4 past its slot's even heap: 2 slots up, in the even plane.
            let offset = origin as i64 - start as i64 + i64::from(shift);
            cold.plane.or_into(&mut planes[offset.rem_euclid(2) as usize], offset.div_euclid(2));
        }
    }

    /// Slot 0 of `cold` is the heap `origin`.
    fn mark_by_member(self, cold: &Plane, origin: u64, start: u64, planes: &mut [Vec<u64>; 2]) {
        for &slot in cold.members(0..cold.slots()).iter() {
            let heaps = self.heaps_after(origin + 2 * u64::from(slot));
            for (first_heap, words) in (start..).zip(planes.iter_mut()) {
                fill(words, slot_range(&heaps, first_heap));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_theorem_holds_by_the_plain_solver() {
        for (name, k) in [("fibonacci", 3), ("squares", 1), ("primes", 0), ("1..6,9,20", 6)] {
            let game: Game = name.parse().unwrap();
            let shifted = game.shifted_classes();
            assert_eq!(shifted, ShiftedClasses { k });
            let mut last_cold = 0;
            for (heap, value) in (0..).zip(crate::reference::nim_values(&game.moves(0..5001), 5000))
            {
                last_cold = if value == 0 { heap } else { last_cold };
                assert_eq!(
                    shifted.value(heap, last_cold),
                    (value <= k).then_some(value),
                    "{name}: {heap}"
                );
            }
        }
    }
}
