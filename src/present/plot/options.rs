//! The kinds of plot, and what can be chosen for them.

use crate::analysis::stats::{
    Frequency, MAX_BASE, RowStarts, Zoom, default_moduli, validate_moduli,
};
use crate::base::error::{Remedy, Setting};
use crate::{Error, Result};

use crate::Track;
use crate::analysis::conditions::{Condition, CountRequest};
use std::ops::Range;

impl Setting {
    const WHERE: Self = Self::new("where", "the condition");
}

/// Each base takes a panel.
const MOST_BASES: usize = 3;
/// Each place takes a colour.
const MOST_PLACES: u32 = 8;

/// What a plot shows. It parses from its [name](PlotKind::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum PlotKind {
    /// a(n)/n against the heap
    Ratio,
    /// The number of terms against the heap
    Count,
    /// The share of the heaps that are cold
    Density,
    /// The share of the terms that are odd
    Odd,
    /// How often each gap occurs, and the record gaps
    Gaps,
    /// How evenly the terms fall in residue classes
    Residues,
    /// How evenly the digits fall in each place of the terms
    Digits,
    /// Each nim-value's count and first heap
    Nim,
    /// The nim-values against the heap, and their distribution
    Values,
    /// The Fourier spectrum of the cold heaps
    Spectrum,
    /// The terms times a frequency, mod 1
    Phase,
    /// Where the cold heaps repeat an earlier stretch, and at which distances
    Echo,
    /// The share of the heaps that meet a condition
    Share,
    /// The heaps themselves, a cell for each
    Heaps,
}

impl PlotKind {
    /// In the order of a report.
    pub(crate) const ALL: [Self; 14] = [
        Self::Ratio,
        Self::Count,
        Self::Density,
        Self::Odd,
        Self::Gaps,
        Self::Residues,
        Self::Digits,
        Self::Nim,
        Self::Values,
        Self::Spectrum,
        Self::Phase,
        Self::Echo,
        Self::Share,
        Self::Heaps,
    ];

    /// Such as `ratio`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ratio => "ratio",
            Self::Count => "count",
            Self::Values => "values",
            Self::Echo => "echo",
            Self::Share => "share",
            Self::Heaps => "heaps",
            Self::Density => "density",
            Self::Odd => "odd",
            Self::Gaps => "gaps",
            Self::Residues => "residues",
            Self::Digits => "digits",
            Self::Nim => "nim",
            Self::Spectrum => "spectrum",
            Self::Phase => "phase",
        }
    }

    /// Whether the store must hold nim-values for it.
    pub(crate) fn needs_nim_values(self) -> bool {
        matches!(self, Self::Nim | Self::Values)
    }
}

impl std::str::FromStr for PlotKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(text)).ok_or_else(|| {
            let names = crate::base::wording::joined(Self::ALL.map(Self::name), ", ");
            Error::unreadable(text, "is no kind of plot").advise(format!("give one of {names}"))
        })
    }
}

#[derive(Clone, Debug)]
pub struct PlotOptions {
    /// For [`PlotKind::Residues`]. One modulus shows its classes, several their deviations.
    pub moduli: Vec<u64>,
    /// For [`PlotKind::Digits`]: a panel for each base, and bars for each place.
    pub bases: Vec<u64>,
    pub places: u32,
    /// For [`PlotKind::Phase`], in cycles per heap. `None` finds one in the spectrum.
    pub frequency: Option<Frequency>,
    /// For [`PlotKind::Count`] and [`PlotKind::Nim`]: whether to fit a power law.
    pub fit: bool,
    /// For [`PlotKind::Ratio`]: whether to lay the teeth on one another.
    pub fold: bool,
    /// For [`PlotKind::Share`]: the heaps that count, and those that are tried.
    pub condition: Option<Condition>,
    pub among: Option<Condition>,
    /// For [`PlotKind::Heaps`]: the heaps in a row, and what their colours show.
    pub width: Option<u64>,
    pub track: Track,
}

impl Default for PlotOptions {
    fn default() -> Self {
        Self {
            moduli: default_moduli(),
            bases: vec![5, 7],
            places: 3,
            frequency: None,
            fit: false,
            fold: false,
            condition: None,
            among: None,
            width: None,
            track: Track::Cold,
        }
    }
}

impl PlotOptions {
    /// The count that a plot of a share draws. The options must be valid for one.
    pub fn share_request(&self, heaps: Range<u64>) -> CountRequest {
        let condition = self.condition.clone().expect("the options were validated");
        let starts = RowStarts(Zoom(&heaps).bins().into_iter().map(|bin| bin.end).collect());
        self.among
            .iter()
            .cloned()
            .fold(CountRequest::new(condition, heaps), CountRequest::among)
            .with_rows(starts)
    }

    pub fn validate(&self, kind: PlotKind) -> Result<()> {
        if kind == PlotKind::Share && self.condition.is_none() {
            let remedy = Remedy::Give("one", Setting::WHERE, "'cold(h) and cold(h+6)'");
            return Err(Error::invalid("a share needs a condition").advise(remedy));
        }
        validate_moduli(&self.moduli)?;
        if !(1..=MOST_BASES).contains(&self.bases.len())
            || self.bases.iter().any(|base| !(2..=MAX_BASE).contains(base))
        {
            let fault = format!("a plot shows 1 to {MOST_BASES} bases from 2 to {MAX_BASE}");
            let remedy = Remedy::Give("such bases", Setting::DIGIT_BASES, "5,7");
            return Err(Error::invalid(fault).advise(remedy));
        }
        if !(1..=MOST_PLACES).contains(&self.places) {
            return Err(Error::invalid(format!("a plot shows 1 to {MOST_PLACES} places"))
                .advise(Remedy::Give("such a number", Setting::DIGIT_PLACES, "3"))
                .advise(Remedy::instead("count more", "stats")));
        }
        Ok(())
    }
}

/// The size of a figure in pixels. It parses from `800x500`.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Size {
    pub(super) width: u32,
    pub(super) height: u32,
}

impl std::str::FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sides = text
            .split_once(['x', 'X', '×'])
            .map(|(width, height)| [width, height].map(|side| side.trim().parse()));
        match sides {
            Some([Ok(width @ 320..=2000), Ok(height @ 240..=2000)]) => Ok(Self { width, height }),
            _ => Err(Error::unreadable(text, "is no size of a figure")
                .advise("give pixels from 320x240 to 2000x2000")),
        }
    }
}
