//! The sieve: it finds the heaps of one nim class in one chunk. It knows no files and starts no
//! threads, though many threads may use it at once.
//!
//! A heap is hot if it is a cold heap plus a move. So the sieve keeps a bitmap of *marks*, sets the
//! bit of each such sum, and takes the heaps that stay *open* as cold. Class `v`, the heaps of
//! nim-value `v`, is the same sieve with the heaps of lower classes marked from the start; the
//! code says *cold* or *member* for the heaps of whichever class is in hand.
//!
//! The marks of a heap come from ever nearer places, each with a file:
//!
//! | the members lie | file | method |
//! |---|---|---|
//! | in earlier chunks | `history.rs` | a cross step from each chunk that a move reaches |
//! | in earlier tiles of the chunk | `chunk.rs` | cross steps in Eppstein's halving order |
//! | within a tile's length | `near.rs`, `leaf.rs` | shifted copies, and a fixed point |
//! | the same, with many moves and few members | `push.rs` | a copy of the moves for each member |
//! | in the same word | `word.rs` | a fixed point, or member by member |
//!
//! A *cross step* (`cross.rs`) marks one range of slots from a solved one, by `shift.rs`,
//! `scatter.rs` or `convolve.rs`. `guess.rs` lets a chunk be solved before those just under it are.
//! `docs/algorithms.md` has the proofs.

mod chunk;
mod convolve;
mod cross;
mod draft;
mod guess;
mod history;
mod leaf;
mod members;
mod moves;
mod near;
mod push;
mod scatter;
mod shift;
#[cfg(test)]
mod tests;
mod tuning;
mod word;

pub use chunk::ChunkSieve;
pub use convolve::release_buffers;
pub use draft::Draft;
pub use guess::Guess;
pub use history::History;
#[cfg(test)]
pub use tuning::MOVE_PAGE;

use crate::game::Wheel;
use crate::{Cause, Error, Game, Result};
use moves::MoveTable;
use near::NearMoves;
use push::PushedMoves;
use std::sync::atomic::{AtomicBool, Ordering};

/// The cross step: how solved heaps mark those that have a move to them. All give the same result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Engine {
    /// The step of least estimated cost, chosen for each band of moves.
    #[default]
    Auto,
    /// OR a shifted copy of the cold heaps for each move.
    Shift,
    /// Mark each cold heap plus each move, or OR a copy of the moves for each cold heap.
    Scatter,
    /// Exact convolution of the two sets by FFT.
    Convolve,
}

/// A game's moves, arranged for the sieve. Every [`ChunkSieve`] of a run shares one.
pub struct PreparedGame {
    moves: MoveTable,
    near: NearMoves,
    push: PushedMoves,
    wheel: Option<Wheel>,
    engine: Engine,
    cancelled: AtomicBool,
}

impl PreparedGame {
    /// For the heaps under `end`, with `memory` bytes for moves that are made on demand.
    pub fn new(game: &Game, end: u64, engine: Engine, memory: u64) -> Self {
        let near = NearMoves::new(game);
        Self {
            moves: MoveTable::new(game, end, memory),
            push: PushedMoves::new(&near.offsets),
            near,
            wheel: game.wheel(),
            engine,
            cancelled: AtomicBool::new(false),
        }
    }

    /// Bytes of memory that the moves may take.
    pub fn bytes(&self) -> u64 {
        self.moves.bytes()
    }

    /// The halves of the even moves that are listed, ascending.
    pub fn even_halves(&self) -> &[u64] {
        self.moves.listed(0, 0..u64::MAX)
    }

    /// Whether a [`Guess`] may be made, and is worth trying.
    pub fn allows_guesses(&self) -> bool {
        let reaching = |parity| self.moves.listed(parity, 0..tuning::GUESS_REACH / 2).len();
        self.wheel.is_none()
            && !self.moves.has_pages()
            && reaching(0) + reaching(1) <= tuning::GUESS_MOVES
    }

    /// Makes every sieve of this game fail soon, with [`Cause::Cancelled`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Release);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Acquire)
    }

    fn require_uncancelled(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::of(Cause::Cancelled)) } else { Ok(()) }
    }
}

/// How moves lead from the plane that is being marked, the *target*, to a solved *source* plane.
///
/// Slot `i` of the target reaches slot `i − half − borrow` of the source, where *half* is the move
/// divided by 2 and rounded down. The move 3 has the half 1. From heap 11, odd slot 5, it leads to
/// heap 8, even slot 4. From heap 10, even slot 5, it leads to heap 7, odd slot 3: it borrows a slot.
#[derive(Clone, Copy)]
struct Route {
    /// The parity of the moves that join the two planes.
    move_parity: usize,
    /// 1 from the even plane to the odd, else 0.
    borrow: u64,
}

impl Route {
    fn new(target_parity: usize, source_parity: usize) -> Self {
        Self {
            move_parity: target_parity ^ source_parity,
            borrow: u64::from(target_parity < source_parity),
        }
    }
}
