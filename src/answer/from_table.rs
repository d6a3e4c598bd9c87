//! Answers from a table of values, which a proved period may extend to every heap.
//!
//! | a table serves | since |
//! |---|---|
//! | far heaps of a game whose period is proved soon | no sieve reaches them |
//! | sink and seed play | they do not follow from a store of normal play |
//! | the nim-values of an all-but game | they grow too fast to store by class |

use super::periods::{PeriodSearch, ValueTable};
use super::{Need, Solution};
use crate::base::error::{Remedy, Setting};
use crate::{Cause, Control, Error, Game, MAX_BOUND, Play, Result, Track};
use std::sync::Arc;

/// Up to this heap, or this term, sieving a finite set is about as quick as seeking its period.
const NEAR_HEAP: u64 = 1 << 26;
const NEAR_TERM: u64 = 1 << 20;
/// A table up to this heap is made in less time than a search for its cycle may take.
const SHORT_TABLE: u64 = 1 << 20;
/// A search in a table first looks at this many heaps, and then at twice as many each time.
const FIRST_SPAN: u64 = 1 << 12;

/// A solution that meets `need` on `track`, or `None` where a store should give it.
pub fn from_table(
    game: &Game,
    play: &Play,
    track: Track,
    need: Need,
    control: &Control,
) -> Result<Option<Solution>> {
    let needs_table = !play.follows_from_normal();
    let (farthest, is_far) = match need {
        Need::AllStored if needs_table => {
            return Err(Error::invalid(format!("no store holds {play} play"))
                .advise(Remedy::Give("a bound", Setting::BOUND, "1e6")));
        }
        Need::AllStored => return Ok(None),
        Need::Heap(heap) => (heap, heap > NEAR_HEAP),
        Need::Term(n) => {
            // Cold heaps lie at least this far apart.
            let lowest = n.saturating_mul(game.shifted_classes().first_stored().into());
            (lowest, n > NEAR_TERM || lowest > NEAR_HEAP)
        }
        Need::Until { first_heap, .. } => (first_heap, first_heap > NEAR_HEAP),
    };
    let is_all_but = game.excluded_moves().is_some();
    let search = PeriodSearch { track, ..PeriodSearch::new() }.play(play.clone());
    // A cycle is sought where a sieve would be slow, and where a table without one might have to be long.
    let is_short = matches!(need, Need::Heap(heap) if heap <= SHORT_TABLE);
    let wants_cycle = is_far || (needs_table || is_all_but) && !is_short;
    let repeating = wants_cycle.then(|| search.table_for(game, farthest, control)).flatten();
    if repeating.is_none() && !needs_table && !(is_all_but && track == Track::Nim) {
        return Ok(None);
    }
    let table_to = |bound: u64| {
        let heaps = (bound + 1).min(ValueTable::most_heaps(control));
        // An all-but game may find its cycle within the memory, however far the bound is.
        let largest_excluded = game.excluded_moves().and_then(<[u64]>::last);
        let may_repeat = largest_excluded.is_some_and(|&largest| largest < heaps);
        let found = may_repeat.then(|| search.table(game, heaps, control)).transpose()?;
        let found = found.filter(|table| table.cycle.is_some() || heaps > bound);
        found.map_or_else(|| search.table(game, bound + 1, control), Ok)
    };

    // The bound rises until the need is met. A table that has a cycle serves every later bound.
    let (mut repeating, mut span) = (repeating.map(Arc::new), FIRST_SPAN);
    loop {
        let bound = match need {
            Need::Heap(heap) => heap,
            Need::Term(_) if repeating.is_some() => MAX_BOUND,
            Need::Until { first_heap, .. } => first_heap.saturating_add(span).min(MAX_BOUND),
            Need::AllStored | Need::Term(_) => span.min(MAX_BOUND),
        };
        let table = repeating.map_or_else(|| table_to(bound).map(Arc::new), Ok)?;
        let solution = Solution::of_table(game, play, track, table.clone(), bound);
        if need.is_met(&solution, bound)? {
            return Ok(Some(solution));
        }
        if bound == MAX_BOUND {
            return Err(out_of_reach(need, &solution, &table));
        }
        repeating = table.cycle.map(|_| table);
        span *= 2;
    }
}

fn out_of_reach(need: Need, solution: &Solution, table: &ValueTable) -> Error {
    match (need, table.finitely_many_of(0)) {
        (Need::Term(_), Some(cold)) => {
            let terms = cold.len() - usize::from(solution.has_term_zero());
            let reason = format!(
                "the game {}{} has only {terms} of them",
                solution.game(),
                solution.play().suffix()
            );
            Error::of(Cause::Impossible { wanted: need.wanted(), reason })
        }
        _ => need.unmet(None, MAX_BOUND).advise("ask for less, since no heap may pass that"),
    }
}
