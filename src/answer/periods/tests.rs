//! The search against periods read off the reference solver, and the scan against the search.

use super::family::SetFamily;
use super::{Cycle, PeriodScan, PeriodSearch, SetPeriod};
use crate::{Cause, Control, ErrorKind, Game, Shard};
use proptest::collection::btree_set;
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

fn search(nim: bool, limit: u64) -> PeriodSearch {
    PeriodSearch::new().nim(nim).limit(limit)
}

/// The least period of the second half of a long run, and how far back it holds.
fn naive(moves: &[u64], nim: bool) -> Option<Cycle> {
    let mut values = crate::reference::nim_values(moves, 20_000);
    if !nim {
        values.iter_mut().for_each(|value| *value = 1.min(*value));
    }
    let tail = &values[10_000..];
    let period = (1..5000).find(|&period| tail[period..] == tail[..tail.len() - period])?;
    let late = (0..10_000).rfind(|&heap| values[heap] != values[heap + period]);
    Some(Cycle { preperiod: late.map_or(0, |heap| heap as u64 + 1), period: period as u64 })
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn cycles_are_least_and_the_limit_is_exact(
        moves in prop_oneof![
            btree_set(1..20u64, 1..6),
            btree_set(1..65u64, 1..24),
            btree_set(55..70u64, 1..5),
            btree_set(1..200u64, 1..5),
            proptest::collection::vec(1..100u64, 80..150).prop_map(BTreeSet::from_iter),
        ],
        nim: bool,
    ) {
        let moves = Vec::from_iter(moves);
        let cycle = naive(&moves, nim);
        prop_assume!(cycle.is_some());
        let cycle = cycle.unwrap();
        let needed = cycle.preperiod + cycle.period + moves[moves.len() - 1];
        let run = |limit| search(nim, limit).find_for_moves(&moves, &Control::new()).unwrap();
        prop_assert_eq!(run(u64::MAX), Some(cycle));
        prop_assert_eq!(run(needed), Some(cycle));
        prop_assert_eq!(run(needed - 1), None);
    }
}

/// The rows, and the number of unresolved sets.
fn finish(scan: PeriodScan, control: &Control) -> (Vec<SetPeriod>, u64) {
    let mut rows = scan.start(control).unwrap();
    (rows.by_ref().map(Result::unwrap).collect(), rows.unresolved())
}

#[test]
fn a_top_is_the_head_of_the_sorted_rows_however_the_sets_are_shared_out() {
    for search in
        [search(false, 1 << 20), search(false, 70), search(true, 400), search(true, 1 << 20)]
    {
        for (top, threads, shard) in
            [(1, 1, "0/1"), (7, 3, "1/3"), (300, 1, "0/1"), (300, 2, "6/7")]
        {
            let control = Control::new().threads(threads);
            let scan = || {
                PeriodScan::family(16).unwrap().search(search.clone()).shard(shard.parse().unwrap())
            };
            let (mut rows, unresolved) = finish(scan(), &control);
            rows.sort_by_key(|row| std::cmp::Reverse(row.cycle.map(|cycle| cycle.period)));
            let (proved, open) = rows.split_at(rows.len() - unresolved as usize);
            let head = [proved, open].map(|rows| &rows[..top.min(rows.len())]).concat();
            assert_eq!(finish(scan().top(top as u64), &control), (head, unresolved));
        }
    }
}

#[test]
fn a_family_its_list_and_its_shards_give_the_same_rows() {
    let control = Control::new();
    let family = || PeriodScan::family_of_size(70, 3).unwrap();
    let (rows, _) = finish(family(), &control);
    assert_eq!(rows.len(), 69 * 68 / 2);
    let games = || rows.iter().map(|row| Game::from_moves(row.moves.clone()).unwrap());
    let list = || PeriodScan::games(games()).unwrap();
    let scans: [&dyn Fn() -> PeriodScan; 2] = [&family, &list];
    for scan in scans {
        let part = |index| finish(scan().shard(Shard::new(index, 3).unwrap()), &control).0;
        let mut joined = [0, 1, 2].map(part).concat();
        joined.sort_by_key(|row| row.number);
        assert_eq!(joined, rows);
    }
}

#[test]
fn rows_come_before_the_scan_ends_and_nothing_follows_a_cancellation() {
    let control = Control::new().threads(1);
    let mut rows = PeriodScan::family_of_size(60, 10)
        .unwrap()
        .search(search(false, 1000))
        .start(&control)
        .unwrap();
    assert_eq!(rows.next().unwrap().unwrap().moves, [1, 2, 3, 4, 5, 6, 7, 8, 9, 60]);
    control.stop.store(true, Ordering::Relaxed);
    assert_eq!(rows.find_map(Result::err).unwrap().kind(), ErrorKind::Cancelled);
    assert!(rows.next().is_none());
}

#[test]
fn one_search_can_be_cancelled_midway() {
    let stop = Arc::new(AtomicBool::new(false));
    let control = Control::new().stop_flag(stop.clone());
    let control =
        control.on_progress(move |step| stop.store(step.done > 100_000, Ordering::Relaxed));
    // Its period is 1,019,643 (Althöfer and Bültermann 1995).
    let found = PeriodSearch::new().find(&"26,104,313,417".parse().unwrap(), &control);
    assert_eq!(found.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn large_windows_cost_threads_and_are_refused_only_if_one_set_cannot_fit() {
    let scan = || PeriodScan::family_of_size(1_000_000, 1).unwrap();
    let with_memory = |bytes| Control::new().threads(64).memory(bytes);
    let (rows, _) = finish(scan(), &with_memory(4 << 20));
    assert_eq!(rows[0].cycle, Some(Cycle { preperiod: 0, period: 2_000_000 }));
    let error = scan().start(&with_memory(3 << 20)).unwrap_err();
    assert!(matches!(error.cause(), Cause::NoRoom { needed: Some(4_194_304), .. }));
}

#[test]
fn a_stream_gives_its_notes_and_names_its_bad_line() {
    let (sender, notes) = std::sync::mpsc::channel();
    let scan = PeriodScan::stream(&b"moves\n1,2\n"[..], "list")
        .on_note(move |note| sender.send(note).unwrap());
    assert_eq!(finish(scan, &Control::new()).0[0].moves, [1, 2]);
    assert_eq!(notes.try_iter().count(), 1);

    let mut rows = PeriodScan::stream(&b"1,2\n0,3\n"[..], "list").start(&Control::new()).unwrap();
    let error = rows.next().unwrap().unwrap_err();
    assert_eq!((error.file(), error.line()), (Some("list"), Some(2)));
    assert!(PeriodScan::games([Game::fibonacci()]).is_err());
}

#[test]
fn sets_of_one_size_keep_the_order_of_the_whole_family() {
    let sets = |size| {
        let family = SetFamily::new(9, size).unwrap();
        let mut sets = vec![Vec::new(); family.count as usize];
        sets.iter_mut().zip(0..).for_each(|(moves, number)| family.write_set(number, moves));
        sets
    };
    for size in 1..=9 {
        let mut expected = sets(None);
        expected.retain(|moves| moves.len() == size);
        assert_eq!(sets(Some(size as u64)), expected);
    }
}
