//! `coldheap._engine`: the library's public API, as plain functions for the package in `../coldheap`.
//!
//! That package checks arguments, and has the classes, the docstrings and the exceptions. Results with
//! many fields go to it as JSON, and arrays as vectors that NumPy takes over.
//!
//! | file | job |
//! |---|---|
//! | `call` | runs work without the interpreter's lock, with progress, Ctrl-C and errors |
//! | `solve` | games, runs and periods |
//! | `store`, `arrays` | questions about results |
//! | `conditions` | counts, claims and lists for a condition; b-files |
//! | `tables`, `boards` | many games at once; games of two or three heaps |
//! | `analysis`, `plot` | statistics, verification, claims and plots |

mod analysis;
mod arrays;
mod boards;
mod call;
mod conditions;
mod plot;
mod solve;
mod store;
mod tables;

use pyo3::prelude::*;

/// The command's allocator, with which a run is as fast here as there.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the `coldheap` command, and gives its exit code. The first word is the program's name.
#[pyfunction]
fn command(py: Python, words: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| coldheap::cli::execute(words))
}

#[pymodule]
mod _engine {
    #[pymodule_export]
    use super::{
        analysis::{
            check_density, check_digests, check_equidistribution, check_function, check_recurrence,
            report, stats, verify,
        },
        boards::{grid, pairs, positions},
        call::Settings,
        command,
        conditions::{check_bfile, check_claim, heaps_meeting, tally},
        plot::{Drawing, plot},
        solve::{Game, Solver, period, repair, run},
        store::{Store, require_room_for_questions},
        tables::{compare, periods},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
