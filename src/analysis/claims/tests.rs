//! The checks as a program calls them. The Fibonacci game's terms are from OEIS A001581.

use super::*;
use crate::{Cause, Control, ErrorKind, Game, Run, Store};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

fn solved(game: &str, bound: u64) -> Store {
    Run::new(game.parse().unwrap()).to(bound).in_memory().unwrap()
}

fn bfile(text: &str, sequence: &str) -> BFileClaim {
    BFileClaim::read("b.txt", text.as_bytes(), sequence, None, Strictness::Values).unwrap()
}

#[test]
fn a_finding_serialises_as_one_flat_object() {
    let claim: GeneratingFunctionClaim = "4+z/2".parse().unwrap();
    let finding = claim.check(&solved("1..3", 100), 100, &Control::new()).unwrap();
    let expected = concat!(
        r#"{"claim":"the terms of the game 1..3 have the generating function (8 + z) / (2)","#,
        r#""verdict":"refuted","holds":false,"game":"1..3","bound":100,"#,
        r#""generating_function":"(8 + z) / (2)","starts_at":0,"agreeing":1,"#,
        r#""first_mismatch":{"index":2,"claimed":"1/2","actual":8,"power":1},"#,
        r#""witness":{"kind":"not_a_heap"}}"#,
    );
    let name = &finding.evidence.game;
    assert_eq!(serde_json::to_string(&finding).unwrap(), expected.replace("1..3", name));
}

#[test]
fn a_series_needs_ten_thousand_terms_or_enough_for_its_order() {
    // Term n is 4n.
    let store = solved("1..3", 200_000);
    let function: GeneratingFunctionClaim = "4z/(1-z)^2".parse().unwrap();
    assert!(!function.is_far_enough(&store, 39_999).unwrap());
    assert!(function.is_far_enough(&store, 40_000).unwrap());
    // Order 20,000 takes 40,008 terms.
    assert!(!RecurrenceClaim::new().is_far_enough(&store, 160_031).unwrap());
    assert!(RecurrenceClaim::new().is_far_enough(&store, 160_032).unwrap());
}

#[test]
fn the_density_of_the_fibonacci_game_is_measured_by_tooth() {
    let store = solved("fibonacci", 1000);
    let finding = DensityClaim::new(0..21).check(&store, &Control::new()).unwrap();
    assert_eq!(finding.verdict, Verdict::Proved);
    // The terms are 4, 10, 14 and 20.
    assert_eq!((finding.evidence.terms, finding.evidence.density), (4, Some(0.2)));
    let RatioRows::Teeth(rows) = &finding.evidence.rows else { panic!("{finding:?}") };
    let rows: Vec<_> = rows.iter().map(|row| (row.from, row.to, row.whole, row.low.term)).collect();
    assert_eq!(rows, [(2, 7, true, 4), (8, 20, false, 14)]);
}

#[test]
fn a_bfile_past_the_store_is_undecided_and_wants_more() {
    let control = Control::new();
    let claim = bfile("1 4\n2 10\n28 150\n", "A001581");
    let (short, long) = (solved("fibonacci", 100), solved("fibonacci", 150));
    assert_eq!(claim.check(&short, &control).unwrap().verdict, Verdict::Undecided);
    let short = crate::answer::solution::Solution::of_store(short, claim.play());
    assert!(!claim.is_decided_by(&short, None, &control).unwrap());
    assert!(claim.is_decided_by(&short, Some(100), &control).unwrap());

    let finding = claim.check(&long, &control).unwrap();
    assert_eq!(finding.verdict, Verdict::Proved);
    assert_eq!(serde_json::to_value(&finding).unwrap()["faults"][0]["rule"], "skipped");
}

#[test]
fn a_list_grows_only_as_far_as_the_file_agrees() {
    let counted = |text: &str| {
        let file = bfile::BFile::read("b.txt", text.as_bytes(), 0, Strictness::Values).unwrap();
        let naturals = |count| Ok((0..count).collect());
        file.values_worth_comparing(10, naturals, &Control::new()).unwrap().len()
    };
    assert_eq!(counted("0 0\n9 9\n50 50\n300 300\n"), 301);
    assert_eq!(counted("0 0\n9 9\n1000000 1000000\n"), 10);
    assert_eq!(counted("0 0\n9 8\n50 50\n"), 10);
}

#[test]
fn requests_that_make_no_sense_are_errors() {
    let (store, control) = (solved("fibonacci", 1000), Control::new());
    let even = |claim: EquidistributionClaim| claim.check(&store, &control).unwrap_err().kind();
    assert_eq!(even(EquidistributionClaim::new(0..0)), ErrorKind::Input);
    assert_eq!(even(EquidistributionClaim::new(0..100).moduli([0])), ErrorKind::Input);
    assert_eq!(even(EquidistributionClaim::new(0..100).tolerance(f64::NAN)), ErrorKind::Input);
    assert_eq!(even(EquidistributionClaim::new(0..5000)), ErrorKind::OutOfRange);
    let density = |heaps| DensityClaim::new(heaps).check(&store, &control).unwrap_err().kind();
    assert_eq!(density(5..5), ErrorKind::Input);
    assert_eq!(density(0..5000), ErrorKind::OutOfRange);
    assert_eq!(RecurrenceClaim::up_to_order(0).unwrap_err().kind(), ErrorKind::Input);

    let of_squares = bfile("0 0\n1 2\n", "A030193").check(&store, &control).unwrap_err();
    assert!(matches!(of_squares.cause(), Cause::WrongGame { .. }));
    let of_nim_values = bfile("0 0\n1 1\n", "nim").check(&store, &control).unwrap_err();
    assert_eq!(of_nim_values.kind(), ErrorKind::OutOfRange);
}

#[test]
fn each_check_can_be_cancelled() {
    let store = solved("fibonacci", 1000);
    let control = Control::new().stop_flag(Arc::new(AtomicBool::new(true)));
    let wide_game: Game = "1,1000000".parse().unwrap();
    let errors = [
        GeneratingFunctionClaim::plouffe().check(&store, 1000, &control).err(),
        RecurrenceClaim::new().check(&store, 1000, &control).err(),
        EquidistributionClaim::new(0..1001).check(&store, &control).err(),
        DensityClaim::new(0..1001).check(&store, &control).err(),
        PeriodClaim::of_outcomes().check(&wide_game, &control).err(),
        bfile("1 4\n2 10\n", "cold").check(&store, &control).err(),
    ];
    assert_eq!(
        errors.map(|error| error.map(|error| error.kind())),
        [Some(ErrorKind::Cancelled); 6]
    );
}
