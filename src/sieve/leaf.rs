//! A leaf of one plane: 1,024 slots, held in vector registers while many moves are applied to them.
//!
//! The vectors are explicit because, given plain loops and AVX-512, the compiler vectorizes over the
//! moves instead of the words, with gathers that take three times as long.

use super::tuning::LEAF_WORDS;
use crate::base::bits::{TILE_SLOTS, TILE_WORDS};
use fearless_simd::{prelude::*, u8x64, u64x8};

const VECTORS: usize = LEAF_WORDS / 8;

#[derive(Clone, Copy)]
pub struct Leaf<S: Simd>([u64x8<S>; VECTORS]);

impl<S: Simd> Leaf<S> {
    /// The leaf at the start of `words`.
    #[inline(always)]
    pub fn load(simd: S, words: &[u64]) -> Self {
        Self::of_bytes(simd, bytemuck::cast_slice(words))
    }

    #[inline(always)]
    fn of_bytes(simd: S, bytes: &[u8]) -> Self {
        let mut leaf = Self::full(simd);
        for (vector, bytes) in leaf.0.iter_mut().zip(bytes[..8 * LEAF_WORDS].as_chunks().0) {
            *vector = u8x64::load_array_ref(simd, bytes).bitcast();
        }
        leaf
    }

    #[inline(always)]
    pub fn full(simd: S) -> Self {
        Self([u64x8::splat(simd, !0); VECTORS])
    }

    #[inline(always)]
    pub fn store(self, words: &mut [u64]) {
        for (vector, words) in self.0.iter().zip(words[..LEAF_WORDS].as_chunks_mut().0) {
            vector.store_array(words);
        }
    }

    #[inline(always)]
    pub fn words(self) -> [u64; LEAF_WORDS] {
        let mut words = [0; LEAF_WORDS];
        self.store(&mut words);
        words
    }

    #[inline(always)]
    pub fn inverse(mut self) -> Self {
        for vector in &mut self.0 {
            *vector = !*vector;
        }
        self
    }

    #[inline(always)]
    pub fn equals(self, other: Self) -> bool {
        let mut differing = self.0[0] ^ other.0[0];
        for at in 1..VECTORS {
            differing |= self.0[at] ^ other.0[at];
        }
        differing.simd_eq(0).all_true()
    }

    #[inline(always)]
    pub fn is_full(self) -> bool {
        self.equals(Self::full(self.0[0].simd))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.inverse().is_full()
    }

    /// As [`Leaf::mark`], but stops once the leaf is full.
    #[inline(always)]
    pub fn mark_until_full(&mut self, members: &[u64], at: usize, offsets: &[u32]) {
        for offsets in offsets.chunks(4) {
            if self.is_full() {
                break;
            }
            self.mark(members, at, offsets);
        }
    }

    /// Marks the leaf, which is at word `at`, with a copy of `members` moved up by each of `offsets`.
    /// They are all under a tile.
    #[inline(always)]
    pub fn mark(&mut self, members: &[u64], at: usize, offsets: &[u32]) {
        let simd = self.0[0].simd;
        // A word, the tile's length before the leaf, and the leaf, which so starts at this byte:
        const LEAF_BYTE: usize = 8 * (TILE_WORDS + 1);
        let recent: &[u64; TILE_WORDS + 1 + LEAF_WORDS] =
            members[at - TILE_WORDS - 1..].first_chunk().expect("the guard covers a tile");
        let bytes: &[u8] = bytemuck::cast_slice(recent);
        for &offset in offsets {
            debug_assert!((offset as usize) < TILE_SLOTS);
            // An offset of 19 is a load from 2 bytes lower, shifted up by 3. The load from 3 bytes
            // lower supplies the 3 bits that this leaves out at the bottom of each word.
            let source = &bytes[LEAF_BYTE - 1 - offset as usize % TILE_SLOTS / 8..];
            let (low, high) = (Self::of_bytes(simd, source), Self::of_bytes(simd, &source[1..]));
            for at in 0..VECTORS {
                self.0[at] |= high.0[at] << (offset % 8) | low.0[at] >> (8 - offset % 8);
            }
        }
    }
}
