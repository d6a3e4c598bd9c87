//! The planes of a record, with those that rest on other planes. A [`Reader`] supplies the others.
//!
//! | the plane's codec | decoding it also reads |
//! |---|---|
//! | plain | nothing |
//! | echoes | earlier chunks of cold heaps |
//! | open slots | the cold heaps of this chunk, and the record's *leading* planes: those up to the last by this codec. They are decoded together, once. |

use super::chunk::Chunk;
use crate::Result;
use crate::base::bits::{Block, Plane};
use crate::game::ShiftedClasses;
use crate::store::codec::open_slots::{self, OpenSlots};
use crate::store::codec::{ECHO, OPEN_SLOTS};
use crate::store::format::record::Payload;
use crate::store::{Reader, Tally};
use std::ops::Range;
use std::sync::Arc;

impl Chunk {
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
    pub(crate) fn plane_of_line(&self, line: usize, reader: &Reader) -> Result<Arc<Plane>> {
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

    /// The planes of the first lines, up to the last that is stored as open slots.
    pub(crate) fn leading_planes(&self, reader: &Reader) -> Result<Vec<Arc<Plane>>> {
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

    /// The tally of the members under the heap `end`.
    pub fn tally(&self, end: u64, reader: &Reader) -> Result<Tally> {
        self.classes().into_iter().try_fold(Tally::default(), |sum, class| {
            Ok(sum + Tally::of_block(class, &self.block(class, reader)?.clipped(&(0..end))))
        })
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
