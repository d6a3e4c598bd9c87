//! Takes a file line by line, and tells the lines with numbers from titles and comments.
//!
//! Only a line before the first number can be a title. A word after that is an error, since it may
//! stand where a value is missing.

use super::row::{Layout, Row};
use super::words::{self, ListState};
use super::{Note, Notes, cell, prose};
use crate::base::wording;
use crate::{Error, Result};

/// How many titles get a note each. Any more are only counted.
pub const NOTED_TITLES: usize = 3;

/// Calls `visit` with each line that has numbers.
pub fn each_row<'a>(
    text: &'a str,
    layout: Layout,
    mut visit: impl FnMut(&Row<'a>) -> Result<()>,
) -> Result<Notes> {
    let mut scanner = Scanner::new(layout);
    let mut row = Row::default();
    let mut rest = text;
    while !rest.is_empty() {
        rest = scanner.first_line(rest, &mut row)?;
        if !row.cells.is_empty() {
            visit(&row)?;
        }
    }
    if let Some(line) = scanner.list.open_bracket {
        return Err(Error::invalid("the bracket is never closed")
            .on_line(line)
            .advise("check that the file is complete"));
    }
    Ok(scanner.take_notes())
}

pub struct Scanner {
    layout: Layout,
    pub lines_read: usize,
    list: ListState,
    /// The titles since the notes were last taken.
    titles: usize,
    notes: Notes,
}

impl Scanner {
    pub fn new(layout: Layout) -> Self {
        Self { layout, lines_read: 0, list: ListState::default(), titles: 0, notes: Notes::new() }
    }

    /// Reads the first line of `text` into `row`, and gives the text after it. A blank line, a
    /// comment or a title leaves the row without cells.
    #[inline]
    pub fn first_line<'a>(&mut self, text: &'a str, row: &mut Row<'a>) -> Result<&'a str> {
        self.lines_read += 1;
        row.line = self.lines_read;
        row.bracketed = self.list.open_bracket.is_some();
        row.continued = false;
        row.grouped = false;
        row.cold = None;
        // A number after the end of the list is an error, which the slow path reports.
        let plain_length =
            cell::plain_line(text.as_bytes(), &mut row.cells).filter(|_| self.list.end.is_none());
        let length = plain_length.or_else(|| text.bytes().position(|b| b == b'\n' || b == b'\r'));
        let (line, rest) = text.split_at(length.unwrap_or(text.len()));
        row.text = line;
        if plain_length.is_none() {
            row.cells.clear();
            self.read_any_line(row)?;
        }
        self.list.started |= !row.cells.is_empty();
        Ok(rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default())
    }

    /// The notes since the last call.
    pub fn take_notes(&mut self) -> Notes {
        let titles = std::mem::take(&mut self.titles);
        if titles > NOTED_TITLES {
            self.notes.push(Note::new(format!("skipped {titles} title lines in all")));
        }
        std::mem::take(&mut self.notes)
    }

    /// The slow path, for a line that is more than one or two plain numbers.
    fn read_any_line(&mut self, row: &mut Row) -> Result<()> {
        let text = prose::uncommented(row.text.trim_ascii()).ok_or_else(|| {
            row.error("has a spreadsheet error for a number").advise("mend that cell")
        })?;
        let is_one_list = self.layout == Layout::List;
        // PARI/GP prints a list again after it was typed.
        if is_one_list && self.list.started && row.text.starts_with('%') && text.contains('[') {
            self.notes.push(Note::new("skipped a list that follows the first").on_line(row.line));
            return Ok(());
        }
        let may_have_label = prose::is_title(text) && !(is_one_list && self.list.started);
        if !(may_have_label && self.try_labelled_list(text, row)) {
            if may_have_label && !self.list.started && !prose::is_spoiled_row(text, self.layout) {
                self.skip_title(text, row.line);
                return Ok(());
            }
            words::read_numbers(text, self.layout, &mut self.list, row, &mut self.notes)?;
        }
        if is_one_list {
            return Ok(());
        }
        self.list.end = None;
        if self.list.open_bracket.is_some() {
            Err(row.error("has a bracket that is not closed").advise("close it on the same line"))
        } else if row.bracketed && row.cells.is_empty() {
            Err(row.error("has empty brackets").advise("fill them").advise("remove the line"))
        } else {
            Ok(())
        }
    }

    /// Reads what looks like a title, if it starts a list: `array([1, 4`, `moves = [1, 4`, `A000290 ,0,1`.
    fn try_labelled_list(&mut self, text: &str, row: &mut Row) -> bool {
        let after_label = text.find(['=', ':']).map(|at| &text[at + 1..]);
        for candidate in
            [Some(text), after_label, prose::after_oeis_number(text)].into_iter().flatten()
        {
            let (mut list, mut notes) = (self.list, Notes::new());
            let read = words::read_numbers(candidate, self.layout, &mut list, row, &mut notes);
            if read.is_ok() && (row.bracketed || self.layout == Layout::List && row.cells.len() > 1)
            {
                self.list = list;
                self.notes.append(&mut notes);
                return true;
            }
            *row = Row { line: row.line, text: row.text, ..Row::default() };
        }
        false
    }

    fn skip_title(&mut self, text: &str, line: usize) {
        self.titles += 1;
        if self.titles <= NOTED_TITLES {
            let title = wording::excerpt(text);
            self.notes.push(Note::new(format!("skipped '{title}' as a title")).on_line(line));
        }
    }
}
