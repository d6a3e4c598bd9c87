//! The default memory, and runs under a limit of the address space.
#![cfg(target_os = "linux")]

use crate::Desk;
use serde_json::Value;
use std::process::Output;

fn limited(desk: &Desk, mebibytes: u64, line: &str) -> Output {
    desk.shell(&format!("ulimit -v {} && exec \"$0\" {line} --json -q", mebibytes << 10))
        .output()
        .unwrap()
}

fn json(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn the_default_is_half_of_what_the_process_may_have() {
    let desk = Desk::new();
    let estimate = json(&limited(&desk, 2048, "run --to 1e12 --threads 1 --dry-run"));
    let mebibytes = estimate["estimated_memory_bytes"].as_u64().unwrap() >> 20;
    assert!((300..=1024).contains(&mebibytes), "{estimate}");
    assert!(estimate["ample_memory_bytes"].as_u64() > Some(16 << 30));
    assert!(
        estimate["seconds_with_ample_memory"].as_f64() < estimate["estimated_seconds"].as_f64()
    );

    let refused = limited(&desk, 2048, "run --to 1e11 --threads 1 --memory 8G");
    assert_eq!(refused.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("lower --memory"));
}

#[test]
fn a_run_that_the_system_refuses_memory_saves_and_says_so() {
    let desk = Desk::new();
    let digest = desk.json("run --to 1e9")["digest"].clone();
    let mut codes = Vec::new();
    for (mebibytes, threads) in [(100, 1), (170, 1), (250, 8), (450, 1)] {
        let run = format!("run --to 1e9 --store s{mebibytes}");
        let output =
            limited(&desk, mebibytes, &format!("{run} --threads {threads} --memory 8G --force"));
        let is_refusal = String::from_utf8_lossy(&output.stderr).contains("lower --threads");
        assert_eq!(output.status.code(), Some(if is_refusal { 3 } else { 0 }), "{output:?}");
        assert_eq!(desk.json(&run)["digest"], digest);
        codes.push(output.status.code());
    }
    assert_eq!([codes[0], codes[3]], [Some(3), Some(0)]);
}
