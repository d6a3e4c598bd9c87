//! A figure as data: panels of traces on axes, or a raster of cells.
//!
//! What is here is what is drawn, point for point, so the CSV form holds exactly what the eye sees.

use super::axis::Axis;
pub use super::axis::Point;
use super::options::Size;
use super::raster::Raster;
use super::reduce::envelope;
use crate::Warning;
use crate::present::comparison::inert;
use serde::Serialize;

/// A line is thinned to the extremes of this many columns, about one for each pixel.
const LINE_COLUMNS: usize = 900;
/// Bars and dots are wider, and are thinned to this many columns.
const BAR_COLUMNS: usize = 450;
/// A sample of up to this many points is drawn as dots, which stand out, and a larger one as a cloud.
pub const FEW_DOTS: usize = 600;

#[derive(Clone, Debug)]
pub struct Figure {
    pub title: String,
    /// The line under the title, which names the game and the heaps.
    pub subject: String,
    /// What is shown and how it was thinned, in sentences.
    pub caption: String,
    pub warnings: Vec<Warning>,
    /// Whether the title and the subject are drawn.
    pub has_heading: bool,
    /// `None` for the usual one. A raster has no other.
    pub size: Option<Size>,
    pub(super) body: FigureBody,
}

#[derive(Clone, Debug)]
pub(super) enum FigureBody {
    /// From top to bottom.
    Panels(Vec<Panel>),
    Raster(Raster),
}

/// One pair of axes, and what is drawn on it.
#[derive(Clone, Debug)]
pub struct Panel {
    pub(super) x: Axis,
    pub(super) y: Axis,
    pub(super) traces: Vec<Trace>,
}

/// Points that are drawn alike, under one name in the legend.
#[derive(Clone, Debug)]
pub(super) struct Trace {
    pub name: String,
    pub mark: Mark,
    pub points: Vec<Point>,
}

/// How the points of a trace are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Line,
    /// A straight line between its points, without dots.
    Fit,
    /// Those of several traces stand side by side.
    Bars,
    Dots,
    /// Small dots, never thinned.
    Cloud,
    /// An upright line at each x; y means nothing.
    Uprights,
}

/// What a figure shows, without its points.
#[derive(Debug, Serialize)]
pub struct FigureSummary<'a> {
    title: &'a str,
    caption: &'a str,
    /// How many points or cells are drawn.
    points: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<Warning>,
}

/// A row of the CSV form of panels.
#[derive(Serialize)]
struct PointRow {
    panel: usize,
    series: String,
    // As text, since the csv crate would write 4.0 and 1e-7 for 4 and 0.0000001.
    x: String,
    y: Option<String>,
}

impl Figure {
    /// A figure of `panels`, from top to bottom.
    pub fn new(title: impl Into<String>, caption: String, panels: Vec<Panel>) -> Self {
        let body = FigureBody::Panels(panels);
        Self {
            title: title.into(),
            subject: String::new(),
            caption,
            warnings: Vec::new(),
            has_heading: true,
            size: None,
            body,
        }
    }

    pub fn of_raster(title: impl Into<String>, caption: String, raster: Raster) -> Self {
        Self { body: FigureBody::Raster(raster), ..Self::new(title, caption, Vec::new()) }
    }

    /// Names the `game` and the `heaps` that are shown, and adds the `warnings` that go with those.
    pub(super) fn about(mut self, game: &str, heaps: &str, warnings: Vec<Warning>) -> Self {
        self.subject = format!("game {}, {heaps}", crate::base::wording::excerpt(game));
        self.warnings.extend(warnings);
        for warning in &self.warnings {
            self.caption += &format!(" Warning: {warning}.");
        }
        self
    }

    pub fn with_subject(self, subject: String) -> Self {
        Self { subject, ..self }
    }

    /// With a `title` of the user's own, if there is one, and of `size`. An empty title leaves out the
    /// heading.
    pub fn restyled(mut self, title: Option<&str>, size: Option<Size>) -> Self {
        match title.map(str::trim) {
            None => {}
            Some("") => self.has_heading = false,
            Some(title) => self.title = title.replace(char::is_control, " "),
        }
        Self { size, ..self }
    }

    pub fn summary(&self) -> FigureSummary<'_> {
        let points = match &self.body {
            FigureBody::Panels(panels) => {
                panels.iter().flat_map(|panel| &panel.traces).map(|trace| trace.points.len()).sum()
            }
            FigureBody::Raster(raster) => raster.filled_cells().count(),
        };
        let Self { title, caption, warnings, .. } = self;
        FigureSummary { title, caption, points, warnings: warnings.clone() }
    }

    /// The plotted points, a row each.
    pub fn csv(&self) -> Vec<u8> {
        match &self.body {
            FigureBody::Panels(panels) => {
                let rows = (1..).zip(panels).flat_map(|(number, panel)| panel.csv_rows(number));
                csv_table(&["panel", "series", "x", "y"], rows)
            }
            FigureBody::Raster(raster) => csv_table(&["x", "y", "value"], raster.filled_cells()),
        }
    }
}

/// The header is given, so that a table without rows has one too.
fn csv_table(header: &[&str], mut rows: impl Iterator<Item = impl Serialize>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    writer
        .write_record(header)
        .and_then(|()| rows.try_for_each(|row| writer.serialize(row)))
        .expect("each row has the header's columns");
    writer.into_inner().expect("writing to memory does not fail")
}

impl Panel {
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, traces: Vec::new() }
    }

    /// Adds a trace, whose `points` ascend in x. Those that the axes cannot show are dropped, such
    /// as 0 on a logarithmic one, and the rest are thinned to what the eye can tell apart.
    pub fn with(mut self, name: &str, mark: Mark, points: impl IntoIterator<Item = Point>) -> Self {
        let can_show =
            |&(x, y): &Point| self.x.admits(x) && (mark == Mark::Uprights || self.y.admits(y));
        let points: Vec<Point> = points.into_iter().filter(can_show).collect();
        let points = match mark {
            Mark::Line => envelope(points, self.x.spacing, LINE_COLUMNS),
            Mark::Bars | Mark::Dots => envelope(points, self.x.spacing, BAR_COLUMNS),
            Mark::Fit | Mark::Cloud | Mark::Uprights => points,
        };
        if !points.is_empty() {
            self.traces.push(Trace { name: name.into(), mark, points });
        }
        self
    }

    fn csv_rows(&self, number: usize) -> impl Iterator<Item = PointRow> {
        self.traces.iter().flat_map(move |Trace { name, mark, points }| {
            points.iter().map(move |(x, y)| PointRow {
                panel: number,
                series: inert(name),
                x: x.to_string(),
                y: (*mark != Mark::Uprights).then(|| y.to_string()),
            })
        })
    }
}
