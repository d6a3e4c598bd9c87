//! Finds a source for each tile of a plane.
//!
//! The distances at which a cold set repeats itself are mostly the sum or the difference of two even
//! moves, and one distance serves for many tiles in a row. So for each tile the encoder tries, until
//! one is close enough:
//!
//! 1. the distance of the tile before;
//! 2. the other distances that served lately;
//! 3. every *candidate*, the longest first, since long echoes make short chains. This is dear, so it
//!    waits for some tiles after each time, and longer each time that it finds nothing.
//!
//! Each change of distance sends a reader to another record, and chains pass through tiles with many
//! flips far more often than through others. So where reading is what a run will spend its time on, the
//! encoder is slower to change the distance, and quicker to store a literal: see [`Taste`].
//!
//! Only sources that are at hand are tried: the encoder reads nothing from the store. No choice here
//! changes a heap, though the bytes of a store depend on its memory and its threads.

use super::is_allowed;
use super::script::ScriptWriter;
use crate::base::bits::simd::vectorized;
use crate::base::bits::{
    Bitmap, Body, GUARD_WORDS, Stretch, TILE_SLOTS, TILE_WORDS, Tile, shifted,
};
use crate::store::Reader;
use std::sync::Mutex;

/// Candidates are made from this many of the shortest even moves, and as many of the longest.
const CANDIDATE_MOVES: usize = 16;
/// A source with at most this many flips ends the search.
const CLOSE_FLIPS: usize = 150;
/// With more than 850 flips an echo takes more bytes than a literal.
const SMALL: Taste = Taste { most_flips: 850, change_percent: 90 };
const QUICK_TO_READ: Taste = Taste { most_flips: 600, change_percent: 47 };
/// A source is compared in this many runs of words. After `k` runs it is dropped if it has as many flips
/// as the best source so far has, on average, in `k +` [`SLACK_RUNS`] runs.
const RUNS: usize = 8;
const SLACK_RUNS: usize = 2;
/// How many distances count as recent.
const RECENT_DISTANCES: usize = 8;
/// The tiles between two searches of all candidates, after one that found a source.
const SEARCH_PAUSE: usize = 24;

#[derive(Clone, Copy)]
struct Taste {
    /// A tile that has no source with at most this many flips is a literal.
    most_flips: usize,
    /// Another distance is taken if it leaves under this share of the flips.
    change_percent: usize,
}

/// Shared by the threads of a run.
pub struct Encoder {
    taste: Taste,
    /// In heaps, descending.
    candidates: Vec<u64>,
    /// For each parity, the distances that served in the plane that was encoded last, latest first.
    recent: [Mutex<Vec<u64>>; 2],
}

impl Encoder {
    /// For a game whose even moves are twice the ascending `halves`.
    pub fn new(halves: &[u64], will_be_read_back: bool) -> Self {
        let (shortest, others) = halves.split_at(halves.len().min(CANDIDATE_MOVES));
        let moves = [shortest, &others[others.len().saturating_sub(CANDIDATE_MOVES)..]].concat();
        let mut candidates: Vec<u64> = moves
            .iter()
            .flat_map(|&a| moves.iter().flat_map(move |&b| [2 * (a + b), 2 * a.abs_diff(b)]))
            .collect();
        candidates.sort_unstable_by(|a, b| b.cmp(a));
        candidates.dedup();
        let taste = if will_be_read_back { QUICK_TO_READ } else { SMALL };
        Self { taste, candidates, recent: Default::default() }
    }

    /// The script of a plane of the chunk from heap `start`, as bytes. `None` if no tile is an echo.
    pub fn encode(
        &self,
        plane: &Bitmap,
        parity: usize,
        start: u64,
        reader: &Reader,
    ) -> Option<Vec<u8>> {
        let shared = || self.recent[parity].lock().expect("no thread panics");
        let mut recent = shared().clone();
        let mut sources =
            Sources { reader, parity, start, met: Vec::new(), joined: Bitmap::zeroed(TILE_WORDS) };
        let mut script = ScriptWriter::default();
        let mut differences = [[0; TILE_WORDS]; 2];
        let (mut next_search, mut pause) = (0, SEARCH_PAUSE);
        for (number, tile) in plane.words().as_chunks().0.iter().enumerate() {
            let Taste { most_flips, change_percent } = self.taste;
            let mut best = Best::none(number, tile, most_flips, &mut differences);
            let (last, others) = recent.split_at(recent.len().min(1));
            best.improve(&mut sources, last, 100);
            best.improve(&mut sources, others, change_percent);
            if best.flips > CLOSE_FLIPS && number >= next_search {
                let before = best.distance;
                best.improve(&mut sources, &self.candidates, change_percent);
                pause = if best.distance == before { 2 * pause } else { SEARCH_PAUSE };
                next_search = number + pause;
            }
            let Some(distance) = best.distance else {
                script.add_literal(tile);
                continue;
            };
            script.add_echo(distance, best.difference, best.flips);
            recent.retain(|&other| other != distance);
            recent.insert(0, distance);
            recent.truncate(RECENT_DISTANCES);
        }
        *shared() = recent;
        script.has_echoes().then(|| script.into_bytes())
    }
}

/// The closest source of one tile so far.
struct Best<'a> {
    /// The tile's number in its chunk.
    number: usize,
    tile: &'a Tile,
    distance: Option<u64>,
    /// Without a distance, the number to beat.
    flips: usize,
    /// The tile XOR that source, and room for the next to be tried.
    difference: &'a mut Tile,
    spare: &'a mut Tile,
}

impl<'a> Best<'a> {
    fn none(
        number: usize,
        tile: &'a Tile,
        most_flips: usize,
        [difference, spare]: &'a mut [Tile; 2],
    ) -> Self {
        Self { number, tile, distance: None, flips: most_flips + 1, difference, spare }
    }

    /// Tries `distances` in order, until the source is close. One is taken if it has under `percent` of
    /// the flips of the best so far.
    fn improve(&mut self, sources: &mut Sources, distances: &[u64], percent: usize) {
        let (start, number) = (sources.start, self.number);
        for &distance in distances.iter().filter(|&&distance| is_allowed(start, number, distance)) {
            if self.flips <= CLOSE_FLIPS {
                break;
            }
            let first_slot = start / 2 + (number * TILE_SLOTS) as u64 - distance / 2;
            let Some((bitmap, slot)) = sources.tile_from(first_slot) else { continue };
            let limit = self.flips * percent / 100;
            if let Some(flips) = compare(self.tile, bitmap, slot, self.spare, limit) {
                (self.distance, self.flips) = (Some(distance), flips);
                std::mem::swap(&mut self.difference, &mut self.spare);
            }
        }
    }
}

/// Sets `difference` to `tile` XOR the bits of `source` from `slot` on, and counts its bits. It gives up,
/// with `None`, where they seem to come to `limit` or more.
fn compare(
    tile: &Tile,
    source: &Bitmap,
    slot: usize,
    difference: &mut Tile,
    limit: usize,
) -> Option<usize> {
    const RUN_WORDS: usize = TILE_WORDS / RUNS;
    let source: &[u64; TILE_WORDS + 1] = source.guarded()[(64 * GUARD_WORDS + slot - 1) / 64..]
        .first_chunk()
        .expect("the guard covers a word");
    let shift = slot.wrapping_neg() as u32 % 64;
    vectorized!({
        let mut flips = 0;
        for run in 0..RUNS {
            let mut more = 0;
            for at in run * RUN_WORDS..(run + 1) * RUN_WORDS {
                difference[at] = tile[at] ^ shifted(source[at], source[at + 1], shift);
                more += u64::from(difference[at].count_ones());
            }
            flips += more as usize;
            if flips * RUNS >= limit * RUNS.min(run + 1 + SLACK_RUNS) {
                return None;
            }
        }
        Some(flips)
    })
}

/// The earlier planes of one parity, as the chunk from heap `start` sees them.
struct Sources<'a> {
    reader: &'a Reader,
    parity: usize,
    start: u64,
    /// The stretches that were found, the last used first.
    met: Vec<Stretch>,
    /// Room for a tile that no one bitmap holds.
    joined: Bitmap,
}

impl Sources<'_> {
    /// A bitmap with the tile's length of slots from `first` on, and the place of that slot in it. `None`
    /// if they are not at hand. `first` is counted from heap 0.
    fn tile_from(&mut self, first: u64) -> Option<(&Bitmap, usize)> {
        let end = first + TILE_SLOTS as u64;
        self.bring_forward(first)?;
        if self.met[0].slots().end < end {
            self.bring_forward(end - 1)?;
        }
        let Self { met, joined, .. } = self;
        let holds_all = met[0].first_slot <= first;
        if let (true, Body::Dense(bitmap, _)) = (holds_all, met[0].plane.body()) {
            return Some((bitmap, (first - met[0].first_slot) as usize));
        }
        // Each of the two is at least a tile long, so no slot lies between them.
        joined.words_mut().fill(0);
        for Stretch { first_slot, plane } in &met[..if holds_all { 1 } else { 2 }] {
            plane.or_into(joined.words_mut(), *first_slot as i64 - first as i64);
        }
        Some((joined, 0))
    }

    /// Puts a stretch that holds `slot` first in `met`, if one is at hand.
    fn bring_forward(&mut self, slot: u64) -> Option<()> {
        match self.met.iter().position(|stretch| stretch.slots().contains(&slot)) {
            Some(place) => self.met[..=place].rotate_right(1),
            None => self.met.insert(0, self.reader.already_decoded(self.parity, slot)?),
        }
        Some(())
    }
}
