//! The few sentences with which a report opens.

use super::{Report, ReportCheck, ReportRows};
use crate::analysis::claims::Verdict;
use crate::analysis::stats::{Figures, StatisticsRow};
use crate::base::wording::{grouped, percent};

impl Report<'_> {
    pub(super) fn findings(&self) -> Vec<String> {
        let has_claim = |verdict: Verdict| {
            let decided = self.checks.iter().filter(move |checked| checked.verdict == verdict);
            decided.filter(|checked| {
                matches!(checked.check, ReportCheck::Period { .. } | ReportCheck::Density)
            })
        };
        let proofs = has_claim(Verdict::Proved)
            .map(|checked| format!("It is proved that {}.", checked.claim));
        let measured = [self.count_sentence(), self.ratio_sentence(), self.nim_sentence()];
        measured.into_iter().flatten().chain(proofs).chain(self.residue_sentence()).collect()
    }

    fn count_sentence(&self) -> Option<String> {
        let Figures { terms, density, odd_share, .. } = self.figures().overall;
        Some(match density.zip(odd_share) {
            Some((density, odd_share)) => format!(
                "Of these heaps {} are terms, or {}, and {} of the terms are odd.",
                grouped(terms),
                percent(density),
                percent(odd_share)
            ),
            None => "No heap of this range above 0 is cold.".into(),
        })
    }

    /// How a(n)/n behaves in the last whole row.
    fn ratio_sentence(&self) -> Option<String> {
        let by_rows = &self.statistics[0];
        let StatisticsRow { alone, .. } = by_rows.figures.rows.iter().rfind(|row| row.whole)?;
        let (low, high) = (alone.ratio_low?.ratio, alone.ratio_high?.ratio);
        let row = format!(
            "the last whole {}, heaps {} to {}",
            by_rows.rows.singular(),
            grouped(alone.from),
            grouped(alone.to)
        );
        let swing = format!("In {row}, a(n)/n runs between {low:.4} and {high:.4}");
        Some(match (by_rows.rows, &by_rows.figures.growth.terms) {
            (ReportRows::Teeth, _) => {
                format!("{swing}; the terms have a density only if that swing dies away.")
            }
            (ReportRows::Decades, Some(law)) if law.is_linear() => {
                format!(
                    "{swing}, and overall the terms have a density of about {:.4}.",
                    law.constant
                )
            }
            (ReportRows::Decades, Some(law)) => {
                format!(
                    "{swing}, and overall the number of terms grows about as the heap to the power {:.3}.",
                    law.exponent
                )
            }
            (ReportRows::Decades, None) => format!("{swing}."),
        })
    }

    fn nim_sentence(&self) -> Option<String> {
        let largest = self.figures().nim.last()?;
        Some(format!(
            "The largest nim-value is {}, first at heap {}.",
            largest.value,
            grouped(largest.first)
        ))
    }

    fn residue_sentence(&self) -> Option<String> {
        let checked =
            self.checks.iter().find(|checked| matches!(checked.check, ReportCheck::OddModuli))?;
        Some(match checked.verdict.holds()? {
            true => "So far the terms fall evenly into the residue classes of each odd modulus under 100.".into(),
            false => "The terms favour some residue classes of odd moduli.".into(),
        })
    }
}
