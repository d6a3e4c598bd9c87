//! `coldheap check`: a file for each check.

mod bfile;
pub mod claim;
mod density;
mod digests;
pub mod equidistribution;
mod period;
mod series;

use super::output::answer;
use super::source::Source;
use super::{Common, advice, exit};
use crate::Result;
use crate::analysis::claims::{Finding, Verdict};
use crate::present::findings::{self, Explain};
use serde::Serialize;

/// Prove, refute or weigh a claim about a game
///
/// The verdict is proved or refuted where there is a proof or a counterexample, and supported or
/// unsupported where there is only evidence. The exit code is 0 if the claim holds, 1 if it does not,
/// and 4 if the check cannot tell.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  coldheap check period --game 1,8,22,23")]
pub struct Arguments {
    #[command(subcommand)]
    check: Check,
    #[command(flatten)]
    source: Source,
}

#[derive(clap::Subcommand)]
enum Check {
    Claim(claim::Arguments),
    Plouffe(series::Plouffe),
    Gf(series::Gf),
    Recurrence(series::Recurrence),
    Equidistribution(equidistribution::Arguments),
    Density(density::Arguments),
    Period(period::Arguments),
    Bfile(bfile::Arguments),
    Digests(digests::Arguments),
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        let source = &self.source;
        match self.check {
            Check::Claim(arguments) => arguments.run(common, source),
            Check::Plouffe(arguments) => report(&arguments.check(common, source)?, common),
            Check::Gf(arguments) => report(&arguments.check(common, source)?, common),
            Check::Recurrence(arguments) => report(&arguments.check(common, source)?, common),
            Check::Equidistribution(arguments) => arguments.run(common, source),
            Check::Density(arguments) => report(&arguments.check(common, source)?, common),
            Check::Period(arguments) => report(&arguments.check(common, source)?, common),
            Check::Bfile(arguments) => report(&arguments.check(common, source)?, common),
            Check::Digests(arguments) => report(&arguments.check(common, source)?, common),
        }
    }
}

/// Prints a finding, and gives the exit code of its verdict.
pub fn report<E: Explain + Serialize>(finding: &Finding<E>, common: &Common) -> Result<u8> {
    answer(common.json, finding, || findings::text(finding, &advice::remedy), &finding.warnings)?;
    Ok(exit_code(finding.verdict))
}

fn exit_code(verdict: Verdict) -> u8 {
    match verdict.holds() {
        Some(true) => exit::DONE,
        Some(false) => exit::DOES_NOT_HOLD,
        None => exit::UNDECIDED,
    }
}
