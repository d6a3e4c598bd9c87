//! Measures the cold heaps of a range in parallel, and merges the results in order.
//!
//! 1. The chunks are dealt out in *stretches* of consecutive chunks. A thread looks up the term
//!    before its stretch once, and carries it on from chunk to chunk.
//! 2. The thread cuts each chunk into [`Piece`]s at the ends of the intervals, measures each piece,
//!    and merges that into the stretch's result for the interval.
//! 3. The stretches' results are merged in order, [a round at a time](in_rounds).

use super::piece::Piece;
use crate::base::bits::Bitmap;
use crate::base::work::{HeapsRead, Merge, PARTS_PER_THREAD, in_rounds};
use crate::store::{Cache, READER_BYTES, Reader, Store};
use crate::{Control, Error, Result, Track};
use std::ops::Range;
use std::sync::Arc;

/// The most chunks in a stretch.
const MAX_STRETCH: u64 = 64;
/// What the merged results may take beyond the memory that the call is given.
const RESULTS_ALLOWANCE: u64 = 64 << 20;

/// The memory that a way of measuring needs, in bytes.
#[derive(Clone, Copy)]
pub struct Footprint {
    /// The result of one interval.
    pub result: u64,
    /// What measuring one piece takes besides.
    pub scratch: u64,
}

/// For each of the adjoining `intervals`, the merged `measure` of its pieces among `heaps`.
pub fn fold<T: Merge + Default>(
    store: &Store,
    intervals: &[Range<u64>],
    heaps: &Range<u64>,
    footprint: Footprint,
    control: &Control,
    measure: impl Fn(Piece) -> T + Sync,
) -> Result<Vec<T>> {
    debug_assert!(intervals.array_windows().all(|[one, next]| one.end == next.start));
    // Heap 0 is cold, but is no term.
    let heaps = heaps.start.max(1)..heaps.end;
    let chunk_numbers = store.chunks(Track::Cold).covering(&heaps)?;
    let chunk_count = chunk_numbers.end - chunk_numbers.start;
    let (pool, spare_bytes) = footprint.pool(intervals.len() as u64, chunk_count, control)?;
    let cache = Cache::for_pass(store, heaps.end.saturating_sub(heaps.start), spare_bytes);
    let heaps_read = HeapsRead::new(control, heaps.end.saturating_sub(heaps.start));
    let pass = Pass { store, cache, intervals, heaps, measure, heaps_read };

    let stretches_per_round = PARTS_PER_THREAD * pool.current_num_threads() as u64;
    let stretch_length = chunk_count.div_ceil(stretches_per_round).clamp(1, MAX_STRETCH);
    let firsts = chunk_numbers.clone().step_by(stretch_length as usize);
    let stretches = firsts.map(|first| first..chunk_numbers.end.min(first + stretch_length));

    let mut results: Vec<T> = intervals.iter().map(|_| T::default()).collect();
    pass.heaps_read.add(0)?;
    for stretch in in_rounds(pool, stretches, |stretch| pass.fold_stretch(stretch)) {
        stretch?.into_iter().for_each(|(interval, result)| results[interval].merge(result));
    }
    Ok(results)
}

impl Footprint {
    /// As many threads as there are chunks for, and memory for beside the merged results; and the
    /// bytes that they leave.
    fn pool(
        self,
        intervals: u64,
        chunks: u64,
        control: &Control,
    ) -> Result<(rayon::ThreadPool, u64)> {
        let merged = intervals * self.result;
        let Some(left) = control.memory.checked_sub(merged.saturating_sub(RESULTS_ALLOWANCE))
        else {
            let what = format!("the counts of {intervals} rows");
            return Err(Error::short_of_memory(what, Some(merged), control.memory));
        };
        // A thread holds the results of its stretches, and that of the piece in hand.
        let per_thread = READER_BYTES + self.scratch + (PARTS_PER_THREAD + 1) * self.result;
        let threads = chunks.min(control.threads as u64) as usize;
        let control = control.clone().memory(left).threads(threads);
        Ok((control.pool(per_thread)?, control.memory_left_by_threads(per_thread)))
    }
}

/// What the threads of one [`fold`] share.
struct Pass<'a, M> {
    store: &'a Store,
    cache: Arc<Cache>,
    intervals: &'a [Range<u64>],
    heaps: Range<u64>,
    measure: M,
    heaps_read: HeapsRead,
}

impl<T: Merge + Default, M: Fn(Piece) -> T> Pass<'_, M> {
    /// The result of each interval that the chunks meet, after its number.
    fn fold_stretch(&self, chunk_numbers: Range<u64>) -> Result<Vec<(usize, T)>> {
        let chunks = self.store.chunks(Track::Cold);
        let first_heap = chunks.entry(chunk_numbers.start)?.start.max(self.heaps.start);
        let mut terms_before = self.store.count(first_heap - 1)?;
        let mut previous_term = self.store.term(terms_before)?;
        let mut results: Vec<(usize, T)> = Vec::new();
        let reader = Reader::new(&self.cache);
        for number in chunk_numbers {
            let block = chunks.chunk(number)?.block(0, &reader)?;
            let bitmaps = block.planes.each_ref().map(|plane| plane.bitmap());
            let whole_chunk = Piece {
                heaps: block.heaps(),
                previous_term,
                terms_before,
                chunk_start: block.start,
                planes: [0, 1].map(|parity| Bitmap::words(&bitmaps[parity])),
            };
            let mut rest = whole_chunk.within(self.heaps.clone());
            let length = rest.heaps.end.saturating_sub(rest.heaps.start);
            while !rest.heaps.is_empty() {
                let interval = self.intervals.partition_point(|it| it.end <= rest.heaps.start);
                let measured = (self.measure)(rest.split_to(self.intervals[interval].end));
                match results.last_mut() {
                    Some((last, result)) if *last == interval => result.merge(measured),
                    _ => results.push((interval, measured)),
                }
            }
            previous_term = rest.previous_term;
            terms_before = rest.terms_before;
            self.heaps_read.add(length)?;
        }
        Ok(results)
    }
}
