//! The members of one class in the chunk that is being solved.

use super::cross::{Crossing, SourceSlots};
use super::{PreparedGame, Route};
use crate::base::bits::simd::vectorized;
use crate::base::bits::{Bitmap, Plane, TILE_SLOTS, TILE_WORDS, Tile, count_ones, is_full};
use std::ops::Range;

/// Words in a page of memory.
const PAGE_WORDS: usize = 512;

/// Both planes, and the number of members in each of their tiles.
pub struct Members {
    planes: [Bitmap; 2],
    counts: [Vec<u16>; 2],
}

impl Members {
    pub fn new(words: usize) -> Self {
        let mut planes = [0, 1].map(|_| Bitmap::zeroed(words));
        // The system hands out a page when it is first written. Doing that now keeps the cost out
        // of solving, for which later chunks wait.
        for word in
            planes.iter_mut().flat_map(|plane| plane.words_mut().iter_mut().step_by(PAGE_WORDS))
        {
            *word = std::hint::black_box(0);
        }
        Self { planes, counts: [0, 1].map(|_| vec![0; words / TILE_WORDS]) }
    }

    pub fn tile(&self, parity: usize, tile: usize) -> &Tile {
        self.planes[parity].tile(tile)
    }

    pub fn count(&self, parity: usize, tile: usize) -> u16 {
        self.counts[parity][tile]
    }

    /// Marks the plane of `parity` from the members of `tiles`, by the moves that are at least a
    /// tile long. `marks` starts where `tiles` end.
    pub fn mark(&self, game: &PreparedGame, marks: &mut [u64], parity: usize, tiles: Range<usize>) {
        for source in [1 - parity, parity] {
            let crossing = Crossing {
                route: Route::new(parity, source),
                distance: (tiles.end * TILE_SLOTS) as u64,
                shortest: TILE_SLOTS as u64,
            };
            let (bitmap, counts) = (&self.planes[source], &self.counts[source][..]);
            crossing.mark(game, marks, SourceSlots::Tiles { bitmap, counts, tiles: tiles.clone() });
        }
    }

    /// Marks a tile of the plane of `parity` from the other plane, by the near moves.
    pub fn mark_nearby(&self, game: &PreparedGame, marks: &mut Tile, parity: usize, tile: usize) {
        vectorized!(simd => game.near.mark_across(simd, marks, parity, &self.planes[1 - parity], tile));
    }

    /// Finds the members of a tile, given the marks of its long moves. A plane without `marks` is
    /// taken to have no member there. A `hint` of what they may be only saves time.
    pub fn solve_tile(
        &mut self,
        game: &PreparedGame,
        tile: usize,
        marks: [Option<&Tile>; 2],
        hint: Option<&[Tile; 2]>,
    ) {
        debug_assert!(self.planes.iter().all(|plane| *plane.tile(tile) == [0; TILE_WORDS]));
        let marks = vectorized!(marks.map(|marks| marks.filter(|marks| !is_full(*marks))));
        if marks.iter().all(Option::is_none) {
            return;
        }
        let counts_before =
            tile.checked_sub(1).map(|before| [0, 1].map(|parity| self.counts[parity][before]));
        let in_reach = counts_before.unwrap_or_default().map(|count| count > 0);
        let is_open = marks.map(|marks| marks.is_some());
        if game.push.is_quicker(is_open, counts_before) {
            game.push.solve_tile(&mut self.planes, tile, marks, in_reach);
        } else {
            vectorized!(simd => game.near.solve_tile(simd, &mut self.planes, tile, marks, in_reach, hint));
        }
        for parity in (0..2).filter(|&parity| is_open[parity]) {
            self.counts[parity][tile] =
                vectorized!(count_ones(self.planes[parity].tile(tile))) as u16;
        }
    }

    pub fn clear_tile(&mut self, parity: usize, tile: usize) {
        if std::mem::take(&mut self.counts[parity][tile]) > 0 {
            self.planes[parity].words_mut()[tile * TILE_WORDS..][..TILE_WORDS].fill(0);
        }
    }

    /// A copy of one plane as it is now.
    pub fn plane(&self, parity: usize) -> Plane {
        Plane::copied(&self.planes[parity], &self.counts[parity])
    }

    pub fn into_planes(self) -> [Plane; 2] {
        let Self { planes: [even, odd], counts: [even_counts, odd_counts] } = self;
        [Plane::counted(even, even_counts), Plane::counted(odd, odd_counts)].map(Plane::compact)
    }
}
