//! `coldheap merge`.

use super::check::equidistribution;
use super::picture::Picture;
use super::{Common, compare, count, periods, plot, report, stats, verify};
use crate::analysis::claims::ConditionTask;
use crate::analysis::claims::EquidistributionTask;
use crate::analysis::stats::StatsTask;
use crate::answer::periods::ScanTask;
use crate::base::wording::excerpt;
use crate::base::work::{ShardFiles, ShardTask};
use crate::present::report::ReportTask;
use crate::{Error, Result};
use std::path::{Path, PathBuf};

/// Join the parts of a command that was spread over machines with --shard
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  coldheap stats --shard 0/2 > 0.json
  coldheap stats --shard 1/2 > 1.json
  coldheap merge 0.json 1.json")]
pub struct Arguments {
    /// The output of every part, in any order
    #[arg(required = true, value_name = "FILE.json")]
    files: Vec<PathBuf>,
    /// For a report, the page to write [default: standard output]; for `plot share` or `compare`, the plot
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// For a report: a folder for its verdicts, statistics and plots as files
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// For a report: where its store is now [default: where part 0 read it]
    #[arg(long, value_name = "DIR")]
    store: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        let shards = ShardFiles::read(&self.files)?;
        match shards.command() {
            ReportTask::COMMAND => {
                let path = self.output.as_deref().unwrap_or(Path::new("-"));
                let page = report::SavedPage::new(path, self.data.as_deref(), &self.files, common)?;
                report::merge(shards, &page, self.store.as_deref(), common)
            }
            _ if self.data.is_some() || self.store.is_some() => {
                Err(Error::invalid("--data and --store are for the shards of a report")
                    .advise("leave them out"))
            }
            plot::ShareTask::COMMAND => {
                let path = self.output.as_deref().ok_or_else(|| {
                    Error::invalid("these are the shards of a plot").advise("add -o FILE")
                })?;
                plot::merge(shards, &Picture::new(path, &self.files)?, common)
            }
            compare::Task::COMMAND => compare::merge(shards, self.output.as_deref(), common),
            _ if self.output.is_some() => {
                Err(Error::invalid("-o is for the shards of a report or a plot")
                    .advise("leave it out"))
            }
            count::Task::COMMAND => count::merge(shards, common),
            ConditionTask::COMMAND => super::check::claim::merge(shards, common),
            verify::VerifyTask::COMMAND => verify::merge(shards, common),
            StatsTask::COMMAND => stats::merge(shards, common),
            EquidistributionTask::COMMAND => equidistribution::merge(shards, common),
            ScanTask::COMMAND => periods::merge(shards, common),
            unknown => {
                let fault = format!(
                    "{} is a shard of the unknown command '{}'",
                    shards.name(),
                    excerpt(unknown)
                );
                Err(Error::invalid(fault).advise("merge it with the program that wrote it"))
            }
        }
    }
}
