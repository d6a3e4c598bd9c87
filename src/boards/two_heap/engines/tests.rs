//! Holds the fast engines against the oracle.

use super::row_periods::{row_periods, row_values};
use super::*;
use crate::ErrorKind;
use crate::boards::two_heap::{FORMS, TwoHeapGame};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

fn board(bound: u64) -> Board {
    Board::new(bound, &Control::new())
}

fn named(name: &str) -> TwoHeapRules {
    TwoHeapGame::named(name).unwrap().rules
}

fn all<T>(items: Result<impl Iterator<Item = Result<T>>>) -> Vec<T> {
    items.unwrap().map(Result::unwrap).collect()
}

/// Also holds the cold positions against the zeros among the nim-values, and against symmetry.
fn agrees(rules: &TwoHeapRules, bound: u64) {
    let fast = board(bound);
    let oracle = Board { by_oracle: true, ..board(bound) };
    let cold = all(rules.cold_positions(&fast));
    assert_eq!(cold, all(rules.cold_positions(&oracle)), "{rules:?} to {bound}");
    if !rules.has_nim_values() {
        return;
    }
    let grid = all(rules.nim_columns(&fast));
    assert_eq!(grid, all(rules.nim_columns(&oracle)), "{rules:?} to {bound}");

    let in_square = Vec::from_iter(cold.iter().copied().filter(|&(_, y)| y <= bound));
    let square = (0..=bound).flat_map(|x| (0..=bound).map(move |y| (x, y)));
    let zeros = square.filter(|&(x, y)| grid[x as usize][y as usize] == 0);
    assert_eq!(Vec::from_iter(zeros), in_square, "{rules:?} to {bound}");
    if rules.is_symmetric() {
        assert!(in_square.iter().all(|&(x, y)| cold.contains(&(y, x))), "{rules:?}");
    }
}

#[test]
fn every_game_agrees_with_the_oracle() {
    let more = "wythoff:5 gdwn:2,3 gdwn:2,2 rays:2,2 rays:0,3/4,1 rays:90,1 maharaja:3,3 maharaja:1,70 blocking:1 \
        blocking:7 terminal:0 terminal:9 f-wythoff:4 translated:0 ryuo:1 ryuo:6 modular:1 modular:8 restricted:1,1 \
        restricted:3,2 restricted:2,3 beatty:phi beatty:1+1/sqrt(2) relaxed:sqrt(3) relaxed:sqrt(3/2) \
        rational:1,0,0,1 rational:1,0,0,3 rational:2,1,0,2 rational:3,1,1,1 rational:2,0,2,4 star:star:wythoff \
        star:rays:1,2 star:blocking:2 star:whinihan whinihan whinihan:1 whinihan:99";
    let examples =
        FORMS.iter().map(|form| form.example).filter(|name| !name.starts_with("altered"));
    for name in examples.chain(more.split_whitespace()) {
        for bound in [0, 1, 2, 33] {
            agrees(&named(name), bound);
        }
    }
}

#[test]
fn lines_agree_around_the_edges_of_words() {
    for name in ["wythoff", "maharaja", "splythoff", "pass", "gdwn:1,2", "wythoff:2"] {
        for bound in [63, 64, 65, 129] {
            agrees(&named(name), bound);
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn random_rays_and_jumps_agree(
        rays in vec((1..6u64, 0..6u64), 0..4),
        jumps in vec((1..8u64, 0..8u64), 0..5),
        declared in btree_map((0..12u64, 0..40u64), any::<bool>(), 0..6),
        altered: bool,
        pass: bool,
        bound in 0..50u64,
    ) {
        let mut rules = named("rays:1,0");
        rules.rays.extend(rays.into_iter().map(Ray::multiples).chain(jumps.into_iter().map(Ray::jump)));
        if altered {
            rules.declared = declared;
        } else {
            rules.pass_from_sum = pass.then_some(1);
        }
        agrees(&rules, bound);
    }

    #[test]
    fn random_cones_agree(p1 in 1..5u64, q1 in 0..4u64, p2 in 0..4u64, q2 in 1..6u64, bound in 0..40u64) {
        prop_assume!(p1 * q2 > q1 * p2);
        agrees(&named(&format!("rational:{p1},{q1},{p2},{q2}")), bound);
    }
}

#[test]
fn row_periods_hold_on_the_grid_and_are_least() {
    let grid: Vec<Vec<u32>> = all(named("wythoff").nim_columns(&board(1200)));
    for last in [0, 1, 13] {
        for (row, found) in grid.iter().zip(row_periods(&board(last)).unwrap()) {
            let (preperiod, period) = (found.preperiod as usize, found.period as usize);
            let holds = |from: usize, period: usize| {
                (from..row.len() - period).all(|y| row[y + period] == row[y] + period as u32)
            };
            assert!(holds(preperiod, period) && (preperiod == 0 || !holds(preperiod - 1, period)));
            assert!((1..period).all(|shorter| !holds(preperiod, shorter)));
        }
    }
    for x in [0, 31, 32, 63, 64, 65, 200] {
        assert!(
            row_values(x, &board(1200))
                .unwrap()
                .into_iter()
                .eq(grid[x].iter().map(|&value| u64::from(value))),
            "{x}"
        );
    }
}

#[test]
fn every_engine_can_be_cancelled() {
    // The board is cancelled when it first reports progress.
    let cancelled = |bound| {
        let stop = Arc::new(AtomicBool::new(false));
        let control = Control::new().stop_flag(stop.clone());
        Board::new(bound, &control.on_progress(move |_| stop.store(true, Ordering::Relaxed)))
    };
    for name in ["wythoff", "splythoff", "rational:2,1,1,2", "star:wythoff", "whinihan:2"] {
        let rules = named(name);
        let cold = rules.cold_positions(&cancelled(50)).and_then(Result::<Vec<_>>::from_iter);
        assert_eq!(cold.unwrap_err().kind(), ErrorKind::Cancelled, "{name}");
        let values = rules.nim_columns(&cancelled(50)).and_then(Result::<Vec<_>>::from_iter);
        assert_eq!(values.unwrap_err().kind(), ErrorKind::Cancelled, "{name}");
    }
    assert_eq!(row_periods(&cancelled(50)).unwrap_err().kind(), ErrorKind::Cancelled);
}
