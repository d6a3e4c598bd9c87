//! Why a claimed value is wrong, in a form that a reader can check by hand.

use crate::{Result, Store};
use serde::Serialize;

/// Why a claimed value is wrong. It serialises with the name of its variant as the key `kind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Witness {
    /// A heap that is claimed to be cold has a move to a cold heap.
    #[non_exhaustive]
    Hot {
        /// The claimed heap.
        heap: u64,
        /// The move.
        #[serde(rename = "move")]
        amount: u64,
        /// The cold heap that the move leaves.
        leaves: u64,
    },
    /// A heap has a move to a heap of the very nim-value that is claimed for it.
    #[non_exhaustive]
    Reached {
        /// The claimed heap.
        heap: u64,
        /// The move.
        #[serde(rename = "move")]
        amount: u64,
        /// The heap that the move leaves.
        leaves: u64,
        /// The claimed nim-value, which is above 0.
        #[serde(skip)]
        value: u32,
    },
    /// No move from a heap leads to a nim-value that is lower than the one claimed for it.
    #[non_exhaustive]
    Unreached {
        /// The heap.
        heap: u64,
        /// Its true nim-value.
        value: u32,
        /// If the claim is a list of heaps, the nim-value under which it lists this one.
        #[serde(skip)]
        listed_under: Option<u32>,
    },
    /// A list of heaps passes over one that belongs in it.
    #[non_exhaustive]
    Skipped {
        /// The missing heap.
        heap: u64,
        /// Its nim-value.
        #[serde(skip)]
        value: u32,
    },
    /// A cold heap is claimed as a term, though an earlier term has reached it already.
    #[non_exhaustive]
    Repeated {
        /// The claimed heap.
        heap: u64,
        /// The index of the term that it is claimed to be.
        #[serde(skip)]
        index: u64,
    },
    /// A claimed term is no greater than the one claimed before it.
    #[non_exhaustive]
    Descends {
        /// The claimed heap.
        heap: u64,
    },
    /// The two terms whose difference is the true gap.
    #[non_exhaustive]
    Gap {
        /// The term before the gap.
        from: u64,
        /// The term after it.
        to: u64,
        /// The index of the term after it.
        #[serde(skip)]
        index: u64,
    },
    /// An even heap is listed among the odd cold heaps.
    #[non_exhaustive]
    Even {
        /// The claimed heap.
        heap: u64,
    },
    /// The claimed value is negative, a fraction, or past 64 bits.
    NotAHeap,
}

impl Witness {
    /// Shows that `heap` cannot have the nim-value `value`, if a move leads to a heap that has it.
    pub(super) fn by_move(store: &Store, heap: u64, value: u32) -> Result<Option<Self>> {
        let Some(amount) = store.move_to(heap, value)? else { return Ok(None) };
        let leaves = heap - amount;
        Ok(Some(match value {
            0 => Self::Hot { heap, amount, leaves },
            1.. => Self::Reached { heap, amount, leaves, value },
        }))
    }
}
