//! `coldheap plot`.

use crate::Desk;
use std::fs;

const KINDS: [&str; 13] = [
    "ratio",
    "count",
    "density",
    "odd",
    "gaps",
    "residues",
    "digits",
    "nim",
    "values",
    "spectrum",
    "phase",
    "echo",
    "share --where 'cold(h+1)'",
];

#[test]
fn every_kind_comes_in_every_format_at_any_bound() {
    let desk = Desk::new();
    for range in [
        "--to 0",
        "--to 1",
        "--to 1e6",
        "--from 169 --to 169",
        "--game squares --from 500 --to 1e5",
    ] {
        for kind in KINDS {
            let plot = |file| {
                let said = desk.json(&format!("plot {kind} {range} -o {file}"));
                (said, fs::read(desk.path(file)).unwrap())
            };
            let svg = String::from_utf8(plot("a.svg").1).unwrap();
            assert!(svg.len() < 300_000 && svg.contains("viewBox"), "{kind} {range}");
            assert!(plot("a.png").1.starts_with(b"\x89PNG"));
            let (said, csv) = plot("a.csv");
            assert_eq!(said["points"], String::from_utf8(csv).unwrap().lines().count() - 1);
        }
    }
}

#[test]
fn csv_holds_the_points() {
    let desk = Desk::new();
    desk.text("plot residues --modulus 2 --to 1e6 -o a.csv");
    let csv = fs::read_to_string(desk.path("a.csv")).unwrap();
    assert!(csv.starts_with("panel,series,x,y\n1,terms,0,163925\n1,terms,1,1184\n"), "{csv}");
}

#[test]
fn bad_requests_name_the_remedy() {
    let desk = Desk::new();
    desk.says(2, "plot ratio --to 10 -o a.gif", ".svg, .pdf, .png or .csv");
    desk.says(2, "plot ratio --to 10 --modulus 3 -o a.svg", "plot residues");
    desk.says(2, "plot phase --to 10 --frequency 1/0 -o a.svg", "divides by 0");
    desk.says(2, "plot phase --to 10 --frequency 3/2 -o a.svg", "between 0 and 1");
    desk.says(2, "plot digits --to 10 --digits 1 -o a.svg", "from 2 to 256");
}
