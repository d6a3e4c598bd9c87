//! Explains the measurements of a(n)/n.

use super::{Explain, Explanation};
use crate::analysis::claims::{
    DensityEvidence, ExactDensity, RatioRow, RatioRows, TermUnderBound, Verdict,
};
use crate::analysis::stats::RatioAt;
use crate::base::wording::{grouped, joined};
use crate::present::table::Table;

impl Explain for DensityEvidence {
    fn explain(&self, _: Verdict) -> Explanation {
        let mut explanation = Explanation::default();
        if let Some(ExactDensity { numerator, denominator, cycle }) = self.exact_density {
            explanation.say(format!(
                "From heap {} on the outcomes repeat with period {}, with {} cold in each period.",
                grouped(cycle.preperiod),
                grouped(cycle.period),
                grouped(cycle.period / denominator * numerator)
            ));
        }
        if self.is_fibonacci && self.counterexample.is_none() {
            explanation.say("No gap is a move, so each is 4 or at least 6. Two in a row do not add up to the move 8, so they add up to 10 or more.");
            explanation.say("That bounds the density by 1/5. It does not show that a density exists, which the measurements below bear on.");
        }
        let density = self.density.map(|density| format!(": a density of {density:.6}"));
        explanation.say(format!(
            "{} terms among heaps {} to {}{}.",
            grouped(self.terms),
            grouped(self.from),
            grouped(self.bound),
            density.unwrap_or_default()
        ));
        if let Some([low, high]) = self.extremes {
            let at = |term: RatioAt| format!("{:.5} at n = {}", term.ratio, grouped(term.index));
            explanation.say(format!("a(n)/n is lowest, {}, and highest, {}.", at(low), at(high)));
        }
        if let Some(TermUnderBound { index, term }) = self.counterexample {
            explanation.say(format!("Term {index} is {term}, under 5n - 1 = {}.", 5 * index - 1));
        }
        if self.exact_density.is_some() {
            return explanation;
        }
        if let Some((drifts, is_settling)) = self.judged_drifts().zip(self.limit_in_sight) {
            let shown = |drift: &f64| match drift.abs() {
                0.0 => "0".into(),
                ..1e-4 => format!("{drift:+.1e}"),
                _ => format!("{drift:+.5}"),
            };
            let outlook = match is_settling {
                true => {
                    "each at most 3/4 of the one before, so a limit of the peaks may be in sight"
                }
                false => "not shrinking steadily, so no limit is in sight",
            };
            explanation.say(match drifts.iter().all(|&drift| drift == 0.0) {
                true => format!("The last {} whole rows have the same peak.", drifts.len() + 1),
                false => format!(
                    "The last whole rows' peaks moved by {}: {outlook}.",
                    joined(drifts.iter().map(shown), ", ")
                ),
            });
        }
        if let Some(row) = self.rows.as_slice().iter().rfind(|row| row.whole) {
            explanation.say(format!(
                "Within the last whole row a(n)/n swings by {:.5}; a limiting density needs that to go to 0.",
                row.high.ratio - row.low.ratio
            ));
        }
        explanation.tables.push(table(&self.rows));
        explanation
    }
}

fn table(rows: &RatioRows) -> Table {
    let title = match rows {
        RatioRows::Teeth(_) => "a(n)/n by tooth",
        RatioRows::Decades(_) => "a(n)/n by decade",
    };
    let cells = |row: &RatioRow| {
        vec![
            grouped(row.from),
            grouped(row.to),
            format!("{:.5}", row.low.ratio),
            grouped(row.low.index),
            format!("{:.5}", row.high.ratio),
            grouped(row.high.index),
            if row.whole { "yes" } else { "no" }.into(),
        ]
    };
    let header = ["from", "to", "low", "at n", "high", "at n", "whole"];
    Table::new(title, header, rows.as_slice().iter().map(cells))
}
