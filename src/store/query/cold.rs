//! Questions about cold heaps.
//!
//! The index has the number of cold heaps before each chunk. So a count is that number plus a rank
//! within one chunk, and a term is found by a search in the index and then within one chunk.

use super::common::{flatten, until_error};
use crate::store::Store;
use crate::store::read::point::CachedChunk;
use crate::{Cause, Error, Result, Track};
use std::ops::{Range, RangeBounds};

impl Store {
    /// Whether `heap` is cold: a loss for the player to move.
    pub fn is_cold(&self, heap: u64) -> Result<bool> {
        self.require(Track::Cold, heap)?;
        self.cached_chunk(Track::Cold, heap)?.contains(0, heap)
    }

    /// How many terms there are up to `heap`. Heap 0 is left out.
    pub fn count(&self, heap: u64) -> Result<u64> {
        let [even, odd] = self.counts_by_parity(heap)?;
        Ok((even + odd).saturating_sub(1))
    }

    /// How many odd terms there are up to `heap`.
    pub fn count_odd(&self, heap: u64) -> Result<u64> {
        Ok(self.counts_by_parity(heap)?[1])
    }

    /// How many even and odd heaps up to `heap` are cold, heap 0 included.
    pub(crate) fn counts_by_parity(&self, heap: u64) -> Result<[u64; 2]> {
        self.require(Track::Cold, heap)?;
        let chunk = self.cached_chunk(Track::Cold, heap)?;
        let within = chunk.block(0)?.rank(heap + 1);
        Ok([0, 1].map(|parity| chunk.counts_before[parity] + within[parity]))
    }

    /// The `n`-th cold heap, heap 0 being term 0.
    pub fn term(&self, n: u64) -> Result<u64> {
        self.select(n, 0..2)?.ok_or_else(|| {
            let wanted = format!("term {n}");
            Error::of(Cause::FallsShort { store: Some(self.label()), bound: self.bound(), wanted })
                .advise(self.location().extension(Track::Cold, None))
        })
    }

    /// The `n`-th cold heap, counted from 0, among those whose parity is in `parities`. So
    /// `select(0, 1..2)` is the first odd cold heap. `None` if it lies past the bound.
    pub(crate) fn select(&self, n: u64, parities: Range<usize>) -> Result<Option<u64>> {
        let count = |counts: [u64; 2]| counts[parities.clone()].iter().sum::<u64>();
        let holds_it = |chunk: &CachedChunk| {
            (count(chunk.counts_before)..count(chunk.counts_after)).contains(&n)
        };
        let cache = &self.caches[Track::Cold as usize];
        let chunk = match cache.find(holds_it) {
            Some(chunk) => chunk,
            None => {
                let chunks = self.chunks(Track::Cold);
                let Some((number, _)) = chunks.search(|entry| count(entry.tally.counts) > n)?
                else {
                    // There is no such heap, unless the index is damaged and falls short of the bound.
                    return chunks.locate(self.bound()).map(|_| None);
                };
                cache.load(self, Track::Cold, number)?
            }
        };
        let heap = chunk.block(0)?.select(n - count(chunk.counts_before), parities);
        Ok(Some(heap).filter(|&heap| heap <= self.bound()))
    }

    /// The cold heaps in a range, ascending, with heap 0 if the range has it. It holds one chunk at
    /// a time. A damaged chunk gives an error, which is the last item.
    pub fn cold_heaps<R: RangeBounds<u64>>(
        &self,
        heaps: R,
    ) -> Result<impl Iterator<Item = Result<u64>> + use<R>> {
        Ok(flatten(self.cold_batches(heaps)?))
    }

    /// The same heaps as [`Store::cold_heaps`], as a vector for each chunk. This is the fastest way
    /// to read many. Where the batches are cut is not promised, and one may be empty.
    ///
    /// ```
    /// let store = coldheap::Run::new(coldheap::Game::fibonacci()).to(1_000_000).in_memory()?;
    /// let mut odd = 0;
    /// for batch in store.cold_batches(..)? {
    ///     odd += batch?.iter().filter(|&heap| heap % 2 == 1).count();
    /// }
    /// assert_eq!(odd, 1184);
    /// # Ok::<(), coldheap::Error>(())
    /// ```
    pub fn cold_batches<R: RangeBounds<u64>>(
        &self,
        heaps: R,
    ) -> Result<impl Iterator<Item = Result<Vec<u64>>> + use<R>> {
        let blocks = self.blocks(0, self.heaps(Track::Cold, heaps)?)?;
        Ok(until_error(blocks.map(|block| Ok(block?.members()))))
    }

    /// The fingerprint of the cold heaps up to `bound`, as 32 hexadecimal digits. It depends on
    /// those heaps and the bound alone.
    pub fn digest(&self, bound: u64) -> Result<String> {
        Ok(self.tally(Track::Cold, bound)?.digest(bound, Track::Cold))
    }
}
