//! Changing a store: `writer.rs` appends records and makes checkpoints, `coverage.rs` tells which bytes a
//! checkpoint covers, and `salvage.rs` finds what is sound in a damaged store.

pub mod coverage;
pub mod salvage;
pub mod writer;
