//! Counts heaps by the value of a quantity.

use super::evaluate::{Batch, mask_of, slots_of};
use super::simplify::tabulated;
use super::tree::Whole;
use crate::analysis::stats::{Piece, count_residues};
use crate::base::bits::{TILE_HEAPS, TILE_WORDS};
use crate::{Result, Solution};
use std::collections::BTreeMap;

/// Values from 0 to this are counted in an array, which is quicker than a map.
const SMALL_VALUES: u64 = 1 << 17;

pub struct Grouping<'a> {
    whole: &'a Whole,
    /// The value at each residue, if it depends on a residue alone.
    by_residue: Option<Vec<i64>>,
}

impl<'a> Grouping<'a> {
    pub fn new(whole: &'a Whole) -> Self {
        let by_residue =
            whole.period().and_then(|period| tabulated(period, |batch| batch.values(whole)).ok());
        Self { whole, by_residue }
    }

    /// Adds the heaps of `piece` to `groups`. It may stop once those are more than `most`.
    pub fn count(
        &self,
        solution: &Solution,
        piece: &Piece,
        groups: &mut BTreeMap<i64, u64>,
        most: usize,
    ) -> Result<()> {
        let length = piece.heaps.end - piece.heaps.start;
        if let Some(values) =
            self.by_residue.as_ref().filter(|values| values.len() as u64 <= length)
        {
            add(
                groups,
                values.iter().copied().zip(count_residues(piece, &[values.len() as u64]).remove(0)),
            );
            return Ok(());
        }
        let mut small: Vec<u64> = Vec::new();
        let tiles = piece.heaps.start / TILE_HEAPS..piece.heaps.end.div_ceil(TILE_HEAPS);
        for first in tiles.flat_map(|tile| [0, 1].map(|parity| tile * TILE_HEAPS + parity)) {
            let passed = &piece.planes[first as usize % 2]
                [(first - piece.chunk_start) as usize / 128..][..TILE_WORDS];
            let mut mask = mask_of(&piece.heaps, first);
            mask.iter_mut().zip(passed).for_each(|(word, passed)| *word &= passed);
            let slots = slots_of(&mask);
            if slots.is_empty() || groups.len() > most {
                continue;
            }
            for value in
                (Batch { solution: Some(solution), first, slots: &slots }).values(self.whole)?
            {
                if let Some(count) = small.get_mut(value as usize) {
                    *count += 1;
                } else if (value as u64) < SMALL_VALUES.min(length) {
                    small.resize(value as usize, 0);
                    small.push(1);
                } else {
                    *groups.entry(value).or_default() += 1;
                }
            }
        }
        add(groups, (0..).zip(small));
        Ok(())
    }
}

/// A group without heaps gets no entry.
pub fn add(groups: &mut BTreeMap<i64, u64>, counts: impl IntoIterator<Item = (i64, u64)>) {
    for (value, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
        *groups.entry(value).or_default() += count;
    }
}
