//! Counts of the terms in each residue class, many moduli in one pass.
//!
//! A sparse plane is counted a term at a time, by division. A dense plane has too many terms for that,
//! and is added up in columns instead:
//!
//! 1. A word spans 128 heaps, so words that are `m` apart hold the same residues modulo `m` in the same
//!    bits. Write the plane as a table with `m` words to a row. Modulo 3, bit 1 of words 0, 3 and 6
//!    is the heaps 2, 386 and 770, all of residue 2.
//! 2. Each of the `64 m` bit columns of the table is summed. Rows are added in binary, with a word for
//!    each of the places 1, 2 and 4, so that eight rows carry out one word of eights. Then
//!    `eights >> b & 0x0101…01` moves the bits `b`, `b + 8`, …, `b + 56` each into a byte of its own,
//!    so one addition counts eight columns. A byte is emptied before it passes 255.
//! 3. A byte spans 16 heaps, so bytes that are `m` apart hold the same residues too. The columns are
//!    added up by their bit and by their byte modulo `m`, and each of those sums is of one residue.
//!
//! The terms before the first row and after the last go into those sums one by one.

use super::fold::{Footprint, fold};
use super::piece::{Piece, PiecePlane};
use crate::base::bits::simd::vectorized;
use crate::base::bits::{count_ones, ones};
use crate::base::error::{Remedy, Setting};
use crate::{Control, Error, Result, Store};
use fearless_simd::{prelude::*, u64x4};
use std::ops::Range;

impl Setting {
    pub(crate) const MODULI: Self = Self::new("moduli", "the moduli");
}

/// For each modulus, the count of each residue.
pub type Residues = Vec<Vec<u64>>;

/// Step 3 of the header: for each bit of a byte, a sum for each number of a byte modulo the row's length.
/// A vector's bytes run on past the last number, into sums that stand for the first numbers again.
type ByteSums = [Vec<u32>; 8];

/// Words added side by side, as one vector.
const LANES: usize = 4;
const LOWEST_BIT_OF_EACH_BYTE: u64 = 0x0101_0101_0101_0101;
/// How many rows a byte of eights can count.
const ROWS_PER_BYTE: usize = 8 * u8::MAX as usize;
/// How many words of a sparse plane have their terms listed at a time.
const LISTED_WORDS: usize = 256;
/// The most residue classes, over all moduli.
const MAX_RESIDUE_CLASSES: u64 = 200_000;

/// The odd numbers from 3 to 99.
pub fn default_moduli() -> Vec<u64> {
    (3..100).step_by(2).collect()
}

pub fn validate_moduli(moduli: &[u64]) -> Result<()> {
    if moduli.is_empty() || moduli.iter().any(|&modulus| modulus < 2) {
        return Err(Error::invalid("each modulus must be at least 2").advise(Remedy::Give(
            "a list of moduli",
            Setting::MODULI,
            "2..20",
        )));
    }
    if moduli.iter().copied().fold(0, u64::saturating_add) > MAX_RESIDUE_CLASSES {
        return Err(Error::past_limit("the sum of the moduli", MAX_RESIDUE_CLASSES)
            .advise("check them in several goes"));
    }
    Ok(())
}

/// The residue counts of each of the adjoining `intervals`, among `heaps`.
pub fn residues(
    store: &Store,
    intervals: &[Range<u64>],
    heaps: &Range<u64>,
    moduli: &[u64],
    control: &Control,
) -> Result<Vec<Residues>> {
    let counter = ResidueCounter::new(moduli);
    let rows =
        fold(store, intervals, heaps, counter.footprint(), control, |piece| counter.count(&piece))?;
    Ok(rows.iter().map(|row| counter.for_every_modulus(row)).collect())
}

/// A modulus that divides another is read off that one's counts: of 3, 5 and 15, only 15 is counted.
pub struct ResidueCounter<'a> {
    moduli: &'a [u64],
    /// Ascending.
    counted: Vec<u64>,
}

impl<'a> ResidueCounter<'a> {
    pub fn new(moduli: &'a [u64]) -> Self {
        let divides_no_other =
            |&modulus: &u64| moduli.iter().all(|&other| other == modulus || other % modulus != 0);
        let mut counted: Vec<u64> = moduli.iter().copied().filter(divides_no_other).collect();
        counted.sort_unstable();
        counted.dedup();
        Self { moduli, counted }
    }

    pub fn footprint(&self) -> Footprint {
        Footprint {
            result: 8 * self.counted.iter().sum::<u64>(),
            scratch: self.counted.last().map_or(0, |&largest| scratch_bytes(largest)),
        }
    }

    /// The counts of `piece` for the moduli that are counted. They merge with those of other pieces.
    pub fn count(&self, piece: &Piece) -> Residues {
        if self.counted.is_empty() { Residues::new() } else { count(piece, &self.counted) }
    }

    /// `counted` is empty if its interval has none of the heaps.
    pub fn for_every_modulus(&self, counted: &Residues) -> Residues {
        let read_off = |&modulus: &u64| {
            let of_multiple =
                counted.iter().find(|counts| (counts.len() as u64).is_multiple_of(modulus));
            reduce(of_multiple.map_or(&[], Vec::as_slice), modulus as usize)
        };
        self.moduli.iter().map(read_off).collect()
    }
}

/// The counts modulo `modulus`, from those modulo a multiple of it.
fn reduce(of_multiple: &[u64], modulus: usize) -> Vec<u64> {
    let mut counts = vec![0; modulus];
    for (residue, count) in of_multiple.iter().enumerate() {
        counts[residue % modulus] += count;
    }
    counts
}

/// The memory that [`count`] needs beside its result, at most.
pub fn scratch_bytes(largest_modulus: u64) -> u64 {
    // A plane has at most 2^21 slots, and `suits_columns` wants 64 terms to each word of a row.
    let longest_row = largest_modulus.min((1 << 21) / 64);
    // The sums and the partial sums of a word take under 128 bytes.
    longest_row * 128 + (LISTED_WORDS * 64 * size_of::<u64>()) as u64
}

/// The residue counts of the terms in `piece`.
pub fn count(piece: &Piece, moduli: &[u64]) -> Residues {
    let mut all: Residues = moduli.iter().map(|&modulus| vec![0; modulus as usize]).collect();
    for parity in 0..2 {
        let plane = piece.plane(parity);
        let terms = vectorized!(count_ones(&plane.words[plane.touched_words()])) as usize;
        if terms == 0 {
            continue;
        }
        let mut by_term = Vec::new();
        for counts in &mut all {
            if suits_columns(terms, plane.whole_words().len(), counts.len()) {
                count_by_column(&plane, counts);
            } else {
                by_term.push(&mut counts[..]);
            }
        }
        count_by_term(&plane, plane.touched_words(), &mut by_term);
    }
    all
}

/// Adding a word costs about a third as much as dividing a term, and then each column costs a step.
fn suits_columns(terms: usize, words: usize, modulus: usize) -> bool {
    3 * terms >= words && terms >= 64 * modulus
}

/// Adds the terms in `words` to each of `all`, whose length is its modulus. The terms are listed
/// once for all the moduli.
fn count_by_term(plane: &PiecePlane, words: Range<usize>, all: &mut [&mut [u64]]) {
    if all.is_empty() {
        return;
    }
    let mut terms = Vec::new();
    for first in words.clone().step_by(LISTED_WORDS) {
        terms.clear();
        for word in first..words.end.min(first + LISTED_WORDS) {
            terms.extend(plane.terms_in(word));
        }
        for counts in &mut *all {
            let modulus = counts.len() as u64;
            terms.iter().for_each(|term| counts[(term % modulus) as usize] += 1);
        }
    }
}

/// Adds the terms of `plane` to `counts`, whose length is the modulus.
fn count_by_column(plane: &PiecePlane, counts: &mut [u64]) {
    let modulus = counts.len();
    let whole = plane.whole_words();
    // A vector may reach past the end of its row, so `LANES` words must follow the last row.
    let rows = whole.len().saturating_sub(LANES) / modulus;
    let table = whole.start..whole.start + rows * modulus;
    let mut sums =
        vectorized!(simd => sum_columns(simd, &plane.words[table.start..], modulus, rows));
    let touched = plane.touched_words();
    for word in (touched.start..table.start).chain(table.end..touched.end) {
        let first_byte = 8 * (word + modulus - table.start) % modulus;
        ones(plane.clipped_word(word)).for_each(|bit| sums[bit % 8][first_byte + bit / 8] += 1);
    }

    let step = 16 % modulus;
    for (bit, sums) in (0..).zip(sums) {
        let first_heap = plane.first_heap + 128 * table.start as u64 + 2 * bit;
        let mut residue = (first_heap % modulus as u64) as usize;
        for sum in sums {
            counts[residue] += u64::from(sum);
            residue += step;
            residue -= if residue >= modulus { modulus } else { 0 };
        }
    }
}

/// Steps 2 and 3 of the header, for a table of `rows` rows of `row_length` words at the start of `words`.
#[inline(always)]
fn sum_columns<S: Simd>(simd: S, words: &[u64], row_length: usize, rows: usize) -> ByteSums {
    let mut sums = [0; 8].map(|_| vec![0; row_length + 8 * LANES]);
    let zero = u64x4::splat(simd, 0);
    let vectors_in_a_row = row_length.div_ceil(LANES);
    let empty_row = vec![[0; LANES]; vectors_in_a_row];
    for first_row in (0..rows).step_by(ROWS_PER_BYTE) {
        let end_row = rows.min(first_row + ROWS_PER_BYTE);
        let mut partial =
            vec![PartialSums { places: [zero; 3], eights: [zero; 8] }; vectors_in_a_row];
        for first_of_eight in (first_row..end_row).step_by(8) {
            let mut eight_rows = [&empty_row[..vectors_in_a_row]; 8];
            for (row, vectors) in (first_of_eight..end_row).zip(&mut eight_rows) {
                *vectors = &words[row * row_length..].as_chunks().0[..vectors_in_a_row];
            }
            for (column, partial) in partial.iter_mut().enumerate() {
                let mut addends = [zero; 8];
                for (addend, vectors) in addends.iter_mut().zip(eight_rows) {
                    *addend = u64x4::from_slice(simd, &vectors[column]);
                }
                partial.add(addends);
            }
        }
        for (partial, word) in partial.iter().zip((0..).step_by(LANES)) {
            // The last vector of a row spills into the next. Its extra lanes are dropped.
            partial.add_to(&mut sums, 8 * word % row_length, 8 * LANES.min(row_length - word));
        }
    }
    sums
}

/// The sums so far of the bit columns of one vector.
#[derive(Clone, Copy)]
struct PartialSums<S: Simd> {
    /// Each sum's binary digits for 1, 2 and 4.
    places: [u64x4<S>; 3],
    /// How many eights each has, indexed by the bit within its byte, then by the lane and the byte.
    eights: [u64x4<S>; 8],
}

impl<S: Simd> PartialSums<S> {
    #[inline(always)]
    fn add(&mut self, mut addends: [u64x4<S>; 8]) {
        // Each pair of addends leaves a carry, which is an addend of the next place.
        for (digits, pairs) in self.places.iter_mut().zip([4, 2, 1]) {
            for pair in 0..pairs {
                let (one, other) = (addends[2 * pair], addends[2 * pair + 1]);
                addends[pair] = one & other | (one ^ other) & *digits;
                *digits ^= one ^ other;
            }
        }
        for (bit, eights) in (0u32..).zip(&mut self.eights) {
            *eights += addends[0] >> bit & LOWEST_BIT_OF_EACH_BYTE;
        }
    }

    /// Adds those of the first `bytes` of the vector to `sums`, from the number `first` on.
    #[inline(always)]
    fn add_to(&self, sums: &mut ByteSums, first: usize, bytes: usize) {
        let [ones, twos, fours] = self.places;
        for ((bit, eights), sums) in (0u32..).zip(self.eights).zip(sums) {
            let rest = (ones >> bit & LOWEST_BIT_OF_EACH_BYTE)
                | (twos >> bit & LOWEST_BIT_OF_EACH_BYTE) << 1
                | (fours >> bit & LOWEST_BIT_OF_EACH_BYTE) << 2;
            let [eights, rest] =
                [eights, rest].map(|lanes| bytemuck::cast::<_, [u8; 8 * LANES]>(*lanes));
            for ((sum, eights), rest) in sums[first..][..bytes].iter_mut().zip(eights).zip(rest) {
                *sum += 8 * u32::from(eights) + u32::from(rest);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn full_columns_do_not_overflow_their_bytes() {
        for rows in [0, 7, 8, 9, ROWS_PER_BYTE - 1, ROWS_PER_BYTE, 2 * ROWS_PER_BYTE + 7] {
            let words = vec![u64::MAX; 3 * rows + LANES];
            let sums = vectorized!(simd => sum_columns(simd, &words, 3, rows));
            assert_eq!(sums.map(|sums| sums.iter().sum::<u32>()), [24 * rows as u32; 8]);
        }
    }
}
