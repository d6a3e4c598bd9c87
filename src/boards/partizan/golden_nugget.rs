//! Golden Nugget (arXiv:1510.07155), in which Left takes any ⌊nφ⌋ and Right any ⌊nφ²⌋, and the
//! theorem about its outcomes.

use super::{Outcome, Partizan};
use crate::analysis::claims::{Finding, Verdict};
use crate::game::Surd;
use crate::present::findings::{Explain, Explanation};
use crate::{Control, Result};
use serde::Serialize;

pub const NAME: &str = "golden-nugget";
const CLAIM: &str = "in Golden Nugget, Left wins the heaps ⌊nφ⌋ whoever starts, and the first player wins the heaps ⌊nφ²⌋";

/// How far the outcomes agree with the theorem.
#[derive(Serialize)]
pub struct OutcomeComparison {
    /// How many heaps from 1 on agree before the mismatch, or in all.
    agreeing: u64,
    first_mismatch: Option<OutcomeMismatch>,
    game: &'static str,
    bound: u64,
}

#[derive(Serialize)]
struct OutcomeMismatch {
    heap: u64,
    claimed: Outcome,
    actual: Outcome,
}

fn phi() -> Surd {
    Surd::wythoff(1, 1)
}

/// Left's moves and Right's, up to `bound`.
pub(super) fn moves(bound: u64) -> [Vec<u64>; 2] {
    let floors = |surd: Surd| (1..).map(|n| surd.floor(n)).take_while(|&m| m <= bound).collect();
    [phi(), phi().complement()].map(floors)
}

/// Holds the outcomes of the heaps from 1 to `bound` against the theorem.
pub fn check(bound: u64, control: &Control) -> Result<Finding<OutcomeComparison>> {
    let mut evidence = OutcomeComparison { agreeing: 0, first_mismatch: None, game: NAME, bound };
    for (heap, actual) in (0..).zip(Partizan::GoldenNugget.outcomes(bound, control)?).skip(1) {
        let actual = actual?;
        // Each positive number is either some ⌊nφ⌋ or some ⌊nφ²⌋.
        let claimed = if phi().index(heap).is_some() { Outcome::L } else { Outcome::N };
        if claimed != actual {
            evidence.first_mismatch = Some(OutcomeMismatch { heap, claimed, actual });
            break;
        }
        evidence.agreeing += 1;
    }
    let verdict = Verdict::of_comparison(evidence.agreeing, evidence.first_mismatch.is_some());
    Ok(Finding { claim: CLAIM.into(), verdict, evidence, warnings: Vec::new() })
}

impl Explain for OutcomeComparison {
    fn explain(&self, _: Verdict) -> Explanation {
        let mismatch =
            self.first_mismatch.as_ref().map(|OutcomeMismatch { heap, claimed, actual }| {
                format!("Heap {heap} is claimed to be {claimed}, but the rules make it {actual}.")
            });
        Explanation::of_comparison("heaps", self.agreeing, mismatch)
    }
}
