//! The commands that take a condition.

use crate::Desk;
use serde_json::json;

#[test]
fn a_claim_is_refuted_by_its_least_counterexample_however_far_the_bound() {
    let desk = Desk::new();
    for bound in ["", "--to 1e6", "--to 1e13"] {
        let found = desk.json_with(1, &format!("check claim 'g(h) = 4 => g(h+1) = 5' {bound}"));
        assert_eq!(
            (&found["verdict"], &found["counterexample"]["heap"]),
            (&json!("refuted"), &json!(399))
        );
        assert_eq!(found["counterexample"]["values"]["g(h)"], 4);
        assert_eq!(
            found["counterexample"]["values"]["g(h+1)"],
            desk.json("query value 400")["answer"]
        );
    }
    let found = desk.json("check claim 'cold(h) => not cold(h-144)' --to 1e6");
    assert_eq!(
        (&found["verdict"], &found["counterexample"], &found["heaps"]),
        (&json!("supported"), &json!(null), &json!(1_000_001 - 144))
    );
    assert_eq!(desk.json_with(1, "check claim '-h^2 < 0'")["counterexample"]["heap"], 0);
    assert_eq!(desk.json_with(4, "check claim 'cold(h-10^30)' --to 1e6")["heaps"], 0);
}

#[test]
fn counts_are_the_same_on_the_spot_and_from_a_store() {
    let desk = Desk::new();
    for _ in 0..2 {
        assert_eq!(desk.json("count 'cold(h) and cold(h+6)' --to 1e6")["count"], 92_008);
        assert_eq!(
            desk.json("count 'h > 0 and cold(h)' --group 'digitsum(h, zeckendorf) mod 2' --to 1e6")
                ["groups"]["0"],
            82_735
        );
        desk.text("run --to 1000006");
    }
    assert_eq!(desk.json("count 'cold(h+6)'")["bound"], 1_000_000);
    desk.says(2, "count 'cold(h+7)' --to 1e6 --store fibonacci.coldheap", "--to 999999");
    desk.says(2, "count 'cold(h+10^19)' --to 10", "limit");
    assert_eq!(
        desk.text(
            "count 'cold(h)' --group 'h mod 2' --by step:100 --from 150 --to 199 --format csv"
        ),
        "from,to,group,count,heaps\n150,199,0,6,50\n150,199,1,1,50\n"
    );
}

#[test]
fn an_export_is_that_of_the_same_sequence_by_its_name() {
    let desk = Desk::new();
    for range in [
        "--to 1e5",
        "--from 700 --terms 30",
        "--from 700 --terms 0",
        "--terms 5 --to 1e4 --play misere",
    ] {
        // A named sequence keeps its own indices where it starts later.
        let formats = ["bfile", "csv", "list", "data", "npy", "bits", "roaring"];
        for format in &formats[2 * usize::from(range.contains("--from"))..] {
            let export = |sequence| {
                desk.expect(0, &format!("export {sequence} {range} --format {format}")).stdout
            };
            assert_eq!(
                export("where 'cold(h) and h mod 2 = 1'"),
                export("odd"),
                "{range} {format}"
            );
        }
    }
    desk.says(2, "export where 'h = 5' --terms 2 --to 100", "lower --terms");
    let far = desk.text("export where 'cold(h)' --game 1,2 --from 1e17 --terms 1");
    assert_eq!(far, "1 100000000000000002\n");
    desk.says(2, "export where --to 100", "export where 'cold(h)");
}

#[test]
fn merged_shards_give_what_the_whole_command_does() {
    let desk = Desk::new();
    desk.text("run --to 3e6 --nim");
    desk.text("run --to 1e5 --game squares");
    for (command, file, code) in [
        ("count 'cold(h) and cold(h+6)' --group 'gap - 5' --by teeth", "", 0),
        ("count 'g(h) > g(h-1)' --by step:1e6 --format csv", "", 0),
        ("count 'cold(h)' --game 1,3,4 --play sink --to 1000", "", 0),
        ("check claim 'cold(h) => gap >= 4'", "", 0),
        ("check claim 'h > 1.2e6 and cold(h) => phase(1/phi) < 0.99'", "", 1),
        ("plot share --where 'cold(h+6)' --among 'cold(h)' --title T", "-o a.svg", 0),
        (
            "compare fibonacci.coldheap squares.coldheap --where 'cold(h+2)' --among 'h mod 5 = 0'",
            "",
            0,
        ),
    ] {
        let outcome = |line: String| {
            (desk.expect(code, &line).stdout, std::fs::read(desk.path("a.svg")).ok())
        };
        let whole = outcome(format!("{command} {file}"));
        for shard in 0..3 {
            std::fs::write(
                desk.path(&format!("{shard}.json")),
                desk.text(&format!("{command} --shard {shard}/3")),
            )
            .unwrap();
        }
        assert_eq!(outcome(format!("merge 2.json 0.json 1.json {file}")), whole, "{command}");
    }
    std::fs::write(desk.path("0.json"), desk.text("count 'cold(h+1)' --to 100 --shard 0/2"))
        .unwrap();
    std::fs::write(desk.path("1.json"), desk.text("count 'cold(1+h)' --to 100 --shard 1/2"))
        .unwrap();
    desk.says(2, "merge 0.json 1.json", "its condition is");
}

#[test]
fn a_comparison_gets_one_more_column() {
    let desk = Desk::new();
    desk.text("run --to 999 --game 1");
    let line = "compare 1.coldheap --where 'h mod 4 = 0' --among 'cold(h)'".replace(
        "1.coldheap",
        desk.path("").read_dir().unwrap().next().unwrap().unwrap().file_name().to_str().unwrap(),
    );
    assert_eq!(desk.json(&line)["games"][0]["share"], 0.5);
    let csv = desk.text(&format!("{line} --format csv"));
    assert!(csv.contains(",share\n") && csv.ends_with(",0.5\n"), "{csv}");
}

#[test]
fn a_condition_stays_text_in_a_plot() {
    let desk = Desk::new();
    desk.text("plot share --where 'gap<h && h>1' --to 1000 -o a.svg");
    assert!(desk.read("a.svg").contains("gap&lt;h &amp;&amp; h&gt;1"));
}
