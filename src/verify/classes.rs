//! The stored heaps of each nim-value, as planes with their places.
//!
//! A shifted class is served by the planes of the cold heaps with a later origin. The heaps of
//! nim-value 3 in the Fibonacci game are the cold heaps plus 3, so their odd plane is the even cold
//! plane, with slot 0 standing for the chunk's first heap plus 3.

use crate::Result;
use crate::base::bits::{Plane, Stretch};
use crate::game::{ShiftedClasses, StoredAs};
use crate::store::Reader;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

/// The heaps that one word spans: 64 of one parity, and those of the other between them.
pub const WORD_HEAPS: u64 = 128;

/// For one thread.
pub struct Classes {
    pub reader: Reader,
    pub shifted: ShiftedClasses,
}

/// A plane whose slot `s` stands for the heap `origin + 2s`.
pub struct PlacedPlane {
    pub origin: u64,
    pub plane: Arc<Plane>,
}

impl Classes {
    /// A plane of nim-value `value` that has the highest of `heaps` of this `parity`, and perhaps the
    /// rest. `None` if that heap is too low to have the value, as heap 2 is for a class shifted by 3.
    pub fn plane_at(
        &self,
        value: u32,
        parity: usize,
        heaps: RangeInclusive<u64>,
    ) -> Result<Option<PlacedPlane>> {
        let StoredAs { class, shift } = self.shifted.stored_as(value);
        let stored_parity = (parity + shift as usize) % 2;
        // Slot `s` of the stored plane stands for the heap `2s + lead`.
        let lead = stored_parity as u64 + shift;
        let Some(last) = heaps.end().checked_sub(lead) else { return Ok(None) };
        let slots = heaps.start().saturating_sub(lead).min(last) / 2..last / 2 + 1;
        let Stretch { first_slot, plane } = self.reader.stretch(class, stored_parity, slots)?;
        Ok(Some(PlacedPlane { origin: 2 * first_slot + lead, plane }))
    }

    /// The heaps of nim-value `value` among those of this `parity` in `heaps`. Bit `i` stands for
    /// the heap `heaps.start + parity + 2i`.
    pub fn members(&self, value: u32, parity: usize, heaps: &Range<u64>) -> Result<Vec<u64>> {
        let mut words = vec![0; ((heaps.end - heaps.start) / WORD_HEAPS) as usize];
        let first = heaps.start + parity as u64;
        // A shift, or cold chunks that are cut at other heaps, can spread them over several planes.
        let mut last = heaps.end - 2 + parity as u64;
        while let Some(PlacedPlane { origin, plane }) =
            self.plane_at(value, parity, first..=last)?
        {
            debug_assert_eq!(origin % 2, first % 2);
            plane.or_into(&mut words, (origin as i64 - first as i64) / 2);
            if origin <= first {
                break;
            }
            last = origin - 2;
        }
        Ok(words)
    }
}
