//! A file as a set of numbers on each line. It is read as a stream, so it may have any length.

use super::Notes;
use super::cell::Cell;
use super::decode::{decoding, plain};
use super::row::Layout;
use super::row::Row;
use super::scanner::Scanner;
use crate::{Error, Result};
use std::io::{BufRead, BufReader, Read};

/// The longest line, in bytes.
const MAX_LINE: u64 = 1 << 24;

pub struct SetLines {
    stream: Box<dyn BufRead>,
    scanner: Scanner,
    /// Whole lines, of which the first `scanned` bytes are done.
    lines: String,
    scanned: usize,
    /// The bytes of text read so far, counted in UTF-8.
    pub bytes: u64,
}

impl SetLines {
    pub fn new(stream: impl Read + 'static) -> Self {
        Self {
            stream: Box::new(BufReader::new(decoding(stream))),
            scanner: Scanner::new(Layout::Sets),
            lines: String::new(),
            scanned: 0,
            bytes: 0,
        }
    }

    /// The next line that has numbers: its line number, and the numbers in their order.
    pub fn next_set(&mut self) -> Result<Option<(usize, Vec<u64>)>> {
        while self.scanned < self.lines.len() || self.refill()? {
            let mut row = Row::default();
            let rest = self.scanner.first_line(&self.lines[self.scanned..], &mut row)?;
            self.scanned = self.lines.len() - rest.len();
            if row.cells.is_empty() {
                continue;
            }
            let numbers = row.cells.iter().map(|cell| match *cell {
                Cell::Value(number) => Ok(number),
                Cell::Negative(_) => {
                    Err(row.error("has a negative number").advise("moves start at 1"))
                }
                Cell::Huge => {
                    Err(row.error("has too large a number").advise("moves must be under 2^64"))
                }
            });
            return Ok(Some((row.line, numbers.collect::<Result<_>>()?)));
        }
        Ok(None)
    }

    /// The notes since the last call.
    pub fn take_notes(&mut self) -> Notes {
        self.scanner.take_notes()
    }

    /// Replaces `lines` with the text up to the next line feed. False at the end of the stream.
    fn refill(&mut self) -> Result<bool> {
        self.lines.clear();
        let read = self.stream.by_ref().take(MAX_LINE + 1).read_line(&mut self.lines);
        let read = read.map_err(|error| Error::io("read it", error))? as u64;
        if read > MAX_LINE {
            return Err(Error::past_limit("the line's length in bytes", MAX_LINE)
                .on_line(self.scanner.lines_read + 1)
                .advise(format!("end each set with a line feed, within {} MiB", MAX_LINE >> 20)));
        }
        self.lines = plain(std::mem::take(&mut self.lines).into())?.into_owned();
        (self.scanned, self.bytes) = (0, self.bytes + read);
        Ok(read > 0)
    }
}
