//! A class of a chunk, as far as it is known.

use crate::base::bits::Plane;
use std::sync::Arc;

/// One class of one chunk, as it now seems to be. Only the scheduler knows when it is exact.
pub struct Draft {
    /// The chunk's first heap.
    pub start: u64,
    pub planes: [Arc<Plane>; 2],
    /// Counts the chunk's drafts, from 0.
    pub(super) version: u32,
    /// For each plane and tile, the version in which it last changed.
    pub(super) changed_in: [Vec<u32>; 2],
}

impl Draft {
    /// The first draft of the chunk from heap `start`.
    pub fn first(start: u64, planes: [Plane; 2]) -> Self {
        let changed_in = [0, 1].map(|_| vec![0; planes[0].tiles()]);
        Self { start, planes: planes.map(Arc::new), version: 0, changed_in }
    }

    pub(super) fn end(&self) -> u64 {
        self.start + 2 * self.planes[0].slots() as u64
    }
}
