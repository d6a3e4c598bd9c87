//! The one reader of files as people save them: moves, b-files, lists of sets, declared positions.
//!
//! A file goes through four steps:
//!
//! 1. `decode` gets its bytes and makes text of them.
//! 2. `scanner` takes it line by line, and passes over what `prose` knows for a comment or a title.
//! 3. `words` finds the numbers of a line. It tells whether `1,500` could be one number as well as two.
//!    `cell` reads each.
//! 4. [`moves`], [`pairs`], [`sets`] or [`positions`] decides what the rows mean.
//!
//! A line may mix brackets, comments and several separators, so no reader of CSV serves for step 3.
//! Only a table of [`digests`] has a header and fixed columns, and skips steps 2 and 3.
//!
//! What could mean two things is an error that names the line. What is left out gets a [`Note`].

mod cell;
mod decode;
pub mod digests;
pub mod games;
mod moves;
mod note;
pub mod pairs;
pub mod positions;
mod prose;
mod row;
mod scanner;
pub mod sets;
#[cfg(test)]
mod tests;
mod words;

pub use decode::{decode, load};
pub use moves::moves;
pub use note::Note;

/// What the reader skipped or assumed, to be shown to the user.
pub type Notes = Vec<Note>;
