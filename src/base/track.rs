//! The two kinds of result.

use serde::{Deserialize, Serialize};

/// Which results are meant: the cold heaps, or the nim-values. A store has a bound for each.
///
/// It serialises as whether it is [`Track::Nim`], which JSON gives under the key `nim`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "bool", into = "bool")]
pub enum Track {
    /// Whether each heap is cold or hot.
    Cold = 0,
    /// The nim-value of each heap.
    Nim = 1,
}

impl Track {
    pub(crate) const BOTH: [Self; 2] = [Self::Cold, Self::Nim];

    /// The track that stores `class`.
    pub(crate) fn of_class(class: u32) -> Self {
        Self::from(class > 0)
    }

    /// What the track gives for each heap, in words.
    pub(crate) fn values(self) -> &'static str {
        match self {
            Self::Cold => "outcomes",
            Self::Nim => "nim-values",
        }
    }

    /// What the track holds, in words.
    pub(crate) fn contents(self) -> &'static str {
        match self {
            Self::Cold => "cold heaps",
            Self::Nim => "nim-values",
        }
    }
}

/// The track that a switch called `nim` chooses.
impl From<bool> for Track {
    fn from(wants_nim_values: bool) -> Self {
        if wants_nim_values { Self::Nim } else { Self::Cold }
    }
}

impl From<Track> for bool {
    fn from(track: Track) -> Self {
        track == Track::Nim
    }
}
