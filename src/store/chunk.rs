//! The planes of one record.
//!
//! A payload is read and decoded only when its plane is asked for. A record of nim-values can have
//! thousands of planes, of which a caller often wants one.
//!
//! | the plane's codec | decoding it also reads |
//! |---|---|
//! | plain | nothing |
//! | echoes | earlier chunks of cold heaps |
//! | open slots | the cold heaps of this chunk, and the record's *leading* planes: those up to the last by this codec. They are decoded together, once. |
//!
//! Invariant: a plane is handed out only if every payload that it rests on has passed its checksum, and
//! it has as many members as its line says. An error names the record that failed.

use super::codec::{self, ECHO, OPEN_SLOTS};
use super::echo::Script;
use super::open_slots::OpenSlots;
use super::recent::Echoes;
use super::record::{Payload, RecordHead};
use super::volume::Bytes;
use super::{Chunks, IndexEntry, Reader, Tally, open_slots};
use crate::Result;
use crate::bits::{Block, Plane, TILE_SLOTS};
use crate::game::ShiftedClasses;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub struct Chunk {
    pub record: RecordHead,
    /// The first bytes of the record, which were read with its head.
    front: Bytes,
    chunks: Chunks,
    entry: IndexEntry,
    leading: OnceLock<Vec<Arc<Plane>>>,
}

impl Chunk {
    pub(super) fn new(chunks: Chunks, entry: IndexEntry, record: RecordHead, front: Bytes) -> Self {
        Self { record, front, chunks, entry, leading: OnceLock::new() }
    }

    pub fn heaps(&self) -> Range<u64> {
        self.record.heaps()
    }

    /// The classes that have members here, ascending.
    pub fn classes(&self) -> Vec<u32> {
        self.record.lines.chunk_by(|a, b| a.class == b.class).map(|lines| lines[0].class).collect()
    }

    /// The members of a class. `reader` reads the other chunks that they rest on.
    pub fn block(&self, class: u32, reader: &Reader) -> Result<Block> {
        let planes = [self.plane(class, 0, reader)?, self.plane(class, 1, reader)?];
        Ok(Block { start: self.record.header.start, planes })
    }

    pub fn plane(&self, class: u32, parity: usize, reader: &Reader) -> Result<Arc<Plane>> {
        match self.record.line_of(class, parity) {
            Some(line) => self.plane_of_line(line, reader),
            None => Ok(Plane::empty(self.record.slots()).into()),
        }
    }

    /// The plane that a line of the directory describes.
    pub(super) fn plane_of_line(&self, line: usize, reader: &Reader) -> Result<Arc<Plane>> {
        let described = self.record.lines[line];
        match described.codec {
            ECHO => {
                let slots = self.entry.start / 2..self.entry.end / 2;
                self.counted(line, reader.cold_plane(described.parity.into(), slots)?)
            }
            OPEN_SLOTS => {
                if let Some(planes) = self.leading.get() {
                    return Ok(planes[line].clone());
                }
                let planes = self.leading_planes(reader)?;
                Ok(self.leading.get_or_init(|| planes)[line].clone())
            }
            _ => self.plain_plane(line),
        }
    }

    /// The plane of a line whose codec needs no other plane.
    fn plain_plane(&self, line: usize) -> Result<Arc<Plane>> {
        let (codec, slots) = (self.record.lines[line].codec, self.record.slots());
        self.counted(
            line,
            self.with_payload(line, |payload| codec::decode(codec, payload.bytes, slots))?,
        )
    }

    /// The planes of the first lines, up to the last that is stored as open slots.
    pub(super) fn leading_planes(&self, reader: &Reader) -> Result<Vec<Arc<Plane>>> {
        let lines = &self.record.lines;
        let Some(last) = lines.iter().rposition(|line| line.codec == OPEN_SLOTS) else {
            return Ok(Vec::new());
        };
        let shifted =
            self.with_payload(last, |payload| open_slots::shifted_classes(payload.bytes))?;
        let mut open = taken_by_cold_heaps(reader, shifted, &self.heaps())?.map(OpenSlots::all_but);
        let mut planes = Vec::with_capacity(last + 1);
        for (number, line) in lines[..=last].iter().enumerate() {
            let open = &mut open[usize::from(line.parity)];
            let plane = if line.codec == OPEN_SLOTS {
                let decode = |payload: Payload| open.decode(payload.bytes);
                self.counted(number, self.with_payload(number, decode)?)?
            } else {
                let plane = self.plain_plane(number)?;
                open.take(&plane);
                plane
            };
            planes.push(plane);
        }
        Ok(planes)
    }

    /// The script of a plane of cold heaps, if that is stored as echoes.
    pub(super) fn echoes(&self, parity: usize) -> Result<Option<Echoes>> {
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
    fn with_payload<T>(&self, line: usize, read: impl FnOnce(Payload) -> Option<T>) -> Result<T> {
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
    fn counted(&self, line: usize, plane: Plane) -> Result<Arc<Plane>> {
        let is_sound = plane.count() == u64::from(self.record.lines[line].count);
        is_sound.then(|| plane.into()).ok_or_else(|| self.chunks.damaged(&self.entry))
    }

    /// The tally of the members under the heap `end`.
    pub fn tally(&self, end: u64, reader: &Reader) -> Result<Tally> {
        self.classes().into_iter().try_fold(Tally::default(), |sum, class| {
            Ok(sum + Tally::of_block(class, &self.block(class, reader)?.clipped(&(0..end))))
        })
    }

    /// The tally of all members, from this record alone. For a dependent plane it takes the payload's word.
    pub(super) fn own_tally(&self) -> Result<Tally> {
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

/// The even and the odd heaps of a chunk that are cold, or in a shifted class.
pub fn taken_by_cold_heaps(
    reader: &Reader,
    shifted: ShiftedClasses,
    heaps: &Range<u64>,
) -> Result<[Vec<u64>; 2]> {
    let mut taken = [0, 1].map(|_| vec![0; (heaps.end - heaps.start) as usize / 128]);
    let sources = shifted.sources_of(heaps);
    for parity in 0..2 {
        let mut slots = sources.start / 2..sources.end / 2;
        while !slots.is_empty() {
            let cold = reader.stretch(0, parity, slots.clone())?;
            shifted.mark(&cold, parity, heaps.start, &mut taken);
            slots.end = cold.first_slot;
        }
    }
    Ok(taken)
}
