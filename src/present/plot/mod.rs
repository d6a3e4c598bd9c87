//! Plots. Each kind describes a [`Figure`] as data, which one renderer draws as SVG, PDF or PNG.
//!
//! | files | job |
//! |---|---|
//! | `curves`, `shares`, `counts`, `growth`, `waves`, `echoes`, `heaps` | turn results into a figure, with a function for each [`PlotKind`] |
//! | `figure`, `axis`, `raster`, `reduce` | a figure as data, and its CSV form |
//! | `draw`, `canvas`, `image` | lay a figure out, and write it in each format |
//! | `options`, `request` | the kinds and their options; the public API |

pub(crate) mod axis;
mod canvas;
mod counts;
mod curves;
mod draw;
mod echoes;
pub(crate) mod figure;
mod growth;
pub(crate) mod heaps;
mod image;
mod options;
pub(crate) mod raster;
mod reduce;
mod request;
pub(crate) mod shares;
#[cfg(test)]
mod tests;
mod waves;

pub use figure::{Figure, FigureSummary};
pub use growth::comparison;
pub use image::ImageFormat;
pub use options::{PlotKind, PlotOptions, Size};
pub use request::{Drawing, PlotRequest};

use crate::Track;
use crate::analysis::stats::spectrum::Peak;
use crate::analysis::stats::{
    Bin, Measurements, Residues, StatsRequest, TermCounts, Zoom, measure_with_residues,
};
use crate::base::error::Remedy;
use crate::base::wording;
use crate::{Control, Result, Solver, Store};
use serde::Serialize;
use std::borrow::Cow;
use std::ops::Range;

/// Makes plots of some heaps of a store.
pub struct Plotter<'a> {
    pub store: &'a Store,
    pub heaps: Range<u64>,
    pub options: &'a PlotOptions,
    pub known: KnownTotals<'a>,
    /// Words a remedy that goes into a caption.
    pub phrase: &'a dyn Fn(&Remedy) -> String,
}

/// Totals for the heaps that are at hand already. Each saves a pass over the store.
#[derive(Clone, Copy, Default)]
pub struct KnownTotals<'a> {
    pub stats: Option<&'a Measurements>,
    /// For the moduli of the options, which must then ascend.
    pub residues: Option<&'a Residues>,
}

pub struct Plot {
    pub figure: Figure,
    pub marked: MarkedFrequency,
}

/// The frequency of a phase plot, or the one that a spectrum marks. Other plots have none.
#[derive(Debug, Default, Serialize)]
pub struct MarkedFrequency {
    /// In cycles per heap.
    frequency: Option<f64>,
    closed_form: Option<String>,
}

impl From<Figure> for Plot {
    fn from(figure: Figure) -> Self {
        Self { figure, marked: MarkedFrequency::default() }
    }
}

impl From<Peak> for MarkedFrequency {
    fn from(peak: Peak) -> Self {
        Self { frequency: Some(peak.frequency), closed_form: peak.closed_form }
    }
}

impl Plotter<'_> {
    pub fn plot(&self, kind: PlotKind, control: &Control) -> Result<Plot> {
        self.options.validate(kind)?;
        let Self { store, heaps, options, .. } = self;
        let stats = || self.stats_for(kind, control);
        let bins = || self.bins(control);
        let figure = match kind {
            PlotKind::Ratio if options.fold => curves::folded_ratio(store, heaps, bins)?,
            PlotKind::Count => growth::count(&TermCounts::among(store, heaps)?, heaps, options.fit),
            PlotKind::Nim if options.fit => growth::largest_nim_value(&*stats()?),
            PlotKind::Values => growth::values(store, heaps, &*stats()?)?,
            PlotKind::Echo => echoes::echo(store, heaps, control)?,
            PlotKind::Ratio => curves::ratio(store, heaps, &bins()?)?,
            PlotKind::Density => shares::density(store.game(), heaps, &bins()?),
            PlotKind::Odd => shares::odd(store.game(), heaps, &bins()?),
            PlotKind::Heaps => {
                return heaps::heaps(&(*store).clone().into(), heaps, options.width, options.track)
                    .map(Plot::from);
            }
            PlotKind::Share => {
                let count = options
                    .share_request(heaps.clone())
                    .count(&Solver::of_store((*store).clone()), control)?;
                return shares::share(&count).map(Plot::from);
            }
            PlotKind::Gaps => counts::gaps(&*stats()?, heaps),
            PlotKind::Residues => self.residues(control)?,
            PlotKind::Digits => counts::digits(&*stats()?, &options.bases),
            PlotKind::Nim => counts::nim(&*stats()?, heaps),
            // These two may show fewer heaps than were asked for.
            PlotKind::Spectrum => return waves::spectrum(self, control),
            PlotKind::Phase => return waves::phase(self, control),
        };
        Ok(self.labelled(figure, heaps).into())
    }

    /// The [bins](Zoom::bins) of the heaps. Those of a wide view are the ones that all statistics have.
    fn bins(&self, control: &Control) -> Result<Vec<Bin>> {
        let (heaps, zoom) = (&self.heaps, Zoom(&self.heaps));
        if !zoom.is_close() {
            return Ok(self.stats_for(PlotKind::Density, control)?.bins().to_vec());
        }
        let rows = measure_with_residues(
            self.store,
            &StatsRequest::over(heaps.clone()),
            &zoom.bins(),
            &[],
            heaps,
            control,
        )?;
        Ok(rows.iter().filter_map(|(row, _)| Bin::spanning(row.bins())).collect())
    }

    /// The totals that a plot of this kind draws: those at hand, unless they lack a part.
    fn stats_for(&self, kind: PlotKind, control: &Control) -> Result<Cow<'_, Measurements>> {
        let bases = if kind == PlotKind::Digits { self.options.bases.clone() } else { Vec::new() };
        let request = StatsRequest::over(self.heaps.clone())
            .nim(kind.needs_nim_values())
            .digits(bases, self.options.places);
        let suffices = |stats: &&Measurements| {
            (request.track == Track::Cold || !stats.classes.is_empty())
                && (request.bases.is_empty() || has_digits(stats, self.options))
        };
        if let Some(stats) = self.known.stats.filter(suffices) {
            return Ok(Cow::Borrowed(stats));
        }
        let rows = crate::analysis::stats::measure(self.store, &request, &self.heaps, control)?;
        Ok(Cow::Owned(Measurements::total(&rows)))
    }

    fn residues(&self, control: &Control) -> Result<Figure> {
        let mut moduli = self.options.moduli.clone();
        moduli.sort_unstable();
        moduli.dedup();
        if let Some(known) = self.known.residues {
            debug_assert_eq!(moduli, self.options.moduli);
            return Ok(counts::residues(&moduli, known));
        }
        let one_row = std::slice::from_ref(&self.heaps);
        let rows =
            crate::analysis::stats::residues(self.store, one_row, &self.heaps, &moduli, control)?;
        Ok(counts::residues(&moduli, &rows.concat()))
    }

    /// Names the game and the heaps that are `shown`, and adds the warnings that go with those.
    fn labelled(&self, figure: Figure, shown: &Range<u64>) -> Figure {
        let game = self.store.game();
        figure.about(game.names().shown(), &in_words(shown), game.warnings(shown.end - 1))
    }
}

/// Whether `stats` counts digits in just the bases and places of `options`.
fn has_digits(stats: &Measurements, options: &PlotOptions) -> bool {
    stats.digits.len() == options.bases.len()
        && stats.digits.iter().zip(&options.bases).all(|(places, &base)| {
            places.len() == options.places as usize && places[0].len() as u64 == base
        })
}

/// `0..1001` as "heaps 0 to 1,000".
fn in_words(heaps: &Range<u64>) -> String {
    let last = heaps.end.saturating_sub(1);
    format!("heaps {} to {}", wording::grouped(heaps.start), wording::grouped(last))
}
