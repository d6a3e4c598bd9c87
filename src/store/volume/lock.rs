//! The writer's lock, which keeps a second writer out of a store, also from another node.
//!
//! It has two parts. `flock` on `coldheap.lock` is all that version 0.1 knows, but on GPFS and BeeGFS
//! it holds on one node only, and some file systems lack it. So a writer also leaves a *claim*: a
//! file whose name says who made it. Claims need nothing of the file system but a listing
//! that shows the files of every node. `docs/store-format.md` specifies them.
//!
//! | invariant | why it holds |
//! |---|---|
//! | At most one claim has won. | A writer makes its claim and then lists the folder, and wins only if it sees no other. Of two writers, the later to list sees the other's claim. |
//! | Removing a dead claim never removes a newer one. | No two claims have the same name. |
//! | A writer that is running keeps its claim. | A thread touches the claim every [`HEARTBEAT`]. Others remove it only if `flock` proves its owner dead, or after watching it stay untouched. |
//! | A writer whose claim was removed starts no further write. | Every change to the store begins with [`Lock::confirm`]. |
//!
//! One gap cannot be closed from here: a writer that freezes for [`SILENCE`] in the middle of a
//! write finishes that write when it wakes. The checksums show any harm that it does.

use crate::store::format::names::{CLAIM_PREFIX, LOCK};
use crate::{Activity, Cause, Control, Error, Result};
use std::collections::HashMap;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind::NotFound, ErrorKind::StaleNetworkFileHandle};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant, SystemTime};
use tempfile::TempPath;
use xxhash_rust::xxh3::xxh3_64;

/// How long to wait for a live writer. One that was just stopped may not have quite gone.
const PATIENCE: Duration = Duration::from_secs(2);
/// The time between touches of a claim.
const HEARTBEAT: Duration = Duration::from_millis(500);
/// How long a reader watches a claim for a touch.
const READER_WATCH: Duration = Duration::from_secs(3);
/// A claim that has not been touched for this long is abandoned.
const SILENCE: Duration = Duration::from_secs(60);
/// Even a claim that looks abandoned is watched for this long, since its owner's clock may be slow.
const SHORTEST_WATCH: Duration = Duration::from_secs(5);

/// The right to write a store. Dropping it releases the parts in the order of the fields.
pub struct Lock {
    /// The thread that touches the claim ends when this is dropped.
    _heartbeat: mpsc::Sender<()>,
    claim: TempPath,
    /// `None` on a file system without locks.
    _flock: Option<File>,
}

impl Lock {
    /// Locks `folder`. `control` hears of a long wait for another writer, and can end it.
    pub fn take(folder: &Path, control: &Control) -> Result<Self> {
        let flock = take_flock(folder)?;
        let claim = win_claim(folder, &Owner::this_process(flock.is_some()), control)?;
        let (heartbeat, released) = mpsc::channel();
        let path = claim.to_path_buf();
        let keep_fresh = move || {
            while released.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                // If this keeps failing, the claim may be taken over, and `confirm` reports that.
                let file = OpenOptions::new().write(true).open(&path);
                let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
            }
        };
        thread::Builder::new()
            .spawn(keep_fresh)
            .map_err(|error| Error::io("start the thread that keeps the lock", error))?;
        Ok(Self { _heartbeat: heartbeat, claim, _flock: flock })
    }

    /// Fails if the lock has been lost.
    pub fn confirm(&self) -> io::Result<()> {
        last_touch(&self.claim)?.map(drop).ok_or_else(|| {
            io::Error::other(
                "this process has lost the store's lock, probably to another writer while it was \
                 suspended; when no other writer is running, try again",
            )
        })
    }
}

/// Whether the claim of a writer of `folder` is seen to be touched. No age would tell that for sure,
/// since the clocks of nodes differ.
pub fn has_live_writer(folder: &Path) -> bool {
    let Some(name) = claims(folder).unwrap_or_default().pop() else { return false };
    let (path, start) = (folder.join(&name), Instant::now());
    let touch = || last_touch(&path).ok().flatten();
    let first_touch = touch();
    // A live writer in another container looks gone too, so even then two heartbeats are waited for.
    let me = Owner::this_process(false);
    let looks_gone = Owner::of_claim(&name).is_some_and(|owner| owner.seems_gone_to(&me));
    while start.elapsed() < if looks_gone { 2 * HEARTBEAT } else { READER_WATCH } {
        pause();
        match touch() {
            None => return false,
            latest if latest != first_touch => return true,
            Some(_) => {}
        }
    }
    false
}

fn locked(folder: &Path, by: &str) -> Error {
    Error::of(Cause::Locked { store: folder.display().to_string(), owner: by.into() })
        .advise("wait for it or stop it (reading needs no lock)")
}

/// The locked file, or `None` on a file system without locks.
fn take_flock(folder: &Path) -> Result<Option<File>> {
    // Windows locks no file that is open only for appending.
    let file = OpenOptions::new()
        .create(true)
        .read(true)
        .append(true)
        .open(folder.join(LOCK))
        .map_err(|error| Error::io(format!("write to {}", folder.display()), error))?;
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Some(file)),
            Err(TryLockError::WouldBlock) if start.elapsed() < PATIENCE => pause(),
            Err(TryLockError::WouldBlock) => {
                return Err(locked(folder, "another coldheap process"));
            }
            Err(TryLockError::Error(error)) if means_no_locks(&error) => return Ok(None),
            Err(TryLockError::Error(error)) => {
                return Err(Error::io(format!("lock {}", folder.display()), error));
            }
        }
    }
}

/// `Unsupported` stands for ENOSYS (Lustre without `-o flock`) and EOPNOTSUPP. NFS without a lock
/// daemon answers ENOLCK.
fn means_no_locks(error: &io::Error) -> bool {
    #[cfg(target_os = "linux")]
    if rustix::io::Errno::from_io_error(error) == Some(rustix::io::Errno::NOLCK) {
        return true;
    }
    error.kind() == io::ErrorKind::Unsupported
}

/// Sleeps for 10 to 50 ms. The time is random so that two writers that collide do not do so again.
fn pause() {
    thread::sleep(Duration::from_millis(10 + RandomState::new().hash_one(()) % 40));
}

/// Removes dead claims until none is left, then makes the only one.
fn win_claim(folder: &Path, me: &Owner, control: &Control) -> Result<TempPath> {
    let failed = |error| Error::io(format!("lock {}", folder.display()), error);
    let start = Instant::now();
    // For each rival claim: when we first saw it, and the time of its last touch as it was then.
    let mut first_seen = HashMap::new();
    loop {
        let mut waiting = false;
        for name in claims(folder).map_err(failed)? {
            let path = folder.join(&name);
            let Some(touched) = last_touch(&path).map_err(failed)? else { continue };
            let owner = Owner::of_claim(&name);
            let (since, first_touch) = *first_seen.entry(name).or_insert((Instant::now(), touched));
            let alive = touched != first_touch;
            let age = touched.elapsed().unwrap_or_default();
            if !alive && is_dead(owner.as_ref(), me, age, since.elapsed()) {
                match fs::remove_file(&path) {
                    Err(error) if !is_gone(&error) => return Err(failed(error)),
                    _ => continue,
                }
            }
            if (alive && start.elapsed() >= PATIENCE) || control.is_stopped() {
                let by = owner.map_or("another coldheap process".into(), |owner| {
                    format!("coldheap process {} on {}", owner.process, owner.host)
                });
                return Err(locked(folder, &by));
            }
            waiting = true;
        }
        if !waiting {
            let claim = me.claim(folder).map_err(failed)?;
            let is_mine = |name: &String| claim.ends_with(name);
            if claims(folder).map_err(failed)?.iter().all(is_mine) {
                return Ok(claim);
            }
        } else if start.elapsed() > PATIENCE {
            control.tell(Activity::WaitingForLock, start.elapsed().as_secs(), SILENCE.as_secs());
        }
        pause();
    }
}

/// Whether a claim may be removed. It has not been touched while we `watched` it, and its last
/// touch was `age` ago if its owner's clock agrees with ours.
fn is_dead(owner: Option<&Owner>, me: &Owner, age: Duration, watched: Duration) -> bool {
    let local = owner.filter(|owner| owner.machine == me.machine);
    // On one machine `flock` is reliable: we could not hold it if the owner still did.
    if local.is_some_and(|owner| owner.has_flock && me.has_flock) {
        return true;
    }
    let process_gone = owner.is_some_and(|owner| owner.seems_gone_to(me));
    watched >= SHORTEST_WATCH && (process_gone || age.max(watched) >= SILENCE)
}

/// The names of the claims in a folder.
fn claims(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().into_string().ok();
        names.extend(name.filter(|name| name.starts_with(CLAIM_PREFIX)));
    }
    Ok(names)
}

/// When a claim was last touched, or `None` if it is gone.
fn last_touch(claim: &Path) -> io::Result<Option<SystemTime>> {
    // Opening makes an NFS client ask the server, where `stat` could answer from its cache.
    match File::open(claim).and_then(|file| file.metadata()?.modified()) {
        Err(error) if is_gone(&error) => Ok(None),
        touched => touched.map(Some),
    }
}

fn is_gone(error: &io::Error) -> bool {
    matches!(error.kind(), NotFound | StaleNetworkFileHandle)
}

/// Who made a claim. It is all in the name, so that a claim is never seen half written.
#[derive(Clone, Debug, PartialEq)]
struct Owner {
    /// For messages only.
    host: String,
    process: u32,
    /// Tells running kernels apart: containers on one node share it, nodes of one name do not.
    machine: u64,
    has_flock: bool,
}

impl Owner {
    fn this_process(has_flock: bool) -> Self {
        let host = gethostname::gethostname().to_string_lossy().into_owned();
        let boot = fs::read("/proc/sys/kernel/random/boot_id");
        let fits_a_name = |letter: &char| letter.is_ascii_alphanumeric() || *letter == '-';
        Self {
            host: host.chars().take_while(fits_a_name).take(64).collect(),
            process: std::process::id(),
            machine: xxh3_64(boot.as_deref().unwrap_or(host.as_bytes())),
            has_flock,
        }
    }

    /// Only a hint, since a container does not see the processes of another.
    fn seems_gone_to(&self, me: &Self) -> bool {
        cfg!(target_os = "linux")
            && self.machine == me.machine
            && !Path::new(&format!("/proc/{}", self.process)).exists()
    }

    /// Makes a claim such as `coldheap.owner.node7.4242.9f86d081884c7d65.flock.Xq3zTb01LmPa`.
    fn claim(&self, folder: &Path) -> io::Result<TempPath> {
        let Self { host, process, machine, has_flock } = self;
        let flock = if *has_flock { "flock" } else { "noflock" };
        let claim = tempfile::Builder::new()
            .prefix(&format!("{CLAIM_PREFIX}{host}.{process}.{machine:016x}.{flock}."))
            .rand_bytes(12)
            .make_in(folder, |path| File::create_new(path))?;
        Ok(claim.into_temp_path())
    }

    fn of_claim(name: &str) -> Option<Self> {
        let mut fields = name.strip_prefix(CLAIM_PREFIX)?.split('.');
        Some(Self {
            host: fields.next()?.into(),
            process: fields.next()?.parse().ok()?,
            machine: u64::from_str_radix(fields.next()?, 16).ok()?,
            has_flock: fields.next()? == "flock",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::format::names::is_lock_file;
    use std::sync::atomic::{AtomicU32, Ordering};

    fn on_node(machine: u64) -> Owner {
        Owner { machine, ..Owner::this_process(true) }
    }

    #[test]
    fn a_lock_that_is_about_to_go_is_waited_for() {
        let folder = tempfile::tempdir().unwrap();
        let dying = Lock::take(folder.path(), &Control::new()).unwrap();
        thread::spawn(move || {
            pause();
            drop(dying);
        });
        assert!(Lock::take(folder.path(), &Control::new()).is_ok());
    }

    #[test]
    fn nodes_that_start_together_take_turns() {
        let folder = tempfile::tempdir().unwrap();
        let writers = AtomicU32::new(0);
        let take_turns = |node| {
            for _ in 0..50 {
                let claim = win_claim(folder.path(), &on_node(node), &Control::new()).unwrap();
                assert_eq!(writers.fetch_add(1, Ordering::SeqCst), 0);
                thread::yield_now();
                writers.fetch_sub(1, Ordering::SeqCst);
                drop(claim);
            }
        };
        thread::scope(|scope| (0..8).for_each(|node| drop(scope.spawn(move || take_turns(node)))));
        assert!(claims(folder.path()).unwrap().is_empty());
    }

    #[test]
    fn a_claim_is_dead_only_by_proof_or_silence() {
        let me = on_node(1);
        let dead = |owner: &Owner, age, watched| {
            is_dead(Some(owner), &me, Duration::from_secs(age), Duration::from_secs(watched))
        };
        assert!(dead(&on_node(1), 0, 0));
        assert!(!dead(&on_node(2), 59, 59));
        assert!(dead(&on_node(2), 60, 5));
        // The owner's clock is an hour slow, and then fast.
        assert!(!dead(&on_node(2), 3600, 4));
        assert!(dead(&on_node(2), 0, 60));
        // Our `flock` proves nothing about an owner that had none.
        assert!(!dead(&Owner { has_flock: false, ..on_node(1) }, 59, 59));
    }

    #[test]
    fn a_stop_ends_the_wait_and_names_the_owner() {
        let folder = tempfile::tempdir().unwrap();
        let rival = Owner { host: "node7".into(), process: 4242, ..on_node(2) };
        let claim = rival.claim(folder.path()).unwrap();
        let name = claim.file_name().unwrap().to_str().unwrap();
        assert!(is_lock_file(name) && !is_lock_file("coldheap.log"));
        assert_eq!(Owner::of_claim(name), Some(rival));
        let stopped = Control::new().stop_flag(std::sync::Arc::new(true.into()));
        let error = Lock::take(folder.path(), &stopped).err().unwrap();
        assert!(error.to_string().contains("locked by coldheap process 4242 on node7"), "{error}");
    }
}
