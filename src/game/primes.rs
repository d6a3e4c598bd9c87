//! The primes in any range, by a segmented sieve of Eratosthenes over the odd numbers.
//!
//! `primal` sieves only from zero, which far ranges cannot afford. It gives the primes up to the
//! root of the range's end, and their multiples are crossed out of one segment at a time.

use crate::base::bits::ones;
use std::ops::Range;

/// Odd numbers sieved at a time: a bit each fills an L1 cache.
const SEGMENT: u64 = 1 << 18;

/// The primes in `range`, ascending.
pub fn within(range: Range<u64>) -> Vec<u64> {
    let mut primes: Vec<u64> = range.contains(&2).then_some(2).into_iter().collect();
    let root = range.end.isqrt() as usize;
    let sieving: Vec<u64> =
        primal::Sieve::new(root.max(3)).primes_from(3).map(|p| p as u64).collect();
    // Place k stands for the odd number 2k + 1.
    let places = range.start.max(3) / 2..range.end / 2;
    let mut composite = vec![0u64; SEGMENT as usize / 64];
    for first in places.clone().step_by(SEGMENT as usize) {
        let length = SEGMENT.min(places.end - first);
        composite.fill(0);
        for &prime in sieving.iter().take_while(|&&prime| prime <= root as u64) {
            // The odd multiples of `prime` lie `prime` places apart. The first to cross out is its
            // square or, if that lies before the segment, the first one inside.
            let square = prime * prime / 2;
            let mut at = square
                .checked_sub(first)
                .unwrap_or_else(|| (prime - (first - square) % prime) % prime);
            while at < length {
                composite[at as usize / 64] |= 1 << (at % 64);
                at += prime;
            }
        }
        for (at, &word) in composite[..length.div_ceil(64) as usize].iter().enumerate() {
            let uncrossed =
                ones(!word).map(|bit| (at * 64 + bit) as u64).take_while(|&place| place < length);
            primes.extend(uncrossed.map(|place| 2 * (first + place) + 1));
        }
    }
    primes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_primality_test() {
        for range in [0..0, 0..3, 2..4, 3..3, 0..600_000, 24..50, 9_999_999_000..10_000_001_001] {
            let tested: Vec<u64> = range.clone().filter(|&n| primal::is_prime(n)).collect();
            assert_eq!(within(range), tested);
        }
    }
}
