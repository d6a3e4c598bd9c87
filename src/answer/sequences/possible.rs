//! Proves that a sequence has fewer entries than are wanted, so that no search goes on in vain.
//!
//! Four obstacles are tried, the cheapest first:
//!
//! 1. The entries need a nim-value that no heap within reach can have.
//! 2. They must be odd, and lie in an even residue class.
//! 3. They lie so far apart that the last is out of reach.
//! 4. The game is periodic, and its cycle holds no entry, so that there are only a few.

use super::SequenceKind::{Cold, Gaps, Heaps, Hot, Nim, Odd, Records};
use super::{ResidueClass, Sequence};
use crate::answer::periods::{Cycle, PeriodSearch};
use crate::answer::solution::Solution;
use crate::base::error::{Remedy, Setting};
use crate::{Cause, Error, Game, MAX_BOUND, Play, Result, Track};
use num_integer::Integer;

impl Sequence {
    /// Fails if the heaps from `from` to `limit` are sure to hold under `wanted` entries in `game`.
    /// Passing proves nothing.
    pub fn require_possible(
        &self,
        game: &Game,
        play: &Play,
        from: u64,
        limit: u64,
        wanted: u64,
    ) -> Result<()> {
        if wanted == 0 {
            return Ok(());
        }
        let mut obstacle = self
            .nim_value_obstacle(game, play, limit, wanted)
            .or_else(|| self.spacing_obstacle(from, limit, wanted));
        if obstacle.is_none() {
            obstacle = self.periodic_obstacle(game, play, from, wanted)?;
        }
        let Some(mut reason) = obstacle else { return Ok(()) };
        for warning in game.warnings(u64::MAX) {
            reason += &format!(" ({warning})");
        }
        let entry = format!(
            "entry number {wanted} of the {} of {game}{}",
            self.kind.describe(),
            play.suffix()
        );
        let mut error = Error::of(Cause::Impossible { wanted: entry, reason });
        if wanted > 1 {
            error = error.advise(Remedy::Lower(Setting::TERMS));
        }
        Err(error.advise(Remedy::Give("a bound instead", Setting::BOUND, "1e6")))
    }

    fn nim_value_obstacle(
        &self,
        game: &Game,
        play: &Play,
        limit: u64,
        wanted: u64,
    ) -> Option<String> {
        let value_needed = match self.kind {
            Records => wanted - 1,
            Heaps(value) => value.into(),
            Cold | Hot | Odd | Gaps | Nim => 0,
        };
        if let Some(ceiling) = game.nim_value_ceiling().filter(|&ceiling| ceiling < value_needed) {
            return Some(format!("no heap has a nim-value above {ceiling}"));
        }
        // A heap of value v has at least v moves. In sink play, all moves are legal from any heap.
        let moves = game.most_moves_under(if play.is_normal() {
            limit.saturating_add(1)
        } else {
            u64::MAX
        });
        (moves < value_needed).then(|| {
            format!("a heap up to {limit} has at most {moves} moves, and so no higher nim-value")
        })
    }

    fn spacing_obstacle(&self, from: u64, limit: u64, wanted: u64) -> Option<String> {
        let ResidueClass { modulus, residue } = self.residue.unwrap_or(ResidueClass::EVERY_NUMBER);
        if self.kind == Odd && modulus % 2 == 0 && residue % 2 == 0 {
            return Some(format!("no odd number is {residue} modulo {modulus}"));
        }
        let earliest_last = from.max(residue).saturating_add(modulus.saturating_mul(wanted - 1));
        (earliest_last > limit)
            .then(|| format!("the last would lie past heap {limit}, where a search ends"))
    }

    fn periodic_obstacle(
        &self,
        game: &Game,
        play: &Play,
        from: u64,
        wanted: u64,
    ) -> Result<Option<String>> {
        // Every heap has a nim-value, and every finite set has infinitely many cold heaps.
        let is_cold = self.residue.is_none() && matches!(self.kind, Cold | Gaps | Heaps(0));
        if self.kind == Nim || is_cold && game.finite_moves().is_some() {
            return Ok(None);
        }
        let equivalent = game.finite_equivalent().filter(|_| play.follows_from_normal());
        let game = equivalent.map_or(Ok(game.clone()), Game::from_moves)?;
        let search = PeriodSearch::new().nim(self.track() == Track::Nim).play(play.clone());
        let Some(table) = search.quick_table(&game) else { return Ok(None) };
        let Cycle { preperiod, period } = table.cycle.expect("a quick table has a cycle");
        let has_saltus = table.saltus > 0;
        let solution = Solution::of_table(&game, play, self.track(), table.into(), MAX_BOUND);
        // Where the values rise for ever there is no last record, and each value has few heaps.
        if has_saltus {
            let is_short = self.kind != Records
                && !self.has(&solution, from.min(MAX_BOUND)..MAX_BOUND, wanted)?;
            return Ok(is_short.then(|| "an all-but game has fewer heaps of that value".into()));
        }
        // Two periods, so that a heap's parity repeats too. Heap 0 is left out since it is no term.
        let cycle = preperiod + 1..preperiod + 1 + 2 * period;

        // A heap h of the cycle recurs at h + 2 × period, h + 4 × period and so on. Those meet each
        // residue that agrees with h modulo the gcd of that step and the modulus: with steps of 4,
        // heap 1 meets the residues 1, 5 and 3 modulo 6.
        let residue = self.residue.map(|class| {
            let modulus = class.modulus.gcd(&(2 * period));
            ResidueClass { modulus, residue: class.residue % modulus }
        });
        let recurring = Self { residue, ..self.clone() };
        // A record is the first heap of its value, so none recurs.
        if self.kind != Records && recurring.has(&solution, cycle.clone(), 1)? {
            return Ok(None);
        }
        let found = self.count_under(&solution, cycle.end)?
            - self.count_under(&solution, from.min(cycle.end))?;
        Ok((found < wanted).then(|| {
            let left = if found == 0 { "none".into() } else { format!("only {found}") };
            format!(
                "the game repeats with period {period} from heap {preperiod}, which leaves {left}"
            )
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_is_refused_exactly_where_a_long_run_finds_it_short() {
        let classes = [(2, 1), (3, 0), (4, 2), (11, 3), (22, 5)]
            .map(|(modulus, residue)| Some(ResidueClass { modulus, residue }));
        for name in
            ["1", "2,5,7", "1,4,10", "2,4,7", "3", "powers:2", "powers:3", "powers:4", "1,3,9"]
        {
            let game: Game = name.parse().unwrap();
            let store = crate::Run::new(game.clone()).nim(true).to(20_000).in_memory().unwrap();
            let solution = Solution::of_store(store, Play::Normal);
            for kind in [Cold, Hot, Odd, Records, Heaps(2), Heaps(3)] {
                for residue in classes.into_iter().filter(|_| kind != Records).chain([None]) {
                    let sequence = Sequence { kind, offset: 1, game: None, play: None, residue };
                    for (from, wanted) in [(0, 1), (0, 4), (0, 5), (9, 1)] {
                        assert_eq!(
                            sequence
                                .require_possible(&game, &Play::Normal, from, 1 << 40, wanted)
                                .is_ok(),
                            sequence.has(&solution, from..20_001, wanted).unwrap(),
                            "{wanted} of {sequence:?} from {from} in {name}"
                        );
                    }
                }
            }
        }
    }
}
