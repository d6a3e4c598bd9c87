//! The moves as the planes need them: split by parity, halved, and read by range.
//!
//! The moves 1, 2, 3, 5, 8 are the even halves 1, 4 and the odd halves 0, 1, 2. Most games have few
//! enough moves to list, and where those are dense they are kept as a bitmap too. The primes and
//! denser sets are too many, so past the end of the list they are made a page at a time, as bitmaps
//! alone. Every chunk may need every page, so the first pages that fit in memory stay, and the rest
//! take turns.

use super::tuning::{BITMAP_MOVES, BITMAP_SLOTS, MOVE_PAGE};
use crate::Game;
use crate::base::bits::simd::vectorized;
use crate::base::bits::{Bitmap, count_ones, ones};
use crate::game::MoveListing;
use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

/// The halves in a page.
const PAGE_HALVES: u64 = MOVE_PAGE / 2;
/// A page's bitmap of one parity, as the allocator rounds it up.
const PAGE_BYTES: u64 = PAGE_HALVES / 8 * 5 / 4;
/// How many of the pages that do not stay are kept for a while.
const PASSING_PAGES: usize = 8;

pub struct MoveTable {
    listed: [Listed; 2],
    pages: Option<Pages>,
}

/// The halves of one parity.
struct Listed {
    halves: Vec<u64>,
    /// A bit for each half under `dense_end`.
    bitmap: Bitmap,
    dense_end: u64,
}

/// The halves that are too many to list.
struct Pages {
    game: Game,
    /// Which parities have such halves, and the least that they may be.
    parities: [bool; 2],
    first_half: u64,
    /// By their numbers, from 0.
    staying: Vec<OnceLock<Arc<Page>>>,
    passing: Mutex<VecDeque<(u64, Arc<Page>)>>,
}

/// For each parity that is paged, its halves as a bitmap, and their number.
type Page = [Option<(Bitmap, usize)>; 2];

/// Some halves of one parity that lie together. It has a list, a bitmap or both.
pub struct MoveRun<'a> {
    /// Every half of the run lies here.
    pub extent: Range<u64>,
    /// How many there are; for a page, roughly.
    pub count: usize,
    list: Option<&'a [u64]>,
    /// A bitmap that may have other moves too, and the half of its bit 0.
    pub bitmap: Option<(&'a Bitmap, u64)>,
}

impl MoveRun<'_> {
    /// The halves, ascending. A page may give a few more, just outside the extent.
    pub fn halves(&self) -> Cow<'_, [u64]> {
        if let Some(list) = self.list {
            return Cow::Borrowed(list);
        }
        let (bitmap, origin) = self.bitmap.expect("a run without a list has a bitmap");
        let mut halves = Vec::with_capacity(self.count + self.count / 8);
        for at in (self.extent.start - origin) / 64..(self.extent.end - origin).div_ceil(64) {
            halves
                .extend(ones(bitmap.words()[at as usize]).map(|bit| origin + 64 * at + bit as u64));
        }
        Cow::Owned(halves)
    }

    pub fn is_listed(&self) -> bool {
        self.list.is_some()
    }
}

impl MoveTable {
    /// The moves under `end`. Pages may take up to `memory` bytes.
    pub fn new(game: &Game, end: u64, memory: u64) -> Self {
        let MoveListing { listed, has_unlisted, unlisted_from } = game.listing(end);
        debug_assert!(unlisted_from.is_multiple_of(MOVE_PAGE));
        let pages = has_unlisted.contains(&true).then(|| {
            let staying = (memory / page_bytes(has_unlisted)).min(end / MOVE_PAGE + 1);
            Pages {
                game: game.clone(),
                parities: has_unlisted,
                first_half: unlisted_from / 2,
                staying: vec![OnceLock::new(); staying as usize],
                passing: Mutex::default(),
            }
        });
        let halves = |moves: Vec<u64>| moves.into_iter().map(|amount| amount / 2).collect();
        Self { listed: listed.map(halves).map(Listed::new), pages }
    }

    pub fn has_pages(&self) -> bool {
        self.pages.is_some()
    }

    pub fn bytes(&self) -> u64 {
        let listed =
            self.listed.iter().map(|listed| 8 * listed.halves.len() as u64 + listed.dense_end / 8);
        let paged = |pages: &Pages| {
            (pages.staying.len() + PASSING_PAGES) as u64 * page_bytes(pages.parities)
        };
        listed.sum::<u64>() + self.pages.as_ref().map_or(0, paged)
    }

    fn pages(&self, parity: usize) -> Option<&Pages> {
        self.pages.as_ref().filter(|pages| pages.parities[parity])
    }

    /// The least half that is at least `from`, or `None` if there is none. Among the paged moves it
    /// answers `from` itself, which may be too low but spares making a page.
    #[inline]
    pub fn first_half_from(&self, parity: usize, from: u64) -> Option<u64> {
        let listed = &self.listed[parity].halves;
        listed
            .get(listed.partition_point(|&half| half < from))
            .copied()
            .or(self.pages(parity).map(|_| from))
    }

    /// The halves in `range`, ascending, without those that are paged.
    #[inline]
    pub fn listed(&self, parity: usize, range: Range<u64>) -> &[u64] {
        let halves = &self.listed[parity].halves;
        let halves = &halves[halves.partition_point(|&half| half < range.start)..];
        &halves[..halves.partition_point(|&half| half < range.end)]
    }

    /// Calls `visit` with runs that hold all the halves in `range`, lowest first.
    #[inline]
    pub fn for_each_run(&self, parity: usize, range: Range<u64>, mut visit: impl FnMut(&MoveRun)) {
        let Listed { bitmap, dense_end, .. } = &self.listed[parity];
        let listed = self.listed(parity, range.clone());
        let (dense, sparse) = listed.split_at(listed.partition_point(|half| half < dense_end));
        for (list, bitmap) in [(dense, Some((bitmap, 0))), (sparse, None)] {
            if let (Some(&first), Some(&last)) = (list.first(), list.last()) {
                visit(&MoveRun {
                    extent: first..last + 1,
                    count: list.len(),
                    list: Some(list),
                    bitmap,
                });
            }
        }
        let Some(pages) = self.pages(parity) else { return };
        for number in
            range.start.max(pages.first_half) / PAGE_HALVES..range.end.div_ceil(PAGE_HALVES)
        {
            let origin = number * PAGE_HALVES;
            let extent = range.start.max(origin)..range.end.min(origin + PAGE_HALVES);
            if extent.is_empty() {
                continue;
            }
            if let Some((bitmap, in_page @ 1..)) = &pages.get(number)[parity] {
                let count =
                    (*in_page as u64 * (extent.end - extent.start)).div_ceil(PAGE_HALVES) as usize;
                visit(&MoveRun { extent, count, list: None, bitmap: Some((bitmap, origin)) });
            }
        }
    }
}

fn page_bytes(parities: [bool; 2]) -> u64 {
    PAGE_BYTES * parities.map(u64::from).iter().sum::<u64>()
}

impl Listed {
    fn new(halves: Vec<u64>) -> Self {
        let is_dense = |&count: &usize| halves[count - 1] < BITMAP_SLOTS * count as u64;
        let dense = &halves[..(BITMAP_MOVES..=halves.len()).rfind(is_dense).unwrap_or(0)];
        let dense_end = dense.last().map_or(0, |last| last + 1);
        let bitmap = Bitmap::of(dense_end as usize, dense.iter().map(|&half| half as usize));
        Self { halves, bitmap, dense_end }
    }
}

impl Pages {
    fn get(&self, number: u64) -> Arc<Page> {
        if let Some(page) = self.staying.get(number as usize) {
            return page.get_or_init(|| self.make(number)).clone();
        }
        let passing = || self.passing.lock().expect("no thread panics");
        if let Some((_, page)) = passing().iter().find(|(other, _)| *other == number) {
            return page.clone();
        }
        let page = self.make(number);
        let mut passing = passing();
        passing.push_front((number, page.clone()));
        passing.truncate(PASSING_PAGES);
        page
    }

    fn make(&self, number: u64) -> Arc<Page> {
        let [even, odd] = self.game.move_bits(number * MOVE_PAGE..(number + 1) * MOVE_PAGE);
        let counted = |bitmap: Bitmap, parity: usize| {
            let count = vectorized!(count_ones(bitmap.words())) as usize;
            self.parities[parity].then_some((bitmap, count))
        };
        Arc::new([counted(even, 0), counted(odd, 1)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_continue_the_list() {
        use crate::game::{LISTED_DENSE_END, LISTED_PRIMES_END};
        for (name, memory) in [
            ("primes", 0),
            ("primes-1", 1 << 30),
            ("primes+1", 5 * PAGE_BYTES),
            ("primes|powers:2|squares", 0),
            ("all-but:primes", 0),
            ("4n+1", 1 << 30),
        ] {
            let game: Game = name.parse().unwrap();
            let table = MoveTable::new(&game, 1 << 30, memory);
            assert!(table.has_pages());
            for edge in [LISTED_DENSE_END, LISTED_PRIMES_END, LISTED_PRIMES_END + MOVE_PAGE] {
                let range = edge / 2 - 1024..edge / 2 + 1024;
                for parity in 0..2 {
                    let moves = game.moves(2 * range.start..2 * range.end).into_iter();
                    let expected: Vec<u64> =
                        moves.filter(|m| m % 2 == parity as u64).map(|m| m / 2).collect();
                    let mut halves: Vec<u64> = Vec::new();
                    table.for_each_run(parity, range.clone(), |run| {
                        halves.extend(run.halves().iter())
                    });
                    assert_eq!(halves, expected, "{name}");
                    let first = table.first_half_from(parity, range.start);
                    assert!(expected.is_empty() || first.is_some_and(|half| half <= expected[0]));
                }
            }
        }
    }
}
