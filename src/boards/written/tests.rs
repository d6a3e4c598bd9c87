//! Random rules against brute force, and written rules against the named games.

use super::sweep::Sweep;
use super::*;
use crate::boards::two_heap::TwoHeapGame;
use proptest::prelude::*;
use std::collections::BTreeSet;

fn cold(rule: &str, bound: u64) -> Vec<Vector> {
    rule.parse::<Rule>()
        .unwrap()
        .cold_positions(bound, &Control::new())
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

/// A move as its constants and the coefficients of its two letters.
type Written = [Vector; 3];

fn by_brute_force(moves: &[Written], heaps: usize, bound: u64) -> Vec<Vector> {
    let mut amounts = BTreeSet::new();
    for [base, one, other] in moves {
        for (s, t) in (0..=bound).flat_map(|s| (0..=bound).map(move |t| (s, t))) {
            amounts.insert([0, 1, 2].map(|heap| {
                if heap + heaps < 3 { 0 } else { base[heap] + s * one[heap] + t * other[heap] }
            }));
        }
    }
    let (mut cold, mut hot) = (Vec::new(), BTreeSet::new());
    amounts.retain(|amount| amount.iter().all(|&it| it <= bound));
    for number in 0..(bound + 1).pow(heaps as u32) {
        let position = [2, 1, 0].map(|power| number / (bound + 1).pow(power) % (bound + 1));
        if !hot.contains(&position) {
            cold.push(position);
            hot.extend(
                amounts.iter().map(|amount| [0, 1, 2].map(|heap| position[heap] + amount[heap])),
            );
        }
    }
    cold
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn random_rules_agree_with_brute_force(
        (heaps, has_rook, size) in (2..4usize, any::<bool>(), prop::sample::select(&[0, 5, 63, 64, 70][..])),
        mut moves in prop::collection::vec((prop::array::uniform3(prop::array::uniform3(prop_oneof![4 => Just(0), 4 => 1..4u64, 1 => 60..66u64])), 0..3usize), 1..5),
    ) {
        moves.iter_mut().for_each(|(vectors, letters)| vectors[1 + *letters..].fill([0; 3]));
        let mut moves: Vec<Written> = moves.into_iter().map(|(vectors, _)| vectors).collect();
        moves.extend([[0, 0, 1], [0, 1, 0]].map(|step| [[0; 3], step, [0; 3]]).into_iter().filter(|_| has_rook));
        let written = |[base, one, other]: &Written| {
            let amounts = (3 - heaps..3).map(|heap| format!("{}+{}s+t*{}", base[heap], one[heap], other[heap]));
            format!("({})", crate::base::wording::joined(amounts, ", "))
        };
        let text = crate::base::wording::joined(moves.iter().map(written), " | ");
        // A move may take nothing at all.
        let Ok(rule) = text.parse::<Rule>() else { return Ok(()) };
        let bound = if heaps == 3 { size % 13 } else { size };
        let expected = by_brute_force(&moves, heaps, bound);
        prop_assert_eq!(&Vec::from_iter(Sweep::new(&rule, bound, &Control::new()).unwrap().map(Result::unwrap)), &expected, "{}", text);
        prop_assert_eq!(cold(&text, bound), expected, "{}", text);
    }
}

#[test]
fn written_rules_are_the_named_games_by_either_method() {
    for (text, name) in [
        ("(t,0)|(0,t)|(t,t)", "wythoff"),
        ("sym:(t,0)|(t,t)|(1,2)", "maharaja"),
        ("sym:(t,0)|(t,t)|(t,2t)", "gdwn:1,2"),
        ("sym:(t,0)|(t,t)|(t+1,t)", "wythoff:2"),
        ("sym:(t,0)|(s+3t+1,s+1)", "modular:3"),
    ] {
        let (rule, board) = (text.parse::<Rule>().unwrap(), Board::new(700, &Control::new()));
        assert_eq!(rule.as_rays().is_some(), name != "modular:3");
        let named = TwoHeapGame::named(name)
            .unwrap()
            .rules
            .cold_positions(&board)
            .unwrap()
            .map(Result::unwrap);
        let mut named: Vec<Vector> =
            named.filter(|&(_, y)| y <= 700).map(|(x, y)| [0, x, y]).collect();
        assert_eq!(
            Vec::from_iter(Sweep::new(&rule, 700, &board.control).unwrap().map(Result::unwrap)),
            named,
            "{name}"
        );
        named.retain(|position| !rule.is_symmetric || position.is_sorted());
        assert_eq!(cold(text, 700), named, "{name}");
    }
}

/// The sum is that of Project Euler's problem 260. Three heaps of nim are cold where their xor is 0.
#[test]
fn three_heaps_have_their_known_cold_positions() {
    assert_eq!(
        cold("sym:(t,0,0)|(t,t,0)|(t,t,t)", 100).as_flattened().iter().sum::<u64>(),
        173_895
    );
    let nim = cold("(t,0,0)|(0,t,0)|(0,0,t)", 127);
    assert!(nim.len() == 128 * 128 && nim.iter().all(|[x, y, z]| x ^ y == *z));
}

#[test]
fn what_is_no_rule_is_refused() {
    for text in [
        "",
        "wythoff",
        "(t)",
        "(t,0)|(t,0,0)",
        "(0,0t)",
        "(t-1,0)",
        "(st,0)",
        "(t^2,1)",
        "(t/2,1)",
        "(2e+1,0)",
        "(1000001,0)",
        "(t,0)|",
        "(1,1,1,1)",
    ] {
        assert!(text.parse::<Rule>().is_err(), "{text}");
    }
}
