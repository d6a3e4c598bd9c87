//! Rebuilds a damaged store: sound chunks are kept, and the gaps between them are solved again.
//!
//! 1. Verify the store in full. If it passes, stop.
//! 2. Scan the segments for sound records, leaving out all from the first wrong heap on.
//! 3. Write a new index over them, solving each gap as it is reached.
//! 4. Make a checkpoint, and go back to step 1.
//!
//! No checkpoint comes before the index is whole, so a repair that is cut short leaves a store that
//! is still seen to be damaged, and can be repaired again. That is also why a repair never raises the
//! store's format: that would take a checkpoint.
//!
//! A run that finds only the previous manifest takes steps 2 and 3 too, for the bytes past those which
//! that covers. So it keeps the chunks of the lost checkpoint.

use super::Run;
use super::runner::{Runner, require_fit_to_save};
use crate::base::bits::tile_end;
use crate::sieve::Engine;
use crate::store::write::salvage::{self, Salvaged};
use crate::store::{Folder, Found, IndexEntry, Manifest, Store, Volume, Writer};
use crate::verify::{Scope, Verification, verify_opened};
use crate::{Cause, Control, Error, Game, Result, Track};
use serde::Serialize;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

/// Damage hides wrong heaps, and wrong cold heaps hide wrong nim-values, so it may take this many.
const ROUNDS: usize = 4;

/// What [`Store::repair`] did.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Repair {
    /// Whether anything was wrong.
    pub repaired: bool,
    /// The sound chunks that were kept, of both tracks.
    #[serde(skip)]
    pub chunks_kept: u64,
    /// The heaps that were solved again, of both tracks.
    pub heaps_solved: u64,
}

impl Store {
    /// Rebuilds what is damaged or lost in the store in `folder`, and keeps all that is sound. It
    /// succeeds only once a full verification passes.
    ///
    /// `game` is needed only if the store has lost its copy of a finite set of moves. No other
    /// process may be writing the store, and readers should open it again afterwards.
    ///
    /// ```
    /// use coldheap::{Control, Game, Run, Store};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// Run::new(Game::fibonacci()).to(100_000).in_folder(&folder)?;
    /// std::fs::remove_file(folder.path().join("cold.index")).unwrap();
    /// let repair = Store::repair(&folder, None, &Control::new())?;
    /// assert!(repair.repaired && repair.heaps_solved == 0);
    /// # Ok::<(), coldheap::Error>(())
    /// ```
    pub fn repair(
        folder: impl AsRef<Path>,
        game: Option<&Game>,
        control: &Control,
    ) -> Result<Repair> {
        Self::repair_by(Engine::Auto, folder.as_ref(), game, control)
    }

    pub(crate) fn repair_by(
        engine: Engine,
        folder: &Path,
        game: Option<&Game>,
        control: &Control,
    ) -> Result<Repair> {
        let unlocked = Folder::open(folder)?;
        let manifest = salvage::manifest(&unlocked)?;
        let game = game.cloned().map_or_else(|| manifest.game(&unlocked), Ok)?;
        manifest.require_game(&game, &unlocked.label())?;
        let volume = Arc::new(Folder::lock(folder, control)?);
        Run::new(game).control(control).engine(engine).repair(volume)
    }
}

impl Run {
    /// Repairs the store of this run's game, of which the caller is the only writer.
    pub(crate) fn repair(&self, volume: Arc<dyn Volume>) -> Result<Repair> {
        let examine = || verify_opened(Store::on(volume.clone()), Scope::whole(), &self.control);
        let mut repair = Repair::default();
        let mut verification = examine()?;
        for round in 0..ROUNDS {
            if verification.ok {
                break;
            }
            self.rebuild(&volume, trusted_under(&verification, round > 0), &mut repair)?;
            verification = examine()?;
        }
        if verification.ok {
            return Ok(repair);
        }
        let fault = format!("it is still wrong after {ROUNDS} rebuilds");
        let cause = Cause::Damaged { store: volume.label(), file: None, heaps: None, fault };
        Err(Error::of(cause).advise("suspect the machine's memory or disk"))
    }

    /// Steps 2 to 4. `trusted_under` has, for each track, the first heap that is in doubt.
    fn rebuild(
        &self,
        volume: &Arc<dyn Volume>,
        trusted_under: [u64; 2],
        repair: &mut Repair,
    ) -> Result<()> {
        let old = salvage::manifest(&**volume)?;
        old.require_game(&self.game, &volume.label())?;
        let game = old.game(&**volume).unwrap_or_else(|_| self.game.clone().renamed(&old.game));
        let game = old.name.iter().try_fold(game, |game, label| game.labelled(label))?;
        let empty = Writer::create(volume.clone(), &game)?;
        let (mut writer, seconds) = self.reindex(volume, empty, &old, trusted_under, repair)?;
        // Twice, so that the previous manifest matches the new index too.
        writer.checkpoint(seconds)?;
        writer.checkpoint(seconds)?;
        writer.log(&repair.log_line())
    }

    /// Saves a new manifest in place of one that is lost, with all the sound chunks that were appended
    /// since the `previous`.
    pub(super) fn recover(&self, volume: &Arc<dyn Volume>, previous: Found) -> Result<()> {
        let (old, mut repair) = (previous.manifest.clone(), Repair::default());
        let saved = Writer::at_checkpoint(volume.clone(), previous, old.game(&**volume)?)?;
        let (mut writer, seconds) =
            self.reindex(volume, saved, &old, [u64::MAX; 2], &mut repair)?;
        // Some of those chunks may never have been in a checkpoint.
        for track in Track::BOTH {
            require_fit_to_save(writer.store(), track, old.track(track).bound)?;
        }
        writer.checkpoint(seconds)?;
        writer.log(&repair.log_line())
    }

    /// Steps 2 and 3, for all that lies past the chunks of `writer`. `old` is the last manifest that is
    /// known. Gives the writer back, and the time of all runs on the store.
    fn reindex(
        &self,
        volume: &Arc<dyn Volume>,
        writer: Writer,
        old: &Manifest,
        trusted_under: [u64; 2],
        repair: &mut Repair,
    ) -> Result<(Writer, f64)> {
        let sound = |track: Track| {
            let (store, trusted_end) = (writer.store(), trusted_under[track as usize]);
            let covered = &store.manifest().track(track).segments;
            let mut salvaged =
                salvage::chunks(volume, store.game(), track, covered, trusted_end, &self.control)?;
            salvaged.chunks.retain(|entry| entry.start >= writer.end(track));
            Ok(salvaged)
        };
        let Salvaged { chunks: cold, target: cold_target, format: cold_format } =
            sound(Track::Cold)?;
        let Salvaged { chunks: nim, target: nim_target, format: nim_format } = sound(Track::Nim)?;
        let format = old.format.max(cold_format).max(nim_format);
        // A track is rebuilt as far as the manifest or its last sound chunk says that it went.
        let end_of = |track, kept: &[IndexEntry]| {
            kept.last().map_or(0, |last| last.end).max(old.track(track).bound.map_or(0, tile_end))
        };
        let nim_end = end_of(Track::Nim, &nim);
        let cold_end = end_of(Track::Cold, &cold).max(nim_end).max(tile_end(0));

        let mut writer = writer.keeping(format, [&cold, &nim])?;
        let nim_target = nim_target.max(old.nim.target);
        writer.aim(Track::Cold, cold_target.max(old.cold.target).max(nim_target).unwrap_or(0));
        if let Some(target) = nim_target {
            writer.aim(Track::Nim, target);
        }
        // A gap must be filled whole, whatever time the run has.
        let (checkpoint_every, time_limit) = (Duration::MAX, None);
        let run = Self { checkpoint_every, time_limit, is_to_max: false, format, ..self.clone() };
        let mut no_watcher = |_: &_| {};
        let mut runner = Runner::new(&run, writer, &mut no_watcher);
        repair.repaired = true;
        repair.chunks_kept = (cold.len() + nim.len()) as u64;
        for (track, kept, end) in [(Track::Cold, cold, cold_end), (Track::Nim, nim, nim_end)] {
            let kept_heaps: u64 = kept.iter().map(|entry| entry.end - entry.start).sum();
            repair.heaps_solved += end.saturating_sub(runner.writer.end(track)) - kept_heaps;
            for entry in kept {
                fill_gap(&mut runner, track, entry.start)?;
                runner.writer.index(track, entry)?;
            }
            fill_gap(&mut runner, track, end)?;
        }
        let seconds = old.seconds + runner.seconds_of_this_run();
        Ok((runner.writer, seconds))
    }
}

impl Repair {
    fn log_line(&self) -> String {
        format!(
            "repair: kept {} chunks, solved {} heaps again",
            self.chunks_kept, self.heaps_solved
        )
    }
}

/// For each track, the first heap that is in doubt. Every later heap depends on a wrong one, and
/// nim-values depend on the cold heaps.
///
/// Damage that is left `after_a_rebuild` is in records whose checksums hold, but which do not decode to
/// what they claim. Those count as wrong.
fn trusted_under(verification: &Verification, after_a_rebuild: bool) -> [u64; 2] {
    let wrong = verification.first_wrong.iter().map(|wrong| (wrong.track, wrong.heap));
    let lasting = verification.damage.iter().filter(|_| after_a_rebuild).filter_map(|damage| {
        let file = damage.file.as_ref()?;
        let nim = *file == Track::Nim.index() || Track::Nim.segment_number(file).is_some();
        Some((Track::from(nim), damage.heaps.as_ref()?.start))
    });
    wrong.chain(lasting).fold([u64::MAX; 2], |[cold, nim], (track, heap)| {
        [if track == Track::Nim { cold } else { cold.min(heap) }, nim.min(heap)]
    })
}

/// Solves a track up to the heap `end`. Stopping short is an error, since the next chunk starts there.
fn fill_gap(runner: &mut Runner, track: Track, end: u64) -> Result<()> {
    runner.solve(track, end)?;
    if runner.interruption.is_some() { Err(Error::of(Cause::Cancelled)) } else { Ok(()) }
}
