//! A square board of positions `(x, y)` as coloured cells.
//!
//! A board with more positions on a side than a picture has dots is coarsened: with a `stride` of
//! 3, the cell at `(6, 9)` stands for x from 6 to 8 and y from 9 to 11.

use crate::base::wording;
use resvg::tiny_skia::{ColorU8, Pixmap};

/// Red, green and blue.
pub type Colour = [u8; 3];

/// The most cells on a side: the dots that a PNG has there.
const MOST_CELLS: u64 = 1440;
pub const WHITE: Colour = [255; 3];
const DARK_BLUE: Colour = [0, 62, 110];
const ORANGE: Colour = [255, 96, 64];
/// Five stops of the viridis scale (van der Walt and Smith), whose lightness rises evenly.
const VIRIDIS: [Colour; 5] =
    [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];

#[derive(Clone, Debug)]
pub struct Raster {
    /// The largest x and y.
    pub bound: u64,
    /// The names of the x and the y axis.
    pub labels: [&'static str; 2],
    /// The positions on the side of a cell.
    pub stride: u64,
    shading: Shading,
    /// Column by column, each from the bottom up.
    values: Vec<u32>,
}

/// What the value of a cell means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shading {
    /// How many of its positions are cold.
    ColdCount,
    /// The least nim-value of its positions, so that cold ones always show.
    LeastNimValue,
}

impl Shading {
    /// The value of a cell in which nothing was put.
    fn blank(self) -> u32 {
        match self {
            Self::ColdCount => 0,
            Self::LeastNimValue => u32::MAX,
        }
    }
}

/// A cell that is not blank, by its lowest position.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct FilledCell {
    pub x: u64,
    pub y: u64,
    pub value: u32,
}

impl Raster {
    /// A blank board for [`Raster::put_cold`].
    pub fn of_cold_positions(bound: u64, labels: [&'static str; 2]) -> Self {
        Self::blank(bound, labels, Shading::ColdCount)
    }

    /// A blank board for [`Raster::put_value`].
    pub fn of_nim_values(bound: u64, labels: [&'static str; 2]) -> Self {
        Self::blank(bound, labels, Shading::LeastNimValue)
    }

    fn blank(bound: u64, labels: [&'static str; 2], shading: Shading) -> Self {
        let stride = bound / MOST_CELLS + 1;
        let side = (bound / stride + 1) as usize;
        Self { bound, labels, stride, shading, values: vec![shading.blank(); side * side] }
    }

    pub fn put_cold(&mut self, position: (u64, u64)) {
        debug_assert_eq!(self.shading, Shading::ColdCount);
        *self.cell(position) += 1;
    }

    /// The value `u32::MAX` stands for none, and leaves the cell as it is.
    pub fn put_value(&mut self, position: (u64, u64), nim_value: u32) {
        debug_assert_eq!(self.shading, Shading::LeastNimValue);
        let cell = self.cell(position);
        *cell = nim_value.min(*cell);
    }

    fn cell(&mut self, (x, y): (u64, u64)) -> &mut u32 {
        debug_assert!(x <= self.bound && y <= self.bound);
        let index = (x / self.stride) as usize * self.side() + (y / self.stride) as usize;
        &mut self.values[index]
    }

    /// The cells on a side.
    pub(super) fn side(&self) -> usize {
        (self.bound / self.stride) as usize + 1
    }

    /// Where the middle of a heap lies along a side, from 0 to 1.
    pub(super) fn place(&self, heap: f64) -> f64 {
        (heap + 0.5) / (self.side() as u64 * self.stride) as f64
    }

    pub(super) fn filled_cells(&self) -> impl Iterator<Item = FilledCell> {
        let side = self.side() as u64;
        let cells = (0..).zip(&self.values).map(move |(index, &value)| FilledCell {
            x: index / side * self.stride,
            y: index % side * self.stride,
            value,
        });
        cells.filter(|cell| cell.value != self.shading.blank())
    }

    /// The value at the top of the colour scale.
    fn largest(&self) -> u32 {
        let filled = self.values.iter().copied().filter(|&value| value != self.shading.blank());
        filled.fold(1, u32::max)
    }

    fn colour(&self, value: u32, largest: u32) -> Colour {
        if value == self.shading.blank() {
            return WHITE;
        }
        let share = f64::from(value) / f64::from(largest);
        match self.shading {
            // The scale starts at 15%, so that even one cold position shows.
            Shading::ColdCount => blend(WHITE, DARK_BLUE, 0.15 + 0.85 * share),
            Shading::LeastNimValue if value == 0 => ORANGE,
            Shading::LeastNimValue => {
                let along = share * (VIRIDIS.len() - 1) as f64;
                let stop = (along as usize).min(VIRIDIS.len() - 2);
                blend(VIRIDIS[stop], VIRIDIS[stop + 1], along - stop as f64)
            }
        }
    }

    /// A picture with `dots` on a side.
    pub(super) fn picture(&self, dots: usize) -> Pixmap {
        let largest = self.largest();
        let cell_under = |dot: usize| dot * self.side() / dots;
        let row = |y| (0..dots).map(move |x| cell_under(x) * self.side() + cell_under(y));
        let mut picture = Pixmap::new(dots as u32, dots as u32).expect("a board has a cell");
        for (dot, index) in picture.pixels_mut().iter_mut().zip((0..dots).rev().flat_map(row)) {
            let [red, green, blue] = self.colour(self.values[index], largest);
            *dot = ColorU8::from_rgba(red, green, blue, u8::MAX).premultiply();
        }
        picture
    }

    /// Up to nine evenly spaced values, from the largest down: their labels and colours.
    pub(super) fn legend(&self) -> Vec<(String, Colour)> {
        let largest = self.largest();
        let mut values: Vec<u32> =
            (0..=8).rev().map(|step| (u64::from(largest) * step).div_ceil(8) as u32).collect();
        values.dedup();
        values.into_iter().map(|value| (self.label(value), self.colour(value, largest))).collect()
    }

    fn label(&self, value: u32) -> String {
        match self.shading {
            Shading::ColdCount if value == 0 => "hot".into(),
            Shading::ColdCount if self.stride == 1 => "cold".into(),
            Shading::ColdCount => format!("{value} cold"),
            Shading::LeastNimValue if value == 0 => "cold".into(),
            Shading::LeastNimValue => wording::grouped(value.into()),
        }
    }
}

/// The colour that lies the `share` of the way between two others.
fn blend(from: Colour, to: Colour, share: f64) -> Colour {
    std::array::from_fn(|channel| {
        (f64::from(from[channel]) * (1.0 - share) + f64::from(to[channel]) * share).round() as u8
    })
}
