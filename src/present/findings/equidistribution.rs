//! Explains the counts in the residue classes.

use super::{Explain, Explanation};
use crate::analysis::claims::{
    EquidistributionEvidence, ModulusEvidence, NimValueEvidence, Verdict, WorstDeviation,
};
use crate::base::wording::{excerpt, grouped, joined, percent};
use crate::present::table::Table;

impl Explain for EquidistributionEvidence {
    fn explain(&self, _: Verdict) -> Explanation {
        let mut explanation = Explanation::default();
        explanation.say(format!(
            "{} terms among heaps {} to {}.",
            grouped(self.terms),
            grouped(self.from),
            grouped(self.bound)
        ));
        let tolerance = percent(self.tolerance);
        for (verdict, statement) in [
            (Verdict::Unsupported, format!("A class is more than {tolerance} off its share")),
            (Verdict::Undecided, "There are too few terms to judge".into()),
            (Verdict::Supported, format!("Every class is within {tolerance} of its share")),
        ] {
            let judged_so = self.moduli.iter().filter(|counted| counted.verdict == verdict);
            let moduli = joined(judged_so.map(|counted| counted.modulus), ", ");
            if !moduli.is_empty() {
                explanation.say(format!("{statement} modulo {moduli}."));
            }
        }
        explanation.tables = vec![by_decade(&self.decades), by_modulus(&self.moduli)];
        for (verdict, statement) in [
            (Verdict::Unsupported, "fall unevenly"),
            (Verdict::Undecided, "are too few to judge"),
            (Verdict::Supported, "fall evenly"),
        ] {
            let judged_so = self.nim.iter().filter(|counted| counted.verdict == verdict);
            let values = excerpt(&joined(judged_so.map(|counted| counted.value), ", "));
            if !values.is_empty() {
                explanation.say(format!("The heaps of these nim-values {statement}: {values}."));
            }
        }
        explanation.tables.extend((!self.nim.is_empty()).then(|| by_nim_value(&self.nim)));
        explanation
    }
}

fn by_decade(decades: &[WorstDeviation]) -> Table {
    let cells = |worst: &WorstDeviation| {
        vec![
            grouped(worst.to),
            grouped(worst.terms),
            percent(worst.max_relative_deviation),
            worst.modulus.to_string(),
        ]
    };
    Table::new(
        "The largest relative deviation, decade by decade",
        ["heaps to", "terms", "deviation", "modulus"],
        decades.iter().map(cells),
    )
}

fn by_nim_value(values: &[NimValueEvidence]) -> Table {
    let cells = |counted: &NimValueEvidence| {
        let deviation = |of: &ModulusEvidence| of.max_relative_deviation.unwrap_or(0.0);
        let worst = counted.moduli.iter().max_by(|a, b| deviation(a).total_cmp(&deviation(b)));
        let worst = worst.expect("there is a modulus");
        vec![
            counted.value.to_string(),
            grouped(counted.heaps),
            percent(deviation(worst)),
            worst.modulus.to_string(),
            counted.verdict.name().into(),
        ]
    };
    let header = ["nim-value", "heaps", "deviation", "modulus", "verdict"];
    Table::new("Each nim-value, with its least even modulus", header, values.iter().map(cells))
}

fn by_modulus(moduli: &[ModulusEvidence]) -> Table {
    let cells = |counted: &ModulusEvidence| {
        let counts = counted.counts.iter().copied();
        vec![
            counted.modulus.to_string(),
            grouped(counts.clone().min().unwrap_or(0)),
            grouped(counts.max().unwrap_or(0)),
            counted.max_relative_deviation.map_or("-".into(), percent),
            counted.verdict.name().into(),
        ]
    };
    let header = ["modulus", "fewest", "most", "deviation", "verdict"];
    Table::new("Each modulus", header, moduli.iter().map(cells))
}
