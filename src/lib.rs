//! Cold heaps and nim-values of subtraction games, far past the published records.
//!
//! Two players take turns removing one of a [`Game`]'s *moves* from a *heap*, and whoever cannot
//! move loses. A heap is *cold* if no move leads to a cold heap. Its *nim-value* is the least value
//! that no move leads to. *Term* `n` is the `n`-th cold heap, and heap 0 is term 0.
//!
//! A [`Run`] solves a game, in memory or into a folder that it can resume. A [`Store`] answers
//! questions about the results.
//!
//! ```
//! use coldheap::{Game, Run};
//!
//! let store = Run::new(Game::fibonacci()).to(1_000_000).in_memory()?;
//! assert_eq!(store.count(1_000_000)?, 165_109); // the terms of OEIS A001581 up to a million
//! assert_eq!(store.count_odd(1_000_000)?, 1184);
//! # Ok::<(), coldheap::Error>(())
//! ```
//!
//! In the literature a cold heap is a P-position, and a nim-value is a Grundy value.
//!
//! | to | use |
//! |---|---|
//! | read many heaps or nim-values | [`Store::cold_batches`], [`Store::nim_batches`] |
//! | ask about many heaps at once | [`Store::are_cold`], [`Store::counts`], [`Store::terms`] |
//! | ask about any heap, in any way of play | [`Solver`] |
//! | find a winning move | [`Store::winning_move`] |
//! | foresee a run's disk, memory and time | [`Run::estimate`] |
//! | prove a store right, or mend it | [`verify`], [`Store::repair`] |
//! | take statistics | [`stats`] |
//! | count the heaps that meet a condition of your own | [`conditions`] |
//! | find the periods of finite games | [`periods`] |
//! | check a conjecture or a b-file | [`claims`] |
//! | set the threads of a long call, watch it, or cancel it | [`Control`] |
//!
//! The default features build the command line. A program that only calls the library can turn them
//! off with `default-features = false`.

// Without the command line, the code that only it calls is left unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
mod answer;
mod base;
mod boards;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzz;
mod game;
mod input;
mod present;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod python;
pub mod reference;
mod run;
mod sieve;
mod store;
pub mod verify;

pub use analysis::{claims, conditions, stats};
pub use answer::{Solution, Solver, periods};
pub use base::error::{Cause, Error, ErrorKind, Resource, Result};
pub use base::track::Track;
#[doc(hidden)]
pub use base::work::memory::machine_memory;
pub use base::work::{Activity, Control, Progress, Shard};
pub use game::{Game, Play, Seed, Warning};
pub use input::files::Note;
pub use run::{Ending, Estimate, Repair, Run};
pub use store::{Overview, Store, WinningMove};

/// Plots of a store, as SVG, PDF, PNG or CSV. They need the feature `plots`.
#[cfg(feature = "plots")]
pub mod plots {
    pub use crate::present::plot::{Drawing, ImageFormat, PlotKind, PlotRequest};
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// The highest bound that a run takes.
const MAX_BOUND: u64 = 1_000_000_000_000_000_000;

/// Settings for a property test that tries the same cases each time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1581),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    }
}
