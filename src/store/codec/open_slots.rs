//! The open-slots codec, for planes of nim-values: it keeps a bit only for the slots that no lower
//! class has taken. Those are the slots that are open when the sieve starts on the class.
//!
//! In the Fibonacci game the cold heaps and their shifts take 73% of all heaps. So class 4 needs a bit
//! for only 27% of them, class 5 for those that class 4 leaves, and so on:
//!
//! | heap | 4 | 5 | 6 | 7 | 8 | 9 | 10 |
//! |---|---|---|---|---|---|---|---|
//! | nim-value | 0 | 1 | 2 | 3 | 4 | 5 | 0 |
//! | bits of class 4 | | | | | 1 | 0 | |
//! | bits of class 5 | | | | | | 1 | |
//!
//! The payload is the number of shifted classes, then those bits under zstd.
//!
//! The encoder needs only the record's own planes: every heap has a class, so the slots that are open
//! to a class are those of that class and the higher ones. The decoder works from below, and needs the
//! cold heaps and every lower plane of the record. That is why only the first lines may use this codec.

use crate::base::bits::simd::vectorized;
use crate::base::bits::{
    Bitmap, Plane, SPARE_WORDS, TILE_SLOTS, TILE_WORDS, count_ones, for_each_one, gather, ones,
    scatter,
};
use crate::game::ShiftedClasses;
use crate::store::codec;
use bytemuck::{cast_slice, cast_slice_mut};

/// Only this many lines at the start of a record's directory may use the codec.
pub const MAX_LINES: usize = 32;
/// A game with more shifted classes than this does not use the codec.
const MAX_SHIFTED: u8 = 64;
/// Roaring is smaller for a plane with fewer members than this, or under one in this many open slots.
const LEAST_MEMBERS: u64 = 256;
const SPARSE_SLOTS: u64 = 128;
/// The decoder lists the open slots once they are at most one in this many.
const LISTED_SLOTS: usize = 64;

/// For each of `planes`, which are all of a record's and come after their parities, its payload if the
/// codec suits it.
pub fn encode(planes: &[(usize, &Plane)], shifted: ShiftedClasses) -> Vec<Option<Vec<u8>>> {
    let mut payloads = vec![None; planes.len()];
    let k = u8::try_from(shifted.count()).ok().filter(|&k| k <= MAX_SHIFTED);
    let (Some(k), Some((_, first))) = (k, planes.first()) else { return payloads };
    let mut open = [0, 1].map(|_| (vec![0; first.slots() / 64], 0));
    for (line, &(parity, plane)) in planes.iter().enumerate().rev() {
        let (open, open_count) = &mut open[parity];
        plane.or_into(open, 0);
        *open_count += plane.count();
        if line < MAX_LINES && plane.count() >= LEAST_MEMBERS.max(*open_count / SPARSE_SLOTS) {
            let bits = gather(plane.bitmap().words(), open);
            payloads[line] = Some([&[k], &codec::zip(cast_slice(&bits))[..]].concat());
        }
    }
    payloads
}

/// The shifted classes that a payload names. `None` if it is damaged.
pub fn shifted_classes(payload: &[u8]) -> Option<ShiftedClasses> {
    let k = payload.first().filter(|&&k| k <= MAX_SHIFTED)?;
    Some(ShiftedClasses::up_to((*k).into()))
}

/// The slots of one parity of a chunk that the planes so far have left open.
pub struct OpenSlots {
    slots: usize,
    form: Form,
}

enum Form {
    /// A bit for each slot that is not open, and how many are open if that is known.
    Taken(Vec<u64>, Option<usize>),
    /// The open slots, ascending, once they are few.
    Listed(Vec<u32>),
}

impl OpenSlots {
    pub fn all_but(taken: Vec<u64>) -> Self {
        Self { slots: 64 * taken.len(), form: Form::Taken(taken, None) }
    }

    /// Takes the slots of a plane that has another codec.
    pub fn take(&mut self, plane: &Plane) {
        match &mut self.form {
            Form::Taken(taken, open) => {
                plane.or_into(taken, 0);
                *open = None;
            }
            Form::Listed(open) => {
                let members = plane.members(0..self.slots);
                let mut members = members.iter().peekable();
                open.retain(|slot| {
                    while members.next_if(|member| *member < slot).is_some() {}
                    members.peek() != Some(&slot)
                });
            }
        }
    }

    /// The plane of a payload, whose slots it takes. `None` if that is damaged.
    pub fn decode(&mut self, payload: &[u8]) -> Option<Plane> {
        let count = self.count();
        let mut bits = vec![0u64; count.div_ceil(64) + SPARE_WORDS];
        codec::unzip(payload.get(1..)?, cast_slice_mut(&mut bits[..count.div_ceil(64)]))?;
        Some(match &mut self.form {
            Form::Taken(taken, open) => {
                let mut bitmap = Bitmap::zeroed(taken.len());
                scatter(&bits, taken, bitmap.words_mut());
                let plane = Plane::dense(bitmap).compact();
                *open = Some(count - plane.count() as usize);
                plane
            }
            Form::Listed(open) => {
                let members = select(open, bits.iter().copied());
                *open = select(open, bits.iter().map(|word| !word));
                Plane::sparse(self.slots, members)
            }
        })
    }

    /// How many there are. If they are few, they are listed from now on.
    fn count(&mut self) -> usize {
        let (taken, known) = match &self.form {
            Form::Taken(taken, known) => (taken, known),
            Form::Listed(open) => return open.len(),
        };
        let count = known.unwrap_or_else(|| self.slots - vectorized!(count_ones(taken)) as usize);
        if count * LISTED_SLOTS <= self.slots {
            let mut open = Vec::with_capacity(count);
            for (number, tile) in taken.as_chunks::<TILE_WORDS>().0.iter().enumerate() {
                for_each_one(&tile.map(|word| !word), |slot| {
                    open.push((number * TILE_SLOTS + slot) as u32)
                });
            }
            self.form = Form::Listed(open);
        }
        count
    }
}

/// The `slots` whose bit in `words` is set.
fn select(slots: &[u32], words: impl Iterator<Item = u64> + Clone) -> Vec<u32> {
    let mut selected = Vec::with_capacity(words.clone().map(u64::count_ones).sum::<u32>() as usize);
    for (slots, word) in slots.chunks(64).zip(words) {
        selected.extend(ones(word).filter_map(|bit| slots.get(bit)));
    }
    selected
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn planes_come_back_from_a_bitmap_of_open_slots_and_from_a_list() {
        let slots = 8 * TILE_SLOTS;
        // Each class has about half of what is left, but class 7 is so small that it gets another codec.
        let class_of = |slot: usize| match xxhash_rust::xxh3::xxh3_64(&slot.to_le_bytes()) {
            _ if slot.is_multiple_of(9001) => 7,
            hash => [0, 1, 2, 3, 4, 5, 6, 8, 9][hash.trailing_zeros().min(8) as usize],
        };
        let plane = |class| {
            Plane::dense(Bitmap::of(slots, (0..slots).filter(|&slot| class_of(slot) == class)))
                .compact()
        };
        let planes: Vec<Plane> = (0..10).map(plane).collect();
        let payloads = encode(
            &Vec::from_iter(planes.iter().map(|plane| (0, plane))),
            ShiftedClasses::up_to(0),
        );
        assert_eq!(Vec::from_iter((0..10).filter(|&class| payloads[class].is_none())), [7]);

        let mut open = OpenSlots::all_but(vec![0; slots / 64]);
        for (plane, payload) in planes.iter().zip(payloads) {
            match payload {
                Some(payload) => assert_eq!(
                    open.decode(&payload).unwrap().members(0..slots),
                    plane.members(0..slots)
                ),
                None => open.take(plane),
            }
        }
        assert!(matches!(open.form, Form::Listed(left) if left.is_empty()));
    }
}
