//! The solved planes of the chunks in flight, from when they are solved until they are stored.
//!
//! | invariant | why |
//! |---|---|
//! | A chunk leaves only once the store and its cache have it. | A reader finds each solved plane in one place or the other. |
//! | Only a solved plane is ever given out. | Calling an unsolved one empty would spoil every later heap. |

use crate::Track;
use crate::base::bits::{Plane, Stretch};
use crate::store::{Cache, Unstored};
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, RwLock, RwLockWriteGuard};

pub struct Ledger {
    track: Track,
    /// In order, without gaps.
    chunks: RwLock<VecDeque<UnstoredChunk>>,
}

struct UnstoredChunk {
    slots: Range<u64>,
    /// The two planes of each class that is solved.
    classes: BTreeMap<u32, [Arc<Plane>; 2]>,
    /// Whether every heap has its class, so that any other class is empty here.
    is_solved: bool,
}

impl Ledger {
    pub fn new(track: Track) -> Self {
        Self { track, chunks: RwLock::default() }
    }

    fn chunks_mut(&self) -> RwLockWriteGuard<'_, VecDeque<UnstoredChunk>> {
        self.chunks.write().expect("no thread panics")
    }

    /// Announces the next chunk that is to be solved.
    pub fn expect(&self, heaps: &Range<u64>) {
        let (mut chunks, slots) = (self.chunks_mut(), heaps.start / 2..heaps.end / 2);
        assert!(chunks.back().is_none_or(|last| last.slots.end == slots.start));
        chunks.push_back(UnstoredChunk { slots, classes: BTreeMap::new(), is_solved: false });
    }

    /// Adds a solved class of the chunk from heap `start`, which may be its last.
    pub fn add(&self, start: u64, class: u32, planes: [Arc<Plane>; 2], is_last: bool) {
        let mut chunks = self.chunks_mut();
        let chunk = chunks.iter_mut().find(|chunk| chunk.slots.start == start / 2);
        let chunk = chunk.expect("the chunk was announced");
        chunk.classes.insert(class, planes);
        chunk.is_solved = is_last;
    }

    /// Hands the oldest chunk, which is now in the store, over to its `cache`.
    pub fn hand_over(&self, cache: &Cache) {
        cache.count_chunk(self.track);
        let chunks = self.chunks.read().expect("no thread panics");
        let oldest =
            chunks.front().filter(|chunk| chunk.is_solved).expect("a stored chunk is solved");
        let (first_slot, classes) = (oldest.slots.start, oldest.classes.clone());
        drop(chunks);
        for (class, planes) in classes {
            for (parity, plane) in planes.into_iter().enumerate() {
                cache.offer(class, parity, &Stretch { first_slot, plane });
            }
        }
        let _stored = self.chunks_mut().pop_front();
    }
}

impl Unstored for Ledger {
    fn plane(&self, class: u32, parity: usize, slot: u64) -> Option<Stretch> {
        let chunks = self.chunks.read().expect("no thread panics");
        let chunk = chunks.get(chunks.partition_point(|chunk| chunk.slots.end <= slot))?;
        let UnstoredChunk { slots, classes, is_solved } = chunk;
        if slot < slots.start || Track::of_class(class) != self.track {
            return None;
        }
        let plane = classes.get(&class).map(|planes| planes[parity].clone()).unwrap_or_else(|| {
            assert!(
                is_solved,
                "class {class} of the slots {slots:?} was asked for before it was solved"
            );
            Plane::empty((slots.end - slots.start) as usize).into()
        });
        Some(Stretch { first_slot: slots.start, plane })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "before it was solved")]
    fn an_unsolved_chunk_is_not_called_empty() {
        let ledger = Ledger::new(Track::Cold);
        ledger.expect(&(0..crate::base::bits::TILE_HEAPS));
        ledger.plane(0, 0, 5);
    }
}
