//! Finds the values of a game's first heaps, one by one, until they are proved to repeat.

use super::{PeriodSearch, ValueTable, all_but};
use crate::{Activity, Control, Error, Game, Result, Track};

/// A quick search tests about this many moves at most, which takes a fraction of a second.
const QUICK_STEPS: u64 = 30_000_000;
/// The memory of a quick search.
const QUICK_MEMORY: u64 = 128 << 20;
/// A quick search solves at most this many heaps of a game with infinitely many moves.
const QUICK_HEAPS: u64 = 1 << 16;
/// For a far heap a search may test a move for every this many heaps under it, up to about a second's
/// worth. That is little beside the time that sieving them would take.
const HEAPS_PER_STEP: u64 = 25;
const MOST_STEPS: u64 = 400_000_000;
/// Progress is reported after about this many tests of a move.
const STEPS_PER_REPORT: u64 = 1 << 22;

impl PeriodSearch {
    /// The table of `game` with its cycle, if that is proved within a fraction of a second.
    pub(crate) fn quick_table(&self, game: &Game) -> Option<ValueTable> {
        self.table_within(game, QUICK_STEPS, &Control::new().memory(QUICK_MEMORY))
    }

    /// A table of `game` that answers for every heap, if one is found in the time that an answer for
    /// `heap` is worth.
    pub(crate) fn table_for(
        &self,
        game: &Game,
        heap: u64,
        control: &Control,
    ) -> Option<ValueTable> {
        let Some(excluded) = game.excluded_moves() else {
            let steps = (heap / HEAPS_PER_STEP).clamp(QUICK_STEPS, MOST_STEPS);
            let memory = control.memory.max(QUICK_MEMORY);
            return self.table_within(game, steps, &control.clone().memory(memory));
        };
        let are_few = self.track == Track::Cold && (excluded.len() as u64).pow(2) <= QUICK_STEPS;
        let first = self.play.first_free_heap(game.least_move());
        let few = || ValueTable::of_few_cold_heaps(all_but::cold_heaps(excluded, first));
        are_few.then(few).or_else(|| self.quick_table(game))
    }

    /// The table with its cycle, if that is proved by about so many tests of a move.
    fn table_within(&self, game: &Game, steps: u64, control: &Control) -> Option<ValueTable> {
        let steps_per_heap = match (game.finite_moves(), self.track == Track::Nim) {
            (Some(moves), true) => moves.len(),
            // Only a cold heap tests its moves, and shifted classes keep those apart.
            (Some(moves), false) => {
                moves.len().div_ceil(game.shifted_classes().first_stored() as usize)
            }
            (None, _) if game.needs_residue_proof() => {
                return self
                    .clone()
                    .limit(QUICK_HEAPS)
                    .repeating_table(game, control)
                    .ok()
                    .flatten();
            }
            (None, _) => game.excluded_moves()?.len(),
        };
        let search = self.clone().limit(steps / steps_per_heap as u64);
        search.repeating_table(game, control).ok().flatten()
    }

    /// The table of `game` with its cycle, unless that does not show within the limit.
    pub(crate) fn repeating_table(
        &self,
        game: &Game,
        control: &Control,
    ) -> Result<Option<ValueTable>> {
        if game.needs_residue_proof() {
            return Ok(self.prove_endless(game, control)?.map(|proof| proof.table));
        }
        if game.excluded_moves().is_some() {
            let heaps = self.limit.min(ValueTable::most_heaps(control));
            let table = self.table(game, heaps, control)?;
            if table.cycle.is_none() && heaps < self.limit {
                return Err(no_room(None, control));
            }
            return Ok(table.cycle.is_some().then_some(table));
        }
        let Some(cycle) = self.find(game, control)? else { return Ok(None) };
        let table = self.table(game, cycle.preperiod + cycle.period, control)?;
        Ok(Some(ValueTable { cycle: Some(cycle), ..table }))
    }

    /// For a game that [needs a proof by residues](Game::needs_residue_proof).
    pub(crate) fn prove_endless(
        &self,
        game: &Game,
        control: &Control,
    ) -> Result<Option<super::endless::Proof>> {
        self.play.require_values(self.track)?;
        self.play.require_game(game)?;
        super::endless::prove(game, self.track, &self.play, self.limit, control)
    }

    /// The table of the first `heaps` heaps of a finite set or an all-but game. That of an all-but game
    /// ends sooner if it finds its cycle.
    pub(crate) fn table(&self, game: &Game, heaps: u64, control: &Control) -> Result<ValueTable> {
        self.play.require_values(self.track)?;
        self.play.require_game(game)?;
        if heaps > ValueTable::most_heaps(control) {
            return Err(no_room(heaps.checked_mul(size_of::<u32>() as u64), control));
        }
        let first_free = self.play.first_free_heap(game.least_move());
        match game.excluded_moves() {
            Some(excluded) => all_but::solve(excluded, self.track, first_free, heaps, control),
            None => self.solve_finite(super::search::finite_moves(game)?, heaps, control),
        }
    }

    /// Nim-values look back along every move. Outcomes need less: each cold heap marks those that can
    /// move to it as hot, so only the moves that go under heap 0 are looked back along.
    fn solve_finite(&self, moves: &[u64], heaps: u64, control: &Control) -> Result<ValueTable> {
        let mut table = ValueTable::new(vec![0; heaps as usize], None, 0);
        let first_free = self.play.first_free_heap(moves[0]);
        // `reached_from[v]` is the last heap from which some move led to the value v.
        let mut reached_from =
            vec![u64::MAX; if self.track == Track::Nim { moves.len() + 1 } else { 0 }];
        let heaps_per_report = STEPS_PER_REPORT.div_ceil(moves.len() as u64).next_power_of_two();
        for heap in 0..heaps {
            if heap & (heaps_per_report - 1) == 0 {
                control.report(Activity::SeekingPeriod, heap, heaps)?;
            }
            let after = |&amount: &u64| table.value_after(heap, amount, &self.play, first_free);
            let value = if heap < first_free {
                u32::from(!self.play.is_given_cold(first_free - heap))
            } else if self.track == Track::Nim {
                moves
                    .iter()
                    .filter_map(after)
                    .for_each(|value| reached_from[value as usize] = heap);
                reached_from.iter().take_while(|&&from| from == heap).count() as u32
            } else if table.values[heap as usize] == 1 || self.play.follows_from_normal() {
                table.values[heap as usize]
            } else {
                let under_0 = &moves[moves.partition_point(|&amount| amount <= heap)..];
                u32::from(under_0.iter().any(|amount| after(amount) == Some(0)))
            };
            table.values[heap as usize] = value;
            if value == 0 && self.track == Track::Cold {
                let within = moves.iter().take_while(|&&amount| amount < heaps - heap);
                within.for_each(|amount| table.values[(heap + amount) as usize] = 1);
            }
        }
        Ok(table)
    }
}

fn no_room(needed: Option<u64>, control: &Control) -> Error {
    Error::short_of_memory("the table of values", needed, control.memory)
}
