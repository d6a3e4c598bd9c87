//! The few figures of a store that are set beside those of others. None takes a pass over the store.

use super::profile::bin_end;
use super::trends::{Sample, count_growth};
use super::{PowerLaw, share};
use crate::{Control, Overview, Result, Store, Track};
use rayon::prelude::*;
use serde::Serialize;
use std::ops::Range;
use std::path::PathBuf;

/// Past this many chunks a count is taken where a chunk starts, so that the index alone gives it.
const DECODED_CHUNKS: u64 = 32;

#[derive(Serialize)]
pub struct StoreSummary {
    #[serde(flatten)]
    pub overview: Overview,
    pub density: Option<f64>,
    pub odd_share: Option<f64>,
    /// The power of the heap with which the number of terms grows: 1 where they have a density.
    pub growth: Option<f64>,
    #[serde(skip)]
    pub counts: TermCounts,
}

/// The number of terms up to each of many heaps, about 128 to each doubling.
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
        let mut end = heaps.start.max(1);
        while end < heaps.end {
            end = bin_end(end).min(heaps.end);
            let (number, entry) = chunks.find(end - 1)?;
            let sample =
                if number < DECODED_CHUNKS || end == heaps.end || entry.start <= heaps.start {
                    Sample { heap: end - 1, y: store.count(end - 1)? }
                } else {
                    let cold_before: u64 = chunks.entry_before(number)?.tally.counts.iter().sum();
                    Sample { heap: entry.start - 1, y: cold_before.saturating_sub(1) }
                };
            samples.extend(
                samples.last().is_none_or(|last| last.heap < sample.heap).then_some(sample),
            );
        }
        Ok(Self(samples))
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
