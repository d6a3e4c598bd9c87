//! Makes the checks that apply to a game.

use super::pass::ResiduesByDecade;
use super::{Gatherer, ReportCheck, json_line};
use crate::Track;
use crate::analysis::claims::recurrence::DEFAULT_MAX_ORDER;
use crate::analysis::claims::{
    DensityClaim, EquidistributionClaim, Finding, GeneratingFunctionClaim, PeriodClaim,
    RecurrenceClaim, Verdict,
};
use crate::analysis::stats::Residues;
use crate::answer::periods::DEFAULT_LIMIT;
use crate::present::findings::Explain;
use crate::present::table::Table;
use crate::{Game, Result, Warning};
use serde::Serialize;

/// The search for a period goes as far as the bound, but at least this far.
const LEAST_PERIOD_LIMIT: u64 = 10_000_000;

/// A finding with its evidence put in words, so that those of all checks fit in one list.
pub struct Checked {
    pub check: ReportCheck,
    pub claim: String,
    pub verdict: Verdict,
    pub warnings: Vec<Warning>,
    pub paragraphs: Vec<String>,
    pub tables: Vec<Table>,
    /// The whole finding, as a line of JSON.
    pub json: String,
}

impl Checked {
    /// The claim as a heading, so that the verdict beside it cannot be taken for that on another.
    pub fn title(&self) -> String {
        match (self.check, self.verdict) {
            (ReportCheck::Plouffe, _) => "The terms have Plouffe's generating function".into(),
            (ReportCheck::Density, Verdict::Undecided) => "The terms have a density".into(),
            _ => self
                .claim
                .strip_prefix("the ")
                .map_or(self.claim.clone(), |rest| format!("The {rest}")),
        }
    }
}

impl Gatherer<'_> {
    pub(super) fn checks(&mut self, residues: &ResiduesByDecade) -> Result<Vec<Checked>> {
        let mut checks = Vec::new();
        for check in self.applicable_checks() {
            let checked = self.make(check, residues);
            checks.extend(self.if_possible(check.topic(), checked)?);
        }
        Ok(checks)
    }

    fn applicable_checks(&self) -> Vec<ReportCheck> {
        use ReportCheck::*;
        let game = self.store.game();
        let request = &self.recipe.request;
        let mut checks = Vec::new();
        if *game == Game::fibonacci() {
            checks.push(Plouffe);
        }
        if game.finite_moves().is_some() {
            let limit = request.bound().clamp(LEAST_PERIOD_LIMIT, DEFAULT_LIMIT);
            checks.push(Period { limit });
            checks.extend((request.track == Track::Nim).then_some(NimPeriod { limit }));
        }
        checks.extend([Density, OddModuli, EvenModuli, Recurrence]);
        checks
    }

    fn make(&self, check: ReportCheck, residues: &ResiduesByDecade) -> Result<Checked> {
        let store = self.store;
        let game = store.game();
        let heaps = &self.recipe.request.heaps;
        let bound = self.recipe.request.bound();
        // These checks are short beside the passes over the store, whose progress is shown.
        let control = &self.control.unwatched();
        let period = |claim: PeriodClaim, limit| claim.limit(limit).check(game, control);
        let evenness = |claim: EquidistributionClaim, decades: &[Residues]| {
            let counts = crate::analysis::claims::ResidueCounts {
                decades: decades.to_vec(),
                nim: Vec::new(),
            };
            claim.judge(&game.names(), game.warnings(bound), counts)
        };
        Ok(match check {
            ReportCheck::Plouffe => self
                .in_words(check, GeneratingFunctionClaim::plouffe().check(store, bound, control)?),
            ReportCheck::Period { limit } => {
                self.in_words(check, period(PeriodClaim::of_outcomes(), limit)?)
            }
            ReportCheck::NimPeriod { limit } => {
                self.in_words(check, period(PeriodClaim::of_nim_values(), limit)?)
            }
            ReportCheck::Density => {
                let claim = DensityClaim::new(heaps.clone());
                self.in_words(
                    check,
                    claim.judge(store, &self.measured.request, &self.measured.rows)?,
                )
            }
            ReportCheck::OddModuli => {
                let claim = EquidistributionClaim::new(heaps.clone());
                self.in_words(check, evenness(claim, &residues.odd_moduli))
            }
            ReportCheck::EvenModuli => {
                let claim =
                    EquidistributionClaim::new(heaps.clone()).moduli(ReportCheck::EVEN_MODULI);
                self.in_words(check, evenness(claim, &residues.even_moduli))
            }
            ReportCheck::Recurrence => {
                let claim = RecurrenceClaim::up_to_order(DEFAULT_MAX_ORDER)?;
                self.in_words(check, claim.check(store, bound, control)?)
            }
        })
    }

    fn in_words(&self, check: ReportCheck, finding: Finding<impl Explain + Serialize>) -> Checked {
        let explanation = finding.evidence.explain(finding.verdict);
        Checked {
            check,
            json: json_line(&finding),
            claim: finding.claim,
            verdict: finding.verdict,
            warnings: finding.warnings,
            paragraphs: explanation.paragraphs(&|remedy| self.front_end.remedy(remedy)),
            tables: explanation.tables,
        }
    }
}
