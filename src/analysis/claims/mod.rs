//! Checks of claims about a game.
//!
//! Each kind of claim is a type with a method `check`. It gives a [`Finding`]: a [`Verdict`], and
//! the evidence for it. A *term* is a cold heap above 0, and a(n) is the `n`-th.
//!
//! | claim | says that | evidence |
//! |---|---|---|
//! | [`ConditionClaim`] | a condition of your own holds of every heap | [`ConditionEvidence`] |
//! | [`GeneratingFunctionClaim`] | a rational function generates the terms | [`GeneratingFunctionEvidence`] |
//! | [`RecurrenceClaim`] | the terms obey a linear recurrence | [`RecurrenceEvidence`] |
//! | [`EquidistributionClaim`] | the terms fall evenly into residue classes | [`EquidistributionEvidence`] |
//! | [`DensityClaim`] | a(n) ≥ 5n − 1 in the Fibonacci game | [`DensityEvidence`] |
//! | [`PeriodClaim`] | a finite game has a least preperiod and period | [`PeriodEvidence`] |
//! | [`BFileClaim`] | a file lists the true values of a sequence | [`BFileEvidence`] |
//! | [`DigestClaim`] | a table has the true counts and digests | [`DigestEvidence`] |
//!
//! ```
//! use coldheap::claims::{GeneratingFunctionClaim, Verdict, Witness};
//! use coldheap::{Control, Game, Run};
//!
//! let store = Run::new(Game::fibonacci()).to(1000).in_memory()?;
//! let finding = GeneratingFunctionClaim::plouffe().check(&store, 1000, &Control::new())?;
//! assert_eq!(finding.verdict, Verdict::Refuted);
//! // Plouffe's function gives 144 as term 28, but 144 is itself a move.
//! assert!(matches!(finding.evidence.witness, Some(Witness::Hot { heap: 144, leaves: 0, .. })));
//! # Ok::<(), coldheap::Error>(())
//! ```

pub(crate) mod agreement;
pub(crate) mod bfile;
mod condition;
mod density;
pub(crate) mod digests;
mod equidistribution;
mod finding;
mod generating_function;
mod period;
pub(crate) mod recurrence;
pub(crate) mod series;
mod shards;
#[cfg(test)]
mod tests;
mod witness;

pub use bfile::{BFileClaim, BFileEvidence, Strictness, WrongEntry};
pub(crate) use bfile::{FormatFault, HeapZero};
pub(crate) use condition::ConditionTask;
pub use condition::{ConditionClaim, ConditionEvidence, Counterexample};
pub use density::{DensityClaim, DensityEvidence};
pub(crate) use density::{ExactDensity, RatioRow, RatioRows, TermUnderBound};
pub use digests::{DigestClaim, DigestEvidence, WrongFigure};
pub(crate) use equidistribution::ResidueCounts;
pub use equidistribution::{
    Deviation, EquidistributionClaim, EquidistributionEvidence, ModulusEvidence, NimValueEvidence,
    WorstDeviation,
};
pub use finding::{Finding, Verdict};
pub use generating_function::{
    ClaimedTerm, GeneratingFunctionClaim, GeneratingFunctionEvidence, WrongTerm,
};
pub use period::{PeriodClaim, PeriodEvidence};
pub use recurrence::{RecurrenceClaim, RecurrenceEvidence};
pub(crate) use shards::EquidistributionTask;
pub use witness::Witness;
