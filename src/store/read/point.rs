//! The one way to read a point. It keeps the chunks that questions about single heaps touched last, so
//! that a loop of such questions reads and decodes each chunk once.
//!
//! A chunk's planes are decoded one by one, as they are asked for. When a track has too many chunks
//! here, or too many bytes, the one that has been unused for longest goes.
//!
//! | invariant | why it holds |
//! |---|---|
//! | Nothing here is stale. | A chunk never changes once it is in the index: a writer only appends. A resumed run or a repair, which may replace chunks, makes a new `Store` with an empty cache. |
//! | No answer depends on what is here. | A chunk is kept whole, also past the bound, which callers apply. The absence of a chunk is never kept, nor is an error. |
//! | No thread waits while another reads or decodes. | The lock covers only the list. Two threads may then decode the same plane, and one result is dropped. |

use super::chunk::Chunk;
use crate::base::bits::{Block, Plane};
use crate::store::{Cache, Reader, Store};
use crate::{Result, Track};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

/// The most chunks of a track that are kept.
const KEPT_CHUNKS: usize = 16;
/// The most that they take when all their planes are decoded. The newest is kept whatever its size.
const KEPT_BYTES: usize = super::recent::RECENT_BYTES as usize;

/// What is kept of one track.
pub struct ChunkCache {
    /// The last used first.
    kept: Mutex<VecDeque<Arc<CachedChunk>>>,
    most_chunks: usize,
    most_bytes: usize,
    /// What the threads of a pass share, if this serves one of them.
    pass: Option<Arc<Cache>>,
}

impl Default for ChunkCache {
    fn default() -> Self {
        Self {
            kept: Mutex::default(),
            most_chunks: KEPT_CHUNKS,
            most_bytes: KEPT_BYTES,
            pass: None,
        }
    }
}

impl Store {
    /// The same store for one thread of a `pass`. It keeps chunks of its own: for each track, up to so many
    /// and so many bytes.
    pub(crate) fn for_thread(
        &self,
        pass: &Arc<Cache>,
        most_chunks: usize,
        most_bytes: usize,
    ) -> Self {
        let cache = |_| ChunkCache {
            kept: Mutex::default(),
            most_chunks,
            most_bytes,
            pass: Some(pass.clone()),
        };
        Self { caches: Arc::new(Track::BOTH.map(cache)), ..self.clone() }
    }
}

pub struct CachedChunk {
    chunk: Chunk,
    /// How many even and odd members the track has before this chunk.
    pub counts_before: [u64; 2],
    /// How many even and odd members the track has up to the end of this chunk.
    pub counts_after: [u64; 2],
    /// One for each line of the directory.
    planes: Box<[OnceLock<Arc<Plane>>]>,
    /// For reading the chunks that those rest on.
    cache: Arc<Cache>,
    decoded_bytes: usize,
}

impl ChunkCache {
    fn kept(&self) -> MutexGuard<'_, VecDeque<Arc<CachedChunk>>> {
        self.kept.lock().expect("no thread panics")
    }

    /// The kept chunk that is `wanted`, if there is one.
    pub fn find(&self, wanted: impl Fn(&CachedChunk) -> bool) -> Option<Arc<CachedChunk>> {
        let mut kept = self.kept();
        let place = kept.iter().position(|chunk| wanted(chunk))?;
        let chunk = kept.remove(place)?;
        kept.push_front(chunk.clone());
        Some(chunk)
    }

    /// Reads the head of chunk `number` of a track of `store`, and keeps the chunk.
    pub fn load(&self, store: &Store, track: Track, number: u64) -> Result<Arc<CachedChunk>> {
        let chunks = store.chunks(track);
        let entry = chunks.entry(number)?;
        let chunk = chunks.chunk_of(&entry)?;
        let loaded = Arc::new(CachedChunk {
            counts_before: chunks.entry_before(number)?.tally.counts,
            counts_after: entry.tally.counts,
            planes: chunk.record.lines.iter().map(|_| OnceLock::new()).collect(),
            cache: self.pass.clone().unwrap_or_else(|| Cache::for_pass(store, 0, 0)),
            decoded_bytes: chunk.record.decoded_bytes(),
            chunk,
        });

        let mut kept = self.kept();
        // Another thread may have loaded it meanwhile.
        kept.retain(|other| other.heaps() != loaded.heaps());
        kept.push_front(loaded.clone());
        kept.truncate(self.most_chunks);
        while kept.len() > 1
            && kept.iter().map(|it| it.decoded_bytes).sum::<usize>() > self.most_bytes
        {
            kept.pop_back();
        }
        Ok(loaded)
    }
}

impl CachedChunk {
    pub fn heaps(&self) -> Range<u64> {
        self.chunk.heaps()
    }

    fn plane_of_line(&self, line: usize) -> Result<&Arc<Plane>> {
        if let Some(plane) = self.planes[line].get() {
            return Ok(plane);
        }
        let plane = self.chunk.plane_of_line(line, &Reader::new(&self.cache))?;
        Ok(self.planes[line].get_or_init(|| plane))
    }

    /// The classes that have members here, ascending.
    pub fn classes(&self) -> Vec<u32> {
        self.chunk.classes()
    }

    pub fn plane(&self, class: u32, parity: usize) -> Result<Arc<Plane>> {
        match self.chunk.record.line_of(class, parity) {
            Some(line) => self.plane_of_line(line).cloned(),
            None => Ok(Plane::empty(self.chunk.record.slots()).into()),
        }
    }

    pub fn block(&self, class: u32) -> Result<Block> {
        let planes = [self.plane(class, 0)?, self.plane(class, 1)?];
        Ok(Block { start: self.heaps().start, planes })
    }

    fn slot_of(&self, heap: u64) -> usize {
        debug_assert!(self.heaps().contains(&heap));
        (heap - self.heaps().start) as usize / 2
    }

    /// Whether `heap`, which lies in this chunk, is a member of `class`.
    pub fn contains(&self, class: u32, heap: u64) -> Result<bool> {
        Ok(self.plane(class, heap as usize % 2)?.contains(self.slot_of(heap)))
    }

    /// The class of which `heap` is a member, if this chunk stores it.
    pub fn class_of(&self, heap: u64) -> Result<Option<u32>> {
        let slot = self.slot_of(heap);
        for (number, line) in self.chunk.record.lines.iter().enumerate() {
            if u64::from(line.parity) == heap % 2 && self.plane_of_line(number)?.contains(slot) {
                return Ok(Some(line.class));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_is_bounded_in_chunks_and_in_bytes() {
        use crate::base::bits::{Bitmap, TILE_HEAPS};
        use crate::store::format::record;
        use crate::store::{Memory, Writer};

        // A dense plane of 2^26 heaps takes a little over 4 MiB, so seven fit.
        for (chunk_heaps, expected) in [(TILE_HEAPS, KEPT_CHUNKS), (1 << 26, 7)] {
            let game = crate::Game::fibonacci();
            let mut writer = Writer::create(Arc::new(Memory::default()), &game).unwrap();
            let plane = Plane::dense(Bitmap::of(chunk_heaps as usize / 2, [0]));
            let cache = ChunkCache::default();
            for number in 0..expected as u64 + 2 {
                let heaps = number * chunk_heaps..(number + 1) * chunk_heaps;
                let record = record::encode_plainly(&game, Track::Cold, 0, heaps, [(0, 0, &plane)]);
                writer.append(Track::Cold, &record).unwrap();
                cache.load(writer.store(), Track::Cold, number).unwrap();
                // Chunk 0 stays, since it is in use.
                assert!(cache.find(|chunk| chunk.heaps().start == 0).is_some());
            }
            assert_eq!(cache.kept().len(), expected);
        }
    }
}
