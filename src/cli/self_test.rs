//! `coldheap self-test`: the only place where the program knows published terms (OEIS, CC BY-SA 4.0).

use super::output::{print, print_object};
use super::{Common, advice, exit};
use crate::answer::sequences::Sequence;
use crate::answer::solution::Solution;
use crate::sieve::Engine;
use crate::store::{Folder, Volume};
use crate::verify::{Scope, verify};
use crate::{Error, Game, Result, Store, reference};
use clap::ValueEnum;
use serde::Serialize;
use std::sync::Arc;

/// Test this binary on this machine, in a few seconds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  coldheap self-test")]
pub struct Arguments {}

/// An OEIS entry, a bound, and its last index and value up to there.
const PUBLISHED: [(&str, u64, u64, u64); 7] = [
    ("A001581", 310, 56, 310),
    ("A120904", 14_643, 40, 14_643),
    ("A019307", 64_000_000, 16, 63_331_966),
    ("A030193", 340, 57, 340),
    ("A297963", 23_472, 45, 23_472),
    ("A025043", 515, 57, 515),
    ("A355557", 1_000_000, 11, 156),
];

#[derive(Serialize)]
struct Outcome {
    ok: bool,
    simd: &'static str,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    test: String,
    ok: bool,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        let mut results = Vec::new();
        let mut record = |name: String, passed: Result<bool>| {
            let outcome = match &passed {
                Ok(true) => "ok".into(),
                Ok(false) => "FAILED".into(),
                Err(error) => format!("FAILED: {}", advice::message(error)),
            };
            let line = format!("{name}: {outcome}");
            results.push(Test { test: name, ok: passed.unwrap_or(false) });
            if common.json { Ok(()) } else { print(line) }
        };
        for (entry, bound, index, value) in PUBLISHED {
            record(
                format!("{entry}({index}) = {value}"),
                last_entry(common, entry, bound).map(|last| last == (index, Some(value))),
            )?;
        }
        record(
            "A001581 has 165109 terms up to 10^6".into(),
            last_entry(common, "A001581", 1_000_000).map(|(index, _)| index == 165_109),
        )?;
        for (game, bound) in
            [("fibonacci", 300_000), ("cubes", 150_000), ("2,5,7,20000,40001", 150_000)]
        {
            record(
                format!("{game}: every engine agrees with the reference solver"),
                engines_agree(common, game, bound),
            )?;
        }
        record(
            "a store on disk is extended, verified, damaged and repaired".into(),
            store_survives(common),
        )?;

        let ok = results.iter().all(|result| result.ok);
        let simd = crate::base::bits::simd::CHOSEN.0;
        match common.json {
            true => print_object(&Outcome { ok, simd, tests: results }),
            false if ok => {
                print(format!("all {} tests passed, with SIMD level {simd}", results.len()))
            }
            false => print(format!(
                "FAILED with SIMD level {simd}: do not trust this binary on this machine"
            )),
        }?;
        Ok(if ok { exit::DONE } else { exit::DOES_NOT_HOLD })
    }
}

fn last_entry(common: &Common, entry: &str, bound: u64) -> Result<(u64, Option<u64>)> {
    let sequence = Sequence::named(entry, None)?;
    let game = sequence.game.clone().unwrap_or_else(Game::fibonacci);
    let store =
        common.run(game).to(bound).nim(sequence.track() == crate::Track::Nim).in_memory()?;
    let solution = Solution::of_store(store, sequence.play_given(None)?);
    let values = sequence.batches(&solution, 0..bound + 1)?.collect::<Result<Vec<_>>>()?.concat();
    Ok(((sequence.offset + values.len() as u64).saturating_sub(1), values.last().copied()))
}

fn engines_agree(common: &Common, game: &str, bound: u64) -> Result<bool> {
    let game: Game = game.parse()?;
    let expected = reference::nim_values(&game.moves(0..bound + 1), bound as usize);
    Engine::value_variants().iter().try_fold(true, |agree, &engine| {
        let store = common.run(game.clone()).to(bound).nim(true).engine(engine).in_memory()?;
        Ok(agree && store.nim_values(..)?.collect::<Result<Vec<_>>>()? == expected)
    })
}

fn store_survives(common: &Common) -> Result<bool> {
    let failed = |error| Error::io("use a temporary folder", error);
    let (folder, run, bound) =
        (tempfile::tempdir().map_err(failed)?, common.run(Game::fibonacci()), 50_000_000);
    run.clone().to(bound / 3).in_folder(&folder)?;
    run.clone().to(bound).in_folder(&folder)?;
    let passes = || {
        Ok::<_, Error>(
            verify(&Store::open(&folder)?, Scope::whole(), &common.control().unwatched())?.ok,
        )
    };
    let sound = passes()?;
    let (volume, segment) = (
        Arc::new(Folder::lock(folder.path(), &crate::Control::new())?),
        crate::Track::Cold.segment(0),
    );
    let mut bytes = volume.read_all(&segment).map_err(failed)?;
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    volume.create(&segment, &bytes).map_err(failed)?;
    let caught = !passes()?;
    run.repair(volume)?;
    Ok(sound
        && caught
        && Store::open(&folder)?.digest(bound)? == run.to(bound).in_memory()?.digest(bound)?)
}
