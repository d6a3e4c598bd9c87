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

/// Finds a game's results in any way of play, from the first of these that has them:
///
/// 1. the store that it [was made from](Solver::of_store), if that can hold the play;
/// 2. a table of values, for far heaps of a finite set whose period is proved, for sink and seed play,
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
        let heap = match self.kept(track) {
            Some(kept) if kept.bound_of(track) >= Some(heap) => return Ok(kept),
            // This may be a loop over the heaps, and the rest of a tile costs next to nothing.
            Some(kept) if !kept.is_on_disk() && heap < MAX_BOUND => {
                MAX_BOUND.min(tile_end(heap) - 1)
            }
            _ => heap,
        };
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

    fn kept(&self, track: Track) -> Option<Solution> {
        self.kept.lock().expect("no thread panics")[track as usize].clone()
    }

    fn solve_and_keep(&self, track: Track, need: Need, control: &Control) -> Result<Solution> {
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
        let given_store_answers =
            matches!(self.stores, Stores::Given(_)) && self.play.follows_from_normal();
        if !given_store_answers
            && let Some(solution) = from_table(&self.game, &self.play, track, need, control)?
        {
            return Ok(solution);
        }
        Ok(Solution::of_store(self.store(track, need, control)?, self.play.clone()))
    }

    /// A store that meets `need` on `track`, for work that a table cannot serve.
    pub(crate) fn store(&self, track: Track, need: Need, control: &Control) -> Result<Store> {
        let meeting_need = |store: Store| {
            let solution = Solution::of_store(store.clone(), self.play.clone());
            need.require(&solution, &store, track).map(|()| store)
        };
        let folder = self.game.store_name();
        match &self.stores {
            Stores::Given(store) => return meeting_need((**store).clone()),
            Stores::Default if Path::new(&folder).exists() => {
                match Store::open_as(Path::new(&folder), &self.game).and_then(meeting_need) {
                    Err(error)
                        if only_lacks_results(&error) && !matches!(need, Need::AllStored) => {}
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
        let run = Run::new(self.game.clone()).control(control).engine(self.engine);
        run.nim(track == Track::Nim).in_memory_until(need, &self.play)
    }
}

/// Whether a default store that gave `error` is sound, so that a run in memory may do what it could not.
fn only_lacks_results(error: &Error) -> bool {
    match error.cause() {
        Cause::Impossible { .. } => false,
        // Another game may have been given this one's name as its label.
        Cause::WrongGame { .. } => true,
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
