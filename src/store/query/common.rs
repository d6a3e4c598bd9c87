//! What the questions about cold heaps and about nim-values have in common.
//!
//! A question about one heap goes through `read/point.rs`. One about a range reads a chunk at a time with a
//! [`Reader`], so that it needs little memory and pushes out none of the chunks that those keep.
//!
//! Invariant: chunks are whole tiles and may go past the bound, but no answer does. Every public
//! question calls [`Store::require`] or holds its answer to the bound.

use crate::base::bits::Block;
use crate::store::read::point::CachedChunk;
use crate::store::{Cache, Reader, Store, StoredTrack, Tally};
use crate::{Cause, Error, Result, Track};
use std::ops::{Bound, Range, RangeBounds};
use std::sync::Arc;

/// The memory for the lowest heaps, where a long range is read by a caller who gives none.
const RANGE_BYTES: u64 = 64 << 20;

impl Store {
    /// A reader for a pass through `heaps`, by one thread.
    pub(crate) fn reader(&self, heaps: &Range<u64>) -> Reader {
        Reader::new(&Cache::for_pass(self, heaps.end.saturating_sub(heaps.start), RANGE_BYTES))
    }

    pub(crate) fn chunks(&self, track: Track) -> StoredTrack {
        StoredTrack {
            volume: self.volume.clone(),
            track,
            fingerprint: self.game.fingerprint(),
            count: self.manifest.track(track).chunks,
        }
    }

    /// The chunk of a track that holds `heap`, from the cache or else into it.
    pub(crate) fn cached_chunk(&self, track: Track, heap: u64) -> Result<Arc<CachedChunk>> {
        let cache = &self.caches[track as usize];
        if let Some(chunk) = cache.find(|chunk| chunk.heaps().contains(&heap)) {
            return Ok(chunk);
        }
        cache.load(self, track, self.chunks(track).locate(heap)?)
    }

    /// Fails, with the way to extend the store, unless the track holds `heap`.
    pub(crate) fn require(&self, track: Track, heap: u64) -> Result<()> {
        let bound = self.bound_of(track);
        if bound >= Some(heap) {
            return Ok(());
        }
        let cause = Cause::PastBound { store: self.label(), track, bound, heap };
        Err(Error::of(cause).advise(self.location().extension(track, Some(heap))))
    }

    /// The heaps that `range` means on a track, all of which it must hold. An open end means the
    /// track's bound.
    pub(crate) fn heaps(&self, track: Track, range: impl RangeBounds<u64>) -> Result<Range<u64>> {
        let start = match range.start_bound() {
            Bound::Included(&heap) => heap,
            Bound::Excluded(&heap) => heap.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let last = match range.end_bound() {
            Bound::Included(&heap) => heap,
            Bound::Excluded(0) => return Ok(0..0),
            Bound::Excluded(&heap) => heap - 1,
            Bound::Unbounded => self.bound_of(track).unwrap_or(self.bound()),
        };
        self.require(track, last)?;
        Ok(start.min(last + 1)..last + 1)
    }

    /// The tally of a track up to `bound`: that of the index before its chunk, and part of the chunk.
    pub(crate) fn tally(&self, track: Track, bound: u64) -> Result<Tally> {
        self.require(track, bound)?;
        let chunks = self.chunks(track);
        let number = chunks.locate(bound)?;
        Ok(chunks.entry_before(number)?.tally
            + chunks.chunk(number)?.tally(bound + 1, &self.reader(&(0..0)))?)
    }

    /// The members of a stored class among `heaps`, a chunk at a time.
    pub(crate) fn blocks(
        &self,
        class: u32,
        heaps: Range<u64>,
    ) -> Result<impl Iterator<Item = Result<Block>> + use<>> {
        let chunks = self.chunks(Track::of_class(class));
        let (numbers, reader) = (chunks.covering(&heaps)?, self.reader(&heaps));
        Ok(numbers
            .map(move |number| Ok(chunks.chunk(number)?.block(class, &reader)?.clipped(&heaps))))
    }
}

/// The results up to the first error and with it, so that no caller can skip a chunk unawares.
pub fn until_error<T>(results: impl Iterator<Item = Result<T>>) -> impl Iterator<Item = Result<T>> {
    let mut remaining = Some(results);
    std::iter::from_fn(move || {
        let result = remaining.as_mut()?.next()?;
        if result.is_err() {
            remaining = None;
        }
        Some(result)
    })
}

/// The items of each batch in turn. The error of a batch is an item too.
pub fn flatten<T>(
    batches: impl Iterator<Item = Result<Vec<T>>>,
) -> impl Iterator<Item = Result<T>> {
    batches.flat_map(|batch| {
        let (items, error) = match batch {
            Ok(items) => (items, None),
            Err(error) => (Vec::new(), Some(Err(error))),
        };
        items.into_iter().map(Ok).chain(error)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_follows_an_error() {
        let batches = [Ok(vec![1, 2]), Err(Error::invalid("")), Ok(vec![3])];
        let items = flatten(until_error(batches.into_iter()));
        assert!(items.map(Result::ok).eq([Some(1), Some(2), None]));
    }
}
