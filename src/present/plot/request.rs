//! Plots for programs: what to draw, and the drawing.

use super::{Figure, ImageFormat, KnownTotals, PlotKind, PlotOptions, Plotter, Size};
use crate::analysis::conditions::Condition;
use crate::base::error::Remedy;
use crate::{Control, Result, Store, Track};
use std::ops::RangeInclusive;

/// What to plot. A kind ignores the options of other kinds.
///
/// ```
/// use coldheap::plots::{ImageFormat, PlotKind, PlotRequest};
/// use coldheap::{Control, Game, Run};
///
/// let store = Run::new(Game::fibonacci()).to(10_000).in_memory()?;
/// let request = PlotRequest::new(PlotKind::Ratio, 0..=10_000).title("The sawtooth");
/// let drawing = request.draw(&store, &Control::new())?;
/// assert!(drawing.encoded(ImageFormat::Pdf)?.starts_with(b"%PDF"));
/// # Ok::<(), coldheap::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct PlotRequest {
    kind: PlotKind,
    heaps: RangeInclusive<u64>,
    options: PlotOptions,
    title: Option<String>,
    size: Option<Size>,
}

/// A finished plot.
#[derive(Clone, Debug)]
pub struct Drawing(Figure);

impl PlotRequest {
    /// A plot of `heaps`, with the default options.
    pub fn new(kind: PlotKind, heaps: RangeInclusive<u64>) -> Self {
        Self { kind, heaps, options: PlotOptions::default(), title: None, size: None }
    }

    /// The moduli of [`PlotKind::Residues`]. The default is the odd numbers from 3 to 99.
    pub fn moduli(mut self, moduli: impl IntoIterator<Item = u64>) -> Self {
        self.options.moduli = moduli.into_iter().collect();
        self
    }

    /// Up to three bases for [`PlotKind::Digits`]. The default is 5 and 7.
    pub fn bases(mut self, bases: impl IntoIterator<Item = u64>) -> Self {
        self.options.bases = bases.into_iter().collect();
        self
    }

    /// How many places [`PlotKind::Digits`] shows, from 1 to 8. The default is 3.
    pub fn places(mut self, places: u32) -> Self {
        self.options.places = places;
        self
    }

    /// The cycles per heap of [`PlotKind::Phase`], such as `0.19`, `1/5` or `(3-sqrt(5))/4`.
    pub fn frequency(mut self, frequency: &str) -> Result<Self> {
        self.options.frequency = Some(frequency.parse()?);
        Ok(self)
    }

    /// Whether [`PlotKind::Count`] and [`PlotKind::Nim`] fit a power law, on log-log axes.
    pub fn fit(mut self, fit: bool) -> Self {
        self.options.fit = fit;
        self
    }

    /// Whether [`PlotKind::Ratio`] lays the teeth of its sawtooth on one another.
    pub fn fold(mut self, fold: bool) -> Self {
        self.options.fold = fold;
        self
    }

    /// For [`PlotKind::Share`]: the share of the heaps that meet `condition`, of all or `among` those that
    /// meet another. The store must hold the heaps above the range that these read.
    pub fn share_of(mut self, condition: Condition, among: Option<Condition>) -> Self {
        (self.options.condition, self.options.among) = (Some(condition), among);
        self
    }

    /// For [`PlotKind::Heaps`]: the heaps in a row, and whether their colours show outcomes or nim-values.
    pub fn rows_of(mut self, width: u64, track: Track) -> Self {
        (self.options.width, self.options.track) = (Some(width), track);
        self
    }

    /// A title of one's own. An empty one leaves out the heading.
    pub fn title(self, title: &str) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// The size in pixels, from 320 by 240 to 2000 by 2000.
    pub fn size(self, width: u32, height: u32) -> Result<Self> {
        Ok(Self { size: Some(format!("{width}x{height}").parse()?), ..self })
    }

    /// Reads the heaps, in at most one pass.
    pub fn draw(&self, store: &Store, control: &Control) -> Result<Drawing> {
        let (first, last) = self.heaps.clone().into_inner();
        store.require(if self.kind.needs_nim_values() { Track::Nim } else { Track::Cold }, last)?;
        crate::analysis::stats::StatsRequest::up_to(last).starting_at(first).validate()?;
        let plotter = Plotter {
            store,
            heaps: first..last + 1,
            options: &self.options,
            known: KnownTotals::default(),
            phrase: &Remedy::to_string,
        };
        let figure = plotter.plot(self.kind, control)?.figure;
        Ok(Drawing(figure.restyled(self.title.as_deref(), self.size)))
    }
}

impl Drawing {
    /// The heading.
    pub fn title(&self) -> &str {
        &self.0.title
    }

    /// What is shown, in sentences, with any warnings.
    pub fn caption(&self) -> &str {
        &self.0.caption
    }

    /// The contents of a file in `format`.
    pub fn encoded(&self, format: ImageFormat) -> Result<Vec<u8>> {
        self.0.encoded(format)
    }
}
