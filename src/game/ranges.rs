//! The moves of any game in a range: as a list, as bits, or as many as can be listed.

use super::{Game, Moves, Progression};
use crate::Result;
use crate::base::bits::Bitmap;
use std::ops::Range;

/// Where the moves are too dense to list them all, the list ends here: for primes, and for the rest.
pub const LISTED_PRIMES_END: u64 = 1 << 24;
pub const LISTED_DENSE_END: u64 = 1 << 22;

/// Moves are made in ranges that start so wide, and double while their [work](Game::work_under) is at
/// most so much.
const FIRST_WIDTH: u64 = 1024;
const WORK_OF_A_BATCH: u64 = 1 << 17;
/// This many ranges take a fraction of a second. They cover all the moves of a sparse game, and
/// 3 × 10^7 amounts of one without a formula.
const BATCHES_OF_FIRST_MOVES: usize = 256;

/// The moves under some end, as far as they are few enough to hold in memory.
pub struct MoveListing {
    /// The even moves and the odd, ascending.
    pub listed: [Vec<u64>; 2],
    /// For each parity, whether its moves from `unlisted_from` on are left out.
    pub has_unlisted: [bool; 2],
    pub unlisted_from: u64,
}

impl Game {
    /// The moves in `range`, ascending.
    pub fn moves(&self, range: Range<u64>) -> Vec<u64> {
        match &self.moves {
            Moves::BuiltIn(built_in) => built_in.moves(range),
            Moves::Set(set) => within(set, range).to_vec(),
            Moves::Progression(progression) => {
                let mut moves = Vec::new();
                progression.for_each_move(range, |amount| moves.push(amount));
                moves
            }
            Moves::Union(parts) => merged(parts.iter().map(|part| part.moves(range.clone()))),
            Moves::AllBut(excluded) => {
                let amounts = range.start.max(1)..range.end;
                let mut excluded = excluded.moves(amounts.clone()).into_iter().peekable();
                amounts.filter(|amount| excluded.next_if_eq(amount).is_none()).collect()
            }
        }
    }

    /// The moves in `range`, ascending. They are made a few at a time, as they are asked for.
    pub(crate) fn moves_within(&self, range: Range<u64>) -> impl Iterator<Item = Vec<u64>> {
        let Range { mut start, end } = range;
        let mut width = FIRST_WIDTH;
        std::iter::from_fn(move || {
            let range_of = |width: u64| start..end.min(width.saturating_add(start));
            let work =
                |range: Range<u64>| self.work_under(range.end) - self.work_under(range.start);
            if start >= end {
                return None;
            }
            while width > 1 && work(range_of(width)) > WORK_OF_A_BATCH.into() {
                width /= 2;
            }
            let range = range_of(width);
            (start, width) = (range.end, width.saturating_mul(2));
            Some(self.moves(range))
        })
    }

    /// About the work of making the moves under `end`, where a move that is at hand counts 1.
    fn work_under(&self, end: u64) -> u128 {
        let of_parts = || self.parts().iter().map(|part| part.work_under(end)).sum::<u128>();
        match &self.moves {
            Moves::BuiltIn(_) | Moves::Set(_) => self.most_moves_under(end).into(),
            Moves::Progression(progression) => progression.work_under(end),
            Moves::Union(_) => of_parts(),
            Moves::AllBut(_) => of_parts().max(end.into()),
        }
    }

    /// The first `count` moves. There are fewer if no more are found quickly: a complement may have no
    /// more, and the search for them would have no end.
    pub(crate) fn first_moves(&self, count: usize) -> Vec<u64> {
        self.moves_within(1..u64::MAX).take(BATCHES_OF_FIRST_MOVES).flatten().take(count).collect()
    }

    pub(crate) fn least_move(&self) -> u64 {
        self.moves_within(1..u64::MAX).flatten().next().expect("a game has a move")
    }

    /// At least as many as the moves under `end`. It never falls as `end` grows.
    pub(crate) fn most_moves_under(&self, end: u64) -> u64 {
        match &self.moves {
            Moves::BuiltIn(built_in) => built_in.most_moves_under(end),
            Moves::Set(set) => within(set, 0..end).len() as u64,
            Moves::Progression(progression) => progression.most_moves_under(end),
            Moves::Union(parts) => {
                parts.iter().map(|part| part.most_moves_under(end)).fold(0, u64::saturating_add)
            }
            Moves::AllBut(_) => end,
        }
    }

    /// Fails unless [`Game::moves`] is right under `end`, which for a formula takes two checks.
    pub(crate) fn require_true_moves(&self, end: u64) -> Result<()> {
        self.require_ascending_moves(0..end)?;
        self.require_no_late_move(end)
    }

    /// Fails if a formula's values in `range` are not whole or do not ascend.
    pub(crate) fn require_ascending_moves(&self, range: Range<u64>) -> Result<()> {
        self.progressions().iter().try_for_each(|each| each.require_ascending(range.clone()))
    }

    /// Fails unless each formula, once it has reached `end`, is shown never to fall under it.
    pub(crate) fn require_no_late_move(&self, end: u64) -> Result<()> {
        self.progressions().iter().try_for_each(|each| each.require_no_late_move(end))
    }

    /// The formulas and recurrences that the game is made of.
    pub(super) fn progressions(&self) -> Vec<&Progression> {
        match &self.moves {
            Moves::Progression(progression) => vec![progression],
            _ => self.parts().iter().flat_map(Self::progressions).collect(),
        }
    }

    /// The even and the odd moves in `range`, which is whole words of both. Bit `i` stands for the
    /// amount `range.start + 2i + parity`.
    pub(crate) fn move_bits(&self, range: Range<u64>) -> [Bitmap; 2] {
        debug_assert!((range.start | range.end).is_multiple_of(128));
        let mut planes = [(); 2].map(|()| Bitmap::zeroed((range.end - range.start) as usize / 128));
        let mut words = planes.each_mut().map(Bitmap::words_mut);
        let mut set = |amount: u64| {
            let slot = (amount - range.start) as usize / 2;
            words[amount as usize % 2][slot / 64] |= 1 << (slot % 64);
        };
        let flip = match &self.moves {
            Moves::BuiltIn(_) | Moves::Set(_) => {
                self.moves(range.clone()).into_iter().for_each(set);
                return planes;
            }
            Moves::Progression(progression) => {
                progression.for_each_move(range.clone(), &mut set);
                return planes;
            }
            Moves::Union(_) => 0,
            Moves::AllBut(_) => !0,
        };
        for part in self.parts() {
            for (words, of_part) in words.iter_mut().zip(part.move_bits(range.clone())) {
                words.iter_mut().zip(of_part.words()).for_each(|(word, bits)| *word |= bits ^ flip);
            }
        }
        if range.start == 0 {
            words[0][0] &= !1;
        }
        planes
    }

    /// The moves under `end`, but for the far ones of a parity that has too many.
    pub(crate) fn listing(&self, end: u64) -> MoveListing {
        let unlisted_from =
            if self.is_denser_than_primes(end) { LISTED_DENSE_END } else { LISTED_PRIMES_END };
        let parts = match &self.moves {
            Moves::Union(parts) => parts,
            _ => std::slice::from_ref(self),
        };
        let is_dense = |part: &Self, parity| {
            let has_many = part.is_denser_than_primes(end) || part.prime_parity() == Some(parity);
            has_many && end > unlisted_from
        };
        let has_unlisted = [0, 1].map(|parity| parts.iter().any(|part| is_dense(part, parity)));
        let moves = merged(parts.iter().map(|part| {
            // Past their first, the moves of a game of primes all have one parity.
            part.moves(0..if is_dense(part, 0) || is_dense(part, 1) { unlisted_from } else { end })
        }));
        let listed = [0, 1].map(|parity| {
            let end = if has_unlisted[parity] { unlisted_from } else { end };
            let of_parity = |amount: &&u64| **amount % 2 == parity as u64;
            within(&moves, 0..end).iter().filter(of_parity).copied().collect()
        });
        MoveListing { listed, has_unlisted, unlisted_from }
    }

    /// Whether a formula or a complement may have millions of moves under `end`, of either parity.
    pub(crate) fn is_denser_than_primes(&self, end: u64) -> bool {
        match &self.moves {
            Moves::BuiltIn(_) | Moves::Set(_) => false,
            Moves::Progression(_) | Moves::AllBut(_) => {
                self.most_moves_under(end) > LISTED_DENSE_END
            }
            Moves::Union(parts) => parts.iter().any(|part| part.is_denser_than_primes(end)),
        }
    }
}

fn within(ascending: &[u64], range: Range<u64>) -> &[u64] {
    let from_start = &ascending[ascending.partition_point(|&amount| amount < range.start)..];
    &from_start[..from_start.partition_point(|&amount| amount < range.end)]
}

/// The numbers that are in any of the ascending `lists`, ascending.
fn merged(lists: impl Iterator<Item = Vec<u64>>) -> Vec<u64> {
    let merge = |mut all: Vec<u64>, list: Vec<u64>| {
        all.extend(list);
        // This sort only merges, where its input is ascending runs.
        all.sort();
        all.dedup();
        all
    };
    lists.reduce(merge).unwrap_or_default()
}
