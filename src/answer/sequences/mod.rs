//! The integer sequences of a game: what they are called, and how they are read from its results.
//!
//! Each value of a sequence *belongs to* one heap, so a range of heaps selects a run of values. A
//! cold heap belongs to itself, a nim-value to its heap, and a gap to the term that ends it. In the
//! Fibonacci game the heaps 5 to 14 select the terms 10 and 14, and the gaps 6 and 4.

pub mod oeis;
mod possible;
mod read;

pub use super::solution::Batches;
pub use read::first_values;

use crate::base::error::{Remedy, Setting};
use crate::{Error, Game, Play, Result, Track};

impl Setting {
    pub(crate) const MODULUS: Self = Self::new("modulus", "the modulus");
    pub(crate) const RESIDUE: Self = Self::new("residue", "the residue");
    pub(crate) const NIM_VALUE: Self = Self::new("value", "the nim-value");
}

/// What a sequence lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SequenceKind {
    /// The terms: cold heaps from 1 up.
    Cold,
    /// The hot heaps from 1 up.
    Hot,
    /// The odd terms.
    Odd,
    /// Each term less the one before.
    Gaps,
    /// The nim-value of each heap.
    Nim,
    /// The first heap of each nim-value.
    Records,
    /// The heaps of one nim-value, heap 0 included.
    Heaps(u32),
}

#[derive(Clone, Debug)]
pub struct Sequence {
    pub kind: SequenceKind,
    /// The index of the first value.
    pub offset: u64,
    /// The game, where an OEIS number fixes it.
    pub game: Option<Game>,
    /// The way of play, likewise.
    pub play: Option<Play>,
    /// Keeps only the heaps in this class, and numbers those afresh.
    pub residue: Option<ResidueClass>,
}

/// The numbers that leave `residue` when divided by `modulus`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResidueClass {
    modulus: u64,
    residue: u64,
}

/// The names of the sequences that every game has.
pub const NAMES: [&str; 7] = ["cold", "hot", "odd", "gaps", "nim", "records", "heaps"];

impl SequenceKind {
    /// What is listed, in words that fit "the … of the game".
    pub fn describe(self) -> String {
        match self {
            Self::Cold | Self::Heaps(0) => "cold heaps".into(),
            Self::Hot => "hot heaps".into(),
            Self::Odd => "odd cold heaps".into(),
            Self::Gaps => "gaps".into(),
            Self::Nim => "nim-values".into(),
            Self::Records => "records".into(),
            Self::Heaps(value) => format!("heaps of nim-value {value}"),
        }
    }
}

impl ResidueClass {
    const EVERY_NUMBER: Self = Self { modulus: 1, residue: 0 };

    pub fn contains(self, number: u64) -> bool {
        number % self.modulus == self.residue
    }
}

impl std::fmt::Display for ResidueClass {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "congruent to {} mod {}", self.residue, self.modulus)
    }
}

impl Sequence {
    /// The sequence with one of the [`NAMES`], or the A-number of a one-heap game. Only the name
    /// `heaps` takes a `nim_value`, and it needs one.
    pub fn named(name: &str, nim_value: Option<u32>) -> Result<Self> {
        let of_any_game =
            |kind, offset| Ok(Self { kind, offset, game: None, play: None, residue: None });
        match (name.to_lowercase().as_str(), nim_value) {
            ("heaps", Some(value)) => of_any_game(SequenceKind::Heaps(value), 1),
            ("heaps", None) => Err(Error::invalid("the sequence `heaps` needs a nim-value")
                .advise(Remedy::Give("one", Setting::NIM_VALUE, "4"))),
            (_, Some(_)) => Err(Error::invalid("only the sequence `heaps` takes a nim-value")
                .advise(Remedy::LeaveOut(Setting::NIM_VALUE))),
            ("cold", None) => of_any_game(SequenceKind::Cold, 1),
            ("hot", None) => of_any_game(SequenceKind::Hot, 1),
            ("odd", None) => of_any_game(SequenceKind::Odd, 1),
            ("gaps", None) => of_any_game(SequenceKind::Gaps, 1),
            ("nim", None) => of_any_game(SequenceKind::Nim, 0),
            ("records", None) => of_any_game(SequenceKind::Records, 0),
            (_, None) => Self::of_oeis_entry(name),
        }
    }

    fn of_oeis_entry(name: &str) -> Result<Self> {
        let entry = oeis::find(name).ok_or_else(|| {
            Error::unreadable(name, "is no sequence that coldheap knows")
                .advise(format!("give {} or a known OEIS number", NAMES.join(", ")))
                .advise(crate::game::SEE_THE_LIST)
        })?;
        Ok(Self {
            kind: entry.kind,
            offset: entry.offset,
            game: Some(entry.game()?),
            play: Some(entry.play.clone()),
            residue: None,
        })
    }

    /// The subsequence of the heaps that are `residue` modulo `modulus`.
    pub fn in_residue_class(self, modulus: u64, residue: u64) -> Result<Self> {
        if residue >= modulus {
            let fault = format!("the residue {residue} is not under the modulus {modulus}");
            return Err(Error::invalid(fault)
                .advise(Remedy::Lower(Setting::RESIDUE))
                .advise(Remedy::Raise(Setting::MODULUS)));
        }
        match self.kind {
            SequenceKind::Cold | SequenceKind::Hot | SequenceKind::Odd | SequenceKind::Heaps(_) => {
                Ok(Self { residue: Some(ResidueClass { modulus, residue }), ..self })
            }
            SequenceKind::Gaps | SequenceKind::Nim | SequenceKind::Records => {
                Err(Error::invalid("a modulus goes with the sequences cold, hot, odd and heaps")
                    .advise(Remedy::LeaveOut(Setting::MODULUS)))
            }
        }
    }

    /// The way of play: that of its OEIS entry, or else the one that is `asked` for, or else normal.
    pub fn play_given(&self, asked: Option<&Play>) -> Result<Play> {
        match (&self.play, asked) {
            (Some(fixed), Some(asked)) if fixed != asked => {
                Err(Error::invalid(format!("that is a question about {fixed} play, not {asked}"))
                    .advise(Remedy::LeaveOut(Setting::PLAY)))
            }
            (fixed, asked) => Ok(fixed.as_ref().or(asked).cloned().unwrap_or_default()),
        }
    }

    /// The track of a store that the sequence is read from.
    pub fn track(&self) -> Track {
        use SequenceKind::*;
        match self.kind {
            Cold | Hot | Odd | Gaps | Heaps(0) => Track::Cold,
            Nim | Records | Heaps(1..) => Track::Nim,
        }
    }

    /// Whether the values are heaps, ascending.
    pub fn is_set(&self) -> bool {
        use SequenceKind::*;
        match self.kind {
            Cold | Hot | Odd | Records | Heaps(_) => true,
            Gaps | Nim => false,
        }
    }
}
