//! Where a store is, and the errors that name it.

use crate::Track;
use crate::base::error::{Cause, Error, Remedy};
use std::fmt::{self, Display};
use std::ops::Range;
use std::path::PathBuf;

/// Where a store is. It displays as messages name the store.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// On disk, at the path that the caller gave.
    Folder(PathBuf),
    /// In the memory of this process.
    Memory,
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(path) => path.display().fmt(f),
            Self::Memory => f.write_str("the store in memory"),
        }
    }
}

impl Location {
    /// The store here has a `fault`, in the given `file` and chunk of `heaps` if those are known.
    pub fn damaged(
        &self,
        file: Option<&str>,
        heaps: Option<Range<u64>>,
        fault: impl Display,
    ) -> Error {
        let error = Error::of(Cause::Damaged {
            store: self.to_string(),
            file: file.map(String::from),
            heaps,
            fault: fault.to_string(),
        });
        match self {
            Self::Folder(_) => error.advise(Remedy::Repair { store: self.to_string() }),
            Self::Memory => error,
        }
    }

    /// A file of the store here is damaged. `fault` continues a sentence about it: "is missing".
    pub(crate) fn damaged_file(&self, file: &str, fault: impl Display) -> Error {
        self.damaged(Some(file), None, format!("{file} {fault}"))
    }

    /// The folder here has no store in it.
    pub(crate) fn no_store(&self) -> Error {
        self.no_store_since("is no coldheap store")
    }

    /// There is no store here. `fault` continues a sentence about the path: "does not exist".
    pub(crate) fn no_store_since(&self, fault: &str) -> Error {
        Error::of(Cause::NotAStore { store: self.to_string(), fault: fault.into() })
            .advise("check the path")
            .advise(Remedy::MakeStore)
    }

    /// The store here holds something `unknown`, such as "the game pell".
    pub(crate) fn too_new(&self, unknown: String) -> Error {
        Error::of(Cause::TooNew { store: self.to_string(), unknown })
            .advise("install a newer coldheap")
    }

    /// The advice to run a track of the store here up to the heap `to`, or else further than now.
    pub fn extension(&self, track: Track, to: Option<u64>) -> Remedy {
        let remedy = Remedy::Extend { store: self.to_string(), track, to };
        match self {
            Self::Folder(_) => remedy,
            // There is no folder for a front end to name.
            Self::Memory => Remedy::Words(remedy.to_string()),
        }
    }
}
