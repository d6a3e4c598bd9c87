//! A rational generating function for the terms, such as Plouffe's for the Fibonacci game.
//!
//! The function is expanded exactly and compared with the terms up to the first mismatch.

use super::agreement::{self, Mismatch, Outlook};
use super::series::Series;
use super::series::expand::Coefficient;
use super::series::parse::{Parsed, parse};
use super::{Finding, Verdict, Witness};
use crate::{Control, Error, Result, Store};
use serde::Serialize;
use std::fmt;
use std::str::FromStr;

/// Simon Plouffe's conjecture of 1992 for A001581.
const PLOUFFE: &str =
    "2(1 + z)(3z^5 + 2z^3 + z^2 + z + 2) / ((z^6 + z^5 + z^4 + z^3 + z^2 + z + 1)(z - 1)^2)";

/// The claim that a rational function generates the terms. It is parsed from text as people write
/// it, such as `4z/(1-z)^2` or a line of an OEIS entry.
///
/// Term 1 may stand at z^0, z^1 or z^2: the leading zeros of the series show which.
///
/// ```
/// use coldheap::claims::{GeneratingFunctionClaim, Verdict};
/// use coldheap::{Control, Run};
///
/// let store = Run::new("1..3".parse()?).to(1000).in_memory()?;
/// let claim: GeneratingFunctionClaim = "4z/(1-z)^2".parse()?;
/// assert_eq!(claim.check(&store, 1000, &Control::new())?.verdict, Verdict::Proved);
/// # Ok::<(), coldheap::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GeneratingFunctionClaim {
    series: Series,
    /// How the claim quotes the function.
    quotation: String,
    has_implied_divisor: bool,
}

/// How a generating function compares with the terms.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GeneratingFunctionEvidence {
    /// The game's name.
    pub game: String,
    /// The last heap that was looked at.
    pub bound: u64,
    /// The function as it was read, multiplied out.
    pub generating_function: String,
    /// The power of z that gives term 1.
    pub starts_at: usize,
    /// How many terms agree before any mismatch.
    pub agreeing: u64,
    /// The first term that the function gets wrong.
    pub first_mismatch: Option<WrongTerm>,
    /// Why the function's value for that term cannot be right.
    pub witness: Option<Witness>,
    /// Whether the text has the form `a/b(c)`, which was read as `a/(b*c)`.
    #[serde(skip)]
    pub(crate) has_implied_divisor: bool,
    #[serde(skip)]
    pub(crate) store_bound: u64,
    /// Whether the game is the Fibonacci game, which has no rational generating function.
    #[serde(skip)]
    pub(crate) has_none: bool,
    /// Only if there are terms, and all agree.
    #[serde(skip)]
    pub(crate) outlook: Option<Outlook>,
}

/// A term that a generating function gets wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WrongTerm {
    /// The term's index.
    pub index: u64,
    /// What the function gives.
    pub claimed: ClaimedTerm,
    /// The true term, or `None` if it lies past the store's bound.
    pub actual: Option<u64>,
    /// The power of z whose coefficient is wrong.
    pub power: u64,
}

/// A coefficient of a generating function. It serialises as a number or as a string.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum ClaimedTerm {
    /// An integer that fits in an `i64` or a `u64`.
    Integer(i128),
    /// The exact text of a fraction or of a larger integer.
    Other(String),
}

impl FromStr for GeneratingFunctionClaim {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Parsed { series, ambiguous } = parse(text)?;
        Ok(Self { quotation: series.to_string(), series, has_implied_divisor: ambiguous })
    }
}

impl GeneratingFunctionClaim {
    /// The function that Simon Plouffe conjectured in 1992 for the Fibonacci game, OEIS A001581.
    pub fn plouffe() -> Self {
        let claim: Self = PLOUFFE.parse().expect("Plouffe's function is well formed");
        Self { quotation: format!("{PLOUFFE} (Plouffe, 1992)"), ..claim }
    }

    /// Whether the heaps up to `bound` make a fair test: they have 10,000 terms and more than twice
    /// the function's order, or they reach 10^7.
    pub(crate) fn is_far_enough(&self, store: &Store, bound: u64) -> Result<bool> {
        agreement::is_far_enough(store, bound, 2 * self.series.order() + 1)
    }

    /// Compares the function with the terms up to heap `bound`. For a finite game, agreement on
    /// enough of them is a proof.
    pub fn check(
        &self,
        store: &Store,
        bound: u64,
        control: &Control,
    ) -> Result<Finding<GeneratingFunctionEvidence>> {
        let game = store.game();
        // Terms are positive, so leading zeros can only be an offset of 1, heap 0, or both.
        let starts_at = self.series.lowest().unwrap_or(0).min(2);
        let mut evidence = GeneratingFunctionEvidence {
            game: game.name().into(),
            has_none: *game == crate::Game::fibonacci(),
            bound,
            generating_function: self.series.to_string(),
            starts_at,
            agreeing: store.count(bound)?,
            first_mismatch: None,
            witness: None,
            has_implied_divisor: self.has_implied_divisor,
            store_bound: store.bound(),
            outlook: None,
        };
        let mismatch = agreement::first_mismatch(store, bound, &self.series, starts_at, control)?;
        let (verdict, last_heap) = match mismatch {
            Some(mismatch) => {
                evidence.agreeing = evidence.agreeing.min(mismatch.index - 1);
                evidence.witness = Some(witness(store, &mismatch)?);
                evidence.first_mismatch = Some(WrongTerm {
                    index: mismatch.index,
                    claimed: ClaimedTerm::of(&mismatch.claimed),
                    actual: mismatch.actual,
                    power: mismatch.index - 1 + starts_at as u64,
                });
                (Verdict::Refuted, mismatch.actual.unwrap_or(store.bound()))
            }
            None if evidence.agreeing == 0 => (Verdict::Undecided, bound),
            None => {
                let outlook = Outlook::of(store, bound, self.series.order(), control)?;
                evidence.outlook = Some(outlook);
                (outlook.verdict(), outlook.last_heap(bound))
            }
        };
        let claim =
            format!("the terms of the game {game} have the generating function {}", self.quotation);
        Ok(Finding { claim, verdict, evidence, warnings: game.warnings(last_heap) })
    }
}

/// Why the claimed value cannot be the term.
fn witness(store: &Store, mismatch: &Mismatch) -> Result<Witness> {
    let Some(heap) = mismatch.claimed.heap() else { return Ok(Witness::NotAHeap) };
    if let Some(actual) = mismatch.actual.filter(|&actual| actual < heap) {
        return Ok(Witness::Skipped { heap: actual, value: 0 });
    }
    if heap > store.bound() || mismatch.actual == Some(heap) {
        return Ok(Witness::Descends { heap });
    }
    // The heap lies under the true term. So it is hot, or else it is an earlier term.
    let hot = Witness::by_move(store, heap, 0)?;
    Ok(hot.unwrap_or(Witness::Repeated { heap, index: mismatch.index }))
}

impl ClaimedTerm {
    fn of(coefficient: &Coefficient) -> Self {
        let within_64_bits = i128::from(i64::MIN)..=i128::from(u64::MAX);
        match coefficient {
            Coefficient::Integer(value) if within_64_bits.contains(value) => Self::Integer(*value),
            Coefficient::Integer(_) | Coefficient::Other(_) => Self::Other(coefficient.to_string()),
        }
    }
}

impl fmt::Display for ClaimedTerm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(f),
            Self::Other(text) => text.fmt(f),
        }
    }
}
