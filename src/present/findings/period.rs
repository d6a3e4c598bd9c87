//! Explains the search for a period.

use super::{Explain, Explanation};
use crate::Track;
use crate::analysis::claims::{PeriodEvidence, Verdict};
use crate::base::error::{Remedy, Setting};
use crate::base::wording::grouped;
use std::fmt::Write;

impl Setting {
    pub(crate) const PERIOD_LIMIT: Self = Self::new("limit", "the limit of the search");
}

impl Explain for PeriodEvidence {
    fn explain(&self, _: Verdict) -> Explanation {
        let mut explanation = Explanation::default();
        if self.needs_residue_proof && self.period.is_none() {
            explanation.say("No pattern in the first heaps could be proved from the residues of the moves. The game may or may not have a period.");
            return explanation;
        }
        let Some((preperiod, period)) = self.preperiod.zip(self.period) else {
            explanation.say(format!(
                "No window of {} heaps repeats within the first {} heaps. One does further on.",
                self.window,
                grouped(self.limit)
            ));
            explanation.remedies.push(Remedy::Raise(Setting::PERIOD_LIMIT));
            return explanation;
        };
        explanation.lines.extend(self.proof(preperiod, period));
        if let Some((before, block)) =
            self.preperiod_values.as_ref().zip(self.period_values.as_ref())
        {
            if self.kind == Track::Cold {
                explanation.say("In the outcomes below, 0 is cold and 1 is hot.");
            }
            explanation.say(format!("Preperiod: {}", self.listed(before)));
            explanation.say(format!("Period: {}", self.listed(block)));
        }
        explanation
    }
}

impl PeriodEvidence {
    fn proof(&self, preperiod: u64, period: u64) -> [String; 2] {
        let (window, saltus) = (self.window, self.saltus.unwrap_or(0));
        let window_from = |first: u64| format!("{first} to {}", first + window - 1);
        if let Some(modulus) = self.modulus {
            let rule = match self.kind {
                Track::Cold => {
                    "no move joins two cold heaps, and every hot heap has a move to a cold one"
                }
                Track::Nim => "no move keeps a nim-value, and some move leads to each lower one",
            };
            return [
                format!("The first {} heaps have that pattern.", grouped(window)),
                format!(
                    "The residues of all the moves modulo {modulus} show that it goes on: {rule}."
                ),
            ];
        }
        match (self.is_all_but, self.kind) {
            (false, kind) => [
                format!(
                    "Heaps {} have the same {} as heaps {}.",
                    window_from(preperiod),
                    kind.values(),
                    window_from(preperiod + period)
                ),
                format!("No move exceeds {window}, so that window decides every heap after it."),
            ],
            (true, Track::Cold) => [
                format!("Heap {} is the last cold heap.", preperiod - 1),
                format!(
                    "Every amount over {window} is a move, so every heap further than that from the first cold heap is hot."
                ),
            ],
            (true, Track::Nim) => [
                format!(
                    "From heap {preperiod} on, a heap that is {period} higher has a nim-value that is {saltus} higher."
                ),
                format!(
                    "When the values are placed in order, the pattern of the heaps that are still open comes back after {saltus} of them. Every amount over {window} is a move, so that pattern decides all the rest."
                ),
            ],
        }
    }

    /// Outcomes as one word of bits, and nim-values between spaces.
    fn listed(&self, values: &[u32]) -> String {
        let separator = if self.kind == Track::Nim { " " } else { "" };
        let Some((first, rest)) = values.split_first() else { return "none".into() };
        rest.iter().fold(first.to_string(), |mut text, value| {
            write!(text, "{separator}{value}").expect("a string takes any text");
            text
        })
    }
}
