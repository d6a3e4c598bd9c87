//! A table of counts and digests, as `results/` publishes them: a header, and a row for each bound.

use super::cell::{self, Cell, CellFault};
use super::decode::decode;
use super::prose::uncommented;
use super::scanner::NOTED_TITLES;
use super::{Note, Notes};
use crate::base::wording::{excerpt, joined};
use crate::input::number;
use crate::{Error, Result};

/// The columns that are read, in any order. A table needs the first, and one of the last two.
pub const COLUMNS: [&str; 5] = ["bound", "terms", "odd_terms", "digest", "nim_digest"];
const FIRST_DIGEST: usize = 3;

/// A cell for each of the [`COLUMNS`], in decimal or lower-case hexadecimal digits alone.
pub type Figures = [Option<String>; COLUMNS.len()];

#[derive(Debug)]
pub struct DigestRow {
    /// Counted from 1.
    pub line: usize,
    pub bound: u64,
    pub figures: Figures,
}

/// The rows of the table, by ascending bound.
pub fn rows(bytes: &[u8]) -> Result<(Vec<DigestRow>, Notes)> {
    let text = decode(bytes)?.replace("\r\n", "\n");
    // A comment, a Markdown fence or rule, and a spreadsheet's empty row have no cells.
    let mut lines = (1..).zip(text.split(['\n', '\r'])).filter(|(_, line)| {
        uncommented(line.trim()).is_none_or(|rest| rest.contains(char::is_alphanumeric))
    });
    let mut notes = Notes::new();
    let header = lines.find_map(|(line, text)| {
        let header = Header::of(text);
        let title =
            Note::new(format!("skipped '{}', which comes before the header", excerpt(text)));
        notes.extend((header.is_none() && notes.len() < NOTED_TITLES).then(|| title.on_line(line)));
        Some((line, header?))
    });
    let (line, header) = header.ok_or_else(|| {
        Error::invalid("no line is a header with the columns bound and digest")
            .advise(format!("start the table with the line {}", COLUMNS.join(",")))
    })?;

    let unread =
        header.names.iter().filter(|name| !name.is_empty() && !COLUMNS.contains(&name.as_str()));
    notes
        .extend(unread.map(|name| {
            Note::new(format!("skipped the column '{}'", excerpt(name))).on_line(line)
        }));
    let rows =
        lines.map(|(line, text)| header.row(line, text).map_err(|error| error.on_line(line)));
    let mut rows: Vec<DigestRow> = rows.collect::<Result<_>>()?;
    if rows.is_empty() {
        return Err(
            Error::invalid("the table has no rows").advise("check that the file is complete")
        );
    }
    rows.sort_by_key(|row| row.bound);
    Ok((rows, notes))
}

struct Header {
    separator: u8,
    /// In lower case, and with `_` for a space.
    names: Vec<String>,
}

impl Header {
    /// The header, if that is what the line `text` is.
    fn of(text: &str) -> Option<Self> {
        b",;\t|".iter().find_map(|&separator| {
            let name = |cell: &str| cell.to_lowercase().replace(' ', "_");
            let names: Vec<String> = cells(text, separator).iter().map(name).collect();
            let has = |column: &&str| names.iter().any(|name| name == column);
            let is_header = has(&COLUMNS[0]) && COLUMNS[FIRST_DIGEST..].iter().any(has);
            is_header.then_some(Self { separator, names })
        })
    }

    fn row(&self, line: usize, text: &str) -> Result<DigestRow> {
        let cells = cells(text, self.separator);
        if cells.iter().skip(self.names.len()).any(|cell| !cell.is_empty()) {
            return Err(Error::unreadable(text, "has more cells than the header")
                .advise("write numbers in digits alone"));
        }
        let mut figures = Figures::default();
        for (name, cell) in self.names.iter().zip(&cells).filter(|(_, cell)| !cell.is_empty()) {
            let Some(column) = COLUMNS.iter().position(|column| column == name) else { continue };
            let figure =
                if column < FIRST_DIGEST { count(cell)?.to_string() } else { digest(cell)? };
            if figures[column].replace(figure).is_some() {
                return Err(
                    Error::invalid(format!("two columns are called {name}")).advise("remove one")
                );
            }
        }
        // A row that was cut short must not pass for one that claims less.
        match &figures[0] {
            Some(bound) if figures[FIRST_DIGEST..].iter().any(Option::is_some) => {
                Ok(DigestRow { line, bound: count(bound)?, figures })
            }
            _ => Err(Error::unreadable(text, "lacks a bound or a digest")
                .advise(format!("give it the cells {}", joined(&self.names, ", ")))
                .advise("remove the line")),
        }
    }
}

fn cells(line: &str, separator: u8) -> csv::StringRecord {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator)
        .trim(csv::Trim::All)
        .from_reader(line.as_bytes());
    reader.records().next().transpose().expect("one line of text is a record").unwrap_or_default()
}

/// A number as a file or a person writes it, unless a spreadsheet may have rounded it.
fn count(text: &str) -> Result<u64> {
    match cell::parse(text) {
        Ok(Cell::Value(count)) => Ok(count),
        Ok(Cell::Negative(_) | Cell::Huge) | Err(CellFault::NotANumber) => number::integer(text),
        Err(fault) => Err(fault.error(text)),
    }
}

fn digest(text: &str) -> Result<String> {
    if text.len() != 32 || !text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(Error::unreadable(text, "is no digest, which has 32 hexadecimal digits")
            .advise(
                "check that the file is complete, and that a spreadsheet kept the cell as text",
            ));
    }
    Ok(text.to_ascii_lowercase())
}
