//! The findings of checks, explained for people: a file for each kind of evidence.

mod bfile;
mod condition;
mod density;
mod digests;
mod equidistribution;
mod period;
mod series;
mod witness;

use super::table::Table;
use crate::analysis::claims::{Finding, Verdict};
use crate::base::error::{Remedy, Setting};
use crate::base::wording::{grouped, joined};

/// Evidence that can be put in words.
pub trait Explain {
    /// Says why this evidence led to `verdict`.
    fn explain(&self, verdict: Verdict) -> Explanation;
}

/// Why a claim stands as it does.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// Whole sentences.
    pub lines: Vec<String>,
    pub tables: Vec<Table>,
    /// Steps that would let the check say more. Several are alternatives.
    pub remedies: Vec<Remedy>,
}

impl Explanation {
    /// Explains [`Verdict::of_comparison`]. `results` says what was compared, such as "heaps", and
    /// `mismatch` is a sentence about the first that differs.
    pub fn of_comparison(results: &str, agreeing: u64, mismatch: Option<String>) -> Self {
        let count = grouped(agreeing);
        let mut explanation = Self::default();
        explanation.lines.push(match mismatch {
            Some(mismatch) => format!("The first {count} {results} agree. {mismatch}"),
            None if agreeing == 0 => {
                explanation.remedies.push(Remedy::Raise(Setting::BOUND));
                format!("There are no {results} to compare.")
            }
            None => format!("The {results} agree: {count} in all."),
        });
        explanation
    }

    /// Adds a line.
    pub fn say(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    /// The lines, and then a sentence with the remedies as `phrase` puts them.
    pub fn paragraphs(&self, phrase: &dyn Fn(&Remedy) -> String) -> Vec<String> {
        let mut paragraphs = self.lines.clone();
        if !self.remedies.is_empty() {
            let steps = joined(self.remedies.iter().map(phrase), ", or ");
            paragraphs.push(format!("To go further, {steps}."));
        }
        paragraphs
    }
}

/// A finding as plain text, with its warnings. `phrase` words the remedies.
pub fn text<E: Explain>(finding: &Finding<E>, phrase: &dyn Fn(&Remedy) -> String) -> String {
    let Finding { claim, verdict, evidence, warnings } = finding;
    let explanation = evidence.explain(*verdict);
    let mut lines = vec![
        format!("claim: {claim}"),
        format!("verdict: {} ({})", verdict.name(), verdict.weight()),
    ];
    lines.extend(warnings.iter().map(|warning| format!("warning: {warning}")));
    lines.extend(explanation.paragraphs(phrase));
    lines.extend(explanation.tables.iter().map(|table| format!("\n{table}")));
    lines.join("\n")
}
