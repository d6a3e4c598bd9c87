//! A family of finite sets with a parameter, such as `n,4n,12n+1,16n+1` or `1..n,2n`.

use crate::game::{Evaluator, MAX_MOVES, fault_at, read_formula};
use crate::{Error, Game, Result};

pub struct ParametricSets {
    text: String,
    /// The first and the last move of each range. They are one for a single move.
    ranges: Vec<Vec<Evaluator>>,
}

impl ParametricSets {
    pub fn read(text: &str) -> Result<Self> {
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
        let range = |item: &str| item.splitn(2, "..").map(read_formula).collect();
        let ranges = inside.unwrap_or(text).split(',').map(range).collect::<Result<_>>()?;
        Ok(Self { text: text.into(), ranges })
    }

    /// The set for `n`. A range that runs backward adds no move.
    pub fn game(&self, n: u64) -> Result<Game> {
        let refused = |fault: String| Error::unreadable(&self.text, format!("{fault} at n = {n}"));
        let value = |formula: &Evaluator| {
            formula
                .whole_at(n.into(), &mut 0)
                .map_err(|fault| fault_at(&self.text, fault, n.into()))
        };
        let mut moves = Vec::new();
        for ends in &self.ranges {
            let range = value(&ends[0])?..=value(&ends[ends.len() - 1])?;
            for amount in range.take(MAX_MOVES + 1 - moves.len()) {
                let as_move = u64::try_from(amount).ok().filter(|&amount| amount > 0);
                moves.push(as_move.ok_or_else(|| match amount {
                    ..1 => refused(format!("has the move {amount}")).advise("moves start at 1"),
                    _ => refused("overflows".into()).advise("moves must be under 2^64"),
                })?);
            }
        }
        if moves.is_empty() {
            return Err(refused("has no move".into()).advise("leave out that n"));
        }
        Game::from_moves(moves)
    }
}
