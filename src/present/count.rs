//! The count of the heaps that meet a condition, for people and as CSV.

use super::table::Table;
use crate::analysis::conditions::{Count, CountRow, Tally};
use crate::analysis::stats::share;
use crate::base::wording::{grouped, percent};
use crate::{Error, Result};
use std::io::Write;

/// A table by row has a column for each group, if they are no more than this.
const MOST_COLUMNS: usize = 12;

fn percent_of(part: u64, whole: u64) -> String {
    share(part, whole).map_or("-".into(), percent)
}

/// The main figures and the warnings, each after its label.
pub fn headlines(found: &Count) -> Vec<(&'static str, String)> {
    let Tally { count, heaps, .. } = found.total;
    let mut lines = super::store::game_lines(&found.game, &found.name);
    lines.extend((!found.play.is_normal()).then(|| ("play", found.play.to_string())));
    lines.extend([
        ("condition", found.condition.clone()),
        ("heaps", format!("{} to {}", grouped(found.from), grouped(found.bound))),
    ]);
    lines.extend(found.among.clone().map(|among| ("among", among)));
    lines.extend([
        ("tried", grouped(heaps)),
        ("count", format!("{} ({})", grouped(count), percent_of(count, heaps))),
    ]);
    lines.extend(found.warnings.iter().map(|warning| ("warning", warning.to_string())));
    lines
}

pub fn tables(found: &Count) -> Vec<Table> {
    let Count { total, group, rows, .. } = found;
    let of_group = |(value, &count): (&i64, &u64)| {
        vec![value.to_string(), grouped(count), percent_of(count, total.count)]
    };
    let by_group = Table::new(
        format!("By {}", group.as_deref().unwrap_or_default()),
        ["value", "count", "share"],
        total.groups.iter().map(of_group),
    );

    let has_columns = total.groups.len() <= MOST_COLUMNS;
    let values = || total.groups.keys().filter(move |_| has_columns);
    let of_row = |CountRow { from, to, tally }: &CountRow| {
        let cells = [*from, *to, tally.heaps, tally.count]
            .map(grouped)
            .into_iter()
            .chain([percent_of(tally.count, tally.heaps)]);
        cells
            .chain(values().map(|value| grouped(tally.groups.get(value).copied().unwrap_or(0))))
            .collect()
    };
    let header = ["from", "to", "tried", "count", "share"]
        .map(String::from)
        .into_iter()
        .chain(values().map(|value| format!("of {value}")));
    let title =
        if has_columns { "By row" } else { "By row (CSV and JSON have the groups of each)" };
    [by_group, Table::new(title, header, rows.iter().map(of_row))]
        .into_iter()
        .filter(|table| !table.rows.is_empty())
        .collect()
}

/// Writes a line for each row, or for the whole range if there are no rows. With groups, each of a row's has a line.
pub fn write_csv(found: &Count, out: &mut dyn Write) -> Result<()> {
    let whole = CountRow { from: found.from, to: found.bound, tally: found.total.clone() };
    let rows = if found.rows.is_empty() { std::slice::from_ref(&whole) } else { &found.rows };
    let mut writer = csv::Writer::from_writer(out);
    let mut write = || match found.group {
        None => {
            writer.write_record(["from", "to", "count", "heaps"])?;
            rows.iter().try_for_each(|row| {
                writer.serialize((row.from, row.to, row.tally.count, row.tally.heaps))
            })
        }
        Some(_) => {
            writer.write_record(["from", "to", "group", "count", "heaps"])?;
            let mut lines = rows.iter().flat_map(|row| {
                row.tally
                    .groups
                    .iter()
                    .map(|(value, count)| (row.from, row.to, value, count, row.tally.heaps))
            });
            lines.try_for_each(|line| writer.serialize(line))
        }
    };
    write().map_err(Error::unwritten_csv)?;
    writer.flush().map_err(Error::unwritten)
}
