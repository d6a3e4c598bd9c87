//! The heaps that meet a condition, as an export. They are numbered from 1, wherever the range starts.

use super::draft::{OeisDraft, Sequel, game_in_words};
use super::{Export, ExportFormat, ExportSummary};
use crate::analysis::conditions::Condition;
use crate::answer::sequences::first_values;
use crate::answer::{Need, SEARCH_LIMIT};
use crate::{Control, Error, Result, Solution, Solver};
use std::ops::Range;

pub struct ConditionExport {
    pub condition: Condition,
    pub format: ExportFormat,
    /// The heaps to look in.
    pub heaps: Range<u64>,
    /// How many of them are wanted, if not all.
    pub entries: Option<u64>,
}

impl ConditionExport {
    /// It counts the entries now, and finds them again under the control `writing` as they are written.
    pub fn select(
        self,
        solver: &Solver,
        control: &Control,
        writing: Control,
    ) -> Result<Export<'static>> {
        let (solution, heaps, count) = match self.entries {
            Some(entries) => self.search(entries, solver, control)?,
            None => {
                let (solution, count) =
                    self.condition.solve_and_count(solver, &self.heaps, control)?;
                (solution, self.heaps.clone(), count)
            }
        };
        let Self { condition, format, entries, .. } = self;
        let last = heaps.end.saturating_sub(1);
        let mut warnings = solution.game().warnings(condition.reach().last_read(&heaps));
        warnings.extend(condition.reach().warnings(&heaps));
        let name = format!(
            "Heaps h{} with {condition} in {}{}.",
            if heaps.start > 0 { format!(" >= {}", heaps.start) } else { String::new() },
            game_in_words(solution.game()),
            solution.play().suffix()
        );
        Ok(Export {
            summary: ExportSummary { first_index: 1, count, warnings },
            unfound_record: None,
            format,
            value_bytes: 8,
            draft: OeisDraft {
                searched: Some(last),
                sequel: if entries.is_none() { Sequel::HeapOver(last) } else { Sequel::NotSought },
                ..OeisDraft::named(name)
            },
            heaps,
            values: Box::new(move |heaps| condition.heaps_among(&solution, &heaps, &writing)),
        })
    }

    /// Results that hold the `entries`, and the heaps up to the last of them.
    fn search(
        &self,
        entries: u64,
        solver: &Solver,
        control: &Control,
    ) -> Result<(Solution, Range<u64>, u64)> {
        let (reach, from) = (self.condition.reach(), self.heaps.start);
        // The first heap that is not yet tried, and how many of those under it meet the condition.
        let searched = std::cell::Cell::new((from, 0));
        let sought = format!("{entries} heaps that meet the condition");
        let is_enough = |solution: &Solution, bound: u64| {
            let (start, mut found) = searched.get();
            let limit = if solution.store().is_some() {
                self.heaps.end
            } else {
                self.heaps.end.min(from.saturating_add(SEARCH_LIMIT))
            };
            let mut end = (bound + 1).saturating_sub(reach.ahead()).min(limit).max(start);
            for batch in first_values(
                self.condition.heaps_among(solution, &(start..end), control)?,
                entries - found,
            ) {
                let batch = batch?;
                found += batch.len() as u64;
                end = batch.last().filter(|_| found == entries).map_or(end, |last| last + 1);
            }
            searched.set((if entries == 0 { from } else { end }, found));
            if found < entries && end == limit {
                return Err(Error::too_few(&sought, end - 1));
            }
            Ok(found == entries && from.saturating_add(reach.ahead()) <= bound)
        };
        let need = Need::Until {
            sought: &sought,
            first_heap: from.saturating_add(reach.ahead()),
            is_enough: &is_enough,
        };
        let solution = solver.solve_and_keep(reach.track(), need, control)?;
        Ok((solution, from..searched.get().0, entries))
    }
}
