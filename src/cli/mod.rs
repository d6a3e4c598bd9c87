//! The command line: a file for each subcommand. This is the only code that prints or exits.

mod advice;
mod batch;
mod board;
mod check;
mod compare;
mod completions;
mod conditions;
mod count;
mod destination;
mod export;
mod games;
mod grid;
mod help;
mod info;
mod merge;
mod moves;
mod output;
mod pairs;
mod partizan;
mod periods;
mod picture;
mod plot;
mod positions;
mod progress;
mod query;
mod repair;
mod report;
mod run;
mod self_test;
mod signals;
mod source;
mod stats;
mod verify;

use crate::input::number;
use crate::sieve::Engine;
use crate::{Control, Game, Result, Run};
use clap::{Args, CommandFactory, Parser, Subcommand};
use progress::Meter;
pub(crate) use report::CommandLine;
use std::process::ExitCode;

/// Cold heaps (P-positions) and nim-values (Grundy values) of subtraction games
///
/// Two players take turns removing an allowed amount, a move, from a heap. A heap is cold if the
/// player to move loses, and hot otherwise. The cold heaps after 0 are the terms a(1), a(2), ...
///
/// Unless --game says otherwise, the moves are the Fibonacci numbers, and the terms are OEIS A001581.
/// Small questions are answered at once. For large ones, `run` first solves the game into a folder, its
/// store, which the other commands then read.
#[derive(Parser)]
#[command(
    name = "coldheap",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  coldheap run --to 1e10
  coldheap query term 28
  coldheap export A001581 --terms 1000"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Arguments),
    Info(info::Arguments),
    Compare(compare::Arguments),
    Query(query::Arguments),
    Export(export::Arguments),
    Stats(stats::Arguments),
    Count(count::Arguments),
    Check(check::Arguments),
    Periods(periods::Arguments),
    Plot(plot::Arguments),
    Verify(verify::Arguments),
    Repair(repair::Arguments),
    Merge(merge::Arguments),
    Report(report::Arguments),
    Pairs(pairs::Arguments),
    Grid(grid::Arguments),
    Positions(positions::Arguments),
    Partizan(partizan::Arguments),
    Games(games::Arguments),
    SelfTest(self_test::Arguments),
    Completions(completions::Arguments),
}

// The options that every command takes.
#[derive(Args)]
#[command(next_help_heading = "Common options")]
struct Common {
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// Show no progress
    #[arg(long, short, global = true)]
    quiet: bool,
    /// Threads that compute [default: the cores that the process may use]
    #[arg(long, global = true, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Memory to work in, such as 8G; a long run is faster with more. Up to 256M beyond it may be used [default: half of what is available]
    #[arg(long, global = true, value_name = "SIZE", value_parser = number::size)]
    memory: Option<u64>,
    /// Force one method of sieving, to cross-check or to time it: auto, shift, scatter or convolve
    #[arg(long, global = true, value_enum, default_value_t, ignore_case = true)]
    #[arg(hide_possible_values = true)]
    engine: Engine,
}

impl Common {
    fn threads(&self) -> usize {
        self.resources().threads
    }

    fn resources(&self) -> Control {
        let defaults = Control::new();
        let threads = self.threads.map_or(defaults.threads, usize::from);
        let memory = self.memory.unwrap_or(defaults.memory);
        defaults.threads(threads).memory(memory)
    }

    /// These resources, with progress shown. The bar is cleared when the result is dropped, so
    /// drop it before printing.
    fn control(&self) -> Control {
        Meter::new(self.quiet).watching(self.resources())
    }

    /// A run of `game` with these resources, and with progress shown until it is dropped.
    fn run(&self, game: Game) -> Run {
        Run::new(game).control(&self.control()).engine(self.engine)
    }
}

/// The exit codes, but for those of signals.
mod exit {
    pub const DONE: u8 = 0;
    pub const DOES_NOT_HOLD: u8 = 1;
    pub const BAD_INPUT: u8 = 2;
    pub const BAD_STORE: u8 = 3;
    pub const UNDECIDED: u8 = 4;
    pub const OUT_OF_TIME: u8 = 75;

    pub fn of_error(error: &crate::Error) -> u8 {
        use crate::ErrorKind::{Input, OutOfRange};
        if matches!(error.kind(), Input | OutOfRange) { BAD_INPUT } else { BAD_STORE }
    }
}

/// Runs the command line.
pub fn main() -> ExitCode {
    ExitCode::from(execute(std::env::args_os()))
}

/// Runs the command in `words`, of which the first is the program's name, and gives its exit code.
pub fn execute(words: impl IntoIterator<Item = std::ffi::OsString>) -> u8 {
    let words = Vec::from_iter(words);
    let Cli { command, common } = Cli::try_parse_from(&words).unwrap_or_else(|error| {
        // Trimming every command's help takes a moment, so it is done only for a message.
        let retried = help::trimmed(Cli::command()).try_get_matches_from(&words);
        explaining_play(retried.err().unwrap_or(error)).exit()
    });
    // With a handler, passing the file-size limit is an error to report instead of a death.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    dispatch(command, &common).unwrap_or_else(|error| {
        output::fail(&error);
        exit::of_error(&error)
    })
}

/// Says which commands take `--play`, if `error` is that another was given it.
fn explaining_play(mut error: clap::Error) -> clap::Error {
    use clap::error::{ContextKind, ContextValue};
    if error.get(ContextKind::InvalidArg) == Some(&ContextValue::String("--play".into())) {
        let tip = "only query, export, count, check claim, check bfile, check period and periods take --play; misere play reads the store of normal play";
        error.remove(ContextKind::SuggestedArg);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn dispatch(command: Command, common: &Common) -> Result<u8> {
    match command {
        Command::Run(arguments) if arguments.games.is_some() || arguments.family.is_some() => {
            batch::run(&arguments, common)
        }
        Command::Run(arguments) => arguments.run(common),
        Command::Info(arguments) => arguments.run(common),
        Command::Compare(arguments) => arguments.run(common),
        Command::Query(arguments) => arguments.run(common),
        Command::Export(arguments) => arguments.run(common),
        Command::Stats(arguments) => arguments.run(common),
        Command::Count(arguments) => arguments.run(common),
        Command::Check(arguments) => arguments.run(common),
        Command::Periods(arguments) => arguments.run(common),
        Command::Plot(arguments) => arguments.run(common),
        Command::Verify(arguments) => arguments.run(common),
        Command::Repair(arguments) => arguments.run(common),
        Command::Merge(arguments) => arguments.run(common),
        Command::SelfTest(arguments) => arguments.run(common),
        Command::Report(arguments) => arguments.run(common),
        Command::Games(arguments) => arguments.run(common),
        Command::Completions(arguments) => arguments.run(common),
        Command::Pairs(arguments) => arguments.run(common),
        Command::Positions(arguments) => arguments.run(common),
        Command::Grid(arguments) => arguments.run(common),
        Command::Partizan(arguments) => arguments.run(common),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_help_has_an_example_and_each_example_parses() {
        let mut commands = vec![Cli::command()];
        while let Some(command) = commands.pop() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<&str> =
                help.lines().filter(|line| line.starts_with("  coldheap ")).collect();
            assert!(
                examples.iter().any(|line| line.contains(command.get_name())),
                "{}",
                command.get_name()
            );
            for line in examples {
                let words = shlex::split(line)
                    .unwrap()
                    .into_iter()
                    .take_while(|word| word != ">" && word != "|");
                Cli::try_parse_from(words)
                    .map(drop)
                    .unwrap_or_else(|error| panic!("{line}: {error}"));
            }
            commands.extend(command.get_subcommands().cloned());
        }
    }
}
