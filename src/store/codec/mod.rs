//! The numbers of all codecs, and the *plain* codecs: those that store a plane by itself.
//!
//! | plane | codec |
//! |---|---|
//! | a list | Roaring |
//! | a bitmap | [ranks](ranks), packed by zstd |
//! | a bitmap that ranks fit badly | zstd |
//! | a bitmap that neither makes smaller | raw |
//!
//! The *dependent* codecs are in `echo/` and `open_slots.rs`, and `packer.rs` chooses between the kinds.
//!
//! Invariants: decoding gives back the members that were encoded, and any bytes at all decode to
//! `None` or to a plane of the length that was asked for. A codec's number is stored, so a new codec
//! takes a number that was never used.

pub mod echo;
pub mod open_slots;
pub mod packer;
mod ranks;

use crate::base::bits::{Bitmap, Body, Plane, TILE_SLOTS};
use bytemuck::{cast_slice, cast_slice_mut};
use ranks::Streams;
use roaring::RoaringBitmap;
use std::cell::RefCell;
use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::CParameter;

const RAW: u8 = 0;
const ROARING: u8 = 1;
const ZSTD: u8 = 2;
const RANKS: u8 = 3;
pub const ECHO: u8 = 4;
pub const OPEN_SLOTS: u8 = 5;

/// The record puts the sum of a plane's tile hashes before the bytes of a dependent codec.
pub const SUM_BYTES: usize = 16;

/// The zstd level for dense planes.
const ZSTD_LEVEL: i32 = 1;
/// The shortest match that zstd takes. In a plane, shorter ones cost more time and space than they save.
const ZSTD_MIN_MATCH: u32 = 7;
/// zstd looks for matches among 2^this places. Ranks have few that a larger table would find.
const ZSTD_HASH_LOG: u32 = 12;
/// More than the dictionary and the followers can take of a side stream: 992 rows of 16, and 992.
const SIDE_TABLES: usize = 1 << 15;

// These are too dear to set up for each plane. They are kept apart since a thread that only reads
// has no use for the encoder's 2 MiB of tables.
thread_local! {
    static ENCODER: RefCell<Encoder> = RefCell::new(Encoder::new().expect("valid parameters"));
    static DECODER: RefCell<Decoder> = RefCell::new(Decoder::new().expect("no parameters"));
}

/// A plane as bytes.
#[derive(Clone)]
pub struct Packed {
    pub codec: u8,
    pub bytes: Vec<u8>,
}

impl Packed {
    /// The length of its payload in a record.
    pub fn stored_bytes(&self) -> usize {
        self.bytes.len() + if is_dependent(self.codec) { SUM_BYTES } else { 0 }
    }
}

/// Whether the codec needs other planes to decode one.
pub fn is_dependent(codec: u8) -> bool {
    matches!(codec, ECHO | OPEN_SLOTS)
}

/// The first format that has the codec.
pub fn format_of(codec: u8) -> u16 {
    if is_dependent(codec) { 2 } else { 1 }
}

/// The plane by the plain codec that suits it.
pub fn encode(plane: &Plane) -> Packed {
    match plane.body() {
        Body::Sparse(members) => {
            let set =
                RoaringBitmap::from_sorted_iter(members.iter().copied()).expect("members ascend");
            let mut bytes = Vec::with_capacity(set.serialized_size());
            set.serialize_into(&mut bytes).expect("a vector takes any write");
            Packed { codec: ROARING, bytes }
        }
        Body::Dense(bitmap, _) => encode_words(bitmap.words()),
    }
}

/// A bitmap of any number of whole tiles, by the plain codec that suits it.
pub fn encode_words(words: &[u64]) -> Packed {
    let raw: &[u8] = cast_slice(words);
    let packed = (!words.is_empty()).then(|| ENCODER.with_borrow_mut(|it| it.pack(words)));
    packed
        .filter(|packed| packed.bytes.len() < raw.len())
        .unwrap_or_else(|| Packed { codec: RAW, bytes: raw.to_vec() })
}

/// One zstd frame of `bytes`.
pub fn zip(bytes: &[u8]) -> Vec<u8> {
    ENCODER.with_borrow_mut(|it| it.zip(bytes))
}

/// `None` unless the frame fills `bytes` exactly.
pub fn unzip(frame: &[u8], bytes: &mut [u8]) -> Option<()> {
    DECODER.with_borrow_mut(|it| it.unzip(frame, bytes))
}

/// `None` if the bytes are no plane of `slots` slots by a plain codec.
pub fn decode(codec: u8, bytes: &[u8], slots: usize) -> Option<Plane> {
    debug_assert!(slots > 0 && slots.is_multiple_of(TILE_SLOTS));
    if codec == ROARING {
        let set = RoaringBitmap::deserialize_from(bytes).ok()?;
        let fits = set.max().is_none_or(|last| (last as usize) < slots);
        return fits.then(|| Plane::sparse(slots, set.iter().collect()));
    }
    let mut bitmap = Bitmap::zeroed(slots / 64);
    let words = bitmap.words_mut();
    match codec {
        RAW if bytes.len() == slots / 8 => cast_slice_mut(words).copy_from_slice(bytes),
        ZSTD => unzip(bytes, cast_slice_mut(words))?,
        RANKS => DECODER.with_borrow_mut(|it| it.unrank(bytes, cast_slice_mut(words)))?,
        _ => return None,
    }
    Some(Plane::dense(bitmap))
}

/// About the memory that [`decode`] gives a plane of `slots` slots and `count` members.
pub fn decoded_bytes(codec: u8, slots: usize, count: u32) -> usize {
    match codec {
        ROARING => size_of::<u32>() * count as usize,
        _ => Bitmap::bytes_for(slots),
    }
}

struct Encoder {
    zstd: Compressor<'static>,
    ranks: ranks::Encoder,
}

impl Encoder {
    fn new() -> std::io::Result<Self> {
        let mut zstd = Compressor::new(ZSTD_LEVEL)?;
        zstd.set_parameter(CParameter::MinMatch(ZSTD_MIN_MATCH))?;
        zstd.set_parameter(CParameter::HashLog(ZSTD_HASH_LOG))?;
        Ok(Self { zstd, ranks: ranks::Encoder::new() })
    }

    fn zip(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.zstd.compress(bytes).expect("zstd takes any bytes, into room enough")
    }

    fn pack(&mut self, words: &[u64]) -> Packed {
        let Some(Streams { side, ranks }) = self.ranks.encode(cast_slice(words)) else {
            return Packed { codec: ZSTD, bytes: self.zip(cast_slice(words)) };
        };
        let side_frame = self.zip(cast_slice(&side));
        let lengths = [side.len() as u32, side_frame.len() as u32];
        let bytes = [cast_slice(&lengths), &side_frame[..], &self.zip(&ranks)].concat();
        Packed { codec: RANKS, bytes }
    }
}

struct Decoder {
    zstd: Decompressor<'static>,
    ranks: ranks::Decoder,
}

impl Decoder {
    fn new() -> std::io::Result<Self> {
        Ok(Self { zstd: Decompressor::new()?, ranks: ranks::Decoder::new() })
    }

    /// `None` unless the frame fills `bytes` exactly.
    fn unzip(&mut self, frame: &[u8], bytes: &mut [u8]) -> Option<()> {
        (self.zstd.decompress_to_buffer(frame, bytes).ok()? == bytes.len()).then_some(())
    }

    fn unrank(&mut self, payload: &[u8], units: &mut [u16]) -> Option<()> {
        let (lengths, frames) = payload.split_first_chunk::<8>()?;
        let [side_length, side_frame_bytes] =
            bytemuck::pod_read_unaligned::<[u32; 2]>(lengths).map(|length| length as usize);
        // A damaged length must not ask for gigabytes.
        if side_length > SIDE_TABLES + units.len() {
            return None;
        }
        let (side_frame, ranks_frame) = frames.split_at_checked(side_frame_bytes)?;
        let mut streams = Streams { side: vec![0; side_length], ranks: vec![0; units.len() / 2] };
        self.unzip(side_frame, cast_slice_mut(&mut streams.side))?;
        self.unzip(ranks_frame, &mut streams.ranks)?;
        self.ranks.decode(&streams, units)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use xxhash_rust::xxh3::xxh3_64;

    #[test]
    fn every_codec_is_chosen_and_gives_the_plane_back() {
        let random = |slot: usize| xxh3_64(&slot.to_le_bytes());
        let sets: [(u8, &dyn Fn(usize) -> bool); 6] = [
            (ROARING, &|slot| random(slot) % 999 == 0),
            (RAW, &|slot| random(slot) % 2 == 0),
            (ZSTD, &|slot| random(slot % 80_000) % 2 == 0),
            (RANKS, &|_| true),
            (RANKS, &|slot| random(slot) % 30 == 0),
            (RANKS, &|slot| (slot % 7 == 3) != (slot % 5000 < 200 && random(slot) % 2 == 0)),
        ];
        for (expected, has) in sets {
            for slots in [1, 3, 40].map(|tiles| tiles * TILE_SLOTS) {
                let plane =
                    Plane::dense(Bitmap::of(slots, (0..slots).filter(|&slot| has(slot)))).compact();
                let Packed { codec, bytes } = encode(&plane);
                assert!(codec == expected || slots < 40 * TILE_SLOTS, "{codec} for {expected}");
                assert_eq!(
                    decode(codec, &bytes, slots).unwrap().members(0..slots),
                    plane.members(0..slots)
                );
                assert!(decode(codec, &bytes[..bytes.len() - 1], slots).is_none());
            }
        }
    }
}
