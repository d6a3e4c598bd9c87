//! Explains the check of a b-file.

use super::{Explain, Explanation, witness};
use crate::analysis::claims::bfile::{Reach, ShiftedReading};
use crate::analysis::claims::{
    BFileEvidence, FormatFault, HeapZero, Strictness, Verdict, WrongEntry,
};
use crate::base::error::{Remedy, Setting};
use crate::base::wording::grouped;
use crate::input::files::pairs::{Cell, Pair};

impl Explain for BFileEvidence {
    fn explain(&self, _: Verdict) -> Explanation {
        let mut explanation = Explanation::default();
        explanation.say(agreement(self));
        if let Some(wrong) = self.first_mismatch {
            explanation.say(mismatch(self, wrong));
            explanation.lines.extend(self.witness.map(witness::sentence));
        } else if let Some(Pair { line, index, .. }) = self.first_unchecked {
            explanation.say(format!(
                "Line {line}: index {index} lies past {}, so the file is unchecked from there. Make sure that the line is as meant.",
                reach(self.reach)
            ));
            explanation.remedies.push(Remedy::Raise(Setting::BOUND));
            if let Reach::UpToHeap(_) = self.reach {
                explanation.remedies.push("use a larger store".into());
            }
        }
        if let Some(reading) = self.shifted_reading {
            explain_shift(&mut explanation, reading, self.shifted_mismatch);
        }
        explanation.lines.extend(self.faults.iter().map(fault));
        if self.starts_after_heap_zero {
            explanation.say(heap_zero(HeapZero::Omitted));
        }
        if self.strictness == Strictness::ValuesAndFormat && self.faults.is_empty() {
            explanation.say("The file follows the OEIS's format rules.");
        }
        explanation
    }
}

fn agreement(evidence: &BFileEvidence) -> String {
    let entries = grouped(evidence.entries as u64);
    if evidence.agreeing == evidence.entries {
        let (first, last) = (evidence.indices.start(), evidence.indices.end());
        format!("All {entries} entries agree, from index {first} to {last}.")
    } else {
        format!("The first {} of {entries} entries agree.", grouped(evidence.agreeing as u64))
    }
}

fn mismatch(evidence: &BFileEvidence, wrong: WrongEntry) -> String {
    let WrongEntry { index, line, cell, .. } = wrong;
    let truth = match wrong.actual {
        Some(actual) => format!("it is {actual}"),
        None if i128::from(index) < evidence.offset.into() => {
            format!("the sequence starts at index {}", evidence.offset)
        }
        None => {
            format!(
                "that is impossible: the entry of that index lies past {}",
                reach(evidence.reach)
            )
        }
    };
    format!("Line {line} gives a({index}) = {}, but {truth}.", value(cell))
}

/// Names the slip, and says how the file fares apart from it.
fn explain_shift(
    explanation: &mut Explanation,
    reading: ShiftedReading,
    still_wrong: Option<WrongEntry>,
) {
    explanation.lines.extend(reading.heap_zero.map(heap_zero));
    if reading.by != 0 {
        let direction = if reading.by > 0 { "high" } else { "low" };
        let distance = reading.by.abs();
        explanation
            .say(format!("The offset is shifted: the indices are {distance} too {direction}."));
    }
    let agreeing = grouped(reading.agreeing as u64);
    explanation.say(match still_wrong {
        Some(wrong) => format!(
            "Apart from that, {agreeing} entries agree, and then line {} wrongly gives {}{}.",
            wrong.line,
            value(wrong.cell),
            wrong.actual.map(|actual| format!(" for {actual}")).unwrap_or_default()
        ),
        None if reading.has_unchecked => {
            format!("Apart from that, {agreeing} entries agree; the rest are unchecked.")
        }
        None => format!("Apart from that, all {agreeing} entries agree."),
    });
}

fn heap_zero(slip: HeapZero) -> String {
    match slip {
        HeapZero::Included => "The file includes heap 0, which the sequence leaves out.".into(),
        HeapZero::Omitted => "The file omits heap 0, with which the sequence starts.".into(),
    }
}

fn fault(FormatFault { line, count, message, .. }: &FormatFault) -> String {
    match count {
        1 => format!("Line {line}: {message}."),
        _ => format!("Line {line}: {message} (the first of {}).", grouped(*count as u64)),
    }
}

fn reach(reach: Reach) -> String {
    match reach {
        Reach::UpToHeap(bound) => format!("heap {}", grouped(bound)),
        Reach::FirstValues(count) => format!("the first {} values", grouped(count as u64)),
    }
}

fn value(cell: Cell) -> String {
    match cell {
        Cell::Value(value) => value.to_string(),
        Cell::Negative(u64::MAX) => "a huge negative number".into(),
        Cell::Negative(size) => format!("-{size}"),
        Cell::Huge => "2^64 or more".into(),
    }
}
