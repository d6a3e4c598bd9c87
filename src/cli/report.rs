//! `coldheap report`.

use super::advice::{self, shell_word};
use super::destination::Destination;
use super::output::{note, print_object, warn_of};
use super::source::{Extent, Source};
use super::{Common, exit};
use crate::Track;
use crate::base::error::Remedy;
use crate::base::wording::{self, joined, typed};
use crate::base::work::{Merge, ShardFiles};
use crate::present::report::{
    DataFile, FrontEnd, Recipe, Report, ReportCheck, ReportPart, ReportRows, ReportStep,
    ReportSummary, ReportTask,
};
use crate::{Error, Result, Shard, Store};
use std::path::{Path, PathBuf};

/// Write one self-contained HTML page of findings, verdicts, tables and plots
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  coldheap report --to 1e9 -o fibonacci.html
  coldheap report --game squares --to 1e6 --nim -o squares.html")]
pub struct Arguments {
    /// The page to write, or - for standard output
    #[arg(long, short, value_name = "FILE.html", required_unless_present = "shard")]
    output: Option<PathBuf>,
    /// Also write the verdicts and statistics as JSON, and the plots as SVG, into this folder
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// To spread the work over N machines: do only part I, counting from 0, and print it for `coldheap merge`
    #[arg(long, value_name = "I/N", value_parser = Shard::parse, conflicts_with_all = ["output", "data"], allow_hyphen_values = true)]
    shard: Option<Shard>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    extent: Extent,
}

/// What `--json` prints once the page is saved.
#[derive(serde::Serialize)]
struct SavedReport<'a> {
    #[serde(flatten)]
    summary: ReportSummary<'a>,
    file: &'a str,
    bytes: usize,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        let inputs = self.source.inputs();
        let page = self
            .output
            .as_deref()
            .map(|path| SavedPage::new(path, self.data.as_deref(), &inputs, common))
            .transpose()?;
        let (store, heaps) = self.source.range(common, &self.extent)?;
        let task = ReportTask::new(&store, &heaps)?;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        if self.shard.is_some() && store.folder().is_none() {
            return Err(Error::invalid(
                "the shards of a report are merged with the help of its store",
            )
            .advise(Remedy::MakeStore));
        }
        page.iter().try_for_each(SavedPage::make_data_folder)?;
        let part = task.part(&store, shard, &common.control())?;
        match page {
            Some(page) => page.write(&store, &task, &part, common),
            None => print_object(&shard.seal(&task, &part)?),
        }?;
        Ok(exit::DONE)
    }
}

/// Joins the shards of a report into `page`. `folder` has their store, if that has moved.
pub fn merge(
    shards: ShardFiles,
    page: &SavedPage,
    folder: Option<&Path>,
    common: &Common,
) -> Result<u8> {
    let (task, whole) = shards.join::<ReportTask>(Merge::merge)?;
    let folder = folder.or(whole.store.as_deref().map(Path::new)).unwrap_or(Path::new(""));
    let store =
        Store::open(folder).map_err(|error| error.advise("give the shards' store with --store"))?;
    task.require_store(&store)?;
    page.make_data_folder()?;
    page.write(&store, &task, &whole, common).map(|()| exit::DONE)
}

/// Where a report goes.
pub struct SavedPage<'a> {
    file: String,
    destination: Destination,
    data: Option<&'a Path>,
    /// The files that the command reads.
    inputs: &'a [PathBuf],
}

impl<'a> SavedPage<'a> {
    pub fn new(
        path: &Path,
        data: Option<&'a Path>,
        inputs: &'a [PathBuf],
        common: &Common,
    ) -> Result<Self> {
        let file = path.display().to_string();
        if file == "-" && common.json {
            return Err(
                Error::invalid("--json needs standard output").advise("give -o a file's name")
            );
        }
        let ending = path.extension().map(|ending| ending.to_ascii_lowercase());
        if ending.is_some_and(|ending| ending != "html" && ending != "htm") {
            let fault = format!("a report is HTML, and {file} is named as something else");
            return Err(Error::invalid(fault).advise("end the name with .html"));
        }
        Ok(Self { file, destination: Destination::new(Some(path), inputs)?, data, inputs })
    }

    fn make_data_folder(&self) -> Result<()> {
        let Some(folder) = self.data else { return Ok(()) };
        std::fs::create_dir_all(folder)
            .map_err(|error| Error::io(format!("create {}", folder.display()), error))
    }

    fn write(
        &self,
        store: &Store,
        task: &ReportTask,
        whole: &ReportPart,
        common: &Common,
    ) -> Result<()> {
        let report = Report::new(store, task, whole, &CommandLine, &common.control())?;
        let page = report.to_html();
        self.destination.write_all(page.as_bytes())?;
        if let Some(folder) = self.data {
            for DataFile { name, text } in report.data_files() {
                Destination::new(Some(&folder.join(name)), self.inputs)?
                    .write_all(text.as_bytes())?;
            }
        }
        warn_of(&report.warnings());
        if common.json {
            print_object(&SavedReport {
                summary: report.summary(),
                file: &self.file,
                bytes: page.len(),
            })?;
        } else if self.file != "-" {
            note(format!("wrote {} ({})", self.file, wording::bytes(page.len() as u64)));
        }
        Ok(())
    }
}

/// Gives a report the commands of this program.
pub struct CommandLine;

impl FrontEnd for CommandLine {
    fn command(&self, step: ReportStep, recipe: &Recipe) -> String {
        use ReportCheck::*;
        let request = &recipe.request;
        let label = recipe.label.iter().map(|label| format!(" --name={}", shell_word(label)));
        let game: String = [shell_word(recipe.game.typed())].into_iter().chain(label).collect();
        let of_game = |command: &str| format!("coldheap {command} --game {game}");
        let to_bound =
            |command: &str| format!("{} --to {}", of_game(command), typed(request.bound()));
        let over_range = |command: &str| match request.heaps.start {
            0 => to_bound(command),
            from => format!("{} --from {}", to_bound(command), typed(from)),
        };
        match step {
            ReportStep::Solve => {
                to_bound(if request.track == Track::Nim { "run --nim" } else { "run" })
            }
            ReportStep::Digest => to_bound("info"),
            ReportStep::Page => over_range("report -o report.html"),
            ReportStep::Check(Plouffe) => to_bound("check plouffe"),
            ReportStep::Check(Period { limit }) => {
                of_game(&format!("check period --limit {}", typed(limit)))
            }
            ReportStep::Check(NimPeriod { limit }) => {
                of_game(&format!("check period --nim --limit {}", typed(limit)))
            }
            ReportStep::Check(Density) => over_range("check density"),
            ReportStep::Check(OddModuli) => over_range("check equidistribution"),
            ReportStep::Check(EvenModuli) => {
                let moduli = joined(ReportCheck::EVEN_MODULI, ",");
                over_range(&format!("check equidistribution --moduli {moduli}"))
            }
            ReportStep::Check(Recurrence) => to_bound("check recurrence"),
            ReportStep::Statistics(rows) => {
                let mut command = String::from(match rows {
                    ReportRows::Teeth => "stats --by teeth",
                    ReportRows::Decades => "stats --by decade",
                });
                if !request.bases.is_empty() {
                    let bases = joined(&request.bases, ",");
                    command += &format!(" --digits {bases} --places {}", request.places);
                }
                over_range(&command)
            }
            ReportStep::Plot(kind) => over_range(&format!("plot {0} -o {0}.svg", kind.name())),
        }
    }

    fn data_writer(&self) -> &'static str {
        "report --data"
    }

    fn remedy(&self, remedy: &Remedy) -> String {
        advice::remedy(remedy)
    }
}
