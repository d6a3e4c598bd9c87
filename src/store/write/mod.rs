//! Changing a store: `writer.rs` appends records and makes checkpoints, and `salvage.rs` finds
//! what is sound in a damaged store.

pub mod salvage;
pub mod writer;
