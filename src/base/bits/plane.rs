//! One parity of a set of heaps over whole tiles: a list where it is sparse, else a bitmap.
//!
//! Invariants: a list ascends strictly and lies under the number of slots; a bitmap's counts are
//! those of its tiles. Which of the two forms a plane has changes no answer.

use super::bitmap::mask_of;
use super::simd::vectorized;
use super::{Bitmap, TILE_SLOTS, TILE_WORDS, Tile, count_ones};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

/// A plane with at most one member in this many slots is kept as a list.
const SPARSE_SLOTS: u64 = 128;

/// A set of slots, numbered from the start of a chunk.
#[derive(Clone, Debug)]
pub struct Plane {
    slots: usize,
    count: u64,
    body: Body,
}

#[derive(Clone, Debug)]
pub enum Body {
    /// The members, ascending.
    Sparse(Vec<u32>),
    /// The bits, and how many are set in each tile.
    Dense(Bitmap, Vec<u16>),
}

/// A plane with its place among the heaps of its parity. It may start at any slot.
#[derive(Clone, Debug)]
pub struct Stretch {
    /// Counted from heap 0.
    pub first_slot: u64,
    pub plane: Arc<Plane>,
}

impl Stretch {
    /// Counted from heap 0.
    pub fn slots(&self) -> Range<u64> {
        self.first_slot..self.first_slot + self.plane.slots as u64
    }
}

impl Plane {
    pub fn empty(slots: usize) -> Self {
        Self::sparse(slots, Vec::new())
    }

    /// `members` must ascend and lie under `slots`.
    pub fn sparse(slots: usize, members: Vec<u32>) -> Self {
        debug_assert!(members.last().is_none_or(|&last| (last as usize) < slots));
        Self { slots, count: members.len() as u64, body: Body::Sparse(members) }
    }

    pub fn dense(bitmap: Bitmap) -> Self {
        let (tiles, _) = bitmap.words().as_chunks::<TILE_WORDS>();
        let mut counts = vec![0; tiles.len()];
        vectorized!(for (count, tile) in counts.iter_mut().zip(tiles) {
            *count = count_ones(tile) as u16;
        });
        Self::counted(bitmap, counts)
    }

    /// A dense plane whose tiles have been counted already.
    pub fn counted(bitmap: Bitmap, counts: Vec<u16>) -> Self {
        debug_assert_eq!(bitmap.words().len(), counts.len() * TILE_WORDS);
        let count = counts.iter().map(|&count| u64::from(count)).sum();
        Self { slots: counts.len() * TILE_SLOTS, count, body: Body::Dense(bitmap, counts) }
    }

    /// A compact copy of a bitmap whose tiles have been counted already.
    pub fn copied(bitmap: &Bitmap, counts: &[u16]) -> Self {
        let slots = counts.len() * TILE_SLOTS;
        match counts.iter().map(|&count| u64::from(count)).sum::<u64>() * SPARSE_SLOTS
            <= slots as u64
        {
            true => Self::sparse(slots, bitmap.members(counts, 0..counts.len())),
            false => Self::counted(bitmap.clone(), counts.to_vec()),
        }
    }

    /// The same set, as a list if it is sparse enough.
    pub fn compact(self) -> Self {
        match self.body {
            Body::Dense(..) if self.count * SPARSE_SLOTS <= self.slots as u64 => {
                Self::sparse(self.slots, self.members(0..self.slots).into_owned())
            }
            _ => self,
        }
    }

    /// The same plane without the members outside `slots`.
    pub fn clipped(&self, slots: Range<usize>) -> Self {
        if let Body::Sparse(members) = &self.body {
            let within =
                self.rank(slots.start) as usize..self.rank(slots.end.max(slots.start)) as usize;
            return Self::sparse(self.slots, members[within].to_vec());
        }
        let mut bitmap = self.bitmap().into_owned();
        for (at, word) in bitmap.words_mut().iter_mut().enumerate() {
            *word &= mask_of(&slots, at);
        }
        Self::dense(bitmap).compact()
    }

    pub fn slots(&self) -> usize {
        self.slots
    }

    pub fn tiles(&self) -> usize {
        self.slots / TILE_SLOTS
    }

    /// How many members there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Bytes of memory held.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match &self.body {
                Body::Sparse(members) => members.capacity() * 4,
                Body::Dense(bitmap, counts) => bitmap.guarded().len() * 8 + counts.len() * 2,
            }
    }

    /// What the allocator spends on it, and a map that holds it. A small size is rounded up by as much as
    /// a quarter. A large one gets a page more, and is rounded up to whole slices.
    pub fn allocated_bytes(&self) -> u64 {
        const PAGE: usize = 4 << 10;
        const SLICE: usize = 64 << 10;
        const IN_A_MAP: usize = 160;
        let bytes = self.bytes();
        let spent =
            if bytes < SLICE { bytes * 5 / 4 } else { (bytes + PAGE).next_multiple_of(SLICE) };
        (spent + IN_A_MAP) as u64
    }

    pub fn contains(&self, slot: usize) -> bool {
        match &self.body {
            Body::Sparse(members) => members.binary_search(&(slot as u32)).is_ok(),
            Body::Dense(bitmap, _) => bitmap.words()[slot / 64] >> (slot % 64) & 1 == 1,
        }
    }

    /// How many members lie under `slot`.
    pub fn rank(&self, slot: usize) -> u64 {
        match &self.body {
            Body::Sparse(members) => members.partition_point(|&m| (m as usize) < slot) as u64,
            Body::Dense(bitmap, counts) => {
                let tile = slot / TILE_SLOTS;
                let words = bitmap.words();
                let in_earlier_tiles: u64 = counts[..tile].iter().copied().map(u64::from).sum();
                let in_earlier_words = count_ones(&words[tile * TILE_WORDS..slot / 64]);
                let word = words.get(slot / 64).map_or(0, |word| word & ((1 << (slot % 64)) - 1));
                in_earlier_tiles + in_earlier_words + u64::from(word.count_ones())
            }
        }
    }

    /// The members in a range of whole tiles.
    pub fn members(&self, slots: Range<usize>) -> Cow<'_, [u32]> {
        match &self.body {
            Body::Sparse(members) => Cow::Borrowed(
                &members[self.rank(slots.start) as usize..self.rank(slots.end) as usize],
            ),
            Body::Dense(bitmap, counts) => {
                Cow::Owned(bitmap.members(counts, slots.start / TILE_SLOTS..slots.end / TILE_SLOTS))
            }
        }
    }

    pub fn bitmap(&self) -> Cow<'_, Bitmap> {
        match &self.body {
            Body::Sparse(members) => {
                Cow::Owned(Bitmap::of(self.slots, members.iter().map(|&slot| slot as usize)))
            }
            Body::Dense(bitmap, _) => Cow::Borrowed(bitmap),
        }
    }

    /// Calls `visit` with each tile that has a member, and its number.
    pub fn for_each_tile(&self, mut visit: impl FnMut(usize, &Tile)) {
        match &self.body {
            Body::Sparse(members) => {
                for run in by_tile(members) {
                    let mut tile = [0; TILE_WORDS];
                    run.iter().for_each(|&slot| {
                        tile[slot as usize / 64 % TILE_WORDS] |= 1 << (slot % 64)
                    });
                    visit(run[0] as usize / TILE_SLOTS, &tile);
                }
            }
            Body::Dense(bitmap, counts) => (0..counts.len())
                .filter(|&tile| counts[tile] > 0)
                .for_each(|tile| visit(tile, bitmap.tile(tile))),
        }
    }

    /// How many tiles have a member.
    pub fn occupied_tiles(&self) -> usize {
        match &self.body {
            Body::Sparse(members) => by_tile(members).count(),
            Body::Dense(_, counts) => counts.iter().filter(|&&count| count > 0).count(),
        }
    }

    /// Sets bit `slot + offset` of `words` for each member, where there is such a bit.
    pub fn or_into(&self, words: &mut [u64], offset: i64) {
        match &self.body {
            Body::Sparse(members) => {
                let first = members.partition_point(|&slot| i64::from(slot) + offset < 0);
                for bit in members[first..].iter().map(|&slot| (i64::from(slot) + offset) as usize)
                {
                    let Some(word) = words.get_mut(bit / 64) else { break };
                    *word |= 1 << (bit % 64);
                }
            }
            Body::Dense(bitmap, _) => bitmap.or_into(words, offset),
        }
    }

    /// XORs the bits of `slots` into `words`, the first of them into bit `to`.
    pub fn xor_into(&self, slots: Range<usize>, words: &mut [u64], to: usize) {
        match &self.body {
            Body::Sparse(members) => {
                let members =
                    &members[self.rank(slots.start) as usize..self.rank(slots.end) as usize];
                for bit in members.iter().map(|&slot| to + slot as usize - slots.start) {
                    words[bit / 64] ^= 1 << (bit % 64);
                }
            }
            Body::Dense(bitmap, _) => bitmap.xor_into(slots, words, to),
        }
    }
}

/// The members of a list, a tile's at a time.
fn by_tile(members: &[u32]) -> impl Iterator<Item = &[u32]> {
    members.chunk_by(|&a, &b| a as usize / TILE_SLOTS == b as usize / TILE_SLOTS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn xor_into_agrees_with_a_bit_at_a_time() {
        let edges = [0, 1, 63, 64, 65, 511, 513, TILE_SLOTS - 1, TILE_SLOTS, 2 * TILE_SLOTS];
        for every in [3, 501] {
            let has = |slot: usize| (slot * slot / 7).is_multiple_of(every);
            let members = (0..2 * TILE_SLOTS).filter(|&slot| has(slot));
            let plane = Plane::dense(Bitmap::of(2 * TILE_SLOTS, members)).compact();
            for (start, end) in edges.iter().flat_map(|&start| edges.map(|end| (start, end))) {
                for to in [0, 1, 63, 64, 130].into_iter().filter(|_| start < end) {
                    let mut expected = vec![0x1234_5678_9abc_def0; (to + end - start).div_ceil(64)];
                    let mut words = expected.clone();
                    for bit in (start..end).filter(|&slot| has(slot)).map(|slot| to + slot - start)
                    {
                        expected[bit / 64] ^= 1 << (bit % 64);
                    }
                    plane.xor_into(start..end, &mut words, to);
                    assert!(words == expected, "{start}..{end} to {to}");
                }
            }
        }
    }
}
