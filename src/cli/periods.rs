//! `coldheap periods`.

use super::output::{note, print_object, stream};
use super::source::{PlayOption, ShardOption};
use super::{Common, exit};
use crate::Result;
use crate::answer::periods::{DEFAULT_LIMIT, PeriodScan, PeriodSearch, ScanRows, ScanTask};
use crate::base::wording::{grouped, typed};
use crate::base::work::ShardFiles;
use crate::input::number;
use crate::present::periods::{write_csv, write_json};
use std::path::PathBuf;

/// Prove the least preperiod and period of each of many finite sets of moves, as CSV
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("which").required(true),
    group = clap::ArgGroup::new("parameter").multiple(true),
    after_help = "Examples:\n  coldheap periods --max-move 22 --top 1\n  coldheap periods --family 'n,4n,12n+1,16n+1' --n 1..26\n  coldheap periods --family 'a,b,a+b' --for a=1..20 --for b=a+1..40\n  coldheap periods --sets sets.txt --nim"
)]
pub struct Arguments {
    /// A file with one set a line, or - for standard input
    #[arg(long, group = "which", value_name = "FILE")]
    sets: Option<PathBuf>,
    /// Every set whose largest move is N
    #[arg(long, group = "which", value_name = "N", value_parser = number::integer, allow_hyphen_values = true)]
    max_move: Option<u64>,
    /// A set with parameters, such as 'a,b,a+b' or '1..n,3n'
    #[arg(
        long,
        group = "which",
        value_name = "SET",
        requires = "parameter",
        allow_hyphen_values = true
    )]
    family: Option<String>,
    /// The values of a parameter of --family, such as a=1..20; a later one may use an earlier, as in b=a+1..40
    #[arg(long = "for", group = "parameter", value_name = "LETTER=LIST", conflicts_with_all = ["sets", "max_move"])]
    parameters: Vec<String>,
    /// Short for --for n=LIST
    #[arg(long, group = "parameter", value_name = "LIST", conflicts_with_all = ["sets", "max_move"], allow_hyphen_values = true)]
    n: Option<String>,
    /// With --max-move, only the sets of K moves
    #[arg(long, conflicts_with_all = ["sets", "family"], value_name = "K", value_parser = number::integer, allow_hyphen_values = true)]
    size: Option<u64>,
    /// Periods of the nim-values, not of the outcomes (cold or hot)
    #[arg(long)]
    nim: bool,
    /// Keep the K longest periods
    #[arg(long, value_name = "K", value_parser = number::integer, allow_hyphen_values = true)]
    top: Option<u64>,
    /// Mark a set as unresolved if its period is not proved within N heaps [default: 1e9]
    #[arg(long, value_name = "N", value_parser = number::integer, allow_hyphen_values = true)]
    limit: Option<u64>,
    #[command(flatten)]
    shard: ShardOption,
    #[command(flatten)]
    play: PlayOption,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        let search = PeriodSearch::new().nim(self.nim).limit(self.limit.unwrap_or(DEFAULT_LIMIT));
        let mut scan = self.chosen_sets()?.search(search.play(self.play.or_normal())).on_note(note);
        if let Some(top) = self.top {
            scan = scan.top(top);
        }
        if let Some(shard) = self.shard.shard {
            let (task, part) = ScanTask::run(scan.shard(shard), &common.control())?;
            print_object(&shard.seal(&task, &part)?)?;
        } else {
            let rows = scan.start(&common.control())?;
            show(rows, common)?;
        }
        Ok(exit::DONE)
    }

    fn chosen_sets(&self) -> Result<PeriodScan> {
        if let Some(sets) = &self.family {
            let parameters =
                self.n.iter().map(|list| format!("n={list}")).chain(self.parameters.clone());
            return PeriodScan::parametric(sets, &Vec::from_iter(parameters));
        }
        match (&self.sets, self.max_move, self.size) {
            (Some(path), ..) if path.as_os_str() == "-" => {
                Ok(PeriodScan::stream(std::io::stdin(), "standard input"))
            }
            (Some(path), ..) => {
                PeriodScan::file(path).map_err(|error| error.advise("--sets - for standard input"))
            }
            (None, Some(largest), None) => PeriodScan::family(largest),
            (None, Some(largest), Some(size)) => PeriodScan::family_of_size(largest, size),
            (None, None, _) => unreachable!("the parser requires one of the three"),
        }
    }
}

pub fn merge(shards: ShardFiles, common: &Common) -> Result<u8> {
    show(ScanTask::join(shards)?, common).map(|()| exit::DONE)
}

fn show(mut rows: ScanRows, common: &Common) -> Result<()> {
    let write = if common.json { write_json } else { write_csv };
    stream(|out| write(&mut rows, out))?;
    if rows.unresolved() > 0 {
        note(format!(
            "{} of {} sets are unresolved within {} heaps, and may have longer periods; raise --limit",
            grouped(rows.unresolved()),
            grouped(rows.sets()),
            typed(rows.search.limit)
        ));
    }
    Ok(())
}
