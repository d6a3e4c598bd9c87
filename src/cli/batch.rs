//! `coldheap run --games` and `run --family`.

use super::compare::print_table;
use super::output::{note, print_object, warn_of};
use super::progress::Meter;
use super::signals::Stop;
use super::{Common, advice, exit, run};
use crate::analysis::stats::StoreSummary;
use crate::base::wording;
use crate::game::Member;
use crate::run::{Batch, BatchEntry};
use crate::{Error, Overview, Result, Shard, Store};
use serde::Serialize;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Instant;

/// What `--json` prints.
#[derive(Serialize)]
struct BatchReport<'a> {
    /// Those that have a store.
    games: Vec<ListedGame<'a>>,
    failures: Vec<Failure<'a>>,
}

#[derive(Serialize)]
struct ListedGame<'a> {
    #[serde(flatten)]
    overview: &'a Overview,
    #[serde(flatten)]
    member: &'a Member,
}

#[derive(Serialize)]
struct Failure<'a> {
    line: usize,
    text: &'a str,
    error: String,
    #[serde(flatten)]
    member: &'a Member,
}

pub fn run(arguments: &run::Arguments, common: &Common) -> Result<u8> {
    if arguments.is_to_max() && arguments.time_limit.is_none() {
        return Err(Error::invalid("with --to max the first game would never end")
            .advise("give a --time-limit for them to share"));
    }
    let began = Instant::now();
    let stores = arguments.dir.as_deref().unwrap_or(Path::new(""));
    let shard = arguments.shard.unwrap_or(Shard::WHOLE);
    let mut batch = match (&arguments.games, &arguments.family) {
        (Some(file), _) => Batch::read(file, stores, shard)?,
        (None, template) => Batch::of_family(
            template.as_deref().unwrap_or_default(),
            &arguments.parameters,
            stores,
            shard,
        )?,
    };
    let tell_of = |entry: &BatchEntry, error: &Error| {
        let place = arguments.games.as_ref().map_or_else(
            || entry.member.to_string(),
            |file| format!("{}: line {}", file.display(), entry.line),
        );
        note(format!(
            "error: {place} ({}): {}",
            wording::excerpt(&entry.text),
            advice::message(error)
        ));
    };
    for entry in &batch.entries {
        entry.notes.iter().for_each(note);
        entry.failure().inspect(|error| tell_of(entry, error));
    }
    // Until now there was nothing to save, and a signal simply ended the program.
    let stop = Stop::on_signals()?;
    let time_left = arguments.time_limit.map(|limit| limit.saturating_sub(began.elapsed()));
    batch.run(time_left, &stop.flag, |entry, limited| {
        let game = entry.game.as_ref().expect("a line without a game gets no turn");
        // The allocator would keep the last game's pages for a while, on top of this one's.
        mimalloc::collect(true);
        Meter::new(common.quiet).log(format!("the turn of {game}"));
        let run = limited(arguments.configured(game, common, &stop));
        arguments.carry_out(&run, &entry.folder, common).inspect_err(|error| tell_of(entry, error))
    });

    let unfinished = || batch.entries.iter().filter(|entry| entry.wants_a_turn());
    let is_stopped = stop.flag.load(Ordering::Relaxed) && unfinished().next().is_some();
    // After a signal, the table is not worth the wait for stores that had no turn.
    let shown = batch.entries.iter().filter(|entry| !is_stopped || entry.outcome.is_some());
    let stores = shown.filter_map(|entry| {
        let store = Store::open(&entry.folder)
            .ok()
            .filter(|store| Some(store.game()) == entry.game.as_ref())?;
        StoreSummary::of(&store, 0)
            .ok()
            .map(|summary| StoreSummary { member: entry.member.clone(), ..summary })
    });
    let summaries: Vec<StoreSummary> = stores.collect();
    summaries.iter().for_each(|summary| warn_of(&summary.overview.warnings));
    let printed = match common.json {
        true => print_object(&report(&batch, &summaries)),
        false => print_table(&summaries),
    };
    if is_stopped {
        note(
            "stopped by a signal; the checkpoints are saved, and the same command goes on from them",
        );
        return Ok(stop.exit_code());
    }
    printed?;
    let failures: Vec<&Error> = batch.entries.iter().filter_map(BatchEntry::failure).collect();
    if !failures.is_empty() {
        note(format!(
            "{} of {} games failed; the errors are above",
            failures.len(),
            batch.entries.len()
        ));
    }
    let unstarted = unfinished().filter(|entry| entry.outcome.is_none()).count();
    if unstarted > 0 {
        note(format!(
            "{unstarted} of {} games had no turn within the time limit",
            batch.entries.len()
        ));
    }
    if unfinished().next().is_some() && !arguments.is_to_max() {
        note(
            "the time limit ran out; the checkpoints are saved, and the same command goes on from them",
        );
        return Ok(exit::OUT_OF_TIME);
    }
    Ok(failures.into_iter().map(exit::of_error).max().unwrap_or(exit::DONE))
}

fn report<'a>(batch: &'a Batch, summaries: &'a [StoreSummary]) -> BatchReport<'a> {
    let failure = |entry: &'a BatchEntry| {
        Some(Failure {
            line: entry.line,
            text: &entry.text,
            member: &entry.member,
            error: advice::message(entry.failure()?),
        })
    };
    BatchReport {
        games: summaries
            .iter()
            .map(|summary| ListedGame { overview: &summary.overview, member: &summary.member })
            .collect(),
        failures: batch.entries.iter().filter_map(failure).collect(),
    }
}
