//! A figure as an SVG, PDF or PNG file.

use super::canvas::{Canvas, Strokes, UNITS_PER_PIXEL, drawing_failed};
use super::draw::{RASTER_LEFT, RASTER_SIDE, RASTER_TOP};
use super::figure::{Figure, FigureBody};
use super::raster::Raster;
use crate::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{PreEscaped, html};
use plotters::prelude::{BitMapBackend, SVGBackend};

/// The bytes of a dot: red, green and blue.
const CHANNELS: usize = 3;
/// A PNG is drawn at twice this, and then halved to smooth its edges.
const DOTS_PER_PIXEL: u32 = UNITS_PER_PIXEL / 2;

/// The kinds of file that a plot can become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageFormat {
    /// Scalable, with the caption as its description.
    Svg,
    /// Scalable, with its font embedded.
    Pdf,
    /// Two dots to a pixel.
    Png,
    /// The plotted points, a row each.
    Csv,
}

impl ImageFormat {
    /// The format that the name of a file ends with.
    pub fn of_file(path: &std::path::Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Self::Svg),
            Some("pdf") => Ok(Self::Pdf),
            Some("png") => Ok(Self::Png),
            Some("csv") => Ok(Self::Csv),
            _ => {
                Err(crate::Error::invalid(format!("cannot tell the format of {}", path.display()))
                    .advise("end its name with .svg, .pdf, .png or .csv"))
            }
        }
    }
}

impl Figure {
    /// The contents of a file in `format`.
    pub fn encoded(&self, format: ImageFormat) -> Result<Vec<u8>> {
        match format {
            ImageFormat::Svg => self.svg().map(Vec::from),
            ImageFormat::Pdf => self.pdf(),
            ImageFormat::Png => self.png(),
            ImageFormat::Csv => Ok(self.csv()),
        }
    }

    /// The canvas's width and height, in the units of plotters.
    fn canvas_size(&self) -> (u32, u32) {
        let (width, height) = self.dimensions();
        (width * UNITS_PER_PIXEL, height * UNITS_PER_PIXEL)
    }

    /// An `svg` element, for a file or a page. The caption is its description, and is not drawn.
    pub fn svg(&self) -> Result<String> {
        let (width, height) = self.canvas_size();
        let mut drawn = String::new();
        let backend = SVGBackend::with_string(&mut drawn, (width, height));
        self.draw(Canvas::new(backend, Strokes::OnePath)?)?;
        let cells = match &self.body {
            FigureBody::Panels(_) => String::new(),
            FigureBody::Raster(raster) => image_element(raster)?,
        };
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width / UNITS_PER_PIXEL) height=(height / UNITS_PER_PIXEL)
                viewBox={ "0 0 " (width) " " (height) } role="img" stroke-linejoin="round"
                style="max-width:100%;height:auto" {
                title { (self.title) }
                desc { (self.caption) }
                (PreEscaped(shapes_of(&drawn)))
                (PreEscaped(cells))
            }
        };
        Ok(svg.into_string() + "\n")
    }

    /// One page of just the figure's size, with the font embedded. A pixel is a point, 1/72 of an inch.
    pub fn pdf(&self) -> Result<Vec<u8>> {
        self.require_glyphs()?;
        let mut options = svg2pdf::usvg::Options::default();
        options.fontdb_mut().load_font_data(dejavu::sans::regular().to_vec());
        let tree = svg2pdf::usvg::Tree::from_str(&self.svg()?, &options).map_err(drawing_failed)?;
        svg2pdf::to_pdf(&tree, Default::default(), Default::default()).map_err(drawing_failed)
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        self.require_glyphs()?;
        let (width, height) = self.canvas_size();
        let mut fine = RgbImage {
            width: width as usize,
            bytes: vec![0; CHANNELS * width as usize * height as usize],
        };
        let backend = BitMapBackend::with_buffer(&mut fine.bytes, (width, height));
        self.draw(Canvas::new(backend, Strokes::Segments)?)?;
        let mut picture = fine.halved();
        if let FigureBody::Raster(raster) = &self.body {
            let [left, top, side] = [RASTER_LEFT, RASTER_TOP, RASTER_SIDE]
                .map(|pixels| (pixels * DOTS_PER_PIXEL) as usize);
            picture.paste(&RgbImage { width: side, bytes: raster.picture(side) }, left, top);
        }
        picture.png()
    }
}

/// What is inside the `svg` element that plotters wrote, which has escaped its own text.
fn shapes_of(drawn: &str) -> String {
    let (_, inside) = drawn.split_once('>').expect("plotters opens an svg element");
    let (inside, _) = inside.rsplit_once("</svg>").expect("plotters closes its svg element");
    // Attributes at their defaults would double the size of a cloud of dots.
    inside.replace(r#" opacity="1""#, "").replace(r#" stroke="none" stroke-width="1""#, "")
}

/// The cells of a raster as an embedded PNG with a dot for each. It holds no text of the user's.
fn image_element(raster: &Raster) -> Result<String> {
    let [x, y, side] =
        [RASTER_LEFT, RASTER_TOP, RASTER_SIDE].map(|pixels| pixels * UNITS_PER_PIXEL);
    let picture = RgbImage { width: raster.side(), bytes: raster.picture(raster.side()) };
    let data = BASE64_STANDARD.encode(picture.png()?);
    Ok(format!(
        r#"<image x="{x}" y="{y}" width="{side}" height="{side}" style="image-rendering:pixelated" href="data:image/png;base64,{data}"/>"#
    ))
}

/// Rows of `width` dots, from the top.
struct RgbImage {
    width: usize,
    bytes: Vec<u8>,
}

impl RgbImage {
    fn row_bytes(&self) -> usize {
        CHANNELS * self.width
    }

    /// Each square of 2 by 2 dots averaged into one.
    fn halved(&self) -> Self {
        let mut bytes = Vec::with_capacity(self.bytes.len() / 4);
        for two_rows in self.bytes.chunks(2 * self.row_bytes()) {
            let (upper, lower) = two_rows.split_at(self.row_bytes());
            for (upper, lower) in upper.chunks(2 * CHANNELS).zip(lower.chunks(2 * CHANNELS)) {
                bytes.extend((0..CHANNELS).map(|left| {
                    let right = left + CHANNELS;
                    let square = [upper[left], upper[right], lower[left], lower[right]];
                    (square.into_iter().map(u16::from).sum::<u16>() / 4) as u8
                }));
            }
        }
        Self { width: self.width / 2, bytes }
    }

    fn paste(&mut self, patch: &Self, left: usize, top: usize) {
        let row_bytes = self.row_bytes();
        let rows = self.bytes.chunks_mut(row_bytes).skip(top);
        for (row, source) in rows.zip(patch.bytes.chunks(patch.row_bytes())) {
            row[CHANNELS * left..][..source.len()].copy_from_slice(source);
        }
    }

    fn png(&self) -> Result<Vec<u8>> {
        let height = self.bytes.len() / self.row_bytes();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().map_err(drawing_failed)?;
        writer
            .write_image_data(&self.bytes)
            .and_then(|()| writer.finish())
            .map_err(drawing_failed)?;
        Ok(file)
    }
}
