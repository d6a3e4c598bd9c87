//! Ranks to units: build the table of followers, find each lane's escaped units, then follow the ranks
//! along all lanes at once.
//!
//! The streams come from the disk and may be anything. Every index is checked or reduced to the size
//! of its table, so wrong streams give `None` or wrong units, and never a panic.

use super::{DICTIONARY_UNITS, ESCAPE, LANES, Numbers, Streams, escape_bits, zeroed};
use crate::base::bits::simd::vectorized;

/// A row of 16 for each number: its 15 followers, and a place for the rank of an escape.
const TABLE: usize = 1 << 14;
const _: () = assert!((DICTIONARY_UNITS + 1) * 16 <= TABLE);

/// At `16 × number + rank`, the [`follower`] of that rank.
type Followers = [u32; TABLE];

/// A unit in the low half of a word, and the start of its own row in the high half. So one look-up
/// gives both the unit and where to look for the next.
#[inline(always)]
fn follower(unit: u16, number: u16) -> u32 {
    u32::from(unit) | (16 * u32::from(number)) << 16
}

pub struct Decoder {
    numbers: Box<Numbers>,
    /// Only the rows of the dictionary in hand are read, and each call fills those afresh.
    followers: Box<Followers>,
}

impl Decoder {
    pub fn new() -> Self {
        Self { numbers: zeroed(), followers: zeroed() }
    }

    /// Fills `units`, or returns `None` if the streams are no plane of that length.
    pub fn decode(&mut self, streams: &Streams, units: &mut [u16]) -> Option<()> {
        debug_assert!(!units.is_empty() && units.len().is_multiple_of(16 * LANES));
        let mut side = &streams.side[..];
        let dictionary = take_list(&mut side)?;
        if dictionary.len() > DICTIONARY_UNITS || streams.ranks.len() != units.len() / 2 {
            return None;
        }
        take_followers(&mut side, dictionary, &mut self.followers)?;

        (1..).zip(dictionary).for_each(|(number, &unit)| self.numbers[usize::from(unit)] = number);
        let escaped = side.iter().map(|&unit| follower(unit, self.numbers[usize::from(unit)]));
        // A step looks at the next sixteen of them, whether it needs them or not.
        let escaped: Vec<u32> = escaped.chain([0; 16]).collect();
        dictionary.iter().for_each(|&unit| self.numbers[usize::from(unit)] = 0);

        let (ranks, _) = streams.ranks.as_chunks::<8>();
        vectorized!(follow(&self.followers, &escaped, ranks, units.as_chunks_mut().0))
    }
}

/// Decodes the lanes in steps of sixteen units each. A step without an escape takes a shorter path.
/// `None` if there are more or fewer escaped units than escapes.
#[inline(always)]
fn follow(
    followers: &Followers,
    escaped: &[u32],
    ranks: &[[u8; 8]],
    units: &mut [[u16; 16]],
) -> Option<()> {
    let steps = ranks.len() / LANES;
    // For each lane, where its next escaped unit is.
    let (mut next, mut escapes) = ([0; LANES], 0);
    for (next, lane) in next.iter_mut().zip(ranks.chunks(steps)) {
        *next = escapes;
        escapes += lane.iter().map(|ranks| escape_bits(ranks).count_ones() as usize).sum::<usize>();
    }
    (escapes + 16 == escaped.len()).then_some(())?;

    let mut rows = [0; LANES];
    for step in 0..steps {
        let places: [usize; LANES] = std::array::from_fn(|lane| lane * steps + step);
        let ranks = places.map(|place| &ranks[place]);
        let units = units.get_disjoint_mut(places).expect("the lanes do not overlap");
        let escapes = ranks.map(escape_bits);
        if escapes == [0; LANES] {
            follow_step(followers, &mut rows, ranks, &[[0; 16]; LANES], units);
            continue;
        }
        let mut placed = [[0; 16]; LANES];
        for ((placed, next), escapes) in placed.iter_mut().zip(&mut next).zip(escapes) {
            place(escapes, escaped[*next..].first_chunk()?, placed);
            *next += escapes.count_ones() as usize;
        }
        follow_step(followers, &mut rows, ranks, &placed, units);
    }
    Some(())
}

/// Puts the first of the `escaped` followers in the places of the `escapes`.
#[inline(always)]
fn place(mut escapes: u64, escaped: &[u32; 16], placed: &mut [u32; 16]) {
    // Four at a time, as a branch for each would be mispredicted. Past the last escape, 0 is ORed in.
    for four in escaped.as_chunks::<4>().0 {
        for &follower in four {
            placed[escapes.trailing_zeros() as usize / 4 % 16] |=
                if escapes == 0 { 0 } else { follower };
            escapes &= escapes.wrapping_sub(1);
        }
        if escapes == 0 {
            break;
        }
    }
}

/// Sixteen units of each lane. `rows` has, for each lane, the row of the unit before. The table has 0 for
/// an escape, and `placed` has 0 for any other rank. The lanes are independent, so the processor overlaps
/// their chains of look-ups.
#[inline(always)]
fn follow_step(
    followers: &Followers,
    rows: &mut [u32; LANES],
    ranks: [&[u8; 8]; LANES],
    placed: &[[u32; 16]; LANES],
    units: [&mut [u16; 16]; LANES],
) {
    for byte in 0..8 {
        for (lane, ranks) in ranks.iter().enumerate() {
            let two_ranks = [ranks[byte] & 15, ranks[byte] >> 4];
            for (at, rank) in (2 * byte..).zip(two_ranks) {
                let next =
                    followers[(rows[lane] | u32::from(rank)) as usize % TABLE] | placed[lane][at];
                units[lane][at] = next as u16;
                rows[lane] = next >> 16;
            }
        }
    }
}

/// Takes a length, and then a list of that length, off the front of `side`.
fn take_list<'a>(side: &mut &'a [u16]) -> Option<&'a [u16]> {
    let length = usize::from(*side.split_off_first()?);
    side.split_off(..length)
}

/// Takes the followers of each number off the front of `side`.
fn take_followers(side: &mut &[u16], dictionary: &[u16], followers: &mut Followers) -> Option<()> {
    for row in &mut followers.as_chunks_mut::<16>().0[..=dictionary.len()] {
        let numbers = take_list(side).filter(|numbers| numbers.len() <= ESCAPE)?;
        *row = [0; 16];
        for (place, &number) in row.iter_mut().zip(numbers) {
            *place = follower(*dictionary.get(usize::from(number).checked_sub(1)?)?, number);
        }
    }
    Some(())
}
