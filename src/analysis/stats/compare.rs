//! The few figures of a store that are set beside those of others. None takes a pass over the store.

use super::{TermCounts, share};
use crate::analysis::conditions::Tally;
use crate::{Control, Overview, Result, Store};
use rayon::prelude::*;
use serde::Serialize;
use std::path::PathBuf;

#[derive(Serialize)]
pub struct StoreSummary {
    #[serde(flatten)]
    pub overview: Overview,
    pub density: Option<f64>,
    pub odd_share: Option<f64>,
    /// The power of the heap with which the number of terms grows: 1 where they have a density.
    pub growth: Option<f64>,
    /// Of the heaps that meet a condition, if one was asked about.
    #[serde(flatten)]
    pub meeting: Option<Meeting>,
    #[serde(skip)]
    pub counts: TermCounts,
}

#[derive(Serialize)]
pub struct Meeting {
    count: u64,
    heaps: u64,
    pub share: Option<f64>,
}

impl From<Tally> for Meeting {
    fn from(Tally { count, heaps, .. }: Tally) -> Self {
        Self { count, heaps, share: share(count, heaps) }
    }
}

impl StoreSummary {
    /// It does not look for a live writer.
    pub fn of(store: &Store) -> Result<Self> {
        let overview = store.overview(store.bound())?;
        let counts = TermCounts::among(store, &(0..store.bound() + 1))?;
        Ok(Self {
            density: share(overview.terms, overview.bound),
            odd_share: share(overview.odd_terms, overview.terms),
            growth: counts.growth().map(|law| law.exponent),
            meeting: None,
            overview,
            counts,
        })
    }

    /// A summary of the store in each of `folders`, with the progress of any live writer.
    pub fn of_each(folders: &[PathBuf], control: &Control) -> Result<Vec<Result<Self>>> {
        let summary = |folder: &PathBuf| {
            control.require_running()?;
            let store = Store::open(folder)?;
            let mut summary = Self::of(&store)?;
            summary.overview.running = store.running();
            Ok(summary)
        };
        Ok(control
            .pool(crate::store::READER_BYTES + Store::KEPT_BYTES)?
            .install(|| folders.par_iter().map(summary).collect()))
    }

    pub fn shown_name(&self) -> &str {
        self.overview.name.as_ref().unwrap_or(&self.overview.game)
    }
}
