//! Which tiles of cold heaps are stored as echoes, for those who study how a game repeats itself.

use crate::store::Store;
use crate::{Result, Track};
use std::ops::Range;

/// A tile whose cold heaps are those of an earlier stretch, but for a few.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileEcho {
    /// How many heaps lower that stretch lies.
    pub distance: u64,
    /// Whether the two do not differ at all.
    pub is_exact: bool,
}

impl Store {
    /// The heaps of the chunk that holds `heap`, and for each of its tiles the echo that it is, if any.
    /// Only the parity that has more cold heaps counts. No plane is decoded.
    pub(crate) fn echoes_around(&self, heap: u64) -> Result<(Range<u64>, Vec<Option<TileEcho>>)> {
        self.require(Track::Cold, heap)?;
        let chunks = self.chunks(Track::Cold);
        let chunk = chunks.chunk_of(&chunks.find(heap)?.1)?;
        let fuller = chunk.record.lines.iter().max_by_key(|line| line.count);
        let echoes = fuller.map(|line| chunk.echoes(line.parity.into())).transpose()?.flatten();
        let heaps = chunk.heaps();
        let echo = |tile: usize| {
            let script = &echoes.as_ref()?.script;
            let distance = Some(script.distances()[tile]).filter(|&distance| distance > 0)?;
            Some(TileEcho { distance, is_exact: !script.has_flips(tile) })
        };
        let tiles = (heaps.end - heaps.start) / crate::base::bits::TILE_HEAPS;
        Ok((heaps, (0..tiles as usize).map(echo).collect()))
    }
}
