//! The window of a game with moves up to 64, in machine words.
//!
//! The moves are a mask, in which bit `s - 1` is the move `s`. Word `v` has bit `s - 1` set if the heap
//! `s` before the next one has nim-value `v`. So the next heap can move to value `v` exactly when word
//! `v` meets the mask, and its own value is the first `v` for which it does not. With the moves 1 and 3
//! the mask is `101`. If word 0 is `010`, no move leads to a cold heap, so the next heap is cold.
//!
//! One word gives the outcomes. As many words as moves give the nim-values: the only value left over is
//! the highest possible, which like a blank never raises a later value, and so needs no bit.

use super::brent::ValueWindow;

/// A word for each of the first `N` nim-values.
#[derive(Clone)]
pub struct WordWindow<const N: usize> {
    words: [u64; N],
    move_mask: u64,
    /// The bits of the heaps within the largest move. Older ones are left to be shifted out.
    window_mask: u64,
}

impl<const N: usize> WordWindow<N> {
    pub fn new(moves: &[u64]) -> Self {
        debug_assert!(!moves.is_empty() && moves.iter().all(|amount| (1..=64).contains(amount)));
        let move_mask = moves.iter().fold(0u64, |mask, amount| mask | 1 << (amount - 1));
        Self { words: [0; N], move_mask, window_mask: u64::MAX >> move_mask.leading_zeros() }
    }
}

impl<const N: usize> ValueWindow for WordWindow<N> {
    #[inline(always)]
    fn step(&mut self) {
        // The flags are 0 or 1, which keeps branches out of the loop.
        let mut lacks_value = 1;
        for word in &mut self.words {
            let takes_this_value = lacks_value & u64::from(*word & self.move_mask == 0);
            lacks_value ^= takes_this_value;
            *word = *word << 1 | takes_this_value;
        }
    }

    fn give(&mut self, is_cold: bool) {
        self.words.iter_mut().for_each(|word| *word <<= 1);
        self.words[0] |= u64::from(is_cold);
    }
}

impl<const N: usize> PartialEq for WordWindow<N> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.words.iter().zip(&other.words).all(|(a, b)| (a ^ b) & self.window_mask == 0)
    }
}
