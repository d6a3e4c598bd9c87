//! Decides where an answer comes from. The command line and Python both ask here.

use super::from_table::from_table;
use super::{Need, Solution};
use crate::base::bits::tile_end;
use crate::base::error::{Remedy, Setting};
use crate::base::wording;
use crate::sieve::Engine;
use crate::{Cause, Control, Error, ErrorKind, Game, MAX_BOUND, Play, Result, Run, Store, Track};
use std::path::Path;
use std::sync::{Arc, Mutex};

/// The first heap that is past every bound.
const TOO_FAR: u64 = MAX_BOUND + 1;
/// [`Solver::in_stages`] goes this many times as far at each stage, from about this heap on.
const STAGE_GROWTH: u64 = 16;
const FIRST_STAGE: u64 = 1 << 20;
/// Past this heap, it goes on only if the last stage is expected to fit in memory.
const QUICK_STAGES: u64 = 1 << 26;

/// Finds a game's results in any way of play, from the first of these that has them:
///
/// 1. the store that it [was made from](Solver::of_store), if that can hold the play;
/// 2. a table of values, for far heaps of a game whose period is proved, for sink and seed play,
///    and for the nim-values of an all-but game;
/// 3. the game's [default store](Solver::default_store), if it is allowed and goes far enough;
/// 4. a run in memory.
///
/// It keeps the last solution of each track, so a loop of questions solves again only now and then.
///
/// ```
/// use coldheap::{Control, Play, Solver, Track};
///
/// let (solver, control) = (Solver::new("1,3,4".parse()?).play(Play::Misere), Control::new());
/// let far = 10u64.pow(18);
/// assert!(solver.to_heap(Track::Cold, far, &control)?.is_cold(far)?);
/// assert_eq!(solver.to_term(3, &control)?.term(3)?, 8);
/// # Ok::<(), coldheap::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Solver {
    game: Game,
    play: Play,
    stores: Stores,
    engine: Engine,
    /// For each track, the solution that [`Solver::to_heap`] or [`Solver::to_term`] gave last.
    kept: Arc<Mutex<[Option<Solution>; 2]>>,
}

/// Which store may answer.
#[derive(Clone, Debug)]
enum Stores {
    None,
    Default,
    Given(Box<Store>),
}

impl Solver {
    /// A solver for normal play that reads no store.
    pub fn new(game: Game) -> Self {
        let (play, stores, engine) = (Play::Normal, Stores::None, Engine::Auto);
        Self { game, play, stores, engine, kept: Arc::default() }
    }

    /// A solver for the game of `store`. A question past its bound is an error that says how to extend it.
    pub fn of_store(store: Store) -> Self {
        let game = store.game().clone();
        Self { stores: Stores::Given(store.into()), ..Self::new(game) }
    }

    /// Lets it read the game's store in the current folder, such as `squares.coldheap`, if there is one.
    pub fn default_store(self) -> Self {
        Self { stores: Stores::Default, kept: Arc::default(), ..self }
    }

    /// How the game is played.
    pub fn play(self, play: Play) -> Self {
        Self { play, kept: Arc::default(), ..self }
    }

    /// The store that it [was made from](Solver::of_store).
    pub(crate) fn given_store(&self) -> Option<&Store> {
        if let Stores::Given(store) = &self.stores { Some(store) } else { None }
    }

    pub(crate) fn way_of_play(&self) -> &Play {
        &self.play
    }

    /// Forces a cross step on a run in memory.
    pub(crate) fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The game that it solves.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Results on `track` that reach `heap`, and perhaps further.
    pub fn to_heap(&self, track: Track, heap: u64, control: &Control) -> Result<Solution> {
        let Some(kept) = self.kept(track) else {
            return self.solve_and_keep(track, Need::Heap(heap), control);
        };
        if let Some(enough) = kept.reaching(track, heap) {
            return Ok(enough);
        }
        // This may be a loop over the heaps. Going half as far again keeps its cost linear.
        let kept_bound = kept.bound_of(track).unwrap_or(0);
        let may_grow = !kept.is_on_disk() && !matches!(self.stores, Stores::Given(_));
        drop(kept);
        let further = MAX_BOUND.min(tile_end(kept_bound + kept_bound / 2) - 1);
        let heap = if may_grow { heap.max(further) } else { heap };
        self.solve_and_keep(track, Need::Heap(heap), control)
    }

    /// Cold heaps that reach term `n`. A search gives up where [`Run::in_memory_to_term`] does.
    pub fn to_term(&self, n: u64, control: &Control) -> Result<Solution> {
        match self.kept(Track::Cold) {
            Some(kept) if kept.has_term(n, kept.bound_of(Track::Cold).unwrap_or(0))? => Ok(kept),
            _ => self.solve_and_keep(Track::Cold, Need::Term(n), control),
        }
    }

    /// Results that can give a [winning move](Solution::winning_move) in the sum of `heaps`.
    pub fn to_sum(&self, heaps: &[u64], control: &Control) -> Result<Solution> {
        let largest = heaps.iter().copied().max().unwrap_or(0);
        self.to_heap(Track::from(heaps.len() > 1), largest, control)
    }

    /// Results on `track` that go further and further, from `first` at least and up to `last`, for work that
    /// may end early. Each is solved afresh, which adds a fifteenth to the whole.
    pub(crate) fn in_stages(
        &self,
        track: Track,
        [first, last]: [u64; 2],
        control: &Control,
    ) -> impl Iterator<Item = Result<Solution>> {
        let has_stages = !matches!(self.stores, Stores::Given(_)) && last < TOO_FAR;
        let lower = move |bound: &u64| {
            Some(bound / STAGE_GROWTH)
                .filter(|&lower| has_stages && lower >= first.max(FIRST_STAGE))
        };
        let mut bounds: Vec<u64> = std::iter::successors(Some(last), lower).collect();
        let mut is_long_run = false;
        let solve = move |bound, is_long_run| {
            if is_long_run {
                self.run(track, control).to(last).require_room_in_memory()?;
            }
            self.solve_and_keep(track, Need::Heap(bound), control)
        };
        std::iter::from_fn(move || {
            let bound = bounds.pop()?;
            let solution = solve(bound, is_long_run);
            if let Ok(found) = &solution {
                bounds.retain(|&higher| found.bound_of(track) < Some(higher));
                is_long_run =
                    bound > QUICK_STAGES && found.store().is_some() && !found.is_on_disk();
            }
            Some(solution)
        })
    }

    fn run(&self, track: Track, control: &Control) -> Run {
        Run::new(self.game.clone()).control(control).engine(self.engine).nim(track == Track::Nim)
    }

    /// The last solution that it found on `track`.
    pub(crate) fn kept(&self, track: Track) -> Option<Solution> {
        self.kept.lock().expect("no thread panics")[track as usize].clone()
    }

    pub(crate) fn solve_and_keep(
        &self,
        track: Track,
        need: Need,
        control: &Control,
    ) -> Result<Solution> {
        // The old results go first, since the new ones may need their memory.
        self.kept.lock().expect("no thread panics")[track as usize] = None;
        let solution = self.solve(track, need, control)?;
        self.kept.lock().expect("no thread panics")[track as usize] = Some(solution.clone());
        Ok(solution)
    }

    /// Results that meet `need` on `track`.
    pub(crate) fn solve(&self, track: Track, need: Need, control: &Control) -> Result<Solution> {
        self.play.require_values(track)?;
        self.play.require_game(&self.game)?;
        if let Need::Heap(heap @ TOO_FAR..) = need {
            return Err(Error::past_limit(format!("heap {heap}"), MAX_BOUND)
                .advise("ask about lower heaps"));
        }
        let given_store_answers =
            matches!(self.stores, Stores::Given(_)) && self.play.follows_from_normal();
        if !given_store_answers
            && let Some(solution) = from_table(&self.game, &self.play, track, need, control)?
        {
            return Ok(solution);
        }
        Ok(Solution::of_store(self.find_or_solve_store(track, need, control)?, self.play.clone()))
    }

    /// A store that meets `need` on `track`, for work that a table cannot serve.
    pub(crate) fn find_or_solve_store(
        &self,
        track: Track,
        need: Need,
        control: &Control,
    ) -> Result<Store> {
        let meeting_need = |store: Store| {
            let solution = Solution::of_store(store.clone(), self.play.clone());
            need.require(&solution, &store, track).map(|()| store)
        };
        let folder = self.game.store_name();
        let mut shortfall = None;
        match &self.stores {
            Stores::Given(store) => return meeting_need((**store).clone()),
            Stores::Default if Path::new(&folder).exists() => {
                match Store::open_as(Path::new(&folder), &self.game).and_then(meeting_need) {
                    Err(error)
                        if only_lacks_results(&error) && !matches!(need, Need::AllStored) =>
                    {
                        shortfall = Some(error)
                    }
                    found => return found,
                }
            }
            Stores::Default | Stores::None => {}
        }
        if let Need::AllStored = need {
            return Err(Error::invalid(format!(
                "there is no store {folder} here{}",
                stores_here()
            ))
            .advise(Remedy::Give("a bound", Setting::BOUND, "1e6"))
            .advise(Remedy::Give("a store", Setting::STORE, "DIR")));
        }
        let solved = self.run(track, control).in_memory_until(need, &self.play);
        // Where memory will not do either, extending the default store is the best advice.
        solved.map_err(|error| match shortfall {
            Some(shortfall)
                if matches!(error.cause(), Cause::NoRoom { .. })
                    && shortfall.kind() == ErrorKind::OutOfRange =>
            {
                shortfall
            }
            _ => error,
        })
    }
}

/// Whether a default store that gave `error` is sound, so that a run in memory may do what it could not.
fn only_lacks_results(error: &Error) -> bool {
    match error.cause() {
        Cause::Impossible { .. } => false,
        // Another game may have been given this one's name as its label.
        Cause::WrongGame { .. } => true,
        // A run may have made the folder, and no more.
        Cause::NotAStore { .. } => true,
        _ => error.kind() == ErrorKind::OutOfRange,
    }
}

/// The first few stores in the current folder, as a remark in brackets.
fn stores_here() -> String {
    let entries = std::fs::read_dir(".").into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let mut stores: Vec<String> = names.filter(|name| name.ends_with(".coldheap")).collect();
    stores.sort();
    let listed = wording::joined(stores.iter().take(5), ", ");
    if stores.is_empty() { listed } else { format!(" (this folder has {listed})") }
}
