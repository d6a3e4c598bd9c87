//! Writes the selected entries of a sequence in each format, as a stream.

use super::draft::{DATA_CHARACTERS, OeisDraft};
use super::{ExportFormat, bits, npy, roaring};
use crate::answer::sequences::{Batches, first_values};
use crate::answer::solution::spans;
use crate::present::json::Streamed;
use crate::{Error, Result, Warning};
use serde::Serialize;
use std::io::Write;
use std::ops::Range;
use std::rc::Rc;

/// Bytes are handed on once there are this many.
const BUFFER_BYTES: usize = 1 << 16;

/// Entries of a sequence, ready to be written. They are read only then.
pub struct Export<'a> {
    pub summary: ExportSummary,
    /// For an export of all the records in a range.
    pub unfound_record: Option<UnfoundRecord>,
    pub(super) format: ExportFormat,
    /// The heaps that the values belong to.
    pub(super) heaps: Range<u64>,
    /// The size of each value in an array.
    pub(super) value_bytes: usize,
    pub(super) draft: OeisDraft,
    /// Gives the values that belong to some of the heaps.
    pub(super) values: Box<dyn Fn(Range<u64>) -> Result<Batches<'a>> + 'a>,
}

/// What is known of an export before its first value is read.
#[derive(Debug, Serialize)]
pub struct ExportSummary {
    pub first_index: u64,
    pub count: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

#[derive(Serialize)]
struct JsonExport<'a, Values> {
    #[serde(flatten)]
    summary: &'a ExportSummary,
    values: &'a Values,
}

impl<'a> Export<'a> {
    /// The first `values` of the entry of the OEIS with this `number` and `name`.
    pub fn of_entry(
        number: &str,
        name: String,
        values: Vec<u64>,
        first_index: u64,
        format: ExportFormat,
    ) -> Self {
        let draft = OeisDraft { known_as: Some(number.into()), ..OeisDraft::named(name) };
        Self::listing(draft, values, first_index, format)
    }

    /// Values that no store holds. They belong to no heaps, so `format` must be no bitmap.
    pub(super) fn listing(
        draft: OeisDraft,
        values: Vec<u64>,
        first_index: u64,
        format: ExportFormat,
    ) -> Self {
        assert!(!format.is_bitmap());
        let (count, values) = (values.len() as u64, Rc::new(values));
        let batches = move |_| -> Result<Batches<'a>> {
            let values = values.clone();
            let batch =
                move |span: Range<u64>| Ok(values[span.start as usize..span.end as usize].to_vec());
            Ok(Box::new(spans(0..count).map(batch)))
        };
        Self {
            summary: ExportSummary { first_index, count, warnings: Vec::new() },
            unfound_record: None,
            format,
            heaps: 0..0,
            value_bytes: 8,
            draft,
            values: Box::new(batches),
        }
    }

    /// The last heap that was searched for the values, if they belong to heaps.
    pub fn searched(&self) -> Option<u64> {
        self.draft.searched
    }

    /// Gives a draft for the OEIS the commands that make its values.
    pub fn made_by(mut self, commands: Vec<String>) -> Self {
        self.draft.program = commands;
        self
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        let ExportSummary { first_index, count, .. } = self.summary;
        match self.format {
            ExportFormat::Bfile => self.write_entries(out, b"", b"", indexed_line(b' ')),
            // Two numbers need no quotes, so a row of CSV is a b-file's line with a comma.
            ExportFormat::Csv => self.write_entries(out, b"index,value\n", b"", indexed_line(b',')),
            ExportFormat::List => self.write_entries(out, b"", b"", |bytes, _, value| {
                push_decimal(bytes, value);
                bytes.push(b'\n');
            }),
            ExportFormat::Data => self.write_entries(out, b"", b"\n", |bytes, index, value| {
                if index > first_index {
                    bytes.extend_from_slice(b", ");
                }
                push_decimal(bytes, value);
            }),
            ExportFormat::Npy => {
                let header = npy::header(self.value_bytes, &[count]);
                self.write_entries(out, &header, b"", |bytes, _, value| {
                    bytes.extend_from_slice(&value.to_le_bytes()[..self.value_bytes]);
                })
            }
            ExportFormat::Bits => bits::write(out, &self.heaps, self.all_values()?),
            ExportFormat::Roaring => roaring::write(out, &self.heaps, &self.values),
            ExportFormat::Oeis => {
                let first = first_values(self.all_values()?, DATA_CHARACTERS as u64);
                let first = first.collect::<Result<Vec<_>>>()?.concat();
                let offset = [first_index, self.draft.first_over_1(self.all_values()?)?];
                let text = self.draft.text(&first, offset, count, &self.summary.warnings);
                out.write_all(text.as_bytes()).map_err(Error::unwritten)
            }
            ExportFormat::Json => self.write_json(out),
        }
    }

    fn all_values(&self) -> Result<Batches<'a>> {
        (self.values)(self.heaps.clone())
    }

    /// Writes `head`, what `push_entry` makes of each index and value, and `tail`. A b-file may
    /// have billions of lines, so this goes around `fmt` and is compiled anew for each format.
    fn write_entries(
        &self,
        out: &mut dyn Write,
        head: &[u8],
        tail: &[u8],
        push_entry: impl Fn(&mut Vec<u8>, u64, u64),
    ) -> Result<()> {
        let mut bytes = head.to_vec();
        let mut index = self.summary.first_index;
        for batch in self.all_values()? {
            for value in batch? {
                push_entry(&mut bytes, index, value);
                index += 1;
                if bytes.len() >= BUFFER_BYTES {
                    out.write_all(&bytes).map_err(Error::unwritten)?;
                    bytes.clear();
                }
            }
        }
        debug_assert_eq!(index - self.summary.first_index, self.summary.count);
        bytes.extend_from_slice(tail);
        out.write_all(&bytes).map_err(Error::unwritten)
    }

    fn write_json(&self, out: &mut dyn Write) -> Result<()> {
        let values = Streamed::new(self.all_values()?.flat_map(|batch| {
            let (values, failure) = match batch {
                Ok(values) => (values, None),
                Err(error) => (Vec::new(), Some(Err(error))),
            };
            values.into_iter().map(Ok).chain(failure)
        }));
        values.write_within(out, &JsonExport { summary: &self.summary, values: &values })
    }
}

#[inline]
pub(super) fn push_decimal(bytes: &mut Vec<u8>, number: u64) {
    bytes.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// Makes a line of an index, the `separator` and a value.
fn indexed_line(separator: u8) -> impl Fn(&mut Vec<u8>, u64, u64) {
    move |bytes, index, value| {
        push_decimal(bytes, index);
        bytes.push(separator);
        push_decimal(bytes, value);
        bytes.push(b'\n');
    }
}

/// The next record is not among the heaps that an export of records covers.
pub struct UnfoundRecord {
    pub(super) nim_value: u64,
    pub(super) bound: u64,
}

impl std::fmt::Display for UnfoundRecord {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { nim_value, bound } = self;
        write!(
            f,
            "no heap up to {bound} has nim-value {nim_value}, so record {nim_value} lies past it if there is one"
        )
    }
}
