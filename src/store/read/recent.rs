//! What was read from the store lately, and is not resident.
//!
//! Neighbouring chunks lead back to neighbouring heaps, so most records that one chunk needs were read
//! for the chunk before it. When there are too many bytes, what came first goes. Nothing here can be
//! stale, for the reason that `point.rs` gives.

use super::chunk::Chunk;
use super::stored_plane::PlaneKey;
use super::stored_plane::StoredPlane;
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};

/// What a [`Store`](crate::store::Store) keeps, and what longer work keeps at least, beyond its memory.
pub const RECENT_BYTES: u64 = 32 << 20;
/// The head of a record with more lines than this is kept, since it is slower to read than a plane.
const LONG_HEAD_LINES: usize = 64;
/// The most lines that the kept heads have in all. A line takes under 64 bytes.
const KEPT_LINES: usize = 1 << 19;

pub struct Recent {
    contents: Mutex<Contents>,
    most_bytes: u64,
}

#[derive(Default)]
struct Contents {
    planes: BTreeMap<PlaneKey, StoredPlane>,
    oldest_first: VecDeque<PlaneKey>,
    bytes: u64,
    /// Chunks of nim-values with long heads, by their first heap.
    long_heads: BTreeMap<u64, Arc<Chunk>>,
}

impl Recent {
    pub fn new(most_bytes: u64) -> Self {
        Self { contents: Mutex::default(), most_bytes }
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().expect("no thread panics")
    }

    pub fn find(&self, key: PlaneKey) -> Option<StoredPlane> {
        key.last_in(&self.contents().planes)
            .filter(|plane| plane.slots().contains(&key.slot))
            .cloned()
    }

    pub fn keep(&self, class: u32, parity: usize, plane: &StoredPlane) {
        let key = PlaneKey { class, parity, slot: plane.slots().start };
        // Freeing takes time, so these outlive the lock.
        let mut dropped = Vec::new();
        let mut contents = self.contents();
        match contents.planes.insert(key, plane.clone()) {
            Some(replaced) => contents.bytes -= replaced.bytes(),
            None => contents.oldest_first.push_back(key),
        }
        contents.bytes += plane.bytes();
        while contents.bytes > self.most_bytes {
            let oldest = contents.oldest_first.pop_front().expect("the bytes are of some plane");
            let plane = contents.planes.remove(&oldest).expect("each key has its plane");
            contents.bytes -= plane.bytes();
            dropped.push(plane);
        }
    }

    /// The chunk of nim-values that holds `heap`, if its head is kept.
    pub fn head(&self, heap: u64) -> Option<Arc<Chunk>> {
        let contents = self.contents();
        let (_, chunk) = contents.long_heads.range(..=heap).next_back()?;
        chunk.heaps().contains(&heap).then(|| chunk.clone())
    }

    /// Keeps the head of a chunk of nim-values if it is long, and as many of the highest others as fit.
    pub fn keep_head(&self, chunk: &Arc<Chunk>) {
        let lines = |chunk: &Arc<Chunk>| chunk.record.lines.len();
        if lines(chunk) <= LONG_HEAD_LINES {
            return;
        }
        let long_heads = &mut self.contents().long_heads;
        let mut total = lines(chunk) + long_heads.values().map(lines).sum::<usize>();
        while total > KEPT_LINES
            && let Some((_, lowest)) = long_heads.pop_first()
        {
            total -= lines(&lowest);
        }
        long_heads.insert(chunk.heaps().start, chunk.clone());
    }
}
