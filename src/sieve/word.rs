//! Solves one word of each plane, given the marks from all earlier words.
//!
//! Where few moves are shorter than a word, it first tries a few rounds of the fixed point that
//! `near.rs` describes. Otherwise it goes member by member: the lowest open heap is a member, and
//! one shifted mask for each plane marks all the heaps of the word that have a move to it.
//!
//! That is slow, but the members depend on nothing but the open slots, and the games that come here
//! most are so regular that the same open slots recur. So the latest answers are remembered.

use super::tuning::{REMEMBERED_WORDS, WORD_MOVES, WORD_ROUNDS};
use std::sync::Mutex;

/// Solved words, each at the place that a hash of its open slots picks.
type Memo = Box<[Solved]>;

/// No open slots give no members, so an entry of zeros is already right.
#[derive(Clone, Copy, Default)]
struct Solved {
    open: [u64; 2],
    members: [u64; 2],
}

/// Solves words for one thread. It borrows a memo when it first needs one.
pub struct WordSolver<'a> {
    moves: &'a WordMoves,
    memo: Option<Memo>,
}

impl WordSolver<'_> {
    /// The members among the `open` slots of a word of each plane.
    #[inline(always)]
    pub fn solve(&mut self, open: [u64; 2]) -> [u64; 2] {
        // 2^64 over the golden ratio, which spreads every bit into the top bits of the product.
        const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        let hash = (open[0].wrapping_mul(MIXER).rotate_left(32) ^ open[1]).wrapping_mul(MIXER);
        let memo = self.memo.get_or_insert_with(|| self.moves.lend_memo());
        let solved = &mut memo[(hash >> (64 - REMEMBERED_WORDS.ilog2())) as usize];
        if solved.open != open {
            let members = match open {
                [even, 0] => [self.moves.solve_one(0, even), 0],
                [0, odd] => [0, self.moves.solve_one(1, odd)],
                both => self.moves.solve_both(both),
            };
            *solved = Solved { open, members };
        }
        solved.members
    }
}

impl Drop for WordSolver<'_> {
    fn drop(&mut self) {
        if let Some(memo) = self.memo.take() {
            self.moves.spare_memos.lock().expect("no thread panics").push(memo);
        }
    }
}

/// The moves of under 64 slots.
#[derive(Default)]
pub struct WordMoves {
    /// By the parity of the plane that is marked, and then of the plane of the members.
    offsets: [[Vec<u32>; 2]; 2],
    /// A set bit for each offset.
    masks: [[u64; 2]; 2],
    /// How many rounds of the fixed point to try.
    rounds: usize,
    spare_memos: Mutex<Vec<Memo>>,
}

impl WordMoves {
    pub fn add(&mut self, target: usize, source: usize, offset: u32) {
        // Only the move 1, from an odd heap to the even heap of the same slot, spans no slot.
        debug_assert!(offset < 64 && (offset > 0 || (target, source) == (1, 0)));
        self.offsets[target][source].push(offset);
        self.masks[target][source] |= 1 << offset;
        let few = self.offsets.iter().flatten().map(Vec::len).sum::<usize>() <= WORD_MOVES;
        self.rounds = if few { WORD_ROUNDS } else { 0 };
    }

    pub fn solver(&self) -> WordSolver<'_> {
        WordSolver { moves: self, memo: None }
    }

    #[cold]
    fn lend_memo(&self) -> Memo {
        let spare = self.spare_memos.lock().expect("no thread panics").pop();
        spare.unwrap_or_else(|| vec![Solved::default(); REMEMBERED_WORDS].into())
    }

    /// The marks that `members` of the plane `source` leave in the same word of the plane `target`.
    #[inline(always)]
    fn marks(&self, target: usize, source: usize, members: u64) -> u64 {
        self.offsets[target][source].iter().fold(0, |marks, &offset| marks | members << offset)
    }

    /// The members among the `open` slots of a word, the other plane having none.
    #[inline(always)]
    fn solve_one(&self, parity: usize, mut open: u64) -> u64 {
        let mut members = open;
        for _ in 0..self.rounds {
            let next = open & !self.marks(parity, parity, members);
            if next == members {
                return members;
            }
            members = next;
        }
        members = 0;
        while open != 0 {
            let slot = open.trailing_zeros();
            members |= 1 << slot;
            open &= !((self.masks[parity][parity] | 1) << slot);
        }
        members
    }

    /// The members among the `open` slots of a word of each plane.
    #[inline(always)]
    fn solve_both(&self, mut open: [u64; 2]) -> [u64; 2] {
        let mut members = open;
        for _ in 0..self.rounds {
            let even = open[0] & !(self.marks(0, 0, members[0]) | self.marks(0, 1, members[1]));
            let odd = open[1] & !(self.marks(1, 0, even) | self.marks(1, 1, members[1]));
            if [even, odd] == members {
                return members;
            }
            members = [even, odd];
        }
        members = [0; 2];
        while open != [0; 2] {
            // Within one slot the even heap is the lower.
            let parity = usize::from(open[1].trailing_zeros() < open[0].trailing_zeros());
            let slot = open[parity].trailing_zeros();
            members[parity] |= 1 << slot;
            open = [0, 1].map(|target| {
                open[target] & !(members[target] | self.masks[target][parity] << slot)
            });
        }
        members
    }
}
