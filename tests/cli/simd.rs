//! Every SIMD level against the reference solver. A level that the processor lacks is left out, and named.

use crate::Desk;
use serde_json::{Value, json};
use std::io::Write;

/// The levels that the program does use when it is asked to, by the word of its log.
fn levels() -> Vec<&'static str> {
    let is_used = |level: &&str| {
        let desk = Desk::new();
        output(&desk, level, "run --to 1");
        desk.read("fibonacci.coldheap/coldheap.log").contains(&format!(", {level})"))
    };
    let (used, lacking): (Vec<_>, Vec<_>) =
        ["baseline", "sse4.2", "avx2", "avx512"].into_iter().partition(is_used);
    assert!(used.contains(&"baseline"));
    if !lacking.is_empty() {
        // Unlike `eprintln!`, this is shown when the test passes too.
        std::io::stderr()
            .write_all(
                format!("not tested, since this processor lacks them: {lacking:?}\n").as_bytes(),
            )
            .unwrap();
    }
    used
}

fn reference(name: &str, bound: usize) -> Vec<u32> {
    let moves = name.parse::<coldheap::Game>().unwrap().moves(0..bound as u64 + 1);
    coldheap::reference::nim_values(&moves, bound)
}

fn output(desk: &Desk, level: &str, command: &str) -> Vec<u8> {
    desk.command(command).env("COLDHEAP_SIMD", level).output().unwrap().stdout
}

#[test]
fn nim_values() {
    let (desk, levels) = (Desk::new(), levels());
    for (name, bound) in [
        ("fibonacci", 5_000_000),
        ("squares", 200_000),
        ("primes", 70_000),
        // No fixed point within the rounds: with both planes open, and with one.
        ("2,5,7,40000", 200_000),
        ("1,2,3,2049,2051", 200_000),
        // Too many short moves to try one.
        ("2..60,129,1001,2047..2050", 100_000),
    ] {
        let expected: String =
            reference(name, bound).iter().map(|value| format!("{value}\n")).collect();
        let command = format!("export nim --format list --game {name} --to {bound}");
        for level in &levels {
            assert!(output(&desk, level, &command) == expected.as_bytes(), "{name} at {level}");
        }
    }
}

#[test]
fn residues() {
    let (desk, bound) = (Desk::new(), 1_000_003);
    let values = reference("fibonacci", bound);
    for level in levels() {
        let command = format!("check equidistribution --to {bound} --moduli 3,4,5,63,64,99 --json");
        let verdict: Value = serde_json::from_slice(&output(&desk, level, &command)).unwrap();
        for (at, modulus) in [3, 4, 5, 63, 64, 99].into_iter().enumerate() {
            let mut counts = vec![0; modulus];
            (1..=bound)
                .filter(|&heap| values[heap] == 0)
                .for_each(|heap| counts[heap % modulus] += 1);
            assert_eq!(verdict["moduli"][at]["counts"], json!(counts), "{modulus} at {level}");
        }
    }
}
