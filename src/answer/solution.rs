//! A game's results in any way of play, wherever they come from.
//!
//! | the results are | for |
//! |---|---|
//! | a store | normal play |
//! | a store, with every cold heap raised by the least move | misère play |
//! | a table of values, which a proved period may extend to every heap | sink and seed play; all-but games; far heaps of a finite set |
//!

use super::periods::ValueTable;
use crate::{Cause, Error, Game, Play, Result, Store, Track};
use std::ops::Range;
use std::sync::Arc;

/// A table gives its heaps in batches of this many.
const BATCH_HEAPS: u64 = 1 << 16;

/// Values in order, a chunk at a time. A batch may be empty.
pub type Batches<'a> = Box<dyn Iterator<Item = Result<Vec<u64>>> + 'a>;

/// A game's results up to some heap, as a [`Solver`](super::Solver) found them. A question past that heap
/// is an error.
///
/// In every way of play the *terms* are the cold heaps from 1 up, and heap 0 may be hot.
#[derive(Clone, Debug)]
pub struct Solution {
    game: Game,
    play: Play,
    pub(super) origin: Origin,
}

#[derive(Clone, Debug)]
pub(super) enum Origin {
    /// Each cold heap of the store, plus `shift`, is a cold heap here.
    Store { store: Box<Store>, shift: u64 },
    /// It answers up to `bound`. On the cold `track` it has outcomes alone.
    Table { table: Arc<ValueTable>, track: Track, bound: u64 },
}

impl Solution {
    /// The results in `store`, for a `play` that follows from normal play.
    pub(crate) fn of_store(store: Store, play: Play) -> Self {
        assert!(play.follows_from_normal());
        let game = store.game().clone();
        let shift = if play.is_normal() { 0 } else { game.least_move() };
        Self { game, play, origin: Origin::Store { store: store.into(), shift } }
    }

    pub(crate) fn of_table(
        game: &Game,
        play: &Play,
        track: Track,
        table: Arc<ValueTable>,
        bound: u64,
    ) -> Self {
        assert!(table.cycle.is_some() || bound < table.values.len() as u64);
        Self {
            game: game.clone(),
            play: play.clone(),
            origin: Origin::Table { table, track, bound },
        }
    }

    /// The game whose results these are.
    pub fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn play(&self) -> &Play {
        &self.play
    }

    /// The store that the results are read from, if there is one.
    pub(crate) fn store(&self) -> Option<&Store> {
        match &self.origin {
            Origin::Store { store, .. } => Some(store),
            Origin::Table { .. } => None,
        }
    }

    /// The store that the results are read from, if the play is normal, so that its heaps need no shift.
    pub(crate) fn normal_store(&self) -> Option<&Store> {
        self.store().filter(|_| self.play.is_normal())
    }

    pub(crate) fn table(&self) -> Option<&ValueTable> {
        match &self.origin {
            Origin::Store { .. } => None,
            Origin::Table { table, .. } => Some(table),
        }
    }

    pub(crate) fn is_on_disk(&self) -> bool {
        self.store().is_some_and(|store| store.folder().is_some())
    }

    /// The last heap that is known on `track`, if any is.
    pub(crate) fn bound_of(&self, track: Track) -> Option<u64> {
        match &self.origin {
            Origin::Store { store, .. } => store.bound_of(track),
            Origin::Table { track: held, bound, .. } => (track <= *held).then_some(*bound),
        }
    }

    /// The same results up to `heap` at least, if they reach it or have a period that does.
    pub(super) fn reaching(&self, track: Track, heap: u64) -> Option<Self> {
        let mut reaching = self.clone();
        if let Origin::Table { table, bound, .. } = &mut reaching.origin
            && table.cycle.is_some()
        {
            *bound = heap.clamp(*bound, crate::MAX_BOUND);
        }
        (reaching.bound_of(track) >= Some(heap)).then_some(reaching)
    }

    /// Fails unless `heap` is known on `track`.
    pub(crate) fn require(&self, track: Track, heap: u64) -> Result<()> {
        self.play.require_values(track)?;
        match &self.origin {
            Origin::Store { store, .. } => store.require(track, heap),
            Origin::Table { track: Track::Cold, .. } if track == Track::Nim => {
                Err(Error::invalid("only the cold heaps were solved").advise("solve nim-values"))
            }
            Origin::Table { bound, .. } if heap <= *bound => Ok(()),
            Origin::Table { .. } => Err(self.falls_short(format!("heap {heap}"))),
        }
    }

    fn falls_short(&self, wanted: String) -> Error {
        let bound = self.bound_of(Track::Cold).unwrap_or(0);
        Error::of(Cause::FallsShort { store: self.store().and_then(Store::folder), bound, wanted })
    }

    /// Whether the player to move loses `heap`.
    pub fn is_cold(&self, heap: u64) -> Result<bool> {
        self.require(Track::Cold, heap)?;
        match &self.origin {
            Origin::Store { store, shift } => Ok(heap >= *shift && store.is_cold(heap - shift)?),
            Origin::Table { table, .. } => Ok(table.value(heap) == 0),
        }
    }

    /// The least value that no move from `heap` leads to.
    pub fn nim_value(&self, heap: u64) -> Result<u64> {
        self.require(Track::Nim, heap)?;
        match &self.origin {
            Origin::Store { store, .. } => store.nim_value(heap).map(u64::from),
            Origin::Table { table, .. } => Ok(table.value(heap)),
        }
    }

    /// Whether heap 0 is cold, and so comes before term 1 among the cold heaps.
    pub(crate) fn has_term_zero(&self) -> bool {
        match &self.origin {
            Origin::Store { shift, .. } => *shift == 0,
            Origin::Table { table, .. } => table.value(0) == 0,
        }
    }

    /// How many even and odd heaps up to `heap` are cold, heap 0 included.
    pub(crate) fn cold_counts(&self, heap: u64) -> Result<[u64; 2]> {
        self.require(Track::Cold, heap)?;
        match &self.origin {
            Origin::Store { shift, .. } if heap < *shift => Ok([0, 0]),
            Origin::Store { store, shift } => {
                let [even, odd] = store.counts_by_parity(heap - shift)?;
                Ok(if shift % 2 == 0 { [even, odd] } else { [odd, even] })
            }
            Origin::Table { table, .. } => Ok(table.counts_under(0, heap + 1)),
        }
    }

    /// How many terms there are up to `heap`.
    pub fn count(&self, heap: u64) -> Result<u64> {
        let [even, odd] = self.cold_counts(heap)?;
        Ok((even + odd).saturating_sub(self.has_term_zero().into()))
    }

    /// Whether term `n` is known, if the results go to `bound`.
    pub(crate) fn has_term(&self, n: u64, bound: u64) -> Result<bool> {
        Ok(match &self.origin {
            // Where heap 0 is hot, term n is the stored term before it, raised perhaps past the bound.
            Origin::Store { store, shift } => store.count(bound)? + u64::from(*shift > 0) >= n,
            Origin::Table { .. } => self.count(bound)? >= n,
        })
    }

    /// Term `n`. Term 0 is heap 0, if that is cold. In misère play it may lie a little past the bound.
    pub fn term(&self, n: u64) -> Result<u64> {
        let place = n.checked_sub((!self.has_term_zero()).into()).ok_or_else(|| {
            Error::invalid(format!("heap 0 is hot{}, so there is no term 0", self.play.suffix()))
                .advise("count the terms from 1")
        })?;
        self.cold_heap(place).map_err(|error| match error.cause() {
            Cause::FallsShort { .. } if !self.play.is_normal() => {
                self.falls_short(format!("term {n}"))
            }
            _ => error,
        })
    }

    /// The cold heap at `place` among them all, counted from 0.
    pub(crate) fn cold_heap(&self, place: u64) -> Result<u64> {
        match &self.origin {
            Origin::Store { store, shift } => Ok(store.term(place)?.saturating_add(*shift)),
            Origin::Table { table, bound, .. } => {
                let heap = table.cold_heap(place).filter(|heap| heap <= bound);
                heap.ok_or_else(|| {
                    self.falls_short(format!("{} cold heaps", place.saturating_add(1)))
                })
            }
        }
    }

    /// The cold heaps among `heaps`, in batches.
    pub fn cold_batches(&self, heaps: Range<u64>) -> Result<Batches<'_>> {
        self.require(Track::Cold, heaps.end.saturating_sub(1))?;
        self.class_batches(0, heaps)
    }

    /// The heaps among `heaps` whose nim-value is `value`.
    pub(crate) fn class_batches(&self, value: u32, heaps: Range<u64>) -> Result<Batches<'_>> {
        Ok(match &self.origin {
            Origin::Store { store, shift } => {
                let stored = heaps.start.saturating_sub(*shift)..heaps.end.saturating_sub(*shift);
                let raised =
                    move |batch: Vec<u64>| batch.into_iter().map(|heap| heap + shift).collect();
                Box::new(store.class_batches(value, stored)?.map(move |batch| batch.map(raised)))
            }
            Origin::Table { table, .. } => match table.finitely_many_of(value.into()) {
                Some(mut all) => {
                    all.retain(|heap| heaps.contains(heap));
                    Box::new(std::iter::once(Ok(all)))
                }
                None => Box::new(spans(heaps).map(move |span| {
                    let valued = span.clone().zip(table.values_of(span));
                    Ok(valued
                        .filter(|&(_, its)| its == u64::from(value))
                        .map(|(heap, _)| heap)
                        .collect())
                })),
            },
        })
    }

    /// The nim-value of each of `heaps`, in batches.
    pub fn nim_batches(&self, heaps: Range<u64>) -> Result<Batches<'_>> {
        self.require(Track::Nim, heaps.end.saturating_sub(1))?;
        Ok(match &self.origin {
            Origin::Store { store, .. } => {
                let widen = |values: Vec<u32>| values.into_iter().map(u64::from).collect();
                Box::new(store.nim_batches(heaps)?.map(move |batch| batch.map(widen)))
            }
            Origin::Table { table, .. } => {
                Box::new(spans(heaps).map(|span| Ok(table.values_of(span))))
            }
        })
    }

    /// The first heap of each nim-value that occurs under `end`.
    pub(crate) fn first_heaps_of_values(&self, end: u64) -> Result<Batches<'_>> {
        Ok(match &self.origin {
            Origin::Store { store, .. } => Box::new(std::iter::once(store.nim_records(end - 1))),
            Origin::Table { table, .. } => {
                let end = if table.saltus == 0 { end.min(table.values.len() as u64) } else { end };
                // A value occurs only after every lower one has.
                let mut new_values = (0..).peekable();
                Box::new(spans(0..end).map(move |span| {
                    Ok(span
                        .filter(|&heap| new_values.next_if_eq(&table.value(heap)).is_some())
                        .collect())
                }))
            }
        })
    }
}

/// The results of normal play in a store.
impl From<Store> for Solution {
    fn from(store: Store) -> Self {
        Self::of_store(store, Play::Normal)
    }
}

/// `heaps`, cut into batches.
pub fn spans(heaps: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    let end = heaps.end;
    heaps.step_by(BATCH_HEAPS as usize).map(move |start| start..end.min(start + BATCH_HEAPS))
}
