//! Starts a run, in memory or in a folder. What can be refused is refused before anything is made.

use super::runner::Runner;
use super::{Ending, Goals, Medium, Run};
use crate::Progress;
use crate::base::bits::tile_end;
use crate::base::error::{Remedy, Setting};
use crate::base::wording;
use crate::store::{Folder, Manifest, Memory, Store, Volume, Writer};
use crate::{Error, MAX_BOUND, Result, Track};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

impl Run {
    /// Solves in memory and writes no file. The compressed results may take half of the memory.
    ///
    /// Results that are sure to outgrow that are refused at once, unless there is a time limit. After
    /// that limit the store has a lower [`Store::bound`] than was asked. A run that is stopped fails with
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled). The settings for checkpoints and the disk
    /// play no part.
    pub fn in_memory(&self) -> Result<Store> {
        if self.time_limit.is_none() {
            self.require_room_in_memory()?;
        }
        self.extend_in_memory(Arc::default())
    }

    pub(crate) fn extend_in_memory(&self, volume: Arc<Memory>) -> Result<Store> {
        self.require_no_late_move(self.goals(None, "")?)?;
        let allowed = self.control.memory;
        let run = Self {
            medium: Medium::Memory { allowed },
            checkpoint_every: Duration::MAX,
            control: self.control.clone().memory(allowed / 2),
            ..self.clone()
        };
        run.on(volume.clone(), &mut |_| {})?;
        self.control.require_running()?;
        Store::on(volume)
    }

    /// Starts, resumes or extends the store in `folder`, which must be a store, empty or new.
    pub fn in_folder(&self, folder: impl AsRef<Path>) -> Result<Ending> {
        self.in_folder_watched(folder, |_| {})
    }

    /// Like [`Run::in_folder`], and calls `watch` many times a second.
    pub fn in_folder_watched(
        &self,
        folder: impl AsRef<Path>,
        mut watch: impl FnMut(&Progress),
    ) -> Result<Ending> {
        let folder = folder.as_ref();
        self.require_no_late_move(self.goals_in(folder)?)?;
        self.on(Arc::new(Folder::lock(folder, &self.control)?), &mut watch)
    }

    /// Refuses a formula whose later values may fall back under the goal, and so be moves that the run has
    /// missed. Each checkpoint tests that up to its own bound, but this spares the wait.
    pub(super) fn require_no_late_move(&self, [cold_goal, _]: Goals) -> Result<()> {
        let goal = cold_goal.filter(|_| !self.is_to_max).unwrap_or(0);
        self.game.require_no_late_move(tile_end(goal))
    }

    pub(super) fn goals_in(&self, folder: &Path) -> Result<Goals> {
        let found = if folder.exists() { Manifest::find(&Folder::open(folder)?)? } else { None };
        self.goals(found.as_ref().map(|found| &found.manifest), &folder.display().to_string())
    }

    /// The goals for the store called `label`, which has `manifest` unless it is new.
    pub(super) fn goals(&self, manifest: Option<&Manifest>, label: &str) -> Result<Goals> {
        if let Some(manifest) = manifest {
            manifest.require_game(&self.game, label)?;
        }
        let [cold_target, nim_target] = Track::BOTH.map(|track| manifest?.track(track).target);
        match self.bound {
            Some(bound) if bound > MAX_BOUND => {
                Err(Error::past_limit(format!("the bound {bound}"), MAX_BOUND)
                    .advise(Remedy::Lower(Setting::BOUND)))
            }
            Some(bound) => Ok([Some(bound), (self.track == Track::Nim).then_some(bound)]),
            None if cold_target.is_none() => {
                Err(Error::invalid(format!("no run in {label} is there to finish"))
                    .advise(Remedy::Give("a bound", Setting::BOUND, "1e10")))
            }
            None if self.track == Track::Nim => Ok([cold_target, nim_target.or(cold_target)]),
            None => Ok([cold_target, nim_target]),
        }
    }

    /// Creates or resumes the store on `volume`, of which the caller is the only writer, and runs.
    pub(crate) fn on(
        &self,
        volume: Arc<dyn Volume>,
        watch: &mut dyn FnMut(&Progress),
    ) -> Result<Ending> {
        let mut found = Manifest::find(&*volume)?;
        if let Some(previous) = found.take_if(|found| found.fell_back) {
            previous.manifest.require_game(&self.game, &volume.label())?;
            self.recover(&volume, previous)?;
            found = Manifest::find(&*volume)?;
        }
        let goals = self.goals(found.as_ref().map(|found| &found.manifest), &volume.label())?;
        let mut writer = match found {
            Some(found) => {
                let game = found.manifest.game(&*volume)?;
                Writer::resume(volume, found, game)?
            }
            None => Writer::create(volume, &self.game)?,
        };
        writer.take_label(&self.game);
        let mut aims = String::new();
        for (track, goal) in Track::BOTH.into_iter().zip(goals) {
            let Some(goal) = goal else { continue };
            let to = if self.is_to_max { "max".into() } else { goal.to_string() };
            aims += &format!("{} from {} to {to}; ", track.contents(), writer.end(track).min(goal));
            if self.is_to_max { writer.aim_without_bound(track) } else { writer.aim(track, goal) }
        }
        writer.log(&format!(
            "start: coldheap {} on {}; game {}; {aims}{} threads, {}, engine {:?}",
            env!("CARGO_PKG_VERSION"),
            machine(),
            self.game.title(),
            self.control.threads,
            wording::bytes(self.control.memory),
            self.engine,
        ))?;
        Runner::new(self, writer, watch).run_to(goals)
    }
}

/// The host's name and kind, for the log.
fn machine() -> String {
    use std::env::consts::{ARCH, OS};
    format!(
        "{} ({ARCH} {OS}, {})",
        gethostname::gethostname().to_string_lossy(),
        crate::base::bits::simd::CHOSEN.0
    )
}
