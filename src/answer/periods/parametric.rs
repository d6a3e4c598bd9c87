//! A family of finite sets with parameters, such as `n,4n,12n+1,16n+1` or `1..a,a+b`.

use crate::game::{MAX_MOVES, Parameters};
use crate::{Error, Game, Result};
use std::sync::Arc;

pub struct ParametricSets {
    /// Without any braces.
    template: String,
    pub parameters: Arc<Parameters>,
}

impl ParametricSets {
    pub fn read(text: &str, parameters: Parameters) -> Result<Self> {
        // A formula would take `1 n n+1` for a product.
        let words: Vec<&str> = text.split_whitespace().collect();
        let is_operand = |c: char| c.is_alphanumeric() || "()".contains(c);
        if words.array_windows().any(|[a, b]| {
            a.ends_with(is_operand)
                && !a.ends_with('(')
                && b.starts_with(is_operand)
                && !b.starts_with(')')
        }) {
            return Err(Error::unreadable(
                text,
                "has a space that may part two moves, or multiply",
            )
            .advise("put commas between moves and * between factors"));
        }
        let inside = text.trim().strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        Ok(Self { template: inside.unwrap_or(text).into(), parameters: parameters.into() })
    }

    /// The set of the member with this number. A range that runs backward adds no move.
    pub fn game(&self, number: usize) -> Result<Game> {
        let member = self.parameters.member(number);
        let refused =
            |fault: String| Error::unreadable(&self.template, format!("{fault} at {member}"));
        let as_move = |amount: i128| match amount {
            ..1 => Err(refused(format!("has the move {amount}")).advise("moves start at 1")),
            _ => u64::try_from(amount)
                .map_err(|_| refused("overflows".into()).advise("moves must be under 2^64")),
        };
        let moves: Vec<u64> = member
            .list(&self.template, MAX_MOVES + 1)?
            .into_iter()
            .map(as_move)
            .collect::<Result<_>>()?;
        if moves.is_empty() {
            return Err(refused("has no move".into()).advise("leave out that value"));
        }
        Game::from_moves(moves)
    }
}
