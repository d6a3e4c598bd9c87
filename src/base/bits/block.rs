//! Both planes of a set of heaps over one chunk, addressed by heap.
//!
//! Slot `s` of the plane of parity `p` is the heap `start + 2s + p`. Both planes have as many slots.

use super::{Plane, ones};
use std::ops::Range;
use std::sync::Arc;

/// The members of a set among the heaps of one chunk.
#[derive(Clone, Debug)]
pub struct Block {
    /// The first heap: the start of a tile.
    pub start: u64,
    /// The even heaps and the odd.
    pub planes: [Arc<Plane>; 2],
}

impl Block {
    fn plane(&self, parity: usize) -> &Plane {
        &self.planes[parity]
    }

    pub fn heaps(&self) -> Range<u64> {
        self.start..self.start + 2 * self.plane(0).slots() as u64
    }

    /// Whether `heap`, which must be in the block, is a member.
    pub fn contains(&self, heap: u64) -> bool {
        self.plane(heap as usize % 2).contains((heap - self.start) as usize / 2)
    }

    /// How many slots of each plane lie under `heap`, which must be in the block or at its end.
    /// Under `start + 5` they are three even heaps and two odd.
    fn slots_under(&self, heap: u64) -> [usize; 2] {
        debug_assert!(self.start <= heap && heap <= self.heaps().end);
        let heaps = (heap - self.start) as usize;
        [heaps.div_ceil(2), heaps / 2]
    }

    /// How many even and odd members lie under `heap`, which must be in the block or at its end.
    pub fn rank(&self, heap: u64) -> [u64; 2] {
        let [even, odd] = self.slots_under(heap);
        [self.plane(0).rank(even), self.plane(1).rank(odd)]
    }

    /// The `n`-th member, counted from 0, among those whose parity is in `parities`. If there are
    /// not that many, it is the block's last heap.
    pub fn select(&self, n: u64, parities: Range<usize>) -> u64 {
        // The member is the highest heap that has at most `n` members under it.
        let Range { start: mut low, end: mut high } = self.heaps();
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.rank(middle)[parities.clone()].iter().sum::<u64>() <= n {
                low = middle;
            } else {
                high = middle;
            }
        }
        low
    }

    /// The members, ascending.
    pub fn members(&self) -> Vec<u64> {
        let count = self.plane(0).count() + self.plane(1).count();
        let mut heaps = Vec::with_capacity(count as usize);
        let [even, odd] = [0, 1].map(|parity| self.plane(parity).bitmap());
        for (at, (&even, &odd)) in even.words().iter().zip(odd.words()).enumerate() {
            for bit in ones(even | odd) {
                let heap = self.start + 2 * (at * 64 + bit) as u64;
                heaps.extend((even >> bit & 1 == 1).then_some(heap));
                heaps.extend((odd >> bit & 1 == 1).then_some(heap + 1));
            }
        }
        heaps
    }

    /// The block without the members outside `heaps`.
    pub fn clipped(self, heaps: &Range<u64>) -> Self {
        let all = self.heaps();
        if heaps.start <= all.start && all.end <= heaps.end {
            return self;
        }
        let [first, end] =
            [heaps.start, heaps.end].map(|heap| self.slots_under(heap.clamp(all.start, all.end)));
        let planes =
            [0, 1].map(|parity| self.planes[parity].clipped(first[parity]..end[parity]).into());
        Self { start: self.start, planes }
    }
}
