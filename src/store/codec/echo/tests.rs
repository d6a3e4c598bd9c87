//! Echoes in real stores. `fuzz.rs` tests the decoder on forged ones.

use crate::base::bits::TILE_HEAPS;
use crate::base::work::Shard;
use crate::store::{Cache, IndexEntry, Memory, Reader, Store, Volume};
use crate::verify::{Scope, verify};
use crate::{Cause, Control, Game, Run, Track, reference};
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

const BOUND: u64 = 1000 * TILE_HEAPS - 1;

fn run() -> Run {
    Run::new(Game::fibonacci()).to(BOUND).with_threads(1).chunk_tiles(4)
}

fn solved() -> (Arc<Memory>, Store) {
    let volume = Arc::new(Memory::default());
    (volume.clone(), run().extend_in_memory(volume).unwrap())
}

/// For each chunk, the numbers of the chunks in which the sources of its even plane start.
fn sources(store: &Store) -> Vec<BTreeSet<u64>> {
    let chunks = store.chunks(Track::Cold);
    let of_chunk = |number| {
        let chunk = chunks.chunk(number).unwrap();
        let distances =
            chunk.echoes(0).unwrap().map_or(Vec::new(), |it| it.script.distances().to_vec());
        let tiles = chunk.heaps().step_by(TILE_HEAPS as usize).zip(distances);
        let echoes = tiles.filter(|&(_, distance)| distance > 0);
        echoes.map(|(heap, distance)| chunks.locate(heap - distance).unwrap()).collect()
    };
    (0..chunks.count).map(of_chunk).collect()
}

/// The entries of a chunk, a source of it, and a source of that.
fn chain(store: &Store) -> [IndexEntry; 3] {
    let sources = sources(store);
    let chain_from = |echo: u64| {
        let middle = sources[echo as usize].iter().find(|&&it| !sources[it as usize].is_empty())?;
        Some([echo, *middle, *sources[*middle as usize].first()?])
    };
    let chain = (0..sources.len() as u64).rev().find_map(chain_from).expect("an echo of an echo");
    chain.map(|number| store.chunks(Track::Cold).entry(number).unwrap())
}

fn damage(volume: &Memory, entry: &IndexEntry) {
    let name = Track::Cold.segment(0);
    let mut bytes = volume.read_all(&name).unwrap();
    // After a head of at most 144 bytes comes the even plane.
    bytes[entry.offset as usize + 150] ^= 1;
    volume.create(&name, &bytes).unwrap();
}

#[test]
fn echoes_of_echoes_read_back_and_save_space() {
    let (_, store) = solved();
    chain(&store);
    let values = reference::nim_values(&store.game().moves(0..BOUND + 1), BOUND as usize);
    let cold = (0..).zip(values).filter(|&(_, value)| value == 0).map(|(heap, _)| heap);
    assert!(store.cold_batches(..).unwrap().flat_map(Result::unwrap).eq(cold));

    let plain = run().in_format(1).in_memory().unwrap();
    assert_eq!([plain.manifest().format, store.manifest().format], [1, 2]);
    assert_eq!(plain.digest(BOUND).unwrap(), store.digest(BOUND).unwrap());
    assert!(store.bytes() < plain.bytes());
}

#[test]
fn a_store_that_gains_nothing_stays_in_format_1() {
    for game in ["squares", "primes", "1,3,4"] {
        let store = Run::new(game.parse().unwrap()).to(10_000_000).in_memory().unwrap();
        assert_eq!(store.manifest().format, 1, "{game}");
    }
}

#[test]
fn damage_is_blamed_on_the_source_and_only_that_is_solved_again() {
    for link in [1, 2] {
        let (volume, sound) = solved();
        let (chain, digest) = (chain(&sound), sound.digest(BOUND).unwrap());
        damage(&volume, &chain[link]);
        let store = Store::on(volume.clone()).unwrap();
        let at_fault = Some(chain[link].heaps());
        assert!(store.is_cold(chain[link - 1].start).is_err());
        for heap in (0..BOUND).step_by(4 * TILE_HEAPS as usize) {
            match store.digest(heap).map_err(|error| error.cause().clone()) {
                Ok(digest) => assert_eq!(digest, sound.digest(heap).unwrap()),
                Err(Cause::Damaged { heaps, .. }) => assert_eq!(heaps, at_fault),
                Err(other) => panic!("{other}"),
            }
        }
        let verification = verify(&store, Scope::whole(), &Control::new()).unwrap();
        assert!(verification.damage.iter().map(|damage| &damage.heaps).eq([&at_fault]));

        let repair = run().repair(volume.clone()).unwrap();
        assert_eq!(repair.heaps_solved, chain[link].end - chain[link].start);
        assert_eq!(Store::on(volume).unwrap().digest(BOUND).unwrap(), digest);
    }
}

#[test]
fn each_shard_is_verified_alone_in_little_memory() {
    let (volume, _) = solved();
    let checked = (0..5).map(|number| {
        let scope = Scope::whole().shard(Shard::new(number, 5).unwrap());
        let store = Store::on(volume.clone()).unwrap();
        let verification = verify(&store, scope, &Control::new().memory(0)).unwrap();
        assert!(verification.ok);
        verification.heaps_checked
    });
    assert_eq!(checked.sum::<u64>(), BOUND + 1);
}

/// A store with chains of echoes, and for each heap whether the reference solver finds it cold.
static SOLVED: LazyLock<(Arc<Memory>, Vec<bool>)> = LazyLock::new(|| {
    let values = reference::nim_values(&Game::fibonacci().moves(0..BOUND + 1), BOUND as usize);
    (solved().0, values.into_iter().map(|value| value == 0).collect())
});

proptest::proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn any_range_reads_right_in_any_memory(
        bytes in proptest::sample::select(vec![0, 40_000, 300_000, 1 << 30]),
        follows_moves: bool,
        ranges in proptest::collection::vec((0..2usize, 0..=BOUND / 2, 0..18u32, 0.0..1.0), 1..12),
    ) {
        let (volume, is_cold) = &*SOLVED;
        let store = Store::on(volume.clone()).unwrap();
        let cache = match follows_moves {
            true => Cache::for_moves(&store, Track::Cold, 0..BOUND + 1, 0, bytes),
            false => Cache::for_pass(&store, BOUND + 1, bytes),
        };
        let reader = Reader::new(&cache);
        for (parity, last, length_bits, share) in ranges {
            let mut slots = last.saturating_sub((share * f64::from(1 << length_bits)) as u64)..last + 1;
            while !slots.is_empty() {
                let stretch = reader.stretch(0, parity, slots.clone()).unwrap();
                assert!(stretch.slots().contains(&(slots.end - 1)));
                for (at, slot) in stretch.slots().enumerate() {
                    assert_eq!(stretch.plane.contains(at), is_cold[2 * slot as usize + parity], "slot {slot}");
                }
                slots.end = stretch.first_slot;
            }
        }
    }
}
