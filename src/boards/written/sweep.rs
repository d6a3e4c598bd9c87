//! The general method for a written rule.
//!
//! A position is *reached* along some generators if it is cold, or if one step back along any of them it is
//! reached. So a family's moves lead from a position to a cold one just if, with the family's base taken
//! away, it is reached.
//!
//! The positions that differ in their last heap alone are a *row*, with a bit for each. The rows are solved in
//! lexicographic order:
//!
//! 1. Shifted earlier rows give the positions that are reached from outside the row, and so those that are hot.
//! 2. The lowest position that is left is cold. It makes hot those with a move to it within the row. And so on.
//! 3. The row's cold positions, and those above them along the generators within it, are reached too.

use super::rule::{Rule, Vector};
use crate::base::bits::shifted;
use crate::base::bits::simd::vectorized;
use crate::{Control, Result};
use std::collections::BTreeMap;

/// The families that share their generators.
struct Reach {
    /// The generators that lead out of a row.
    generators: Vec<Vector>,
    /// The last amount of each of the others.
    steps_in_row: Vec<u64>,
    bases: Vec<Vector>,
    /// The reached positions of the last rows, as a ring.
    rows: Vec<u64>,
    kept_rows: u64,
}

pub struct Sweep {
    reaches: Vec<Reach>,
    /// A bit for each move within a row, up to the last word that has one.
    moves_in_row: Vec<u64>,
    /// The heaps of a position are under this.
    side: u64,
    /// Row `side × x + y` has the positions whose first heaps are `x` and `y`.
    next_row: u64,
    rows: u64,
    /// The cold positions of the row before that are still to be given, descending.
    waiting: Vec<u64>,
    control: Control,
}

/// ORs `source` into `target`, moved up by `bits`.
#[inline(always)]
fn or_shifted(target: &mut [u64], source: &[u64], bits: u64) {
    let (Some([first, rest @ ..]), Some(lowest)) =
        (target.get_mut(bits as usize / 64..), source.first())
    else {
        return;
    };
    let shift = bits as u32 % 64;
    *first |= lowest << shift;
    for ((word, &low), &high) in rest.iter_mut().zip(source).zip(&source[1..]) {
        *word |= shifted(low, high, shift);
    }
    if let Some(word) = rest.get_mut(source.len() - 1) {
        *word |= shifted(source[source.len() - 1], 0, shift);
    }
}

/// Adds to `row` all that lies any multiples of the `steps` above its bits.
#[inline(always)]
fn spread(row: &mut [u64], steps: &[u64], scratch: &mut [u64]) {
    for &step in steps {
        let mut distance = step;
        while distance < 64 * row.len() as u64 {
            scratch.copy_from_slice(row);
            or_shifted(row, scratch, distance);
            distance *= 2;
        }
    }
}

impl Sweep {
    pub fn new(rule: &Rule, bound: u64, control: &Control) -> Result<Self> {
        crate::base::work::require_board_bound(bound)?;
        let (side, words) = (bound + 1, (bound + 1).div_ceil(64) as usize);
        let fits = |vector: &&Vector| vector.iter().all(|&amount| amount <= bound);
        let mut bases: BTreeMap<Vec<Vector>, Vec<Vector>> = BTreeMap::new();
        for family in rule.families.iter().filter(|family| fits(&&family.base)) {
            bases
                .entry(family.generators.iter().filter(fits).copied().collect())
                .or_default()
                .push(family.base);
        }
        let kept_rows = |generators: &[Vector], bases: &[Vector]| {
            generators.iter().chain(bases).map(|[x, y, _]| side * x + y).max().unwrap_or(0) + 1
        };
        // Besides those, a few rows are at hand, and a row's cold positions may take a word each.
        let all_rows: f64 =
            bases.iter().map(|(generators, bases)| kept_rows(generators, bases) as f64).sum();
        control.require_room_for_board(bound, (all_rows + 70.0) * 8.0 * words as f64)?;
        let rows = side.checked_pow(rule.heaps as u32 - 1).ok_or_else(|| {
            crate::Error::past_limit("the bound for three heaps", u32::MAX.into())
        })?;

        let (mut moves_in_row, mut scratch, mut reaches) =
            (vec![0; words], vec![0; words], Vec::new());
        for (generators, bases) in bases {
            let kept_rows = kept_rows(&generators, &bases);
            let (in_row, generators): (Vec<Vector>, _) =
                generators.into_iter().partition(|[x, y, _]| x + y == 0);
            let steps_in_row: Vec<u64> = in_row.iter().map(|step| step[2]).collect();
            let mut multiples = vec![0; words];
            multiples[0] = 1;
            spread(&mut multiples, &steps_in_row, &mut scratch);
            bases
                .iter()
                .filter(|[x, y, _]| x + y == 0)
                .for_each(|base| or_shifted(&mut moves_in_row, &multiples, base[2]));
            reaches.push(Reach {
                generators,
                steps_in_row,
                bases,
                rows: vec![0; kept_rows as usize * words],
                kept_rows,
            });
        }
        while moves_in_row.pop_if(|word| *word == 0).is_some() {}
        Ok(Self {
            reaches,
            moves_in_row,
            side,
            next_row: 0,
            rows,
            waiting: Vec::new(),
            control: control.clone(),
        })
    }

    /// Gives the last heaps of the row's cold positions.
    #[inline(always)]
    fn solve_row(&mut self, row: u64) -> Vec<u64> {
        let (side, words) = (self.side, self.side.div_ceil(64) as usize);
        let [mut hot, mut reached, mut scratch] = [0; 3].map(|_| vec![0; words]);
        let here = [row / side, row % side];
        for Reach { generators, bases, rows, kept_rows, .. } in &mut self.reaches {
            let start_of = |[x, y, _]: Vector| {
                (x <= here[0] && y <= here[1])
                    .then(|| ((row - side * x - y) % *kept_rows) as usize * words)
            };
            reached.fill(0);
            for (start, generator) in
                generators.iter().filter_map(|&generator| Some((start_of(generator)?, generator)))
            {
                or_shifted(&mut reached, &rows[start..][..words], generator[2]);
            }
            rows[(row % *kept_rows) as usize * words..][..words].copy_from_slice(&reached);
            for (start, base) in bases.iter().filter_map(|&base| Some((start_of(base)?, base))) {
                or_shifted(&mut hot, &rows[start..][..words], base[2]);
            }
        }

        let (mut cold, mut cold_bits) = (Vec::new(), vec![0; words]);
        for at in 0..words {
            while let bit @ ..64 = (hot[at] | cold_bits[at]).trailing_ones()
                && let heap = 64 * at as u64 + u64::from(bit)
                && heap < side
            {
                cold.push(heap);
                cold_bits[at] |= 1 << bit;
                or_shifted(&mut hot, &self.moves_in_row, heap);
            }
        }

        for Reach { steps_in_row, rows, kept_rows, .. } in
            self.reaches.iter_mut().filter(|_| !cold.is_empty())
        {
            reached.copy_from_slice(&cold_bits);
            spread(&mut reached, steps_in_row, &mut scratch);
            or_shifted(&mut rows[(row % *kept_rows) as usize * words..][..words], &reached, 0);
        }
        cold
    }
}

impl Iterator for Sweep {
    type Item = Result<Vector>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.waiting.is_empty() && self.next_row < self.rows {
            let row = self.next_row;
            if row.is_multiple_of(64)
                && let Err(error) =
                    self.control.report(crate::Activity::SolvingBoard, row, self.rows)
            {
                return Some(Err(error));
            }
            self.waiting = vectorized!(self.solve_row(row));
            self.waiting.reverse();
            self.next_row += 1;
        }
        let (last, row) = (self.waiting.pop()?, self.next_row - 1);
        Some(Ok([row / self.side, row % self.side, last]))
    }
}
