//! Checks chunks: against their checksums, against the index, and against the rule.
//!
//! An entry of the index must start where the one before it ends, and its tally must be that of the
//! one before plus the chunk's own. If that holds for every entry, all counts and digests are right.

use super::Audit;
use super::rule::Rule;
use super::scope::{Stratum, run_of_stripes};
use crate::base::work::Merge;
use crate::store::Tally;
use crate::{Result, Track};

/// Checks the stratum's share of its heaps. Chunks may differ in length, so it starts at a drawn
/// chunk and goes round the stratum until it has checked that many.
pub fn check_stratum(rule: &Rule, stratum: &Stratum) -> Result<Audit> {
    let chunks = rule.store.chunks(rule.track);
    let numbers = &stratum.chunks;
    let heaps = rule.among(chunks.entry(numbers.start)?.start..chunks.entry(numbers.end - 1)?.end);
    let heap_count = heaps.end.saturating_sub(heaps.start);
    let drawn = numbers.start + stratum.chunk_draw % (numbers.end - numbers.start);

    let mut heaps_wanted = stratum.share * heap_count as f64;
    let mut audit = Audit::default();
    for number in (drawn..numbers.end).chain(numbers.start..drawn) {
        let checked = check_chunk(rule, number, &mut heaps_wanted, stratum.heap_draw);
        audit.merge(checked.or_else(Audit::of_error)?);
        if heaps_wanted <= 0.0 {
            break;
        }
    }
    Ok(audit)
}

/// Checks all of chunk `number` against its checksums and the index, and up to `heaps_wanted` of
/// its heaps against the rule. Takes the number of the rule's heaps in it off `heaps_wanted`.
fn check_chunk(rule: &Rule, number: u64, heaps_wanted: &mut f64, draw: u64) -> Result<Audit> {
    let Rule { store, track, .. } = *rule;
    let chunks = store.chunks(track);
    let before = chunks.entry_before(number)?;
    let entry = chunks.entry(number)?;
    let classes = chunks.chunk_of(&entry)?.classes();

    let disagreement = || {
        let index = track.index();
        let fault = format!("entry {number} of {index} disagrees with its chunk");
        store.location().damaged(Some(&index), Some(entry.heaps()), fault)
    };
    let belongs_on_track = |&class: &u32| match track {
        Track::Cold => class == 0,
        Track::Nim => class >= store.game().shifted_classes().first_stored(),
    };
    let asked = rule.among(entry.heaps());
    if before.end != entry.start || asked.is_empty() || !classes.iter().all(belongs_on_track) {
        return Err(disagreement());
    }

    let (mut tally, stored) = (before.tally, rule.classes());
    for &class in &classes {
        for parity in 0..2 {
            // By way of the rule's planes, which it is about to need.
            let plane = stored.reader.whole_plane(class, parity, entry.start / 2)?.plane;
            tally = tally + Tally::of_plane(class, parity, entry.start, &plane);
        }
    }
    let mut audit = Audit::of_check((tally == entry.tally).then_some(()).ok_or_else(disagreement))?;

    let length = (asked.end - asked.start) as f64;
    let heaps = run_of_stripes(asked, *heaps_wanted / length, draw);
    *heaps_wanted -= length;
    audit.first_wrong = rule.first_wrong(&stored, &heaps, rule.value_count(&classes), |_| true)?;
    // The heaps between the bound and the end of its tile are not counted.
    audit.checked[track as usize] =
        heaps.end.min(store.heap_count(track)).saturating_sub(heaps.start);
    Ok(audit)
}
