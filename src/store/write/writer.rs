//! Appending chunks, and checkpoints.
//!
//! | a chunk is | once | seen by | after a crash |
//! |---|---|---|---|
//! | appended | its record is in a segment and its entry in the index | the writer's own store | cut off by the next writer |
//! | synced | a checkpoint has synced those files | the same | the same |
//! | saved | that checkpoint has renamed its manifest into place | every reader that opens the store | kept |
//!
//! | invariant | why it holds |
//! |---|---|
//! | A manifest covers only bytes that are on the disk. | The files, then the new manifest, then the names are synced before the renaming. |
//! | There is always a newest manifest. | It is replaced by renaming, and the previous one is a copy. |
//! | No record has a later format than either manifest, so an older release asks for an upgrade and sees no damage. | Both manifests are rewritten and synced before the first such record. |
//! | Each chunk starts where the one before it ends. | Callers append in order; [`Writer::index`] asserts it. |
//! | bound ≤ goal ≤ target | The *goal* is the heap that this run is to reach, and the *target* the highest goal of any run. The bound is the last stored heap, or the goal if that is lower. |

use crate::store::Store;
use crate::store::format::index::{ENTRY_BYTES, IndexEntry};
use crate::store::format::manifest::{Found, Manifest};
use crate::store::format::names::{
    LOG, MANIFEST, MANIFEST_NEW, MANIFEST_PREVIOUS, MANIFEST_SPARE, MOVES, MOVES_NEW,
};
use crate::store::format::record::Encoded;
use crate::store::volume::Volume;
use crate::{Error, Game, Result, Track};
use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

/// A segment file takes no more records once it has this many bytes.
pub const SEGMENT_BYTES: u64 = 4 << 30;

/// The room that is held for a last manifest. It is enough for a store of 20 TiB.
const SPARE_BYTES: usize = 64 << 10;

/// The only writer of a store. Its [`Store`] shows all that is appended, checkpointed or not.
pub struct Writer {
    store: Store,
    /// The last entry of each track.
    last: [IndexEntry; 2],
    /// The bound that each track is to reach in this run.
    goals: [Option<u64>; 2],
    /// The files that have grown since the last checkpoint.
    unsynced: BTreeSet<String>,
    /// The manifest of the last checkpoint, which the next one keeps as the previous.
    saved: Option<Manifest>,
    /// A failed sync may drop the data and let a second sync succeed, so no checkpoint follows one.
    failed_sync: Option<Error>,
    /// Whether [`MANIFEST_SPARE`] holds room for a manifest.
    has_spare: bool,
    /// A segment takes no more records once it has this many bytes.
    pub segment_bytes: u64,
}

impl Writer {
    fn new(store: Store, last: [IndexEntry; 2], saved: Option<Manifest>) -> Self {
        Self {
            goals: Track::BOTH.map(|track| store.bound_of(track)),
            store,
            last,
            unsynced: BTreeSet::new(),
            saved,
            failed_sync: None,
            has_spare: false,
            segment_bytes: SEGMENT_BYTES,
        }
    }

    /// Starts a store on a volume that has none.
    pub fn create(volume: Arc<dyn Volume>, game: &Game) -> Result<Self> {
        let manifest = Manifest::of(game);
        let store = Store::new(volume, Found { manifest, fell_back: false }, game.clone());
        let writer = Self::new(store, Default::default(), None);
        if let moves @ [_, ..] = game.kept_moves() {
            // By way of a new file, since in a repair the one there may be the only copy.
            writer.write(MOVES, |volume| {
                volume.create(MOVES_NEW, bytemuck::cast_slice(moves))?;
                volume.rename(MOVES_NEW, MOVES)
            })?;
        }
        Ok(writer)
    }

    /// Goes on from the newest checkpoint, dropping whatever was appended after it.
    pub fn resume(volume: Arc<dyn Volume>, found: Found, game: Game) -> Result<Self> {
        assert!(!found.fell_back, "a lost checkpoint covered some of what would be dropped");
        let writer = Self::at_checkpoint(volume, found, game)?;
        writer.trim()?;
        Ok(writer)
    }

    /// A writer with the chunks of a checkpoint. The files may hold more, so [`Writer::keeping`] comes next.
    pub fn at_checkpoint(volume: Arc<dyn Volume>, found: Found, game: Game) -> Result<Self> {
        let store = Store::new(volume, found, game);
        store.check_lengths()?;
        store.check_indexes()?;
        let last_of = |track| store.chunks(track).entry_before(store.manifest.track(track).chunks);
        let last = [last_of(Track::Cold)?, last_of(Track::Nim)?];
        let saved = Some(store.manifest.clone());
        Ok(Self::new(store, last, saved))
    }

    /// Starts a repair from this writer's chunks: cuts the indexes back to those, and the segments to
    /// those and the `kept` records of each track. The caller then adds the kept ones with
    /// [`Writer::index`], and appends the chunks between them. No record has a later `format`.
    pub fn keeping(self, format: u16, kept: [&[IndexEntry]; 2]) -> Result<Self> {
        let mut writer = self;
        writer.store.manifest.format = format;
        for (track, kept) in Track::BOTH.into_iter().zip(kept) {
            let segments = &mut writer.store.manifest.track_mut(track).segments;
            for entry in kept {
                let number = entry.segment as usize;
                segments.resize(segments.len().max(number + 1), 0);
                segments[number] = segments[number].max(entry.offset + u64::from(entry.length));
            }
            writer.unsynced.extend((0..segments.len()).map(|number| track.segment(number)));
        }
        writer.trim()?;
        Ok(writer)
    }

    /// Cuts every index and segment back to what the manifest covers.
    fn trim(&self) -> Result<()> {
        for name in self.write("the folder", |volume| volume.names())? {
            for track in Track::BOTH {
                let coverage = self.store.manifest.track(track);
                let length = match track.segment_number(&name) {
                    Some(number) => coverage.segments.get(number).copied(),
                    None if name == track.index() => Some(coverage.chunks * ENTRY_BYTES),
                    None => continue,
                };
                self.write(&name, |volume| match length {
                    Some(length) if volume.length(&name)? == length => Ok(()),
                    Some(length) => volume.truncate(&name, length),
                    None => volume.remove(&name),
                })?;
            }
        }
        Ok(())
    }

    /// Does `work` on the volume, and blames a failure on the file `name`.
    fn write<T>(&self, name: &str, work: impl FnOnce(&dyn Volume) -> io::Result<T>) -> Result<T> {
        let volume = &*self.store.volume;
        work(volume)
            .map_err(|error| Error::io(format!("write {name} in {}", volume.label()), error))
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The heap at which the track's next chunk starts.
    pub fn end(&self, track: Track) -> u64 {
        self.last[track as usize].end
    }

    /// The bound that the track is to reach in this run.
    pub fn goal(&self, track: Track) -> Option<u64> {
        self.goals[track as usize]
    }

    /// Raises a track's goal and its target to `goal`, where they are lower.
    pub fn aim(&mut self, track: Track, goal: u64) {
        self.goals[track as usize] = self.goal(track).max(Some(goal));
        let coverage = self.store.manifest.track_mut(track);
        coverage.target = coverage.target.max(Some(goal));
        self.update_bounds();
    }

    /// Lets a track go on without a bound. Its target is then never more than it has reached.
    pub fn aim_without_bound(&mut self, track: Track) {
        self.goals[track as usize] = Some(crate::MAX_BOUND);
        self.update_bounds();
    }

    /// Tells readers of the store how the run is getting on.
    pub fn announce(&self, progress: &crate::Progress) {
        self.store.volume.announce(progress);
    }

    /// Records the label of `game` from the next checkpoint on, if it has one.
    pub fn take_label(&mut self, game: &Game) {
        let name = &mut self.store.manifest.name;
        *name = game.label().map(String::from).or(name.take());
    }

    /// Chunks are whole tiles, so they may go a little past the goal; the bound does not.
    fn update_bounds(&mut self) {
        for track in Track::BOTH {
            let bound = self.end(track).checked_sub(1).min(self.goal(track));
            let coverage = self.store.manifest.track_mut(track);
            (coverage.bound, coverage.target) = (bound, coverage.target.max(bound));
        }
    }

    /// Adds a record to the last segment, or to a new one if that is full, and then to the index.
    pub fn append(&mut self, track: Track, record: &Encoded) -> Result<()> {
        if record.format > self.store.manifest.format {
            self.raise_format(record.format)?;
        }
        let coverage = self.store.manifest.track(track);
        let (segment, offset) = match coverage.segments.last() {
            Some(&length) if length < self.segment_bytes => (coverage.segments.len() - 1, length),
            _ => (coverage.segments.len(), 0),
        };
        if offset == 0 && segment > 0 {
            // That closes the full segment, however long it is until the next checkpoint.
            self.sync_appended()?;
        }
        let entry = IndexEntry {
            start: record.heaps.start,
            end: record.heaps.end,
            segment: segment as u32,
            length: record.bytes.len() as u32,
            offset,
            tally: record.tally,
        };
        self.append_to(track.segment(segment), &record.bytes)?;
        self.index(track, entry)?;
        let segments = &mut self.store.manifest.track_mut(track).segments;
        segments.resize(segment + 1, 0);
        segments[segment] += u64::from(entry.length);
        Ok(())
    }

    /// Saves the last checkpoint again, as both manifests, with a later format.
    fn raise_format(&mut self, format: u16) -> Result<()> {
        if let Some(saved) = &mut self.saved {
            saved.format = format;
            let raised = saved.to_bytes();
            self.write(MANIFEST, |_| self.save(&raised))?;
        }
        self.store.manifest.format = format;
        Ok(())
    }

    /// Adds a record that is in a segment to the index. The tally of `entry` is the record's own.
    pub fn index(&mut self, track: Track, entry: IndexEntry) -> Result<()> {
        debug_assert_eq!(entry.start, self.end(track));
        let entry = IndexEntry { tally: self.last[track as usize].tally + entry.tally, ..entry };
        self.append_to(track.index(), &entry.to_bytes(self.store.manifest.track(track).chunks))?;
        self.store.manifest.track_mut(track).chunks += 1;
        self.last[track as usize] = entry;
        self.update_bounds();
        Ok(())
    }

    fn append_to(&mut self, name: String, bytes: &[u8]) -> Result<()> {
        self.write(&name, |volume| volume.append(&name, bytes))?;
        self.unsynced.insert(name);
        Ok(())
    }

    /// Makes all that was appended safe, and visible to readers. `seconds` is the time run so far.
    pub fn checkpoint(&mut self, seconds: f64) -> Result<()> {
        debug_assert!(self.store.manifest.is_consistent());
        self.sync_appended()?;
        self.store.manifest.seconds = (seconds * 1e3).ceil() / 1e3;
        let manifest = self.store.manifest.to_bytes();
        let written = self.write(MANIFEST, |_| self.save(&manifest));
        // The failure is reported even if the spare room saves the checkpoint, so that the run ends.
        if written.is_ok() || self.save_in_spare(&manifest).is_ok() {
            self.saved = Some(self.store.manifest.clone());
        }
        written
    }

    fn sync_appended(&mut self) -> Result<()> {
        if let Some(error) = &self.failed_sync {
            return Err(error.clone());
        }
        let sync = |name: &String| self.write(name, |volume| volume.sync(name));
        if let Err(error) = self.unsynced.iter().try_for_each(sync) {
            self.failed_sync = Some(error.clone());
            return Err(error);
        }
        self.unsynced.clear();
        Ok(())
    }

    /// Makes `manifest` the newest, and the last checkpoint's the previous.
    fn save(&self, manifest: &[u8]) -> io::Result<()> {
        let volume = &self.store.volume;
        // A copy, so that there is no moment without a newest manifest.
        if let Some(saved) = &self.saved {
            volume.create(MANIFEST_NEW, &saved.to_bytes())?;
            volume.rename(MANIFEST_NEW, MANIFEST_PREVIOUS)?;
        }
        volume.create(MANIFEST_NEW, manifest)?;
        // New segments must be there before a manifest that names them.
        volume.sync_names()?;
        volume.rename(MANIFEST_NEW, MANIFEST)?;
        volume.sync_names()
    }

    /// Holds room on the disk, so that a checkpoint can be made even when the disk has filled up.
    pub fn hold_spare(&mut self) -> Result<()> {
        self.write(MANIFEST_SPARE, |volume| volume.create(MANIFEST_SPARE, &[b' '; SPARE_BYTES]))?;
        self.has_spare = true;
        Ok(())
    }

    pub fn release_spare(&mut self) -> Result<()> {
        match std::mem::take(&mut self.has_spare) {
            true => self.write(MANIFEST_SPARE, |volume| volume.remove(MANIFEST_SPARE)),
            false => Ok(()),
        }
    }

    /// Makes `manifest` the newest without taking any more of the disk. The previous manifest stays
    /// as it is, which does no harm: it covers a part of what this one does.
    fn save_in_spare(&mut self, manifest: &[u8]) -> io::Result<()> {
        if !std::mem::take(&mut self.has_spare) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let volume = &self.store.volume;
        volume.overwrite(MANIFEST_SPARE, manifest)?;
        volume.sync(MANIFEST_SPARE)?;
        volume.sync_names()?;
        volume.rename(MANIFEST_SPARE, MANIFEST)?;
        volume.sync_names()
    }

    /// Adds a line to the log, after the time.
    pub fn log(&self, line: &str) -> Result<()> {
        self.write(LOG, |volume| {
            // A crash or a full disk may have cut the last line short.
            let last = volume.length(LOG).ok().and_then(|length| length.checked_sub(1));
            let last = last.map(|offset| volume.read(LOG, offset, 1)).transpose()?;
            let lead = if last.is_some_and(|byte| (*byte).as_ref() != b"\n") { "\n" } else { "" };
            volume.append(LOG, format!("{lead}{} {line}\n", crate::base::wording::now()).as_bytes())
        })
    }
}
