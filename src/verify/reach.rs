//! The verifier's inner loops: which heaps of a range have a move to a member of a plane.
//!
//! The range is the heaps `first`, `first + 2`, …, one bit each. A move `m` takes heap `h` to the
//! member `h − m`, so the heaps that it serves are the plane shifted up by `m`. With `first` 1000, a
//! plane whose slot 0 is heap 900, and the move 104, slot `s` serves bit `s + 2`: heap 1004 for slot 0.
//!
//! A heap is *decided* if no further move can change its verdict. A higher heap is decided once it is
//! reached, and one of a lower value is decided from the start. A member is never decided, since
//! every move from it must be tried. Work on a *stripe* of words ends when all its heaps are decided.
//!
//! | members | moves | method |
//! |---|---|---|
//! | dense | few, or the heaps are soon decided | OR in the members, shifted by each move |
//! | dense | many | the transforms of `pairs.rs` |
//! | sparse | sparse | set the bit of each pair |
//! | sparse | dense | OR in the moves, shifted by each member; then, once few heaps are undecided, look up the distance from each of those to each member |
//!
//! Invariants: a bit is set only if its heap has a move to a member, and every stripe with an
//! undecided heap is in `undecided_stripes`.

use super::classes::{PlacedPlane, WORD_HEAPS};
use super::moves::MoveBitmap;
use super::pairs;
use crate::base::bits::{Bitmap, Body, GUARD_WORDS, heaps_of, ones};
use crate::game::{AbsentResidues, Wheel};
use std::ops::Range;

const STRIPE_WORDS: usize = 64;
const STRIPE_BITS: i64 = 64 * STRIPE_WORDS as i64;
/// The heaps that a stripe spans. A checked range is whole stripes.
pub const STRIPE_HEAPS: u64 = WORD_HEAPS * STRIPE_WORDS as u64;

/// The least run of whole stripes that holds `heaps`.
pub fn whole_stripes(heaps: &Range<u64>) -> Range<u64> {
    heaps.start / STRIPE_HEAPS * STRIPE_HEAPS..heaps.end.next_multiple_of(STRIPE_HEAPS)
}

/// This many moves are tried by shifting before the transforms are weighed, since they may decide all.
const TRIAL_MOVES: usize = 1024;
/// The undecided heaps are counted after this many members.
const MEMBERS_PER_COUNT: usize = 32;
/// Looking up one distance takes as long as ORing this many words.
const WORDS_PER_LOOKUP: usize = 8;

// A stripe may hang over either end of a plane, where it reads the guard of zeros.
const _: () = assert!(STRIPE_WORDS < GUARD_WORDS);

/// The heaps of a range that are known so far to have a move to one nim-value.
pub struct ReachedHeaps<'a> {
    reached: Vec<u64>,
    /// The heap of bit 0.
    first: u64,
    /// The heaps that are stored with the value.
    members: &'a [u64],
    /// The heaps that are stored with no value up to it.
    higher: &'a [u64],
    undecided_stripes: Vec<usize>,
    /// Residues that no undecided heap has.
    decided_residues: AbsentResidues,
}

impl<'a> ReachedHeaps<'a> {
    pub fn new(first: u64, members: &'a [u64], higher: &'a [u64]) -> Self {
        debug_assert!(members.len() == higher.len() && members.len().is_multiple_of(STRIPE_WORDS));
        Self {
            reached: vec![0; members.len()],
            first,
            members,
            higher,
            undecided_stripes: (0..members.len() / STRIPE_WORDS).collect(),
            decided_residues: AbsentResidues::default(),
        }
    }

    /// No undecided heap lies under this one.
    pub fn lowest_undecided(&self) -> u64 {
        self.first
            + STRIPE_HEAPS * self.undecided_stripes.first().map_or(0, |&stripe| stripe as u64)
    }

    /// No undecided heap lies above this one.
    pub fn highest_undecided(&self) -> u64 {
        self.first
            + STRIPE_HEAPS * self.undecided_stripes.last().map_or(1, |&stripe| stripe as u64 + 1)
            - 2
    }

    pub fn into_words(self) -> Vec<u64> {
        self.reached
    }

    /// Whether every heap was decided when the stripes were last looked at.
    #[inline(always)]
    pub fn is_decided(&self) -> bool {
        self.undecided_stripes.is_empty()
    }

    #[inline(always)]
    pub fn drop_decided_stripes(&mut self) {
        // A loop and not `retain`, which would be compiled apart and without the chosen SIMD level.
        let mut kept = 0;
        for at in 0..self.undecided_stripes.len() {
            let stripe = self.undecided_stripes[at];
            self.undecided_stripes[kept] = stripe;
            kept += usize::from(self.has_undecided_heap(stripe));
        }
        self.undecided_stripes.truncate(kept);
    }

    #[inline(always)]
    fn has_undecided_heap(&self, stripe: usize) -> bool {
        let [reached, members, higher] = [&self.reached[..], self.members, self.higher]
            .map(|words| &words.as_chunks::<STRIPE_WORDS>().0[stripe]);
        // In a dense class the first word nearly always decides.
        members[0] != 0
            || (0..STRIPE_WORDS).fold(0, |any, at| any | members[at] | higher[at] & !reached[at])
                != 0
    }

    /// Whether residues alone show that no undecided heap has a move to a member of the plane: no
    /// such heap has the residue of a member plus a move. `move_residues` are those of the moves.
    pub fn is_ruled_out_by(&mut self, move_residues: Wheel, placed: &PlacedPlane) -> bool {
        let Body::Sparse(slots) = placed.plane.body() else { return false };
        let sums =
            move_residues.plus(slots.iter().map(|&slot| placed.origin + 2 * u64::from(slot)));
        let undecided = (0..self.reached.len())
            .map(|at| self.members[at] | self.higher[at] & !self.reached[at]);
        self.decided_residues.are_absent(sums, heaps_of(undecided, self.first))
    }

    /// The number and the undecided heaps of each word in an undecided stripe.
    #[inline(always)]
    fn undecided_words(&self) -> impl Iterator<Item = (usize, u64)> {
        let words =
            self.undecided_stripes.iter().flat_map(|at| at * STRIPE_WORDS..(at + 1) * STRIPE_WORDS);
        words.map(|at| (at, self.members[at] | self.higher[at] & !self.reached[at]))
    }

    fn words_in_play(&self) -> usize {
        STRIPE_WORDS * self.undecided_stripes.len()
    }

    /// Adds the heaps that one of `moves`, which ascend, takes to a member of the plane.
    #[inline(always)]
    pub fn add(&mut self, placed: &PlacedPlane, moves: &[u64]) {
        let gap = placed.origin as i64 - self.first as i64;
        debug_assert!(moves.first().is_none_or(|&amount| (gap + amount as i64) % 2 == 0));
        match placed.plane.body() {
            Body::Dense(bitmap, _) => self.add_dense_members(bitmap, gap, moves),
            Body::Sparse(slots) if slots.len() < moves.len() => {
                self.add_member_by_member(slots, gap, moves)
            }
            Body::Sparse(slots) => self.add_move_by_move(slots, gap, moves),
        }
    }

    /// Adds the heaps that one of the dense `moves` takes to one of `slots`, of a plane whose slot 0
    /// is the heap `origin`.
    #[inline(always)]
    pub fn add_dense_moves(&mut self, origin: u64, mut slots: &[u32], moves: &MoveBitmap) {
        // The bit that slot 0 serves by the least move.
        let shift = shift_of(origin as i64 - self.first as i64, moves.least);
        while !slots.is_empty() && !self.is_decided() {
            if slots.len() >= MEMBERS_PER_COUNT {
                let undecided = self.undecided_words().map(|(_, word)| word.count_ones() as usize);
                if undecided.sum::<usize>() * WORDS_PER_LOOKUP < self.words_in_play() {
                    return self.add_heap_by_heap(slots, shift, &moves.bitmap);
                }
            }
            let (batch, rest) = slots.split_at(slots.len().min(MEMBERS_PER_COUNT));
            for &slot in batch {
                self.or_shifted(&moves.bitmap, shift + i64::from(slot));
            }
            self.drop_decided_stripes();
            slots = rest;
        }
    }

    /// For each undecided heap, seeks a member at the distance of a move. By bit `i` of `moves`, slot
    /// `s` serves bit `s + i + shift`.
    #[inline(always)]
    fn add_heap_by_heap(&mut self, slots: &[u32], shift: i64, moves: &Bitmap) {
        let moves = moves.words();
        let is_move =
            |i: i64| moves.get(i as usize / 64).is_some_and(|word| word >> (i & 63) & 1 == 1);
        let undecided: Vec<_> = self.undecided_words().filter(|&(_, word)| word != 0).collect();
        for (at, word) in undecided {
            for bit in ones(word) {
                let from_slot_0 = (64 * at + bit) as i64 - shift;
                let is_reached = slots.iter().any(|&slot| is_move(from_slot_0 - i64::from(slot)));
                self.reached[at] |= u64::from(is_reached) << bit;
            }
        }
        self.drop_decided_stripes();
    }

    #[inline(always)]
    fn add_dense_members(&mut self, bitmap: &Bitmap, gap: i64, moves: &[u64]) {
        let (trial, rest) = moves.split_at(moves.len().min(TRIAL_MOVES));
        self.add_by_shifting(bitmap, gap, trial);
        // On average a move shifts half of the members into the range.
        if rest.len() * self.words_in_play() / 2
            > pairs::cost(bitmap.words().len(), self.reached.len())
        {
            let shifts: Vec<i64> = rest.iter().map(|&amount| shift_of(gap, amount)).collect();
            pairs::add_sums(&mut self.reached, bitmap, &shifts);
            self.drop_decided_stripes();
        } else if !self.is_decided() {
            self.add_by_shifting(bitmap, gap, rest);
        }
    }

    /// ORs bit `s` of `bitmap` into bit `s + shift`, in each undecided stripe.
    #[inline(always)]
    fn or_shifted(&mut self, bitmap: &Bitmap, shift: i64) {
        let slots = 64 * bitmap.words().len() as i64;
        for &stripe in &self.undecided_stripes {
            let first_slot = STRIPE_BITS * stripe as i64 - shift;
            if -STRIPE_BITS < first_slot && first_slot < slots {
                let target = &mut self.reached[stripe * STRIPE_WORDS..][..STRIPE_WORDS];
                or_stripe(target, bitmap, first_slot);
            }
        }
    }

    #[inline(always)]
    fn add_by_shifting(&mut self, bitmap: &Bitmap, gap: i64, moves: &[u64]) {
        for (number, &amount) in moves.iter().enumerate() {
            self.or_shifted(bitmap, shift_of(gap, amount));
            // Looking at the stripes costs as much as a move, so it is done ever more seldom.
            if number + 1 == moves.len() || number >= 8 && number.is_power_of_two() {
                self.drop_decided_stripes();
                if self.is_decided() {
                    return;
                }
            }
        }
    }

    /// For each of a few members, sets the bit of each of many moves.
    #[inline(always)]
    fn add_member_by_member(&mut self, slots: &[u32], gap: i64, moves: &[u64]) {
        for (number, &slot) in slots.iter().enumerate() {
            self.set_bits(moves, |amount| i64::from(slot) + shift_of(gap, amount));
            // Looking at the stripes pays only where a member sets more bits than there are words.
            if number % 64 == 63 && moves.len() > self.reached.len() {
                self.drop_decided_stripes();
                if self.is_decided() {
                    return;
                }
            }
        }
    }

    /// For each of a few moves, sets the bit of each of many members.
    #[inline(always)]
    fn add_move_by_move(&mut self, slots: &[u32], gap: i64, moves: &[u64]) {
        for &amount in moves {
            let shift = shift_of(gap, amount);
            self.set_bits(slots, |slot| i64::from(slot) + shift);
        }
    }

    /// Sets the bit of each item, if it lies in the range. The bits must ascend with the items.
    #[inline(always)]
    fn set_bits<T: Copy>(&mut self, items: &[T], bit_of: impl Fn(T) -> i64) {
        let reached = &mut self.reached[..];
        for &item in &items[items.partition_point(|&item| bit_of(item) < 0)..] {
            let bit = bit_of(item) as usize;
            let Some(word) = reached.get_mut(bit / 64) else { break };
            *word |= 1 << (bit % 64);
        }
    }
}

/// By the move `amount`, slot `s` of a plane serves bit `s + shift`. `gap` is the heap of slot 0 less
/// the heap of bit 0.
#[inline(always)]
fn shift_of(gap: i64, amount: u64) -> i64 {
    (gap + amount as i64) >> 1
}

/// ORs into a stripe the slots of `bitmap` from `first_slot` on, which may lie in a guard.
#[inline(always)]
fn or_stripe(stripe: &mut [u64], bitmap: &Bitmap, first_slot: i64) {
    let first_word = (first_slot + 64 * GUARD_WORDS as i64) as usize / 64;
    let source = &bitmap.guarded()[first_word..][..=STRIPE_WORDS];
    let skip = first_slot & 63;
    for (at, word) in stripe.iter_mut().enumerate() {
        // Two shifts, since one by `64 − skip` would overflow where `skip` is 0.
        *word |= source[at] >> skip | source[at + 1] << 1 << (63 - skip);
    }
}
