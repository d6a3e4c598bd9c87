//! Holds stored heaps to the definition of the nim-value.
//!
//! A heap of nim-value `v` has no move to a heap of value `v`, and every heap of a higher value has
//! one. For `v = 0` that is the rule for cold heaps. So for a range of heaps, for each value `v` from
//! 0 up and for each parity, three bitmaps are made:
//!
//! | bitmap | the heaps that |
//! |---|---|
//! | `members` | are stored with the value `v` |
//! | `higher` | are stored with no value up to `v` |
//! | `reached` | have a move to a heap that is stored with the value `v` |
//!
//! No member may be reached, and every higher heap must be. After the last value, no heap may be
//! left in `higher`, unless only the cold heaps are being checked.
//!
//! Where a game has more than [`MOST_CHECKED_SHIFTS`] shifted classes, the moves to those are not
//! checked. They are not stored but follow from the cold heaps, by the theorem in `game/shifted.rs`.
//!
//! To find `reached`, the planes of the class are visited from the range downwards, since the
//! short moves decide most heaps. Planes to which no move leads are passed over.

use super::WrongHeap;
use super::classes::WORD_HEAPS;
use super::classes::{Classes, PlacedPlane};
use super::moves::MovesOfParity;
use super::reach::{ReachedHeaps, whole_stripes};
use crate::base::bits::simd::vectorized;
use crate::base::bits::{Body, fill, heaps_of, mask_of, slot_range};
use crate::base::work::Control;
use crate::game::{WHEEL_MOVES, Wheel};
use crate::store::{Cache, Reader, Store};
use crate::{Result, Track};
use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

/// Up to this many shifted classes are held to the rule one by one.
const MOST_CHECKED_SHIFTS: u32 = 16;
/// The pages of the moves of each parity may take the memory divided by this.
const PAGE_DIVISOR: u64 = 4;

/// The rule of a store's game, ready to be applied to the heaps of one track.
pub struct Rule<'a> {
    pub store: &'a Store,
    pub track: Track,
    /// The heaps that it is for.
    pub heaps: Range<u64>,
    cache: Arc<Cache>,
    /// The even moves and the odd.
    moves: [MovesOfParity<'a>; 2],
    wheel: Option<Wheel>,
    /// Asked whether to stop.
    control: &'a Control,
}

impl<'a> Rule<'a> {
    /// The rule for `heaps` of `track`. Its moves and planes take about `bytes`.
    pub fn new(
        store: &'a Store,
        track: Track,
        heaps: Range<u64>,
        bytes: u64,
        control: &'a Control,
    ) -> Self {
        let moves = MovesOfParity::both(store.game(), heaps.end, bytes / PAGE_DIVISOR);
        let plane_bytes = bytes.saturating_sub(moves.iter().map(MovesOfParity::bytes).sum());
        // A move leads from the threads' chunks into one more than their number.
        let heaps_at_once = (control.threads as u64 + 1) * store.mean_chunk_heaps(track);
        let cache = Cache::for_moves(store, track, heaps.clone(), heaps_at_once, plane_bytes);
        Self { store, track, heaps, cache, moves, wheel: store.game().wheel(), control }
    }

    /// Those of `heaps` that it is for.
    pub fn among(&self, heaps: Range<u64>) -> Range<u64> {
        heaps.start.max(self.heaps.start)..heaps.end.min(self.heaps.end)
    }

    /// The stored classes, for one thread to check one chunk with.
    pub fn classes(&self) -> Classes {
        Classes { reader: Reader::new(&self.cache), shifted: self.store.game().shifted_classes() }
    }

    /// How many nim-values, from 0 on, there are to check in a chunk that stores these classes.
    pub fn value_count(&self, stored_classes: &[u32]) -> u32 {
        match self.track {
            Track::Cold => 1,
            Track::Nim => {
                let stored = stored_classes.last().map_or(0, |class| class.saturating_add(1));
                stored.max(self.store.game().shifted_classes().first_stored())
            }
        }
    }

    /// The lowest of the heaps `asked` that breaks the rule. Moves are followed only for the values
    /// that are `chosen`.
    pub fn first_wrong(
        &self,
        classes: &Classes,
        asked: &Range<u64>,
        value_count: u32,
        chosen: impl Fn(u32) -> bool,
    ) -> Result<Option<WrongHeap>> {
        let heaps = &whole_stripes(asked);
        let mut lowest = LowestBreach(None);
        let words = ((heaps.end - heaps.start) / WORD_HEAPS) as usize;
        // The bitmaps span whole stripes, but have no bit set for a heap that is not asked about.
        let only_asked = |mut bitmap: Vec<u64>, first: u64| {
            if asked != heaps {
                let slots = slot_range(asked, first);
                (0..).zip(&mut bitmap).for_each(|(at, word)| *word &= mask_of(&slots, at));
            }
            bitmap
        };
        let mut higher_by_parity =
            [0, 1].map(|parity| only_asked(vec![!0; words], heaps.start + parity));
        let shifted = self.store.game().shifted_classes();
        let skips_shifts = self.track == Track::Nim && shifted.count() > MOST_CHECKED_SHIFTS;
        let second_value = if skips_shifts { shifted.first_stored() } else { 1 };
        for value in [0].into_iter().chain(second_value..value_count) {
            for (parity, higher) in higher_by_parity.iter_mut().enumerate() {
                let first = heaps.start + parity as u64;
                let members = only_asked(classes.members(value, parity, heaps)?, first);
                lowest.note(Breach::TwoValues, first, without(&members, higher));
                vectorized!(for (higher, member) in higher.iter_mut().zip(&members) {
                    *higher &= !member;
                });
                if chosen(value) {
                    let reached = self.reached(classes, value, first, &members, higher)?;
                    lowest.note(Breach::MoveToOwnValue(value), first, both(&members, &reached));
                    lowest.note(Breach::NoMoveToValue(value), first, without(higher, &reached));
                }
            }
            if value == 0 && skips_shifts {
                Self::remove_shifted_classes(classes, heaps, &mut higher_by_parity)?;
            }
        }
        if self.track == Track::Nim {
            for (first, higher) in (heaps.start..).zip(higher_by_parity) {
                lowest.note(Breach::NoValue, first, both(&higher, &higher));
            }
        }
        Ok(lowest.0.map(|(heap, breach)| WrongHeap {
            heap,
            track: self.track,
            reason: breach.to_string(),
        }))
    }

    /// Clears the bits of the even and the odd `heaps` whose nim-value follows from a cold heap.
    fn remove_shifted_classes(
        classes: &Classes,
        heaps: &Range<u64>,
        planes: &mut [Vec<u64>; 2],
    ) -> Result<()> {
        let shifted = classes.shifted;
        let sources = shifted.sources_of(heaps).start / WORD_HEAPS * WORD_HEAPS..heaps.end;
        let mut cold = Vec::new();
        for (parity, first) in (sources.start..).take(2).enumerate() {
            cold.extend(heaps_of(classes.members(0, parity, &sources)?.into_iter(), first));
        }
        for (first, plane) in (heaps.start..).zip(planes) {
            let mut taken = vec![0; plane.len()];
            for after in cold.iter().map(|&cold| shifted.heaps_after(cold)) {
                fill(&mut taken, slot_range(&after, first));
            }
            plane.iter_mut().zip(taken).for_each(|(word, taken)| *word &= !taken);
        }
        Ok(())
    }

    /// Which of the heaps `first`, `first + 2`, … have a move to a heap of nim-value `value`. The
    /// answer is exact for the `members` and the `higher` heaps, and may leave others out.
    fn reached(
        &self,
        classes: &Classes,
        value: u32,
        first: u64,
        members: &[u64],
        higher: &[u64],
    ) -> Result<Vec<u64>> {
        let mut reach = ReachedHeaps::new(first, members, higher);
        let [even, odd] = &self.moves;
        for moves in [odd, even] {
            if highest_landing(&reach, moves, reach.highest_undecided() + 1).is_some() {
                reach.drop_decided_stripes();
                self.follow_down(classes, &mut reach, value, moves)?;
            }
        }
        Ok(reach.into_words())
    }

    /// Follows `moves` into the planes of `value`, from the highest that they reach downwards, until
    /// every stripe is decided or no move is long enough.
    fn follow_down(
        &self,
        classes: &Classes,
        reach: &mut ReachedHeaps,
        value: u32,
        moves: &MovesOfParity,
    ) -> Result<()> {
        let landing_parity = (reach.lowest_undecided() as usize + moves.parity) % 2;
        let mut done_from = u64::MAX;
        while !reach.is_decided()
            && let Some(heaps) =
                highest_landing(reach, moves, done_from.min(reach.highest_undecided() + 1))
        {
            self.control.require_running()?;
            let Some(placed) = classes.plane_at(value, landing_parity, heaps)? else { break };
            self.follow_into(reach, moves, &placed);
            debug_assert!(placed.origin < done_from);
            done_from = placed.origin;
        }
        Ok(())
    }

    /// Adds to `reach` the heaps that one of `moves` takes to a member of one plane.
    fn follow_into(&self, reach: &mut ReachedHeaps, moves: &MovesOfParity, placed: &PlacedPlane) {
        let Some(span) = span_of_members(placed) else { return };
        // Making primes is dear, and their residues may show that none of them can change a
        // verdict. The wheel speaks only for moves over `WHEEL_MOVES`.
        if let Some(wheel) = self.wheel
            && span.end() + WHEEL_MOVES < reach.lowest_undecided()
            && reach.is_ruled_out_by(wheel, placed)
        {
            return;
        }
        // A move `m` can matter only if `first ≤ member + m ≤ last` for some member in the span.
        let shortest = reach.lowest_undecided().saturating_sub(*span.end());
        let range = shortest..(reach.highest_undecided() + 1).saturating_sub(*span.start());
        if let Body::Sparse(slots) = placed.plane.body()
            && let Some(moves) = moves.bitmap_if_dense(&range)
        {
            vectorized!(reach.add_dense_moves(placed.origin, slots, &moves));
        } else {
            let moves = moves.within(range);
            vectorized!(reach.add(placed, &moves));
        }
    }
}

/// The heaps under `end` to which the shortest move that lands there leads from the heaps of `reach`. No
/// other of `moves` lands higher under `end`. `None` if none lands there.
///
/// From the heaps 1000 to 1998, with `end` 500: a move must be at least 501 to land under 500. If
/// the least such move is 1600, it lands on the heaps up to 1998 − 1600 = 398.
fn highest_landing(
    reach: &ReachedHeaps,
    moves: &MovesOfParity,
    end: u64,
) -> Option<RangeInclusive<u64>> {
    let shortest = moves.least_from((reach.lowest_undecided() + 1).saturating_sub(end))?;
    let last = reach.highest_undecided().checked_sub(shortest)?.min(end.checked_sub(1)?);
    Some(reach.lowest_undecided().saturating_sub(shortest)..=last)
}

/// Heaps between which all members of the plane lie. `None` if it is an empty list.
fn span_of_members(PlacedPlane { origin, plane }: &PlacedPlane) -> Option<RangeInclusive<u64>> {
    let (low, high) = match plane.body() {
        Body::Sparse(slots) => (u64::from(*slots.first()?), u64::from(*slots.last()?)),
        Body::Dense(..) => (0, plane.slots() as u64 - 1),
    };
    Some(origin + 2 * low..=origin + 2 * high)
}

/// The first bit that is in both bitmaps.
fn both(one: &[u64], other: &[u64]) -> Option<u64> {
    first_bit(one, other, |one, other| one & other)
}

/// The first bit that is in `one` and not in `other`.
fn without(one: &[u64], other: &[u64]) -> Option<u64> {
    first_bit(one, other, |one, other| one & !other)
}

#[inline(always)]
fn first_bit(one: &[u64], other: &[u64], joined: impl Fn(u64, u64) -> u64) -> Option<u64> {
    let words = || one.iter().zip(other).map(|(&one, &other)| joined(one, other));
    // There is nearly always none, and a loop that cannot end early is many times quicker.
    if vectorized!(words().fold(0, |any, word| any | word)) == 0 {
        return None;
    }
    let (at, word) = (0..).zip(words()).find(|&(_, word)| word != 0)?;
    Some(64 * at + u64::from(word.trailing_zeros()))
}

/// A way in which a heap can break the rule. It displays as the rest of a sentence about the heap.
#[derive(Clone, Copy)]
enum Breach {
    TwoValues,
    NoValue,
    MoveToOwnValue(u32),
    NoMoveToValue(u32),
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::TwoValues => f.write_str("is stored with two nim-values"),
            Self::NoValue => f.write_str("is stored with no nim-value"),
            Self::MoveToOwnValue(0) => {
                f.write_str("is stored as cold, but a move leads to a cold heap")
            }
            Self::MoveToOwnValue(value) => {
                write!(f, "is stored with nim-value {value}, but a move leads to that value")
            }
            Self::NoMoveToValue(0) => {
                f.write_str("is stored as hot, but no move leads to a cold heap")
            }
            Self::NoMoveToValue(value) => write!(
                f,
                "is stored with a nim-value above {value}, or with none, but no move leads to value {value}"
            ),
        }
    }
}

/// The lowest wrong heap so far, with the first breach that was found at it.
struct LowestBreach(Option<(u64, Breach)>);

impl LowestBreach {
    /// Notes the lowest heap that commits `breach`, if one does: `bit` stands for the heap `first + 2 bit`.
    fn note(&mut self, breach: Breach, first: u64, bit: Option<u64>) {
        let Some(heap) = bit.map(|bit| first + 2 * bit) else { return };
        if self.0.is_none_or(|(lowest, _)| heap < lowest) {
            self.0 = Some((heap, breach));
        }
    }
}
