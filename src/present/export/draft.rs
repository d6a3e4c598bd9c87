//! A draft of an entry for the OEIS, with the fields of its form for a new sequence.

use crate::answer::sequences::oeis::{ENTRIES, OeisEntry};
use crate::answer::sequences::{Batches, Sequence, SequenceKind, first_values};
use crate::base::wording::joined;
use crate::{Game, Play, Result, Warning};

/// The OEIS's style sheet asks for about this many characters of data at most, and for this many terms
/// at least.
pub const DATA_CHARACTERS: usize = 260;
const LEAST_TERMS: usize = 4;

/// What a draft says besides the values.
pub struct OeisDraft {
    /// A sentence that defines the sequence.
    pub name: String,
    /// The entry that the OEIS already has for it, in words.
    pub known_as: Option<String>,
    /// The last heap that was solved, unless the values belong to no heaps.
    pub searched: Option<u64>,
    /// How many values of the sequence come before the draft's first.
    pub skipped: u64,
    /// How many values to search for one over 1, whose place is the second number of the offset.
    pub telling_values: u64,
    pub sequel: Sequel,
    /// The commands that give the values.
    pub program: Vec<String>,
}

/// What is known of the value after the last.
#[derive(Clone, Copy, PartialEq)]
pub enum Sequel {
    /// The export stopped by choice, and more values are there for the asking.
    NotSought,
    /// It was not found in the heaps that were searched.
    NotFound,
    /// Likewise, and it would be a heap, so it is over this bound.
    HeapOver(u64),
    /// There is none.
    Impossible,
}

/// The entry of the OEIS that `sequence` is in `game`, if coldheap knows one.
pub fn known_entry(sequence: &Sequence, game: &Game, play: &Play) -> Option<String> {
    let is_of_game = |entry: &&OeisEntry| {
        sequence.residue.is_none()
            && entry.play == *play
            && entry.game().is_ok_and(|its| its == *game)
    };
    ENTRIES.iter().filter(is_of_game).find_map(|entry| match (entry.kind, sequence.kind) {
        (its, ours) if its == ours => Some(entry.number.into()),
        (SequenceKind::Heaps(0), SequenceKind::Cold)
        | (SequenceKind::Cold, SequenceKind::Heaps(0)) => {
            Some(format!("{}, apart from heap 0", entry.number))
        }
        _ => None,
    })
}

/// A number as the OEIS writes a bound: `10^12`, `2*10^11` or `2^26` where one of those is exact.
fn as_bound(number: u64) -> String {
    let zeros =
        (1..).take_while(|&zeros| number.is_multiple_of(10u64.pow(zeros))).take(18).count() as u32;
    match number / 10u64.pow(zeros) {
        1 if zeros >= 4 => format!("10^{zeros}"),
        lead @ 1..1000 if zeros >= 4 => format!("{lead}*10^{zeros}"),
        _ if number >= 1 << 16 && number.is_power_of_two() => format!("2^{}", number.ilog2()),
        _ => number.to_string(),
    }
}

/// The name of `sequence` in `game`.
pub fn name_of(sequence: &Sequence, game: &Game, play: &Play) -> String {
    let what = match sequence.kind {
        SequenceKind::Cold => "Positive losing positions (P-positions)".into(),
        SequenceKind::Hot => "Positive winning positions (N-positions)".into(),
        SequenceKind::Odd => "Odd losing positions (P-positions)".into(),
        SequenceKind::Gaps => "First differences of the losing positions (P-positions)".into(),
        SequenceKind::Nim => "Nim-value (Sprague-Grundy value) of a heap of size n".into(),
        SequenceKind::Records => "Smallest heap with nim-value n".into(),
        SequenceKind::Heaps(value) => format!("Heaps with nim-value {value}"),
    };
    let class = sequence.residue.map_or(String::new(), |class| format!(" that are {class}"));
    format!("{what}{class} in {}{}.", game_in_words(game), play.suffix())
}

pub fn game_in_words(game: &Game) -> String {
    let moves = match game.finite_moves() {
        Some(_) => game.identified(),
        None => format!("{} ({})", game.preview(), game.title()),
    };
    format!("the subtraction game with moves {}", moves.replace('…', "..."))
}

impl OeisDraft {
    /// The draft of a sequence of which nothing is known but its name and its values.
    pub fn named(name: String) -> Self {
        Self {
            name,
            known_as: None,
            searched: None,
            telling_values: u64::MAX,
            skipped: 0,
            sequel: Sequel::NotSought,
            program: Vec::new(),
        }
    }
    /// The place of the first of `values` that is over 1, counted from 1. That is the second number of an
    /// offset, and the OEIS has 1 where there is no such value.
    pub fn first_over_1(&self, values: Batches) -> Result<u64> {
        let mut before = 0;
        for batch in first_values(values, self.telling_values) {
            let batch = batch?;
            match batch.iter().position(|&value| value > 1) {
                Some(place) => return Ok(before + place as u64 + 1),
                None => before += batch.len() as u64,
            }
        }
        Ok(1)
    }

    /// `first_values` are the first of `count`. The `offset` is their first index, and [`OeisDraft::first_over_1`].
    pub fn text(
        &self,
        first_values: &[u64],
        [offset, first_over_1]: [u64; 2],
        count: u64,
        warnings: &[Warning],
    ) -> String {
        let mut length = 0;
        let fits = |value: &&u64| {
            length += value.to_string().len() + ", ".len();
            length <= DATA_CHARACTERS + ", ".len()
        };
        let data: Vec<u64> = first_values.iter().take_while(fits).copied().collect();
        let known = self.known_as.iter().map(|entry| {
            (
                "ENTRY",
                format!(
                    "The OEIS has this sequence as {entry}. Send what is new as an edit of it."
                ),
            )
        });
        let mut fields = Vec::from_iter(known);
        fields.extend([
            ("NAME", self.name.clone()),
            ("DATA", joined(&data, ", ")),
            ("OFFSET", format!("{offset},{first_over_1}")),
        ]);
        let shows_all = data.len() as u64 == count;
        if let (Sequel::HeapOver(bound), true) = (self.sequel, shows_all) {
            let comment = format!("a({}) > {}, if it exists.", offset + count, as_bound(bound));
            fields.push(("COMMENTS", comment));
        }
        let program = format!("coldheap {}", env!("CARGO_PKG_VERSION"));
        fields.extend(self.searched.map(as_bound).map(|bound| {
            let last = (offset + count).checked_sub(1).filter(|_| count > 0);
            let found = last.map(|last| format!(", which give the terms up to a({last})"));
            let comment = format!(
                "Computed with {program} for all heaps up to {bound}{}.",
                found.unwrap_or_default()
            );
            ("COMMENTS", comment)
        }));
        fields.extend(warnings.iter().map(|warning| ("COMMENTS", format!("Warning: {warning}."))));
        if data.len() < LEAST_TERMS {
            fields.push((
                "COMMENTS",
                format!("Warning: the OEIS asks for at least {LEAST_TERMS} terms."),
            ));
        }
        fields.push(("PROG", format!("(Shell) # {program}")));
        fields.extend(self.program.iter().map(|command| ("PROG", command.clone())));
        // The OEIS marks an entry `more` while all its known terms leave room in the data.
        let has_room =
            length + data.last().map_or(0, |last| last.to_string().len()) <= DATA_CHARACTERS;
        let keywords = match (self.sequel, shows_all) {
            (Sequel::Impossible, true) if self.skipped == 0 => "nonn,fini,full",
            (Sequel::Impossible, _) => "nonn,fini",
            (Sequel::NotFound | Sequel::HeapOver(_), true) if has_room => "nonn,more",
            _ => "nonn",
        };
        fields.push(("KEYWORD", keywords.into()));
        fields.iter().map(|(field, text)| format!("{field:8}  {text}\n")).collect()
    }
}
