//! Games that are solved on a board in memory, and have no store: `two_heap/` has Wythoff's game and its
//! relatives, and `partizan/` has one heap with different moves for Left and Right.

pub mod partizan;
pub mod two_heap;
pub mod written;
