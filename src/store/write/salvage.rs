//! Finds what is sound in a damaged store, from its segments alone.
//!
//! 1. Each segment is walked from record to record, reading only their heads. Where a head is
//!    damaged, the walk goes on at the next place that starts with the records' magic bytes.
//! 2. The records of the right game are read in full, and those that fail a checksum are dropped. Each
//!    is judged by itself, so one that only echoes a damaged chunk is kept.
//! 3. Of two records that start at one heap, the later is kept, since a repair wrote it to replace
//!    the earlier. Then any record that overlaps the one before it is dropped.
//!
//! So the chunks that are returned ascend and do not overlap, but may have gaps between them. Nothing
//! is written here.

use crate::base::work::{Activity, Control};
use crate::store::format::manifest::Manifest;
use crate::store::format::names::MANIFEST;
use crate::store::format::record::{Header, MAGIC, RecordHead};
use crate::store::volume::{Bytes, Volume};
use crate::store::{IndexEntry, READER_BYTES, StoredTrack};
use crate::{Cause, Error, ErrorKind, Game, Result, Track};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// No record is longer.
const RECORD_BYTES: u64 = 256 << 20;
/// Bytes searched at a time for the next record, after a damaged one.
const SEARCH_BYTES: u64 = 1 << 20;

/// The newest sound manifest or, failing that, one with just the game that the records name.
pub fn manifest(volume: &dyn Volume) -> Result<Manifest> {
    match Manifest::find(volume) {
        Ok(Some(found)) => return Ok(found.manifest),
        Ok(None) => return Err(volume.location().no_store()),
        Err(error) if error.kind() == ErrorKind::Damaged => {}
        Err(error) => return Err(error),
    }
    for track in Track::BOTH {
        let first =
            walk(volume, track, &[], &Control::new(), |header, _| ControlFlow::Break(*header))?;
        if let Some(header) = first {
            let name = String::from_utf8_lossy(&header.name);
            return Ok(Manifest::named(name.trim_end_matches('\0'), header.fingerprint));
        }
    }
    let cause = Cause::Damaged {
        store: volume.label(),
        file: Some(MANIFEST.into()),
        heaps: None,
        fault: "it has no sound manifest and no sound chunk".into(),
    };
    Err(Error::of(cause).advise("delete it and run again"))
}

/// What is left of a track.
pub struct Salvaged {
    /// The sound chunks, each with its own tally.
    pub chunks: Vec<IndexEntry>,
    /// The highest target and the latest format that any record names.
    pub target: Option<u64>,
    pub format: u16,
}

/// What is left of a track, if only the chunks that end by the heap `trusted_end` are trusted. The
/// first `skipped` bytes of each segment are not looked at.
pub fn chunks(
    volume: &Arc<dyn Volume>,
    game: &Game,
    track: Track,
    skipped: &[u64],
    trusted_end: u64,
    control: &Control,
) -> Result<Salvaged> {
    let mut found = Vec::new();
    let (mut target, mut format) = (None, 1);
    walk(&**volume, track, skipped, control, |header, entry| {
        if header.fingerprint == game.fingerprint() && header.target <= crate::MAX_BOUND {
            target = target.max(Some(header.target));
            format = format.max(header.format);
            if entry.end <= trusted_end {
                found.push(entry);
            }
        }
        ControlFlow::<()>::Continue(())
    })?;
    let reader =
        StoredTrack { volume: volume.clone(), track, fingerprint: game.fingerprint(), count: 0 };
    let chunks = without_overlaps(sound_records(&reader, found, control)?);
    Ok(Salvaged { chunks, target, format })
}

/// Those of `entries` whose records are sound, in the same order, each with its own tally.
fn sound_records(
    reader: &StoredTrack,
    entries: Vec<IndexEntry>,
    control: &Control,
) -> Result<Vec<IndexEntry>> {
    let total = entries.iter().map(|entry| entry.end - entry.start).sum();
    let started = AtomicU64::new(0);
    let tallied = |entry: IndexEntry| {
        let done = started.fetch_add(entry.end - entry.start, Ordering::Relaxed);
        control.report(Activity::Reading, done, total)?;
        match reader.chunk_of(&entry).and_then(|chunk| chunk.own_tally()) {
            Ok(tally) => Ok(Some(IndexEntry { tally, ..entry })),
            Err(error) if error.kind() == ErrorKind::Damaged => Ok(None),
            Err(error) => Err(error),
        }
    };
    let pool = control.pool(READER_BYTES)?;
    pool.install(|| {
        entries.into_par_iter().filter_map(|entry| tallied(entry).transpose()).collect()
    })
}

/// Step 3 of the method, for `entries` in the order of writing.
fn without_overlaps(entries: Vec<IndexEntry>) -> Vec<IndexEntry> {
    let mut latest = BTreeMap::new();
    latest.extend(entries.into_iter().map(|entry| (entry.start, entry)));
    let mut kept: Vec<IndexEntry> = Vec::new();
    for entry in latest.into_values() {
        if kept.last().is_none_or(|last| last.end <= entry.start) {
            kept.push(entry);
        }
    }
    kept
}

/// Calls `visit` with each record of a track whose head is sound, in the order of writing, and with
/// its place as an entry without a tally. Gives the value with which `visit` breaks off, if it does.
fn walk<T>(
    volume: &dyn Volume,
    track: Track,
    skipped: &[u64],
    control: &Control,
    mut visit: impl FnMut(&Header, IndexEntry) -> ControlFlow<T>,
) -> Result<Option<T>> {
    for segment in Segment::all(volume, track)? {
        let mut offset = skipped.get(segment.number).copied().unwrap_or(0);
        while offset + (MAGIC.len() as u64) < segment.length {
            control.require_running()?;
            let room = segment.length - offset;
            let Some(record) = head_at(|bytes| segment.read(offset, bytes), room)? else {
                offset = segment.search_from(offset + 1)?;
                continue;
            };
            let entry = IndexEntry {
                start: record.header.start,
                end: record.header.end,
                segment: segment.number as u32,
                length: record.record_length() as u32,
                offset,
                ..IndexEntry::default()
            };
            if let ControlFlow::Break(value) = visit(&record.header, entry) {
                return Ok(Some(value));
            }
            // If the record lost bytes in its middle, the next one starts before its stated end.
            let end = offset + record.record_length();
            offset =
                if segment.is_boundary(end)? { end } else { segment.search_from(offset + 1)? };
        }
    }
    Ok(None)
}

/// The head of the record at some place, if it is sound and the record ends within `room` bytes.
/// `read(n)` gives the first `n` bytes there. No payload is read.
fn head_at(read: impl Fn(u64) -> Result<Bytes>, room: u64) -> Result<Option<RecordHead>> {
    let room = room.min(RECORD_BYTES);
    let header = read(room.min(size_of::<Header>() as u64))?;
    let length = RecordHead::claimed_length((*header).as_ref()).filter(|&length| length <= room);
    let Some(length) = length else { return Ok(None) };
    let record = RecordHead::parse((*read(length)?).as_ref());
    Ok(record.filter(|record| record.record_length() <= room))
}

/// A segment file as it is, whatever a manifest says of it.
struct Segment<'a> {
    volume: &'a dyn Volume,
    number: usize,
    name: String,
    length: u64,
}

fn unreadable(volume: &dyn Volume) -> impl Fn(std::io::Error) -> Error {
    |error| Error::io(format!("read {}", volume.location()), error)
}

impl<'a> Segment<'a> {
    /// The segments of a track, in order.
    fn all(volume: &'a dyn Volume, track: Track) -> Result<Vec<Self>> {
        let names = volume.names().map_err(unreadable(volume))?;
        let mut numbers: Vec<usize> =
            names.iter().filter_map(|name| track.segment_number(name)).collect();
        numbers.sort_unstable();
        let open = |number| {
            let name = track.segment(number);
            let length = volume.length(&name).map_err(unreadable(volume))?;
            Ok(Self { volume, number, name, length })
        };
        numbers.into_iter().map(open).collect()
    }

    /// Up to `most` bytes from `offset` on.
    fn read(&self, offset: u64, most: u64) -> Result<Bytes> {
        let length = most.min(self.length - offset) as usize;
        self.volume.read(&self.name, offset, length).map_err(unreadable(self.volume))
    }

    /// Whether the file ends at `offset`, or a record seems to start there.
    fn is_boundary(&self, offset: u64) -> Result<bool> {
        Ok(offset == self.length || (*self.read(offset, MAGIC.len() as u64)?).as_ref() == MAGIC)
    }

    /// The first place from `offset` on where a record seems to start or, if none is near, the place
    /// where the search is to go on.
    fn search_from(&self, offset: u64) -> Result<u64> {
        let bytes = self.read(offset, SEARCH_BYTES + MAGIC.len() as u64)?;
        let found = (*bytes).as_ref().windows(MAGIC.len()).position(|bytes| bytes == MAGIC);
        Ok(offset + found.map_or(SEARCH_BYTES, |place| place as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finding_a_record_reads_only_its_head() {
        let store = crate::Run::new(Game::fibonacci()).to(1000).in_memory().unwrap();
        let length = u64::from(store.chunks(Track::Cold).entry(0).unwrap().length);
        let read = |bytes: u64| {
            // A header of 88 bytes, a line of 24 for each parity, and a checksum of 8.
            assert!(bytes <= 144);
            Ok(store.volume.read(&Track::Cold.segment(0), 0, bytes as usize).unwrap())
        };
        assert_eq!(head_at(read, 1 << 30).unwrap().map(|head| head.record_length()), Some(length));
        for cut_short in [10, 100, length - 1] {
            assert!(head_at(read, cut_short).unwrap().is_none());
        }
    }
}
