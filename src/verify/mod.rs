//! Proves a store right: every checksum, every count of the index, and the game's rule at every heap.
//!
//! ```
//! use coldheap::verify::{Scope, verify};
//! use coldheap::{Control, Game, Run};
//!
//! let store = Run::new(Game::fibonacci()).to(100_000).in_memory()?;
//! let result = verify(&store, Scope::whole(), &Control::new())?;
//! assert!(result.ok && result.complete);
//! assert_eq!(result.heaps_checked, 100_001);
//! # Ok::<(), coldheap::Error>(())
//! ```
//!
//! # Method
//!
//! 1. Both manifests must be sound, and the newest must agree with the indexes.
//! 2. Each chunk is read back, which tests its checksums. Its counts and digest are worked out
//!    afresh and compared with the index.
//! 3. Each heap is held to the definition of its nim-value, given the stored heaps below it. If all
//!    heaps pass then all are right, by induction from heap 0.
//!
//! The check of a chunk needs no result from the check of another, so threads and shards take them
//! in any order. Nothing is solved, and nothing is taken from `sieve/`, so a fault there cannot hide
//! itself here. Both do rely on `base/bits/`, on the store, and on `game/` for the moves and the wheel.
//!
//! | file | its job |
//! |---|---|
//! | `scope.rs` | picks the heaps of a range, a sample or a shard |
//! | `chunk.rs` | step 2 |
//! | `rule.rs` | step 3, with the planes of `classes.rs` and the moves of `moves.rs` |
//! | `reach.rs`, `pairs.rs` | the inner loops of step 3 |
//! | `verification.rs` | joins the findings |
//! | `spot.rs` | the quick check before a checkpoint |

mod chunk;
mod classes;
mod moves;
mod pairs;
mod reach;
mod rule;
mod scope;
mod spot;
#[cfg(test)]
mod tests;
mod verification;

pub use scope::Scope;
pub(crate) use spot::spot_check;
pub(crate) use verification::Audit;
pub use verification::{Damage, Subject, Verification, WrongHeap};

use crate::base::work::{Activity, Control, Merge};
use crate::store::{Cache, READER_BYTES, Store};
use crate::{Game, Result, Track};
use rayon::prelude::*;
use rule::Rule;
use scope::Strata;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

/// What a thread holds to check a chunk of 2^22 heaps: four bitmaps of 256 KiB, the plane that it
/// is looking at, and the allocator's page for those sizes.
const BITMAP_BYTES: u64 = 4 << 20;
/// What a thread of a game of primes holds besides: the moves that lead into one plane, and the
/// sieve of Eratosthenes that makes them.
const PRIME_BYTES: u64 = 16 << 20;
/// What a thread holds for the moves of a game in which nearly every amount may be a move.
const DENSE_MOVE_BYTES: u64 = 96 << 20;
/// A finite set with fewer moves than this is too sparse for the transforms of `pairs.rs` to pay.
const TRANSFORM_MOVES: usize = 1 << 13;

/// Verifies the part of `store` that `scope` names.
///
/// Damage and wrong heaps are part of the result. An error means that the check could not be made.
pub fn verify(store: &Store, scope: Scope, control: &Control) -> Result<Verification> {
    scope.validate()?;
    scope.require_within(store)?;
    store.game().require_no_late_move(store.bound() + 1)?;
    let thread_bytes = thread_bytes(store.game());

    let mut audit = Audit::of_check(store.check_manifests())?;
    for track in Track::BOTH.into_iter().filter(|&track| store.chunks(track).count > 0) {
        let bound = store.bound_of(track).unwrap_or(0);
        let control = &with_served_threads(store, track, control, thread_bytes);
        let cache_bytes = control.memory_left_by_threads(thread_bytes);
        let pool = control.pool(thread_bytes)?;
        let rule = Rule::new(store, track, scope.heaps(bound), cache_bytes, control);
        audit.merge(pool.install(|| audit_track(&rule, scope, control))?);
        // The digest is part of the result, so its chunk is read even if the scope leaves it out.
        audit.merge(Audit::of_check(store.tally(track, bound).map(drop))?);
    }
    let mut result = Verification::new(Subject::of(store, scope), audit);
    result.complete &= scope.shard.is_none();
    result.warnings = store.game().warnings(store.bound());
    Ok(result)
}

/// Opens the store in `folder` and [verifies](verify) it. If it is too damaged to open, that is the
/// result and no error.
pub fn verify_folder(
    folder: impl AsRef<Path>,
    scope: Scope,
    control: &Control,
) -> Result<Verification> {
    verify_opened(Store::open(folder), scope, control)
}

/// [`verify_folder`], given the outcome of opening the store.
pub(crate) fn verify_opened(
    opened: Result<Store>,
    scope: Scope,
    control: &Control,
) -> Result<Verification> {
    scope.validate()?;
    match opened {
        Ok(store) => verify(&store, scope, control),
        Err(error) => Ok(Verification::new(Subject::unopened(scope), Audit::of_error(error)?)),
    }
}

/// `control` with no more threads than the cache serves. Each works on a chunk of `track`, and more
/// of them would push out each other's planes.
fn with_served_threads(
    store: &Store,
    track: Track,
    control: &Control,
    thread_bytes: u64,
) -> Control {
    let cache_bytes = control.memory_left_by_threads(thread_bytes);
    let chunks_at_once =
        Cache::most_heaps_at_once(track, cache_bytes) / store.mean_chunk_heaps(track).max(1);
    let served = (chunks_at_once as usize).max(Cache::LEAST_THREADS);
    control.clone().threads(control.threads_holding(thread_bytes).min(served))
}

fn thread_bytes(game: &Game) -> u64 {
    let is_dense = game.is_denser_than_primes(u64::MAX);
    let has_many = is_dense || game.has_primes() || game.kept_moves().len() >= TRANSFORM_MOVES;
    let made_moves = [(game.has_primes(), PRIME_BYTES), (is_dense, DENSE_MOVE_BYTES)];
    let extras = made_moves.into_iter().chain([(has_many, pairs::BUFFER_BYTES)]);
    READER_BYTES
        + BITMAP_BYTES
        + extras.map(|(applies, bytes)| u64::from(applies) * bytes).sum::<u64>()
}

/// Checks the scope's part of the rule's track, on the threads of the current pool.
fn audit_track(rule: &Rule, scope: Scope, control: &Control) -> Result<Audit> {
    let chunks = rule.store.chunks(rule.track);
    // A whole track needs no search of its index, so damage there hides no other chunk.
    let covering = match scope.from.or(scope.to) {
        None => 0..chunks.count,
        Some(_) => match chunks.covering(&rule.heaps) {
            Ok(numbers) => numbers,
            Err(error) => return Audit::of_error(error),
        },
    };
    let strata = Strata::new(covering, scope);
    let numbers = strata.numbers();

    // Progress counts the heaps of the cold track and then those of the nim track.
    let [cold_heaps, nim_heaps] = Track::BOTH.map(|track| scope.rough_count(rule.store, track));
    let (heaps_before, heaps) = match rule.track {
        Track::Cold => (0, cold_heaps),
        Track::Nim => (cold_heaps, nim_heaps),
    };
    let started = AtomicU64::new(0);
    let check = |number| {
        let strata_done = u128::from(started.fetch_add(1, Ordering::Relaxed));
        let done = strata_done * u128::from(heaps) / u128::from(numbers.end - numbers.start);
        control.report(Activity::Reading, heaps_before + done as u64, cold_heaps + nim_heaps)?;
        chunk::check_stratum(rule, &strata.get(number)).or_else(Audit::of_error)
    };
    // `par_bridge` deals the strata out in order. So the threads work on neighbouring chunks, and
    // share the planes that far moves decode.
    numbers.clone().par_bridge().map(check).try_reduce(Audit::default, |mut audit, other| {
        audit.merge(other);
        Ok(audit)
    })
}
