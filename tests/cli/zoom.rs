//! Plots and rows of narrow ranges.

use crate::Desk;

/// The points of one series in a plot's CSV.
fn series(desk: &Desk, line: &str, name: &str) -> Vec<[f64; 2]> {
    desk.text(&format!("plot {line} -o a.csv"));
    let point = |row: &str| {
        let (x, y) = row.strip_prefix(&format!("1,{name},"))?.split_once(',')?;
        Some([x, y].map(|it| it.parse().unwrap()))
    };
    desk.read("a.csv").lines().filter_map(point).collect()
}

#[test]
fn a_close_view_is_full_and_counts_its_own_heaps() {
    let (desk, range) = (Desk::new(), "--from 4,200,000 --to 4,210,000");
    let stats = desk.json(&format!("stats {range}"));
    for (plot, key, full) in [
        ("density", "density", 1.0),
        ("odd", "odd_share", 100.0),
        ("share --where 'h mod 2 = 1' --among 'cold(h)'", "odd_share", 100.0),
    ] {
        let line = format!("{plot} {range}");
        assert!(series(&desk, &line, "local").len() >= 50, "{plot}");
        let [heap, share] = *series(&desk, &line, "cumulative").last().unwrap();
        assert!(
            heap == 4_210_000.0 && (share - full * stats[key].as_f64().unwrap()).abs() < 1e-9,
            "{plot}"
        );
    }
    assert!(series(&desk, &format!("count {range}"), "terms").len() > 500);
    assert_eq!(
        series(&desk, "density --from 9 --to 11", "local"),
        [[9.0, 0.0], [10.0, 1.0], [11.0, 0.0]]
    );
}

#[test]
fn a_picture_of_heaps_has_a_cell_for_each() {
    let desk = Desk::new();
    desk.text("plot heaps --width 10 --from 160 --to 175 -o a.csv");
    assert_eq!(desk.read("a.csv"), "x,y,value\n0,160,1\n9,160,2\n");
    assert_eq!(desk.json("plot heaps --width 10 --to 94 --nim -o a.png")["points"], 95);
    assert_eq!(desk.json("plot heaps --width 610 -o a.pdf")["bound"], 610 * 610 - 1);
    desk.says(2, "plot heaps --width 610 --to 1e12 -o a.png", "lower --to");
    assert_eq!(desk.json("plot heaps --game 1,2 --width 30 --from 1e17 -o a.png")["points"], 300);
    desk.says(
        2,
        "plot share --where 'cold(h)' --game 1,2 --from 1e17 --to 10^17+9 -o a.png",
        "too narrow",
    );
    desk.says(2, "plot heaps --to 100 -o a.png", "--width 610");
}

#[test]
fn rows_have_any_width_and_teeth_are_found_in_any_game() {
    let desk = Desk::new();
    let starts = |line: &str| -> Vec<u64> {
        desk.json(line)["rows"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["from"].as_u64().unwrap())
            .collect()
    };
    assert_eq!(starts("stats --by step:7 --from 5 --to 21 --nim"), [5, 7, 14, 21]);
    assert_eq!(
        starts("stats --by teeth --game rec:1,1:1,2 --to 1e7"),
        starts("stats --by teeth --to 1e7")
    );
    assert_eq!(
        starts("count 'cold(h)' --by teeth --game pell --from 1e6 --to 7e6"),
        [1_000_000, 1_136_689, 2_744_210, 6_625_109]
    );
    desk.says(2, "stats --by step:1 --to 1e13", "--by step:1e9");
}

#[test]
fn the_spectrum_is_taken_where_the_range_is_calm() {
    for game in ["rec:1,1:1,3", "rec:1,1:3,4"] {
        let said = Desk::new().json(&format!("plot spectrum --game {game} --to 1e8 -o a.csv"));
        assert_eq!(said["closed_form"], "(5 − √5)/20", "{game}");
    }
}
