//! The window of any finite game, in a ring of cells with one for each heap.
//!
//! The search compares two windows at every step, which would cost as much as they are long. So each
//! window keeps a rolling hash: with values `x, y, z` from oldest to newest it is `x B² + y B + z`, and
//! a step to `y, z, w` multiplies it by `B`, adds `w` and takes away `x B³`. Windows with equal hashes
//! are compared in full, so the hash is no part of the proof.

use super::brent::ValueWindow;
use std::num::Wrapping;

/// The `B` of the hash: an odd number with well-mixed bits.
const HASH_BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// The ring of an [`OutcomeTape`] spans the window, and as many heaps ahead of it.
const OUTCOME_SPAN: u64 = 2;
const NIM_SPAN: u64 = 1;

/// The size of an [`OutcomeTape`], if it can be addressed.
pub fn outcome_bytes(largest_move: u64) -> Option<u64> {
    ring_bytes::<u8>(largest_move, OUTCOME_SPAN)
}

/// The size of a [`NimTape`], if it can be addressed.
pub fn nim_bytes(largest_move: u64) -> Option<u64> {
    ring_bytes::<u32>(largest_move, NIM_SPAN)
}

fn ring_bytes<T>(largest_move: u64, span: u64) -> Option<u64> {
    let bytes = ring_cells(largest_move, span)?.checked_mul(size_of::<T>() as u64)?;
    isize::try_from(bytes).is_ok().then_some(bytes)
}

/// Room for `span` windows and the next heap. It is a power of two, so that a mask wraps an index.
fn ring_cells(largest_move: u64, span: u64) -> Option<u64> {
    largest_move.checked_mul(span)?.checked_add(1)?.checked_next_power_of_two()
}

/// A ring of values, in which 0 is the blank.
#[derive(Clone)]
struct Ring<T> {
    cells: Vec<T>,
    /// The next heap. It wraps, as the ring does.
    heap: usize,
    /// The length of the window, which is the largest move.
    width: usize,
    hash: u64,
    /// The weight in the hash of the value that is leaving: `HASH_BASE` to the power `width`.
    leaving_weight: u64,
}

impl<T: Copy + Default + Into<u64>> Ring<T> {
    fn blank(moves: &[u64], span: u64) -> Self {
        let largest_move = moves[moves.len() - 1];
        let cells = ring_cells(largest_move, span).expect("the window was found to fit");
        let width = largest_move as usize;
        Self {
            cells: vec![T::default(); cells as usize],
            heap: 0,
            width,
            hash: 0,
            leaving_weight: num_traits::pow(Wrapping(HASH_BASE), width).0,
        }
    }

    /// The value of the heap `distance` before the next one.
    #[inline(always)]
    fn behind(&self, distance: usize) -> T {
        self.cells[self.heap.wrapping_sub(distance) & (self.cells.len() - 1)]
    }

    /// The cell of the heap `distance` after the next one.
    #[inline(always)]
    fn ahead(&mut self, distance: usize) -> &mut T {
        let index = self.heap.wrapping_add(distance) & (self.cells.len() - 1);
        &mut self.cells[index]
    }

    /// Gives the next heap its value, and moves on.
    #[inline(always)]
    fn push(&mut self, value: T) {
        let leaving = self.leaving_weight.wrapping_mul(self.behind(self.width).into());
        let change = value.into().wrapping_sub(leaving);
        self.hash = self.hash.wrapping_mul(HASH_BASE).wrapping_add(change);
        *self.ahead(0) = value;
        self.heap = self.heap.wrapping_add(1);
    }

    #[inline(always)]
    fn has_same_window(&self, other: &Self) -> bool {
        self.hash == other.hash
            && (1..=self.width).all(|back| self.behind(back).into() == other.behind(back).into())
    }
}

/// The outcomes, found as in a sieve: each cold heap marks the later heaps that can move to it.
///
/// Behind the next heap, 1 means cold. From the next heap on, 1 means marked, and so not cold.
#[derive(Clone)]
pub struct OutcomeTape<'a> {
    ring: Ring<u8>,
    moves: &'a [u64],
}

impl<'a> OutcomeTape<'a> {
    pub fn new(moves: &'a [u64]) -> Self {
        Self { ring: Ring::blank(moves, OUTCOME_SPAN), moves }
    }
}

impl ValueWindow for OutcomeTape<'_> {
    #[inline(always)]
    fn step(&mut self) {
        let is_cold = *self.ring.ahead(0) == 0;
        self.give(is_cold);
    }

    #[inline(always)]
    fn give(&mut self, is_cold: bool) {
        // The cell that comes within reach of the largest move still holds an old heap's outcome.
        *self.ring.ahead(self.ring.width) = 0;
        if is_cold {
            for &amount in self.moves {
                *self.ring.ahead(amount as usize) = 1;
            }
        }
        self.ring.push(is_cold.into());
    }
}

impl PartialEq for OutcomeTape<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.ring.has_same_window(&other.ring)
    }
}

/// The nim-values. A cell holds a value plus 1, since 0 is the blank.
#[derive(Clone)]
pub struct NimTape<'a> {
    ring: Ring<u32>,
    moves: &'a [u64],
    /// Which cell values a move leads to, for sets too large to keep that in a word.
    reached: Vec<bool>,
}

impl<'a> NimTape<'a> {
    pub fn new(moves: &'a [u64]) -> Self {
        // No nim-value exceeds the number of moves.
        Self { ring: Ring::blank(moves, NIM_SPAN), moves, reached: vec![false; moves.len() + 2] }
    }
}

impl ValueWindow for NimTape<'_> {
    #[inline(always)]
    fn step(&mut self) {
        let options = self.moves.iter().map(|&amount| self.ring.behind(amount as usize));
        // The blank always counts as reached, so the least cell value that is not is at least 1.
        let least_unreached = if self.reached.len() <= u64::BITS as usize {
            options.fold(1u64, |reached, cell| reached | 1 << cell).trailing_ones()
        } else {
            self.reached.fill(false);
            options.for_each(|cell| self.reached[cell as usize] = true);
            1 + self.reached[1..].iter().take_while(|&&reached| reached).count() as u32
        };
        self.ring.push(least_unreached);
    }

    fn give(&mut self, is_cold: bool) {
        self.ring.push(is_cold.into());
    }
}

impl PartialEq for NimTape<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.ring.has_same_window(&other.ring)
    }
}
