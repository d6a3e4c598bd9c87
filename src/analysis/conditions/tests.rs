//! Random conditions against the plain evaluator, over word, tile, chunk and shard edges; the messages.

use super::plain::Plain;
use super::*;
use crate::base::bits::TILE_HEAPS;
use crate::base::work::Merge;
use crate::claims::ConditionClaim;
use crate::input::formula::parse_condition;
use crate::stats::RowsBy;
use crate::{Control, ErrorKind, Game, Play, Run, Shard, Solver, Track};
use num_traits::{One, ToPrimitive};
use proptest::prelude::*;
use proptest::sample::select;
use std::collections::BTreeMap;
use std::sync::LazyLock;

const BOUND: u64 = 8 * TILE_HEAPS;
const FARTHEST: u64 = 2 * TILE_HEAPS + 1;

/// Stores in chunks of two tiles, then a table of values, and last misère play, which has no nim-values.
static GAMES: LazyLock<Vec<(Solver, Plain)>> = LazyLock::new(|| {
    let stored = |name: &str| {
        let game: Game = name.parse().unwrap();
        let values = crate::reference::nim_values(&game.moves(0..BOUND + 1), BOUND as usize);
        (
            Solver::of_store(
                Run::new(game).to(BOUND).nim(true).chunk_tiles(2).in_memory().unwrap(),
            ),
            Plain::new(values),
        )
    };
    let mut games = Vec::from(["fibonacci", "squares", "2,5,7", "100000", "1..1100"].map(stored));
    let sink = Solver::new("3,7,8".parse().unwrap()).play(Play::Sink);
    let table = sink.to_heap(Track::Nim, BOUND, &Control::new()).unwrap();
    games.push((
        sink,
        Plain::new((0..=BOUND).map(|heap| table.nim_value(heap).unwrap() as u32).collect()),
    ));
    let misere = stored("n^2+1").0.play(Play::Misere);
    let shifted = misere.to_heap(Track::Cold, BOUND, &Control::new()).unwrap();
    games.push((
        misere,
        Plain::new((0..=BOUND).map(|heap| u32::from(!shifted.is_cold(heap).unwrap())).collect()),
    ));
    games
});

fn one_of(texts: &'static [&'static str]) -> impl Strategy<Value = String> + Clone {
    select(texts).prop_map(String::from)
}

fn heap() -> impl Strategy<Value = String> + Clone {
    let distance = prop_oneof![4 => 0..8u64, 1 => 126..131u64, 1 => TILE_HEAPS - 1..TILE_HEAPS + 2, 1 => 0..=FARTHEST];
    (one_of(&["+", "-"]), distance).prop_map(|(sign, distance)| format!("h{sign}{distance}"))
}

fn quantity() -> BoxedStrategy<String> {
    let leaf = prop_oneof![
        3 => one_of(&["h", "h", "gap", "index", "(h mod 6)", "(-h mod 35)", "(h mod 65537)"]),
        2 => (1..12u64).prop_map(|number| number.to_string()),
        1 => one_of(&["(-3)", "65536", "(2^62)", "(2^63-1)", "(10^40)"]),
        2 => (one_of(&["g", "gap", "index"]), heap()).prop_map(|(word, heap)| format!("{word}({heap})")),
    ];
    let tree = leaf.prop_recursive(3, 8, 2, |part| {
        let base = one_of(&["2", "3", "10", "40000", "zeckendorf", "zeckendorf"]);
        prop_oneof![
            5 => (part.clone(), one_of(&["+", "-", "*", "mod", "mod", "\\"]), part.clone()).prop_map(|(a, sign, b)| format!("({a} {sign} {b})")),
            1 => (part.clone(), 0..5u8).prop_map(|(a, power)| format!("({a}^{power})")),
            1 => (part.clone(), base.clone()).prop_map(|(a, base)| format!("digitsum({a}, {base})")),
            1 => (part, base, 0..25u8).prop_map(|(a, base, place)| format!("digit({a}, {base}, {place})")),
        ]
    });
    tree.boxed()
}

fn condition() -> impl Strategy<Value = String> {
    let relation = || one_of(&["=", "!=", "<", "<=", ">", ">="]);
    let frequency = one_of(&["1/5", "3/8", "0.190983", "(3-sqrt(5))/4", "1/phi", "1/131072"]);
    let phase = one_of(&["0", "1/5", "0.25", "1/phi", "3/4", "1", "-1"]);
    let leaf = prop_oneof![
        4 => heap().prop_map(|heap| format!("cold({heap})")),
        2 => (heap(), relation(), 0..8u8).prop_map(|(heap, relation, value)| format!("g({heap}) {relation} {value}")),
        2 => (quantity(), relation(), quantity()).prop_map(|(a, relation, b)| format!("{a} {relation} {b}")),
        4 => (quantity(), 2..5u8, relation()).prop_map(|(a, modulus, relation)| format!("1 {relation} {a} mod {modulus}")),
        1 => (relation(), 0..BOUND).prop_map(|(relation, heap)| format!("h {relation} {heap}")),
        1 => (frequency, relation(), phase).prop_map(|(f, relation, c)| format!("phase({f}) {relation} {c}")),
    ];
    leaf.prop_recursive(2, 5, 2, |part| {
        let joined = (part.clone(), one_of(&["and", "or", "=>", "=", "!="]), part.clone());
        prop_oneof![
            4 => joined.prop_map(|(a, word, b)| format!("({a}) {word} ({b})")),
            1 => part.prop_map(|a| format!("not ({a})")),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn random_conditions_agree_with_the_plain_evaluator(
        (game, text, group) in (0..7usize, condition(), quantity()),
        (edge, before, length) in (prop_oneof![0..6u64, Just(2), Just(4)], 0..300u64, 1..400u64),
        (step, shards) in (1..500u64, 1..4u64),
    ) {
        let ((solver, plain), group, control) = (&GAMES[game], format!("{group} mod 50"), Control::new().threads(2));
        let start = (edge * TILE_HEAPS).saturating_sub(before);
        let heaps = start..start + length;
        // A constant may divide by 0, and misère play has no nim-values.
        let (Ok(condition), Ok(quantity)) = (text.parse::<Condition>(), group.parse::<Quantity>()) else { return Ok(()) };
        let request = CountRequest::new(condition.clone(), heaps.clone()).group(quantity).rows_by(RowsBy::Step(step));
        if game == 6 && request.reach().track() == Track::Nim {
            return Ok(());
        }
        let [syntax, group_syntax] = [&text, &group].map(|text| parse_condition(text).unwrap());
        let truths: Vec<(u64, bool)> = heaps.clone().filter_map(|heap| Some((heap, plain.at(&syntax, heap)?.is_one()))).collect();

        let found = request.count(solver, &control).unwrap();
        for row in &found.rows {
            let mut expected = Tally::default();
            for &(heap, holds) in truths.iter().filter(|(heap, _)| (row.from..=row.to).contains(heap)) {
                let Some(value) = plain.at(&group_syntax, heap) else { continue };
                let groups = BTreeMap::from_iter(holds.then(|| (value.to_i64().unwrap(), 1)));
                expected.merge(Tally { count: holds.into(), heaps: 1, groups });
            }
            prop_assert_eq!(&row.tally, &expected);
        }

        let solution = request.reach().solution(solver, &heaps, &control).unwrap();
        let (task, mut merged) = (CountTask::new(&solution, request).unwrap(), Vec::new());
        (0..shards).for_each(|index| merged.merge(task.part(&solution, Shard::new(index, shards).unwrap(), &control).unwrap()));
        prop_assert_eq!(task.count(merged), found);

        let with = |wanted: bool| truths.iter().filter(move |(_, holds)| *holds == wanted).map(|&(heap, _)| heap);
        let listed = condition.heaps_among(&solution, &heaps, &control).unwrap().flat_map(Result::unwrap);
        prop_assert_eq!(Vec::from_iter(listed), Vec::from_iter(with(true)));
        let finding = ConditionClaim::new(condition, heaps).check(solver, &control).unwrap();
        prop_assert_eq!(finding.evidence.counterexample.map(|it| it.heap), with(false).next());
    }
}

/// These fill whole words, and pass many high parts of a digit sum.
#[test]
fn long_ranges_agree_with_the_plain_evaluator() {
    let (solver, plain) = &GAMES[0];
    for (text, group) in [
        ("not cold(h+6) and h mod 5 != 2", "h mod 7"),
        ("cold(h)", "digitsum(h, zeckendorf) * 100 + digitsum(h, 10)"),
        ("gap > 1", "index mod 3 * 100 + g(h-1)"),
    ] {
        let request =
            CountRequest::new(text.parse().unwrap(), 1..BOUND - 6).group(group.parse().unwrap());
        let ([text, group], mut groups) =
            ([text, group].map(|text| parse_condition(text).unwrap()), BTreeMap::new());
        for heap in (1..BOUND - 6).filter(|&heap| plain.at(&text, heap).unwrap().is_one()) {
            *groups.entry(plain.at(&group, heap).unwrap().to_i64().unwrap()).or_default() += 1;
        }
        assert_eq!(request.count(solver, &Control::new()).unwrap().total.groups, groups);
    }
}

#[test]
fn threads_and_stretches_change_no_count_and_no_least_counterexample() {
    let store = Run::new(Game::fibonacci()).to(20_000_000).in_memory().unwrap();
    let (solver, heaps) = (Solver::of_store(store.clone()), 5..19_000_000);
    let first_odd =
        store.cold_heaps(7_000_000..).unwrap().map(Result::unwrap).find(|term| term % 2 == 1);
    for threads in [1, 5] {
        let control = Control::new().threads(threads).memory(1 << 20);
        let request = CountRequest::new("cold(h+1,000,000)".parse().unwrap(), heaps.clone());
        assert_eq!(
            request.count(&solver, &control).unwrap().total.count,
            store.count(19_999_999).unwrap() - store.count(1_000_004).unwrap()
        );
        let claim = ConditionClaim::new(
            "h >= 7e6 and cold(h) => h mod 2 = 0".parse().unwrap(),
            heaps.clone(),
        );
        assert_eq!(
            claim.check(&solver, &control).unwrap().evidence.counterexample.map(|it| it.heap),
            first_odd
        );
    }
}

/// Near 10^18 the rough phase is often in doubt, and products pass 128 bits.
#[test]
fn the_farthest_heaps_are_exact() {
    let (solver, heaps) =
        (Solver::new("1".parse().unwrap()), crate::MAX_BOUND - 300..crate::MAX_BOUND);
    for text in [
        "phase(sqrt(2)-1) < 1/3",
        "phase(1/1000003) >= 1/2",
        "h*h*h mod 1000003 mod 2 = 1",
        "digitsum(h^3, zeckendorf) mod 2 = 0",
    ] {
        let (syntax, plain) = (parse_condition(text).unwrap(), Plain::new(Vec::new()));
        let expected =
            heaps.clone().filter(|&heap| plain.at(&syntax, heap).unwrap().is_one()).count();
        let found = CountRequest::new(text.parse().unwrap(), heaps.clone())
            .count(&solver, &Control::new())
            .unwrap();
        assert_eq!(found.total.count, expected as u64, "{text}");
    }
}

#[test]
fn a_mistake_has_its_place_and_its_remedy() {
    for (text, words) in [
        (
            "cold(h) and colt(h+6)",
            "character 13, at 'colt(h+6)': 'colt' is no word of a condition; write cold",
        ),
        ("cold(h) adn cold(h+6)", "write and"),
        ("cold(n)", "write h for the heap"),
        ("cold(h", "character 7, at the end of 'cold(h': expected ')'"),
        ("cold(2h)", "character 6, at '2h)': a heap must be h plus or minus a constant"),
        ("cold(h) + 1 = 2", "true or false, where a number is needed"),
        ("h mod 2", "compare it with another"),
        ("cold(h) => h = 0 mod 2", "write a congruence as in h mod 2 = 1"),
        ("cold(h) -> cold(h+6)", "write A => B"),
        ("h mod (3-3) = 1", "divides by 0"),
        ("h/2 = 1", "can only join constants"),
        ("gap > 2.5", "not a whole number"),
        ("phase(1/5) < gap", "only be compared with a constant"),
        ("phase(sqrt(2)) < sqrt(3)/2", "more than one square root"),
        ("digit(h, 10) = 1", "takes 3 arguments"),
        ("digitsum(h, 1) = 1", "from 2 to"),
        ("h^100 > 0", "limit of 4096 bits"),
        ("cold(h); rm", "';' has no meaning here"),
        ("", "expected a number"),
    ] {
        let message = text.parse::<Condition>().unwrap_err().to_string();
        assert!(message.contains(words), "{text}: {message}");
    }
}

#[test]
fn what_is_within_the_limits_is_worked_out_and_the_rest_is_refused() {
    let nested =
        |depth| format!("{}cold(h){}", "(h=1 or h>2 and ".repeat(depth), ")".repeat(depth));
    let sum = |terms| format!("h{} >= 0", "+h".repeat(terms));
    for (within, past) in [(nested(63), nested(64)), (sum(990), sum(1000))] {
        let request = CountRequest::new(within.parse().unwrap(), 4..5);
        assert_eq!(request.count(&GAMES[0].0, &Control::new()).unwrap().total.count, 1);
        assert_eq!(past.parse::<Condition>().unwrap_err().kind(), ErrorKind::OutOfRange);
    }
    let request =
        CountRequest::new("h >= 0".parse().unwrap(), 0..10u64.pow(13)).group("h".parse().unwrap());
    let error = request.count(&Solver::new(Game::fibonacci()), &Control::new()).unwrap_err();
    assert!(error.to_string().contains("the number of groups"), "{error}");
}
