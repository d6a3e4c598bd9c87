//! A file as a set of moves: the values of a b-file, or else every number of a list.

use super::decode::decode;
use super::pairs::{Cell, pairs};
use super::row::Layout;
use super::row::Row;
use super::scanner::each_row;
use super::{Note, Notes, prose};
use crate::input::number::MAX_LIST;
use crate::{Error, Result};

/// The moves in the file's order, at least one and none of them 0.
pub fn moves(bytes: &[u8]) -> Result<(Vec<u64>, Notes)> {
    let (found, notes) = match as_b_file(bytes) {
        Some(read) => read,
        None => as_list(bytes)?,
    };
    if let Some(line) = found.line_of_only_fall()
        && may_end_inside_a_number(&decode(bytes)?)
    {
        let fault = "the moves ascend until the last, which is lower and has no line break after it, \
                     so the file seems to be cut short";
        let keep = "end the line with a line break if that move is meant";
        return Err(Error::invalid(fault).on_line(line).advise("get the whole file").advise(keep));
    }
    found.finish(notes)
}

/// Whether nothing follows the last number of `text`, not even a line break.
fn may_end_inside_a_number(text: &str) -> bool {
    let last_line = text.rsplit(['\n', '\r']).next().unwrap_or_default();
    let numbers = prose::uncommented(last_line).unwrap_or_default();
    numbers.ends_with(|symbol: char| symbol.is_ascii_digit()) && last_line.ends_with(numbers)
}

/// `None` unless there are two lines or more, of two columns, the first of which counts up by 1.
fn as_b_file(bytes: &[u8]) -> Option<(FoundMoves, Notes)> {
    let mut found = FoundMoves::default();
    let mut last_index: Option<i64> = None;
    let mut rows = 0;
    let read = pairs(bytes, |pair| {
        if last_index.is_some_and(|last| last.checked_add(1) != Some(pair.index)) {
            return Err(Error::invalid("the indices are not consecutive"));
        }
        last_index = Some(pair.index);
        rows += 1;
        found.add(pair.line, pair.value);
        Ok(())
    });
    let mut notes = read.ok().filter(|_| rows > 1)?;
    notes.push(Note::new("read as a b-file: the moves are its second column"));
    Some((found, notes))
}

fn as_list(bytes: &[u8]) -> Result<(FoundMoves, Notes)> {
    let mut found = FoundMoves::default();
    let mut shape = ListShape::default();
    let mut notes = each_row(&decode(bytes)?, Layout::List, |row| {
        row.cells.iter().for_each(|&cell| found.add(row.line, cell));
        shape.add(row);
        Ok(())
    })?;
    if shape.rows > 2 && shape.blame.is_none() && !shape.first_column_skips {
        notes.push(Note::new(
            "the numbers count up by 1; if they are indices, the moves are missing",
        ));
    }
    shape.require_list()?;
    Ok((found, notes))
}

/// The moves so far, and what was left out.
#[derive(Default)]
struct FoundMoves {
    moves: Vec<u64>,
    /// The latest value, with its line.
    latest: Option<(Cell, usize)>,
    /// How many values were lower than the one before, and whether the latest was.
    falls: usize,
    ends_with_a_fall: bool,
    first_zero_line: Option<usize>,
    first_huge_line: Option<usize>,
    /// How many values were 2^64 or more.
    huge: usize,
    /// The first fault. It is held back, since a fault in the file's shape would explain more.
    fault: Option<Error>,
}

impl FoundMoves {
    fn add(&mut self, line: usize, cell: Cell) {
        if self.fault.is_some() {
            return;
        }
        self.ends_with_a_fall =
            self.latest.replace((cell, line)).is_some_and(|(before, _)| cell < before);
        self.falls += usize::from(self.ends_with_a_fall);
        match cell {
            Cell::Value(0) => self.first_zero_line = self.first_zero_line.or(Some(line)),
            Cell::Value(_) if self.moves.len() == MAX_LIST => {
                let error = Error::past_limit("the number of moves", MAX_LIST as u64);
                self.fault = Some(error.on_line(line).advise("give a shorter file"));
            }
            Cell::Value(value) => self.moves.push(value),
            Cell::Huge => {
                self.first_huge_line.get_or_insert(line);
                self.huge += 1;
            }
            Cell::Negative(_) => {
                let error = Error::invalid("a value is negative");
                self.fault = Some(error.on_line(line).advise("moves start at 1"));
            }
        }
    }

    /// The line of the last value, if that alone is lower than the one before it.
    fn line_of_only_fall(&self) -> Option<usize> {
        let (_, line) = self.latest?;
        (self.fault.is_none() && self.falls == 1 && self.ends_with_a_fall).then_some(line)
    }

    /// The moves, with what was left out added to `notes`.
    fn finish(self, mut notes: Notes) -> Result<(Vec<u64>, Notes)> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        if let Some(line) = self.first_zero_line {
            notes.push(Note::new("dropped 0, which is no move").on_line(line));
        }
        if let Some(line) = self.first_huge_line {
            let count = self.huge;
            let text = format!(
                "dropped this and any later value of 2^64 or more ({count} in all), which no bound reaches"
            );
            notes.push(Note::new(text).on_line(line));
        }
        if self.moves.is_empty() {
            let why: String = notes.iter().map(|note| format!(" ({note})")).collect();
            return Err(Error::invalid(format!("the set of moves is empty{why}"))
                .advise("give at least one number from 1 up"));
        }
        Ok((self.moves, notes))
    }
}

/// What tells a list that is wrapped over lines from a table, whose other columns are no moves.
#[derive(Default)]
struct ListShape {
    rows: usize,
    first_width: usize,
    bracketed: bool,
    /// How many rows end without a comma, and whether the latest is one of them.
    rows_without_comma: usize,
    latest_lacks_comma: bool,
    /// The first and last number of the latest row.
    latest: Option<(Cell, Cell)>,
    /// Whether any number is less than the one before it.
    descends: bool,
    /// Whether the first column ever fails to count up by 1, as a table's indices would.
    first_column_skips: bool,
    /// The error if this is no list, and whether it is of a row that is unlike those before it.
    blame: Option<(Error, bool)>,
}

impl ListShape {
    fn add(&mut self, row: &Row) {
        let (width, first) = (row.cells.len(), row.cells[0]);
        if let Some((first_before, last_before)) = self.latest {
            self.descends |= first < last_before;
            self.first_column_skips |= !counts_up(first_before, first);
        } else {
            (self.first_width, self.bracketed) = (width, row.bracketed);
        }
        if self.blame.as_ref().is_none_or(|(_, is_unlike)| !is_unlike) {
            self.blame = self.fault_of(row).or(self.blame.take());
        }
        self.rows += 1;
        self.latest_lacks_comma = !row.continued;
        self.rows_without_comma += usize::from(!row.continued);
        self.descends |= !row.cells.is_sorted();
        self.latest = Some((first, row.cells[width - 1]));
    }

    fn fault_of(&self, row: &Row) -> Option<(Error, bool)> {
        let one_column = "keep only the column of moves";
        let error = match (self.first_width, row.cells.len()) {
            (3.., _) if self.rows == 0 => row.error("is one row of a table").advise(one_column),
            (1, 2..) => row.ambiguous_separator(),
            (2, _) if self.rows == 0 => row.ambiguous_separator(),
            (2, 2) if self.first_column_skips => {
                let fault = "is ambiguous: there are two columns, but the first does not count up by 1 \
                             here, as a b-file's does";
                row.error(fault).advise("mend the index").advise(one_column)
            }
            (2, 1 | 3..) => (row.error("is ambiguous: the lines before it have two numbers each"))
                .advise("give an index and a value on every line")
                .advise("one number a line, in digits alone"),
            _ => return None,
        };
        Some((error, self.rows > 0))
    }

    fn require_list(self) -> Result<()> {
        let joined_by_commas = self.rows_without_comma == 1 && self.latest_lacks_comma;
        let wrapped =
            self.first_width > 2 && self.first_column_skips && (joined_by_commas || !self.descends);
        let is_list = self.rows <= 1 || self.bracketed || wrapped;
        self.blame.filter(|_| !is_list).map_or(Ok(()), |(error, _)| Err(error))
    }
}

fn counts_up(before: Cell, after: Cell) -> bool {
    matches!((before, after), (Cell::Value(a), Cell::Value(b)) if a.checked_add(1) == Some(b))
}
