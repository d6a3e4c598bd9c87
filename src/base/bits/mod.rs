//! Sets of heaps as bits.
//!
//! A set is two *planes*, one for the even heaps and one for the odd. Heap `h` is *slot* `h / 2` of
//! plane `h % 2`, so heap 169 is slot 84 of the odd plane. Many games have nearly all their cold heaps
//! in one plane, and the other then costs almost nothing.
//!
//! Everything is solved and stored in whole *tiles* of [`TILE_HEAPS`] heaps.

mod bitmap;
mod block;
mod gather;
mod plane;
pub mod simd;

pub use bitmap::{
    Bitmap, GUARD_WORDS, count_ones, fill, for_each_one, heaps_of, is_full, mask_of, ones, shifted,
};
pub use block::Block;
pub use gather::{SPARE_WORDS, gather, scatter};
pub use plane::{Body, Plane, Stretch};

use std::ops::Range;

#[cfg(target_endian = "big")]
compile_error!("coldheap reads its bitmaps as little-endian words");

/// Words in one plane of a tile. The store format and the digest depend on it.
pub const TILE_WORDS: usize = 256;
/// Slots in one plane of a tile.
pub const TILE_SLOTS: usize = TILE_WORDS * 64;
/// Heaps in a tile.
pub const TILE_HEAPS: u64 = TILE_SLOTS as u64 * 2;

/// One plane of a tile.
pub type Tile = [u64; TILE_WORDS];

/// The slots that stand for `heaps`, in a bitmap of the heaps `first`, `first + 2`, ….
#[inline]
pub fn slot_range(heaps: &Range<u64>, first: u64) -> Range<usize> {
    let slots_under = |heap: u64| heap.saturating_sub(first).div_ceil(2) as usize;
    slots_under(heaps.start)..slots_under(heaps.end)
}

/// The end of the tile that holds `heap`.
pub fn tile_end(heap: u64) -> u64 {
    (heap / TILE_HEAPS + 1) * TILE_HEAPS
}
