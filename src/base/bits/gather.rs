//! Gathers the bits that a mask selects, end to end, and scatters them back.
//!
//! With the mask `0110_1001`, the word `0100_1000` gathers to `1010`: its bits 0, 3, 5 and 6, lowest
//! first. Processors with BMI2 have an instruction for each way, and calling those is `unsafe`.
#![allow(unsafe_code)]

use super::simd::vectorized;

/// Masks are passed over this many at a time where they select nothing.
const RUN_WORDS: usize = 32;
/// [`scatter`] reads up to this many words past the gathered bits.
pub const SPARE_WORDS: usize = 2 * RUN_WORDS + 1;

/// The bits of `words` at the set bits of `masks`, end to end, padded with zeros to a whole word.
pub fn gather(words: &[u64], masks: &[u64]) -> Vec<u64> {
    #[cfg(target_arch = "x86_64")]
    if bmi2::is_chosen() {
        // SAFETY: `is_chosen` has found that the processor has BMI2 and POPCNT.
        return unsafe { bmi2::gather(words, masks) };
    }
    vectorized!(gather_by(extract, words, masks))
}

/// Undoes [`gather`] for the masks that select the bits which are not `taken`, into `words` that are zero.
/// The bits that it sets there are taken from then on. `gathered` ends with [`SPARE_WORDS`] more.
pub fn scatter(gathered: &[u64], taken: &mut [u64], words: &mut [u64]) {
    #[cfg(target_arch = "x86_64")]
    if bmi2::is_chosen() {
        // SAFETY: `is_chosen` has found that the processor has BMI2 and POPCNT.
        return unsafe { bmi2::scatter(gathered, taken, words) };
    }
    vectorized!(scatter_by(deposit, gathered, taken, words))
}

#[inline(always)]
fn gather_by(extract: impl Fn(u64, u64) -> u64, words: &[u64], masks: &[u64]) -> Vec<u64> {
    debug_assert_eq!(words.len(), masks.len());
    let mut gathered = vec![0; words.len() + 1];
    // The bits gathered so far, and those of them that lie in the last word.
    let (mut length, mut last) = (0, 0);
    let runs = words.chunks(RUN_WORDS).zip(masks.chunks(RUN_WORDS));
    for (words, masks) in runs.filter(|(_, masks)| selects_any(masks)) {
        for (&word, &mask) in words.iter().zip(masks) {
            let (bits, count, used) =
                (extract(word, mask), mask.count_ones() as usize, length % 64);
            last |= bits << used;
            gathered[length / 64] = last;
            last =
                std::hint::select_unpredictable(used + count < 64, last, bits >> 1 >> (63 - used));
            length += count;
        }
    }
    gathered[length / 64] = last;
    gathered.truncate(length.div_ceil(64));
    gathered
}

#[inline(always)]
fn scatter_by(
    deposit: impl Fn(u64, u64) -> u64,
    gathered: &[u64],
    taken: &mut [u64],
    words: &mut [u64],
) {
    debug_assert_eq!(words.len(), taken.len());
    let mut used = 0;
    for (words, taken) in words.chunks_mut(RUN_WORDS).zip(taken.chunks_mut(RUN_WORDS)) {
        if super::is_full(taken) {
            continue;
        }
        // With a fixed length, and the remainder below, no index in the loop needs a check.
        let run: &[u64; SPARE_WORDS] =
            gathered[used / 64..].first_chunk().expect("the spare words follow");
        let mut bit = used % 64;
        for (word, taken) in words.iter_mut().zip(taken) {
            let at = bit / 64 % (2 * RUN_WORDS);
            let bits = (u128::from(run[at + 1]) << 64 | u128::from(run[at])) >> (bit % 64);
            let open = !*taken;
            *word = deposit(bits as u64, open);
            *taken |= *word;
            bit += open.count_ones() as usize;
        }
        used = used / 64 * 64 + bit;
    }
}

#[inline(always)]
fn selects_any(masks: &[u64]) -> bool {
    masks.iter().fold(0, |any, mask| any | mask) != 0
}

/// The portable way to gather moves each selected bit down by the number of gaps under it, in six steps:
/// step `k` moves by 2^k those for which that number has bit `k`. This gives the places of the bits that
/// move in each step. The method is from Warren's *Hacker's Delight*, section 7-4.
#[inline(always)]
fn movers(mut mask: u64) -> [u64; 6] {
    let mut gaps = !mask << 1;
    std::array::from_fn(|step| {
        let odd_so_far = (0..6).fold(gaps, |parity, span| parity ^ parity << (1 << span));
        let moving = odd_so_far & mask;
        mask = mask ^ moving | moving >> (1 << step);
        gaps &= !odd_so_far;
        moving
    })
}

#[inline(always)]
fn extract(word: u64, mask: u64) -> u64 {
    // Most classes take all of a word's open slots, or none.
    match word & mask {
        0 => 0,
        all if all == mask => !0 >> mask.count_zeros(),
        some => (0..)
            .zip(movers(mask))
            .fold(some, |bits, (step, moving)| bits & !moving | (bits & moving) >> (1 << step)),
    }
}

#[inline(always)]
fn deposit(bits: u64, mask: u64) -> u64 {
    let used = u64::MAX.unbounded_shr(mask.count_zeros());
    match bits & used {
        0 => 0,
        all if all == used => mask,
        some => {
            let steps = movers(mask).into_iter().enumerate().rev();
            mask & steps
                .fold(some, |word, (step, moving)| word & !moving | word << (1 << step) & moving)
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod bmi2 {
    use std::arch::is_x86_feature_detected;
    use std::arch::x86_64::{__cpuid, _pdep_u64, _pext_u64};
    use std::sync::LazyLock;

    /// AMD's processors before Zen 3, which is family 0x19, take hundreds of cycles for each instruction.
    static IS_SLOW: LazyLock<bool> = LazyLock::new(|| {
        let is_amds_design = [*b"Auth", *b"Hygo"].contains(&__cpuid(0).ebx.to_le_bytes());
        let signature = __cpuid(1).eax;
        is_amds_design && (signature >> 8 & 0xf) + (signature >> 20 & 0xff) < 0x19
    });

    /// BMI2 came with AVX2, so a lower SIMD level leaves it out too.
    pub fn is_chosen() -> bool {
        crate::base::bits::simd::CHOSEN.1.as_avx2().is_some()
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
            && !*IS_SLOW
    }

    #[target_feature(enable = "bmi2,popcnt")]
    pub fn gather(words: &[u64], masks: &[u64]) -> Vec<u64> {
        super::gather_by(|word, mask| _pext_u64(word, mask), words, masks)
    }

    #[target_feature(enable = "bmi2,popcnt")]
    pub fn scatter(gathered: &[u64], taken: &mut [u64], words: &mut [u64]) {
        super::scatter_by(|bits, mask| _pdep_u64(bits, mask), gathered, taken, words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_agree_with_a_bit_at_a_time() {
        let random = |at: u64, seed| xxhash_rust::xxh3::xxh3_64_with_seed(&at.to_le_bytes(), seed);
        for length in 0..70 {
            let mask = |at| {
                [0, !0, random(at, 1), random(at, 2) & random(at, 3)]
                    [random(at, length) as usize % 4]
            };
            let masks: Vec<u64> = (0..length).map(mask).collect();
            let words: Vec<u64> = (0..length)
                .map(|at| [0, !0, random(at, 4), random(at, 4)][at as usize % 4] & mask(at))
                .collect();
            let selected =
                |(&word, &mask)| crate::base::bits::ones(mask).map(move |bit| word >> bit & 1);
            let bits: Vec<u64> = words.iter().zip(&masks).flat_map(selected).collect();
            let as_word = |bits: &[u64]| bits.iter().rev().fold(0, |word, bit| word << 1 | bit);
            let expected: Vec<u64> = bits.chunks(64).map(as_word).collect();
            assert_eq!(gather(&words, &masks), expected);
            assert_eq!(gather_by(extract, &words, &masks), expected);

            let mut back = [0, 1].map(|_| vec![0; words.len()]);
            let mut taken = [0, 1].map(|_| Vec::from_iter(masks.iter().map(|mask| !mask)));
            let spared = [&expected[..], &[0; SPARE_WORDS]].concat();
            scatter(&spared, &mut taken[0], &mut back[0]);
            scatter_by(deposit, &spared, &mut taken[1], &mut back[1]);
            let now_taken =
                Vec::from_iter(words.iter().zip(&masks).map(|(word, mask)| word | !mask));
            assert_eq!([back, taken], [[words.clone(), words], [now_taken.clone(), now_taken]]);
        }
    }
}
