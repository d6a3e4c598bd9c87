//! All that one pass over the heaps measures.

use super::classes::{ClassCount, count_classes};
use super::fold::{Footprint, fold};
use super::gaps::Gaps;
use super::piece::Piece;
use super::profile::{Bin, Profile, Term};
use super::residues::{ResidueCounter, Residues};
use super::{StatsRequest, digits};
use crate::Track;
use crate::base::work::Merge;
use crate::{Control, Result, Store};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// What the bins and gaps of one interval take, generously: a doubling has 128 bins of 80 bytes.
const BINS_AND_GAPS_BYTES: u64 = 128 << 10;
/// A short interval of dense terms takes less: this much for each heap of the mean gap, since that
/// limits how many sizes of gap there are.
const BYTES_PER_MEAN_GAP: u64 = 1 << 10;

/// The exact counts of an interval of heaps. Those of adjoining intervals merge without loss.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measurements {
    profile: Profile,
    pub last_term: Option<u64>,
    pub gaps: Gaps,
    /// Indexed by the base's position in the request, the place, and the digit. Empty for an
    /// interval without heaps.
    pub digits: Vec<Vec<Vec<u64>>>,
    /// Indexed by nim-value.
    pub classes: Vec<ClassCount>,
}

/// A row for each interval of the request, counting only the heaps in `part`.
pub fn measure(
    store: &Store,
    request: &StatsRequest,
    part: &Range<u64>,
    control: &Control,
) -> Result<Vec<Measurements>> {
    let rows = measure_with_residues(store, request, &request.intervals(), &[], part, control)?;
    Ok(rows.into_iter().map(|(measured, _)| measured).collect())
}

/// [`measure`], with any adjoining `intervals` in place of the request's own rows, and with the counts
/// of each one's terms modulo `moduli` from the same pass.
pub fn measure_with_residues(
    store: &Store,
    request: &StatsRequest,
    intervals: &[Range<u64>],
    moduli: &[u64],
    part: &Range<u64>,
    control: &Control,
) -> Result<Vec<(Measurements, Residues)>> {
    let counter = ResidueCounter::new(moduli);
    let Footprint { result, scratch } = counter.footprint();
    let digit_counters = request.bases.iter().sum::<u64>() * u64::from(request.places);
    let last = intervals.last().map_or(0, |last| last.end - 1);
    let mean_gap = if intervals.len() > 1 { last / store.count(last)?.max(1) } else { last };
    let footprint = Footprint {
        result: result
            + BINS_AND_GAPS_BYTES.min(BYTES_PER_MEAN_GAP.saturating_mul(mean_gap + 1))
            + 8 * digit_counters,
        scratch: request
            .bases
            .iter()
            .map(|&base| digits::scratch_bytes(base))
            .fold(scratch, u64::max),
    };
    let measure_piece =
        |piece: Piece| (Measurements::of(piece.clone(), request), counter.count(&piece));
    let mut rows = fold(store, intervals, part, footprint, control, measure_piece)?;
    for ((measured, residues), interval) in rows.iter_mut().zip(intervals) {
        *residues = counter.for_every_modulus(residues);
        if request.track == Track::Nim {
            let heaps = interval.start.max(part.start)..interval.end.min(part.end);
            measured.classes = count_classes(store, &heaps, control)?;
        }
    }
    Ok(rows)
}

impl Measurements {
    /// All but the classes, which do not come from the cold heaps.
    fn of(piece: Piece, request: &StatsRequest) -> Self {
        let digit_table = |&base: &u64| digits::count(&piece, base, request.places);
        Self {
            last_term: Some(piece.last_term()).filter(|&last| last != piece.previous_term),
            gaps: Gaps::of(&piece),
            digits: request.bases.iter().map(digit_table).collect(),
            classes: Vec::new(),
            profile: Profile::of(piece),
        }
    }

    /// Adjoining rows as one.
    pub fn total(rows: &[Self]) -> Self {
        let mut total = Self::default();
        rows.iter().for_each(|row| total.merge(row.clone()));
        total
    }

    /// Makes one bin of all, which keeps the totals quick to take.
    pub fn join_bins(&mut self) {
        self.profile.0 = Bin::spanning(self.bins()).into_iter().collect();
    }

    /// Narrow bins, 128 to each doubling of the heap.
    pub fn bins(&self) -> &[Bin] {
        &self.profile.0
    }

    pub fn terms(&self) -> u64 {
        self.bins().iter().map(|bin| bin.terms).sum()
    }

    pub fn odd_terms(&self) -> u64 {
        self.bins().iter().map(|bin| bin.odd_terms).sum()
    }

    /// The share of `heaps`, the heaps measured, that are terms. Heap 0 is counted in neither.
    pub fn density(&self, heaps: &Range<u64>) -> Option<f64> {
        share(self.terms(), heaps.end - heaps.start.max(1))
    }

    /// The terms with the lowest and the highest a(n)/n.
    pub fn extremes(&self) -> Option<[Term; 2]> {
        Bin::spanning(self.bins())?.extremes
    }
}

impl Merge for Measurements {
    fn merge(&mut self, later: Self) {
        self.profile.merge(later.profile);
        self.last_term = later.last_term.or(self.last_term);
        self.gaps.merge(later.gaps);
        self.digits.merge(later.digits);
        self.classes.merge(later.classes);
    }
}

/// `part` as a share of `whole`, unless that is 0.
pub fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}
