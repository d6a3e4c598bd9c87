//! The game's moves of one parity, by range: as a list, or as a bitmap where they are dense.
//!
//! Most games have few enough moves to list them all. The primes and denser sets have too many,
//! so only the lowest are listed, and higher ones are made when they are asked for.
//! Making them is dear, so the lowest are kept as *pages* of bits, as far as the memory goes.

use crate::Game;
use crate::base::bits::{Bitmap, heaps_of};
use crate::game::MoveListing;
use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

/// The numbers that a page spans. It has a bit for every second one.
const PAGE_SPAN: u64 = 1 << 21;
const WORD_SPAN: u64 = 2 * 64;
const PAGE_SLOTS: usize = PAGE_SPAN as usize / 2;
/// Moves are *dense* if there is one in this many numbers. A bitmap of them is then quicker than a list.
const DENSE_SPACING: u64 = 1024;
/// Fewer moves than this never count as dense.
const LEAST_DENSE_MOVES: usize = 64;

pub struct MovesOfParity<'a> {
    game: &'a Game,
    pub parity: usize,
    /// Ascending.
    listed: Vec<u64>,
    /// Whether there are moves of this parity from `unlisted_from` on, which are not listed.
    has_unlisted: bool,
    unlisted_from: u64,
    /// Each is made when it is first needed.
    pages: Vec<OnceLock<Bitmap>>,
}

/// Bit `i` is set only if `least + 2i` is a move.
pub struct MoveBitmap {
    pub least: u64,
    pub bitmap: Bitmap,
}

impl<'a> MovesOfParity<'a> {
    /// The even moves and the odd, for heaps under `end`. Each may keep `page_bytes` of pages.
    pub fn both(game: &'a Game, end: u64, page_bytes: u64) -> [Self; 2] {
        let MoveListing { mut listed, has_unlisted, unlisted_from } = game.listing(end);
        [0, 1].map(|parity| {
            let (listed, has_unlisted) =
                (std::mem::take(&mut listed[parity]), has_unlisted[parity]);
            let dense_end = match has_unlisted {
                true => end,
                false => end.min(DENSE_SPACING * listed.len() as u64),
            };
            let page_count = dense_end.div_ceil(PAGE_SPAN).min(page_bytes / page_size());
            let pages = (0..page_count).map(|_| OnceLock::new()).collect();
            Self { game, parity, listed, has_unlisted, unlisted_from, pages }
        })
    }

    /// The memory that they take at most. A vector that grew may have room for twice its items.
    pub fn bytes(&self) -> u64 {
        2 * size_of_val(&self.listed[..]) as u64 + self.pages.len() as u64 * page_size()
    }

    fn count_under(&self, amount: u64) -> usize {
        self.listed.partition_point(|&listed| listed < amount)
    }

    fn listed_within(&self, range: &Range<u64>) -> &[u64] {
        &self.listed[self.count_under(range.start)..self.count_under(range.end)]
    }

    fn has_unlisted_in(&self, range: &Range<u64>) -> bool {
        self.has_unlisted && range.end > self.unlisted_from
    }

    /// The least number from `amount` on that has the parity of these moves.
    fn round_up(&self, amount: u64) -> u64 {
        amount + (amount + self.parity as u64) % 2
    }

    /// The least move from `amount` on. Past the list, any number of the right parity may be a
    /// move, so the answer is then the least of those.
    pub fn least_from(&self, amount: u64) -> Option<u64> {
        let unlisted = self.has_unlisted.then_some(self.round_up(amount));
        self.listed.get(self.count_under(amount)).copied().or(unlisted)
    }

    /// The moves in a range, ascending.
    pub fn within(&self, range: Range<u64>) -> Cow<'_, [u64]> {
        if !self.has_unlisted_in(&range) {
            return Cow::Borrowed(self.listed_within(&range));
        }
        let MoveBitmap { least, bitmap } = self.bitmap(range.clone());
        let moves = heaps_of(bitmap.words().iter().copied(), least);
        moves.take_while(|&amount| amount < range.end).collect()
    }

    /// A bitmap with all the moves in a range, if they are dense. It may have a few higher ones.
    pub fn bitmap_if_dense(&self, range: &Range<u64>) -> Option<MoveBitmap> {
        if self.has_unlisted_in(range) {
            return Some(self.bitmap(range.clone()));
        }
        let listed = self.listed_within(range);
        let span = *listed.first()?..listed.last()? + 1;
        let is_dense = listed.len() >= LEAST_DENSE_MOVES
            && span.end - span.start <= DENSE_SPACING * listed.len() as u64;
        is_dense.then(|| self.bitmap(span))
    }

    fn bitmap(&self, range: Range<u64>) -> MoveBitmap {
        let least = self.round_up(range.start);
        let mut bitmap = Bitmap::zeroed(range.end.saturating_sub(least).div_ceil(2 * 64) as usize);
        let mut add = |part: &Bitmap, start: u64| {
            part.or_into(bitmap.words_mut(), (start / 2) as i64 - (least / 2) as i64);
        };
        for number in range.start / PAGE_SPAN..range.end.div_ceil(PAGE_SPAN) {
            let span = number * PAGE_SPAN..(number + 1) * PAGE_SPAN;
            if let Some(page) = self.pages.get(number as usize) {
                add(page.get_or_init(|| self.make_bits(span.clone())), span.start);
            } else {
                let start = span.start.max(range.start / WORD_SPAN * WORD_SPAN);
                add(
                    &self.make_bits(start..span.end.min(range.end.next_multiple_of(WORD_SPAN))),
                    start,
                );
            }
        }
        MoveBitmap { least, bitmap }
    }

    /// A bit for every second number of `range`, which is whole words.
    fn make_bits(&self, range: Range<u64>) -> Bitmap {
        if self.has_unlisted_in(&range) {
            let [even, odd] = self.game.move_bits(range);
            return if self.parity == 0 { even } else { odd };
        }
        let slots =
            self.listed_within(&range).iter().map(|amount| (amount - range.start) as usize / 2);
        Bitmap::of((range.end - range.start) as usize / 2, slots)
    }
}

/// With what the allocator may add.
fn page_size() -> u64 {
    Bitmap::bytes_for(PAGE_SLOTS) as u64 * 3 / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_bitmaps_have_the_moves_across_the_end_of_the_list_and_of_the_pages() {
        use crate::game::LISTED_PRIMES_END as LISTED_END;
        let game: Game = "primes".parse().unwrap();
        let paged_end = LISTED_END + PAGE_SPAN;
        let [_, odd] = MovesOfParity::both(&game, 1 << 40, paged_end / PAGE_SPAN * page_size());
        for middle in [PAGE_SPAN, LISTED_END, LISTED_END + 10_001, paged_end, paged_end + 10_001] {
            let range = middle - 5000..middle + 5000;
            let expected = game.moves(range.clone());
            assert_eq!(odd.within(range.clone()), expected);
            let MoveBitmap { least, bitmap } = odd.bitmap_if_dense(&range).unwrap();
            let found: Vec<u64> = heaps_of(bitmap.words().iter().copied(), least).collect();
            assert!(
                found.starts_with(&expected)
                    && game.moves(least..range.end + 128).starts_with(&found)
            );
        }
    }
}
