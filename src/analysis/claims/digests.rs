//! A table of a store's counts and digests, and whether a published one agrees with it.

use super::{Finding, Verdict};
use crate::base::wording::grouped;
use crate::input::files::digests::{self, COLUMNS, DigestRow, Figures};
use crate::{Control, Note, Result, Store, Track};
use serde::Serialize;
use std::collections::BTreeSet;

/// The claim that a table has a game's true counts and [digests](Store::digest).
///
/// The table is CSV, with a row for each bound. Its header names the columns `bound`, and `digest` or
/// `nim_digest`; `terms` and `odd_terms` are checked too, if it has them.
///
/// ```
/// use coldheap::claims::{DigestClaim, Verdict};
/// use coldheap::{Control, Game, Run};
///
/// let table = b"bound,terms,digest\n5,1,02b8382705c7e50757ccdbaa125f2160\n";
/// let store = Run::new(Game::fibonacci()).to(100).in_memory()?;
/// let finding = DigestClaim::read("digests.csv", table)?.check(&store, &Control::new())?;
/// assert_eq!(finding.verdict, Verdict::Proved);
/// # Ok::<(), coldheap::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct DigestClaim {
    file_name: String,
    /// By ascending bound.
    rows: Vec<DigestRow>,
    /// No row past this bound is checked.
    last: u64,
    notes: Vec<Note>,
}

/// How much of a table of digests was compared, and where it first differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DigestEvidence {
    /// The game's name.
    pub game: String,
    /// How many rows the table has.
    pub rows: usize,
    /// How many of them agree, from the lowest bound up to any mismatch.
    pub agreeing: usize,
    /// The bound of the last of those.
    pub bound: Option<u64>,
    /// How many of those have a digest of nim-values that the store is too short to check.
    pub nim_digests_unchecked: usize,
    /// The first wrong cell in the lowest wrong row.
    pub first_mismatch: Option<WrongFigure>,
}

/// A count or a digest that a table has wrong.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WrongFigure {
    /// The line of the file, counted from 1.
    pub line: usize,
    /// The bound of that row.
    pub bound: u64,
    /// The name of the column.
    pub column: &'static str,
    /// What the table has.
    pub claimed: String,
    /// What the store has.
    pub actual: String,
}

/// The table for `store`, as CSV. It has a row for each of the bounds 1, 2, 5, 10, 20, 50, … under `last`,
/// for `last`, and for the end of the nim-values if that comes sooner.
pub fn table(store: &Store, last: u64) -> Result<String> {
    let round =
        (0..=last.max(1).ilog10()).flat_map(|power| [1, 2, 5].map(|n| n * 10u64.pow(power)));
    let bounds = round.chain(store.nim_bound()).filter(|&bound| bound < last).chain([last]);
    let mut lines = vec![COLUMNS.join(",")];
    for bound in BTreeSet::from_iter(bounds) {
        lines.push(figures(store, bound)?.map(Option::unwrap_or_default).join(","));
    }
    Ok(lines.join("\n"))
}

/// The true row for `bound`. It has a digest of nim-values if the store has them that far.
fn figures(store: &Store, bound: u64) -> Result<Figures> {
    let found = store.overview(bound)?;
    let [bound, terms, odd_terms] =
        [bound, found.terms, found.odd_terms].map(|n| Some(n.to_string()));
    let nim_digest = found.nim_digest.filter(|_| found.nim_bound == Some(found.bound));
    Ok([bound, terms, odd_terms, Some(found.digest), nim_digest])
}

impl DigestClaim {
    /// Reads the `bytes` of a table, which messages call `file_name`.
    pub fn read(file_name: &str, bytes: &[u8]) -> Result<Self> {
        let (rows, notes) = digests::rows(bytes).map_err(|error| error.in_file(file_name))?;
        Ok(Self { file_name: file_name.into(), rows, last: u64::MAX, notes })
    }

    /// The claim for the rows with a bound up to `last`.
    pub fn up_to(self, last: u64) -> Self {
        Self { last, ..self }
    }

    /// What the reader skipped, to be shown to the user.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    fn rows_up_to(&self, bound: u64) -> &[DigestRow] {
        &self.rows[..self.rows.partition_point(|row| row.bound <= bound.min(self.last))]
    }

    /// The last heap that the claim needs on `track`, if it needs any.
    pub(crate) fn last_bound(&self, track: Track) -> Option<u64> {
        let needs_track =
            |row: &&DigestRow| track == Track::Cold || matches!(row.figures, [.., Some(_)]);
        self.rows_up_to(u64::MAX).iter().rfind(needs_track).map(|row| row.bound)
    }

    /// Compares the rows up to the bound of `store`, and the finding's claim is about those alone. It is
    /// undecided if there is none, or if they agree but the store lacks nim-values that they need.
    pub fn check(&self, store: &Store, control: &Control) -> Result<Finding<DigestEvidence>> {
        self.check_in(store, store, control)
    }

    /// [`DigestClaim::check`], with the nim-values from a store of their own.
    pub(crate) fn check_in(
        &self,
        store: &Store,
        nim: &Store,
        control: &Control,
    ) -> Result<Finding<DigestEvidence>> {
        let rows = self.rows_up_to(store.bound());
        let mut evidence = DigestEvidence {
            game: store.game().name().into(),
            rows: self.rows.len(),
            agreeing: 0,
            bound: None,
            nim_digests_unchecked: 0,
            first_mismatch: None,
        };
        for row in rows {
            control.require_running()?;
            let actual =
                figures(if nim.nim_bound() >= Some(row.bound) { nim } else { store }, row.bound)?;
            evidence.first_mismatch = first_mismatch(row, &actual);
            if evidence.first_mismatch.is_some() {
                break;
            }
            evidence.agreeing += 1;
            evidence.bound = Some(row.bound);
            let is_unchecked = matches!((&row.figures, actual), ([.., Some(_)], [.., None]));
            evidence.nim_digests_unchecked += usize::from(is_unchecked);
        }

        let last = rows.last().map(|row| row.bound);
        let is_part = rows.len() < self.rows.len();
        let extent = last.filter(|_| is_part).map(|last| format!(", up to heap {}", grouped(last)));
        let claim = format!(
            "{} has the true counts and digests of the game {}{}",
            self.file_name,
            store.game().title(),
            extent.unwrap_or_default()
        );
        let verdict = match (&evidence.first_mismatch, last) {
            (Some(_), _) => Verdict::Refuted,
            (None, Some(_)) if evidence.nim_digests_unchecked == 0 => Verdict::Proved,
            (None, _) => Verdict::Undecided,
        };
        Ok(Finding { claim, verdict, evidence, warnings: store.game().warnings(last.unwrap_or(0)) })
    }
}

fn first_mismatch(row: &DigestRow, actual: &Figures) -> Option<WrongFigure> {
    COLUMNS.into_iter().zip(&row.figures).zip(actual).find_map(|((column, claimed), actual)| {
        let (claimed, actual) = claimed.clone().zip(actual.clone()).filter(|(a, b)| a != b)?;
        Some(WrongFigure { line: row.line, bound: row.bound, column, claimed, actual })
    })
}
