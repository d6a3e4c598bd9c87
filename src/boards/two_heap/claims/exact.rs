//! Claims that name every position, so that one counterexample refutes them.

use super::closed_forms::{self, ClosedForm};
use super::{Measurement, Weighed};
use crate::Result;
use crate::analysis::claims::Verdict;
use crate::base::wording::grouped;
use crate::boards::two_heap::games::ExactClaim;
use crate::boards::two_heap::{Board, Position, TwoHeapGame};
use crate::present::findings::Explanation;
use serde::Serialize;
use std::fmt;

/// How far the claimed and the actual results agree.
#[derive(Serialize)]
struct Comparison<Value> {
    /// How many results agree before the mismatch, or in all.
    agreeing: u64,
    first_mismatch: Option<PositionMismatch<Value>>,
}

#[derive(Serialize)]
struct PositionMismatch<Value> {
    x: u64,
    y: u64,
    claimed: Value,
    actual: Value,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum ColdOrHot {
    Cold,
    Hot,
}

#[derive(Serialize)]
pub struct ColdComparison {
    #[serde(flatten)]
    comparison: Comparison<ColdOrHot>,
    /// A sentence on how the claim that was checked differs from the published one.
    #[serde(skip)]
    remark: Option<String>,
}

#[derive(Serialize)]
pub struct NimComparison(Comparison<u64>);

pub fn cold_positions(game: &TwoHeapGame, claim: &ExactClaim, board: &Board) -> Result<Weighed> {
    let mut game = game.clone();
    let mut remark = None;
    if let ExactClaim::StarOfWythoff(_) = claim {
        remark = Some(format!("The theorem about {} is one about its own star.", game.name));
        game = game.star();
    } else if let ExactClaim::DoubleStarOf(base) = claim
        && !base.is_wythoff()
    {
        let caveat = "The published theorem is about wythoff, and need not hold for other games.";
        remark = Some(caveat.into());
    }
    let mut board = board.clone();
    if let ExactClaim::Pass = claim {
        // The claimed positions come from a second sieve of the same size.
        board.control.memory /= 2;
    }

    let actual = game.rules.cold_pairs(&board)?;
    let ClosedForm { words, pairs: claimed, lowest_row } =
        closed_forms::of(claim, &game.rules, &board)?;
    // An error passes both filters, so that the comparison meets it.
    let is_on_board = |pair: &Result<Position>| !matches!(pair, Ok((x, _)) if *x > board.bound);
    let is_covered = |pair: &Result<Position>| !matches!(pair, Ok((_, y)) if *y < lowest_row);
    let comparison =
        compare(claimed.take_while(is_on_board).filter(is_covered), actual.filter(is_covered))?;
    Ok(Weighed {
        claim: format!("the cold positions of {} are {words}", game.name),
        verdict: comparison.verdict(),
        measurement: Measurement::ColdPositions(ColdComparison { comparison, remark }),
    })
}

/// Compares two ascending lists of cold positions. Where they first differ, the lesser position is
/// the one that the other list lacks.
fn compare(
    mut claimed: impl Iterator<Item = Result<Position>>,
    mut actual: impl Iterator<Item = Result<Position>>,
) -> Result<Comparison<ColdOrHot>> {
    use ColdOrHot::{Cold, Hot};
    let unclaimed = |(x, y)| PositionMismatch { x, y, claimed: Hot, actual: Cold };
    let falsely_claimed = |(x, y)| PositionMismatch { x, y, claimed: Cold, actual: Hot };
    let mut agreeing = 0;
    let first_mismatch = loop {
        match (claimed.next().transpose()?, actual.next().transpose()?) {
            (None, None) => break None,
            (Some(claimed), Some(actual)) if claimed == actual => agreeing += 1,
            (Some(claimed), Some(actual)) if claimed < actual => {
                break Some(falsely_claimed(claimed));
            }
            (Some(claimed), None) => break Some(falsely_claimed(claimed)),
            (_, Some(actual)) => break Some(unclaimed(actual)),
        }
    };
    Ok(Comparison { agreeing, first_mismatch })
}

pub fn ryuo_nim_values(game: &TwoHeapGame, p: u64, board: &Board) -> Result<Weighed> {
    let mut comparison = Comparison { agreeing: 0, first_mismatch: None };
    'board: for (x, column) in (0..).zip(game.rules.nim_columns(board)?) {
        for (y, actual) in (0..).zip(column?.into_iter().map(u64::from)) {
            let claimed = closed_forms::ryuo_nim_value(p, (x, y));
            if claimed != actual {
                comparison.first_mismatch = Some(PositionMismatch { x, y, claimed, actual });
                break 'board;
            }
            comparison.agreeing += 1;
        }
    }
    Ok(Weighed {
        claim: format!("the nim-value in {} is {}", game.name, closed_forms::ryuo_formula(p)),
        verdict: comparison.verdict(),
        measurement: Measurement::NimValues(NimComparison(comparison)),
    })
}

impl<Value> Comparison<Value> {
    fn verdict(&self) -> Verdict {
        Verdict::of_comparison(self.agreeing, self.first_mismatch.is_some())
    }

    /// `results` says what was compared, and `tell` puts a mismatch as a sentence.
    fn explain(&self, results: &str, tell: fn(&PositionMismatch<Value>) -> String) -> Explanation {
        Explanation::of_comparison(results, self.agreeing, self.first_mismatch.as_ref().map(tell))
    }
}

impl ColdComparison {
    pub fn explain(&self, bound: u64) -> Explanation {
        let results = format!("cold positions with x up to {}", grouped(bound));
        let mut explanation =
            self.comparison.explain(&results, |PositionMismatch { x, y, claimed, actual }| {
                format!("({x}, {y}) is claimed to be {claimed}, but the rules make it {actual}.")
            });
        explanation.lines.extend(self.remark.clone());
        explanation
    }
}

impl NimComparison {
    pub fn explain(&self) -> Explanation {
        self.0.explain("nim-values", |PositionMismatch { x, y, claimed, actual }| {
            format!("At ({x}, {y}) the formula gives {claimed}, and the rules {actual}.")
        })
    }
}

impl fmt::Display for ColdOrHot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cold => "cold",
            Self::Hot => "hot",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_position_that_either_list_lacks_is_the_mismatch() {
        let told = |claimed: &[Position], actual: &[Position]| {
            let found = compare(claimed.iter().copied().map(Ok), actual.iter().copied().map(Ok));
            let Comparison { agreeing, first_mismatch } = found.unwrap();
            let PositionMismatch { x, y, claimed, actual } = first_mismatch.unwrap();
            format!("{agreeing} ({x}, {y}) {claimed} {actual}")
        };
        let wythoff = [(0, 0), (1, 2), (3, 5)];
        assert_eq!(told(&[(0, 0), (1, 1)], &wythoff), "1 (1, 1) cold hot");
        assert_eq!(told(&[(0, 0), (1, 3)], &wythoff), "1 (1, 2) hot cold");
        assert_eq!(told(&wythoff[..2], &wythoff), "2 (3, 5) hot cold");
        assert_eq!(told(&wythoff, &wythoff[..2]), "2 (3, 5) cold hot");
    }
}
