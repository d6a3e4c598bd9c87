//! From a heap to its decoded plane.
//!
//! | file | job |
//! |---|---|
//! | `reader.rs`, `point.rs` | the one way to read a range, and the one way to read a single heap |
//! | `stored_track.rs` | from a heap to its record, by the index |
//! | `chunk.rs`, `dependent.rs` | from a record to its planes: those that stand alone, and those that rest on others |
//! | `cache.rs`, `resident.rs`, `recent.rs`, `stored_plane.rs` | what readers keep in memory |
//! | `foresight.rs` | how much decoding that will spare a run |

pub mod cache;
pub mod chunk;
pub mod dependent;
pub mod foresight;
pub mod point;
pub mod reader;
pub mod recent;
pub mod resident;
pub mod stored_plane;
pub mod stored_track;
