//! The bytes of a store's files, as `docs/store-format.md` specifies them. `../codec/` has those of a plane.
//!
//! | file | has the bytes of |
//! |---|---|
//! | `manifest.rs` | a checkpoint: the game, the bounds, and how much of each file counts |
//! | `index.rs` | an entry, which leads from a chunk's heaps to its record |
//! | `record.rs` | a chunk: a head with a line for each plane, the planes' payloads, and their checksums |
//! | `digest.rs`, `names.rs` | the hash of the results; the names of the files |

pub mod digest;
pub mod index;
pub mod manifest;
pub mod names;
pub mod record;
