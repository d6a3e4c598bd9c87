//! A list of whole numbers and ranges.

use super::integer;
use crate::base::wording::excerpt;
use crate::input::formula::MINUS_SIGNS;
use crate::{Error, Result};
use std::ops::RangeInclusive;

/// The most numbers that a list with ranges may expand to.
pub const MAX_LIST: usize = 1 << 24;

/// Numbers and inclusive ranges, such as `1..6,9`, in the order given. A comma always separates,
/// and so does a space between whole items.
pub fn list(text: &str) -> Result<Vec<u64>> {
    let mut numbers = Vec::new();
    for between_commas in text.split(',').map(str::trim) {
        let mut words = between_commas.split_whitespace();
        if words.clone().all(is_whole_item) {
            words.try_for_each(|word| append(word, &mut numbers))?;
        } else {
            append(between_commas, &mut numbers)?;
        }
    }
    Ok(numbers)
}

/// Whether a word can stand alone, unlike the `-` in `2^10 - 3` or the `1..` in `1.. 6`.
fn is_whole_item(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit()) && !word.ends_with(['.', '+', '-', '^'])
}

fn append(item: &str, numbers: &mut Vec<u64>) -> Result<()> {
    let range = item.parse().map(|number| number..=number).or_else(|_| range(item))?;
    if range.end() - range.start() >= (MAX_LIST - numbers.len()) as u64 {
        let what = format!("the length of the list, with '{}',", excerpt(item));
        return Err(Error::past_limit(what, MAX_LIST as u64));
    }
    numbers.extend(range);
    Ok(())
}

/// The numbers that `1..6`, `1..=6` or a single number stands for.
fn range(item: &str) -> Result<RangeInclusive<u64>> {
    if item.contains("...") || item.contains('…') {
        return Err(Error::unreadable("...", "cannot be continued")
            .advise("list every number")
            .advise("give a range such as 1..6"));
    }
    refuse_dashed_range(item)?;
    let Some((first, last)) = item.split_once("..") else {
        return integer(item).map(|number| number..=number);
    };
    let first = integer(first)?;
    let last = integer(last.strip_prefix('=').unwrap_or(last))?;
    if first > last {
        return Err(Error::unreadable(item, "is a range that runs backward")
            .advise(format!("write {last}..{first}")));
    }
    Ok(first..=last)
}

/// Refuses `1-4`, which is meant as a range, and dates. `10-4` and `2^10-3` are differences.
fn refuse_dashed_range(item: &str) -> Result<()> {
    let Some((left, right)) = item.split_once(MINUS_SIGNS) else { return Ok(()) };
    let Ok(first) = integer(left) else { return Ok(()) };
    if let Some(last) = integer(right).ok().filter(|&last| first <= last) {
        return Err(Error::unreadable(item, "has a dash, which subtracts")
            .advise(format!("for a range write {first}..{last}")));
    }
    let digits_alone = !item.contains(['^', '*', 'e', 'E', '.']);
    if digits_alone && right.contains(MINUS_SIGNS) {
        return Err(Error::unreadable(item, "looks like a date")
            .advise("put commas between the numbers, as in 2,5,7"));
    }
    Ok(())
}
