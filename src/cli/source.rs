//! The options that name a game, a store and a range, and the [`Solver`] that they make.

use super::Common;
use super::moves::echoed_game;
use super::output::note;
use crate::answer::Need;
use crate::base::error::{Remedy, Setting, require_heaps};
use crate::base::wording;
use crate::boards::two_heap::TwoHeapGame;
use crate::input::number;
use crate::store::{Folder, Manifest};
use crate::{Error, Game, Play, Result, Store, Track};
use crate::{Solution, Solver};
use clap::Args;
use std::ops::Range;
use std::path::PathBuf;

#[derive(Args)]
#[command(next_help_heading = "Game and store")]
pub struct Source {
    /// The moves: a name from `coldheap games`, a set such as 2,5,7, a formula such as 'n^2+1', a recurrence such as rec:2,1:1,2, file:PATH, a union 'G|H', or a complement all-but:G [default: that of --store, else fibonacci]
    #[arg(long, global = true, value_name = "G", allow_hyphen_values = true)]
    game: Option<String>,
    /// A label for the game in titles and tables, which a run records. Alone, it finds the store with that label
    #[arg(long, global = true, value_name = "LABEL")]
    name: Option<String>,
    /// The folder in which `run` keeps the results [default: LABEL.coldheap, else GAME.coldheap]
    #[arg(long, global = true, value_name = "DIR")]
    pub store: Option<PathBuf>,
}

#[derive(Args)]
pub struct PlayOption {
    /// How a game ends: normal (whoever cannot move loses) or misere (wins). A finite set may also move below heap 0, where all heaps are cold (sink) or BITS has a 0 for each cold one (seed:BITS) [default: normal]
    #[arg(long, global = true, value_name = "RULE", value_parser = str::parse::<Play>)]
    play: Option<Play>,
}

impl PlayOption {
    pub fn given(&self) -> Option<&Play> {
        self.play.as_ref()
    }

    pub fn or_normal(&self) -> Play {
        self.play.clone().unwrap_or_default()
    }
}

#[derive(Args)]
pub struct ShardOption {
    /// To spread the work over N machines: do only part I, counting from 0, and print it for `coldheap merge`
    #[arg(long, value_name = "I/N", value_parser = crate::Shard::parse, allow_hyphen_values = true)]
    pub shard: Option<crate::Shard>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Range")]
pub struct Extent {
    /// The first heap
    #[arg(long, global = true, value_name = "X", value_parser = number::integer, allow_hyphen_values = true)]
    pub from: Option<u64>,
    /// The last heap [default: the store's last]
    #[arg(long, global = true, value_name = "X", value_parser = number::integer, allow_hyphen_values = true)]
    pub to: Option<u64>,
    /// End at the K-th cold heap; for `export`, after K entries
    #[arg(long, global = true, value_name = "K", value_parser = number::integer, allow_hyphen_values = true)]
    pub terms: Option<u64>,
    /// Use nim-values too
    #[arg(long, global = true)]
    pub nim: bool,
}

impl Source {
    /// The game that `--game` names, with any label.
    pub fn named_game(&self) -> Result<Option<Game>> {
        let Some(text) = &self.game else { return self.require_store_for_label().map(|()| None) };
        let game = echoed_game(text, "moves").map_err(|error| match TwoHeapGame::named(text) {
            Ok(_) => Error::invalid(format!("{} is a game of two heaps", wording::excerpt(text)))
                .advise(crate::boards::two_heap::LIST_COLD_POSITIONS),
            Err(_) => error,
        })?;
        self.labelled(game).map(Some)
    }

    /// The game of two heaps that `--game` names, if it starts with the name of one.
    pub fn two_heap_game(&self) -> Result<Option<TwoHeapGame>> {
        self.game
            .as_deref()
            .filter(|text| TwoHeapGame::has_name(text))
            .map(TwoHeapGame::named)
            .transpose()
    }

    /// A label says nothing of the moves. So without `--game` it needs a store: the one of `--store`, or
    /// else one that has exactly this label. Several labels may share the name of a folder.
    fn require_store_for_label(&self) -> Result<()> {
        let Some(label) = &self.name else { return Ok(()) };
        let folder = self.folder(None)?;
        let (label, shown) = (label.trim(), folder.display());
        let found = if folder.is_dir() { Manifest::find(&Folder::open(&folder)?)? } else { None };
        let fault = match found.map(|found| found.manifest.name) {
            Some(stored) if self.store.is_some() || stored.as_deref() == Some(label) => {
                return Ok(());
            }
            Some(Some(other)) => format!("{shown} has the label '{other}', not '{label}'"),
            Some(None) => format!("{shown} has no label, and so not '{label}'"),
            None => format!(
                "there is no store {shown}, and the label '{label}' does not say which moves are meant"
            ),
        };
        Err(Error::invalid(fault).advise(Remedy::Give("the game", Setting::GAME, "squares")))
    }

    fn labelled(&self, game: Game) -> Result<Game> {
        self.name.iter().try_fold(game, |game, label| game.labelled(label))
    }

    /// The files of moves that the game names.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.game.iter().flat_map(|text| Game::files_named_by(text)).collect()
    }

    /// Whether a game or a store is named.
    pub fn is_given(&self) -> bool {
        self.game.is_some() || self.store.is_some() || self.name.is_some()
    }

    /// Whether the options point to a store, and not just to a game. A label alone does.
    pub fn names_a_store(&self) -> bool {
        self.store.is_some() || self.name.is_some() && self.game.is_none()
    }

    /// The folder of the store, for a command that needs one.
    pub fn folder(&self, game: Option<&Game>) -> Result<PathBuf> {
        let game = self.labelled(game.cloned().unwrap_or_else(Game::fibonacci))?;
        Ok(self.store.clone().unwrap_or_else(|| game.store_name().into()))
    }

    /// The game and the folder, for a command that may start a store.
    pub fn game_and_folder(&self) -> Result<(Game, PathBuf)> {
        let game = self.named_game()?;
        let folder = self.folder(game.as_ref())?;
        let stored = || {
            let volume = Folder::open(&folder)?;
            Manifest::find(&volume)?.map(|found| found.manifest.game(&volume)).transpose()
        };
        let is_stored_game = game.is_none() && self.names_a_store() && folder.exists();
        let game = if is_stored_game { stored()? } else { game };
        Ok((self.labelled(game.unwrap_or_else(Game::fibonacci))?, folder))
    }

    /// The store in the folder, which must be of `game` if that is given.
    pub fn open(&self, game: Option<&Game>) -> Result<Store> {
        // Another game may have been given the default game's name as its label.
        let default = (!self.names_a_store()).then(Game::fibonacci);
        let store = match game.or(default.as_ref()) {
            Some(expected) => Store::open_as(&self.folder(game)?, expected)?,
            None => Store::open(self.folder(None)?)?,
        };
        warn_if_fell_back(&store);
        let game = self.labelled(store.game().clone())?;
        Ok(store.informed_by(&game))
    }

    /// The game of `--game`, or else `fixed`: the game that a question such as A001581 is about. If there
    /// are both, they must agree.
    fn asked_game(&self, fixed: Option<&Game>) -> Result<Option<Game>> {
        match (self.named_game()?, fixed) {
            (Some(named), Some(fixed)) if named != *fixed => {
                let fault =
                    format!("that is a question about the game {fixed}, not {}", named.name());
                Err(Error::invalid(fault).advise(Remedy::LeaveOut(Setting::GAME)))
            }
            (Some(named), Some(fixed)) => Ok(Some(fixed.clone().informed_by(&named))),
            (named, fixed) => Ok(named.or(fixed.cloned())),
        }
    }

    /// The game of a command that needs no store. A store that is named must be there, and agree.
    pub fn game_alone(&self) -> Result<Game> {
        match self.names_a_store() {
            true => Ok(self.open(self.named_game()?.as_ref())?.game().clone()),
            false => Ok(self.game_and_folder()?.0),
        }
    }

    /// The solver that the options mean. `fixed` is the game, if the question is about one.
    pub fn solver(&self, common: &Common, fixed: Option<&Game>) -> Result<Solver> {
        self.solver_of(common, self.asked_game(fixed)?)
    }

    /// The solver, once the game is read. That is `None` if no option names it.
    pub fn solver_of(&self, common: &Common, game: Option<Game>) -> Result<Solver> {
        let solver = match self.names_a_store() {
            true => Solver::of_store(self.open(game.as_ref())?),
            false => Solver::new(game.unwrap_or_else(Game::fibonacci)).default_store(),
        };
        Ok(solver.engine(common.engine))
    }

    /// Passes `solution` on, and tells the user if it is read from a store that they did not name.
    pub fn noting_store(&self, solution: Solution) -> Solution {
        solution.store().inspect(|store| self.note_default_store(store));
        solution
    }

    pub fn note_default_store(&self, store: &Store) {
        if let Some(folder) = store.folder().filter(|_| !self.names_a_store()) {
            warn_if_fell_back(store);
            note(format!("using the store {folder}"));
        }
    }

    /// A store from `solver` that meets `need` on `track`.
    pub fn store(
        &self,
        common: &Common,
        solver: &Solver,
        track: Track,
        need: Need,
    ) -> Result<Store> {
        let store = solver.find_or_solve_store(track, need, &common.control())?;
        self.note_default_store(&store);
        Ok(store)
    }

    /// The results and the heaps that `extent` means.
    pub fn range(&self, common: &Common, extent: &Extent) -> Result<(Store, Range<u64>)> {
        self.range_from(common, &self.solver(common, None)?, extent)
    }

    /// The results of `solver` and the heaps that `extent` means, `--terms K` ending them at term K.
    pub fn range_from(
        &self,
        common: &Common,
        solver: &Solver,
        extent: &Extent,
    ) -> Result<(Store, Range<u64>)> {
        let track = Track::from(extent.nim);
        extent.require_one_end()?;
        let (store, last) = match (extent.to, extent.terms) {
            (_, Some(terms)) => {
                let store = self.store(common, solver, track, Need::Term(terms))?;
                let last = store.term(terms)?;
                (store, last)
            }
            (to, None) => {
                let store =
                    self.store(common, solver, track, to.map_or(Need::AllStored, Need::Heap))?;
                let last = to.or(store.bound_of(track)).unwrap_or(0);
                (store, last)
            }
        };
        Ok((store, extent.heaps(last)?))
    }
}

impl Extent {
    pub fn require_one_end(&self) -> Result<()> {
        match self.to.and(self.terms) {
            Some(_) => {
                Err(Error::invalid("--to and --terms both set the end").advise("give one of them"))
            }
            None => Ok(()),
        }
    }

    /// From `--from` to `last`.
    pub fn heaps(&self, last: u64) -> Result<Range<u64>> {
        let heaps = self.from.unwrap_or(0)..last.saturating_add(1);
        require_heaps(&heaps).map(|()| heaps)
    }
}

fn warn_if_fell_back(store: &Store) {
    if store.fell_back() {
        note(format!(
            "warning: the newest manifest of {} is damaged or missing; using the checkpoint before it",
            store.label()
        ));
    }
}
