//! The one pass over the heaps that serves a whole report. It may be divided into shards.
//!
//! The heaps are cut wherever a row of any kind starts, and each row is then merged from its *slices*.
//! Teeth start at 8 and 34, and a decade at 11, so that tooth has the slices 8..11 and 11..34.

use super::{ReportCheck, ReportRows};
use crate::analysis::stats::{
    Measurements, Residues, RowStarts, ShardInput, StatsRequest, Summary, default_moduli,
    measure_with_residues,
};
use crate::base::error::{Remedy, Setting};
use crate::base::work::{Merge, ShardTask};
use crate::present::plot::PlotOptions;
use crate::{Control, Error, Game, Result, Shard, Store};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// What the pass measures. All the shards of a report have it in common.
#[derive(Serialize, Deserialize)]
pub struct ReportTask {
    input: ShardInput,
    pub(super) request: StatsRequest,
}

/// What the pass found in some of the heaps.
#[derive(Serialize, Deserialize)]
pub struct ReportPart {
    /// The store's folder as a full path, unless it was in memory.
    pub store: Option<String>,
    slices: Vec<(Measurements, Residues)>,
}

impl ShardTask for ReportTask {
    const COMMAND: &str = "report";
    type Part = ReportPart;
}

impl Merge for ReportPart {
    fn merge(&mut self, later: Self) {
        self.slices.merge(later.slices);
    }
}

/// The counts of the terms in residue classes, for each decade of the heaps.
pub(super) struct ResiduesByDecade {
    pub odd_moduli: Vec<Residues>,
    pub even_moduli: Vec<Residues>,
}

impl ReportTask {
    /// For `heaps` of `store`: with the nim-values if it has them, and mostly with digits.
    pub fn new(store: &Store, heaps: &Range<u64>) -> Result<Self> {
        let mut request =
            StatsRequest::over(heaps.clone()).nim(store.nim_bound() >= Some(heaps.end - 1));
        // Digits are slow to count among the Fibonacci game's many terms, and its residues are checked.
        if *store.game() != Game::fibonacci() {
            let PlotOptions { bases, places, .. } = PlotOptions::default();
            request = request.digits(bases, places);
        }
        Ok(Self { input: ShardInput::of(store, &request)?, request })
    }

    /// Fails unless `store` has the results that the task's shards read.
    pub fn require_store(&self, store: &Store) -> Result<()> {
        if self.input.has_heaps_of(&ShardInput::of(store, &self.request)?) {
            return Ok(());
        }
        Err(Error::invalid(format!("the shards are not of the results in {}", store.label()))
            .advise(Remedy::Give("the store that they read", Setting::STORE, "fibonacci.coldheap")))
    }

    /// The pass over the shard's run of heaps.
    pub fn part(&self, store: &Store, shard: Shard, control: &Control) -> Result<ReportPart> {
        let moduli: Vec<u64> =
            default_moduli().into_iter().chain(ReportCheck::EVEN_MODULI).collect();
        let slices = self.slices(store.game());
        let measure = |part: &Range<u64>| {
            measure_with_residues(store, &self.request, &slices, &moduli, part, control)
        };
        let folder = store.folder().and_then(|folder| std::path::absolute(folder).ok());
        Ok(ReportPart {
            store: folder.map(|folder| folder.display().to_string()),
            slices: shard.rows(&self.request.heaps, measure)?,
        })
    }

    fn slices(&self, game: &Game) -> Vec<Range<u64>> {
        let mut starts: Vec<u64> =
            ReportRows::of(game).iter().flat_map(|rows| rows.starts().0).collect();
        starts.sort_unstable();
        starts.dedup();
        RowStarts(starts).intervals(&self.request.heaps)
    }

    /// For each row of `starts`, the merged `figure` of its slices in `whole`.
    fn by_row<T: Merge + Default + Clone>(
        &self,
        game: &Game,
        whole: &ReportPart,
        starts: &RowStarts,
        figure: fn(&(Measurements, Residues)) -> &T,
    ) -> Vec<T> {
        let rows = starts.intervals(&self.request.heaps);
        let mut merged = vec![T::default(); rows.len()];
        for (slice, measured) in self.slices(game).iter().zip(&whole.slices) {
            merged[rows.partition_point(|row| row.end <= slice.start)]
                .merge(figure(measured).clone());
        }
        merged
    }

    /// The statistics by `rows`, from the `whole` pass.
    pub(super) fn summary(
        &self,
        store: &Store,
        whole: &ReportPart,
        rows: ReportRows,
    ) -> Result<Summary> {
        let game = store.game();
        let request = self.request.clone().rows_by(rows.by()).fitted_to(store)?;
        let measured = self.by_row(game, whole, &request.row_starts, |(measured, _)| measured);
        Ok(Summary::new(game.names(), game.warnings(request.bound()), request, measured))
    }

    pub(super) fn residues(&self, game: &Game, whole: &ReportPart) -> ResiduesByDecade {
        let mut odd_moduli =
            self.by_row(game, whole, &RowStarts::decades(), |(_, residues)| residues);
        let even_moduli =
            odd_moduli.iter_mut().map(|counts| counts.split_off(default_moduli().len())).collect();
        ResiduesByDecade { odd_moduli, even_moduli }
    }
}

impl ResiduesByDecade {
    pub fn total_for_odd_moduli(&self) -> Residues {
        let mut total = Residues::new();
        self.odd_moduli.iter().for_each(|decade| total.merge(decade.clone()));
        total
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_pass_in_any_shards_gives_what_separate_passes_do() {
        let store = crate::Run::new(Game::fibonacci()).nim(true).to(50_000).in_memory().unwrap();
        let control = Control::new();
        for heaps in [0..1, 0..50_001, 143..10_002] {
            let task = ReportTask::new(&store, &heaps).unwrap();
            let [mut whole, second, third] = [0, 1, 2]
                .map(|index| task.part(&store, Shard::new(index, 3).unwrap(), &control).unwrap());
            whole.merge(second);
            whole.merge(third);
            for rows in [ReportRows::Teeth, ReportRows::Decades] {
                let Summary { request, rows, .. } = task.summary(&store, &whole, rows).unwrap();
                assert_eq!(
                    rows,
                    crate::analysis::stats::measure(&store, &request, &heaps, &control).unwrap()
                );
            }
            let decades = RowStarts::decades().intervals(&heaps);
            let alone = crate::analysis::stats::residues(
                &store,
                &decades,
                &heaps,
                &default_moduli(),
                &control,
            );
            assert_eq!(task.residues(store.game(), &whole).odd_moduli, alone.unwrap());
        }
    }
}
