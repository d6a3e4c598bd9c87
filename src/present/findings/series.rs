//! Explains the checks of a generating function and of a recurrence.

use super::{Explain, Explanation, witness};
use crate::analysis::claims::agreement::Outlook;
use crate::analysis::claims::recurrence::{RecurrenceSearch, SPARE_TERMS};
use crate::analysis::claims::{GeneratingFunctionEvidence, RecurrenceEvidence, Verdict, WrongTerm};
use crate::answer::periods::Cycle;
use crate::base::error::{Remedy, Setting};
use crate::base::wording::grouped;

impl Explain for GeneratingFunctionEvidence {
    fn explain(&self, _: Verdict) -> Explanation {
        let mut explanation = Explanation::default();
        if self.has_implied_divisor {
            explanation.say(
                "A product without * after a / was read as part of the divisor: a/b(c) is a/(b*c).",
            );
        }
        explanation.say(match self.starts_at {
            0 => "The series starts at z^0: z^n is compared with term n + 1.",
            1 => "The series starts at z^1: z^n is compared with term n, and z^0 gives heap 0.",
            _ => "The series starts with heap 0 at z^1: z^n is compared with term n - 1.",
        });
        if let Some(WrongTerm { index, claimed, actual, power }) = &self.first_mismatch {
            let term = match actual {
                Some(term) => term.to_string(),
                None => format!("past heap {}", self.store_bound),
            };
            explanation.say(format!(
                "{} terms agree; then z^{power} gives {claimed}, where term {index} is {term}.",
                grouped(self.agreeing)
            ));
            explanation.lines.extend(self.witness.map(witness::sentence));
            if self.has_none {
                explanation.say("No rational function gives this game's terms; docs/fibonacci.md has the proof.");
            }
        } else if let Some(outlook) = self.outlook {
            explain_agreement(&mut explanation, self.agreeing, self.bound, outlook);
        } else {
            explanation.say(format!("There is no term up to heap {}.", self.bound));
            explanation.remedies.push(Remedy::Raise(Setting::BOUND));
        }
        explanation
    }
}

impl Explain for RecurrenceEvidence {
    fn explain(&self, _: Verdict) -> Explanation {
        let mut explanation = Explanation::default();
        let all_terms = grouped(self.terms);
        match &self.search {
            RecurrenceSearch::RuledOut { terms } => {
                explanation.say(format!(
                    "The first {} terms rule out every such recurrence, whatever its constant coefficients.",
                    grouped(*terms)
                ));
                if self.game_is_finite {
                    explanation.say("A finite set has one of a higher order.");
                    explanation.remedies = vec![
                        Remedy::Raise(Setting::MAX_ORDER),
                        Remedy::instead("seek the game's period", "check period"),
                    ];
                }
            }
            RecurrenceSearch::TooFewTerms { terms_to_try } => {
                explanation.say(format!(
                    "{all_terms} terms are too few: no recurrence with small integer coefficients fits them with {SPARE_TERMS} to spare, and they do not rule out every order."
                ));
                explanation.remedies.push(compare_terms(*terms_to_try));
            }
            RecurrenceSearch::FailsLater { order, value, terms_to_try } => {
                explanation.say(format!(
                    "A recurrence of order {order} fits all {all_terms} terms, but later gives {value}, which cannot be that term."
                ));
                explanation.remedies.push(compare_terms(*terms_to_try));
            }
            RecurrenceSearch::Found { series, order, outlook } => {
                let recurrence = series.recurrence();
                explanation.say(format!("{recurrence} for n > {order}; no lower order fits."));
                explanation.say(format!("Its generating function, z^0 being term 1, is {series}."));
                explain_agreement(&mut explanation, self.terms, self.bound, *outlook);
            }
        }
        explanation
    }
}

/// Says that all the `terms` up to `bound` agree, and what follows for the later ones.
fn explain_agreement(explanation: &mut Explanation, terms: u64, bound: u64, outlook: Outlook) {
    explanation.say(format!("All {} terms up to heap {} agree.", grouped(terms), grouped(bound)));
    let proved = |Cycle { preperiod, period }| {
        format!("From heap {preperiod} the outcomes have the proved period {period}")
    };
    match outlook {
        Outlook::Open => {}
        Outlook::MustFail => explanation.say(
            "It must fail further on: the Fibonacci game's terms have no rational generating function, since every period divides some move (see docs/fibonacci.md).",
        ),
        Outlook::NoPeriodYet => {
            explanation.say("No period shows within these heaps; more heaps may give a proof.");
            explanation.remedies.push(Remedy::Raise(Setting::BOUND));
        }
        Outlook::NeedsTerms { cycle, terms } => {
            explanation.say(format!("{}, so {} terms would settle it.", proved(cycle), grouped(terms)));
            explanation.remedies.push(compare_terms(terms));
        }
        Outlook::Forced { cycle, terms } => explanation.say(format!(
            "{}, so agreement on {} terms forces it on all.",
            proved(cycle),
            grouped(terms)
        )),
    }
}

fn compare_terms(terms: u64) -> Remedy {
    Remedy::Set(Setting::TERMS, terms.to_string())
}
