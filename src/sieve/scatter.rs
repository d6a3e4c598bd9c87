//! The scatter step: one mark for each pair of a member and a move.
//!
//! Marks that land all over a long target would each miss the cache. So the target is cut into
//! blocks that fit the L1 cache, and every move is applied to one block before the next. Each move
//! keeps its place in the list of members from block to block.

use super::tuning::SCATTER_SLOTS;
use crate::base::bits::simd::vectorized;
use std::sync::atomic::{AtomicBool, Ordering};

/// Sets bit `member + half − base` of `target` wherever there is such a bit. `members` ascend. It
/// returns early once `cancelled` is set.
pub fn scatter(
    target: &mut [u64],
    members: &[u32],
    halves: &[u64],
    base: i64,
    cancelled: &AtomicBool,
) {
    debug_assert!(members.is_sorted());
    // For each move: what it adds to a member, and the members that have yet to land in the target.
    let first_landing =
        |offset: i64| members.partition_point(|&member| i64::from(member) + offset < 0);
    let offsets = halves.iter().map(|&half| half as i64 - base);
    let mut moves: Vec<(i64, &[u32])> =
        offsets.map(|offset| (offset, &members[first_landing(offset)..])).collect();
    vectorized!(for (number, block) in target.chunks_mut(SCATTER_SLOTS / 64).enumerate() {
        for (offset, waiting) in &mut moves {
            if cancelled.load(Ordering::Relaxed) {
                return;
            }
            let offset = *offset - (number * SCATTER_SLOTS) as i64;
            let mut landed = 0;
            for &member in *waiting {
                let bit = (i64::from(member) + offset) as usize;
                let Some(word) = block.get_mut(bit / 64) else { break };
                *word |= 1 << (bit % 64);
                landed += 1;
            }
            *waiting = &waiting[landed..];
        }
    });
}
