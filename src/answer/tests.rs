//! Every way of play, from stores and from tables, against a solver that knows only its definition.

use super::periods::ValueTable;
use super::periods::{Cycle, PeriodSearch};
use super::sequences::Sequence;
use super::{Solution, Solver};
use crate::base::wording::joined;
use crate::reference::nim_values;
use crate::{Control, Game, Play, Run, Track};
use proptest::collection::vec;
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

const BOUND: u64 = 3000;

/// The nim-values, or for misère and seed play the outcomes, of the heaps up to [`BOUND`].
fn plain_values(moves: &[u64], play: &str) -> Vec<u64> {
    if play == "normal" {
        return nim_values(moves, BOUND as usize).into_iter().map(u64::from).collect();
    }
    let mut values = Vec::new();
    for heap in 0..=BOUND {
        let options: Vec<u64> =
            moves.iter().filter_map(|&m| plain_option(&values, play, heap, m)).collect();
        values.push(match play {
            "sink" if heap == 0 => 0,
            "sink" => (0..).find(|value| !options.contains(value)).unwrap(),
            "misere" if options.is_empty() => 1,
            _ => options.contains(&0).into(),
        });
    }
    values
}

/// The value that a move leads to, if it is legal.
fn plain_option(values: &[u64], play: &str, heap: u64, amount: u64) -> Option<u64> {
    match (heap.checked_sub(amount), play.strip_prefix("seed:")) {
        (Some(left), _) => Some(values[left as usize]),
        (None, Some(bits)) => {
            let at = bits.len().checked_sub((amount - heap) as usize);
            Some(at.is_none_or(|at| &bits[at..=at] == "1").into())
        }
        (None, None) => (play == "sink").then_some(0),
    }
}

/// The results in each way that they can be had.
fn solutions(game: &Game, play: &Play, track: Track) -> Vec<Solution> {
    let search = PeriodSearch::new().nim(track == Track::Nim).play(play.clone());
    let tables = [search.quick_table(game), search.table(game, BOUND + 1, &Control::new()).ok()];
    let of_table = |table: ValueTable| Solution::of_table(game, play, track, table.into(), BOUND);
    let mut all: Vec<Solution> = tables.into_iter().flatten().map(of_table).collect();
    if play.follows_from_normal() && (track == Track::Cold || game.finite_moves().is_some()) {
        let run = Run::new(game.clone()).nim(track == Track::Nim).to(BOUND).with_threads(1);
        all.push(Solution::of_store(run.in_memory().unwrap(), play.clone()));
    }
    all
}

fn listed(solution: &Solution, name: &str, value: Option<u32>, from: u64) -> Vec<u64> {
    let sequence = Sequence::named(name, value).unwrap();
    let batches = sequence.batches(solution, from..BOUND + 1).unwrap();
    let values: Vec<u64> = batches.flat_map(Result::unwrap).collect();
    let under = |end| sequence.count_under(solution, end).unwrap();
    assert_eq!(under(BOUND + 1) - under(from), values.len() as u64, "{name}");
    values
}

fn assert_agrees(game: &Game, play_text: &str, from: u64) {
    let play: Play = play_text.parse().unwrap();
    let moves = game.moves(0..BOUND + 1);
    let values = plain_values(&moves, play_text);
    let heaps = |keep: &dyn Fn(u64, u64) -> bool| {
        Vec::from_iter((from..=BOUND).filter(|&h| keep(h, values[h as usize])))
    };
    let move_to = |heap: u64, value| {
        moves.iter().copied().find(|&m| plain_option(&values, play_text, heap, m) == Some(value))
    };

    let outcomes = solutions(game, &play, Track::Cold);
    assert!(!outcomes.is_empty());
    for solution in outcomes {
        let terms: Vec<u64> = (1..=BOUND).filter(|&heap| values[heap as usize] == 0).collect();
        assert_eq!(listed(&solution, "cold", None, 0), terms);
        assert_eq!(listed(&solution, "heaps", Some(0), from), heaps(&|_, value| value == 0));
        assert_eq!(
            listed(&solution, "hot", None, from),
            heaps(&|heap, value| heap > 0 && value > 0)
        );
        assert_eq!(
            listed(&solution, "odd", None, from),
            heaps(&|heap, value| heap % 2 == 1 && value == 0)
        );
        assert_eq!(
            listed(&solution, "gaps", None, 0).iter().sum::<u64>(),
            terms.last().copied().unwrap_or(0)
        );
        assert_eq!(solution.term(0).ok(), (values[0] == 0).then_some(0));
        for (n, &term) in (1..).zip(&terms).step_by(37) {
            assert_eq!((solution.term(n).unwrap(), solution.count(term).unwrap()), (term, n));
        }
        for heap in (0..40).chain(from..from + 20) {
            let winning = solution.winning_move(&[heap]).unwrap().map(|chosen| chosen.amount);
            assert_eq!(winning, move_to(heap, 0).filter(|_| values[heap as usize] > 0), "{heap}");
        }
    }
    for solution in play
        .require_values(Track::Nim)
        .into_iter()
        .flat_map(|()| solutions(game, &play, Track::Nim))
    {
        assert_eq!(listed(&solution, "nim", None, from), values[from as usize..]);
        assert_eq!(listed(&solution, "heaps", Some(2), from), heaps(&|_, value| value == 2));
        let is_record = |heap, value| !values[..heap as usize].contains(&value);
        assert_eq!(listed(&solution, "records", None, from), heaps(&is_record));
        for pair in (0..30).map(|other| [from + 9, other]) {
            let [a, b] = pair.map(|heap| values[heap as usize]);
            let expected = (a != b).then(|| move_to(pair[usize::from(a < b)], a.min(b)).unwrap());
            assert_eq!(solution.winning_move(&pair).unwrap().map(|chosen| chosen.amount), expected);
        }
    }
}

/// Holds a proved cycle to the values: it is true, and neither of its numbers can be lower.
fn assert_least_cycle(game: &Game, play_text: &str, nim: bool) {
    let search = PeriodSearch::new().nim(nim).play(play_text.parse().unwrap());
    let table = search.quick_table(game).unwrap();
    let Cycle { preperiod, period } = table.cycle.unwrap();
    let mut values = plain_values(&game.moves(0..BOUND + 1), play_text);
    values.iter_mut().filter(|_| !nim).for_each(|value| *value = (*value).min(1));
    let gain =
        |heap: u64, step: u64| values[(heap + step) as usize] as i64 - values[heap as usize] as i64;
    if preperiod + 3 * period < BOUND {
        assert!((preperiod..=BOUND - period).all(|heap| gain(heap, period) == table.saltus as i64));
        assert!(preperiod == 0 || gain(preperiod - 1, period) != table.saltus as i64);
        let is_period = |step| {
            (preperiod..preperiod + period).all(|heap| gain(heap, step) == gain(preperiod, step))
        };
        assert!(!(1..period).any(is_period));
    }
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    /// Moves past 64 take the search from words to tapes.
    #[test]
    fn a_finite_set_agrees_in_every_way_of_play(
        moves in prop_oneof![vec(1..25u64, 1..6), vec(1..90u64, 1..4)],
        seed in vec(0..2u8, 1..30),
        from in 0..BOUND - 20,
    ) {
        let game = Game::from_moves(moves).unwrap();
        for play in ["normal", "misere", "sink", &format!("seed:{}", joined(seed, ""))] {
            assert_agrees(&game, play, from);
            assert_least_cycle(&game, play, false);
        }
        assert_least_cycle(&game, "normal", true);
        assert_least_cycle(&game, "sink", true);
    }
}

proptest! {
    #![proptest_config(crate::seeded(30))]

    #[test]
    fn an_all_but_game_agrees(excluded in vec(1..20u64, 1..7), from in 0..BOUND - 20) {
        let game: Game = format!("all-but:{}", joined(excluded, ",")).parse().unwrap();
        for play in ["normal", "misere"] {
            assert_agrees(&game, play, from);
            assert_least_cycle(&game, play, false);
        }
        assert_least_cycle(&game, "normal", true);
    }
}

#[test]
fn misere_play_of_infinite_games_agrees() {
    for name in ["squares", "primes", "primes+1", "n^2+4", "all-but:cubes"] {
        assert_agrees(&name.parse().unwrap(), "misere", 777);
    }
}

#[test]
fn a_far_question_is_answered_by_the_period_and_a_near_one_left_to_the_sieve() {
    let game: Game = "1,3,4".parse().unwrap();
    let (solver, control) = (Solver::new(game), Control::new());
    let to_heap = |heap| solver.to_heap(Track::Cold, heap, &control).unwrap();
    assert!(to_heap(1000).store().is_some());
    // The cold heaps are those that are 0 or 2 modulo 7.
    let far = 10u64.pow(17);
    assert_eq!(to_heap(7 * far).count(7 * far).unwrap(), 2 * far);
    let term = 2 * far + 1;
    assert_eq!(solver.to_term(term, &control).unwrap().term(term).unwrap(), 7 * far + 2);
    // A table of outcomes has 1 for a hot heap, which must not pass for its nim-value.
    assert!(to_heap(7 * far).nim_value(4).is_err() && to_heap(7 * far).nim_batches(0..9).is_err());
    assert_eq!(solver.to_heap(Track::Nim, 7 * far + 4, &control).unwrap().nim_value(4).unwrap(), 2);
}

#[test]
fn a_loop_over_the_heaps_solves_further_each_time() {
    let runs = Arc::new(Mutex::new(BTreeSet::new()));
    let seen = runs.clone();
    let control = Control::new().on_progress(move |progress| {
        seen.lock().unwrap().insert(progress.total);
    });
    let (game, bound) = (Game::fibonacci(), 140_000);
    let solver = Solver::new(game.clone());
    for (heap, value) in
        (0..).zip(crate::reference::nim_values(&game.moves(0..bound), bound as usize))
    {
        let solution = solver.to_heap(Track::Cold, heap, &control).unwrap();
        assert_eq!(solution.is_cold(heap).unwrap(), value == 0, "{heap}");
    }
    assert_eq!(Vec::from_iter(runs.lock().unwrap().clone()), [0, 32_767, 65_535, 98_303, 163_839]);
}

#[test]
fn a_period_spares_a_table_or_a_run_that_would_not_fit() {
    let control = Control::new().memory(1 << 20);
    let sink = Solver::new("1,3,4".parse().unwrap()).play(Play::Sink);
    let near = sink.to_heap(Track::Cold, 50_000_000, &control).unwrap();
    // A later question gets the same table.
    let far = sink.to_heap(Track::Cold, 1 << 59, &control).unwrap();
    assert!(std::ptr::eq(near.table().unwrap(), far.table().unwrap()));
    let wide = Solver::new("1..100000".parse().unwrap()).to_term(1_000_000, &control).unwrap();
    assert_eq!((wide.store().is_none(), wide.term(1_000_000).unwrap()), (true, 100_001_000_000));
    assert!(wide.term(u64::MAX).is_err());
}

#[test]
fn a_given_store_is_not_solved_past_its_bound() {
    let store = Run::new("1,3,4".parse().unwrap()).to(100).in_memory().unwrap();
    let (solver, control) = (Solver::of_store(store), Control::new());
    let error = solver.to_heap(Track::Cold, 101, &control).unwrap_err();
    assert!(matches!(error.cause(), crate::Cause::PastBound { heap: 101, .. }), "{error}");
    // No store holds sink play, so that is solved afresh.
    assert!(solver.play(Play::Sink).to_heap(Track::Cold, 101, &control).is_ok());
}
