//! A file as an index and a value on each line, as in a b-file, or as values alone.

pub use super::cell::Cell;
use super::decode::decode;
use super::row::Layout;
use super::row::Row;
use super::scanner::each_row;
use super::{Note, Notes, prose};
use crate::{Error, Result};

/// One line of a b-file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    /// Counted from 1.
    pub line: usize,
    pub index: i64,
    pub value: Cell,
}

/// Calls `visit` with each pair, in the file's order. The indices need not be consecutive.
pub fn pairs(bytes: &[u8], mut visit: impl FnMut(Pair) -> Result<()>) -> Result<Notes> {
    let mut indexed = IndexedRows::default();
    let notes = each_row(&decode(bytes)?, Layout::List, |row| visit(indexed.pair(row)?))?;
    indexed.finish().map(|()| notes)
}

/// Like [`pairs`], but a file may have values alone instead, as one column or one flat list. They
/// are numbered from the file's [`stated_offset`] or else from `first_index`, and a note says so.
/// The first line of numbers sets the shape.
pub fn entries(
    bytes: &[u8],
    first_index: i64,
    mut visit: impl FnMut(Pair) -> Result<()>,
) -> Result<Notes> {
    let mut indexed = IndexedRows::default();
    let mut alone: Option<ValuesAlone> = None;
    let mut is_first = true;
    let text = decode(bytes)?;
    let first_index = stated_offset(&text).map_or(first_index, i64::from);
    let mut next_index = Some(first_index);
    let mut notes = each_row(&text, Layout::List, |row| {
        if std::mem::take(&mut is_first) && (row.cells.len() != 2 || row.bracketed) {
            alone = Some(ValuesAlone::starting_with(row));
        } else if let Some(alone) = &mut alone {
            alone.add(row)?;
        } else {
            return visit(indexed.pair(row)?);
        }
        for &value in &row.cells {
            let index = next_index.ok_or_else(|| index_too_large(row))?;
            next_index = index.checked_add(1);
            visit(Pair { line: row.line, index, value })?;
        }
        Ok(())
    })?;
    match alone {
        None => indexed.finish()?,
        Some(alone) => {
            alone.finish()?;
            let text = format!("the file has values alone; they are numbered from {first_index}");
            notes.push(Note::new(text));
        }
    }
    Ok(notes)
}

/// The offset of an entry in the OEIS's internal format, which has it in a line such as `%O A008586 0,2`.
pub fn stated_offset(text: &str) -> Option<u32> {
    let mut tagged = text.match_indices("%O A").map(|(at, _)| at);
    let start = tagged.find(|&at| at == 0 || text[..at].ends_with(['\n', '\r']))?;
    let offsets = prose::after_oeis_number(&text[start + "%O ".len()..])?.trim_start();
    offsets.split([',', '\n', '\r', ' ']).next()?.parse().ok()
}

fn index_too_large(row: &Row) -> Error {
    row.error("has too large an index").advise("it must be under 2^63")
}

/// Lines of an index and a value. Those like `1,500` are pairs only if some other line cannot be
/// a single number.
#[derive(Default)]
struct IndexedRows {
    /// The error for the first line, if that could be a single number.
    ambiguity: Option<Error>,
    has_clear_pair: bool,
}

impl IndexedRows {
    #[inline]
    fn pair(&mut self, row: &Row) -> Result<Pair> {
        let (&[index, value], false) = (&row.cells[..], row.bracketed) else {
            return Err(row
                .error("is not an index and a value")
                .advise("a b-file has both on each line"));
        };
        let index = match index {
            Cell::Value(index) => i64::try_from(index).ok(),
            Cell::Negative(index) => 0i64.checked_sub_unsigned(index),
            Cell::Huge => None,
        };
        let index = index.ok_or_else(|| index_too_large(row))?;
        self.has_clear_pair |= !row.grouped;
        if !self.has_clear_pair && self.ambiguity.is_none() {
            self.ambiguity = Some(row.ambiguous_separator());
        }
        Ok(Pair { line: row.line, index, value })
    }

    fn finish(self) -> Result<()> {
        self.ambiguity.filter(|_| !self.has_clear_pair).map_or(Ok(()), Err)
    }
}

/// Lines of values with no indices: a column, or a list that brackets or commas hold together.
struct ValuesAlone {
    first_line: usize,
    is_column: bool,
    /// Whether the latest line ends with a comma.
    continued: bool,
    /// The fault to report if the last line ends with a comma too, as every row of a table may.
    table_error: Option<Error>,
}

impl ValuesAlone {
    fn starting_with(row: &Row) -> Self {
        Self {
            first_line: row.line,
            is_column: row.cells.len() == 1 && !row.bracketed,
            continued: row.continued,
            table_error: None,
        }
    }

    /// Checks that a later line has the shape of the first.
    fn add(&mut self, row: &Row) -> Result<()> {
        let first = self.first_line;
        if self.is_column && row.cells.len() > 1 {
            return Err(row
                .error(format!("has several numbers, but line {first} has a value alone"))
                .advise("give an index on every line or on none, and no thousands separators"));
        }
        if !self.is_column && !row.bracketed {
            let misfit = row.error(format!("does not continue the list on line {first}")).advise(
                "give an index and a value on each line, one column of values, \
                 or one list whose lines are joined by commas",
            );
            if !self.continued {
                return Err(misfit);
            }
            self.table_error.get_or_insert(misfit);
        }
        self.continued = row.continued;
        Ok(())
    }

    fn finish(self) -> Result<()> {
        self.table_error.filter(|_| self.continued).map_or(Ok(()), Err)
    }
}
