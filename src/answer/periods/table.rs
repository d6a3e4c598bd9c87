//! The values of a game's first heaps, one by one, and the proved period that gives all the rest.
//!
//! For the moves 1, 3 and 4 the table is 0 1 0 1 2 3 2, with period 7. So heap 10^18, which is 1
//! modulo 7, has the value 1. In an all-but game each period also adds the *saltus* to the values.

use super::Cycle;
use crate::{Control, Play};
use std::ops::Range;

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

impl ValueTable {
    pub fn new(values: Vec<u32>, cycle: Option<Cycle>, saltus: u64) -> Self {
        Self { values, cycle, saltus, exceptions: Vec::new() }
    }

    /// The outcomes of a game in which every heap is hot but the ascending `cold`, however far those lie.
    pub(super) fn of_few_cold_heaps(cold: Vec<u64>) -> Self {
        Self { exceptions: cold, ..Self::new(vec![1], Some(Cycle { preperiod: 0, period: 1 }), 0) }
    }

    /// The longest table that fits in the memory.
    pub fn most_heaps(control: &Control) -> u64 {
        (control.memory / size_of::<u32>() as u64).min(u32::MAX.into())
    }

    /// The value of `heap`, which must be in the table unless that has a cycle.
    #[inline]
    pub fn value(&self, heap: u64) -> u64 {
        if self.exceptions.binary_search(&heap).is_ok() {
            return 0;
        }
        let (place, gain) = self.place_of(heap);
        u64::from(self.values[place]) + gain
    }

    /// The value of each of `heaps`.
    pub fn values_of(&self, heaps: Range<u64>) -> Vec<u64> {
        let length = (heaps.end - heaps.start) as usize;
        let mut values = Vec::with_capacity(length);
        while values.len() < length {
            let (place, gain) = self.place_of(heaps.start + values.len() as u64);
            assert!(place < self.values.len(), "the heap is past the table");
            let run = self.values[place..].iter().take(length - values.len());
            values.extend(run.map(|&value| u64::from(value) + gain));
        }
        for heap in self.exceptions.iter().filter(|heap| heaps.contains(heap)) {
            values[(heap - heaps.start) as usize] = 0;
        }
        values
    }

    /// The place in `values` that stands for `heap`, and what the value there gains on the way.
    #[inline]
    fn place_of(&self, heap: u64) -> (usize, u64) {
        match self.cycle {
            Some(Cycle { preperiod, period }) if heap >= preperiod => {
                let (periods, rest) = ((heap - preperiod) / period, (heap - preperiod) % period);
                ((preperiod + rest) as usize, periods * self.saltus)
            }
            _ => (heap as usize, 0),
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
