//! Reads a solution at every second heap from any heap on, as conditions need it.
//!
//! A *lane* is like one plane of a tile, but starts anywhere. For the even heaps of the first tile,
//! `cold(h+7)` reads the lane 7, 9, 11, …, whose slot 2 is heap 11.

use super::Solution;
use super::solution::Origin;
use crate::base::bits::simd::vectorized;
use crate::base::bits::{Plane, TILE_HEAPS, TILE_SLOTS, TILE_WORDS, for_each_one};
use crate::game::StoredAs;
use crate::store::{Cache, Store};
use crate::{Result, Track};
use std::sync::Arc;

/// A place in a lane.
pub type Slot = u16;

/// The heaps `first`, `first + 2`, and so on. Some may lie under 0 or past the solution's bound, and what
/// is read of those means nothing.
#[derive(Clone, Copy)]
pub struct Lane<'a> {
    pub solution: &'a Solution,
    pub first: i64,
}

impl Solution {
    /// The same results for one thread of a pass. See [`Store::for_thread`].
    pub(crate) fn for_thread(
        &self,
        pass: Option<&Arc<Cache>>,
        chunks: usize,
        bytes: usize,
    ) -> Self {
        let mut own = self.clone();
        if let (Origin::Store { store, .. }, Some(pass)) = (&mut own.origin, pass) {
            **store = store.for_thread(pass, chunks, bytes);
        }
        own
    }
}

impl Lane<'_> {
    pub fn moved(self, heaps: i64) -> Self {
        Self { first: self.first + heaps, ..self }
    }

    /// A bit for each heap of a tile's length, set if its nim-value is `value`.
    pub fn class(self, value: u32) -> Result<Vec<u64>> {
        self.class_words(value, TILE_WORDS)
    }

    fn class_words(self, value: u32, length: usize) -> Result<Vec<u64>> {
        let mut words = vec![0; length];
        match &self.solution.origin {
            Origin::Store { store, shift: of_play } => {
                let StoredAs { class, shift } = store.game().shifted_classes().stored_as(value);
                let stored = self.moved(-((shift + of_play) as i64));
                stored.for_each_plane(store, Some(class), length, |_, plane, offset| {
                    plane.or_into(&mut words, offset);
                })?;
            }
            Origin::Table { table, bound, .. } => {
                let first = self.first.max(self.first.rem_euclid(2));
                let end = (self.first + 128 * length as i64).min(*bound as i64 + 1).max(first);
                let values = table.values_of(first as u64..end as u64).into_iter().step_by(2);
                for (slot, its_value) in ((first - self.first) as usize / 2..).zip(values) {
                    words[slot / 64] |= u64::from(its_value == u64::from(value)) << (slot % 64);
                }
            }
        }
        Ok(words)
    }

    /// Calls `visit` with each stored plane that the first `words` of the lane meet, with its class, and with
    /// the lane's slot for its slot 0. Without a `class` it takes all those of the nim track.
    fn for_each_plane(
        self,
        store: &Store,
        class: Option<u32>,
        words: usize,
        mut visit: impl FnMut(u32, &Plane, i64),
    ) -> Result<()> {
        let (track, parity) = (class.map_or(Track::Nim, Track::of_class), self.first.rem_euclid(2));
        let end = (self.first + 128 * words as i64).min(store.heap_count(track) as i64);
        let mut heap = self.first.max(parity);
        while heap < end {
            let chunk = store.cached_chunk(track, heap as u64)?;
            let offset = chunk.heaps().start as i64 / 2 - self.first.div_euclid(2);
            for class in class.map_or_else(|| chunk.classes(), |class| vec![class]) {
                visit(class, &*chunk.plane(class, parity as usize)?, offset);
            }
            heap = chunk.heaps().end as i64 + parity;
        }
        Ok(())
    }

    fn heap(self, slot: Slot) -> i64 {
        self.first + 2 * i64::from(slot)
    }

    pub fn nim_values(self, slots: &[Slot]) -> Result<Vec<i64>> {
        let store = match &self.solution.origin {
            Origin::Store { store, .. } => store,
            Origin::Table { table, .. } => {
                return Ok(slots
                    .iter()
                    .map(|&slot| table.value(self.heap(slot) as u64) as i64)
                    .collect());
            }
        };
        let mut stored = vec![0; TILE_SLOTS];
        self.for_each_plane(store, None, TILE_WORDS, |class, plane, offset| {
            let mut members = [0; TILE_WORDS];
            plane.or_into(&mut members, offset);
            for_each_one(&members, |slot| stored[slot] = class);
        })?;
        // The value of a heap in no stored class is its distance from the last cold heap up to it.
        let mut values = self.moved(1).gaps(slots)?;
        for (value, &slot) in values.iter_mut().zip(slots) {
            let class = stored[usize::from(slot)];
            *value = if class > 0 { class.into() } else { *value - 1 };
        }
        Ok(values)
    }

    /// Each heap less the last cold heap under it, or less 0 if there is none.
    pub fn gaps(self, slots: &[Slot]) -> Result<Vec<i64>> {
        // One word more at the start nearly always spares the search for an earlier cold heap.
        let lane = self.moved(-128);
        let own = lane.class_words(0, TILE_WORDS + 1)?;
        let between = lane.moved(-1).class_words(0, TILE_WORDS + 1)?;
        let mut last = match own[0] | between[0] {
            0 => match lane.cold_heaps_before()? {
                0 => 0,
                count => self.solution.cold_heap(count - 1)? as i64,
            },
            _ => 0,
        };
        // The last cold heap in word `at`, among the bits `of_own` and `of_between`, or else `earlier`.
        let last_among = |at: usize, of_own: u64, of_between: u64, earlier: i64| {
            let top = (of_own | of_between | 1).ilog2();
            let heap =
                lane.first + 128 * at as i64 + 2 * i64::from(top) - (!of_own >> top & 1) as i64;
            if of_own | of_between == 0 { earlier } else { heap }
        };
        let mut gaps = vec![0; slots.len()];
        vectorized!({
            let mut last_before = [0; TILE_WORDS + 1];
            for at in 0..=TILE_WORDS {
                last_before[at] = last;
                last = last_among(at, own[at], between[at], last);
            }
            for (gap, &slot) in gaps.iter_mut().zip(slots) {
                let (at, up_to_it) = (usize::from(slot) / 64 + 1, u64::MAX >> (63 - slot % 64));
                *gap = self.heap(slot)
                    - last_among(
                        at,
                        own[at] & up_to_it >> 1,
                        between[at] & up_to_it,
                        last_before[at],
                    );
            }
        });
        Ok(gaps)
    }

    /// The number of terms up to each heap.
    pub fn indices(self, slots: &[Slot]) -> Result<Vec<i64>> {
        let (own, between) = (self.class(0)?, self.moved(-1).class(0)?);
        let mut count = self.cold_heaps_before()? as i64 - i64::from(self.solution.has_term_zero());
        let mut indices = vec![0; slots.len()];
        vectorized!({
            let among = |at: usize, bits: u64| {
                i64::from((own[at] & bits).count_ones() + (between[at] & bits).count_ones())
            };
            let mut count_before = [0; TILE_WORDS];
            for (at, before) in count_before.iter_mut().enumerate() {
                *before = count;
                count += among(at, u64::MAX);
            }
            for (index, &slot) in indices.iter_mut().zip(slots) {
                let at = usize::from(slot) / 64;
                *index = count_before[at] + among(at, u64::MAX >> (63 - slot % 64));
            }
        });
        Ok(indices)
    }

    /// How many cold heaps lie under `first - 1`.
    fn cold_heaps_before(self) -> Result<u64> {
        debug_assert!(self.first > -2 * TILE_HEAPS as i64, "a lane that is read has a heap");
        u64::try_from(self.first - 2)
            .map_or(Ok(0), |last| Ok(self.solution.cold_counts(last)?.iter().sum()))
    }
}
