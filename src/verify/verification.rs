//! What a verification finds, and how the findings of threads and shards join.
//!
//! Joining keeps the lowest wrong heap and the first pieces of damage in the order of their text.
//! So the result does not depend on how the work was divided.

use super::Scope;
use crate::base::work::Merge;
use crate::store::Store;
use crate::{Cause, Error, Result, Track, Warning};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;

/// The most pieces of damage that a result lists.
const LISTED_DAMAGE: usize = 20;

/// The result of verifying a store.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// Whether no damage and no wrong heap was found.
    pub ok: bool,
    /// Whether every heap of the store was checked. A sample, a shard or a part of the heaps is not complete.
    pub complete: bool,
    /// How many heaps were checked for being cold or hot.
    pub heaps_checked: u64,
    /// How many heaps had their nim-values checked.
    pub nim_heaps_checked: u64,
    /// The lowest of the checked heaps that breaks the rule. No heap above it can be trusted.
    pub first_wrong: Option<WrongHeap>,
    /// Missing data, failed checksums and wrong counts: at most 20, in the order of their text.
    pub damage: Vec<Damage>,
    /// What was verified.
    #[serde(flatten)]
    pub subject: Subject,
    /// What the store's results cannot vouch for, even if they are right.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

/// The store, and the part of it, that were verified. Of a store that does not open, nothing is known.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Subject {
    /// The name of the game.
    pub game: Option<String>,
    /// Its [label](crate::Game::label).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The last heap that is stored as cold or hot.
    pub bound: Option<u64>,
    /// The digest of the cold heaps up to there, unless damage hides it.
    pub digest: Option<String>,
    /// The last heap with a stored nim-value.
    pub nim_bound: Option<u64>,
    /// The digest of the nim-values up to there, unless damage hides it.
    pub nim_digest: Option<String>,
    /// The first heap that was asked about, if one was named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<u64>,
    /// The last, likewise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<u64>,
    /// The share of the heaps, if only a sample was checked.
    pub sample: Option<f64>,
    /// The seed that picked the sample.
    pub seed: Option<u64>,
}

/// A stored heap that breaks the rule of the game, though its checksums hold.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WrongHeap {
    /// The heap.
    pub heap: u64,
    /// The results among which it was found.
    #[serde(rename = "nim")]
    pub track: Track,
    /// What is wrong with it, in words such as "is stored as cold, but a move leads to a cold heap".
    pub reason: String,
}

/// Stored data that is missing, fails its checksum, or disagrees with the index. It displays and
/// serialises as a sentence, so one that is read back has no file and no heaps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Damage {
    sentence: String,
    /// The name of the file at fault, if one is known to be.
    #[serde(skip)]
    pub file: Option<String>,
    /// The heaps of the chunk at fault, if one is known to be.
    #[serde(skip)]
    pub heaps: Option<Range<u64>>,
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence)
    }
}

/// What a part of a verification found: a chunk, a thread's share or a shard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    /// For each track, how many heaps up to its bound were held to the rule.
    pub checked: [u64; 2],
    pub first_wrong: Option<WrongHeap>,
    pub damage: Vec<Damage>,
}

impl Audit {
    /// The audit that lists `error`, if that is damage. Any other failure is passed on.
    pub fn of_error(error: Error) -> Result<Self> {
        let Cause::Damaged { file, heaps, .. } = error.cause().clone() else { return Err(error) };
        let damage = vec![Damage { sentence: error.to_string(), file, heaps }];
        Ok(Self { damage, ..Self::default() })
    }

    /// The audit of a check that fails on damage.
    pub fn of_check(outcome: Result<()>) -> Result<Self> {
        outcome.map_or_else(Self::of_error, |()| Ok(Self::default()))
    }
}

impl Merge for Audit {
    fn merge(&mut self, later: Self) {
        self.checked = [0, 1].map(|track| self.checked[track] + later.checked[track]);
        self.first_wrong = self.first_wrong.take().into_iter().chain(later.first_wrong).min();
        self.damage.extend(later.damage);
        self.damage.sort_by(|a, b| a.sentence.cmp(&b.sentence));
        self.damage.dedup_by(|a, b| a.sentence == b.sentence);
        self.damage.truncate(LISTED_DAMAGE);
    }
}

impl Subject {
    pub(super) fn unopened(scope: Scope) -> Self {
        Self {
            from: scope.from,
            to: scope.to,
            sample: scope.sample.map(|sample| sample.share),
            seed: scope.sample.map(|sample| sample.seed),
            ..Self::default()
        }
    }

    pub(super) fn of(store: &Store, scope: Scope) -> Self {
        Self {
            game: Some(store.game().name().into()),
            name: store.game().label().map(String::from),
            bound: Some(store.bound()),
            digest: store.digest(store.bound()).ok(),
            nim_bound: store.nim_bound(),
            nim_digest: store.nim_bound().and_then(|bound| store.nim_digest(bound).ok()),
            ..Self::unopened(scope)
        }
    }
}

impl Verification {
    /// The result, from the merged findings of all parts. The caller adds the warnings.
    pub(crate) fn new(subject: Subject, audit: Audit) -> Self {
        let stored =
            [subject.bound, subject.nim_bound].map(|bound| bound.map_or(0, |bound| bound + 1));
        Self {
            ok: audit.first_wrong.is_none() && audit.damage.is_empty(),
            complete: subject.sample.is_none()
                && subject.bound.is_some()
                && audit.checked == stored,
            heaps_checked: audit.checked[Track::Cold as usize],
            nim_heaps_checked: audit.checked[Track::Nim as usize],
            first_wrong: audit.first_wrong,
            damage: audit.damage,
            subject,
            warnings: Vec::new(),
        }
    }

    /// The findings, in the form in which they join those of other shards.
    pub(crate) fn audit(&self) -> Audit {
        Audit {
            checked: [self.heaps_checked, self.nim_heaps_checked],
            first_wrong: self.first_wrong.clone(),
            damage: self.damage.clone(),
        }
    }
}
