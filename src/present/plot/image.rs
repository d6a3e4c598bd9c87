//! A figure as a file. It is drawn as an SVG, from which a PDF or a PNG is made.

use super::canvas::{FONT_FAMILY, UNITS_PER_PIXEL};
use super::figure::{Figure, FigureBody};
use super::raster::{DOTS_PER_PIXEL, Raster};
use crate::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, PreEscaped, html};
use resvg::tiny_skia::{Pixmap, PixmapPaint, Transform};
use resvg::usvg;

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
    #[doc(hidden)]
    pub fn of_file(path: &std::path::Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Self::Svg),
            Some("pdf") => Ok(Self::Pdf),
            Some("png") => Ok(Self::Png),
            Some("csv") => Ok(Self::Csv),
            _ => Err(Error::invalid(format!("cannot tell the format of {}", path.display()))
                .advise("end its name with .svg, .pdf, .png or .csv")),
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

    /// An `svg` element, for a file or a page. The caption is its description, and is not drawn.
    pub fn svg(&self) -> Result<String> {
        let (width, height) = self.dimensions();
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width * UNITS_PER_PIXEL) " " (height * UNITS_PER_PIXEL) } role="img"
                font-family=(FONT_FAMILY) stroke-linejoin="round" style="max-width:100%;height:auto" {
                title { (self.title) }
                desc { (self.caption) }
                (PreEscaped(self.draw()?.elements))
                @if let FigureBody::Raster(raster) = &self.body { (image_element(raster, self.corner_of(raster))?) }
            }
        };
        Ok(svg.into_string() + "\n")
    }

    /// The SVG as shapes, with its text in the built-in font.
    fn shapes(&self) -> Result<usvg::Tree> {
        self.require_glyphs()?;
        let mut options = usvg::Options::default();
        options.fontdb_mut().load_font_data(dejavu::sans::regular().to_vec());
        usvg::Tree::from_str(&self.svg()?, &options).map_err(drawing_failed)
    }

    /// One page of just the figure's size, with the font embedded. A pixel is a point, 1/72 of an inch.
    fn pdf(&self) -> Result<Vec<u8>> {
        svg2pdf::to_pdf(&self.shapes()?, Default::default(), Default::default())
            .map_err(drawing_failed)
    }

    fn png(&self) -> Result<Vec<u8>> {
        let (width, height) = self.dimensions();
        let mut picture = Pixmap::new(width * DOTS_PER_PIXEL, height * DOTS_PER_PIXEL)
            .expect("a figure's size is within its limits");
        let scale = Transform::from_scale(DOTS_PER_PIXEL as f32, DOTS_PER_PIXEL as f32);
        resvg::render(&self.shapes()?, scale, &mut picture.as_mut());
        // resvg is built without its decoders of pictures, so it leaves the cells of a raster out.
        if let FigureBody::Raster(raster) = &self.body {
            let [left, top] = self.corner_of(raster).map(|pixels| (pixels * DOTS_PER_PIXEL) as i32);
            let (cells, paint) = (raster.picture(raster.dots()), PixmapPaint::default());
            picture.draw_pixmap(left, top, cells.as_ref(), &paint, Transform::identity(), None);
        }
        png_of(&picture)
    }
}

/// The cells of a raster as an embedded PNG with a dot for each.
fn image_element(raster: &Raster, corner: [u32; 2]) -> Result<Markup> {
    let [x, y] = corner.map(|pixels| pixels * UNITS_PER_PIXEL);
    let [width, height] = raster.dots().map(|dots| dots * UNITS_PER_PIXEL / DOTS_PER_PIXEL);
    let png = png_of(&raster.picture(raster.cells()))?;
    Ok(html! {
        image x=(x) y=(y) width=(width) height=(height) preserveAspectRatio="none" style="image-rendering:pixelated"
            href={ "data:image/png;base64," (BASE64_STANDARD.encode(png)) } {}
    })
}

/// `Pixmap::encode_png` would make a file four times as large.
fn png_of(opaque: &Pixmap) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, opaque.width(), opaque.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Default);
    let dots = opaque.pixels().iter().flat_map(|dot| [dot.red(), dot.green(), dot.blue()]);
    let mut writer = encoder.write_header().map_err(drawing_failed)?;
    writer
        .write_image_data(&Vec::from_iter(dots))
        .and_then(|()| writer.finish())
        .map_err(drawing_failed)?;
    Ok(file)
}

fn drawing_failed(error: impl std::fmt::Display) -> Error {
    Error::io("draw the plot", std::io::Error::other(error.to_string()))
        .advise("write its points to a .csv file instead")
}
