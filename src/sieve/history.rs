//! Marks from the chunks before the one in hand.
//!
//! A chunk *pulls* its marks: it goes down through the earlier chunks, nearest first, and makes a
//! cross step from each. Three things keep that short:
//!
//! 1. It jumps over chunks that no move reaches. Near 10^12 the Fibonacci game reads about 60 of
//!    200,000.
//! 2. It stops when every slot is marked. Near members come first since they are in the cache.
//! 3. In a game of primes, residues may show that a sparse chunk can mark no open slot.

use super::cross::{Crossing, SourceSlots};
use super::{PreparedGame, Route};
use crate::Result;
use crate::base::bits::simd::vectorized;
use crate::base::bits::{Body, Plane, Stretch, heaps_of, is_full};
use crate::game::{AbsentResidues, WHEEL_MOVES};
use std::ops::Range;

/// The solved chunks.
pub trait History {
    /// A stretch of one plane of a class that holds the last of `slots`, which are counted from heap 0.
    /// The others will be asked for next, unless it holds them too. That class must be solved there.
    fn stretch(&self, class: u32, parity: usize, slots: Range<u64>) -> Result<Stretch>;
}

/// Whole tiles of one plane that are being marked.
pub struct Target<'a> {
    pub marks: &'a mut [u64],
    pub parity: usize,
    /// The slot of the first bit, counted from heap 0.
    pub first_slot: u64,
}

/// One class of the earlier chunks.
pub struct EarlierChunks<'a> {
    pub game: &'a PreparedGame,
    pub history: &'a dyn History,
    pub class: u32,
}

impl EarlierChunks<'_> {
    /// Marks each open slot of `target` that has a move to a member in `sources`: slots counted from
    /// heap 0, which make whole chunks and end before the target starts.
    pub fn mark(&self, target: Target, sources: Range<u64>) -> Result<()> {
        debug_assert!(sources.end <= target.first_slot);
        // For each source plane, the highest slots that some move reaches and that are still to do.
        let mut next = [0, 1].map(|parity| self.highest_reached(&target, parity, &sources));
        let mut closed_residues = AbsentResidues::default();
        let mut may_be_full = true;
        while next != [None, None] {
            self.game.require_uncancelled()?;
            if may_be_full && vectorized!(is_full(target.marks)) {
                break;
            }
            let other = 1 - target.parity;
            let ends = next.each_ref().map(|slots| slots.as_ref().map(|slots| slots.end));
            let parity = if ends[target.parity] > ends[other] { target.parity } else { other };
            let slots = next[parity].take().expect("the higher of the two is some");
            let Stretch { first_slot, plane } = self.history.stretch(self.class, parity, slots)?;

            may_be_full = plane.count() > 0
                && !self.residues_rule_out(
                    &target,
                    2 * first_slot + parity as u64,
                    &plane,
                    &mut closed_residues,
                );
            if may_be_full {
                let crossing = Crossing {
                    route: Route::new(target.parity, parity),
                    distance: target.first_slot - first_slot,
                    shortest: 0,
                };
                crossing.mark(self.game, target.marks, SourceSlots::whole(&plane));
            }
            next[parity] = self.highest_reached(&target, parity, &(sources.start..first_slot));
        }
        Ok(())
    }

    /// The highest of the slots `sources`, in the plane of `source_parity`, to which one move may lead
    /// from the target. They may be too high, which costs a cross step, but are never too low.
    fn highest_reached(
        &self,
        target: &Target,
        source_parity: usize,
        sources: &Range<u64>,
    ) -> Option<Range<u64>> {
        let route = Route::new(target.parity, source_parity);
        let last_slot = target.first_slot + 64 * target.marks.len() as u64 - 1;
        // A move reaches under `sources.end` from the target's first slot, and so from any, only if
        //     first_slot − half − borrow < sources.end.
        let least_half = target.first_slot + 1 - sources.end - route.borrow;
        let half = self.game.moves.first_half_from(route.move_parity, least_half)?;
        // The least such move reaches highest, and does so from the target's last slot.
        let slot = last_slot.checked_sub(half + route.borrow)?.min(sources.end.checked_sub(1)?);
        let first = target.first_slot.saturating_sub(half + route.borrow).max(sources.start);
        (slot >= sources.start).then_some(first.min(slot)..slot + 1)
    }

    /// Whether, in a game of primes, no member of `plane` plus a move has the residue of an open
    /// heap. Slot 0 of the plane is the heap `origin`. `closed` remembers the residues that no open
    /// heap has.
    fn residues_rule_out(
        &self,
        target: &Target,
        origin: u64,
        plane: &Plane,
        closed: &mut AbsentResidues,
    ) -> bool {
        let (Some(wheel), Body::Sparse(slots)) = (self.game.wheel, plane.body()) else {
            return false;
        };
        // The wheel does not speak for the smallest primes, so the plane must lie beyond their reach.
        if origin + 2 * plane.slots() as u64 + WHEEL_MOVES >= 2 * target.first_slot {
            return false;
        }
        let members = slots.iter().map(|&slot| origin + 2 * u64::from(slot));
        let open = heaps_of(
            target.marks.iter().map(|word| !word),
            2 * target.first_slot + target.parity as u64,
        );
        closed.are_absent(wheel.plus(members), open)
    }
}
