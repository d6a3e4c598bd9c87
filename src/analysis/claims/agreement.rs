//! What the checks of a generating function and of a recurrence share: how far a series agrees with
//! the terms, when agreement amounts to a proof, and how many terms are worth comparing.

use super::Verdict;
use super::series::Series;
use super::series::expand::{Coefficient, Expansion};
use crate::answer::periods::{Cycle, DEFAULT_LIMIT, PeriodSearch};
use crate::{Activity, Cause, Control, Game, Result, Store};

/// Where the caller sets no bound, a series is compared with at least this many terms.
const ENOUGH_TERMS: u64 = 10_000;
/// Where terms are rare, this many heaps are enough, however few terms they have.
const ENOUGH_HEAPS: u64 = 10_000_000;

/// Bytes for the search for a period. They are fixed, so that no setting changes a verdict.
const PERIOD_MEMORY: u64 = 256 << 20;
const TERMS_BETWEEN_REPORTS: u64 = 1 << 12;

/// Whether the heaps up to `bound` are enough for a check that can use `terms_wanted` terms.
pub fn is_far_enough(store: &Store, bound: u64, terms_wanted: usize) -> Result<bool> {
    Ok(bound >= ENOUGH_HEAPS || store.count(bound)? >= ENOUGH_TERMS.max(terms_wanted as u64))
}

/// The terms up to `bound`, from term 1 on.
pub fn terms(store: &Store, bound: u64) -> Result<impl Iterator<Item = Result<u64>>> {
    Ok(store.cold_heaps(..=bound)?.skip_while(|heap| matches!(heap, Ok(0))))
}

/// A term that a series gets wrong.
pub struct Mismatch {
    pub index: u64,
    pub claimed: Coefficient,
    /// `None` if the term lies past the store's bound.
    pub actual: Option<u64>,
}

/// The first mismatch that the heaps up to `bound` show. The coefficient of z^`first_power` is
/// compared with term 1, the next with term 2, and so on. Past the last of those terms, a coefficient
/// is wrong if it could be no term at all.
pub fn first_mismatch(
    store: &Store,
    bound: u64,
    series: &Series,
    first_power: usize,
    control: &Control,
) -> Result<Option<Mismatch>> {
    let mut coefficients = Expansion::of(series).skip(first_power);
    let mut index = 1;
    for (actual, claimed) in terms(store, bound)?.zip(&mut coefficients) {
        let last_term = actual?;
        if index % TERMS_BETWEEN_REPORTS == 1 {
            control.report(Activity::Reading, last_term, bound)?;
        }
        if claimed.heap() != Some(last_term) {
            return Ok(Some(Mismatch { index, claimed, actual: Some(last_term) }));
        }
        index += 1;
    }
    // Every later term lies past the bound, and past the term before it.
    let mut least = bound + 1;
    for (later, claimed) in (index..index + ENOUGH_TERMS).zip(coefficients) {
        match claimed.heap() {
            Some(heap) if heap >= least => least = heap.saturating_add(1),
            None if claimed.is_past_every_heap() => break,
            // A polynomial says that the terms end, as those of some games do.
            Some(0)
                if series.is_zero_from(first_power as u64 + later - 1)
                    && !has_term(store, later)? =>
            {
                break;
            }
            _ => {
                return Ok(Some(Mismatch {
                    index: later,
                    claimed,
                    actual: store.select(later, 0..2)?,
                }));
            }
        }
    }
    Ok(None)
}

/// Whether term `index` is known to exist, perhaps past the store.
fn has_term(store: &Store, index: u64) -> Result<bool> {
    // Finite sets and named games have ever wider gaps between their moves, and so no last term.
    let game = store.game();
    Ok(!game.is_user_defined()
        || game.fewest_cold_heaps(u64::MAX) > index
        || store.count(store.bound())? >= index)
}

/// What is known of the terms past the bound, once all those up to it agree with a series.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// The game is infinite, and nothing is known.
    Open,
    /// The Fibonacci game has no rational generating function; `docs/fibonacci.md` has
    /// the proof.
    MustFail,
    /// The game is finite, but its period does not show within the bound.
    NoPeriodYet,
    /// Given the `cycle` of the outcomes, agreement on this many `terms` would force it on all.
    NeedsTerms { cycle: Cycle, terms: u64 },
    /// Those terms lie within the bound, so the series is right for ever.
    Forced { cycle: Cycle, terms: u64 },
}

impl Outlook {
    /// The outlook for a recurrence of `order` that all the terms up to `bound` obey.
    pub fn of(store: &Store, bound: u64, order: usize, control: &Control) -> Result<Self> {
        let game = store.game();
        let Some(&[.., largest_move]) = game.finite_moves() else {
            return Ok(if *game == Game::fibonacci() { Self::MustFail } else { Self::Open });
        };
        let limit = bound.saturating_add(largest_move).min(DEFAULT_LIMIT);
        let control = control.unwatched().memory(PERIOD_MEMORY);
        let cycle = match PeriodSearch::new().limit(limit).find(game, &control) {
            Ok(Some(cycle)) => cycle,
            Ok(None) => return Ok(Self::NoPeriodYet),
            // A window too large to search leaves the agreement as evidence.
            Err(error) if matches!(error.cause(), Cause::NoRoom { .. }) => {
                return Ok(Self::NoPeriodYet);
            }
            Err(error) => return Err(error),
        };

        // With s terms before the cycle and q in it, a(n + q) - a(n) is constant for n > s, which is
        // a recurrence of order s + q + 1. Two recurrences that agree on as many terms as their
        // orders add up to agree on all.
        let true_order = store.count(cycle.preperiod.max(1) + cycle.period - 1)? + 1;
        let terms = true_order + order as u64;
        Ok(match store.count(bound)? >= terms {
            true => Self::Forced { cycle, terms },
            false => Self::NeedsTerms { cycle, terms },
        })
    }

    pub fn verdict(self) -> Verdict {
        match self {
            Self::Forced { .. } => Verdict::Proved,
            Self::Open | Self::MustFail | Self::NoPeriodYet | Self::NeedsTerms { .. } => {
                Verdict::Supported
            }
        }
    }

    /// The last heap on which the verdict rests: a proof speaks of every heap.
    pub fn last_heap(self, bound: u64) -> u64 {
        if self.verdict() == Verdict::Proved { u64::MAX } else { bound }
    }
}
