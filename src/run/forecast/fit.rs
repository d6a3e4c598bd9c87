//! What a run is expected to take, against what the machine has.

use super::estimate::{Cost, most_bytes};
use crate::base::error::{Remedy, Resource, Setting};
use crate::base::work::memory::{MEMORY_SLACK, machine_memory};
use crate::run::{Goals, Medium, Run};
use crate::{Cause, Error, Result, Store};
use serde::Serialize;
use std::path::Path;

impl Setting {
    pub(crate) const MAX_DISK: Self = Self::new("max_disk", "the cap on the store's size");
    pub(crate) const FORCE: Self = Self::new("force", "start anyway");
}

/// A run to the maximum leaves the disk's size divided by this free, within these bytes.
const MARGIN_DIVISOR: u64 = 20;
const MARGIN_BYTES: std::ops::Range<u64> = 1 << 20..4 << 30;

/// What a run is expected to take, from [`Run::estimate`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The game's name.
    pub game: String,
    /// Its [label](crate::Game::label).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The bound of the store as it is, or `None` for a new one.
    pub bound: Option<u64>,
    /// The heap that the run is to reach.
    pub target: u64,
    /// The heap that its nim-values are to reach, if it solves them.
    pub nim_target: Option<u64>,
    /// The size of the whole store at the end.
    pub estimated_store_bytes: u64,
    /// The most memory that the process should take.
    pub estimated_memory_bytes: u64,
    /// The time still to run. It is the roughest of the figures.
    pub estimated_seconds: f64,
    /// The memory with which the run would be quickest. More would not be touched.
    pub ample_memory_bytes: u64,
    /// The time still to run with that memory.
    pub seconds_with_ample_memory: f64,
    /// The free space on the store's disk, if the system tells.
    pub free_disk_bytes: Option<u64>,
    /// Whether the disk and the memory are expected to be enough.
    pub fits: bool,
    /// The size of the store as it is.
    #[serde(skip)]
    pub stored_bytes: u64,
    /// What is too small, if the run does not fit.
    #[serde(skip)]
    pub shortage: Option<Error>,
}

/// A run's goals in a folder, and the room that there is for them.
struct Situation {
    goals: Goals,
    store: Option<Store>,
    free_disk: Option<u64>,
    max_disk: Option<u64>,
    machine_memory: Option<u64>,
}

impl Run {
    /// The disk, memory and time that [`Run::in_folder`] is expected to take. It writes nothing, and
    /// makes a trial in memory that takes under a few seconds.
    ///
    /// ```
    /// # let folder = tempfile::tempdir().unwrap();
    /// let estimate = coldheap::Run::new(coldheap::Game::fibonacci()).to(10u64.pow(17)).estimate(&folder)?;
    /// assert!(!estimate.fits);
    /// # Ok::<(), coldheap::Error>(())
    /// ```
    pub fn estimate(&self, folder: impl AsRef<Path>) -> Result<Estimate> {
        if self.is_to_max {
            return Err(Error::invalid("a run without a bound has no cost to estimate")
                .advise(Remedy::Give("a bound", Setting::BOUND, "1e12")));
        }
        let situation = Situation::of(self, folder.as_ref())?;
        let Cost { store_bytes, memory_bytes, seconds, ample_memory_bytes, ample_seconds } =
            self.cost(situation.goals, situation.store.as_ref())?;
        let shortage = situation.shortage(store_bytes, memory_bytes);
        Ok(Estimate {
            game: self.game.name().into(),
            name: self.game.label().map(String::from),
            bound: situation.store.as_ref().map(Store::bound),
            target: situation.goals[0].expect("every run has a goal for its cold heaps"),
            nim_target: situation.goals[1],
            estimated_store_bytes: store_bytes,
            estimated_memory_bytes: memory_bytes,
            estimated_seconds: seconds,
            ample_memory_bytes,
            seconds_with_ample_memory: ample_seconds,
            free_disk_bytes: situation.free_disk,
            fits: shortage.is_none(),
            stored_bytes: situation.stored_bytes(),
            shortage,
        })
    }

    /// Fails if [`Run::in_folder`] is not expected to fit on the disk or in memory. This is quicker
    /// than [`Run::estimate`], since a run that fits even at worst needs no trial.
    pub fn require_room(&self, folder: impl AsRef<Path>) -> Result<()> {
        let situation = Situation::of(self, folder.as_ref())?;
        let most_memory = self.control.memory.saturating_add(MEMORY_SLACK);
        if self.is_to_max {
            return situation.shortage(0, most_memory).map_or(Ok(()), Err);
        }
        if situation.shortage(most_bytes(situation.goals), most_memory).is_none() {
            return Ok(());
        }
        let cost = self.cost(situation.goals, situation.store.as_ref())?;
        situation.shortage(cost.store_bytes, cost.memory_bytes).map_or(Ok(()), Err)
    }
}

/// The bytes that may be added to the disk of `folder` before only its margin is free, if the system tells.
pub(crate) fn room_above_margin(folder: &Path) -> Option<u64> {
    let disk = fs4::statvfs(folder).ok()?;
    let margin = (disk.total_space() / MARGIN_DIVISOR).clamp(MARGIN_BYTES.start, MARGIN_BYTES.end);
    Some(disk.available_space().saturating_sub(margin))
}

impl Situation {
    fn of(run: &Run, folder: &Path) -> Result<Self> {
        let existing = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
        Ok(Self {
            goals: run.goals_in(folder)?,
            // A store that cannot be opened is either new, or the run will say what is wrong.
            store: Store::open(folder).ok(),
            free_disk: fs4::available_space(existing).ok(),
            max_disk: if let Medium::Disk { max_bytes } = run.medium { max_bytes } else { None },
            machine_memory: machine_memory(),
        })
    }

    fn stored_bytes(&self) -> u64 {
        self.store.as_ref().map_or(0, Store::bytes)
    }

    /// Why a run that takes this much cannot fit, if it cannot.
    fn shortage(&self, store_bytes: u64, memory_bytes: u64) -> Option<Error> {
        let more_bytes = store_bytes.saturating_sub(self.stored_bytes());
        let no_room = |what: &str, resource, needed, available| {
            Error::of(Cause::NoRoom {
                what: what.into(),
                resource,
                needed: Some(needed),
                available,
            })
        };
        let shortage =
            if let Some(cap) = self.max_disk.filter(|&cap| more_bytes > 0 && store_bytes > cap) {
                no_room("the store", Resource::AllowedDisk, store_bytes, cap)
                    .advise(Remedy::Lower(Setting::BOUND))
                    .advise(Remedy::Raise(Setting::MAX_DISK))
            } else if let Some(free) = self.free_disk.filter(|&free| more_bytes > free) {
                no_room("the store", Resource::FreeDisk, store_bytes, free)
                    .advise(Remedy::Lower(Setting::BOUND))
                    .advise("use a larger disk")
            } else {
                let memory = self.machine_memory.filter(|&memory| memory_bytes > memory)?;
                no_room("the run's memory", Resource::MachineMemory, memory_bytes, memory)
                    .advise(Remedy::Lower(Setting::MEMORY))
            };
        Some(shortage.advise(Remedy::TurnOn(Setting::FORCE)))
    }
}
