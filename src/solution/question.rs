//! Chooses where the results for a question come from: a table of values, or a store.

use super::Solution;
use crate::error::{Remedy, Setting};
use crate::periods::{PeriodSearch, ValueTable};
use crate::run::Need;
use crate::store::Track;
use crate::{Cause, Control, Error, Game, MAX_BOUND, Play, Result, Store};
use std::sync::Arc;

/// Up to this heap, or this term, sieving a finite set is about as quick as seeking its period.
const NEAR_HEAP: u64 = 1 << 26;
const NEAR_TERM: u64 = 1 << 20;
/// A search in a table first looks at this many heaps, and then at twice as many each time.
const FIRST_SPAN: u64 = 1 << 12;

/// What is wanted of a game.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub play: &'a Play,
    pub track: Track,
    /// No heap under this is of interest.
    pub first_heap: u64,
    pub need: Need<'a, Solution>,
}

impl Question<'_> {
    /// The answer from a table of the values of `game`, or `None` where a store should give it.
    pub fn by_table(&self, game: &Game, control: &Control) -> Result<Option<Solution>> {
        self.play.require_values(self.track == Track::Nim)?;
        self.play.require_game(game)?;
        let needs_table = !self.play.follows_from_normal();
        let (farthest, is_far) = match self.need {
            Need::Whatever if needs_table => {
                return Err(Error::invalid(format!("no store holds {} play", self.play))
                    .advise(Remedy::Give("a bound", Setting::Bound, "1e6")));
            }
            Need::Whatever => return Ok(None),
            Need::Heap(heap) if heap > MAX_BOUND => {
                return Err(Error::past_limit(format!("the bound {heap}"), MAX_BOUND)
                    .advise(Remedy::Lower(Setting::Bound)));
            }
            Need::Heap(heap) => (heap, heap > NEAR_HEAP),
            Need::Term(n) => (n, n > NEAR_TERM),
            Need::Until(..) => (self.first_heap, self.first_heap > NEAR_HEAP),
        };
        let is_all_but = game.excluded_moves().is_some();
        let search = PeriodSearch::new().nim(self.track == Track::Nim).play(self.play.clone());
        let wants_cycle =
            is_far || (needs_table || is_all_but) && !matches!(self.need, Need::Heap(_));
        let repeating = wants_cycle.then(|| search.table_for(game, farthest, control)).flatten();
        if repeating.is_none() && !needs_table && !(is_all_but && self.track == Track::Nim) {
            return Ok(None);
        }
        let longer_table = |bound: u64| {
            let heaps = (bound + 1).min(ValueTable::most_heaps(control));
            // An all-but game may find its cycle within the memory, however far the bound is.
            let largest_excluded = game.excluded_moves().and_then(<[u64]>::last);
            let may_repeat = largest_excluded.is_some_and(|&largest| largest < heaps);
            let found = may_repeat.then(|| search.table(game, heaps, control)).transpose()?;
            let found = found.filter(|table| table.cycle.is_some() || heaps > bound);
            found.map_or_else(|| search.table(game, bound + 1, control), Ok)
        };
        self.search(game, repeating, longer_table).map(Some)
    }

    /// Raises the bound until the need is met. `table_to` makes a table that reaches a bound, and is
    /// called until one has a cycle.
    fn search(
        &self,
        game: &Game,
        repeating: Option<ValueTable>,
        table_to: impl Fn(u64) -> Result<ValueTable>,
    ) -> Result<Solution> {
        let mut repeating = repeating.map(Arc::new);
        let mut span = FIRST_SPAN;
        loop {
            let bound = match self.need {
                Need::Heap(heap) => heap,
                Need::Term(_) if repeating.is_some() => MAX_BOUND,
                _ => self.first_heap.saturating_add(span).min(MAX_BOUND),
            };
            let table = repeating.map_or_else(|| table_to(bound).map(Arc::new), Ok)?;
            let solution = Solution::of_table(game, self.play, table.clone(), bound);
            if self.is_met(&solution, bound)? {
                return Ok(solution);
            }
            if bound == MAX_BOUND {
                return Err(self.out_of_reach(&solution, &table));
            }
            repeating = table.cycle.map(|_| table);
            span *= 2;
        }
    }

    fn is_met(&self, solution: &Solution, bound: u64) -> Result<bool> {
        self.need.is_met(solution, bound, Solution::count)
    }

    fn out_of_reach(&self, solution: &Solution, table: &ValueTable) -> Error {
        let wanted = self.need.wanted();
        match (self.need, table.finitely_many_of(0)) {
            (Need::Term(_), Some(cold)) => {
                let terms = cold.len() - usize::from(solution.has_term_zero());
                let reason = format!("the game {} has only {terms}", solution.game);
                Error::of(Cause::Impossible { wanted, reason })
            }
            _ => solution.falls_short(wanted).advise("ask for less, since no heap may pass that"),
        }
    }

    /// The answer from the store that `obtain` gives, which is told how far that must go.
    pub fn by_store(&self, obtain: impl FnOnce(Need) -> Result<Store>) -> Result<Solution> {
        self.play.require_values(self.track == Track::Nim)?;
        let solution = |store: Store| Solution::of_store(store, self.play.clone());
        let is_enough = |store: &Store, bound| self.is_met(&solution(store.clone()), bound);
        let wanted = self.need.wanted();
        let need = match self.need {
            Need::Whatever => Need::Whatever,
            Need::Heap(heap) => Need::Heap(heap),
            // Where heap 0 is hot, term n comes from the normal term before it.
            Need::Term(n) => Need::Term(n.saturating_sub((!self.play.is_normal()).into())),
            Need::Until(..) => Need::Until(&wanted, &is_enough),
        };
        obtain(need).map(solution)
    }
}
