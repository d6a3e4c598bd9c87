//! A bitset that finds its next clear bit in a few steps, however long the run of set ones.
//!
//! Level 0 has the bits. Bit `i` of each further level is set when word `i` of the level below is
//! full. So one word of level 1 skips 4,096 set bits, and one of level 2 skips 262,144.

pub struct SkipBitset {
    levels: Vec<Vec<u64>>,
}

impl SkipBitset {
    /// Room for the bits under `end`, all clear.
    pub fn new(end: u64) -> Self {
        // Each level has spare words at its end. They are never full, so every search stops there.
        let above = |&words: &usize| (words > 3).then_some(words / 64 + 2);
        let sizes = std::iter::successors(Some(end as usize / 64 + 3), above);
        Self { levels: sizes.map(|words| vec![0; words]).collect() }
    }

    /// The memory for `bits` bits. The levels add 1/64 + 1/64² + … to it.
    pub fn bytes(bits: f64) -> f64 {
        bits / 8.0 * 64.0 / 63.0
    }

    #[inline]
    pub fn set(&mut self, bit: u64) {
        let mut at = bit as usize;
        for level in &mut self.levels {
            level[at / 64] |= 1 << (at % 64);
            at /= 64;
            if level[at] != u64::MAX {
                break;
            }
        }
    }

    /// The 64 bits from `bit` on, with that one lowest.
    #[inline]
    pub fn word_from(&self, bit: u64) -> u64 {
        let words = &self.levels[0][bit as usize / 64..];
        ((u128::from(words[1]) << 64 | u128::from(words[0])) >> (bit % 64)) as u64
    }

    /// The first clear bit from `bit` on.
    #[inline]
    pub fn next_clear(&self, bit: u64) -> u64 {
        // Climb while the rest of the word is full: the next word is the next bit one level up.
        let mut at = bit as usize;
        let mut level = 0;
        loop {
            let clear = !self.levels[level][at / 64] >> (at % 64);
            if clear != 0 {
                at += clear.trailing_zeros() as usize;
                break;
            }
            if level + 1 < self.levels.len() {
                at = at / 64 + 1;
                level += 1;
            } else {
                at = (at / 64 + 1) * 64;
            }
        }
        // Descend: a clear bit names a word below that is not full, so take its first clear bit.
        for words in self.levels[..level].iter().rev() {
            at = 64 * at + words[at].trailing_ones() as usize;
        }
        at as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_clear_bit_is_found_across_every_level() {
        for end in [0, 1, 63, 64, 65, 4095, 4096, 4097, 262_143, 262_144, 300_000] {
            let mut bits = SkipBitset::new(end);
            (0..end).filter(|&bit| bit != 5).for_each(|bit| bits.set(bit));
            for from in (0..70).chain([end / 2, end]).filter(|&from| from <= end) {
                assert_eq!(bits.next_clear(from), if from <= 5 { end.min(5) } else { end });
            }
        }
    }
}
