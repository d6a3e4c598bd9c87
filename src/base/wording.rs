//! Figures, and quotations of people's own text, as messages show them.

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    thousands::Separable::separate_with_commas(&number)
}

/// A bound as it would be typed: `1e10` and `2.5e9` where that is exact and shorter.
pub fn typed(number: u64) -> String {
    let plain = number.to_string();
    let short = format!("{number:e}");
    if short.len() + 1 < plain.len() { short } else { plain }
}

/// A size in binary units.
pub fn bytes(count: u64) -> String {
    let places = if count < 1024 { 0 } else { 2 };
    humansize::format_size(count, humansize::BINARY.decimal_zeroes(places))
}

/// A time, to a precision that suits its length.
pub fn seconds(seconds: f64) -> String {
    match seconds {
        ..10.0 => format!("{seconds:.2} s"),
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{:.1} min", seconds / 60.0),
        ..172_800.0 => format!("{:.1} h", seconds / 3600.0),
        _ => format!("{:.1} days", seconds / 86_400.0),
    }
}

/// Someone's text, cut short and without control characters, to quote in a message.
pub fn excerpt(text: &str) -> String {
    const LENGTH: usize = 60;
    let mut printable = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut short: String = printable.by_ref().take(LENGTH).collect();
    if printable.next().is_some() {
        short.push('…');
    }
    short
}

/// Items with a separator between them.
pub fn joined<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// The date and time in UTC, as in `2026-01-31T23:59:59Z`.
pub fn now() -> String {
    humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string()
}

/// A share as a percentage, to three significant digits: `16.5%`, `0.717%`.
pub fn percent(share: f64) -> String {
    let places = if share > 0.0 { (-share.log10().floor()).clamp(0.0, 8.0) } else { 0.0 };
    format!("{:.*}%", places as usize, 100.0 * share)
}

/// The one of `known` that `typed` is most likely a slip or a short form of; of equals, the first.
///
/// A slip changes at most a third of the letters. So `prime` and `fib` find a name, and `pell` none.
pub fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let edits = |known: &str| strsim::osa_distance(known, typed);
    let is_near = |known: &&str| {
        let is_short_form = typed.len() >= 3 && known.starts_with(typed);
        let is_slip = 3 * edits(known) <= known.len().max(typed.len());
        is_short_form || typed.starts_with(known) || is_slip
    };
    known.filter(is_near).min_by_key(|known| edits(known))
}
