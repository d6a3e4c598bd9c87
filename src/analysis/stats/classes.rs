//! Each nim-value's count and first heap.
//!
//! A chunk's directory says how many heaps of each class it has. So a class is decoded only where its
//! first heap is still to be found, and in the two chunks that the range may cut.

use crate::base::work::Merge;
use crate::store::Store;
use crate::{Activity, Control, Result, Track};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The heaps of one nim-value within an interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClassCount {
    pub first: Option<u64>,
    pub count: u64,
}

impl Merge for ClassCount {
    fn merge(&mut self, later: Self) {
        *self = Self { first: self.first.or(later.first), count: self.count + later.count };
    }
}

/// The classes among `heaps`, indexed by nim-value, up to the largest that occurs. Heap 0 is counted.
pub fn count_classes(
    store: &Store,
    heaps: &Range<u64>,
    control: &Control,
) -> Result<Vec<ClassCount>> {
    if heaps.is_empty() {
        return Ok(Vec::new());
    }
    store.require(Track::Nim, heaps.end - 1)?;
    // This is quick beside the pass over the cold heaps, so it has no progress of its own.
    let control = control.unwatched();
    let mut classes = count_shifted_classes(store, heaps)?;
    let chunks = store.chunks(Track::Nim);
    for number in chunks.covering(heaps)? {
        control.report(Activity::Reading, 0, 0)?;
        let chunk = chunks.chunk(number)?;
        let wholly_inside = heaps.start <= chunk.heaps().start && chunk.heaps().end <= heaps.end;
        for lines in chunk.record.lines.chunk_by(|a, b| a.class == b.class) {
            let value = lines[0].class;
            classes.resize(classes.len().max(value as usize + 1), ClassCount::default());
            let class = &mut classes[value as usize];
            if wholly_inside && class.first.is_some() {
                class.count += lines.iter().map(|line| u64::from(line.count)).sum::<u64>();
            } else {
                // The next row may lie in the same chunk, so this is kept.
                let block = store.cached_chunk(Track::Nim, chunk.heaps().start)?.block(value)?;
                let under = |heap: u64| {
                    block.rank(heap.clamp(block.start, block.heaps().end)).iter().sum::<u64>()
                };
                let (before, count) = (under(heaps.start), under(heaps.end) - under(heaps.start));
                class.merge(ClassCount {
                    first: (count > 0).then(|| block.select(before, 0..2)),
                    count,
                });
            }
        }
    }
    while classes.pop_if(|class| class.count == 0).is_some() {}
    Ok(classes)
}

/// Class 0, and the classes that are not stored because class `v` is the cold heaps shifted up by `v`.
///
/// A shifted class has as many heaps in the range as class 0, but for those that the shift carries
/// across an end. Cold heaps lie further apart than the longest shift, so only the last one before
/// each end can cross it. With cold heaps 0, 4 and 10, class 1 is 1, 5 and 11: in the range `5..11`,
/// the shift of 4 enters and that of 10 leaves.
fn count_shifted_classes(store: &Store, heaps: &Range<u64>) -> Result<Vec<ClassCount>> {
    // Heap 0 is counted here, so the count is also the index of the next cold heap.
    let cold_under = |end: u64| match end {
        0 => Ok(0),
        1.. => store.count(end - 1).map(|terms| terms + 1),
    };
    let last_of = |count: u64| count.checked_sub(1).map(|index| store.term(index)).transpose();
    let under_start = cold_under(heaps.start)?;
    let under_end = cold_under(heaps.end)?;
    let cold_inside = under_end - under_start;
    let last_before_start = last_of(under_start)?;
    let last_before_end = last_of(under_end)?;
    let first_inside = (cold_inside > 0).then(|| store.term(under_start)).transpose()?;

    let shifted_by = |shift: u64| {
        let entering =
            last_before_start.map(|cold| cold + shift).filter(|&heap| heap >= heaps.start);
        let one_leaves = last_before_end.is_some_and(|cold| cold + shift >= heaps.end);
        let count = cold_inside + u64::from(entering.is_some()) - u64::from(one_leaves);
        let first = entering.or(first_inside.map(|cold| cold + shift));
        ClassCount { first: first.filter(|_| count > 0), count }
    };
    Ok(store.game().shifted_classes().values().map(u64::from).map(shifted_by).collect())
}
