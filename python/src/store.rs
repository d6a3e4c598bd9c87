//! Questions about the heaps of a store.

use crate::arrays;
use crate::call::{Result, Settings, briefly, json};
use crate::solve::Game;
use coldheap::{Activity, Control};
use numpy::{Element, IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use std::path::PathBuf;

/// So many questions are sorted in a fraction of a second, during which Ctrl-C must wait.
const SORTED_AT_ONCE: usize = 1 << 22;

pub type Array<'py, T> = PyResult<Bound<'py, PyArray1<T>>>;
type Numbers<'py> = PyReadonlyArray1<'py, u64>;

#[pyclass(frozen, module = "coldheap._engine")]
pub struct Store(pub coldheap::Store);

/// Fails unless there is memory for so many questions, their sorted copy with its places, and the answers.
#[pyfunction]
pub fn require_room_for_questions(py: Python, count: u64) -> PyResult<()> {
    briefly(py, || arrays::require_room_for::<[u64; 4]>(count))
}

/// The array of the answers to `questions`.
fn answers<'py, T: Element + Send>(
    questions: Numbers<'py>,
    settings: &Settings,
    answer: impl FnOnce(&[u64], &Control) -> Result<Vec<T>> + Send,
) -> Array<'py, T> {
    let (py, questions) = (questions.py(), questions.as_slice()?);
    Ok(settings.watching(py, |control| answer(questions, control))?.into_pyarray(py))
}

#[pymethods]
impl Store {
    #[new]
    fn open(py: Python, folder: PathBuf) -> PyResult<Self> {
        briefly(py, || Ok(Self(coldheap::Store::open(folder)?)))
    }

    #[getter]
    fn game(&self) -> Game {
        self.0.game().clone().into()
    }

    #[getter]
    fn bound(&self) -> u64 {
        self.0.bound()
    }

    #[getter]
    fn nim_bound(&self) -> Option<u64> {
        self.0.nim_bound()
    }

    #[getter]
    fn fell_back(&self) -> bool {
        self.0.fell_back()
    }

    fn info(&self, py: Python, bound: u64) -> PyResult<String> {
        briefly(py, || {
            let mut overview = self.0.overview(bound)?;
            overview.running = self.0.running();
            Ok(json(&overview))
        })
    }

    fn is_cold(&self, py: Python, heap: u64) -> PyResult<bool> {
        briefly(py, || Ok(self.0.is_cold(heap)?))
    }

    fn count(&self, py: Python, heap: u64) -> PyResult<u64> {
        briefly(py, || Ok(self.0.count(heap)?))
    }

    fn term(&self, py: Python, n: u64) -> PyResult<u64> {
        briefly(py, || Ok(self.0.term(n)?))
    }

    fn value(&self, py: Python, heap: u64) -> PyResult<u32> {
        briefly(py, || Ok(self.0.nim_value(heap)?))
    }

    fn is_cold_each<'py>(&self, heaps: Numbers<'py>, settings: &Settings) -> Array<'py, bool> {
        answers(heaps, settings, |heaps, control| Ok(self.0.are_cold(heaps, control)?))
    }

    fn count_each<'py>(&self, heaps: Numbers<'py>, settings: &Settings) -> Array<'py, u64> {
        answers(heaps, settings, |heaps, control| Ok(self.0.counts(heaps, control)?))
    }

    fn term_each<'py>(&self, numbers: Numbers<'py>, settings: &Settings) -> Array<'py, u64> {
        answers(numbers, settings, |numbers, control| Ok(self.0.terms(numbers, control)?))
    }

    fn value_each<'py>(&self, heaps: Numbers<'py>, settings: &Settings) -> Array<'py, u32> {
        answers(heaps, settings, |heaps, control| {
            let mut values = vec![0; heaps.len()];
            for first in (0..heaps.len()).step_by(SORTED_AT_ONCE) {
                // In ascending order, each chunk is decoded once.
                let lot = heaps[first..].iter().take(SORTED_AT_ONCE);
                let mut placed: Vec<_> = lot.copied().zip(first..).collect();
                placed.sort_unstable();
                for (done, (heap, place)) in (first as u64..).zip(placed) {
                    values[place] = self.0.nim_value(heap)?;
                    control.report(Activity::Reading, done, heaps.len() as u64)?;
                }
            }
            Ok(values)
        })
    }

    fn cold<'py>(&self, py: Python<'py>, lo: u64, hi: u64, settings: &Settings) -> Array<'py, u64> {
        let heaps = settings
            .watching(py, |control| arrays::cold(&self.0.clone().into(), lo..=hi, control))?;
        Ok(heaps.into_pyarray(py))
    }

    fn outcomes<'py>(
        &self,
        py: Python<'py>,
        lo: u64,
        hi: u64,
        settings: &Settings,
    ) -> Array<'py, bool> {
        let is_cold = settings
            .watching(py, |control| arrays::outcomes(&self.0.clone().into(), lo..=hi, control))?;
        Ok(is_cold.into_pyarray(py))
    }

    fn solver(&self) -> crate::solve::Solver {
        crate::solve::Solver(coldheap::Solver::of_store(self.0.clone()))
    }

    fn values<'py>(
        &self,
        py: Python<'py>,
        lo: u64,
        hi: u64,
        settings: &Settings,
    ) -> Array<'py, u32> {
        let values = settings
            .watching(py, |control| arrays::nim(&self.0.clone().into(), lo..=hi, control))?;
        Ok(values.into_pyarray(py))
    }
}
