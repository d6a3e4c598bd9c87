//! A linear recurrence for the terms, or the proof that there is none up to some order.
//!
//! 1. Fit the shortest recurrence to the first terms, modulo a prime. If its order is too high,
//!    the claim is refuted.
//! 2. Otherwise hold that candidate against every term up to the bound, in exact arithmetic.
//! 3. If it fails late, no other recurrence of an allowed order can fit either. If it never fails,
//!    the period of a finite game may extend the agreement to all terms.

use super::agreement::{self, Outlook};
use super::series::Series;
use super::series::expand::Coefficient;
use super::series::fit::{Fit, fit};
use super::{Finding, Verdict};
use crate::base::error::{Remedy, Setting};
use crate::{Control, Error, Game, Result, Store};
use serde::Serialize;

impl Setting {
    pub(crate) const MAX_ORDER: Self = Self::new("max_order", "the highest order");
}

/// The highest order that is tried for an infinite game, unless the caller gives one.
pub const DEFAULT_MAX_ORDER: usize = 1000;

/// The highest order that may be asked for. The search takes time in its square.
const ORDER_LIMIT: usize = 20_000;

/// Any 2k terms fit some recurrence of order k, so one counts only if it predicts this many more.
pub const SPARE_TERMS: usize = 8;

/// The claim that a(n) = c₁a(n−1) + … + cₖa(n−k) for all n > k, with some constant coefficients
/// and an order k up to a limit.
///
/// ```
/// use coldheap::claims::{RecurrenceClaim, Verdict};
/// use coldheap::{Control, Run};
///
/// let store = Run::new("1..3".parse()?).to(1000).in_memory()?; // the terms are 4, 8, 12, ...
/// let finding = RecurrenceClaim::up_to_order(10)?.check(&store, 1000, &Control::new())?;
/// assert_eq!(finding.verdict, Verdict::Proved);
/// assert_eq!(finding.evidence.coefficients, Some(vec![2, -1]));
/// # Ok::<(), coldheap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct RecurrenceClaim {
    max_order: Option<usize>,
}

/// The recurrence that was found, or how many terms rule one out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RecurrenceEvidence {
    /// The game's name.
    pub game: String,
    /// The last heap that was looked at.
    pub bound: u64,
    /// How many terms there are up to it.
    pub terms: u64,
    /// The highest order that was tried.
    pub max_order: usize,
    /// The order k of the shortest recurrence that fits every term.
    pub order: Option<usize>,
    /// Its coefficients c₁ to cₖ.
    pub coefficients: Option<Vec<i64>>,
    /// The recurrence as a formula.
    pub recurrence: Option<String>,
    /// Its generating function, in which z^0 gives term 1.
    pub generating_function: Option<String>,
    /// How many of the first terms it takes to rule out every order.
    pub refuted_by_terms: Option<u64>,
    #[serde(skip)]
    pub(crate) search: RecurrenceSearch,
    #[serde(skip)]
    pub(crate) game_is_finite: bool,
}

/// How the search for a recurrence ended.
#[derive(Clone, Debug, PartialEq)]
pub enum RecurrenceSearch {
    /// This many of the first terms rule out every order that is allowed.
    RuledOut { terms: u64 },
    /// The terms neither confirm a recurrence nor rule all out. `terms_to_try` might.
    TooFewTerms { terms_to_try: u64 },
    /// A recurrence fits every term, but a later value of it can be no term.
    FailsLater { order: usize, value: Coefficient, terms_to_try: u64 },
    /// A recurrence fits every term.
    Found { series: Series, order: usize, outlook: Outlook },
}

impl RecurrenceClaim {
    /// Allows orders up to 1,000; for a finite game, which always has a recurrence, up to 20,000.
    pub fn new() -> Self {
        Self::default()
    }

    /// Allows orders up to `max_order`, which must be from 1 to 20,000.
    pub fn up_to_order(max_order: usize) -> Result<Self> {
        if max_order == 0 {
            let error = Error::invalid("a recurrence has an order of at least 1");
            return Err(error.advise(Remedy::Raise(Setting::MAX_ORDER)));
        }
        if max_order > ORDER_LIMIT {
            let error = Error::past_limit(format!("an order of {max_order}"), ORDER_LIMIT as u64);
            return Err(error.advise(Remedy::Lower(Setting::MAX_ORDER)));
        }
        Ok(Self { max_order: Some(max_order) })
    }

    fn max_order(&self, game: &Game) -> usize {
        let default = if game.finite_moves().is_some() { ORDER_LIMIT } else { DEFAULT_MAX_ORDER };
        self.max_order.unwrap_or(default)
    }

    /// Whether the heaps up to `bound` make a fair test: they have 10,000 terms and enough to
    /// confirm a recurrence of the highest order, or they reach 10^7.
    pub(crate) fn is_far_enough(&self, store: &Store, bound: u64) -> Result<bool> {
        agreement::is_far_enough(store, bound, terms_to_confirm(self.max_order(store.game())))
    }

    /// Looks for the shortest recurrence of the terms up to heap `bound`.
    pub fn check(
        &self,
        store: &Store,
        bound: u64,
        control: &Control,
    ) -> Result<Finding<RecurrenceEvidence>> {
        let game = store.game();
        let max_order = self.max_order(game);
        let mut evidence = RecurrenceEvidence {
            game: game.name().into(),
            bound,
            terms: store.count(bound)?,
            max_order,
            order: None,
            coefficients: None,
            recurrence: None,
            generating_function: None,
            refuted_by_terms: None,
            search: search(store, bound, max_order, control)?,
            game_is_finite: game.finite_moves().is_some(),
        };
        let (verdict, last_heap) = match &evidence.search {
            RecurrenceSearch::RuledOut { terms } => {
                evidence.refuted_by_terms = Some(*terms);
                (Verdict::Refuted, store.select(*terms, 0..2)?.unwrap_or(store.bound()))
            }
            RecurrenceSearch::TooFewTerms { .. } | RecurrenceSearch::FailsLater { .. } => {
                (Verdict::Undecided, bound)
            }
            RecurrenceSearch::Found { series, order, outlook } => {
                let weights = series.weights();
                let coefficient = |lag| {
                    i64::try_from(weights.coefficient(lag)).expect("a fit's weights are under 2^60")
                };
                evidence.order = Some(*order);
                evidence.coefficients = Some((1..=*order).map(coefficient).collect());
                evidence.recurrence = Some(series.recurrence());
                evidence.generating_function = Some(series.to_string());
                (outlook.verdict(), outlook.last_heap(bound))
            }
        };
        let claim = format!(
            "the terms of the game {game} obey a linear recurrence of order at most {max_order}"
        );
        Ok(Finding { claim, verdict, evidence, warnings: game.warnings(last_heap) })
    }
}

/// How many terms a recurrence of `order` must fit before it counts.
fn terms_to_confirm(order: usize) -> usize {
    2 * order + SPARE_TERMS
}

fn search(
    store: &Store,
    bound: u64,
    max_order: usize,
    control: &Control,
) -> Result<RecurrenceSearch> {
    let deciding_terms = terms_to_confirm(max_order);
    let first_terms: Vec<u64> =
        agreement::terms(store, bound)?.take(deciding_terms).collect::<Result<_>>()?;
    let (series, order) = match fit(&first_terms, max_order, control)? {
        Fit::RuledOut { terms } => return Ok(RecurrenceSearch::RuledOut { terms: terms as u64 }),
        Fit::Candidate { series, order } => (series, order),
    };

    let all_terms = store.count(bound)?;
    let too_few =
        RecurrenceSearch::TooFewTerms { terms_to_try: (deciding_terms as u64).max(2 * all_terms) };
    if first_terms.len() < terms_to_confirm(order) {
        return Ok(too_few);
    }
    let Some(mismatch) = agreement::first_mismatch(store, bound, &series, 0, control)? else {
        let outlook = Outlook::of(store, bound, order, control)?;
        return Ok(RecurrenceSearch::Found { series, order, outlook });
    };
    // Massey's theorem: if a recurrence of order k first fails at term n, then none of an order
    // under n - k fits the first n terms.
    let earliest_failure = mismatch.index.min(all_terms + 1);
    Ok(if earliest_failure > (order + max_order) as u64 {
        RecurrenceSearch::RuledOut { terms: mismatch.index }
    } else if mismatch.index <= all_terms {
        // The candidate fitted this term modulo the prime, but not exactly.
        too_few
    } else {
        let terms_to_try = deciding_terms as u64;
        RecurrenceSearch::FailsLater { order, value: mismatch.claimed, terms_to_try }
    })
}
