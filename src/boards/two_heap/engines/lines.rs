//! What the fast engines share: numbers for the lines along which rays run, and the last few columns.
//!
//! A *line* of the step `(p, q)` is the positions `(x, y)`, `(x + p, y + q)`, `(x + 2p, y + 2q)`, ….
//! If a ray with that step leads from one of them to a cold position, it does so from all later ones.
//! So an engine keeps a mark or a count for each line, and never walks along a ray.

use crate::boards::two_heap::Position;
use crate::boards::two_heap::rules::{Ray, TwoHeapRules};

/// Numbers the lines of one step `(p, q)` with `p > 0`, so that those through the rows of any one
/// column have consecutive numbers.
///
/// For the step (1, 1) and the bound 5, the line through `(x, y)` has the number `5 − x + y`. A step
/// with `p > 1` skips columns, so each residue of `x` modulo `p` has a range of numbers to itself.
pub struct LineNumbers {
    pub step: Position,
    /// The number of the line through (0, 0). The lower ones enter the board in later columns.
    origin: u64,
    lines_per_residue: u64,
    residues: u64,
}

impl LineNumbers {
    /// For columns up to `bound` and rows under `row_end`.
    fn new((p, q): Position, bound: u64, row_end: u64) -> Self {
        let origin = q.saturating_mul(bound / p);
        Self {
            step: (p, q),
            origin,
            lines_per_residue: origin.saturating_add(row_end),
            residues: p.min(bound + 1),
        }
    }

    pub fn count(&self) -> f64 {
        self.residues as f64 * self.lines_per_residue as f64
    }

    /// The number of the line through `(x, 0)`. That through `(x, y)` is `y` more.
    #[inline]
    pub fn at_row_0(&self, x: u64) -> u64 {
        match self.step {
            // The commonest steps need no division.
            (1, q) => self.origin - q * x,
            (p, q) => x % p * self.lines_per_residue + self.origin - q * (x / p),
        }
    }
}

/// A ray, and where its lines are kept.
#[derive(Clone, Copy)]
pub struct PlacedRay {
    pub ray: Ray,
    /// The index of its step in [`BoardLines::steps`]. Jumps and upright rays have none.
    pub step_index: Option<usize>,
}

/// The lines and rays of a game on one board.
pub struct BoardLines {
    /// The lines of each step that leads out of its column.
    pub steps: Vec<LineNumbers>,
    /// The rays whose first move fits on the board.
    pub rays: Vec<PlacedRay>,
}

impl BoardLines {
    /// For columns up to `bound` and rows under `row_end`.
    pub fn new(rules: &TwoHeapRules, bound: u64, row_end: u64) -> Self {
        let steps: Vec<Position> = rules.steps().into_iter().filter(|&(p, _)| p > 0).collect();
        let place = |&ray: &Ray| {
            let step_index = ray.step.and_then(|step| steps.binary_search(&step).ok());
            PlacedRay { ray, step_index }
        };
        Self {
            rays: rules.rays.iter().filter(|ray| ray.first.0 <= bound).map(place).collect(),
            steps: steps.iter().map(|&step| LineNumbers::new(step, bound, row_end)).collect(),
        }
    }

    /// The number of lines of all steps together.
    pub fn count(&self) -> f64 {
        self.steps.iter().map(LineNumbers::count).sum()
    }
}

/// A ring of the last columns solved: as many as the first move of any ray reaches back.
pub struct RecentColumns<T>(Vec<Vec<T>>);

/// How many columns [`RecentColumns`] keeps, the one being solved included. It is a power of two,
/// so that a mask finds a column.
pub fn columns_kept(rules: &TwoHeapRules, bound: u64) -> usize {
    let reaches = rules.rays.iter().map(|ray| ray.first.0).filter(|&reach| reach <= bound);
    (reaches.max().unwrap_or(0) as usize + 1).next_power_of_two()
}

impl<T: Clone> RecentColumns<T> {
    pub fn new(rules: &TwoHeapRules, bound: u64) -> Self {
        Self(vec![Vec::new(); columns_kept(rules, bound)])
    }

    /// Column `x − back`, which is empty if it would lie left of the board.
    #[inline]
    pub fn before(&self, x: u64, back: u64) -> &[T] {
        debug_assert!(back < self.0.len() as u64);
        x.checked_sub(back).map_or(&[], |x| &self.0[x as usize & (self.0.len() - 1)])
    }

    /// The place of column `x`. Until it is cleared it holds a column that is needed no more.
    #[inline]
    pub fn at(&mut self, x: u64) -> &mut Vec<T> {
        let place = x as usize & (self.0.len() - 1);
        &mut self.0[place]
    }
}
