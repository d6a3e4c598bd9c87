//! Explains the comparison of a table of digests with a store.

use super::{Explain, Explanation};
use crate::analysis::claims::{DigestEvidence, Verdict, WrongFigure};
use crate::base::error::{Remedy, Setting};
use crate::base::wording::grouped;

/// Another game's table differs from this game's by this bound, unless their first moves are the same.
const EARLY_BOUND: u64 = 1000;

impl Explain for DigestEvidence {
    fn explain(&self, _: Verdict) -> Explanation {
        let mut explanation = Explanation::default();
        if let Some(bound) = self.bound {
            let (agreeing, rows, bound) = (self.agreeing, self.rows, grouped(bound));
            explanation.say(format!("Rows that agree: {agreeing} of {rows}, up to heap {bound}."));
        }
        if let Some(WrongFigure { line, bound, column, claimed, actual }) = &self.first_mismatch {
            explanation.say(format!(
                "Line {line}, for the bound {}, has {column} {claimed}, where it is {actual}.",
                grouped(*bound)
            ));
            if self.bound.is_none() || *bound <= EARLY_BOUND {
                explanation.say("A table does not name its game, so it may be of another.");
                explanation.remedies.push(Remedy::Give("that game", Setting::GAME, "squares"));
            }
            return explanation;
        }
        if self.nim_digests_unchecked > 0 {
            explanation.say(format!(
                "But in {} of them the nim_digest was not checked, since the store lacks those nim-values.",
                self.nim_digests_unchecked
            ));
            let remedy = Remedy::Give("a bound up to which to solve them", Setting::BOUND, "1e8");
            explanation.remedies.push(remedy);
            return explanation;
        }
        if self.agreeing < self.rows {
            explanation.say(format!(
                "Rows that lie past the results, and were not checked: {}.",
                self.rows - self.agreeing
            ));
            explanation.remedies.push(Remedy::Raise(Setting::BOUND));
        }
        explanation
    }
}
