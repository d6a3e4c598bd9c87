//! A bitmap with zeros on both sides, so that a shifted tile can be read without clipping.
//!
//! Slot `s` is bit `s % 64` of word `s / 64`. Invariant: the guards are zero whenever they are read.

use super::simd::vectorized;
use super::{TILE_SLOTS, TILE_WORDS, Tile};
use std::ops::Range;

/// Zero words on each side of a [`Bitmap`]: a tile, and a cache line for the carry.
pub const GUARD_WORDS: usize = TILE_WORDS + 8;

/// Bits in words, least significant first, between two guards of zeros.
#[derive(Clone, Debug)]
pub struct Bitmap(Vec<u64>);

impl Bitmap {
    pub fn zeroed(words: usize) -> Self {
        Self(vec![0; words + 2 * GUARD_WORDS])
    }

    /// The memory that a bitmap of `slots` bits takes.
    pub fn bytes_for(slots: usize) -> usize {
        8 * (slots.div_ceil(64) + 2 * GUARD_WORDS)
    }

    /// A bitmap of `slots` bits, in which the `members` are set. They must ascend.
    pub fn of(slots: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut bitmap = Self::zeroed(slots.div_ceil(64));
        let words = bitmap.words_mut();
        // Keeping the last word in a register spares each member a wait for the store before it.
        let mut at = 0;
        let mut word = 0;
        for slot in members {
            debug_assert!(at <= slot / 64);
            word = if slot / 64 == at { word } else { 0 } | 1 << (slot % 64);
            at = slot / 64;
            words[at] = word;
        }
        bitmap
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.0[GUARD_WORDS..self.0.len() - GUARD_WORDS]
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64] {
        let end = self.0.len() - GUARD_WORDS;
        &mut self.0[GUARD_WORDS..end]
    }

    #[inline(always)]
    pub fn tile(&self, tile: usize) -> &Tile {
        &self.words().as_chunks().0[tile]
    }

    /// The words with both guards: word `w` is at `w + GUARD_WORDS`.
    #[inline(always)]
    pub fn guarded(&self) -> &[u64] {
        &self.0
    }

    #[inline(always)]
    pub fn guarded_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }

    /// The set bits of some tiles, given how many each tile has.
    pub fn members(&self, counts: &[u16], tiles: Range<usize>) -> Vec<u32> {
        let total = counts[tiles.clone()].iter().map(|&count| usize::from(count)).sum();
        let mut members = Vec::with_capacity(total);
        for tile in tiles.filter(|&tile| counts[tile] > 0) {
            for_each_one(self.tile(tile), |slot| members.push((tile * TILE_SLOTS + slot) as u32));
        }
        members
    }

    /// Sets bit `slot + offset` of `words` for each set bit, where there is such a bit.
    pub fn or_into(&self, words: &mut [u64], offset: i64) {
        // With an offset of 70, target word `w` takes source word `w − 1` moved up by 6 bits, and
        // the top 6 bits of the source word below that. So the bits reach one more word than there
        // are in the source, and the first and last target words read from the guards.
        let word_offset = offset.div_euclid(64);
        let shift = offset.rem_euclid(64) as u32;
        let first = word_offset.max(0);
        let end = (word_offset + self.words().len() as i64 + 1).min(words.len() as i64);
        if first < end {
            let source = &self.0[(GUARD_WORDS as i64 + first - word_offset - 1) as usize..];
            let target = &mut words[first as usize..end as usize];
            vectorized!(
                for ((word, &low), &high) in target.iter_mut().zip(source).zip(&source[1..]) {
                    *word |= shifted(low, high, shift);
                }
            );
        }
    }

    /// XORs the bits of `slots` into `words`, the first of them into bit `to`.
    pub fn xor_into(&self, slots: Range<usize>, words: &mut [u64], to: usize) {
        debug_assert!(!slots.is_empty() && slots.end <= 64 * self.words().len());
        let end = to + slots.len();
        let target = &mut words[to / 64..end.div_ceil(64)];
        // Whole words are XORed in, starting from this bit of the guarded words.
        let from = 64 * GUARD_WORDS + slots.start - to % 64;
        let source = &self.0[(from - 1) / 64..];
        let shift = from.wrapping_neg() as u32 % 64;
        vectorized!(for ((word, &low), &high) in target.iter_mut().zip(source).zip(&source[1..]) {
            *word ^= shifted(low, high, shift);
        });
        // A second XOR takes back the bits that lie before `to`, and from `end` on.
        let last = target.len() - 1;
        target[0] ^= shifted(source[0], source[1], shift) & !(!0 << (to % 64));
        target[last] ^= shifted(source[last], source[last + 1], shift) & (!1 << ((end - 1) % 64));
    }
}

/// Calls `visit` with the slot of each set bit of a tile, ascending.
#[inline(always)]
pub fn for_each_one(tile: &Tile, mut visit: impl FnMut(usize)) {
    // Finding the words that have bits first spares a mispredicted branch for each.
    vectorized!(for (run, words) in tile.as_chunks::<64>().0.iter().enumerate() {
        let occupied = (0..64).fold(0, |mask, at| mask | u64::from(words[at] != 0) << at);
        for at in ones(occupied) {
            ones(words[at]).for_each(|bit| visit((run * 64 + at) * 64 + bit));
        }
    });
}

/// The word that `high` becomes when the bits move up by `shift` (under 64), with `low` below it.
#[inline(always)]
pub fn shifted(low: u64, high: u64, shift: u32) -> u64 {
    // Two shifts of `low`, since one by `64 − shift` would overflow where `shift` is 0.
    (high << shift) | ((low >> 1) >> (63 - shift))
}

#[inline(always)]
pub fn count_ones(words: &[u64]) -> u64 {
    words.iter().map(|word| u64::from(word.count_ones())).sum()
}

/// Sets the bits of `slots`, as far as there are `words`.
pub fn fill(words: &mut [u64], slots: Range<usize>) {
    for at in slots.start / 64..slots.end.div_ceil(64).min(words.len()) {
        words[at] |= mask_of(&slots, at);
    }
}

/// The bits of word number `at` whose slots are among `slots`.
pub fn mask_of(slots: &Range<usize>, at: usize) -> u64 {
    let under = |slot: usize| !u64::MAX.unbounded_shl(slot.saturating_sub(at * 64).min(64) as u32);
    under(slots.end) & !under(slots.start)
}

/// Whether every bit is set. It tests 32 words at a time, which vectorizes and still ends early.
#[inline(always)]
pub fn is_full(words: &[u64]) -> bool {
    words.chunks(32).all(|run| run.iter().fold(!0, |all, word| all & word) == !0)
}

/// The places of the set bits, ascending.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// The heaps of the set bits in the `words` of a plane whose slot 0 is the heap `first`.
pub fn heaps_of(words: impl Iterator<Item = u64>, first: u64) -> impl Iterator<Item = u64> {
    let slots = words.enumerate().flat_map(|(at, word)| ones(word).map(move |bit| 64 * at + bit));
    slots.map(move |slot| first + 2 * slot as u64)
}
