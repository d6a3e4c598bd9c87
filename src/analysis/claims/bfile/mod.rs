//! Whether someone's b-file has the true values and, if asked, the form that the OEIS requires.
//!
//! A b-file has an *entry* on each line: an index and a value. The sequence's *offset* is the index
//! of its first value, and an entry's *place* is its index less the offset. With offset 1, the entry
//! `28 150` is at place 27.
//!
//! 1. `file` reads the entries, and `form` finds the faults in their indices and their text.
//! 2. `compare` holds them against the true values, which `cursor` reads from a store.
//! 3. If they differ, `shift` tries the usual slips: a wrong offset, or heap 0 put in or left out.
//! 4. If no slip explains it, `witness` finds why the first wrong value is wrong.

mod compare;
mod cursor;
mod evidence;
mod file;
mod form;
mod shift;
mod witness;

pub use compare::Reach;
pub use evidence::Strictness;
pub use evidence::{BFileEvidence, ShiftedReading, WrongEntry};
pub use file::BFile;
pub use form::FormatFault;
pub use shift::HeapZero;

use super::Finding;
use crate::answer::sequences::{Sequence, SequenceKind, oeis};
use crate::answer::solution::Solution;
use crate::input::files::{decode, pairs};
use crate::{Cause, Control, Error, Game, Note, Play, Result, Store, Track};
use compare::{Comparison, Truth};

/// A file is followed up to this many times as far as it has agreed. So a wild index or value
/// cannot cause an endless computation.
const TRUST_FACTOR: u64 = 8;

/// The claim that a file lists the true values of a sequence, an index and a value on each line.
///
/// ```
/// use coldheap::claims::{BFileClaim, Strictness, Verdict};
/// use coldheap::{Control, Game, Run};
///
/// let text = b"1 4\n2 10\n3 15\n";
/// let claim = BFileClaim::read("b001581.txt", text, "A001581", None, Strictness::Values)?;
/// let store = Run::new(Game::fibonacci()).to(100).in_memory()?;
/// let finding = claim.check(&store, &Control::new())?;
/// assert_eq!(finding.verdict, Verdict::Refuted);
/// assert_eq!(finding.evidence.first_mismatch.unwrap().actual, Some(14));
/// # Ok::<(), coldheap::Error>(())
/// ```
#[derive(Debug)]
pub struct BFileClaim {
    file: BFile,
    sequence: Sequence,
    /// The sequence's A-number, if it was named by one.
    number: Option<&'static str>,
}

impl BFileClaim {
    /// Reads the `bytes` of a file, which messages call `file_name`.
    ///
    /// `sequence` is the A-number of a one-heap entry in the OEIS, or one of `cold`, `hot`, `odd`, `gaps`,
    /// `nim`, `records` and `heaps`. Only `heaps` takes a `nim_value`.
    pub fn read(
        file_name: &str,
        bytes: &[u8],
        sequence: &str,
        nim_value: Option<u32>,
        strictness: Strictness,
    ) -> Result<Self> {
        let number = oeis::find(sequence).map(|entry| entry.number);
        let mut sequence = Sequence::named(sequence, nim_value)?;
        let mut file = BFile::read(file_name, bytes, sequence.offset, strictness)?;
        // Where no OEIS entry does, the file decides how a list is numbered, and whether it has heap 0.
        let is_numbered_by_heap_or_value =
            matches!(sequence.kind, SequenceKind::Nim | SequenceKind::Records);
        if number.is_none() && !is_numbered_by_heap_or_value {
            if let Some(offset) = pairs::stated_offset(&decode(bytes)?) {
                file.start_at(offset.into());
            }
            let lists_cold_heaps =
                matches!(sequence.kind, SequenceKind::Cold | SequenceKind::Heaps(0));
            if lists_cold_heaps && file.opens_with_heap_zero() {
                file.accept_heap_zero();
                sequence.kind = SequenceKind::Heaps(0);
            }
        }
        Ok(Self { file, sequence, number })
    }

    /// The claim for another way of play than the normal one. Fails if the sequence's A-number fixes
    /// yet another.
    pub(crate) fn played(mut self, play: Option<&Play>) -> Result<Self> {
        self.sequence.play = Some(self.sequence.play_given(play)?);
        let lists_hot_heaps = self.number.is_none() && self.sequence.kind == SequenceKind::Hot;
        if lists_hot_heaps && self.play() == Play::Misere && self.file.opens_with_heap_zero() {
            self.file.set_aside_heap_zero();
        }
        Ok(self)
    }

    pub(crate) fn play(&self) -> Play {
        self.sequence.play.clone().unwrap_or_default()
    }

    /// What the reader skipped or assumed, to be shown to the user.
    pub fn notes(&self) -> &[Note] {
        self.file.notes()
    }

    /// The game, if the sequence's A-number fixes one.
    pub fn game(&self) -> Option<&Game> {
        self.sequence.game.as_ref()
    }

    pub(crate) fn track(&self) -> Track {
        self.sequence.track()
    }

    /// Results from `solver` that go as far as [is worth while](Self::is_decided_by).
    pub(crate) fn solution(
        &self,
        solver: crate::Solver,
        file_name: &str,
        search_limit: Option<u64>,
        control: &Control,
    ) -> Result<Solution> {
        let is_enough =
            |solution: &Solution, _| self.is_decided_by(solution, search_limit, control);
        let sought = &format!("the entries of {file_name}");
        let need = crate::answer::Need::Until { sought, first_heap: 0, is_enough: &is_enough };
        solver.play(self.play()).solve(self.track(), need, control)
    }

    /// Whether solving more heaps than `solution` has would not be worth while: it decides the claim,
    /// or the first entry that it lacks lies past the heap `search_limit`.
    ///
    /// By default that limit is 8 times as far as the file has agreed, and at least 10^8; for
    /// nim-values, at least 10^7.
    pub(super) fn is_decided_by(
        &self,
        solution: &Solution,
        search_limit: Option<u64>,
        control: &Control,
    ) -> Result<bool> {
        let truth = self.truth_in(solution)?;
        let as_written = self.file.compare(truth, control)?;
        // A store on disk that refutes the file need not be extended to say more.
        if as_written.mismatch.is_some() && solution.is_on_disk() {
            return Ok(true);
        }
        let shift = self.file.find_shift(truth, &as_written, control)?;
        let comparison = shift.map_or(as_written, |shift| shift.comparison);
        let Some(unchecked) = comparison.unchecked else { return Ok(true) };

        let least_limit = match self.track() {
            Track::Cold => 100_000_000,
            Track::Nim => 10_000_000,
        };
        let earned = comparison.reached.saturating_mul(TRUST_FACTOR);
        let limit = search_limit.unwrap_or(earned.max(least_limit));
        // A heap gives at most one value, so the value at place p belongs to heap p or a later one.
        Ok(unchecked.place > limit || self.bound_in(solution) >= limit)
    }

    /// Compares the file with `store`. The claim is undecided if the file agrees as far as the store
    /// goes, and goes further.
    pub fn check(&self, store: &Store, control: &Control) -> Result<Finding<BFileEvidence>> {
        self.check_against(&Solution::of_store(store.clone(), self.play()), control)
    }

    /// [`BFileClaim::check`], for results of any kind.
    pub(crate) fn check_against(
        &self,
        solution: &Solution,
        control: &Control,
    ) -> Result<Finding<BFileEvidence>> {
        let truth = self.truth_in(solution)?;
        let (listed, game) = (self.sequence.kind.describe(), solution.game());
        let mut title =
            format!("the {listed} of the game {}{}", game.title(), solution.play().suffix());
        if let Some(number) = self.number {
            title = format!("{number}, {title}");
        }
        let comparison = self.file.compare(truth, control)?;
        let finding = self.file.judge(truth, &comparison, game.name(), &title, control)?;
        // The OEIS entry may know that its moves are the start of a longer list, and the store not.
        let mut games = self.game().into_iter().chain([game]);
        let warnings = match games.find(|game| game.end_of_list().is_some()) {
            Some(game) => game.warnings(self.last_heap(solution, &comparison)?),
            None => Vec::new(),
        };
        Ok(Finding { warnings, ..finding })
    }

    /// The true values, if `solution` is of the right game and has the right track.
    fn truth_in<'a>(&'a self, solution: &'a Solution) -> Result<Truth<'a>> {
        if let Some(game) = self.game().filter(|&game| game != solution.game()) {
            return Err(Error::of(Cause::WrongGame {
                store: solution.store().map(Store::label).unwrap_or_default(),
                stored: solution.game().name().into(),
                asked: game.name().into(),
            }));
        }
        solution.require(self.track(), 0)?;
        Ok(Truth::Solved(solution, &self.sequence))
    }

    fn bound_in(&self, solution: &Solution) -> u64 {
        solution.bound_of(self.track()).unwrap_or(0)
    }

    /// The last heap on which the verdict rests.
    fn last_heap(&self, solution: &Solution, comparison: &Comparison) -> Result<u64> {
        if comparison.unchecked.is_some() {
            return Ok(self.bound_in(solution));
        }
        match self.file.last_compared_place(comparison) {
            Some(place) => self.sequence.heap_of_last(solution, 0, place + 1),
            None => Ok(0),
        }
    }
}
