//! From a path to bytes, within a limit, and from bytes to UTF-8 with plain punctuation.

use crate::{Cause, Error, Result};
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

/// The largest file that is read.
const MAX_BYTES: u64 = 128 << 20;

/// The bytes of a file or a pipe.
pub fn load(path: &Path) -> Result<Vec<u8>> {
    let name = path.display();
    let failed = |source| {
        Error::of(Cause::NoInput { file: name.to_string(), source: Arc::new(source) })
            .advise("give the path of a text file")
    };
    let too_large = || {
        Error::past_limit("the file's size in bytes", MAX_BYTES)
            .in_file(&name)
            .advise(format!("give a file of at most {} MiB", MAX_BYTES >> 20))
    };
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    if size > MAX_BYTES {
        return Err(too_large());
    }
    // A pipe or a device has no size to ask for.
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark, made [`plain`].
///
/// A byte that is not UTF-8 becomes U+FFFD, which may stand in a title but is no part of a number.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    plain(UTF_8.decode(bytes).0)
}

/// [`decode`] for a stream, which comes out as UTF-8 that is still to be made [`plain`].
pub fn decoding(stream: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(UTF_8)).bom_override(true).build(stream)
}

/// The text, with typographic spaces, quotes, dashes and dots made ASCII.
pub fn plain(text: Cow<'_, str>) -> Result<Cow<'_, str>> {
    if text.contains('\0') {
        return Err(Error::invalid(
            "this is not a text file, or it is UTF-16 without a byte-order mark",
        )
        .advise("save it as UTF-8 text or CSV")
        .advise("unpack it if it is compressed"));
    }
    if text.is_ascii() {
        return Ok(text);
    }
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            _ if c.is_ascii() => plain.push(c),
            // Byte-order marks, zero-width spaces and marks of direction are invisible.
            '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' => {}
            '\u{2028}' | '\u{2029}' => plain.push('\n'),
            // The full-width forms lie 0xfee0 above their ASCII ones.
            '０'..='９' | '，' | '；' => plain.push(char::from((c as u32 - 0xfee0) as u8)),
            '…' => plain.push_str("..."),
            '−' | '–' => plain.push('-'),
            '“' | '”' | '„' => plain.push('"'),
            '‘' | '’' => plain.push('\''),
            _ if c.is_whitespace() => plain.push(' '),
            _ => plain.push(c),
        }
    }
    Ok(plain.into())
}
