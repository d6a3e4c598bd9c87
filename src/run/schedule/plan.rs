//! Shares out the memory for one stretch of one track, and chooses the lengths of its chunks.
//!
//! **Memory** goes, in this order, to the moves, to the buffers of convolutions if the game may need
//! them, to the threads and their chunks in flight, and to the cache of stored planes. Where it is
//! short, fewer threads are started, and chunks of nim-values are shorter.
//!
//! **A stop loses the chunks in flight**, so those are kept to a small part of the time that this
//! process has run, or has left. Their time is foreseen from that of the latest chunks, and from the
//! power of the heap with which the game's cost grows. Short chunks cost more in all, so they are
//! as long as that allows.
//!
//! No choice here changes a result.

use crate::base::bits::TILE_HEAPS;
use crate::run::Run;
use crate::sieve::{Engine, PreparedGame};
use crate::store::Cache;
use crate::{Control, Track};
use std::ops::Range;
use std::time::{Duration, Instant};

/// The longest chunk, in heaps. One plane of it, with its guards, is just under 320 KiB: a size that
/// allocators do not round up, and that a small L2 cache holds.
pub const LONGEST_CHUNK: u64 = 156 * TILE_HEAPS;
/// A chunk of nim-values is at most the heaps before it divided by this, so that even a short run
/// has several chunks, whose classes different threads can solve.
const NIM_CHUNK_DIVISOR: u64 = 4;
/// Chunks of nim-values are also shortened until the cache serves all that are in flight, but not
/// below this many heaps.
const SHORTENED_NIM_CHUNK: u64 = 1 << 20;
/// A chunk should take this share of the time that the process has run, but within these seconds.
const CHUNK_TIME_SHARE: f64 = 0.25;
const CHUNK_SECONDS: Range<f64> = 0.6..8.0;
/// In foreseeing the time of chunks, each new one multiplies the weight of the earlier ones by this.
const FORGETTING: f64 = 0.5;
/// A store's own time foretells nothing if it is shorter than this, being mostly that of starting.
const TELLING_SECONDS: f64 = 0.2;

/// Chunks in flight for each thread.
const CHUNKS_PER_THREAD: usize = 4;
/// Of those, this many may be guessed. For later ones, the earlier drafts change too often.
const GUESSES_PER_THREAD: usize = 3;
/// With fewer threads than this there is enough work for all without guessing, on the cold track and on
/// the nim track, where different chunks can be at different classes.
pub const GUESSING_THREADS: [usize; 2] = [3, 6];
/// What a thread holds by itself: the tables of the codecs, and its share of the allocator's pages.
const THREAD_BYTES: u64 = 8 << 20;
/// What a chunk in flight holds for each heap, on the cold track and on the nim track, if it is guessed too.
const CHUNK_BITS_PER_HEAP: [u64; 2] = [10, 20];
/// A finite set with at least this many moves may come to use convolutions.
const CONVOLVE_MOVES: usize = 1 << 14;
/// So may a formula, a union or a complement with a move in every so many heaps.
const CONVOLVE_SPACING: u64 = 256;
/// Their buffers take up to this many bytes for each heap of a chunk.
const CONVOLVE_BYTES: u64 = 128;

pub struct Plan {
    track: Track,
    /// The heaps that are not in a chunk yet: whole tiles.
    rest: Range<u64>,
    /// Whole tiles.
    longest_chunk: u64,
    /// Starts the threads.
    pub control: Control,
    /// The most chunks that are being worked on at once.
    most_in_flight: usize,
    /// How many chunks after the first unsolved one may be guessed; 0 for no guesses.
    pub guess_depth: usize,
    pub cache_bytes: u64,
    pace: Pace,
    began: Instant,
    time_limit: Option<Duration>,
}

/// A division of memory between the threads, with their chunks in flight, and the cache.
#[derive(Clone, Copy, Debug)]
pub struct Shares {
    pub threads: usize,
    pub longest_chunk: u64,
    pub cache_bytes: u64,
}

impl Shares {
    /// Those of `run` on a track, up to the heap `end`, if the sieve's moves take `move_bytes`.
    pub fn of(run: &Run, track: Track, end: u64, move_bytes: u64) -> Self {
        let listed_moves = run.game.kept_moves();
        let mut memory =
            run.control.memory.saturating_sub(move_bytes + size_of_val(listed_moves) as u64);
        let mut longest_chunk = run.longest_chunk;
        let is_dense =
            run.game.is_user_defined() && run.game.most_moves_under(end) > end / CONVOLVE_SPACING;
        if run.engine == Engine::Convolve || listed_moves.len() >= CONVOLVE_MOVES || is_dense {
            // Long transforms do less work in all, but it takes a few chunks to keep two threads busy.
            let affordable = (memory / 4 * 3 / CONVOLVE_BYTES).min(end / 4);
            let affordable = affordable.clamp(1 << 20, LONGEST_CHUNK);
            longest_chunk = longest_chunk.min(1 << affordable.ilog2());
            memory = memory.saturating_sub(longest_chunk * CONVOLVE_BYTES);
        }
        Self::fitting(run.control.clone().memory(memory), track, longest_chunk)
    }

    fn chunks_in_flight(&self) -> usize {
        // One thread only needs a chunk to go on with while another is being stored.
        if self.threads == 1 { 3 } else { self.threads * CHUNKS_PER_THREAD }
    }

    pub fn heaps_in_flight(&self) -> u64 {
        self.chunks_in_flight() as u64 * self.longest_chunk
    }

    fn new(control: &Control, track: Track, longest_chunk: u64) -> Self {
        let heaps_in_flight = CHUNKS_PER_THREAD as u64 * longest_chunk;
        let thread_bytes = THREAD_BYTES + heaps_in_flight * CHUNK_BITS_PER_HEAP[track as usize] / 8;
        Self {
            threads: control.threads_holding(thread_bytes),
            longest_chunk,
            cache_bytes: control.memory_left_by_threads(thread_bytes),
        }
    }

    /// The shares with the longest chunks, and then the most threads, that the cache can serve.
    /// A cold plane is decoded by itself, so a small cache costs that track little.
    fn fitting(mut control: Control, track: Track, mut longest_chunk: u64) -> Self {
        loop {
            let shares = Self::new(&control, track, longest_chunk);
            if track == Track::Cold || shares.is_served(track) {
                return shares;
            } else if longest_chunk > SHORTENED_NIM_CHUNK {
                longest_chunk = longest_chunk.next_power_of_two() / 2;
            } else if shares.threads > Cache::LEAST_THREADS {
                control = control.threads(shares.threads - 1);
            } else {
                return shares;
            }
        }
    }

    fn is_served(&self, track: Track) -> bool {
        self.heaps_in_flight() <= Cache::most_heaps_at_once(track, self.cache_bytes)
    }
}

/// Foresees the processor time of chunks.
struct Pace {
    /// The work up to heap `n` is `n` to this power.
    exponent: f64,
    /// The work and the time of the latest chunks.
    work: f64,
    seconds: f64,
}

impl Pace {
    fn work(&self, heaps: &Range<u64>) -> f64 {
        // The difference of two powers would lose its digits for a short chunk of high heaps.
        let middle = heaps.start.midpoint(heaps.end) as f64;
        (heaps.end - heaps.start) as f64 * middle.powf(self.exponent - 1.0)
    }

    fn foresee(&self, heaps: &Range<u64>) -> f64 {
        if self.work > 0.0 { self.seconds * self.work(heaps) / self.work } else { 0.0 }
    }
}

impl Plan {
    /// The plan for `heaps`. `began` is when this run started, and `seconds` the time of all runs on the store.
    pub fn new(
        run: &Run,
        game: &PreparedGame,
        track: Track,
        heaps: Range<u64>,
        began: Instant,
        seconds: f64,
    ) -> Self {
        let shares = Shares::of(run, track, heaps.end, game.bytes());
        let Shares { threads, longest_chunk, cache_bytes } = shares;
        let most_in_flight = shares.chunks_in_flight();

        let mut pace = Pace { exponent: run.game.time_exponent(track), work: 0.0, seconds: 0.0 };
        if seconds >= TELLING_SECONDS && heaps.start > 0 {
            // A first idea, which the first chunk all but replaces.
            let tile = heaps.start..heaps.start + TILE_HEAPS;
            pace.work = pace.work(&tile);
            pace.seconds = seconds * threads as f64 * pace.work / pace.work(&(0..heaps.start));
        }
        let is_guessing = threads >= GUESSING_THREADS[track as usize] && game.allows_guesses();
        Self {
            track,
            rest: heaps,
            longest_chunk,
            control: run.control.clone().threads(threads),
            most_in_flight,
            guess_depth: if is_guessing { threads * GUESSES_PER_THREAD } else { 0 },
            cache_bytes,
            pace,
            began,
            time_limit: run.time_limit,
        }
    }

    pub fn most_heaps_in_flight(&self) -> u64 {
        self.most_in_flight as u64 * self.longest_chunk
    }

    /// The heaps of the next chunk, if there is room for it beside the `in_flight` chunks from heap
    /// `oldest` on. It ends at a multiple of its length, or at the end of the stretch.
    pub fn next_chunk(&mut self, in_flight: usize, oldest: Option<u64>) -> Option<Range<u64>> {
        let start = self.rest.clone().next().filter(|_| in_flight < self.most_in_flight)?;
        let seconds = self.chunk_seconds();
        let threads = self.control.threads;
        if in_flight > threads && self.pace.foresee(&(oldest?..start)) > seconds * threads as f64 {
            return None;
        }
        let mut length = match self.track {
            Track::Cold => self.longest_chunk,
            Track::Nim => {
                self.longest_chunk.min(1 << (start / NIM_CHUNK_DIVISOR).max(TILE_HEAPS).ilog2())
            }
        };
        while length > TILE_HEAPS && self.pace.foresee(&(start..start + length)) > seconds {
            length = length.next_power_of_two() / 2;
        }
        self.rest.start = self.rest.end.min((start / length + 1) * length);
        Some(start..self.rest.start)
    }

    /// The time that a chunk may take.
    fn chunk_seconds(&self) -> f64 {
        let elapsed = self.began.elapsed();
        let left = self.time_limit.map_or(Duration::MAX, |limit| limit.saturating_sub(elapsed));
        (elapsed.min(left).as_secs_f64() * CHUNK_TIME_SHARE)
            .clamp(CHUNK_SECONDS.start, CHUNK_SECONDS.end)
    }

    /// Learns that the chunk of `heaps` took `seconds`.
    pub fn learn(&mut self, heaps: &Range<u64>, seconds: f64) {
        self.pace.work = FORGETTING * self.pace.work + self.pace.work(heaps);
        self.pace.seconds = FORGETTING * self.pace.seconds + seconds;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_keeps_half_of_the_memory_and_serves_the_nim_chunks_in_flight() {
        for memory in [64 << 20, 300 << 20, 1 << 30, 16 << 30] {
            for threads in [1, 2, 16, 256, 4096] {
                let control = Control::new().memory(memory).threads(threads);
                let [cold, nim] =
                    Track::BOTH.map(|track| Shares::fitting(control.clone(), track, LONGEST_CHUNK));
                assert!(cold.cache_bytes.min(nim.cache_bytes) >= memory / 2, "{cold:?} {nim:?}");
                assert!(
                    nim.is_served(Track::Nim) || nim.threads <= Cache::LEAST_THREADS,
                    "{nim:?}"
                );
                if memory >= 1 << 30 && threads <= 16 {
                    assert_eq!([cold.threads, nim.threads], [threads; 2]);
                }
            }
        }
    }
}
