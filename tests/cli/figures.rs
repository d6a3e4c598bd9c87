//! Figures for a paper, the plots of structure, a report in shards, and drafts for the OEIS.

use super::Desk;

/// The x and y of each point of a series in a plot's CSV form.
fn points(desk: &Desk, plot: &str, series: &str) -> Vec<(f64, f64)> {
    desk.text(&format!("plot {plot} -o points.csv"));
    let csv = desk.read("points.csv");
    let of_series = csv
        .lines()
        .filter_map(|line| line.split_once(series)?.1.strip_prefix(',')?.split_once(','));
    of_series.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).collect()
}

#[test]
fn a_figure_takes_a_title_and_a_size_and_can_be_a_pdf() {
    let desk = Desk::new();
    desk.text("plot gaps --to 1e4 --title '<Mine>' --size 500x400 -o mine.svg");
    assert!(desk.read("mine.svg").contains(r#"width="500" height="400""#));
    assert_eq!(desk.read("mine.svg").matches("&lt;Mine&gt;").count(), 2);
    desk.text("plot gaps --to 1e4 --title '' -o bare.svg");
    assert!(!desk.read("bare.svg").contains("game fibonacci"));
    desk.says(2, "plot digits --digits 3,5,7 --to 1e4 --size 320x240 -o small.png", "482 or more");
    desk.text("plot digits --digits 3,5,7 --to 1e4 --size 320x482 -o small.png");
    desk.says(2, "plot gaps --to 1e4 --size 9x9 -o a.svg", "320x240");

    desk.text("plot ratio --to 1e4 --size 500x400 -o ratio.pdf");
    desk.text("grid wythoff --to 20 --plot grid.pdf");
    let [ratio, grid] = ["ratio.pdf", "grid.pdf"]
        .map(|name| String::from_utf8_lossy(&std::fs::read(desk.path(name)).unwrap()).into_owned());
    assert!(
        ratio.starts_with("%PDF")
            && ratio.contains("/MediaBox [0 0 500 400]")
            && ratio.contains("DejaVuSans")
    );
    assert!(grid.contains("/Subtype /Image"));
}

/// Eppstein, "Faster evaluation of subtraction games", arXiv:1804.06515, finds exponents near 0.7 and 0.35.
#[test]
fn the_fits_for_squares_are_near_the_published_ones() {
    let desk = Desk::new();
    desk.text("run --game squares --nim --to 2^19");
    for (kind, near) in [("count", 0.7), ("nim", 0.35)] {
        let caption =
            desk.json(&format!("plot {kind} --fit --game squares -o a.svg"))["caption"].to_string();
        let exponent: f64 = caption.split_once("heap^").unwrap().1[..6].parse().unwrap();
        assert!((exponent - near).abs() < 0.03, "{caption}");
    }
    let values = points(&desk, "values --game squares", "sampled heaps");
    for (heap, value) in values.into_iter().step_by(1000) {
        assert_eq!(
            desk.json(&format!("query value {heap} --game squares"))["answer"],
            value as u64
        );
    }
    desk.says(2, "plot gaps --fit --to 9 -o a.svg", "`plot count` and `plot nim`");
}

#[test]
fn odd_terms_are_drawn_where_they_are() {
    let desk = Desk::new();
    assert_eq!(points(&desk, "odd --to 1e6", "local")[0].0, 169.0);
    assert_eq!(points(&desk, "odd --to 1e6", "cumulative")[0].0, 169.0);
    let (heap, phase) = points(&desk, "phase --to 1e6 --frequency '(3-sqrt(5))/4'", "odd terms")[0];
    assert!(heap == 169.0 && (phase - 0.276_128).abs() < 1e-6, "{phase}");
    desk.says(
        0,
        "plot phase --to 1e6 --frequency 0.191 -o a.svg",
        "3 decimal places, and this range needs 8",
    );
}

#[test]
fn teeth_and_echoes_are_shown_for_the_games_that_have_them() {
    let desk = Desk::new();
    desk.text("run --to 7e7");
    assert!(desk.text("plot ratio --fold -o a.svg").contains("nearly coincide"));
    desk.says(2, "plot ratio --fold --game squares --to 1e6 -o a.svg", "no teeth");
    desk.says(2, "plot ratio --fold --to 20 -o a.svg", "no two whole teeth");

    // Each echo that is drawn is true: the two stretches have nearly the same cold heaps.
    let (heap, distance) =
        *points(&desk, "echo", "distance to the earlier stretch").last().unwrap();
    let [later, earlier] = [heap, heap - distance].map(|from| {
        desk.expect(0, &format!("export cold --from {from} --to {} --format bits", from + 32_767.0))
            .stdout
    });
    let differing: u32 = later.iter().zip(earlier).map(|(a, b)| (a ^ b).count_ones()).sum();
    assert!(differing < 1000, "{differing}");
    assert!(desk.text("plot echo --game squares --to 1e6 -o a.svg").contains("no echoes"));

    let rows = desk.json("stats --game pell --to 70 --by moves")["rows"].clone();
    let ends = rows
        .as_array()
        .unwrap()
        .iter()
        .map(|row| (row["to"].as_u64().unwrap(), row["whole"] == true));
    assert!(ends.eq([0, 1, 4, 11, 28, 69].map(|to| (to, true)).into_iter().chain([(70, false)])));
    desk.says(2, "stats --game squares --to 1e7 --by moves", "2,000");
    assert!(!desk.text("stats --game pell --to 1e5").contains("Bursts"));
}

#[test]
fn a_report_opens_with_its_findings_and_is_the_same_from_shards() {
    let desk = Desk::new();
    desk.text("run --nim --to 2e5");
    desk.text("report -o whole.html");
    let page = desk.read("whole.html");
    let place = |text| page.find(text).unwrap();
    assert!(place("36,088 are terms") < place("<svg") && place("<svg") < place("id=\"verdicts\""));
    assert!(page.contains("(Pond and Howells's bound) <span class=\"verdict\">proved"));

    for shard in 0..3 {
        std::fs::write(
            desk.path(&format!("{shard}.json")),
            desk.text(&format!("report --shard {shard}/3")),
        )
        .unwrap();
    }
    desk.text("merge 2.json 0.json 1.json --store fibonacci.coldheap -o merged.html");
    assert_eq!(desk.read("merged.html"), page);
    assert!(desk.text("merge 0.json 1.json 2.json").contains("36,088 are terms"));
    desk.text("run --game lucas --nim --to 2e5");
    desk.says(2, "merge 0.json 1.json 2.json --store lucas.coldheap", "not of the results");
    desk.says(2, "report --game cubes --to 100 --shard 0/2", "make a store");
}

#[test]
fn a_character_that_the_font_lacks_is_never_drawn_as_a_box() {
    let desk = Desk::new();
    for (options, file) in
        [("--title 𝒫", "a.png"), ("--title 𝒫", "a.pdf"), ("--game pell --name 𝒫", "a.png")]
    {
        desk.says(2, &format!("plot count --to 100 {options} -o {file}"), "U+1D4AB");
        assert!(!desk.path(file).exists());
    }
    desk.text("plot count --to 100 --title 'φ ≤ ∞' -o a.png");
    desk.text("plot count --to 100 --title 𝒫 -o a.svg");
    assert!(desk.read("a.svg").contains('𝒫'));
}

#[test]
fn a_draft_has_a_sound_name_and_the_offset_of_all_its_values() {
    let desk = Desk::new();
    let draft = |arguments: &str| desk.text(&format!("export {arguments} --format oeis"));
    assert!(draft("nim --game 100..300 --to 1000").contains("OFFSET    0,201\n"));
    assert!(draft("gaps --game 500 --to 2000").contains("OFFSET    1,500\n"));
    assert!(draft("nim --game 1 --to 1e18").contains("OFFSET    0,1\n"));
    assert!(draft("A002251 --terms 5").contains("NAME      The y of the cold position"));
}

#[test]
fn a_draft_for_the_oeis_keeps_to_its_limits() {
    let desk = Desk::new();
    let draft = desk.text("export nim --game 'n^2+1' --to 1e4 --format oeis");
    let field = |name| draft.lines().find_map(|line| line.strip_prefix(name)).unwrap().trim();
    assert!(draft.is_ascii() && (255..=260).contains(&field("DATA").len()));
    assert!(field("DATA").starts_with("0, 0, 1, 1, 0, 2, ") && field("OFFSET") == "0,6");
    assert!(
        field("NAME").contains("2, 5, 10, 17, 26, 37, ... (n^2+1)")
            && field("COMMENTS").contains("up to 10^4")
    );

    assert_eq!(desk.text("export moves --game 'n^2+1' --from 6 --terms 2"), "3 10\n4 17\n");
    assert_eq!(desk.text("export moves --game 7,1..2 --format data"), "1, 2, 7\n");
    desk.says(2, "export moves --game 2,5 --terms 3", "only 2");
    desk.says(2, "export moves --game all-but:n+5 --terms 1e11", "past the limit");
}
