//! Finds the least heap that fails a condition.

use super::Condition;
use super::scan::{LONGEST_STRETCH, Stretch, scan};
use super::tree::Test;
use crate::base::bits::simd::vectorized;
use crate::{Control, Result, Solution};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

impl Condition {
    /// The least of `heaps` that fails it, and how many meet its premise if there is no such heap.
    pub(crate) fn first_failure(
        &self,
        solution: &Solution,
        heaps: &Range<u64>,
        control: &Control,
    ) -> Result<(Option<u64>, u64)> {
        let (premise, failure): (Option<Test>, Test) = self.premise_and_failure();
        // The least failure so far. No thread goes on past it.
        let least = AtomicU64::new(u64::MAX);
        let try_stretch = |stretch: Stretch| {
            let mut meeting_premise = 0;
            for window in stretch.windows() {
                let mut window = window?;
                if window.heaps.start > least.load(Relaxed) {
                    break;
                }
                premise.iter().try_for_each(|premise| window.filter(premise, &stretch.solution))?;
                meeting_premise += vectorized!(window.passed(0..u64::MAX).count());
                window.filter(&failure, &stretch.solution)?;
                let failing = window.passed(0..u64::MAX);
                if vectorized!(failing.count()) > 0 {
                    let heap = failing.terms().next();
                    least.fetch_min(heap.expect("one was counted"), Relaxed);
                    return Ok((heap, 0));
                }
            }
            Ok((None, meeting_premise))
        };
        let mut meeting_premise = 0;
        for stretch in scan(
            solution,
            &self.reach,
            self.reach.tried(heaps),
            [LONGEST_STRETCH, 0],
            control,
            try_stretch,
        )? {
            match stretch? {
                (None, count) => meeting_premise += count,
                found => return Ok(found),
            }
        }
        Ok((None, meeting_premise))
    }
}
