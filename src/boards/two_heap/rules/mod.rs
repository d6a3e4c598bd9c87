//! The rules of a two-heap game as data. Every engine reads the same description.

mod varying;

pub use varying::VaryingMoves;

use super::Position;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::rc::Rc;

/// The default has no move at all. Wythoff's game adds three rays: the multiples of (1, 0), (0, 1)
/// and (1, 1).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TwoHeapRules {
    /// The moves that are the same at every position.
    pub rays: Vec<Ray>,
    /// Moves in both heaps that depend on the position.
    pub varying: Option<VaryingMoves>,
    /// Whether two heaps, neither empty, may become any two whose sum is their difference. A split
    /// leads from (2, 5) to (0, 3), (1, 2), (2, 1) or (3, 0).
    pub splits: bool,
    /// Positions that are declared cold (true) or hot, whatever their options.
    pub declared: BTreeMap<Position, bool>,
    /// No move leads from a position whose heaps total at most this.
    pub terminal_sum: u64,
    /// The blocking number `k`: the opponent may forbid `k − 1` moves of the blockable rays. So a
    /// position is hot only with `k` cold options, or with one that cannot be blocked.
    pub blocking: Option<u32>,
    /// The players share one pass, still unused, which needs heaps that total at least this.
    pub pass_from_sum: Option<u64>,
    /// The positions that exist, where not all do.
    pub cone: Option<Cone>,
    /// In place of all other moves: take from one heap up to twice what was last taken.
    pub doubling: Option<Doubling>,
    /// In place of all other moves: the cold positions of this game, taken as amounts.
    pub star_of: Option<Rc<TwoHeapRules>>,
}

/// The moves `first`, `first + step`, `first + 2 step`, …. Without a step it is a *jump*: the one
/// move `first`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ray {
    pub first: Position,
    pub step: Option<Position>,
    /// No two blockable rays may share a move, since their cold options are counted.
    pub blockable: bool,
}

/// The positions between two directions from (0, 0), edges included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    pub flat: Position,
    pub steep: Position,
}

/// Whinihan's game, in which taking `t` sets the limit on the next move to `2t`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubling {
    /// `x` is the heap and `y` the limit.
    OneHeap,
    /// `x` and `y` are heaps that share one limit.
    TwoHeaps { first_limit: u64 },
}

fn mirrored((x, y): Position) -> Position {
    (y, x)
}

impl Ray {
    pub fn multiples(step: Position) -> Self {
        Self { first: step, step: Some(step), blockable: false }
    }

    pub fn jump(first: Position) -> Self {
        Self { first, step: None, blockable: false }
    }

    pub fn mirrored(self) -> Self {
        Self { first: mirrored(self.first), step: self.step.map(mirrored), ..self }
    }

    /// Whether all of its moves lead to the same column.
    pub fn is_upright(&self) -> bool {
        self.step.is_some_and(|(p, _)| p == 0)
    }

    pub fn moves(self) -> impl Iterator<Item = Position> {
        let next = move |&(i, j): &Position| self.step.map(|(p, q)| (i + p, j + q));
        std::iter::successors(Some(self.first), next)
    }
}

impl Cone {
    /// The rows of column `x` that lie inside.
    pub fn rows(self, x: u64) -> RangeInclusive<u64> {
        let Self { flat: (p1, q1), steep: (p2, q2) } = self;
        (x * q1).div_ceil(p1)..=(x * q2).checked_div(p2).unwrap_or(u64::MAX)
    }

    /// A row that no cold position in the columns up to `bound` passes.
    fn height(self, bound: u64) -> f64 {
        let Self { flat: (p1, q1), steep: (p2, q2) } = self;
        // If the steep edge is upright, a column is q2 interleaved ones with a cold position each.
        let slope = if p2 > 0 { q2 as f64 / p2 as f64 } else { (q1 + 2 * q2) as f64 / p1 as f64 };
        bound as f64 * slope + q2 as f64
    }
}

impl TwoHeapRules {
    /// The game whose moves are the cold positions of this one.
    pub fn star(&self) -> Self {
        Self { star_of: Some(Rc::new(self.clone())), ..Self::default() }
    }

    /// The game that is left once the pass is used, if there is a pass.
    pub fn after_pass(&self) -> Option<Self> {
        self.pass_from_sum.map(|_| Self { pass_from_sum: None, ..self.clone() })
    }

    pub fn allows_pass(&self, (x, y): Position) -> bool {
        self.pass_from_sum.is_some_and(|least| x + y >= least)
    }

    /// The rows in which column `x` has a position.
    pub fn legal_rows(&self, x: u64) -> RangeInclusive<u64> {
        self.cone.map_or(0..=u64::MAX, |cone| cone.rows(x))
    }

    /// Whether a column can hold endless cold positions, so that the bound must limit `y` too.
    pub fn has_endless_columns(&self) -> bool {
        self.star_of.is_some() || self.doubling.is_some()
    }

    /// What `x` and `y` stand for.
    pub fn axes(&self) -> [&'static str; 2] {
        if self.doubling == Some(Doubling::OneHeap) { ["heap", "limit"] } else { ["x", "y"] }
    }

    pub fn has_nim_values(&self) -> bool {
        self.blocking.is_none() && self.declared.is_empty()
    }

    /// Whether the two heaps are interchangeable.
    pub fn is_symmetric(&self) -> bool {
        let rays: BTreeSet<Ray> = self.rays.iter().copied().collect();
        let has_mirror_image = |(&at, cold)| self.declared.get(&mirrored(at)) == Some(cold);
        rays.iter().all(|ray| rays.contains(&ray.mirrored()))
            && self.declared.iter().all(has_mirror_image)
            && self.cone.is_none_or(|cone| cone.flat == mirrored(cone.steep))
            && self.doubling != Some(Doubling::OneHeap)
            && self.star_of.as_ref().is_none_or(|inner| inner.is_symmetric())
    }

    /// The distinct steps of the rays, ascending.
    pub fn steps(&self) -> Vec<Position> {
        let steps: BTreeSet<Position> = self.rays.iter().filter_map(|ray| ray.step).collect();
        steps.into_iter().collect()
    }

    /// The largest heap of any declared position.
    pub fn largest_declared_heap(&self) -> u64 {
        self.declared.keys().map(|&(x, y)| x.max(y)).max().unwrap_or(0)
    }

    /// A row that no cold position in the columns up to `bound` passes. It sizes the engines' tables.
    ///
    /// Each earlier cold position makes at most one row of a column hot by each ray. So `n` of them
    /// and `r` rays leave a cold row among the first `n r + 1`. In Wythoff's game two rays leave the
    /// column, which gives about `2x`; the truth is `1.618x`.
    pub fn height(&self, bound: u64) -> f64 {
        if self.has_endless_columns() {
            return bound as f64;
        }
        if let Some(cone) = self.cone {
            return cone.height(bound);
        }
        let jumps = self.rays.iter().filter(|ray| ray.step.is_none()).count();
        let upright = self.rays.iter().filter(|ray| ray.is_upright()).count();
        let lines_from_each = self.rays.len() - jumps - upright
            + 2 * usize::from(self.splits)
            + self.varying.map_or(0, |varying| 2 * varying.width() as usize);
        // The terminal positions are many, but lie on only 2 × terminal_sum + 1 rows or diagonals.
        let cold_by_decree = self.declared.len() as f64 + 2.0 * self.terminal_sum as f64 + 1.0;
        let cold_in_each_column = f64::from(self.blocking.unwrap_or(1));
        let cold = (bound as f64 + 2.0) * cold_in_each_column + cold_by_decree;
        cold * lines_from_each.max(1) as f64
            + (jumps + 1) as f64 * cold_by_decree
            + self.largest_declared_heap() as f64
    }
}
