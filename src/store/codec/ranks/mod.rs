//! The rank codec, for dense planes: each 16 bits are named by their rank among what usually follows
//! the 16 bits before them.
//!
//! A game's moves forbid most patterns of bits. So a plane that is cut into 16-bit *units* has only
//! a few hundred distinct ones, and each is followed by only a few others.
//!
//! 1. The units that occur in a sample of the plane form the *dictionary*, and are numbered from 1.
//!    Number 0 stands for every other unit, and for the start of a lane.
//! 2. For each number, its *followers* are listed: the units that came next, commonest first, up to
//!    15 of them.
//! 3. Each unit of the plane becomes its *rank*: its place among the followers of the unit before
//!    it. A unit that is not among them gets the rank 15 and is *escaped*: written out in full.
//!
//! Take the units `A B A B A C`. The dictionary is A, B, C. The followers of A are B and C, and the
//! only follower of B is A.
//!
//! | unit | A | B | A | B | A | C |
//! |---|---|---|---|---|---|---|
//! | followers of the unit before | none | B, C | A | B, C | A | B, C |
//! | rank | 15, and A is escaped | 0 | 0 | 0 | 0 | 1 |
//!
//! A rank takes half a byte and is mostly small, so zstd then packs the ranks well.
//!
//! To decode a unit one needs the unit before it, so decoding is a chain of table look-ups whose
//! speed is bound by their latency. A plane is therefore cut into four equal *lanes*, each starting
//! afresh, which are decoded side by side.
//!
//! Invariant: the tables of an [`Encoder`], and the numbers of a [`Decoder`], are all zero between calls. Each call
//! clears just the places that it set, which is far less work than clearing a table.

mod decode;
mod encode;

pub use decode::Decoder;
pub use encode::Encoder;

const LANES: usize = 4;
/// The rank of an escaped unit; also the most followers that a unit has.
const ESCAPE: usize = 15;
/// The most units in a dictionary.
const DICTIONARY_UNITS: usize = 991;

/// A plane in two streams, both still to be packed.
pub struct Streams {
    /// The dictionary, then the followers of each number, each list after its length. Then the
    /// escaped units.
    pub side: Vec<u16>,
    /// A byte for each two units, the first in the low half.
    pub ranks: Vec<u8>,
}

/// For each of the 2^16 units, its number in the dictionary.
type Numbers = [u16; 1 << 16];

/// An array on the heap, made without passing through the stack.
fn zeroed<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().unwrap_or_else(|_| unreachable!("the length is N"))
}

/// For each escape among sixteen ranks, the lowest bit of its half byte.
#[inline(always)]
fn escape_bits(ranks: &[u8; 8]) -> u64 {
    let ranks = u64::from_le_bytes(*ranks);
    let pairs = ranks & ranks >> 2;
    pairs & pairs >> 1 & 0x1111_1111_1111_1111
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_ranked_among_the_followers_of_the_unit_before() {
        let (a, b, c) = (0x0101, 0x0202, 0x0303);
        let lane = [a, b, a, b, a, c].into_iter().cycle().take(256);
        let units: Vec<u16> = std::iter::repeat_n(lane, LANES).flatten().collect();
        let streams = Encoder::new().encode(&units).unwrap();

        let dictionary = [3, a, b, c];
        // Of number 0 none; of A, B and C; of B, A; of C, A.
        let followers = [0, 2, 2, 3, 1, 1, 1, 1];
        assert_eq!(streams.side, [&dictionary[..], &followers, &[a; LANES]].concat());
        assert_eq!(streams.ranks[..3], [0x0f, 0x00, 0x10]);

        let mut decoded = vec![0; units.len()];
        Decoder::new().decode(&streams, &mut decoded).unwrap();
        assert_eq!(decoded, units);
    }
}
