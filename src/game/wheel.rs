//! Residues modulo 105 = 3 × 5 × 7, which spare work in the games of primes.
//!
//! A prime over 7 is a multiple of none of 3, 5 and 7, so it has one of only 48 residues. So a few
//! heaps plus a move have only some of the 105 residues: heap 0 plus such a prime is never 3 or 10
//! modulo 105. If no heap in question has one of those residues, no move joins the two sets of
//! heaps, and that shows without making the primes.

use num_integer::Integer;

const MODULUS: u64 = 105;

/// A game's wheel covers only its moves over this. A smaller one may come from the prime 3, 5 or 7.
pub const WHEEL_MOVES: u64 = 8;

/// A set of residues modulo 105. Bit `r` stands for residue `r`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wheel(u128);

impl Wheel {
    /// The residues that a prime over 7 plus `shift` can have.
    pub fn of_primes(shift: i64) -> Self {
        assert!(7 + shift <= WHEEL_MOVES as i64, "the wheel would lack the move 7 + {shift}");
        let coprime = (0..MODULUS).filter(|residue| residue.gcd(&MODULUS) == 1);
        Self::of(coprime.map(|residue| (residue + MODULUS).wrapping_add_signed(shift)))
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn of(numbers: impl Iterator<Item = u64>) -> Self {
        Self(numbers.fold(0, |bits, number| bits | 1 << (number % MODULUS)))
    }

    /// The residues of each of these plus each of `heaps`.
    pub fn plus(self, heaps: impl Iterator<Item = u64>) -> Self {
        let heaps = Self::of(heaps);
        // Adding `r` to every residue rotates the 105 bits by `r` places.
        let rotated = |r: u64| (self.0 << r | self.0 >> (MODULUS - r)) & ((1 << MODULUS) - 1);
        let residues = (0..MODULUS).filter(|&residue| heaps.contains(residue));
        Self(residues.fold(0, |sums, residue| sums | rotated(residue)))
    }

    /// Whether the residue of `heap` is in the set.
    pub fn contains(self, heap: u64) -> bool {
        self.0 >> (heap % MODULUS) & 1 == 1
    }
}

/// The residues that a shrinking set of heaps is known not to have, kept to spare searching it again.
#[derive(Clone, Copy, Debug, Default)]
pub struct AbsentResidues(Wheel);

impl AbsentResidues {
    /// Whether none of `heaps` has one of the `residues`. A yes is remembered, so from call to call
    /// `heaps` may lose members but never gain any.
    pub fn are_absent(&mut self, residues: Wheel, mut heaps: impl Iterator<Item = u64>) -> bool {
        let Self(Wheel(known)) = self;
        let all_known = residues.0 & !*known == 0;
        let absent = all_known || !heaps.any(|heap| residues.contains(heap));
        if absent {
            *known |= residues.0;
        }
        absent
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wheel_has_every_sum_of_a_heap_and_a_move() {
        for name in ["primes", "primes-1", "primes+1"] {
            let game: crate::Game = name.parse().unwrap();
            for heaps in [&[0][..], &[104], &[3, 8, 1013], &[6, 21, 1 << 40]] {
                let moves = game.moves(WHEEL_MOVES + 1..3000);
                let sums =
                    heaps.iter().flat_map(|heap| moves.iter().map(move |amount| heap + amount));
                assert_eq!(game.wheel().unwrap().plus(heaps.iter().copied()), Wheel::of(sums));
            }
        }
    }
}
