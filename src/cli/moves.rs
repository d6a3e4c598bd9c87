//! What the user is told about a set of moves that they gave.

use super::output::note;
use crate::base::wording;
use crate::{Game, Result};

/// The game that `text` names. It prints the notes on a file of moves, and the moves as they were
/// read, after a `label` such as "Left".
pub fn echoed_game(text: &str, label: &str) -> Result<Game> {
    let (game, notes) = Game::from_name_or_file(text)?;
    notes.iter().for_each(note);
    if let Some(moves) = game.finite_moves() {
        note(format!(
            "{label}: {{{}}} ({} in all)",
            game.preview(),
            wording::grouped(moves.len() as u64)
        ));
    } else if game.is_user_defined() {
        note(format!("{label}: {}", game.preview()));
    }
    Ok(game)
}
