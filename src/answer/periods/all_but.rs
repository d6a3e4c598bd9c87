//! The nim-values of an all-but game, whose moves are all amounts but a finite *excluded* set, in time
//! that is linear in the heaps. The method is Angela Siegel's ("Finite excluded subtraction sets and
//! infinite modular Nim", 2005), as Sleator and Slusky give it in arXiv:1202.2986.
//!
//! Two heaps have the same value only if no move joins them, so their distance is excluded. So the
//! values are placed one at a time. The first open heap takes the next value. Then each open heap
//! takes it too if its distance to every heap that has it is excluded. With 2 and 3 excluded, the
//! value 0 goes to heaps 0 and 2, but not to heap 3, which is 1 from heap 2.
//!
//! **The period.** What happens next depends only on the *pattern*: which heaps are open, from the
//! first open one on as far as the largest excluded amount. If a pattern comes back `period` heaps
//! higher and `saltus` values later, all that follows repeats in that way. Brent's search finds the
//! least such return: it saves a pattern each time that the value doubles.

use super::{Cycle, ValueTable};
use crate::{Activity, Control, Result, Track};

const OPEN: u32 = u32::MAX;
/// Progress is reported after about this many tests of a distance.
const STEPS_PER_REPORT: u64 = 1 << 22;

struct Placing<'a> {
    excluded: &'a [u64],
    /// From heap 0 to the end of the pattern, or to `most_heaps` if that is lower.
    values: Vec<u32>,
    most_heaps: usize,
    first_open: usize,
    /// How many heaps past `first_open` have a value.
    placed_ahead: usize,
    next_value: u32,
    control: &'a Control,
    steps_since_report: u64,
}

/// A pattern, and where it occurred.
struct Anchor {
    heap: usize,
    value: u32,
    placed_ahead: usize,
}

/// The first `most_heaps` nim-values or outcomes, or fewer with the cycle that gives the rest. The
/// heaps under `first_free` are hot.
pub fn solve(
    excluded: &[u64],
    track: Track,
    first_free: u64,
    most_heaps: u64,
    control: &Control,
) -> Result<ValueTable> {
    let first_open = first_free.min(most_heaps) as usize;
    let mut placing = Placing {
        excluded,
        values: vec![1; first_open],
        most_heaps: most_heaps as usize,
        first_open,
        placed_ahead: 0,
        next_value: 0,
        control,
        steps_since_report: 0,
    };
    placing.make_room();
    if track == Track::Nim { placing.nim_values() } else { placing.outcomes() }
}

/// The cold heaps up to the highest bound, of which `first` is the lowest. Unlike [`solve`] it needs no
/// table, so the excluded amounts may be of any size.
pub fn cold_heaps(excluded: &[u64], first: u64) -> Vec<u64> {
    let mut cold = vec![first];
    let candidates = excluded.iter().map(|distance| first.saturating_add(*distance));
    for heap in candidates.take_while(|&heap| heap <= crate::MAX_BOUND) {
        if has_no_move_to(&cold[1..], heap, excluded) {
            cold.push(heap);
        }
    }
    cold
}

fn has_no_move_to(members: &[u64], heap: u64, excluded: &[u64]) -> bool {
    members.iter().all(|member| excluded.binary_search(&(heap - member)).is_ok())
}

impl Placing<'_> {
    fn outcomes(mut self) -> Result<ValueTable> {
        let is_whole = self.holds_pattern();
        if self.first_open < self.most_heaps {
            self.place_next_value()?;
        }
        let mut values = self.values;
        values.iter_mut().for_each(|value| *value = u32::from(*value != 0));
        // Past the first pattern, every heap has a move to the first cold one.
        let last_cold = values.iter().rposition(|&value| value == 0).filter(|_| is_whole);
        let cycle = last_cold.map(|last| Cycle { preperiod: last as u64 + 1, period: 1 });
        values.resize(last_cold.map_or(self.most_heaps, |last| last + 2), 1);
        Ok(ValueTable::new(values, cycle, 0))
    }

    fn nim_values(mut self) -> Result<ValueTable> {
        let mut anchor = self.anchor();
        while self.first_open < self.most_heaps {
            self.place_next_value()?;
            if self.holds_pattern() && self.has_pattern_of(&anchor) {
                return self.repeating_since(&anchor);
            }
            if self.next_value.is_power_of_two() {
                anchor = self.anchor();
            }
        }
        Ok(ValueTable::new(self.values, None, 0))
    }

    fn place_next_value(&mut self) -> Result<()> {
        let first = self.first_open as u64;
        let mut members = vec![first];
        for &distance in self.excluded {
            let heap = first.saturating_add(distance);
            let Some(&value) = self.values.get(heap as usize) else { break };
            if value == OPEN && has_no_move_to(&members[1..], heap, self.excluded) {
                members.push(heap);
            }
            self.count_steps(members.len())?;
        }
        members.iter().for_each(|&heap| self.values[heap as usize] = self.next_value);
        self.next_value += 1;
        let passed =
            self.values[self.first_open..].iter().take_while(|&&value| value != OPEN).count();
        self.placed_ahead = self.placed_ahead + members.len() - passed;
        self.first_open += passed;
        self.make_room();
        self.count_steps(1)
    }

    fn count_steps(&mut self, steps: usize) -> Result<()> {
        self.steps_since_report += steps as u64;
        if self.steps_since_report >= STEPS_PER_REPORT {
            self.steps_since_report = 0;
            self.control.report(
                Activity::SeekingPeriod,
                self.first_open as u64,
                self.most_heaps as u64,
            )?;
        }
        Ok(())
    }

    /// The heaps in a pattern.
    fn pattern_length(&self) -> usize {
        (self.excluded[self.excluded.len() - 1] as usize).saturating_add(1)
    }

    fn make_room(&mut self) {
        let end = self.first_open.saturating_add(self.pattern_length());
        self.values.resize(end.min(self.most_heaps), OPEN);
    }

    /// Whether the table is not cut short within the pattern.
    fn holds_pattern(&self) -> bool {
        self.values.len() - self.first_open == self.pattern_length()
    }

    fn anchor(&self) -> Anchor {
        Anchor { heap: self.first_open, value: self.next_value, placed_ahead: self.placed_ahead }
    }

    fn has_pattern_of(&self, anchor: &Anchor) -> bool {
        // A heap was open at the anchor exactly if it has no value under the anchor's.
        let was_open = self.values[anchor.heap..].iter().map(|&value| value >= anchor.value);
        let is_open = self.values[self.first_open..].iter().map(|&value| value == OPEN);
        self.placed_ahead == anchor.placed_ahead && is_open.zip(was_open).all(|(is, was)| is == was)
    }

    /// The table, given that the pattern of `anchor` has just come back.
    fn repeating_since(mut self, anchor: &Anchor) -> Result<ValueTable> {
        let (period, saltus) = (self.first_open - anchor.heap, self.next_value - anchor.value);
        // All heaps past the anchor's pattern were open then, and so are known to repeat.
        let repeating_from = anchor.heap + self.pattern_length();
        self.most_heaps = repeating_from + period;
        while self.first_open < self.most_heaps {
            self.place_next_value()?;
        }
        let mut values = self.values;
        let breaks = |&heap: &usize| values[heap + period] != values[heap] + saltus;
        let preperiod = (0..repeating_from).rfind(breaks).map_or(0, |heap| heap + 1);
        values.truncate(preperiod + period);
        let cycle = Some(Cycle { preperiod: preperiod as u64, period: period as u64 });
        Ok(ValueTable::new(values, cycle, saltus.into()))
    }
}
