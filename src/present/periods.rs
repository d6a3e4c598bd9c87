//! Writes the periods of many sets as they are found.
//!
//! Each writer waits for the first row before it writes anything. So a scan that fails at its start,
//! as on a bad first line, leaves no heading behind.

use super::json::Streamed;
use crate::answer::periods::{ScanRows, SetPeriod};
use crate::{Error, Play, Result};
use serde::Serialize;
use std::cell::Cell;
use std::io::Write;

/// Writes a heading, and then lines such as `1 4 10,11,11,proved` and `1 8 22 23,,,unresolved`.
pub fn write_csv(rows: &mut ScanRows, out: &mut dyn Write) -> Result<()> {
    rows.wait_for_row()?;
    let mut writer = csv::Writer::from_writer(out);
    let letters = rows.parameters.letters.iter().map(char::to_string);
    writer
        .write_record(
            ["set", "preperiod", "period", "status"].map(String::from).into_iter().chain(letters),
        )
        .map_err(Error::unwritten_csv)?;
    let mut record = csv::ByteRecord::new();
    let mut set_text = Vec::new();
    while let Some(row) = rows.next() {
        fill_record(&mut record, &row?, &mut set_text);
        writer.write_byte_record(&record).map_err(Error::unwritten_csv)?;
        // The next row may be long in coming.
        if !rows.has_row_ready() {
            writer.flush().map_err(Error::unwritten)?;
        }
    }
    writer.flush().map_err(Error::unwritten)
}

/// `record` and `set_text` are reused from row to row, of which there may be billions.
fn fill_record(record: &mut csv::ByteRecord, row: &SetPeriod, set_text: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    set_text.clear();
    for &amount in &row.moves {
        set_text.extend_from_slice(digits.format(amount).as_bytes());
        set_text.push(b' ');
    }
    record.clear();
    record.push_field(set_text.trim_ascii_end());
    for number in [row.cycle.map(|cycle| cycle.preperiod), row.cycle.map(|cycle| cycle.period)] {
        record.push_field(number.map_or("", |number| digits.format(number)).as_bytes());
    }
    record.push_field(row.status().as_bytes());
    row.member.0.iter().for_each(|(_, value)| record.push_field(digits.format(*value).as_bytes()));
}

/// Writes one JSON object.
pub fn write_json(rows: &mut ScanRows, out: &mut dyn Write) -> Result<()> {
    #[derive(Serialize)]
    struct Object<'a, Rows> {
        kind: &'static str,
        #[serde(skip_serializing_if = "Play::is_normal")]
        play: Play,
        limit: u64,
        rows: &'a Rows,
        /// The two counts grow while the rows are written, and are final when their turn comes.
        sets: &'a Cell<u64>,
        unresolved: &'a Cell<u64>,
    }

    rows.wait_for_row()?;
    let kind = if rows.search.track == crate::Track::Nim { "nim" } else { "outcome" };
    let (limit, play) = (rows.search.limit, rows.search.play.clone());
    let (sets, unresolved) = (&Cell::new(0), &Cell::new(0));
    let array = Streamed::new(std::iter::from_fn(|| {
        let row = rows.next();
        sets.set(rows.sets());
        unresolved.set(rows.unresolved());
        row
    }));
    array.write_within(out, &Object { kind, play, limit, rows: &array, sets, unresolved })
}
