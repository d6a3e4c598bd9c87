//! How a range of heaps is cut up for a plot, so that the plot is full at any scale.
//!
//! | view | axis | a *bin*, where a running total is taken | a *stretch*, which gives a local figure |
//! |---|---|---|---|
//! | wide | logarithmic | 1/128 of a doubling, as in `profile.rs` | about 2% of the heap |
//! | close | linear | 1/900 of the range | about 1/300 of the range |

use super::bin_end;
use std::ops::Range;

/// A view of up to this many heaps is close, and so is any whose ends differ by under a factor of ten.
const FEW_HEAPS: u64 = 1000;
const CLOSE_BINS: u64 = 900;
const CLOSE_STRETCHES: u64 = 300;
/// A shorter stretch would show little but chance. It is used only to give a view [`LEAST_STRETCHES`].
const SHORT_STRETCH: u64 = 256;
const LEAST_STRETCHES: u64 = 64;

/// A view of some heaps.
pub struct Zoom<'a>(pub &'a Range<u64>);

impl Zoom<'_> {
    fn length(&self) -> u64 {
        self.0.end - self.0.start
    }

    pub fn is_close(&self) -> bool {
        self.length() <= FEW_HEAPS + 1 || self.0.end / 10 < self.0.start
    }

    /// They adjoin, and cover the heaps.
    pub fn bins(&self) -> Vec<Range<u64>> {
        let from = |start: u64| {
            let end = if self.is_close() {
                start + self.length().div_ceil(CLOSE_BINS)
            } else if start == 0 {
                1
            } else {
                bin_end(start)
            };
            (start < self.0.end).then_some(start..end.min(self.0.end))
        };
        std::iter::successors(from(self.0.start), |bin| from(bin.end)).collect()
    }

    /// The `bins` of each stretch. The last takes those that are left over.
    pub fn stretches<'b, B>(
        &self,
        bins: &'b [B],
        heaps_of: impl Fn(&B) -> &Range<u64>,
    ) -> Vec<&'b [B]> {
        let (mut all, mut rest) = (Vec::new(), bins);
        while let Some(first) = rest.first() {
            let start = heaps_of(first).start;
            let usual = if self.is_close() { self.length() / CLOSE_STRETCHES } else { start / 48 };
            let least = usual.max(SHORT_STRETCH.min(self.length() / LEAST_STRETCHES)).max(1);
            let last = rest.iter().position(|bin| heaps_of(bin).end - start >= least);
            let last = last.filter(|&last| self.0.end - heaps_of(&rest[last]).end >= least);
            all.extend(rest.split_off(..last.map_or(rest.len(), |last| last + 1)));
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_view_is_covered_and_full() {
        for start in [0, 1, 999, 267_900_000, 10u64.pow(15)] {
            for length in [1, 2, 63, 64, 901, 1002, 5000, 200_001, 10u64.pow(11)] {
                let heaps = start..start + length;
                let bins = Zoom(&heaps).bins();
                assert_eq!((bins[0].start, bins[bins.len() - 1].end), (heaps.start, heaps.end));
                assert!(
                    bins.array_windows()
                        .all(|[one, next]| !one.is_empty() && one.end == next.start)
                );
                let stretches = Zoom(&heaps).stretches(&bins, |bin| bin);
                assert_eq!(stretches.concat(), bins);
                assert!((length.min(40)..2000).contains(&(stretches.len() as u64)), "{heaps:?}");
            }
        }
    }
}
