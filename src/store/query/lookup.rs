//! Many questions about cold heaps at once.
//!
//! The questions are sorted in *lots*, so that the call can be cancelled between those. Each chunk that
//! has a question is then decoded once, by any thread, and swept once for each lot.

use crate::base::bits::count_ones;
use crate::store::{Cache, IndexEntry, READER_BYTES, Reader, Store};
use crate::{Activity, Control, Result, Track};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Mutex;

/// A word of each parity holds this many heaps.
const HEAPS_IN_A_WORD_PAIR: u64 = 128;
/// The search for a term first skips this many words at a time.
const LONG_STRIDE: usize = 64;
/// So many questions are sorted in a fraction of a second. Tests take few, to get several lots.
const LOT_LENGTH: usize = if cfg!(test) { 50_000 } else { 1 << 22 };

/// Questions with their places in the caller's list, ascending.
struct Lot(Vec<(u64, usize)>);

impl Lot {
    fn among(&self, questions: &Range<u64>) -> &[(u64, usize)] {
        let under = |end| self.0.partition_point(|&(question, _)| question < end);
        &self.0[under(questions.start)..under(questions.end)]
    }
}

impl Store {
    /// [`Store::is_cold`] for each of `heaps`, in any order. For many heaps it is much faster.
    ///
    /// ```
    /// use coldheap::{Control, Game, Run};
    ///
    /// let (store, control) = (Run::new(Game::fibonacci()).to(1000).in_memory()?, Control::new());
    /// assert_eq!(store.are_cold(&[169, 144], &control)?, [true, false]);
    /// assert_eq!(store.counts(&[150, 9], &control)?, [28, 1]);
    /// assert_eq!(store.terms(&[28, 1], &control)?, [150, 4]);
    /// # Ok::<(), coldheap::Error>(())
    /// ```
    pub fn are_cold(&self, heaps: &[u64], control: &Control) -> Result<Vec<bool>> {
        self.answer_about_heaps(heaps, control, |sweep, heap| sweep.is_cold(heap))
    }

    /// [`Store::count`] for each of `heaps`, likewise.
    pub fn counts(&self, heaps: &[u64], control: &Control) -> Result<Vec<u64>> {
        self.answer_about_heaps(heaps, control, |sweep, heap| sweep.count(heap))
    }

    /// [`Store::term`] for each of `numbers`, likewise.
    pub fn terms(&self, numbers: &[u64], control: &Control) -> Result<Vec<u64>> {
        let Some(&highest) = numbers.iter().max() else { return Ok(Vec::new()) };
        let last_heap = self.term(highest)?;
        let terms_under = |entry: &IndexEntry| entry.tally.counts.iter().sum();
        self.answer(numbers, last_heap, terms_under, control, |sweep, n| sweep.term(n))
    }

    fn answer_about_heaps<T: Copy + Default + Send>(
        &self,
        heaps: &[u64],
        control: &Control,
        ask: impl Fn(&mut Sweep, u64) -> T + Sync,
    ) -> Result<Vec<T>> {
        let last_heap = heaps.iter().copied().max().unwrap_or(0);
        self.require(Track::Cold, last_heap)?;
        self.answer(heaps, last_heap, |entry| entry.end, control, ask)
    }

    /// Asks each of `questions` in the first chunk whose `end_of` is above it. No answer lies past
    /// `last_heap`.
    fn answer<T: Copy + Default + Send>(
        &self,
        questions: &[u64],
        last_heap: u64,
        end_of: impl Fn(&IndexEntry) -> u64,
        control: &Control,
        ask: impl Fn(&mut Sweep, u64) -> T + Sync,
    ) -> Result<Vec<T>> {
        let mut lots = Vec::new();
        for (first, lot) in (0..).step_by(LOT_LENGTH).zip(questions.chunks(LOT_LENGTH)) {
            control.require_running()?;
            let mut placed: Vec<_> = lot.iter().copied().zip(first..).collect();
            placed.sort_unstable();
            lots.push(Lot(placed));
        }
        let groups = self.groups(&lots, end_of, control)?;

        let control = control.clone().threads(control.threads.min(groups.len()));
        let pool = control.pool(READER_BYTES)?;
        let chunks = self.chunks(Track::Cold);
        // Decoded planes shorten the chains of echoes, which pays only if many chunks are read.
        let heaps_read = groups.len() as u64 * self.mean_chunk_heaps(Track::Cold);
        let spare_bytes = control.memory_left_by_threads(READER_BYTES);
        let cache = Cache::for_pass(self, last_heap.min(heaps_read), spare_bytes);

        let answers = Mutex::new(vec![T::default(); questions.len()]);
        let answer_group = |(number, group): &(u64, Range<u64>)| {
            let block = chunks.chunk(*number)?.block(0, &Reader::new(&cache))?;
            let bitmaps = block.planes.each_ref().map(|plane| plane.bitmap());
            let planes = [0, 1].map(|parity| bitmaps[parity].words());
            let cold_before = chunks.entry_before(*number)?.tally.counts.iter().sum();
            for lot in &lots {
                control.require_running()?;
                let mut sweep = Sweep { start: block.start, planes, word: 0, cold_before };
                let asked = lot.among(group).iter();
                let found: Vec<_> =
                    asked.map(|&(question, place)| (place, ask(&mut sweep, question))).collect();
                let mut answers = answers.lock().expect("no thread panics");
                found.into_iter().for_each(|(place, answer)| answers[place] = answer);
            }
            control.report(Activity::Reading, block.start, last_heap + 1)
        };
        // The bridge hands the chunks out in ascending order, so an echo finds its source decoded.
        pool.install(|| groups.iter().par_bridge().try_for_each(answer_group))?;
        Ok(answers.into_inner().expect("no thread panics"))
    }

    /// The number of each chunk that has questions, with the range that those lie in.
    fn groups(
        &self,
        lots: &[Lot],
        end_of: impl Fn(&IndexEntry) -> u64,
        control: &Control,
    ) -> Result<Vec<(u64, Range<u64>)>> {
        let chunks = self.chunks(Track::Cold);
        let lowest_from = |start| {
            lots.iter().filter_map(|lot| Some(lot.among(&(start..u64::MAX)).first()?.0)).min()
        };
        let (mut groups, mut end) = (Vec::new(), 0);
        while let Some(lowest) = lowest_from(end) {
            control.require_running()?;
            let (number, entry) =
                chunks.search(|entry| end_of(entry) > lowest)?.ok_or_else(|| {
                    self.location().damaged_file(&Track::Cold.index(), "ends before the bound")
                })?;
            end = end_of(&entry);
            groups.push((number, lowest..end));
        }
        Ok(groups)
    }
}

/// Goes through the cold heaps of one chunk. Its questions must ascend.
struct Sweep<'a> {
    /// The chunk's first heap.
    start: u64,
    /// The even and the odd heaps.
    planes: [&'a [u64]; 2],
    /// The place in both planes that has been reached.
    word: usize,
    /// How many heaps before that place are cold, heap 0 included.
    cold_before: u64,
}

impl Sweep<'_> {
    fn is_cold(&self, heap: u64) -> bool {
        let slot = (heap - self.start) as usize / 2;
        self.planes[heap as usize % 2][slot / 64] >> (slot % 64) & 1 == 1
    }

    fn count(&mut self, heap: u64) -> u64 {
        let word = ((heap - self.start) / HEAPS_IN_A_WORD_PAIR) as usize;
        self.cold_before += self.cold_in(self.word..word);
        self.word = word;
        let within = self.heaps_here().take_while(|&other| other <= heap).count() as u64;
        (self.cold_before + within).saturating_sub(1)
    }

    fn term(&mut self, n: u64) -> u64 {
        for stride in [LONG_STRIDE, 1] {
            while self.word + stride < self.planes[0].len() {
                let skipped = self.cold_in(self.word..self.word + stride);
                if self.cold_before + skipped > n {
                    break;
                }
                self.word += stride;
                self.cold_before += skipped;
            }
        }
        // Only a forged index could promise a term that the chunk lacks.
        self.heaps_here().nth(n.saturating_sub(self.cold_before) as usize).unwrap_or(self.start)
    }

    fn cold_in(&self, words: Range<usize>) -> u64 {
        self.planes.iter().map(|plane| count_ones(&plane[words.clone()])).sum()
    }

    /// The cold heaps in the pair of words that has been reached.
    fn heaps_here(&self) -> impl Iterator<Item = u64> {
        let first = self.start + self.word as u64 * HEAPS_IN_A_WORD_PAIR;
        let [even, odd] = self.planes.map(|plane| plane[self.word]);
        crate::base::bits::ones(even | odd).flat_map(move |slot| {
            let heap = first + 2 * slot as u64;
            [(even, heap), (odd, heap + 1)]
                .into_iter()
                .filter_map(move |(word, heap)| (word >> slot & 1 == 1).then_some(heap))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_questions_get_the_answers_of_the_plain_solver() {
        use crate::base::bits::TILE_HEAPS;
        const BOUND: u64 = 5 * TILE_HEAPS + 77;
        // Dense and sparse planes, and chunks without a cold heap of one parity.
        for name in ["fibonacci", "squares", "powers:3", "1..300"] {
            let game: crate::Game = name.parse().unwrap();
            let store = crate::Run::new(game.clone()).to(BOUND).in_memory().unwrap();
            let values = crate::reference::nim_values(&game.moves(0..BOUND + 1), BOUND as usize);
            let cold: Vec<u64> = (0..=BOUND).filter(|&heap| values[heap as usize] == 0).collect();
            for (stride, threads) in [(1, 1), (127, 3), (40_001, 2)] {
                let control = Control::new().threads(threads);
                // Descending, and with a repeat.
                let asked =
                    |last: u64| Vec::from_iter((0..=last).rev().step_by(stride).chain([last]));
                let (heaps, numbers) = (asked(BOUND), asked(cold.len() as u64 - 1));
                let count = |heap: &u64| cold.partition_point(|cold| cold <= heap) as u64 - 1;
                let counts = store.counts(&heaps, &control).unwrap();
                assert!(counts.into_iter().eq(heaps.iter().map(count)), "{name}");
                let are_cold = store.are_cold(&heaps, &control).unwrap();
                assert!(
                    are_cold.into_iter().eq(heaps.iter().map(|&heap| values[heap as usize] == 0))
                );
                let terms = store.terms(&numbers, &control).unwrap();
                assert!(terms.into_iter().eq(numbers.iter().map(|&n| cold[n as usize])), "{name}");
            }
            let control = Control::new();
            assert!(store.counts(&[], &control).unwrap().is_empty());
            assert!(store.counts(&[0, BOUND + 1], &control).is_err());
            assert!(store.terms(&[cold.len() as u64], &control).is_err());
        }
    }
}
