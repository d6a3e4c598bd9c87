//! How far a game's results must go for a question.

use super::Solution;
use crate::{Cause, Error, Result, Store, Track};

/// A test of whether a solution, up to the given heap, is enough.
pub type Enough<'a> = &'a dyn Fn(&Solution, u64) -> Result<bool>;

#[derive(Clone, Copy)]
pub enum Need<'a> {
    /// As far as a store has them.
    AllStored,
    Heap(u64),
    Term(u64),
    /// Far enough for what is `sought`, which is in words. No heap under `first_heap` is of interest.
    Until {
        sought: &'a str,
        first_heap: u64,
        is_enough: Enough<'a>,
    },
}

impl Need<'_> {
    /// Whether a `solution` that goes to `bound` is enough.
    pub fn is_met(self, solution: &Solution, bound: u64) -> Result<bool> {
        match self {
            Self::AllStored => Ok(true),
            Self::Heap(heap) => Ok(heap <= bound),
            Self::Term(n) => solution.has_term(n, bound),
            Self::Until { is_enough, .. } => is_enough(solution, bound),
        }
    }

    /// What is needed, in words.
    pub fn wanted(self) -> String {
        match self {
            Self::AllStored => "any heap".into(),
            Self::Heap(heap) => format!("heap {heap}"),
            Self::Term(n) => format!("term {n}"),
            Self::Until { sought, .. } => sought.into(),
        }
    }

    /// Fails, with the way to extend `store`, unless `solution`, which reads it, meets the need on `track`.
    pub fn require(self, solution: &Solution, store: &Store, track: Track) -> Result<()> {
        match (self, store.bound_of(track)) {
            (Self::Heap(heap), _) => store.require(track, heap),
            (_, None) => store.require(track, store.bound()),
            (_, Some(bound)) if self.is_met(solution, bound)? => Ok(()),
            (_, Some(bound)) => {
                // How far is enough is not known, so the advice is to go twice as far.
                let to = Some(bound.max(500).saturating_mul(2));
                let extension = store.location().extension(track, to);
                Err(self.unmet(Some(store.label()), bound).advise(extension))
            }
        }
    }

    /// The error for heaps up to `bound`, in `store` if they are in one, that are not enough.
    pub fn unmet(self, store: Option<String>, bound: u64) -> Error {
        Error::of(Cause::FallsShort { store, bound, wanted: self.wanted() })
    }
}
