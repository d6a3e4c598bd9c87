//! One record: its head, which must agree with the index, and the planes that need no others.
//!
//! A payload is read and decoded only when its plane is asked for. A record of nim-values can have
//! thousands of planes, of which a caller often wants one.
//!
//! Invariant: a plane is handed out only if every payload that it rests on has passed its checksum, and
//! it has as many members as its line says. An error names the record that failed.

use super::stored_plane::Echoes;
use crate::Result;
use crate::base::bits::{Plane, TILE_SLOTS};
use crate::store::codec::echo::Script;
use crate::store::codec::{self, ECHO};
use crate::store::format::record::{Payload, RecordHead};
use crate::store::volume::Bytes;
use crate::store::{IndexEntry, StoredTrack, Tally};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// The first read of a record. It holds the head unless there are over 160 planes, and often all the
/// payloads of a sparse chunk.
const FIRST_READ_BYTES: u64 = 4096;

pub struct Chunk {
    pub record: RecordHead,
    /// The first bytes of the record, which were read with its head.
    front: Bytes,
    chunks: StoredTrack,
    pub(super) entry: IndexEntry,
    /// See [`Chunk::leading_planes`].
    pub(super) leading: OnceLock<Vec<Arc<Plane>>>,
}

impl Chunk {
    pub(crate) fn new(
        chunks: StoredTrack,
        entry: IndexEntry,
        record: RecordHead,
        front: Bytes,
    ) -> Self {
        Self { record, front, chunks, entry, leading: OnceLock::new() }
    }

    pub fn heaps(&self) -> Range<u64> {
        self.record.heaps()
    }

    /// The classes that have members here, ascending.
    pub fn classes(&self) -> Vec<u32> {
        self.record.lines.chunk_by(|a, b| a.class == b.class).map(|lines| lines[0].class).collect()
    }

    /// The plane of a line whose codec needs no other plane.
    pub(super) fn plain_plane(&self, line: usize) -> Result<Arc<Plane>> {
        let (codec, slots) = (self.record.lines[line].codec, self.record.slots());
        self.counted(
            line,
            self.with_payload(line, |payload| codec::decode(codec, payload.bytes, slots))?,
        )
    }

    /// The script of a plane of cold heaps, if that is stored as echoes.
    pub(crate) fn echoes(&self, parity: usize) -> Result<Option<Echoes>> {
        let tiles = self.record.slots() / TILE_SLOTS;
        let parse = |payload: Payload| Script::parse(payload.bytes, self.entry.start, tiles);
        let read = |line: usize| {
            let count = self.record.lines[line].count.into();
            Ok(Echoes { entry: self.entry, script: self.with_payload(line, parse)?, count })
        };
        let line = self.record.line_of(0, parity);
        line.filter(|&line| self.record.lines[line].codec == ECHO).map(read).transpose()
    }

    /// What `read` makes of a line's payload. `None` from it means damage.
    pub(super) fn with_payload<T>(
        &self,
        line: usize,
        read: impl FnOnce(Payload) -> Option<T>,
    ) -> Result<T> {
        let range = self.record.payload_range(line);
        let whole;
        let payload = match (*self.front).as_ref().get(range.start as usize..range.end as usize) {
            Some(payload) => payload,
            None => {
                whole = self.chunks.read_record(&self.entry, range)?;
                (*whole).as_ref()
            }
        };
        self.record
            .open(line, payload)
            .and_then(read)
            .ok_or_else(|| self.chunks.damaged(&self.entry))
    }

    /// The plane, if it has as many members as its line says.
    pub(super) fn counted(&self, line: usize, plane: Plane) -> Result<Arc<Plane>> {
        let is_sound = plane.count() == u64::from(self.record.lines[line].count);
        is_sound.then(|| plane.into()).ok_or_else(|| self.chunks.damaged(&self.entry))
    }

    /// The tally of all members, from this record alone. For a dependent plane it takes the payload's word.
    pub(crate) fn own_tally(&self) -> Result<Tally> {
        let mut sum = Tally::default();
        for (number, line) in self.record.lines.iter().enumerate() {
            sum = sum
                + match self.with_payload(number, |payload| Some(payload.stated))? {
                    Some(stated) => stated,
                    None => {
                        let plane = self.plain_plane(number)?;
                        Tally::of_plane(line.class, line.parity.into(), self.entry.start, &plane)
                    }
                };
        }
        Ok(sum)
    }
}

impl StoredTrack {
    pub fn chunk(&self, number: u64) -> Result<Chunk> {
        self.chunk_of(&self.entry(number)?)
    }

    /// The chunk whose record `entry` points to.
    pub fn chunk_of(&self, entry: &IndexEntry) -> Result<Chunk> {
        let length = u64::from(entry.length);
        let mut front = self.read_record(entry, 0..length.min(FIRST_READ_BYTES))?;
        let head_length = RecordHead::claimed_length((*front).as_ref())
            .filter(|&head_length| head_length <= length)
            .ok_or_else(|| self.damaged(entry))?;
        if head_length > FIRST_READ_BYTES {
            front = self.read_record(entry, 0..head_length)?;
        }
        let is_the_one_asked_for = |record: &RecordHead| {
            record.heaps() == entry.heaps()
                && record.record_length() == length
                && record.header.track == self.track as u16
                && record.header.fingerprint == self.fingerprint
        };
        let record = RecordHead::parse((*front).as_ref())
            .filter(is_the_one_asked_for)
            .ok_or_else(|| self.damaged(entry))?;
        Ok(Chunk::new(self.clone(), *entry, record, front))
    }
}
