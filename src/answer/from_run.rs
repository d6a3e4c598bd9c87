//! Solves in memory as far as a question needs, which may not be known beforehand.
//!
//! The bound grows by half at each step, and each step extends the results of the last. So at most
//! a third of the heaps are solved in vain.

use super::{Need, Solution};
use crate::base::bits::{TILE_HEAPS, tile_end};
use crate::base::error::Remedy;
use crate::store::Memory;
use crate::{Play, Result, Run, Store};
use std::sync::Arc;

/// A search gives up at this heap.
pub const SEARCH_LIMIT: u64 = 100_000_000_000;
/// It gives up here if over a third of all amounts are moves. Such a game often has a last cold heap.
const DENSE_SEARCH_LIMIT: u64 = 1_000_000_000;

impl Run {
    /// Solves in memory until the results hold term `n`, whatever bound or time limit the run has. They may go
    /// further. The search gives up at heap 10^11, or at 10^9 if over a third of all amounts are moves.
    ///
    /// ```
    /// let store = coldheap::Run::new(coldheap::Game::fibonacci()).in_memory_to_term(100_000)?;
    /// assert_eq!(store.term(100_000)?, 569_050);
    /// # Ok::<(), coldheap::Error>(())
    /// ```
    pub fn in_memory_to_term(&self, n: u64) -> Result<Store> {
        self.in_memory_until(Need::Term(n), &Play::Normal)
    }

    /// Solves in memory until `need` is met in `play`, which must follow from normal play.
    pub(super) fn in_memory_until(&self, need: Need, play: &Play) -> Result<Store> {
        let is_dense = self.game().most_moves_under(DENSE_SEARCH_LIMIT) > DENSE_SEARCH_LIMIT / 3;
        let limit = if is_dense { DENSE_SEARCH_LIMIT } else { SEARCH_LIMIT };
        let given_up = || need.unmet(None, limit).advise(Remedy::MakeStore);
        let mut bound = match need {
            Need::Heap(heap) => {
                self.clone().to(heap).require_room_in_memory()?;
                heap
            }
            Need::Term(n) if n > limit => return Err(given_up()),
            Need::AllStored | Need::Term(_) | Need::Until { .. } => TILE_HEAPS - 1,
        };
        let (run, volume) = (self.clone().without_time_limit(), Arc::new(Memory::default()));
        loop {
            let store = run.clone().to(bound).extend_in_memory(volume.clone())?;
            let store = store.informed_by(self.game());
            if need.is_met(&Solution::of_store(store.clone(), play.clone()), bound)? {
                return Ok(store);
            }
            if bound >= limit {
                return Err(given_up());
            }
            bound = limit.min(tile_end(bound + bound / 2) - 1);
        }
    }
}
