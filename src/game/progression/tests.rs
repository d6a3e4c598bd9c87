//! Formulas and recurrences: their moves, near and far, and what is refused.

use crate::base::wording::joined;
use crate::{ErrorKind, Game, Run, Track};
use proptest::collection::vec;
use proptest::prelude::*;

fn game(text: &str) -> Game {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn each_form_has_its_first_moves() {
    for (text, first) in [
        ("2^n-1", "1 3 7 15 31 63"),
        ("n² + 1", "2 5 10 17 26 37"),
        ("floor(n*sqrt(2))", "1 2 4 5 7 8"),
        ("floor(nφ^2)", "2 5 7 10 13 15"),
        ("ceil(n^1.5)", "1 3 6 8 12 15"),
        ("n + floor(sqrt(n) + 1/2)", "2 3 5 6 7 8"),
        ("floor(n^2/4)", "1 2 4 6 9 12"),
        ("floor(n/2)", "1 2 3 4 5 6"),
        ("n^2-5n", "6 14 24 36 50 66"),
        ("3n+(-1)^n", "2 7 8 13 14 19"),
        ("floor(n*sqrt(8) - n*sqrt(2))", "1 2 4 5 7 8"),
        ("floor(1.1^n)", "1 2 3 4 5 6"),
        ("2^(2^n)", "4 16 256 65536 4294967296"),
        (
            "n+1e15",
            "1000000000000001 1000000000000002 1000000000000003 1000000000000004 1000000000000005 1000000000000006",
        ),
        ("a(n) = floor(7*n/2). - _Author_, Jan 01 2020", "3 7 10 14 17 21"),
        ("floor(7*n/2).", "3 7 10 14 17 21"),
        (r"%o A999999 (PARI) a(n)=7*n\2 \\ a remark", "3 7 10 14 17 21"),
        ("ceiling(7*n/2)", "4 7 11 14 18 21"),
        ("binomial(n+3,4)", "1 5 15 35 70 126"),
        ("C(n+3,n-1)", "1 5 15 35 70 126"),
        ("C(-n,2)", "1 3 6 10 15 21"),
        ("binomial(2n,n)/(n+1)", "1 2 5 14 42 132"),
        ("3*n - (n mod 2)", "2 6 8 12 14 18"),
        ("3*n-n%2", "2 6 8 12 14 18"),
        ("5n + (-n) mod 3 + (-n)mod(-3)", "9 12 15 24 27 30"),
        ("{2,5} ∪ {7,9}", "2 5 7 9"),
        ("rec:1,1:0,1", "1 2 3 5 8 13"),
        ("rec:0,1,1:1,1,1", "1 2 3 4 5 7"),
    ] {
        assert_eq!(joined(game(text).first_moves(6), " "), first, "{text}");
    }
}

#[test]
fn a_formula_has_the_moves_of_the_named_game_that_it_equals_at_any_height() {
    for (text, name) in [
        ("n^2", "squares"),
        ("n**3", "cubes"),
        ("1/2 n(n+1)", "triangular"),
        ("n*(3n-1)/2", "pentagonal"),
        ("n!", "factorials"),
        ("n n", "squares"),
        ("3^(n-1)", "powers:3"),
        ("(phi^n - (1-phi)^n)/sqrt(5)", "fibonacci"),
        ("rec:1,1:1,2", "fibonacci"),
        ("rec:1,1:1,2,3,4", "lucas"),
        ("rec:2,1:1,2", "pell"),
        ("rec:3,-3,1:1,4,9", "squares"),
        ("rec:4,−6,4,−1:-1,0,1,8,27", "cubes"),
    ] {
        let [typed, named] = [text, name].map(game);
        assert_eq!(game(typed.name()), typed);
        let top = u64::MAX - (1 << 44);
        for range in [0..100_000_000, 10u64.pow(18)..10u64.pow(18) + (1 << 42), top..u64::MAX] {
            assert_eq!(typed.moves(range.clone()), named.moves(range.clone()), "{text}");
            typed.require_ascending_moves(range).unwrap();
        }
        if named.most_moves_under(u64::MAX) < 100 {
            assert_eq!(typed.moves(0..u64::MAX), named.moves(0..u64::MAX), "{text}");
        }
        assert_eq!(
            typed.time_exponent(Track::Cold) == 1.0,
            named.time_exponent(Track::Cold) == 1.0,
            "{text}"
        );
    }
}

/// Floats misplace some of these.
#[test]
fn floors_of_roots_are_exact_past_the_reach_of_floats() {
    let first = 7_000_000_000_000_000_000u128;
    let floors = (first..first + 500).map(|n| (2 * n * n).isqrt() as u64);
    let expected: Vec<u64> = floors.collect();
    assert_eq!(game("floor(n*sqrt(2))").moves(expected[0]..expected[499] + 1), expected);
}

#[test]
fn a_bad_formula_is_refused_with_its_cause() {
    for (text, cause) in [
        ("n/2", "is not a whole number at n = 1"),
        ("(n^2+1)/2", "is not a whole number at n = 2"),
        ("n*sqrt(2)", "is not a whole number at n = 1"),
        ("100-n", "descends at n = 2, from 99 to 98"),
        ("n*(2e7-n)", "descends at n = 1"),
        ("rec:-1,1:1,5", "descends at n = 3"),
        ("n-n+5", "stays constant at 5"),
        ("rec:1:7", "stays constant at 7"),
        ("floor(9-9/n)", "stays constant at 8"),
        ("-n", "no value of 1 or more"),
        ("rec:2:-1", "no value of 1 or more"),
        ("2^(64+n)", "overflows at n = 1"),
        ("n^1000000", "overflows, with a number of more than 65536 bits at n = 2"),
        ("n+9^(9^9)", "overflows"),
        ("floor(sqrt(n))", "takes too long"),
        ("floor(1.001^n)", "takes too long"),
        ("n^2+floor(1/(n-9)^2)", "divides by 0 at n = 9"),
        ("floor(n*(sqrt(2)+sqrt(3)))", "more than one square root"),
        ("floor(n^(4/3))", "multiple of 1/2"),
        ("(n-2)!", "factorial"),
        ("n^", "ends where it needs an exponent"),
        ("n+x", "'x' at place 3"),
        ("1,n^2", "comma"),
        ("2^2^n", "needs brackets"),
        ("k^2", "formula in n"),
        ("rec:1,1", "no first terms"),
        ("rec:1,1:1", "fewer first terms"),
    ] {
        let error = text.parse::<Game>().expect_err(text);
        assert!(error.to_string().contains(cause), "{text}: {error}");
        assert_eq!(error.kind(), ErrorKind::Input);
    }
}

/// The dip is at one `n`, which no sample meets.
#[test]
fn a_fault_that_the_survey_misses_ends_the_run_that_reaches_it() {
    for (dip, cause) in
        [("-9", "descends at n = 30000"), ("+1/2", "is not a whole number at n = 30000")]
    {
        let faulty = game(&format!("5n{dip}*floor(1/(1+(n-30000)^2))"));
        assert!(Run::new(faulty.clone()).to(100_000).in_memory().is_ok());
        let error = Run::new(faulty).to(200_000).in_memory().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_value_that_falls_back_under_the_bound_is_refused() {
    for (text, cause) in [
        ("n^2-5000^2*floor(n/5000)", "falls to 0 at n = 5000,"),
        (r"n^2-1e18*(1\(1+(n-1e9)^2))", "falls to 0 at n = 1000000000,"),
        ("n^2*(n-1e7)^2+5", "falls to 5 at n = 10000000,"),
        ("(n-1)*(1e40-n)+1", "at n = 10000000000000000000000000000000000000000,"),
        ("floor(n^2*(n-1e7)^2/3)+5", "falls to 5 at n = 10000000,"),
        ("2^n*(n-2000)^2+5", "falls to 5 at n = 2000,"),
        ("floor(n-n^2/1e40)", "cannot be shown"),
        // n^4 (70000 − n), and 2^n (300 − n).
        (
            "rec:6,-15,20,-15,6,-1:69999,1119968,5669757,17918976,43746875,90712224",
            "falls to 0 at n = 70000,",
        ),
        ("rec:4,-4:598,1192", "falls to 0 at n = 300,"),
        ("all-but:2|n^2-5000^2*floor(n/5000)", "falls to 0 at n = 5000,"),
    ] {
        let error = Run::new(game(text)).to(1_000_000).in_memory().expect_err(text);
        assert!(error.to_string().contains(cause), "{text}: {error}");
        assert_eq!(error.kind(), ErrorKind::Input);
    }
}

#[test]
fn formulas_that_never_fall_back_are_shown_not_to() {
    let texts = r"n^2+1 floor(n^1.5) floor(n*sqrt(2)) (phi^n-(1-phi)^n)/sqrt(5) n! 2^n-1 3n-2
        floor(n/2)+1 n+floor(sqrt(n)+1/2) floor(n^2/4) 3n+(-1)^n floor(1.1^n) 2^(2^n) n+1e15 n^n
        floor(n*sqrt(8)-n*sqrt(2)) floor(n^1.5)-n 3^n-2^n 2^n-n^2+n*n n!-n (2n)!/(n!(n+1)!) n^100
        floor(2^n/n) floor(n^2/(n+1)) 1e9*floor(n/1e9)+n n^2-3*floor(n^2/3)+5n 3n-n%2 7n\2
        C(n+3,4) C(n+3,n) C(2n,n) floor(n*phi^2)-floor(n*phi) n^2+n*(-1)^n+n floor(n*sqrt(n))
        2^floor(n/2) (n+1)!-n! n^2+n^2%(n+1) ceil(sqrt(2n^2+1)) floor((n+1)^2/3)-floor(n^2/3)+n
        rec:1,1:1,2 rec:3,-1:1,3 rec:3,-3,1:1,4,9 rec:2,0,-2,1:0,1,2,4 rec:2,1,-2,-1:1,2,5,10
        rec:1,1,0,-1,-1,1:1,1,2,3,4,5 rec:0,1,1:1,1,1 rec:1,0,1,-1,0:9,9,9,10,11,15,16";
    for text in texts.split_whitespace() {
        for end in [1, 1000, 1 << 15, 1 << 40, crate::MAX_BOUND] {
            game(text).require_no_late_move(end).unwrap_or_else(|error| panic!("{end}: {error}"));
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn a_polynomial_and_its_recurrence_have_its_values_in_any_range(
        coefficients in [-40..40i64, 0..9i64, 1..4i64],
        start in 0..1u64 << 40,
    ) {
        let [a, b, c] = coefficients;
        let value = |n: i64| a + b * n + c * n * n;
        let formula = game(&format!("{a} + {b}n + {c}*n^2"));
        let recurrence = game(&format!("rec:3,-3,1:{}", joined([1, 2, 3].map(value), ",")));
        for range in [0..5000, start..start + 50_000_000] {
            let values = (1..).map(value).filter_map(|value| u64::try_from(value).ok());
            let from_start = values.skip_while(|&value| value < range.start.max(1));
            let expected: Vec<u64> = from_start.take_while(|&value| value < range.end).collect();
            prop_assert_eq!(&formula.moves(range.clone()), &expected);
            prop_assert_eq!(&recurrence.moves(range), &expected);
        }
    }

    #[test]
    fn a_recurrence_has_every_term_under_two_to_the_64(mut coefficients in vec(0..4u128, 2..6)) {
        coefficients[0] += 1;
        coefficients[1] += 1;
        let mut terms: Vec<u128> = (1..=coefficients.len() as u128).collect();
        let typed = game(&format!("rec:{}:{}", joined(&coefficients, ","), joined(&terms, ",")));
        while terms[terms.len() - 1] < 1 << 64 {
            terms.push(coefficients.iter().zip(terms.iter().rev()).map(|(c, term)| c * term).sum());
        }
        let expected: Vec<u64> = terms.iter().map_while(|&term| term.try_into().ok()).collect();
        prop_assert_eq!(typed.moves(0..u64::MAX), expected);
    }
}
