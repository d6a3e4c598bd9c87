//! Games as researchers write them, their labels, and the ways to play them.

use super::Desk;
use serde_json::json;

#[test]
fn a_formula_has_a_store_like_any_named_game() {
    let desk = Desk::new();
    desk.text("run --game 'n * (3n - 1) / 2' --to 1e5 --nim --store p");
    let extended = desk.json("run --game 'N*(3N-1)/2' --to 3e5 --nim --store p");
    let named = desk.json("run --game pentagonal --to 3e5 --nim");
    assert_eq!(extended["game"], "n*(3n-1)/2");
    assert_eq!(
        [&extended["digest"], &extended["nim_digest"]],
        [&named["digest"], &named["nim_digest"]]
    );
    assert_eq!(named["name"], json!(null));
    desk.text("verify --store p");
    desk.says(2, "run --game pentagonal --store p", "holds the game n*(3n-1)/2");
    desk.says(0, "query cold 9 --game 'n^2-4'", "dropped its values at n = 1 to 2");
    assert_eq!(desk.json("info --game 2^30-1 --to 9")["game"], "1073741823");

    let stores = ["n^2", "n*2", "rec:2,1:1,2", "rec:2:1,1,2", "all-but:squares", "primes|1"]
        .map(|game| desk.json(&format!("run --game '{game}' --to 9"))["store"].clone());
    assert_eq!(stores[4], "all-but-squares.coldheap");
}

#[test]
fn a_file_in_a_union_or_a_complement_is_kept_and_warned_of() {
    let desk = Desk::new();
    std::fs::write(desk.path("few.txt"), "1\n4\n9\n").unwrap();
    for (number, game) in
        ["primes|file:few.txt", "file:few.txt|500", "all-but:file:few.txt"].iter().enumerate()
    {
        let run = desk.json(&format!("run --game '{game}' --to 100 --store s{number}"));
        let typed = game.replace("file:few.txt", "1,4,9");
        assert_eq!(
            desk.json(&format!("info --game '{typed}' --store s{number}"))["digest"],
            run["digest"]
        );
        desk.says(2, &format!("export cold --game '{game}' --to 9 -o few.txt"), "few.txt");
    }
    std::fs::remove_file(desk.path("few.txt")).unwrap();
    for number in 0..3 {
        desk.says(0, &format!("run --to 1e5 --store s{number}"), "past 9, the largest move listed");
    }
    std::fs::remove_file(desk.path("s0/moves.bin")).unwrap();
    desk.says(3, "info --store s0", "moves.bin is missing");
}

#[test]
fn a_label_names_the_store_and_is_shown_wherever_the_game_is() {
    let desk = Desk::new();
    let label = "<b>near</b> squares";
    let run = desk.json(&format!("run --game 'n^2+1' --name '{label}' --to 1e5"));
    assert_eq!([&run["name"], &run["store"]], [label, "b-near--b--squares.coldheap"]);
    assert_eq!(desk.json(&format!("run --name '{label}' --to 2e5"))["game"], "n^2+1");
    let store = "--store b-near--b--squares.coldheap";
    std::fs::remove_file(desk.path("b-near--b--squares.coldheap/cold.index")).unwrap();
    for command in [
        "repair",
        "info",
        "stats",
        "verify",
        "run --dry-run",
        "check density",
        "check equidistribution",
    ] {
        let output = desk.command(&format!("{command} {store}")).output().unwrap();
        assert!(String::from_utf8(output.stdout).unwrap().contains(label), "{command}");
    }
    for (command, file) in [("plot ratio", "plot.svg"), ("report", "report.html")] {
        desk.text(&format!("{command} {store} -o {file}"));
        assert!(desk.read(file).contains("&lt;b&gt;near") && !desk.read(file).contains("<b>near"));
    }
    desk.text(&format!("run {store} --name other"));
    assert_eq!(desk.json(&format!("info {store}"))["name"], "other");
    desk.text("run --game cubes --name squares --to 100");
    assert_eq!(desk.text("query term 2 --game squares"), "5\n");
    desk.says(2, "run --to 5 --name ''", "from 1 to 60 characters");
}

#[test]
fn a_label_alone_finds_only_the_store_that_has_exactly_that_label() {
    let desk = Desk::new();
    desk.text("run --game 'n^2+1' --name 'n^2+1' --to 1e4");
    desk.text("run --game cubes --to 100");
    let before = desk.snapshot();
    for command in [
        "run --to 1000",
        "query count 100",
        "info",
        "verify",
        "repair",
        "check density",
        "export moves --to 9",
    ] {
        desk.says(2, &format!("{command} --name squares"), "there is no store squares.coldheap");
        desk.says(2, &format!("{command} --name squares --store new"), "there is no store new");
        desk.says(2, &format!("{command} --name 'n*2+1'"), "has the label 'n^2+1', not 'n*2+1'");
        desk.says(2, &format!("{command} --name cubes"), "has no label");
    }
    assert!(desk.snapshot() == before);
    assert_eq!(desk.text("query count 1e4 --name 'n^2+1'"), "1966\n");

    // Nor does a label pass another game off as the default one.
    desk.text("run --game cubes --name fibonacci --to 100");
    for command in ["run --to 1000", "verify"] {
        desk.says(2, command, "holds the game cubes, not fibonacci");
    }
    assert_eq!(desk.text("export moves --to 9 --format data"), "1, 2, 3, 5, 8\n");
}

#[test]
fn a_formula_that_falls_back_is_refused_before_anything_is_made() {
    let desk = Desk::new();
    for command in ["query count 1e6", "run --to 1e6", "run --to max", "export moves --to 1e6"] {
        desk.says(2, &format!("{command} --game 'n^2-5000^2*floor(n/5000)'"), "to 0 at n = 5000");
    }
    assert_eq!(desk.path("").read_dir().unwrap().count(), 0);

    // This one falls to 1,000,000, so its checkpoints may reach nearly that far.
    let game = "--game 'n^2-(1e12-1e6)*floor(1/(1+(n-1e6)^2))' --store s";
    desk.text(&format!("run {game} --to 1e5"));
    desk.says(2, &format!("run {game} --to max --time-limit 1"), "falls to 1000000");
    assert!(desk.json("info --store s")["bound"].as_u64() < Some(1_000_000));
}

#[test]
fn far_heaps_of_small_games_are_answered() {
    let desk = Desk::new();
    assert_eq!(desk.text("query cold 1e12 --game all-but:1e12"), "cold\n");
    assert_eq!(desk.text("query count 1e18 --game all-but:3,1e12,1e12+3"), "2\n");
    assert_eq!(desk.text("query term 2 --game all-but:1e12,2e12 --play misere"), "1000000000001\n");
    // The period is 56,520,901, from heap 0 on.
    let game = "--game 100,400,1201,1601";
    let within_a_period = 10u64.pow(18) % 56_520_901;
    let sieved = desk.text(&format!("query cold {within_a_period} {game}"));
    assert_eq!(desk.text(&format!("query cold 1e18 {game}")), sieved);
    desk.says(2, "export moves --game 'all-but:floor(n/2)+1' --to 30", "has no move");
}

#[test]
fn misere_and_hot_heaps_are_the_published_ones() {
    let desk = Desk::new();
    for (entry, same, first) in [
        (
            "A224839",
            "cold --game squares --play misere",
            "1, 3, 6, 8, 11, 13, 16, 18, 21, 23, 35, 40",
        ),
        ("A227691", "hot --game primes", "2, 3, 4, 5, 6, 7, 8, 11, 12, 13, 14, 15"),
        ("A227763", "hot --game primes --play misere", "1, 4, 5, 6, 7, 8, 9, 10, 13, 14, 15, 16"),
        (
            "A227764",
            "cold --game primes --play Misère",
            "2, 3, 11, 12, 27, 36, 37, 51, 57, 87, 93, 102",
        ),
    ] {
        assert_eq!(
            desk.text(&format!("export {entry} --terms 12 --format data")).trim_end(),
            first
        );
        desk.text(&format!("export {same} --terms 300 -o {entry}.txt"));
        assert_eq!(desk.json(&format!("check bfile {entry}.txt"))["verdict"], "proved");
    }
    desk.expect(1, "check bfile A224839.txt --sequence cold --game squares");
    desk.text("run --game squares --to 1000");
    desk.says(0, "query term 11 --game squares --play misere", "using the store");
    assert!(desk.text("query move 1 --game primes --play misere").contains("has won"));
}

#[test]
fn a_play_is_refused_where_it_has_no_meaning() {
    let desk = Desk::new();
    for (line, cause) in [
        ("query value 5 --play misere", "outcomes only"),
        ("query move 5 6 --game 2,5 --play seed:01", "outcomes only"),
        ("periods --max-move 5 --nim --play misere", "outcomes only"),
        ("query cold 5 --play sink", "finite sets"),
        ("query term 0 --play misere", "no term 0"),
        ("query cold 5 --game 2 --play seed:012", "is no seed"),
        ("export A224839 --terms 5 --play normal", "leave out --play"),
        ("export cold --game 2,5 --play sink", "give a bound"),
        ("export odd --game 1 --play sink --terms 1", "leaves none"),
        ("run --to 5 --play misere", "only query, export"),
        ("check density --game 2,5 --play sink", "--play"),
    ] {
        desk.says(2, line, cause);
    }
}

#[test]
fn finite_sets_and_all_but_games_answer_at_any_size() {
    let desk = Desk::new();
    for (question, answer) in [
        ("cold 1e18 --game 1,3,4", "hot"),
        ("value 1e18 --game 1,3,4", "1"),
        ("count 7e17 --game 1,3,4", "200000000000000000"),
        ("term 2e17 --game 1,3,4", "700000000000000000"),
        ("move 1e18 --game 1,3,4", "take 1 from 1000000000000000000, leaving 999999999999999999"),
        ("cold 1e18 --game 1,3,4 --play misere", "cold"),
        ("move 3 --game 2,5 --play sink", "take 5 from 3, leaving -2"),
        // Heaps 2k and 2k + 1 have the value k.
        ("value 1e18 --game all-but:1", "500000000000000000"),
        (
            "move 1e18 10 --game all-but:1",
            "take 999999999999999989 from 1000000000000000000, leaving 11",
        ),
    ] {
        assert_eq!(desk.text(&format!("query {question}")).trim_end(), answer, "{question}");
    }
    assert_eq!(
        desk.text("export cold --game 1,3,4 --from 7e17 --terms 1"),
        "200000000000000000 700000000000000000\n"
    );
    desk.says(2, "query term 2 --game all-but:squares", "up to 1000000000 fall short");
    desk.says(2, "query term 2 --game all-but:1", "has only 1");
    desk.says(2, "export cold --terms 2 --game all-but:1", "only 1");

    let density = desk.json("check density --game 2,5,7");
    assert_eq!(density["verdict"], "proved");
    assert!(density["claim"].as_str().unwrap().ends_with("density 3/11"));
    let shown = desk.json("check period --game 1,3,4 --nim --show");
    assert_eq!(
        [&shown["period_values"], &shown["saltus"]],
        [&json!([0, 1, 0, 1, 2, 3, 2]), &json!(0)]
    );
    let rising = desk.json("check period --game all-but:2,3 --nim");
    assert_eq!([&rising["period"], &rising["saltus"]], [4, 2]);
}

/// Althöfer and Bültermann, "Superlinear period lengths in some subtraction games", 1995.
#[test]
fn a_family_has_its_published_periods() {
    let desk = Desk::new();
    let scan = desk.json("periods --family 'n,4n,12n+1,16n+1' --n 1..26");
    let periods =
        scan["rows"].as_array().unwrap().iter().map(|row| row["period"].as_u64().unwrap());
    assert!(periods.eq((1..=26).map(|n| 56 * n * n * n + 52 * n * n + 9 * n + 1)));
    assert!(desk.text("periods --family '{1..n, 3n}' --n 3").contains("\n1 2 3 9,"));
    desk.says(2, "periods --family 'n-1,2n' --n 1..3", "has the move 0 at n = 1");
    desk.says(2, "periods --family '1 n n+1' --n 2", "commas between moves");
    desk.says(2, "periods --family 'n/2' --n 2,3", "not a whole number at n = 3");
}

#[test]
fn stops_are_written_as_fractions() {
    let desk = Desk::new();
    assert_eq!(
        desk.text("partizan golden-nugget --to 3 --stops"),
        "0 P 0 0\n1 L 1 1\n2 N 1 0\n3 L 1/2 1/2\n"
    );
    let rows = desk.json("partizan --left 9 --right 1 --to 2 --stops");
    assert_eq!(rows["outcomes"][2], json!([2, "R", "-2", "-2"]));
}
