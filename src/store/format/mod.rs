//! The bytes of a store's files, as `docs/store-format.md` specifies them. `../codec/` has those of a plane.

pub mod digest;
pub mod index;
pub mod manifest;
pub mod names;
pub mod record;
