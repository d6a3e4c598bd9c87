//! `coldheap plot`.

use super::picture::{FigureOptions, Picture};
use super::source::{Extent, Source};
use super::{Common, advice, exit};
use crate::analysis::stats::Frequency;
use crate::input::number;
use crate::present::plot::{KnownTotals, MarkedFrequency, Plot, PlotKind, PlotOptions, Plotter};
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
  coldheap plot residues --game squares --to 1e7 --modulus 5 -o mod5.csv")]
pub struct Arguments {
    /// What to plot
    #[arg(value_enum, ignore_case = true)]
    kind: PlotKind,
    /// The file to write: FILE.svg, FILE.pdf, FILE.png or FILE.csv
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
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
        use PlotKind::{Count, Digits, Nim, Phase, Ratio, Residues};
        for (is_given, flag, owners) in [
            (self.moduli.is_some(), "--moduli", &[Residues][..]),
            (self.digits.is_some(), "--digits", &[Digits]),
            (self.places.is_some(), "--places", &[Digits]),
            (self.frequency.is_some(), "--frequency", &[Phase]),
            (self.fit, "--fit", &[Count, Nim]),
            (self.fold, "--fold", &[Ratio]),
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
        };
        options.validate().map(|()| options)
    }

    pub fn run(mut self, common: &Common) -> Result<u8> {
        let options = self.options()?;
        let picture = Picture::new(&self.output, &self.source.inputs())?;
        self.extent.nim |= self.kind.needs_nim_values();
        let (store, heaps) = self.source.range(common, &self.extent)?;
        let plotter = Plotter {
            store: &store,
            heaps: heaps.clone(),
            options: &options,
            known: KnownTotals::default(),
            phrase: &advice::remedy,
        };
        let Plot { figure, marked } = plotter.plot(self.kind, &common.control())?;
        let figure = self.figure.applied_to(figure);
        picture.save(&figure)?;
        let game = store.game().name();
        let subject = PlotSubject { game, from: heaps.start, bound: heaps.end - 1, marked };
        picture.announce(&figure, &subject, common)?;
        Ok(exit::DONE)
    }
}
