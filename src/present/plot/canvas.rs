//! Text, lines, dots and boxes, as the elements of an SVG.
//!
//! Places are in pixels from the top left corner. The font is built in, so a PNG or a PDF is the same on
//! every machine.

use super::figure::Point;
use super::raster::Colour;
use crate::base::wording;
use crate::{Error, Result};
use maud::{Markup, html};
use std::sync::LazyLock;
use ttf_parser::Face;

/// Lengths are written as whole numbers of these, which keeps a cloud of dots short.
pub const UNITS_PER_PIXEL: u32 = 4;
/// The colour of text and axes.
pub const INK: Colour = [34, 34, 34];
pub const FONT_FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
/// The height of a line of text, over the size of its font.
const LINE_HEIGHT: f64 = 1.24;
const DASH_GAP: f64 = 2.5;

static FONT: LazyLock<Face> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the built-in font is sound"));

/// The elements so far, from back to front.
#[derive(Default)]
pub struct Canvas {
    pub elements: String,
}

/// How a text is set. Its place is at half its height.
#[derive(Clone, Copy)]
pub struct Lettering {
    /// Of a line, in pixels.
    pub height: f64,
    pub anchor: Anchor,
    pub colour: Colour,
    /// Whether it reads from the bottom up.
    pub is_upright: bool,
}

/// The part of a text that lies at its place.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

impl Lettering {
    pub fn new(height: f64, anchor: Anchor) -> Self {
        Self { height, anchor, colour: INK, is_upright: false }
    }

    /// The length of `text` in pixels. A character that the font lacks counts as a square.
    pub fn width_of(&self, text: &str) -> f64 {
        let square = FONT.units_per_em();
        let advance = |symbol| FONT.glyph_hor_advance(FONT.glyph_index(symbol)?);
        let sum: f64 = text.chars().map(|it| f64::from(advance(it).unwrap_or(square))).sum();
        sum / f64::from(square) * self.height / LINE_HEIGHT
    }

    /// The same lettering, or as much smaller as it takes for `text` to fit `width`.
    pub fn fitting(self, text: &str, width: f64) -> Self {
        let share = (width / self.width_of(text).max(1.0)).min(1.0);
        Self { height: (self.height * share).max(1.0), ..self }
    }
}

/// Fails if the built-in font would draw a character of `text` as an empty box.
pub fn require_glyphs(text: &str) -> Result<()> {
    let Some(lacking) = text.chars().find(|&symbol| FONT.glyph_index(symbol).is_none()) else {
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

fn units(pixels: f64) -> i32 {
    (pixels * f64::from(UNITS_PER_PIXEL)).round() as i32
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

impl Canvas {
    fn add(&mut self, element: Markup) {
        self.elements += &element.into_string();
        self.elements.push('\n');
    }

    pub fn text(&mut self, text: &str, (x, y): Point, lettering: Lettering) {
        let (x, y) = (units(x), units(y));
        let anchor = match lettering.anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        let turn = lettering.is_upright.then(|| format!("rotate(270, {x}, {y})"));
        self.add(html! {
            text x=(x) y=(y) dy="0.5ex" text-anchor=(anchor) fill=(hex(lettering.colour))
                font-size=(units(lettering.height / LINE_HEIGHT)) transform=[turn] { (text) }
        });
    }

    pub fn line(&mut self, points: &[Point], colour: Colour, width: f64) {
        self.dashed_line(points, colour, width, None);
    }

    /// A line whose dashes are `dash` pixels long, or a solid one.
    pub fn dashed_line(&mut self, points: &[Point], colour: Colour, width: f64, dash: Option<f64>) {
        let place = |&(x, y): &Point| format!("{},{}", units(x), units(y));
        let mut places: Vec<String> = points.iter().map(place).collect();
        places.dedup();
        let dashes = dash.map(|dash| format!("{} {}", units(dash), units(DASH_GAP)));
        self.add(html! {
            polyline fill="none" stroke=(hex(colour)) stroke-width=(units(width))
                stroke-dasharray=[dashes] points=(wording::joined(places, " ")) {}
        });
    }

    pub fn dots(&mut self, centres: &[Point], radius: f64, colour: Colour) {
        self.add(html! {
            g fill=(hex(colour)) {
                @for &(x, y) in centres { circle cx=(units(x)) cy=(units(y)) r=(units(radius)) {} }
            }
        });
    }

    /// A filled rectangle between two opposite corners.
    pub fn rectangle(&mut self, corners: [Point; 2], colour: Colour) {
        let [(x, y), (other_x, other_y)] = corners.map(|(x, y)| (units(x), units(y)));
        self.add(html! {
            rect x=(x.min(other_x)) y=(y.min(other_y)) width=(x.abs_diff(other_x))
                height=(y.abs_diff(other_y)) fill=(hex(colour)) {}
        });
    }
}
