//! `coldheap plot`.

use super::conditions::{ShareOptions, count_shard};
use super::output::print_object;
use super::picture::{FigureOptions, Picture};
use super::source::{Extent, ShardOption, Source};
use super::{Common, advice, exit};
use crate::Solver;
use crate::analysis::conditions::{Count, CountTask, Reach, Tally};
use crate::analysis::stats::Frequency;
use crate::answer::Need;
use crate::base::work::{Merge, ShardFiles, ShardTask};
use crate::input::number;
use crate::present::plot::{KnownTotals, MarkedFrequency, Plot, PlotKind, PlotOptions, Plotter};
use crate::present::plot::{heaps, shares};
use crate::{Error, Result};
use std::path::PathBuf;

/// Draw a plot as SVG, PDF or PNG, or write its points as CSV
///
/// The terms a(1), a(2), ... are the cold heaps after 0.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  coldheap plot ratio --to 1e9 -o sawtooth.svg
  coldheap plot count --game squares --to 2^24 --fit --title '' --size 600x400 -o count.pdf
  coldheap plot phase --to 1e8 -o phase.png
  coldheap plot share --where 'cold(h+6)' --among 'cold(h)' --to 1e9 -o share.svg
  coldheap plot heaps --width 610 --from 267,800,000 -o heaps.png
  coldheap plot residues --game squares --to 1e7 --modulus 5 -o mod5.csv")]
pub struct Arguments {
    /// What to plot
    #[arg(value_enum, ignore_case = true)]
    kind: PlotKind,
    /// The file to write: FILE.svg, FILE.pdf, FILE.png or FILE.csv
    #[arg(
        long,
        short,
        value_name = "FILE",
        required_unless_present = "shard",
        conflicts_with = "shard"
    )]
    output: Option<PathBuf>,
    /// For residues: one modulus shows its classes, several their deviations [default: the odd numbers from 3 to 99]
    #[arg(long, visible_alias = "modulus", value_name = "LIST")]
    moduli: Option<String>,
    /// For digits: up to three bases [default: 5,7]
    #[arg(long, value_name = "BASES")]
    digits: Option<String>,
    /// For digits: how many places, from the units up [default: 3]
    #[arg(long, value_name = "K")]
    places: Option<u32>,
    /// For phase: cycles per heap, as 0.19, 1/5 or '(3-sqrt(5))/4' [default: the strongest irrational-looking peak]
    #[arg(long, value_name = "F", value_parser = str::parse::<Frequency>, allow_hyphen_values = true)]
    frequency: Option<Frequency>,
    /// For count and nim: fit a power law, on log-log axes
    #[arg(long)]
    fit: bool,
    /// For ratio: where a(n)/n is a sawtooth, lay its last teeth on one another
    #[arg(long)]
    fold: bool,
    /// For heaps: how many stand in a row. Without --to there are up to 720 rows, and --nim colours them by nim-value
    #[arg(long, value_name = "W", value_parser = number::integer)]
    width: Option<u64>,
    #[command(flatten)]
    share: ShareOptions,
    #[command(flatten)]
    shard: ShardOption,
    #[command(flatten)]
    figure: FigureOptions,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    extent: Extent,
}

/// What `--json` says of a plot, besides its figure.
#[derive(serde::Serialize)]
struct PlotSubject<'a> {
    game: &'a str,
    from: u64,
    bound: u64,
    #[serde(flatten)]
    marked: MarkedFrequency,
}

impl Arguments {
    fn options(&self) -> Result<PlotOptions> {
        use PlotKind::{Count, Digits, Heaps, Nim, Phase, Ratio, Residues, Share};
        let [condition, among] = self.share.parsed()?;
        for (is_given, flag, owners) in [
            (self.moduli.is_some(), "--moduli", &[Residues][..]),
            (self.digits.is_some(), "--digits", &[Digits]),
            (self.places.is_some(), "--places", &[Digits]),
            (self.frequency.is_some(), "--frequency", &[Phase]),
            (self.fit, "--fit", &[Count, Nim]),
            (self.fold, "--fold", &[Ratio]),
            (self.width.is_some(), "--width", &[Heaps]),
            (condition.is_some(), "--where", &[Share]),
            (self.shard.shard.is_some(), "--shard", &[Share]),
        ] {
            if is_given && !owners.contains(&self.kind) {
                let commands = owners.iter().map(|owner| format!("`plot {}`", owner.name()));
                let fault = format!(
                    "{flag} belongs to {}",
                    crate::base::wording::joined(commands, " and ")
                );
                return Err(Error::invalid(fault).advise("leave it out"));
            }
        }
        let default = PlotOptions::default();
        let options = PlotOptions {
            moduli: self.moduli.as_deref().map_or(Ok(default.moduli), number::list)?,
            bases: self.digits.as_deref().map_or(Ok(default.bases), number::list)?,
            places: self.places.unwrap_or(default.places),
            frequency: self.frequency.clone(),
            fit: self.fit,
            fold: self.fold,
            condition,
            among,
            width: self.width,
            track: self.extent.nim.into(),
        };
        options.validate(self.kind).map(|()| options)
    }

    pub fn run(mut self, common: &Common) -> Result<u8> {
        let options = self.options()?;
        let picture = self
            .output
            .as_deref()
            .map(|path| Picture::new(path, &self.source.inputs()))
            .transpose()?;
        let solver = self.source.solver(common, None)?;
        if self.kind == PlotKind::Share {
            let reach = options.share_request(0..0).reach();
            let request = options.share_request(self.extent.to_try(&solver, &reach, common)?);
            if let Some(shard) = self.shard.shard {
                let (count, tallies) = count_shard(request, &solver, shard, common)?;
                return print_object(
                    &shard.seal(&ShareTask { count, figure: self.figure }, &tallies)?,
                )
                .map(|()| exit::DONE);
            }
            let count = request.count(&solver, &common.control())?;
            self.source.note_store_of(&solver, &reach);
            return save_share(
                &count,
                &self.figure,
                &picture.expect("only a shard has no file"),
                common,
            );
        }
        self.extent.nim |= self.kind.needs_nim_values();
        let picture = picture.expect("only a shard has no file");
        let (Plot { figure, marked }, heaps) = if self.kind == PlotKind::Heaps {
            let heaps = self.extent.heaps(self.last_pictured(&solver, common)?)?;
            let solution = self.source.noting_store(solver.to_heap(
                options.track,
                heaps.end - 1,
                &common.control(),
            )?);
            (heaps::heaps(&solution, &heaps, self.width, options.track)?.into(), heaps)
        } else {
            let (store, heaps) = self.source.range_from(common, &solver, &self.extent)?;
            let known = KnownTotals::default();
            let plotter = Plotter {
                store: &store,
                heaps: heaps.clone(),
                options: &options,
                known,
                phrase: &advice::remedy,
            };
            (plotter.plot(self.kind, &common.control())?, heaps)
        };
        let figure = self.figure.applied_to(figure);
        picture.save(&figure)?;
        let game = solver.game().name();
        let subject = PlotSubject { game, from: heaps.start, bound: heaps.end - 1, marked };
        picture.announce(&figure, &subject, common)?;
        Ok(exit::DONE)
    }

    /// Where a picture of heaps ends. One that is too large is refused before any solving.
    fn last_pictured(&self, solver: &Solver, common: &Common) -> Result<u64> {
        let Extent { from, to, terms, nim } = self.extent;
        let from = from.unwrap_or(0);
        let width = heaps::require_room(
            self.width,
            to.map_or(0, |to| to.saturating_add(1).saturating_sub(from)),
        )?;
        if self.figure.has_size() {
            return Err(Error::invalid("the heaps and their width give the picture its size")
                .advise("leave out --size"));
        }
        if to.or(terms).is_some() {
            return Ok(self.extent.to_try(solver, &Reach::default(), common)?.end - 1);
        }
        let stored = solver.find_or_solve_store(nim.into(), Need::AllStored, &common.resources());
        let stored =
            stored.ok().and_then(|store| store.bound_of(nim.into())).filter(|&bound| bound >= from);
        Ok(from.saturating_add(heaps::usual_heaps(width) - 1).min(stored.unwrap_or(u64::MAX)))
    }
}

/// What the shards of `plot share` have in common.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct ShareTask {
    count: CountTask,
    figure: FigureOptions,
}

impl ShardTask for ShareTask {
    const COMMAND: &str = "plot share";
    type Part = Vec<Tally>;
}

pub fn merge(shards: ShardFiles, picture: &Picture, common: &Common) -> Result<u8> {
    let (task, tallies) = shards.join::<ShareTask>(Merge::merge)?;
    save_share(&task.count.count(tallies), &task.figure, picture, common)
}

fn save_share(
    count: &Count,
    options: &FigureOptions,
    picture: &Picture,
    common: &Common,
) -> Result<u8> {
    let figure = options.applied_to(shares::share(count)?);
    picture.save(&figure)?;
    let subject = PlotSubject {
        game: &count.game,
        from: count.from,
        bound: count.bound,
        marked: MarkedFrequency::default(),
    };
    picture.announce(&figure, &subject, common).map(|()| exit::DONE)
}
