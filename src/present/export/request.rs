//! Which entries of a sequence an export takes, and how far the game must be solved for them.
//!
//! | `bound` | `entries` | what is taken, from the heap `from` on |
//! |---|---|---|
//! | none | none | all that the store holds |
//! | given | none | all up to the bound |
//! | none | given | that many, however far they must be sought |
//! | given | given | that many, and it is an error if they pass the bound |
//!
//! An entry keeps its index in the whole sequence: from heap 139, the Fibonacci game's cold heaps
//! start with term 28.

use super::draft::{OeisDraft, Sequel, known_entry, name_of};
use super::write::UnfoundRecord;
use super::{Export, ExportFormat, ExportSummary};
use crate::answer::sequences::{Batches, Sequence, SequenceKind, first_values};
use crate::answer::solution::Solution;
use crate::answer::{Need, SEARCH_LIMIT};
use crate::base::error::{Remedy, Setting, require_heaps};
use crate::{Cause, Error, MAX_BOUND, Result};
use crate::{Control, Solver};
use std::cell::Cell;

impl Setting {
    pub(crate) const FORMAT: Self = Self::new("format", "the format");
}

pub struct ExportRequest {
    sequence: Sequence,
    format: ExportFormat,
    /// The first heap.
    from: u64,
    bound: Option<u64>,
    entries: Option<u64>,
}

impl ExportRequest {
    /// All that a store holds of `sequence`.
    pub fn new(sequence: Sequence, format: ExportFormat) -> Result<Self> {
        if format.is_bitmap() && !sequence.is_set() {
            let fault = format!("a bitmap holds a set of heaps, not {}", sequence.kind.describe());
            return Err(Error::invalid(fault).advise(Remedy::Set(Setting::FORMAT, "npy".into())));
        }
        Ok(Self { sequence, format, from: 0, bound: None, entries: None })
    }

    /// Narrows the request, by the table at the head of this file.
    pub fn range(self, from: u64, bound: Option<u64>, entries: Option<u64>) -> Self {
        Self { from, bound, entries, ..self }
    }

    pub fn sequence(&self) -> &Sequence {
        &self.sequence
    }

    /// What is sought, in words such as "20 entries of the gaps".
    fn sought(&self) -> String {
        format!("{} entries of the {}", self.entries.unwrap_or(0), self.sequence.kind.describe())
    }

    /// Results that go far enough for the request.
    pub fn results(&self, solver: &Solver, control: &Control) -> Result<Solution> {
        if self.from > MAX_BOUND {
            return Err(Error::past_limit("the first heap", MAX_BOUND)
                .advise(Remedy::Lower(Setting::FIRST_HEAP)));
        }
        let solve = |need| solver.solve(self.sequence.track(), need, control);
        match (self.bound, self.entries) {
            (None, None) => solve(Need::AllStored),
            (Some(bound), _) => solve(Need::Heap(bound)),
            // Every heap has one nim-value, so the last heap is known without a search.
            (None, Some(entries)) if self.sequence.kind == SequenceKind::Nim => {
                solve(Need::Heap(self.from.saturating_add(entries.saturating_sub(1))))
            }
            (None, Some(entries)) => self.search(entries, solver, control),
        }
    }

    /// Asks for heaps until they hold the `entries`. The first time that they fall short, it tries
    /// to prove that going on would be in vain.
    fn search(&self, entries: u64, solver: &Solver, control: &Control) -> Result<Solution> {
        let limit_tried = Cell::new(None);
        let is_enough = |solution: &Solution, bound| {
            let found = self.has_entries(solution, bound)?;
            // A store on disk, or a period, reaches past where a search in memory gives up.
            let is_counted = solution.table().is_some() && self.sequence.residue.is_none();
            let limit = if solution.is_on_disk() || is_counted { MAX_BOUND } else { SEARCH_LIMIT };
            if !found && limit_tried.replace(Some(limit)) != Some(limit) {
                self.sequence.require_possible(
                    solution.game(),
                    solution.play(),
                    self.from,
                    limit,
                    entries,
                )?;
            }
            Ok(found)
        };
        let need =
            Need::Until { sought: &self.sought(), first_heap: self.from, is_enough: &is_enough };
        solver.solve(self.sequence.track(), need, control)
    }

    fn has_entries(&self, solution: &Solution, bound: u64) -> Result<bool> {
        let wanted = self.entries.unwrap_or(0);
        Ok(self.from <= bound && self.sequence.has(solution, self.from..bound + 1, wanted)?)
    }

    /// The last heap that may be used, once it is checked to be far enough.
    fn checked_bound(&self, solution: &Solution) -> Result<u64> {
        let bound = self.bound.or(solution.bound_of(self.sequence.track())).unwrap_or(0);
        require_heaps(&(self.from..bound + 1))?;
        if !self.has_entries(solution, bound)? {
            return Err(Error::too_few(self.sought(), bound));
        }
        Ok(bound)
    }

    /// The entries that are asked for, from the [`ExportRequest::results`].
    pub fn select<'a>(&'a self, solution: &'a Solution) -> Result<Export<'a>> {
        let Self { sequence, from, .. } = self;
        let bound = self.checked_bound(solution)?;
        let skipped = sequence.count_under(solution, *from)?;
        let count = match self.entries {
            Some(entries) => entries,
            None => sequence.count_under(solution, bound + 1)? - skipped,
        };
        // Finding the last entry's heap may take a pass over the store, so it is done only where
        // it shows: in the length of a bitmap, in a draft, and in whether there is a warning.
        let exact_end_matters = self.format.is_bitmap()
            || self.format == ExportFormat::Oeis
            || solution.game().end_of_list().is_some();
        let end = match self.entries.filter(|_| exact_end_matters) {
            None => bound + 1,
            Some(0) => *from,
            Some(entries) => sequence.heap_of_last(solution, *from, entries)? + 1,
        };
        let heaps = *from..end;
        let adds_heap_0 = heaps.contains(&0) && self.marks_heap_0(solution);
        let values = move |heaps| -> Result<Batches<'a>> {
            let entries = first_values(sequence.batches(solution, heaps)?, count);
            Ok(Box::new(adds_heap_0.then(|| Ok(vec![0])).into_iter().chain(entries)))
        };
        // No nim-value is above its heap, and only those of an all-but game come near that.
        let keeps_rising = solution.table().is_some_and(|table| table.saltus > 0);
        let has_short_values =
            sequence.kind == SequenceKind::Nim && !(keeps_rising && end > 1 << 32);
        let all_records = sequence.kind == SequenceKind::Records && self.entries.is_none();
        let sequel = self.sequel(solution, bound, count)?;
        Ok(Export {
            summary: ExportSummary {
                first_index: sequence.offset + skipped,
                count,
                warnings: solution.game().warnings(end.saturating_sub(1)),
            },
            unfound_record: (all_records && sequel != Sequel::Impossible)
                .then(|| UnfoundRecord { nim_value: skipped + count, bound }),
            format: self.format,
            heaps,
            value_bytes: if has_short_values { 4 } else { 8 },
            draft: OeisDraft {
                known_as: known_entry(sequence, solution.game(), solution.play()),
                sequel,
                skipped,
                searched: Some(end.saturating_sub(1)),
                // A table has the preperiod and a period, and so every value that does not keep rising.
                telling_values: match solution.table() {
                    Some(table) if sequence.kind == SequenceKind::Nim && !keeps_rising => {
                        table.values.len() as u64
                    }
                    _ => u64::MAX,
                },
                ..OeisDraft::named(name_of(sequence, solution.game(), solution.play()))
            },
            values: Box::new(values),
        })
    }

    /// What follows the `count` entries that were taken from the heaps up to `bound`.
    fn sequel(&self, solution: &Solution, bound: u64, count: u64) -> Result<Sequel> {
        // The proof that no entry follows may take a second, and only a draft shows it.
        if self.format != ExportFormat::Oeis {
            return Ok(Sequel::NotSought);
        }
        let (game, play) = (solution.game(), solution.play());
        // A period gives any number of entries that recur.
        let is_periodic =
            game.finite_moves().is_some() && self.sequence.kind != SequenceKind::Records;
        let was_sought = self.sequence.is_set() && self.entries.is_none() && !is_periodic;
        match self.sequence.require_possible(game, play, self.from, u64::MAX, count + 1) {
            Err(error) if matches!(error.cause(), Cause::Impossible { .. }) => {
                Ok(Sequel::Impossible)
            }
            Err(error) => Err(error),
            Ok(()) => Ok(if was_sought { Sequel::HeapOver(bound) } else { Sequel::NotSought }),
        }
    }

    /// The lists of cold and of hot heaps leave heap 0 out. A bit for each heap must still be true.
    fn marks_heap_0(&self, solution: &Solution) -> bool {
        let its_kind =
            if solution.has_term_zero() { SequenceKind::Cold } else { SequenceKind::Hot };
        self.format == ExportFormat::Bits
            && self.sequence.kind == its_kind
            && self.sequence.residue.is_none_or(|class| class.contains(0))
    }
}
