//! What a report has, without its tables and drawings, for other programs.

use super::{Report, ReportStep};
use crate::Warning;
use crate::analysis::claims::Verdict;
use crate::present::plot::PlotKind;
use serde::Serialize;

#[derive(Serialize)]
pub struct ReportSummary<'a> {
    game: &'a str,
    from: u64,
    bound: u64,
    terms: u64,
    odd_terms: u64,
    digest: &'a str,
    nim_digest: Option<&'a str>,
    findings: Vec<String>,
    verdicts: Vec<VerdictSummary<'a>>,
    plots: Vec<PlotKind>,
    left_out: &'a [String],
    commands: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<Warning>,
}

#[derive(Serialize)]
struct VerdictSummary<'a> {
    /// What the check is about. Programs pick checks by it, so it stays as it is.
    title: &'static str,
    claim: &'a str,
    verdict: Verdict,
    holds: Option<bool>,
    /// The command that makes this check alone.
    command: String,
}

impl Report<'_> {
    pub fn summary(&self) -> ReportSummary<'_> {
        let verdicts = self.checks.iter().map(|checked| VerdictSummary {
            title: checked.check.topic(),
            claim: &checked.claim,
            verdict: checked.verdict,
            holds: checked.verdict.holds(),
            command: self.command(ReportStep::Check(checked.check)),
        });
        let figures = self.figures();
        ReportSummary {
            game: &figures.game,
            from: figures.overall.from,
            bound: figures.bound,
            terms: figures.overall.terms,
            odd_terms: figures.overall.odd_terms,
            digest: &self.recipe.digest,
            nim_digest: self.recipe.nim_digest.as_deref(),
            findings: self.findings(),
            verdicts: verdicts.collect(),
            plots: self.plots.iter().map(|plot| plot.kind).collect(),
            left_out: &self.left_out,
            commands: self.commands(),
            warnings: self.warnings(),
        }
    }
}
