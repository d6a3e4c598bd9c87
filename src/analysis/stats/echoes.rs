//! Measures where the cold heaps repeat an earlier stretch.
//!
//! A sample of heaps is laid over the heaps that lie a *distance* before it. The distances that are tried are
//! one of the longest moves that are legal there, plus or minus one of the shortest or nothing.

use super::Zoom;
use crate::answer::Lane;
use crate::base::bits::simd::vectorized;
use crate::base::bits::{TILE_HEAPS, TILE_WORDS, count_ones, fill};
use crate::base::work::{HeapsRead, in_rounds};
use crate::store::{Cache, READER_BYTES};
use crate::{Control, Game, Result, Solution, Store};
use std::ops::Range;

pub const LONG_MOVES: usize = 6;
pub const SHORT_MOVES: usize = 12;
/// A sample has at least this many heaps, where the range has them, and at most a tile.
const SHORTEST_SAMPLE: u64 = 256;
/// A thread takes this many samples in a row, which often read the same chunks.
const SAMPLES_IN_A_ROW: usize = 16;
const KEPT_CHUNKS: usize = 2 * (LONG_MOVES + 1);
const KEPT_BYTES: u64 = 16 << 20;

/// The earlier stretch that is most like a sample.
pub struct Echo {
    /// The first heap of the sample.
    pub heap: u64,
    pub long_move: u64,
    pub distance: u64,
    /// Of the places that are cold in either of the two, the share that are cold in both.
    pub agreement: f64,
}

/// The echo of a sample from each of the [stretches](Zoom::stretches) of `heaps`, but for those without a cold heap.
pub fn echoes(store: &Store, heaps: &Range<u64>, control: &Control) -> Result<Vec<Echo>> {
    let bins = Zoom(heaps).bins();
    let sample_of = |bins: &[Range<u64>]| {
        let (start, end) = (bins[0].start, bins[bins.len() - 1].end);
        start..end.clamp(start + SHORTEST_SAMPLE, start + TILE_HEAPS).min(heaps.end)
    };
    let samples: Vec<_> =
        Zoom(heaps).stretches(&bins, |bin| bin).into_iter().map(sample_of).collect();
    let heaps_read =
        HeapsRead::new(control, samples.iter().map(|sample| sample.end - sample.start).sum());
    let per_thread = READER_BYTES + KEPT_BYTES;
    let cache = Cache::for_pass(
        store,
        (heaps.end - heaps.start).min(1 << 30),
        control.memory_left_by_threads(per_thread),
    );
    let short_moves = store.game().first_moves(SHORT_MOVES);
    let measure = |samples: &[Range<u64>]| {
        let solution = Solution::from(store.for_thread(&cache, KEPT_CHUNKS, KEPT_BYTES as usize));
        let echo = |sample: &Range<u64>| {
            heaps_read.add(sample.end - sample.start)?;
            best_echo(&solution, sample, &short_moves)
        };
        samples.iter().filter_map(|sample| echo(sample).transpose()).collect()
    };
    crate::store::flatten(in_rounds(
        control.pool(per_thread)?,
        samples.chunks(SAMPLES_IN_A_ROW),
        measure,
    ))
    .collect()
}

/// Of equally good ones, that with the longest move and then the least change to it.
fn best_echo(
    solution: &Solution,
    sample: &Range<u64>,
    short_moves: &[u64],
) -> Result<Option<Echo>> {
    let length = (sample.end - sample.start) as usize;
    let inside = [length.div_ceil(2), length / 2].map(|slots| {
        let mut mask = vec![0; TILE_WORDS];
        fill(&mut mask, 0..slots);
        mask
    });
    let inside = inside.concat();
    let cold_from = |first: u64| -> Result<Vec<u64>> {
        let lane = Lane { solution, first: first as i64 };
        let mut words = [lane.class(0)?, lane.moved(1).class(0)?].concat();
        words.iter_mut().zip(&inside).for_each(|(word, inside)| *word &= inside);
        Ok(words)
    };
    let (own, mut best) = (cold_from(sample.start)?, None::<Echo>);
    if count_ones(&own) == 0 {
        return Ok(None);
    }
    for long_move in longest_moves(solution.game(), sample.start) {
        let changes = short_moves.iter().flat_map(|&short| [short as i64, -(short as i64)]);
        let distances = std::iter::once(0)
            .chain(changes)
            .filter_map(|change| long_move.checked_add_signed(change));
        for distance in distances.filter(|distance| (1..=sample.start).contains(distance)) {
            let earlier = cold_from(sample.start - distance)?;
            let [both, either] = vectorized!(own.iter().zip(&earlier).fold(
                [0, 0],
                |[both, either], (own, earlier)| {
                    [both + (own & earlier).count_ones(), either + (own | earlier).count_ones()]
                }
            ));
            let agreement = f64::from(both) / f64::from(either);
            if best.as_ref().is_none_or(|best| agreement > best.agreement) {
                best = Some(Echo { heap: sample.start, long_move, distance, agreement });
            }
        }
    }
    Ok(best)
}

/// The longest moves up to `heap`, descending.
fn longest_moves(game: &Game, heap: u64) -> Vec<u64> {
    let (mut moves, mut end, mut span) = (Vec::new(), heap + 1, 64);
    while end > 0 && moves.len() < LONG_MOVES {
        let start = end.saturating_sub(span);
        // A wide span may reach a dense part of the moves, so only its last few are kept.
        let mut last = std::collections::VecDeque::new();
        for amount in game.moves_within(start..end).flatten() {
            last.push_front(amount);
            last.truncate(LONG_MOVES - moves.len());
        }
        moves.extend(last);
        (end, span) = (start, 4 * span);
    }
    moves
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_agreement_is_that_of_the_heaps_one_by_one_however_they_are_stored() {
        let run = crate::Run::new(Game::fibonacci()).to(400_000);
        let stores = [1, 5].map(|tiles| run.clone().chunk_tiles(tiles).in_memory().unwrap());
        let [found, other] = stores
            .each_ref()
            .map(|store| echoes(store, &(300_001..390_001), &Control::new()).unwrap());
        assert_eq!(found.len(), 300);
        for (echo, other) in found.iter().zip(other) {
            assert_eq!((echo.distance, echo.agreement), (other.distance, other.agreement));
            let cold =
                |heap| [heap, heap - echo.distance].map(|heap| stores[0].is_cold(heap).unwrap());
            let count = |is_counted: fn([bool; 2]) -> bool| {
                (echo.heap..echo.heap + 300).filter(|&heap| is_counted(cold(heap))).count() as f64
            };
            assert_eq!(
                echo.agreement,
                count(|[own, earlier]| own && earlier) / count(|[own, earlier]| own || earlier)
            );
        }
    }

    #[test]
    fn the_longest_moves_descend() {
        assert_eq!(longest_moves(&Game::fibonacci(), 10_000), [6765, 4181, 2584, 1597, 987, 610]);
        assert_eq!(longest_moves(&"2,5,7".parse().unwrap(), 10u64.pow(12)), [7, 5, 2]);
    }
}
