//! Brent's search for the first window that comes back, with only two windows in memory.
//!
//! Window `n` is the values of the `m` heaps before heap `n`, where `m` is the largest move. Each
//! window decides the next, so the windows run along a tail and then round a cycle for ever.
//!
//! 1. **The period.** Save a window, the *anchor*, and step on for as many heaps as lie before it. If
//!    the anchor comes back, the steps taken are the least period. If not, the window reached is the
//!    next anchor. The anchors double, so one soon lies on the cycle with a span that goes round it.
//! 2. **The preperiod.** Start two windows a period apart, and step both until they are equal. The
//!    one behind starts as window `m`, which is heaps 0 to `m - 1`, so the steps are the preperiod.
//!
//! For the moves 2, 5 and 7 the anchors are windows 14, 28, 56, …. Window 14 does not come back in
//! 14 steps, but window 28 does in 22. Windows 7 and 29 are equal at once, so the preperiod is 0.
//!
//! A cycle is proved exactly when preperiod + period + `m` is at most the limit: that many heaps hold
//! both copies of the window. So the answer does not depend on where the anchors happen to fall.

use crate::{Activity, Control, Play, Result};
use serde::{Deserialize, Serialize};

/// From heap `preperiod` on, the values repeat every `period` heaps. Both are the least such numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cycle {
    /// The first heap of the part that repeats.
    pub preperiod: u64,
    /// The length of the part that repeats.
    pub period: u64,
}

/// The most steps between reports of progress.
const MAX_STRIDE: u64 = 1 << 16;
/// A step may look at every move, so a large set reports after about this many looks.
const LOOKS_PER_STRIDE: u64 = 1 << 22;

/// The values of the last `m` heaps. Two windows are equal when those values are.
///
/// In the first windows, the heaps below 0 hold a *blank*: a value that rules out nothing for a heap
/// that could move to it, just as if the move were not there.
pub trait ValueWindow: Clone + PartialEq {
    /// Solves the next heap, and forgets the oldest.
    fn step(&mut self);

    /// Moves the window on over a heap that is not solved but given, as cold or else as a blank.
    fn give(&mut self, is_cold: bool);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Proved(Cycle),
    /// Preperiod, period and largest move add up to more than the limit.
    Unresolved,
    /// Within the limit, but with a period too short for the caller to want the preperiod.
    TooShort,
}

/// A window on the cycle, and the steps that bring it back.
struct Return {
    anchor: u64,
    period: u64,
}

/// The search for one set.
pub struct Brent<'a> {
    largest_move: u64,
    play: &'a Play,
    /// The first heap that is not given. It is at most the largest move.
    first_free: u64,
    limit: u64,
    control: &'a Control,
    stride: u64,
    steps_taken: u64,
}

impl<'a> Brent<'a> {
    /// `moves` ascend, and the last is under `limit`.
    pub fn new(moves: &[u64], play: &'a Play, limit: u64, control: &'a Control) -> Self {
        let largest_move = moves[moves.len() - 1];
        debug_assert!(largest_move < limit);
        let stride = match moves.len() as u64 {
            ..=64 => MAX_STRIDE,
            many => (LOOKS_PER_STRIDE / many).max(1),
        };
        let first_free = play.first_free_heap(moves[0]);
        Self { largest_move, play, first_free, limit, control, stride, steps_taken: 0 }
    }

    /// The cycle, where `blank_window` gives a window of blanks. A period that does not beat
    /// `period_to_beat` may be answered [`Answer::TooShort`], which saves step 2.
    pub fn cycle<W: ValueWindow>(
        mut self,
        blank_window: impl Fn() -> W,
        period_to_beat: u64,
    ) -> Result<Answer> {
        let (play, largest_move) = (self.play, self.largest_move);
        let first_window = || {
            let mut window = blank_window();
            if !play.follows_from_normal() {
                (1..=largest_move)
                    .rev()
                    .for_each(|distance| window.give(play.is_given_cold(distance)));
            }
            window
        };
        let Some(Return { anchor, period }) = self.find_period(first_window())? else {
            return Ok(Answer::Unresolved);
        };
        // The anchor is at least preperiod + m, so this shows that the proof fits within the limit.
        let surely_resolved = period <= self.limit - anchor;
        if period <= period_to_beat && surely_resolved {
            return Ok(Answer::TooShort);
        }
        Ok(match self.find_preperiod(first_window(), period)? {
            Some(preperiod) => Answer::Proved(Cycle { preperiod, period }),
            None => Answer::Unresolved,
        })
    }

    /// Step 1 of the header.
    fn find_period<W: ValueWindow>(&mut self, mut window: W) -> Result<Option<Return>> {
        let mut anchor = self.largest_move.saturating_mul(2).min(self.limit);
        self.advance(&mut window, anchor - self.first_free)?;
        loop {
            // The last anchor is the limit, which is on the cycle if any proof fits within it.
            let is_last = anchor == self.limit;
            let span = if is_last { anchor } else { anchor.min(self.limit - anchor) };
            let saved = window.clone();
            let comes_back = || {
                window.step();
                window == saved
            };
            match self.tries_until(span, comes_back)? {
                Some(period) => return Ok(Some(Return { anchor, period })),
                None if is_last => return Ok(None),
                None => anchor += span,
            }
        }
    }

    /// Step 2 of the header.
    fn find_preperiod<W: ValueWindow>(
        &mut self,
        mut behind: W,
        period: u64,
    ) -> Result<Option<u64>> {
        self.advance(&mut behind, self.largest_move - self.first_free)?;
        let mut ahead = behind.clone();
        self.advance(&mut ahead, period)?;
        let equal_or_step = || {
            if behind == ahead {
                return true;
            }
            behind.step();
            ahead.step();
            false
        };
        // Try number t tests the preperiod t - 1, and the largest that fits is limit - m - period.
        let most_tries = (self.limit - self.largest_move + 1).saturating_sub(period);
        Ok(self.tries_until(most_tries, equal_or_step)?.map(|tries| tries - 1))
    }

    fn advance(&mut self, window: &mut impl ValueWindow, steps: u64) -> Result<()> {
        let step_on = || {
            window.step();
            false
        };
        self.tries_until(steps, step_on).map(drop)
    }

    /// How many tries it takes for `test` to pass, if at most `most`. This is the search's only loop
    /// over heaps, so it reports the progress, and fails if the search is cancelled.
    #[inline(always)]
    fn tries_until(&mut self, most: u64, mut test: impl FnMut() -> bool) -> Result<Option<u64>> {
        let mut failed = 0;
        while failed < most {
            let stride = self.stride.min(most - failed);
            if let Some(passed) = (0..stride).find(|_| test()) {
                return Ok(Some(failed + passed + 1));
            }
            failed += stride;
            self.steps_taken += stride;
            // Step 1 gives up after twice the limit.
            let at_worst = self.limit.saturating_mul(2);
            self.control.report(
                Activity::SeekingPeriod,
                self.steps_taken.min(at_worst),
                at_worst,
            )?;
        }
        Ok(None)
    }
}
