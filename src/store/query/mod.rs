//! The questions that a [`Store`](super::Store) answers.
//!
//! | file | job |
//! |---|---|
//! | `cold.rs`, `nim.rs` | outcomes, counts and terms; nim-values |
//! | `lookup.rs` | many questions at once |
//! | `overview.rs`, `winning_move.rs` | a store at a glance; a move in a sum of heaps |
//! | `common.rs` | what they share: the bounds, and the way to a chunk |

pub mod cold;
pub mod common;
pub mod lookup;
pub mod nim;
pub mod overview;
pub mod winning_move;
