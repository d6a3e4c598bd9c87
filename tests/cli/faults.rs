//! Each fault ends in the digests of an unbroken run, or in a clear error with nothing lost.

use crate::Desk;
use serde_json::{Value, json};
use std::fs;
use xxhash_rust::xxh3::xxh3_64;

fn digests(summary: &Value) -> Value {
    assert!(summary["digest"].is_string(), "{summary}");
    json!(["bound", "terms", "digest", "nim_bound", "nim_digest"].map(|key| &summary[key]))
}

/// A desk with a store `s` of several chunks, and the store's digests.
fn stored() -> (Desk, Value) {
    let desk = Desk::new();
    desk.text("run --nim --to 1e6 --store s");
    let whole = digests(&desk.json("run --to 2e7 --store s"));
    (desk, whole)
}

fn edit(desk: &Desk, name: &str, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(desk.path(name)).unwrap();
    change(&mut bytes);
    fs::write(desk.path(name), bytes).unwrap();
}

fn remove(desk: &Desk, name: &str) {
    fs::remove_file(desk.path(name)).unwrap();
}

/// Checks that `s` is refused and then repaired to `whole`, and gives the heaps solved again.
fn repair(desk: &Desk, whole: &Value) -> u64 {
    let before = desk.snapshot();
    assert_eq!(desk.json_with(1, "verify --store s")["ok"], false);
    desk.says(3, "stats --nim --store s --to 1e6", "coldheap repair");
    assert!(desk.snapshot() == before);
    let repaired = desk.json("repair --store s");
    assert_eq!(&digests(&repaired), whole);
    assert_eq!(desk.json("verify --store s")["complete"], true);
    repaired["heaps_solved"].as_u64().unwrap()
}

#[test]
fn a_run_after_a_lost_manifest_keeps_every_sound_chunk() {
    for harms_a_chunk in [false, true] {
        let desk = Desk::new();
        desk.text("run --to 1e6 --store s");
        let whole = digests(&desk.json("run --nim --to 2e7 --store s"));
        edit(&desk, "s/manifest", Vec::clear);
        assert_eq!(desk.json("info --store s")["nim_bound"], Value::Null);
        if harms_a_chunk {
            edit(&desk, "s/nim-0000.seg", |bytes| bytes[200] ^= 1);
        }
        assert_eq!(digests(&desk.json("run --to 2e6 --store s")), whole);
        assert_eq!(desk.json("repair --store s")["repaired"], false);
        assert_eq!(desk.read("s/coldheap.log").contains("solved 0 heaps again"), !harms_a_chunk);
    }
}

#[test]
fn a_store_never_passes_its_cap() {
    let desk = Desk::new();
    let bytes = desk.json("run --to 100 --store free")["store_bytes"].as_u64().unwrap();
    desk.says(3, &format!("run --to 100 --force --max-disk {}", bytes - 1), "raise --max-disk");
    assert_eq!(desk.json(&format!("run --force --max-disk {bytes}"))["store_bytes"], bytes);
}

#[test]
fn a_bad_manifest_falls_back_and_leaks_nothing() {
    let one_digit = |bytes: &mut Vec<u8>| {
        let at = bytes.windows(8).rposition(|digits| digits == b"20000000").unwrap();
        bytes[at] = b'1';
    };
    for (harm, cure) in [(Vec::clear as fn(&mut Vec<u8>), "run"), (one_digit, "repair")] {
        let (desk, whole) = stored();
        edit(&desk, "s/manifest", harm);
        desk.says(0, "info --store s", "the checkpoint before");
        let earlier = desk.json("info --store s");
        let bound = earlier["bound"].as_u64().unwrap();
        assert!(bound < 20_000_000);
        let fresh = desk.json(&format!("run --to {bound} --store fresh"));
        for key in ["terms", "odd_terms", "digest"] {
            assert_eq!(earlier[key], fresh[key]);
        }
        desk.says(2, "query count 2e7 --store s", "extend it");
        desk.expect(1, "verify --store s");
        assert_eq!(digests(&desk.json(&format!("{cure} --store s"))), whole);
        desk.expect(0, "verify --store s");
    }
}

#[test]
fn lost_manifests_and_indexes_are_rebuilt_without_solving() {
    let (desk, whole) = stored();
    for lost in [&["s/manifest", "s/manifest.previous"][..], &["s/cold.index"], &["s/nim.index"]] {
        lost.iter().for_each(|name| remove(&desk, name));
        desk.says(3, "run --to 3e7 --store s", "coldheap repair");
        assert_eq!(repair(&desk, &whole), 0, "{lost:?}");
    }
}

#[test]
fn lost_moves_are_taken_again_only_if_they_are_the_same() {
    let desk = Desk::new();
    let moves: Vec<String> = (2..60).map(|root| (root * root).to_string()).collect();
    fs::write(desk.path("moves"), moves.join("\n")).unwrap();
    let whole = digests(&desk.json("run --game file:moves --to 1e6 --store s"));
    remove(&desk, "s/moves.bin");
    desk.expect(1, "verify --store s");
    desk.says(3, "info --store s", "repair --game");
    desk.says(2, "repair --store s --game 2,5,7", "holds the game");
    let repaired = desk.json("repair --store s --game file:moves");
    assert_eq!((digests(&repaired), &repaired["heaps_solved"]), (whole.clone(), &json!(0)));
    assert_eq!(digests(&desk.json("info --store s")), whole);
}

#[test]
fn a_damaged_segment_is_refused_and_its_sound_chunks_are_kept() {
    let (desk, whole) = stored();
    edit(&desk, "s/cold-0000.seg", |bytes| bytes.truncate(bytes.len() - 1));
    assert!((1..10_000_000).contains(&repair(&desk, &whole)));
    edit(&desk, "s/cold-0000.seg", |bytes| bytes[200] ^= 4);
    assert!(desk.expect(3, "export cold --terms 5 --store s").stdout.is_empty());
    assert!((1..1_000_000).contains(&repair(&desk, &whole)));
    remove(&desk, "s/nim-0000.seg");
    assert!((1_000_000..2_000_000).contains(&repair(&desk, &whole)));
    remove(&desk, "s/cold-0000.seg");
    assert!((20_000_000..21_000_000).contains(&repair(&desk, &whole)));
}

#[test]
fn junk_past_the_checkpoint_is_never_read_and_is_cut_off() {
    let (desk, whole) = stored();
    for name in ["s/cold-0000.seg", "s/cold.index", "s/coldheap.log"] {
        edit(&desk, name, |bytes| bytes.extend(b"coldheap junk".repeat(50)));
    }
    assert_eq!(digests(&desk.json("info --store s")), whole);
    desk.expect(0, "verify --store s");
    assert_eq!(desk.json("run --to 3e7 --store s")["digest"], desk.json("run --to 3e7")["digest"]);
    desk.expect(0, "verify --store s");
    let log = fs::read_to_string(desk.path("s/coldheap.log")).unwrap();
    assert!(log.contains("junk\n"), "{log}");
}

/// Checks that `s` was saved part of the way to 10^8, and that a run finishes it.
fn assert_resumes(desk: &Desk) {
    let bound = desk.json("verify --store s")["bound"].as_u64().unwrap();
    assert!((1_000_000..100_000_000).contains(&bound), "{bound}");
    assert_eq!(digests(&desk.json("run --store s")), digests(&desk.json("run --to 1e8")));
}

#[cfg(unix)]
#[test]
fn a_file_size_limit_stops_a_run_that_then_resumes() {
    let desk = Desk::new();
    let output =
        desk.shell("ulimit -f 400 && exec \"$0\" run --to 1e8 --store s").output().unwrap();
    assert_eq!(output.status.code(), Some(3), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("ulimit -f"));
    assert_resumes(&desk);
}

#[test]
fn max_disk_refuses_a_run_or_stops_a_forced_one() {
    let desk = Desk::new();
    desk.says(3, "run --to 1e8 --store s --max-disk 300K", "--force");
    assert!(!desk.path("s").exists());
    desk.says(3, "run --to 1e8 --store s --max-disk 300K --force", "checkpoint is saved");
    assert!(desk.json("info --store s")["store_bytes"].as_u64().unwrap() <= 300 << 10);
    assert_resumes(&desk);
}

#[test]
fn a_read_only_store_is_read_and_no_byte_changes() {
    let (desk, whole) = stored();
    remove(&desk, "s/coldheap.lock");
    let (before, writable) = (desk.snapshot(), desk.path("s").metadata().unwrap().permissions());
    for (path, _) in before.iter().filter(|(path, _)| path.starts_with(desk.path("s"))) {
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(path, permissions).unwrap();
    }
    assert_eq!(digests(&desk.json("info --store s")), whole);
    for reader in ["verify", "stats", "query value 144", "export cold --terms 9", "run --dry-run"] {
        desk.text(&format!("{reader} --store s"));
    }
    assert!(desk.snapshot() == before);
    #[cfg(unix)]
    {
        use std::os::unix::{fs::PermissionsExt, process::CommandExt};
        let mut writer = desk.command("run --to 3e7 --store s");
        // Permissions do not bind root, so it runs the program as the user `nobody`, from a place
        // that this user can reach.
        if rustix::process::geteuid().is_root() {
            fs::set_permissions(desk.path(""), fs::Permissions::from_mode(0o755)).unwrap();
            let copy = "cp \"$0\" program && chmod -R a+rX .";
            assert!(desk.shell(copy).status().unwrap().success());
            writer = desk.shell("./program run --to 3e7 --store s");
            writer.uid(65534).gid(65534);
        }
        let output = writer.output().unwrap();
        assert_eq!(output.status.code(), Some(3), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("permissions"), "{output:?}");
    }
    fs::set_permissions(desk.path("s"), writable).unwrap();
}

#[test]
fn a_copy_under_spaces_and_accents_goes_on_alone() {
    let (desk, whole) = stored();
    let copy = desk.path("mes données/tas à froid");
    fs::create_dir_all(&copy).unwrap();
    for entry in desk.path("s").read_dir().unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), copy.join(entry.file_name())).unwrap();
    }
    let flag = "--store 'mes données/tas à froid'";
    assert_eq!(digests(&desk.json(&format!("info {flag}"))), whole);
    desk.says(2, &format!("query count 3e7 {flag}"), flag);
    let extended = desk.json(&format!("run --to 3e7 {flag}"));
    assert_eq!(extended["digest"], desk.json("run --to 3e7")["digest"]);
    assert_eq!(digests(&desk.json("info --store s")), whole);
}

#[test]
fn a_newer_format_is_left_alone() {
    let (desk, _) = stored();
    edit(&desk, "s/manifest", |bytes| {
        let json = str::from_utf8(bytes).unwrap().lines().next().unwrap();
        let json = json.replace("\"format\":2", "\"format\":3");
        *bytes = format!("{json}\n{:016x}\n", xxh3_64(json.as_bytes())).into();
    });
    let before = desk.snapshot();
    for command in ["info", "verify", "repair", "run --to 3e7"] {
        desk.says(3, &format!("{command} --store s"), "newer coldheap");
    }
    assert!(desk.snapshot() == before);
}

#[test]
fn a_short_run_is_saved_and_a_smaller_bound_lowers_nothing() {
    let desk = Desk::new();
    let whole = digests(&desk.json("run --nim --to 1e6 --checkpoint-every 7d"));
    assert_eq!(desk.json("verify")["heaps_checked"], 1_000_001);
    desk.says(0, "run --nim --to 1000", "already goes past");
    let after = desk.json("info");
    assert_eq!((digests(&after), &after["target"]), (whole, &json!(1_000_000)));
}

#[test]
fn estimates_write_nothing_and_refuse_what_cannot_fit() {
    let desk = Desk::new();
    let before = desk.snapshot();
    let estimate = desk.json("run --to 1e8 --dry-run");
    assert_eq!(estimate["fits"], true);
    assert_eq!(desk.json("run --to 1e17 --dry-run")["fits"], false);
    desk.says(3, "run --to 1e17", "the store would take about");
    assert_eq!(desk.snapshot(), before);
    let ratio = estimate["estimated_store_bytes"].as_f64().unwrap()
        / desk.json("run --to 1e8")["store_bytes"].as_f64().unwrap();
    assert!((0.5..2.0).contains(&ratio), "{ratio}");
}

#[test]
fn the_log_has_the_digest_at_each_power_of_ten() {
    let (desk, _) = stored();
    let log = fs::read_to_string(desk.path("s/coldheap.log")).unwrap();
    assert_eq!(log.matches(concat!("start: coldheap ", env!("CARGO_PKG_VERSION"))).count(), 2);
    for (what, key, powers) in [("cold heaps", "digest", 8), ("nim-values", "nim_digest", 7)] {
        let lines = log.lines().filter(|line| line.contains(&format!("digest of {what}")));
        let logged: Vec<&str> = lines.filter_map(|line| line.rsplit(' ').next()).collect();
        let digest = |power| desk.json(&format!("info --store s --to 1e{power}"))[key].clone();
        assert_eq!(json!(logged), (0..powers).map(digest).collect::<Value>());
    }
}

#[test]
fn the_self_test_passes_and_leaves_nothing() {
    let desk = Desk::new();
    assert_eq!(desk.json("self-test")["ok"], true);
    assert_eq!(desk.snapshot().len(), 1);
}

/// `COLDHEAP_KILLS` sets the number of kills.
#[test]
fn random_kills_lose_nothing() {
    let kills = std::env::var("COLDHEAP_KILLS").map_or(10, |kills| kills.parse().unwrap());
    let (desk, line) = (Desk::new(), "run --nim --to 5e7 --checkpoint-every 0s --quiet");
    let unbroken = desk.json(line);
    let longest = unbroken["seconds"].as_f64().unwrap() / 2.0;
    let (line, mut killed, mut saved) = (format!("{line} --store s"), 0, [None; 2]);
    for seed in 0u64.. {
        let mut child = desk.command(&line).stdout(std::process::Stdio::null()).spawn().unwrap();
        if killed < kills {
            let share = xxh3_64(&seed.to_le_bytes()) as f64 / u64::MAX as f64;
            std::thread::sleep(std::time::Duration::from_secs_f64(longest * share));
            child.kill().unwrap();
        }
        if child.wait().unwrap().success() {
            desk.expect(0, "verify --store s");
            assert_eq!(digests(&desk.json("info --store s")), digests(&unbroken));
            if killed == kills {
                break;
            }
            fs::remove_dir_all(desk.path("s")).unwrap();
            saved = [None; 2];
            continue;
        }
        assert!(killed < kills, "a run that was left alone failed");
        killed += 1;
        let store = coldheap::Store::open(desk.path("s"));
        let found = store.map_or([None; 2], |store| [Some(store.bound()), store.nim_bound()]);
        assert!(found[0] >= saved[0] && found[1] >= saved[1], "{found:?} is under {saved:?}");
        saved = found;
    }
}
