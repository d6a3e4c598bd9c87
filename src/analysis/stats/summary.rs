//! From the exact counts of each row to finished statistics.

use super::trends::{bursts, nim_growth, term_growth};
use super::{
    DigitCounts, Figures, Growth, Measurements, NimValueCount, RatioAt, Statistics, StatisticsRow,
    StatsRequest, measure, share,
};
use crate::base::work::Merge;
use crate::game::GameNames;
use crate::{Control, Result, Store, Warning};
use std::ops::Range;

/// Measures what `request` asks of the heaps in `store`.
///
/// Fails if the request is not [valid](StatsRequest::validate), or the store does not reach its
/// bound. See the [module](super) for an example.
pub fn statistics(store: &Store, request: &StatsRequest, control: &Control) -> Result<Statistics> {
    let request = request.clone().fitted_to(store)?;
    let rows = measure(store, &request, &request.heaps, control)?;
    let game = store.game();
    Ok(Summary::new(game.names(), game.warnings(request.bound()), request, rows).statistics())
}

/// All that was measured for a request. Plots and checks need more of it than [`Statistics`] keeps.
pub struct Summary {
    pub names: GameNames,
    pub warnings: Vec<Warning>,
    pub request: StatsRequest,
    /// One for each of the request's intervals.
    pub rows: Vec<Measurements>,
    pub total: Measurements,
}

impl Summary {
    pub fn new(
        names: GameNames,
        warnings: Vec<Warning>,
        request: StatsRequest,
        rows: Vec<Measurements>,
    ) -> Self {
        Self { names, warnings, request, total: Measurements::total(&rows), rows }
    }

    pub fn statistics(&self) -> Statistics {
        let total = &self.total;
        Statistics {
            game: self.names.game.clone(),
            name: self.names.name.clone(),
            bound: self.request.bound(),
            overall: figures(&self.request.heaps, total),
            record_gaps: total.gaps.records.clone(),
            bursts: bursts(total),
            growth: Growth { terms: term_growth(total), largest_nim_value: nim_growth(total) },
            digits: self.digit_counts(),
            rows: self.finished_rows(),
            nim: nim_value_counts(total),
            warnings: self.warnings.clone(),
        }
    }

    fn finished_rows(&self) -> Vec<StatisticsRow> {
        if self.request.by.is_none() {
            return Vec::new();
        }
        let mut so_far = Measurements::default();
        let finish = |(heaps, row): (Range<u64>, &Measurements)| {
            so_far.merge(row.clone());
            so_far.join_bins();
            StatisticsRow {
                alone: figures(&heaps, row),
                nim: nim_value_counts(row),
                whole: self.request.row_starts.is_whole(&heaps),
                cumulative: figures(&(self.request.heaps.start..heaps.end), &so_far),
            }
        };
        self.request.intervals().into_iter().zip(&self.rows).map(finish).collect()
    }

    fn digit_counts(&self) -> Vec<DigitCounts> {
        let mut all = Vec::new();
        for (position, &base) in self.request.bases.iter().enumerate() {
            // There is no table if heap 0 alone was measured.
            let table = self.total.digits.get(position);
            for place in 0..self.request.places {
                let counted = table.and_then(|places| places.get(place as usize));
                let counts = counted.cloned().unwrap_or_else(|| vec![0; base as usize]);
                all.push(DigitCounts { base, place, counts });
            }
        }
        all
    }
}

fn figures(heaps: &Range<u64>, measured: &Measurements) -> Figures {
    let terms = measured.terms();
    let odd_terms = measured.odd_terms();
    let extremes = measured.extremes();
    Figures {
        from: heaps.start,
        to: heaps.end - 1,
        terms,
        odd_terms,
        odd_share: share(odd_terms, terms),
        density: measured.density(heaps),
        last_term: measured.last_term,
        largest_gap: measured.gaps.largest(),
        ratio_low: extremes.map(|[low, _]| RatioAt::of(low)),
        ratio_high: extremes.map(|[_, high]| RatioAt::of(high)),
        gaps: measured.gaps.counts.clone(),
    }
}

fn nim_value_counts(measured: &Measurements) -> Vec<NimValueCount> {
    (0..)
        .zip(&measured.classes)
        .filter_map(|(value, class)| {
            Some(NimValueCount { value, first: class.first?, count: class.count })
        })
        .collect()
}
