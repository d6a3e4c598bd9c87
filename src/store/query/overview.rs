//! A store's bounds, counts and digests at a glance.

use crate::Progress;
use crate::store::volume::progress_file::ProgressFile;
use crate::store::{Location, Store};
use crate::{Result, Track, Warning};
use serde::{Serialize, Serializer};

/// What a store holds up to a heap. See [`Store::overview`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Overview {
    /// The name of the game.
    pub game: String,
    /// Its [label](crate::Game::label).
    pub name: Option<String>,
    /// The store's folder, or `None` for a store in memory.
    pub store: Option<String>,
    /// The last heap that the counts and the digest cover.
    pub bound: u64,
    /// The heap that the store's runs are meant to reach.
    pub target: u64,
    /// How many terms there are up to the bound. Heap 0 is left out.
    pub terms: u64,
    /// How many of them are odd.
    pub odd_terms: u64,
    /// The [digest](Store::digest) of the cold heaps up to the bound.
    pub digest: String,
    /// The last heap up to the bound whose nim-value is stored, if any is.
    pub nim_bound: Option<u64>,
    /// The heap that the nim-values are meant to reach, if they were asked for.
    pub nim_target: Option<u64>,
    /// The [digest](Store::nim_digest) of the nim-values up to the nim bound.
    pub nim_digest: Option<String>,
    /// The size of the whole store.
    pub store_bytes: u64,
    /// The time that the store's runs have taken in all.
    pub seconds: f64,
    /// The progress of a live writer. [`Store::overview`] leaves this `None`; [`Store::running`] gives it.
    #[serde(serialize_with = "as_running")]
    pub running: Option<Progress>,
    /// What these figures cannot vouch for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// The bound of the whole store.
    #[serde(skip)]
    pub(crate) store_bound: u64,
    /// The moves of a game whose name does not show them.
    #[serde(skip)]
    pub(crate) moves: Option<String>,
}

fn as_running<S: Serializer>(
    running: &Option<Progress>,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    let keys = |progress: Progress| {
        let Progress { solved, heaps_per_second, seconds_left, .. } = progress;
        serde_json::json!({
            "solved": solved,
            "nim": progress.track(),
            "heaps_per_second": heaps_per_second,
            "seconds_left": seconds_left,
        })
    };
    running.map(keys).serialize(serializer)
}

impl Store {
    /// The progress of the run that is writing this store, on any machine, if one is.
    ///
    /// It waits for the writer's next sign of life: under a second, or three where the writer died on
    /// another machine.
    pub fn running(&self) -> Option<Progress> {
        let Location::Folder(folder) = self.location() else { return None };
        ProgressFile::read(&folder)
    }

    /// The counts and digests of the heaps up to `bound`, and the store's size and targets.
    ///
    /// ```
    /// let store = coldheap::Run::new(coldheap::Game::fibonacci()).to(1_000_000).in_memory()?;
    /// let overview = store.overview(store.bound())?;
    /// assert_eq!((overview.terms, overview.odd_terms), (165_109, 1184));
    /// # Ok::<(), coldheap::Error>(())
    /// ```
    pub fn overview(&self, bound: u64) -> Result<Overview> {
        let tally = self.tally(Track::Cold, bound)?;
        let [even, odd] = tally.counts;
        let nim_bound = self.nim_bound().min(Some(bound));
        Ok(Overview {
            game: self.game.name().into(),
            name: self.game.label().map(String::from),
            store: self.folder(),
            bound,
            target: self.manifest.cold.target.unwrap_or(bound),
            terms: (even + odd).saturating_sub(1),
            odd_terms: odd,
            digest: tally.digest(bound, Track::Cold),
            nim_bound,
            nim_target: self.manifest.nim.target,
            nim_digest: nim_bound.map(|bound| self.nim_digest(bound)).transpose()?,
            store_bytes: self.bytes(),
            seconds: self.manifest.seconds,
            running: None,
            warnings: self.game.warnings(bound),
            store_bound: self.bound(),
            moves: self.game.preview_if_obscure(),
        })
    }
}
