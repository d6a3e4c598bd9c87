//! Games that are made of others: unions, and complements.
//!
//! Each has one name however it was typed. A union's name has its infinite games in alphabetical
//! order, then its finite sets merged into one, and last any complement, since `all-but:` takes all
//! the text that follows it.

use super::{Game, Moves};
use crate::{Error, Result};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

impl Game {
    /// The game that has the moves of all the `parts`. Of those, at most one is a complement.
    pub(super) fn union(parts: Vec<Self>) -> Result<Self> {
        let parts = parts.into_iter().flat_map(|part| match &part.moves {
            Moves::Union(inner) => inner.to_vec(),
            _ => vec![part],
        });
        let (sets, mut parts): (Vec<Self>, Vec<Self>) =
            parts.partition(|part| part.finite_moves().is_some());
        parts.sort_by(|a, b| a.name.cmp(&b.name));
        parts.dedup();
        if !sets.is_empty() {
            let moves = sets.iter().flat_map(|set| set.finite_moves().unwrap_or_default());
            let mut merged = Self::from_moves(moves.copied())?;
            if let Some(end) = first_end_of_list(&sets) {
                merged = Self { end_of_list: Some(end), ..merged.listed_in_file() };
            }
            parts.push(merged);
        }
        parts.sort_by_key(|part| matches!(part.moves, Moves::AllBut(_)));
        match parts.len() {
            1 => Ok(parts.remove(0)),
            _ => Self::compound(Moves::Union(parts.into())),
        }
    }

    /// The game whose moves are the positive amounts that are no move of this one.
    pub(super) fn complement(self) -> Result<Self> {
        if let Moves::AllBut(excluded) = &self.moves {
            return Ok(Self::clone(excluded));
        }
        Self::compound(Moves::AllBut(Arc::new(self)))
    }

    /// The game, unless it is a complement that seems to leave no move.
    pub(super) fn with_a_move(self) -> Result<Self> {
        if matches!(self.moves, Moves::AllBut(_)) && self.first_moves(1).is_empty() {
            return Err(Error::unreadable(
                &self.name,
                "has no move, or none that a quick search finds",
            )
            .advise("leave out fewer amounts"));
        }
        Ok(self)
    }

    fn compound(moves: Moves) -> Result<Self> {
        let mut game = Self::named("", moves);
        game.name = game.name_with(&|set| set.name.clone());
        // A set is the same game whether it was typed or read from a file.
        let typed = |set: &Self| super::name::of_set(set.kept_moves(), set.fingerprint);
        game.fingerprint = xxh3_64(game.name_with(&typed).as_bytes());
        game.end_of_list = first_end_of_list(game.parts());
        if game.unnamed_sets().len() > 1 {
            return Err(Error::unreadable(&game.name, "has two files or long sets")
                .advise("put all the moves that are left out in one of them"));
        }
        Ok(game)
    }

    /// The game's name, with each of its finite sets as `name_set` gives it.
    pub(crate) fn name_with(&self, name_set: &dyn Fn(&Self) -> String) -> String {
        match &self.moves {
            Moves::Set(_) => name_set(self),
            Moves::BuiltIn(_) | Moves::Progression(_) => self.name.clone(),
            Moves::Union(parts) => {
                crate::base::wording::joined(parts.iter().map(|part| part.name_with(name_set)), "|")
            }
            Moves::AllBut(excluded) => format!("all-but:{}", excluded.name_with(name_set)),
        }
    }

    /// The games that this one is directly made of.
    pub(super) fn parts(&self) -> &[Self] {
        match &self.moves {
            Moves::BuiltIn(_) | Moves::Progression(_) | Moves::Set(_) => &[],
            Moves::Union(parts) => parts,
            Moves::AllBut(excluded) => std::slice::from_ref(excluded),
        }
    }

    /// The finite sets in the game whose names do not show their moves.
    pub(crate) fn unnamed_sets(&self) -> Vec<&Self> {
        match self.finite_moves() {
            Some(_) if self.is_named_by_fingerprint() => vec![self],
            _ => self.parts().iter().flat_map(Self::unnamed_sets).collect(),
        }
    }

    /// The moves of which a store keeps a copy: those of a finite game, or of the one unnamed set in
    /// another.
    pub(crate) fn kept_moves(&self) -> &[u64] {
        let unnamed = || self.unnamed_sets().first()?.finite_moves();
        self.finite_moves().or_else(unnamed).unwrap_or_default()
    }

    /// Whether a period could be proved only from residues: neither the moves nor the other amounts are finitely many.
    pub(crate) fn needs_residue_proof(&self) -> bool {
        self.finite_moves().or(self.excluded_moves()).is_none()
    }

    /// The amounts that are no move, ascending, if the game is `all-but:` a finite set.
    pub(crate) fn excluded_moves(&self) -> Option<&[u64]> {
        match &self.moves {
            Moves::AllBut(excluded) => excluded.finite_moves(),
            Moves::BuiltIn(_) | Moves::Progression(_) | Moves::Set(_) | Moves::Union(_) => None,
        }
    }
}

fn first_end_of_list(games: &[Game]) -> Option<u64> {
    games.iter().filter_map(Game::end_of_list).min()
}
