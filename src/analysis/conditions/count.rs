//! Counts the heaps that meet a condition, by row and by group.

use super::groups::{self, Grouping};
use super::scan::{LONGEST_STRETCH, Stretch, scan};
use super::{Condition, Quantity, Reach};
use crate::analysis::stats::{RowStarts, RowsBy, StatsRequest};
use crate::base::bits::simd::vectorized;
use crate::base::error::{Remedy, Setting, require_heaps};
use crate::base::work::Merge;
use crate::game::GameNames;
use crate::{Control, Error, Play, Result, Solution, Solver, Warning};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;

impl Setting {
    const GROUP: Self = Self::new("group", "the quantity to group by");
}

/// The most groups, and the most in all rows together.
const MOST_GROUPS: usize = 100_000;
const MOST_GROUPS_IN_ROWS: usize = 2_000_000;
/// What a group takes in a map.
const GROUP_BYTES: u64 = 40;

/// Which heaps to count. See the [module](super) for an example.
///
/// Its serialised form is for the files of shards, and may change between releases.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct CountRequest {
    condition: Condition,
    among: Option<Condition>,
    group: Option<Quantity>,
    pub(crate) heaps: Range<u64>,
    by: Option<RowsBy>,
    /// Where the rows start, once the request is [fitted](Self::fitted_to) to a game.
    row_starts: RowStarts,
}

/// The counts of some heaps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// How many of the heaps that were tried meet the condition.
    pub count: u64,
    /// How many heaps were tried.
    pub heaps: u64,
    /// That count by the value of the quantity, for each value that occurs.
    pub groups: BTreeMap<i64, u64>,
}

/// The answer to a [`CountRequest`]. Its JSON has the names of the fields.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Count {
    /// The name of the game.
    pub game: String,
    /// Its [label](crate::Game::label).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The way of play.
    #[serde(skip_serializing_if = "Play::is_normal")]
    pub play: Play,
    /// The text of the condition.
    pub condition: String,
    /// The text of the condition that chose the heaps to try.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub among: Option<String>,
    /// The text of the quantity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The first heap.
    pub from: u64,
    /// The last heap.
    pub bound: u64,
    /// The counts of all the heaps. In JSON its keys stand at the top level.
    #[serde(flatten)]
    pub total: Tally,
    /// A row for each interval, if rows were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<CountRow>,
    /// Reasons to be careful with these results.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

/// One of the intervals that [`RowsBy`] cuts the heaps into.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CountRow {
    /// The first heap.
    pub from: u64,
    /// The last heap.
    pub to: u64,
    /// Its counts. In JSON their keys stand directly in the row.
    #[serde(flatten)]
    pub tally: Tally,
}

impl Merge for Tally {
    fn merge(&mut self, later: Self) {
        self.count += later.count;
        self.heaps += later.heaps;
        groups::add(&mut self.groups, later.groups);
    }
}

impl CountRequest {
    /// Tries `condition` on each of `heaps`. Heaps above those are solved and read as it needs them.
    pub fn new(condition: Condition, heaps: Range<u64>) -> Self {
        Self {
            condition,
            among: None,
            group: None,
            heaps,
            by: None,
            row_starts: RowStarts::default(),
        }
    }

    /// The same request for other heaps.
    pub fn over(self, heaps: Range<u64>) -> Self {
        Self { heaps, ..self }
    }

    /// Tries only the heaps that meet `among`.
    pub fn among(self, among: Condition) -> Self {
        Self { among: Some(among), ..self }
    }

    /// Also counts by the value of `quantity`, which may take up to 100,000 values.
    pub fn group(self, quantity: Quantity) -> Self {
        Self { group: Some(quantity), ..self }
    }

    /// Adds a row of counts for each interval of heaps.
    pub fn rows_by(self, by: RowsBy) -> Self {
        Self { by: Some(by), ..self }
    }

    /// Counts in one parallel pass over the results of `solver`.
    pub fn count(&self, solver: &Solver, control: &Control) -> Result<Count> {
        self.validate()?;
        let count = |solution: &Solution, heaps: Range<u64>| {
            // An early stage is only to find out soon if there are too many groups.
            let is_trial = heaps != self.heaps;
            let request = if is_trial { self.clone() } else { self.clone().fitted_to(solution)? };
            let rows = request.tallies(solution, &heaps, control)?;
            let (game, play) = (solution.game(), solution.play().clone());
            Ok(request.finished(game.names(), play, game.end_of_list(), rows))
        };
        match self.group {
            Some(_) => self.reach().in_stages(solver, &self.heaps, control, count, |_| false),
            None => {
                count(&self.reach().solution(solver, &self.heaps, control)?, self.heaps.clone())
            }
        }
    }

    /// The same request for the heaps from `from` on, as far as the store of `solver` serves it.
    pub(crate) fn to_end_of_store(
        &self,
        from: u64,
        solver: &Solver,
        control: &Control,
    ) -> Result<Self> {
        let request =
            Self { heaps: from..self.reach().last_stored(solver, control)? + 1, ..self.clone() };
        request.validate().map(|()| request)
    }

    /// With rows that start just where they are told to.
    pub(crate) fn with_rows(self, row_starts: RowStarts) -> Self {
        Self { by: None, row_starts, ..self }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        StatsRequest { by: self.by, ..StatsRequest::over(self.heaps.clone()) }.validate()
    }

    pub(crate) fn reach(&self) -> Reach {
        let others = self
            .among
            .iter()
            .map(|among| &among.reach)
            .chain(self.group.iter().map(|group| &group.reach));
        others.fold(self.condition.reach.clone(), Reach::and)
    }

    /// The request with its rows in the game of `solution`.
    pub(super) fn fitted_to(self, solution: &Solution) -> Result<Self> {
        let Some(by) = self.by else { return Ok(self) };
        Ok(Self { row_starts: by.starts(solution, &self.heaps)?, ..self })
    }

    /// A tally for each row, of the heaps in `part` alone.
    pub(crate) fn tallies(
        &self,
        solution: &Solution,
        part: &Range<u64>,
        control: &Control,
    ) -> Result<Vec<Tally>> {
        let rows = self.row_starts.intervals(&self.heaps);
        let (among, test) = (self.among.as_ref().map(Condition::test), self.condition.test());
        let grouping = self.group.as_ref().map(|group| Grouping::new(&group.whole));
        let most_groups = MOST_GROUPS.min(MOST_GROUPS_IN_ROWS / rows.len());
        let row_of = |heap: u64| rows.partition_point(|row| row.end <= heap);
        let tally_stretch = |stretch: Stretch| {
            let first_row = row_of(stretch.heaps.start);
            let mut tallies = vec![Tally::default(); row_of(stretch.heaps.end - 1) + 1 - first_row];
            for window in stretch.windows() {
                let mut window = window?;
                let met = row_of(window.heaps.start)..=row_of(window.heaps.end - 1);
                among.iter().try_for_each(|among| window.filter(among, &stretch.solution))?;
                for row in met.clone() {
                    let tried = window.passed(rows[row].clone());
                    tallies[row - first_row].heaps += if among.is_some() {
                        vectorized!(tried.count())
                    } else {
                        tried.heaps.end - tried.heaps.start
                    };
                }
                window.filter(&test, &stretch.solution)?;
                for row in met {
                    let (passed, tally) =
                        (window.passed(rows[row].clone()), &mut tallies[row - first_row]);
                    tally.count += vectorized!(passed.count());
                    if let Some(grouping) = &grouping {
                        grouping.count(
                            &stretch.solution,
                            &passed,
                            &mut tally.groups,
                            most_groups,
                        )?;
                        require_few_groups(tally, most_groups)?;
                    }
                }
            }
            Ok((first_row, tallies))
        };
        let (reach, mut all) = (self.reach(), vec![Tally::default(); rows.len()]);
        let sizes = [
            LONGEST_STRETCH,
            if grouping.is_some() { GROUP_BYTES * MOST_GROUPS as u64 } else { 0 },
        ];
        let mut total = Tally::default();
        for stretch in scan(solution, &reach, reach.tried(part), sizes, control, tally_stretch)? {
            let (first_row, tallies) = stretch?;
            for (row, tally) in all[first_row..].iter_mut().zip(tallies) {
                total.merge(tally.clone());
                require_few_groups(&total, most_groups)?;
                row.merge(tally);
            }
        }
        Ok(all)
    }

    /// The answer, from a tally for each row.
    pub(super) fn finished(
        &self,
        names: GameNames,
        play: Play,
        end_of_list: Option<u64>,
        tallies: Vec<Tally>,
    ) -> Count {
        let mut total = Tally::default();
        tallies.iter().for_each(|tally| total.merge(tally.clone()));
        let has_rows = self.by.is_some() || !self.row_starts.0.is_empty();
        let rows =
            self.row_starts.intervals(&self.heaps).into_iter().zip(tallies).filter(|_| has_rows);
        let mut warnings = Warning::for_list(end_of_list, self.reach().last_read(&self.heaps));
        warnings.extend(self.reach().warnings(&self.heaps));
        Count {
            game: names.game,
            name: names.name,
            play,
            condition: self.condition.to_string(),
            among: self.among.clone().map(String::from),
            group: self.group.clone().map(String::from),
            from: self.heaps.start,
            bound: self.heaps.end - 1,
            total,
            rows: rows
                .map(|(heaps, tally)| CountRow { from: heaps.start, to: heaps.end - 1, tally })
                .collect(),
            warnings,
        }
    }
}

fn require_few_groups(tally: &Tally, most: usize) -> Result<()> {
    if tally.groups.len() <= most {
        return Ok(());
    }
    let what = if most < MOST_GROUPS {
        "the number of groups, with so many rows,"
    } else {
        "the number of groups"
    };
    Err(Error::past_limit(what, most as u64).advise(Remedy::Give(
        "a quantity with fewer values",
        Setting::GROUP,
        "'h mod 7'",
    )))
}

impl Condition {
    /// Results from `solver` in which it can be tried on `heaps`, and how many of those meet it.
    pub(crate) fn solve_and_count(
        &self,
        solver: &Solver,
        heaps: &Range<u64>,
        control: &Control,
    ) -> Result<(Solution, u64)> {
        require_heaps(heaps)?;
        let solution = self.reach.solution(solver, heaps, control)?;
        let tallies =
            CountRequest::new(self.clone(), heaps.clone()).tallies(&solution, heaps, control)?;
        Ok((solution, tallies[0].count))
    }
}
