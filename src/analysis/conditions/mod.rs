//! Conditions on a heap, such as `cold(h) and cold(h+6)`, and the counts of the heaps that meet them.
//!
//! [`Condition`] has the language. To check that one holds of every heap, see
//! [`ConditionClaim`](crate::claims::ConditionClaim).
//!
//! ```
//! use coldheap::conditions::CountRequest;
//! use coldheap::{Control, Game, Solver};
//!
//! let request = CountRequest::new("cold(h) and cold(h+6)".parse()?, 0..1_000_001);
//! let solver = Solver::new(Game::fibonacci());
//! let found = request.group("h mod 2".parse()?).count(&solver, &Control::new())?;
//! assert_eq!(found.total.count, 92_008);
//! assert_eq!(found.total.groups.values().sum::<u64>(), 92_008);
//! # Ok::<(), coldheap::Error>(())
//! ```

// | file | job |
// |---|---|
// | `condition.rs` | the public types, which keep their text |
// | `read.rs`, `mistake.rs` | from the text to a tree; the messages for a text that is none |
// | `tree.rs`, `simplify.rs` | what is asked of a heap; the quickest form of each part |
// | `evaluate.rs`, `number.rs`, `digits.rs`, `phase.rs` | work a tree out for half of a tile at a time |
// | `reach.rs` | how far a tree reads, and so which heaps are tried and must be solved |
// | `scan.rs` | the parallel pass, which gives a bit for each heap |
// | `count.rs`, `groups.rs`, `shards.rs` | counts by row and by group, in one go or in shards |
// | `failure.rs` | the least heap that fails a condition |
// | `plain.rs` | the slow evaluator that tests and fuzzing hold the rest against |

mod condition;
mod count;
mod digits;
mod evaluate;
mod failure;
mod groups;
mod mistake;
mod number;
mod phase;
#[cfg(any(fuzzing, test))]
pub(crate) mod plain;
mod reach;
mod read;
mod scan;
mod shards;
mod simplify;
#[cfg(test)]
mod tests;
mod tree;

pub use condition::{Condition, Quantity};
pub use count::{Count, CountRequest, CountRow, Tally};
pub(crate) use reach::Reach;
pub(crate) use shards::CountTask;
