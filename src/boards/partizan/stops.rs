//! Each heap's Left and Right stops, exactly.
//!
//! The *Left stop* is the number that is reached if Left starts, and both play their best until the
//! heap equals a number. So it is the highest Right stop that Left can move to, unless the heap is a
//! number itself. To tell which heaps are, each stop also records who is to move when it is reached,
//! which makes it a *cut* just under or just over its number (Conway, On Numbers and Games, ch. 9).
//!
//! 1. Take the highest Right cut that Left can move to, and the lowest Left cut that Right can.
//! 2. If the first is under the second, the heap equals the simplest number between them. Its Left
//!    cut is then just under that number, and its Right cut just over.
//! 3. Otherwise those two are the heap's Left and Right cuts.
//!
//! In Golden Nugget, Left can move from heap 3 to 0 and to heap 2, whose Right cut is at 0. Right can
//! move only to heap 1, which is the number 1. The simplest number between 0 and 1 is 1/2.

use super::dyadic::Dyadic;
use super::{Outcome, Partizan};
use crate::{Control, Result};
use num_bigint::BigInt;

/// What a heap holds besides the digits of its number: two cuts, and the allocations of one number.
const HEAP_BYTES: f64 = 2.0 * size_of::<Cut>() as f64 + 80.0;

pub struct Stops {
    pub outcome: Outcome,
    pub left: Dyadic,
    pub right: Dyadic,
}

/// A place between numbers. Cuts are ordered as those places are.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Cut {
    number: Dyadic,
    side: Side,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Under,
    Over,
}

impl Cut {
    fn is_under(&self, number: &Dyadic) -> bool {
        (&self.number, self.side) < (number, Side::Over)
    }
}

impl Partizan {
    /// The stops of the heaps from 0 to `bound`, solved as they are asked for. Each takes time in
    /// proportion to its moves.
    pub fn stops(
        &self,
        bound: u64,
        control: &Control,
    ) -> Result<impl Iterator<Item = Result<Stops>> + use<>> {
        let mut bytes = (HEAP_BYTES + self.bytes_per_heap(bound)) * (bound as f64 + 1.0);
        control.require_room_for_board(bound, bytes)?;
        let [left_moves, right_moves] = self.moves(bound)?;
        let (mut left_cuts, mut right_cuts) = (Vec::new(), Vec::new());
        let zero = Dyadic::new(BigInt::ZERO, 0);
        let control = control.clone();
        Ok((0..=bound).map(move |heap| {
            control.report_board_line(heap, bound)?;
            let for_left = reached(&right_cuts, &left_moves).max();
            let for_right = reached(&left_cuts, &right_moves).min();
            let [left, right] = match (for_left, for_right) {
                (Some(left), Some(right)) if left >= right => [left, right].map(Cut::clone),
                (low, high) => {
                    let number = simplest_between(low, high);
                    bytes += number.places() as f64 / 8.0;
                    control.require_room_for_board(bound, bytes)?;
                    [Side::Under, Side::Over].map(|side| Cut { number: number.clone(), side })
                }
            };
            // Left wins when starting exactly if the Left cut is over 0, and Right likewise.
            let outcome = Outcome::new(!left.is_under(&zero), right.is_under(&zero));
            let stops = Stops { outcome, left: left.number.clone(), right: right.number.clone() };
            left_cuts.push(left);
            right_cuts.push(right);
            Ok(stops)
        }))
    }
}

/// The cuts that `moves` lead to from the heap after the last of `cuts`.
fn reached<'a>(cuts: &'a [Cut], moves: &'a [u64]) -> impl Iterator<Item = &'a Cut> {
    moves.iter().map_while(|&amount| Some(&cuts[cuts.len().checked_sub(amount as usize)?]))
}

/// The number over `low` and under `high` that has the fewest binary places, and of several integers
/// the nearest to 0. A cut that is `None` is no limit.
fn simplest_between(low: Option<&Cut>, high: Option<&Cut>) -> Dyadic {
    let fits = |number: &Dyadic| {
        low.is_none_or(|low| low.is_under(number)) && high.is_none_or(|high| !high.is_under(number))
    };
    // The one nearest to 0 is 0 itself, or else lies next to one of the cuts.
    let nearest_with = |places: u64| {
        let floors = low.into_iter().chain(high).map(|cut| cut.number.floor_at(places));
        let beside = floors.flat_map(|floor| [&floor - 1, &floor + 1, floor]);
        let mut numerators: Vec<BigInt> = beside.chain([BigInt::ZERO]).collect();
        numerators.sort_by(|a, b| a.magnitude().cmp(b.magnitude()));
        numerators.into_iter().map(|numerator| Dyadic::new(numerator, places)).find(fits)
    };
    // Halfway between the cuts is a number with one place more than they have.
    let most = low.into_iter().chain(high).map(|cut| cut.number.places() + 1).max().unwrap_or(0);
    let mut candidates = 0..most;
    while !candidates.is_empty() {
        let middle = candidates.start.midpoint(candidates.end);
        match nearest_with(middle) {
            Some(_) => candidates.end = middle,
            None => candidates.start = middle + 1,
        }
    }
    nearest_with(candidates.start).expect("the low cut is under the high one")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;
    use proptest::collection::vec;
    use proptest::prelude::*;
    use std::collections::HashMap;

    fn stops(game: &Partizan, bound: u64) -> Vec<Stops> {
        game.stops(bound, &Control::new()).unwrap().map(Result::unwrap).collect()
    }

    /// Larsson, McKay, Nowakowski and Siegel, "Wythoff partizan subtraction", arXiv:1510.07155.
    #[test]
    fn golden_nugget_has_its_published_stops() {
        let all = stops(&Partizan::GoldenNugget, 19);
        let numbers = [(3, "1/2"), (6, "3/4"), (11, "5/8"), (14, "7/8"), (19, "11/16")];
        let switches = [(2, "1 0".to_string()), (8, "1 1/2".into())];
        for (heap, expected) in
            numbers.map(|(heap, x)| (heap, format!("{x} {x}"))).into_iter().chain(switches)
        {
            assert_eq!(format!("{} {}", all[heap].left, all[heap].right), expected);
        }
    }

    #[test]
    fn numbers_of_many_places_are_ordered_exactly() {
        let tiny = |places| Dyadic::new(1.into(), places);
        assert!(tiny(200) < tiny(199) && tiny(200) > Dyadic::new((-1).into(), 300));
        let [low, high] = [(Dyadic::new(BigInt::ZERO, 0), Side::Over), (tiny(199), Side::Under)]
            .map(|(number, side)| Cut { number, side });
        assert_eq!(simplest_between(Some(&low), Some(&high)), tiny(200));
    }

    /// The plain solver counts in these parts of 1, which is enough for heaps up to [`BOUND`].
    const UNIT: i64 = 1 << BOUND;
    const BOUND: u64 = 20;

    /// Decides by playing out the difference whether a heap equals a number.
    struct Plain {
        moves: [Vec<u64>; 2],
        wins: HashMap<(usize, u64, i64), bool>,
    }

    impl Plain {
        /// Whether `player`, 0 for Left, wins when starting in `heap` plus the number `x`.
        fn wins_starting(&mut self, player: usize, heap: u64, x: i64) -> bool {
            if let Some(&known) = self.wins.get(&(player, heap, x)) {
                return known;
            }
            // Left lowers a fraction by its last place, and a positive integer by 1.
            let sign = [1, -1][player];
            let step = if x % UNIT == 0 { UNIT } else { 1 << x.trailing_zeros() };
            let in_number = (step < UNIT || sign * x > 0).then_some((heap, x - sign * step));
            let in_heap =
                self.moves[player].iter().filter_map(|m| Some((heap.checked_sub(*m)?, x)));
            let options: Vec<_> = in_heap.chain(in_number).collect();
            let wins =
                options.into_iter().any(|(heap, x)| !self.wins_starting(1 - player, heap, x));
            self.wins.insert((player, heap, x), wins);
            wins
        }

        /// The number that `heap` equals, if any, by going down the tree of numbers from 0.
        fn number(&mut self, heap: u64) -> Option<i64> {
            let (mut low, mut high, mut x) = (None, None, 0);
            for _ in 0..=BOUND {
                match [0, 1].map(|player| self.wins_starting(player, heap, -x)) {
                    [false, false] => return Some(x),
                    [true, true] => return None,
                    [true, false] => low = Some(x),
                    [false, true] => high = Some(x),
                }
                x = match (low, high) {
                    (Some(low), Some(high)) => (low + high) / 2,
                    (Some(low), None) => low + UNIT,
                    (None, _) => x - UNIT,
                };
            }
            None
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(150))]

        #[test]
        fn stops_follow_their_definition(left in vec(1..14u64, 1..6), right in vec(1..14u64, 1..6)) {
            let [left, right] = [left, right].map(|moves| Game::from_moves(moves).unwrap());
            let game = Partizan::Sets { left, right };
            let mut plain = Plain { moves: game.moves(BOUND).unwrap(), wins: HashMap::new() };
            let outcomes = game.outcomes(BOUND, &Control::new()).unwrap();
            let mut expected: Vec<[i64; 2]> = Vec::new();
            for ((heap, found), outcome) in (0..).zip(stops(&game, BOUND)).zip(outcomes) {
                let number = plain.number(heap);
                let options = |player: usize| {
                    let left = plain.moves[player].iter().filter_map(|m| heap.checked_sub(*m));
                    Vec::from_iter(left.map(|left| expected[left as usize][1 - player]))
                };
                let best = || [*options(0).iter().max().unwrap(), *options(1).iter().min().unwrap()];
                let by_rule = number.map_or_else(best, |number| [number; 2]);
                expected.push(by_rule);
                prop_assert_eq!([found.left, found.right], by_rule.map(|x| Dyadic::new(x.into(), BOUND)));
                prop_assert_eq!(found.outcome, outcome.unwrap());
            }
        }
    }
}
