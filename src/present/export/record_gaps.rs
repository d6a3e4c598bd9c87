//! The gaps that are larger than all before them, or the terms that end those, numbered from 1.

use super::draft::{OeisDraft, Sequel, game_in_words};
use super::{Export, ExportFormat};
use crate::analysis::stats::{RecordGap, record_gaps};
use crate::answer::Need;
use crate::base::error::{Remedy, Setting};
use crate::{Control, Error, Result, Solution, Solver, Store, Track};
use std::cell::RefCell;

pub struct RecordGapExport {
    /// Whether to list the terms that end the gaps, and not their sizes.
    pub lists_ends: bool,
    pub format: ExportFormat,
    /// The heaps and the number of entries, as in an [`ExportRequest`](super::ExportRequest).
    pub from: u64,
    pub bound: Option<u64>,
    pub entries: Option<u64>,
}

impl RecordGapExport {
    /// The export, and the store that it is from.
    pub fn select(&self, solver: &Solver, control: &Control) -> Result<(Export<'static>, Store)> {
        if self.format.is_bitmap() {
            return Err(Error::invalid("the record gaps are too few for a bitmap")
                .advise(Remedy::Set(Setting::FORMAT, "npy".into())));
        }
        if !solver.way_of_play().is_normal() {
            return Err(Error::invalid("the record gaps are found in normal play only")
                .advise(Remedy::LeaveOut(Setting::PLAY))
                .advise("export all the gaps"));
        }
        let (store, bound, records) = self.search(solver, control)?;
        let skipped = records.partition_point(|record| record.term < self.from);
        let taken =
            &records[skipped..][..self.entries.map_or(records.len() - skipped, |n| n as usize)];
        let searched =
            taken.last().filter(|_| self.entries.is_some()).map_or(bound, |last| last.term);

        let what = if self.lists_ends { "Upper ends of the record gaps" } else { "Record gaps" };
        let game = store.game();
        let name =
            format!("{what} between losing positions (P-positions) in {}.", game_in_words(game));
        let sequel = match self.entries {
            None if self.lists_ends => Sequel::Over(bound),
            _ => Sequel::Unknown,
        };
        let draft = OeisDraft { searched: Some(searched), sequel, ..OeisDraft::named(name) };
        let values =
            taken.iter().map(|record| if self.lists_ends { record.term } else { record.gap });
        let mut export = Export::listing(draft, values.collect(), skipped as u64 + 1, self.format);
        export.summary.warnings = game.warnings(searched);
        Ok((export, store))
    }

    /// A store that has the entries, the last heap that was read in it, and the records up to there.
    fn search(&self, solver: &Solver, control: &Control) -> Result<(Store, u64, Vec<RecordGap>)> {
        let records = RefCell::new(Vec::new());
        let has_entries = |store: &Store, bound| {
            let found = record_gaps(store, bound, control)?;
            let in_range = found.iter().filter(|record| record.term >= self.from).count();
            records.replace(found);
            Ok(in_range as u64 >= self.entries.unwrap_or(0))
        };
        let is_enough = &|solution: &Solution, bound| {
            has_entries(solution.store().expect("a store is being sought"), bound)
        };
        let sought = &format!("{} record gaps", self.entries.unwrap_or(0));
        let until_found = Need::Until { sought, first_heap: self.from, is_enough };
        let need = match (self.bound, self.entries) {
            (Some(bound), _) => Need::Heap(bound),
            (None, Some(_)) => until_found,
            (None, None) => Need::AllStored,
        };
        let store = solver.find_or_solve_store(Track::Cold, need, control)?;
        let bound = self.bound.unwrap_or(store.bound());
        if !matches!(need, Need::Until { .. }) && !has_entries(&store, bound)? {
            return Err(until_found
                .unmet(None, bound)
                .advise(Remedy::Raise(Setting::BOUND))
                .advise(Remedy::Lower(Setting::TERMS)));
        }
        Ok((store, bound, records.take()))
    }
}
