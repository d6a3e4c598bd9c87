//! What someone else needs to make the same report: the game, the heaps, and digests to compare.

use crate::Track;
use crate::analysis::stats::StatsRequest;
use crate::{Game, Result, Store};

/// The name of the file of moves, if the game needs one.
pub const MOVES_FILE: &str = "game-moves.txt";

pub struct Recipe {
    pub game: RecipeGame,
    pub label: Option<String>,
    /// The heaps, whether nim-values are used, and which digits are counted.
    pub request: StatsRequest,
    /// The first few moves, for people.
    pub(super) first_moves: String,
    /// The folder of the store, if the results came from one.
    pub(super) store: Option<String>,
    pub(super) digest: String,
    pub(super) nim_digest: Option<String>,
}

/// How someone else can name the game.
pub enum RecipeGame {
    /// By a name or a list of moves, such as `squares` or `1..6,9`.
    Typed(String),
    /// The moves are too many to type, and must be put in [`MOVES_FILE`], which `typed` names.
    InFile { typed: String, moves: Vec<u64>, fingerprint: u64 },
}

impl Recipe {
    pub(super) fn new(store: &Store, request: StatsRequest) -> Result<Self> {
        let bound = request.bound();
        Ok(Self {
            game: RecipeGame::of(store.game()),
            label: store.game().label().map(String::from),
            first_moves: store.game().preview(),
            store: store.folder(),
            digest: store.digest(bound)?,
            nim_digest: (request.track == Track::Nim)
                .then(|| store.nim_digest(bound))
                .transpose()?,
            request,
        })
    }
}

impl RecipeGame {
    /// The game as someone else can type it.
    pub fn typed(&self) -> &str {
        let (Self::Typed(typed) | Self::InFile { typed, .. }) = self;
        typed
    }

    pub fn of(game: &Game) -> Self {
        // A long set is named by its fingerprint, from which the moves cannot be had again.
        let spelled = |set: &Game| set.spelled().map(|moves| moves.replace(' ', ""));
        let unspelled = game.unnamed_sets().into_iter().find(|set| spelled(set).is_none());
        let typed = game.name_with(&|set| match set.unnamed_sets().is_empty() {
            true => set.name().into(),
            false => spelled(set).unwrap_or_else(|| format!("file:{MOVES_FILE}")),
        });
        match unspelled {
            None => Self::Typed(typed),
            Some(set) => Self::InFile {
                typed,
                moves: set.kept_moves().to_vec(),
                fingerprint: set.fingerprint(),
            },
        }
    }
}
