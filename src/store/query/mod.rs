//! The questions that a [`Store`](super::Store) answers, a file for each kind. `common.rs` has what they share.

pub mod cold;
pub mod common;
pub mod echo_distances;
pub mod lookup;
pub mod nim;
pub mod overview;
pub mod winning_move;
