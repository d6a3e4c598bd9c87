//! The parallel pass that tries a test on every heap of a range.
//!
//! The heaps are dealt out in *stretches*. A thread keeps the few chunks that its stretch is reading, and
//! goes through it one [`Window`] at a time.

use super::Condition;
use super::evaluate::mask_of;
use super::reach::Reach;
use super::tree::Test;
use crate::analysis::stats::Piece;
use crate::answer::solution::Batches;
use crate::base::bits::{TILE_HEAPS, TILE_WORDS};
use crate::base::work::{HeapsRead, PARTS_PER_THREAD, in_rounds};
use crate::store::{Cache, READER_BYTES};
use crate::{Control, Result, Solution, Track};
use std::ops::Range;

/// The masks of a window stay in the processor's cache.
const WINDOW_HEAPS: u64 = 64 * TILE_HEAPS;
/// A chunk that two stretches share is decoded twice, so they are long.
pub const LONGEST_STRETCH: u64 = 1 << 28;
/// The masks of a stretch whose heaps are listed wait in memory, so it is shorter.
const LISTED_STRETCH: u64 = 1 << 24;
/// What the longest chunk takes when it is decoded, on the cold track and, for most games, on the nim track.
const CHUNK_BYTES: [u64; 2] = [1 << 20, 16 << 20];
/// However little memory there is, a thread may keep this much of a track.
const LEAST_KEPT_BYTES: u64 = 64 << 20;

/// Some heaps, with a bit for each that has passed the tests so far.
#[derive(Clone)]
pub struct Window {
    pub heaps: Range<u64>,
    /// The even and the odd heaps, in whole tiles.
    planes: [Vec<u64>; 2],
}

impl Window {
    fn new(heaps: Range<u64>) -> Self {
        let origin = heaps.start - heaps.start % TILE_HEAPS;
        let plane = |parity| {
            let mut words =
                Vec::with_capacity((heaps.end - origin).div_ceil(TILE_HEAPS) as usize * TILE_WORDS);
            for tile in (origin..heaps.end).step_by(TILE_HEAPS as usize) {
                match heaps.start <= tile && tile + TILE_HEAPS <= heaps.end {
                    true => words.resize(words.len() + TILE_WORDS, u64::MAX),
                    false => words.extend(mask_of(&heaps, tile + parity)),
                }
            }
            words
        };
        Self { planes: [0, 1].map(plane), heaps }
    }

    fn origin(&self) -> u64 {
        self.heaps.start - self.heaps.start % TILE_HEAPS
    }

    pub fn filter(&mut self, test: &Test, solution: &Solution) -> Result<()> {
        for (tile, first) in
            (self.origin()..self.heaps.end).step_by(TILE_HEAPS as usize).enumerate()
        {
            for (parity, plane) in (0..).zip(&mut self.planes) {
                test.filter(
                    solution,
                    first + parity,
                    &mut plane[tile * TILE_WORDS..][..TILE_WORDS],
                )?;
            }
        }
        Ok(())
    }

    /// Those of `heaps` that have passed, as if they were terms.
    pub fn passed(&self, heaps: Range<u64>) -> Piece<'_> {
        let planes = [&self.planes[0][..], &self.planes[1]];
        Piece {
            heaps: self.heaps.clone(),
            previous_term: 0,
            terms_before: 0,
            chunk_start: self.origin(),
            planes,
        }
        .within(heaps)
    }
}

/// One thread's way through a stretch.
pub struct Stretch<'a> {
    pub solution: Solution,
    pub heaps: Range<u64>,
    heaps_read: &'a HeapsRead,
}

impl Stretch<'_> {
    /// Each with all its heaps still in question.
    pub fn windows(&self) -> impl Iterator<Item = Result<Window>> {
        cut(self.heaps.clone(), WINDOW_HEAPS)
            .map(|heaps| self.heaps_read.add(heaps.end - heaps.start).map(|()| Window::new(heaps)))
    }
}

/// `heaps`, cut at the multiples of `length`.
fn cut(heaps: Range<u64>, length: u64) -> impl Iterator<Item = Range<u64>> {
    let parts = (heaps.start / length..heaps.end.div_ceil(length)).map(move |part| part * length);
    parts
        .map(move |start| start.max(heaps.start)..heaps.end.min(start + length))
        .filter(|part| !part.is_empty())
}

/// What `work` makes of each stretch of `heaps`, in order. A stretch has at most `longest` heaps, and its result
/// takes up to `result_bytes`.
pub fn scan<T: Send, W: Fn(Stretch) -> Result<T> + Sync>(
    solution: &Solution,
    reach: &Reach,
    heaps: Range<u64>,
    [longest, result_bytes]: [u64; 2],
    control: &Control,
    work: W,
) -> Result<impl Iterator<Item = Result<T>> + use<T, W>> {
    let length = heaps.end - heaps.start;
    if length > 0 {
        solution.require(reach.track(), reach.last_read(&heaps))?;
    }
    // Each place that is read may lie across the end of a chunk, and a gap may reach into a further one.
    let chunks = 2 * reach.places(TILE_HEAPS) + 1;
    let chunk_bytes = CHUNK_BYTES[0] + if reach.track() == Track::Nim { CHUNK_BYTES[1] } else { 0 };
    let kept_bytes = (chunks as u64 * chunk_bytes).min(control.memory / 4 + LEAST_KEPT_BYTES);
    let per_thread = READER_BYTES + kept_bytes + PARTS_PER_THREAD * result_bytes;
    let control =
        control.clone().threads(length.div_ceil(WINDOW_HEAPS).min(control.threads as u64) as usize);
    let pool = control.pool(per_thread)?;
    let cache = solution
        .store()
        .map(|store| Cache::for_pass(store, length, control.memory_left_by_threads(per_thread)));
    let stretch_length = length.div_ceil(PARTS_PER_THREAD * pool.current_num_threads() as u64);
    let stretch_length = stretch_length.clamp(1, longest).next_multiple_of(WINDOW_HEAPS);
    let (solution, heaps_read) = (solution.clone(), HeapsRead::new(&control, length));
    Ok(in_rounds(pool, cut(heaps, stretch_length), move |heaps| {
        let solution = solution.for_thread(cache.as_ref(), chunks, kept_bytes as usize);
        work(Stretch { solution, heaps, heaps_read: &heaps_read })
    }))
}

impl Condition {
    /// Those of `heaps` that meet it, ascending.
    pub(crate) fn heaps_among(
        &self,
        solution: &Solution,
        heaps: &Range<u64>,
        control: &Control,
    ) -> Result<Batches<'static>> {
        let test = self.test();
        let windows = move |stretch: Stretch| -> Result<Vec<Window>> {
            let filtered = |window: Result<Window>| {
                let mut window = window?;
                window.filter(&test, &stretch.solution).map(|()| window)
            };
            stretch.windows().map(filtered).collect()
        };
        let sizes = [LISTED_STRETCH, LISTED_STRETCH / 8];
        let stretches =
            scan(solution, &self.reach, self.reach.tried(heaps), sizes, control, windows)?;
        let windows = crate::store::flatten(stretches);
        Ok(Box::new(
            windows.map(|window| window.map(|window| window.passed(0..u64::MAX).terms().collect())),
        ))
    }
}
