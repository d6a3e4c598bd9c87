//! The echo codec, for dense planes of cold heaps: a tile is stored as an earlier stretch of the
//! same plane, and the few slots in which the two differ.
//!
//! Say that the heaps 1000 to 1009 are cold at 1000, 1004 and 1008, and the heaps 400 to 409 at 400
//! and 404. Then the later stretch is an *echo* of the earlier, its *source*, at the *distance* 600,
//! with one *flip*, at 1008. A tile that has no near copy is a *literal*, and is stored in full.
//!
//! A source may itself be an echo, so reading follows a chain of them down to literals. An echo names
//! heaps, not bytes: if a damaged chunk is solved again, all that echoes it is sound again.
//!
//! | file | part |
//! |---|---|
//! | `script.rs` | the distances, flips and literals of one plane, and their bytes |
//! | `encode.rs` | the search for sources |
//! | `decode.rs` | following the chains |
//!
//! Invariant: every distance passes [`is_allowed`]. The encoder tries no other, and a script that
//! has another is damaged.

mod decode;
mod encode;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod script;
#[cfg(test)]
mod tests;

pub use decode::decode;
pub use encode::Encoder;
pub use script::Script;

use crate::base::bits::TILE_HEAPS;

/// A distance is at least the chunk's first heap divided by this. So each link of a chain leads down
/// by a fixed share, and no chain has more than about 10,000 links.
const DISTANCE_DIVISOR: u64 = 256;

/// Whether tile number `tile` of the chunk from heap `start` may be an echo at `distance` heaps. Its
/// source must be in the same plane, at or above heap 0, wholly before the chunk, and far enough.
fn is_allowed(start: u64, tile: usize, distance: u64) -> bool {
    let offset = tile as u64 * TILE_HEAPS;
    distance.is_multiple_of(2)
        && distance <= start.saturating_add(offset)
        && distance >= offset + TILE_HEAPS
        && distance >= start.div_ceil(DISTANCE_DIVISOR)
}
