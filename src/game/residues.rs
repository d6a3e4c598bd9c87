//! The residues of a game's *far* moves: all from some least amount on, however large.
//!
//! No match here has a catch-all arm, since a residue that is wrongly left out would prove a false period.

use super::built_in::BuiltIn::{self, *};
use super::modular::Repeating;
use super::{Game, Moves};
use num_bigint::BigInt;
use num_integer::Integer;

/// Each has an entry for each residue.
#[derive(Debug)]
pub struct FarResidues {
    /// False only if no far move has it.
    pub possible: Vec<bool>,
    /// True only if every far amount that has it is a move.
    pub sure: Vec<bool>,
}

impl Game {
    /// `least` must be from 100 to 2^32.
    pub(crate) fn far_residues(&self, least: u64, modulus: u64) -> FarResidues {
        assert!((100..=1 << 32).contains(&least));
        let none = vec![false; modulus as usize];
        // Where they cannot be told, any is possible.
        let marked = |residues: Option<Vec<u64>>| {
            let mut possible = vec![residues.is_none(); modulus as usize];
            residues
                .into_iter()
                .flatten()
                .for_each(|number| possible[(number % modulus) as usize] = true);
            possible
        };
        match &self.moves {
            Moves::Set(_) => FarResidues {
                possible: marked(Some(
                    self.finite_moves()
                        .into_iter()
                        .flatten()
                        .copied()
                        .filter(|&amount| amount >= least)
                        .collect(),
                )),
                sure: none,
            },
            Moves::BuiltIn(built_in) => FarResidues {
                possible: marked(self.of_built_in(*built_in, least, modulus)),
                sure: none,
            },
            Moves::Progression(progression) => {
                let residues = progression.far_residues(least, modulus);
                let fills_classes = residues.is_some()
                    && progression
                        .far_step(least)
                        .is_some_and(|step| step > 0 && modulus.is_multiple_of(step));
                let possible = marked(residues);
                FarResidues { sure: if fills_classes { possible.clone() } else { none }, possible }
            }
            Moves::Union(parts) => parts.iter().fold(
                FarResidues { possible: none.clone(), sure: none },
                |all, part| {
                    let either = |one: Vec<bool>, other: Vec<bool>| {
                        one.into_iter().zip(other).map(|(one, other)| one || other).collect()
                    };
                    let FarResidues { possible, sure } = part.far_residues(least, modulus);
                    FarResidues {
                        possible: either(all.possible, possible),
                        sure: either(all.sure, sure),
                    }
                },
            ),
            Moves::AllBut(excluded) => {
                let FarResidues { possible, sure } = excluded.far_residues(least, modulus);
                let [possible, sure] =
                    [sure, possible].map(|marks| marks.into_iter().map(|mark| !mark).collect());
                FarResidues { possible, sure }
            }
        }
    }

    /// Whether it is certain that no formula or recurrence, however late, comes back under `end`.
    pub(crate) fn surely_has_no_late_move(&self, end: u64) -> bool {
        self.progressions().iter().all(|progression| progression.surely_has_no_late_move(end))
    }

    /// The steps of the residue classes that the far moves, or those that are left out, fill.
    pub(crate) fn far_steps(&self, least: u64) -> Vec<u64> {
        self.progressions()
            .iter()
            .filter_map(|progression| progression.far_step(least))
            .filter(|&step| step > 0)
            .collect()
    }

    /// Numbers that have every residue of the far moves.
    fn of_built_in(&self, built_in: BuiltIn, least: u64, modulus: u64) -> Option<Vec<u64>> {
        let first = |count: usize| {
            let moves = self.moves_within(least..u64::MAX).flatten().take(count).map(BigInt::from);
            Some(Vec::from_iter(moves)).filter(|moves| moves.len() == count)
        };
        let recurrence = |coefficients: Vec<BigInt>| {
            Repeating::of_recurrence(&coefficients, &first(coefficients.len())?, modulus)
        };
        // A prime either divides the modulus, or has no factor in common with it.
        let primes = |shift: u64| {
            let coprime = (0..modulus)
                .filter(|residue| residue.gcd(&modulus) == 1)
                .map(|residue| residue + shift);
            Some(coprime.chain(self.moves(least..least.max(modulus + 2))).collect())
        };
        let repeating = match built_in {
            Sums { order, .. } => recurrence(vec![1.into(); order]),
            Pell => recurrence(vec![2.into(), 1.into()]),
            LarssonFox => recurrence([4, -4, 1].map(BigInt::from).into()),
            Powers { base } => recurrence(vec![base.into()]),
            Squares | Triangular | Pentagonal => Repeating::of_polynomial(&first(3)?, modulus),
            Cubes => Repeating::of_polynomial(&first(4)?, modulus),
            Factorials => {
                Repeating::of_factorials(self.moves(0..least).len() as u64 + 1, 1, modulus)
            }
            Primes => return primes(0),
            PrimesLessOne => return primes(modulus - 1),
            PrimesPlusOne => return primes(1),
        };
        repeating.map(|repeating| repeating.residues)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_cover_the_true_moves_and_are_sharp_where_a_rule_is_known() {
        let named = crate::game::FAMILIES.iter().map(|family| family.name);
        let typed = [
            "powers:6",
            "3n+1",
            "n*(n+1)/2+5",
            "C(n+3,4)",
            "2^n-1",
            "(3^n+1)/2",
            "n*2^n",
            "(2n)!+1",
            "(2^n+1)^2",
            "rec:2,-1:7,1000,1004",
            "rec:1,1:1,500,700,900",
            "rec:3,-2:1,4",
            "lucas|4n|1000",
            "all-but:2n|1001",
            "all-but:primes",
            "floor(n*sqrt(2))",
        ];
        for name in named.chain(typed) {
            let game: Game = name.parse().unwrap();
            let moves: Vec<u64> = game.moves_within(100..u64::MAX).flatten().take(5000).collect();
            for modulus in (1..=30).chain([101, 202]) {
                let FarResidues { possible, sure } = game.far_residues(100, modulus);
                assert!(
                    moves.iter().all(|amount| possible[(amount % modulus) as usize]),
                    "{name} mod {modulus}"
                );
                let mut amounts = (100..3000).filter(|amount| sure[(amount % modulus) as usize]);
                assert!(
                    amounts.all(|amount| moves.binary_search(&amount).is_ok()),
                    "{name} mod {modulus}"
                );
                if modulus <= 5
                    && moves.len() > 10
                    && !name.starts_with("floor")
                    && !name.starts_with("all-but")
                {
                    let is_seen = |residue| moves.iter().any(|amount| amount % modulus == residue);
                    assert_eq!(
                        possible,
                        Vec::from_iter((0..modulus).map(is_seen)),
                        "{name} mod {modulus}"
                    );
                }
            }
        }
    }
}
