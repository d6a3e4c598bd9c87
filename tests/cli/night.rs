//! Runs without a bound, batches of games, watching them, and comparing them.

use super::{Desk, wait_until};
use serde_json::json;
use std::process::Stdio;

#[test]
fn a_run_to_the_maximum_ends_well_with_its_time_or_its_disk_and_leaves_no_target() {
    let desk = Desk::new();
    let timed = desk.json("run --game squares --to max --time-limit 0.3");
    assert!(timed["bound"].as_u64() > Some(40_000) && timed["target"] == timed["bound"]);
    assert_eq!(desk.json("run --game squares")["bound"], timed["bound"]);

    let capped = desk.json("run --to MAX --nim --max-disk 200K");
    assert!((100_000..=204_800).contains(&capped["store_bytes"].as_u64().unwrap()));
    // The records alone say how far the store went.
    for manifest in ["manifest", "manifest.previous"] {
        std::fs::remove_file(desk.path("fibonacci.coldheap").join(manifest)).unwrap();
    }
    assert_eq!(desk.json("repair")["digest"], capped["digest"]);
    desk.says(2, "run --to max --dry-run", "no cost to estimate");
}

#[test]
fn a_batch_outlives_failures_and_resumes() {
    let desk = Desk::new();
    let games = "\u{feff}# tonight\r\npell = rec:2,1:1,2\r\n'n^2+1'\r\nsqaures\r\n\r\nS = {2, 5, 7}\r\ntaken = cubes\r\npell = pell";
    std::fs::write(desk.path("games.txt"), games).unwrap();
    desk.text("run --game primes --to 10 --store night/taken.coldheap");
    let batch = "run --games games.txt --dir night";

    let first = desk.json_with(2, &format!("{batch} --to 1e5"));
    let of_each = |list: &serde_json::Value, key| {
        json!(Vec::from_iter(list.as_array().unwrap().iter().map(|each| &each[key])))
    };
    assert_eq!(of_each(&first["games"], "name"), json!(["pell", null, "S"]));
    assert_eq!(of_each(&first["games"], "bound"), json!([100_000, 100_000, 100_000]));
    assert_eq!(of_each(&first["failures"], "line"), json!([4, 7, 8]));
    assert_eq!(first["games"][0]["digest"], desk.json("info --game pell --to 1e5")["digest"]);

    std::fs::write(desk.path("games.txt"), "pell = rec:2,1:1,2\nn^2+1\n").unwrap();
    // On a busy machine a short turn may pass before any heap is solved.
    assert!([0.4, 2.0, 10.0].iter().any(|seconds| {
        let further =
            desk.json_with(75, &format!("{batch} --to 1e11 --force --time-limit {seconds}"));
        let games = further["games"].as_array().unwrap();
        games.len() == 2 && games.iter().all(|game| game["bound"].as_u64() > Some(100_000))
    }));
    let second_only = desk.json(&format!("{batch} --to max --time-limit 0.1 --shard 1/2"));
    assert_eq!(of_each(&second_only["games"], "game"), json!(["n^2+1"]));
    desk.says(2, &format!("{batch} --to max"), "--time-limit");
}

#[test]
fn a_run_for_nim_values_has_some_or_fails() {
    let desk = Desk::new();
    assert!(desk.json("run --nim --to max --time-limit 1ms --store a")["nim_bound"].is_u64());
    assert!(desk.json("run --nim --to max --max-disk 50K --store b")["nim_bound"].is_u64());
    let cold_bytes = &desk.json("run --to 100 --store c")["store_bytes"];
    desk.says(3, &format!("run --nim --to max --max-disk {cold_bytes} --store d"), "--max-disk");
}

/// A desk whose `games.txt` has so many games that each take no time.
fn desk_with_small_games(count: u64) -> Desk {
    let desk = Desk::new();
    let games: String = (2..count + 2).map(|amount| format!("1,{amount}\n")).collect();
    std::fs::write(desk.path("games.txt"), games).unwrap();
    desk
}

#[test]
fn a_batch_of_small_games_ends_with_its_time() {
    let desk = desk_with_small_games(300);
    desk.says(75, "run --games games.txt --dir night --to 100 --time-limit 1ms", "had no turn");
    assert!((1..300).contains(&desk.path("night").read_dir().unwrap().count()));
}

#[cfg(unix)]
#[test]
fn a_batch_of_small_games_ends_on_a_signal() {
    for (name, code) in [("INT", 130), ("TERM", 143)] {
        let desk = desk_with_small_games(20_000);
        let mut batch = desk.command("run --games games.txt --dir night --to 100 --quiet");
        let mut batch = batch.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_until(&mut batch, || desk.path("night").exists());
        super::signal(&batch, name);
        assert_eq!(batch.wait().unwrap().code(), Some(code));
        assert!(desk.path("night").read_dir().unwrap().count() < 20_000);
    }
}

#[cfg(unix)]
#[test]
fn compare_takes_many_stores_in_few_files_and_tells_each_apart() {
    let desk = desk_with_small_games(140);
    desk.text("run --games games.txt --dir night --to 100");
    desk.says(2, "run --game '3n-10*floor(n/5000)' --to 1e6 --store night/empty", "descends");
    let output = desk
        .shell("ulimit -n 40 && \"$0\" compare night/* -o lines.csv --threads 2")
        .output()
        .unwrap();
    let [table, notes] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(output.status.success() && notes.contains("left out: night/empty"), "{notes}");
    assert_eq!(table.lines().filter(|line| line.contains(" B ")).count(), 140, "{table}");

    // A panel has 24 styles.
    let mut games_by_panel =
        std::collections::BTreeMap::<String, std::collections::BTreeSet<String>>::new();
    for row in csv::Reader::from_path(desk.path("lines.csv")).unwrap().records().map(Result::unwrap)
    {
        games_by_panel.entry(row[0].into()).or_default().insert(row[1].into());
    }
    assert_eq!(
        Vec::from_iter(games_by_panel.values().map(|games| games.len())),
        [24, 24, 24, 24, 24, 20]
    );
}

#[test]
fn info_shows_a_live_writer_and_not_a_killed_one() {
    let desk = Desk::new();
    desk.text("run --game squares --to 10");
    assert_eq!(desk.json("info --game squares")["running"], json!(null));
    let mut run = desk.command("run --game squares --to max --time-limit 10m --threads 1");
    let mut writer = run.stdout(Stdio::null()).spawn().unwrap();
    let mut running = json!(null);
    wait_until(&mut writer, || {
        running = desk.json("info --game squares")["running"].clone();
        running["solved"].as_u64() > Some(1_000_000)
    });
    assert!(running["heaps_per_second"].as_f64() > Some(0.0));
    assert!((1.0..600.0).contains(&running["seconds_left"].as_f64().unwrap()));
    wait_until(&mut writer, || desk.read("squares.coldheap/coldheap.log").contains("heaps/s"));
    wait_until(&mut writer, || {
        desk.text("compare squares.coldheap").contains("checkpoint: squares: cold heaps to")
    });

    // Until it is waited for, the killed process still seems to exist.
    writer.kill().unwrap();
    wait_until_none(&desk);
    writer.wait().unwrap();
    assert_eq!(desk.json("info --game squares")["running"], json!(null));
}

/// A last heartbeat may still be under way when a writer is killed.
fn wait_until_none(desk: &Desk) {
    assert!((0..2).any(|_| desk.json("info --game squares")["running"].is_null()));
}

#[test]
fn compare_has_the_figures_of_stats_and_a_line_for_each_store() {
    let desk = Desk::new();
    desk.text("run --game squares --to 1e6 --store a");
    desk.text("run --game all-but:2 --to 100 --store b --name =1+1");
    let (compared, stats) = (desk.json("compare a b"), desk.json("stats --store a"));
    let squares = &compared["games"][0];
    for key in ["density", "odd_share", "terms"] {
        assert_eq!(squares[key], stats[key], "{key}");
    }
    assert_eq!(squares["growth"], stats["growth"]["terms"]["exponent"]);
    let csv = desk.text("compare a b --format csv -o lines.csv");
    assert!(csv.starts_with("name,game,") && csv.contains("\n'=1+1,all-but:2,b,100,1,0,"), "{csv}");
    assert!(
        ["1,squares,", "1,'=1+1,"].iter().all(|series| desk.read("lines.csv").contains(series))
    );
    desk.says(3, "compare a absent", "absent");
}
