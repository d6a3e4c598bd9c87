//! Many stores side by side, as text or CSV.

use super::table::Table;
use crate::analysis::stats::StoreSummary;
use crate::base::wording::{self, excerpt, grouped, percent};
use crate::{Error, Result};
use serde::Serialize;
use std::io::Write;

/// A table, and under it a line for each store that is being written.
pub fn text(games: &[StoreSummary]) -> String {
    let cells = |summary: &StoreSummary| {
        let StoreSummary { overview, density, odd_share, growth, .. } = summary;
        let or_dash = |figure: Option<String>| figure.unwrap_or_else(|| "-".into());
        let mut cells = vec![
            excerpt(summary.shown_name()),
            grouped(overview.bound),
            grouped(overview.terms),
            or_dash(density.map(|density| format!("{density:.3e}"))),
            or_dash(odd_share.map(percent)),
            or_dash(growth.map(|exponent| match exponent {
                1.0 => "linear".into(),
                _ => format!("heap^{exponent:.3}"),
            })),
            wording::bytes(overview.store_bytes),
            wording::seconds(overview.seconds),
        ];
        cells.extend(summary.meeting.iter().map(|meeting| or_dash(meeting.share.map(percent))));
        cells
    };
    let title = "Each game up to its own bound; where the terms' growth is linear, their density tells the rate";
    let header = ["game", "bound", "terms", "density", "odd", "growth", "store", "time"];
    let header = header
        .into_iter()
        .chain(games.iter().any(|game| game.meeting.is_some()).then_some("share"));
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
    /// The column is there only if a condition was asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    share: Option<Option<f64>>,
}

pub fn write_csv(games: &[StoreSummary], out: &mut dyn Write) -> Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    for StoreSummary { overview, density, odd_share, growth, meeting, .. } in games {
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
