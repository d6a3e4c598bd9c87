//! Nim-values of games whose moves are rays, jumps and a pass, without walking along any ray.
//!
//! Each line (see `lines.rs`) has a bitset of the values that its rays reach from the last position
//! solved on it. The next position on the line has all of those options, and one more for each ray.
//! So for each position, column by column and upwards:
//!
//! 1. Empty the sets of the lines that enter the board here, and the one set for jumps and the pass.
//! 2. For each ray, add the value that its first move reaches to the set of its line.
//! 3. The nim-value is the mex: the first bit that is clear in all of these sets.
//!
//! In Wythoff's game, (2, 2) finds {2, 0} in the set of its row, {2, 0} in that of its column and
//! {0, 2} in that of its diagonal. Its value is 1.

use super::lines::{RecentColumns, columns_kept};
use super::{Board, ILLEGAL};
use crate::Result;
use crate::boards::two_heap::Position;
use crate::boards::two_heap::rules::{Ray, TwoHeapRules};
use std::ops::Range;

/// The set for the jumps and the pass of the current position.
const SINGLE_MOVES: usize = 0;

pub struct NimSweep {
    rules: TwoHeapRules,
    /// The number of rows, and of columns.
    side: usize,
    steps: Vec<StepSets>,
    rays: Vec<SweptRay>,
    /// Whether there is a jump or a pass.
    has_single_moves: bool,
    sets: ValueSets,
    recent: RecentColumns<u32>,
    after_pass: Option<Box<NimSweep>>,
}

struct SweptRay {
    first: Position,
    /// The index of its step; for a jump, the index after the last.
    step_index: usize,
}

/// The sets of the lines of one step. A line that leaves the board at the top hands its set to one
/// that enters at the bottom, so the sets that a column meets form a ring.
struct StepSets {
    step: Position,
    first_set: usize,
}

/// Bitsets of nim-values, all of one length.
struct ValueSets {
    words_each: usize,
    words: Vec<u64>,
    /// How many words at the start of each set are full. A mex need not look at those.
    full_words: Vec<usize>,
}

impl StepSets {
    /// How many sets a step needs: a ring for each residue of `x` modulo `p`. An upright step has `q`
    /// interleaved lines in a column, and every column uses the same sets for them.
    fn count((p, q): Position, side: u64) -> f64 {
        if p == 0 { q.min(side) as f64 } else { p.min(side) as f64 * side as f64 }
    }

    /// The sets of the lines through column `x`. Each row has the one after that of the row below.
    fn ring(&self, x: u64, side: usize) -> Range<usize> {
        let (p, q) = self.step;
        if p == 0 {
            return self.first_set..self.first_set + side.min(q as usize);
        }
        let start = self.first_set + (x % p) as usize * side;
        start..start + side
    }

    /// The set of the line through `(x, 0)`. Lines rise by `q` in `p` columns, so it lies `q` places
    /// before that of `(x − p, 0)` in the ring.
    fn set_at_row_0(&self, x: u64, side: usize) -> usize {
        let (p, q) = self.step;
        let risen = x.checked_div(p).map_or(0, |steps| (q * steps) as usize % side);
        self.ring(x, side).start + (side - risen) % side
    }
}

impl NimSweep {
    pub fn new(rules: TwoHeapRules, board: &Board) -> Result<Self> {
        let side = board.bound + 1;
        let steps = rules.steps();
        let set_count = 1.0 + steps.iter().map(|&step| StepSets::count(step, side)).sum::<f64>();
        // Each move lowers x + y, so no value passes that sum, or by more than 1 with a pass.
        let words_each = 2 * side as usize / 64 + 2;
        let bytes = set_count * 8.0 * (words_each + 1) as f64
            + 4.0 * columns_kept(&rules, board.bound) as f64 * side as f64;
        let sweeps = if rules.pass_from_sum.is_some() { 2.0 } else { 1.0 };
        board.require_room(sweeps * bytes)?;

        let swept = |ray: &Ray| {
            let step_index = ray.step.and_then(|step| steps.binary_search(&step).ok());
            SweptRay { first: ray.first, step_index: step_index.unwrap_or(steps.len()) }
        };
        let rays = Vec::from_iter(rules.rays.iter().filter(|ray| ray.first.0 < side).map(swept));
        let has_jumps = rays.iter().any(|ray| ray.step_index == steps.len());
        let mut next_set = SINGLE_MOVES + 1;
        let allot = |&step: &Position| {
            let first_set = next_set;
            next_set += StepSets::count(step, side) as usize;
            StepSets { step, first_set }
        };
        let after_pass = rules.after_pass().map(|rules| Self::new(rules, board)).transpose()?;
        Ok(Self {
            side: side as usize,
            steps: steps.iter().map(allot).collect(),
            rays,
            has_single_moves: has_jumps || after_pass.is_some(),
            sets: ValueSets::new(set_count as usize, words_each),
            recent: RecentColumns::new(&rules, board.bound),
            after_pass: after_pass.map(Box::new),
            rules,
        })
    }

    /// The values of column `x`. Columns are asked for in order from 0.
    pub fn column(&mut self, x: u64) -> &[u32] {
        let Self { rules, side, steps, rays, has_single_moves, sets, recent, after_pass } = self;
        let legal = rules.legal_rows(x);
        let after_pass = after_pass.as_mut().map(|sweep| sweep.column(x));
        let rings = Vec::from_iter(steps.iter().map(|step| step.ring(x, *side)));
        // The sets of the current position: one for each step, and then that for single moves.
        let mut current = Vec::from_iter(steps.iter().map(|step| step.set_at_row_0(x, *side)));
        current.extend(has_single_moves.then_some(SINGLE_MOVES));

        recent.at(x).clear();
        for y in 0..*side as u64 {
            // A line enters the board where one step back would lead under row 0.
            for (index, &set) in current.iter().enumerate() {
                if steps.get(index).is_none_or(|lines| y < lines.step.1) {
                    sets.clear(set);
                }
            }

            for &SweptRay { first: (back, down), step_index } in &*rays {
                if let Some(row) = y.checked_sub(down)
                    && let Some(&value) = recent.before(x, back).get(row as usize)
                    && value != ILLEGAL
                {
                    sets.insert(current[step_index], value);
                }
            }
            if let Some(values) = after_pass.filter(|_| rules.allows_pass((x, y))) {
                sets.insert(SINGLE_MOVES, values[y as usize]);
            }

            let value = if !legal.contains(&y) {
                ILLEGAL
            } else if x + y <= rules.terminal_sum {
                0
            } else {
                sets.mex(&current)
            };
            recent.at(x).push(value);
            for (set, ring) in current.iter_mut().zip(&rings) {
                *set = if *set + 1 == ring.end { ring.start } else { *set + 1 };
            }
        }
        recent.at(x)
    }
}

impl ValueSets {
    fn new(count: usize, words_each: usize) -> Self {
        Self { words_each, words: vec![0; count * words_each], full_words: vec![0; count] }
    }

    fn clear(&mut self, set: usize) {
        self.words[set * self.words_each..][..self.words_each].fill(0);
        self.full_words[set] = 0;
    }

    #[inline]
    fn insert(&mut self, set: usize, value: u32) {
        let words = &mut self.words[set * self.words_each..][..self.words_each];
        words[value as usize / 64] |= 1 << (value % 64);
        while words[self.full_words[set]] == u64::MAX {
            self.full_words[set] += 1;
        }
    }

    /// The least value that is in none of `sets`.
    #[inline]
    fn mex(&self, sets: &[usize]) -> u32 {
        let mut at = sets.iter().map(|&set| self.full_words[set]).max().unwrap_or(0);
        loop {
            match sets.iter().fold(0, |all, set| all | self.words[set * self.words_each + at]) {
                u64::MAX => at += 1,
                word => return 64 * at as u32 + word.trailing_ones(),
            }
        }
    }
}
