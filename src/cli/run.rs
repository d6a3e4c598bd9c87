//! `coldheap run`.

use super::info::print_overview;
use super::output::{fields, note, print, print_object, warn_of};
use super::progress::Meter;
use super::signals::Stop;
use super::source::Source;
use super::{Common, advice, exit};
use crate::base::wording::{self, bytes};
use crate::input::number;
use crate::present::store::game_lines;
use crate::{Ending, Estimate, Game, MAX_BOUND, Progress, Result, Run, Shard, Store};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Solve a game up to a bound, and keep the results in a folder, its store
///
/// Progress is saved at checkpoints. After Ctrl-C or a crash, the same command goes on from the last
/// one, and a higher --to extends the store.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  coldheap run --to 1e10\n  coldheap run --game squares --nim --to max --time-limit 8h\n  coldheap run --games games.txt --dir night --to max --time-limit 8h\n  coldheap run --family 'rec:1,1:a,b' --for a=1..4 --for b=a+1..9 --dir family --to 1e8"
)]
pub struct Arguments {
    /// The last heap to solve, or max for as far as the time and the disk allow [default: the highest that an earlier run asked for]
    #[arg(long, value_name = "N", value_parser = goal, allow_hyphen_values = true)]
    to: Option<Goal>,
    /// Find each heap's nim-value (Grundy value) too
    #[arg(long)]
    nim: bool,
    /// Time between checkpoints
    #[arg(long, value_name = "TIME", value_parser = number::duration, default_value = "60s")]
    checkpoint_every: Duration,
    /// Save and stop after this long, such as 8h; the exit code is 75 if --to was not reached
    #[arg(long, value_name = "TIME", value_parser = number::duration)]
    pub time_limit: Option<Duration>,
    /// Save and stop, with exit code 3, before the store passes this size
    #[arg(long, value_name = "SIZE", value_parser = number::size)]
    max_disk: Option<u64>,
    /// Print the disk, memory and time to expect, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Start even if the run is not expected to fit
    #[arg(long)]
    force: bool,
    /// Share the time among the games in this file: one a line, as in `pell = rec:2,1:1,2`
    #[arg(long, group = "batch", value_name = "FILE", conflicts_with_all = ["game", "name", "store", "dry_run"])]
    pub games: Option<PathBuf>,
    /// Run each game of a family: any --game with parameters in it, such as 'rec:1,1:a,b' or 'n^2+a'
    #[arg(long, group = "batch", value_name = "GAME", requires = "parameters", conflicts_with_all = ["game", "name", "store", "dry_run"])]
    pub family: Option<String>,
    /// The values of a parameter of --family, such as a=1..4; a later one may use an earlier, as in b=a+1..9
    #[arg(long = "for", value_name = "LETTER=LIST", requires = "family")]
    pub parameters: Vec<String>,
    /// The folder for the stores of --games or --family [default: the current one]
    #[arg(long, value_name = "DIR", requires = "batch")]
    pub dir: Option<PathBuf>,
    /// Run only every N-th of those games, from number I on, counting from 0
    #[arg(long, value_name = "I/N", value_parser = Shard::parse, requires = "batch")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    source: Source,
}

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Heap(u64),
    Max,
}

fn goal(text: &str) -> Result<Goal> {
    if text.trim().eq_ignore_ascii_case("max") {
        Ok(Goal::Max)
    } else {
        number::integer(text).map(Goal::Heap)
    }
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        let stop = Stop::on_signals()?;
        let (game, folder) = self.source.game_and_folder()?;
        let run = self.configured(&game, common, &stop);
        // A store that cannot be opened yet is either new, or the run will say what is wrong.
        let before = self.source.open(Some(&game)).ok();
        if self.dry_run {
            return print_estimate(&run.estimate(&folder)?, common).map(|()| exit::DONE);
        }
        let target = before.as_ref().and_then(|store| store.manifest().cold.target);
        let reach = if self.is_to_max() { Some(u64::MAX) } else { self.bound().max(target) };
        warn_of(&game.warnings(reach.unwrap_or(0)));
        let ending = self.carry_out(&run, &folder, common)?;
        drop(run);

        let store = self.source.open(Some(&game))?;
        Meter::new(common.quiet).log(format!("saved: heaps to {}", store.bound()));
        let bound_before =
            before.and_then(|store| if self.nim { store.nim_bound() } else { Some(store.bound()) });
        if let Some(bound) = self.bound().filter(|&bound| Some(bound) < bound_before) {
            note(format!(
                "the store already goes past {bound}; `coldheap info --to {bound}` gives the figures up to there"
            ));
        }
        let printed = print_overview(&store.overview(store.bound())?, common);
        // After a hang-up there is no terminal to print on.
        if ending != Ending::Stopped {
            printed?;
        }
        let store_flag = match folder == Game::fibonacci().store_name() {
            true => String::new(),
            false => format!(" --store {}", advice::path_word(&folder.to_string_lossy())),
        };
        let (why, code) = match ending {
            Ending::Finished if common.json => return Ok(exit::DONE),
            Ending::Finished => {
                return print(suggestions(&store, &store_flag)?).map(|()| exit::DONE);
            }
            Ending::OutOfTime if self.is_to_max() => ("the time limit ran out", exit::DONE),
            Ending::OutOfTime => ("the time limit ran out", exit::OUT_OF_TIME),
            Ending::OutOfDisk => ("the store has all the disk space that it may take", exit::DONE),
            Ending::Stopped => ("stopped by a signal", stop.exit_code()),
        };
        let to_max = match (self.is_to_max(), self.nim) {
            (false, _) => "",
            (true, false) => " --to max",
            (true, true) => " --nim --to max",
        };
        note(format!(
            "{why}; the checkpoint is saved, and `coldheap run{to_max}{store_flag}` goes on from it"
        ));
        Ok(code)
    }

    pub fn is_to_max(&self) -> bool {
        self.to == Some(Goal::Max)
    }

    fn bound(&self) -> Option<u64> {
        if let Some(Goal::Heap(bound)) = self.to { Some(bound) } else { None }
    }

    /// Checks that `run` fits, unless it is forced, and then makes it.
    pub fn carry_out(&self, run: &Run, folder: &Path, common: &Common) -> Result<Ending> {
        if !self.force {
            run.require_room(folder)?;
        }
        run.in_folder_watched(folder, log_checkpoints(run.game(), common))
    }

    pub fn configured(&self, game: &Game, common: &Common, stop: &Stop) -> Run {
        let control = common.control().stop_flag(stop.flag.clone());
        let mut run = Run::new(game.clone()).control(&control).engine(common.engine);
        run = run.nim(self.nim).checkpoint_every(self.checkpoint_every);
        run = match self.to {
            Some(Goal::Heap(bound)) => run.to(bound),
            Some(Goal::Max) => run.to_max(),
            None => run,
        };
        if let Some(limit) = self.time_limit {
            run = run.time_limit(limit);
        }
        if let Some(bytes) = self.max_disk {
            run = run.max_disk(bytes);
        }
        run
    }
}

/// A watcher that logs the start of each track, and each of its checkpoints.
fn log_checkpoints(game: &Game, common: &Common) -> impl FnMut(&Progress) {
    let meter = Meter::new(common.quiet);
    let mut last_saved = [None; 2];
    move |progress| {
        let Progress { activity: what, saved, total: target, .. } = *progress;
        match last_saved[progress.track() as usize].replace(saved) {
            None if target == MAX_BOUND => {
                meter.log(format!("{what} of {game}: from heap {saved} on"))
            }
            None => meter.log(format!("{what} of {game}: from heap {saved} toward {target}")),
            Some(last) if last != saved => meter.log(format!("checkpoint: {what} to {saved}")),
            Some(_) => {}
        }
    }
}

fn print_estimate(estimate: &Estimate, common: &Common) -> Result<()> {
    if common.json {
        return print_object(estimate);
    }
    let free =
        estimate.free_disk_bytes.map_or(String::new(), |free| format!(", {} free", bytes(free)));
    let (in_all, stored) = (bytes(estimate.estimated_store_bytes), bytes(estimate.stored_bytes));
    let time = wording::seconds(estimate.estimated_seconds);
    let mut lines = game_lines(&estimate.game, &estimate.name);
    lines.extend([
        ("target", wording::grouped(estimate.target)),
        ("disk", format!("about {in_all} in all ({stored} stored{free})")),
        ("memory", format!("up to {}", bytes(estimate.estimated_memory_bytes))),
        ("time", format!("roughly {time} on {} threads", common.threads())),
        ("more memory", what_memory_saves(estimate)),
        (
            "fits",
            estimate
                .shortage
                .as_ref()
                .map_or("yes".into(), |why| format!("no: {}", advice::message(why))),
        ),
    ]);
    print(fields(&lines))
}

fn what_memory_saves(estimate: &Estimate) -> String {
    let Estimate {
        estimated_seconds, seconds_with_ample_memory: least, ample_memory_bytes, ..
    } = *estimate;
    if least > 0.95 * estimated_seconds || estimated_seconds == 0.0 {
        return "would save next to nothing".into();
    }
    let [saved, least] = [estimated_seconds - least, least].map(wording::seconds);
    format!(
        "would save up to {saved}: roughly {least} with --memory {}G",
        ample_memory_bytes.div_ceil(1 << 30)
    )
}

fn suggestions(store: &Store, store_flag: &str) -> Result<String> {
    let terms = store.count(store.bound())?;
    let commands = [
        format!(
            "query term {}",
            wording::typed(terms.checked_ilog10().map_or(0, |power| 10u64.pow(power)))
        ),
        format!("export cold --terms {}", terms.min(1000)),
        match store.manifest().cold.target > Some(store.bound()) {
            true => "run".into(),
            false => {
                format!("run --to {}", wording::typed(store.bound().max(100).saturating_mul(10)))
            }
        },
    ];
    Ok(commands.iter().fold("\nTry next:".into(), |text, command| {
        format!("{text}\n  coldheap {command}{store_flag}")
    }))
}
