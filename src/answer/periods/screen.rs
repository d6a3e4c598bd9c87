//! Many small sets at once, a vector lane each, to weed out those whose outcomes have short periods.
//!
//! A scan for the longest periods rejects nearly every set, and most sets settle soon into a short
//! cycle. The screen finds those cycles with no branch, so that all the lanes step together:
//!
//! 1. A lane holds the outcomes of the last 32 heaps, and steps as a `WordWindow` does.
//! 2. It takes 256 steps to settle, and saves its window.
//! 3. It takes 128 more, which are counted down from 128 to 1. Each lane keeps the largest count at
//!    which its window was the saved one, and that is its first return. A lane of period 22 returns at
//!    the counts 107, 85, 63, …, so it keeps 107, and 129 - 107 = 22.
//!
//! A set that does not return is left to the full search, so the screen never changes a result.

use crate::base::bits::simd::vectorized;

pub const LANES: usize = 32;

/// The largest move that a lane holds.
pub const LARGEST_MOVE: u64 = u32::BITS as u64;

const SETTLING_STEPS: u32 = 256;
const WATCHED_STEPS: u32 = 128;

/// Every period that the screen finds is proved within this many heaps.
pub const HEAPS: u64 = (SETTLING_STEPS + WATCHED_STEPS) as u64;

/// The outcome period of each set, or `None` where it settles late or repeats slowly. Bit `s - 1`
/// of a mask is the move `s`.
pub fn periods(move_masks: &[u32; LANES]) -> [Option<u64>; LANES] {
    let period = |countdown| (countdown > 0).then(|| u64::from(WATCHED_STEPS + 1 - countdown));
    vectorized!(first_returns(move_masks)).map(period)
}

/// The countdown at each lane's first return, or 0 if there is none.
#[inline(always)]
fn first_returns(move_masks: &[u32; LANES]) -> [u32; LANES] {
    let mut windows = [0; LANES];
    for _ in 0..SETTLING_STEPS {
        step(&mut windows, move_masks);
    }
    let saved = windows;
    let mut first_returns = [0; LANES];
    for countdown in (1..WATCHED_STEPS + 1).rev() {
        step(&mut windows, move_masks);
        for lane in 0..LANES {
            let returns_at = if windows[lane] == saved[lane] { countdown } else { 0 };
            first_returns[lane] = first_returns[lane].max(returns_at);
        }
    }
    first_returns
}

/// The next heap is cold if no move leads to a cold heap.
#[inline(always)]
fn step(windows: &mut [u32; LANES], move_masks: &[u32; LANES]) {
    for lane in 0..LANES {
        windows[lane] = windows[lane] << 1 | u32::from(windows[lane] & move_masks[lane] == 0);
    }
}
