//! The entries of a track's index: where each chunk's record is, and running totals.
//!
//! Entries are all of one size, so entry `n` is found without reading the others. Their heaps and
//! their counts both ascend, so binary search finds the chunk of a heap or of a term.

use crate::store::Tally;
use bytemuck::{Pod, Zeroable, bytes_of, pod_read_unaligned};
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The bytes of an entry and its checksum.
pub const ENTRY_BYTES: u64 = size_of::<IndexEntry>() as u64 + 8;

/// What the index says of one chunk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct IndexEntry {
    /// The chunk's first heap.
    pub start: u64,
    /// One past its last heap.
    pub end: u64,
    /// The number of the segment that holds its record.
    pub segment: u32,
    /// The bytes of the record.
    pub length: u32,
    /// Where in the segment the record starts.
    pub offset: u64,
    /// Of this chunk and all before it.
    pub tally: Tally,
}

impl IndexEntry {
    pub fn heaps(&self) -> Range<u64> {
        self.start..self.end
    }

    /// The entry's `number` seeds its checksum, so that a sound entry in the wrong place fails.
    pub fn to_bytes(self, number: u64) -> Vec<u8> {
        [bytes_of(&self), &xxh3_64_with_seed(bytes_of(&self), number).to_le_bytes()].concat()
    }

    /// `None` unless `bytes` are a sound entry of this number.
    pub fn parse(bytes: &[u8], number: u64) -> Option<Self> {
        let entry: Self = pod_read_unaligned(bytes.get(..size_of::<Self>())?);
        (entry.to_bytes(number) == bytes).then_some(entry)
    }
}
