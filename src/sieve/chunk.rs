//! Solves one class of one chunk, tile after tile.
//!
//! **Halving.** Before a tile is solved it needs the marks of the chunk's earlier tiles. On reaching
//! tile `n`, with `l` the largest power of two that divides `n`, the `l` tiles before it mark the
//! `l` tiles from it on. So at tile 4 the tiles 0 to 3 mark 4 to 7, and at tile 6 the tiles 4 and 5
//! mark 6 and 7. Each pair of tiles meets in exactly one such step, and most pairs meet in long
//! steps, where a convolution pays.
//!
//! **The quiet plane.** In many games one plane is nearly empty, and a few short moves make nearly
//! all of it hot. Such a plane takes no marks ahead of time. Instead:
//!
//! 1. Solve the tile of the other, *busy*, plane as if the quiet one had no member there.
//! 2. Mark the quiet tile, nearest moves first, until no slot is open. That proves step 1 right: the
//!    first member of the quiet tile would depend only on lower heaps, so nothing would mark it.
//! 3. If a slot stays open, solve the tile again with both planes.
//!
//! | invariant | |
//! |---|---|
//! | `marks` of a busy plane | hold the lower classes, and the sums from all members under `marked_under` |
//! | `marks` of the quiet plane | hold the lower classes alone, and are empty for class 0 |
//! | `members` | are zero in the tile in hand, and later tiles are never read |

use super::PreparedGame;
use super::draft::Draft;
use super::history::{EarlierChunks, History, Target};
use super::members::Members;
use crate::Result;
use crate::base::bits::simd::vectorized;
use crate::base::bits::{TILE_HEAPS, TILE_SLOTS, TILE_WORDS, Tile, is_full};
use std::ops::Range;

/// One class of one chunk, before it is solved.
pub struct ChunkSieve {
    pub(super) class: u32,
    /// The chunk's first heap.
    pub(super) start: u64,
    pub(super) marks: [Vec<u64>; 2],
    /// The parity of the quiet plane, if there is one.
    pub(super) quiet: Option<usize>,
    /// What each solved tile of that plane rests on.
    pub(super) quiet_tiles: Vec<QuietTile>,
    /// The members under this heap have left their marks.
    marked_under: u64,
    pub(super) members: Members,
}

/// What a tile of the quiet plane rests on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum QuietTile {
    /// It has no member, by the near moves to the busy plane of this tile and the one before.
    FilledNearby,
    /// It has no member, but longer moves were needed to show that.
    FilledFromAfar,
    /// It was solved together with the busy plane.
    Solved,
}

impl ChunkSieve {
    /// A sieve for the chunk of `heaps`, in which the slots set in `taken` belong to lower classes. A
    /// wrong choice of the `quiet` plane only costs time.
    pub fn new(
        class: u32,
        heaps: &Range<u64>,
        taken: Option<&[Vec<u64>; 2]>,
        quiet: Option<usize>,
    ) -> Self {
        debug_assert!((heaps.start | heaps.end).is_multiple_of(TILE_HEAPS));
        let (start, words) = (heaps.start, (heaps.end - heaps.start) as usize / 128);
        let unmarked = |parity| vec![0; if quiet == Some(parity) { 0 } else { words }];
        let marks = taken.cloned().unwrap_or_else(|| [0, 1].map(unmarked));
        let quiet_tiles = vec![QuietTile::Solved; words / TILE_WORDS];
        Self {
            class,
            start,
            marks,
            quiet,
            quiet_tiles,
            marked_under: 0,
            members: Members::new(words),
        }
    }

    /// The heap under which all members have left their marks.
    pub fn marked_under(&self) -> u64 {
        self.marked_under
    }

    /// Takes the marks of the members under `heap`, the start of a chunk. Any thread can do this
    /// ahead of time, while the chunks in between are still being solved.
    pub fn mark_from_under(
        &mut self,
        game: &PreparedGame,
        history: &dyn History,
        heap: u64,
    ) -> Result<()> {
        debug_assert!(self.marked_under <= heap && heap <= self.start);
        let earlier = EarlierChunks { game, history, class: self.class };
        for (parity, marks) in self.marks.iter_mut().enumerate() {
            if self.quiet != Some(parity) {
                let target = Target { marks, parity, first_slot: self.start / 2 };
                earlier.mark(target, self.marked_under / 2..heap / 2)?;
            }
        }
        self.marked_under = heap;
        Ok(())
    }

    /// The members of the class in this chunk, as a draft that is exact. All earlier chunks must be
    /// in `history`.
    pub fn solve(mut self, game: &PreparedGame, history: &dyn History) -> Result<Draft> {
        self.mark_from_under(game, history, self.start)?;
        self.solve_tiles(game, history)?;
        Ok(Draft::first(self.start, self.members.into_planes()))
    }

    pub(super) fn solve_tiles(&mut self, game: &PreparedGame, history: &dyn History) -> Result<()> {
        debug_assert_eq!(self.marked_under, self.start);
        let earlier = EarlierChunks { game, history, class: self.class };
        for tile in 0..self.tiles() {
            self.mark_by_halving(game, tile);
            self.solve_tile(&earlier, tile, None)?;
            // A cancelled cross step returns early, so what follows it may be wrong.
            game.require_uncancelled()?;
        }
        Ok(())
    }

    pub(super) fn tiles(&self) -> usize {
        self.quiet_tiles.len()
    }

    /// A copy of the marks, without those of the quiet plane.
    pub(super) fn busy_marks(&self) -> [Vec<u64>; 2] {
        [0, 1].map(
            |parity| {
                if self.quiet == Some(parity) { Vec::new() } else { self.marks[parity].clone() }
            },
        )
    }

    /// Adds `more` to the marks of a solved tile, and tells whether one falls on a member.
    pub(super) fn add_marks(&mut self, parity: usize, tile: usize, more: &Tile) -> bool {
        let marks: &mut Tile = &mut self.marks[parity].as_chunks_mut().0[tile];
        let members = self.members.tile(parity, tile);
        vectorized!({
            let mut marked_members = 0;
            for ((word, more), members) in marks.iter_mut().zip(more).zip(members) {
                *word |= more;
                marked_members |= more & members;
            }
            marked_members != 0
        })
    }

    /// The step of the halving order that is due on reaching `tile`.
    fn mark_by_halving(&mut self, game: &PreparedGame, tile: usize) {
        if tile == 0 {
            return;
        }
        let length = 1 << tile.trailing_zeros();
        let upper_half = tile * TILE_WORDS..self.tiles().min(tile + length) * TILE_WORDS;
        for parity in (0..2).filter(|&parity| self.quiet != Some(parity)) {
            self.members.mark(
                game,
                &mut self.marks[parity][upper_half.clone()],
                parity,
                tile - length..tile,
            );
        }
    }

    /// Tells for each plane whether the tile has changed.
    pub(super) fn solve_tile_again(
        &mut self,
        earlier: &EarlierChunks,
        tile: usize,
    ) -> Result<[bool; 2]> {
        let before = [*self.members.tile(0, tile), *self.members.tile(1, tile)];
        (0..2).for_each(|parity| self.members.clear_tile(parity, tile));
        self.solve_tile(earlier, tile, Some(&before))?;
        Ok([0, 1].map(|parity| *self.members.tile(parity, tile) != before[parity]))
    }

    /// Solves a tile whose busy planes have the marks of every move that is at least a tile long. A
    /// `hint` of what its members may be only saves time.
    fn solve_tile(
        &mut self,
        earlier: &EarlierChunks,
        tile: usize,
        hint: Option<&[Tile; 2]>,
    ) -> Result<()> {
        let game = earlier.game;
        let Some(quiet) = self.quiet else {
            let marks = self.marks.each_ref().map(|marks| Some(&marks.as_chunks().0[tile]));
            self.members.solve_tile(game, tile, marks, hint);
            return Ok(());
        };
        let busy = 1 - quiet;
        let mut marks = [None; 2];
        // Members come in bursts, so just after one it is not worth supposing that there is none.
        if tile == 0 || self.members.count(quiet, tile - 1) == 0 {
            marks[busy] = Some(&self.marks[busy].as_chunks().0[tile]);
            self.members.solve_tile(game, tile, marks, hint);
            if self.try_filling_quiet_tile(earlier, tile)? {
                return Ok(());
            }
            self.members.clear_tile(busy, tile);
        }
        let mut quiet_marks = self.taken_of_quiet_tile(tile);
        self.mark_from_afar(earlier, &mut quiet_marks, quiet, tile)?;
        let mut marks = [Some(&quiet_marks); 2];
        marks[busy] = Some(&self.marks[busy].as_chunks().0[tile]);
        self.members.solve_tile(game, tile, marks, hint);
        self.quiet_tiles[tile] = QuietTile::Solved;
        Ok(())
    }

    /// The slots of a tile of the quiet plane that lower classes have.
    fn taken_of_quiet_tile(&self, tile: usize) -> Tile {
        let marks = &self.marks[self.quiet.expect("there is a quiet plane")];
        marks.as_chunks().0.get(tile).copied().unwrap_or([0; TILE_WORDS])
    }

    /// Step 2 for the quiet plane: whether every slot of its tile is marked, with the busy tile as it is.
    /// Notes in `quiet_tiles` which moves that took.
    pub(super) fn try_filling_quiet_tile(
        &mut self,
        earlier: &EarlierChunks,
        tile: usize,
    ) -> Result<bool> {
        let quiet = self.quiet.expect("there is a quiet plane");
        let mut marks = self.taken_of_quiet_tile(tile);
        self.members.mark_nearby(earlier.game, &mut marks, quiet, tile);
        self.quiet_tiles[tile] = QuietTile::FilledNearby;
        if !vectorized!(is_full(&marks)) {
            self.mark_from_afar(earlier, &mut marks, quiet, tile)?;
            self.quiet_tiles[tile] = QuietTile::FilledFromAfar;
        }
        Ok(vectorized!(is_full(&marks)))
    }

    /// Gives one tile the marks of all but the near moves within the chunk, until it is full.
    fn mark_from_afar(
        &self,
        earlier: &EarlierChunks,
        marks: &mut Tile,
        parity: usize,
        tile: usize,
    ) -> Result<()> {
        self.members.mark(earlier.game, marks, parity, 0..tile);
        let first_slot = self.start / 2 + (tile * TILE_SLOTS) as u64;
        earlier.mark(Target { marks, parity, first_slot }, 0..self.start / 2)
    }
}
