//! Partial results that join exactly, so that threads and shards may cut the work anywhere.

/// The result of some heaps, which the result of the heaps just after them can join.
///
/// Merging must be associative, and give just what one pass over all the heaps would give. That rules
/// out sums of floating-point numbers, whose rounding depends on where the cuts fall.
pub trait Merge: Send {
    fn merge(&mut self, later: Self);
}

/// Counts add up.
impl Merge for u64 {
    fn merge(&mut self, later: Self) {
        *self += later;
    }
}

/// Item by item. The shorter list is taken to go on with empty results, so `[1]` and `[2, 5]` give `[3, 5]`.
impl<T: Merge> Merge for Vec<T> {
    fn merge(&mut self, later: Self) {
        let mut later = later.into_iter();
        self.iter_mut().zip(&mut later).for_each(|(item, later)| item.merge(later));
        self.extend(later);
    }
}

impl<A: Merge, B: Merge> Merge for (A, B) {
    fn merge(&mut self, later: Self) {
        self.0.merge(later.0);
        self.1.merge(later.1);
    }
}
