//! A digit of a number, or the sum of its digits, without writing each number out.
//!
//! A number is a *high* part, whose lowest digits are 0, plus a *low* part, which has only those. The
//! answer is the sum of the answers for the two: in base 10, 52,341 is 50,000 plus 2,341, and its digits
//! add up to 5 plus 10. The low parts are in a table, and nearby numbers share their high part.

use super::number::Number;

/// The table has at most this many entries.
const MOST_LOW_PARTS: i64 = 1 << 15;
/// Two Fibonacci numbers in a row, of which the second is the largest that the table allows.
const LOW_FIBONACCI: [i64; 2] = [17_711, 28_657];

#[derive(Clone, Copy, Debug)]
pub enum Base {
    /// At least 2.
    Powers(i64),
    /// The places are worth 1, 2, 3, 5, 8, …, and no two neighbours both have a 1.
    Zeckendorf,
}

#[derive(Debug)]
pub struct Digits {
    base: Base,
    /// `None` for the sum of all places.
    place: Option<u64>,
    /// The answer for each low part.
    table: Vec<u16>,
}

impl Digits {
    pub fn new(base: Base, place: Option<u64>) -> Self {
        let low_parts = match base {
            Base::Powers(base) => base.pow(MOST_LOW_PARTS.ilog(base)),
            Base::Zeckendorf => LOW_FIBONACCI[1],
        };
        let mut digits = Self { base, place, table: Vec::new() };
        digits.table = (0..low_parts).map(|low| digits.of(low) as u16).collect();
        digits
    }

    /// The largest digit.
    pub fn largest(&self) -> u64 {
        match self.base {
            Base::Powers(base) => base as u64 - 1,
            Base::Zeckendorf => 1,
        }
    }

    /// The answer for each of `numbers`, whose signs are ignored.
    #[inline(never)]
    pub fn of_each<N: Number>(&self, mut numbers: Vec<N>) -> Vec<N> {
        // The last high part, its answer, and the answers for the low parts that can follow it.
        let (mut high, mut of_high, mut of_low) = (0, 0, &self.table[..]);
        for number in &mut numbers {
            let Some(size) = number.abs().to_i64().filter(|&size| size < 1 << 62) else {
                *number = self.of(number.abs());
                continue;
            };
            if (size - high) as usize >= of_low.len() {
                let low_parts;
                (high, low_parts) = self.high_part(size);
                (of_high, of_low) = (self.of(high), &self.table[..low_parts]);
            }
            *number = (of_high + i64::from(of_low[(size - high) as usize])).into();
        }
        numbers
    }

    /// The high part of `number`, and how many numbers have it.
    fn high_part(&self, number: i64) -> (i64, usize) {
        let low_parts = self.table.len() as i64;
        if let Base::Powers(_) = self.base {
            return (number - number % low_parts, self.table.len());
        }
        let (mut high, mut lowest_worth) = (0, 0);
        for_each_zeckendorf_one(number, |_, &worth| {
            if worth >= low_parts {
                (high, lowest_worth) = (high + worth, worth);
            }
        });
        // A 1 in the lowest high place rules out a 1 in the highest low place.
        (high, LOW_FIBONACCI[usize::from(lowest_worth != low_parts)] as usize)
    }

    /// The answer for a `number` that is not negative, digit by digit.
    fn of<N: Number>(&self, mut number: N) -> N {
        let counts = |place: u64| self.place.is_none_or(|wanted| wanted == place);
        let Base::Powers(base) = self.base else {
            let mut ones = 0;
            for_each_zeckendorf_one(number, |place, _| ones += i64::from(counts(place)));
            return ones.into();
        };
        let (mut sum, mut place) = (N::zero(), 0);
        while !number.is_zero() {
            let digit;
            (number, digit) = number.div_rem(&base.into());
            if counts(place) {
                sum = sum + digit;
            }
            place += 1;
        }
        sum
    }
}

/// Calls `visit` with each place that has a 1, and what it is worth, from the highest down.
fn for_each_zeckendorf_one<N: Number>(mut number: N, mut visit: impl FnMut(u64, &N)) {
    let (mut place, mut worth, mut next) = (0, N::from(1), N::from(2));
    while next <= number {
        (place, worth, next) = (place + 1, next.clone(), worth + next);
    }
    while !number.is_zero() {
        if worth <= number {
            number = number - worth.clone();
            visit(place, &worth);
        }
        (place, worth, next) = (place.saturating_sub(1), next - worth.clone(), worth);
    }
}
