//! Text, lines, dots and boxes on any backend of plotters.
//!
//! Places are in pixels from the top left corner. The font is built in, so a PNG is the same on
//! every machine.

use super::figure::Point;
use crate::{Error, Result};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// Plotters takes integers, so it draws this many units to a pixel.
pub const UNITS_PER_PIXEL: u32 = 4;
/// The colour of text and axes.
pub const INK: RGBColor = RGBColor(34, 34, 34);
const DASH_GAP: f64 = 2.5;
const FONT: &str = "DejaVu Sans, Verdana, sans-serif";

pub struct Canvas<B: DrawingBackend> {
    area: DrawingArea<B, Shift>,
    strokes: Strokes,
}

/// How a line through several points is drawn.
#[derive(Clone, Copy)]
pub enum Strokes {
    OnePath,
    /// For a bitmap, where the mitred joints of a path would overshoot sharp peaks.
    Segments,
}

pub fn drawing_failed(error: impl std::fmt::Display) -> Error {
    Error::io("draw the plot", std::io::Error::other(error.to_string()))
        .advise("write its points to a .csv file instead")
}

/// Fails if the built-in font would draw a character of `text` as an empty box.
pub fn require_glyphs(text: &str) -> Result<()> {
    let face = ttf_parser::Face::parse(dejavu::sans::regular(), 0).map_err(drawing_failed)?;
    let Some(lacking) = text.chars().find(|&symbol| face.glyph_index(symbol).is_none()) else {
        return Ok(());
    };
    let fault = format!(
        "has {lacking} (U+{:04X}), which the font of PNG and PDF plots lacks",
        u32::from(lacking)
    );
    Err(Error::unreadable(text, fault)
        .advise("write the title or the label without it")
        .advise("save an SVG, whose viewer picks the font"))
}

/// A font of `size` pixels. A text's place is at half its height, and on its `side`.
pub fn font(size: f64, side: HPos) -> TextStyle<'static> {
    (FONT, units(size)).into_font().color(&INK).pos(Pos::new(side, VPos::Center))
}

fn units(pixels: f64) -> i32 {
    (pixels * f64::from(UNITS_PER_PIXEL)).round() as i32
}

fn in_units((x, y): Point) -> (i32, i32) {
    (units(x), units(y))
}

impl<B: DrawingBackend> Canvas<B> {
    /// A white canvas.
    pub fn new(backend: B, strokes: Strokes) -> Result<Self> {
        plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
            .map_err(|_| drawing_failed("the built-in font does not load"))?;
        let area = backend.into_drawing_area();
        area.fill(&WHITE).map_err(drawing_failed)?;
        Ok(Self { area, strokes })
    }

    pub fn finish(self) -> Result<()> {
        self.area.present().map_err(drawing_failed)
    }

    pub fn text(&self, text: &str, place: Point, style: &TextStyle) -> Result<()> {
        self.area.draw_text(text, style, in_units(place)).map_err(drawing_failed)
    }

    pub fn text_width(&self, text: &str, style: &TextStyle) -> Result<f64> {
        let (width, _) = self.area.estimate_text_size(text, style).map_err(drawing_failed)?;
        Ok(f64::from(width / UNITS_PER_PIXEL))
    }

    pub fn line(&self, points: &[Point], colour: RGBColor, width: f64) -> Result<()> {
        let style = colour.stroke_width(units(width) as u32);
        let mut points: Vec<_> = points.iter().copied().map(in_units).collect();
        points.dedup();
        let points_per_path = match self.strokes {
            Strokes::OnePath => points.len().max(2),
            Strokes::Segments => 2,
        };
        points.windows(points_per_path).try_for_each(|path| {
            self.area.draw(&PathElement::new(path, style)).map_err(drawing_failed)
        })
    }

    /// A line of dashes that are `dash` pixels long.
    pub fn dashed_line(
        &self,
        points: &[Point],
        colour: RGBColor,
        width: f64,
        dash: f64,
    ) -> Result<()> {
        // Plotters' own dashes have mitred joints, which overshoot sharp peaks in a bitmap.
        let (mut stretch, mut is_dash, mut length_left) = (points[..1].to_vec(), true, dash);
        for &[mut from, to] in points.array_windows() {
            let mut distance = (to.0 - from.0).hypot(to.1 - from.1);
            while distance > length_left {
                let share = length_left / distance;
                from = (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1));
                stretch.push(from);
                if is_dash {
                    self.line(&stretch, colour, width)?;
                }
                distance -= length_left;
                (stretch, is_dash) = (vec![from], !is_dash);
                length_left = if is_dash { dash } else { DASH_GAP };
            }
            stretch.push(to);
            length_left -= distance;
        }
        if is_dash { self.line(&stretch, colour, width) } else { Ok(()) }
    }

    /// Text that is centred on `place`, in a font of `size` or as much smaller as it takes to fit `width`.
    pub fn fitted_text(
        &self,
        text: &str,
        place: Point,
        size: f64,
        width: f64,
        colour: RGBColor,
    ) -> Result<()> {
        let natural = self.text_width(text, &font(size, HPos::Center))?;
        let size = size * (width / natural.max(1.0)).min(1.0);
        self.text(text, place, &font(size.max(1.0), HPos::Center).color(&colour))
    }

    pub fn dot(&self, centre: Point, radius: f64, colour: RGBColor) -> Result<()> {
        let circle = Circle::new(in_units(centre), units(radius), colour.filled());
        self.area.draw(&circle).map_err(drawing_failed)
    }

    /// A filled rectangle between two opposite corners.
    pub fn rectangle(&self, corners: [Point; 2], colour: RGBColor) -> Result<()> {
        let rectangle = Rectangle::new(corners.map(in_units), colour.filled());
        self.area.draw(&rectangle).map_err(drawing_failed)
    }
}
