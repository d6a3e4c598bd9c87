//! `check plouffe`, `gf` and `recurrence`.

use super::Desk;
use serde_json::json;

#[test]
fn plouffe_fails_at_term_28() {
    let desk = Desk::new();
    let found = desk.json_with(1, "check plouffe");
    assert_eq!(
        found["first_mismatch"],
        json!({"index": 28, "claimed": 144, "actual": 150, "power": 27})
    );
    assert_eq!(found["witness"], json!({"kind": "hot", "heap": 144, "move": 144, "leaves": 0}));
    assert_eq!(desk.json("check plouffe --terms 27")["verdict"], "supported");
    desk.expect(1, "check plouffe --to 144");
    desk.expect(4, "check plouffe --to 0");
    desk.says(2, "check plouffe --game squares", "leave out --game");
}

#[test]
fn a_later_coefficient_that_can_be_no_term_refutes_a_series() {
    let desk = Desk::new();
    for (arguments, index, witness) in [
        ("'2z/(1-z)' --game all-but:2", 2, "repeated"),
        ("'4+10z+7z^2' --to 13", 3, "hot"),
        ("'4+10z-14z^2' --to 13", 3, "not_a_heap"),
        ("'4+10z+29/2*z^2' --to 13", 3, "not_a_heap"),
        ("'4+10z' --to 13", 3, "repeated"),
        ("'4+10z+20z^2+15z^3' --to 13", 4, "descends"),
        ("'-4' --to 3", 1, "not_a_heap"),
    ] {
        let found = desk.json_with(1, &format!("check gf {arguments}"));
        assert_eq!(
            [&found["first_mismatch"]["index"], &found["witness"]["kind"]],
            [&json!(index), &json!(witness)],
            "{arguments}"
        );
    }
    // This game has no term but 2.
    assert_eq!(desk.json("check gf 2z --game all-but:2")["verdict"], "supported");
}

#[test]
fn a_series_is_found_in_the_programs_of_an_oeis_entry() {
    let desk = Desk::new();
    for line in [
        "%p A008586 A008586:=4*z/(z-1)**2; # a remark",
        r"%o A008586 (PARI) concat(0, Vec(4*x/(1-x)^2 + O(x^50))) \\ _Author_, Jan 01 2020",
        "concat([0], Vec(4*x/(1-x)^2 + O(x^n)))",
        "[4*z/(1-z)^2, ogf]",
    ] {
        assert_eq!(
            desk.json(&format!("check gf '{line}' --game 1..3"))["verdict"],
            "proved",
            "{line}"
        );
    }
}

#[test]
fn a_series_is_aligned_then_proved_or_refuted() {
    let desk = Desk::new();
    for (start, text) in ["4/(1-z)^2", "-4x/(x-1)(1-x)", "G.f.: 4*x^2/(1-x)^2."].iter().enumerate()
    {
        let found = desk.json(&format!("check gf '{text}' --game 1..3"));
        assert_eq!((&found["verdict"], &found["starts_at"]), (&json!("proved"), &json!(start)));
    }
    for (text, kind) in [("4+9z", "skipped"), ("4+4z", "repeated"), ("4+z/2", "not_a_heap")] {
        assert_eq!(
            desk.json_with(1, &format!("check gf {text} --game 1..3"))["witness"]["kind"],
            kind
        );
    }
    let late = "check gf '4/(1-z)^2 + z^500' --game 1..3";
    assert_eq!(desk.json(&format!("{late} --terms 500"))["verdict"], "supported");
    assert_eq!(desk.json_with(1, late)["first_mismatch"]["index"], 501);
    desk.says(2, "check gf 1/z", "pole");
}

#[test]
fn a_pasted_formula_is_found_in_its_line() {
    let desk = Desk::new();
    let check = |text: &str| format!("check gf {} --game 1..3", shlex::try_quote(text).unwrap());
    for text in [
        "G.f.: 4*x/(1-x)^2. - _Author_, Jan 01 2020",
        "G.f.: 4*x/(1-x)^2. - A. Author, Jan 01 2020",
        "%F A008586 G.f.: 4*x/(1-x)^2.",
        "A008586:=4*z/(z-1)**2; # a remark",
        r"\frac{4x}{(1-x)^2}",
        r"$A(q) = \frac{1}{2} \cdot \dfrac{8q}{\left(1-q\right)^{2}}$",
        "CoefficientList[Series[4 x/(1 - x)^2, {x, 0, 20}], x]",
        "series(4*x/(1-x)^2, x, 20);",
        "Vec(4*x/(1-x)^2 + O(x^100))",
        r"(PARI) my(x='x+O('x^30)); Vec(4*x/(1-x)^2) \\ a remark",
        "4*t/(1-t)^2",
    ] {
        assert_eq!(desk.json(&check(text))["verdict"], "proved", "{text}");
    }
    for text in [
        "E.g.f.: 4*x/(1-x)^2",
        "4*x/(1-x)^2. - x",
        "4*n",
        "Series[4 x/(1 - x)^2, {x, 2, 20}]",
        "Vec(4*x + 8*x^2 + O(x^3))",
    ] {
        desk.says(2, &check(text), "of the expression");
    }
}

#[test]
fn a_factor_after_a_fraction_is_never_misread() {
    let desk = Desk::new();
    for (unclear, clear) in [
        ("5/2 x/(1-x)^2 - 1/2 x/(1-x^2)", "5/2*x/(1-x)^2 - 1/2*x/(1-x^2)"),
        ("1/2 (4 + 6 x)/((1+x)(1-x)^2)", "1/2*(4 + 6 x)/((1+x)(1-x)^2)"),
        ("1/2 (4 + 6 x)/(1+x)(1-x)^2", "(4 + 6 x)/2(1+x)(1-x)^2"),
        ("1/(1+x)/(1-x)^2 (2 + 3x)", "1/(1+x)/(1-x)^2 * (2 + 3x)"),
    ] {
        let check = |text| format!("check gf '{text}' --game 1,4");
        desk.says(2, &check(unclear), "ambiguous: a/b c as a/(b*c) gives");
        desk.says(2, &check(unclear), "2, 5, 7, 10");
        assert_eq!(desk.json(&check(clear))["verdict"], "proved");
    }
    assert_eq!(desk.json("check gf '8/2(1-z)^2' --game 1..3")["verdict"], "proved");
}

#[test]
fn recurrences_are_found_or_ruled_out() {
    let desk = Desk::new();
    let found = desk.json("check recurrence --terms 27");
    assert_eq!(found["recurrence"], "a(n) = a(n-1) + a(n-7) - a(n-8)");
    assert_eq!(
        found["generating_function"],
        desk.json_with(1, "check plouffe")["generating_function"]
    );
    assert_eq!(desk.json_with(1, "check recurrence")["verdict"], "refuted");
    assert_eq!(desk.json_with(1, "check recurrence --max-order 8")["refuted_by_terms"], 28);
    desk.expect(4, "check recurrence --terms 10");
    desk.says(2, "check recurrence --max-order 1e9", "--max-order");
    for game in ["2,5,7", "1,8,22,23", "2,4,7", "100"] {
        let found = desk.json(&format!("check recurrence --game {game}"));
        assert_eq!(found["verdict"], "proved");
        let again = format!("check gf {} --game {game}", found["generating_function"]);
        assert_eq!(desk.json(&again)["verdict"], "proved");
    }
}
