//! Draws each plot that applies, as far as the page has room.

use super::{Gatherer, ReportStep};
use crate::Result;
use crate::Track;
use crate::analysis::stats::Residues;
use crate::present::plot::{KnownTotals, PlotKind, PlotOptions, Plotter};

/// The bytes that all the plots may take. With the limits in `html`, the page stays under 5 MB.
const PLOT_BYTES: usize = 3_500_000;

pub struct DrawnPlot {
    pub kind: PlotKind,
    pub title: String,
    pub caption: String,
    pub svg: String,
}

impl Gatherer<'_> {
    /// `residues` are the counts for the default moduli.
    pub(super) fn plots(&mut self, residues: &Residues) -> Result<Vec<DrawnPlot>> {
        let mut plots = Vec::new();
        if self.measured.total.terms() == 0 {
            self.left_out.push("The plots: there are no terms in the range.".into());
            return Ok(plots);
        }
        let mut bytes_left = PLOT_BYTES;
        for kind in PlotKind::ALL {
            if !self.has_measured_for(kind) {
                continue;
            }
            let title = format!("The {} plot", kind.name());
            let drawn = self.draw(kind, residues);
            let Some(plot) = self.if_possible(&title, drawn)? else { continue };
            if plot.svg.len() <= bytes_left {
                bytes_left -= plot.svg.len();
                plots.push(plot);
            } else {
                let command = self.front_end.command(ReportStep::Plot(kind), self.recipe);
                self.left_out
                    .push(format!("{title}: it is too large for the page; use `{command}`."));
            }
        }
        Ok(plots)
    }

    fn has_measured_for(&self, kind: PlotKind) -> bool {
        use PlotKind::*;
        match kind {
            Digits => !self.recipe.request.bases.is_empty(),
            Nim | Values => self.recipe.request.track == Track::Nim,
            Share | Heaps => false,
            Ratio | Count | Density | Odd | Gaps | Residues | Spectrum | Phase | Echo => true,
        }
    }

    fn draw(&self, kind: PlotKind, residues: &Residues) -> Result<DrawnPlot> {
        let plotter = Plotter {
            store: self.store,
            heaps: self.recipe.request.heaps.clone(),
            options: &PlotOptions::default(),
            known: KnownTotals { stats: Some(&self.measured.total), residues: Some(residues) },
            phrase: &|remedy| self.front_end.remedy(remedy),
        };
        let figure = plotter.plot(kind, self.control)?.figure;
        Ok(DrawnPlot { kind, svg: figure.svg()?, title: figure.title, caption: figure.caption })
    }
}
