//! A b-file that has been read, and its check against true values from any source.

use super::Strictness;
use super::compare::{Comparison, Truth, place_of};
use super::form::{self, FormatFault};
use super::shift::{HeapZero, Shift};
use super::witness::witness;
use super::{BFileEvidence, ShiftedReading, TRUST_FACTOR, WrongEntry};
use crate::analysis::claims::{Finding, Verdict};
use crate::answer::sequences::SequenceKind;
use crate::input::files::pairs::{Cell, Pair, entries};
use crate::{Control, Error, Note, Result};

#[derive(Debug)]
pub struct BFile {
    name: String,
    /// The index of the sequence's first value.
    offset: u64,
    /// In the order of their indices, and never empty.
    entries: Vec<Pair>,
    /// The first entry in the file's own order.
    opening: Pair,
    /// Those that do not depend on the offset.
    faults: Vec<FormatFault>,
    strictness: Strictness,
    notes: Vec<Note>,
}

impl BFile {
    /// `offset` is the index of the sequence's first value.
    pub fn read(name: &str, bytes: &[u8], offset: u64, strictness: Strictness) -> Result<Self> {
        let mut all = Vec::new();
        let collect = |entry| {
            all.push(entry);
            Ok(())
        };
        let notes = entries(bytes, offset as i64, collect).map_err(|error| error.in_file(name))?;
        let Some(&opening) = all.first() else {
            let error = Error::invalid("there are no terms").in_file(name);
            return Err(error.advise("give an index and a value on each line"));
        };
        let mut faults = form::index_faults(&all);
        if strictness == Strictness::ValuesAndFormat {
            faults.extend(form::text_faults(bytes));
        }
        all.sort_unstable_by_key(|entry| (entry.index, entry.line));
        Ok(Self { name: name.into(), offset, entries: all, opening, faults, strictness, notes })
    }

    /// What the reader skipped or assumed.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Takes `offset` for the index of the sequence's first value.
    pub(super) fn start_at(&mut self, offset: u64) {
        self.offset = offset;
    }

    /// Whether the file opens with heap 0, at the index 0 or 1 or the offset.
    pub(super) fn opens_with_heap_zero(&self) -> bool {
        let Pair { index, value, .. } = self.opening;
        value == Cell::Value(0) && [0, 1, self.offset as i64].contains(&index)
    }

    /// Reads the file as a list that starts with heap 0, and says so.
    pub(super) fn accept_heap_zero(&mut self) {
        self.offset = self.opening.index as u64;
        let reading = format!("the file is read as starting with heap 0, at index {}", self.offset);
        self.notes.push(Note::new(reading));
    }

    /// Sets aside the entry of heap 0, for a sequence that leaves that heap out though it belongs.
    pub(super) fn set_aside_heap_zero(&mut self) {
        if self.entries.len() > 1 && self.entries[0] == self.opening {
            self.accept_heap_zero();
            self.entries.remove(0);
            (self.offset, self.opening) = (self.offset + 1, self.entries[0]);
        }
    }

    /// As many true values as are worth working out, where `first_values(count)` gives the first
    /// `count`. It asks for at most `quick_count` at first, and for more only while the file agrees.
    pub fn values_worth_comparing(
        &self,
        quick_count: u64,
        first_values: impl Fn(u64) -> Result<Vec<u64>>,
        control: &Control,
    ) -> Result<Vec<u64>> {
        let places = place_of(self.last_entry(), self.offset.into()).unwrap_or(0) + 1;
        // Two spare values let a shifted offset be recognised.
        let mut count = (places.max(self.entries.len() as u64) + 2).min(quick_count);
        loop {
            let values = first_values(count)?;
            let comparison = self.compare(Truth::Listed(&values), control)?;
            let earned = places.min(comparison.reached.saturating_mul(TRUST_FACTOR));
            let is_within_reach = comparison.unchecked.is_some_and(|entry| entry.place < earned);
            if comparison.mismatch.is_some() || !is_within_reach {
                return Ok(values);
            }
            count = earned;
        }
    }

    /// Holds the file against the first `values` of a sequence that no store holds. The finding
    /// calls the game `game` and the sequence `title`.
    pub fn check_against_list(
        &self,
        values: &[u64],
        game: &str,
        title: &str,
        control: &Control,
    ) -> Result<Finding<BFileEvidence>> {
        let truth = Truth::Listed(values);
        self.judge(truth, &self.compare(truth, control)?, game, title, control)
    }

    /// Compares the entries as they are written.
    pub(super) fn compare(&self, truth: Truth, control: &Control) -> Result<Comparison> {
        Comparison::new(truth, self.offset.into(), &self.entries, control)
    }

    /// If the entries do not agree `as_written`, another reading under which they start to.
    pub(super) fn find_shift(
        &self,
        truth: Truth,
        as_written: &Comparison,
        control: &Control,
    ) -> Result<Option<Shift>> {
        if as_written.mismatch.is_none() && as_written.agreeing > 0 {
            return Ok(None);
        }
        Shift::find(truth, self.offset, &self.entries, control)
    }

    /// The place of the entry at which `comparison` ended; `None` if it is before the offset.
    pub(super) fn last_compared_place(&self, comparison: &Comparison) -> Option<u64> {
        let entry = self.entries.get(comparison.agreeing).unwrap_or(self.last_entry());
        place_of(entry, self.offset.into())
    }

    /// The finding, without warnings. `as_written` is the file's comparison with `truth`.
    pub(super) fn judge(
        &self,
        truth: Truth,
        as_written: &Comparison,
        game: &str,
        title: &str,
        control: &Control,
    ) -> Result<Finding<BFileEvidence>> {
        let shift = self.find_shift(truth, as_written, control)?;
        // Under a shift the values are right, and a witness would say otherwise.
        let witness = match (truth, as_written.mismatch, &shift) {
            (Truth::Solved(solution, sequence), Some(mismatch), None)
                if let Some(store) = solution.normal_store() =>
            {
                witness(store, sequence, mismatch)?
            }
            _ => None,
        };
        let starts_after_heap_zero = truth.kind() == Some(SequenceKind::Heaps(0))
            && place_of(&self.entries[0], self.offset.into()) == Some(1)
            && as_written.agreeing > 0;
        let shift = shift.as_ref();
        let evidence = BFileEvidence {
            game: game.into(),
            entries: self.entries.len(),
            agreeing: as_written.agreeing,
            first_mismatch: as_written.mismatch.map(WrongEntry::of),
            witness,
            offset_shift: shift.and_then(|shift| shift.by.try_into().ok()).filter(|&by| by != 0),
            heap_zero: shift
                .and_then(|shift| shift.heap_zero)
                .or(starts_after_heap_zero.then_some(HeapZero::Omitted)),
            shifted_mismatch: shift.and_then(|shift| shift.comparison.mismatch).map(WrongEntry::of),
            faults: self.all_faults(),
            offset: self.offset,
            indices: self.entries[0].index..=self.last_entry().index,
            strictness: self.strictness,
            reach: truth.reach(),
            first_unchecked: as_written.unchecked.map(|unchecked| unchecked.entry),
            shifted_reading: shift.map(ShiftedReading::of),
            starts_after_heap_zero,
        };

        let needs_format = self.strictness == Strictness::ValuesAndFormat;
        let verdict =
            if as_written.mismatch.is_some() || needs_format && !evidence.faults.is_empty() {
                Verdict::Refuted
            } else if as_written.unchecked.is_some() {
                Verdict::Undecided
            } else {
                Verdict::Proved
            };
        let format = if needs_format { ", in the OEIS's format" } else { "" };
        let claim = format!("every entry of {} agrees with {title}{format}", self.name);
        Ok(Finding { claim, verdict, evidence, warnings: Vec::new() })
    }

    /// In the order of their first lines.
    fn all_faults(&self) -> Vec<FormatFault> {
        let mut faults = Vec::from_iter(form::offset_fault(self.opening, self.offset));
        faults.extend(self.faults.iter().cloned());
        faults.sort_by_key(|fault| fault.line);
        faults
    }

    fn last_entry(&self) -> &Pair {
        self.entries.last().expect("a file without entries is refused")
    }
}
