//! Winning moves in any way of play, and the moves that justify a nim-value.

use super::solution::{Origin, Solution};
use crate::{Error, Result, WinningMove};
use serde::Serialize;

use super::periods::endless::MOST_HEAPS;

/// The highest nim-value whose witnesses are listed.
const MOST_WITNESSES: u64 = 10_000;

/// A move that leads to a heap of nim-value `value`, and so shows that its own heap has another.
#[derive(Serialize)]
pub struct MoveToValue {
    pub value: u64,
    #[serde(rename = "move")]
    pub amount: u64,
    /// In sink play it may lie under 0.
    pub leaves: i128,
}

impl Solution {
    /// For each value under that of `heap`, a move that leads to it.
    pub(crate) fn witnesses(&self, heap: u64) -> Result<Vec<MoveToValue>> {
        let own_value = self.nim_value(heap)?;
        if own_value > MOST_WITNESSES {
            let what = format!("the number of moves to list for nim-value {own_value}");
            return Err(Error::past_limit(what, MOST_WITNESSES).advise("ask for the value alone"));
        }
        let witness = |value| match (self.move_to(heap, value)?, self.store()) {
            (Some(amount), _) => {
                Ok(MoveToValue { value, amount, leaves: i128::from(heap) - i128::from(amount) })
            }
            (None, Some(store)) => {
                let fault = format!(
                    "heap {heap} is stored with nim-value {own_value}, but no move leads to value {value}"
                );
                Err(store.location().damaged(None, None, fault))
            }
            (None, None) => unreachable!("a table's values are the least that no move leads to"),
        };
        (0..own_value).map(witness).collect()
    }
    /// A winning move in the sum of `heaps`, as [`Store::winning_move`](crate::Store::winning_move) gives it.
    /// It is also `None` for a hot heap that has no move, as in misère play.
    pub fn winning_move(&self, heaps: &[u64]) -> Result<Option<WinningMove>> {
        WinningMove::in_sum(
            heaps,
            |heap| self.is_cold(heap),
            |heap| self.nim_value(heap),
            |heap, value| self.move_to(heap, value),
        )
    }

    /// The least move from `heap` to a heap of `value`; in a periodic game of infinitely many moves, the least
    /// unless it is in the millions.
    fn move_to(&self, heap: u64, value: u64) -> Result<Option<u64>> {
        let table = match &self.origin {
            Origin::Store { shift, .. } if heap < *shift => return Ok(None),
            Origin::Store { store, shift } => return store.move_to(heap - shift, value as u32),
            Origin::Table { table, .. } => table,
        };
        if let Some(excluded) = self.game().excluded_moves() {
            let targets =
                table.finitely_many_of(value).expect("no move joins the heaps of a value");
            let mut amounts = targets.iter().rev().filter_map(|&target| heap.checked_sub(target));
            return Ok(
                amounts.find(|amount| *amount > 0 && excluded.binary_search(amount).is_err())
            );
        }
        let Some(moves) = self.game().finite_moves() else {
            // The proof of the period has shown that a near move leads there, or else one into the preperiod.
            let near = self.game().moves_within(1..MOST_HEAPS.min(heap) + 1).flatten();
            let early = (0..table.values.len() as u64)
                .rev()
                .filter(|&left| left < heap && table.value(left) == value);
            let far = early.flat_map(|left| self.game().moves(heap - left..heap - left + 1));
            return Ok(near.chain(far).find(|amount| table.value(heap - amount) == value));
        };
        let first_free = self.play().first_free_heap(moves[0]);
        let leads_there =
            |&amount: &u64| table.value_after(heap, amount, self.play(), first_free) == Some(value);
        Ok(moves.iter().copied().find(leads_there))
    }
}
