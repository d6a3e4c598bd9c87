//! A stretch of heaps within one decoded chunk, read 128 heaps at a time.
//!
//! A chunk has two planes of bits, for its even and its odd heaps, and a set bit is a cold heap. In a
//! chunk that starts at heap 1024, slot 3 of the even plane is heap 1030, and slot 3 of the odd plane
//! is heap 1031. So word `w` of both planes together covers the 128 heaps from `1024 + 128 w`.

use crate::base::bits::simd::vectorized;
use crate::base::bits::{count_ones, ones, slot_range};
use std::ops::Range;

/// The words of each plane that are looked at together, where that is quicker than one by one.
pub const GROUP_WORDS: usize = 32;

/// Some heaps within one chunk. Heap 0 is never among them, so each cold heap in it is a term.
#[derive(Clone)]
pub struct Piece<'a> {
    pub heaps: Range<u64>,
    /// The last cold heap before the piece.
    pub previous_term: u64,
    /// The index of that cold heap, which is the number of terms before the piece.
    pub terms_before: u64,
    /// The first heap of the chunk, which is even.
    pub chunk_start: u64,
    /// The words of the chunk's even and odd planes.
    pub planes: [&'a [u64]; 2],
}

/// The heaps of one parity in a piece.
pub struct PiecePlane<'a> {
    /// The heap of slot 0.
    pub first_heap: u64,
    /// The words of the whole chunk.
    pub words: &'a [u64],
    /// The slots that belong to the piece.
    pub slots: Range<usize>,
}

/// 128 consecutive heaps. Bit `b` of `even` is heap `first_heap + 2b`, and of `odd` the next heap.
#[derive(Clone, Copy)]
pub struct WordPair {
    pub first_heap: u64,
    pub even: u64,
    pub odd: u64,
}

impl<'a> Piece<'a> {
    #[inline(always)]
    pub fn plane(&self, parity: usize) -> PiecePlane<'a> {
        let first_heap = self.chunk_start + parity as u64;
        let slots = slot_range(&self.heaps, first_heap);
        PiecePlane { first_heap, words: self.planes[parity], slots }
    }

    /// The words that cover the piece, with the bits of heaps outside it cleared.
    #[inline(always)]
    pub fn word_pairs(&self) -> impl DoubleEndedIterator<Item = WordPair> {
        let [even, odd] = [self.plane(0), self.plane(1)];
        // The odd plane's slots start and end with the even plane's, or one slot sooner.
        let words = odd.slots.start / 64..even.slots.end.div_ceil(64);
        words.clone().map(
            #[inline(always)]
            move |word| {
                let first_heap = self.chunk_start + 128 * word as u64;
                // So only the two words at each end can have bits outside the piece.
                if word <= words.start + 1 || word + 2 >= words.end {
                    WordPair {
                        first_heap,
                        even: even.clipped_word(word),
                        odd: odd.clipped_word(word),
                    }
                } else {
                    WordPair { first_heap, even: even.words[word], odd: odd.words[word] }
                }
            },
        )
    }

    /// The piece in groups of [`GROUP_WORDS`] words: the heaps of each, and its even and odd words unless
    /// an end of the piece cuts it short.
    #[inline(always)]
    pub fn groups(
        &self,
    ) -> impl Iterator<Item = (Range<u64>, Option<[&'a [u64; GROUP_WORDS]; 2]>)> {
        const GROUP_HEAPS: u64 = 128 * GROUP_WORDS as u64;
        let [start, end] = [self.heaps.start, self.heaps.end].map(|heap| heap - self.chunk_start);
        (start / GROUP_HEAPS..end.div_ceil(GROUP_HEAPS)).map(
            #[inline(always)]
            move |group| {
                let first = self.chunk_start + group * GROUP_HEAPS;
                let heaps = self.within(first..first + GROUP_HEAPS).heaps;
                let words = |plane: &'a [u64]| &plane.as_chunks().0[group as usize];
                let is_whole = heaps.end - heaps.start == GROUP_HEAPS;
                (heaps, is_whole.then(|| self.planes.map(words)))
            },
        )
    }

    /// The terms, ascending.
    pub fn terms(&self) -> impl Iterator<Item = u64> {
        self.word_pairs().flat_map(WordPair::terms)
    }

    /// How many terms there are.
    #[inline(always)]
    pub fn count(&self) -> u64 {
        self.plane(0).count() + self.plane(1).count()
    }

    /// The last cold heap up to the piece's end, which lies before the piece if that has no terms.
    pub fn last_term(&self) -> u64 {
        self.word_pairs().rev().find_map(|pair| pair.terms().last()).unwrap_or(self.previous_term)
    }

    /// The piece's heaps in `heaps`. Its `previous_term` and `terms_before` are still those of the
    /// whole piece, and so are right only if no terms are cut from the start.
    #[inline(always)]
    pub fn within(&self, heaps: Range<u64>) -> Self {
        Self {
            heaps: heaps.start.max(self.heaps.start)..heaps.end.min(self.heaps.end),
            ..self.clone()
        }
    }

    /// Cuts off the heaps under `end` as a piece of their own, and keeps the rest.
    pub fn split_to(&mut self, end: u64) -> Self {
        debug_assert!(0 < self.heaps.start && self.heaps.start < end);
        let head = self.within(0..end);
        self.heaps.start = head.heaps.end;
        self.previous_term = head.last_term();
        self.terms_before += vectorized!(head.count());
        head
    }
}

impl PiecePlane<'_> {
    /// The numbers of the words that have at least one of the piece's slots.
    #[inline(always)]
    pub fn touched_words(&self) -> Range<usize> {
        self.slots.start / 64..self.slots.end.div_ceil(64)
    }

    /// The numbers of the words that have only the piece's slots.
    pub fn whole_words(&self) -> Range<usize> {
        self.slots.start.div_ceil(64)..self.slots.end / 64
    }

    /// Word number `word`, with the bits outside the piece cleared.
    #[inline(always)]
    pub fn clipped_word(&self, word: usize) -> u64 {
        let bits_under = |slot: usize| {
            let bits = slot.saturating_sub(64 * word).min(64);
            !u64::MAX.unbounded_shl(bits as u32)
        };
        self.words[word] & bits_under(self.slots.end) & !bits_under(self.slots.start)
    }

    /// The piece's terms in word number `word`, ascending.
    #[inline(always)]
    pub fn terms_in(&self, word: usize) -> impl Iterator<Item = u64> + use<> {
        let first_heap = self.first_heap + 128 * word as u64;
        ones(self.clipped_word(word)).map(move |bit| first_heap + 2 * bit as u64)
    }

    /// How many of the piece's terms have this parity.
    #[inline(always)]
    pub fn count(&self) -> u64 {
        let Range { start, end } = self.touched_words();
        let in_edge = |word: usize| u64::from(self.clipped_word(word).count_ones());
        match end - start {
            0 => 0,
            1 => in_edge(start),
            2.. => in_edge(start) + count_ones(&self.words[start + 1..end - 1]) + in_edge(end - 1),
        }
    }
}

impl WordPair {
    #[inline(always)]
    pub fn count(self) -> u64 {
        u64::from(self.even.count_ones() + self.odd.count_ones())
    }

    /// The terms, ascending.
    #[inline(always)]
    pub fn terms(self) -> impl Iterator<Item = u64> {
        ones(self.even | self.odd).flat_map(move |bit| {
            // The bit stands for two heaps. A range picks one or both of them without a branch.
            let even_heap = self.first_heap + 2 * bit as u64;
            let even_is_hot = !self.even >> bit & 1;
            let odd_is_cold = self.odd >> bit & 1;
            even_heap + even_is_hot..even_heap + 1 + odd_is_cold
        })
    }
}
