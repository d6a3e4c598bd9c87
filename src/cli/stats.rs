//! `coldheap stats`.

use super::output::{answer, fields, print_object, stream, warn_of};
use super::source::{Extent, ShardOption, Source};
use super::{Common, exit};
use crate::analysis::stats::{
    RowsBy, Statistics, StatsRequest, StatsTask, statistics, validate_bases,
};
use crate::base::work::ShardFiles;
use crate::input::number;
use crate::present::statistics::{headlines, overall_tables, tables_by_row, write_csv};
use crate::{Error, Result};
use std::str::FromStr;

pub const ROWS_HELP: &str = "Add a row for each interval: decade, powers:B, step:N (from each multiple of N), moves (from each move) or teeth (those of the sawtooth of a(n)/n)";

/// Count the cold heaps, and measure their gaps, growth and digits
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  coldheap stats --terms 100000
  coldheap stats --to 1e9 --by teeth
  coldheap stats --game pell --to 1e8 --by moves
  coldheap stats --game squares --to 2^24 --digits 5,7")]
pub struct Arguments {
    #[arg(long, value_name = "ROWS", help = ROWS_HELP, value_parser = RowsBy::from_str)]
    by: Option<RowsBy>,
    /// Count the digits of the cold heaps in these bases, such as 5,7
    #[arg(long, value_name = "BASES")]
    digits: Option<String>,
    /// For --digits: how many places to count, from the units up
    #[arg(long, value_name = "K", default_value_t = 6, requires = "digits", value_parser = clap::value_parser!(u32).range(1..=64))]
    places: u32,
    /// As text, or just the rows of --by as CSV
    #[arg(long, value_enum, conflicts_with = "json")]
    format: Option<TableFormat>,
    #[command(flatten)]
    shard: ShardOption,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    extent: Extent,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum TableFormat {
    Text,
    Csv,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        // Mistakes are refused before the heaps are solved, which may take long.
        let bases = self.digits.as_deref().map_or(Ok(Vec::new()), number::list)?;
        validate_bases(&bases)?;
        let format = self.format.unwrap_or(TableFormat::Text);
        if format == TableFormat::Csv && !bases.is_empty() {
            return Err(
                Error::invalid("CSV has the rows alone").advise("for the digit tables use --json")
            );
        }

        if let Some((by, to)) = self.by.zip(self.extent.to) {
            by.validate(&self.extent.heaps(to)?)?;
        }
        let (store, heaps) = self.source.range(common, &self.extent)?;
        let nim = store.nim_bound() >= Some(heaps.end - 1);
        let request = StatsRequest { by: self.by, ..StatsRequest::over(heaps) }
            .nim(nim)
            .digits(bases, self.places);
        if let Some(shard) = self.shard.shard {
            let mut task = StatsTask::new(&store, request)?;
            task.csv = format == TableFormat::Csv;
            let part = task.part(&store, shard, &common.control())?;
            print_object(&shard.seal(&task, &part)?)?;
        } else {
            let found = statistics(&store, &request, &common.control())?;
            show(&found, format, common)?;
        }
        Ok(exit::DONE)
    }
}

pub fn merge(shards: ShardFiles, common: &Common) -> Result<u8> {
    let (task, rows) = shards.join::<StatsTask>(StatsTask::merge)?;
    let format = if task.csv { TableFormat::Csv } else { TableFormat::Text };
    show(&task.statistics(rows), format, common).map(|()| exit::DONE)
}

fn show(found: &Statistics, format: TableFormat, common: &Common) -> Result<()> {
    if format == TableFormat::Csv && !common.json {
        warn_of(&found.warnings);
        return stream(|out| write_csv(found, out));
    }
    let prose = || {
        let tables = tables_by_row(found, "row").into_iter().chain(overall_tables(found));
        let mut parts = vec![fields(&headlines(found))];
        parts.extend(tables.map(|table| table.to_string()));
        parts.join("\n\n")
    };
    answer(common.json, found, prose, &found.warnings)
}
