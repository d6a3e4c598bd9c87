//! Games whose moves come from a file.

use super::name::{GameName, expanded, unspelled};
use super::{Game, Progression};
use crate::input::files::{self, Note};
use crate::{Error, Result};
use std::path::{Path, PathBuf};

impl Game {
    /// The game whose moves are in a text file: a list, a column or an OEIS b-file.
    ///
    /// Comments, a title line and a move of 0 are passed over, which [`Game::from_file_with_notes`]
    /// reports. What could mean two things is an error that names the line.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_file_with_notes(path).map(|(game, _)| game)
    }

    /// [`Game::from_file`], with a note on each thing that was left out or taken for granted.
    ///
    /// ```
    /// use coldheap::Game;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("squares.txt");
    /// std::fs::write(&path, "# squares\n0\n1\n4\n9\n")?;
    /// let (game, notes) = Game::from_file_with_notes(&path)?;
    /// assert_eq!(game, Game::from_moves([1, 4, 9])?);
    /// assert_eq!(notes[0].line(), Some(2));
    /// println!("{}", notes[0]); // squares.txt: line 2: dropped 0, which is no move
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_file_with_notes(path: impl AsRef<Path>) -> Result<(Self, Vec<Note>)> {
        let name = path.as_ref().display();
        let bytes = files::load(path.as_ref())?;
        let (moves, notes) = files::moves(&bytes).map_err(|error| error.in_file(&name))?;
        let notes = notes.into_iter().map(|note| note.in_file(&name)).collect();
        Ok((Self::from_moves(moves)?.listed_in_file(), notes))
    }

    /// The game that a user typed, with the notes on what was left out of it. Unlike [`str::parse`], it
    /// reads the file of any `file:PATH`.
    pub fn from_name_or_file(text: &str) -> Result<(Self, Vec<Note>)> {
        let mut notes = Vec::new();
        let game = Self::read(text, &mut |part| match GameName::of(part) {
            GameName::File("") => Err(Error::invalid("file: needs a path, as in file:moves.txt")),
            GameName::File(path) => {
                let (game, of_file) = Self::from_file_with_notes(expanded(path))?;
                notes.extend(of_file);
                Ok(game)
            }
            _ => Err(unspelled(part)),
        })?;
        notes.extend(game.progressions().into_iter().filter_map(Progression::note));
        Ok((game.with_a_move()?, notes))
    }

    /// The path of each `file:PATH` in a typed game.
    pub(crate) fn files_named_by(text: &str) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        let mut unread = vec![text];
        while let Some(text) = unread.pop() {
            match GameName::of(text) {
                GameName::File(path) => paths.push(expanded(path)),
                GameName::Union(parts) => unread.extend(parts),
                GameName::AllBut(excluded) => unread.push(excluded),
                _ => {}
            }
        }
        paths
    }
}
