//! What a file holds besides numbers: comments and titles, and the lost values that look like them.

use super::row::Layout;

/// What programs print for a value that they lack. It would pass for a title.
const MISSING: [&str; 8] = ["nan", "na", "n/a", "inf", "-inf", "infinity", "null", "none"];

/// A line without its comment, or `None` if what looks like a comment is a spreadsheet's error.
pub fn uncommented(text: &str) -> Option<&str> {
    if text.starts_with("```") {
        return Some("");
    }
    let text = match text.strip_prefix('%') {
        None => text,
        // PARI/GP prints `%1 = [1, 4]`.
        Some(result)
            if result.starts_with(char::is_numeric)
                && result.contains("= ")
                && result.contains('[') =>
        {
            result.split_once('=').map_or("", |(_, list)| list)
        }
        // The OEIS's internal format has the terms on the lines %S, %T and %U.
        Some(tagged) => {
            let terms = tagged.strip_prefix(['S', 'T', 'U']).map(str::trim_start);
            terms.and_then(after_oeis_number).unwrap_or_default()
        }
    };
    let text = text.split_once("//").map_or(text, |(before, _)| before);
    let Some(at) = text.find('#') else { return Some(text) };
    let (before, comment) = text.split_at(at);
    let cell = comment[1..].split([',', ';', '\t', '"']).next().unwrap_or_default().trim_end();
    // In any language an error is one word in capitals, such as #N/A, #NV, #REF! or #NAME?.
    let is_error = (cell.ends_with(['!', '?']) || cell.contains('/') || cell == "NV")
        && cell.contains(char::is_uppercase)
        && !cell.contains(|c: char| c.is_lowercase() || c == ' ');
    // A number too wide for its column is shown as ####.
    let is_too_wide = cell.len() > 1
        && cell.bytes().all(|byte| byte == b'#')
        && (before.ends_with([',', ';', '\t']) || comment.contains(|c: char| c.is_ascii_digit()));
    (!(is_error || comment.starts_with("#N/A") || comment.starts_with("#REF!") || is_too_wide))
        .then_some(before)
}

/// Whether `byte` stands between words: a blank, punctuation, a quote or a bracket.
pub fn is_separator(byte: u8) -> bool {
    // 0x0c is a form feed, and 0x1a ends a DOS file.
    b" \t\x0c\x1a,;|\"'[]{}()".contains(&byte)
}

/// Whether a line before the first number is words or a rule of dashes.
pub fn is_title(text: &str) -> bool {
    let is_gap = |c: char| c.is_ascii() && is_separator(c as u8);
    let text = text.trim_start_matches(is_gap);
    let digit = |c: char| c.is_ascii_digit();
    let first = text.split([',', ';', '\t', '"', ' ']).next().unwrap_or_default();
    // A byte that is not UTF-8, just before a number, does not make a title of it.
    let unsigned = text.trim_start_matches(['+', '-', '.', char::REPLACEMENT_CHARACTER]);
    !text.is_empty()
        && !MISSING.iter().any(|word| word.eq_ignore_ascii_case(first))
        && !unsigned.starts_with(digit)
        && (text.contains(char::is_alphabetic) || !text.contains(digit))
}

/// Whether what passes for a title is data with a slip, as `about 1,4`, `l,3,4` and `x = [1, y,` are.
pub fn is_spoiled_row(text: &str, layout: Layout) -> bool {
    let is_gap = |c: char| c.is_ascii() && is_separator(c as u8);
    let is_number = |word: &str| word.parse::<f64>().is_ok_and(f64::is_finite);
    let later_words: Vec<&str> =
        text.split(is_gap).filter(|word| !word.is_empty()).skip(1).collect();
    let starts_a_list = text.contains(['[', '{']) && text.contains(char::is_numeric);
    match layout {
        // A space after the comma is prose, as in `Jan 1, 2020`.
        Layout::List => {
            let ends_with_a_pair =
                text.split_once([',', ';', '\t']).is_some_and(|(first, rest)| {
                    first.rsplit(is_gap).next().is_some_and(is_number) && is_number(rest.trim_end())
                });
            ends_with_a_pair || text.contains(['[', '{']) && text.trim_end().ends_with(',')
        }
        Layout::Sets => {
            starts_a_list && text.contains('=')
                || later_words.len() > 1 && later_words.into_iter().all(is_number)
        }
        Layout::Positions => {
            let declares = |word: &&str| ["cold", "hot"].contains(&&*word.to_lowercase());
            later_words.last().is_some_and(declares) && later_words.into_iter().any(is_number)
        }
    }
}

/// What follows an OEIS number such as `A000290` at the start.
pub fn after_oeis_number(text: &str) -> Option<&str> {
    let (digits, rest) = text.strip_prefix('A')?.split_at_checked(6)?;
    digits.bytes().all(|byte| byte.is_ascii_digit()).then_some(rest)
}
