//! One plane of one chunk, as the caches hold it.

use crate::base::bits::Stretch;
use crate::store::IndexEntry;
use crate::store::codec::echo::Script;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// One plane of one chunk. Those of a class and a parity are neighbours in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlaneKey {
    pub class: u32,
    pub parity: usize,
    /// A slot of the plane; in a map, its first.
    pub slot: u64,
}

impl PlaneKey {
    /// The entry of `map` with the last plane of this class and parity that starts at or under this slot.
    pub fn last_in<T>(self, map: &BTreeMap<Self, T>) -> Option<&T> {
        let (found, value) = map.range(..=self).next_back()?;
        ((found.class, found.parity) == (self.class, self.parity)).then_some(value)
    }
}

/// One plane of one chunk, in the form in which reading it starts.
#[derive(Clone)]
pub enum StoredPlane {
    Decoded(Stretch),
    Echoes(Arc<Echoes>),
}

pub struct Echoes {
    /// Of the record, which is at fault if the script turns out to be damaged.
    pub entry: IndexEntry,
    pub script: Script,
    /// How many members the record says that the plane has.
    pub count: u64,
}

impl StoredPlane {
    /// Counted from heap 0.
    pub fn slots(&self) -> Range<u64> {
        match self {
            Self::Decoded(stretch) => stretch.slots(),
            Self::Echoes(echoes) => echoes.entry.start / 2..echoes.entry.end / 2,
        }
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Decoded(stretch) => stretch.plane.allocated_bytes(),
            Self::Echoes(echoes) => (size_of::<Echoes>() + echoes.script.bytes()) as u64,
        }
    }
}
