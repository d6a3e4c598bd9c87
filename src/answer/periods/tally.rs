//! The counts and rows of some sets. Tallies merge to the same result however the sets were shared out.

use super::Cycle;
use serde::Deserialize;
use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::mem::take;
use std::vec;

/// A row as it waits to be handed out.
#[derive(Deserialize)]
pub struct KeptRow {
    /// The position of the set in its family or list.
    pub number: u64,
    /// Empty for a set of a family, whose moves can be worked out from its number.
    pub moves: Box<[u64]>,
    /// `None` if the set is unresolved.
    pub cycle: Option<Cycle>,
}

impl KeptRow {
    fn bytes(&self) -> u64 {
        // The allocator rounds a size up by at most a quarter.
        (size_of::<Self>() + size_of_val(&*self.moves) * 5 / 4) as u64
    }

    /// The better row has the lesser rank: a longer period, or else an earlier set.
    fn rank(&self) -> impl Ord + use<> {
        (Reverse(self.cycle.map(|cycle| cycle.period)), self.number)
    }
}

impl Ord for KeptRow {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for KeptRow {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for KeptRow {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for KeptRow {}

/// The best rows so far, up to a number of them.
struct BestRows {
    most: usize,
    /// The worst row is on top, ready to be dropped.
    heap: BinaryHeap<KeptRow>,
    bytes: u64,
}

impl BestRows {
    fn new(most: u64) -> Self {
        Self { most: most as usize, heap: BinaryHeap::new(), bytes: 0 }
    }

    fn offer(&mut self, row: KeptRow) {
        if self.heap.len() < self.most {
            self.bytes += row.bytes();
            self.heap.push(row);
        } else if let Some(mut worst) = self.heap.peek_mut()
            && row < *worst
        {
            self.bytes = self.bytes + row.bytes() - worst.bytes();
            *worst = row;
        }
    }

    /// The row that the next good one will displace, if there is no room left.
    fn next_to_go(&self) -> Option<&KeptRow> {
        self.heap.peek().filter(|_| self.heap.len() == self.most)
    }

    /// Takes the rows, best first.
    fn take_sorted(&mut self) -> Vec<KeptRow> {
        self.bytes = 0;
        let mut rows = take(&mut self.heap).into_vec();
        rows.sort_unstable();
        rows
    }
}

enum Keeping {
    All(Vec<KeptRow>),
    Top { proved: BestRows, unresolved: BestRows },
}

pub struct ScanTally {
    /// How many sets were searched, whether or not their rows are kept.
    pub sets: u64,
    /// How many of them are unresolved.
    pub unresolved: u64,
    keeping: Keeping,
}

impl ScanTally {
    /// Keeps every row, or the `top` longest periods and the first `top` unresolved sets.
    pub fn new(top: Option<u64>) -> Self {
        let keeping = match top {
            None => Keeping::All(Vec::new()),
            Some(top) => {
                Keeping::Top { proved: BestRows::new(top), unresolved: BestRows::new(top) }
            }
        };
        Self { sets: 0, unresolved: 0, keeping }
    }

    /// Counts a set, and keeps its row if it is wanted.
    pub fn add(&mut self, row: KeptRow) {
        self.sets += 1;
        self.unresolved += u64::from(row.cycle.is_none());
        self.offer(row);
    }

    /// Keeps the row of a set that is counted elsewhere, if it is wanted.
    pub fn offer(&mut self, row: KeptRow) {
        match &mut self.keeping {
            Keeping::All(rows) => rows.push(row),
            Keeping::Top { proved, .. } if row.cycle.is_some() => proved.offer(row),
            Keeping::Top { unresolved, .. } => unresolved.offer(row),
        }
    }

    pub fn merge(&mut self, mut other: Self) {
        self.sets += other.sets;
        self.unresolved += other.unresolved;
        other.take_rows().for_each(|row| self.offer(row));
    }

    /// A set that comes after all of these is wanted only if its period is longer than this.
    pub fn period_to_beat(&self) -> u64 {
        match &self.keeping {
            Keeping::All(_) => 0,
            Keeping::Top { proved, .. } => {
                proved.next_to_go().and_then(|row| row.cycle).map_or(0, |cycle| cycle.period)
            }
        }
    }

    /// Whether later sets can displace rows, so that none is final before the last set.
    pub fn is_top(&self) -> bool {
        matches!(self.keeping, Keeping::Top { .. })
    }

    /// The memory that the rows of a top take.
    pub fn top_bytes(&self) -> u64 {
        match &self.keeping {
            Keeping::All(_) => 0,
            Keeping::Top { proved, unresolved } => proved.bytes + unresolved.bytes,
        }
    }

    /// Takes the rows: by number, or for a top by rank.
    pub fn take_rows(&mut self) -> OrderedRows {
        match &mut self.keeping {
            Keeping::All(rows) => {
                rows.sort_unstable_by_key(|row| row.number);
                OrderedRows::new(take(rows), Vec::new())
            }
            Keeping::Top { proved, unresolved } => {
                OrderedRows::new(proved.take_sorted(), unresolved.take_sorted())
            }
        }
    }
}

/// Two lists of rows, one after the other. To join those of a large top would double its memory.
#[derive(Default)]
pub struct OrderedRows {
    first: vec::IntoIter<KeptRow>,
    second: vec::IntoIter<KeptRow>,
}

impl OrderedRows {
    pub fn new(first: Vec<KeptRow>, second: Vec<KeptRow>) -> Self {
        Self { first: first.into_iter(), second: second.into_iter() }
    }

    /// The rows that have not been taken yet.
    pub fn remaining(&self) -> impl Iterator<Item = &KeptRow> {
        self.first.as_slice().iter().chain(self.second.as_slice())
    }
}

impl Iterator for OrderedRows {
    type Item = KeptRow;

    fn next(&mut self) -> Option<KeptRow> {
        self.first.next().or_else(|| self.second.next())
    }
}
