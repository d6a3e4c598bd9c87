//! What the targets in `.fuzz/` do with their bytes. No input may panic, hang or exhaust memory.

pub use crate::analysis::conditions::plain::conditions;
pub use crate::store::codec::echo::fuzz::echoes;

use crate::analysis::claims::series::expand::{Coefficient, Expansion};
use crate::analysis::claims::series::parse::parse;
use crate::base::bits::{Plane, TILE_HEAPS};
use crate::base::wording;
use crate::boards::two_heap::{Board, TwoHeapGame, altered};
use crate::input::{files, number};
use crate::store::format::record::{self, Header, Line, RecordHead};
use crate::store::{Manifest, Memory, Store, Tally, Volume, codec};
use crate::{Game, Track};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

/// Numbers, sizes, times, shares and lists.
pub fn numbers(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if let Ok(value) = number::integer(&text) {
        for shown in [wording::typed(value), wording::grouped(value)] {
            assert_eq!(number::integer(&shown).ok(), Some(value));
        }
    }
    assert!(number::share(&text).ok().is_none_or(f64::is_finite));
    let _ = (number::size(&text), number::duration(&text), number::list(&text));
}

/// Names of games with one heap or two, and sets of moves. It opens no file.
pub fn games(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if !text.to_lowercase().contains("altered")
        && let Ok(game) = TwoHeapGame::named(&text)
    {
        let board = Board::new(2, &crate::Control::new().memory(1 << 20));
        let cold = game.rules.cold_positions(&board);
        assert!(cold.ok().is_none_or(|cold| cold.map(Result::unwrap).is_sorted_by(|a, b| a < b)));
    }
    if let Ok(rule) = text.parse::<crate::boards::written::Rule>() {
        let cold = rule.cold_positions(3, &crate::Control::new().memory(1 << 20));
        assert!(cold.ok().is_none_or(|cold| cold.map(Result::unwrap).is_sorted_by(|a, b| a < b)));
    }
    if let Ok(game) = text.parse::<Game>() {
        if game.require_true_moves(1000).is_err() {
            return;
        }
        let moves = game.moves(0..1000);
        assert!(!moves.contains(&0) && moves.is_sorted_by(|a, b| a < b), "{}", game.preview());
        assert!(
            !game.unnamed_sets().is_empty()
                || game.name().parse::<Game>().is_ok_and(|same| same == game)
        );
    }
}

/// B-files, files of moves, and files of declared positions.
pub fn files(bytes: &[u8]) {
    let _ = altered::declared(bytes);
    let mut line = 0;
    let _ = files::pairs::pairs(bytes, |pair| {
        assert!(pair.line >= line.max(1));
        line = pair.line;
        Ok(())
    });
    let _ = files::moves(bytes).and_then(|(moves, _)| Game::from_moves(moves));
}

/// Generating functions, and their first coefficients.
pub fn expressions(bytes: &[u8]) {
    if let Ok(parsed) = parse(&String::from_utf8_lossy(bytes)) {
        let integers =
            Expansion::of(&parsed.series).take(20).map_while(|coefficient| match coefficient {
                Coefficient::Integer(value) => Some(value),
                Coefficient::Other(_) => None,
            });
        assert!(parsed.series.starts_with(&integers.collect::<Vec<_>>()), "{}", parsed.series);
    }
}

/// A manifest as it is, with a checksum that fits, and with numbers taken from the bytes.
pub fn manifest(bytes: &[u8]) {
    // Two bytes make a number that is small, or near a power of two, or near 2^64.
    let mut words = bytes.chunks(2).map(|pair| match *pair {
        [value, shift] => (value as i8 as u64).rotate_left(shift.into()),
        _ => 0,
    });
    let mut built = Manifest::named("fibonacci", Game::fibonacci().fingerprint());
    for track in Track::BOTH {
        let extent = built.track_mut(track);
        (extent.target, extent.bound) = (words.next(), words.next());
        extent.chunks = words.next().unwrap_or(0);
        extent.segments = words.by_ref().take(2).collect();
    }
    let sealed = [bytes, format!("\n{:016x}\n", xxh3_64(bytes)).as_bytes()].concat();
    for bytes in [bytes, &sealed, &built.to_bytes()] {
        let volume = Memory::default();
        volume.create("manifest", bytes).expect("memory takes any write");
        if let Ok(store) = Store::on(Arc::new(volume)) {
            // With no index and no segment, there is nothing to answer from.
            assert!(store.count(store.bound()).is_err() && store.term(1).is_err());
        }
    }
}

/// A record as it is, as changes to a sound one with checksums that fit, and as a plane's payload.
pub fn chunks(bytes: &[u8]) {
    let slots = TILE_HEAPS as usize / 2;
    let plane = Plane::sparse(slots, vec![0, 2, 5, 7000]);
    let planes = [(0, 0, &plane), (3, 1, &plane)];
    let mut changed =
        record::encode_plainly(&Game::fibonacci(), Track::Nim, 9, 0..TILE_HEAPS, planes).bytes;
    for &[place, value] in bytes.as_chunks().0 {
        let place = usize::from(place) % changed.len();
        changed[place] = value;
    }
    for bytes in [bytes.to_vec(), seal(bytes.to_vec()), seal(changed)] {
        let Some(record) = RecordHead::parse(&bytes) else { continue };
        for line in (0..record.lines.len()).take(8) {
            let place = record.payload_range(line);
            let payload = bytes.get(place.start as usize..place.end as usize);
            if let Some(plane) = payload.and_then(|payload| {
                codec::decode(
                    record.lines[line].codec,
                    record.open(line, payload)?.bytes,
                    record.slots(),
                )
            }) {
                assert_plane(&plane);
            }
        }
    }
    (0..=u8::MAX).filter_map(|codec| codec::decode(codec, bytes, slots)).for_each(|plane| {
        assert_plane(&plane);
    });
}

fn assert_plane(plane: &Plane) {
    let members = plane.members(0..plane.slots());
    assert!(members.is_sorted_by(|a, b| a < b));
    assert_eq!(Tally::of_plane(0, 0, 0, plane).counts[0], members.len() as u64);
}

/// Corrects the checksums of a record, as far as its lengths allow.
fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    /// Where the header has the number of lines, and where a line has its payload's length and
    /// checksum. `docs/store-format.md` has the layout.
    const LINE_COUNT_AT: usize = 12;
    const LENGTH_AT: usize = 12;
    const CHECKSUM_AT: usize = 16;
    let field = |bytes: &[u8], at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk);
        word.map_or(0, |&word| u32::from_le_bytes(word) as usize)
    };
    let head = size_of::<Header>() + field(&bytes, LINE_COUNT_AT) * size_of::<Line>();
    let mut payload = head + 8;
    if payload > bytes.len() {
        return bytes;
    }
    for line in (size_of::<Header>()..head).step_by(size_of::<Line>()) {
        let end = bytes.len().min(payload + field(&bytes, line + LENGTH_AT));
        let sum = xxh3_64(&bytes[payload..end]);
        bytes[line + CHECKSUM_AT..][..8].copy_from_slice(&sum.to_le_bytes());
        payload = end;
    }
    let sum = xxh3_64(&bytes[..head]);
    bytes[head..head + 8].copy_from_slice(&sum.to_le_bytes());
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn sealing_restores_the_checksums_of_a_record() {
        let plane = Plane::sparse(TILE_HEAPS as usize / 2, vec![1, 4]);
        let sound = record::encode_plainly(
            &Game::fibonacci(),
            Track::Cold,
            9,
            0..TILE_HEAPS,
            [(0, 0, &plane)],
        );
        let mut broken = sound.bytes.clone();
        broken[size_of::<Header>() + 16..][..16].fill(0);
        assert_eq!(seal(broken), sound.bytes);
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn every_target_holds_on_seeded_input(
            bytes in prop::collection::vec(any::<u8>(), 0..40),
            text in "([0-9]{1,2}|[-+*/^(),.:ezGh{} \n]|powers:|rays:|beatty:|sqrt|floor|²|n|n|mod|C\\(|∪){0,8}",
        ) {
            for target in [numbers, games, files, expressions, manifest, chunks, echoes, conditions] {
                target(&bytes);
                target(text.as_bytes());
            }
        }
    }
}
