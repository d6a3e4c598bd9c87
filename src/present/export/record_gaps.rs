//! The gaps that are larger than all before them, or the terms that end those, numbered from 1.

use super::draft::{OeisDraft, Sequel, game_in_words};
use super::{Export, ExportFormat};
use crate::analysis::stats::{RecordGap, record_gaps};
use crate::answer::Need;
use crate::answer::periods::PeriodSearch;
use crate::base::error::{Remedy, Setting, require_heaps};
use crate::{Cause, Control, Error, Result, Solution, Solver, Store, Track};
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
        // In a periodic game, each gap that ever occurs has ended by the end of the second period.
        let cycle = PeriodSearch::new().quick_table(solver.game()).and_then(|table| table.cycle);
        let last_end = cycle.map_or(u64::MAX, |cycle| cycle.preperiod + 2 * cycle.period);
        let (store, bound, records) = self.search(solver, last_end, control)?;
        require_heaps(&(self.from..bound + 1))?;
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
            _ if bound >= last_end && skipped + taken.len() == records.len() => Sequel::Impossible,
            Some(_) => Sequel::NotSought,
            None if self.lists_ends => Sequel::HeapOver(bound),
            None => Sequel::NotFound,
        };
        let draft = OeisDraft {
            searched: Some(searched),
            skipped: skipped as u64,
            sequel,
            ..OeisDraft::named(name)
        };
        let values =
            taken.iter().map(|record| if self.lists_ends { record.term } else { record.gap });
        let mut export = Export::listing(draft, values.collect(), skipped as u64 + 1, self.format);
        export.summary.warnings = game.warnings(searched);
        Ok((export, store))
    }

    /// A store that has the entries, the last heap that was read in it, and the records up to there. No
    /// record ends past the heap `last_end`.
    fn search(
        &self,
        solver: &Solver,
        last_end: u64,
        control: &Control,
    ) -> Result<(Store, u64, Vec<RecordGap>)> {
        let records = RefCell::new(Vec::new());
        let wanted = self.entries.unwrap_or(0);
        let has_entries = |store: &Store, bound: u64| {
            let found = record_gaps(store, bound.min(last_end), control)?;
            let in_range = found.iter().filter(|record| record.term >= self.from).count();
            records.replace(found);
            if (in_range as u64) < wanted && bound >= last_end {
                let wanted = format!("record gap number {wanted} of {}", store.game());
                let reason = format!("the game is periodic, which leaves only {in_range}");
                return Err(Error::of(Cause::Impossible { wanted, reason })
                    .advise(Remedy::Lower(Setting::TERMS)));
            }
            Ok(in_range as u64 >= wanted)
        };
        let is_enough = &|solution: &Solution, bound| {
            has_entries(solution.store().expect("a store is being sought"), bound)
        };
        let sought = &format!("{wanted} record gaps");
        let until_found = Need::Until { sought, first_heap: self.from, is_enough };
        let need = match (self.bound, self.entries) {
            (Some(bound), _) => Need::Heap(bound),
            (None, Some(_)) => until_found,
            (None, None) => Need::AllStored,
        };
        let store = solver.find_or_solve_store(Track::Cold, need, control)?;
        let bound = self.bound.unwrap_or(store.bound());
        if !matches!(need, Need::Until { .. }) && !has_entries(&store, bound)? {
            return Err(Error::too_few(sought, bound));
        }
        Ok((store, bound, records.take()))
    }
}
