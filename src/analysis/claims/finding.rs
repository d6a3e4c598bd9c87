//! The form that the result of every check has.

use crate::Warning;
use serde::{Serialize, Serializer};

/// How a claim stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// True for every heap.
    Proved,
    /// The heaps up to a bound agree with it.
    Supported,
    /// The heaps up to a bound speak against it, without disproving it.
    Unsupported,
    /// False, by a counterexample.
    Refuted,
    /// The check could not tell.
    Undecided,
}

impl Verdict {
    /// The verdict as a word in lower case, as it is serialised.
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Supported => "supported",
            Self::Unsupported => "unsupported",
            Self::Refuted => "refuted",
            Self::Undecided => "undecided",
        }
    }

    /// Whether the verdict is for the claim or against it; `None` if it is undecided.
    pub fn holds(self) -> Option<bool> {
        match self {
            Self::Proved | Self::Supported => Some(true),
            Self::Unsupported | Self::Refuted => Some(false),
            Self::Undecided => None,
        }
    }

    /// The verdict on a formula that was compared with the true values, up to its first mismatch if any.
    pub(crate) fn of_comparison(agreeing: u64, has_mismatch: bool) -> Self {
        match (has_mismatch, agreeing) {
            (true, _) => Self::Refuted,
            (false, 0) => Self::Undecided,
            (false, _) => Self::Supported,
        }
    }

    /// How much the verdict is worth, in words.
    pub(crate) fn weight(self) -> &'static str {
        match self {
            Self::Proved => "this is a proof of the whole claim",
            Self::Supported => "this is evidence up to a bound, not a proof",
            Self::Unsupported => "this is evidence up to a bound, not a refutation",
            Self::Refuted => "this is a refutation; no higher bound can change it",
            Self::Undecided => "this is neither a proof nor a refutation",
        }
    }
}

/// The result of a check. Each check has a type `E` of its own for its evidence.
///
/// It serialises as one object: `claim`, `verdict`, `holds` (see [`Verdict::holds`]), the fields of
/// the evidence, and `warnings` if there are any.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding<E> {
    /// The claim, in words.
    pub claim: String,
    /// How the claim stands.
    pub verdict: Verdict,
    /// What the verdict rests on.
    pub evidence: E,
    /// What the verdict cannot vouch for.
    pub warnings: Vec<Warning>,
}

impl<E: Serialize> Serialize for Finding<E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Object<'a, E> {
            claim: &'a str,
            verdict: Verdict,
            holds: Option<bool>,
            #[serde(flatten)]
            evidence: &'a E,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            warnings: &'a [Warning],
        }
        let Self { claim, verdict, evidence, warnings } = self;
        Object { claim, verdict: *verdict, holds: verdict.holds(), evidence, warnings }
            .serialize(serializer)
    }
}
