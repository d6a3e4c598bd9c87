//! The digest: a fingerprint of the heaps up to a bound.
//!
//! Each tile of each plane that has members is hashed together with its place, and the hashes are
//! added up modulo 2^128. A sum depends on no order and no chunk boundary, so two runs agree however
//! they cut their work. The index keeps the running sum, so the digest at any bound needs one chunk.

use crate::Track;
use crate::base::bits::{Block, Plane, TILE_HEAPS};
use bytemuck::{Pod, Zeroable, cast_slice};
use xxhash_rust::xxh3::xxh3_128;

/// What the index adds up over a range of heaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Tally {
    /// The even members and the odd, heap 0 included.
    pub counts: [u64; 2],
    /// The sum of the hashes of the tiles, low word first.
    sum: [u64; 2],
}

/// The low word and the high.
fn halves(value: u128) -> [u64; 2] {
    [value as u64, (value >> 64) as u64]
}

fn from_halves([low, high]: [u64; 2]) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

impl Tally {
    /// One plane of a class, in the chunk that starts at heap `start`.
    pub fn of_plane(class: u32, parity: usize, start: u64, plane: &Plane) -> Self {
        debug_assert!(parity < 2 && start.is_multiple_of(TILE_HEAPS));
        let plane_number = 2 * u64::from(class) + parity as u64;
        let mut sum = 0u128;
        plane.for_each_tile(|within_chunk, tile| {
            let [low, high] = halves(xxh3_128(cast_slice(tile)));
            let tile_number = start / TILE_HEAPS + within_chunk as u64;
            sum = sum.wrapping_add(xxh3_128(cast_slice(&[low, high, tile_number, plane_number])));
        });
        let mut counts = [0; 2];
        counts[parity] = plane.count();
        Self { counts, sum: halves(sum) }
    }

    /// A plane of `count` members, whose [`Tally::sum_bytes`] were stored.
    pub fn stated(parity: usize, count: u64, sum_bytes: [u8; 16]) -> Self {
        let mut counts = [0; 2];
        counts[parity] = count;
        Self { counts, sum: bytemuck::cast(sum_bytes) }
    }

    pub fn sum_bytes(&self) -> [u8; 16] {
        bytemuck::cast(self.sum)
    }

    pub fn of_block(class: u32, block: &Block) -> Self {
        let [even, odd] =
            [0, 1].map(|parity| Self::of_plane(class, parity, block.start, &block.planes[parity]));
        even + odd
    }

    /// The digest of the heaps up to `bound`, whose tally this is. For the nim track, the tally must
    /// include the cold heaps.
    pub fn digest(&self, bound: u64, track: Track) -> String {
        let [low, high] = self.sum;
        format!("{:032x}", xxh3_128(cast_slice(&[low, high, bound, track as u64])))
    }
}

impl std::ops::Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            counts: [0, 1].map(|parity| self.counts[parity].wrapping_add(other.counts[parity])),
            sum: halves(from_halves(self.sum).wrapping_add(from_halves(other.sum))),
        }
    }
}
