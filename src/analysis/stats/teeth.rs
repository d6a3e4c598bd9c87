//! Finds the teeth of a game's sawtooth, and how nearly they repeat.
//!
//! Where the moves grow geometrically, a(n)/n may trace the same shape again and again on a logarithmic
//! axis: once from each move to the next in Pell's game, and once every three moves in the Fibonacci
//! game. So each *stride* of a few moves is tried. The ratio is read off at the same places in the last
//! two teeth, and the stride whose teeth differ least is taken, or a shorter one that does nearly as well.

use super::{Measurements, RowStarts};
use crate::base::error::{Remedy, Setting};
use crate::{Error, Game, Result};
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
    /// The whole teeth in the range, ascending. There are at least two.
    pub teeth: Vec<Range<u64>>,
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
    /// The teeth among `heaps`, which were measured as `stats`.
    pub fn of(game: &Game, heaps: &Range<u64>, stats: &Measurements) -> Result<Self> {
        let first_term =
            stats.bins().iter().find(|bin| bin.terms > 0).map_or(heaps.end, |bin| bin.heaps.end);
        let ends = first_term..heaps.end + 1;
        let moves: Vec<u64> =
            game.moves_within(ends.clone()).flatten().take(MOST_MOVES + 1).collect();
        if moves.len() > MOST_MOVES {
            return Err(Error::invalid(format!(
                "the moves of {game} do not grow geometrically, so it has no teeth"
            ))
            .advise("plot the ratio without folding it"));
        }
        let candidates: Vec<Self> = if *game == Game::fibonacci() {
            let starts: Vec<u64> =
                RowStarts::teeth().0.into_iter().filter(|start| ends.contains(start)).collect();
            Self::between(&starts, 3, stats).into_iter().collect()
        } else {
            (1..=LONGEST_STRIDE)
                .filter_map(|stride| Self::with_stride(&moves, stride, stats))
                .collect()
        };
        let least = candidates.iter().map(|teeth| teeth.mismatch).fold(f64::INFINITY, f64::min);
        candidates.into_iter().find(|teeth| teeth.mismatch <= NEARLY_AS_WELL * least).ok_or_else(
            || {
                Error::invalid("a(n)/n is flat here, or the range has no two whole teeth, which run from move to move")
                    .advise(Remedy::Raise(Setting::BOUND))
            },
        )
    }

    /// The teeth that start at every `stride`-th move. The last ends where the ratio is lowest among
    /// the last `stride` moves, since a new tooth starts with a rise.
    fn with_stride(moves: &[u64], stride: usize, stats: &Measurements) -> Option<Self> {
        let ratio = |&place: &usize| ratio_at(stats, moves[place] as f64);
        let last = (moves.len().checked_sub(stride)?..moves.len())
            .min_by(|a, b| ratio(a).total_cmp(&ratio(b)))?;
        let starts: Vec<u64> =
            moves[last % stride..=last].iter().copied().step_by(stride).collect();
        Self::between(&starts, stride, stats)
    }

    fn between(starts: &[u64], stride: usize, stats: &Measurements) -> Option<Self> {
        let teeth: Vec<Range<u64>> =
            starts.array_windows().map(|&[start, end]| start..end).collect();
        let [before, last] = teeth.last_chunk()?.each_ref().map(|tooth| shape(tooth, stats));
        let differences = before.iter().zip(&last).map(|(before, last)| before - last);
        let variation = size(last.iter().copied());
        (variation > LEAST_VARIATION).then(|| Self {
            teeth,
            stride,
            mismatch: size(differences) / variation,
        })
    }
}

/// The logarithms of the ratio at evenly spaced places of `tooth`, less their mean.
fn shape(tooth: &Range<u64>, stats: &Measurements) -> Vec<f64> {
    let growth = tooth.end as f64 / tooth.start as f64;
    let heap_at =
        |place: u32| tooth.start as f64 * growth.powf(f64::from(place) / f64::from(PLACES));
    let logarithms: Vec<f64> =
        (0..PLACES).map(|place| ratio_at(stats, heap_at(place)).ln()).collect();
    let mean = logarithms.iter().sum::<f64>() / f64::from(PLACES);
    logarithms.into_iter().map(|logarithm| logarithm - mean).collect()
}

/// `heap` over the number of terms up to it, which are taken to lie evenly within a bin.
fn ratio_at(stats: &Measurements, heap: f64) -> f64 {
    let bins = stats.bins();
    let bin = &bins[bins.partition_point(|bin| bin.heaps.end as f64 <= heap).min(bins.len() - 1)];
    let share = (heap - bin.heaps.start as f64) / (bin.heaps.end - bin.heaps.start) as f64;
    heap / (bin.before as f64 + share * bin.terms as f64)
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
        let request = crate::stats::StatsRequest::up_to(store.bound());
        let stats = crate::stats::measure(&store, &request, &request.heaps, &crate::Control::new())
            .unwrap();
        let found = Teeth::of(&game, &request.heaps, &stats[0]).unwrap();
        assert_eq!((found.stride, found.teeth.last()), (3, Some(&(14_930_352..63_245_986))));
        assert!(found.mismatch < 0.3, "{}", found.mismatch);
    }
}
