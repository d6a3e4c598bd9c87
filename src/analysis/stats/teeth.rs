//! Finds the teeth of a game's sawtooth, and how nearly they repeat.
//!
//! Where the moves grow geometrically, a(n)/n may trace the same shape again and again on a logarithmic
//! axis: once from each move to the next in Pell's game, and once every three moves in the Fibonacci
//! game. So each *stride* of a few moves is tried. The ratio is read off at the same places in the last
//! two teeth, and the stride whose teeth differ least is taken, or a shorter one that does nearly as well.

use super::{RowStarts, TermCounts};
use crate::base::error::{Remedy, Setting};
use crate::{Error, Game, Result, Store};
use std::ops::Range;

/// A game with more moves than this in the range has no teeth to speak of.
const MOST_MOVES: usize = 256;
const LONGEST_STRIDE: usize = 6;
/// A shorter stride is preferred if its mismatch is at most this many times the least.
const NEARLY_AS_WELL: f64 = 1.5;
/// Teeth are compared at this many places.
const PLACES: u32 = 200;
/// A ratio whose logarithms at those places vary by less than this is flat.
const LEAST_VARIATION: f64 = 1e-4;

pub struct Teeth {
    /// Where each starts, and the last ends. There are at least two whole teeth.
    pub starts: RowStarts,
    /// How many moves each spans.
    pub stride: usize,
    /// How far the last two differ but for their heights, over how far the last varies. It is near 0 if
    /// they coincide, and 1 or more if they are unrelated.
    pub mismatch: f64,
}

/// Where `heap` lies in `tooth`, from 0 to 1 on a logarithmic scale.
pub fn place_in(tooth: &Range<u64>, heap: f64) -> f64 {
    (heap / tooth.start as f64).ln() / (tooth.end as f64 / tooth.start as f64).ln()
}

impl Teeth {
    /// The teeth among the heaps under `end`. It takes no pass over them.
    pub fn of(store: &Store, end: u64) -> Result<Self> {
        let game = store.game();
        let moves: Vec<u64> =
            game.moves_within(0..end + 1).flatten().take(MOST_MOVES + 1).collect();
        if moves.len() > MOST_MOVES {
            return Err(Error::invalid(format!(
                "the moves of {game} do not grow geometrically, so it has no teeth"
            )));
        }
        let counts = TermCounts::among(store, &(0..end))?;
        let candidates: Vec<Self> = if *game == Game::fibonacci() {
            let starts = RowStarts::teeth().0.into_iter().filter(|&start| start <= end);
            Self::between(starts.collect(), 3, &counts).into_iter().collect()
        } else {
            (1..=LONGEST_STRIDE)
                .filter_map(|stride| Self::with_stride(&moves, stride, &counts))
                .collect()
        };
        let least = candidates.iter().map(|teeth| teeth.mismatch).fold(f64::INFINITY, f64::min);
        candidates
            .into_iter()
            .find(|teeth| teeth.mismatch <= NEARLY_AS_WELL * least)
            .ok_or_else(too_few_teeth)
    }

    /// The teeth that start at every `stride`-th move. The last ends where the ratio is lowest among
    /// the last `stride` moves, since a new tooth starts with a rise.
    fn with_stride(moves: &[u64], stride: usize, counts: &TermCounts) -> Option<Self> {
        let ratio = |&place: &usize| counts.ratio_at(moves[place] as f64);
        let places = moves.len().checked_sub(stride).filter(|_| !counts.0.is_empty())?..moves.len();
        let last = places.min_by(|a, b| ratio(a).total_cmp(&ratio(b)))?;
        Self::between(
            moves[last % stride..=last].iter().copied().step_by(stride).collect(),
            stride,
            counts,
        )
    }

    fn between(starts: Vec<u64>, stride: usize, counts: &TermCounts) -> Option<Self> {
        let &[first, middle, end] = starts.last_chunk()?;
        let [before, last] = [first..middle, middle..end].map(|tooth| shape(&tooth, counts));
        let variation = size(last.iter().copied());
        // It is no number if a tooth starts before the first term.
        let mismatch =
            size(before.iter().zip(&last).map(|(before, last)| before - last)) / variation;
        (variation > LEAST_VARIATION && mismatch.is_finite()).then_some(Self {
            starts: RowStarts(starts),
            stride,
            mismatch,
        })
    }
}

pub fn too_few_teeth() -> Error {
    Error::invalid(
        "a(n)/n is flat here, or the range has no two whole teeth, which run from move to move",
    )
    .advise(Remedy::Raise(Setting::BOUND))
}

/// The logarithms of the ratio at evenly spaced places of `tooth`, less their mean.
fn shape(tooth: &Range<u64>, counts: &TermCounts) -> Vec<f64> {
    let growth = tooth.end as f64 / tooth.start as f64;
    let heap_at =
        |place: u32| tooth.start as f64 * growth.powf(f64::from(place) / f64::from(PLACES));
    let logarithms: Vec<f64> =
        (0..PLACES).map(|place| counts.ratio_at(heap_at(place)).ln()).collect();
    let mean = logarithms.iter().sum::<f64>() / f64::from(PLACES);
    logarithms.into_iter().map(|logarithm| logarithm - mean).collect()
}

fn size(vector: impl Iterator<Item = f64>) -> f64 {
    vector.map(|entry| entry * entry).sum::<f64>().sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fibonacci_teeth_are_found_from_its_moves_alone() {
        let game: Game = "rec:1,1:1,2".parse().unwrap();
        let store = crate::Run::new(game.clone()).to(70_000_000).in_memory().unwrap();
        let found = Teeth::of(&store, 70_000_001).unwrap();
        assert_eq!((found.stride, &found.starts.0[..]), (3, &RowStarts::teeth().0[..13]));
        assert!(found.mismatch < 0.3, "{}", found.mismatch);
    }
}
