//! The published claims about two-heap games, held against what the engines find from the rules.

mod closed_forms;
mod exact;
mod limits;

use super::games::{ExactClaim, LimitClaim, PublishedClaim};
use super::{Board, TwoHeapGame};
use crate::analysis::claims::{Finding, Verdict};
use crate::base::error::Remedy;
use crate::base::error::Setting;
use crate::present::findings::{Explain, Explanation};
use crate::{Error, Result};
use serde::Serialize;

/// What a board shows about a claim.
#[derive(Serialize)]
pub struct BoardEvidence {
    #[serde(flatten)]
    measurement: Measurement,
    game: String,
    bound: u64,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Measurement {
    ColdPositions(exact::ColdComparison),
    NimValues(exact::NimComparison),
    Beams(limits::beams::Beams),
    Distance(limits::distance::Distance),
    Cycle(limits::cycle::DifferenceCycle),
    Translate(limits::translate::Translate),
}

/// The result of one check, before the game and the bound are added.
pub struct Weighed {
    claim: String,
    verdict: Verdict,
    measurement: Measurement,
}

/// Weighs the game's claim about its cold positions. A game without one has its beams measured.
pub fn check_cold_positions(game: &TwoHeapGame, board: &Board) -> Result<Finding<BoardEvidence>> {
    let weighed = match &game.claim {
        PublishedClaim::Exact(claim) => exact::cold_positions(game, claim, board),
        PublishedClaim::Limit(claim) => match *claim {
            LimitClaim::Beams { ray } => limits::beams::check(game, ray, board),
            LimitClaim::BoundedDistance { longest_jump } => {
                limits::distance::check(game, longest_jump, board)
            }
            LimitClaim::DifferencesCycle { modulus } => limits::cycle::check(game, modulus, board),
            LimitClaim::ApproachesTranslate => limits::translate::check(game, board),
        },
        PublishedClaim::Unknown => limits::beams::measure_only(game, board),
    };
    Ok(weighed?.into_finding(game, board))
}

/// Holds the nim-values against the game's formula for them.
pub fn check_nim_values(game: &TwoHeapGame, board: &Board) -> Result<Finding<BoardEvidence>> {
    let PublishedClaim::Exact(ExactClaim::Ryuo(p)) = game.claim else {
        return Err(Error::invalid("only ryuo:p has a formula for its nim-values")
            .advise(Remedy::Instead {
                words: "weigh claims about cold positions",
                operation: "pairs",
                switch: Some(Setting::new("check", "the check")),
            })
            .advise(Remedy::Instead {
                words: "prove periods",
                operation: "grid wythoff",
                switch: Some(Setting::ROW_PERIODS),
            }));
    };
    Ok(exact::ryuo_nim_values(game, p, board)?.into_finding(game, board))
}

impl Weighed {
    fn into_finding(self, game: &TwoHeapGame, board: &Board) -> Finding<BoardEvidence> {
        let Self { claim, verdict, measurement } = self;
        let evidence = BoardEvidence { measurement, game: game.name.clone(), bound: board.bound };
        Finding { claim, verdict, evidence, warnings: Vec::new() }
    }
}

impl Explain for BoardEvidence {
    fn explain(&self, verdict: Verdict) -> Explanation {
        match &self.measurement {
            Measurement::ColdPositions(comparison) => comparison.explain(self.bound),
            Measurement::NimValues(comparison) => comparison.explain(),
            Measurement::Beams(beams) => beams.explain(self.bound),
            Measurement::Distance(distance) => distance.explain(),
            Measurement::Cycle(cycle) => cycle.explain(),
            Measurement::Translate(translate) => translate.explain(verdict),
        }
    }
}
