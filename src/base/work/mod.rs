//! How long work is given its threads and memory, watched, stopped, and divided.

mod control;
pub(crate) mod memory;
mod merge;
mod progress;
mod room;
mod rounds;
mod shard;
mod shard_file;

pub use control::Control;
pub(crate) use merge::Merge;
pub use progress::{Activity, Progress};
pub(crate) use room::require_board_bound;
pub(crate) use rounds::{HeapsRead, PARTS_PER_THREAD, in_rounds};
pub use shard::Shard;
pub(crate) use shard_file::{ShardFiles, ShardTask};
