//! Whether the differences `y − x` of the cold pairs end in a cycle, modulo some number.
//!
//! The least period of the later half of the differences is found, and followed back to where it
//! starts. A part of a longer cycle may repeat by itself, so the period counts only if it shows twice
//! in that half, reaches back into the first quarter, and is longer than the modulus.

use crate::Result;
use crate::analysis::claims::Verdict;
use crate::base::error::{Remedy, Setting};
use crate::base::wording::grouped;
use crate::boards::two_heap::claims::{Measurement, Weighed};
use crate::boards::two_heap::{Board, TwoHeapGame};
use crate::present::findings::Explanation;
use serde::Serialize;

/// Both are counted in pairs, and are `None` if no cycle shows.
#[derive(Serialize)]
pub struct DifferenceCycle {
    preperiod: Option<usize>,
    period: Option<usize>,
}

pub fn check(game: &TwoHeapGame, modulus: u64, board: &Board) -> Result<Weighed> {
    // A difference takes 8 bytes, in a vector that grows by doubling.
    board.require_room(16.0 * board.bound as f64)?;
    let pairs = game.rules.cold_pairs(board)?;
    let differences: Vec<u64> =
        pairs.map(|pair| pair.map(|(x, y)| (y - x) % modulus)).collect::<Result<_>>()?;

    let later_half = &differences[differences.len() / 2..];
    let period = least_period(later_half);
    let last_change =
        (period..differences.len()).rfind(|&at| differences[at] != differences[at - period]);
    let preperiod = last_change.map_or(0, |at| at + 1 - period);
    let settled = 2 * period <= later_half.len()
        && 4 * preperiod <= differences.len()
        && period as u64 > modulus;
    Ok(Weighed {
        claim: format!(
            "the differences y − x of the cold pairs of {} cycle modulo {modulus}",
            game.name
        ),
        verdict: if settled { Verdict::Supported } else { Verdict::Undecided },
        measurement: Measurement::Cycle(DifferenceCycle {
            preperiod: settled.then_some(preperiod),
            period: settled.then_some(period),
        }),
    })
}

/// The least shift under which `values`, of which there is at least one, agree with themselves.
///
/// A *border* is a proper start that is also an end: 1 2 3 1 2 has the border 1 2, and so the period
/// 5 − 2. The longest border of each start follows from the shorter ones, as in Knuth, Morris and
/// Pratt's search.
fn least_period(values: &[u64]) -> usize {
    let mut borders = vec![0; values.len()];
    for at in 1..values.len() {
        let mut border = borders[at - 1];
        while border > 0 && values[at] != values[border] {
            border = borders[border - 1];
        }
        borders[at] = border + usize::from(values[at] == values[border]);
    }
    values.len() - borders[values.len() - 1]
}

impl DifferenceCycle {
    pub fn explain(&self) -> Explanation {
        let mut explanation = Explanation::default();
        if let Some((preperiod, period)) = self.preperiod.zip(self.period) {
            let period = grouped(period as u64);
            let line =
                format!("From pair {preperiod} to the bound, they repeat every {period} pairs.");
            explanation.lines.push(line);
        } else {
            explanation.lines.push("No cycle shows up to this bound.".into());
            explanation.remedies.push(Remedy::Raise(Setting::BOUND));
        }
        explanation
    }
}
