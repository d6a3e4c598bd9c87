//! Whether the upper beam of a game with one more ray splits in two, or keeps the slope φ.
//!
//! The slopes `y / x` in the later half of the board are counted in narrow bins. A run of bins with
//! no wide gap in it is a beam, unless it holds too few positions.

use super::{Impression, visit_above_diagonal};
use crate::Result;
use crate::analysis::claims::Verdict;
use crate::base::wording::{grouped, percent};
use crate::boards::two_heap::claims::closed_forms::wythoff_pair;
use crate::boards::two_heap::claims::{Measurement, Weighed};
use crate::boards::two_heap::{Board, Position, TwoHeapGame};
use crate::present::findings::Explanation;
use crate::present::table::Table;
use serde::Serialize;
use std::collections::BTreeMap;
use std::f64::consts::GOLDEN_RATIO as PHI;

const BIN_WIDTH: f64 = 1e-4;
/// Slopes that differ by less than this are in one beam, however high the bound.
const LEAST_GAP: f64 = 0.002;
/// A beam has at least this share of the positions.
const LEAST_SHARE: f64 = 0.01;
/// A beam that has not split has a slope this near φ.
const SLOPE_TOLERANCE: f64 = 0.01;
/// What is taken for the longest step in a game that has no claim.
const ASSUMED_STEP: u64 = 2;

#[derive(Serialize)]
pub struct Beams {
    beams: Vec<Beam>,
    /// `None` if nothing is claimed.
    #[serde(skip)]
    impression: Option<Impression>,
}

#[derive(Serialize)]
struct Beam {
    /// The mean of its slopes, which lie between `low` and `high`.
    slope: f64,
    low: f64,
    high: f64,
    /// Its share of the positions that were measured.
    share: f64,
}

/// The slopes from `index × BIN_WIDTH` up to the next bin.
struct SlopeBin {
    index: u64,
    count: u64,
    sum: f64,
}

/// Weighs Larsson's conjecture for Wythoff's game with the ray `(p, q)`, where `p ≤ q`.
pub fn check(game: &TwoHeapGame, (p, q): Position, board: &Board) -> Result<Weighed> {
    let beams = measure(game, q, board)?;
    // A split is claimed if the ray is a cold pair of Wythoff's game, or 1 more in each heap.
    let (a, b) = wythoff_pair(q - p);
    let claims_split = p < q && [(a, b), (a + 1, b + 1)].contains(&(p, q));
    let (claim, seems_to_hold) = if claims_split {
        (format!("the upper beam of {} splits", game.name), beams.len() > 1)
    } else {
        let is_golden = matches!(&beams[..], [beam] if (beam.slope - PHI).abs() < SLOPE_TOLERANCE);
        (format!("y/x tends to φ on the upper beam of {}", game.name), is_golden)
    };
    let impression = Impression::new(seems_to_hold, q, board);
    let measurement = Measurement::Beams(Beams { beams, impression: Some(impression) });
    Ok(Weighed { claim, verdict: impression.verdict(), measurement })
}

/// Measures the beams of a game about which nothing is claimed.
pub fn measure_only(game: &TwoHeapGame, board: &Board) -> Result<Weighed> {
    let beams = measure(game, ASSUMED_STEP, board)?;
    Ok(Weighed {
        claim: format!("none is known for {}", game.name),
        verdict: Verdict::Undecided,
        measurement: Measurement::Beams(Beams { beams, impression: None }),
    })
}

fn measure(game: &TwoHeapGame, longest_step: u64, board: &Board) -> Result<Vec<Beam>> {
    if game.rules.has_endless_columns() {
        // The board cuts the columns short, so slopes would measure only the cut. A board that is
        // too large is refused as in any other game.
        return game.rules.cold_positions(board).map(|_| Vec::new());
    }
    let mut bins = BTreeMap::new();
    visit_above_diagonal(game, board, |(x, y)| {
        if x > board.bound / 2 {
            let slope = y as f64 / x as f64;
            let index = (slope / BIN_WIDTH) as u64;
            let bin = bins.entry(index).or_insert(SlopeBin { index, count: 0, sum: 0.0 });
            bin.count += 1;
            bin.sum += slope;
        }
    })?;
    let bins: Vec<SlopeBin> = bins.into_values().collect();
    let total = bins.iter().map(|bin| bin.count).sum();
    // A beam is a few steps wide, so in slope it narrows as the bound grows.
    let gap = (8.0 * longest_step as f64 / board.bound as f64).max(LEAST_GAP);
    let runs = bins.chunk_by(|lower, upper| (upper.index - lower.index) as f64 * BIN_WIDTH < gap);
    Ok(runs.map(|run| Beam::of(run, total)).filter(|beam| beam.share >= LEAST_SHARE).collect())
}

impl Beam {
    fn of(bins: &[SlopeBin], total: u64) -> Self {
        let count = bins.iter().map(|bin| bin.count).sum::<u64>() as f64;
        // Dividing by 10,000 gives a short decimal, where multiplying by 0.0001 may not.
        let lower_edge = |index: u64| index as f64 / BIN_WIDTH.recip();
        Self {
            slope: bins.iter().map(|bin| bin.sum).sum::<f64>() / count,
            low: lower_edge(bins[0].index),
            high: lower_edge(bins[bins.len() - 1].index + 1),
            share: count / total as f64,
        }
    }
}

impl Beams {
    pub fn explain(&self, bound: u64) -> Explanation {
        let mut explanation = Explanation::default();
        if let Some(impression) = self.impression {
            impression.add_to(&mut explanation);
        }
        if !self.beams.is_empty() {
            let (first, last) = (grouped(bound / 2 + 1), grouped(bound));
            let title = format!("Beams above the diagonal, for x from {first} to {last}");
            let rows = self.beams.iter().map(|&Beam { slope, low, high, share }| {
                vec![
                    format!("{slope:.5}"),
                    format!("{low:.4}"),
                    format!("{high:.4}"),
                    percent(share),
                ]
            });
            explanation.tables.push(Table::new(title, ["slope", "from", "to", "share"], rows));
        }
        explanation
    }
}
