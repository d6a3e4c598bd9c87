//! What would help, in terms that each front end puts in its own words.

use crate::base::track::Track;
use crate::base::wording::typed;
use std::fmt;

/// Something that the caller chooses. Those that many parts speak of are here, and any other is a
/// constant beside the code that it sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    /// Its name as a keyword, from which the command line makes a flag.
    pub key: &'static str,
    words: &'static str,
}

impl Setting {
    pub const GAME: Self = Self::new("game", "the game");
    pub const PLAY: Self = Self::new("play", "the way of play");
    pub const STORE: Self = Self::new("store", "the store");
    pub const BOUND: Self = Self::new("to", "the bound");
    pub const FIRST_HEAP: Self = Self::new("from", "the first heap");
    pub const TERMS: Self = Self::new("terms", "the number of terms");
    pub const THREADS: Self = Self::new("threads", "the number of threads");
    pub const MEMORY: Self = Self::new("memory", "the memory");

    pub const fn new(key: &'static str, words: &'static str) -> Self {
        Self { key, words }
    }
}

/// A step that would mend an error, or let a check decide.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    Raise(Setting),
    Lower(Setting),
    LeaveOut(Setting),
    /// Give the setting exactly this value.
    Set(Setting, String),
    /// Give the setting a value like this one. The first words say what it must be: "a finite set".
    Give(&'static str, Setting, &'static str),
    /// Turn on a setting that takes no value. Its words say what for: "start anyway".
    TurnOn(Setting),
    /// Do what the `words` say, by another of coldheap's operations, such as "stats", and any `switch` of it.
    Instead {
        words: &'static str,
        operation: &'static str,
        switch: Option<Setting>,
    },
    /// Run a track of the store up to a heap, or else further than now.
    Extend {
        store: String,
        track: Track,
        to: Option<u64>,
    },
    /// Run the store up to the target that it records.
    Resume {
        store: String,
    },
    Repair {
        store: String,
    },
    /// Repair the store, with the game's moves given again.
    RepairWithMoves {
        store: String,
    },
    /// Keep the results in a store on disk.
    MakeStore,
    /// Advice that is the same for every caller.
    Words(String),
}

impl Remedy {
    pub const fn instead(words: &'static str, operation: &'static str) -> Self {
        Self::Instead { words, operation, switch: None }
    }
}

impl From<&str> for Remedy {
    fn from(words: &str) -> Self {
        Self::Words(words.into())
    }
}

impl From<String> for Remedy {
    fn from(words: String) -> Self {
        Self::Words(words)
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.words)
    }
}

/// The words for a program's user, who is not at the command line.
impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Raise(setting) => write!(f, "raise {setting}"),
            Self::Lower(setting) => write!(f, "lower {setting}"),
            Self::LeaveOut(setting) => write!(f, "leave out {setting}"),
            Self::Set(setting, value) => write!(f, "set {setting} to {value}"),
            Self::Give(what, _, example) => write!(f, "give {what}, such as {example}"),
            Self::TurnOn(setting) => setting.fmt(f),
            Self::Instead { words, .. } => f.write_str(words),
            Self::Extend { track, to, .. } => {
                let contents = if *track == Track::Nim { " with nim-values" } else { "" };
                let reach = to.map_or("further".into(), |to| format!("to {}", typed(to)));
                write!(f, "extend it by a run{contents} {reach}")
            }
            Self::Resume { .. } => f.write_str("resume its run"),
            Self::Repair { .. } => f.write_str("a repair rebuilds it"),
            Self::RepairWithMoves { .. } => f.write_str("repair it, and give the moves again"),
            Self::MakeStore => f.write_str("run the game into a store on disk"),
            Self::Words(words) => f.write_str(words),
        }
    }
}
