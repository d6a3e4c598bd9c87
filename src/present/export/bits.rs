//! Writes a set of heaps as a table with a bit for each heap, as a stream.
//!
//! Bit `i` stands for the `i`-th heap of the range, and a byte's lowest bit comes first. In a table
//! from heap 100, heap 110 is bit 2 of byte 1.

use crate::answer::sequences::Batches;
use crate::{Error, Result};
use std::io::Write;
use std::ops::Range;

const PAGE_BYTES: u64 = 1 << 16;

/// The part of the table that is being filled. All before it is written.
struct Page<'a> {
    out: &'a mut dyn Write,
    bytes: Vec<u8>,
    /// Where in the table the page starts.
    first_byte: u64,
}

/// `members` ascend, and lie among `heaps`.
pub fn write(out: &mut dyn Write, heaps: &Range<u64>, members: Batches) -> Result<()> {
    let mut page = Page { out, bytes: vec![0; PAGE_BYTES as usize], first_byte: 0 };
    for batch in members {
        for heap in batch? {
            debug_assert!(heaps.contains(&heap));
            let bit = heap - heaps.start;
            let place = page.turn_to(bit / 8)?;
            page.bytes[place] |= 1 << (bit % 8);
        }
    }
    let end = page.turn_to((heaps.end - heaps.start).div_ceil(8))?;
    page.out.write_all(&page.bytes[..end]).map_err(Error::unwritten)
}

impl Page<'_> {
    /// Writes pages until this one holds the table's `byte`, and gives its place in the page.
    #[inline]
    fn turn_to(&mut self, byte: u64) -> Result<usize> {
        while byte >= self.first_byte + PAGE_BYTES {
            self.out.write_all(&self.bytes).map_err(Error::unwritten)?;
            self.bytes.fill(0);
            self.first_byte += PAGE_BYTES;
        }
        Ok((byte - self.first_byte) as usize)
    }
}
