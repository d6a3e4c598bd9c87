//! Statistics for people, as headlines and tables, and for other programs as CSV.

use super::table::Table;
use crate::analysis::stats::{
    DigitCounts, Figures, NimValueCount, PowerLaw, RatioAt, Statistics, StatisticsRow, share,
};
use crate::base::wording::{grouped, percent};
use crate::{Error, Game, Result};
use std::cmp::Reverse;
use std::io::Write;

/// The most entries of a list that a table shows. JSON has them all.
const SHOWN: usize = 12;
/// The most nim-values that a table in text shows.
const SHOWN_VALUES: usize = 24;
/// How many of the commonest gaps are followed from row to row.
const GAPS_BY_ROW: usize = 6;
/// What stands for a figure that does not exist, such as a share of no terms.
const NO_FIGURE: &str = "-";

/// The names of the CSV columns that [`csv_figures`] fills.
const CSV_FIGURES: [&str; 7] =
    ["terms", "odd_terms", "odd_share", "density", "largest_gap", "ratio_low", "ratio_high"];

/// The main figures and the warnings, each after its label.
pub fn headlines(statistics: &Statistics) -> Vec<(&'static str, String)> {
    let Statistics { game, name, overall, record_gaps, growth, warnings, .. } = statistics;
    let odd_share = percent_of(overall.odd_terms, overall.terms);
    let density = overall.density.map_or(NO_FIGURE.into(), |density| format!("{density:.6}"));
    let mut lines = super::store::game_lines(game, name);
    lines.extend([
        ("heaps", format!("{} to {}", grouped(overall.from), grouped(overall.to))),
        ("terms", grouped(overall.terms)),
        ("odd terms", format!("{} ({odd_share})", grouped(overall.odd_terms))),
        ("density", density),
    ]);
    lines.extend(overall.last_term.map(|term| ("last term", grouped(term))));
    lines.extend(record_gaps.last().map(|record| {
        ("largest gap", format!("{}, ending at {}", record.gap, grouped(record.term)))
    }));
    lines.extend(overall.ratio_low.map(|low| ("lowest a(n)/n", ratio_in_words(low))));
    lines.extend(overall.ratio_high.map(|high| ("highest a(n)/n", ratio_in_words(high))));
    lines.extend(growth.terms.iter().map(|law| match law.is_linear() {
        true => (
            "term count",
            format!(
                "in proportion to the heap, with the density {:.6} from heap 0 on",
                law.constant
            ),
        ),
        false => ("term count", law_in_words(law)),
    }));
    lines.extend(growth.largest_nim_value.iter().map(|law| ("largest value", law_in_words(law))));
    lines.extend(warnings.iter().map(|warning| ("warning", warning.to_string())));
    lines
}

fn ratio_in_words(RatioAt { index, term, ratio }: RatioAt) -> String {
    format!("{ratio:.5} at a({}) = {}", grouped(index), grouped(term))
}

fn law_in_words(&PowerLaw { constant, exponent, from, to, method, .. }: &PowerLaw) -> String {
    let heaps = format!("{} to {}", grouped(from), grouped(to));
    format!("{constant:.4} x heap^{exponent:.4} over heaps {heaps} ({method})")
}

fn percent_of(part: u64, whole: u64) -> String {
    share(part, whole).map_or(NO_FIGURE.into(), percent)
}

/// The tables with a line for each row of the statistics; none if rows were not asked for. Their
/// titles call a row `row_name`, such as "row", "decade" or "tooth".
pub fn tables_by_row(statistics: &Statistics, row_name: &str) -> Vec<Table> {
    if statistics.rows.is_empty() {
        return Vec::new();
    }
    vec![terms_by_row(&statistics.rows, row_name), gaps_by_row(statistics, row_name)]
}

/// The tables about the range as a whole, but for those that would be empty.
pub fn overall_tables(statistics: &Statistics) -> Vec<Table> {
    let mut tables = vec![gaps_table(&statistics.overall), records_table(statistics)];
    // In most games about half of the terms are odd, and so all of the range is one burst.
    tables.extend((statistics.game == Game::fibonacci().name()).then(|| bursts_table(statistics)));
    tables.push(nim_table(statistics));
    let places_of_each_base = statistics.digits.chunk_by(|_, next| next.place > 0);
    tables.extend(places_of_each_base.map(digits_table));
    tables.retain(|table| !table.rows.is_empty());
    tables
}

/// The first two cells of a row's line. The header `"to "` leaves room for the mark.
fn ends(row: &StatisticsRow) -> Vec<String> {
    let mark = if row.whole { " " } else { "*" };
    vec![grouped(row.alone.from), grouped(row.alone.to) + mark]
}

fn terms_by_row(rows: &[StatisticsRow], row_name: &str) -> Table {
    let counts = |&Figures { terms, odd_terms, .. }: &Figures| {
        vec![grouped(terms), grouped(odd_terms), percent_of(odd_terms, terms)]
    };
    Table::new(
        format!("Terms by {row_name} (* cut short by the range)"),
        ["from", "to ", "terms", "odd", "odd share", "terms so far", "odd so far", "share so far"],
        rows.iter().map(|row| [ends(row), counts(&row.alone), counts(&row.cumulative)].concat()),
    )
}

fn gaps_by_row(statistics: &Statistics, row_name: &str) -> Table {
    let mut gaps = commonest_gaps(&statistics.overall);
    gaps.truncate(GAPS_BY_ROW);
    let gap_names = gaps.iter().map(|gap| format!("gap {gap}"));
    let line = |row: &StatisticsRow| {
        let count = |gap| row.alone.gaps.get(gap).copied().unwrap_or(0);
        let shares = gaps.iter().map(|gap| percent_of(count(gap), row.alone.terms));
        ends(row).into_iter().chain(shares).collect()
    };
    Table::new(
        format!("The commonest gaps by {row_name}"),
        ["from".into(), "to ".into()].into_iter().chain(gap_names),
        statistics.rows.iter().map(line),
    )
}

/// Every gap, the commonest first; of equally common ones, the smallest.
fn commonest_gaps(figures: &Figures) -> Vec<u64> {
    let mut gaps: Vec<u64> = figures.gaps.keys().copied().collect();
    gaps.sort_by_cached_key(|gap| Reverse(figures.gaps[gap]));
    gaps
}

/// The title of a list of `length` entries, which says `which` are shown if not all are.
fn list_title(title: &str, which: &str, length: usize) -> String {
    if length > SHOWN { format!("{title} (the {which} {SHOWN} of {length})") } else { title.into() }
}

fn gaps_table(overall: &Figures) -> Table {
    let line = |gap: u64| {
        let count = overall.gaps[&gap];
        vec![gap.to_string(), grouped(count), percent_of(count, overall.terms)]
    };
    Table::new(
        list_title("Gaps", "commonest", overall.gaps.len()),
        ["gap", "count", "share"],
        commonest_gaps(overall).into_iter().take(SHOWN).map(line),
    )
}

fn records_table(statistics: &Statistics) -> Table {
    let records = &statistics.record_gaps;
    Table::new(
        list_title("Record gaps", "last", records.len()),
        ["gap", "ends at", "n"],
        records[records.len().saturating_sub(SHOWN)..].iter().map(|record| {
            vec![record.gap.to_string(), grouped(record.term), grouped(record.index)]
        }),
    )
}

fn bursts_table(statistics: &Statistics) -> Table {
    let mut bursts = statistics.bursts.clone();
    bursts.sort_by_key(|burst| Reverse(burst.odd_terms));
    Table::new(
        list_title("Bursts of odd terms", "largest", bursts.len()),
        ["from", "to", "odd terms", "odd share"],
        bursts.iter().take(SHOWN).map(|burst| {
            let odd_share = percent_of(burst.odd_terms, burst.terms);
            vec![grouped(burst.from), grouped(burst.to), grouped(burst.odd_terms), odd_share]
        }),
    )
}

fn nim_table(statistics: &Statistics) -> Table {
    let (all, half) = (&statistics.nim, SHOWN_VALUES / 2);
    let is_shown = |&(place, _): &(usize, _)| place < half || place + half >= all.len();
    let title = match all.len() {
        ..=SHOWN_VALUES => "Nim-values".into(),
        count => format!("Nim-values (the lowest and the highest {half} of {count})"),
    };
    let line = |(_, class): (usize, &NimValueCount)| {
        vec![class.value.to_string(), grouped(class.first), grouped(class.count)]
    };
    Table::new(
        title,
        ["value", "first heap", "count"],
        all.iter().enumerate().filter(is_shown).map(line),
    )
}

/// The table of one base, which has at least one place.
fn digits_table(places: &[DigitCounts]) -> Table {
    let base = places[0].base;
    let line = |DigitCounts { place, counts, .. }: &DigitCounts| {
        [place.to_string()].into_iter().chain(counts.iter().copied().map(grouped)).collect()
    };
    Table::new(
        format!("Digits in base {base}"),
        ["place".into()].into_iter().chain((0..base).map(|digit| digit.to_string())),
        places.iter().map(line),
    )
}

/// Writes a line for each row, or one for the whole range if there are no rows.
pub fn write_csv(statistics: &Statistics, out: &mut dyn Write) -> Result<()> {
    let header = ["from", "to"].into_iter().chain(CSV_FIGURES).map(String::from);
    let cumulative_header = CSV_FIGURES.map(|name| format!("cumulative_{name}"));
    let mut records = vec![header.chain(cumulative_header).collect()];
    records.extend(statistics.rows.iter().map(|row| csv_record(&row.alone, &row.cumulative)));
    if statistics.rows.is_empty() {
        records.push(csv_record(&statistics.overall, &statistics.overall));
    }
    let mut writer = csv::Writer::from_writer(out);
    for record in records {
        writer.write_record(record).map_err(Error::unwritten_csv)?;
    }
    writer.flush().map_err(Error::unwritten)
}

fn csv_record(alone: &Figures, cumulative: &Figures) -> Vec<String> {
    let ends = [alone.from, alone.to].map(|heap| heap.to_string());
    ends.into_iter().chain(csv_figures(alone)).chain(csv_figures(cumulative)).collect()
}

/// Each cell is a number as JSON spells it, or is empty.
fn csv_figures(figures: &Figures) -> [String; CSV_FIGURES.len()] {
    let fraction = |value: Option<f64>| {
        value.and_then(serde_json::Number::from_f64).map_or(String::new(), |it| it.to_string())
    };
    [
        figures.terms.to_string(),
        figures.odd_terms.to_string(),
        fraction(figures.odd_share),
        fraction(figures.density),
        figures.largest_gap.map_or(String::new(), |gap| gap.to_string()),
        fraction(figures.ratio_low.map(|low| low.ratio)),
        fraction(figures.ratio_high.map(|high| high.ratio)),
    ]
}
