//! A record: one chunk of one track, as bytes.
//!
//! ```text
//! | header | a directory line for each plane with members | checksum | the planes' payloads |
//! \------------------------- the head ------------------------------/
//! ```
//!
//! The head describes the record, so that an index can be rebuilt from the segments. Each line has
//! its own payload's length and checksum, so that one plane can be read and checked without the
//! others.
//!
//! Invariants, which [`encode`] asserts and [`RecordHead::parse`] tests: the chunk is whole tiles,
//! at most [`MAX_HEAPS`] heaps; the lines ascend strictly by class and then parity; and a dependent
//! codec stands only where it can be decoded, in a record of the format that has it.

use crate::base::bits::{Plane, TILE_HEAPS};
use crate::store::codec::{self, ECHO, OPEN_SLOTS, Packed, SUM_BYTES, open_slots};
use crate::store::{FORMAT, Tally};
use crate::{Game, Track};
use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, pod_read_unaligned};
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_64;

pub const MAGIC: [u8; 8] = *b"coldheap";
/// The longest chunk that the format allows.
const MAX_HEAPS: u64 = 1 << 26;
const CHECKSUM_BYTES: usize = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    magic: [u8; 8],
    /// The first format that has all its codecs.
    pub format: u16,
    pub track: u16,
    /// How many lines the directory has.
    planes: u32,
    pub fingerprint: u64,
    /// The game's name, padded with zeros.
    pub name: [u8; 40],
    pub start: u64,
    pub end: u64,
    /// The track's target when this was written.
    pub target: u64,
}

/// A line of the directory: one plane that has members.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Line {
    pub class: u32,
    pub parity: u8,
    pub codec: u8,
    reserved: u16,
    /// How many members the plane has.
    pub count: u32,
    /// The bytes of the payload.
    length: u32,
    /// Of the payload.
    checksum: u64,
}

/// A record that is ready to be appended.
pub struct Encoded {
    pub heaps: Range<u64>,
    pub format: u16,
    /// Of this chunk alone.
    pub tally: Tally,
    pub bytes: Vec<u8>,
}

fn is_a_chunk(heaps: &Range<u64>) -> bool {
    heaps.start < heaps.end
        && heaps.end - heaps.start <= MAX_HEAPS
        && heaps.start.is_multiple_of(TILE_HEAPS)
        && heaps.end.is_multiple_of(TILE_HEAPS)
}

fn is_a_directory(lines: &[Line], track: u16, format: u16) -> bool {
    let has_its_place = |(number, line): (usize, &Line)| match line.codec {
        ECHO => track == Track::Cold as u16 && line.class == 0,
        OPEN_SLOTS => {
            track == Track::Nim as u16 && line.class > 0 && number < open_slots::MAX_LINES
        }
        _ => true,
    };
    lines.is_sorted_by(|a, b| (a.class, a.parity) < (b.class, b.parity))
        && lines.iter().all(|line| line.parity < 2 && codec::format_of(line.codec) <= format)
        && lines.iter().enumerate().all(has_its_place)
}

/// A plane, after its class and its parity.
pub type ClassPlane<'a> = (u32, usize, &'a Plane);

/// Encodes the chunk of `heaps` by the plain codecs. The planes must ascend by class and then parity.
#[cfg(any(test, fuzzing))]
pub fn encode_plainly<'a>(
    game: &Game,
    track: Track,
    target: u64,
    heaps: Range<u64>,
    planes: impl IntoIterator<Item = ClassPlane<'a>>,
) -> Encoded {
    let planes = planes.into_iter().filter(|(_, _, plane)| plane.count() > 0);
    encode(game, track, target, heaps, planes.map(|plane| (plane, codec::encode(plane.2))))
}

/// The record of the chunk of `heaps`, from each plane that has members and its bytes. The planes must
/// ascend by class and then parity.
pub fn encode<'a>(
    game: &Game,
    track: Track,
    target: u64,
    heaps: Range<u64>,
    planes: impl IntoIterator<Item = (ClassPlane<'a>, Packed)>,
) -> Encoded {
    let mut lines = Vec::new();
    let mut payloads = Vec::new();
    let mut tally = Tally::default();
    for ((class, parity, plane), Packed { codec, bytes }) in planes {
        debug_assert!(plane.count() > 0 && 2 * plane.slots() as u64 == heaps.end - heaps.start);
        let own = Tally::of_plane(class, parity, heaps.start, plane);
        tally = tally + own;
        // With the sum, a repair can index the record before it has the planes that this one needs.
        let payload = if codec::is_dependent(codec) {
            [&own.sum_bytes(), &bytes[..]].concat()
        } else {
            bytes
        };
        lines.push(Line {
            class,
            parity: parity as u8,
            codec,
            reserved: 0,
            count: plane.count() as u32,
            length: payload.len() as u32,
            checksum: xxh3_64(&payload),
        });
        payloads.push(payload);
    }
    let format = lines.iter().map(|line| codec::format_of(line.codec)).max().unwrap_or(1);
    debug_assert!(is_a_chunk(&heaps) && is_a_directory(&lines, track as u16, format));

    let mut name = [0; 40];
    name.iter_mut().zip(game.name().bytes()).for_each(|(place, byte)| *place = byte);
    let header = Header {
        magic: MAGIC,
        format,
        track: track as u16,
        planes: lines.len() as u32,
        fingerprint: game.fingerprint(),
        name,
        start: heaps.start,
        end: heaps.end,
        target,
    };
    let mut head = [bytes_of(&header), cast_slice(&lines)].concat();
    head.extend(xxh3_64(&head).to_le_bytes());
    payloads.insert(0, head);
    Encoded { heaps, format, tally, bytes: payloads.concat() }
}

/// A payload that has passed its checksum.
pub struct Payload<'a> {
    /// The tally of the plane, if its codec is dependent.
    pub stated: Option<Tally>,
    /// What the codec made.
    pub bytes: &'a [u8],
}

/// The header and directory of a record, which have passed their checksum.
pub struct RecordHead {
    pub header: Header,
    pub lines: Vec<Line>,
    /// Where in the record each payload starts, and where the last ends.
    offsets: Vec<u64>,
}

impl RecordHead {
    /// The length of the head that `bytes` start with, by the word of its unchecked header.
    pub fn claimed_length(bytes: &[u8]) -> Option<u64> {
        let header: Header = pod_read_unaligned(bytes.get(..size_of::<Header>())?);
        let directory = u64::from(header.planes) * size_of::<Line>() as u64;
        (header.magic == MAGIC).then_some((size_of::<Header>() + CHECKSUM_BYTES) as u64 + directory)
    }

    /// Reads the head that `bytes` start with. `None` if it is cut short or damaged.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let head = bytes.get(..usize::try_from(Self::claimed_length(bytes)?).ok()?)?;
        let (checked, checksum) = head.split_last_chunk::<CHECKSUM_BYTES>()?;
        if xxh3_64(checked).to_le_bytes() != *checksum {
            return None;
        }
        let (header, directory) = checked.split_at(size_of::<Header>());
        let header: Header = pod_read_unaligned(header);
        let lines: Vec<Line> =
            directory.chunks(size_of::<Line>()).map(pod_read_unaligned).collect();

        let mut offset = head.len() as u64;
        let mut offsets = vec![offset];
        for line in &lines {
            offset = offset.saturating_add(line.length.into());
            offsets.push(offset);
        }
        let is_sound = (1..=FORMAT).contains(&header.format)
            && is_a_chunk(&(header.start..header.end))
            && is_a_directory(&lines, header.track, header.format);
        is_sound.then_some(Self { header, lines, offsets })
    }

    pub fn heaps(&self) -> Range<u64> {
        self.header.start..self.header.end
    }

    /// The slots of each plane.
    pub fn slots(&self) -> usize {
        (self.header.end - self.header.start) as usize / 2
    }

    /// The bytes of the whole record.
    pub fn record_length(&self) -> u64 {
        self.offsets[self.lines.len()]
    }

    /// The number of a plane's line. A plane without one is empty.
    pub fn line_of(&self, class: u32, parity: usize) -> Option<usize> {
        let key = |line: &Line| (line.class, usize::from(line.parity));
        self.lines.binary_search_by_key(&(class, parity), key).ok()
    }

    /// Where in the record the payload of a line lies.
    pub fn payload_range(&self, line: usize) -> Range<u64> {
        self.offsets[line]..self.offsets[line + 1]
    }

    /// The parts of a line's payload. `None` if that is damaged.
    pub fn open<'a>(&self, line: usize, payload: &'a [u8]) -> Option<Payload<'a>> {
        let Line { codec, parity, count, checksum, .. } = self.lines[line];
        if xxh3_64(payload) != checksum {
            return None;
        }
        if !codec::is_dependent(codec) {
            return Some(Payload { stated: None, bytes: payload });
        }
        let (&sum, bytes) = payload.split_first_chunk::<SUM_BYTES>()?;
        Some(Payload { stated: Some(Tally::stated(parity.into(), count.into(), sum)), bytes })
    }

    /// About the memory that all the planes take once they are decoded.
    pub fn decoded_bytes(&self) -> usize {
        let bytes = |line: &Line| codec::decoded_bytes(line.codec, self.slots(), line.count);
        self.lines.iter().map(|line| size_of::<Plane>() + bytes(line)).sum()
    }
}
