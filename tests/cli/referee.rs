//! Checking someone else's results, and handing in one's own.

use super::Desk;
use coldheap::reference::nim_values;
use serde_json::json;
use std::fs::write;

const RESULTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/results");

/// The first rows of the table that the first release published for the Fibonacci game.
const TABLE: &str = "\
bound,terms,odd_terms,digest,nim_digest
1,0,0,5fafccf9066a7736a1d495f5761dc1e6,ae00a979c55c6fbcb7090eece704a932
2,0,0,5560c556437c66c8967c139f37260b45,47fd87bd38918f9bf530a3541521384c
5,1,0,02b8382705c7e50757ccdbaa125f2160,26f982bf51995d4b386926edb44c915c
";

#[test]
fn the_published_tables_are_proved_on_the_spot() {
    // A packaged crate has no results.
    let records =
        std::fs::read_dir(RESULTS).into_iter().flatten().map(|entry| entry.unwrap().path());
    for record in records.filter(|record| record.join("digests.csv").exists()) {
        let game = record.file_name().unwrap().to_str().unwrap().trim_end_matches("-nim");
        let desk = Desk::new();
        std::fs::copy(record.join("digests.csv"), desk.path("t.csv")).unwrap();
        let found = desk.json(&format!("check digests t.csv --game {game} --to 123456"));
        assert_eq!((&found["agreeing"], &found["bound"]), (&json!(16), &json!(100_000)), "{game}");
        assert_eq!(
            (&found["verdict"], &found["nim_digests_unchecked"]),
            (&json!("proved"), &json!(0))
        );
    }
}

#[test]
fn a_table_is_written_and_each_wrong_cell_is_named() {
    let desk = Desk::new();
    assert_eq!(desk.text("info --nim --to 5 --table"), TABLE);
    for (right, wrong, line, column) in [
        ("5,1,0", "5,2,0", 4, "terms"),
        ("2,0,0", "2,0,1", 3, "odd_terms"),
        ("5faf", "5fae", 2, "digest"),
        ("915c", "915d", 4, "nim_digest"),
    ] {
        write(desk.path("t.csv"), TABLE.replace(right, wrong)).unwrap();
        let found = desk.json_with(1, "check digests t.csv --to 5");
        let mismatch = &found["first_mismatch"];
        assert_eq!((&mismatch["line"], &mismatch["column"]), (&json!(line), &json!(column)));
        assert_eq!(found["agreeing"], line - 2);
    }
}

#[test]
fn the_claim_covers_only_what_a_store_reaches() {
    let desk = Desk::new();
    write(desk.path("t.csv"), TABLE).unwrap();
    desk.says(2, "check digests t.csv", "--to");
    desk.expect(4, "check digests t.csv --to 0");
    desk.text("run --to 3 --store s");
    let found = desk.json_with(4, "check digests t.csv --store s");
    assert_eq!((&found["rows"], &found["nim_digests_unchecked"]), (&json!(3), &json!(2)));
    desk.text("run --nim --to 3 --store s");
    let found = desk.json("check digests t.csv --store s");
    assert!(found["claim"].as_str().unwrap().ends_with("of the game fibonacci, up to heap 2"));
    desk.says(0, "check digests t.csv --store s", "`coldheap verify --store s` proves it");
    desk.says(2, "check digests t.csv --store s --to 5", "run --nim --to 5");
    desk.expect(1, "check digests t.csv --game squares --to 5");

    // The nim-values of this table end sooner than its cold heaps.
    desk.text("run --to 1e5 --store s");
    write(desk.path("t.csv"), desk.text("info --table --store s")).unwrap();
    assert!(desk.read("t.csv").contains("\n3,0,0,"));
    for source in ["--store s", "--store s --to 1e5", "--to 1e5"] {
        assert_eq!(desk.json(&format!("check digests t.csv {source}"))["agreeing"], 17);
    }
}

#[test]
fn a_table_is_read_as_people_save_it_or_refused_with_the_cause() {
    let desk = Desk::new();
    let check = |code, bytes: &[u8]| {
        write(desk.path("t.csv"), bytes).unwrap();
        desk.expect(code, "check digests t.csv --to 5 --json")
    };
    let clean = check(0, TABLE.as_bytes()).stdout;
    let each_line = |change: &dyn Fn(&str) -> String| TABLE.lines().map(change).collect::<String>();
    for saved in [
        format!("\u{feff}{}", TABLE.replace('\n', "\r\n").replace(',', ";")),
        TABLE.replace('\n', "\r").replace(',', "\t").to_uppercase(),
        format!("Table 1\n# from the paper\n\n{},,,,\n", TABLE.replace(',', ", ")),
        each_line(&|line| format!("\"{}\"\n", line.replace(',', "\",\""))),
        each_line(&|line| format!("| {} |\n|---|---|\n", line.replace(',', " | "))),
        each_line(&|line| format!("{},remark\n", Vec::from_iter(line.rsplit(',')).join(","))),
    ] {
        assert_eq!(check(0, saved.as_bytes()).stdout, clean, "{saved}");
    }
    let utf_16: Vec<u8> =
        format!("\u{feff}{TABLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(check(0, &utf_16).stdout, clean);

    for (saved, cause) in [
        (&TABLE[..TABLE.len() - 9], "line 4: '26f982bf51995d4b386926ed' is no digest"),
        (&TABLE[..TABLE.len() - 67], "lacks a bound or a digest"),
        (&TABLE.replace("\n5,", "\n1.23457E+11,"), "rounded"),
        (&TABLE.replace("\n5,", "\n5,000,"), "more cells"),
        (&TABLE.replace("\n5,", "\n#N/A,"), "'#N/A' is not a number"),
        (&TABLE.replace("odd_terms", "terms"), "two columns"),
        (TABLE.split_once('\n').unwrap().1, "header"),
        (TABLE.split_once('\n').unwrap().0, "no rows"),
    ] {
        let message = String::from_utf8(check(2, saved.as_bytes()).stderr).unwrap();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_range_is_verified_whole_or_in_shards() {
    let desk = Desk::new();
    desk.text("run --to 2e7");
    desk.text("run --nim --to 1e5");
    let checked = |range: &str| {
        let found = desk.json(&format!("verify {range}"));
        json!([found["heaps_checked"], found["nim_heaps_checked"], found["complete"]])
    };
    assert_eq!(checked("--from 99991 --to 100010"), json!([20, 10, false]));
    assert_eq!(checked("--from 100001"), json!([19_900_000, 0, false]));
    assert_eq!(checked("--from 0 --to 2e7"), json!([20_000_001, 100_001, true]));
    assert!(!desk.text("verify --to 1000").contains("digest"));
    desk.says(2, "verify --to 3e7", "run --to 3e7");
    desk.says(2, "verify --from 3e7", "run --to 3e7");
    desk.says(2, "verify --from 7 --to 6", "lower --from");

    let range = "verify --from 12345 --to 1.5e7";
    for index in 0..2 {
        write(
            desk.path(&format!("{index}.json")),
            desk.text(&format!("{range} --shard {index}/2")),
        )
        .unwrap();
    }
    assert_eq!(desk.json("merge 0.json 1.json"), desk.json(range));
}

#[test]
fn a_nim_value_is_explained_by_a_move_to_each_lower_one() {
    let desk = Desk::new();
    for (game, heap) in
        [("fibonacci", 144), ("squares", 2345), ("2,5,7", 19), ("all-but:2,3", 57), ("1", 4)]
    {
        let moves = game.parse::<coldheap::Game>().unwrap().moves(0..heap as u64 + 1);
        let values = nim_values(&moves, heap);
        let witness = |value| {
            let amount =
                moves.iter().find(|&&amount| values[heap - amount as usize] == value).unwrap();
            json!({"value": value, "move": amount, "leaves": heap as u64 - amount})
        };
        let expected = json!({"answer": values[heap], "witnesses": Vec::from_iter((0..values[heap]).map(witness))});
        assert_eq!(desk.json(&format!("query value {heap} --game {game} --explain")), expected);
    }
    let sunk = desk.json("query value 1 --game 2,5 --play sink --explain");
    assert_eq!(sunk["witnesses"], json!([{"value": 0, "move": 2, "leaves": -1}]));
    desk.says(2, "query value 1e18 --game all-but:2,3 --explain", "past the limit");
}

#[test]
fn the_record_gaps_are_those_among_all_gaps() {
    let desk = Desk::new();
    for game in ["fibonacci", "squares"] {
        let values = |what: &str| -> Vec<u64> {
            serde_json::from_value(
                desk.json(&format!("export {what} --game {game}"))["values"].take(),
            )
            .unwrap()
        };
        let (mut gaps, mut ends) = (Vec::new(), Vec::new());
        for (gap, term) in values("gaps --to 1e6").into_iter().zip(values("cold --to 1e6")) {
            if Some(&gap) > gaps.last() {
                gaps.push(gap);
                ends.push(term);
            }
        }
        assert_eq!(values("record-gaps --to 1e6"), gaps);
        assert_eq!(values(&format!("record-gap-ends --terms {}", ends.len())), ends);
        let later =
            desk.text(&format!("export record-gaps --game {game} --from {} --terms 1", ends[2]));
        assert_eq!(later, format!("3 {}\n", gaps[2]));
    }
    desk.says(2, "export record-gaps --to 100 --terms 9", "raise --to");
    desk.says(2, "export record-gaps --to 100 --play misere", "normal play");
    desk.says(2, "export record-gaps --game 2,5,7 --terms 5", "periodic, which leaves only 4");
    desk.text("export record-gaps --to 100 -o b.txt");
    desk.says(2, "check bfile b.txt --sequence record-gaps", "compare the two files");
    desk.text("run --to 100");
    desk.says(2, "export record-gaps --from 101", "lies past");
}

#[test]
fn a_draft_has_its_bound_its_keywords_and_its_entry() {
    let desk = Desk::new();
    let draft = |arguments: &str| desk.text(&format!("export {arguments} --format oeis"));
    for (arguments, has, lacks) in [
        ("records --to 1e5", ["as A019307.", "> 10^5, if it exists.", "nonn,more\n"], "fini"),
        (
            "cold --game squares --to 2^16",
            ["A030193, apart from heap 0", "to 2^16", "nonn\n"],
            "exists",
        ),
        (
            "cold --game squares --play misere --terms 5",
            ["as A224839.", "--play misere", "nonn\n"],
            "exists",
        ),
        (
            "cold --modulus 4 --residue 0 --to 30",
            ["4, 20, 24\n", "a(4) > 30, if", "more"],
            "A001581",
        ),
        (
            "records --game 2,5,7 --to 2e4",
            ["to 2*10^4", "OFFSET    0,2", "nonn,fini,full\n"],
            "exists",
        ),
        ("moves --game 2,5,7", ["2, 5, 7\n", "--game 2,5,7", "nonn,fini,full\n"], "ENTRY"),
        ("moves --game 2,5,7 --from 3", ["5, 7\n", "OFFSET    2,1", "nonn,fini\n"], "full"),
        (
            "cold --game 1,2 --from 5 --to 20",
            ["6, 9, 12, 15, 18\n", "up to a(6).", "nonn\n"],
            "exists",
        ),
        (
            "record-gaps --game 2,5,7 --to 99",
            ["1, 3, 6, 8\n", "Record gaps", "fini,full\n"],
            "exists",
        ),
        ("record-gaps --to 200", ["4, 6, 12\n", "up to 200", "more"], "exists"),
        ("record-gap-ends --to 200", ["4, 10, 150\n", "a(4) > 200, if", "more"], "ENTRY"),
        (
            "A002251 --terms 5",
            ["as A002251.", "coldheap export A002251 --terms 5\n", "nonn\n"],
            "--game",
        ),
    ] {
        let text = draft(arguments);
        assert!(has.iter().all(|part| text.contains(part)) && !text.contains(lacks), "{text}");
    }
}

#[test]
fn the_program_of_a_draft_gives_its_data_in_an_empty_folder() {
    let desk = Desk::new();
    write(desk.path("moves.txt"), "1\n4\n10\n").unwrap();
    desk.text("run --game 'n^2+1' --name mine --nim --to 3000 --store private");
    for arguments in [
        "records --store private",
        "record-gaps --store private",
        "heaps --value 9 --from 20 --terms 4 --store private",
        "where 'cold(h) and gap > 60' --store private",
        "hot --game file:moves.txt --play misere --modulus 3 --residue 1 --to 50",
    ] {
        let draft = desk.text(&format!("export {arguments} --format oeis"));
        let referee = Desk::new();
        let commands = draft.lines().filter_map(|line| line.strip_prefix("PROG      coldheap "));
        let printed = commands.map(|command| referee.text(command)).collect::<Vec<_>>().pop();
        assert_eq!(printed, Some(desk.text(&format!("export {arguments}"))), "{draft}");
        assert!(!draft.contains("private"), "{draft}");
    }
}
