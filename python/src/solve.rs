//! Games, and the calls that solve them.

use crate::arrays;
use crate::call::{Settings, briefly, json};
use crate::store::Store;
use coldheap::claims::PeriodClaim;
use coldheap::{Run, Track};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use std::path::PathBuf;

/// Each trial bound of `Solver::cold` is this many times the one before.
const TRIAL_GROWTH: u64 = 4;

#[pyclass(frozen, module = "coldheap._engine")]
pub struct Game {
    pub game: coldheap::Game,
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

/// A game in a way of play, with the results that it was last asked for.
#[pyclass(frozen, module = "coldheap._engine")]
pub struct Solver(pub coldheap::Solver);

#[pymethods]
impl Solver {
    #[new]
    fn new(py: Python, game: &Game, play: &str, reads_default_store: bool) -> PyResult<Self> {
        let play = briefly(py, || Ok(play.parse()?))?;
        let solver = coldheap::Solver::new(game.game.clone()).play(play);
        Ok(Self(if reads_default_store { solver.default_store() } else { solver }))
    }

    fn is_cold(&self, py: Python, heap: u64, settings: &Settings) -> PyResult<bool> {
        settings.watching(py, |control| {
            Ok(self.0.to_heap(Track::Cold, heap, control)?.is_cold(heap)?)
        })
    }

    fn count(&self, py: Python, heap: u64, settings: &Settings) -> PyResult<u64> {
        settings
            .watching(py, |control| Ok(self.0.to_heap(Track::Cold, heap, control)?.count(heap)?))
    }

    fn value(&self, py: Python, heap: u64, settings: &Settings) -> PyResult<u64> {
        settings.watching(py, |control| {
            Ok(self.0.to_heap(Track::Nim, heap, control)?.nim_value(heap)?)
        })
    }

    fn term(&self, py: Python, n: u64, settings: &Settings) -> PyResult<u64> {
        settings.watching(py, |control| Ok(self.0.to_term(n, control)?.term(n)?))
    }

    fn winning_move(&self, py: Python, heaps: Vec<u64>, settings: &Settings) -> PyResult<String> {
        settings.watching(py, |control| {
            Ok(json(&self.0.to_sum(&heaps, control)?.winning_move(&heaps)?))
        })
    }

    fn cold<'py>(
        &self,
        py: Python<'py>,
        bound: u64,
        settings: &Settings,
    ) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let heaps = settings.watching(py, |control| {
            arrays::require_room_for::<u64>(self.0.game().fewest_cold_heaps(bound))?;
            // Their true number is known only once they are found. So where there might be too many, lower
            // bounds are tried first.
            let most_heaps = arrays::most_bytes() / size_of::<u64>() as u64;
            let lower =
                std::iter::successors(Some(bound / TRIAL_GROWTH), |it| Some(it / TRIAL_GROWTH));
            let trials: Vec<u64> = lower.take_while(|&trial| trial > most_heaps).collect();
            if !trials.is_empty() {
                Run::new(self.0.game().clone())
                    .to(bound)
                    .control(control)
                    .require_room_in_memory()?;
            }
            for &trial in trials.iter().rev() {
                let count = self.0.to_heap(Track::Cold, trial, control)?.count(trial)?;
                arrays::require_room_for::<u64>(count)?;
            }
            arrays::cold(&self.0.to_heap(Track::Cold, bound, control)?, 0..=bound, control)
        });
        Ok(heaps?.into_pyarray(py))
    }

    fn nim<'py>(
        &self,
        py: Python<'py>,
        bound: u64,
        settings: &Settings,
    ) -> PyResult<Bound<'py, PyArray1<u32>>> {
        let values = settings.watching(py, |control| {
            // If they cannot fit, that is said before they are solved.
            arrays::require_room_for::<u32>(bound.saturating_add(1))?;
            arrays::nim(&self.0.to_heap(Track::Nim, bound, control)?, 0..=bound, control)
        });
        Ok(values?.into_pyarray(py))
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
        let run = Run::new(game.game.clone()).to(bound).nim(nim).control(control);
        let Some(folder) = &folder else { return Ok(run.in_memory()?) };
        run.require_room(folder)?;
        run.in_folder(folder)?;
        Ok(coldheap::Store::open(folder)?)
    });
    solved.map(Store)
}

#[pyfunction]
pub fn repair(
    py: Python,
    folder: PathBuf,
    game: Option<&Game>,
    settings: &Settings,
) -> PyResult<String> {
    settings.watching(py, |control| {
        Ok(json(&coldheap::Store::repair(&folder, game.map(|game| &game.game), control)?))
    })
}

#[pyfunction]
pub fn period(
    py: Python,
    game: &Game,
    nim: bool,
    play: &str,
    limit: Option<u64>,
    settings: &Settings,
) -> PyResult<String> {
    let claim = if nim { PeriodClaim::of_nim_values() } else { PeriodClaim::of_outcomes() };
    let claim = limit.into_iter().fold(claim, PeriodClaim::limit);
    settings
        .watching(py, |control| Ok(json(&claim.play(play.parse()?).check(&game.game, control)?)))
}
