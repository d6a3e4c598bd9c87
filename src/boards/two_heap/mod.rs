//! Wythoff's game and its relatives, in which a position is two heaps `(x, y)`.
//!
//! The positions form a *board*. *Column* `x` has those whose first heap is `x`, and *row* `y` those
//! whose second heap is `y`. A board is solved column by column, from 0 to its bound.
//!
//! | part | what it holds |
//! |---|---|
//! | `rules/` | the moves of a game, as data |
//! | `games/` | the games by name: the rules of each, and what is published about it |
//! | `engines/` | cold positions and nim-values, from the rules alone |
//! | `claims/` | holds what is published against what the engines find |
//! | `query.rs` | the outcome of one position, and a winning move |
//! | `oeis.rs` | the OEIS entries that come from these games |
//! | `bfile.rs` | checks a b-file of such an entry |
//! | `pictures.rs` | plots of cold positions and nim-values |

pub mod bfile;
pub mod claims;
mod engines;
mod games;
pub mod oeis;
#[cfg(feature = "plots")]
pub mod pictures;
mod query;
mod rules;

pub use engines::{Board, ILLEGAL};
#[cfg(any(fuzzing, test))]
pub use games::altered;
pub use games::{FORMS, TwoHeapGame};
pub use rules::{Ray, TwoHeapRules};

use crate::base::error::Remedy;

/// For a two-heap game that is given where it has no place.
pub const LIST_COLD_POSITIONS: Remedy = Remedy::instead("list its cold positions", "pairs");

/// The two heaps `(x, y)` of a position, or the amounts that a move takes from them.
pub type Position = (u64, u64);
