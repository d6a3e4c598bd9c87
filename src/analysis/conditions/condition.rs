//! Conditions and quantities as callers hold them. Each displays and serialises as its text.

use super::evaluate::{Batch, mask_of};
use super::phase::{binary_places, phase_of};
use super::reach::Reach;
use super::read::{Shown, TextReader};
use super::tree::{Test, Whole};
use crate::{Error, Result, Solution};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::fmt;
use std::str::FromStr;

/// Something that is true or false of each heap `h`. It is parsed from text.
///
/// | part | meaning |
/// |---|---|
/// | `h`, numbers, `+ - * mod`, brackets | exact; `mod` is never negative |
/// | `cold(h+6)`, `g(h-1)` | the outcome, and the nim-value, of `h` plus or minus a constant |
/// | `gap`, `index` | `h` less the last cold heap under it; the number of terms up to `h` |
/// | `digitsum(h, B)`, `digit(h, B, P)` | in base B, or `zeckendorf`; place 0 is the lowest |
/// | `phase(F)` | F·h mod 1, which can only be compared with a constant |
/// | `= != < <= > >=`, `not`, `and`, `or`, `=>` | from the tightest to the loosest |
///
/// A heap for which it would read under heap 0 is left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Condition {
    text: String,
    /// The `A` of `A => B`.
    premise: Option<Test>,
    /// The `B`, or else the whole condition.
    conclusion: Test,
    pub(super) reach: Reach,
    shown: Vec<(String, Shown)>,
}

/// A whole number for each heap `h`, such as `h mod 7` or `gap`, from the parts of a [`Condition`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Quantity {
    text: String,
    pub(super) whole: Whole,
    pub(super) reach: Reach,
}

/// The text on one line.
fn tidied(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Condition {
    pub(super) fn test(&self) -> Test {
        Test::any(self.premise.iter().cloned().map(Test::negated).chain([self.conclusion.clone()]))
    }

    /// The premise, if there is one, and the test that a heap which meets it is a counterexample.
    pub(super) fn premise_and_failure(&self) -> (Option<Test>, Test) {
        (self.premise.clone(), self.conclusion.clone().negated())
    }

    pub(crate) fn has_premise(&self) -> bool {
        self.premise.is_some()
    }

    pub(crate) fn reach(&self) -> &Reach {
        &self.reach
    }

    /// What each of its words reads at `heap`, by its text. A phase is rounded, and a number past 2^63 is text.
    pub(crate) fn values_at(&self, solution: &Solution, heap: u64) -> Result<Map<String, Value>> {
        let value = |shown: &Shown| -> Result<Value> {
            Ok(match shown {
                Shown::Test(test) => {
                    let mut mask = mask_of(&(heap..heap + 1), heap);
                    test.filter(solution, heap, &mut mask).map(|()| mask[0] != 0)?.into()
                }
                Shown::Whole(whole) => {
                    let batch = Batch { solution: Some(solution), first: heap, slots: &[0] };
                    let value = batch.values_in::<BigInt>(whole)?.remove(0);
                    value.to_i64().map_or_else(|| value.to_string().into(), Value::from)
                }
                Shown::Phase(frequency) => {
                    let places = phase_of(frequency, heap).and_then(|phase| binary_places(&phase));
                    (places.expect("a frequency is short") as f64 / 2f64.powi(64)).into()
                }
            })
        };
        self.shown.iter().map(|(name, shown)| Ok((name.clone(), value(shown)?))).collect()
    }
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mut reader, expression) = TextReader::new(text)?;
        let (premise, conclusion) = reader.implication(&expression)?;
        Ok(Self {
            text: tidied(text),
            premise,
            conclusion,
            reach: reader.reach,
            shown: reader.shown,
        })
    }
}

impl FromStr for Quantity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mut reader, expression) = TextReader::new(text)?;
        Ok(Self { text: tidied(text), whole: reader.whole(&expression)?, reach: reader.reach })
    }
}

macro_rules! stands_for_its_text {
    ($type:ty) => {
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.text)
            }
        }

        impl TryFrom<String> for $type {
            type Error = Error;

            fn try_from(text: String) -> Result<Self> {
                text.parse()
            }
        }

        impl From<$type> for String {
            fn from(parsed: $type) -> Self {
                parsed.text
            }
        }
    };
}

stands_for_its_text!(Condition);
stands_for_its_text!(Quantity);
