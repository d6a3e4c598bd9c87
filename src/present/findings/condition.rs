//! Explains the trial of a condition on every heap of a range.

use super::{Explain, Explanation};
use crate::analysis::claims::{ConditionEvidence, Counterexample, Verdict};
use crate::base::error::{Remedy, Setting};
use crate::base::wording::{grouped, joined};

impl Explain for ConditionEvidence {
    fn explain(&self, _: Verdict) -> Explanation {
        let mut explanation = Explanation::default();
        if let Some(Counterexample { heap, values }) = &self.counterexample {
            let least = if self.from > 0 {
                format!(" from heap {} on", grouped(self.from))
            } else {
                String::new()
            };
            explanation.say(format!("The least counterexample{least} is h = {heap}."));
            let read = values.iter().map(|(name, value)| match value.as_bool() {
                Some(truth) => format!("{name} is {truth}"),
                None => format!(
                    "{name} = {}",
                    value.as_str().map_or_else(|| value.to_string(), String::from)
                ),
            });
            explanation
                .lines
                .extend((!values.is_empty()).then(|| format!("There {}.", joined(read, ", "))));
        } else if self.heaps == 0 {
            explanation.say("No heap was tried, since for each it would read under heap 0.");
            explanation.remedies.push(Remedy::Raise(Setting::BOUND));
        } else {
            let first = self.bound + 1 - self.heaps;
            explanation.say(format!(
                "It holds of every heap from {} to {}.",
                grouped(first),
                grouped(self.bound)
            ));
            explanation.lines.extend(self.premises.map(|premises| match premises {
                0 => "But none of them meets its premise.".into(),
                _ => format!("Its premise is true of {} of them.", grouped(premises)),
            }));
        }
        explanation
    }
}
