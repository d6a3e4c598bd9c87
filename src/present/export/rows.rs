//! Writes the rows of a table while they are being worked out: as a plain list, CSV, a NumPy array
//! or JSON.

use super::write::push_decimal;
use crate::present::json::Streamed;
use crate::{Error, Result};
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::Write;

/// Rows are gathered to about this many bytes before each write.
const BUFFER: usize = 1 << 16;

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum Field {
    Number(u64),
    Letter(char),
    /// Such as `-5/8`.
    Fraction(Box<str>),
    /// `-` in text, null in JSON, and the largest number in an array.
    Absent,
}

/// An array or a vector of fields, with at least one.
pub trait FieldRow: AsRef<[Field]> + Serialize {}
impl<Row: AsRef<[Field]> + Serialize> FieldRow for Row {}

impl Field {
    #[inline]
    fn append_text(&self, text: &mut Vec<u8>) {
        match self {
            Self::Number(number) => push_decimal(text, *number),
            Self::Letter(letter) => {
                text.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
            }
            Self::Fraction(fraction) => text.extend_from_slice(fraction.as_bytes()),
            Self::Absent => text.push(b'-'),
        }
    }
}

/// Writes fields between spaces, and gives the number of rows.
pub fn write_list(
    out: &mut dyn Write,
    rows: impl Iterator<Item = Result<impl FieldRow>>,
) -> Result<u64> {
    write_encoded(out, Vec::new(), rows, |row, bytes| {
        for field in row {
            field.append_text(bytes);
            bytes.push(b' ');
        }
        *bytes.last_mut().expect("a row has a field") = b'\n';
    })
}

/// Writes a square array of 32-bit numbers, and gives the number of rows.
pub fn write_npy(
    out: &mut dyn Write,
    side: u64,
    rows: impl Iterator<Item = Result<impl FieldRow>>,
) -> Result<u64> {
    let header = super::npy::header(size_of::<u32>(), &[side, side]);
    write_encoded(out, header, rows, |row, bytes| {
        debug_assert_eq!(row.len() as u64, side);
        let number = |field: &Field| match *field {
            Field::Number(number) => number as u32,
            Field::Letter(_) | Field::Fraction(_) => unreachable!("an array has only numbers"),
            Field::Absent => u32::MAX,
        };
        bytes.extend(row.iter().map(number).flat_map(u32::to_le_bytes));
    })
}

/// Writes `bytes`, and then each row as `encode` appends it to them.
fn write_encoded(
    out: &mut dyn Write,
    mut bytes: Vec<u8>,
    rows: impl Iterator<Item = Result<impl FieldRow>>,
    encode: impl Fn(&[Field], &mut Vec<u8>),
) -> Result<u64> {
    let mut count = 0;
    for row in rows {
        encode(row?.as_ref(), &mut bytes);
        count += 1;
        if bytes.len() >= BUFFER {
            out.write_all(&bytes).map_err(Error::unwritten)?;
            bytes.clear();
        }
    }
    out.write_all(&bytes).map_err(Error::unwritten)?;
    Ok(count)
}

/// Writes the `header` unless it is empty, and then the rows. Gives their number.
pub fn write_csv(
    out: &mut dyn Write,
    header: &[&str],
    rows: impl Iterator<Item = Result<impl FieldRow>>,
) -> Result<u64> {
    // Numbers, fractions and letters need no quotes, and looking for the need is slow.
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::Never)
        .buffer_capacity(BUFFER)
        .from_writer(out);
    if !header.is_empty() {
        writer.write_record(header).map_err(Error::unwritten_csv)?;
    }
    let mut record = csv::ByteRecord::new();
    let mut text = Vec::new();
    let mut count = 0;
    for row in rows {
        record.clear();
        for field in row?.as_ref() {
            text.clear();
            field.append_text(&mut text);
            record.push_field(&text);
        }
        writer.write_byte_record(&record).map_err(Error::unwritten_csv)?;
        count += 1;
    }
    writer.flush().map_err(Error::unwritten)?;
    Ok(count)
}

/// Writes one object: the fields of `subject`, and then an array of the rows under `key`.
pub fn write_json(
    out: &mut dyn Write,
    subject: &impl Serialize,
    key: &str,
    rows: impl Iterator<Item = Result<impl FieldRow>>,
) -> Result<()> {
    #[derive(Serialize)]
    struct Object<'a, Subject, Rows> {
        #[serde(flatten)]
        subject: &'a Subject,
        #[serde(flatten)]
        rows: BTreeMap<&'a str, &'a Rows>,
    }
    let rows = Streamed::new(rows);
    rows.write_within(out, &Object { subject, rows: BTreeMap::from([(key, &rows)]) })
}
