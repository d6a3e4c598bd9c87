//! Stores whose dependent payloads are made from any bytes, under checksums that fit.

use crate::base::bits::{Bitmap, Plane, TILE_HEAPS, TILE_SLOTS};
use crate::store::codec::{self, ECHO, OPEN_SLOTS, Packed};
use crate::store::format::record;
use crate::store::{Cache, Memory, Reader, Writer};
use crate::{ErrorKind, Game, Result, Track};
use bytemuck::cast_slice;
use std::ops::Range;
use std::sync::Arc;

/// The bytes give at most this many chunks of echoes.
const MOST_CHUNKS: usize = 12;

/// The bytes as scripts of echoes, which must decode as the specification says; then as a script that is
/// cut anywhere, as a payload of echoes, and as a payload of open slots, which must only do no harm.
pub fn echoes(bytes: &[u8]) {
    let mut forgery = Forgery::new();
    let mut rest = bytes.iter().copied();
    for _ in 0..MOST_CHUNKS {
        let Some(tiles) = rest.next().map(|byte| 1 + usize::from(byte % 3)) else { break };
        let script: Vec<_> = (0..tiles).map(|_| ForgedTile::read(&mut rest)).collect();
        if !forgery.add_script(&script) {
            break;
        }
        forgery.read_a_range(&mut rest);
    }

    let any_plane = Plane::sparse(TILE_SLOTS, vec![1, 4]);
    let open_slots = [&[bytes.first().copied().unwrap_or(0)], &codec::zip(bytes)[..]].concat();
    for (codec, bytes) in [
        (ECHO, echo_payload(bytes, &[])),
        (ECHO, bytes.to_vec()),
        (OPEN_SLOTS, open_slots),
        (OPEN_SLOTS, bytes.to_vec()),
    ] {
        if let Err(error) = forgery.add(&any_plane, Packed { codec, bytes }) {
            assert_eq!(error.kind(), ErrorKind::Damaged);
        }
    }
}

struct ForgedTile {
    distance: u64,
    list: Vec<u8>,
}

impl ForgedTile {
    /// Most distances are even and within a few tiles, as sound ones are.
    fn read(bytes: &mut impl Iterator<Item = u8>) -> Self {
        let [tiles, high, low, length] = [0; 4].map(|_| u64::from(bytes.next().unwrap_or(0)));
        let distance = match tiles {
            0..=31 => return Self { distance: 0, list: Vec::new() },
            32..=247 => tiles % 4 * TILE_HEAPS + (high << 8 | low) / 2 * 2 + TILE_HEAPS,
            248.. => (high << 8 | low).rotate_left(8 * tiles as u32),
        };
        Self { distance, list: bytes.take(length as usize % 128).collect() }
    }
}

/// A payload of echoes after its tile sum.
fn echo_payload(script: &[u8], literals: &[u64]) -> Vec<u8> {
    let (frame, literals) = (codec::zip(script), codec::encode_words(literals));
    let lengths = [frame.len() as u32, script.len() as u32];
    [cast_slice(&lengths), &[literals.codec], &frame, &literals.bytes].concat()
}

fn bitmap_of(slots: &[bool]) -> Bitmap {
    Bitmap::of(slots.len(), (0..slots.len()).filter(|&slot| slots[slot]))
}

/// A store of even heaps, and what its cold track should hold, a slot at a time.
struct Forgery {
    writer: Writer,
    slots: Vec<bool>,
}

impl Forgery {
    /// It starts with a dense chunk and a sparse one, by the plain codecs.
    fn new() -> Self {
        let writer = Writer::create(Arc::new(Memory::default()), &Game::fibonacci());
        let mut forgery = Self { writer: writer.expect("it is in memory"), slots: Vec::new() };
        for (tiles, every) in [(3, 7), (1, 1001)] {
            let slots: Vec<_> = (0..tiles * TILE_SLOTS).map(|slot| slot % every == 0).collect();
            let plane = Plane::dense(bitmap_of(&slots)).compact();
            forgery.add(&plane, codec::encode(&plane)).expect("a plain chunk is sound");
            forgery.slots.extend(slots);
        }
        forgery
    }

    /// Appends a chunk that claims to be `plane`, and reads it back.
    fn add(&mut self, plane: &Plane, packed: Packed) -> Result<Arc<Plane>> {
        let (track, class) =
            if packed.codec == OPEN_SLOTS { (Track::Nim, 9) } else { (Track::Cold, 0) };
        let start = self.writer.end(track);
        let heaps = start..start + 2 * plane.slots() as u64;
        let planes = [((class, 0, plane), packed)];
        self.writer.append(track, &record::encode(&Game::fibonacci(), track, 0, heaps, planes))?;
        let chunks = self.writer.store().chunks(track);
        chunks.chunk(chunks.count - 1)?.plane(class, 0, &self.reader(0))
    }

    /// A reader whose cache has `bytes`.
    fn reader(&self, bytes: u64) -> Reader {
        Reader::new(&Cache::for_pass(self.writer.store(), 2 * self.slots.len() as u64, bytes))
    }

    /// Checks a stretch that starts and ends where the next `bytes` say.
    fn read_a_range(&self, bytes: &mut impl Iterator<Item = u8>) {
        let [last, length, memory] =
            [0; 3].map(|_| bytes.take(3).fold(0, |number, byte| number << 8 | u64::from(byte)));
        let last = last % self.slots.len() as u64;
        let slots = last - length % (last + 1)..last + 1;
        let stretch =
            self.reader(memory % (1 << 15)).stretch(0, 0, slots).expect("the scripts are sound");
        let Range { start, end } = stretch.slots();
        assert!((start..end).contains(&last));
        assert!(
            stretch.plane.bitmap().words()
                == bitmap_of(&self.slots[start as usize..end as usize]).words()
        );
    }

    /// Appends a chunk of echoes, checks how it reads back, and tells whether it is sound.
    fn add_script(&mut self, script: &[ForgedTile]) -> bool {
        let start = self.slots.len();
        let literal: Vec<_> = (0..TILE_SLOTS).map(|slot| slot * slot % 11 < 3).collect();
        let is_sound = script.iter().all(|tile| self.follow(start, tile, &literal).is_some());
        self.slots.resize(start + script.len() * TILE_SLOTS, true);
        let plane = Plane::dense(bitmap_of(&self.slots[start..]));
        if plane.count() == 0 {
            return false;
        }

        let mut bytes: Vec<u8> = script.iter().flat_map(|it| it.distance.to_le_bytes()).collect();
        bytes.extend(script.iter().flat_map(|tile| (tile.list.len() as u16).to_le_bytes()));
        bytes.extend(script.iter().flat_map(|tile| &tile.list));
        let literals = literal.repeat(script.iter().filter(|tile| tile.distance == 0).count());
        let bytes = echo_payload(&bytes, bitmap_of(&literals).words());
        match self.add(&plane, Packed { codec: ECHO, bytes }) {
            Ok(read) => assert!(is_sound && read.bitmap().words() == plane.bitmap().words()),
            Err(error) => assert!(!is_sound && error.kind() == ErrorKind::Damaged, "{error}"),
        }
        is_sound
    }

    /// Adds the slots of a tile of the chunk from slot `start`. `None` if the tile breaks a rule.
    fn follow(&mut self, start: usize, tile: &ForgedTile, literal: &[bool]) -> Option<()> {
        if tile.distance == 0 {
            self.slots.extend(literal);
            return tile.list.is_empty().then_some(());
        }
        let first = self.slots.len();
        let source = first.checked_sub(usize::try_from(tile.distance / 2).ok()?)?;
        (tile.distance.is_multiple_of(2) && source + TILE_SLOTS <= start).then_some(())?;
        self.slots.extend_from_within(source..source + TILE_SLOTS);
        let mut next = first;
        for &byte in &tile.list {
            next += usize::from(byte);
            *self.slots.get_mut(next)? ^= byte < 255;
            next += usize::from(byte < 255);
        }
        Some(())
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn chains_of_forged_echoes_decode_as_specified(
        bytes in proptest::collection::vec(proptest::prop_oneof![0..=255u8, 40..44u8, 255..=255u8], 0..1500),
    ) {
        echoes(&bytes);
    }
}
