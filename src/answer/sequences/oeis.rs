//! The OEIS entries that are sequences of a one-heap game. To add one, give it a row in [`ENTRIES`].

use super::SequenceKind::{self, Cold, Heaps, Hot, Nim, Odd, Records};
use crate::{Game, Play, Result};
use EntryGame::{Named, Set, StartOfSet};

pub struct OeisEntry {
    /// The A-number, such as `A001581`.
    pub number: &'static str,
    pub game: EntryGame,
    pub play: Play,
    pub kind: SequenceKind,
    /// The index of its first value.
    pub offset: u64,
}

/// The game of an entry, as it would be typed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryGame {
    Named(&'static str),
    Set(&'static str),
    /// The moves that are known of a set which may go on.
    StartOfSet(&'static str),
}

const fn entry(
    number: &'static str,
    game: EntryGame,
    kind: SequenceKind,
    offset: u64,
) -> OeisEntry {
    OeisEntry { number, game, play: Play::Normal, kind, offset }
}

const fn misere(number: &'static str, game: &'static str, kind: SequenceKind) -> OeisEntry {
    OeisEntry { number, game: Named(game), play: Play::Misere, kind, offset: 1 }
}

pub const ENTRIES: &[OeisEntry] = &[
    entry("A001581", Named("fibonacci"), Cold, 1),
    entry("A120904", Named("fibonacci"), Odd, 1),
    entry("A014588", Named("fibonacci"), Nim, 0),
    entry("A019307", Named("fibonacci"), Records, 0),
    entry("A030193", Named("squares"), Heaps(0), 0),
    entry("A014586", Named("squares"), Nim, 0),
    entry("A297963", Named("squares"), Records, 0),
    misere("A224839", "squares", Cold),
    entry("A019509", Named("triangular"), Nim, 0),
    entry("A014587", Named("factorials"), Nim, 0),
    entry("A355556", Named("factorials"), Records, 0),
    entry("A025043", Named("primes"), Heaps(0), 1),
    entry("A014589", Named("primes"), Nim, 0),
    entry("A355557", Named("primes"), Records, 0),
    entry("A227691", Named("primes"), Hot, 1),
    misere("A227764", "primes", Cold),
    misere("A227763", "primes", Hot),
    entry("A242082", Named("larsson-fox"), Nim, 0),
    entry("A266756", Set("2,5,7"), Nim, 0),
    entry("A192333", Set("1,5,10,25"), Heaps(0), 1),
    entry("A242081", StartOfSet(A242079), Nim, 0),
];

/// The terms of the OEIS entry that lists the moves of A242081.
const A242079: &str = "1,4,12,28,73,163,343,867,1915,4011,8203";

impl OeisEntry {
    pub fn game(&self) -> Result<Game> {
        match self.game {
            Named(text) | Set(text) => text.parse(),
            StartOfSet(moves) => moves.parse().map(Game::open_ended),
        }
    }
}

/// The entry called `A001581`, `a1581` or `b001581`.
pub fn find(name: &str) -> Option<&'static OeisEntry> {
    let number = number(name)?;
    ENTRIES.iter().find(|entry| entry.number == number)
}

/// The `b120904` of a file's name like `b120904.txt` or `B120904 (1).txt`.
pub fn first_word(path: &std::path::Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.chars().take_while(char::is_ascii_alphanumeric).collect()
}

/// The A-number that `name` is, whether or not the entry is known: `a1581` gives `A001581`.
pub fn number(name: &str) -> Option<String> {
    let digits = name.strip_prefix(['A', 'a', 'b'])?;
    Some(format!("A{:06}", digits.parse::<u32>().ok()?))
}
