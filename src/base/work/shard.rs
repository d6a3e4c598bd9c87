//! One of several equal shares of a piece of work, each of which can run on its own machine.

use crate::base::error::{Error, Result};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

/// Share `index` of `count`, counting from 0. Together the shares do all the work, and none twice.
///
/// ```
/// use coldheap::Shard;
///
/// let last: Shard = "7/8".parse()?;
/// assert_eq!(last, Shard::new(7, 8)?);
/// assert!(Shard::new(8, 8).is_err());
/// # Ok::<(), coldheap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedShard")]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

/// The two numbers of a shard as a file gives them, before their order is checked.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct UncheckedShard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The one share that is all of the work.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Share `index` of `count`. Fails unless `index` is less than `count`.
    pub fn new(index: u64, count: u64) -> Result<Self> {
        if index < count { Ok(Self { index, count }) } else { Err(no_shard()) }
    }

    /// Reads `I/N`.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let (index, count) = text.split_once('/').ok_or_else(no_shard)?;
        let integer = |text: &str| text.trim().parse().map_err(|_| no_shard());
        Self::new(integer(index)?, integer(count)?)
    }

    /// This shard's run of `whole`, which may be empty. Shard 1/3 of `10..20` is `13..16`.
    pub(crate) fn of(self, whole: &Range<u64>) -> Range<u64> {
        let length = u128::from(whole.end - whole.start);
        let start_of =
            |index| whole.start + (length * u128::from(index) / u128::from(self.count)) as u64;
        start_of(self.index)..start_of(self.index + 1)
    }

    /// Whether item `number` falls to this shard when the items are dealt out in turn, as they must
    /// be when their total is not known in advance.
    pub(crate) fn is_dealt(self, number: u64) -> bool {
        number % self.count == self.index
    }

    /// The rows that `measure` gives for this shard's run of `heaps`; none if that is empty.
    pub(crate) fn rows<T: Default>(
        self,
        heaps: &Range<u64>,
        measure: impl FnOnce(&Range<u64>) -> Result<T>,
    ) -> Result<T> {
        let part = self.of(heaps);
        if part.is_empty() { Ok(T::default()) } else { measure(&part) }
    }
}

fn no_shard() -> Error {
    Error::invalid("a shard is I/N with I from 0 to N-1, as in 0/8")
}

impl TryFrom<UncheckedShard> for Shard {
    type Error = Error;

    fn try_from(shard: UncheckedShard) -> Result<Self> {
        Self::new(shard.index, shard.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_runs_of_the_shards_adjoin_and_cover_the_whole() {
        let runs = |whole: Range<u64>| [0, 1, 2].map(|index| Shard { index, count: 3 }.of(&whole));
        assert_eq!(runs(10..20), [10..13, 13..16, 16..20]);
        assert_eq!(runs(5..6), [5..5, 5..5, 5..6]);
        assert_eq!(runs(0..u64::MAX)[2], u64::MAX / 3 * 2..u64::MAX);
        assert!(serde_json::from_str::<Shard>(r#"{"index":3,"count":3}"#).is_err());
    }
}
