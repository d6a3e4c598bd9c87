//! Solves one tile, given the marks of all moves that are at least a tile long.
//!
//! What is left are the *near* moves, which lead into this tile or the one before. Each heap may
//! depend on the one just before it, so latency bounds the speed here. The tile is solved a *leaf*
//! of 1,024 slots at a time:
//!
//! 1. Apply the near moves that are at least a leaf long. They lead to solved leaves.
//! 2. The rest, the *short* moves, may lead into the leaf itself, so its members satisfy
//!
//!    ```text
//!    members = open AND NOT (OR, over the short moves, of members shifted up by the move)
//!    ```
//!
//!    Moves only go down, so this has exactly one solution. Start from `members = open` and repeat
//!    the right side until nothing changes. Each round fixes at least the lowest slot that was
//!    wrong, and in most games a few rounds fix all. Any other start does as well, so a tile that is
//!    solved again starts from its old members, its *hint*.
//! 3. If [`LEAF_ROUNDS`] rounds do not, go word by word instead (`word.rs`).
//!
//! An *offset* is the number of slots that a move spans between two given planes. `at` is always
//! the index of a leaf's or word's first word in a bitmap with its guards, which are zeros that
//! stand in for the tile before the chunk: its marks have come from `history.rs`.

use super::Route;
use super::leaf::Leaf;
use super::tuning::{LEAF_MOVES, LEAF_ROUNDS, LEAF_WORDS};
use super::word::{WordMoves, WordSolver};
use crate::Game;
use crate::base::bits::{Bitmap, GUARD_WORDS, TILE_HEAPS, TILE_SLOTS, TILE_WORDS, Tile, shifted};
use fearless_simd::Simd;

/// The moves of under a tile.
#[derive(Default)]
pub struct NearMoves {
    /// Ascending, by the parity of the target and then of the source.
    pub offsets: [[Vec<u32>; 2]; 2],
    /// How many of each list are short.
    short_counts: [[usize; 2]; 2],
    word: WordMoves,
}

impl NearMoves {
    pub fn new(game: &Game) -> Self {
        let mut near = Self::default();
        for amount in game.moves(0..TILE_HEAPS) {
            for target in 0..2 {
                let source = target ^ (amount % 2) as usize;
                let offset = (amount / 2 + Route::new(target, source).borrow) as usize;
                if offset < TILE_SLOTS {
                    near.offsets[target][source].push(offset as u32);
                }
                near.short_counts[target][source] += usize::from(offset < 64 * LEAF_WORDS);
                if offset < 64 {
                    near.word.add(target, source, offset as u32);
                }
            }
        }
        near
    }

    #[inline(always)]
    fn short(&self, target: usize, source: usize) -> &[u32] {
        &self.offsets[target][source][..self.short_counts[target][source]]
    }

    #[inline(always)]
    fn long(&self, target: usize, source: usize) -> &[u32] {
        &self.offsets[target][source][self.short_counts[target][source]..]
    }

    /// Writes tile `number` of `members`, which must be zero so far. A plane whose `marks` are
    /// `None` gets no member. `in_reach` tells which planes have a member in the tile before.
    #[inline(always)]
    pub fn solve_tile<S: Simd>(
        &self,
        simd: S,
        members: &mut [Bitmap; 2],
        number: usize,
        marks: [Option<&Tile>; 2],
        mut in_reach: [bool; 2],
        hint: Option<&[Tile; 2]>,
    ) {
        let [even, odd] = members;
        let mut members = [even.guarded_mut(), odd.guarded_mut()];
        // Where iterating fails once it tends to fail again, so the rest of the tile goes word by word.
        let mut iterating = self.short_counts.iter().flatten().sum::<usize>() <= LEAF_MOVES;
        let mut solver = self.word.solver();
        for first_word in (0..TILE_WORDS).step_by(LEAF_WORDS) {
            let at = GUARD_WORDS + number * TILE_WORDS + first_word;
            let mut leaves = [Leaf::full(simd); 2];
            let mut has_open = [false; 2];
            for target in 0..2 {
                let Some(marks) = marks[target] else { continue };
                let mut leaf = Leaf::load(simd, &marks[first_word..]);
                for source in 0..2 {
                    if in_reach[source] {
                        leaf.mark_until_full(members[source], at, self.long(target, source));
                    }
                }
                leaves[target] = leaf;
                has_open[target] = !leaf.is_full();
            }
            // The marks that the first round supposes.
            let mut supposed = leaves;
            if let Some([even, odd]) = hint {
                supposed = [
                    Leaf::load(simd, &even[first_word..]).inverse(),
                    Leaf::load(simd, &odd[first_word..]).inverse(),
                ];
            }
            match has_open {
                [false, false] => {}
                [true, true] => {
                    iterating = iterating && self.iterate_both(&mut members, at, leaves, supposed);
                    if !iterating {
                        self.both_by_words(
                            &mut solver,
                            &mut members,
                            at,
                            [leaves[0].words(), leaves[1].words()],
                        );
                    }
                }
                // The other plane gets no member in this leaf, so its short moves can be applied now.
                [true, false] | [false, true] => {
                    let (parity, other) = (usize::from(has_open[1]), usize::from(has_open[0]));
                    let mut leaf = if has_open[0] { leaves[0] } else { leaves[1] };
                    if in_reach[other] {
                        leaf.mark_until_full(members[other], at, self.short(parity, other));
                    }
                    let supposed = if hint.is_none() {
                        leaf
                    } else if has_open[0] {
                        supposed[0]
                    } else {
                        supposed[1]
                    };
                    iterating =
                        iterating && self.iterate_one(parity, members[parity], at, leaf, supposed);
                    if !iterating {
                        self.one_by_words(&mut solver, parity, members[parity], at, leaf.words());
                    }
                }
            }
            for parity in 0..2 {
                in_reach[parity] = in_reach[parity]
                    || has_open[parity] && !Leaf::load(simd, &members[parity][at..]).is_empty();
            }
        }
    }

    /// Marks tile `number` of the plane `target` from the `other` plane's members, by the near moves.
    #[inline(always)]
    pub fn mark_across<S: Simd>(
        &self,
        simd: S,
        marks: &mut Tile,
        target: usize,
        other: &Bitmap,
        number: usize,
    ) {
        for first_word in (0..TILE_WORDS).step_by(LEAF_WORDS) {
            let at = GUARD_WORDS + number * TILE_WORDS + first_word;
            let mut leaf = Leaf::load(simd, &marks[first_word..]);
            leaf.mark_until_full(other.guarded(), at, &self.offsets[target][1 - target]);
            leaf.store(&mut marks[first_word..]);
        }
    }

    /// Step 2 for a leaf in which one plane has open slots. It returns false, with the leaf zero
    /// again, if that takes too many rounds.
    #[inline(always)]
    fn iterate_one<S: Simd>(
        &self,
        parity: usize,
        members: &mut [u64],
        at: usize,
        marks: Leaf<S>,
        mut last_round: Leaf<S>,
    ) -> bool {
        for _ in 0..LEAF_ROUNDS {
            last_round.inverse().store(&mut members[at..]);
            let mut this_round = marks;
            this_round.mark(members, at, self.short(parity, parity));
            if this_round.equals(last_round) {
                return true;
            }
            last_round = this_round;
        }
        members[at..][..LEAF_WORDS].fill(0);
        false
    }

    /// Step 2 for a leaf in which both planes have open slots. They take turns, each seeing the other's latest.
    #[inline(always)]
    fn iterate_both<S: Simd>(
        &self,
        members: &mut [&mut [u64]; 2],
        at: usize,
        marks: [Leaf<S>; 2],
        mut last_round: [Leaf<S>; 2],
    ) -> bool {
        for parity in 0..2 {
            last_round[parity].inverse().store(&mut members[parity][at..]);
        }
        // Two turns in a row without a change mean that both equations hold at once.
        let mut last_turn_changed = true;
        for _ in 0..LEAF_ROUNDS {
            for target in 0..2 {
                let mut this_round = marks[target];
                for (source, members) in members.iter().enumerate() {
                    this_round.mark(members, at, self.short(target, source));
                }
                let changed = !this_round.equals(last_round[target]);
                if !changed && !last_turn_changed {
                    return true;
                }
                last_round[target] = this_round;
                last_turn_changed = changed;
                this_round.inverse().store(&mut members[target][at..]);
            }
        }
        members.iter_mut().for_each(|members| members[at..][..LEAF_WORDS].fill(0));
        false
    }

    /// Step 3 for a leaf in which one plane has open slots.
    #[inline(always)]
    fn one_by_words(
        &self,
        solver: &mut WordSolver,
        parity: usize,
        members: &mut [u64],
        at: usize,
        marks: [u64; LEAF_WORDS],
    ) {
        let short = self.short(parity, parity);
        for (at, marks) in (at..).zip(marks) {
            if marks != !0 {
                let mut open = [0; 2];
                open[parity] = still_open(!marks, members, at, short);
                members[at] = solver.solve(open)[parity];
            }
        }
    }

    #[inline(always)]
    fn both_by_words(
        &self,
        solver: &mut WordSolver,
        members: &mut [&mut [u64]; 2],
        at: usize,
        marks: [[u64; LEAF_WORDS]; 2],
    ) {
        let [even, odd] = members;
        for (at, (even_marks, odd_marks)) in (at..).zip(marks[0].iter().zip(&marks[1])) {
            let mut open = [!even_marks, !odd_marks];
            for (target, open) in open.iter_mut().enumerate() {
                *open = still_open(*open, even, at, self.short(target, 0));
                *open = still_open(*open, odd, at, self.short(target, 1));
            }
            if open != [0; 2] {
                [even[at], odd[at]] = solver.solve(open);
            }
        }
    }
}

/// The slots of `open`, in word `at`, that no short move joins to a member in an earlier word. Word
/// `at` of `members` is still zero.
#[inline(always)]
fn still_open(mut open: u64, members: &[u64], at: usize, offsets: &[u32]) -> u64 {
    let recent: &[u64; LEAF_WORDS + 1] =
        members[at - LEAF_WORDS..].first_chunk().expect("the guard covers a leaf");
    for &offset in offsets {
        // Besides the work that it saves, this keeps the compiler from using gathers.
        if open == 0 {
            break;
        }
        // The remainder changes nothing, but shows the compiler that the index is in bounds.
        let high = LEAF_WORDS - offset as usize / 64 % LEAF_WORDS;
        open &= !shifted(recent[high - 1], recent[high], offset % 64);
    }
    open
}
