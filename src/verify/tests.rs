//! Wrong values that carry valid checksums, and their repair.

use super::reach::STRIPE_HEAPS;
use super::*;
use crate::base::bits::{Bitmap, Plane, TILE_HEAPS};
use crate::reference::nim_values;
use crate::store::format::record;
use crate::store::{Memory, Volume, Writer};
use crate::{ErrorKind, Run, Shard, Track};
use proptest::prelude::*;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

const END: u64 = 4 * TILE_HEAPS;

static GAMES: LazyLock<Vec<(Game, Vec<u32>)>> = LazyLock::new(|| {
    let solved = |game: Game| (game.clone(), nim_values(&game.moves(0..END), END as usize - 1));
    let names =
        ["fibonacci", "squares", "primes", "primes-1", "2,5,7,40001", "1,2,3", "1..20,50,333"];
    let mut games = Vec::from(names.map(|name| solved(name.parse().unwrap())));
    // Here both the moves and each class are dense. No move keeps the residue modulo 7, and each other
    // residue can be reached, so that residue is the nim-value.
    let dense = Game::from_moves((1..END).filter(|amount| amount % 7 != 0)).unwrap();
    games.push((dense, (0..END as u32).map(|heap| heap % 7).collect()));
    games
});

/// A store of these values, with every checksum and count in order.
fn forged(game: &Game, values: &[u32]) -> Arc<dyn Volume> {
    let volume: Arc<dyn Volume> = Arc::new(Memory::default());
    let mut writer = Writer::create(volume.clone(), game).unwrap();
    let stored = game.shifted_classes().first_stored()..values.iter().max().unwrap() + 1;
    for (track, classes, tiles) in [(Track::Cold, 0..1, 2), (Track::Nim, stored, 1)] {
        writer.aim(track, END - 1);
        for (number, values) in values.chunks(tiles * TILE_HEAPS as usize).enumerate() {
            let plane = |class, parity: usize| {
                let slots = (0..values.len() / 2).filter(|slot| values[2 * slot + parity] == class);
                (class, parity, Plane::dense(Bitmap::of(values.len() / 2, slots)).compact())
            };
            let planes: Vec<_> =
                classes.clone().flat_map(|class| [plane(class, 0), plane(class, 1)]).collect();
            let heaps = (number * values.len()) as u64..((number + 1) * values.len()) as u64;
            let planes = planes.iter().map(|(class, parity, plane)| (*class, *parity, plane));
            writer
                .append(track, &record::encode_plainly(game, track, END - 1, heaps, planes))
                .unwrap();
        }
    }
    writer.checkpoint(0.0).unwrap();
    volume
}

fn verified(volume: &Arc<dyn Volume>, scope: Scope, memory: u64) -> Verification {
    verify(&Store::on(volume.clone()).unwrap(), scope, &Control::new().memory(memory)).unwrap()
}

#[test]
fn right_stores_pass_whole_by_shard_and_by_sample() {
    for (game, values) in GAMES.iter() {
        let volume = forged(game, values);
        let whole = verified(&volume, Scope::whole(), 0);
        assert!(whole.ok && whole.complete, "{game}");
        assert_eq!(whole.audit(), Audit { checked: [END; 2], ..Audit::default() }, "{game}");
        let mut merged = Audit::default();
        for index in 0..3 {
            let part = verified(&volume, Scope::whole().shard(Shard::new(index, 3).unwrap()), 0);
            assert!(!part.complete);
            merged.merge(part.audit());
        }
        assert_eq!(Verification::new(whole.subject.clone(), merged), whole);
        let range = verified(&volume, Scope::whole().starting_at(40_001).up_to(70_000), 0);
        assert_eq!(range.audit(), Audit { checked: [30_000; 2], ..Audit::default() }, "{game}");
        let sample = verified(&volume, Scope::whole().sample(0.25, 7), 0);
        assert_eq!(sample.audit().checked, [END / 4; 2]);
    }
}

#[test]
fn a_sample_has_its_share_of_the_heaps_where_chunks_differ_in_length() {
    let store = Run::new(Game::fibonacci()).nim(true).to((1 << 23) - 1).in_memory().unwrap();
    for seed in 0..8 {
        let sample = verify(&store, Scope::whole().sample(1.0 / 32.0, seed), &Control::new());
        assert_eq!(sample.unwrap().audit().checked, [1 << 18; 2]);
    }
}

#[test]
fn a_sample_is_never_of_the_heaps_past_the_bound_alone() {
    let store = Run::new(Game::fibonacci()).to(100_000).in_memory().unwrap();
    for (seed, first) in (0..16).zip([0, 99_000].into_iter().cycle()) {
        let scope = Scope::whole().starting_at(first).sample(0.1, seed);
        assert!(verify(&store, scope, &Control::new()).unwrap().heaps_checked > 0, "{seed}");
    }
}

#[test]
fn a_share_outside_0_to_1_is_refused() {
    let store = Run::new(Game::fibonacci()).to(100).in_memory().unwrap();
    for share in [0.0, -0.5, 1.5, f64::NAN] {
        let error = verify(&store, Scope::whole().sample(share, 0), &Control::new()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
    }
}

#[test]
fn a_verification_reports_its_progress_and_can_be_cancelled() {
    let store = Run::new(Game::fibonacci()).to(1 << 24).in_memory().unwrap();
    let stop = Arc::new(AtomicBool::new(false));
    let control = Control::new().threads(1).stop_flag(stop.clone()).on_progress(move |step| {
        assert_eq!(step.total, (1 << 24) + 1);
        stop.store(step.done > 0, Ordering::Relaxed);
    });
    assert_eq!(verify(&store, Scope::whole(), &control).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn the_progress_of_a_part_counts_only_its_own_heaps() {
    let store = Run::new(Game::fibonacci()).to((1 << 24) - 1).in_memory().unwrap();
    let (whole, shard) = (Scope::whole(), Shard::new(3, 4).unwrap());
    for (scope, heaps) in [
        (whole.starting_at(1 << 23), 1 << 23),
        (whole.shard(shard), 1 << 22),
        (whole.sample(0.125, 7), 1 << 21),
    ] {
        let total = Arc::new(AtomicU64::new(0));
        let seen = total.clone();
        let control =
            Control::new().on_progress(move |step| seen.store(step.total, Ordering::Relaxed));
        assert!(verify(&store, scope, &control).unwrap().ok);
        assert_eq!(total.load(Ordering::Relaxed), heaps, "{scope:?}");
    }
}

#[test]
fn damage_names_its_file_and_heaps_even_in_a_store_that_does_not_open() {
    let folder = tempfile::tempdir().unwrap();
    Run::new(Game::fibonacci()).to(1000).in_folder(&folder).unwrap();
    let only_damage = || {
        let result = verify_folder(&folder, Scope::whole(), &Control::new()).unwrap();
        assert!(!result.ok && !result.complete);
        let [damage] = result.damage.clone().try_into().unwrap();
        assert_eq!(serde_json::to_value(&result).unwrap()["damage"][0], damage.to_string());
        (result.subject.bound, damage.file.unwrap(), damage.heaps)
    };

    let segment = folder.path().join("cold-0000.seg");
    let mut bytes = std::fs::read(&segment).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    std::fs::write(&segment, bytes).unwrap();
    assert_eq!(only_damage(), (Some(1000), "cold-0000.seg".into(), Some(0..TILE_HEAPS)));

    std::fs::remove_file(segment).unwrap();
    assert_eq!(only_damage(), (None, "cold-0000.seg".into(), None));
}

#[test]
fn a_checkpoint_is_refused_when_its_sample_is_wrong() {
    let (game, values) = &GAMES[0];
    let late: Vec<u32> = values
        .iter()
        .enumerate()
        .map(|(heap, &value)| if heap > 99 && value == 0 { 4 } else { value })
        .collect();
    for (values, ok) in [(values, true), (&late, false)] {
        assert_eq!(
            spot_check(&Store::on(forged(game, values)).unwrap(), Track::Cold, 0..END).is_ok(),
            ok
        );
    }
}

#[test]
fn the_sample_of_a_nim_checkpoint_is_always_of_a_stored_class() {
    let (game, values) = &GAMES[0];
    let first_stored = game.shifted_classes().first_stored();
    let capped: Vec<u32> = values.iter().map(|&value| value.min(first_stored)).collect();
    for (values, ok) in [(values, true), (&capped, false)] {
        let store = Store::on(forged(game, values)).unwrap();
        // The end of the new heaps seeds the draw.
        for end in END - 8..END {
            assert_eq!(spot_check(&store, Track::Nim, 0..end).is_ok(), ok, "{end}");
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn a_range_is_held_to_the_rule_exactly(
        game in prop::sample::select(vec![0, 1, 4, 5]),
        edge in prop::sample::select(vec![STRIPE_HEAPS, TILE_HEAPS, 2 * TILE_HEAPS]),
        offsets in prop::array::uniform3(0..260u64),
        is_long: bool,
    ) {
        let [spoiled, first, length] = [edge - 130 + offsets[0], edge - 130 + offsets[1], offsets[2]];
        let last = first + length + u64::from(is_long) * TILE_HEAPS;
        let (game, right) = &GAMES[game];
        // Only the cold heaps are spoiled, and only their faults compared.
        let mut values = right.clone();
        values[spoiled as usize] = if values[spoiled as usize] == 0 { 99 } else { 0 };
        let is_cold = |heap: u64| values[heap as usize] == 0;
        let moves = game.moves(0..END);
        let has_move_to_cold = |heap| moves.iter().any(|&amount| amount <= heap && is_cold(heap - amount));
        let expected = (first..=last).find(|&heap| is_cold(heap) == has_move_to_cold(heap));

        let store = Store::on(forged(game, &values)).unwrap();
        let (scope, control) = (Scope::whole().starting_at(first).up_to(last), Control::new());
        let rule = Rule::new(&store, Track::Cold, scope.heaps(END - 1), 0, &control);
        let audit = audit_track(&rule, scope, &control).unwrap();
        prop_assert_eq!(audit.first_wrong.map(|wrong| wrong.heap), expected);

        let sound = verified(&forged(game, right), scope, 0);
        prop_assert!(sound.ok && !sound.complete);
        prop_assert_eq!(sound.audit().checked, [last + 1 - first; 2]);
    }

#[test]
    fn a_wrong_value_is_named_and_repaired(game in 0..GAMES.len(), near in 0..END - 40_000, fault in 0..4) {
        let (game, right) = &GAMES[game];
        let (shifts, top) = (*game.shifted_classes().values().end(), *right.iter().max().unwrap());
        // Cold stored as hot; hot stored as cold; a stored class too high; and too low.
        let change = |value: u32| match fault {
            0 => (value == 0).then_some(top + 1),
            1 => (value > 0).then_some(0),
            2 => (value > shifts).then_some(value + 1),
            _ => (value > shifts + 1).then(|| value - 1),
        };
        let found = (near as usize..right.len()).find_map(|heap| Some((heap, change(right[heap])?)));
        prop_assume!(found.is_some());
        let ((heap, value), mut values) = (found.unwrap(), right.clone());
        values[heap] = value;
        let volume = forged(game, &values);
        let wrong = verified(&volume, Scope::whole(), 1 << 30);
        assert_eq!((wrong.first_wrong.map(|wrong| wrong.heap), wrong.damage), (Some(heap as u64), vec![]));

        Run::new(game.clone()).repair(volume.clone()).unwrap();
        assert!(Store::on(volume).unwrap().nim_values(..).unwrap().map(Result::unwrap).eq(right.iter().copied()));
    }
}
