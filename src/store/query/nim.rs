//! Questions about nim-values.
//!
//! The nim track stores only the classes that are not shifts of the cold heaps. So a heap that it
//! has in no class takes its value from the last cold heap up to it: in the Fibonacci game, heap 12
//! is 2 past the cold heap 10, and has the value 2.

use super::common::{flatten, until_error};
use crate::game::StoredAs;
use crate::store::read::chunk::Chunk;
use crate::store::{Reader, Store};
use crate::{Result, Track};
use std::ops::{Range, RangeBounds};

impl Store {
    /// The nim-value of `heap`: the least value that no move leads to.
    pub fn nim_value(&self, heap: u64) -> Result<u32> {
        self.require(Track::Nim, heap)?;
        let chunk = self.cached_chunk(Track::Nim, heap)?;
        if let Some(class) = chunk.class_of(heap)? {
            return Ok(class);
        }
        let last_cold = self.term(self.count(heap)?)?;
        self.game.shifted_classes().value(heap, last_cold).ok_or_else(|| {
            let fault = format!("heap {heap} has no nim-value");
            self.location().damaged(None, Some(chunk.heaps()), fault)
        })
    }

    /// The nim-value of each heap in a range, in order. An error is the last item.
    pub fn nim_values<R: RangeBounds<u64>>(
        &self,
        heaps: R,
    ) -> Result<impl Iterator<Item = Result<u32>> + use<R>> {
        Ok(flatten(self.nim_batches(heaps)?))
    }

    /// The same values as [`Store::nim_values`], as a vector for each chunk. This is the fastest way
    /// to read many. Each batch starts at the heap after the last of the batch before; where they
    /// are cut is not promised.
    ///
    /// ```
    /// let run = coldheap::Run::new(coldheap::Game::fibonacci()).nim(true);
    /// let store = run.to(1000).in_memory()?;
    /// let batches: Vec<Vec<u32>> = store.nim_batches(4..10)?.collect::<Result<_, _>>()?;
    /// assert_eq!(batches.concat(), [0, 1, 2, 3, 4, 5]);
    /// # Ok::<(), coldheap::Error>(())
    /// ```
    pub fn nim_batches<R: RangeBounds<u64>>(
        &self,
        heaps: R,
    ) -> Result<impl Iterator<Item = Result<Vec<u32>>> + use<R>> {
        let heaps = self.heaps(Track::Nim, heaps)?;
        let (store, reader) = (self.clone(), self.reader(&heaps));
        let chunks = self.chunks(Track::Nim);
        Ok(until_error(chunks.covering(&heaps)?.map(move |number| {
            let chunk = chunks.chunk(number)?;
            let Range { start, end } = chunk.heaps();
            store.values_in(
                &chunk,
                heaps.start.clamp(start, end)..heaps.end.clamp(start, end),
                &reader,
            )
        })))
    }

    /// The nim-values of `heaps`, which lie in one chunk of the nim track.
    fn values_in(&self, chunk: &Chunk, heaps: Range<u64>, reader: &Reader) -> Result<Vec<u32>> {
        let mut values = vec![0; (heaps.end - heaps.start) as usize];
        let shifted = self.game.shifted_classes();
        for block in self.blocks(0, shifted.sources_of(&heaps))? {
            for cold in block?.members() {
                for heap in cold.max(heaps.start)..heaps.end.min(shifted.heaps_after(cold).end) {
                    values[(heap - heaps.start) as usize] = (heap - cold) as u32;
                }
            }
        }
        for class in chunk.classes() {
            for heap in chunk.block(class, reader)?.clipped(&heaps).members() {
                values[(heap - heaps.start) as usize] = class;
            }
        }
        Ok(values)
    }

    /// The heaps among `heaps` whose nim-value is `value`, a chunk at a time.
    pub(crate) fn class_batches(
        &self,
        value: u32,
        heaps: Range<u64>,
    ) -> Result<impl Iterator<Item = Result<Vec<u64>>> + use<>> {
        let StoredAs { class, shift } = self.game.shifted_classes().stored_as(value);
        let stored_heaps = heaps.start.saturating_sub(shift)..heaps.end.saturating_sub(shift);
        let blocks = self.blocks(class, stored_heaps)?;
        Ok(blocks
            .map(move |block| Ok(block?.members().into_iter().map(|heap| heap + shift).collect())))
    }

    /// The first heap of each nim-value that occurs up to `bound`, from value 0 on.
    pub fn nim_records(&self, bound: u64) -> Result<Vec<u64>> {
        self.require(Track::Nim, bound)?;
        let mut first_heaps: Vec<u64> =
            self.game.shifted_classes().values().map(u64::from).collect();
        let (chunks, reader) = (self.chunks(Track::Nim), self.reader(&(0..0)));
        for number in chunks.covering(&(0..bound + 1))? {
            let chunk = chunks.chunk(number)?;
            // A value occurs only after every lower one has, so the new ones are the highest.
            let known = first_heaps.len() as u32;
            for class in chunk.classes().into_iter().filter(|&class| class >= known) {
                first_heaps.push(chunk.block(class, &reader)?.select(0, 0..2));
            }
        }
        first_heaps.retain(|&heap| heap <= bound);
        Ok(first_heaps)
    }

    /// The fingerprint of the nim-values up to `bound`, like [`Store::digest`].
    pub fn nim_digest(&self, bound: u64) -> Result<String> {
        let tally = self.tally(Track::Nim, bound)? + self.tally(Track::Cold, bound)?;
        Ok(tally.digest(bound, Track::Nim))
    }
}
