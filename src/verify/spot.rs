//! The quick check before each checkpoint, which keeps a faulty machine from saving wrong heaps.
//!
//! A wrong heap spoils those after it, so the newest chunk is the one to look at. It is read back
//! from the store, and one stripe of it is held to the rule.

use super::WrongHeap;
use super::rule::Rule;
use super::scope::{random, run_of_stripes};
use crate::base::work::Control;
use crate::store::Store;
use crate::{Result, Track};
use std::ops::Range;

/// The memory for decoded planes. It is small, since a run is using the rest.
const PLANE_BYTES: u64 = 8 << 20;

/// Fails if a stripe of the last chunk of `new_heaps` breaks the rule: for cold heaps, or for one
/// of two nim-values that are drawn from the stored classes.
pub fn spot_check(store: &Store, track: Track, new_heaps: Range<u64>) -> Result<()> {
    debug_assert!(!new_heaps.is_empty());
    let chunks = store.chunks(track);
    let chunk = chunks.chunk(chunks.locate(new_heaps.end - 1)?)?;
    let stripe = run_of_stripes(chunk.heaps(), 0.0, random(0, new_heaps.end));

    // A run that is being stopped still makes its checkpoint, so this check cannot be cancelled.
    let control = Control::new();
    let rule = Rule::new(store, track, stripe.clone(), PLANE_BYTES, &control);
    let value_count = rule.value_count(&chunk.classes());
    let first_stored = store.game().shifted_classes().first_stored();
    let values = if first_stored < value_count { first_stored..value_count } else { 0..1 };
    let drawn = [1, 2]
        .map(|seed| values.start + (random(seed, new_heaps.end) % values.len() as u64) as u32);
    match rule.first_wrong(&rule.classes(), &stripe, value_count, |value| drawn.contains(&value))? {
        None => Ok(()),
        Some(WrongHeap { heap, reason, .. }) => {
            let fault = format!(
                "heap {heap} {reason}, so no checkpoint was saved for heaps from {}. Suspect the machine's memory",
                new_heaps.start
            );
            Err(store.location().damaged(None, Some(chunk.heaps()), fault))
        }
    }
}
