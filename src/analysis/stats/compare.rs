//! The few figures of a store that are set beside those of others. None takes a pass over its heaps.

use super::classes::count_classes;
use super::{TermCounts, share};
use crate::analysis::conditions::Tally;
use crate::answer::periods::PeriodSearch;
use crate::base::error::{Remedy, Setting};
use crate::game::Member;
use crate::{Control, Error, Overview, Result, Store};
use rayon::prelude::*;
use serde::Serialize;

#[derive(Serialize)]
pub struct StoreSummary {
    /// Its counts of terms are from the heap `from` on, like all the figures below.
    #[serde(flatten)]
    pub overview: Overview,
    pub from: u64,
    pub density: Option<f64>,
    pub odd_share: Option<f64>,
    /// The power of the heap with which the number of terms grows: 1 where they have a density.
    pub growth: Option<f64>,
    pub largest_nim_value: Option<u64>,
    /// Of the outcomes, if one is proved quickly.
    pub preperiod: Option<u64>,
    pub period: Option<u64>,
    /// Of the heaps that meet a condition, if one was asked about.
    #[serde(flatten)]
    pub meeting: Option<Meeting>,
    /// The game's parameters, if it was run as one of a family.
    #[serde(skip)]
    pub member: Member,
    /// These count from heap 1.
    #[serde(skip)]
    pub counts: TermCounts,
    #[serde(skip)]
    pub terms_before: u64,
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
    /// Of the heaps from `from` on. It does not look for a live writer.
    pub fn of(store: &Store, from: u64) -> Result<Self> {
        if from > store.bound() {
            let fault = format!(
                "{} ends at heap {}, before the first that is asked for",
                store.label(),
                store.bound()
            );
            return Err(Error::invalid(fault)
                .advise(Remedy::Lower(Setting::FIRST_HEAP))
                .advise("leave that store out"));
        }
        let (mut overview, before) = (store.overview(store.bound())?, from.saturating_sub(1));
        let terms_before = store.count(before)?;
        overview.terms -= terms_before;
        overview.odd_terms -= store.count_odd(before)?;
        let counts = TermCounts::among(store, &(from..store.bound() + 1))?;
        let classes = count_classes(
            store,
            &(from..store.nim_bound().map_or(0, |bound| bound + 1)),
            &Control::new(),
        )?;
        let cycle = PeriodSearch::new().quick_table(store.game()).and_then(|table| table.cycle);
        Ok(Self {
            from,
            density: share(overview.terms, overview.bound - before),
            odd_share: share(overview.odd_terms, overview.terms),
            growth: counts.growth().map(|law| law.exponent),
            largest_nim_value: (classes.len() as u64).checked_sub(1),
            preperiod: cycle.map(|cycle| cycle.preperiod),
            period: cycle.map(|cycle| cycle.period),
            meeting: None,
            member: Member::default(),
            overview,
            counts,
            terms_before,
        })
    }

    /// A summary of the store that `open` gives for each of `places`, with the progress of any live writer.
    pub fn of_each<P: Sync>(
        places: &[P],
        open: fn(&P) -> Result<Store>,
        from: u64,
        control: &Control,
    ) -> Result<Vec<Result<Self>>> {
        let summary = |place: &P| {
            control.require_running()?;
            let store = open(place)?;
            let mut summary = Self::of(&store, from)?;
            summary.overview.running = store.running();
            Ok(summary)
        };
        Ok(control
            .pool(crate::store::READER_BYTES + Store::KEPT_BYTES)?
            .install(|| places.par_iter().map(summary).collect()))
    }

    pub fn shown_name(&self) -> &str {
        self.overview.name.as_ref().unwrap_or(&self.overview.game)
    }
}
