//! One run from start to end: which track to advance, when to make a checkpoint, and when to stop.
//!
//! Everything here happens on the caller's thread, which is the only one that writes.
//!
//! | invariant | why |
//! |---|---|
//! | Records are appended in order, without gaps. | A chunk rests on all before it. |
//! | The nim track never passes the cold track. | The classes above 0 are sieved from what the cold heaps leave. |
//! | Every ending but damage makes a checkpoint. | What was solved is worth keeping, unless it is in doubt. |
//! | No checkpoint has heaps among which a formula may yet have a move. | They would be of another game. |
//! | A checkpoint on disk is first sampled by the verifier. | A fault of the machine would spoil every later heap. |

use super::forecast::clock::Clock;
use super::forecast::estimate::too_large_for_memory;
use super::forecast::fit::room_above_margin;
use super::schedule::job::TrackWork;
use super::schedule::pipeline::{self, Flow};
use super::{Ending, Goals, Medium, Run};
use crate::base::bits::{TILE_HEAPS, tile_end};
use crate::base::error::{Remedy, Resource, Setting};
use crate::base::wording;
use crate::base::work::memory::{can_allocate, machine_memory};
use crate::store::format::record::Encoded;
use crate::store::{INDEX_ENTRY_BYTES, Location, Store, Writer};
use crate::verify::spot_check;
use crate::{Activity, Cause, Error, ErrorKind, Progress, Result, Track};
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

/// The tracks take turns, so that a stopped run has both. Each turn goes this many times as far.
const TURN_GROWTH: u64 = 16;
/// Where the first turn ends without nim-values. A turn lists the moves under its end.
const FIRST_TURN: u64 = 1 << 40;
/// Where the first turn ends in a run without a bound, if the cost grows faster than the heaps.
const FIRST_SLOW_TURN: u64 = 1 << 32;
/// Where the first turn ends with nim-values, if the cost is linear. The cold heaps then take about a second.
const FIRST_QUICK_NIM_TURN: u64 = 1 << 30;
/// Where the first turn ends with nim-values, if the cost grows faster than the heaps.
const FIRST_SLOW_NIM_TURN: u64 = 1 << 24;
/// Where the first turn ends with nim-values under a time limit: within moments.
const FIRST_HURRIED_NIM_TURN: u64 = 1 << 22;
/// A run that has yet to store a chunk may pass its time limit by this much.
const FIRST_CHUNK_GRACE: Duration = Duration::from_millis(1200);
/// What results in memory may take beyond their half of it, so that a tiny allowance still works.
const LEAST_RESULT_BYTES: u64 = 16 << 20;
/// A run ends unless it could still allocate this much. It looks this often.
const LEAST_FREE_BYTES: u64 = 48 << 20;
const MEMORY_CHECK_PAUSE: Duration = Duration::from_millis(20);

pub struct Runner<'a> {
    run: &'a Run,
    pub writer: Writer,
    watch: &'a mut dyn FnMut(&Progress),
    clock: Clock,
    /// In a run to the maximum, the size at which the store has had its share of the disk.
    share_end: Option<u64>,
    /// The time of earlier runs on this store.
    earlier_seconds: f64,
    last_checkpoint: Instant,
    last_memory_check: Instant,
    /// The bound of each track at the last checkpoint.
    saved: [Option<u64>; 2],
    /// Whether this run has stored more than the first tile.
    has_advanced: bool,
    /// Why the run is ending early, if it is.
    pub interruption: Option<Ending>,
}

impl<'a> Runner<'a> {
    pub fn new(run: &'a Run, mut writer: Writer, watch: &'a mut dyn FnMut(&Progress)) -> Self {
        writer.segment_bytes = run.segment_bytes;
        let room = room_on_disk(run, &writer);
        Self {
            run,
            share_end: room.map(|room| writer.store().bytes() + room / run.disk_sharers),
            earlier_seconds: writer.store().manifest().seconds,
            saved: bounds(&writer),
            writer,
            watch,
            clock: Clock::start(),
            last_checkpoint: Instant::now(),
            last_memory_check: Instant::now(),
            has_advanced: false,
            interruption: None,
        }
    }

    /// Works toward the goal of each track, at which the writer has been aimed.
    pub fn run_to(mut self, goals: Goals) -> Result<Ending> {
        let ends = goals.map(|goal| goal.map_or(0, tile_end));
        self.announce(Track::Cold)?;
        // The target is recorded first, and the first tile at once, so that readers have something.
        self.checkpoint()?;
        if self.writer.end(Track::Cold) == 0 {
            self.solve(Track::Cold, TILE_HEAPS)?;
            self.checkpoint()?;
        }
        if self.is_on_disk() {
            self.writer.hold_spare()?;
        }
        let worked = self.take_turns(ends);
        crate::sieve::release_buffers();

        let is_in_doubt = matches!(&worked, Err(error) if error.kind() == ErrorKind::Damaged);
        // Even without a chunk the time is saved, so that the next run chooses shorter chunks.
        let has_unsaved = self.saved != bounds(&self.writer) || self.interruption.is_some();
        let saved = if has_unsaved && !is_in_doubt { self.checkpoint() } else { Ok(()) };
        let released = self.writer.release_spare();
        let is_finished =
            Track::BOTH.into_iter().zip(ends).all(|(track, end)| self.writer.end(track) >= end);
        let ending = self.interruption.filter(|_| !is_finished).unwrap_or(Ending::Finished);
        let ending = worked.and(saved).and(released).map(|()| ending);

        let how = match &ending {
            Ok(Ending::Finished) => "finished".into(),
            Ok(Ending::Stopped) => "stopped".into(),
            Ok(Ending::OutOfTime) => "out of time".into(),
            Ok(Ending::OutOfDisk) => "out of disk".into(),
            Err(error) => format!("failed: {error}"),
        };
        let logged = self
            .writer
            .log(&format!("end after {:.3} s: {how}", self.clock.began.elapsed().as_secs_f64()));
        ending.and_then(|ending| logged.map(|()| ending))
    }

    fn is_on_disk(&self) -> bool {
        matches!(self.run.medium, Medium::Disk { .. })
    }

    fn take_turns(&mut self, [cold_end, nim_end]: [u64; 2]) -> Result<()> {
        let mut turn_end = if nim_end <= self.writer.end(Track::Nim) {
            let is_slow = self.run.is_to_max && self.run.game.time_exponent(Track::Cold) > 1.0;
            if is_slow { FIRST_SLOW_TURN } else { FIRST_TURN }
        } else {
            // Even a run that has no time or no room for more gets a first tile of nim-values.
            self.solve(Track::Nim, TILE_HEAPS)?;
            match self.run.time_limit {
                Some(_) => FIRST_HURRIED_NIM_TURN,
                None if self.run.game.time_exponent(Track::Nim) > 1.0 => FIRST_SLOW_NIM_TURN,
                None => FIRST_QUICK_NIM_TURN,
            }
        };
        loop {
            self.solve(Track::Cold, cold_end.min(turn_end))?;
            self.solve(Track::Nim, nim_end.min(turn_end))?;
            if turn_end >= cold_end || self.interruption.is_some() {
                return Ok(());
            }
            turn_end = turn_end.saturating_mul(TURN_GROWTH);
        }
    }

    /// Solves and stores a track up to the heap `end`, unless the run is interrupted first.
    pub fn solve(&mut self, track: Track, end: u64) -> Result<()> {
        let heaps = self.writer.end(track)..end;
        if heaps.is_empty() || self.interruption.is_some() {
            return Ok(());
        }
        debug_assert!(track == Track::Cold || end <= self.writer.end(Track::Cold));
        self.announce(track)?;
        self.require_memory(track)?;
        let (work, plan) = TrackWork::new(
            self.run,
            self.writer.store(),
            track,
            heaps,
            self.clock.began,
            self.seconds(),
        );
        pipeline::run(&work, plan, |record| {
            if let Some(record) = record {
                if self.run.is_to_max && self.writer.end(track) > 0 && !self.disk_allows(record) {
                    self.interruption = Some(Ending::OutOfDisk);
                    return Ok(Flow::Break(()));
                }
                self.append(track, record)?;
            }
            self.report(track)
        })
    }

    fn append(&mut self, track: Track, record: &Encoded) -> Result<()> {
        debug_assert_eq!(record.heaps.start, self.writer.end(track));
        self.require_room_for(record)?;
        self.writer.append(track, record)?;
        self.has_advanced |= record.heaps.start > 0;
        if self.last_checkpoint.elapsed() >= self.run.checkpoint_every {
            self.checkpoint()?;
        }
        Ok(())
    }

    /// Whether a run to the maximum may add `record`. Other programs may be filling the disk too.
    fn disk_allows(&self, record: &Encoded) -> bool {
        let Medium::Disk { max_bytes } = self.run.medium else { return true };
        let more = stored_bytes(record);
        let bytes = self.writer.store().bytes() + more;
        room_on_disk(self.run, &self.writer).is_none_or(|room| more <= room)
            && [max_bytes, self.share_end].into_iter().flatten().all(|most| bytes <= most)
    }

    fn require_room_for(&self, record: &Encoded) -> Result<()> {
        let bytes = self.writer.store().bytes() + stored_bytes(record);
        match self.run.medium {
            Medium::Disk { max_bytes: Some(available) } if bytes > available => {
                let what = format!(
                    "the checkpoint is saved, but the heaps from {} on",
                    record.heaps.start
                );
                let cause = Cause::NoRoom {
                    what,
                    resource: Resource::AllowedDisk,
                    needed: None,
                    available,
                };
                Err(Error::of(cause).advise(Remedy::Raise(Setting::MAX_DISK)))
            }
            Medium::Memory { allowed } if bytes > allowed / 2 + LEAST_RESULT_BYTES => {
                Err(too_large_for_memory(allowed))
            }
            Medium::Disk { .. } | Medium::Memory { .. } => Ok(()),
        }
    }

    /// Fails while there is still memory for a checkpoint, if the system is about to refuse some.
    fn require_memory(&mut self, track: Track) -> Result<()> {
        self.last_memory_check = Instant::now();
        if can_allocate(LEAST_FREE_BYTES) {
            return Ok(());
        }
        let cause = Cause::NoRoom {
            what: format!(
                "what is solved is saved, but the work past heap {}",
                self.writer.end(track)
            ),
            resource: Resource::MachineMemory,
            needed: None,
            available: machine_memory().unwrap_or(0),
        };
        Err(Error::of(cause)
            .advise(Remedy::Lower(Setting::MEMORY))
            .advise(Remedy::Lower(Setting::THREADS)))
    }

    /// Tells the store's readers how far a track is.
    fn announce(&mut self, track: Track) -> Result<Progress> {
        let solved = self.writer.store().bound_of(track).unwrap_or(0);
        let goal = self.writer.goal(track).unwrap_or(0);
        let untimed = Progress {
            solved,
            saved: self.saved[track as usize].unwrap_or(0),
            ..Progress::new(Activity::Solving(track), solved, goal)
        };
        let progress = self.clock.tick(untimed, self.run, self.writer.store())?;
        self.writer.announce(&progress);
        Ok(progress)
    }

    /// Tells everyone how far a track is, and decides whether to go on.
    fn report(&mut self, track: Track) -> Result<Flow> {
        let progress = self.announce(track)?;
        if self.last_memory_check.elapsed() >= MEMORY_CHECK_PAUSE {
            self.require_memory(track)?;
        }
        if self.clock.take_log_turn() && self.is_on_disk() {
            self.writer.log(&format!("progress: {}", progress.of_run_in_words()))?;
        }
        (self.watch)(&progress);
        self.run.control.tell_in_full(progress);

        let grace = if self.has_advanced { Duration::ZERO } else { FIRST_CHUNK_GRACE };
        let is_out_of_time =
            |limit: Duration| self.clock.began.elapsed() >= limit.saturating_add(grace);
        if self.run.control.is_stopped() && self.writer.end(Track::Cold) > 0 {
            self.interruption = Some(Ending::Stopped);
        } else if self.run.time_limit.is_some_and(is_out_of_time) && self.writer.end(track) > 0 {
            self.interruption = Some(Ending::OutOfTime);
        }
        Ok(if self.interruption.is_some() { Flow::Break(()) } else { Flow::Continue(()) })
    }

    pub fn seconds_of_this_run(&self) -> f64 {
        self.clock.began.elapsed().as_secs_f64()
    }

    /// The time run on this store, over all resumes.
    fn seconds(&self) -> f64 {
        self.earlier_seconds + self.seconds_of_this_run()
    }

    fn checkpoint(&mut self) -> Result<()> {
        let bounds = bounds(&self.writer);
        let mut log_lines = Vec::new();
        for track in Track::BOTH {
            let saved = self.saved[track as usize];
            require_fit_to_save(self.writer.store(), track, saved)?;
            let first_new = saved.map_or(0, |saved| saved + 1);
            let bound = bounds[track as usize].filter(|&bound| bound >= first_new);
            if let Some(bound) = bound.filter(|_| self.is_on_disk()) {
                log_lines.extend(self.digest_lines(track, first_new..=bound)?);
                log_lines.push(format!("checkpoint: {} to {bound}", track.contents()));
            }
        }
        self.writer.checkpoint(self.seconds())?;
        self.saved = bounds;
        self.last_checkpoint = Instant::now();
        log_lines.iter().try_for_each(|line| self.writer.log(line))
    }

    /// A line for the log with the digest at each power of ten among `heaps`.
    fn digest_lines(&self, track: Track, heaps: RangeInclusive<u64>) -> Result<Vec<String>> {
        let store = self.writer.store();
        let line = |heap: u64| {
            let digest =
                if track == Track::Cold { store.digest(heap) } else { store.nim_digest(heap) }?;
            Ok(format!("digest of {} to {}: {digest}", track.contents(), wording::typed(heap)))
        };
        (0..=18)
            .map(|power| 10u64.pow(power))
            .filter(|heap| heaps.contains(heap))
            .map(line)
            .collect()
    }
}

/// Fails if the heaps of a track past its `saved` bound must not go into a checkpoint.
pub fn require_fit_to_save(store: &Store, track: Track, saved: Option<u64>) -> Result<()> {
    let new_heaps = saved.map_or(0, |saved| saved + 1)..store.heap_count(track);
    if new_heaps.is_empty() {
        return Ok(());
    }
    if track == Track::Cold {
        store.game().require_no_late_move(tile_end(store.bound()))?;
    }
    match store.location() {
        Location::Folder(_) => spot_check(store, track, new_heaps),
        Location::Memory => Ok(()),
    }
}

/// What a record adds to its store, in the segment and in the index.
fn stored_bytes(record: &Encoded) -> u64 {
    record.bytes.len() as u64 + INDEX_ENTRY_BYTES
}

/// What a run to the maximum may still add to the disk of its store, if that is known.
fn room_on_disk(run: &Run, writer: &Writer) -> Option<u64> {
    let Location::Folder(folder) = writer.store().location() else { return None };
    run.is_to_max.then(|| room_above_margin(&folder))?
}

fn bounds(writer: &Writer) -> [Option<u64>; 2] {
    Track::BOTH.map(|track| writer.store().bound_of(track))
}
