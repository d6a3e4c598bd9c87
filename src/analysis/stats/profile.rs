//! The counts and the extremes of a(n)/n in narrow bins, 128 to each doubling of the heap.
//!
//! Under heap 256 each heap is a bin. From 256 to 511 a bin has 2 heaps, from 512 to 1023 it has 4,
//! and so on. The bins do not depend on the range, so the profiles of adjoining ranges merge exactly.

use super::piece::Piece;
use crate::base::bits::count_ones;
use crate::base::bits::simd::vectorized;
use crate::base::work::Merge;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::ops::Range;

const BINS_PER_DOUBLING: u64 = 128;

/// The term a(n) with its index n.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    pub index: u64,
    pub term: u64,
}

impl Term {
    pub fn ratio(self) -> f64 {
        self.term as f64 / self.index as f64
    }

    /// Compares the ratios exactly, by multiplying out.
    #[inline(always)]
    fn compare_ratio(self, other: Self) -> Ordering {
        (u128::from(self.term) * u128::from(other.index))
            .cmp(&(u128::from(other.term) * u128::from(self.index)))
    }

    /// The one whose ratio lies further to the `side`; of equals, the earlier.
    #[inline(always)]
    fn more_extreme(self, other: Self, side: Ordering) -> Self {
        let order = other.compare_ratio(self);
        if order == side || order.is_eq() && other.index < self.index { other } else { self }
    }
}

/// The lower of two lowest ratios, and the higher of two highest.
fn widest([low, high]: [Term; 2], [other_low, other_high]: [Term; 2]) -> [Term; 2] {
    [low.more_extreme(other_low, Ordering::Less), high.more_extreme(other_high, Ordering::Greater)]
}

/// Whether one of the `terms` among `heaps` may have a ratio as extreme as `low` or `high`. None has a
/// ratio under the first heap over the last index, or above the last heap over the first index.
#[inline(always)]
fn may_reach([low, high]: [Term; 2], heaps: &Range<u64>, terms_before: u64, terms: u64) -> bool {
    let floor = Term { index: terms_before + terms, term: heaps.start };
    let ceiling = Term { index: terms_before + 1, term: heaps.end - 1 };
    floor.compare_ratio(low).is_le() || ceiling.compare_ratio(high).is_ge()
}

/// The terms of `piece` with the lowest and the highest a(n)/n. It has `terms` terms.
#[inline(always)]
fn extremes(piece: &Piece, terms: u64) -> Option<[Term; 2]> {
    let first = Term { index: piece.terms_before + 1, term: piece.terms().next()? };
    let last = Term { index: piece.terms_before + terms, term: piece.last_term() };
    // Where the ratio rises or falls steadily, the ends are nearly the extremes already, and so
    // nearly every word is skipped below.
    let mut extremes = widest([first; 2], [last; 2]);
    let mut terms_before = piece.terms_before;
    for (heaps, words) in piece.groups() {
        if let Some(count) = words.map(|[even, odd]| count_ones(even) + count_ones(odd))
            && !may_reach(extremes, &heaps, terms_before, count)
        {
            terms_before += count;
            continue;
        }
        for pair in piece.within(heaps).word_pairs() {
            if may_reach(
                extremes,
                &(pair.first_heap..pair.first_heap + 128),
                terms_before,
                pair.count(),
            ) {
                for (index, term) in (terms_before + 1..).zip(pair.terms()) {
                    extremes = widest(extremes, [Term { index, term }; 2]);
                }
            }
            terms_before += pair.count();
        }
    }
    debug_assert_eq!(terms_before, last.index);
    Some(extremes)
}

/// A bin, the part of one that was measured, or several adjoining bins as one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bin {
    pub heaps: Range<u64>,
    /// How many terms come before the bin.
    pub before: u64,
    pub terms: u64,
    pub odd_terms: u64,
    /// The terms with the lowest and highest a(n)/n.
    pub extremes: Option<[Term; 2]>,
}

/// The end of the bin that holds `heap`, which is not 0. For heap 1001 it is 1004.
pub fn bin_end(heap: u64) -> u64 {
    let doubling_start = 1 << heap.ilog2();
    let width = (doubling_start / BINS_PER_DOUBLING).max(1);
    (heap / width + 1) * width
}

impl Bin {
    #[inline(always)]
    fn of(piece: &Piece) -> Self {
        let odd_terms = piece.plane(1).count();
        let terms = piece.plane(0).count() + odd_terms;
        Self {
            heaps: piece.heaps.clone(),
            before: piece.terms_before,
            terms,
            odd_terms,
            extremes: extremes(piece, terms),
        }
    }

    /// The one bin that these make, which are in order and have no terms between them.
    pub fn spanning(bins: &[Self]) -> Option<Self> {
        bins.iter().cloned().reduce(Self::followed_by)
    }

    fn followed_by(self, later: Self) -> Self {
        debug_assert_eq!(self.before + self.terms, later.before);
        Self {
            heaps: self.heaps.start..later.heaps.end,
            before: self.before,
            terms: self.terms + later.terms,
            odd_terms: self.odd_terms + later.odd_terms,
            extremes: self.extremes.into_iter().chain(later.extremes).reduce(widest),
        }
    }
}

/// The bins of a range of heaps, in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile(pub Vec<Bin>);

impl Profile {
    pub fn of(mut piece: Piece) -> Self {
        let mut bins = Vec::new();
        while !piece.heaps.is_empty() {
            let part = piece.split_to(bin_end(piece.heaps.start));
            bins.push(vectorized!(Bin::of(&part)));
        }
        Self(bins)
    }
}

impl Merge for Profile {
    /// Where the two ranges meet inside a bin, each has a part of it, and the parts are joined.
    fn merge(&mut self, later: Self) {
        for bin in later.0 {
            let bin = match self.0.pop_if(|last| bin_end(last.heaps.start) > bin.heaps.start) {
                Some(first_part) => first_part.followed_by(bin),
                None => bin,
            };
            self.0.push(bin);
        }
    }
}
