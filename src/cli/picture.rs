//! A file that a figure goes into, in the format that its name ends with.

use super::Common;
use super::destination::Destination;
use super::output::answer;
use crate::Result;
use crate::present::plot::{Figure, FigureSummary, ImageFormat, Size};
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(clap::Args, Default, Serialize, serde::Deserialize)]
pub struct FigureOptions {
    /// A title of your own; '' leaves out the whole heading
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    title: Option<String>,
    /// The figure's size in pixels, or for a PDF in points, such as 640x400 [default: 960 wide]
    #[arg(long, value_name = "WxH", value_parser = str::parse::<Size>)]
    size: Option<Size>,
}

impl FigureOptions {
    pub fn has_size(&self) -> bool {
        self.size.is_some()
    }

    pub fn applied_to(&self, figure: Figure) -> Figure {
        figure.restyled(self.title.as_deref(), self.size)
    }
}

pub struct Picture<'a> {
    path: &'a Path,
    pub destination: Destination,
    format: ImageFormat,
}

/// What `--json` prints once a figure is saved.
#[derive(Serialize)]
struct SavedPicture<'a, About> {
    #[serde(flatten)]
    about: About,
    file: &'a str,
    #[serde(flatten)]
    figure: FigureSummary<'a>,
}

impl<'a> Picture<'a> {
    /// `inputs` are the files that the command reads.
    pub fn new(path: &'a Path, inputs: &[PathBuf]) -> Result<Self> {
        let format = ImageFormat::of_file(path)?;
        Ok(Self { path, destination: Destination::new(Some(path), inputs)?, format })
    }

    pub fn save(&self, figure: &Figure) -> Result<()> {
        self.destination.write_all(&figure.encoded(self.format)?)
    }

    /// Prints what the file shows. The JSON object starts with the fields of `about`.
    pub fn announce(&self, figure: &Figure, about: impl Serialize, common: &Common) -> Result<()> {
        let file = self.path.to_string_lossy();
        let saved = SavedPicture { about, file: &file, figure: figure.summary() };
        let prose = || format!("{file}: {}\n{}", figure.title, figure.caption);
        answer(common.json, &saved, prose, &figure.warnings)
    }
}
