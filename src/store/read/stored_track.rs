//! One track of a store: its index, which leads from a heap to the bytes of a record.
//!
//! Invariant: nothing is handed out that has not passed a checksum. Whatever the files hold, a fault
//! is an error that names the file, and no panic.

use crate::store::format::index::{ENTRY_BYTES, IndexEntry};
use crate::store::volume::{Bytes, Volume};
use crate::{Error, Result, Track};
use std::io::ErrorKind::{NotFound, UnexpectedEof};
use std::ops::Range;
use std::sync::Arc;

/// A search for a heap guesses its chunk this many times before it starts to bisect.
const GUESSES: usize = 4;

/// The first `count` chunks of a track.
#[derive(Clone)]
pub struct StoredTrack {
    pub volume: Arc<dyn Volume>,
    pub track: Track,
    /// Of the store's game.
    pub fingerprint: u64,
    pub count: u64,
}

impl StoredTrack {
    pub fn entry(&self, number: u64) -> Result<IndexEntry> {
        let index = self.track.index();
        let bytes = read(&*self.volume, &index, number.saturating_mul(ENTRY_BYTES), ENTRY_BYTES)?;
        IndexEntry::parse((*bytes).as_ref(), number).ok_or_else(|| {
            let fault = format!("entry {number} of {index} fails its checksum");
            self.volume.location().damaged(Some(&index), None, fault)
        })
    }

    /// The entry before chunk `number`; before chunk 0, one of zeros.
    pub fn entry_before(&self, number: u64) -> Result<IndexEntry> {
        number.checked_sub(1).map_or(Ok(IndexEntry::default()), |before| self.entry(before))
    }

    /// The number and entry of the first chunk that is `far_enough`, as all later ones must be too.
    pub fn search(
        &self,
        far_enough: impl Fn(&IndexEntry) -> bool,
    ) -> Result<Option<(u64, IndexEntry)>> {
        let mut candidates = 0..self.count;
        let mut found = None;
        while !candidates.is_empty() {
            let middle = candidates.start.midpoint(candidates.end);
            let entry = self.entry(middle)?;
            if far_enough(&entry) {
                candidates.end = middle;
                found = Some((middle, entry));
            } else {
                candidates.start = middle + 1;
            }
        }
        Ok(found)
    }

    /// The number and entry of the chunk that holds `heap`.
    pub fn find(&self, heap: u64) -> Result<(u64, IndexEntry)> {
        let mut candidates = 0..self.count;
        let mut number = self.count.saturating_sub(1);
        let mut guesses = 0..GUESSES;
        while !candidates.is_empty() {
            let entry = self.entry(number)?;
            if heap < entry.start {
                candidates.end = number;
            } else if heap >= entry.end {
                candidates.start = number + 1;
            } else {
                return Ok((number, entry));
            }
            // Most chunks are as long as their neighbours, so the first guess is mostly right.
            let length = entry.end.saturating_sub(entry.start).max(1);
            number = match guesses.next() {
                Some(_) => {
                    number.saturating_add(heap / length).saturating_sub(entry.start / length)
                }
                None => candidates.start.midpoint(candidates.end),
            };
            number = number.min(candidates.end.saturating_sub(1)).max(candidates.start);
        }
        let fault = if candidates.start < self.count { "skips" } else { "ends before" };
        Err(self
            .volume
            .location()
            .damaged_file(&self.track.index(), format!("{fault} heap {heap}")))
    }

    /// The number of the chunk that holds `heap`.
    pub fn locate(&self, heap: u64) -> Result<u64> {
        Ok(self.find(heap)?.0)
    }

    /// The numbers of the chunks that hold `heaps`.
    pub fn covering(&self, heaps: &Range<u64>) -> Result<Range<u64>> {
        if heaps.is_empty() {
            return Ok(0..0);
        }
        Ok(self.locate(heaps.start)?..self.locate(heaps.end - 1)? + 1)
    }

    /// Some bytes of the record of `entry`, counted from its start.
    pub(crate) fn read_record(&self, entry: &IndexEntry, bytes: Range<u64>) -> Result<Bytes> {
        let segment = self.track.segment(entry.segment as usize);
        let offset = entry.offset.saturating_add(bytes.start);
        read(&*self.volume, &segment, offset, bytes.end - bytes.start)
    }

    /// The error for a fault in the record of `entry`.
    pub(crate) fn damaged(&self, entry: &IndexEntry) -> Error {
        let segment = self.track.segment(entry.segment as usize);
        let fault = format!(
            "the chunk of heaps {} to {} in {segment} fails its checksum",
            entry.start,
            entry.end.saturating_sub(1),
        );
        self.volume.location().damaged(Some(&segment), Some(entry.heaps()), fault)
    }
}

/// Reads bytes that the manifest or an index promises, so that their absence is damage.
fn read(volume: &dyn Volume, name: &str, offset: u64, length: u64) -> Result<Bytes> {
    volume.read(name, offset, length as usize).map_err(|error| match error.kind() {
        NotFound => volume.location().damaged_file(name, "is missing"),
        UnexpectedEof => volume.location().damaged_file(name, "is too short"),
        _ => Error::io(format!("read {name} in {}", volume.location()), error),
    })
}
