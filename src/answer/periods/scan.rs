//! Which sets a scan searches, and which of their rows it keeps.

use super::family::SetFamily;
use super::list::SetList;
use super::parametric::ParametricSets;
use super::rounds::{Rounds, ScannedSets};
use super::search::finite_moves;
use super::{PeriodSearch, ScanRows};
use crate::base::error::{Remedy, Setting};
use crate::game::Parameters;
use crate::{Cause, Control, Error, Game, Note, Result, Shard};
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

impl Setting {
    pub(crate) const TOP: Self = Self::new("top", "the number of periods to keep");
}

/// The rows of a top are held in memory.
const MAX_TOP: u64 = 1_000_000;

/// A search for the periods of many finite games, on all the threads.
///
/// ```
/// use coldheap::periods::{PeriodScan, PeriodSearch};
/// use coldheap::{Control, Game};
///
/// let games: [Game; 2] = ["1,4,10".parse()?, "1,8,22,23".parse()?];
/// let scan = PeriodScan::games(games)?.search(PeriodSearch::new().limit(100));
/// let mut periods = Vec::new();
/// for row in scan.start(&Control::new())? {
///     periods.push(row?.cycle.map(|cycle| cycle.period));
/// }
/// assert_eq!(periods, [Some(11), None]); // the second needs more than 100 heaps
/// # Ok::<(), coldheap::Error>(())
/// ```
#[must_use]
pub struct PeriodScan {
    pub(super) sets: ScannedSets,
    pub(super) search: PeriodSearch,
    pub(super) top: Option<u64>,
    pub(super) shard: Shard,
    /// Those of a parametric family. Any other scan has none.
    pub(super) parameters: Arc<Parameters>,
}

impl PeriodScan {
    fn new(sets: ScannedSets) -> Self {
        Self {
            sets,
            search: PeriodSearch::new(),
            top: None,
            shard: Shard::WHOLE,
            parameters: Arc::default(),
        }
    }

    /// Every set whose largest move is `largest_move`, which is from 1 to 64.
    ///
    /// Set `n` has the move `s` if bit `s - 1` of `n` is set. So the sets for a largest move of 3 are,
    /// in order, {3}, {1, 3}, {2, 3} and {1, 2, 3}.
    pub fn family(largest_move: u64) -> Result<Self> {
        Ok(Self::new(ScannedSets::Family(SetFamily::new(largest_move, None)?)))
    }

    /// The sets of [`PeriodScan::family`] that have `size` moves, in the same order. The largest move
    /// may be past 64, as long as there are fewer than 2^64 such sets.
    pub(crate) fn family_of_size(largest_move: u64, size: u64) -> Result<Self> {
        Ok(Self::new(ScannedSets::Family(SetFamily::new(largest_move, Some(size))?)))
    }

    /// These games. Fails if one of them has infinitely many moves.
    pub fn games(games: impl IntoIterator<Item = Game>) -> Result<Self> {
        let games: Vec<Game> = games.into_iter().collect();
        games.iter().try_for_each(|game| finite_moves(game).map(drop))?;
        Ok(Self::new(ScannedSets::List(SetList::of_finite_games(games))))
    }

    /// A set for each choice of the `parameters`, which are given as in `a=1..20` and `b=a+1..40`. `sets` lists
    /// formulas in them and ranges of those, as in `a,b,a+b` or `1..a,3b`. A choice that gives no set fails
    /// when it is reached.
    pub(crate) fn parametric(sets: &str, parameters: &[String]) -> Result<Self> {
        let sets = ParametricSets::read(sets, Parameters::read(parameters)?)?;
        let parameters = sets.parameters.clone();
        Ok(Self { parameters, ..Self::new(ScannedSets::List(SetList::of_parametric(sets))) })
    }

    /// The sets in a file, one to a line. The file is read as the scan goes on, so it may have any
    /// length, and a bad line shows only when it is reached.
    pub fn file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let opened =
            if path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { File::open(path) };
        let file = opened.map_err(|error| {
            Error::of(Cause::NoInput { file: name.clone(), source: Arc::new(error) })
                .advise("give a file with one set a line")
        })?;
        let length = file.metadata().map_or(0, |found| found.len());
        Ok(Self::new(ScannedSets::List(SetList::of_text(file, name, length))))
    }

    /// [`PeriodScan::file`], for any stream of text. `name` is what errors and notes call it.
    pub(crate) fn stream(text: impl Read + Send + 'static, name: &str) -> Self {
        Self::new(ScannedSets::List(SetList::of_text(text, name.into(), 0)))
    }

    /// What to look for in each set, and how far. The default is [`PeriodSearch::new`].
    pub fn search(self, search: PeriodSearch) -> Self {
        Self { search, ..self }
    }

    /// Keeps only the `count` longest periods, from 1 to 10^6 of them, longest first. Of equal periods
    /// the earlier set wins. The first `count` unresolved sets follow, since theirs may be longer.
    pub fn top(self, count: u64) -> Self {
        Self { top: Some(count), ..self }
    }

    /// Searches only one share of the sets: a run of a family, or every N-th set of a list. The rows
    /// keep the numbers that they have in the whole.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Calls `listener` with each note on a file or a stream, such as that a heading was skipped.
    pub(crate) fn on_note(mut self, listener: impl FnMut(Note) + Send + 'static) -> Self {
        if let ScannedSets::List(list) = &mut self.sets {
            list.on_note = Box::new(listener);
        }
        self
    }

    /// The rows, which are worked out as they are asked for.
    ///
    /// Fails at once if the top is out of range, or a set of the family cannot fit in the memory.
    pub fn start(self, control: &Control) -> Result<ScanRows> {
        let parameters = self.parameters.clone();
        self.into_rounds(control).map(|rounds| ScanRows::new(rounds, parameters))
    }

    pub(super) fn into_rounds(self, control: &Control) -> Result<Rounds> {
        let refusal = match self.top {
            None | Some(1..=MAX_TOP) => {
                return Rounds::new(self.sets, self.search, self.top, self.shard, control);
            }
            Some(0) => Error::invalid("a top of 0 periods would keep nothing")
                .advise(Remedy::Raise(Setting::TOP)),
            Some(_) => Error::past_limit("the number of longest periods to keep", MAX_TOP)
                .advise(Remedy::Lower(Setting::TOP)),
        };
        Err(refusal.advise("leave it out to get every set"))
    }
}

impl fmt::Debug for PeriodScan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PeriodScan")
            .field("search", &self.search)
            .field("top", &self.top)
            .field("shard", &self.shard)
            .finish_non_exhaustive()
    }
}
