//! Standard output for results, and standard error for messages.

use crate::{Error, Result};
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether the reader of standard output has gone, as `head` does.
static PIPE_CLOSED: AtomicBool = AtomicBool::new(false);

/// Standard output, watched for a closed pipe.
struct Stdout;

fn watched<T>(result: io::Result<T>) -> io::Result<T> {
    result.inspect_err(|error| {
        PIPE_CLOSED.fetch_or(error.kind() == io::ErrorKind::BrokenPipe, Ordering::Relaxed);
    })
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        watched(io::stdout().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        watched(io::stdout().flush())
    }
}

/// Writes to standard output. A closed pipe stops `fill` but is no error, so the command still ends
/// with the exit code of its verdict.
pub fn stream(fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, Stdout);
    let written = fill(&mut out).and_then(|()| out.flush().map_err(Error::unwritten));
    if PIPE_CLOSED.load(Ordering::Relaxed) { Ok(()) } else { written }
}

/// Prints a result and a line feed.
pub fn print(result: impl Display) -> Result<()> {
    stream(|out| writeln!(out, "{result}").map_err(Error::unwritten))
}

/// Prints a result as one line of JSON.
pub fn print_object(result: &impl serde::Serialize) -> Result<()> {
    stream(|out| {
        serde_json::to_writer(&mut *out, result).map_err(|error| Error::unwritten(error.into()))?;
        writeln!(out).map_err(Error::unwritten)
    })
}

/// Prints `result` as JSON or as `prose`. Both must hold the `warnings` already, which also go to
/// standard error unless the user is reading them on the terminal.
pub fn answer(
    json: bool,
    result: &impl serde::Serialize,
    prose: impl FnOnce() -> String,
    warnings: &[crate::Warning],
) -> Result<()> {
    if json || !io::stdout().is_terminal() {
        warn_of(warnings);
    }
    if json { print_object(result) } else { print(prose()) }
}

pub fn warn_of(warnings: &[crate::Warning]) {
    warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
}

/// Prints a message, unless nobody reads the results any more. One that cannot be delivered must
/// not stop a run.
pub fn note(message: impl Display) {
    if !PIPE_CLOSED.load(Ordering::Relaxed) {
        let _ = writeln!(io::stderr(), "{message}");
    }
}

/// Prints why the command failed.
pub fn fail(error: &Error) {
    let _ = writeln!(io::stderr(), "error: {}", super::advice::message(error));
}

/// Lines of a label and a value, aligned.
pub fn fields(rows: &[(&str, String)]) -> String {
    let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    crate::base::wording::joined(
        rows.iter().map(|(label, value)| format!("{label:width$}  {value}")),
        "\n",
    )
}

/// Refuses a `--format` that standard output cannot take: one beside `--json`, or a binary one on a
/// terminal.
pub fn require_stdout(beside_json: bool, binary: bool) -> Result<()> {
    if beside_json {
        Err(Error::invalid("--json and --format both want standard output").advise("add -o FILE"))
    } else if binary && io::stdout().is_terminal() {
        Err(Error::invalid("that format is binary").advise("add -o FILE, or a pipe"))
    } else {
        Ok(())
    }
}

/// The name of a file does not choose its format, which may surprise.
pub fn warn_unless_array(file: Option<&Path>, array: bool) {
    if !array && file.and_then(Path::extension).is_some_and(|ending| ending == "npy") {
        note("warning: the file's name ends with .npy, but only --format npy writes an array");
    }
}
