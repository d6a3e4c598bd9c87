//! Units to ranks: count the pairs in a sample, list the followers, then rank every unit.

use super::{DICTIONARY_UNITS, ESCAPE, LANES, Numbers, Streams, escape_bits, zeroed};
use crate::base::bits::ones;

/// The sample is this many pairs in a row, out of every [`SAMPLE_EVERY`] units.
const SAMPLE_PAIRS: usize = 64;
const SAMPLE_EVERY: usize = 256;

/// The distance between two rows of the matrix of pairs. It is an odd number of cache lines, so
/// that the starts of the rows do not compete for one set of the cache.
const ROW: usize = 1056;
const MATRIX: usize = 1 << 20;
const _: () = assert!(DICTIONARY_UNITS < ROW && (DICTIONARY_UNITS + 1) * ROW <= MATRIX);

pub struct Encoder {
    numbers: Box<Numbers>,
    /// For each pair of numbers, first how often it occurs in the sample, and later `15 − rank`. So
    /// a pair that was never seen, and is still 0, has the rank of an escape.
    pairs: Box<[u16; MATRIX]>,
}

/// The place in the matrix of the unit `number` after the unit `before`.
fn place_of(before: usize, number: usize) -> usize {
    // The remainder changes nothing, but spares each look-up a check of its bounds.
    (before * ROW + number) % MATRIX
}

/// What the sample showed.
struct SampledPairs {
    dictionary: Vec<u16>,
    /// The place in the matrix of each pair that occurs.
    places: Vec<u32>,
}

impl Encoder {
    pub fn new() -> Self {
        Self { numbers: zeroed(), pairs: zeroed() }
    }

    /// `None` if the method fits so badly that over a third of the units are escaped.
    pub fn encode(&mut self, units: &[u16]) -> Option<Streams> {
        debug_assert!(!units.is_empty() && units.len().is_multiple_of(16 * LANES));
        let sample = self.count_sample(units);
        let mut side = vec![sample.dictionary.len() as u16];
        side.extend(&sample.dictionary);
        self.list_followers(&sample, &mut side);
        let ranks = self.rank(units);

        let listed = side.len();
        for (ranks, units) in ranks.as_chunks::<8>().0.iter().zip(units.as_chunks::<16>().0) {
            ones(escape_bits(ranks)).for_each(|bit| side.push(units[bit / 4]));
        }
        sample.places.iter().for_each(|&place| self.pairs[place as usize] = 0);
        sample.dictionary.iter().for_each(|&unit| self.numbers[usize::from(unit)] = 0);
        (side.len() - listed <= units.len() / 3).then_some(Streams { side, ranks })
    }

    /// Numbers the units of the sample, and counts its pairs in the matrix.
    fn count_sample(&mut self, units: &[u16]) -> SampledPairs {
        let mut dictionary = Vec::new();
        let mut places = Vec::new();
        for run in units.as_chunks::<SAMPLE_EVERY>().0 {
            let mut before = None;
            for &unit in &run[..=SAMPLE_PAIRS] {
                let number = &mut self.numbers[usize::from(unit)];
                if *number == 0 && dictionary.len() < DICTIONARY_UNITS {
                    dictionary.push(unit);
                    *number = dictionary.len() as u16;
                }
                let number = usize::from(*number);
                // A unit that is not in the dictionary cannot be a follower.
                if let Some(before) = before.replace(number).filter(|_| number > 0) {
                    let place = place_of(before, number);
                    if self.pairs[place] == 0 {
                        places.push(place as u32);
                    }
                    self.pairs[place] = self.pairs[place].saturating_add(1);
                }
            }
        }
        SampledPairs { dictionary, places }
    }

    /// Writes each number's followers to `side`, and turns the counts in the matrix into ranks.
    fn list_followers(&mut self, sample: &SampledPairs, side: &mut Vec<u16>) {
        // One word for each pair, which sorts by row, then commonest first, then by place.
        let key = |&place: &u32| {
            let row = u64::from(place) / ROW as u64;
            row << 48 | u64::from(!self.pairs[place as usize]) << 32 | u64::from(place)
        };
        let row_of = |key: u64| key >> 48;
        let place_in = |key: u64| key as u32 as usize;
        let mut keys: Vec<u64> = sample.places.iter().map(key).collect();
        keys.sort_unstable();

        let mut rows = keys.chunk_by(|&a, &b| row_of(a) == row_of(b)).peekable();
        for before in 0..=sample.dictionary.len() as u64 {
            let row = rows.next_if(|row| row_of(row[0]) == before).unwrap_or_default();
            side.push(row.len().min(ESCAPE) as u16);
            for (rank, place) in row.iter().copied().map(place_in).enumerate() {
                self.pairs[place] = ESCAPE.saturating_sub(rank) as u16;
                side.extend((rank < ESCAPE).then_some((place % ROW) as u16));
            }
        }
        debug_assert!(rows.next().is_none());
    }

    fn rank(&self, units: &[u16]) -> Vec<u8> {
        let numbers = &*self.numbers;
        let pairs = &*self.pairs;
        let (twos, _) = units.as_chunks::<2>();
        let lane_bytes = twos.len() / LANES;
        let mut ranks = vec![0; twos.len()];
        for (ranks, twos) in ranks.chunks_mut(lane_bytes).zip(twos.chunks(lane_bytes)) {
            let mut before = 0;
            for (byte, two) in ranks.iter_mut().zip(twos) {
                let [first, second] = two.map(|unit| usize::from(numbers[usize::from(unit)]));
                // Flipping the four bits of `15 − rank` gives the rank.
                *byte =
                    !(pairs[place_of(before, first)] | pairs[place_of(first, second)] << 4) as u8;
                before = second;
            }
        }
        ranks
    }
}
