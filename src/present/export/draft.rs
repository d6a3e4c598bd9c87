//! A draft of an entry for the OEIS, with the fields of its form for a new sequence.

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
    /// The last heap that was solved, unless the values belong to no heaps.
    pub searched: Option<u64>,
    /// If any value is over 1, one of the first so many is.
    pub telling_values: u64,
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
        let mut fields = vec![
            ("NAME", self.name.clone()),
            ("DATA", joined(&data, ", ")),
            ("OFFSET", format!("{offset},{first_over_1}")),
        ];
        let program = format!("coldheap {}", env!("CARGO_PKG_VERSION"));
        fields.extend(self.searched.map(|bound| {
            (
                "COMMENTS",
                format!(
                    "Computed with {program} for all heaps up to {bound}, which give {count} terms."
                ),
            )
        }));
        fields.extend(warnings.iter().map(|warning| ("COMMENTS", format!("Warning: {warning}."))));
        if data.len() < LEAST_TERMS {
            fields.push((
                "COMMENTS",
                format!("Warning: the OEIS asks for at least {LEAST_TERMS} terms."),
            ));
        }
        fields.push(("KEYWORD", "nonn".into()));
        fields.iter().map(|(field, text)| format!("{field:8}  {text}\n")).collect()
    }
}
