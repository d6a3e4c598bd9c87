//! `check bfile`.

use super::Desk;
use serde_json::{Value, json};

fn check(code: i32, name: &str, text: &str, options: &str) -> Value {
    let desk = Desk::new();
    std::fs::write(desk.path(name), text).unwrap();
    desk.json_with(code, &format!("check bfile {name} {options}"))
}

#[test]
fn every_export_passes_strictly() {
    let desk = Desk::new();
    for sequence in ["cold", "odd", "gaps", "nim", "heaps --value 4", "A030193"] {
        desk.text(&format!("export {sequence} --to 3e6 -o ours.txt"));
        let found = desk.json(&format!("check bfile ours.txt --strict --sequence {sequence}"));
        assert_eq!(found["verdict"], "proved", "{sequence}");
    }
    desk.text("export A297963 --to 1e4 -o b297963.txt");
    assert_eq!(desk.json("check bfile b297963.txt")["game"], "squares");
    desk.says(2, "check bfile b297963.txt --game cubes", "leave out --game");
}

#[test]
fn a_mismatch_has_its_line_and_witness() {
    let mismatch = |text, options| check(1, "b.txt", text, options)["first_mismatch"].clone();
    let witness = |text, options| check(1, "b.txt", text, options)["witness"].clone();
    let text = "# mine\n1 4\n2 10\n3 13\n";
    assert_eq!(mismatch(text, ""), json!({"index": 3, "claimed": 13, "actual": 14, "line": 4}));
    assert_eq!(witness(text, ""), json!({"kind": "hot", "heap": 13, "move": 3, "leaves": 10}));
    assert_eq!(witness("1 4\n2 10\n3 20\n", ""), json!({"kind": "skipped", "heap": 14}));
    assert_eq!(witness("0 0\n1 1\n2 2\n3 1\n", "--sequence nim")["move"], 2);
    assert_eq!(mismatch("1 4\n2 -6\n", "--sequence gaps")["claimed"], -6);
}

#[test]
fn where_no_entry_fixes_the_start_the_file_does() {
    for (text, options) in [
        ("%I A999999\n%S A999999 0,4,8,12\n%O A999999 0,2\n", ""),
        ("%S A999999 4,8,12\n%O A999999 0,1\n", ""),
        ("%S A999999 1,2,3,0\n%O A999999 1,2\n", "--sequence nim"),
        ("1 0\n2 4\n3 8\n", ""),
        ("0, 4, 8, 12\n", ""),
        ("0 0\n1 4\n2 8\n", "--sequence heaps --value 0"),
        ("1 0\n2 2\n3 3\n4 4\n5 6\n", "--sequence hot --play misere"),
    ] {
        let found = check(0, "b.txt", text, &format!("--game 1..3 {options}"));
        assert_eq!(found["verdict"], "proved", "{text}");
    }
    assert_eq!(check(1, "b.txt", "1 0\n2 4\n3 9\n", "--game 1..3")["first_mismatch"]["actual"], 8);
    check(1, "b.txt", "1 0\n2 1\n3 2\n", "--game 1..3 --sequence hot");
    let desk = Desk::new();
    std::fs::write(desk.path("b.txt"), "1 0\n2 4\n").unwrap();
    desk.says(0, "check bfile b.txt", "starting with heap 0, at index 1");
}

#[test]
fn shifts_and_heap_zero_are_named() {
    for (name, text, shift, zero) in [
        ("b001581.txt", "0 4\n1 10\n2 14\n", json!(-1), json!(null)),
        ("b001581.txt", "101 4\n102 10\n103 14\n", json!(100), json!(null)),
        ("b001581.txt", "0 0\n1 4\n2 10\n", json!(null), json!("included")),
        ("b001581.txt", "1 0\n2 4\n3 10\n", json!(1), json!("included")),
        ("b030193.txt", "0 2\n1 5\n2 7\n", json!(-1), json!("omitted")),
    ] {
        let found = check(1, name, text, "");
        assert_eq!((&found["offset_shift"], &found["heap_zero"]), (&shift, &zero), "{text}");
    }
    check(0, "mine.txt", "0 0\n1 4\n2 10\n", "--strict");
}

#[test]
fn wild_numbers_start_no_long_run() {
    let huge = "900000000000000000";
    assert_eq!(check(1, "b.txt", &format!("1 4\n2 {huge}{huge}\n"), "")["agreeing"], 1);
    check(1, "b.txt", &format!("1 4\n{huge} 10\n"), "");
    check(1, "b.txt", &format!("-{huge} 4\n{huge} 10\n"), "");
    check(4, "b.txt", &format!("1 4\n{huge} {huge}\n"), "");
    check(4, "b.txt", &format!("0 0\n{huge} 1\n"), "--sequence nim");
    check(4, "b.txt", &format!("0 0\n1 1\n2 {huge}\n"), "--sequence records --game 1");
}

#[test]
fn a_sparse_file_is_checked_where_it_has_entries() {
    let term = Desk::new().text("query term 5000000");
    assert_eq!(check(0, "b.txt", &format!("1 4\n5000000 {term}"), "")["agreeing"], 2);
}

#[test]
fn faults_of_form_count_only_when_strict() {
    for (text, rule) in [
        ("1 4\r\n2 10\r\n", "line-ending"),
        ("\u{feff}1 4\n", "bom"),
        ("1\t4\n", "tab"),
        ("1 4\n2 10", "final-newline"),
        ("1 4\n2  10\n", "line"),
        ("# é\n1 4\n", "ascii"),
        ("2 10\n3 14\n", "offset"),
        ("1 4\n3 14\n", "skipped"),
        ("1 4\n1 4\n", "repeated"),
    ] {
        check(0, "b001581.txt", text, "");
        let found = check(1, "b001581.txt", text, "--strict");
        assert_eq!(found["faults"][0]["rule"], rule);
        assert!(found["first_mismatch"].is_null());
    }
}

#[test]
fn bad_files_and_short_stores_are_errors() {
    let desk = Desk::new();
    desk.says(2, "check bfile none.txt", "cannot read none.txt");
    for (text, words) in [("# nothing\n", "no terms"), ("1 4\n10\n", "line 2")] {
        std::fs::write(desk.path("b.txt"), text).unwrap();
        desk.says(2, "check bfile b.txt", words);
    }
    desk.text("export cold --terms 100 -o b.txt");
    desk.text("run --to 100 --store small");
    desk.says(2, "check bfile b.txt --store small", "extend it");
}

#[test]
fn every_entry_that_games_lists_is_checked() {
    let desk = Desk::new();
    let games = desk.json("games");
    let games = ["games", "two_heap_games"].iter().flat_map(|key| games[key].as_array().unwrap());
    let entries: Vec<&Value> = games.flat_map(|game| game["oeis"].as_array().unwrap()).collect();
    assert!(entries.len() >= 45, "{}", entries.len());
    for entry in entries {
        let number = entry["number"].as_str().unwrap();
        let file = format!("b{}.txt", &number[1..]);
        let right = desk.text(&format!("export {number} --terms 6"));
        std::fs::write(desk.path(&file), &right).unwrap();
        assert_eq!(
            desk.json(&format!("check bfile {file} --strict"))["verdict"],
            "proved",
            "{number}"
        );
        std::fs::write(desk.path(&file), format!("{}7\n", right.trim_end())).unwrap();
        assert_eq!(
            desk.json_with(1, &format!("check bfile {file}"))["first_mismatch"]["line"],
            6,
            "{number}"
        );
    }
}

#[test]
fn two_heap_files_get_shifts_and_no_endless_search() {
    assert_eq!(check(1, "b000201.txt", "0 1\n1 3\n2 4\n3 6\n", "")["offset_shift"], -1);
    check(0, "b000201.txt", "1 1\n500000 809016\n3000000 4854101\n", "");
    check(4, "b000201.txt", "1 1\n900000000000 5\n", "");
    check(4, "b046876.txt", "1 1\n900 5\n", "");
    check(4, "b000201.txt", "1 1\n100 161\n", "--to 50");
}

#[test]
fn a_file_of_an_unknown_entry_is_compared_only_with_what_is_named() {
    let desk = Desk::new();
    std::fs::write(desk.path("b008586.txt"), "1 4\n2 8\n").unwrap();
    desk.says(2, "check bfile b008586.txt", "does not know");
    desk.text("check bfile b008586.txt --game 1..3");
}

/// The terms from the OEIS that end at the index given.
#[test]
fn further_entries_have_their_published_terms() {
    let desk = Desk::new();
    for (number, last_index, terms) in [
        ("A004482", 61, "58, 59, 57, 61, 62"),
        ("A004483", 68, "65, 63, 64, 68, 66, 67"),
        ("A004485", 39, "36, 35, 40, 39, 34"),
        ("A004486", 61, "55, 60, 53, 58, 63"),
        ("A004487", 61, "61, 62, 51, 52, 65"),
        ("A047708", 39, "26, 27, 28, 29, 33"),
        ("A001956", 40, "154, 159, 163, 167, 172"),
        ("A307296", 54, "9, 6, 6, 0, 2, 2, 1, 6, 6, 9"),
        ("A307297", 39, "7, 7, 7, 7, 0, 7, 7, 7, 8, 6, 4, 6"),
        ("A307298", 54, "9, 6, 9, 2, 2, 2, 2, 8, 9, 9"),
        ("A307301", 54, "9, 9, 8, 8, 2, 2, 8, 5, 9, 9"),
        ("A307302", 54, "9, 9, 5, 5, 2, 2, 5, 5, 9, 9"),
        ("A192333", 56, "152, 154, 156, 158, 165"),
        ("A266756", 39, "3, 1, 0, 0, 1, 1, 2"),
        ("A242081", 39, "0, 1, 2, 0, 1, 2, 0, 1, 0, 1, 2, 0, 1, 0, 1, 2, 0"),
    ] {
        let count = terms.split(',').count();
        let lines = (last_index + 1 - count..).zip(terms.split(", "));
        let text: String = lines.map(|(index, term)| format!("{index} {term}\n")).collect();
        std::fs::write(desk.path("terms"), text).unwrap();
        assert_eq!(desk.json(&format!("check bfile terms --sequence {number}"))["agreeing"], count);
    }
}
