//! The ratio a(n)/n: Pond and Howells's bound for the Fibonacci game, and Bacher's sawtooth.
//!
//! The heaps are cut into rows, and the lowest and highest ratio of each row are measured. If the
//! terms have a limiting density, the highest ratios (the *peaks*) must settle from row to row.

use super::{Finding, Verdict};
use crate::analysis::stats::{Measurements, RatioAt, RowsBy, StatsRequest};
use crate::answer::periods::PeriodSearch;
use crate::{Control, Game, Result, Store};
use serde::Serialize;
use std::ops::Range;

/// How many of the last changes of the peak are judged.
const JUDGED_DRIFTS: usize = 4;
/// The peaks are settling if each of those changes is at most this share of the one before.
const SETTLING_RATE: f64 = 0.75;

/// Pond and Howells's theorem that a(n) ≥ 5n − 1 in the Fibonacci game. A term under that bound would
/// show that the store is wrong.
///
/// The check measures a(n)/n in any game. If the game's period is found quickly, it proves the
/// exact density. In the other games no bound is known, so the verdict is [`Verdict::Undecided`].
#[derive(Clone, Debug)]
pub struct DensityClaim {
    heaps: Range<u64>,
}

/// How dense the terms are, and how a(n)/n swings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DensityEvidence {
    /// The game's name.
    pub game: String,
    /// The first heap that was looked at.
    pub from: u64,
    /// The last.
    pub bound: u64,
    /// How many terms there are among those heaps.
    pub terms: u64,
    /// Their share of the heaps above 0, if there are any.
    pub density: Option<f64>,
    /// The share of all heaps that are cold, if a period proves it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) exact_density: Option<ExactDensity>,
    /// In the Fibonacci game, the first term under 5n − 1.
    pub(crate) counterexample: Option<TermUnderBound>,
    /// The rows that have terms.
    #[serde(flatten)]
    pub(crate) rows: RatioRows,
    /// The change in the highest a(n)/n from each whole row to the next.
    pub peak_drift: Vec<f64>,
    /// Whether each of the last three changes is at most 3/4 of the one before; `None` with too few.
    pub limit_in_sight: Option<bool>,
    #[serde(skip)]
    pub(crate) is_fibonacci: bool,
    /// The lowest and the highest ratio of all.
    #[serde(skip)]
    pub(crate) extremes: Option<[RatioAt; 2]>,
}

/// The density of the cold heaps in a periodic game, in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ExactDensity {
    /// So many heaps are cold
    pub numerator: u64,
    /// of every so many.
    pub denominator: u64,
    /// The period that proves it.
    #[serde(flatten)]
    pub cycle: crate::answer::periods::Cycle,
}

impl ExactDensity {
    /// The density of `game`, if its period is found quickly.
    pub(crate) fn of(game: &Game) -> Option<Self> {
        let table = PeriodSearch::new().quick_table(game)?;
        let cold = table.block().iter().filter(|&&outcome| outcome == 0).count() as u64;
        let cycle = table.cycle?;
        let (numerator, denominator) = num_rational::Ratio::new(cold, cycle.period).into_raw();
        Some(Self { numerator, denominator, cycle })
    }
}

/// A term a(n) that is less than 5n − 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TermUnderBound {
    /// n.
    pub index: u64,
    /// a(n).
    pub term: u64,
}

/// The rows into which the heaps were cut. They serialise under the key `teeth` or `decades`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RatioRows {
    /// The teeth of the Fibonacci game's sawtooth. Each starts at an even Fibonacci number.
    Teeth(Vec<RatioRow>),
    /// Each row ends at a power of 10.
    Decades(Vec<RatioRow>),
}

/// The extremes of a(n)/n among some heaps.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RatioRow {
    /// The row's first heap.
    pub from: u64,
    /// Its last heap.
    pub to: u64,
    /// Whether it is a whole tooth or decade, not one that the range cuts short.
    pub whole: bool,
    /// The term with the lowest ratio.
    pub low: RatioAt,
    /// The term with the highest ratio.
    pub high: RatioAt,
}

impl RatioRows {
    /// The rows, whichever kind they are.
    pub fn as_slice(&self) -> &[RatioRow] {
        match self {
            Self::Teeth(rows) | Self::Decades(rows) => rows,
        }
    }
}

impl DensityEvidence {
    /// The changes of the peak on which `limit_in_sight` rests.
    pub(crate) fn judged_drifts(&self) -> Option<&[f64; JUDGED_DRIFTS]> {
        self.peak_drift.last_chunk()
    }
}

impl DensityClaim {
    /// The claim for the terms among `heaps`.
    pub fn new(heaps: Range<u64>) -> Self {
        Self { heaps }
    }

    /// Measures a(n)/n in one pass over the store.
    pub fn check(&self, store: &Store, control: &Control) -> Result<Finding<DensityEvidence>> {
        let request = StatsRequest::over(self.heaps.clone()).rows_by(RowsBy::of(store.game()));
        let request = request.fitted_to(store)?;
        let rows = crate::analysis::stats::measure(store, &request, &self.heaps, control)?;
        self.judge(store, &request, &rows)
    }

    /// The finding from `measured`, the statistics of `request`, which has the game's natural rows.
    pub(crate) fn judge(
        &self,
        store: &Store,
        request: &StatsRequest,
        measured: &[Measurements],
    ) -> Result<Finding<DensityEvidence>> {
        let game = store.game();
        let bound = self.heaps.end - 1;
        let total = Measurements::total(measured);
        let is_fibonacci = *game == Game::fibonacci();
        let counterexample = if is_fibonacci { first_under_bound(store, &total)? } else { None };
        let exact_density = ExactDensity::of(game);
        let claim = match exact_density {
            Some(ExactDensity { numerator, denominator, .. }) => {
                let density = num_rational::Ratio::new(numerator, denominator);
                format!("the cold heaps of {} have density {density}", game.identified())
            }
            None if is_fibonacci => "a(n) >= 5n - 1 for every n (Pond and Howells's bound)".into(),
            None => format!("none is known for the game {game}; these are measurements alone"),
        };
        let verdict = if counterexample.is_some() {
            Verdict::Refuted
        } else if is_fibonacci || exact_density.is_some() {
            Verdict::Proved
        } else {
            Verdict::Undecided
        };

        let rows = ratio_rows(request, measured);
        let whole_rows = rows.as_slice().iter().filter(|row| row.whole);
        let peaks: Vec<f64> = whole_rows.map(|row| row.high.ratio).collect();
        let peak_drift: Vec<f64> = peaks.array_windows().map(|[peak, next]| next - peak).collect();
        let evidence = DensityEvidence {
            game: game.name().into(),
            from: self.heaps.start,
            bound,
            terms: total.terms(),
            density: total.density(&self.heaps),
            is_fibonacci,
            exact_density,
            counterexample,
            rows,
            limit_in_sight: peak_drift.last_chunk().map(is_settling),
            peak_drift,
            extremes: total.extremes().map(|extremes| extremes.map(RatioAt::of)),
        };
        let last_heap = if exact_density.is_some() { u64::MAX } else { bound };
        Ok(Finding { claim, verdict, evidence, warnings: game.warnings(last_heap) })
    }
}

fn ratio_rows(request: &StatsRequest, measured: &[Measurements]) -> RatioRows {
    let intervals = request.intervals();
    debug_assert_eq!(intervals.len(), measured.len());
    let rows = intervals.iter().zip(measured).filter_map(|(heaps, stats)| {
        let [low, high] = stats.extremes()?.map(RatioAt::of);
        let whole = request.row_starts.is_whole(heaps);
        Some(RatioRow { from: heaps.start, to: heaps.end - 1, whole, low, high })
    });
    match request.by == Some(RowsBy::Teeth) {
        true => RatioRows::Teeth(rows.collect()),
        false => RatioRows::Decades(rows.collect()),
    }
}

/// The first term under 5n - 1. Only a bin whose lowest ratio is under 5 can have one, so only
/// those bins are read again.
fn first_under_bound(store: &Store, total: &Measurements) -> Result<Option<TermUnderBound>> {
    for bin in total.bins() {
        if bin.extremes.is_none_or(|[low, _]| low.term >= 5 * low.index) {
            continue;
        }
        for (index, term) in (bin.before + 1..).zip(store.cold_heaps(bin.heaps.clone())?) {
            let term = term?;
            if term < 5 * index - 1 {
                return Ok(Some(TermUnderBound { index, term }));
            }
        }
    }
    Ok(None)
}

fn is_settling(drifts: &[f64; JUDGED_DRIFTS]) -> bool {
    drifts.array_windows().all(|[drift, next]| next.abs() <= SETTLING_RATE * drift.abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_denser_game_breaks_the_bound_at_its_first_low_term() {
        let store = crate::Run::new("1..3".parse().unwrap()).to(100).in_memory().unwrap();
        let request = StatsRequest::up_to(100);
        let rows = crate::analysis::stats::measure(
            &store,
            &request,
            &request.heaps,
            &crate::Control::new(),
        )
        .unwrap();
        let found = first_under_bound(&store, &rows[0]).unwrap();
        assert_eq!(found, Some(TermUnderBound { index: 2, term: 8 }));
    }
}
