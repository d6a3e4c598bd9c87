//! Finds every sum of a member and a move at once, where both are too many to try each move.
//!
//! The product of the Fourier transforms of two rows of zeros and ones is the transform of a row that
//! counts, for each place, the pairs of ones whose places add up to it. The counts are whole numbers,
//! and their rounding errors are under 10^-6 by the bound in `sieve/convolve.rs`.
//!
//! The work is done in *blocks* of `n` members and `n` heaps. The moves from those heaps to those
//! members span `2n − 1` places, so a transform of length `2n` holds them. It is cyclic, but the sums
//! that wrap round land in its first half, and only the second half is used.

use crate::base::bits::{Bitmap, ones};
use realfft::{RealFftPlanner, num_complex::Complex64};
use std::sync::{LazyLock, Mutex};

/// The slots of the longest block.
const BLOCK_SLOTS: usize = 1 << 19;
/// What a thread holds: four buffers of doubles, each twice as long as a block.
pub const BUFFER_BYTES: u64 = 4 * 8 * 2 * BLOCK_SLOTS as u64;
/// The transforms take as long for each slot of a pair of blocks as this many words take to OR.
const WORDS_PER_SLOT: usize = 300;

static PLANNER: LazyLock<Mutex<RealFftPlanner<f64>>> = LazyLock::new(Mutex::default);

/// The slots of a block, for a plane and a range of this many words.
fn block_slots(member_words: usize, reached_words: usize) -> usize {
    (64 * member_words.max(reached_words)).next_power_of_two().min(BLOCK_SLOTS)
}

/// The time of [`add_sums`], in words that could be ORed meanwhile.
pub fn cost(member_words: usize, reached_words: usize) -> usize {
    let block = block_slots(member_words, reached_words);
    let blocks = |words: usize| words.div_ceil(block / 64);
    blocks(member_words) * blocks(reached_words) * block * WORDS_PER_SLOT
}

/// Sets bit `slot + shift` of `reached`, for each slot of `members` and each of `shifts`, which ascend.
pub fn add_sums(reached: &mut [u64], members: &Bitmap, shifts: &[i64]) {
    let block = block_slots(members.words().len(), reached.len());
    let (forward, inverse) = {
        let mut planner = PLANNER.lock().expect("no thread panics");
        (planner.plan_fft_forward(2 * block), planner.plan_fft_inverse(2 * block))
    };
    let mut row = forward.make_input_vec();
    let [mut of_members, mut product] = [(); 2].map(|()| forward.make_output_vec());
    let mut scratch =
        vec![Complex64::ZERO; forward.get_scratch_len().max(inverse.get_scratch_len())];

    for (member_block, words) in words_by_block(members.words(), block) {
        row.fill(0.0);
        for (at, &word) in words.iter().enumerate() {
            ones(word).for_each(|bit| row[64 * at + bit] = 1.0);
        }
        forward.process_with_scratch(&mut row, &mut of_members, &mut scratch).expect("they fit");

        for (heap_block, target) in (0..).step_by(block).zip(reached.chunks_mut(block / 64)) {
            // The shift at place 0 of the row. One more takes the block's last member to its first heap.
            let least = heap_block - member_block - block as i64;
            let count_under = |end: i64| shifts.partition_point(|&shift| shift < end);
            let shifts = &shifts[count_under(least)..count_under(least + 2 * block as i64)];
            if shifts.is_empty() {
                continue;
            }
            row.fill(0.0);
            shifts.iter().for_each(|shift| row[(shift - least) as usize] = 1.0);
            forward.process_with_scratch(&mut row, &mut product, &mut scratch).expect("they fit");
            product.iter_mut().zip(&of_members).for_each(|(product, factor)| *product *= factor);
            inverse.process_with_scratch(&mut product, &mut row, &mut scratch).expect("they fit");

            // The transforms have multiplied each count by their length, so this stands for one half.
            let half = block as f64;
            for (word, counts) in target.iter_mut().zip(row[block..].as_chunks::<64>().0) {
                *word |= (0..64).fold(0, |bits, bit| bits | u64::from(counts[bit] > half) << bit);
            }
        }
    }
}

/// The first slot and the words of each block that has members.
fn words_by_block(words: &[u64], block: usize) -> impl Iterator<Item = (i64, &[u64])> {
    let blocks = (0..).step_by(block).zip(words.chunks(block / 64));
    blocks.filter(|(_, words)| words.iter().any(|&word| word != 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sums_are_those_of_each_pair_within_a_block_and_across_blocks() {
        for slots in [64, 4096, BLOCK_SLOTS + 4096] {
            let members: Vec<usize> =
                (0..).map(|at| at * at).take_while(|&at| at < slots - 1).collect();
            let members = [members, vec![slots - 1]].concat();
            let end = slots as i64;
            let shifts: Vec<i64> =
                (-end - 3..end + 3).filter(|at| at % 1009 == 0 || at.abs() >= end - 1).collect();
            let mut expected = vec![0; slots / 64];
            for sum in
                members.iter().flat_map(|&slot| shifts.iter().map(move |by| slot as i64 + by))
            {
                if (0..end).contains(&sum) {
                    expected[sum as usize / 64] |= 1 << (sum % 64);
                }
            }
            let mut reached = vec![0; slots / 64];
            add_sums(&mut reached, &Bitmap::of(slots, members), &shifts);
            assert!(reached == expected, "{slots}");
        }
    }
}
