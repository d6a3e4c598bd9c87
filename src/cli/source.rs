//! Where a command's results come from: a named store, the default store, or the spot.

use super::moves::echoed_game;
use super::output::note;
use super::{Common, advice};
use crate::error::{Remedy, Setting};
use crate::input::number;
pub(super) use crate::run::Need;
use crate::solution::{Question, Solution};
use crate::store::{Folder, Manifest, Track};
use crate::two_heap::TwoHeapGame;
use crate::{Cause, Error, ErrorKind, Game, Play, Result, Store, wording};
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
                .advise(Remedy::ListColdPositions),
            Err(_) => error,
        })?;
        self.labelled(game).map(Some)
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
        Err(Error::invalid(fault).advise(Remedy::Give("the game", Setting::Game, "squares")))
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
        let store = Store::open(self.folder(game)?)?;
        // Another game may have been given the default game's name as its label.
        let default = (!self.names_a_store()).then(Game::fibonacci);
        if let Some(game) = game.or(default.as_ref()) {
            store.manifest().require_game(game, &store.label())?;
        }
        if store.fell_back() {
            note(format!(
                "warning: the newest manifest of {} is damaged or missing; using the checkpoint before it",
                store.label()
            ));
        }
        let game = self.labelled(game.unwrap_or(store.game()).clone())?;
        Ok(store.informed_by(&game))
    }

    /// The game that `--game` names or that the question is about, if either is so. `fixed` is the
    /// latter.
    fn asked_game(&self, fixed: Option<&Game>) -> Result<Option<Game>> {
        match (self.named_game()?, fixed) {
            (Some(named), Some(fixed)) if named != *fixed => {
                let fault =
                    format!("that is a question about the game {fixed}, not {}", named.name());
                Err(Error::invalid(fault).advise(Remedy::LeaveOut(Setting::Game)))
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

    /// Results for `question`, in any way of play. A named store answers if it can hold that play.
    pub fn answer(
        &self,
        common: &Common,
        fixed: Option<&Game>,
        question: Question,
    ) -> Result<Solution> {
        let asked = self.asked_game(fixed)?;
        let game_for_table = match (self.names_a_store(), question.play.follows_from_normal()) {
            (true, true) => None,
            (true, false) => Some(self.open(asked.as_ref())?.game().clone()),
            (false, _) => Some(asked.clone().unwrap_or_else(Game::fibonacci)),
        };
        if let Some(game) = game_for_table
            && let Some(solution) = question.by_table(&game, &common.control())?
        {
            return Ok(solution);
        }
        question.by_store(|need| self.obtain_for(common, asked, question.track, need))
    }

    /// A store that meets `need` on `track`. `fixed` is the game, if the question is about one.
    pub fn obtain(
        &self,
        common: &Common,
        fixed: Option<&Game>,
        track: Track,
        need: Need,
    ) -> Result<Store> {
        self.obtain_for(common, self.asked_game(fixed)?, track, need)
    }

    /// The same, once the game is read. It is `None` if no option names it.
    fn obtain_for(
        &self,
        common: &Common,
        game: Option<Game>,
        track: Track,
        need: Need,
    ) -> Result<Store> {
        let covering = |store: Store| need.require(&store, track).map(|()| store);
        if self.names_a_store() {
            return covering(self.open(game.as_ref())?);
        }
        let game = game.unwrap_or_else(Game::fibonacci);
        if self.folder(Some(&game))?.exists() {
            match self.open(Some(&game)).and_then(covering) {
                Ok(store) => {
                    note(format!("using the store {}", store.label()));
                    return Ok(store);
                }
                // What the default store lacks is solved on the spot, unless only it could say how much.
                Err(error) if matches!(need, Need::Whatever) => return Err(error),
                Err(error) if matches!(error.cause(), Cause::Impossible { .. }) => {
                    return Err(error);
                }
                // Another game may have been given this one's name as its label.
                Err(error) if matches!(error.cause(), Cause::WrongGame { .. }) => {}
                Err(error) if error.kind() != ErrorKind::OutOfRange => return Err(error),
                Err(_) => {}
            }
        }
        if let Need::Whatever = need {
            return Err(Error::invalid(format!("there is no store {} here", game.store_name()))
                .advise(format!(
                    "give a bound such as --to 1e6, or a store with --store{}",
                    stores_here()
                )));
        }
        let store = common.run(game.clone()).nim(track == Track::Nim).in_memory_until(need)?;
        Ok(store.informed_by(&game))
    }

    /// The results and the heaps that `extent` means, `--terms K` ending them at term K.
    pub fn obtain_range(
        &self,
        common: &Common,
        fixed: Option<&Game>,
        extent: &Extent,
    ) -> Result<(Store, Range<u64>)> {
        self.obtain_range_for(common, self.asked_game(fixed)?, extent)
    }

    /// The same, once the game is read.
    pub fn obtain_range_for(
        &self,
        common: &Common,
        game: Option<Game>,
        extent: &Extent,
    ) -> Result<(Store, Range<u64>)> {
        let track = if extent.nim { Track::Nim } else { Track::Cold };
        let (store, last) = match (extent.to, extent.terms) {
            (Some(_), Some(_)) => {
                return Err(
                    Error::invalid("--to and --terms both set the end").advise("give one of them")
                );
            }
            (None, Some(terms)) => {
                let store = self.obtain_for(common, game, track, Need::Term(terms))?;
                let last = store.term(terms)?;
                (store, last)
            }
            (to, None) => {
                let store =
                    self.obtain_for(common, game, track, to.map_or(Need::Whatever, Need::Heap))?;
                let last = to.or(store.bound_of(track)).unwrap_or(0);
                (store, last)
            }
        };
        Ok((store, extent.heaps(last)?))
    }
}

/// Keeps an option of [`Extent`] out of the help of a command that has no use for it. The command
/// still parses it, so as to say what to do instead.
pub fn unlisted(option: clap::Arg) -> clap::Arg {
    option.hide(true)
}

impl Extent {
    /// From `--from` to `last`.
    pub fn heaps(&self, last: u64) -> Result<Range<u64>> {
        match self.from.unwrap_or(0) {
            from if from > last => {
                Err(Error::invalid(format!("--from {from} lies past the last heap, {last}"))
                    .advise(Remedy::Lower(Setting::FirstHeap))
                    .advise(Remedy::Raise(Setting::Bound)))
            }
            from => Ok(from..last + 1),
        }
    }
}

/// The stores in the current folder, as the end of a sentence.
fn stores_here() -> String {
    let names =
        std::fs::read_dir(".").into_iter().flatten().flatten().map(|entry| entry.file_name());
    let mut stores: Vec<String> = names
        .filter_map(|name| name.into_string().ok())
        .filter(|name| name.ends_with(".coldheap"))
        .collect();
    stores.sort();
    let listed = wording::joined(stores.iter().take(5).map(|name| advice::path_word(name)), ", ");
    if stores.is_empty() { listed } else { format!(" (this folder has {listed})") }
}
