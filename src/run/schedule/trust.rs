//! Decides when to give up guessing for a while, and solve the chunks of a class in order.
//!
//! A guess pays if little is left to do once the chunk before it is solved. In a periodic game it
//! does not: a guess that starts out of phase stays out of phase, and its last mending solves every
//! tile again. After several such *misses* in a row, guessing pauses. Then it is tried again, since
//! a game may be calm in one stretch and turbulent in the next. Until guesses go well again, each
//! pause is longer than the last, so the work that is wasted is a shrinking share of the run.

use std::ops::Range;

/// A guess misses if its last mending solves more than this share of its tiles again.
const MISSING_SHARE: f64 = 0.75;
const MISSES_IN_A_ROW: u32 = 12;
/// The first pause, in chunks, and the factor by which each is longer.
const FIRST_PAUSE: u64 = 32;
const PAUSE_GROWTH: u64 = 2;
/// This many guesses in a row that do not miss make the next pause as short as the first.
const HITS_IN_A_ROW: u32 = 16;

/// How one class's guesses have fared.
#[derive(Default)]
pub struct Trust {
    misses: u32,
    hits: u32,
    /// How many pauses there have been since guessing last went well.
    pauses: u32,
    /// No chunk under this heap is guessed.
    paused_under: u64,
}

impl Trust {
    /// Whether the chunk from heap `start` may be guessed.
    pub fn allows(&self, start: u64) -> bool {
        start >= self.paused_under
    }

    /// Learns that the last mending of the chunk of `heaps` solved the share `solved_again` again.
    pub fn learn(&mut self, heaps: &Range<u64>, solved_again: f64) {
        // A guess that was cut short by the pause says nothing new.
        if !self.allows(heaps.start) {
            return;
        }
        (self.misses, self.hits) =
            if solved_again > MISSING_SHARE { (self.misses + 1, 0) } else { (0, self.hits + 1) };
        if self.hits >= HITS_IN_A_ROW {
            self.pauses = 0;
        } else if self.misses >= MISSES_IN_A_ROW {
            let chunks = FIRST_PAUSE.saturating_mul(PAUSE_GROWTH.saturating_pow(self.pauses));
            self.paused_under =
                heaps.end.saturating_add(chunks.saturating_mul(heaps.end - heaps.start));
            self.pauses += 1;
            self.misses = 0;
        }
    }
}
