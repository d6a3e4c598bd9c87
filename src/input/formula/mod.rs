//! The one reader of formulas: from text to a syntax tree, which it does not evaluate.
//!
//! `pasted` finds a formula in a line from the OEIS. `token` cuts the text into tokens, and makes
//! the many ways to type a sign one. `parser` has the grammar, and builds an [`Expression`]. Each kind
//! of formula has its own evaluator, which refuses the parts of a tree that it has no meaning for:
//!
//! | formula | example | evaluator |
//! |---|---|---|
//! | a whole number | `2^30-1` | `input/number/integer.rs` |
//! | moves, or a quadratic irrational | `floor(n*sqrt(2))` | `game/exact/` |
//! | a rational function | `2z/(1-z)^2` | `analysis/claims/series/evaluate.rs` |
//! | a condition on a heap, with a `vocabulary` of its own | `cold(h) => gap > 3` | `analysis/conditions/read.rs` |
//!
//! An evaluator may recurse freely. A sum or a product of any length is one node, so a tree is only
//! a few levels deep for each of the [`MAX_NESTING`] brackets that may be open.

mod parser;
mod pasted;
#[cfg(test)]
mod tests;
mod text;
mod token;
mod tree;
mod vocabulary;

pub use pasted::unwrapped;
pub use text::{Character, characters};
pub use token::{MINUS_SIGNS, words};
pub use tree::{Expression, Factor, Function, Operator, Summand, Syntax};
pub use vocabulary::{NAMES as CONDITION_NAMES, Relation, Word};

/// The most bytes of text.
pub const MAX_LENGTH: usize = 1_000_000;
/// The most brackets and functions that may be open at once.
pub const MAX_NESTING: usize = 64;

/// Why a text is no formula. Each evaluator words it for its own kind of formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The text has more than [`MAX_LENGTH`] bytes.
    TooLong,
    /// More than [`MAX_NESTING`] brackets and functions are open at once.
    TooDeep,
    /// A character is no part of any token.
    Stray(Character),
    /// The grammar needs something else at `place`.
    Unexpected { place: usize, expected: Expected },
    /// The grammar needs more after the last token.
    Unfinished { expected: Expected },
}

/// What the grammar needs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    /// A number, a variable, a function or an opening bracket.
    Operand,
    Exponent,
    OperatorOrEnd,
    /// A bracket, or the comma between two arguments.
    Symbol(char),
}

/// The tree of `text`, in which the lower-case letters `variables` may occur, in either case.
pub fn parse(text: &str, variables: &[char]) -> Result<Expression, Fault> {
    parse_part(&characters(text)?, variables)
}

/// Parses a part of a text's [`characters`]. Places still count from the start of the text.
pub fn parse_part(part: &[Character], variables: &[char]) -> Result<Expression, Fault> {
    parser::parse(token::tokens(part, variables)?, false)
}

/// The tree of a condition or a quantity in the variable `h`.
pub fn parse_condition(text: &str) -> Result<Expression, Fault> {
    parser::parse(token::condition_tokens(&characters(text)?)?, true)
}
