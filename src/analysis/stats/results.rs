//! Finished statistics. Their JSON has the names of the fields, except where a field says otherwise.

use super::{Burst, PowerLaw, RecordGap, Term};
use crate::Warning;
use serde::Serialize;
use std::collections::BTreeMap;

/// The answer to a [`StatsRequest`](super::StatsRequest).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// The name of the game.
    pub game: String,
    /// Its [label](crate::Game::label).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The last heap that was measured.
    pub bound: u64,
    /// The figures of all the heaps that were measured. In JSON its keys stand at the top level.
    #[serde(flatten)]
    pub overall: Figures,
    /// Each gap that is larger than all before it among these heaps, in order.
    pub record_gaps: Vec<RecordGap>,
    /// The stretches that are rich in odd terms, in order.
    pub bursts: Vec<Burst>,
    /// Power laws that were fitted to the heaps.
    pub growth: Growth,
    /// For each base that was asked for, each place from the units up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub digits: Vec<DigitCounts>,
    /// A row for each interval, if rows were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<StatisticsRow>,
    /// Each nim-value that occurs, ascending, if nim-values were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nim: Vec<NimValueCount>,
    /// Reasons to be careful with these results.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

/// The figures that every interval of heaps has. One is `None` if there is nothing to take it of.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// The first heap.
    pub from: u64,
    /// The last heap.
    pub to: u64,
    /// How many of the heaps are terms.
    pub terms: u64,
    /// How many of the terms are odd.
    pub odd_terms: u64,
    /// The share of the terms that are odd.
    pub odd_share: Option<f64>,
    /// The share of the heaps that are terms. Heap 0 is counted in neither.
    pub density: Option<f64>,
    /// The largest term.
    pub last_term: Option<u64>,
    /// The largest of the [`gaps`](Self::gaps).
    pub largest_gap: Option<u64>,
    /// The first term with the lowest a(n)/n.
    pub ratio_low: Option<RatioAt>,
    /// The first term with the highest a(n)/n.
    pub ratio_high: Option<RatioAt>,
    /// How often each gap occurs. A term's gap is its distance from the cold heap before it, even
    /// if that one lies before the interval.
    pub gaps: BTreeMap<u64, u64>,
}

/// One of the intervals that [`RowsBy`](super::RowsBy) cuts the heaps into.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StatisticsRow {
    /// The figures of this interval alone. In JSON its keys stand directly in the row.
    #[serde(flatten)]
    pub alone: Figures,
    /// Each nim-value that occurs in the interval, if nim-values were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nim: Vec<NimValueCount>,
    /// False if the request's first heap or bound cuts the interval short.
    pub whole: bool,
    /// The figures from the request's first heap to the end of this interval.
    pub cumulative: Figures,
}

/// The ratio a(n)/n at one term.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RatioAt {
    /// The index n.
    pub index: u64,
    /// The term a(n).
    pub term: u64,
    /// The term divided by the index.
    pub ratio: f64,
}

/// How fast things grow with the heap. A law is `None` if there are too few points to fit it to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Growth {
    /// The number of terms up to a heap.
    pub terms: Option<PowerLaw>,
    /// The largest nim-value up to a heap. It needs the nim-values from heap 0 on.
    pub largest_nim_value: Option<PowerLaw>,
}

/// How often each digit stands in one place of the terms. Short terms are padded with zeros.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DigitCounts {
    /// The base in which the terms are written.
    pub base: u64,
    /// The place: 0 for the units.
    pub place: u32,
    /// The number of terms with each digit, from digit 0 up.
    pub counts: Vec<u64>,
}

/// The heaps of one nim-value. Heap 0 is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NimValueCount {
    /// The nim-value.
    pub value: u32,
    /// The first of the measured heaps that has it.
    pub first: u64,
    /// How many of the measured heaps have it.
    pub count: u64,
}

impl RatioAt {
    pub(crate) fn of(term: Term) -> Self {
        Self { index: term.index, term: term.term, ratio: term.ratio() }
    }
}
