//! Many games in one run: one after another, each with all the threads and an equal share of the time.
//!
//! A *round* gives each unfinished game the same time. What a game leaves by finishing or failing is
//! shared out in the next round. The games that have had the least time so far go first, so a batch
//! that is stopped and started again and again still serves them all.

use super::{Ending, Run};
use crate::input::files::games::{GameLine, game_lines};
use crate::store::{Folder, Manifest};
use crate::{Error, Game, Note, Result, Shard};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::game::{Member, Parameters};

/// The most games of a family, each of which gets a folder.
const MOST_MEMBERS: usize = 10_000;
/// A later round is not worth starting with less than this for each game.
const LEAST_TURN: Duration = Duration::from_millis(500);

pub struct Batch {
    /// In the order of the file, or of the family.
    pub entries: Vec<BatchEntry>,
}

/// One line of a file of games, or one member of a family.
pub struct BatchEntry {
    /// Counted from 1.
    pub line: usize,
    /// It has no parameters if it is from a file.
    pub member: Member,
    /// The line as it was written.
    pub text: String,
    /// `None` if the line gives no game.
    pub game: Option<Game>,
    pub folder: PathBuf,
    pub notes: Vec<Note>,
    /// How its last turn ended; `None` before its first.
    pub outcome: Option<Result<Ending>>,
}

impl Batch {
    /// The games of `shard` in the file at `path`, with their stores in the folder `stores`. A line that
    /// gives no game has failed already, and keeps no other from running.
    pub fn read(path: &Path, stores: &Path, shard: Shard) -> Result<Self> {
        Ok(Self::of(
            game_lines(path)?.into_iter().map(|line| (line, Member::default())),
            stores,
            shard,
        ))
    }

    /// The same for the games of a `template`, such as `rec:1,1:a,b`, with each choice of its `parameters`.
    pub fn of_family(
        template: &str,
        parameters: &[String],
        stores: &Path,
        shard: Shard,
    ) -> Result<Self> {
        let parameters = Parameters::read(parameters)?;
        parameters.require_use_in(template)?;
        if parameters.len() > MOST_MEMBERS {
            return Err(Error::past_limit("the number of games to run", MOST_MEMBERS as u64)
                .advise("narrow the ranges"));
        }
        let line = |number: usize| {
            let member = parameters.member(number);
            let game = member.game_text(template)?;
            Ok((GameLine { line: number + 1, text: game.clone(), label: None, game }, member))
        };
        Ok(Self::of((0..parameters.len()).map(line).collect::<Result<Vec<_>>>()?, stores, shard))
    }

    fn of(
        lines: impl IntoIterator<Item = (GameLine, Member)>,
        stores: &Path,
        shard: Shard,
    ) -> Self {
        let mut first_lines = HashMap::new();
        let mut entries = Vec::new();
        for (GameLine { line, text, label, game }, member) in lines {
            let is_of_family = !member.0.is_empty();
            // Members of a family may be the same game. They then share its store, and so must share a shard.
            let mut place = entries.len() as u64;
            let mut entry = BatchEntry {
                line,
                member,
                text,
                game: None,
                folder: stores.into(),
                notes: Vec::new(),
                outcome: None,
            };
            let read = Game::from_name_or_file(&game).and_then(|(game, notes)| {
                let game = label.iter().try_fold(game, |game, label| game.labelled(label))?;
                let first_line = *first_lines.entry(game.store_name()).or_insert(line);
                if is_of_family {
                    place = first_line as u64 - 1;
                } else if first_line != line {
                    let fault =
                        format!("line {first_line} has the store {} already", game.store_name());
                    return Err(
                        Error::invalid(fault).advise("remove this line, or give it another label")
                    );
                }
                Ok((game, notes))
            });
            match read {
                Ok((game, notes)) => {
                    entry.folder.push(game.store_name());
                    (entry.game, entry.notes) = (Some(game), notes);
                }
                Err(error) => entry.outcome = Some(Err(error)),
            }
            entries.push(shard.is_dealt(place).then_some(entry));
        }
        Self { entries: entries.into_iter().flatten().collect() }
    }

    /// Runs the games until all have ended, `time_limit` has run out, or `stop` is set. `take_turn`
    /// makes the run of an entry, lets its second argument limit that, and carries it out.
    pub fn run(
        &mut self,
        time_limit: Option<Duration>,
        stop: &AtomicBool,
        mut take_turn: impl FnMut(&BatchEntry, &dyn Fn(Run) -> Run) -> Result<Ending>,
    ) {
        let began = Instant::now();
        let time_left = || time_limit.map(|limit| limit.saturating_sub(began.elapsed()));
        for round in 0.. {
            let mut waiting: Vec<_> =
                self.entries.iter_mut().filter(|entry| entry.wants_a_turn()).collect();
            waiting.sort_by_cached_key(|entry| entry.milliseconds_so_far());
            let count = waiting.len() as u32;
            let share = time_left().and_then(|left| left.checked_div(count));
            if count == 0 || round > 0 && share < Some(LEAST_TURN) {
                return;
            }
            for (games_left, entry) in (1..=count).rev().zip(waiting) {
                // A turn may overrun a little, and those after it then make up for that.
                let turn = share.min(time_left().map(|left| left / games_left));
                // Even the shortest turn takes some time, so those of many games may not all fit.
                let is_too_late = match round {
                    0 => games_left < count && time_left() == Some(Duration::ZERO),
                    _ => turn < Some(LEAST_TURN / 2),
                };
                if is_too_late || stop.load(Ordering::Relaxed) {
                    return;
                }
                let limited =
                    |run: Run| Run { time_limit: turn, disk_sharers: games_left.into(), ..run };
                entry.outcome = Some(take_turn(entry, &limited));
            }
        }
    }
}

impl BatchEntry {
    pub fn failure(&self) -> Option<&Error> {
        self.outcome.as_ref()?.as_ref().err()
    }

    /// Whether it has yet to finish or to fail.
    pub fn wants_a_turn(&self) -> bool {
        matches!(self.outcome, None | Some(Ok(Ending::OutOfTime | Ending::Stopped)))
    }

    fn milliseconds_so_far(&self) -> u64 {
        let found = Folder::open(&self.folder).and_then(|folder| Manifest::find(&folder));
        found.ok().flatten().map_or(0, |found| (1e3 * found.manifest.seconds) as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_is_shared_equally_and_what_is_left_is_passed_on() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.txt");
        std::fs::write(&path, "squares\nquick = 1,2\nno such game\ncubes\n").unwrap();
        let mut batch = Batch::read(&path, folder.path(), Shard::WHOLE).unwrap();
        let mut turns = Vec::new();
        // No turn takes any time here, so the shares are those of the whole limit.
        batch.run(
            Some(Duration::from_secs(6 * 3600)),
            &AtomicBool::new(false),
            |entry, limited| {
                let hours =
                    limited(Run::new(Game::fibonacci())).time_limit.unwrap().as_secs_f64() / 3600.0;
                turns.push((entry.line, hours.round() as u64));
                Ok(if entry.line == 2 || turns.len() > 3 {
                    Ending::Finished
                } else {
                    Ending::OutOfTime
                })
            },
        );
        assert_eq!(turns, [(1, 2), (2, 2), (4, 2), (1, 3), (4, 3)]);
    }
}
