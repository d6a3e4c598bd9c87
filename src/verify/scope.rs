//! Which heaps a verification covers.
//!
//! The chunks that hold the scope's heaps are cut into *strata*: runs of neighbouring chunks, as equal
//! in number as they can be. A sample checks its share of the heaps in each stratum, so that it is
//! spread evenly over the store. A sample of 1% of 1000 chunks has 10 strata of 100 chunks, and checks
//! about one chunk in each. Without a sample each chunk is a stratum. A shard takes a run of strata.
//!
//! The choice depends on the scope and the store alone, so the shards of a sample add up to it.

use super::reach::{STRIPE_HEAPS, whole_stripes};
use crate::base::bits::tile_end;
use crate::base::error::require_heaps;
use crate::{Error, Result, Shard, Store, Track};
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// How much of a store to verify.
///
/// ```
/// use coldheap::verify::Scope;
///
/// let one_in_a_hundred = Scope::whole().sample(0.01, 7);
/// let the_second_million = Scope::whole().starting_at(1_000_001).up_to(2_000_000);
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Scope {
    pub(super) from: Option<u64>,
    pub(super) to: Option<u64>,
    pub(super) sample: Option<HeapSample>,
    pub(super) shard: Option<Shard>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct HeapSample {
    pub share: f64,
    pub seed: u64,
}

impl Scope {
    /// Every heap. Only this proves a store right.
    pub fn whole() -> Self {
        Self::default()
    }

    /// Only the heaps from `first` on. That proves them right if those under them are.
    pub fn starting_at(self, first: u64) -> Self {
        Self { from: Some(first), ..self }
    }

    /// Only the heaps up to `last`, which the store must hold.
    pub fn up_to(self, last: u64) -> Self {
        Self { to: Some(last), ..self }
    }

    /// Only about this `share` of the heaps, above 0 and at most 1. The `seed` picks them.
    pub fn sample(self, share: f64, seed: u64) -> Self {
        Self { sample: Some(HeapSample { share, seed }), ..self }
    }

    /// Only one shard of the work. The store passes if it passes in every shard.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Fails unless the scope's heaps are some of those in `store`.
    pub(super) fn require_within(self, store: &Store) -> Result<()> {
        let (first, last) = (self.from.unwrap_or(0), self.to.unwrap_or(store.bound()));
        store.require(Track::Cold, first.max(last))?;
        require_heaps(&(first..last + 1))
    }

    /// The heaps to check on a track that goes to `bound`; empty if the scope starts past that. Those
    /// from the bound to the end of its tile go with it, since an extension of the store builds on them.
    /// But a sample must not be spent on those.
    pub(super) fn heaps(self, bound: u64) -> Range<u64> {
        let track_end = if self.sample.is_some() { bound + 1 } else { tile_end(bound) };
        let end = self.to.filter(|&to| to < bound).map_or(track_end, |to| to + 1);
        self.from.map_or(0, |from| if from > bound { end } else { from })..end
    }

    /// About how many heaps of `track` are checked. A sample or a shard has only its share of them.
    pub(super) fn rough_count(self, store: &Store, track: Track) -> u64 {
        let end = store.heap_count(track).min(self.to.map_or(u64::MAX, |to| to + 1));
        let all = end.saturating_sub(self.from.unwrap_or(0));
        let sampled = self.sample.map_or(all, |sample| (sample.share * all as f64).ceil() as u64);
        let part = self.shard.unwrap_or(Shard::WHOLE).of(&(0..sampled));
        part.end - part.start
    }

    pub(super) fn validate(self) -> Result<()> {
        match self.sample {
            Some(HeapSample { share, .. }) if !(share > 0.0 && share <= 1.0) => {
                Err(Error::invalid(format!("a sample cannot be {share} of the heaps"))
                    .advise("give a share above 0 and at most 1"))
            }
            _ => Ok(()),
        }
    }
}

/// The strata of one track.
pub(super) struct Strata {
    /// The numbers of the chunks that hold the scope's heaps.
    chunks: Range<u64>,
    count: u64,
    sample: HeapSample,
    shard: Option<Shard>,
}

/// A run of chunks, and which of its heaps to check.
pub(super) struct Stratum {
    /// The numbers of the chunks; at least one.
    pub chunks: Range<u64>,
    /// The share of their heaps to check.
    pub share: f64,
    /// A random number that picks the chunk to start with.
    pub chunk_draw: u64,
    /// A random number that picks the heaps within a chunk.
    pub heap_draw: u64,
}

impl Strata {
    pub fn new(chunks: Range<u64>, scope: Scope) -> Self {
        let sample = scope.sample.unwrap_or(HeapSample { share: 1.0, seed: 0 });
        let count = (sample.share * (chunks.end - chunks.start) as f64).ceil() as u64;
        Self { chunks, count, sample, shard: scope.shard }
    }

    /// The numbers of the strata that the scope covers.
    pub fn numbers(&self) -> Range<u64> {
        self.shard.unwrap_or(Shard::WHOLE).of(&(0..self.count))
    }

    pub fn get(&self, number: u64) -> Stratum {
        debug_assert!(number < self.count);
        let Range { start, end } = self.chunks;
        let first_chunk = |number: u64| {
            start + (u128::from(number) * u128::from(end - start) / u128::from(self.count)) as u64
        };
        Stratum {
            chunks: first_chunk(number)..first_chunk(number + 1),
            share: self.sample.share,
            chunk_draw: random(self.sample.seed, number),
            heap_draw: random(!self.sample.seed, number),
        }
    }
}

/// The random number at place `number` of the sequence with this seed.
pub(super) fn random(seed: u64, number: u64) -> u64 {
    xxh3_64_with_seed(&number.to_le_bytes(), seed)
}

/// About `share` of `heaps`: those in a run of at least one of their stripes. The random number `draw`
/// picks where it starts.
pub(super) fn run_of_stripes(heaps: Range<u64>, share: f64, draw: u64) -> Range<u64> {
    let all = whole_stripes(&heaps);
    let stripes = (all.end - all.start) / STRIPE_HEAPS;
    let length = ((share * stripes as f64).ceil() as u64).clamp(1, stripes);
    let start = all.start + draw % (stripes - length + 1) * STRIPE_HEAPS;
    start.max(heaps.start)..heaps.end.min(start + length * STRIPE_HEAPS)
}
