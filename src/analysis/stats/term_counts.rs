//! The number of terms up to many heaps, without a pass over them.

use super::Zoom;
use crate::{Result, Store, Track};
use std::ops::Range;

/// The value `y` that a growing quantity has at a heap.
#[derive(Clone, Copy)]
pub struct Sample {
    pub heap: u64,
    pub y: u64,
}

/// The number of terms up to each of many heaps: about one in each [bin](Zoom::bins) of a range.
pub struct TermCounts(pub Vec<Sample>);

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
