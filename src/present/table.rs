//! A table of figures, to be shown as text, CSV or HTML.

use crate::base::wording::joined;
use std::fmt;

#[derive(Clone, Debug)]
pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new<H: ToString>(
        title: impl Into<String>,
        header: impl IntoIterator<Item = H>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let header = header.into_iter().map(|cell| cell.to_string()).collect();
        Self { title: title.into(), header, rows: rows.into_iter().collect() }
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        std::iter::once(&self.header).chain(&self.rows)
    }

    /// The characters in the longest cell of each column.
    pub fn column_widths(&self) -> Vec<usize> {
        let width = |column: usize| {
            self.lines()
                .filter_map(|line| Some(line.get(column)?.chars().count()))
                .max()
                .unwrap_or(0)
        };
        (0..self.header.len()).map(width).collect()
    }
}

/// The title, then columns aligned on the right.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths = self.column_widths();
        f.write_str(&self.title)?;
        for line in self.lines() {
            let cells = line.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}"));
            write!(f, "\n  {}", joined(cells, "  "))?;
        }
        Ok(())
    }
}
