//! Games: sets of moves, read by range.
//!
//! | file | job |
//! |---|---|
//! | `family`, `built_in`, `primes` | the named games, and how their moves are made |
//! | `progression`, `exact` | games by a formula or a recurrence, and exact arithmetic for them |
//! | `compound` | unions and complements |
//! | `ranges` | the moves of any game, a range at a time |
//! | `name`, `file` | a game from typed text or from a file, and the name that a store records |
//! | `label`, `spelling` | what a game is called, and its moves as text |
//! | `play` | the ways to play a game |
//! | `facts`, `shifted`, `wheel` | what is known about a game without solving it |
//! | `residues`, `modular` | the residues of all the far moves, with which a period is proved |
//! | `parameters` | the members of a family of games |
//! | `warning` | what a result cannot vouch for |
//! | `surd` | exact quadratic irrationals, for the games that are built on Beatty sequences |

mod built_in;
mod compound;
mod exact;
mod facts;
mod family;
mod file;
mod label;
mod modular;
mod name;
mod parameters;
mod play;
mod primes;
mod progression;
mod ranges;
mod residues;
mod shifted;
mod spelling;
mod surd;
#[cfg(test)]
mod tests;
mod warning;
mod wheel;

pub(crate) use exact::{Evaluator, Fault as ExactFault, Quadratic};
pub(crate) use facts::MAX_STORED_VALUE;
pub use family::FAMILIES;
pub(crate) use label::GameNames;
pub(crate) use parameters::{Member, Parameters};
pub use play::{Play, Seed};
pub(crate) use ranges::MoveListing;
#[cfg(test)]
pub(crate) use ranges::{LISTED_DENSE_END, LISTED_PRIMES_END};
pub(crate) use shifted::{ShiftedClasses, StoredAs};
pub(crate) use surd::Surd;
pub use warning::Warning;
pub use wheel::{AbsentResidues, WHEEL_MOVES, Wheel};

use crate::base::error::Remedy;
use crate::input::number;
use crate::{Error, Result};
use built_in::BuiltIn;
use progression::Progression;
use std::fmt;
use std::sync::{Arc, OnceLock};
use xxhash_rust::xxh3::xxh3_64;

/// The advice for a name that is of no game and no OEIS entry.
pub(crate) const SEE_THE_LIST: Remedy = Remedy::instead("see the list of games", "games");

/// The most moves that a finite set may have.
pub const MAX_MOVES: usize = number::MAX_LIST;

/// A subtraction game: the amounts that a player may remove from a heap.
///
/// Parse a name, a set, a formula in `n`, a recurrence, a union or a complement; give the moves; or
/// read them from a file. Two games are equal when they are the same finite set or have the same
/// [name](Game::name). So `n^2` and `squares` have the same results, but are two games.
///
/// ```
/// use coldheap::Game;
///
/// let squares: Game = "Squares".parse()?;
/// assert_eq!(squares.moves(10..50), [16, 25, 36, 49]);
/// assert_eq!(Game::from_moves([7, 2, 5])?, "{2, 5, 7}".parse()?);
/// assert_eq!("2^n - 1 | 2".parse::<Game>()?.moves(0..20), [1, 2, 3, 7, 15]);
/// assert_eq!("all-but:primes".parse::<Game>()?.moves(0..10), [1, 4, 6, 8, 9]);
/// # Ok::<(), coldheap::Error>(())
/// ```
#[derive(Clone)]
pub struct Game {
    name: String,
    /// A hash of a finite set's moves, or of any other game's name. Stores record it.
    fingerprint: u64,
    moves: Moves,
    /// Where the moves come from a list that may be the start of an infinite set, as a file's may,
    /// the largest in that list.
    end_of_list: Option<u64>,
    label: Option<Arc<str>>,
    /// Kept, since each of thousands of classes may ask for them.
    shifted_classes: OnceLock<ShiftedClasses>,
}

#[derive(Clone)]
enum Moves {
    BuiltIn(BuiltIn),
    Progression(Arc<Progression>),
    /// Two games or more, of which none is a union and at most one is finite.
    Union(Arc<[Game]>),
    /// The complement of a game that is no complement.
    AllBut(Arc<Game>),
    /// At least one, ascending from 1 or more, without repeats.
    Set(Arc<Vec<u64>>),
}

impl Game {
    /// The game whose moves are 1, 2, 3, 5, 8, …
    pub fn fibonacci() -> Self {
        Self::named(family::FIBONACCI.name, Moves::BuiltIn(family::FIBONACCI.moves))
    }

    /// The game with just these moves, in any order and with any repeats.
    ///
    /// For an infinite set, give its moves up to the highest bound that you will ask for: results are
    /// right up to there. An empty set, a move of 0 and more than 2^24 moves are refused.
    pub fn from_moves(moves: impl IntoIterator<Item = u64>) -> Result<Self> {
        let mut moves: Vec<u64> = moves.into_iter().take(MAX_MOVES + 1).collect();
        if moves.len() > MAX_MOVES {
            return Err(Error::past_limit("the number of moves", MAX_MOVES as u64));
        }
        moves.sort_unstable();
        moves.dedup();
        if moves.is_empty() {
            return Err(Error::invalid("the set of moves is empty")
                .advise("give at least one, as in 2,5,7"));
        }
        if moves[0] == 0 {
            return Err(Error::invalid("0 is no move, since the game would never end")
                .advise("moves start at 1"));
        }
        let fingerprint = xxh3_64(bytemuck::cast_slice(&moves));
        Ok(Self {
            name: name::of_set(&moves, fingerprint),
            fingerprint,
            moves: Moves::Set(Arc::new(moves)),
            end_of_list: None,
            label: None,
            shifted_classes: OnceLock::new(),
        })
    }

    fn named(name: &str, moves: Moves) -> Self {
        let fingerprint = xxh3_64(name.as_bytes());
        Self {
            name: name.to_string(),
            fingerprint,
            moves,
            end_of_list: None,
            label: None,
            shifted_classes: OnceLock::new(),
        }
    }

    /// The canonical name, such as `fibonacci`, `2,5,7`, `n^2+1` or `primes|1`. It parses to the same
    /// game, unless it has `set:` and a hash for a long set, or `file:` and a hash for a file's moves.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A number of cold heaps that there are at least up to `bound`, known without solving any.
    ///
    /// ```
    /// let game: coldheap::Game = "1..3".parse()?;
    /// assert_eq!(game.fewest_cold_heaps(399), 100);
    /// # Ok::<(), coldheap::Error>(())
    /// ```
    #[doc(hidden)]
    pub fn fewest_cold_heaps(&self, bound: u64) -> u64 {
        // Each heap is cold, or is a cold heap plus a move.
        let end = bound.min(crate::MAX_BOUND) + 1;
        end / self.most_moves_under(end).saturating_add(1)
    }

    /// All the moves, ascending, if they are a finite set.
    ///
    /// ```
    /// use coldheap::Game;
    ///
    /// assert_eq!("7,1..3".parse::<Game>()?.finite_moves(), Some(&[1, 2, 3, 7][..]));
    /// assert_eq!(Game::fibonacci().finite_moves(), None);
    /// # Ok::<(), coldheap::Error>(())
    /// ```
    pub fn finite_moves(&self) -> Option<&[u64]> {
        match &self.moves {
            Moves::Set(set) => Some(set),
            Moves::BuiltIn(_) | Moves::Progression(_) | Moves::Union(_) | Moves::AllBut(_) => None,
        }
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl Eq for Game {}

/// Its label if it has one, and else its name.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.label().unwrap_or(&self.name))
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Game({})", self.name)
    }
}
