//! The values of a game's first heaps, one by one, and the proved period that gives all the rest.
//!
//! For the moves 1, 3 and 4 the table is 0 1 0 1 2 3 2, with period 7. So heap 10^18, which is 1
//! modulo 7, has the value 1. In an all-but game each period also adds the *saltus* to the values.

use super::{Cycle, PeriodSearch, all_but};
use crate::{Activity, Control, Error, Game, Play, Result};
use std::ops::Range;

/// A quick search tests about this many moves at most, which takes a fraction of a second,
const QUICK_STEPS: u64 = 30_000_000;
/// and uses this much memory.
const QUICK_MEMORY: u64 = 128 << 20;
/// For a far heap a search may test a move for every this many heaps under it, up to about a second's
/// worth. That is little beside the time that sieving them would take.
const HEAPS_PER_STEP: u64 = 25;
const MOST_STEPS: u64 = 400_000_000;
/// Progress is reported after about this many tests of a move.
const STEPS_PER_REPORT: u64 = 1 << 22;

/// Nim-values, or outcomes with 0 for cold and 1 for hot.
#[derive(Debug)]
pub struct ValueTable {
    /// From heap 0 on. With a cycle, exactly the preperiod and one period.
    pub values: Vec<u32>,
    pub cycle: Option<Cycle>,
    /// What a value gains in each period.
    pub saltus: u64,
    /// Heaps that are cold whatever `values` says, ascending. Only [`ValueTable::of_few_cold_heaps`] has any.
    pub exceptions: Vec<u64>,
}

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
        let are_few = !self.nim && (excluded.len() as u64).pow(2) <= QUICK_STEPS;
        let first = self.play.first_free_heap(game.least_move());
        let few = || ValueTable::of_few_cold_heaps(all_but::cold_heaps(excluded, first));
        are_few.then(few).or_else(|| self.quick_table(game))
    }

    /// The table with its cycle, if that is proved by about so many tests of a move.
    fn table_within(&self, game: &Game, steps: u64, control: &Control) -> Option<ValueTable> {
        let steps_per_heap = match (game.finite_moves(), self.nim) {
            (Some(moves), true) => moves.len(),
            // Only a cold heap tests its moves, and shifted classes keep those apart.
            (Some(moves), false) => {
                moves.len().div_ceil(game.shifted_classes().first_stored() as usize)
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

    /// The table of the first `heaps` heaps of a finite set or an all-but game. That of an all-but game
    /// ends sooner if it finds its cycle.
    pub(crate) fn table(&self, game: &Game, heaps: u64, control: &Control) -> Result<ValueTable> {
        self.play.require_values(self.nim)?;
        self.play.require_game(game)?;
        if heaps > ValueTable::most_heaps(control) {
            return Err(no_room(heaps.checked_mul(size_of::<u32>() as u64), control));
        }
        let first_free = self.play.first_free_heap(game.least_move());
        match game.excluded_moves() {
            Some(excluded) => all_but::solve(excluded, self.nim, first_free, heaps, control),
            None => self.solve_finite(super::search::finite_moves(game)?, heaps, control),
        }
    }

    /// Nim-values look back along every move. Outcomes need less: each cold heap marks those that can
    /// move to it as hot, so only the moves that go under heap 0 are looked back along.
    fn solve_finite(&self, moves: &[u64], heaps: u64, control: &Control) -> Result<ValueTable> {
        let mut table = ValueTable::new(vec![0; heaps as usize], None, 0);
        let first_free = self.play.first_free_heap(moves[0]);
        // `reached_from[v]` is the last heap from which some move led to the value v.
        let mut reached_from = vec![u64::MAX; if self.nim { moves.len() + 1 } else { 0 }];
        let heaps_per_report = STEPS_PER_REPORT.div_ceil(moves.len() as u64).next_power_of_two();
        for heap in 0..heaps {
            if heap & (heaps_per_report - 1) == 0 {
                control.report(Activity::SeekingPeriod, heap, heaps)?;
            }
            let after = |&amount: &u64| table.value_after(heap, amount, &self.play, first_free);
            let value = if heap < first_free {
                u32::from(!self.play.is_given_cold(first_free - heap))
            } else if self.nim {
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
            if value == 0 && !self.nim {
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

impl ValueTable {
    pub fn new(values: Vec<u32>, cycle: Option<Cycle>, saltus: u64) -> Self {
        Self { values, cycle, saltus, exceptions: Vec::new() }
    }

    /// The outcomes of a game in which every heap is hot but the ascending `cold`, however far those lie.
    fn of_few_cold_heaps(cold: Vec<u64>) -> Self {
        Self { exceptions: cold, ..Self::new(vec![1], Some(Cycle { preperiod: 0, period: 1 }), 0) }
    }

    /// The longest table that fits in the memory.
    pub fn most_heaps(control: &Control) -> u64 {
        (control.memory / size_of::<u32>() as u64).min(u32::MAX.into())
    }

    /// The value of `heap`, which must be in the table unless that has a cycle.
    #[inline]
    pub fn value(&self, heap: u64) -> u64 {
        match self.cycle {
            _ if self.exceptions.binary_search(&heap).is_ok() => 0,
            Some(Cycle { preperiod, period }) if heap >= preperiod => {
                let (periods, rest) = ((heap - preperiod) / period, (heap - preperiod) % period);
                u64::from(self.values[(preperiod + rest) as usize]) + periods * self.saltus
            }
            _ => self.values[heap as usize].into(),
        }
    }

    /// The value that taking `amount` from `heap` leads to, or `None` if that is as good as no move.
    #[inline]
    pub fn value_after(&self, heap: u64, amount: u64, play: &Play, first_free: u64) -> Option<u64> {
        match heap.checked_sub(amount) {
            Some(left) => Some(self.value(left)),
            None => play.is_given_cold((amount - heap).saturating_add(first_free)).then_some(0),
        }
    }

    /// The values that repeat, or none without a cycle.
    pub fn block(&self) -> &[u32] {
        self.cycle.map_or(&[], |cycle| &self.values[cycle.preperiod as usize..])
    }

    /// The heaps of `value`, as runs that go up by the period. A heap that does not recur is a run of
    /// one, and the others have no end.
    fn runs_of(&self, value: u64) -> impl Iterator<Item = Range<u64>> {
        let Cycle { preperiod, period } =
            self.cycle.unwrap_or(Cycle { preperiod: u64::MAX, period: 1 });
        let exceptions = self.exceptions.iter().filter(move |_| value == 0);
        let runs = (0..).zip(&self.values).filter_map(move |(heap, &its_value)| {
            let gain = value.checked_sub(its_value.into())?;
            match (heap >= preperiod, self.saltus) {
                (false, _) => (gain == 0).then_some(heap..heap + 1),
                (true, 0) => (gain == 0).then_some(heap..u64::MAX),
                (true, saltus) => {
                    let periods = (gain % saltus == 0).then_some(gain / saltus)?;
                    let heap = periods.checked_mul(period)?.checked_add(heap)?;
                    Some(heap..heap.checked_add(1)?)
                }
            }
        });
        exceptions.map(|&heap| heap..heap + 1).chain(runs)
    }

    /// All the heaps of `value`, ascending, unless they recur for ever.
    pub fn finitely_many_of(&self, value: u64) -> Option<Vec<u64>> {
        let single = |run: Range<u64>| (run.end - run.start == 1).then_some(run.start);
        let mut heaps: Vec<u64> = self.runs_of(value).map(single).collect::<Option<_>>()?;
        heaps.sort_unstable();
        Some(heaps)
    }

    /// How many even and odd heaps under `end` have `value`.
    pub fn counts_under(&self, value: u64, end: u64) -> [u64; 2] {
        let period = self.cycle.map_or(1, |cycle| cycle.period);
        let mut counts = [0; 2];
        for run in self.runs_of(value) {
            let count = run.end.min(end).saturating_sub(run.start).div_ceil(period);
            // With an odd period, every second heap of a run has the other parity.
            let of_other_parity = count / 2 * (period % 2);
            counts[run.start as usize % 2] += count - of_other_parity;
            counts[1 - run.start as usize % 2] += of_other_parity;
        }
        counts
    }

    /// The cold heap at `place` among them all, counted from 0, if there is one under 2^64.
    pub fn cold_heap(&self, place: u64) -> Option<u64> {
        let runs = || self.runs_of(0);
        let single = runs().filter(|run| run.end < u64::MAX).count() as u64;
        let Some(past_single) = place.checked_sub(single) else {
            return runs().nth(place as usize).map(|run| run.start);
        };
        let recurring = runs().count() as u64 - single;
        let periods = past_single.checked_div(recurring)?;
        let run = runs().nth((single + past_single % recurring) as usize)?;
        periods.checked_mul(self.cycle?.period)?.checked_add(run.start)
    }
}
