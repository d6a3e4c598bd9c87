//! Solves 512 small sets at once, to weed out those whose periods are short.
//!
//! A scan for the longest periods rejects nearly every set. Each set has a *lane*, which is the same bit
//! of every vector. For each nim-value and heap, one vector has the lanes in which that heap has that
//! value. So one operation follows a move in all the sets, and no step depends on what any of them holds.
//!
//! Sets are numbered by the mask of their moves. The 512 of a *block* therefore differ only in the moves
//! 1 to 9, and the number of a lane is the mask of those: lane 5, or `101`, has the moves 1 and 3.
//!
//! The screen solves 128 heaps, saves the window, and watches the next 64 heaps for its return. Then it
//! saves the window again and watches twice as long, and so on, as in `brent`. A lane whose window returns
//! has a period no longer than the watch, and is *closed*. The few that stay open go to the full search, so
//! the screen never changes a result.

use super::PeriodSearch;
use super::family::SetFamily;
use crate::Track;
use crate::base::bits::simd::vectorized;
use crate::base::bits::{fill, ones};
use fearless_simd::{prelude::*, u64x8};
use std::ops::Range;
use std::sync::LazyLock;

/// The moves from 1 to this differ from lane to lane.
const VARYING_MOVES: usize = 9;
pub const LANES: u64 = 1 << VARYING_MOVES;
/// The largest move of any family of all sizes.
const WINDOW: usize = 64;
/// How many heaps are solved at a time.
const BATCH: usize = 32;
/// How many windows are compared at a time, each in a register of its own.
const COMPARED: usize = 8;

/// At least a window, so that a saved one has no heap under 0.
const SETTLING_HEAPS: u64 = 128;
const WATCHES: [u64; 7] = [64, 128, 256, 512, 1024, 2048, 4096];
/// So few sets are quicker to search one by one.
const FEW_LANES: u32 = 4;

/// Those of the sets `numbers`, ascending, that may be unresolved or have a period over `to_beat`.
/// They must lie in one block.
pub fn survivors(
    family: &SetFamily,
    numbers: Range<u64>,
    search: &PeriodSearch,
    to_beat: u64,
) -> Vec<u64> {
    if family.size.is_some() || !search.play.is_normal() || to_beat < WATCHES[0] {
        return numbers.collect();
    }
    vectorized!(simd => open_sets(simd, family.largest_move, &numbers, search, to_beat))
}

#[inline(always)]
fn open_sets<S: Simd>(
    simd: S,
    largest_move: u64,
    numbers: &Range<u64>,
    search: &PeriodSearch,
    to_beat: u64,
) -> Vec<u64> {
    let first = numbers.start / LANES * LANES;
    assert!(numbers.end <= first + LANES && largest_move <= WINDOW as u64);
    let mut asked = [0; 8];
    fill(&mut asked, (numbers.start - first) as usize..(numbers.end - first) as usize);
    let block = SetBlock::new(simd, first, largest_move as usize, search.track);
    let open = block.still_open(u64x8::simd_from(simd, asked), to_beat, search.limit);
    let numbers_in = |(word, from): (u64, u64)| ones(word).map(move |bit| from + bit as u64);
    open.into_iter().zip((first..).step_by(64)).flat_map(numbers_in).collect()
}

/// The lanes whose sets have each of the moves 1 to 9.
static LANES_WITH_MOVE: LazyLock<[[u64; 8]; VARYING_MOVES]> = LazyLock::new(|| {
    let mut lanes_with_move = [[0; 8]; VARYING_MOVES];
    for lane in 0..LANES {
        ones(lane).for_each(|bit| lanes_with_move[bit][lane as usize / 64] |= 1 << (lane % 64));
    }
    lanes_with_move
});

/// The lanes that have one nim-value, at each heap of the last batch and of the window before that.
type History<S> = [u64x8<S>; WINDOW + BATCH];

/// The latest values of the sets of a block.
struct SetBlock<S: Simd> {
    no_lanes: u64x8<S>,
    largest_move: usize,
    /// The places in a window that the moves of every lane lead to. The move 1 leads to the last.
    shared_targets: Vec<u8>,
    lanes_with_move: [u64x8<S>; VARYING_MOVES],
    track: Track,
    /// One for each value that has occurred, from 0 up. The outcomes need only the first.
    histories: Vec<History<S>>,
    heaps_solved: u64,
}

impl<S: Simd> SetBlock<S> {
    /// The block that starts with set number `first`, before heap 0.
    #[inline(always)]
    fn new(simd: S, first: u64, largest_move: usize, track: Track) -> Self {
        let no_lanes = u64x8::splat(simd, 0);
        let mut lanes_with_move = [no_lanes; VARYING_MOVES];
        for (lanes, words) in lanes_with_move.iter_mut().zip(*LANES_WITH_MOVE) {
            *lanes = u64x8::simd_from(simd, words);
        }
        let shared_moves = ones(first).map(|bit| bit + 1).chain([largest_move]);
        let shared_targets = shared_moves.map(|amount| (WINDOW - amount) as u8).collect();
        let histories = vec![[no_lanes; _]];
        Self {
            no_lanes,
            largest_move,
            shared_targets,
            lanes_with_move,
            track,
            histories,
            heaps_solved: 0,
        }
    }

    /// Those of the lanes `open` that show no period up to `to_beat` within `limit` heaps.
    #[inline(always)]
    fn still_open(mut self, mut open: u64x8<S>, to_beat: u64, limit: u64) -> [u64; 8] {
        while self.heaps_solved < SETTLING_HEAPS {
            self.solve_batch();
        }
        for watch in WATCHES {
            let end = self.heaps_solved + watch;
            if watch > to_beat || end > limit {
                break;
            }
            let last_window =
                |history: &History<S>| history[history.len() - self.largest_move..].to_vec();
            let saved: Vec<_> = self.histories.iter().map(last_window).collect();
            while self.heaps_solved < end {
                self.solve_batch();
                open = self.without_returns(open, &saved);
                if open.as_slice().iter().map(|word| word.count_ones()).sum::<u32>() <= FEW_LANES {
                    return open.into();
                }
            }
        }
        open.into()
    }

    /// Gives each heap the first value that none of its moves leads to. That needs only the earlier
    /// heaps of the same value, so the values take turns over the whole batch.
    #[inline(always)]
    fn solve_batch(&mut self) {
        let mut lacking_value = [!self.no_lanes; BATCH];
        let mut value = 0;
        while let Some(history) = self.histories.get_mut(value) {
            // The end of the last batch becomes the window before this one.
            history.copy_within(WINDOW + BATCH - self.largest_move.., WINDOW - self.largest_move);
            let mut any_lacking = self.no_lanes;
            for (heap, lacking) in lacking_value.iter_mut().enumerate() {
                let window = &history[heap..heap + WINDOW];
                let mut reaching = self.no_lanes;
                for &target in &self.shared_targets {
                    // The remainder only spares a check of the bounds.
                    reaching |= window[usize::from(target) % WINDOW];
                }
                for (bit, &lanes) in self.lanes_with_move.iter().enumerate().rev() {
                    reaching |= window[WINDOW - 1 - bit] & lanes;
                }
                history[heap + WINDOW] = *lacking & !reaching;
                *lacking &= reaching;
                any_lacking |= *lacking;
            }
            value += 1;
            if self.track == Track::Nim && value == self.histories.len() && !is_empty(any_lacking) {
                self.histories.push([self.no_lanes; _]);
            }
        }
        self.heaps_solved += BATCH as u64;
    }

    /// `open` less the lanes in which a window that ends in the last batch is the `saved` one. Every saved
    /// heap has one of the saved values, so a value that has come up since needs no look.
    #[inline(always)]
    fn without_returns(&self, mut open: u64x8<S>, saved: &[Vec<u64x8<S>>]) -> u64x8<S> {
        for first_heap in (0..BATCH).step_by(COMPARED) {
            // The window that ends with heap `first_heap` of the batch starts here, and each next one a heap later.
            let first_start = WINDOW + first_heap + 1 - self.largest_move;
            let mut differing = [!open; COMPARED];
            let mut never_equal = !self.no_lanes;
            for (history, saved) in self.histories.iter().zip(saved) {
                for (now, &then) in history[first_start..].array_windows::<COMPARED>().zip(saved) {
                    for (lanes, &now) in differing.iter_mut().zip(now) {
                        *lanes |= now ^ then;
                    }
                }
                never_equal = !self.no_lanes;
                for lanes in differing {
                    never_equal &= lanes;
                }
                if is_empty(!never_equal) {
                    break;
                }
            }
            open &= never_equal;
        }
        open
    }
}

#[inline(always)]
fn is_empty<S: Simd>(lanes: u64x8<S>) -> bool {
    lanes.simd_eq(0).all_true()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::bits::simd::levels;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn only_short_periods_are_weeded_out_and_the_quick_ones_all_are(
            largest in prop_oneof![1..=64u64, 8..=11u64, 31..=34u64, Just(64)],
            number: u64,
            length in 1..=LANES,
            nim: bool,
            to_beat in prop_oneof![64..300u64, Just(127), Just(128)],
            limit in prop_oneof![130..1200u64, 191..=192u64, 319..=320u64],
        ) {
            let family = SetFamily::new(largest, None).unwrap();
            let start = number % family.count;
            let numbers = start..(start + length).min(start / LANES * LANES + LANES).min(family.count);
            let search = PeriodSearch::new().nim(nim).limit(limit);
            let at_level = |(_, level)| {
                fearless_simd::dispatch!(level, simd => open_sets(simd, largest, &numbers, &search, to_beat))
            };
            let open = survivors(&family, numbers.clone(), &search, to_beat);
            prop_assert!(levels().into_iter().map(at_level).all(|sets| sets == open));
            prop_assert!(open.is_sorted() && open.iter().all(|number| numbers.contains(number)));

            let mut moves = Vec::new();
            for number in numbers {
                family.write_set(number, &mut moves);
                let mut values = crate::reference::nim_values(&moves, limit as usize - 1);
                if !nim {
                    values.iter_mut().for_each(|value| *value = 1.min(*value));
                }
                let window_under = |end: u64| &values[(end - largest) as usize..end as usize];
                if !open.contains(&number) {
                    let mut periods = 1..=to_beat.min(limit - largest);
                    prop_assert!(periods.any(|period| window_under(limit - period) == window_under(limit)));
                } else if open.len() > FEW_LANES as usize && limit >= SETTLING_HEAPS + WATCHES[0] {
                    let is_back = |period| window_under(SETTLING_HEAPS + period) == window_under(SETTLING_HEAPS);
                    prop_assert!(!(1..=WATCHES[0]).any(is_back));
                }
            }
        }
    }
}
