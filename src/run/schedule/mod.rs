//! Solves a range of one track on many threads, and gives its records in order.
//!
//! | file | part |
//! |---|---|
//! | `plan.rs` | shares out the memory, and chooses the lengths of the chunks |
//! | `pipeline.rs` | the threads |
//! | `queue.rs` | the chunks in flight, and which task a thread does next |
//! | `task.rs`, `trust.rs` | the kinds of task; when to give up guessing |
//! | `job.rs` | the work on one chunk: its classes one after another, then its record |
//! | `ledger.rs` | the solved planes that are not stored yet |

pub mod job;
pub mod ledger;
pub mod pipeline;
pub mod plan;
pub mod queue;
pub mod task;
pub mod trust;
