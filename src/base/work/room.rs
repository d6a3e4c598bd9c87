//! The limits and the progress of work on a board: a two-heap or partizan game, solved in memory
//! one line at a time from line 0 to a bound.

use super::{Activity, Control};
use crate::base::error::{Cause, Error, Remedy, Resource, Result, Setting};
use crate::base::wording::typed;

/// The highest bound of a board. With parameters up to a million, no coordinate overflows.
const MAX_BOARD_BOUND: u64 = 1_000_000_000_000;
/// A need of more bytes than this is not put as a figure.
const MOST_BYTES_STATED: f64 = 1e18;

/// Refuses a bound that is too high for any memory.
pub fn require_board_bound(bound: u64) -> Result<()> {
    if bound <= MAX_BOARD_BOUND {
        return Ok(());
    }
    let board = format!("a board to {}", typed(bound));
    Err(Error::past_limit(board, MAX_BOARD_BOUND).advise("ask for less"))
}

impl Control {
    /// Refuses the board up to `bound` if its `bytes` are more than the memory. They are a float
    /// because the sizes of boards that do not fit can overflow any integer.
    pub(crate) fn require_room_for_board(&self, bound: u64, bytes: f64) -> Result<()> {
        require_board_bound(bound)?;
        if bytes <= self.memory as f64 {
            return Ok(());
        }
        let cause = Cause::NoRoom {
            what: format!("the board to {}", typed(bound)),
            resource: Resource::AllowedMemory,
            needed: (bytes < MOST_BYTES_STATED).then_some(bytes as u64),
            available: self.memory,
        };
        // The bound may follow from a number of terms, so no one setting is named for it.
        Err(Error::of(cause).advise("lower the bound").advise(Remedy::Raise(Setting::MEMORY)))
    }

    /// Reports that `line` is next. Only boards with very quick lines can have a million of them, so
    /// there one line in 256 is reported, lest the watcher take longer than the work.
    #[inline]
    pub(crate) fn report_board_line(&self, line: u64, bound: u64) -> Result<()> {
        if bound < 1 << 20 || line.is_multiple_of(256) {
            self.report(Activity::SolvingBoard, line, bound)?;
        }
        Ok(())
    }
}
