//! Many stores side by side, as text or CSV.

use super::table::Table;
use crate::analysis::stats::StoreSummary;
use crate::base::wording::{self, excerpt, grouped, percent};
use crate::{Error, Result};
use serde::Serialize;
use std::io::Write;

/// A table, and under it a line for each store that is being written.
pub fn text(games: &[StoreSummary]) -> String {
    type Cell = fn(&StoreSummary) -> Option<String>;
    // One of the later columns is left out if no game has a figure in it.
    const ALWAYS_SHOWN: usize = 8;
    let columns: [(&str, Cell); 12] = [
        ("game", |game| Some(excerpt(game.shown_name()))),
        ("bound", |game| Some(grouped(game.overview.bound))),
        ("terms", |game| Some(grouped(game.overview.terms))),
        ("density", |game| game.density.map(|density| format!("{density:.3e}"))),
        ("odd", |game| game.odd_share.map(percent)),
        ("growth", |game| {
            game.growth.map(|exponent| {
                if exponent == 1.0 { "linear".into() } else { format!("heap^{exponent:.3}") }
            })
        }),
        ("store", |game| Some(wording::bytes(game.overview.store_bytes))),
        ("time", |game| Some(wording::seconds(game.overview.seconds))),
        ("nim bound", |game| game.overview.nim_bound.map(grouped)),
        ("largest value", |game| game.largest_nim_value.map(grouped)),
        ("period", |game| game.period.map(grouped)),
        ("share", |game| {
            game.meeting.as_ref().map(|meeting| meeting.share.map_or("-".into(), percent))
        }),
    ];
    let is_shown = |&(place, (_, cell)): &(usize, (&str, Cell))| {
        place < ALWAYS_SHOWN || games.iter().any(|game| cell(game).is_some())
    };
    let (names, columns): (Vec<&str>, Vec<Cell>) =
        columns.into_iter().enumerate().filter(is_shown).map(|(_, column)| column).unzip();
    let cells = |game: &StoreSummary| {
        let values = game.member.0.iter().map(|(_, value)| value.to_string());
        values.chain(columns.iter().map(|cell| cell(game).unwrap_or_else(|| "-".into()))).collect()
    };
    let letters =
        games.iter().take(1).flat_map(|game| &game.member.0).map(|(letter, _)| letter.to_string());
    let header = letters.chain(names.into_iter().map(String::from));
    let from = games
        .first()
        .filter(|game| game.from > 0)
        .map_or(String::new(), |game| format!(" from heap {}", grouped(game.from)));
    let title = format!(
        "Each game{from} up to its own bound; where the terms' growth is linear, their density tells the rate"
    );
    let running = games.iter().filter_map(|summary| {
        Some(format!(
            "\nrunning past its checkpoint: {}: {}",
            excerpt(summary.shown_name()),
            summary.overview.running?.of_run_in_words()
        ))
    });
    running.fold(Table::new(title, header, games.iter().map(cells)).to_string(), |text, line| {
        text + &line
    })
}

#[derive(Serialize)]
struct CsvRow<'a> {
    name: Option<String>,
    game: String,
    store: Option<String>,
    bound: u64,
    terms: u64,
    odd_terms: u64,
    density: Option<f64>,
    odd_share: Option<f64>,
    growth: Option<f64>,
    digest: &'a str,
    nim_bound: Option<u64>,
    store_bytes: u64,
    seconds: f64,
    largest_nim_value: Option<u64>,
    preperiod: Option<u64>,
    period: Option<u64>,
    from: u64,
    /// The column is there only if a condition was asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    share: Option<Option<f64>>,
}

pub fn write_csv(games: &[StoreSummary], out: &mut dyn Write) -> Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    for game @ StoreSummary { overview, density, odd_share, growth, meeting, .. } in games {
        let row = CsvRow {
            name: overview.name.as_deref().map(inert),
            game: inert(&overview.game),
            store: overview.store.as_deref().map(inert),
            bound: overview.bound,
            terms: overview.terms,
            odd_terms: overview.odd_terms,
            density: *density,
            odd_share: *odd_share,
            growth: *growth,
            digest: &overview.digest,
            nim_bound: overview.nim_bound,
            store_bytes: overview.store_bytes,
            seconds: overview.seconds,
            largest_nim_value: game.largest_nim_value,
            preperiod: game.preperiod,
            period: game.period,
            from: game.from,
            share: meeting.as_ref().map(|meeting| meeting.share),
        };
        writer.serialize(row).map_err(Error::unwritten_csv)?;
    }
    writer.flush().map_err(Error::unwritten)
}

/// Someone's text as a cell of CSV that no spreadsheet takes for a formula.
pub fn inert(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into() }
}
