//! A game's moves as text, for people to read.

use super::Game;
use crate::base::wording::{grouped, joined};

/// A set of up to this many moves is listed one by one.
const LISTED_MOVES: usize = 10;
/// A set of more than this many numbers and ranges is shortened.
const SHOWN_ITEMS: usize = 24;

/// The ascending `moves`, with each run of three or more as a range: 1, 2, 3, 7 gives `1..3`, `7`.
fn items(moves: &[u64]) -> impl Iterator<Item = String> {
    moves.chunk_by(|a, b| a + 1 == *b).flat_map(|run| match run {
        [first, _, .., last] => vec![format!("{first}..{last}")],
        _ => run.iter().map(u64::to_string).collect(),
    })
}

impl Game {
    /// Every move of a finite set, as in `1..10, 20`, unless that is too long for a sentence.
    pub(crate) fn spelled(&self) -> Option<String> {
        let moves = self.finite_moves()?;
        if moves.len() <= LISTED_MOVES {
            return Some(joined(moves, ", "));
        }
        let items: Vec<String> = items(moves).take(SHOWN_ITEMS + 1).collect();
        (items.len() <= SHOWN_ITEMS).then(|| items.join(", "))
    }

    /// The moves in a line: all if they fit, else the first six and, of a finite set, the last.
    pub(crate) fn preview(&self) -> String {
        self.spelled().unwrap_or_else(|| match self.finite_moves() {
            Some(set) => format!("{}, …, {}", joined(items(set).take(6), ", "), set[set.len() - 1]),
            None => format!("{}, …", joined(self.first_moves(6), ", ")),
        })
    }

    /// Its name, after any label: `pell = rec:2,1:1,2`.
    pub(crate) fn title(&self) -> String {
        self.label().map_or(self.name.clone(), |label| format!("{label} = {}", self.name))
    }

    /// The [`Game::preview`], if the name does not show the moves at a glance.
    pub(crate) fn preview_if_obscure(&self) -> Option<String> {
        (self.is_user_defined() || self.is_named_by_fingerprint()).then(|| self.preview())
    }

    /// The game in words that fit no other: its name, or its moves in braces. If some moves are
    /// left out, the set's name follows, which has a fingerprint of them all.
    pub(crate) fn identified(&self) -> String {
        let moves = match (self.spelled(), self.finite_moves()) {
            (Some(all), _) => format!("{{{all}}}"),
            (None, Some(set)) => {
                let count = grouped(set.len() as u64);
                format!("{{{}}} ({count} moves, {})", self.preview(), self.name)
            }
            (None, None) => self.name.clone(),
        };
        self.label().map_or(moves.clone(), |label| format!("{label} = {moves}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn different_sets_are_never_named_alike() {
        let named = |text: &str| text.parse::<Game>().unwrap().identified();
        assert_eq!(named("1..10,20"), "{1..10, 20}");
        assert_eq!(named("1..20"), "{1..20}");
        let odd_but =
            |lacking| Game::from_moves((1..99).step_by(2).filter(|&m| m != lacking)).unwrap();
        assert_eq!(odd_but(51).preview(), odd_but(53).preview());
        assert_ne!(odd_but(51).identified(), odd_but(53).identified());
    }
}
