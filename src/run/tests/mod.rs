//! The whole fast path against the reference solver.

mod crashes;

use super::*;
use crate::base::bits::TILE_HEAPS;
use crate::game::LISTED_PRIMES_END;
use crate::reference::nim_values;
use crate::sieve::MOVE_PAGE;
use crate::store::{Folder, Memory};
use crate::verify::{Scope, verify};
use crate::{ErrorKind, Store, Track};
use proptest::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const ENGINES: [Engine; 4] = [Engine::Auto, Engine::Shift, Engine::Scatter, Engine::Convolve];

impl Run {
    /// Short chunks bring their edges within reach of the reference solver.
    pub(crate) fn chunk_tiles(self, tiles: u64) -> Self {
        Self { longest_chunk: tiles * TILE_HEAPS, ..self }
    }

    pub(crate) fn with_threads(self, threads: usize) -> Self {
        Self { control: self.control.threads(threads), ..self }
    }

    pub(crate) fn with_memory(self, bytes: u64) -> Self {
        Self { control: self.control.memory(bytes), ..self }
    }

    /// Writes no record of a later format, as an earlier release would.
    pub(crate) fn in_format(self, format: u16) -> Self {
        Self { format, ..self }
    }
}

pub(crate) fn assert_values(store: &Store, expected: &[u32]) {
    let cold: Vec<u64> =
        (0..).zip(expected).filter(|&(_, &value)| value == 0).map(|(heap, _)| heap).collect();
    assert!(
        store.cold_heaps(..).unwrap().map(Result::unwrap).eq(cold.iter().copied()),
        "cold heaps of {store:?}"
    );
    assert_eq!(store.count(store.bound()).unwrap(), cold.len() as u64 - 1);
    assert_eq!(store.term(cold.len() as u64 - 1).unwrap(), cold[cold.len() - 1]);
    assert!(store.term(cold.len() as u64).is_err());
    if let Some(bound) = store.nim_bound() {
        assert!(
            store.nim_values(..).unwrap().map(Result::unwrap).eq(expected.iter().copied()),
            "values of {store:?}"
        );
        assert_eq!(store.nim_value(bound).unwrap(), expected[bound as usize]);
        let firsts = (0..).map_while(|value| expected.iter().position(|&other| other == value));
        assert_eq!(
            store.nim_records(bound).unwrap(),
            firsts.map(|heap| heap as u64).collect::<Vec<_>>()
        );
    }
}

pub(crate) fn reference(game: &Game, bound: u64) -> Vec<u32> {
    nim_values(&game.moves(0..bound + 1), bound as usize)
}

#[test]
fn a_run_in_memory_that_is_stopped_or_cannot_fit_fails() {
    let stop = Arc::new(AtomicBool::new(true));
    let stopped = Run::new(Game::fibonacci())
        .to(1 << 30)
        .control(&Control::new().stop_flag(stop))
        .in_memory();
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    let endless = Run::new("2,5,7".parse().unwrap()).to(crate::MAX_BOUND).in_memory();
    assert_eq!(endless.unwrap_err().kind(), ErrorKind::OutOfRange);
}

#[cfg(target_os = "linux")]
#[test]
fn a_store_of_many_segments_is_written_and_repaired_in_few_open_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().canonicalize().unwrap();
    let most_open = Arc::new(std::sync::atomic::AtomicUsize::new(0));
    let (seen, within) = (most_open.clone(), path.clone());
    let control = Control::new().on_progress(move |_| {
        let files = std::fs::read_dir("/proc/self/fd").unwrap().flatten();
        let ours =
            files.filter(|file| file.path().read_link().is_ok_and(|to| to.starts_with(&within)));
        seen.fetch_max(ours.count(), Relaxed);
    });
    let run =
        Run { segment_bytes: 1, ..Run::new(Game::fibonacci()).control(&control).chunk_tiles(1) };
    run.clone().to(300 * TILE_HEAPS).in_folder(&path).unwrap();
    std::fs::remove_file(path.join("cold-0280.seg")).unwrap();
    assert!(Store::repair(&path, None, &control).unwrap().repaired);
    assert!((1..120).contains(&most_open.load(Relaxed)), "{most_open:?}");
}

/// A finite set has no wheel, and is held against the reference elsewhere.
#[test]
fn the_wheel_changes_no_value_where_a_class_has_both_parities() {
    let (primes, bound): (Game, _) = ("primes".parse().unwrap(), 1_500_000);
    let listed = Game::from_moves(primes.moves(0..bound + 1)).unwrap();
    let [wheeled, plain] = [primes, listed]
        .map(|game| Run::new(game).chunk_tiles(2).nim(true).to(bound).in_memory().unwrap());
    assert_eq!(wheeled.nim_digest(bound).unwrap(), plain.nim_digest(bound).unwrap());
    let nines: Vec<u64> =
        wheeled.class_batches(9, 0..bound).unwrap().flat_map(Result::unwrap).collect();
    assert!(
        nines.iter().all(|heap| heap % 5 == 3) && nines.iter().any(|heap| heap % 2 != nines[0] % 2)
    );
}

#[test]
fn named_games_agree_with_the_reference_on_every_engine() {
    for family in crate::game::FAMILIES {
        let game: Game = family.name.parse().unwrap();
        let bound = if game.has_primes() { 3 * TILE_HEAPS + 77 } else { 9 * TILE_HEAPS + 77 };
        let expected = reference(&game, bound);
        for engine in ENGINES {
            let nim = engine != Engine::Convolve || expected.iter().all(|&value| value < 20);
            let run = Run::new(game.clone()).to(bound).nim(nim).engine(engine).chunk_tiles(4);
            assert_values(&run.in_memory().unwrap(), &expected);
        }
    }
}

/// On each side of the limits for copying the cold heaps, and for the open-slots codec.
#[test]
fn many_shifted_classes_agree_with_the_reference() {
    for k in [32, 33, 64, 65, 700] {
        let game = Game::from_moves((1..=k).chain([k + 2, 2 * k + 2, 5 * k, 40_001])).unwrap();
        let run = Run::new(game.clone()).to(3 * TILE_HEAPS).nim(true).chunk_tiles(1);
        assert_values(&run.in_memory().unwrap(), &reference(&game, 3 * TILE_HEAPS));
    }
}

#[test]
fn quiet_planes_and_decoded_history_agree_with_the_reference() {
    let (game, bound) = (Game::fibonacci(), 6_000_000);
    let expected = reference(&game, bound);
    for (tiles, memory) in [(1, 0), (8, 1 << 20), (128, 1 << 30)] {
        let run = Run::new(game.clone()).to(bound).nim(true).with_memory(memory).chunk_tiles(tiles);
        assert_values(&run.in_memory().unwrap(), &expected);
    }
}

#[test]
fn bounds_at_every_edge_extend_to_the_same_digests() {
    let game = Game::fibonacci();
    let edges = [1, 64, 128, 2048, TILE_HEAPS, 2 * TILE_HEAPS, 4 * TILE_HEAPS];
    let expected = reference(&game, 5 * TILE_HEAPS);
    let whole = Run::new(game.clone()).to(5 * TILE_HEAPS).nim(true).in_memory().unwrap();
    let volume = Arc::new(Memory::default());
    for bound in edges.into_iter().flat_map(|edge| edge - 1..=edge + 1) {
        let run = Run::new(game.clone())
            .to(bound)
            .nim(true)
            .with_threads(1 + bound as usize % 3)
            .chunk_tiles(2);
        for store in [run.extend_in_memory(volume.clone()).unwrap(), run.in_memory().unwrap()] {
            assert_values(&store, &expected[..=bound as usize]);
            assert_eq!(store.digest(bound).unwrap(), whole.digest(bound).unwrap());
            assert_eq!(store.nim_digest(bound).unwrap(), whole.nim_digest(bound).unwrap());
        }
    }
}

#[test]
fn a_stopped_run_resumes_to_the_same_digest() {
    let run = Run::new(Game::fibonacci()).to(1_000_000).nim(true).chunk_tiles(2);
    let (volume, mut stops) = (Arc::new(Memory::default()), 0);
    // Each run is stopped as soon as it has stored something.
    let run_briefly = || {
        let (stop, mut first) = (Arc::new(AtomicBool::new(false)), None);
        run.clone().control(&Control::new().stop_flag(stop.clone())).on(
            volume.clone(),
            &mut |progress| {
                let start = *first.get_or_insert((progress.track(), progress.saved));
                stop.fetch_or((progress.track(), progress.solved) != start, Relaxed);
            },
        )
    };
    while run_briefly().unwrap() == Ending::Stopped {
        stops += 1;
    }
    assert!(stops > 20);
    let digest = |store: Store| store.nim_digest(1_000_000).unwrap();
    assert_eq!(digest(Store::on(volume).unwrap()), digest(run.in_memory().unwrap()));
}

/// Sparse, dense, without 1, all even, one move, at the edges, and beyond the bound.
pub(crate) fn move_sets() -> impl Strategy<Value = Vec<u64>> {
    use prop::collection::vec;
    let any_size = (0..19u32).prop_flat_map(|bits| 1..=1u64 << bits);
    let edge = (6..18u32, 0..5u64).prop_map(|(bits, past)| (1 << bits) + past - 2);
    prop_oneof![
        vec(any_size.clone(), 1..30),
        vec(any_size.clone().prop_map(|m| m + 1), 1..30),
        vec(any_size.clone().prop_map(|m| 2 * m), 1..30),
        vec(any_size.clone(), 1),
        vec(prop_oneof![edge, 1..9u64], 1..12),
        vec(1..200u64, 60..200),
        vec(prop_oneof![1..150_000u64, any_size], 300..600),
    ]
}

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn random_sets_agree_with_the_reference(
        moves in move_sets(),
        bound in 0..8 * TILE_HEAPS,
        tiles in prop::sample::select(&[1, 2, 8][..]),
        memory in prop::sample::select(&[0, 1 << 30][..]),
        nim_engine in prop::sample::select(&ENGINES[..]),
    ) {
        let expected = nim_values(&moves, bound as usize);
        let run = Run::new(Game::from_moves(moves).unwrap()).to(bound).with_memory(memory).chunk_tiles(tiles);
        for engine in ENGINES {
            assert_values(&run.clone().engine(engine).nim(engine == nim_engine).in_memory().unwrap(), &expected);
        }
    }
}

#[test]
fn a_store_of_many_segments_is_extended_read_verified_and_repaired() {
    let folder = tempfile::tempdir().unwrap();
    let bound = 40 * TILE_HEAPS;
    let run = Run { segment_bytes: 3000, ..Run::new(Game::fibonacci()).nim(true).chunk_tiles(1) };
    let expected = reference(&Game::fibonacci(), bound);
    let assert_sound = || {
        let store = Store::open(&folder).unwrap();
        assert_values(&store, &expected);
        assert!(verify(&store, Scope::whole(), &crate::Control::new().memory(1 << 26)).unwrap().ok);
        Track::BOTH.map(|track| store.manifest().track(track).segments.len())
    };
    run.clone().to(bound / 3).in_folder(&folder).unwrap();
    run.clone().to(bound).in_folder(&folder).unwrap();
    assert!(assert_sound().iter().all(|&segments| segments > 4));

    for lost in [Track::Cold.segment(2), Track::Nim.segment(0), Track::Cold.index()] {
        std::fs::remove_file(folder.path().join(lost)).unwrap();
        assert_eq!(Store::open(&folder).unwrap_err().kind(), ErrorKind::Damaged);
        let repair = run.repair(Arc::new(Folder::lock(folder.path(), &Control::new()).unwrap()));
        assert!(repair.unwrap().heaps_solved < bound / 4);
        assert_sound();
    }
}

/// Past 2^24 the sieve and the verifier each make the primes by pages, where a finite set has a list.
#[test]
fn primes_past_the_listed_ones_are_solved_and_verified() {
    let bound = LISTED_PRIMES_END + MOVE_PAGE + 77;
    let primes = primal::Sieve::new(bound as usize + 1);
    let listed_under = |end: u64| {
        let moves = primes.primes_from(2).map(|prime| prime as u64 - 1);
        Game::from_moves(moves.take_while(|&amount| amount < end)).unwrap()
    };
    let paged: Game = "primes-1".parse().unwrap();
    let solved = |game: Game| Run::new(game).to(bound).in_memory().unwrap();
    let audit = |store: &Store| {
        verify(store, Scope::whole(), &crate::Control::new().memory(1 << 28)).unwrap()
    };

    let store = solved(paged.clone());
    assert_eq!(
        store.digest(bound).unwrap(),
        solved(listed_under(bound + 1)).digest(bound).unwrap()
    );
    assert!(audit(&store).ok);
    // A sieve that forgot the paged primes must be caught.
    let forgetful = solved(listed_under(LISTED_PRIMES_END).posing_as(&paged));
    assert!(audit(&forgetful).first_wrong.unwrap().heap >= LISTED_PRIMES_END);
}

#[test]
fn a_cancelled_search_or_repair_fails_and_can_be_done_again() {
    let stop = Arc::new(AtomicBool::new(false));
    let flag = stop.clone();
    // It cancels as soon as anything is being solved.
    let control = Control::new().stop_flag(stop).on_progress(move |step| {
        flag.fetch_or(step.activity == crate::Activity::Solving(Track::Cold), Relaxed);
    });
    let folder = tempfile::tempdir().unwrap();
    let run = Run::new(Game::fibonacci()).to(30_000_000);
    run.in_folder(&folder).unwrap();
    std::fs::remove_file(folder.path().join(Track::Cold.segment(0))).unwrap();
    assert_eq!(Store::repair(&folder, None, &control).unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(
        run.clone().control(&control).in_memory_to_term(1 << 30).unwrap_err().kind(),
        ErrorKind::Cancelled
    );

    assert!(Store::repair(&folder, None, &Control::new()).unwrap().repaired);
    let digest = |store: Store| store.digest(30_000_000).unwrap();
    assert_eq!(digest(Store::open(&folder).unwrap()), digest(run.in_memory().unwrap()));
}
