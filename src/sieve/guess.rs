//! Solves a chunk before the chunks just under it are solved, and mends it as they are.
//!
//! Each heap depends on all before it, but in many games a wrong idea of the near past does little
//! harm, and the harm dies out. So many threads can each work on a chunk at once:
//!
//! 1. **Guess.** Take the exact marks of the solved chunks. For each unsolved one take its latest
//!    [`Draft`], or else suppose it empty. Solve the chunk, and publish the result as a draft.
//! 2. **Mend.** When earlier drafts change, find the tiles that a move joins to a change, and work
//!    out their marks afresh. Solve a tile again only if its members may be wrong under the new
//!    marks. If it changes, the tiles that it reaches are suspect in turn.
//! 3. Once every earlier chunk is solved and the guess has taken their last drafts, it obeys the
//!    rule at every heap. The rule has one solution, so the draft is exact.
//!
//! A plane is *quiet* if it is nearly empty, and then keeps no marks: `chunk.rs` shows for each of its
//! tiles that every slot is hot, or else solves it. Any other plane is *busy*.
//!
//! A mark cannot be taken back, since several members may have left it. So the marks of a busy
//! plane are kept in three layers, each holding the one before:
//!
//! | layer | adds the marks from | is worked out afresh |
//! |---|---|---|
//! | `exact` | lower classes, and the chunks that were solved at the guess | never |
//! | `outer` | the drafts | where a draft has changed |
//! | the sieve's own | this chunk's earlier tiles | where `outer` lost a mark, or one of those tiles changed |
//!
//! **Invariant.** After [`Guess::new`] and after each [`Guess::mend`], the draft is what the sieve
//! would find if the drafts that it has taken were the truth.

use super::chunk::{ChunkSieve, QuietTile};
use super::draft::Draft;
use super::history::{EarlierChunks, History, Target};
use super::{PreparedGame, Route};
use crate::Result;
use crate::base::bits::simd::vectorized;
use crate::base::bits::{Plane, Stretch, TILE_SLOTS, TILE_WORDS, Tile};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// The earlier chunks as a guess sees them.
struct Supposed<'a> {
    solved: &'a dyn History,
    /// The heaps of the chunks that were unsolved at the guess.
    unsolved: Range<u64>,
    drafts: &'a BTreeMap<u64, Arc<Draft>>,
}

impl History for Supposed<'_> {
    fn stretch(&self, class: u32, parity: usize, slots: Range<u64>) -> Result<Stretch> {
        let heap = 2 * (slots.end - 1);
        if heap < self.unsolved.start {
            return self.solved.stretch(class, parity, slots);
        }
        let below = self.drafts.range(..=heap).next_back().map(|(_, draft)| draft);
        if let Some(draft) = below.filter(|draft| heap < draft.end()) {
            return Ok(Stretch {
                first_slot: draft.start / 2,
                plane: draft.planes[parity].clone(),
            });
        }
        // All the way from one draft to the next is supposed empty.
        let start = below.map_or(self.unsolved.start, |draft| draft.end());
        let end = self.drafts.range(heap..).next().map_or(self.unsolved.end, |(&start, _)| start);
        Ok(Stretch {
            first_slot: start / 2,
            plane: Plane::empty((end - start) as usize / 2).into(),
        })
    }
}

/// One class of one chunk that is solved on a supposition.
pub struct Guess {
    sieve: ChunkSieve,
    unsolved: Range<u64>,
    /// The earlier drafts that have been taken, by their first heaps.
    drafts: BTreeMap<u64, Arc<Draft>>,
    /// Both layers are empty for the quiet plane.
    exact: [Vec<u64>; 2],
    outer: [Vec<u64>; 2],
    draft: Arc<Draft>,
}

/// For each plane and tile, whether a move joins it to something that has changed.
struct Suspects {
    /// The slot of the first tile, counted from heap 0.
    first_slot: u64,
    tiles: [Vec<bool>; 2],
}

/// What changes in earlier drafts mean for each tile.
struct Doubts {
    /// The tiles that may have lost a mark, so that their last layer must be worked out afresh.
    stale: Suspects,
    /// The tiles to solve again.
    is_wrong: Vec<bool>,
    /// Whether a chunk that was supposed empty now has a draft.
    has_newcomers: bool,
}

impl Guess {
    /// Step 1. The chunks under `solved_under` must be in `history`, and `drafts` are of some of
    /// those from there to this one.
    pub fn new(
        mut sieve: ChunkSieve,
        game: &PreparedGame,
        history: &dyn History,
        solved_under: u64,
        drafts: Vec<Arc<Draft>>,
    ) -> Result<Self> {
        sieve.mark_from_under(game, history, solved_under)?;
        let exact = sieve.busy_marks();
        let unsolved = solved_under..sieve.start;
        let drafts = drafts.into_iter().map(|draft| (draft.start, draft)).collect();
        let supposed = Supposed { solved: history, unsolved: unsolved.clone(), drafts: &drafts };
        sieve.mark_from_under(game, &supposed, sieve.start)?;
        let outer = sieve.busy_marks();
        sieve.solve_tiles(game, &supposed)?;
        let draft =
            Arc::new(Draft::first(sieve.start, [0, 1].map(|parity| sieve.members.plane(parity))));
        Ok(Self { sieve, unsolved, drafts, exact, outer, draft })
    }

    pub fn draft(&self) -> &Arc<Draft> {
        &self.draft
    }

    /// Whether it has taken a draft of every chunk that was unsolved.
    pub fn has_every_draft(&self) -> bool {
        let covered: u64 = self.drafts.values().map(|draft| draft.end() - draft.start).sum();
        covered == self.unsolved.end - self.unsolved.start
    }

    /// Step 2, for `updates`: drafts of earlier chunks, oldest first. Gives the share of the tiles that
    /// were solved again.
    pub fn mend(
        &mut self,
        game: &PreparedGame,
        history: &dyn History,
        updates: Vec<Arc<Draft>>,
    ) -> Result<f64> {
        let (reached, newcomers) = self.take_drafts(game, updates);
        let doubts = self.update_outer_marks(game, history, reached, &newcomers)?;
        let solved_again = self.solve_wrong_tiles(game, history, doubts)?;
        Ok(solved_again as f64 / self.sieve.tiles() as f64)
    }

    /// Brings the `outer` layer up to date, in the tiles that changed drafts have `reached` and from
    /// the `newcomers`, whose drafts are the first of their chunks.
    fn update_outer_marks(
        &mut self,
        game: &PreparedGame,
        history: &dyn History,
        mut reached: Suspects,
        newcomers: &[Range<u64>],
    ) -> Result<Doubts> {
        let Self { sieve, unsolved, drafts, exact, outer, .. } = self;
        let supposed = Supposed { solved: history, unsolved: unsolved.clone(), drafts };
        let earlier = EarlierChunks { game, history: &supposed, class: sieve.class };
        let has_newcomers = !newcomers.is_empty();
        let mut stale = Suspects::none(sieve);
        let mut is_wrong = vec![false; sieve.tiles()];
        for (parity, suspect) in reached.tiles.iter_mut().enumerate() {
            if sieve.quiet == Some(parity) {
                stale.tiles[parity] = std::mem::take(suspect);
                continue;
            }
            // A first draft replaces one that was supposed empty, so it only adds marks.
            for heaps in newcomers.iter().rev() {
                let target =
                    Target { marks: &mut outer[parity], parity, first_slot: sieve.start / 2 };
                earlier.mark(target, heaps.start / 2..heaps.end / 2)?;
            }
            for run in runs(suspect) {
                let mut fresh = exact[parity][words(&run)].to_vec();
                let first_slot = sieve.start / 2 + (run.start * TILE_SLOTS) as u64;
                earlier.mark(
                    Target { marks: &mut fresh, parity, first_slot },
                    unsolved.start / 2..unsolved.end / 2,
                )?;
                for (tile, fresh) in run.zip(fresh.as_chunks().0) {
                    let old = &mut outer[parity].as_chunks_mut().0[tile];
                    stale.tiles[parity][tile] = lacks_any(fresh, old);
                    *old = *fresh;
                }
            }
            for (tile, marks) in outer[parity].as_chunks().0.iter().enumerate() {
                // The marks of a stale tile are about to be worked out afresh.
                if (has_newcomers || suspect[tile]) && !stale.tiles[parity][tile] {
                    let marks_a_member = sieve.add_marks(parity, tile, marks);
                    is_wrong[tile] |= marks_a_member;
                }
            }
        }
        Ok(Doubts { stale, is_wrong, has_newcomers })
    }

    /// Goes up through the tiles, solves again those that may be wrong, and publishes the draft. Gives
    /// their number.
    fn solve_wrong_tiles(
        &mut self,
        game: &PreparedGame,
        history: &dyn History,
        Doubts { mut stale, mut is_wrong, has_newcomers }: Doubts,
    ) -> Result<usize> {
        let Self { sieve, unsolved, drafts, outer, draft, .. } = self;
        let supposed = Supposed { solved: history, unsolved: unsolved.clone(), drafts };
        let earlier = EarlierChunks { game, history: &supposed, class: sieve.class };
        let version = draft.version + 1;
        let mut changed_in = draft.changed_in.clone();
        for tile in 0..sieve.tiles() {
            game.require_uncancelled()?;
            for (parity, outer) in outer.iter().enumerate() {
                let is_stale = stale.tiles[parity][tile];
                is_wrong[tile] |= match sieve.quiet == Some(parity) {
                    false => is_stale && refresh_marks(sieve, game, parity, tile, outer),
                    true if is_wrong[tile] => true,
                    true => match sieve.quiet_tiles[tile] {
                        // Only this tile and the one before made it all hot, and neither has changed.
                        QuietTile::FilledNearby => false,
                        // A newcomer only adds marks, which cannot open a full tile.
                        QuietTile::FilledFromAfar => {
                            is_stale && !sieve.try_filling_quiet_tile(&earlier, tile)?
                        }
                        // It had open slots, so any change in its marks may change its members.
                        QuietTile::Solved => is_stale || has_newcomers,
                    },
                };
            }
            if !is_wrong[tile] {
                continue;
            }
            let has_changed = sieve.solve_tile_again(&earlier, tile)?;
            for parity in (0..2).filter(|&parity| has_changed[parity]) {
                changed_in[parity][tile] = version;
                stale.add(game, parity, sieve.start, &(tile..tile + 1));
                // The moves shorter than a tile, whose marks are in no layer, reach the next tile.
                if let Some(next) = is_wrong.get_mut(tile + 1) {
                    *next = true;
                }
            }
        }
        game.require_uncancelled()?;
        self.publish(version, changed_in);
        Ok(is_wrong.into_iter().filter(|&is_wrong| is_wrong).count())
    }

    /// Keeps the `updates`. Gives the tiles that their changes reach, and the heaps of those that are the
    /// first to be taken of their chunks, ascending.
    fn take_drafts(
        &mut self,
        game: &PreparedGame,
        updates: Vec<Arc<Draft>>,
    ) -> (Suspects, Vec<Range<u64>>) {
        let mut suspects = Suspects::none(&self.sieve);
        let mut newcomers: Vec<Range<u64>> = Vec::new();
        let latest: BTreeMap<u64, Arc<Draft>> =
            updates.into_iter().map(|draft| (draft.start, draft)).collect();
        for (start, draft) in latest {
            debug_assert!(self.unsolved.start <= start && draft.end() <= self.unsolved.end);
            let Some(old) = self.drafts.insert(start, draft.clone()) else {
                let joined = newcomers.pop_if(|last| last.end == start);
                newcomers.push(joined.map_or(start, |last| last.start)..draft.end());
                continue;
            };
            debug_assert!(old.version <= draft.version);
            for (parity, changed_in) in draft.changed_in.iter().enumerate() {
                let changed: Vec<bool> =
                    changed_in.iter().map(|&version| version > old.version).collect();
                runs(&changed).for_each(|tiles| suspects.add(game, parity, start, &tiles));
            }
        }
        (suspects, newcomers)
    }

    /// Makes a new draft, if any tile changed in `version`.
    fn publish(&mut self, version: u32, changed_in: [Vec<u32>; 2]) {
        let has_changed = changed_in.each_ref().map(|tiles| tiles.contains(&version));
        if has_changed.contains(&true) {
            let planes = [0, 1].map(|parity| match has_changed[parity] {
                true => Arc::new(self.sieve.members.plane(parity)),
                false => self.draft.planes[parity].clone(),
            });
            self.draft = Arc::new(Draft { start: self.sieve.start, planes, version, changed_in });
        }
    }
}

/// Works out the last layer of a busy tile's marks afresh, and tells whether its members may be
/// wrong under them: one is marked now, or a slot has lost its mark.
fn refresh_marks(
    sieve: &mut ChunkSieve,
    game: &PreparedGame,
    parity: usize,
    tile: usize,
    outer: &[u64],
) -> bool {
    let mut fresh: Tile = outer.as_chunks().0[tile];
    sieve.members.mark(game, &mut fresh, parity, 0..tile);
    let old = &mut sieve.marks[parity].as_chunks_mut().0[tile];
    let may_be_wrong =
        lacks_any(&fresh, old) || shares_any(&fresh, sieve.members.tile(parity, tile));
    *old = fresh;
    may_be_wrong
}

impl Suspects {
    fn none(sieve: &ChunkSieve) -> Self {
        Self { first_slot: sieve.start / 2, tiles: [0, 1].map(|_| vec![false; sieve.tiles()]) }
    }

    /// Adds the tiles that have a move to `tiles`, in the plane `source` of the chunk from heap `start`.
    fn add(&mut self, game: &PreparedGame, source: usize, start: u64, tiles: &Range<usize>) {
        for (target, suspects) in self.tiles.iter_mut().enumerate() {
            let route = Route::new(target, source);
            // A move spans `half` slots, and `borrow` more. So the changed slots mark those from
            // `first + half` to `last + half`, counted from our first.
            let origin = (start / 2 + route.borrow) as i64 - self.first_slot as i64;
            let first = origin + (tiles.start * TILE_SLOTS) as i64;
            let last = origin + (tiles.end * TILE_SLOTS) as i64 - 1;
            let slots = (suspects.len() * TILE_SLOTS) as i64;
            for &half in game
                .moves
                .listed(route.move_parity, (-last).max(0) as u64..(slots - first).max(0) as u64)
            {
                let reached = [(first + half as i64).max(0), (last + half as i64).min(slots - 1)];
                let [first_tile, last_tile] = reached.map(|slot| slot as usize / TILE_SLOTS);
                suspects[first_tile..=last_tile].fill(true);
            }
        }
    }
}

/// The longest ranges of places that are true.
fn runs(flags: &[bool]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    flags.chunk_by(|a, b| a == b).filter_map(move |run| {
        end += run.len();
        run[0].then_some(end - run.len()..end)
    })
}

fn words(tiles: &Range<usize>) -> Range<usize> {
    tiles.start * TILE_WORDS..tiles.end * TILE_WORDS
}

/// Whether `tile` lacks a bit that `other` has.
fn lacks_any(tile: &Tile, other: &Tile) -> bool {
    vectorized!(
        tile.iter().zip(other).fold(0, |lacking, (word, other)| lacking | !word & other) != 0
    )
}

fn shares_any(tile: &Tile, other: &Tile) -> bool {
    vectorized!(tile.iter().zip(other).fold(0, |shared, (word, other)| shared | word & other) != 0)
}
