//! What to measure.

use super::digits::{MAX_PLACES, validate_bases};
use super::{RowStarts, RowsBy};
use crate::base::error::{Remedy, Setting, require_heaps};
use crate::{Error, Result, Store, Track};
use serde::{Deserialize, Serialize};
use std::ops::Range;

impl Setting {
    pub(crate) const DIGIT_PLACES: Self = Self::new("places", "the number of places");
}

/// Which heaps [`statistics`](super::statistics) measures, and what it adds to the basic figures.
///
/// ```
/// use coldheap::stats::{RowsBy, StatsRequest};
///
/// let request = StatsRequest::up_to(1 << 24).rows_by(RowsBy::Powers(2)).digits([5, 7], 6);
/// assert!(request.validate().is_ok());
/// assert!(request.digits([1], 6).validate().is_err()); // 1 is no base
/// ```
///
/// Its serialised form is for the files of shards, and may change between releases.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct StatsRequest {
    pub(crate) heaps: Range<u64>,
    pub(crate) by: Option<RowsBy>,
    /// Where those rows start. It is empty until the request is [fitted](Self::fitted_to) to a store.
    pub(crate) row_starts: RowStarts,
    /// Nim-values are measured besides the cold heaps if this is their track.
    #[serde(rename = "nim")]
    pub(crate) track: Track,
    /// The bases of the digit tables.
    pub(crate) bases: Vec<u64>,
    /// How many places each digit table has.
    pub(crate) places: u32,
}

impl StatsRequest {
    /// The basic figures of the heaps from 0 to `bound`, inclusive.
    pub fn up_to(bound: u64) -> Self {
        Self::over(0..bound.saturating_add(1))
    }

    /// The basic figures of `heaps`.
    pub(crate) fn over(heaps: Range<u64>) -> Self {
        Self {
            heaps,
            by: None,
            row_starts: RowStarts::default(),
            track: Track::Cold,
            bases: Vec::new(),
            places: 0,
        }
    }

    /// Leaves out the heaps below `first_heap`.
    pub fn starting_at(self, first_heap: u64) -> Self {
        Self { heaps: first_heap..self.heaps.end, ..self }
    }

    /// Adds a row of figures for each interval of heaps.
    pub fn rows_by(self, by: RowsBy) -> Self {
        Self { by: Some(by), ..self }
    }

    /// Whether to count the heaps of each nim-value. The store must then hold the nim-values.
    pub fn nim(self, nim: bool) -> Self {
        Self { track: nim.into(), ..self }
    }

    /// Counts the digits of the terms in each of `bases`, which are from 2 to 256, and in 1 to 64
    /// `places` from the units up.
    pub fn digits(self, bases: impl IntoIterator<Item = u64>, places: u32) -> Self {
        Self { bases: bases.into_iter().collect(), places, ..self }
    }

    /// Checks all that can be checked without a store, so that a mistake shows before a long run.
    /// [`statistics`](super::statistics) checks it too.
    pub fn validate(&self) -> Result<()> {
        require_heaps(&self.heaps)?;
        self.by.map_or(Ok(()), |by| by.validate(&self.heaps))?;
        validate_bases(&self.bases)?;
        if !self.bases.is_empty() && !(1..=MAX_PLACES).contains(&self.places) {
            return Err(Error::invalid(format!("digits are counted in 1 to {MAX_PLACES} places"))
                .advise(Remedy::Give("a number of places", Setting::DIGIT_PLACES, "6")));
        }
        Ok(())
    }

    /// The request with its rows in the store's game. Fails unless it makes sense, suits that game and
    /// lies within the store.
    pub(crate) fn fitted_to(self, store: &Store) -> Result<Self> {
        self.validate()?;
        store.require(Track::Cold, self.bound())?;
        if self.track == Track::Nim {
            store.require(Track::Nim, self.bound())?;
        }
        let row_starts =
            self.by.map(|by| by.starts(&store.clone().into(), &self.heaps)).transpose()?;
        Ok(Self { row_starts: row_starts.unwrap_or_default(), ..self })
    }

    /// The last heap.
    pub(crate) fn bound(&self) -> u64 {
        self.heaps.end - 1
    }

    /// The heaps of each row. Without a way to cut them, they are all one row.
    pub(crate) fn intervals(&self) -> Vec<Range<u64>> {
        self.row_starts.intervals(&self.heaps)
    }
}
