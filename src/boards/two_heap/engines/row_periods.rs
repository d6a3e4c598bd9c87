//! The additive periods of the rows of Wythoff's nim-values, proved by a repeated state.
//!
//! The game is symmetric, and here, as in the OEIS, *row* `x` is the values `G(x, y)` for `y` = 0, 1,
//! 2, …. Row 1 is 1, 2, 0, 4, 5, 3, 7, 8, 6, …: three columns on, each value is 3 more. So it has the
//! additive period 3, from column 0.
//!
//! `G(x, y)` lies between `y − 2x` and `y + x`. To go on with the first few rows, one needs to know
//! only which values in that window about `y` each row and each diagonal has had. Counted from `y`,
//! that is a finite *state*, and when it recurs all the rows repeat for good. The steps are:
//!
//! 1. Scan the columns until the state recurs, after some number of columns: the cycle's length.
//! 2. Scan from the start twice, that far apart. A row's preperiod ends where the two last differ.
//! 3. A row's period divides the length. Divide out each prime as often as the row still repeats.
//!
//! No column is kept, so memory does not depend on how long this takes.

use super::Board;
use crate::{Activity, Result};

/// From column `preperiod` on, `G(x, y + period) = G(x, y) + period`. Both are least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowPeriod {
    pub preperiod: u64,
    pub period: u64,
}

/// The size of a set of values about the current column.
#[derive(Clone, Copy)]
struct SetShape {
    /// The words for the values under the column: at least `2x` bits.
    words_below: usize,
    words: usize,
}

/// The first rows, solved up to some column.
///
/// The sets of values move up by a whole word every 64 columns. With 1 word below and `y` from 128 to
/// 191, bit 0 stands for the value 64.
#[derive(Clone)]
struct RowScan {
    /// The next column.
    y: u64,
    shape: SetShape,
    /// A set for each row, of its values so far.
    row_sets: Vec<u64>,
    /// How many words at the start of each row's set are full. A mex need not look at those.
    full_words: Vec<usize>,
    /// A set for each row, of the values on the diagonal that reaches it in the next column. They
    /// form a ring, in which row 0 has the set `first_diagonal`.
    diagonal_sets: Vec<u64>,
    first_diagonal: usize,
    column_set: Vec<u64>,
    /// For each row, `G(x, y) − y` in the last column solved, plus [`RowScan::bias`].
    excesses: Vec<u32>,
}

/// A scan whose state recurs every `length` columns.
struct Recurrence {
    scan: RowScan,
    length: u64,
}

impl SetShape {
    fn for_rows(rows: usize) -> Self {
        let words_below = 2 * rows / 64 + 1;
        Self { words_below, words: words_below + rows / 64 + 3 }
    }
}

impl RowScan {
    fn new(rows: usize) -> Self {
        let shape = SetShape::for_rows(rows);
        // Negative values count as taken.
        let row_set = (0..shape.words).map(|at| if at < shape.words_below { u64::MAX } else { 0 });
        Self {
            y: 0,
            shape,
            row_sets: row_set.cycle().take(rows * shape.words).collect(),
            full_words: vec![shape.words_below; rows],
            diagonal_sets: vec![0; rows * shape.words],
            first_diagonal: 0,
            column_set: vec![0; shape.words],
            excesses: vec![0; rows],
        }
    }

    /// What is added to each excess to keep it from being negative.
    fn bias(&self) -> u64 {
        64 * (self.shape.words_below as u64 + 1)
    }

    /// Solves the next column, and gives its excesses.
    fn step(&mut self) -> &[u32] {
        let words = self.shape.words;
        let columns_since_slide = (self.y % 64) as u32;
        let (wrapped, from_first) = self.diagonal_sets.split_at_mut(self.first_diagonal * words);
        let diagonals = from_first.chunks_exact_mut(words).chain(wrapped.chunks_exact_mut(words));
        let rows = self.row_sets.chunks_exact_mut(words).zip(&mut self.full_words);
        let column = &mut self.column_set[..words];
        column.fill(0);
        for (diagonal, ((row, full_words), excess)) in diagonals.zip(rows.zip(&mut self.excesses)) {
            // The value is the mex of the three sets, and joins them.
            let mut at = *full_words;
            while row[at] | diagonal[at] | column[at] == u64::MAX {
                at += 1;
            }
            let bit = (row[at] | diagonal[at] | column[at]).trailing_ones();
            for word in [&mut row[at], &mut diagonal[at], &mut column[at]] {
                *word |= 1 << bit;
            }
            while row[*full_words] == u64::MAX {
                *full_words += 1;
            }
            *excess = 64 * at as u32 + bit + 64 - columns_since_slide;
        }
        // Each diagonal moves on to the next row. That of the last row ends, and row 0 takes its set.
        self.first_diagonal = self.first_diagonal.checked_sub(1).unwrap_or(self.excesses.len() - 1);
        self.diagonal_sets[self.first_diagonal * words..][..words].fill(0);
        self.y += 1;
        if self.y.is_multiple_of(64) {
            self.slide();
        }
        &self.excesses
    }

    /// Moves every set up by a word. It also turns the ring back to its start, so that equal states
    /// have equal words.
    fn slide(&mut self) {
        assert!(!self.full_words.contains(&0), "a value left the window before its row had it");
        let words = self.shape.words;
        self.full_words.iter_mut().for_each(|full| *full -= 1);
        self.diagonal_sets.rotate_left(std::mem::take(&mut self.first_diagonal) * words);
        for sets in [&mut self.row_sets, &mut self.diagonal_sets] {
            sets.rotate_left(1);
            sets.chunks_exact_mut(words).for_each(|set| set[words - 1] = 0);
        }
    }

    fn advanced(mut self, columns: u64, board: &Board) -> Result<Self> {
        for _ in 0..columns {
            board.control.require_running()?;
            self.step();
        }
        Ok(self)
    }

    /// States can be compared only just after a slide.
    fn has_state_of(&self, other: &Self) -> bool {
        debug_assert!(self.y.is_multiple_of(64) && other.y.is_multiple_of(64));
        self.row_sets == other.row_sets && self.diagonal_sets == other.diagonal_sets
    }
}

/// The periods of the rows from 0 to the board's bound.
pub fn row_periods(board: &Board) -> Result<Vec<RowPeriod>> {
    // Far fewer than 2^30 rows fill any memory, so the cut changes no answer.
    let rows = board.bound.min(1 << 30) as usize + 1;
    // At most four scans are alive, each with two sets of 8-byte words for a row.
    board.require_room(4.0 * 2.0 * 8.0 * rows as f64 * SetShape::for_rows(rows).words as f64)?;
    let recurrence = find_recurrence(rows, board)?;
    let preperiods = preperiods(rows, &recurrence, board)?;
    let periods = least_periods(rows, &recurrence, board)?;
    let both = preperiods.into_iter().zip(periods);
    Ok(both.map(|(preperiod, period)| RowPeriod { preperiod, period }).collect())
}

/// Step 1, by Brent's method: keep a state and wait for it, and if it does not come, keep a later one.
fn find_recurrence(rows: usize, board: &Board) -> Result<Recurrence> {
    let mut scan = RowScan::new(rows);
    loop {
        let kept = scan.clone();
        // The preperiod is far longer than the cycle, so the wait grows by a quarter, not twofold.
        let wait_end = kept.y + kept.y / 4 + 64;
        while scan.y < wait_end {
            scan = scan.advanced(64, board)?;
            // Step 2 goes over the same columns again.
            board.control.report(Activity::SolvingBoard, scan.y, 2 * wait_end)?;
            if scan.has_state_of(&kept) {
                return Ok(Recurrence { length: scan.y - kept.y, scan });
            }
        }
    }
}

/// Step 2.
fn preperiods(rows: usize, recurrence: &Recurrence, board: &Board) -> Result<Vec<u64>> {
    let scanned = recurrence.scan.y;
    let mut preperiods = vec![0; rows];
    let mut early = RowScan::new(rows);
    let mut late = RowScan::new(rows).advanced(recurrence.length, board)?;
    while !(early.y.is_multiple_of(64) && early.has_state_of(&late)) {
        if early.y.is_multiple_of(1024) {
            board.control.report(Activity::SolvingBoard, scanned + early.y, 2 * scanned)?;
        }
        let next_column = early.y + 1;
        for ((preperiod, early), late) in preperiods.iter_mut().zip(early.step()).zip(late.step()) {
            *preperiod = if early == late { *preperiod } else { next_column };
        }
    }
    Ok(preperiods)
}

/// Step 3. With the length 192, a row of period 24 repeats after 96, 48 and 24 columns but not
/// after 12, and not after 64. So it loses three 2s and keeps the 3.
fn least_periods(rows: usize, recurrence: &Recurrence, board: &Board) -> Result<Vec<u64>> {
    let length = recurrence.length;
    let mut periods = vec![length; rows];
    let factors = primal::Sieve::new(length.isqrt() as usize + 2).factor(length as usize);
    for (prime, power) in factors.expect("the sieve reaches the square root") {
        // Which rows repeat after `span` columns. One span of them therefore settles a shorter shift.
        let mut repeats = vec![true; rows];
        let mut span = length;
        for _ in 0..power {
            let shift = span / prime as u64;
            let mut early = recurrence.scan.clone();
            let mut late = recurrence.scan.clone().advanced(shift, board)?;
            for _ in 0..span {
                board.control.require_running()?;
                let excesses = early.step().iter().zip(late.step());
                for (repeats, (early, late)) in repeats.iter_mut().zip(excesses) {
                    *repeats &= early == late;
                }
            }
            for (period, _) in periods.iter_mut().zip(&repeats).filter(|(_, repeats)| **repeats) {
                *period /= prime as u64;
            }
            span = shift;
        }
    }
    Ok(periods)
}

/// The nim-values of row `x`, for `y` up to the board's bound.
pub fn row_values(x: usize, board: &Board) -> Result<Vec<u64>> {
    let mut scan = RowScan::new(x + 1);
    let bias = scan.bias();
    let mut values = Vec::with_capacity(board.bound as usize + 1);
    for y in 0..=board.bound {
        board.control.require_running()?;
        values.push(u64::from(scan.step()[x]) + y - bias);
    }
    Ok(values)
}
