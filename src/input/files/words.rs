//! Finds the numbers on one line, among its separators, quotes, brackets and Python's wrappers.

use super::cell::{self, Cell, CellFault};
use super::prose::is_separator;
use super::row::Layout;
use super::row::Row;
use super::{Note, Notes};
use crate::input::number::{self, MAX_LIST};
use crate::{Error, Result};

/// How far a list has come, which one line must tell the next.
#[derive(Clone, Copy, Default)]
pub struct ListState {
    /// Whether an earlier line had numbers.
    pub started: bool,
    /// The line of a bracket that is not closed yet.
    pub open_bracket: Option<usize>,
    pub end: Option<ListEnd>,
}

/// What ended a list, and on which line. No number may follow it.
#[derive(Clone, Copy)]
pub enum ListEnd {
    Bracket { line: usize },
    Dots { line: usize },
}

/// Adds the numbers in `text`, which is a part of `row`'s line, to the row.
pub fn read_numbers(
    text: &str,
    layout: Layout,
    list: &mut ListState,
    row: &mut Row,
    notes: &mut Notes,
) -> Result<()> {
    let gaps = Separators::default();
    LineReader { text, at: 0, layout, list, row, notes, gaps, previous: None }.read()
}

/// Whether Python, PARI/GP or a paper puts `word` before the bracket of a list.
fn makes_list(word: &str) -> bool {
    matches!(word, "array" | "np.array" | "set" | "frozenset" | "List" | "Set" | "Vecsmall" | "S")
}

/// True for the word `cold` and false for `hot`, in any letter case.
fn declares_cold(word: &str) -> Option<bool> {
    let cold = word.eq_ignore_ascii_case("cold");
    (cold || word.eq_ignore_ascii_case("hot")).then_some(cold)
}

struct LineReader<'a, 'row> {
    text: &'a str,
    /// The bytes of `text` that are read.
    at: usize,
    layout: Layout,
    list: &'a mut ListState,
    row: &'a mut Row<'row>,
    notes: &'a mut Notes,
    gaps: Separators,
    /// The latest number's word, and the byte after it.
    previous: Option<(&'a str, usize)>,
}

impl<'a> LineReader<'a, '_> {
    fn read(mut self) -> Result<()> {
        while let Some(&byte) = self.text.as_bytes().get(self.at) {
            if is_separator(byte) {
                self.separator(byte)?;
            } else {
                self.word()?;
            }
        }
        self.row.grouped = self.gaps.before_three_digits & COMMA != 0;
        if self.gaps.are_ambiguous() { Err(self.row.ambiguous_separator()) } else { Ok(()) }
    }

    fn separator(&mut self, byte: u8) -> Result<()> {
        self.at += 1;
        let line = self.row.line;
        match byte {
            b'[' | b'{' | b'(' => {
                let continues_list = self.layout == Layout::List && self.list.started;
                if continues_list || !self.row.cells.is_empty() {
                    let error = self.row.error("has a bracket after numbers");
                    return Err(error.advise("give one flat list"));
                }
                self.list.open_bracket = Some(line);
                self.row.bracketed = true;
            }
            b']' | b'}' | b')' => {
                self.list.open_bracket = None;
                self.list.end.get_or_insert(ListEnd::Bracket { line });
            }
            b',' => self.row.continued = true,
            _ => {}
        }
        Ok(())
    }

    fn word(&mut self) -> Result<()> {
        let start = self.at;
        let rest = &self.text[start..];
        self.at += match self.layout {
            Layout::List => rest.bytes().take_while(|&byte| !is_separator(byte)).count(),
            Layout::Sets | Layout::Positions => formula_length(rest),
        };
        let word = &self.text[start..self.at];
        if self.layout == Layout::Positions && self.take_outcome(word)? {
            return Ok(());
        }
        let Some(word) = self.unwrapped(word) else { return Ok(()) };
        if word.ends_with("...") {
            return self.dots(word.trim_end_matches('.'), start);
        }
        self.number(word, start)
    }

    /// Records `word` if it is `cold` or `hot`, which must follow the heaps and end the line.
    fn take_outcome(&mut self, word: &str) -> Result<bool> {
        let cold = declares_cold(word);
        if self.row.cold.is_some() || self.row.cells.is_empty() && cold.is_some() {
            return Err(self.row.not_a_position());
        }
        self.row.cold = cold;
        Ok(cold.is_some())
    }

    /// The number that the `word` just read stands for: the `4` of `np.int64(4)`, nothing for the
    /// `array` and the `dtype=…` of `array([1, 4], dtype=uint64)`, and else the word itself.
    fn unwrapped(&mut self, word: &'a str) -> Option<&'a str> {
        if self.list.end.is_some() && word.starts_with("dtype=") {
            self.at = self.text.len();
            return None;
        }
        let Some(arguments) = self.text[self.at..].strip_prefix('(') else { return Some(word) };
        if (word.starts_with("np.int") || word.starts_with("np.uint"))
            && let Some((inner, _)) = arguments.split_once(')')
        {
            self.at += inner.len() + "()".len();
            return Some(inner);
        }
        (!makes_list(word)).then_some(word)
    }

    /// Ends the list at `...`, after the number that may stand right before the dots.
    fn dots(&mut self, number: &'a str, start: usize) -> Result<()> {
        if self.layout != Layout::List {
            let error = self.row.error("has '...', which cannot be continued");
            return Err(error.advise("write out the numbers"));
        }
        self.number(number, start)?;
        if self.list.end.is_none() {
            let line = self.row.line;
            self.list.end = Some(ListEnd::Dots { line });
            let note = Note::new("'...' is not continued; only the numbers before it count");
            self.notes.push(note.on_line(line));
        }
        Ok(())
    }

    /// Adds the number, or the range of numbers, that `word` stands for. The gap before it ends at
    /// byte `start`.
    fn number(&mut self, word: &'a str, start: usize) -> Result<()> {
        if word.is_empty() {
            return Ok(());
        }
        let line = self.row.line;
        self.push_cells(word).map_err(|error| error.on_line(line))?;
        if let Some(end) = self.list.end {
            return Err(after_the_end(word, end).on_line(line));
        }
        // A list of moves may have a 0 besides, which is dropped.
        if self.row.cells.len() > MAX_LIST + 1 {
            return Err(Error::past_limit("the count of numbers", MAX_LIST as u64).on_line(line));
        }
        self.row.continued = false;
        if let Some((previous, previous_end)) = self.previous.replace((word, self.at)) {
            self.gaps.add(previous, &self.text[previous_end..start], word);
        }
        Ok(())
    }

    fn push_cells(&mut self, word: &str) -> Result<()> {
        match word.parse().map(Cell::Value).or_else(|_| cell::parse(word)) {
            Ok(cell) => self.row.cells.push(cell),
            Err(_) if word.contains(char::REPLACEMENT_CHARACTER) => {
                return Err(Error::unreadable(word.trim(), "has a byte that is not UTF-8")
                    .advise("remove it")
                    .advise("save the file as UTF-8"));
            }
            Err(CellFault::NotANumber) if self.may_be_formula(word) => {
                self.row.cells.extend(number::list(word)?.into_iter().map(Cell::Value));
            }
            Err(CellFault::NotANumber) if self.layout == Layout::Positions => {
                return Err(self.row.not_a_position());
            }
            Err(fault) => return Err(fault.error(word)),
        }
        Ok(())
    }

    /// Whether `word` may be a power such as `2^10-3` or, in a set, a range such as `1..6`.
    fn may_be_formula(&self, word: &str) -> bool {
        word.starts_with(|c: char| c.is_ascii_digit())
            && match self.layout {
                Layout::List => false,
                Layout::Sets => true,
                Layout::Positions => !word.contains(".."),
            }
    }
}

fn after_the_end(word: &str, end: ListEnd) -> Error {
    let (line, remedy) = match end {
        ListEnd::Bracket { line } => (line, "give one flat list"),
        ListEnd::Dots { line } => (line, "write out the numbers that '...' hides"),
    };
    Error::unreadable(word, format!("follows the end of the list on line {line}")).advise(remedy)
}

/// The length of the first word of `text`, with spaced operators joining it as in `2^10 - 3`.
fn formula_length(text: &str) -> usize {
    let mut end = 0;
    loop {
        end += text[end..].bytes().take_while(|&byte| !is_separator(byte)).count();
        let next = text[end..].trim_start_matches(' ');
        // The sign in `5 -3` belongs to the 3, so only a sign with a space after it joins.
        let joined = ["+", "-", "..", "..=", "^", "**"].iter().any(|it| text[..end].ends_with(it))
            || ["+ ", "- ", "..", "^", "**"].iter().any(|it| next.starts_with(it));
        if !joined || next.bytes().next().is_none_or(is_separator) {
            return end;
        }
        end = text.len() - next.len();
    }
}

/// The kinds of gap between two numbers, a bit for each. An apostrophe counts as a comma alone.
const COMMA: u8 = 1;
const SPACES: u8 = 2;
const COMMA_AND_SPACES: u8 = 4;
const OTHER: u8 = 8;

/// What stands between the numbers of a line, and whether it could be part of a number instead.
///
/// `1,500,700` is three numbers, since all its gaps are alike. In `3;9;1 200` one gap differs from
/// the rest and stands before three digits, so it probably marks thousands.
#[derive(Default)]
struct Separators {
    kinds: u8,
    before_three_digits: u8,
    /// Whether some gap makes sense only between thousands: `1,000`, `1 050` or `1'500`.
    marks_thousands: bool,
}

impl Separators {
    fn add(&mut self, before: &str, gap: &str, after: &str) {
        let kind = match gap {
            "," | "'" => COMMA,
            _ if gap.bytes().all(|byte| byte == b' ') => SPACES,
            _ if gap.contains(',') && !gap.contains('"') => COMMA_AND_SPACES,
            _ => OTHER,
        };
        self.kinds |= kind;
        self.marks_thousands |= gap == "'";
        let three_digits_follow = after.bytes().take_while(u8::is_ascii_digit).count() == 3;
        if matches!(gap, "," | " ") && before.len() <= 3 && three_digits_follow {
            self.before_three_digits |= kind;
            let is_padded = before.len() > 1 && before.starts_with('0');
            self.marks_thousands |= after.starts_with('0') && !is_padded;
        }
    }

    /// Whether some gap may well mark thousands (`3;9;1 200`) or decimals (`1,5;2,5`).
    fn are_ambiguous(&self) -> bool {
        let may_mark_decimals = self.kinds & COMMA != 0 && self.kinds & (SPACES | OTHER) != 0;
        let may_mark_thousands = self.before_three_digits != 0 && self.kinds.count_ones() > 1;
        self.marks_thousands || may_mark_decimals || may_mark_thousands
    }
}
