//! The one error type: what happened, as facts; where in a file, if in one; and what would help.
//!
//! The library does not know how its caller sets a bound or repairs a store. So a [`Remedy`] names
//! the step in the abstract, and each front end puts it in its own words.

mod cause;
mod remedy;

pub use cause::{Cause, Resource};
pub(crate) use remedy::{Remedy, Setting};

use std::ops::Range;
use std::sync::Arc;
use std::{fmt, io};

/// What went wrong, broadly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A bad argument or input file, or another game than the store's.
    Input,
    /// A request past the store's bound or a stated limit.
    OutOfRange,
    /// Stored data is missing or fails its checksum.
    Damaged,
    /// Another process is writing the store.
    Locked,
    /// The folder is no store, or one in a newer format.
    NotAStore,
    /// A full disk, the disk cap, or any other I/O failure.
    Io,
    /// The call was cancelled through its [`Control`](crate::Control).
    Cancelled,
}

/// An error of coldheap. Its text names the cause and, where there is one, the remedy.
///
/// The text is for people and may change in any release. Programs should go by [`Error::kind`], and
/// find the facts in [`Error::cause`].
///
/// ```
/// use coldheap::{Cause, Game, Run};
///
/// let store = Run::new(Game::fibonacci()).to(1000).in_memory()?;
/// let error = store.is_cold(5000).unwrap_err();
/// assert!(matches!(error.cause(), Cause::PastBound { heap: 5000, bound: Some(1000), .. }));
/// # Ok::<(), coldheap::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    cause: Cause,
    file: Option<String>,
    line: Option<usize>,
    /// Any one of them would help.
    remedies: Vec<Remedy>,
}

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// What went wrong, broadly.
    pub fn kind(&self) -> ErrorKind {
        self.0.cause.kind()
    }

    /// What went wrong, with its facts.
    pub fn cause(&self) -> &Cause {
        &self.0.cause
    }

    /// The input file that is at fault, if one is.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line of the input that is at fault, counted from 1, if one is.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    // No `From<Cause>`: a second conversion into `Error` would keep the compiler from inferring the
    // error type of `?` in callers' closures.
    pub(crate) fn of(cause: Cause) -> Self {
        Self(Box::new(Details { cause, file: None, line: None, remedies: Vec::new() }))
    }

    /// A request that makes no sense, for the reason `fault`.
    pub(crate) fn invalid(fault: impl Into<String>) -> Self {
        Self::of(Cause::Invalid { fault: fault.into() })
    }

    /// Someone's `text` cannot be read. `fault` continues a sentence about it: "is not a number".
    pub(crate) fn unreadable(text: &str, fault: impl Into<String>) -> Self {
        Self::of(Cause::Unreadable {
            text: crate::base::wording::excerpt(text),
            fault: fault.into(),
        })
    }

    /// `what`, such as "the number of moves", is more than `limit`.
    pub(crate) fn past_limit(what: impl Into<String>, limit: u64) -> Self {
        Self::of(Cause::PastLimit { what: what.into(), limit })
    }

    /// `what`, such as "the table of values", needs more than the `available` bytes that the call was given.
    pub(crate) fn short_of_memory(
        what: impl Into<String>,
        needed: Option<u64>,
        available: u64,
    ) -> Self {
        let resource = Resource::AllowedMemory;
        Self::of(Cause::NoRoom { what: what.into(), resource, needed, available })
            .advise(Remedy::Raise(Setting::MEMORY))
    }

    /// The heaps up to `bound` do not hold the entries of a sequence that are `wanted`, which is in words.
    pub(crate) fn too_few(wanted: impl Into<String>, bound: u64) -> Self {
        Self::of(Cause::FallsShort { store: None, bound, wanted: wanted.into() })
            .advise(Remedy::Raise(Setting::BOUND))
            .advise(Remedy::Lower(Setting::TERMS))
    }

    /// An I/O failure during an `action` such as "write FILE".
    pub(crate) fn io(action: impl fmt::Display, source: io::Error) -> Self {
        use io::ErrorKind::*;
        let remedy = match source.kind() {
            StorageFull | QuotaExceeded => Some("free some space, then try again"),
            FileTooLarge => Some("raise the file-size limit (ulimit -f), then try again"),
            PermissionDenied | ReadOnlyFilesystem => {
                Some("check the permissions, or work on a copy")
            }
            _ => None,
        };
        let error = Self::of(Cause::Io { action: action.to_string(), source: Arc::new(source) });
        remedy.into_iter().fold(error, Self::advise)
    }

    /// A failure to write results.
    pub(crate) fn unwritten(source: io::Error) -> Self {
        Self::io("write the output", source)
    }

    /// A failure to write results as CSV. The cause, such as a full disk, is kept.
    pub(crate) fn unwritten_csv(error: csv::Error) -> Self {
        match error.into_kind() {
            csv::ErrorKind::Io(error) => Self::unwritten(error),
            fault => unreachable!("all rows are flat and of one length: {fault:?}"),
        }
    }

    /// Adds a step that would help. Several are alternatives.
    pub(crate) fn advise(mut self, remedy: impl Into<Remedy>) -> Self {
        self.0.remedies.push(remedy.into());
        self
    }

    pub(crate) fn in_file(mut self, name: impl fmt::Display) -> Self {
        self.0.file = Some(name.to_string());
        self
    }

    pub(crate) fn on_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    /// The whole message, with each remedy as `phrase` puts it.
    pub(crate) fn worded(&self, phrase: impl Fn(&Remedy) -> String) -> String {
        let Details { cause, file, line, remedies } = &*self.0;
        let mut message = String::new();
        message.extend(file.iter().map(|file| format!("{file}: ")));
        message.extend(line.iter().map(|line| format!("line {line}: ")));
        message += &cause.to_string();
        if !remedies.is_empty() {
            message += "; ";
            message += &crate::base::wording::joined(remedies.iter().map(phrase), ", or ");
        }
        message
    }
}

/// Fails if there is no heap in `heaps`.
pub(crate) fn require_heaps(heaps: &Range<u64>) -> Result<()> {
    if heaps.is_empty() {
        let (first, last) = (heaps.start, heaps.end.saturating_sub(1));
        return Err(Error::invalid(format!(
            "the first heap, {first}, lies past the last heap, {last}"
        ))
        .advise(Remedy::Lower(Setting::FIRST_HEAP))
        .advise(Remedy::Raise(Setting::BOUND)));
    }
    Ok(())
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Remedy::to_string))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.cause.io_error()?)
    }
}
