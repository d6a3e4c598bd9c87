//! The oracle: each position's value by its definition, from a table of all those before it. It
//! judges the fast engines, and gives the nim-values of the games that they do not cover.
//!
//! Play may depend on more than the heaps, so the table has *layers*. With a pass, layer 1 has it
//! unused and layer 0 used. In Whinihan's game on two heaps, the layer is the limit on the next move.
//!
//! Positions are solved in *rounds*, so that every option comes before its position. A round is a
//! column. But a split can raise `x`, so in a game with splits it is the positions with one sum.

use super::{Board, ColdEngine, ILLEGAL};
use crate::boards::two_heap::rules::{Doubling, TwoHeapRules};
use crate::{Activity, Result};

use crate::boards::two_heap::Position;

const PASS_USED: u64 = 0;
const PASS_UNUSED: u64 = 1;

#[derive(Clone, Copy)]
struct State {
    x: u64,
    y: u64,
    layer: u64,
}

/// A state that a move leads to.
struct Successor {
    state: State,
    blockable: bool,
}

pub struct Oracle {
    rows: u64,
    layers: u64,
    /// The layer in which play starts.
    start_layer: u64,
    /// In a game without nim-values, 0 is cold and 1 is hot.
    values: Vec<u32>,
    cold_rows: Vec<u64>,
}

impl Oracle {
    /// A table that holds every cold position of the board's columns.
    pub fn for_cold_positions(rules: &TwoHeapRules, board: &Board) -> Result<Self> {
        let height = rules.height(board.bound) as u64;
        // A split can move all of `y` to `x`, so its options lie in as many columns as there are rows.
        let bound = if rules.splits { height } else { board.bound };
        Self::new(rules, &Board { bound, ..board.clone() }, height)
    }

    /// A table of the board's columns, with the rows up to `height`.
    pub fn new(rules: &TwoHeapRules, board: &Board, height: u64) -> Result<Self> {
        let bound = board.bound;
        let rows = height.saturating_add(1);
        let (layers, start_layer) = match (rules.doubling, rules.pass_from_sum) {
            (Some(Doubling::TwoHeaps { first_limit }), _) => (rows, first_limit.min(height)),
            (Some(Doubling::OneHeap), _) | (None, None) => (1, 0),
            (None, Some(_)) => (2, PASS_UNUSED),
        };
        board.require_room(4.0 * (bound as f64 + 1.0) * rows as f64 * layers as f64)?;
        let values = vec![ILLEGAL; ((bound + 1) * rows * layers) as usize];
        let mut oracle = Self { rows, layers, start_layer, values, cold_rows: Vec::new() };

        let last_round = if rules.splits { bound + height } else { bound };
        let mut last_seen_from = vec![usize::MAX; (bound + rows + 2) as usize];
        for round in 0..=last_round {
            board.control.report(Activity::SolvingBoard, round, last_round)?;
            for y in 0..rows {
                board.control.require_running()?;
                let x = if rules.splits { round.checked_sub(y) } else { Some(round) };
                let Some(x) = x.filter(|&x| x <= bound && rules.legal_rows(x).contains(&y)) else {
                    continue;
                };
                for state in (0..layers).map(|layer| State { x, y, layer }) {
                    let index = oracle.index(state);
                    oracle.values[index] = oracle.solve(rules, state, &mut last_seen_from);
                }
            }
        }
        Ok(oracle)
    }

    fn index(&self, State { x, y, layer }: State) -> usize {
        ((x * self.rows + y) * self.layers + layer) as usize
    }

    /// The value of `state`. For each value, `last_seen_from` has the index of the last state with an
    /// option of that value; unlike a set of the values seen, it never needs clearing.
    fn solve(&self, rules: &TwoHeapRules, state: State, last_seen_from: &mut [usize]) -> u32 {
        if let Some(&is_cold) = rules.declared.get(&(state.x, state.y)) {
            return u32::from(!is_cold);
        }
        let index = self.index(state);
        // A cold option that cannot be blocked wins alone, so it counts as all that are needed.
        let needed = rules.blocking.unwrap_or(1);
        let mut cold_options = 0u32;
        visit_successors(rules, state, self.rows - 1, &mut |successor| {
            let value = self.values[self.index(successor.state)];
            if value == 0 {
                let weight = if successor.blockable { 1 } else { needed };
                cold_options = cold_options.saturating_add(weight);
            }
            if value != ILLEGAL {
                last_seen_from[value as usize] = index;
            }
        });
        if rules.has_nim_values() {
            last_seen_from.iter().take_while(|&&from| from == index).count() as u32
        } else {
            u32::from(cold_options >= needed)
        }
    }

    /// The values of column `x` at the start of play.
    pub fn column(&self, x: u64) -> impl Iterator<Item = u32> {
        (0..self.rows)
            .map(move |y| self.values[self.index(State { x, y, layer: self.start_layer })])
    }
}

impl ColdEngine for Oracle {
    fn cold_rows(&mut self, x: u64) -> &[u64] {
        let cold = (0..).zip(self.column(x)).filter(|&(_, value)| value == 0);
        self.cold_rows = cold.map(|(y, _)| y).collect();
        &self.cold_rows
    }
}

impl TwoHeapRules {
    /// The first position that a move from `(x, y)` leads to and that `is_wanted`. The game must have one layer.
    pub fn find_option(
        &self,
        (x, y): Position,
        is_wanted: impl Fn(Position) -> bool,
    ) -> Option<Position> {
        let mut found = None;
        visit_successors(
            self,
            State { x, y, layer: 0 },
            u64::MAX,
            &mut |Successor { state, .. }| {
                found =
                    found.or_else(|| Some((state.x, state.y)).filter(|&option| is_wanted(option)));
            },
        );
        found
    }
}

/// Visits each state that a move leads to, in a table whose last row is `height`.
#[inline]
fn visit_successors(
    rules: &TwoHeapRules,
    State { x, y, layer }: State,
    height: u64,
    visit: &mut impl FnMut(Successor),
) {
    let unblockable = |x, y, layer| Successor { state: State { x, y, layer }, blockable: false };
    if let Some(doubling) = rules.doubling {
        // No heap is over `height`, so a higher limit allows nothing more.
        let limit_after = |taken: u64| height.min(2 * taken);
        match doubling {
            Doubling::OneHeap => {
                (1..=x.min(y)).for_each(|t| visit(unblockable(x - t, limit_after(t), 0)));
            }
            Doubling::TwoHeaps { .. } => {
                (1..=x.min(layer)).for_each(|t| visit(unblockable(x - t, y, limit_after(t))));
                (1..=y.min(layer)).for_each(|t| visit(unblockable(x, y - t, limit_after(t))));
            }
        }
        return;
    }
    if layer == PASS_UNUSED && rules.allows_pass((x, y)) {
        visit(unblockable(x, y, PASS_USED));
    }
    if x + y <= rules.terminal_sum {
        return;
    }
    for ray in &rules.rays {
        for (i, j) in ray.moves().take_while(|&(i, j)| i <= x && j <= y) {
            visit(Successor { blockable: ray.blockable, ..unblockable(x - i, y - j, layer) });
        }
    }
    if let Some(allowed) = rules.varying.map(|varying| varying.at((x, y))) {
        for i in 1..=allowed.most_from_x {
            let least = allowed.differences.start().saturating_add(i as i64).max(1);
            let most = allowed.differences.end().saturating_add(i as i64).min(y as i64);
            for j in (least..=most).map(|j| j as u64).filter(|&j| allowed.contains((i, j))) {
                visit(unblockable(x - i, y - j, layer));
            }
        }
    }
    if rules.splits && x > 0 && y > 0 {
        let sum = x.abs_diff(y);
        (0..=sum).for_each(|new_x| visit(unblockable(new_x, sum - new_x, layer)));
    }
}
