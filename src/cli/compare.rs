//! `coldheap compare`.

use super::output::{note, print, print_object, require_stdout, stream};
use super::picture::{FigureOptions, Picture};
use super::stats::TableFormat;
use super::{Common, advice, exit};
use crate::analysis::stats::StoreSummary;
use crate::present::{comparison, plot};
use crate::{Cause, Error, Result};
use std::path::PathBuf;

/// Compare several stores in one table and one plot
#[derive(clap::Args)]
#[command(
    mut_arg("title", |option| option.requires("output")),
    mut_arg("size", |option| option.requires("output")),
    after_help = "Examples:\n  coldheap compare *.coldheap\n  coldheap compare night/*.coldheap -o density.pdf"
)]
pub struct Arguments {
    /// The folders of the stores; a run may be writing them
    #[arg(required = true, value_name = "STORE")]
    stores: Vec<PathBuf>,
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<TableFormat>,
    /// Also plot each game's density against the heap, as FILE.svg, .png, .pdf or .csv
    #[arg(long, short, value_name = "PLOT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    figure: FigureOptions,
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
        let summaries = StoreSummary::of_each(&self.stores, &common.control())?;
        let mut games = Vec::new();
        for summary in summaries {
            match summary {
                Ok(summary) => games.push(summary),
                // Its run has failed at once, or has only just begun.
                Err(error) if matches!(error.cause(), Cause::PastBound { .. }) => {
                    note(format!("left out: {}", advice::message(&error)));
                }
                Err(error) => return Err(error),
            }
        }
        if games.is_empty() {
            return Err(
                Error::invalid("no store holds any heaps yet").advise("wait for their runs")
            );
        }
        for StoreSummary { overview, .. } in &games {
            let store = overview.store.as_deref().unwrap_or_default();
            overview
                .warnings
                .iter()
                .for_each(|warning| note(format!("warning: {store}: {warning}")));
        }
        if let Some(picture) = picture {
            picture.save(&self.figure.applied_to(plot::comparison(&games)?))?;
        }
        if common.json {
            let file = self.output.map(|path| path.display().to_string());
            print_object(&Compared { games: &games, file })?;
        } else if is_csv {
            stream(|out| comparison::write_csv(&games, out))?;
        } else {
            print_table(&games)?;
        }
        Ok(exit::DONE)
    }
}

/// Prints the table, and under it a line for each store that is being written.
pub fn print_table(games: &[StoreSummary]) -> Result<()> {
    print(comparison::text(games))
}
