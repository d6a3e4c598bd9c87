//! The OEIS's rules for the form of a b-file, from <https://oeis.org/wiki/B-files>.

use crate::input::files::pairs::Pair;
use serde::Serialize;

/// The longest line that the OEIS advises.
const MAX_LINE: usize = 1000;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// One of the OEIS's rules for the form of a b-file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FormatRule {
    /// The first index is the sequence's offset.
    Offset,
    /// No index is repeated.
    Repeated,
    /// No index is skipped.
    Skipped,
    /// The indices ascend.
    Order,
    /// The text is printable ASCII.
    Ascii,
    /// It has no byte-order mark.
    Bom,
    /// The last line ends with a line feed.
    FinalNewline,
    /// There is no carriage return.
    LineEnding,
    /// No line has over 1000 characters.
    Length,
    /// There is no tab.
    Tab,
    /// Each line is blank, a comment, or an index, one space and a value.
    Line,
}

/// A rule that a b-file breaks: where first, and how often.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FormatFault {
    /// The rule.
    pub(crate) rule: FormatRule,
    /// The first line that breaks it, counted from 1.
    pub line: usize,
    /// How many lines do.
    pub count: usize,
    /// What is wrong with that first line, in words.
    pub message: String,
}

/// At most one fault for each rule.
#[derive(Default)]
struct Faults(Vec<FormatFault>);

impl Faults {
    /// The `message` is kept, and so put into words, only for the first line that breaks `rule`.
    fn add(&mut self, rule: FormatRule, line: usize, message: impl ToString) {
        match self.0.iter_mut().find(|fault| fault.rule == rule) {
            Some(fault) => fault.count += 1,
            None => self.0.push(FormatFault { rule, line, count: 1, message: message.to_string() }),
        }
    }
}

/// The fault if the file's `opening` entry does not have the index `offset`.
pub fn offset_fault(opening: Pair, offset: u64) -> Option<FormatFault> {
    let Pair { line, index, .. } = opening;
    (i128::from(index) != i128::from(offset)).then(|| FormatFault {
        rule: FormatRule::Offset,
        line,
        count: 1,
        message: format!("the file starts at index {index}, and the sequence's offset is {offset}"),
    })
}

/// Where the indices of `entries`, in the file's order, do not count up by one.
pub fn index_faults(entries: &[Pair]) -> Vec<FormatFault> {
    use FormatRule::{Order, Repeated, Skipped};
    let mut faults = Faults::default();
    for &[Pair { index: before, .. }, Pair { line, index, .. }] in entries.array_windows() {
        match i128::from(index) - i128::from(before) {
            ..0 => {
                faults.add(
                    Order,
                    line,
                    format_args!("index {index} is out of order, after {before}"),
                );
            }
            0 => faults.add(Repeated, line, format_args!("index {index} is repeated")),
            1 => {}
            2 => faults.add(Skipped, line, format_args!("index {} is skipped", index - 1)),
            3.. => {
                let (first, last) = (before + 1, index - 1);
                faults.add(Skipped, line, format_args!("indices {first} to {last} are skipped"));
            }
        }
    }
    faults.0
}

/// Where the bytes are not ASCII lines of `index SP value LF`, comments and blank lines.
pub fn text_faults(bytes: &[u8]) -> Vec<FormatFault> {
    let mut faults = Faults::default();
    if bytes.contains(&0) {
        faults.add(FormatRule::Ascii, 1, "the file is in UTF-16; save it as ASCII");
        return faults.0;
    }
    if bytes.starts_with(BYTE_ORDER_MARK) {
        faults.add(FormatRule::Bom, 1, "the file has a byte-order mark; save it without one");
    }
    let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    for (text, line) in text.split_inclusive(|&byte| byte == b'\n').zip(1..) {
        check_line(text, |rule, message| faults.add(rule, line, message));
    }
    faults.0
}

/// Calls `fault` for each rule that a line breaks. `text` includes the line's ending.
fn check_line(text: &[u8], mut fault: impl FnMut(FormatRule, &str)) {
    if !text.ends_with(b"\n") {
        fault(FormatRule::FinalNewline, "the last line has no line feed; add one");
    }
    if text.contains(&b'\r') {
        fault(FormatRule::LineEnding, "a carriage return (CR); end lines with LF alone");
    }
    let text = text.strip_suffix(b"\n").unwrap_or(text);
    let text = text.strip_suffix(b"\r").unwrap_or(text);
    if text.len() > MAX_LINE {
        fault(FormatRule::Length, "the line has over 1000 characters; shorten it");
    }
    if text.contains(&b'\t') {
        fault(FormatRule::Tab, "a tab; use one space");
    } else if text.iter().any(|byte| !matches!(byte, b' '..=b'~' | b'\r')) {
        fault(FormatRule::Ascii, "a character that is not printable ASCII; replace it");
    } else if !(text.is_empty() || text.starts_with(b"#") || is_entry(text)) {
        let message = "the line is not an index, one space and a value in plain digits; \
            rewrite it, or start it with #";
        fault(FormatRule::Line, message);
    }
}

/// Whether `text` is two integers without leading zeros, and one space between them.
fn is_entry(text: &[u8]) -> bool {
    let is_integer = |word: &[u8]| match word.strip_prefix(b"-").unwrap_or(word) {
        [b'1'..=b'9', rest @ ..] => rest.iter().all(u8::is_ascii_digit),
        _ => word == b"0",
    };
    let space = text.iter().position(|&byte| byte == b' ');
    space.is_some_and(|at| is_integer(&text[..at]) && is_integer(&text[at + 1..]))
}
