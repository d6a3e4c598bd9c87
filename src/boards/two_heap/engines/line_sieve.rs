//! The line sieve: cold positions of games in which any amount may be taken from either heap.
//!
//! Everything above a cold position is then hot, so the moves leave at most one in a column: the
//! lowest position from which none leads to an earlier cold one. For each column in turn:
//!
//! 1. Mark as hot the lines that begin in it: those on which a ray's first move reaches a cold
//!    position. A line stays hot for good. Each step has a bitset of its hot lines.
//! 2. List the single rows that are hot by a jump, by the pass or by declaration.
//! 3. Find the lowest row that is on no hot line and not in that list. The search skips each run of
//!    hot lines, and then tests 64 rows at once.
//! 4. If the game has varying moves, try them from that row to each earlier cold position, and go
//!    on upwards if one is allowed.
//!
//! In Wythoff's game, columns 0 to 2 have the cold positions (0, 0), (1, 2) and (2, 1). They make
//! rows 0, 2 and 1 hot, and the diagonals `y − x` = 0, 1 and −1, which cross column 3 in rows 3, 4
//! and 2. So (3, 5) is cold.

use super::lines::{BoardLines, LineNumbers, PlacedRay, RecentColumns};
use super::{Board, ColdEngine, SkipBitset};
use crate::Result;
use crate::boards::two_heap::Position;
use crate::boards::two_heap::rules::{TwoHeapRules, VaryingMoves};

/// Rows past the highest cold one that the search may read.
const SPARE_ROWS: u64 = 128;

pub struct LineSieve {
    rules: TwoHeapRules,
    rays: Vec<PlacedRay>,
    /// One for each step.
    hot_lines: Vec<HotLines>,
    /// Every cold position lies under this row.
    row_end: u64,
    /// The cold rows of the last columns.
    recent: RecentColumns<u64>,
    /// The rows of the current column that are hot by a jump, the pass or a declaration.
    hot_rows: Vec<u64>,
    after_pass: Option<Box<LineSieve>>,
    /// Filled only if the game has varying moves.
    all_cold: ColdSoFar,
}

/// The lines of one step, with a bit set for each that is hot.
struct HotLines {
    numbers: LineNumbers,
    bits: SkipBitset,
    /// The number of the line through row 0 of the current column.
    row_0: u64,
}

/// The cold positions of all earlier columns.
#[derive(Default)]
struct ColdSoFar {
    positions: Vec<Position>,
    highest_row: u64,
    /// The index of the one that a move last reached. The next row tends to reach one near it.
    last_reached: usize,
}

impl LineSieve {
    pub fn new(rules: TwoHeapRules, board: &Board) -> Result<Self> {
        let height = rules.height(board.bound) as u64;
        let lines = BoardLines::new(&rules, board.bound, height.saturating_add(SPARE_ROWS));
        // A position takes 16 bytes, in a vector that grows by doubling.
        let list_bytes = if rules.varying.is_some() { 32.0 * board.bound as f64 } else { 0.0 };
        let sieves = if rules.pass_from_sum.is_some() { 2.0 } else { 1.0 };
        board.require_room(sieves * (SkipBitset::bytes(lines.count()) + list_bytes))?;

        let after_pass = rules.after_pass().map(|rules| Self::new(rules, board)).transpose()?;
        let none_hot = |numbers: LineNumbers| HotLines {
            bits: SkipBitset::new(numbers.count() as u64),
            numbers,
            row_0: 0,
        };
        Ok(Self {
            rays: lines.rays,
            hot_lines: lines.steps.into_iter().map(none_hot).collect(),
            row_end: height + 1,
            recent: RecentColumns::new(&rules, board.bound),
            hot_rows: Vec::new(),
            after_pass: after_pass.map(Box::new),
            all_cold: ColdSoFar::default(),
            rules,
        })
    }

    /// Steps 1 and 2, but for declarations.
    fn enter_column(&mut self, x: u64) {
        for lines in &mut self.hot_lines {
            lines.row_0 = lines.numbers.at_row_0(x);
        }
        self.hot_rows.clear();
        // Moves within the column need no mark, since only its lowest free row is taken.
        for PlacedRay { ray, step_index } in self.rays.iter().filter(|it| it.ray.first.0 > 0) {
            let (back, down) = ray.first;
            let winning_rows = self.recent.before(x, back).iter().map(|y| y + down);
            match step_index.map(|index| &mut self.hot_lines[index]) {
                // No line falls, so one that begins above all cold positions never meets one.
                Some(HotLines { bits, row_0, .. }) => {
                    winning_rows.filter(|&y| y < self.row_end).for_each(|y| bits.set(*row_0 + y));
                }
                None => self.hot_rows.extend(winning_rows),
            }
        }
        if let Some(after_pass) = &mut self.after_pass {
            let cold_after_pass = after_pass.cold_rows(x).iter();
            self.hot_rows.extend(cold_after_pass.filter(|&&y| self.rules.allows_pass((x, y))));
        }
    }

    /// Fills `cold` with the rows of column `x` that are terminal or declared cold, ascending, and
    /// lists those that are declared hot.
    fn apply_declarations(&mut self, x: u64, cold: &mut Vec<u64>) {
        cold.clear();
        cold.extend(0..(self.rules.terminal_sum + 1).saturating_sub(x));
        for (&(_, y), &is_cold) in self.rules.declared.range((x, 0)..(x + 1, 0)) {
            cold.retain(|&row| row != y);
            if is_cold { cold.push(y) } else { self.hot_rows.push(y) }
        }
    }

    /// Step 3: the lowest row from `y` on that is on no hot line and not among the hot rows.
    #[inline]
    fn free_row_from(&self, mut y: u64) -> u64 {
        loop {
            for HotLines { bits, row_0, .. } in &self.hot_lines {
                y = bits.next_clear(row_0 + y) - row_0;
            }
            // Bit b of `hot` stands for row y + b.
            let mut hot = 0;
            for HotLines { bits, row_0, .. } in &self.hot_lines {
                hot |= bits.word_from(row_0 + y);
            }
            for bit in self.hot_rows.iter().map(|row| row.wrapping_sub(y)).filter(|&bit| bit < 64) {
                hot |= 1 << bit;
            }
            if hot != u64::MAX {
                return y + u64::from(hot.trailing_ones());
            }
            y += 64;
        }
    }

    /// Steps 3 and 4: the lowest row of column `x` with no move to an earlier cold position.
    fn lowest_losing_row(&mut self, x: u64) -> Option<u64> {
        let mut y = self.free_row_from(0);
        while let Some(varying) = self.rules.varying
            && self.all_cold.is_reached(varying, (x, y))
        {
            // Above all cold positions, row y + modulus has the same winning moves as row y. So
            // once a whole round of residues is hot there, the column has no cold position.
            if let VaryingMoves::Congruent(modulus) = varying
                && y > self.all_cold.highest_row + modulus
            {
                return None;
            }
            y = self.free_row_from(y + 1);
        }
        Some(y)
    }

    /// Marks the positions from which a split leads to the cold `(x, y)`: the two diagonals on which
    /// the heaps differ by `x + y`.
    fn mark_splits_to(&mut self, (x, y): Position) {
        // A split from (x, y) leaves the sum y − x. From 2x up, both heaps could be x or more.
        assert!(y < 3 * x || y == 0, "a split from ({x}, {y}) could lead to an unsolved column");
        let diagonals = self.hot_lines.iter_mut().find(|lines| lines.numbers.step == (1, 1));
        let HotLines { numbers, bits, .. } =
            diagonals.expect("a game with splits has diagonal moves");
        let main_diagonal = numbers.at_row_0(0);
        if let Some(below) = main_diagonal.checked_sub(x + y) {
            bits.set(below);
        }
        if x + y < self.row_end {
            bits.set(main_diagonal + x + y);
        }
    }
}

impl ColdEngine for LineSieve {
    fn cold_rows(&mut self, x: u64) -> &[u64] {
        self.enter_column(x);
        let mut cold = std::mem::take(self.recent.at(x));
        self.apply_declarations(x, &mut cold);
        // Above a declared cold row, a move within the column wins.
        if let Some(y) = self.lowest_losing_row(x)
            && cold.first().is_none_or(|&declared| y < declared)
        {
            debug_assert!(y < self.row_end);
            cold.insert(0, y);
        }
        for &y in &cold {
            if self.rules.splits {
                self.mark_splits_to((x, y));
            }
            if self.rules.varying.is_some() {
                self.all_cold.positions.push((x, y));
                self.all_cold.highest_row = self.all_cold.highest_row.max(y);
            }
        }
        *self.recent.at(x) = cold;
        self.recent.at(x)
    }
}

impl ColdSoFar {
    /// Whether one of the `varying` moves leads from `(x, y)` to a cold position.
    fn is_reached(&mut self, varying: VaryingMoves, (x, y): Position) -> bool {
        let allowed = varying.at((x, y));
        if allowed.most_from_x == 0 {
            return false;
        }
        // The indices last, last − 1, last + 1, last − 2, …, of which some are out of range.
        let last = self.last_reached;
        let mut outward =
            (0..self.positions.len()).flat_map(|away| [last + away, last.wrapping_sub(away + 1)]);
        let is_option = |&(u, v): &Position| v < y && allowed.contains((x - u, y - v));
        let reached = outward.find(|&index| self.positions.get(index).is_some_and(is_option));
        self.last_reached = reached.unwrap_or(last);
        reached.is_some()
    }
}
