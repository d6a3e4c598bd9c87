//! The numbers that finite games can equal: fractions whose denominator is a power of 2.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

/// The binary places of [`Dyadic::rough`].
const ROUGH_PLACES: u64 = 62;

/// `numerator / 2^places`, in lowest terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dyadic {
    /// The number rounded down to a few places, which decides nearly every comparison.
    rough: i128,
    places: u64,
    numerator: Arc<BigInt>,
}

impl Dyadic {
    pub fn new(numerator: BigInt, places: u64) -> Self {
        let twos = numerator.trailing_zeros().map_or(places, |twos| twos.min(places));
        let mut number =
            Self { rough: 0, places: places - twos, numerator: Arc::new(numerator >> twos) };
        number.rough = number.floor_at(ROUGH_PLACES).to_i128().expect("no value passes its heap");
        number
    }

    pub fn places(&self) -> u64 {
        self.places
    }

    /// This times 2^`places`, rounded down.
    pub fn floor_at(&self, places: u64) -> BigInt {
        match places.checked_sub(self.places) {
            Some(more) => &*self.numerator << more,
            None => &*self.numerator >> (self.places - places),
        }
    }
}

impl Ord for Dyadic {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let places = self.places.max(other.places);
        match self.rough.cmp(&other.rough) {
            Ordering::Equal
                if places > ROUGH_PLACES && !Arc::ptr_eq(&self.numerator, &other.numerator) =>
            {
                self.floor_at(places).cmp(&other.floor_at(places))
            }
            order => order,
        }
    }
}

impl PartialOrd for Dyadic {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// As in `-3` and `5/8`.
impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.places {
            0 => write!(f, "{}", self.numerator),
            places => write!(f, "{}/{}", self.numerator, BigInt::from(1) << places),
        }
    }
}
