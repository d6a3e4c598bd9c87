//! Writes a set of heaps in Roaring's portable 64-bit format, as a stream.
//!
//! The format is specified at <https://github.com/RoaringBitmap/RoaringFormatSpec>. It has a *bucket*
//! for each 2^32 heaps that hold a member, and in that a *container* for each 2^16 that do. A
//! bucket starts with the size of every container, so the `roaring` crate builds it whole, in up to
//! 512 MiB. Here its heaps are read twice instead: once to count, and once to write.

use crate::answer::sequences::Batches;
use crate::{Error, Result};
use std::io::Write;
use std::ops::Range;

/// Marks a bucket without run-length containers.
const COOKIE: u32 = 12346;
/// A container of more members than this is a bitmap, and otherwise a list.
const LONGEST_LIST: usize = 4096;
const BITMAP_BYTES: usize = 8192;

/// The heaps that share their high 32 bits, which are the key.
struct Bucket {
    key: u32,
    heaps: Range<u64>,
}

/// What a bucket's header says of a container. Its key is bits 16 to 31 of its heaps.
struct ContainerSize {
    key: u16,
    members: usize,
}

/// Writes the members among `heaps`. `members` gives those of any part of them, ascending.
pub fn write<'a>(
    out: &mut dyn Write,
    heaps: &Range<u64>,
    members: &dyn Fn(Range<u64>) -> Result<Batches<'a>>,
) -> Result<()> {
    let buckets = occupied_buckets(heaps, members)?;
    let mut put = |bytes: &[u8]| out.write_all(bytes).map_err(Error::unwritten);
    put(&(buckets.len() as u64).to_le_bytes())?;
    for bucket in buckets {
        let mut sizes = Vec::new();
        for_each_container(members(bucket.heaps.clone())?, |key, low_bits| {
            sizes.push(ContainerSize { key, members: low_bits.len() });
            Ok(())
        })?;
        put(&bucket_header(bucket.key, &sizes))?;
        for_each_container(members(bucket.heaps)?, |_, low_bits| {
            if low_bits.len() <= LONGEST_LIST {
                return put(bytemuck::cast_slice(low_bits));
            }
            let mut bitmap = [0u8; BITMAP_BYTES];
            low_bits.iter().for_each(|&bit| bitmap[usize::from(bit / 8)] |= 1 << (bit % 8));
            put(&bitmap)
        })?;
    }
    Ok(())
}

/// The buckets that hold a member. Each is read only as far as its first.
fn occupied_buckets<'a>(
    heaps: &Range<u64>,
    members: &dyn Fn(Range<u64>) -> Result<Batches<'a>>,
) -> Result<Vec<Bucket>> {
    let mut buckets = Vec::new();
    for key in heaps.start >> 32..heaps.end.div_ceil(1 << 32) {
        let heaps = heaps.start.max(key << 32)..heaps.end.min((key + 1) << 32);
        for batch in members(heaps.clone())? {
            if !batch?.is_empty() {
                buckets.push(Bucket { key: key as u32, heaps });
                break;
            }
        }
    }
    Ok(buckets)
}

/// Calls `visit` with each container of one bucket: its key, and the low 16 bits of its members.
fn for_each_container(
    batches: Batches,
    mut visit: impl FnMut(u16, &[u16]) -> Result<()>,
) -> Result<()> {
    // A container may span batches, so it is complete only when the next one starts.
    let mut key = 0;
    let mut low_bits = Vec::new();
    for batch in batches {
        for neighbours in batch?.chunk_by(|a, b| a >> 16 == b >> 16) {
            let next_key = (neighbours[0] >> 16) as u16;
            if next_key != key && !low_bits.is_empty() {
                visit(key, &low_bits)?;
                low_bits.clear();
            }
            key = next_key;
            low_bits.extend(neighbours.iter().map(|&heap| heap as u16));
        }
    }
    if low_bits.is_empty() { Ok(()) } else { visit(key, &low_bits) }
}

/// The bucket's key, then each container's key and size, then where each starts.
fn bucket_header(key: u32, containers: &[ContainerSize]) -> Vec<u8> {
    let mut words = vec![key, COOKIE, containers.len() as u32];
    // No container is empty, so the format records each size less 1.
    words.extend(containers.iter().map(|it| u32::from(it.key) | (it.members as u32 - 1) << 16));
    // Offsets count from the cookie: it, the count, and two words for each container come first.
    let mut offset = 8 + 8 * containers.len();
    for &ContainerSize { members, .. } in containers {
        words.push(offset as u32);
        offset += if members <= LONGEST_LIST { 2 * members } else { BITMAP_BYTES };
    }
    bytemuck::cast_slice(&words).to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_are_the_roaring_crates_and_no_bucket_is_empty() {
        let (list, bitmap) = (65_000..65_536 + 4096, (3 << 32) - 9..(3 << 32) + 4097);
        for set in [vec![], vec![5 << 32], list.chain(bitmap).collect::<Vec<u64>>()] {
            let members = |heaps: Range<u64>| -> Result<Batches> {
                let within = move |batch: &[u64]| {
                    Ok(batch.iter().copied().filter(|heap| heaps.contains(heap)).collect())
                };
                Ok(Box::new(set.chunks(1000).map(within)))
            };
            let (mut ours, mut theirs) = (Vec::new(), Vec::new());
            write(&mut ours, &(7..9 << 32), &members).unwrap();
            ::roaring::RoaringTreemap::from_iter(&set).serialize_into(&mut theirs).unwrap();
            assert!(ours == theirs, "{} members", set.len());
        }
    }
}
