//! Every fold against a naive one, over ranges cut anywhere.

use super::*;
use crate::base::bits::TILE_HEAPS;
use crate::base::work::Merge;
use crate::reference::nim_values;
use crate::{Cause, Control, ErrorKind, Game, Run, Store};
use proptest::prelude::*;
use std::collections::BTreeMap;
use std::sync::LazyLock;

const BOUND: u64 = 10 * TILE_HEAPS;

static GAMES: LazyLock<Vec<(Store, Vec<u32>)>> = LazyLock::new(|| {
    let solved = |name: &str| {
        let game: Game = name.parse().unwrap();
        let values = nim_values(&game.moves(0..BOUND + 1), BOUND as usize);
        (Run::new(game).to(BOUND).nim(true).chunk_tiles(4).in_memory().unwrap(), values)
    };
    ["fibonacci", "squares", "2,5,7", "1", "100000", "1..1100"].map(solved).into()
});

fn heap() -> impl Strategy<Value = u64> {
    let edge = (0..10u64, prop::sample::select(&[64, 128, TILE_HEAPS][..]), 0..4u64);
    prop_oneof![
        0..BOUND,
        0..300u64,
        edge.prop_map(|(times, unit, past)| (times * unit + past).saturating_sub(2))
    ]
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn folds_agree_with_naive_ones(
        game in 0..6usize,
        mut cuts in [heap(), heap(), heap()],
        by in prop::sample::select(&[None, Some(RowsBy::Teeth), Some(RowsBy::Powers(3)), Some(RowsBy::Step(9973))][..]),
        base in 2..40u64,
        moduli in prop::collection::vec(prop_oneof![1..20u64, 1..2000u64], 1..5),
    ) {
        cuts.sort_unstable();
        let ((store, values), heaps) = (&GAMES[game], cuts[0]..cuts[2] + 1);
        // Only the Fibonacci game has teeth at every bound.
        let by = by.filter(|&by| by != RowsBy::Teeth || *store.game() == crate::Game::fibonacci());
        let request = StatsRequest { by, ..StatsRequest::over(heaps.clone()) }.nim(true).digits([base], 14);
        let request = request.fitted_to(store).unwrap();
        let measure = |part| {
            let counts = residues(store, &request.intervals(), &part, &moduli, &Control::new()).unwrap();
            (measure::measure(store, &request, &part, &Control::new()).unwrap(), counts)
        };
        let ((rows, counts), mut merged, later) = (measure(heaps.clone()), measure(heaps.start..cuts[1]), measure(cuts[1]..heaps.end));
        merged.0.merge(later.0);
        merged.1.merge(later.1);
        assert_eq!(merged, (rows.clone(), counts.clone()));

        let cold: Vec<u64> = (0..=BOUND).filter(|&heap| values[heap as usize] == 0).collect();
        for ((interval, row), counts) in request.intervals().into_iter().zip(rows).zip(counts) {
            let terms: Vec<Term> = (0..).zip(&cold).skip(1).filter(|(_, term)| interval.contains(term)).map(|(index, &term)| Term { index, term }).collect();
            let tally = |size: u64, key: &dyn Fn(u64) -> u64| terms.iter().fold(vec![0; size as usize], |mut counts, term| {
                counts[key(term.term) as usize] += 1;
                counts
            });
            assert_eq!([row.terms() - row.odd_terms(), row.odd_terms()], tally(2, &|term| term % 2)[..]);
            assert_eq!(row.last_term, terms.last().map(|term| term.term));
            assert_eq!(counts, moduli.iter().map(|&modulus| tally(modulus, &|term| term % modulus)).collect::<Vec<_>>());
            for (place, counts) in (0..).zip(row.digits.iter().flatten()) {
                assert_eq!(*counts, tally(base, &|term| term / base.saturating_pow(place) % base));
            }

            let (mut gaps, mut records) = (BTreeMap::new(), Vec::new());
            for &Term { index, term } in &terms {
                let gap = term - cold[index as usize - 1];
                if gaps.keys().next_back() < Some(&gap) {
                    records.push(RecordGap { gap, term, index });
                }
                *gaps.entry(gap).or_insert(0) += 1;
            }
            assert_eq!((&row.gaps.counts, &row.gaps.records), (&gaps, &records));

            let order = |a: &&Term, b: &&Term| (a.term * b.index).cmp(&(b.term * a.index));
            let extremes = terms.iter().min_by(order).zip(terms.iter().rev().max_by(order));
            assert_eq!(row.extremes(), extremes.map(|(&low, &high)| [low, high]));

            let mut classes = Vec::new();
            for heap in interval {
                let value = values[heap as usize] as usize;
                classes.resize(classes.len().max(value + 1), classes::ClassCount::default());
                classes[value].merge(classes::ClassCount { first: Some(heap), count: 1 });
            }
            assert_eq!(row.classes, classes);
        }
    }
}

#[test]
fn a_bad_request_is_an_error() {
    let store = Run::new("squares".parse().unwrap()).to(1000).in_memory().unwrap();
    let good = || StatsRequest::up_to(1000);
    for (request, kind) in [
        (good().starting_at(1001), ErrorKind::Input),
        (good().rows_by(RowsBy::Powers(1)), ErrorKind::Input),
        (StatsRequest::up_to(5).rows_by(RowsBy::Teeth), ErrorKind::Input),
        (good().rows_by(RowsBy::Step(0)), ErrorKind::Input),
        (good().digits([257], 1), ErrorKind::Input),
        (good().digits([10], 0), ErrorKind::Input),
        (good().digits([10], 65), ErrorKind::Input),
        (good().nim(true), ErrorKind::OutOfRange),
        (StatsRequest::up_to(u64::MAX), ErrorKind::OutOfRange),
    ] {
        let error = statistics(&store, &request, &Control::new()).unwrap_err();
        assert_eq!(error.kind(), kind, "{request:?}");
    }
    let huge = good().rows_by(RowsBy::Powers(2)).digits(2..=256, 64);
    let error = statistics(&store, &huge, &Control::new().memory(1 << 20)).unwrap_err();
    assert!(matches!(error.cause(), Cause::NoRoom { .. }));
}

#[test]
fn threads_change_no_result_and_a_pass_can_be_watched_and_cancelled() {
    let (store, _) = &GAMES[0];
    let request = StatsRequest::up_to(BOUND).rows_by(RowsBy::Teeth).nim(true).digits([7], 3);
    let (sender, steps) = std::sync::mpsc::channel();
    let watched =
        Control::new().threads(3).on_progress(move |step| sender.send(step.done).unwrap());
    assert_eq!(
        statistics(store, &request, &watched).unwrap(),
        statistics(store, &request, &Control::new().threads(1)).unwrap()
    );
    let steps: Vec<u64> = steps.try_iter().collect();
    assert!(steps.is_sorted() && steps.last() == Some(&BOUND), "{steps:?}");

    let stopped = Control::new().stop_flag(std::sync::Arc::new(true.into()));
    assert_eq!(statistics(store, &request, &stopped).unwrap_err().kind(), ErrorKind::Cancelled);
}
