//! `coldheap compare`.

use super::conditions::{ShareOptions, count_shard};
use super::output::{note, print, print_object, require_stdout, stream};
use super::picture::{FigureOptions, Picture};
use super::source::ShardOption;
use super::stats::TableFormat;
use super::{Common, advice, exit};
use crate::analysis::conditions::{CountRequest, CountTask, Tally};
use crate::analysis::stats::StoreSummary;
use crate::base::work::{Merge, ShardFiles, ShardTask};
use crate::present::{comparison, plot};
use crate::{Cause, Error, Result};
use crate::{Shard, Solver, Store};
use std::path::{Path, PathBuf};

/// Compare several stores in one table and one plot
#[derive(clap::Args)]
#[command(
    mut_arg("title", |option| option.requires("output")),
    mut_arg("size", |option| option.requires("output")),
mut_arg("shard", |option| option.requires("condition").conflicts_with("output")),
    after_help = "Examples:\n  coldheap compare *.coldheap\n  coldheap compare night/*.coldheap -o density.pdf\n  coldheap compare *.coldheap --where 'h mod 3 = 0' --among 'cold(h)'"
)]
pub struct Arguments {
    /// The folders of the stores; a run may be writing them
    #[arg(required = true, value_name = "STORE")]
    stores: Vec<PathBuf>,
    /// Leave out the heaps under X, where chance counts for much
    #[arg(long, value_name = "X", default_value_t = 0, value_parser = crate::input::number::integer, allow_hyphen_values = true)]
    from: u64,
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<TableFormat>,
    /// Also plot each game's density against the heap, as FILE.svg, .png, .pdf or .csv
    #[arg(long, short, value_name = "PLOT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    figure: FigureOptions,
    #[command(flatten)]
    share: ShareOptions,
    #[command(flatten)]
    shard: ShardOption,
}

/// What the shards of `compare --where` have in common.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Task {
    /// The folders as they were typed, each with its count.
    stores: Vec<(PathBuf, CountTask)>,
    from: u64,
    csv: bool,
}

impl ShardTask for Task {
    const COMMAND: &str = "compare";
    type Part = Vec<Vec<Tally>>;
}

#[derive(serde::Serialize)]
struct Compared<'a> {
    games: &'a [StoreSummary],
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        let is_csv = self.format == Some(TableFormat::Csv);
        require_stdout(is_csv && common.json, false)?;
        let picture = self.output.as_deref().map(|path| Picture::new(path, &[])).transpose()?;
        let [condition, among] = self.share.parsed()?;
        let (folders, mut games): (Vec<_>, Vec<_>) =
            summaries(self.stores, self.from, common)?.into_iter().unzip();
        if let Some(condition) = condition {
            let request =
                among.into_iter().fold(CountRequest::new(condition, 0..0), CountRequest::among);
            // Every store must serve before the first is read.
            let requests = folders.iter().map(|folder| {
                let solver = Solver::of_store(Store::open(folder)?);
                request
                    .to_end_of_store(self.from, &solver, &common.resources())
                    .map(|request| (solver, request))
            });
            let count = |(solver, request)| {
                count_shard(request, &solver, self.shard.shard.unwrap_or(Shard::WHOLE), common)
            };
            let counted = requests.collect::<Result<Vec<_>>>()?.into_iter().map(count);
            let (tasks, tallies): (Vec<_>, Vec<_>) = counted.collect::<Result<_>>()?;
            if let Some(shard) = self.shard.shard {
                let task = Task {
                    stores: folders.into_iter().zip(tasks).collect(),
                    from: self.from,
                    csv: is_csv,
                };
                return print_object(&shard.seal(&task, &tallies)?).map(|()| exit::DONE);
            }
            add_shares(&mut games, tallies);
        }
        show(&games, is_csv, picture.as_ref().zip(Some(&self.figure)), common)
    }
}

pub fn merge(shards: ShardFiles, output: Option<&Path>, common: &Common) -> Result<u8> {
    let picture = output.map(|path| Picture::new(path, &[])).transpose()?;
    let (Task { stores, from, csv }, tallies) = shards.join::<Task>(Merge::merge)?;
    let summary = |(folder, task): &(PathBuf, CountTask)| {
        let store = Store::open(folder)
            .map_err(|error| error.advise("merge in the folder where the shards were made"))?;
        task.require_whole_of(&store).and_then(|()| StoreSummary::of(&store, from))
    };
    let mut games = stores.iter().map(summary).collect::<Result<Vec<_>>>()?;
    add_shares(&mut games, tallies);
    show(&games, csv, picture.as_ref().zip(Some(&FigureOptions::default())), common)
}

/// Each store that holds heaps, after its folder.
fn summaries(
    folders: Vec<PathBuf>,
    from: u64,
    common: &Common,
) -> Result<Vec<(PathBuf, StoreSummary)>> {
    let summaries =
        StoreSummary::of_each(&folders, |folder| Store::open(folder), from, &common.control())?;
    let mut games = Vec::new();
    for (folder, summary) in folders.into_iter().zip(summaries) {
        match summary {
            Ok(summary) => games.push((folder, summary)),
            // Its run has failed at once, or has only just begun.
            Err(error) if matches!(error.cause(), Cause::PastBound { .. }) => {
                note(format!("left out: {}", advice::message(&error)));
            }
            Err(error) => return Err(error),
        }
    }
    if games.is_empty() {
        return Err(Error::invalid("no store holds any heaps yet").advise("wait for their runs"));
    }
    Ok(games)
}

/// Each game has the tally of one row.
fn add_shares(games: &mut [StoreSummary], tallies: Vec<Vec<Tally>>) {
    games
        .iter_mut()
        .zip(tallies.concat())
        .for_each(|(game, tally)| game.meeting = Some(tally.into()));
}

fn show(
    games: &[StoreSummary],
    is_csv: bool,
    plot: Option<(&Picture, &FigureOptions)>,
    common: &Common,
) -> Result<u8> {
    for StoreSummary { overview, .. } in games {
        let store = overview.store.as_deref().unwrap_or_default();
        overview.warnings.iter().for_each(|warning| note(format!("warning: {store}: {warning}")));
    }
    if let Some((picture, figure)) = plot {
        picture.save(&figure.applied_to(plot::comparison(games)?))?;
    }
    if common.json {
        let file = plot
            .and_then(|(picture, _)| picture.destination.file())
            .map(|path| path.display().to_string());
        print_object(&Compared { games, file })?;
    } else if is_csv {
        stream(|out| comparison::write_csv(games, out))?;
    } else {
        print_table(games)?;
    }
    Ok(exit::DONE)
}

/// Prints the table, and under it a line for each store that is being written.
pub fn print_table(games: &[StoreSummary]) -> Result<()> {
    print(comparison::text(games))
}
