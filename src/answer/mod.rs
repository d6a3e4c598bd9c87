//! Where the answer to a question comes from.
//!
//! | part | job |
//! |---|---|
//! | `solver.rs` | [`Solver`] chooses among a store, a table of values and a run in memory |
//! | `need.rs` | how far the results must go |
//! | `from_table.rs`, `from_run.rs` | make the table, or the run, and go as far as is needed |
//! | `solution.rs`, `winning_move.rs` | [`Solution`] reads the results alike, whatever their source |
//! | `lane.rs` | reads them a word at a time, at any distance from a tile |
//! | `periods/` | proved periods of finite sets and all-but games, and tables of their values |
//! | `sequences/` | the sequences that are read from a solution, and their OEIS entries |

mod from_run;
mod from_table;
mod lane;
mod need;
pub mod periods;
pub mod sequences;
pub mod solution;
mod solver;
#[cfg(test)]
mod tests;
mod winning_move;

pub use from_run::SEARCH_LIMIT;
pub use lane::{Lane, Slot};
pub use need::Need;
pub use solution::Solution;
pub use solver::Solver;
pub use winning_move::MoveToValue;
