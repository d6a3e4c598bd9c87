//! Counts of the heaps of each nim-value in each residue class, in one pass over the nim-values.

use super::classes::count_classes;
use super::piece::Piece;
use super::residues::{ResidueCounter, Residues};
use crate::base::bits::Block;
use crate::base::work::Merge;
use crate::{Activity, Control, Error, Result, Store, Track};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

/// For each nim-value up to the largest among `heaps`, the residue counts of its heaps there. Heap 0 is
/// left out.
pub fn residues_by_nim_value(
    store: &Store,
    heaps: &Range<u64>,
    moduli: &[u64],
    control: &Control,
) -> Result<Vec<Residues>> {
    let heaps = heaps.start.max(1)..heaps.end;
    let values = count_classes(store, &heaps, control)?.len();
    let counter = ResidueCounter::new(moduli);
    let all_bytes = values as u64 * 8 * moduli.iter().sum::<u64>();
    // A thread holds the counts of its chunks so far, and those of the chunk in hand.
    if 2 * all_bytes > control.memory {
        let what = format!("the counts of {values} nim-values");
        return Err(Error::short_of_memory(what, Some(2 * all_bytes), control.memory));
    }
    let (chunks, shifted) = (store.chunks(Track::Nim), store.game().shifted_classes());
    let heaps_read = AtomicU64::new(0);
    let count_chunk = |number| {
        let chunk = chunks.chunk(number)?;
        let part = chunk.heaps().start.max(heaps.start)..chunk.heaps().end.min(heaps.end);
        let done = heaps_read.fetch_add(part.end - part.start, Ordering::Relaxed);
        control.report(Activity::Reading, done, heaps.end - heaps.start)?;
        let mut counts = vec![Residues::new(); values];
        for cold in store.blocks(0, shifted.sources_of(&part))? {
            count_shifts(
                &counter,
                &cold?,
                &part,
                &mut counts[..values.min(shifted.first_stored() as usize)],
            );
        }
        let reader = store.reader(&part);
        for class in chunk.classes().into_iter().filter(|&class| (class as usize) < values) {
            count_shifts(
                &counter,
                &chunk.block(class, &reader)?,
                &part,
                &mut counts[class as usize..][..1],
            );
        }
        Ok(counts)
    };
    let numbers = chunks.covering(&heaps)?;
    let counted = control.pool(2 * (crate::store::READER_BYTES + all_bytes))?.install(|| {
        numbers.par_bridge().map(count_chunk).try_reduce(Vec::new, |mut sum, counts| {
            sum.merge(counts);
            Ok(sum)
        })
    })?;
    Ok(counted.iter().map(|counts| counter.for_every_modulus(counts)).collect())
}

/// Adds to `counts[shift]` the heaps among `heaps` that are a member of `block` plus `shift`.
fn count_shifts(
    counter: &ResidueCounter,
    block: &Block,
    heaps: &Range<u64>,
    counts: &mut [Residues],
) {
    let bitmaps = block.planes.each_ref().map(|plane| plane.bitmap());
    let planes = [0, 1].map(|parity| bitmaps[parity].words());
    let whole = Piece {
        heaps: block.heaps(),
        previous_term: 0,
        terms_before: 0,
        chunk_start: block.start,
        planes,
    };
    for (shift, sum) in (0..).zip(counts) {
        let members =
            whole.within(heaps.start.saturating_sub(shift)..heaps.end.saturating_sub(shift));
        if members.heaps.is_empty() {
            continue;
        }
        let mut shifted = counter.count(&members);
        for counts in &mut shifted {
            let modulus = counts.len();
            counts.rotate_right(shift as usize % modulus);
        }
        sum.merge(shifted);
    }
}
