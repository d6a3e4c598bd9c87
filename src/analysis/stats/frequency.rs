//! A frequency in cycles per heap, kept to enough places for the phase of any heap.
//!
//! The *phase* of a heap is its product with the frequency, mod 1. At heap 10^12 that rests on the
//! frequency's 13th decimal place, so a float would not do for long.

use crate::game::Evaluator;
use crate::input::formula;
use crate::{Error, Result, Warning};
use num_traits::ToPrimitive;
use std::fmt;
use std::str::FromStr;

const LONGEST_TEXT: usize = 200;
/// A decimal is too coarse where its rounding could move a phase by this much.
const TOLERATED_DRIFT: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Frequency {
    /// In units of 2^-128, so that a product that wraps loses just its whole part.
    fraction: u128,
    text: String,
}

impl Frequency {
    pub fn as_float(&self) -> f64 {
        self.fraction as f64 / 2f64.powi(128)
    }

    /// From 0 up to 1.
    pub fn phase_of(&self, heap: u64) -> f64 {
        (u128::from(heap).wrapping_mul(self.fraction) >> (128 - 53)) as f64 / 2f64.powi(53)
    }

    /// The warning, if it was typed as a decimal that has too few places for a span of `heaps`.
    pub fn warning(&self, heaps: u64) -> Option<Warning> {
        let (_, decimals) =
            self.text.split_once('.').filter(|_| self.text.parse::<f64>().is_ok())?;
        let places = decimals.bytes().take_while(u8::is_ascii_digit).count() as u32;
        let places_needed = (heaps as f64 / 2.0 / TOLERATED_DRIFT).log10().ceil() as u32;
        (places < places_needed).then_some(Warning::CoarseFrequency { places, places_needed })
    }
}

/// From a decimal, a fraction or a quadratic irrational between 0 and 1.
impl FromStr for Frequency {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refused = |fault: String| {
            Error::unreadable(text, fault).advise("give one such as 0.19, 1/5 or '(3-sqrt(5))/4'")
        };
        let is_plain = text.len() <= LONGEST_TEXT && !text.contains(',');
        let parsed = |text: &str| formula::parse(text, &[]).ok().filter(|_| is_plain);
        // Rounding up keeps the multiples of a fraction such as 1/5 at phase 0, and not just under 1.
        let scaled = parsed(text).and(parsed(&format!("ceil(2^128*({text}))")));
        let scaled = scaled.ok_or_else(|| refused("is not a number".into()))?;
        let value = Evaluator::new(&scaled).and_then(|formula| formula.constant()?.to_whole());
        let fraction = value
            .map_err(|fault| refused(fault.to_string()))?
            .to_u128()
            .filter(|&fraction| fraction > 0);
        let fraction = fraction.ok_or_else(|| refused("does not lie between 0 and 1".into()))?;
        Ok(Self { fraction, text: text.trim().into() })
    }
}

impl fmt::Display for Frequency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phases_are_right_at_the_highest_heaps_and_a_coarse_decimal_is_warned_of() {
        let read = |text: &str| text.parse::<Frequency>().unwrap();
        // The 87th Fibonacci number is even, so its phase is all but 1/2.
        assert!((read("(3-sqrt(5))/4").phase_of(679_891_637_638_612_258) - 0.5).abs() < 1e-15);
        assert!(read("1/5").phase_of(10u64.pow(18)) < 1e-15);
        assert_eq!(read("0.190983").warning(100_000), None);
        assert_eq!(
            read("0.190983").warning(100_000_000),
            Some(Warning::CoarseFrequency { places: 6, places_needed: 9 })
        );
        assert_eq!(read("1/5").warning(100_000_000), None);
        assert!(
            ["0", "1", "-0.5", "1/0", "x", "0,5", "1)+(2"]
                .iter()
                .all(|text| text.parse::<Frequency>().is_err())
        );
    }
}
