//! The few figures of a store that are set beside those of others. None takes a pass over the store.

use super::Zoom;
use super::trends::{Sample, count_growth};
use super::{PowerLaw, share};
use crate::analysis::conditions::Tally;
use crate::{Control, Overview, Result, Store, Track};
use rayon::prelude::*;
use serde::Serialize;
use std::ops::Range;
use std::path::PathBuf;

#[derive(Serialize)]
pub struct StoreSummary {
    #[serde(flatten)]
    pub overview: Overview,
    pub density: Option<f64>,
    pub odd_share: Option<f64>,
    /// The power of the heap with which the number of terms grows: 1 where they have a density.
    pub growth: Option<f64>,
    /// Of the heaps that meet a condition, if one was asked about.
    #[serde(flatten)]
    pub meeting: Option<Meeting>,
    #[serde(skip)]
    pub counts: TermCounts,
}

#[derive(Serialize)]
pub struct Meeting {
    count: u64,
    heaps: u64,
    pub share: Option<f64>,
}

impl From<Tally> for Meeting {
    fn from(Tally { count, heaps, .. }: Tally) -> Self {
        Self { count, heaps, share: share(count, heaps) }
    }
}

/// The number of terms up to each of many heaps: about one in each [bin](Zoom::bins) of a range.
pub struct TermCounts(pub Vec<Sample>);

impl StoreSummary {
    /// It does not look for a live writer.
    pub fn of(store: &Store) -> Result<Self> {
        let overview = store.overview(store.bound())?;
        let counts = TermCounts::among(store, &(0..store.bound() + 1))?;
        Ok(Self {
            density: share(overview.terms, overview.bound),
            odd_share: share(overview.odd_terms, overview.terms),
            growth: counts.growth().map(|law| law.exponent),
            meeting: None,
            overview,
            counts,
        })
    }

    /// A summary of the store in each of `folders`, with the progress of any live writer.
    pub fn of_each(folders: &[PathBuf], control: &Control) -> Result<Vec<Result<Self>>> {
        let summary = |folder: &PathBuf| {
            control.require_running()?;
            let store = Store::open(folder)?;
            let mut summary = Self::of(&store)?;
            summary.overview.running = store.running();
            Ok(summary)
        };
        Ok(control
            .pool(crate::store::READER_BYTES + Store::KEPT_BYTES)?
            .install(|| folders.par_iter().map(summary).collect()))
    }

    pub fn shown_name(&self) -> &str {
        self.overview.name.as_ref().unwrap_or(&self.overview.game)
    }
}

impl TermCounts {
    pub fn among(store: &Store, heaps: &Range<u64>) -> Result<Self> {
        let chunks = store.chunks(Track::Cold);
        let mut samples: Vec<Sample> = Vec::new();
        for bin in Zoom(heaps).bins().into_iter().filter(|bin| bin.end > 1) {
            let end = bin.end;
            let (number, entry) = chunks.find(end - 1)?;
            // Where a chunk starts within the bin, the index alone gives a count.
            let sample = if entry.start <= bin.start || end == heaps.end {
                Sample { heap: end - 1, y: store.count(end - 1)? }
            } else {
                let cold_before: u64 = chunks.entry_before(number)?.tally.counts.iter().sum();
                Sample { heap: entry.start - 1, y: cold_before.saturating_sub(1) }
            };
            samples.push(sample);
        }
        Ok(Self(samples))
    }

    /// `heap` over the number of terms up to it, which are taken to lie evenly between two counts.
    pub fn ratio_at(&self, heap: f64) -> f64 {
        let next = self.0.partition_point(|at| (at.heap as f64) < heap).min(self.0.len() - 1);
        let (before, after) =
            (next.checked_sub(1).map_or(Sample { heap: 0, y: 0 }, |it| self.0[it]), self.0[next]);
        let share = (heap - before.heap as f64) / (after.heap - before.heap) as f64;
        heap / (before.y as f64 + share * (after.y - before.y) as f64)
    }

    pub fn growth(&self) -> Option<PowerLaw> {
        count_growth(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_from_the_index_are_exact() {
        let run = crate::Run::new(crate::Game::fibonacci()).chunk_tiles(1);
        let store = run.to(2_000_000).in_memory().unwrap();
        for heaps in [0..2_000_001, 1_500_000..1_900_000] {
            let TermCounts(samples) = TermCounts::among(&store, &heaps).unwrap();
            assert!(
                samples
                    .iter()
                    .all(|at| heaps.contains(&at.heap) && store.count(at.heap).unwrap() == at.y)
            );
            assert_eq!(samples.last().unwrap().heap, heaps.end - 1);
        }
    }
}
