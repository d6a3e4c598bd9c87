//! `coldheap count`.

use super::conditions::{LANGUAGE, count_shard, parsed};
use super::output::{answer, fields, print_object, stream, warn_of};
use super::source::{Extent, PlayOption, ShardOption, Source};
use super::stats::{ROWS_HELP, TableFormat};
use super::{Common, exit};
use crate::Result;
use crate::analysis::conditions::{Count, CountRequest, CountTask, Tally};
use crate::analysis::stats::RowsBy;
use crate::base::work::{Merge, ShardFiles, ShardTask};
use crate::present::count::{headlines, tables, write_csv};

/// Count the heaps that meet a condition of your own
#[derive(clap::Args)]
#[command(after_help = format!("{LANGUAGE}

Examples:
  coldheap count 'cold(h) and cold(h+6)' --to 1e6
  coldheap count 'cold(h)' --group 'digitsum(h, zeckendorf) mod 2' --by decade --to 1e9"))]
pub struct Arguments {
    /// The condition
    #[arg(value_name = "COND", allow_hyphen_values = true)]
    condition: String,
    /// Try only the heaps that meet this condition
    #[arg(long, value_name = "COND", allow_hyphen_values = true)]
    among: Option<String>,
    /// Also count by the value of a quantity, such as 'h mod 7' or gap
    #[arg(long, value_name = "QUANTITY", allow_hyphen_values = true)]
    group: Option<String>,
    #[arg(long, value_name = "ROWS", help = ROWS_HELP, value_parser = str::parse::<RowsBy>)]
    by: Option<RowsBy>,
    /// As text or as CSV
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "json")]
    format: Option<TableFormat>,
    #[command(flatten)]
    shard: ShardOption,
    #[command(flatten)]
    play: PlayOption,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    extent: Extent,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Task {
    count: CountTask,
    /// Whether the joined result is wanted as CSV.
    csv: bool,
}

impl ShardTask for Task {
    const COMMAND: &str = "count";
    type Part = Vec<Tally>;
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        let mut request = CountRequest::new(self.condition.parse()?, 0..0);
        request = parsed(self.among.as_deref(), "--among")?
            .into_iter()
            .fold(request, CountRequest::among);
        request = parsed(self.group.as_deref(), "--group")?
            .into_iter()
            .fold(request, CountRequest::group);
        request = self.by.into_iter().fold(request, CountRequest::rows_by);
        let (solver, reach) =
            (self.source.solver(common, None)?.play(self.play.or_normal()), request.reach());
        request.heaps = self.extent.to_try(&solver, &reach, common)?;

        let csv = self.format == Some(TableFormat::Csv);
        if let Some(shard) = self.shard.shard {
            let (count, tallies) = count_shard(request, &solver, shard, common)?;
            return print_object(&shard.seal(&Task { count, csv }, &tallies)?).map(|()| exit::DONE);
        }
        let found = request.count(&solver, &common.control())?;
        self.source.note_store_of(&solver, &reach);
        show(&found, csv, common)
    }
}

pub fn merge(shards: ShardFiles, common: &Common) -> Result<u8> {
    let (task, tallies) = shards.join::<Task>(Merge::merge)?;
    show(&task.count.count(tallies), task.csv, common)
}

fn show(found: &Count, csv: bool, common: &Common) -> Result<u8> {
    if csv && !common.json {
        warn_of(&found.warnings);
        return stream(|out| write_csv(found, out)).map(|()| exit::DONE);
    }
    let prose = || {
        tables(found)
            .iter()
            .fold(fields(&headlines(found)), |text, table| format!("{text}\n\n{table}"))
    };
    answer(common.json, found, prose, &found.warnings).map(|()| exit::DONE)
}
