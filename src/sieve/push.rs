//! Solves one tile member by member, for games with many near moves and few members.
//!
//! `near.rs` *pulls*: it applies every near move to every leaf, however few members there are. With
//! the moves 1 to 30,000 a tile has one member, and that is a million shifts too many. This file
//! *pushes*: the lowest open heap is a member, and one shifted copy of a bitmap of the near moves
//! marks every heap of the tile that has a move to it.

use super::tuning::{LEAF_WORDS, PULL_COST, PUSH_COST, PUSH_WORD_COST};
use crate::base::bits::simd::vectorized;
use crate::base::bits::{Bitmap, TILE_SLOTS, TILE_WORDS, Tile, ones, shifted};

/// The near moves, by the parity of the target and then of the source.
pub struct PushedMoves([[Offsets; 2]; 2]);

/// The slots that the near moves span between two planes.
struct Offsets {
    count: usize,
    /// Bit `64 + offset` is set for each. The first and the last word are zero, for the shift.
    bits: Vec<u64>,
}

impl PushedMoves {
    /// `offsets` are ascending and under a tile.
    pub fn new(offsets: &[[Vec<u32>; 2]; 2]) -> Self {
        Self(
            offsets
                .each_ref()
                .map(|by_source| by_source.each_ref().map(|offsets| Offsets::new(offsets))),
        )
    }

    /// Whether pushing should beat pulling in a tile, going by the members of the tile before if
    /// that is in the chunk.
    pub fn is_quicker(&self, is_open: [bool; 2], counts_before: Option<[u16; 2]>) -> bool {
        let (mut pull, mut push) = (0.0, 0.0);
        for source in 0..2 {
            // In a chunk's first tile, one slot in 16 is taken for a member.
            let members = counts_before.map_or(TILE_SLOTS / 16, |counts| counts[source].into());
            if members == 0 && !is_open[source] {
                continue;
            }
            for target in (0..2).filter(|&target| is_open[target]) {
                let offsets = &self.0[target][source];
                pull += (offsets.count * TILE_WORDS / LEAF_WORDS) as f64 * PULL_COST;
                push +=
                    (members + 1) as f64 * (PUSH_COST + offsets.bits.len() as f64 * PUSH_WORD_COST);
            }
        }
        push < pull
    }

    /// As [`NearMoves::solve_tile`](super::near::NearMoves::solve_tile).
    pub fn solve_tile(
        &self,
        members: &mut [Bitmap; 2],
        number: usize,
        marks: [Option<&Tile>; 2],
        in_reach: [bool; 2],
    ) {
        let is_open = marks.map(|marks| marks.is_some());
        let mut marks = marks.map(|marks| *marks.unwrap_or(&[!0; TILE_WORDS]));
        vectorized!({
            for source in (0..2).filter(|&source| in_reach[source]) {
                for (at, &word) in members[source].tile(number - 1).iter().enumerate() {
                    for bit in ones(word) {
                        self.push(
                            &mut marks,
                            is_open,
                            source,
                            at as isize - TILE_WORDS as isize,
                            bit as u32,
                        );
                    }
                }
            }
            for at in 0..TILE_WORDS {
                while marks[0][at] & marks[1][at] != !0 {
                    // Within one slot the even heap is the lower.
                    let parity =
                        usize::from(marks[1][at].trailing_ones() < marks[0][at].trailing_ones());
                    let bit = marks[parity][at].trailing_ones();
                    marks[parity][at] |= 1 << bit;
                    members[parity].words_mut()[number * TILE_WORDS + at] |= 1 << bit;
                    self.push(&mut marks, is_open, parity, at as isize, bit);
                }
            }
        });
    }

    /// Marks from the member at `bit` of the word `at`, which is negative in the tile before.
    #[inline(always)]
    fn push(&self, marks: &mut [Tile; 2], is_open: [bool; 2], source: usize, at: isize, bit: u32) {
        for target in 0..2 {
            let bits = self.0[target][source].bits.get((-at).max(0) as usize..).unwrap_or_default();
            if is_open[target] && bits.len() > 1 {
                for ((word, &low), &high) in
                    marks[target][at.max(0) as usize..].iter_mut().zip(bits).zip(&bits[1..])
                {
                    *word |= shifted(low, high, bit);
                }
            }
        }
    }
}

impl Offsets {
    fn new(offsets: &[u32]) -> Self {
        let mut bits = vec![0; offsets.last().map_or(0, |&last| last as usize / 64 + 3)];
        offsets.iter().for_each(|&offset| bits[offset as usize / 64 + 1] |= 1 << (offset % 64));
        Self { count: offsets.len(), bits }
    }
}
