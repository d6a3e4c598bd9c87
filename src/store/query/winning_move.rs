//! Winning moves in a sum of heaps.
//!
//! By the Sprague–Grundy theorem, a sum is lost exactly if the XOR of its heaps' nim-values, the
//! *nim-sum*, is 0. Otherwise some heap's value `v` has the nim-sum's top bit, so `v ^ sum < v`. That
//! heap has a move to every lower value, and the move to `v ^ sum` leaves the nim-sum 0.

use crate::game::StoredAs;
use crate::store::Store;
use crate::{Result, Track};
use serde::{Serialize, Serializer};

/// A move that leaves the opponent a lost position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WinningMove {
    /// Which heap of the sum to move in, counted from 0.
    pub place: usize,
    /// The size of the heap to move in.
    pub heap: u64,
    /// How much to take from it. In sink and seed play that may be more than it has.
    pub amount: u64,
    /// What is left of it, if anything is.
    pub leaves: u64,
}

impl WinningMove {
    /// The least winning move in the first of `heaps` that has one. `move_to` gives the least move from a
    /// heap to one of a nim-value.
    pub(crate) fn in_sum(
        heaps: &[u64],
        is_cold: impl Fn(u64) -> Result<bool>,
        nim_value: impl Fn(u64) -> Result<u64>,
        move_to: impl Fn(u64, u64) -> Result<Option<u64>>,
    ) -> Result<Option<Self>> {
        let values: Vec<u64> = match heaps {
            // Any value above 0 gives the same answer: move to a cold heap.
            &[heap] => vec![u64::from(!is_cold(heap)?)],
            _ => heaps.iter().copied().map(nim_value).collect::<Result<_>>()?,
        };
        let nim_sum = values.iter().fold(0, |sum, value| sum ^ value);
        let Some(place) = values.iter().position(|&value| value ^ nim_sum < value) else {
            return Ok(None);
        };
        let heap = heaps[place];
        let amount = move_to(heap, values[place] ^ nim_sum)?;
        Ok(amount.map(|amount| Self { place, heap, amount, leaves: heap.saturating_sub(amount) }))
    }

    /// The heap that the move leads to, which in sink and seed play may lie under 0.
    pub fn leads_to(&self) -> i128 {
        i128::from(self.heap) - i128::from(self.amount)
    }
}

/// As `place`, `heap`, `move` and `leaves`, of which the last is [`WinningMove::leads_to`].
impl Serialize for WinningMove {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut object = serializer.serialize_struct("WinningMove", 4)?;
        object.serialize_field("place", &self.place)?;
        object.serialize_field("heap", &self.heap)?;
        object.serialize_field("move", &self.amount)?;
        object.serialize_field("leaves", &self.leads_to())?;
        object.end()
    }
}

impl Store {
    /// A winning move in the sum of `heaps`, or `None` if the position is lost. It is the least
    /// winning move in the first heap whose nim-value a winning move can lower.
    ///
    /// A single heap needs only the cold heaps. Several need their nim-values.
    ///
    /// ```
    /// let store = coldheap::Run::new(coldheap::Game::fibonacci()).to(100).in_memory()?;
    /// let winning = store.winning_move(&[12])?.expect("12 is hot");
    /// assert_eq!((winning.amount, winning.leaves), (2, 10));
    /// assert_eq!(store.winning_move(&[10])?, None);
    /// # Ok::<(), coldheap::Error>(())
    /// ```
    pub fn winning_move(&self, heaps: &[u64]) -> Result<Option<WinningMove>> {
        WinningMove::in_sum(
            heaps,
            |heap| self.is_cold(heap),
            |heap| self.nim_value(heap).map(u64::from),
            |heap, value| self.move_to(heap, value as u32),
        )
    }

    /// The least move from `heap` to a heap of nim-value `value`.
    pub(crate) fn move_to(&self, heap: u64, value: u32) -> Result<Option<u64>> {
        let StoredAs { class, shift } = self.game.shifted_classes().stored_as(value);
        // `heap − m` has the value exactly if `heap − shift − m` is in the stored class.
        let Some(from) = heap.checked_sub(shift) else { return Ok(None) };
        // A game may have too many moves to list at once, and a short one usually serves.
        for moves in self.game.moves_within(1..from + 1) {
            if let Some(amount) = self.first_move_into(class, from, &moves)? {
                return Ok(Some(amount));
            }
        }
        Ok(None)
    }

    /// The first of `moves`, which ascend, that takes `heap` to a member of a stored class.
    fn first_move_into(&self, class: u32, heap: u64, mut moves: &[u64]) -> Result<Option<u64>> {
        while let Some(shortest) = moves.first() {
            let chunk = self.cached_chunk(Track::of_class(class), heap - shortest)?;
            let block = chunk.block(class)?;
            let in_chunk = moves.partition_point(|amount| heap - amount >= block.start);
            if let Some(&amount) = moves[..in_chunk].iter().find(|&m| block.contains(heap - m)) {
                return Ok(Some(amount));
            }
            moves = &moves[in_chunk..];
        }
        Ok(None)
    }
}
