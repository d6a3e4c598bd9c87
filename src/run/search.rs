//! Solves in memory as far as a question needs, when that is not known beforehand.
//!
//! The bound grows by half at each step, and each step extends the results of the last. So at most
//! a third of the heaps are solved in vain.

use super::Run;
use crate::bits::{TILE_HEAPS, tile_end};
use crate::error::Remedy;
use crate::store::{Memory, Track};
use crate::{Cause, Error, Result, Store};
use std::sync::Arc;

/// A search gives up at this heap.
pub const SEARCH_LIMIT: u64 = 100_000_000_000;
/// It gives up here if over a third of all amounts are moves. Such a game often has a last cold heap.
const DENSE_SEARCH_LIMIT: u64 = 1_000_000_000;

/// How far the results, of the type `R`, must go.
pub enum Need<'a, R = Store> {
    /// As far as a store has them.
    Whatever,
    Heap(u64),
    Term(u64),
    /// Far enough for what the text names. The test gets the results and their bound.
    Until(&'a str, &'a dyn Fn(&R, u64) -> Result<bool>),
}

// To derive these would ask `R` to be `Copy` too.
impl<R> Copy for Need<'_, R> {}
impl<R> Clone for Need<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Need<'_, R> {
    /// Whether `results` that go to `bound` are enough. `count` gives their number of terms up to a heap.
    pub fn is_met(
        self,
        results: &R,
        bound: u64,
        count: fn(&R, u64) -> Result<u64>,
    ) -> Result<bool> {
        match self {
            Self::Whatever => Ok(true),
            Self::Heap(heap) => Ok(heap <= bound),
            Self::Term(n) => Ok(count(results, bound)? >= n),
            Self::Until(_, is_enough) => is_enough(results, bound),
        }
    }

    /// What is needed, in words.
    pub fn wanted(self) -> String {
        match self {
            Self::Whatever => "any heap".into(),
            Self::Heap(heap) => format!("heap {heap}"),
            Self::Term(n) => format!("term {n}"),
            Self::Until(what, _) => what.into(),
        }
    }
}

impl Need<'_> {
    /// Fails, with the way to extend `store`, unless its `track` meets the need.
    pub fn require(self, store: &Store, track: Track) -> Result<()> {
        let Some(bound) = store.bound_of(track) else {
            let heap = if let Self::Heap(heap) = self { heap } else { store.bound() };
            return store.require(track, heap);
        };
        match self {
            Self::Heap(heap) => store.require(track, heap),
            _ if self.is_met(store, bound, Store::count)? => Ok(()),
            Self::Whatever | Self::Term(_) | Self::Until(..) => {
                // How far is enough is not known, so the advice is to go twice as far.
                let to = Some(bound.max(500).saturating_mul(2));
                let extend = Remedy::Extend { store: store.label(), nim: track == Track::Nim, to };
                Err(self.unmet(Some(store.label()), bound).advise(extend))
            }
        }
    }

    fn unmet(self, store: Option<String>, bound: u64) -> Error {
        Error::of(Cause::FallsShort { store, bound, wanted: self.wanted() })
    }
}

impl Run {
    /// Solves in memory until the results hold term `n`, whatever bound the run has. They may go
    /// further. The search gives up at heap 10^11, or at 10^9 if over a third of all amounts are moves.
    ///
    /// ```
    /// let store = coldheap::Run::new(coldheap::Game::fibonacci()).in_memory_to_term(100_000)?;
    /// assert_eq!(store.term(100_000)?, 569_050);
    /// # Ok::<(), coldheap::Error>(())
    /// ```
    pub fn in_memory_to_term(&self, n: u64) -> Result<Store> {
        self.in_memory_until(Need::Term(n))
    }

    /// Solves in memory until `need` is met, on the nim track if the run has one.
    pub(crate) fn in_memory_until(&self, need: Need) -> Result<Store> {
        let is_dense = self.game.most_moves_under(DENSE_SEARCH_LIMIT) > DENSE_SEARCH_LIMIT / 3;
        let limit = if is_dense { DENSE_SEARCH_LIMIT } else { SEARCH_LIMIT };
        let given_up = || need.unmet(None, limit).advise(Remedy::MakeStore);
        let mut bound = match need {
            Need::Heap(heap) => {
                self.clone().to(heap).require_room_in_memory()?;
                heap
            }
            Need::Term(n) if n > limit => return Err(given_up()),
            Need::Whatever | Need::Term(_) | Need::Until(..) => TILE_HEAPS - 1,
        };
        let volume = Arc::new(Memory::default());
        loop {
            let store = Self { time_limit: None, ..self.clone() }
                .to(bound)
                .extend_in_memory(volume.clone())?;
            if need.is_met(&store, bound, Store::count)? {
                return Ok(store);
            }
            if bound >= limit {
                return Err(given_up());
            }
            bound = limit.min(tile_end(bound + bound / 2) - 1);
        }
    }
}
