//! The gaps between terms. A gap belongs to the term that ends it.
//!
//! Most words of the Fibonacci game have a dozen or more terms, all even, and only a few sizes of
//! gap. Such a word is counted a size at a time, and not a term at a time. Take the word `1011001`,
//! with terms in slots 0, 3, 4 and 6:
//!
//! 1. `pending` is the terms whose gap is not yet known: at first all but the lowest, `1011000`.
//! 2. `word << d` marks each slot that lies `d` slots past a term. For `d` = 1, 2, 3, … the pending
//!    terms that it marks have a gap of `d` slots, which is `2d` heaps, and are pending no more.
//!    Here `d` = 1 takes slot 4, `d` = 2 slot 6, and `d` = 3 slot 3.
//! 3. The lowest term's gap reaches back into an earlier word, and is found by subtraction.
//!
//! A group of words is counted in the same way, as one long word. This does not tell which term ends
//! which gap. So a group that may hold a record goes word by word, and such a word term by term.

use super::fold::{Footprint, fold};
use super::piece::{Piece, WordPair};
use crate::base::bits::count_ones;
use crate::base::bits::simd::vectorized;
use crate::base::work::Merge;
use crate::{Control, Result, Store};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Gaps under this are counted in an array, and longer ones in a map.
const SHORT_GAPS: usize = 1024;
/// A word with fewer terms is quicker to count term by term.
const DENSE_WORD_TERMS: u64 = 8;
/// Gaps are counted by size only if all are under this many slots.
const SIZES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gaps {
    /// How often each gap occurs.
    pub counts: BTreeMap<u64, u64>,
    /// Each gap that is larger than all before it.
    pub records: Vec<RecordGap>,
}

/// A gap between cold heaps that is larger than all before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RecordGap {
    /// The distance between the two cold heaps.
    pub gap: u64,
    /// The term that ends the gap.
    pub term: u64,
    /// The index of that term.
    pub index: u64,
}

/// The record gaps that end at terms up to `bound`.
pub fn record_gaps(store: &Store, bound: u64, control: &Control) -> Result<Vec<RecordGap>> {
    let heaps = 0..bound + 1;
    let footprint = Footprint { result: 1 << 16, scratch: size_of::<[u64; SHORT_GAPS]>() as u64 };
    let intervals = std::slice::from_ref(&heaps);
    let mut gaps = fold(store, intervals, &heaps, footprint, control, |piece| Gaps::of(&piece))?;
    Ok(gaps.remove(0).records)
}

impl Gaps {
    pub fn largest(&self) -> Option<u64> {
        self.records.last().map(|record| record.gap)
    }

    pub fn of(piece: &Piece) -> Self {
        let mut gaps = Self::default();
        let mut short_counts = [0; SHORT_GAPS];
        vectorized!({
            let mut counter = GapCounter {
                gaps: &mut gaps,
                short_counts: &mut short_counts,
                last_term: piece.previous_term,
                last_index: piece.terms_before,
                largest: 0,
            };
            for (heaps, words) in piece.groups() {
                if words
                    .is_some_and(|[even, odd]| counter.try_count_by_size(heaps.start, even, odd))
                {
                    continue;
                }
                for pair in piece.within(heaps).word_pairs() {
                    if !counter.try_count_by_size(pair.first_heap, &[pair.even], &[pair.odd]) {
                        counter.count_by_term(pair);
                    }
                }
            }
        });
        gaps.counts.extend((0..).zip(short_counts).filter(|&(_, count)| count > 0));
        gaps
    }
}

impl Merge for Gaps {
    fn merge(&mut self, later: Self) {
        for (gap, count) in later.counts {
            *self.counts.entry(gap).or_default() += count;
        }
        let largest = self.largest();
        self.records.extend(later.records.into_iter().filter(|record| Some(record.gap) > largest));
    }
}

/// The state of a pass over one piece.
struct GapCounter<'a> {
    /// The records, and the counts of the long gaps.
    gaps: &'a mut Gaps,
    short_counts: &'a mut [u64; SHORT_GAPS],
    last_term: u64,
    last_index: u64,
    /// The largest gap so far, or 0.
    largest: u64,
}

impl GapCounter<'_> {
    /// Counts dense words of one parity whose gaps are all short and no record. For any others it
    /// counts nothing, and answers false.
    #[inline(always)]
    fn try_count_by_size<const N: usize>(
        &mut self,
        first_heap: u64,
        even: &[u64; N],
        odd: &[u64; N],
    ) -> bool {
        let is_empty = |words: &[u64; N]| words.iter().fold(0, |any, word| any | word) == 0;
        let (words, first_heap) = match (is_empty(even), is_empty(odd)) {
            (false, true) => (even, first_heap),
            (true, false) => (odd, first_heap + 1),
            _ => return false,
        };
        let terms = count_ones(words);
        if terms < DENSE_WORD_TERMS * N as u64 || words[0] == 0 || words[N - 1] == 0 {
            return false;
        }
        let longest = self.largest.min(2 * SIZES as u64 - 1);
        let first_gap = first_heap + 2 * u64::from(words[0].trailing_zeros()) - self.last_term;
        if first_gap > longest {
            return false;
        }

        let (mut pending, mut before) = (*words, [0; N]);
        pending[0] &= words[0] - 1;
        before[1..].copy_from_slice(&words[..N - 1]);
        let (mut by_size, mut slots, mut left) = ([0u16; SIZES], 0, terms - 1);
        while left > 0 {
            slots += 1;
            if 2 * slots as u64 > longest {
                return false;
            }
            for ((pending, word), before) in pending.iter_mut().zip(words).zip(&before) {
                *pending &= !(word << slots | before >> (64 - slots));
            }
            let were_left = std::mem::replace(&mut left, count_ones(&pending));
            by_size[slots] = (were_left - left) as u16;
        }
        for (size, &count) in by_size[..=slots].iter().enumerate() {
            self.short_counts[2 * size] += u64::from(count);
        }
        self.short_counts[first_gap as usize] += 1;
        self.last_term = first_heap + 128 * (N as u64 - 1) + 2 * u64::from(words[N - 1].ilog2());
        self.last_index += terms;
        true
    }

    #[inline(always)]
    fn count_by_term(&mut self, pair: WordPair) {
        for term in pair.terms() {
            let gap = term - self.last_term;
            self.last_term = term;
            self.last_index += 1;
            match self.short_counts.get_mut(gap as usize) {
                Some(count) => *count += 1,
                None => *self.gaps.counts.entry(gap).or_default() += 1,
            }
            if gap > self.largest {
                self.largest = gap;
                self.gaps.records.push(RecordGap { gap, term, index: self.last_index });
            }
        }
    }
}
