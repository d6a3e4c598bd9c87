//! The ways to play a game. They differ only in what is given about the lowest heaps.
//!
//! From its *first free heap* on, each way follows the usual rule, with every move allowed. A heap
//! under that one is *given*, as cold or as hot, and a move to a heap that is given as hot is as good
//! as none.
//!
//! | play | first free heap | the heaps under it |
//! |---|---|---|
//! | normal | 0 | hot |
//! | misère | the least move | hot, since whoever cannot move has won |
//! | sink | 1 | cold |
//! | seed | 0 | as the seed says |
//!
//! So misère play is normal play that starts the least move higher.

use super::Game;
use crate::base::error::{Remedy, Setting};
use crate::{Error, Result};
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

/// How a game ends. It parses from `normal`, `misere`, `sink` and `seed:BITS`.
///
/// ```
/// use coldheap::periods::PeriodSearch;
/// use coldheap::{Control, Game, Play};
///
/// let search = PeriodSearch::new().play("sink".parse::<Play>()?).nim(true);
/// let cycle = search.find(&Game::from_moves([2, 5])?, &Control::new())?.expect("within the limit");
/// assert_eq!(cycle.period, 7);
/// # Ok::<(), coldheap::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Play {
    /// Whoever cannot move loses.
    #[default]
    Normal,
    /// Whoever cannot move wins. There are outcomes, but no nim-values.
    Misere,
    /// Every move of a finite set is always legal, and heaps of 0 and under have nim-value 0
    /// (arXiv:2601.18715).
    Sink,
    /// Every move of a finite set is always legal, and the outcomes of the heaps under 0 are given
    /// (arXiv:2312.02426). There are no nim-values.
    Seed(Seed),
}

/// The outcomes of the heaps just under 0, as in `seed:0110`. The last is that of heap −1, a 1 is hot
/// and a 0 cold, and all lower heaps are hot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seed(Arc<str>);

impl Play {
    pub(crate) fn first_free_heap(&self, least_move: u64) -> u64 {
        match self {
            Self::Normal | Self::Seed(_) => 0,
            Self::Misere => least_move,
            Self::Sink => 1,
        }
    }

    /// Whether the heap that is `distance` under the first free heap is cold.
    pub(crate) fn is_given_cold(&self, distance: u64) -> bool {
        debug_assert!(distance > 0);
        match self {
            Self::Normal | Self::Misere => false,
            Self::Sink => true,
            Self::Seed(Seed(bits)) => bits.bytes().nth_back(distance as usize - 1) == Some(b'0'),
        }
    }

    /// Whether its results can be read from a store, which holds those of normal play.
    pub(crate) fn follows_from_normal(&self) -> bool {
        match self {
            Self::Normal | Self::Misere => true,
            Self::Sink | Self::Seed(_) => false,
        }
    }

    /// Fails if nim-values are wanted and this play has none.
    pub(crate) fn require_values(&self, track: crate::Track) -> Result<()> {
        match self {
            Self::Misere | Self::Seed(_) if track == crate::Track::Nim => {
                let fault =
                    format!("{self} play has outcomes only, and no nim-values or sums of heaps");
                Err(Error::invalid(fault).advise(Remedy::LeaveOut(Setting::PLAY)))
            }
            Self::Normal | Self::Misere | Self::Sink | Self::Seed(_) => Ok(()),
        }
    }

    /// Fails if `game` cannot be played in this way.
    pub(crate) fn require_game(&self, game: &Game) -> Result<()> {
        if self.follows_from_normal() || game.finite_moves().is_some() {
            return Ok(());
        }
        Err(Error::invalid(format!("{self} play is for finite sets, and {game} is not one"))
            .advise(Remedy::Give("a finite set", Setting::GAME, "2,5,7")))
    }

    /// What to say after a game's name: " in misere play", or nothing for normal play.
    pub(crate) fn suffix(&self) -> String {
        if self.is_normal() { String::new() } else { format!(" in {self} play") }
    }

    pub(crate) fn is_normal(&self) -> bool {
        *self == Self::Normal
    }
}

impl FromStr for Play {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = text.replace(char::is_whitespace, "").to_lowercase();
        match (word.as_str(), word.strip_prefix("seed:")) {
            ("normal", _) => Ok(Self::Normal),
            ("misere" | "misère", _) => Ok(Self::Misere),
            ("sink", _) => Ok(Self::Sink),
            (_, Some(bits)) if !bits.is_empty() && bits.chars().all(|bit| "01".contains(bit)) => {
                Ok(Self::Seed(Seed(bits.into())))
            }
            (_, Some(_)) => Err(Error::unreadable(text, "is no seed").advise(
                "give a 1 for each hot heap under 0 and a 0 for each cold one, as in seed:0110",
            )),
            (_, None) => Err(Error::unreadable(text, "is no way to play")
                .advise("give normal, misere, sink or seed:BITS")),
        }
    }
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Normal => f.write_str("normal"),
            Self::Misere => f.write_str("misere"),
            Self::Sink => f.write_str("sink"),
            Self::Seed(Seed(bits)) => write!(f, "seed:{bits}"),
        }
    }
}

/// It serialises as the text that it is parsed from.
impl serde::Serialize for Play {
    fn serialize<S: serde::Serializer>(
        &self,
        serializer: S,
    ) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Play {
    fn deserialize<D: serde::Deserializer<'de>>(
        deserializer: D,
    ) -> std::result::Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
