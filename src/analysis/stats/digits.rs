//! Eppstein's digit tables: how often each digit stands in each place of the terms.
//!
//! No term is written out in digits. In base 10, say:
//!
//! - The *low* places, units to hundreds, depend only on the residue modulo 1000. So the residues
//!   are counted once, and the terms of residue 742 add to the digits 2, 4 and 7.
//! - In a *high* place the digit stays the same for a long run of heaps: 3000 to 3999 all have a 3 in
//!   the thousands. So the terms of each run are counted in bulk.

use super::piece::Piece;
use super::residues;
use crate::base::bits::simd::vectorized;
use crate::base::error::{Remedy, Setting};
use crate::{Error, Result};

impl Setting {
    pub(crate) const DIGIT_BASES: Self = Self::new("digits", "the bases");
}

/// The largest base whose digits are counted, and the most bases in one request.
pub const MAX_BASE: u64 = 256;
/// Even in base 2, no heap has more digits.
pub const MAX_PLACES: u32 = 64;
/// A place is high if its value, which is the length of its runs, is at least this.
const HIGH_PLACE_VALUE: u64 = 256;

pub fn validate_bases(bases: &[u64]) -> Result<()> {
    let fault = if bases.iter().any(|base| !(2..=MAX_BASE).contains(base)) {
        format!("each base must be from 2 to {MAX_BASE}")
    } else if bases.len() as u64 > MAX_BASE {
        format!("digits are counted in at most {MAX_BASE} bases")
    } else {
        return Ok(());
    };
    Err(Error::invalid(fault).advise(Remedy::Give("a list of bases", Setting::DIGIT_BASES, "5,7")))
}

/// How many of the first `places` places are low.
fn low_places(base: u64, places: u32) -> u32 {
    (0..places).take_while(|&place| base.saturating_pow(place) < HIGH_PLACE_VALUE).count() as u32
}

/// The memory that [`count`] needs beside its result.
pub fn scratch_bytes(base: u64) -> u64 {
    let modulus = base.pow(low_places(base, MAX_PLACES));
    8 * modulus + residues::scratch_bytes(modulus)
}

/// For each place from the units up, the count of each digit. Short terms are padded with zeros.
pub fn count(piece: &Piece, base: u64, places: u32) -> Vec<Vec<u64>> {
    let low_places = low_places(base, places);
    let residue_counts = residues::count(piece, &[base.pow(low_places)]).remove(0);
    let count_place = |place| {
        let place_value = base.saturating_pow(place);
        let mut counts = vec![0; base as usize];
        if place < low_places {
            for (residue, count) in (0..).zip(&residue_counts) {
                counts[(residue / place_value % base) as usize] += count;
            }
        } else {
            let runs = piece.heaps.start / place_value..=(piece.heaps.end - 1) / place_value;
            vectorized!(for run in runs.clone() {
                let heaps = run * place_value..(run + 1) * place_value;
                counts[(run % base) as usize] += piece.within(heaps).count();
            });
        }
        counts
    };
    (0..places).map(count_place).collect()
}
