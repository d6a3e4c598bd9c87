//! Coloured cells: a square board of positions `(x, y)`, or heaps in rows.
//!
//! A board with more positions on a side than a picture has dots is coarsened: with a `stride` of
//! 3, the cell at `(6, 9)` stands for x from 6 to 8 and y from 9 to 11.

use crate::base::wording;
use resvg::tiny_skia::{ColorU8, Pixmap};

use super::axis::{Axis, Tick};
use crate::Track;
use std::ops::Range;

/// Red, green and blue.
pub type Colour = [u8; 3];

/// Of a PNG.
pub const DOTS_PER_PIXEL: u32 = 2;
/// The most cells on a side: the dots that a PNG has there.
const MOST_CELLS: u64 = 1440;
/// The most dots on a side of a heap's cell.
const LARGEST_CELL: u64 = 48;
pub const WHITE: Colour = [255; 3];
const DARK_BLUE: Colour = [0, 62, 110];
const ORANGE: Colour = [255, 96, 64];
/// Five stops of the viridis scale (van der Walt and Smith), whose lightness rises evenly.
const VIRIDIS: [Colour; 5] =
    [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];

#[derive(Clone, Debug)]
pub struct Raster {
    /// The names of the x and the y axis.
    pub labels: [&'static str; 2],
    /// The positions on the side of a cell.
    pub stride: u64,
    layout: Layout,
    /// The numbers of columns and of rows.
    cells: [u64; 2],
    shading: Shading,
    /// Column by column.
    values: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
enum Layout {
    /// y goes upwards. Both x and y go to the bound.
    Board { bound: u64 },
    /// The rows go downwards, and the y of each is its first heap.
    Heaps { first: u64 },
}

/// What the value of a cell means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shading {
    /// How many of its positions are cold.
    ColdCount,
    /// The least nim-value of its positions, so that cold ones always show.
    LeastNimValue,
    /// 1 for an even cold heap, and 2 for an odd one.
    Parity,
}

impl Shading {
    /// The value of a cell in which nothing was put.
    fn blank(self) -> u32 {
        match self {
            Self::ColdCount | Self::Parity => 0,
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
        let (cells, layout) = ([bound / stride + 1; 2], Layout::Board { bound });
        Self {
            labels,
            stride,
            layout,
            cells,
            shading,
            values: vec![shading.blank(); (cells[0] * cells[1]) as usize],
        }
    }

    /// Blank rows for [`Raster::put_cold_heap`] or, on the nim track, [`Raster::put_value`].
    pub fn of_heaps(heaps: &Range<u64>, width: u64, track: Track) -> Self {
        let shading = if track == Track::Nim { Shading::LeastNimValue } else { Shading::Parity };
        let cells = [width, (heaps.end - heaps.start).div_ceil(width)];
        let (labels, layout) =
            (["place in the row", "first heap of the row"], Layout::Heaps { first: heaps.start });
        Self {
            labels,
            stride: 1,
            layout,
            cells,
            shading,
            values: vec![shading.blank(); (cells[0] * cells[1]) as usize],
        }
    }

    pub fn put_cold_heap(&mut self, position: (u64, u64), heap: u64) {
        debug_assert_eq!(self.shading, Shading::Parity);
        *self.cell(position) = 1 + heap as u32 % 2;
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
        debug_assert!(x / self.stride < self.cells[0] && y / self.stride < self.cells[1]);
        &mut self.values[(x / self.stride * self.cells[1] + y / self.stride) as usize]
    }

    /// The numbers of columns and of rows.
    pub(super) fn cells(&self) -> [u32; 2] {
        self.cells.map(|cells| cells as u32)
    }

    /// The width and the height of the cells in a PNG. Each heap gets as many dots as any other.
    pub(super) fn dots(&self) -> [u32; 2] {
        self.cells.map(|cells| match self.layout {
            Layout::Board { .. } => MOST_CELLS as u32,
            Layout::Heaps { .. } => (cells * (MOST_CELLS / cells).clamp(1, LARGEST_CELL)) as u32,
        })
    }

    /// The ticks of the x and of the y axis. Their values are in pixels from the left, and from the top.
    pub(super) fn ticks(&self) -> [Vec<Tick>; 2] {
        [0, 1].map(|axis| {
            let pixels = f64::from(self.dots()[axis]) / f64::from(DOTS_PER_PIXEL);
            let last = if let Layout::Board { bound } = self.layout {
                bound
            } else {
                self.cells[axis] - 1
            } as f64;
            let scale = Axis::linear("").whole().fit([0.0, last.max(1.0)], 0.0);
            let place = |Tick { value, label }| {
                let along = pixels * (value + 0.5) / (self.cells[axis] * self.stride) as f64;
                match (axis, self.layout) {
                    (0, _) => Tick { value: along, label },
                    (_, Layout::Board { .. }) => Tick { value: pixels - along, label },
                    (_, Layout::Heaps { .. }) => {
                        Tick { value: along, label: wording::grouped(self.y_of(value as u64)) }
                    }
                }
            };
            scale
                .ticks((pixels / 100.0).max(1.0))
                .into_iter()
                .filter(|tick| tick.value <= last)
                .map(place)
                .collect()
        })
    }

    fn y_of(&self, row: u64) -> u64 {
        match self.layout {
            Layout::Board { .. } => row * self.stride,
            Layout::Heaps { first } => first + row * self.cells[0],
        }
    }

    pub(super) fn filled_cells(&self) -> impl Iterator<Item = FilledCell> {
        let rows = self.cells[1];
        let cells = (0..).zip(&self.values).map(move |(index, &value)| FilledCell {
            x: index / rows * self.stride,
            y: self.y_of(index % rows),
            value,
        });
        cells.filter(|cell| cell.value != self.shading.blank())
    }

    /// The value at the top of the colour scale.
    fn largest(&self) -> u32 {
        let filled = self.values.iter().copied().filter(|&value| value != self.shading.blank());
        filled.fold(if self.shading == Shading::Parity { 2 } else { 1 }, u32::max)
    }

    fn colour(&self, value: u32, largest: u32) -> Colour {
        if value == self.shading.blank() {
            return WHITE;
        }
        let share = f64::from(value) / f64::from(largest);
        match self.shading {
            // The scale starts at 15%, so that even one cold position shows.
            Shading::ColdCount => blend(WHITE, DARK_BLUE, 0.15 + 0.85 * share),
            Shading::Parity => [DARK_BLUE, ORANGE][value as usize - 1],
            Shading::LeastNimValue if value == 0 => ORANGE,
            Shading::LeastNimValue => {
                let along = share * (VIRIDIS.len() - 1) as f64;
                let stop = (along as usize).min(VIRIDIS.len() - 2);
                blend(VIRIDIS[stop], VIRIDIS[stop + 1], along - stop as f64)
            }
        }
    }

    /// A picture of so many dots.
    pub(super) fn picture(&self, [width, height]: [u32; 2]) -> Pixmap {
        let (largest, [columns, rows]) = (self.largest(), self.cells);
        let row = |from_top: u32| {
            let y = if let Layout::Board { .. } = self.layout {
                height - 1 - from_top
            } else {
                from_top
            };
            let row = u64::from(y) * rows / u64::from(height);
            (0..width)
                .map(move |x| (u64::from(x) * columns / u64::from(width) * rows + row) as usize)
        };
        let mut picture = Pixmap::new(width, height).expect("a raster has a cell");
        for (dot, index) in picture.pixels_mut().iter_mut().zip((0..height).flat_map(row)) {
            let [red, green, blue] = self.colour(self.values[index], largest);
            *dot = ColorU8::from_rgba(red, green, blue, u8::MAX).premultiply();
        }
        picture
    }

    /// Up to 17 evenly spaced values, from the largest down: their labels and colours.
    pub(super) fn legend(&self) -> Vec<(String, Colour)> {
        let largest = self.largest();
        let mut values: Vec<u32> =
            (0..=16).rev().map(|step| (u64::from(largest) * step).div_ceil(16) as u32).collect();
        values.dedup();
        values.into_iter().map(|value| (self.label(value), self.colour(value, largest))).collect()
    }

    fn label(&self, value: u32) -> String {
        match self.shading {
            Shading::Parity => ["hot", "cold, even", "cold, odd"][value as usize].into(),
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
