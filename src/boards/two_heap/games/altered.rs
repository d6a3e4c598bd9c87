//! The file of an `altered:` game, with lines such as `3 5 cold` and `1 2 hot`.

use super::forms::MAX_PARAMETER;
use crate::input::files::Notes;
use crate::input::files::positions::{Declared, positions};
use crate::{Error, Result};

/// The declared positions, of which there is at least one, and notes on what was skipped.
pub fn declared(bytes: &[u8]) -> Result<(Declared, Notes)> {
    let (declared, notes) = positions(bytes, MAX_PARAMETER)?;
    if declared.is_empty() {
        let skipped: String = notes.iter().map(|note| format!(" ({note})")).collect();
        let fault = format!("no position is declared{skipped}");
        return Err(Error::invalid(fault).advise("write lines such as `3 5 cold`"));
    }
    Ok((declared, notes))
}
