//! What the echo codec stores of one plane, and its bytes.
//!
//! ```text
//! | prefix | zstd frame: distances, lengths of the lists, lists of flips | the literal tiles |
//! ```
//!
//! A list of flips has a byte for each: the slots that lie between it and the flip before. The byte 255
//! flips nothing, and only moves on. So the flips 3, 4 and 300 are the bytes 3, 0, 255, 40.
//!
//! A list is read only when a chain of echoes passes through its tile. The literals are put end to end and stored as one plane, by a codec that needs no other chunk.
//! They are decoded only when a chain of echoes ends in one.

use super::is_allowed;
use crate::base::bits::{Bitmap, Plane, TILE_SLOTS, TILE_WORDS, Tile, for_each_one};
use crate::store::codec;
use bytemuck::{
    Pod, Zeroable, bytes_of, cast_slice, cast_slice_mut, pod_collect_to_vec, pod_read_unaligned,
};
use std::ops::Range;
use std::sync::OnceLock;

/// The bytes of a tile's distance and of the length of its list.
const TILE_BYTES: usize = 8 + 2;
/// The byte of a list that moves on by so many slots, and flips none.
const SKIP: usize = 255;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Prefix {
    frame_bytes: u32,
    /// The bytes in the frame, once it is unpacked.
    unpacked_bytes: u32,
    literal_codec: u8,
}

/// A script that is being written, a tile at a time.
#[derive(Default)]
pub struct ScriptWriter {
    distances: Vec<u64>,
    list_lengths: Vec<u16>,
    lists: Vec<u8>,
    literals: Vec<u64>,
}

impl ScriptWriter {
    pub fn add_literal(&mut self, tile: &Tile) {
        self.distances.push(0);
        self.list_lengths.push(0);
        self.literals.extend(tile);
    }

    /// `difference` is the tile XOR its source, and has `flips` bits set.
    pub fn add_echo(&mut self, distance: u64, difference: &Tile, flips: usize) {
        debug_assert!(distance > 0);
        let first = self.lists.len();
        if flips > 0 {
            // With the skips in place beforehand, nothing below branches on a gap.
            self.lists.resize(first + flips + TILE_SLOTS / SKIP, SKIP as u8);
            let (lists, mut end, mut next) = (&mut self.lists[..], first, 0);
            for_each_one(difference, |slot| {
                let gap = slot - std::mem::replace(&mut next, slot + 1);
                end += gap / SKIP + 1;
                lists[end - 1] = (gap % SKIP) as u8;
            });
            self.lists.truncate(end);
        }
        self.distances.push(distance);
        self.list_lengths.push((self.lists.len() - first) as u16);
    }

    pub fn has_echoes(&self) -> bool {
        self.literals.len() < self.distances.len() * TILE_WORDS
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let unpacked =
            [cast_slice(&self.distances), cast_slice(&self.list_lengths), &self.lists[..]].concat();
        let frame = codec::zip(&unpacked);
        let literals = codec::encode_words(&self.literals);
        let prefix = Prefix {
            frame_bytes: frame.len() as u32,
            unpacked_bytes: unpacked.len() as u32,
            literal_codec: literals.codec,
        };
        [bytes_of(&prefix), &frame, &literals.bytes].concat()
    }
}

/// A script that has been read.
pub struct Script {
    /// For each tile, in heaps; 0 for a literal.
    distances: Vec<u64>,
    unpacked: Vec<u8>,
    /// Where in `unpacked` the list of each tile starts, and where the last ends.
    list_starts: Vec<u32>,
    literal_codec: u8,
    literal_bytes: Vec<u8>,
    /// `None` inside if the bytes are no plane.
    literals: OnceLock<Option<Plane>>,
}

impl Script {
    /// `None` if the bytes are no script for the chunk of `tiles` tiles from heap `start`.
    pub fn parse(bytes: &[u8], start: u64, tiles: usize) -> Option<Self> {
        let (prefix, rest) = bytes.split_at_checked(size_of::<Prefix>())?;
        let Prefix { frame_bytes, unpacked_bytes, literal_codec } = pod_read_unaligned(prefix);
        let (frame, literal_bytes) = rest.split_at_checked(frame_bytes as usize)?;
        // A damaged length must not ask for gigabytes.
        let lengths = tiles * TILE_BYTES..=tiles * (TILE_BYTES + TILE_SLOTS);
        let mut unpacked = vec![0; Some(unpacked_bytes as usize).filter(|n| lengths.contains(n))?];
        codec::unzip(frame, &mut unpacked)?;

        let distances: Vec<u64> = pod_collect_to_vec(&unpacked[..8 * tiles]);
        let list_lengths: Vec<u16> = pod_collect_to_vec(&unpacked[8 * tiles..TILE_BYTES * tiles]);
        let mut list_starts = Vec::with_capacity(tiles + 1);
        list_starts.push((TILE_BYTES * tiles) as u32);
        for (tile, (&distance, &length)) in distances.iter().zip(&list_lengths).enumerate() {
            let is_sound = match distance {
                0 => length == 0,
                _ => is_allowed(start, tile, distance),
            };
            list_starts.push(is_sound.then_some(list_starts[tile] + u32::from(length))?);
        }
        (list_starts[tiles] == unpacked_bytes).then(|| Self {
            distances,
            unpacked,
            list_starts,
            literal_codec,
            literal_bytes: literal_bytes.to_vec(),
            literals: OnceLock::new(),
        })
    }

    pub fn tiles(&self) -> usize {
        self.distances.len()
    }

    /// For each tile, in heaps; 0 for a literal.
    pub fn distances(&self) -> &[u64] {
        &self.distances
    }

    pub fn has_flips(&self, tile: usize) -> bool {
        self.list_starts[tile] < self.list_starts[tile + 1]
    }

    /// Flips in `output`, from bit `to` on, those of `slots` that differ from their source. They lie in one
    /// tile, and are counted from the chunk's start. `None` if the list runs past the tile's end.
    pub fn flip(&self, slots: Range<usize>, output: &mut [u64], to: usize) -> Option<()> {
        let tile = slots.start / TILE_SLOTS;
        let [start, end] = [tile, tile + 1].map(|tile| self.list_starts[tile] as usize);
        let mut list = &self.unpacked[start..end];
        // The slot after the last one that was flipped or skipped to.
        let mut next = tile * TILE_SLOTS;
        while let [byte, rest @ ..] = list
            && next + usize::from(*byte) < slots.start
        {
            (next, list) =
                (next + usize::from(*byte) + usize::from(usize::from(*byte) != SKIP), rest);
        }
        // From here on it counts bits of the output. It may lie just before the first, but no flip does.
        let (mut next, end) = ((next + to).wrapping_sub(slots.start), to + slots.len());
        let output: &mut [u8] = &mut cast_slice_mut(output)[..end.div_ceil(8)];
        for &byte in list {
            let (bit, is_flip) = (next.wrapping_add(byte.into()), usize::from(byte) != SKIP);
            if bit >= end {
                return (!slots.end.is_multiple_of(TILE_SLOTS)).then_some(());
            }
            output[bit / 8] ^= u8::from(is_flip) << (bit % 8);
            next = bit + usize::from(is_flip);
        }
        Some(())
    }

    /// The distance that the most tiles have, among those that are echoes; 0 if none is.
    pub fn commonest_distance(&self) -> u64 {
        let mut distances: Vec<u64> =
            self.distances.iter().copied().filter(|&distance| distance > 0).collect();
        distances.sort_unstable();
        distances.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map_or(0, |same| same[0])
    }

    /// How many of the tiles before `tile` are literals.
    pub fn literals_before(&self, tile: usize) -> usize {
        self.distances[..tile].iter().filter(|&&distance| distance == 0).count()
    }

    /// The literal tiles, end to end. There must be one. `None` if they are damaged.
    pub fn literals(&self) -> Option<&Plane> {
        let slots = || self.literals_before(self.tiles()) * TILE_SLOTS;
        let decode = || codec::decode(self.literal_codec, &self.literal_bytes, slots());
        self.literals.get_or_init(decode).as_ref()
    }

    /// About the memory that it holds once its literals are decoded.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.distances[..])
            + size_of_val(&self.list_starts[..])
            + self.unpacked.len()
            + self.literal_bytes.len()
            + Bitmap::bytes_for(self.literals_before(self.tiles()) * TILE_SLOTS)
    }
}
