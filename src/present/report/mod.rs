//! Everything that is known of a range of heaps, gathered for one page.
//!
//! One pass over the store takes the statistics and counts the residues, and the tables, the checks and
//! the plots draw on those. Some read a few chunks besides: the first, or a sample. A part that the range
//! or a limit does not allow is left out, and the page says why.

mod findings;
mod html;
mod parts;
mod pass;
mod plots;
mod recipe;
mod summary;
mod verdicts;

pub use parts::{FrontEnd, ReportCheck, ReportRows, ReportStep};
pub use pass::{ReportPart, ReportTask};
pub use recipe::{MOVES_FILE, Recipe, RecipeGame};
pub use summary::ReportSummary;

use crate::analysis::stats::{Statistics, Summary};
use crate::base::wording::joined;
use crate::{Control, ErrorKind, Result, Store, Warning};
use plots::DrawnPlot;
use serde::Serialize;
use verdicts::Checked;

pub struct Report<'a> {
    front_end: &'a dyn FrontEnd,
    recipe: Recipe,
    checks: Vec<Checked>,
    /// By the game's natural rows and then, if those are others, by decade.
    statistics: Vec<StatisticsByRows>,
    plots: Vec<DrawnPlot>,
    /// What could not be checked or drawn, and why, in sentences.
    left_out: Vec<String>,
}

struct StatisticsByRows {
    rows: ReportRows,
    figures: Statistics,
}

/// A part of the page as a file, which holds what that part's own command would write.
pub struct DataFile {
    pub name: String,
    pub text: String,
}

/// A report in the making.
struct Gatherer<'a> {
    store: &'a Store,
    /// The measurements by the game's natural rows.
    measured: &'a Summary,
    recipe: &'a Recipe,
    front_end: &'a dyn FrontEnd,
    control: &'a Control,
    left_out: Vec<String>,
}

impl<'a> Report<'a> {
    /// The report on `store`, from the `whole` of the pass that `task` makes over it.
    pub fn new(
        store: &Store,
        task: &ReportTask,
        whole: &ReportPart,
        front_end: &'a dyn FrontEnd,
        control: &Control,
    ) -> Result<Self> {
        let all_rows = ReportRows::of(store.game());
        let summaries: Vec<Summary> =
            all_rows.iter().map(|&rows| task.summary(store, whole, rows)).collect::<Result<_>>()?;
        let recipe = Recipe::new(store, task.request.clone())?;

        let mut gatherer = Gatherer {
            store,
            measured: &summaries[0],
            recipe: &recipe,
            front_end,
            control,
            left_out: Vec::new(),
        };
        let residues = task.residues(store.game(), whole);
        let checks = gatherer.checks(&residues)?;
        let plots = gatherer.plots(&residues.total_for_odd_moduli())?;
        let left_out = gatherer.left_out;

        let statistics = all_rows
            .iter()
            .zip(&summaries)
            .map(|(&rows, summary)| StatisticsByRows { rows, figures: summary.statistics() })
            .collect();
        Ok(Self { front_end, recipe, checks, statistics, plots, left_out })
    }

    /// The statistics by the game's natural rows. The others differ in their rows alone.
    fn figures(&self) -> &Statistics {
        &self.statistics[0].figures
    }

    /// Each warning that any part of the page carries.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = self.figures().warnings.clone();
        for warning in self.checks.iter().flat_map(|checked| &checked.warnings) {
            if !warnings.contains(warning) {
                warnings.push(*warning);
            }
        }
        warnings
    }

    pub fn data_files(&self) -> Vec<DataFile> {
        let checks = self.checks.iter().map(|checked| DataFile {
            name: checked.check.file_name().into(),
            text: checked.json.clone(),
        });
        let statistics = self.statistics.iter().map(|StatisticsByRows { rows, figures }| {
            DataFile { name: rows.file_name().into(), text: json_line(figures) }
        });
        let plots = self.plots.iter().map(|plot| DataFile {
            name: format!("{}.svg", plot.kind.name()),
            text: plot.svg.clone(),
        });
        let moves = match &self.recipe.game {
            RecipeGame::Typed(_) => None,
            RecipeGame::InFile { moves, .. } => {
                Some(DataFile { name: MOVES_FILE.into(), text: joined(moves, "\n") + "\n" })
            }
        };
        checks.chain(statistics).chain(plots).chain(moves).collect()
    }

    fn command(&self, step: ReportStep) -> String {
        self.front_end.command(step, &self.recipe)
    }

    /// The commands that make the results, the page, and then each part of it.
    fn commands(&self) -> Vec<String> {
        [ReportStep::Solve, ReportStep::Digest, ReportStep::Page]
            .into_iter()
            .chain(self.checks.iter().map(|checked| ReportStep::Check(checked.check)))
            .chain(self.statistics.iter().map(|by_rows| ReportStep::Statistics(by_rows.rows)))
            .chain(self.plots.iter().map(|plot| ReportStep::Plot(plot.kind)))
            .map(|step| self.command(step))
            .collect()
    }
}

impl Gatherer<'_> {
    /// Leaves out a part that the range or a limit does not allow. Damage still fails the report.
    fn if_possible<T>(&mut self, title: &str, part: Result<T>) -> Result<Option<T>> {
        match part {
            Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::OutOfRange) => {
                let reason = error.worded(|remedy| self.front_end.remedy(remedy));
                self.left_out.push(format!("{title}: {reason}."));
                Ok(None)
            }
            part => part.map(Some),
        }
    }
}

fn json_line(result: &impl Serialize) -> String {
    serde_json::to_string(result).expect("a result has no key that JSON cannot hold") + "\n"
}
