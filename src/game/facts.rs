//! What is known about a game without solving it: what spares work, and what bounds the results.
//!
//! No match here has a catch-all arm, since a wrong answer for a new game would give wrong results.

use super::{BuiltIn, Game, Moves, WHEEL_MOVES, Wheel};
use BuiltIn::*;

/// In a game by a formula, a union or a complement, no nim-value over this is stored. Each value is a
/// class that every chunk must sieve, so a game whose values keep pace with its heaps would cost
/// the square of its bound.
pub const MAX_STORED_VALUE: u32 = 65_535;

impl Game {
    /// For a game of primes, the parity that all moves but the first have: 1 for 2, 3, 5, 7, …, and
    /// 0 for 1, 2, 4, 6, …
    pub(super) fn prime_parity(&self) -> Option<usize> {
        // Every prime but the first is odd.
        self.prime_shift().map(|shift| (1 + shift).rem_euclid(2) as usize)
    }

    /// Whether the moves are a game of primes, or are made from one.
    pub(crate) fn has_primes(&self) -> bool {
        self.prime_shift().is_some() || self.parts().iter().any(Self::has_primes)
    }

    /// For a game of primes, perhaps with finitely many more moves, the residues that its moves over
    /// [`WHEEL_MOVES`] can have.
    pub(crate) fn wheel(&self) -> Option<Wheel> {
        match &self.moves {
            Moves::BuiltIn(_) => self.prime_shift().map(Wheel::of_primes),
            Moves::Union(parts) => parts.iter().try_fold(Wheel::default(), |all, part| {
                let of_set =
                    |set: &[u64]| Wheel::of(set.iter().copied().filter(|&m| m > WHEEL_MOVES));
                Some(all.union(part.finite_moves().map(of_set).or_else(|| part.wheel())?))
            }),
            Moves::Progression(_) | Moves::AllBut(_) | Moves::Set(_) => None,
        }
    }

    /// The `s` for which the moves are each prime plus `s`, if there is one.
    fn prime_shift(&self) -> Option<i64> {
        match self.built_in()? {
            Primes => Some(0),
            PrimesLessOne => Some(-1),
            PrimesPlusOne => Some(1),
            Sums { .. } | LarssonFox | Pell | Factorials | Powers { .. } => None,
            Squares | Cubes | Triangular | Pentagonal => None,
        }
    }

    fn built_in(&self) -> Option<BuiltIn> {
        match self.moves {
            Moves::BuiltIn(built_in) => Some(built_in),
            Moves::Progression(_) | Moves::Union(_) | Moves::AllBut(_) | Moves::Set(_) => None,
        }
    }

    /// Whether the game is by a formula, a union or a complement, so that nothing is known of its
    /// results beforehand.
    pub(crate) fn is_user_defined(&self) -> bool {
        self.built_in().is_none() && self.finite_moves().is_none()
    }

    /// The `e` for which the time to solve the game up to a bound N grows roughly as N^e on `track`.
    /// With 1.5, four times the bound takes eight times as long.
    pub(crate) fn time_exponent(&self, track: crate::Track) -> f64 {
        // The sieve makes a mark for each pair of a move and a heap that it has placed in a class.
        // Up to N there are about N^moves moves and N^cold cold heaps. With nim-values all N heaps
        // are placed.
        let marks =
            |moves: f64, cold: f64| moves + if track == crate::Track::Nim { 1.0 } else { cold };
        match self.built_in() {
            Some(Squares | Triangular | Pentagonal) => marks(0.5, 0.7),
            Some(Cubes) => marks(1.0 / 3.0, 0.85),
            Some(PrimesLessOne | PrimesPlusOne) => marks(0.93, 0.2),
            // Each class costs about as much as its moves take to make.
            Some(Primes) => 1.0,
            // These have at most about log N moves up to N.
            Some(Sums { .. } | LarssonFox | Pell | Factorials | Powers { .. }) => 1.0,
            None if self.finite_moves().is_some() => 1.0,
            // Any other game is taken to be like the named one whose moves are about as dense.
            None => {
                let [low, high] =
                    [30, 50].map(|bits| self.most_moves_under(1 << bits).max(1) as f64);
                match (high / low).log2() / 20.0 {
                    ..0.1 => 1.0,
                    moves @ ..0.8 => marks(moves, 1.0 - 0.6 * moves),
                    _ => marks(0.93, 0.2),
                }
            }
        }
    }

    /// A finite set that gives every heap the same nim-value as this game, if one is known.
    ///
    /// Where the nim-values repeat from heap 0 with period `p`, a larger move that is congruent
    /// modulo `p` to a smaller one leads to no new value. The set {1} has period 2, so further odd
    /// moves change nothing. For an even B the set {1, B} has period B + 1, and the powers of B
    /// are all 1 or B modulo B + 1.
    pub(crate) fn finite_equivalent(&self) -> Option<Vec<u64>> {
        if let Some(set) = self.finite_moves() {
            let is_odd_from_1 = set[0] == 1 && set.iter().all(|amount| amount % 2 == 1);
            return Some(if is_odd_from_1 { vec![1] } else { set.to_vec() });
        }
        match self.built_in()? {
            Powers { base } if base % 2 == 0 => Some(vec![1, base]),
            Powers { .. } => Some(vec![1]),
            Sums { .. } | LarssonFox | Pell | Factorials => None,
            Squares | Cubes | Triangular | Pentagonal => None,
            Primes | PrimesLessOne | PrimesPlusOne => None,
        }
    }

    /// A nim-value that no heap passes, if a theorem gives one.
    pub(crate) fn nim_value_ceiling(&self) -> Option<u64> {
        if let Some(set) = self.finite_moves() {
            // A heap of value v has moves to v different values.
            return Some(set.len() as u64);
        }
        match self.built_in()? {
            // Larsson and Fox, "An aperiodic subtraction game of nim-dimension two", arXiv:1503.05751.
            LarssonFox => Some(2),
            Sums { .. } | Pell | Factorials | Powers { .. } => None,
            Squares | Cubes | Triangular | Pentagonal => None,
            Primes | PrimesLessOne | PrimesPlusOne => None,
        }
    }
}
