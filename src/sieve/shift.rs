//! The shifted OR: a copy of a bit pattern is moved up by each of some amounts, and ORed into the
//! target. Loads from the L2 cache bound its speed.
//!
//! The target is worked a tile at a time, so that it stays in the L1 cache:
//!
//! 1. Find the amounts that bring some of the pattern onto the tile.
//! 2. Apply them in batches. A load can start at any byte, so only the amount modulo 8 needs a real
//!    shift. OR commutes with a shift, so the copies of a large batch are grouped by that remainder,
//!    and each group is ORed together and then shifted once.
//! 3. Between batches, count the open slots. When few are left, test each by itself instead.
//!
//! A bitmap has a tile of zeros on each side, its *guards*, so a copy may hang over either end. A
//! *start* below is the bit of the guarded pattern that lands on the first slot of the tile.

use super::tuning::{FIRST_BATCH, PROBE_SLOTS, THICK_SLOTS};
use crate::base::bits::simd::vectorized;
use crate::base::bits::{Bitmap, GUARD_WORDS, TILE_SLOTS, TILE_WORDS, Tile, ones};
use fearless_simd::{prelude::*, u8x32, u64x4};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

/// The most copies between two counts of the open slots.
const BATCH: usize = 128;
/// With more copies than this in a batch, grouping them pays.
const UNGROUPED: usize = 8;
/// A tile and one more vector, for the bits that the last shift brings in.
const GATHERED: usize = TILE_WORDS + 4;

/// The OR of one group, before its shift. It is aligned so that no store spans two cache lines.
#[repr(align(64))]
struct Gathered([u64; GATHERED]);

/// The bits that are copied.
pub struct Pattern<'a> {
    pub bitmap: &'a Bitmap,
    /// How many bits each tile has, if that is known. Copies of empty tiles are then left out.
    pub counts: Option<&'a [u16]>,
    /// The bits that must be copied. Others may be.
    pub extent: Range<u64>,
}

/// When to stop before every copy is made.
pub struct Limit<'a> {
    /// Of the amounts that reach a tile, only this many are applied to it.
    pub most_copies: usize,
    pub cancelled: &'a AtomicBool,
}

/// Sets bit `x` of `target` where bit `x + base − amount` of the pattern is set, for each of the
/// ascending `amounts`.
pub fn shift(target: &mut [u64], pattern: &Pattern, amounts: &[u64], base: i64, limit: Limit) {
    debug_assert!(target.len().is_multiple_of(TILE_WORDS) && amounts.is_sorted());
    let (Some(&least), Some(&largest)) = (amounts.first(), amounts.last()) else { return };
    let extent = pattern.extent.start as i64..pattern.extent.end as i64;
    // x = bit + amount − base, so only these tiles can change.
    let first_tile = (extent.start + least as i64 - base).max(0) as usize / TILE_SLOTS;
    let end_tile = ((extent.end + largest as i64 - base).max(0) as usize).div_ceil(TILE_SLOTS);
    let (tiles, _) = target.as_chunks_mut::<TILE_WORDS>();
    vectorized!(simd => for (number, tile) in tiles.iter_mut().enumerate().take(end_tile).skip(first_tile) {
        if limit.cancelled.load(Ordering::Relaxed) {
            return;
        }
        // An amount copies the tile's length of bits from `origin − amount`, which must meet the extent.
        let origin = base + (number * TILE_SLOTS) as i64;
        let amounts = &amounts[amounts.partition_point(|&amount| origin - (amount as i64) >= extent.end)..];
        let reaching = amounts.partition_point(|&amount| origin - amount as i64 + TILE_SLOTS as i64 > extent.start);
        shift_tile(simd, tile, pattern, &amounts[..reaching.min(limit.most_copies)], origin + 64 * GUARD_WORDS as i64);
    });
}

/// The start of each amount's copy is `origin − amount`.
#[inline(always)]
fn shift_tile<S: Simd>(
    simd: S,
    tile: &mut Tile,
    pattern: &Pattern,
    mut amounts: &[u64],
    origin: i64,
) {
    let words = pattern.bitmap.guarded();
    let bytes = bytemuck::cast_slice(words);
    // Only a thick pattern is likely to leave nothing open after a few copies.
    let may_fill_soon = amounts.len() > FIRST_BATCH && pattern.counts.is_some_and(is_thick);
    let mut batch = if may_fill_soon { FIRST_BATCH } else { BATCH };
    while !amounts.is_empty() {
        if has_few_open(tile) {
            return probe(tile, words, amounts, origin);
        }
        let (now, later) = amounts.split_at(batch.min(amounts.len()));
        let starts = now.iter().map(|&amount| (origin - amount as i64) as usize);
        if now.len() > UNGROUPED {
            or_grouped(simd, tile, bytes, starts);
        } else {
            // Two copies in one pass halve the stores.
            let mut starts = starts
                .filter(|&start| pattern.counts.is_none_or(|counts| copies_a_bit(counts, start)));
            while let Some(start) = starts.next() {
                match starts.next() {
                    Some(second) => or_from(tile, bytes, [start, second]),
                    None => or_from(tile, bytes, [start]),
                }
            }
        }
        amounts = later;
        batch = BATCH.min(batch * 4);
    }
}

/// Whether either of the two tiles under the copy from `start` has a bit set.
#[inline(always)]
fn copies_a_bit(counts: &[u16], start: usize) -> bool {
    let second = (start + TILE_SLOTS - 64 * GUARD_WORDS) / TILE_SLOTS;
    [second.wrapping_sub(1), second]
        .iter()
        .any(|&tile| counts.get(tile).is_some_and(|&count| count > 0))
}

/// Whether the pattern has many bits set, going by its first and its middle tile.
#[inline(always)]
fn is_thick(counts: &[u16]) -> bool {
    [0, counts.len() / 2].iter().any(|&tile| usize::from(counts[tile]) * THICK_SLOTS >= TILE_SLOTS)
}

#[inline(always)]
fn has_few_open(tile: &Tile) -> bool {
    let mut open = 0;
    for run in tile.as_chunks::<16>().0 {
        if run.iter().fold(!0, |all, word| all & word) != !0 {
            open += run.iter().map(|word| word.count_zeros()).sum::<u32>();
            if open > PROBE_SLOTS {
                return false;
            }
        }
    }
    true
}

/// Tests each open slot by itself, trying the amounts until one marks it.
#[inline(always)]
fn probe(tile: &mut Tile, pattern: &[u64], amounts: &[u64], origin: i64) {
    let is_set = |bit: usize| pattern[bit / 64] >> (bit % 64) & 1 == 1;
    for (number, run) in tile.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        if run.iter().fold(!0, |all, word| all & word) == !0 {
            continue;
        }
        for (within, word) in run.iter_mut().enumerate() {
            for bit in ones(!*word) {
                let slot = origin + ((number * 8 + within) * 64 + bit) as i64;
                let marked = amounts.iter().any(|&amount| is_set((slot - amount as i64) as usize));
                *word |= u64::from(marked) << bit;
            }
        }
    }
}

/// ORs in the copy from each of `starts`. A word is loaded from the start's byte and shifted down by
/// the rest; the word one byte higher supplies the bits that this leaves out at the top.
#[inline(always)]
fn or_from<const N: usize>(tile: &mut Tile, pattern: &[u8], starts: [usize; N]) {
    let mut copies = [[&[[0; 8]; TILE_WORDS]; 2]; N];
    for (copy, start) in copies.iter_mut().zip(starts) {
        for (byte, words) in copy.iter_mut().enumerate() {
            *words = pattern[start / 8 + byte..]
                .as_chunks()
                .0
                .first_chunk()
                .expect("the guard covers a tile");
        }
    }
    for (at, word) in tile.iter_mut().enumerate() {
        for ([low, high], start) in copies.iter().zip(starts) {
            *word |= u64::from_le_bytes(low[at]) >> (start % 8)
                | u64::from_le_bytes(high[at]) << (8 - start % 8);
        }
    }
}

/// ORs in the copy from each of at most [`BATCH`] `starts`, with one shift for each remainder modulo 8.
#[inline(always)]
fn or_grouped<S: Simd>(
    simd: S,
    tile: &mut Tile,
    pattern: &[u8],
    starts: impl Iterator<Item = usize>,
) {
    let mut first_bytes = [[0u32; BATCH]; 8];
    let mut sizes = [0; 8];
    for start in starts {
        first_bytes[start % 8][sizes[start % 8]] = (start / 8) as u32;
        sizes[start % 8] += 1;
    }
    for remainder in (0..8).filter(|&remainder| sizes[remainder] > 0) {
        let Gathered(gathered) = &mut Gathered([0; GATHERED]);
        // Each pass reads and writes `gathered` once, so it takes as many copies as it can.
        let (eights, rest) = first_bytes[remainder][..sizes[remainder]].as_chunks::<8>();
        let (fours, rest) = rest.as_chunks::<4>();
        let (pairs, last) = rest.as_chunks::<2>();
        for first_bytes in eights {
            gather(simd, gathered, pattern, first_bytes);
        }
        for first_bytes in fours {
            gather(simd, gathered, pattern, first_bytes);
        }
        for first_bytes in pairs {
            gather(simd, gathered, pattern, first_bytes);
        }
        for &first_byte in last {
            gather(simd, gathered, pattern, &[first_byte]);
        }
        or_from(tile, bytemuck::cast_slice(gathered), [remainder]);
    }
}

/// ORs in the bytes from each of `first_bytes` on. Its vectors have 256 bits at most: every unaligned
/// load of 512 would span two cache lines.
#[inline(always)]
fn gather<S: Simd, const N: usize>(
    simd: S,
    gathered: &mut [u64; GATHERED],
    pattern: &[u8],
    first_bytes: &[u32; N],
) {
    let mut copies = [&[[0; 32]; GATHERED / 4]; N];
    for (copy, &first_byte) in copies.iter_mut().zip(first_bytes) {
        *copy = pattern[first_byte as usize..]
            .as_chunks()
            .0
            .first_chunk()
            .expect("the guard covers a tile");
    }
    for (at, words) in gathered.as_chunks_mut().0.iter_mut().enumerate() {
        let mut vector = u64x4::load_array_ref(simd, words);
        for copy in copies {
            vector |= u8x32::load_array_ref(simd, &copy[at]).bitcast::<u64x4<S>>();
        }
        vector.store_array(words);
    }
}
