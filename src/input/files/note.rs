//! What a reader skipped or assumed in a file, for the user to see.

use std::fmt;

/// Something in a file that was left out or taken for granted, such as a title or a move of 0.
///
/// Show it to whoever gave the file: they alone know whether it was meant so. Its text may change
/// in any release. It serialises as that text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    file: Option<String>,
    line: Option<usize>,
    text: String,
}

impl Note {
    /// The path of the file, as it was given.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The first line concerned, counted from 1. A note on the file as a whole has none.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// A note on the file as a whole.
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self { file: None, line: None, text: text.into() }
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(crate) fn in_file(self, name: impl fmt::Display) -> Self {
        Self { file: Some(name.to_string()), ..self }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.text)
    }
}

impl serde::Serialize for Note {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
