//! Families with several parameters, proved periods of endless games, and written rules.

use crate::Desk;
use serde_json::json;

#[test]
fn the_periods_of_a_family_have_a_column_for_each_parameter() {
    let (desk, family) = (Desk::new(), "periods --family 'a,b,a+b' --for a=1..3 --for b=a+1..4");
    let csv = desk.text(family);
    assert!(
        csv.starts_with("set,preperiod,period,status,a,b\n1 2 3,0,4,proved,1,2\n")
            && csv.lines().count() == 7,
        "{csv}"
    );
    for shard in 0..2 {
        std::fs::write(
            desk.path(&format!("{shard}.json")),
            desk.text(&format!("{family} --shard {shard}/2")),
        )
        .unwrap();
    }
    assert_eq!(desk.text("merge 0.json 1.json"), csv);
    desk.says(2, "periods --family a,b --for a=1..1e5 --for b=a..1e9", "limit of 1e6");
    desk.says(2, "periods --family a,b --for a=1..5", "--for b=1..20");
}

#[test]
fn a_family_is_run_and_compared() {
    let desk = Desk::new();
    let run =
        desk.json("run --family rec:1,1:a,b --for a=1..2 --for b=a+1..3 --dir d --to 1e5 --nim");
    let games = run["games"].as_array().unwrap();
    assert_eq!(
        json!(Vec::from_iter(games.iter().map(|game| [&game["game"], &game["b"]]))),
        json!([["rec:1,1:1,2", 2], ["rec:1,1:1,3", 3], ["rec:1,1:2,3", 3]])
    );
    let compared = &desk
        .json(&format!("compare '{}' --from 1000", games[0]["store"].as_str().unwrap()))["games"]
        [0];
    let stats = desk.json("stats --from 1000 --to 1e5 --nim");
    for key in ["terms", "odd_terms", "density", "odd_share"] {
        assert_eq!(compared[key], stats[key], "{key}");
    }
    assert_eq!(
        compared["largest_nim_value"],
        stats["nim"].as_array().unwrap().last().unwrap()["value"]
    );
    desk.says(2, "run --family a,b --for a=1..200 --for b=1..200 --to 9", "10,000");
    desk.says(2, "run --family squares --for a=1..2 --to 9", "does not have the parameter a");
}

#[test]
fn a_proved_period_answers_for_every_heap() {
    let desk = Desk::new();
    for (question, answer) in [
        ("cold 1e18 --game lucas", "cold"),
        ("term 1e17 --game lucas --play misere", "499999999999999996"),
        ("move 10^18-2 --game lucas", "take 3 from 999999999999999998, leaving 999999999999999995"),
        ("move 10^18-1 --game 2n", "take 999999999999999998 from 999999999999999999, leaving 1"),
        ("value 10^18-1 --game 'primes|1'", "3"),
    ] {
        assert_eq!(desk.text(&format!("query {question}")).trim(), answer);
    }
    assert_eq!(desk.json("check density --game lucas")["exact_density"]["denominator"], 5);
    assert_eq!(desk.json_with(4, "check period --game 'lucas|5e17'")["verdict"], "undecided");
    desk.says(2, "export odd --game 2n-1 --terms 1", "period 2");
    desk.text("run --game lucas --to 100");
    assert_eq!(desk.json("compare lucas.coldheap")["games"][0]["period"], 5);
}

#[test]
fn two_heaps_are_asked_about_and_written_rules_are_solved() {
    let desk = Desk::new();
    assert_eq!(
        desk.json("query move 10 20 --game wythoff")["answer"],
        json!({"heaps": [10, 20], "move": [0, 14], "leaves": [10, 6]})
    );
    assert_eq!(desk.text("query cold 1e18 618033988749894848 --game wythoff"), "cold\n");
    assert_eq!(desk.text("query cold 3 1 --game maharaja"), "cold\n");
    desk.says(2, "query cold 3 --game wythoff", "two heaps");
    desk.says(2, "query cold 3 5", "one heap");
    assert_eq!(
        desk.text("positions '(t,0)|(0,t)|(t,t)' --to 2 --format csv"),
        "x,y\n0,0\n1,2\n2,1\n"
    );
    desk.says(2, "positions '(t,t,t)' --to 1e6 --memory 1G", "--memory");

    let said = desk.json("pairs wythoff --to 1e4 --plot a.csv --slope");
    let csv = desk.read("a.csv");
    let mut distances =
        csv.lines().skip(1).map(|row| row.rsplit(',').next().unwrap().parse::<f64>().unwrap());
    assert!(said["points"].as_u64() > Some(1000) && distances.all(|it| (0.0..0.62).contains(&it)));
}
