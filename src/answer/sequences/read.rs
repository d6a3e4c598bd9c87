//! Reads and counts the values of a sequence in a game's results.

use super::SequenceKind::{Cold, Gaps, Heaps, Hot, Nim, Odd, Records};
use super::{Batches, Sequence};
use crate::answer::SEARCH_LIMIT;
use crate::answer::solution::{Solution, spans};
use crate::store::Store;
use crate::{Error, Result, Track};
use std::ops::Range;

impl Sequence {
    /// The values that belong to `heaps`.
    pub fn batches<'a>(&self, solution: &'a Solution, heaps: Range<u64>) -> Result<Batches<'a>> {
        if heaps.is_empty() {
            return Ok(Box::new(std::iter::empty()));
        }
        solution.require(self.track(), heaps.end - 1)?;
        let without_heap_0 = heaps.start.max(1)..heaps.end;
        let batches: Batches = match (self.kind, solution.normal_store()) {
            (Cold, _) => solution.class_batches(0, without_heap_0)?,
            (Hot, _) => hot_heaps(solution, without_heap_0)?,
            (Heaps(value), _) => solution.class_batches(value, heaps)?,
            (Odd, Some(store)) => odd_terms(store, heaps)?,
            (Odd, None) => keeping(solution.class_batches(0, heaps)?, |heap| heap % 2 == 1),
            (Gaps, _) => gaps(solution, without_heap_0)?,
            (Nim, _) => solution.nim_batches(heaps)?,
            (Records, _) => {
                keeping(solution.first_heaps_of_values(heaps.end)?, move |heap| heap >= heaps.start)
            }
        };
        Ok(match self.residue {
            Some(class) => keeping(batches, move |heap| class.contains(heap)),
            None => batches,
        })
    }

    /// How many values belong to the heaps under `end`.
    pub fn count_under(&self, solution: &Solution, end: u64) -> Result<u64> {
        if let Some(count) = self.count_by_index(solution, end)? {
            return Ok(count);
        }
        // A store reaches only as far as it was solved, but a period reaches any heap.
        let is_endless =
            solution.table().is_some_and(|table| self.residue.is_some() || table.saltus > 0);
        if is_endless && end > SEARCH_LIMIT + 1 {
            let what = format!(
                "the {} must be counted one by one, and heap {}",
                self.kind.describe(),
                end - 1
            );
            return Err(Error::past_limit(what, SEARCH_LIMIT).advise("ask for lower heaps"));
        }
        self.batches(solution, 0..end)?.map(|batch| Ok(batch?.len() as u64)).sum()
    }

    /// [`Sequence::count_under`], if an index or a period gives it without a pass over the heaps.
    pub fn count_by_index(&self, solution: &Solution, end: u64) -> Result<Option<u64>> {
        let Some(last) = end.checked_sub(1) else { return Ok(Some(0)) };
        if self.residue.is_some() {
            return Ok(None);
        }
        Ok(match self.kind {
            Cold | Gaps => Some(solution.count(last)?),
            Hot => Some(last - solution.count(last)?),
            Heaps(0) => Some(solution.cold_counts(last)?.iter().sum()),
            Odd => Some(solution.cold_counts(last)?[1]),
            Nim => Some(end),
            Heaps(value) => {
                solution.table().map(|table| table.counts_under(value.into(), end).iter().sum())
            }
            Records => None,
        })
    }

    /// Whether at least `wanted` values belong to `heaps`. It reads no further than it must.
    pub fn has(&self, solution: &Solution, heaps: Range<u64>, wanted: u64) -> Result<bool> {
        if let Some(up_to_end) = self.count_by_index(solution, heaps.end)? {
            let before = self.count_under(solution, heaps.start.min(heaps.end))?;
            return Ok(up_to_end - before >= wanted);
        }
        let first = first_values(self.batches(solution, heaps)?, wanted);
        let found: u64 = first.map(|batch| Ok(batch?.len() as u64)).sum::<Result<_>>()?;
        Ok(found == wanted)
    }

    /// Takes `count` values from heap `from` on, and gives the heap that the last belongs to, or 0
    /// if there is none. The results must hold that many.
    pub fn heap_of_last(&self, solution: &Solution, from: u64, count: u64) -> Result<u64> {
        if count == 0 {
            return Ok(0);
        }
        match self.kind {
            Nim => Ok(from + count - 1),
            Cold | Gaps if self.residue.is_none() => {
                solution.term(self.count_under(solution, from)? + count)
            }
            Cold | Hot | Gaps | Odd | Records | Heaps(_) => {
                debug_assert!(self.is_set(), "each value is the heap that it belongs to");
                let end = solution.bound_of(self.track()).map_or(0, |bound| bound + 1);
                let mut values = first_values(self.batches(solution, from..end)?, count);
                values.try_fold(from, |last, batch| Ok(batch?.last().copied().unwrap_or(last)))
            }
        }
    }
}

fn keeping<'a>(batches: Batches<'a>, keep: impl Fn(u64) -> bool + 'a) -> Batches<'a> {
    Box::new(batches.map(move |batch| Ok(batch?.into_iter().filter(|&heap| keep(heap)).collect())))
}

/// The hot heaps among `heaps`.
fn hot_heaps(solution: &Solution, heaps: Range<u64>) -> Result<Batches<'_>> {
    let mut cold_batches = solution.class_batches(0, heaps.clone())?;
    let mut cold = std::collections::VecDeque::new();
    Ok(Box::new(spans(heaps).map(move |span| {
        while cold.back().is_none_or(|&last| last < span.end)
            && let Some(batch) = cold_batches.next()
        {
            cold.extend(batch?);
        }
        Ok(span.filter(|heap| cold.pop_front_if(|first| first == heap).is_none()).collect())
    })))
}

/// The odd cold heaps among `heaps`. They have a plane of their own, so no even heap is decoded.
fn odd_terms(store: &Store, heaps: Range<u64>) -> Result<Batches<'_>> {
    let (chunks, reader) = (store.chunks(Track::Cold), store.reader(&heaps));
    Ok(Box::new(chunks.covering(&heaps)?.map(move |number| {
        let chunk = chunks.chunk(number)?;
        let start = chunk.heaps().start;
        let odd_plane = chunk.plane(0, 1, &reader)?;
        let slots = odd_plane.members(0..odd_plane.slots());
        let terms = slots.iter().map(|&slot| start + 2 * u64::from(slot) + 1);
        Ok(terms.filter(|term| heaps.contains(term)).collect())
    })))
}

/// The gaps that end at the terms among `heaps`, which start above 0. That of term 1 starts at heap 0.
fn gaps(solution: &Solution, heaps: Range<u64>) -> Result<Batches<'_>> {
    let mut previous = match solution.count(heaps.start - 1)? {
        0 => 0,
        before => solution.term(before)?,
    };
    Ok(Box::new(solution.class_batches(0, heaps)?.map(move |terms| {
        Ok(terms?.into_iter().map(|term| term - std::mem::replace(&mut previous, term)).collect())
    })))
}

/// The first `count` values. No batch past them is read.
pub fn first_values(mut batches: Batches<'_>, count: u64) -> Batches<'_> {
    let mut left = count;
    Box::new(std::iter::from_fn(move || {
        if left == 0 {
            return None;
        }
        Some(batches.next()?.map(|mut values| {
            values.truncate(left.try_into().unwrap_or(usize::MAX));
            left -= values.len() as u64;
            values
        }))
    }))
}
