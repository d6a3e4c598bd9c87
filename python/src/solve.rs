//! Games, and the calls that solve them.

use crate::arrays;
use crate::call::{Result, Settings, briefly, json};
use crate::store::Store;
use coldheap::claims::PeriodClaim;
use coldheap::{Control, Run};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use std::path::PathBuf;

/// Each trial bound of [`cold`] is this many times the one before.
const TRIAL_GROWTH: u64 = 4;

#[pyclass(frozen, module = "coldheap._engine")]
pub struct Game {
    game: coldheap::Game,
    /// What was left out of a file or a formula.
    #[pyo3(get)]
    notes: Vec<String>,
}

#[pymethods]
impl Game {
    #[staticmethod]
    fn from_text(py: Python, text: &str) -> PyResult<Self> {
        let (game, notes) = briefly(py, || Ok(coldheap::Game::from_name_or_file(text)?))?;
        Ok(Self { game, notes: notes.iter().map(ToString::to_string).collect() })
    }

    #[staticmethod]
    fn from_moves(py: Python, moves: Vec<u64>) -> PyResult<Self> {
        briefly(py, || Ok(coldheap::Game::from_moves(moves)?.into()))
    }

    #[getter]
    fn name(&self) -> &str {
        self.game.name()
    }

    fn warnings(&self, last_heap: u64) -> Vec<String> {
        self.game.warnings(last_heap).iter().map(ToString::to_string).collect()
    }
}

impl From<coldheap::Game> for Game {
    fn from(game: coldheap::Game) -> Self {
        Self { game, notes: Vec::new() }
    }
}

impl Game {
    fn run(&self, bound: u64, nim: bool, control: &Control) -> Run {
        Run::new(self.game.clone()).to(bound).nim(nim).control(control)
    }

    fn in_memory(&self, bound: u64, nim: bool, control: &Control) -> Result<coldheap::Store> {
        Ok(self.run(bound, nim, control).in_memory()?)
    }
}

#[pyfunction]
pub fn run(
    py: Python,
    game: &Game,
    bound: u64,
    nim: bool,
    folder: Option<PathBuf>,
    settings: &Settings,
) -> PyResult<Store> {
    let solved = settings.watching(py, |control| {
        let Some(folder) = &folder else { return game.in_memory(bound, nim, control) };
        let run = game.run(bound, nim, control);
        run.require_room(folder)?;
        run.in_folder(folder)?;
        Ok(coldheap::Store::open(folder)?)
    });
    solved.map(Store)
}

#[pyfunction]
pub fn cold<'py>(
    py: Python<'py>,
    game: &Game,
    bound: u64,
    settings: &Settings,
) -> PyResult<Bound<'py, PyArray1<u64>>> {
    let heaps = settings.watching(py, |control| {
        arrays::require_room_for::<u64>(game.game.fewest_cold_heaps(bound))?;
        game.run(bound, false, control).require_room_in_memory()?;
        // Their true number is known only once they are found. So where there might be too many, lower
        // bounds are tried first.
        let most_heaps = arrays::most_bytes() / size_of::<u64>() as u64;
        let lower = std::iter::successors(Some(bound / TRIAL_GROWTH), |it| Some(it / TRIAL_GROWTH));
        let trials: Vec<u64> = lower.take_while(|&trial| trial > most_heaps).collect();
        for &trial in trials.iter().rev() {
            arrays::require_room_for::<u64>(game.in_memory(trial, false, control)?.count(trial)?)?;
        }
        arrays::cold(&game.in_memory(bound, false, control)?, 0..=bound, control)
    });
    Ok(heaps?.into_pyarray(py))
}

#[pyfunction]
pub fn nim<'py>(
    py: Python<'py>,
    game: &Game,
    bound: u64,
    settings: &Settings,
) -> PyResult<Bound<'py, PyArray1<u32>>> {
    let values = settings.watching(py, |control| {
        // If they cannot fit, that is said before they are solved.
        arrays::require_room_for::<u32>(bound.saturating_add(1))?;
        arrays::nim(&game.in_memory(bound, true, control)?, 0..=bound, control)
    });
    Ok(values?.into_pyarray(py))
}

#[pyfunction]
pub fn period(
    py: Python,
    game: &Game,
    nim: bool,
    limit: Option<u64>,
    settings: &Settings,
) -> PyResult<String> {
    let claim = if nim { PeriodClaim::of_nim_values() } else { PeriodClaim::of_outcomes() };
    let claim = limit.into_iter().fold(claim, PeriodClaim::limit);
    settings.watching(py, |control| Ok(json(&claim.check(&game.game, control)?)))
}
