//! A list of sets, from a stream with one set a line or from games in memory, in batches.

use super::parametric::ParametricSets;
use crate::input::files::sets::SetLines;
use crate::{Activity, Control, Error, Game, Note, Result};
use std::io::Read;
use std::vec;
use xxhash_rust::xxh3::Xxh3;

/// A batch ends once it has this many moves.
const BATCH_MOVES: usize = 1 << 14;

/// A set of a list.
pub struct ListedSet {
    /// Its position, counting from 0.
    pub number: u64,
    /// Ascending, and without repeats.
    pub moves: Box<[u64]>,
}

enum SetSource {
    Text {
        lines: Box<SetLines>,
        /// What errors and notes call the stream.
        name: String,
        /// In bytes, or 0 if it is unknown.
        length: u64,
    },
    /// Each of them is finite.
    Games(vec::IntoIter<Game>),
    /// With the numbers of the members that are left.
    Parametric(ParametricSets, std::ops::Range<usize>),
}

pub struct SetList {
    source: SetSource,
    pub on_note: Box<dyn FnMut(Note) + Send>,
    sets_read: u64,
    hasher: Box<Xxh3>,
}

impl SetList {
    pub fn of_text(stream: impl Read + Send + 'static, name: String, length: u64) -> Self {
        Self::new(SetSource::Text { lines: Box::new(SetLines::new(stream)), name, length })
    }

    pub fn of_finite_games(games: Vec<Game>) -> Self {
        Self::new(SetSource::Games(games.into_iter()))
    }

    pub fn of_parametric(sets: ParametricSets) -> Self {
        let members = 0..sets.parameters.len();
        Self::new(SetSource::Parametric(sets, members))
    }

    fn new(source: SetSource) -> Self {
        Self { source, on_note: Box::new(drop), sets_read: 0, hasher: Box::default() }
    }

    /// The next sets; none at the end of the list. A list with no sets at all is an error.
    pub fn next_batch(&mut self) -> Result<Vec<ListedSet>> {
        let mut batch = Vec::new();
        let mut batch_moves = 0;
        while batch_moves < BATCH_MOVES
            && let Some(game) = self.source.next_game()?
        {
            let moves = game.finite_moves().expect("a listed game is finite");
            // No move is 0, so 0 can mark the end of a set.
            moves.iter().chain(&[0]).for_each(|amount| self.hasher.update(&amount.to_le_bytes()));
            batch.push(ListedSet { number: self.sets_read, moves: moves.into() });
            batch_moves += moves.len();
            self.sets_read += 1;
        }
        if let SetSource::Text { lines, name, .. } = &mut self.source {
            lines.take_notes().into_iter().for_each(|note| (self.on_note)(note.in_file(&*name)));
        }
        if self.sets_read == 0 {
            return Err(
                Error::invalid("the list has no sets").advise("give one a line, as in 2,5,7")
            );
        }
        Ok(batch)
    }

    /// Reports that all the sets read so far are done.
    pub fn report(&self, control: &Control) -> Result<()> {
        let left = match &self.source {
            SetSource::Text { lines, length, .. } => {
                return control.report(Activity::ScanningFile, lines.bytes, *length);
            }
            SetSource::Games(rest) => rest.len(),
            SetSource::Parametric(_, rest) => rest.len(),
        };
        control.report(Activity::ScanningSets, self.sets_read, self.sets_read + left as u64)
    }

    /// A hash of the sets read so far, however they were spelled.
    pub fn digest(&self) -> String {
        format!("{:016x}", self.hasher.digest())
    }
}

impl SetSource {
    fn next_game(&mut self) -> Result<Option<Game>> {
        match self {
            Self::Games(games) => Ok(games.next()),
            Self::Parametric(sets, members) => {
                members.next().map(|number| sets.game(number)).transpose()
            }
            Self::Text { lines, name, .. } => {
                let listed = lines.next_set().map_err(|error| error.in_file(&*name))?;
                let Some((line, numbers)) = listed else { return Ok(None) };
                let game = Game::from_moves(numbers);
                game.map(Some).map_err(|error| error.in_file(&*name).on_line(line))
            }
        }
    }
}
