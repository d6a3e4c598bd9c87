//! The parser, the expansion and the fit, on examples and against each other.

use super::Series;
use super::expand::Expansion;
use super::fit::{Fit, fit};
use super::parse::parse;
use super::polynomial::Polynomial;
use crate::Control;
use proptest::collection::vec;
use proptest::prelude::*;

fn start(text: &str) -> String {
    crate::base::wording::joined(Expansion::of(&parse(text).unwrap().series).take(4), " ")
}

#[test]
fn spellings_agree() {
    for text in [
        "2z/(1-z)^2",
        "G.f.: 2*x/(1 - x)**2.",
        "Empirical g.f.: A(x) = 2 x [1 − x]⁻²",
        "-2z/(z-1)(1-z)",
        "2/(1-z)^{2}*z",
        "2z^3/(z - z²)^2",
        "2/(1-z)^2 - 2(1-z)^(-1)",
        "2^201z/(2^100 - 2^100z)^2",
    ] {
        assert_eq!(start(text), "0 2 4 6", "{text}");
    }
}

#[test]
fn expansion_ends_at_a_fraction_or_a_giant() {
    assert_eq!(start("4/(2-z)"), "2 1 1/2");
    assert_eq!(start("1/(1-10^30z)"), format!("1 1{} 1{}", "0".repeat(30), "0".repeat(60)));
}

#[test]
fn faults_and_limits_are_named() {
    for (text, words) in [
        ("", "the text ends"),
        ("(1+z]", "character 5"),
        ("z2", "operator"),
        ("1 2", "operator"),
        ("x+z", "both"),
        ("1.5", "fraction"),
        ("1,000z", "character 2 of the expression: ',' is no part"),
        ("1/sqrt(1-4z)", "character 3 of the expression: sqrt is no part"),
        ("z + O(z^2)", "leaves terms unknown"),
        ("2^z", "integer exponent"),
        ("1/z", "pole"),
        ("1/(1/(z-z))", "by zero"),
        ("z^99999999999999999999999", "exponent"),
        ("(z^999)^999", "degree"),
        ("(9^999)^999", "bits"),
        ("(1+z)^50000", "multiplications"),
        (&"(".repeat(100_000), "nested"),
    ] {
        let message = parse(text).err().unwrap().to_string();
        assert!(message.contains(words), "{message}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn any_text_is_refused_or_survives_printing(text in "[-+*/^()z0-3 ²⁻.]{0,9}") {
        if let Ok(parsed) = parse(&text) {
            prop_assert_eq!(parse(&parsed.series.to_string()).unwrap().series, parsed.series);
        }
    }

    #[test]
    fn the_fit_recovers_a_series_at_its_least_order(above in vec(0..9, 1..6), below in vec(-2..=0, 0..6)) {
        let below = Polynomial::dense([1].into_iter().chain(below));
        let series = Series::new(Polynomial::dense(above), below).unwrap();
        let terms: Vec<u64> = Expansion::of(&series).take(12).map(|c| c.heap().unwrap()).collect();
        let Fit::Candidate { series: found, order } = fit(&terms, series.order(), &Control::new()).unwrap() else { panic!() };
        prop_assert_eq!(&found.numerator * &series.denominator, &series.numerator * &found.denominator);
        if order > 0 {
            prop_assert_eq!(order, found.order());
            let least = matches!(fit(&terms, order - 1, &Control::new()), Ok(Fit::RuledOut { .. }));
            prop_assert!(least);
        }
    }
}
