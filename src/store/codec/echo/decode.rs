//! Reads any range of cold heaps by following its echoes.
//!
//! An echo is its source XOR its flips, and XOR takes its terms in any order. So the decoder keeps a
//! list of *debts*: ranges of stored slots that are still to be XORed into some part of the
//! output. To pay one, it looks at the tiles that the range lies in:
//!
//! | the tile is | what is XORed in now | new debt |
//! |---|---|---|
//! | decoded already, or a literal | its slots | none |
//! | an echo | its flips, bit by bit | the source |
//!
//! So each slot of the output is copied once, from the end of its chain, and a link costs only its flips.
//!
//! | invariant | so that |
//! |---|---|
//! | A new debt lies before the chunk of the one that it replaces. | Decoding ends. |
//! | No two debts cover the same output, and the newest is paid first. | The list holds at most a debt for each tile of the output and a few for each link of a chain, whatever the bytes are. Nothing recurses. |

use super::Script;
use crate::base::bits::{Bitmap, Plane, TILE_SLOTS};
use crate::store::IndexEntry;
use crate::store::read::stored_plane::StoredPlane;
use crate::{Error, Result};
use std::ops::Range;

struct Debt {
    /// Counted from heap 0.
    slots: Range<u64>,
    /// The bit of the output that the first of them goes to.
    to: usize,
}

/// The `slots` of one plane, which are a whole number of tiles from anywhere. `source` gives the plane of
/// the chunk that holds a slot, and `damaged` the error for a record whose script is at fault.
pub fn decode(
    slots: Range<u64>,
    source: impl Fn(u64) -> Result<StoredPlane>,
    damaged: impl Fn(&IndexEntry) -> Error,
) -> Result<Plane> {
    debug_assert!((slots.end - slots.start).is_multiple_of(TILE_SLOTS as u64));
    let mut output = Bitmap::zeroed((slots.end - slots.start) as usize / 64);
    let (mut debts, mut new_debts) = (vec![Debt { slots, to: 0 }], Vec::new());
    while let Some(Debt { mut slots, mut to }) = debts.pop() {
        while !slots.is_empty() {
            let plane = source(slots.start)?;
            let Range { start: origin, end } = plane.slots();
            let within = (slots.start - origin) as usize..(end.min(slots.end) - origin) as usize;
            let words = output.words_mut();
            match plane {
                StoredPlane::Decoded(stretch) => stretch.plane.xor_into(within.clone(), words, to),
                StoredPlane::Echoes(echoes) => {
                    follow(&echoes.script, origin, within.clone(), words, to, &mut new_debts)
                        .ok_or_else(|| damaged(&echoes.entry))?;
                }
            }
            (slots.start, to) = (end, to + within.len());
        }
        debts.append(&mut new_debts);
    }
    Ok(Plane::dense(output))
}

/// Pays for `slots` of the chunk whose first slot is `origin`, into `output` from bit `to` on. `None` if
/// the script is damaged.
fn follow(
    script: &Script,
    origin: u64,
    slots: Range<usize>,
    output: &mut [u64],
    to: usize,
    debts: &mut Vec<Debt>,
) -> Option<()> {
    let tiles = slots.start / TILE_SLOTS..slots.end.div_ceil(TILE_SLOTS);
    let part_of = |tiles: Range<usize>| {
        slots.start.max(tiles.start * TILE_SLOTS)..slots.end.min(tiles.end * TILE_SLOTS)
    };
    for tile in tiles.clone().filter(|&tile| script.has_flips(tile)) {
        let part = part_of(tile..tile + 1);
        script.flip(part.clone(), output, to + part.start - slots.start)?;
    }

    let mut tile = tiles.start;
    for run in script.distances()[tiles].chunk_by(|a, b| a == b) {
        let Range { start, end } = part_of(tile..tile + run.len());
        let to = to + start - slots.start;
        if run[0] == 0 {
            // The echoes before this tile take no room among the literals.
            let skipped = (tile - script.literals_before(tile)) * TILE_SLOTS;
            script.literals()?.xor_into(start - skipped..end - skipped, output, to);
        } else {
            let [start, end] = [start, end].map(|slot| origin + slot as u64 - run[0] / 2);
            debug_assert!(end <= origin);
            // Unless they are joined, each link would cut the debt once more, at the end of a chunk.
            let adjoins = |last: &&mut Debt| {
                last.slots.end == start && last.to + (start - last.slots.start) as usize == to
            };
            match debts.last_mut().filter(adjoins) {
                Some(last) => last.slots.end = end,
                None => debts.push(Debt { slots: start..end, to }),
            }
        }
        tile += run.len();
    }
    Some(())
}
