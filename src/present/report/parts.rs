//! The parts that a report can have, and what it needs a front end to say of them.

use super::Recipe;
use crate::Game;
use crate::analysis::stats::{RowStarts, RowsBy};
use crate::base::error::Remedy;
use crate::present::plot::PlotKind;

/// Tells the reader of a report what to type. The library itself knows no commands.
pub trait FrontEnd {
    /// The command that takes `step` for the game and the heaps of `recipe`.
    fn command(&self, step: ReportStep, recipe: &Recipe) -> String;
    /// The short name of what writes a report's [data files](super::Report::data_files).
    fn data_writer(&self) -> &'static str;
    fn remedy(&self, remedy: &Remedy) -> String;
}

/// Something that a reader can do to make a report, or a part of it, again.
#[derive(Clone, Copy, Debug)]
pub enum ReportStep {
    /// Solve the game into a store.
    Solve,
    /// Print the digests.
    Digest,
    /// Write the whole page.
    Page,
    Check(ReportCheck),
    Statistics(ReportRows),
    Plot(PlotKind),
}

#[derive(Clone, Copy, Debug)]
pub enum ReportCheck {
    Plouffe,
    /// The period of the outcomes, sought within `limit` heaps.
    Period {
        limit: u64,
    },
    NimPeriod {
        limit: u64,
    },
    Density,
    /// Equidistribution for the default moduli.
    OddModuli,
    /// Equidistribution for [`ReportCheck::EVEN_MODULI`].
    EvenModuli,
    Recurrence,
}

/// A way in which a report cuts the heaps into rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportRows {
    Teeth,
    Decades,
}

impl ReportCheck {
    pub const EVEN_MODULI: [u64; 2] = [2, 4];

    /// What it is about, for saying that it was left out.
    pub(super) fn topic(self) -> &'static str {
        match self {
            Self::Plouffe => "Plouffe's generating function",
            Self::Period { .. } => "Period",
            Self::NimPeriod { .. } => "Period of the nim-values",
            Self::Density => "Density",
            Self::OddModuli => "Equidistribution, odd moduli",
            Self::EvenModuli => "Equidistribution modulo 2 and 4",
            Self::Recurrence => "Linear recurrence",
        }
    }

    /// Users' scripts read these files, so the names must stay whatever the page says.
    pub(super) fn file_name(self) -> &'static str {
        match self {
            Self::Plouffe => "plouffes-generating-function.json",
            Self::Period { .. } => "period.json",
            Self::NimPeriod { .. } => "period-of-the-nim-values.json",
            Self::Density => "density.json",
            Self::OddModuli => "equidistribution-odd-moduli.json",
            Self::EvenModuli => "equidistribution-modulo-2-and-4.json",
            Self::Recurrence => "linear-recurrence.json",
        }
    }
}

impl ReportRows {
    /// The game's natural rows, and then decades unless they are the same.
    pub(super) fn of(game: &Game) -> &'static [Self] {
        match RowsBy::of(game) == RowsBy::Teeth {
            true => &[Self::Teeth, Self::Decades],
            false => &[Self::Decades],
        }
    }

    pub(super) fn by(self) -> RowsBy {
        match self {
            Self::Teeth => RowsBy::Teeth,
            Self::Decades => RowsBy::DECADE,
        }
    }

    pub(super) fn starts(self) -> RowStarts {
        match self {
            Self::Teeth => RowStarts::teeth(),
            Self::Decades => RowStarts::decades(),
        }
    }

    /// What one row is called.
    pub(super) fn singular(self) -> &'static str {
        match self {
            Self::Teeth => "tooth",
            Self::Decades => "decade",
        }
    }

    pub(super) fn file_name(self) -> &'static str {
        match self {
            Self::Teeth => "stats-by-teeth.json",
            Self::Decades => "stats-by-decade.json",
        }
    }
}
