//! The work on one chunk: its classes one after another, then its record.
//!
//! On the cold track that is class 0 alone. On the nim track it starts with the heaps whose values
//! follow from the cold heaps, and sieves class after class from the rest until no heap is left.

use super::ledger::Ledger;
use super::plan::Plan;
use crate::base::bits::simd::vectorized;
use crate::base::bits::{Body, Plane, Stretch, count_ones};
use crate::game::MAX_STORED_VALUE;
use crate::run::Run;
use crate::sieve::{ChunkSieve, Draft, Guess, History, PreparedGame};
use crate::store::format::record::{self, Encoded};
use crate::store::{Cache, Packer, Reader, Store, taken_by_cold_heaps};
use crate::{Error, Game, Result, Track};
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

/// A plane is taken as quiet when at most one tile in this many had a member in the last chunk.
const QUIET_TILES: usize = 3;

/// What the jobs of one track share.
pub struct TrackWork {
    pub track: Track,
    pub prepared: PreparedGame,
    /// The stored chunks, and those that are not stored yet.
    pub cache: Arc<Cache>,
    pub ledger: Arc<Ledger>,
    pub packer: Packer,
    /// The store as it was at the start.
    pub store: Store,
    is_to_max: bool,
}

impl History for Reader {
    fn stretch(&self, class: u32, parity: usize, slots: Range<u64>) -> Result<Stretch> {
        Reader::stretch(self, class, parity, slots)
    }
}

impl TrackWork {
    /// What it takes to solve `heaps`, which follow those that the track has in `store`. `began` is
    /// when this run started, and `seconds` the time of all runs on the store.
    pub fn new(
        run: &Run,
        store: &Store,
        track: Track,
        heaps: Range<u64>,
        began: Instant,
        seconds: f64,
    ) -> (Self, Plan) {
        let end = heaps.end;
        let prepared = PreparedGame::new(store.game(), end, run.engine, run.control.memory / 2);
        let plan = Plan::new(run, &prepared, track, heaps.clone(), began, seconds);
        let cache =
            Cache::for_moves(store, track, heaps, plan.most_heaps_in_flight(), plan.cache_bytes);
        let ledger = Ledger::new(track).into();
        let will_be_read_back = Cache::is_outgrown(end, plan.cache_bytes);
        let packer =
            Packer::new(store.game(), prepared.even_halves(), track, run.format, will_be_read_back);
        (
            Self {
                track,
                prepared,
                cache,
                ledger,
                packer,
                store: store.clone(),
                is_to_max: run.is_to_max,
            },
            plan,
        )
    }

    /// The lowest class that the track stores.
    pub fn first_class(&self) -> u32 {
        match self.track {
            Track::Cold => 0,
            Track::Nim => self.store.game().shifted_classes().first_stored(),
        }
    }
}

pub struct Job {
    heaps: Range<u64>,
    /// The class in hand, or `None` once every class of the track is solved.
    class: Option<u32>,
    stage: Stage,
    /// It keeps the ranges that it has decoded, since the encoder looks for echoes of them.
    reader: Reader,
    /// On the nim track, once work has begun.
    lower: Option<LowerClasses>,
    /// The planes that are solved, each with its class and parity.
    planes: Vec<(u32, usize, Arc<Plane>)>,
}

/// How far the class in hand has come.
enum Stage {
    Untouched,
    Marking(Box<ChunkSieve>),
    Guessed(Box<Guess>),
}

/// The heaps of a chunk that have a nim-value already.
struct LowerClasses {
    taken: [Vec<u64>; 2],
    /// How many heaps have none.
    left: u64,
}

impl Job {
    pub fn new(work: &TrackWork, heaps: Range<u64>) -> Self {
        Self {
            heaps,
            class: Some(work.first_class()),
            stage: Stage::Untouched,
            reader: Reader::new(&work.cache).with_unstored(work.ledger.clone()),
            lower: None,
            planes: Vec::new(),
        }
    }

    pub fn class(&self) -> Option<u32> {
        self.class
    }

    /// Lets go of what its last task has read, since it may wait long for the next.
    pub fn put_aside(self) -> Self {
        self.reader.forget_planes();
        self
    }

    /// The heap under which the class in hand has taken all marks, while it is being marked.
    pub fn marked_under(&self) -> Option<u64> {
        if let Stage::Marking(sieve) = &self.stage { Some(sieve.marked_under()) } else { None }
    }

    /// Takes the marks of the members under `heap`, ahead of time.
    pub fn mark(&mut self, work: &TrackWork, quiet: Option<usize>, heap: u64) -> Result<()> {
        let mut sieve = self.take_sieve(work, quiet)?;
        sieve.mark_from_under(&work.prepared, &self.reader, heap)?;
        self.stage = Stage::Marking(sieve);
        Ok(())
    }

    /// Solves the class in hand, which every earlier chunk has solved, and gives its exact draft.
    pub fn solve(&mut self, work: &TrackWork, quiet: Option<usize>) -> Result<Arc<Draft>> {
        let draft = Arc::new(self.take_sieve(work, quiet)?.solve(&work.prepared, &self.reader)?);
        self.finish_class(work, &draft);
        Ok(draft)
    }

    /// Guesses the class in hand, which is solved under `solved_under`, from `drafts` of the chunks
    /// between there and this one.
    pub fn guess(
        &mut self,
        work: &TrackWork,
        quiet: Option<usize>,
        solved_under: u64,
        drafts: Vec<Arc<Draft>>,
    ) -> Result<Arc<Draft>> {
        let guess = Guess::new(
            *self.take_sieve(work, quiet)?,
            &work.prepared,
            &self.reader,
            solved_under,
            drafts,
        )?;
        let draft = guess.draft().clone();
        self.stage = Stage::Guessed(Box::new(guess));
        Ok(draft)
    }

    /// Mends the guess after `updates`. Gives its draft, and the share of its tiles that were solved again.
    pub fn mend(
        &mut self,
        work: &TrackWork,
        updates: Vec<Arc<Draft>>,
    ) -> Result<(Arc<Draft>, f64)> {
        let Stage::Guessed(guess) = &mut self.stage else { unreachable!("only a guess is mended") };
        let share = if updates.is_empty() {
            0.0
        } else {
            guess.mend(&work.prepared, &self.reader, updates)?
        };
        Ok((guess.draft().clone(), share))
    }

    /// Takes the guess as exact. It must have been mended after the last draft of every earlier chunk.
    pub fn accept_guess(&mut self, work: &TrackWork) {
        let Stage::Guessed(guess) = std::mem::replace(&mut self.stage, Stage::Untouched) else {
            unreachable!("only a guess is accepted")
        };
        assert!(
            guess.has_every_draft(),
            "a guess that supposes a chunk empty must never be stored"
        );
        self.finish_class(work, guess.draft());
    }

    /// Puts the exact planes of the class in hand in the ledger, and goes on to the next class.
    fn finish_class(&mut self, work: &TrackWork, exact: &Draft) {
        let class = self.class.expect("a class is in hand");
        for (parity, plane) in exact.planes.iter().enumerate() {
            if let Some(lower) = &mut self.lower {
                plane.or_into(&mut lower.taken[parity], 0);
                lower.left -= plane.count();
            }
            self.planes.push((class, parity, plane.clone()));
        }
        self.lower.take_if(|lower| lower.left == 0);
        self.class = self.lower.as_ref().map(|_| class + 1);
        work.ledger.add(self.heaps.start, class, exact.planes.clone(), self.class.is_none());
    }

    pub fn encode(self, work: &TrackWork) -> Result<Encoded> {
        debug_assert!(self.class.is_none());
        if work.track == Track::Cold {
            work.store.game().require_ascending_moves(self.heaps.clone())?;
        }
        let target = work.store.manifest().track(work.track).target.unwrap_or(0);
        let target = if work.is_to_max { target.max(self.heaps.end - 1) } else { target };
        let planes = self.planes.iter().map(|(class, parity, plane)| (*class, *parity, &**plane));
        let planes: Vec<_> = planes.filter(|(_, _, plane)| plane.count() > 0).collect();
        let packed = work.packer.pack(&planes, self.heaps.start, &self.reader);
        let planes = planes.into_iter().zip(packed);
        Ok(record::encode(work.store.game(), work.track, target, self.heaps, planes))
    }

    /// The sieve of the class in hand, which is started if need be.
    fn take_sieve(&mut self, work: &TrackWork, quiet: Option<usize>) -> Result<Box<ChunkSieve>> {
        match std::mem::replace(&mut self.stage, Stage::Untouched) {
            Stage::Marking(sieve) => return Ok(sieve),
            Stage::Guessed(_) => unreachable!("a guess is only mended or accepted"),
            Stage::Untouched => {}
        }
        if work.track == Track::Nim && self.lower.is_none() {
            self.lower = Some(LowerClasses::from_cold_heaps(work, &self.reader, &self.heaps)?);
        }
        let taken = self.lower.as_ref().map(|lower| &lower.taken);
        let class = self.class.expect("a class is in hand");
        if class > MAX_STORED_VALUE && work.store.game().is_user_defined() {
            return Err(values_grow_too_fast(work.store.game(), &self.heaps));
        }
        Ok(Box::new(ChunkSieve::new(class, &self.heaps, taken, quiet)))
    }
}

/// The error for a game in which one of `heaps` has too high a nim-value.
fn values_grow_too_fast(game: &Game, heaps: &Range<u64>) -> Error {
    let what = format!(
        "the nim-values of {game} grow too fast to store by class: one of those up to heap {}",
        heaps.end - 1
    );
    // No nim-value is above its heap.
    let error = Error::past_limit(what, MAX_STORED_VALUE.into())
        .advise(format!("ask for fewer heaps (those up to {MAX_STORED_VALUE} always fit)"));
    match game.excluded_moves() {
        Some(_) => error.advise("export or query them without a store"),
        None => error,
    }
}

impl LowerClasses {
    /// The cold heaps among `heaps`, and the classes that are shifts of them.
    fn from_cold_heaps(work: &TrackWork, reader: &Reader, heaps: &Range<u64>) -> Result<Self> {
        let taken = taken_by_cold_heaps(reader, work.store.game().shifted_classes(), heaps)?;
        let count = vectorized!(count_ones(&taken[0]) + count_ones(&taken[1]));
        Ok(Self { taken, left: heaps.end - heaps.start - count })
    }
}

/// The parity of a plane with few occupied tiles, beside a dense one whose marks will fill it.
pub fn quiet_plane(Draft { planes, .. }: &Draft) -> Option<usize> {
    (0..2).find(|&parity| {
        matches!(planes[1 - parity].body(), Body::Dense(..))
            && planes[parity].occupied_tiles() * QUIET_TILES <= planes[parity].tiles()
    })
}
