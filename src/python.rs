//! What the Python package needs beyond the public API. It may change in any release.

use crate::analysis::claims::{BFileClaim, BFileEvidence, Finding, Strictness};
use crate::analysis::conditions::{Condition, CountRequest};
use crate::analysis::stats::StoreSummary;
use crate::answer::periods::PeriodScan;
use crate::answer::sequences::oeis;
use crate::base::error::{Remedy, Setting};
use crate::boards::two_heap::{Board, TwoHeapGame};
use crate::boards::written::Rule;
use crate::present::report::{Report, ReportTask};
use crate::{Control, Error, Result, Shard, Solver, Store};
use serde::Serialize;
use std::ops::Range;
use std::path::Path;

pub use crate::input::files::load;
pub use crate::present::plot::heaps::usual_heaps;

/// Rows of numbers, one after another, as they are worked out.
pub type Rows = Box<dyn Iterator<Item = Result<Vec<u64>>>>;

/// The message of an error, with advice that names the package's keywords.
pub fn message(error: &Error) -> String {
    let keyword = |setting: &Setting| match setting.key {
        "from" => "lo",
        "to" => "hi",
        key => key,
    };
    error.worded(|remedy| match remedy {
        // The bound is `bound` for a function, and `hi` for a method.
        Remedy::Raise(Setting::BOUND) | Remedy::Lower(Setting::BOUND) => remedy.to_string(),
        Remedy::Raise(setting) | Remedy::Lower(setting) | Remedy::LeaveOut(setting) => {
            format!("{remedy} (`{}`)", keyword(setting))
        }
        Remedy::Set(setting, value) => format!("give {}={}", keyword(setting), literal(value)),
        Remedy::Give(what, setting, example) if *setting != Setting::BOUND => {
            format!("give {what}, as in {}={}", keyword(setting), literal(example))
        }
        Remedy::Repair { store } => format!("coldheap.repair({store:?}) rebuilds it"),
        Remedy::RepairWithMoves { store } => {
            format!("give the moves again with coldheap.repair({store:?}, game)")
        }
        Remedy::MakeStore => "give coldheap.run a folder as its `store`".into(),
        _ => remedy.to_string(),
    })
}

/// A value as the command line takes it, in Python's notation.
fn literal(value: &str) -> String {
    let numbers = value.replace("..", ",");
    match numbers.split(',').all(|number| number.parse::<u64>().is_ok()) {
        true if numbers.contains(',') => format!("[{}]", numbers.replace(',', ", ")),
        true => numbers,
        false => format!("{:?}", value.trim_matches('\'')),
    }
}

/// The heaps from `first` to `last`, or else as far as the store of `solver` serves `request`.
pub fn heaps_to_try(
    request: &CountRequest,
    solver: &Solver,
    first: u64,
    last: Option<u64>,
    control: &Control,
) -> Result<Range<u64>> {
    Ok(first
        ..last.map_or_else(|| request.reach().last_stored(solver, control), Ok)?.saturating_add(1))
}

/// How many of `heaps` meet `condition`, and those heaps.
pub fn heaps_meeting(
    condition: &Condition,
    solver: &Solver,
    heaps: Range<u64>,
    control: &Control,
) -> Result<(u64, Rows)> {
    let (solution, count) = condition.solve_and_count(solver, &heaps, control)?;
    Ok((count, condition.heaps_among(&solution, &heaps, control)?))
}

/// The finding, and the notes on the file. Without a `sequence`, that is the OEIS entry in the file's name, or `cold`.
pub fn check_bfile(
    solver: &Solver,
    path: &Path,
    (sequence, value): (Option<&str>, Option<u32>),
    strictness: Strictness,
    control: &Control,
) -> Result<(Finding<BFileEvidence>, Vec<String>)> {
    let (name, named) = (path.display().to_string(), oeis::find(&oeis::first_word(path)));
    let sequence = sequence.or(named.map(|entry| entry.number));
    let is_of_unknown_entry = sequence.is_none() && oeis::number(&oeis::first_word(path)).is_some();
    let doubt = is_of_unknown_entry.then(|| {
        format!("{name} is named for no one-heap entry that coldheap knows; comparing with \"cold\", unless `sequence` says otherwise")
    });
    let sequence = sequence.unwrap_or("cold");
    let claim = BFileClaim::read(&name, &load(path)?, sequence, value, strictness)?;
    let claim = claim.played(Some(solver.way_of_play()).filter(|play| !play.is_normal()))?;
    let finding = match solver.given_store() {
        Some(store) => claim.check(store, control),
        None => {
            claim.check_against(&claim.solution(solver.clone(), &name, None, control)?, control)
        }
    };
    Ok((
        finding?,
        claim.notes().iter().map(|note| format!("{name}: {note}")).chain(doubt).collect(),
    ))
}

/// A scan of the sets of a family, such as `a,b,a+b` with the `parameters` `a=1..20` and `b=a+1..40`.
pub fn family_of_sets(sets: &str, parameters: &[String]) -> Result<PeriodScan> {
    PeriodScan::parametric(sets, parameters)
}

/// A row for each store, with the share of the heaps that `share` counts, if it is given.
pub fn compare(
    stores: &[Store],
    from: u64,
    share: Option<&CountRequest>,
    control: &Control,
) -> Result<impl Serialize + use<>> {
    let summaries = StoreSummary::of_each(stores, |store| Ok(store.clone()), from, control)?;
    let with_share = |(summary, store): (Result<StoreSummary>, &Store)| {
        let solver = Solver::of_store(store.clone());
        let count = share
            .map(|share| share.to_end_of_store(from, &solver, control)?.count(&solver, control));
        Ok(StoreSummary { meeting: count.transpose()?.map(|count| count.total.into()), ..summary? })
    };
    summaries.into_iter().zip(stores).map(with_share).collect::<Result<Vec<_>>>()
}

/// The HTML page about `heaps`, and its summary as JSON.
pub fn report(store: &Store, heaps: Range<u64>, control: &Control) -> Result<(String, String)> {
    let task = ReportTask::new(store, &heaps)?;
    let whole = task.part(store, Shard::WHOLE, control)?;
    let report = Report::new(store, &task, &whole, &crate::cli::CommandLine, control)?;
    Ok((report.to_html(), serde_json::to_string(&report.summary()).expect("its keys are text")))
}

/// The cold pairs of a named game of two heaps.
pub fn pairs(
    game: &str,
    bound: u64,
    control: &Control,
) -> Result<impl Iterator<Item = Result<[u64; 2]>> + use<>> {
    let pairs = TwoHeapGame::named(game)?.rules.cold_pairs(&Board::new(bound, control))?;
    Ok(pairs.map(|pair| pair.map(<[u64; 2]>::from)))
}

/// The nim-values of such a game, for one first heap after another.
pub fn grid(
    game: &str,
    bound: u64,
    control: &Control,
) -> Result<impl Iterator<Item = Result<Vec<u32>>> + use<>> {
    TwoHeapGame::named(game)?.rules.nim_columns(&Board::new(bound, control))
}

/// The number of heaps of a written rule, and its cold positions. With two heaps, the first of the three is 0.
pub fn positions(
    rule: &str,
    bound: u64,
    control: &Control,
) -> Result<(usize, impl Iterator<Item = Result<[u64; 3]>> + use<>)> {
    let rule: Rule = rule.parse()?;
    Ok((rule.heaps, rule.cold_positions(bound, control)?))
}
