//! The layout of a figure, which every format shares.
//!
//! From the top: the title and the subject, then the panels or the raster, then a line for each
//! warning. All lengths are in pixels.

use super::axis::{Scale, Tick};
use super::canvas::Anchor::{End, Middle, Start};
use super::canvas::{Canvas, INK, Lettering};
use super::figure::{Figure, FigureBody, Mark, Panel, Point, Trace};
use super::options::Size;
use super::raster::DOTS_PER_PIXEL;
use super::raster::{Colour, Raster, WHITE};
use crate::base::wording;
use crate::{Error, Result, Warning};

const USUAL_WIDTH: u32 = 960;
const HEADING_HEIGHT: u32 = 62;
/// The room above the panels of a figure without a heading.
const TOP_MARGIN: u32 = 4;
const WARNING_HEIGHT: u32 = 26;
/// Above a panel's axes lies its legend, and below them the labels of its x axis.
const LEGEND_HEIGHT: f64 = 28.0;
const X_LABELS_HEIGHT: f64 = 56.0;
/// With those two, this leaves a y axis room for two labels.
const LEAST_PANEL_HEIGHT: f64 = 140.0;
/// What each further row of a legend takes, and about how many entries fit in one.
const LEGEND_ROW_HEIGHT: f64 = 20.0;
const ENTRIES_IN_A_ROW: usize = 5;
/// About the width of a character in the label of a tick, with its share of the space between labels.
const TICK_CHARACTER_WIDTH: f64 = 9.4;
/// Once the colours are used up, lines have dashes of these lengths.
const DASHES: [Option<f64>; 3] = [None, Some(8.0), Some(2.0)];

/// How many traces of a panel can be told apart.
pub const LINE_STYLES: usize = DASHES.len() * TRACE_COLOURS.len();

/// The least room to the left of a raster, and that for its legend and under it.
const RASTER_LEFT: f64 = 104.0;
const RASTER_RIGHT: u32 = 136;
const RASTER_BOTTOM: u32 = 58;

/// A line with no more points than this has a dot on each.
const MOST_DOTS_ON_A_LINE: usize = 40;
const WIDEST_BAR: f64 = 20.0;
/// The width of a trace's sample in the legend.
const SAMPLE_WIDTH: f64 = 19.0;
/// The y axis lies at least this far from the left edge.
const LEAST_LEFT: f64 = 92.0;
const RIGHT_MARGIN: f64 = 44.0;
const DOT_RADIUS: f64 = 2.75;
const CLOUD_DOT_RADIUS: f64 = 1.25;

const GREY: Colour = [150, 150, 150];
const GRID: Colour = [232, 232, 232];
const VERMILION: Colour = [213, 94, 0];
/// After Okabe and Ito, for readers who confuse colours.
const TRACE_COLOURS: [Colour; 8] = [
    [0, 114, 178],
    VERMILION,
    [0, 158, 115],
    [204, 121, 167],
    [230, 159, 0],
    [86, 180, 233],
    [0, 0, 0],
    [136, 34, 85],
];

/// The rectangle that two axes span.
#[derive(Clone, Copy)]
struct Frame {
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

/// A panel's scales, laid over its frame.
struct Projection {
    frame: Frame,
    x_scale: Scale,
    y_scale: Scale,
}

impl Frame {
    fn centre(self) -> Point {
        ((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }
}

impl Projection {
    fn x(&self, value: f64) -> f64 {
        self.frame.left + self.x_scale.place(value) * (self.frame.right - self.frame.left)
    }

    fn y(&self, value: f64) -> f64 {
        self.frame.bottom - self.y_scale.place(value) * (self.frame.bottom - self.frame.top)
    }

    /// As many as their labels have room for.
    fn x_ticks(&self) -> Vec<Tick> {
        let most = self.x_scale.ticks(12.0);
        let longest = most.iter().map(|tick| tick.label.chars().count()).fold(1, usize::max);
        let characters = (self.frame.right - self.frame.left) / TICK_CHARACTER_WIDTH;
        self.x_scale.ticks((characters / (longest + 1) as f64).clamp(2.0, 12.0))
    }
}

/// How one trace is drawn.
#[derive(Clone, Copy)]
struct Style {
    colour: Colour,
    dash: Option<f64>,
    /// Its place among the panel's traces of bars, and their number.
    bar: (usize, usize),
}

fn styles(traces: &[Trace]) -> Vec<Style> {
    let mut looks =
        DASHES.into_iter().flat_map(|dash| TRACE_COLOURS.map(|colour| (colour, dash))).cycle();
    let bars_among =
        |traces: &[Trace]| traces.iter().filter(|trace| trace.mark == Mark::Bars).count();
    let style = |(place, trace): (usize, &Trace)| {
        let (colour, dash) = if trace.mark == Mark::Uprights {
            (GREY, None)
        } else {
            looks.next().expect("they cycle")
        };
        Style { colour, dash, bar: (bars_among(&traces[..place]), bars_among(traces)) }
    };
    traces.iter().enumerate().map(style).collect()
}

impl Figure {
    /// The width and the height.
    pub(super) fn dimensions(&self) -> (u32, u32) {
        let body = match (&self.body, self.size) {
            (FigureBody::Panels(_), Some(Size { width, height })) => return (width, height),
            (FigureBody::Panels(panels), None) => {
                let traces = panels.iter().map(|panel| panel.traces.len()).max().unwrap_or(0);
                let legend = (traces / ENTRIES_IN_A_ROW) as u32 * LEGEND_ROW_HEIGHT as u32;
                match panels.len() as u32 {
                    1 => 470 + legend,
                    count if traces == LINE_STYLES => count * (400 + legend),
                    count => count * 310,
                }
            }
            (FigureBody::Raster(raster), _) => {
                let ([left, top], [width, height]) = (
                    self.corner_of(raster),
                    raster.dots().map(|dots| dots.div_ceil(DOTS_PER_PIXEL)),
                );
                // A low raster still has room for its legend.
                let bottom = top + (height + RASTER_BOTTOM).max(26 * raster.legend().len() as u32);
                return (
                    USUAL_WIDTH.max(left + width + RASTER_RIGHT),
                    bottom + self.warnings_height(),
                );
            }
        };
        (USUAL_WIDTH, self.heading_height() + body + self.warnings_height())
    }

    /// Where the cells of the figure's `raster` start, from the left and from the top.
    pub(super) fn corner_of(&self, raster: &Raster) -> [u32; 2] {
        let room = room_to_the_left(raster);
        let centred = USUAL_WIDTH.saturating_sub(raster.dots()[0] / DOTS_PER_PIXEL + 32) / 2;
        [centred.max(room as u32), self.heading_height() + 10]
    }

    fn heading_height(&self) -> u32 {
        if self.has_heading { HEADING_HEIGHT } else { TOP_MARGIN }
    }

    fn warnings_height(&self) -> u32 {
        self.warnings.len() as u32 * WARNING_HEIGHT
    }

    /// Fails if the font lacks a character of the texts that may be the user's.
    pub(super) fn require_glyphs(&self) -> Result<()> {
        let heading = [&self.title, &self.subject].into_iter().filter(|_| self.has_heading);
        let panels = if let FigureBody::Panels(panels) = &self.body { &panels[..] } else { &[] };
        let legends = panels.iter().flat_map(|panel| &panel.traces).map(|trace| &trace.name);
        heading.chain(legends).try_for_each(|text| super::canvas::require_glyphs(text))
    }

    /// Draws all but the cells of a raster, which each format puts in by itself.
    pub(super) fn draw(&self) -> Result<Canvas> {
        let (width, height) = self.dimensions();
        let body_bottom = f64::from(height.saturating_sub(self.warnings_height()));
        let width = f64::from(width);
        let mut canvas = Canvas::default();
        canvas.rectangle([(0.0, 0.0), (width, height.into())], WHITE);
        let mut centred = |text: &str, y, height, colour| {
            let lettering = Lettering { colour, ..Lettering::new(height, Middle) };
            canvas.text(text, (width / 2.0, y), lettering.fitting(text, 0.94 * width));
        };
        if self.has_heading {
            centred(&self.title, 24.0, 23.0, INK);
            centred(&self.subject, 48.0, 16.0, INK);
        }
        for (number, warning) in (0..).zip(&self.warnings) {
            let y = body_bottom + f64::from(number * WARNING_HEIGHT + WARNING_HEIGHT / 2);
            centred(&one_line(warning), y, 14.0, VERMILION);
        }
        match &self.body {
            FigureBody::Panels(panels) => {
                let body_top = f64::from(self.heading_height());
                let each = (body_bottom - body_top) / panels.len() as f64;
                if each < LEAST_PANEL_HEIGHT {
                    let lacking = (LEAST_PANEL_HEIGHT - each) * panels.len() as f64;
                    let least_height = height + lacking.round() as u32;
                    return Err(Error::invalid("the figure is too low for its panels")
                        .advise(format!("give a height of {least_height} or more")));
                }
                for (number, panel) in (0..).zip(panels) {
                    let top = body_top + f64::from(number) * each;
                    canvas.panel(panel, Frame { left: 0.0, right: width, top, bottom: top + each });
                }
            }
            FigureBody::Raster(raster) => {
                canvas.raster_surroundings(raster, self.corner_of(raster))
            }
        }
        Ok(canvas)
    }
}

/// What the labels and the name of a raster's y axis take.
fn room_to_the_left(raster: &Raster) -> f64 {
    let [_, y_ticks] = raster.ticks();
    y_ticks
        .iter()
        .map(|tick| Lettering::new(16.0, End).width_of(&tick.label) + 48.0)
        .fold(RASTER_LEFT, f64::max)
}

/// A warning in words that fit the figure's width.
fn one_line(warning: &Warning) -> String {
    match warning {
        Warning::PastLargestMove { largest_move } => format!(
            "Warning: past heap {}, the largest move listed, this may not hold for an infinite set that starts so.",
            wording::grouped(*largest_move)
        ),
        Warning::CoarseFrequency { places, places_needed } => {
            format!(
                "Warning: the frequency has {places} decimal places, and this range needs {places_needed} unless it is exact."
            )
        }
    }
}

impl Canvas {
    /// Draws a panel, with its legend and its labels, within `room`.
    fn panel(&mut self, panel: &Panel, room: Frame) {
        let all_points = panel.traces.iter().flat_map(|trace| &trace.points);
        let x_scale = panel.x.fit(all_points.map(|&(x, _)| x), 0.02);
        let with_heights = panel.traces.iter().filter(|trace| trace.mark != Mark::Uprights);
        let y_scale =
            panel.y.fit(with_heights.flat_map(|trace| &trace.points).map(|&(_, y)| y), 0.04);

        let styles = styles(&panel.traces);
        let bottom = room.bottom - X_LABELS_HEIGHT;
        let top = self.legend(&panel.traces, &styles, room).min(bottom - 1.0);

        // Long labels push the y axis to the right.
        let y_ticks = y_scale.ticks(((bottom - top) / 30.0).max(2.0));
        let mut left = LEAST_LEFT;
        for tick in &y_ticks {
            left = left.max(Lettering::new(16.0, End).width_of(&tick.label) + 44.0);
        }
        let frame = Frame { left, right: room.right - RIGHT_MARGIN, top, bottom };
        let projection = Projection { frame, x_scale, y_scale };

        if panel.traces.is_empty() {
            self.text(
                "nothing to plot in this range",
                frame.centre(),
                Lettering::new(16.0, Middle),
            );
        } else {
            self.grid(&projection, &y_ticks);
        }
        self.line(&[(left, top), (left, bottom), (frame.right, bottom)], INK, 1.0);
        self.axis_names([&panel.x.label, &panel.y.label], frame, (20.0, bottom + 39.0));
        panel
            .traces
            .iter()
            .zip(styles)
            .for_each(|(trace, style)| self.trace(trace, style, &projection))
    }

    /// Draws a sample and the name of each trace, in rows from the top of `room`. Gives where they end.
    fn legend(&mut self, traces: &[Trace], styles: &[Style], room: Frame) -> f64 {
        let text_style = Lettering::new(15.0, Start);
        let (mut x, mut y) = (LEAST_LEFT, room.top + LEGEND_HEIGHT / 2.0);
        for (trace, &style) in traces.iter().zip(styles) {
            let width = SAMPLE_WIDTH + 6.0 + text_style.width_of(&trace.name);
            if x > LEAST_LEFT && x + width > room.right - 10.0 {
                (x, y) = (LEAST_LEFT, y + LEGEND_ROW_HEIGHT);
            }
            self.sample(trace.mark, style, (x, y));
            self.text(&trace.name, (x + SAMPLE_WIDTH + 6.0, y), text_style);
            x += width + 20.0;
        }
        y + LEGEND_HEIGHT / 2.0
    }

    /// A faint line and a label for each tick.
    fn grid(&mut self, projection: &Projection, y_ticks: &[Tick]) {
        let Frame { left, right, top, bottom } = projection.frame;
        for Tick { value, label } in projection.x_ticks() {
            let x = projection.x(value);
            self.line(&[(x, top), (x, bottom)], GRID, 1.0);
            self.line(&[(x, bottom), (x, bottom + 4.0)], INK, 1.0);
            // A long label at the right end would be cut off.
            let lettering = Lettering::new(16.0, Middle);
            self.text(
                &label,
                (
                    x.min(right + RIGHT_MARGIN - 2.0 - lettering.width_of(&label) / 2.0),
                    bottom + 16.0,
                ),
                lettering,
            );
        }
        for Tick { value, label } in y_ticks {
            let y = projection.y(*value);
            self.line(&[(left, y), (right, y)], GRID, 1.0);
            self.text(label, (left - 8.0, y), Lettering::new(16.0, End));
        }
    }

    /// The name of the x axis goes at the height `below`, and that of the y axis `beside` it.
    fn axis_names(&mut self, [x_name, y_name]: [&str; 2], frame: Frame, (beside, below): Point) {
        let (x, y) = frame.centre();
        let lettering = Lettering::new(16.0, Middle);
        self.text(x_name, (x, below), lettering);
        let upright = Lettering { is_upright: true, ..lettering };
        self.text(y_name, (beside, y), upright.fitting(y_name, frame.bottom - frame.top + 40.0));
    }

    fn trace(&mut self, trace: &Trace, style: Style, projection: &Projection) {
        let colour = style.colour;
        let points: Vec<Point> =
            trace.points.iter().map(|&(x, y)| (projection.x(x), projection.y(y))).collect();
        match trace.mark {
            Mark::Line => {
                self.dashed_line(&points, colour, 1.5, style.dash);
                if points.len() <= MOST_DOTS_ON_A_LINE {
                    self.dots(&points, DOT_RADIUS, colour);
                }
            }
            Mark::Fit => self.line(&points, colour, 1.5),
            Mark::Dots => self.dots(&points, DOT_RADIUS, colour),
            Mark::Cloud => self.dots(&points, CLOUD_DOT_RADIUS, colour),
            Mark::Bars => {
                let (place, count) = (style.bar.0 as f64, style.bar.1 as f64);
                let closest = points
                    .windows(2)
                    .map(|two| two[1].0 - two[0].0)
                    .fold(WIDEST_BAR * count, f64::min);
                let width = (0.84 * closest / count).max(1.5);
                let floor = projection.y(0.0);
                points.iter().for_each(|&(x, y)| {
                    let left = x + width * (place - count / 2.0);
                    self.rectangle([(left, y), (left + width, floor)], colour)
                })
            }
            Mark::Uprights => {
                let Frame { top, bottom, .. } = projection.frame;
                points.iter().for_each(|&(x, _)| self.line(&[(x, top), (x, bottom)], colour, 0.75))
            }
        }
    }

    /// Draws the legend's sample of a mark, rightwards from `(x, y)`.
    fn sample(&mut self, mark: Mark, style: Style, (x, y): Point) {
        let (middle, across) = (x + SAMPLE_WIDTH / 2.0, [(x, y), (x + SAMPLE_WIDTH, y)]);
        match mark {
            Mark::Line | Mark::Fit => self.dashed_line(&across, style.colour, 2.0, style.dash),
            Mark::Bars => self.line(&across, style.colour, 9.0),
            Mark::Dots | Mark::Cloud => self.dots(&[(middle, y)], DOT_RADIUS, style.colour),
            Mark::Uprights => {
                self.line(&[(middle, y - 7.0), (middle, y + 7.0)], style.colour, 0.75)
            }
        }
    }

    /// The ticks, the border, the names of the axes and the legend of a raster.
    fn raster_surroundings(&mut self, raster: &Raster, corner: [u32; 2]) {
        let [left, top] = corner.map(f64::from);
        let [width, height] = raster.dots().map(|dots| f64::from(dots) / f64::from(DOTS_PER_PIXEL));
        let (right, bottom, [x_ticks, y_ticks]) = (left + width, top + height, raster.ticks());
        for Tick { value, label } in x_ticks {
            let x = left + value;
            self.line(&[(x, bottom), (x, bottom + 5.0)], INK, 1.0);
            self.text(&label, (x, bottom + 17.0), Lettering::new(16.0, Middle));
        }
        for Tick { value, label } in y_ticks {
            let y = top + value;
            self.line(&[(left - 5.0, y), (left, y)], INK, 1.0);
            self.text(&label, (left - 9.0, y), Lettering::new(16.0, End));
        }

        // The border lies just outside the cells, which would otherwise cover half of it.
        let [west, north, east, south] = [left - 0.5, top - 0.5, right + 0.5, bottom + 0.5];
        let border = [(west, north), (west, south), (east, south), (east, north), (west, north)];
        self.line(&border, INK, 1.0);
        self.axis_names(
            raster.labels,
            Frame { left, right, top, bottom },
            (left - room_to_the_left(raster) + 20.0, bottom + 40.0),
        );

        for (row, (label, colour)) in (0..).zip(raster.legend()) {
            let y = top + 12.0 + 26.0 * f64::from(row);
            self.rectangle([(right + 14.0, y - 11.0), (right + 36.0, y + 11.0)], GREY);
            self.rectangle([(right + 15.0, y - 10.0), (right + 35.0, y + 10.0)], colour);
            self.text(&label, (right + 42.0, y), Lettering::new(15.0, Start));
        }
    }
}
