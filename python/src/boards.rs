//! Games of two or three heaps. Each result is one vector, which Python gives its shape.

use crate::arrays;
use crate::call::Settings;
use crate::store::Array;
use coldheap::python;
use numpy::IntoPyArray;
use pyo3::prelude::*;

#[pyfunction]
pub fn pairs<'py>(py: Python<'py>, game: &str, bound: u64, settings: &Settings) -> Array<'py, u64> {
    let heaps =
        settings.watching(py, |control| arrays::joined(0, python::pairs(game, bound, control)?));
    Ok(heaps?.into_pyarray(py))
}

#[pyfunction]
pub fn grid<'py>(py: Python<'py>, game: &str, bound: u64, settings: &Settings) -> Array<'py, u32> {
    let length = bound.saturating_add(1).saturating_pow(2);
    let values = settings.watching(py, |control| {
        arrays::require_room_for::<u32>(length)?;
        arrays::joined(length, python::grid(game, bound, control)?)
    });
    Ok(values?.into_pyarray(py))
}

/// The number of heaps, and the heaps of each position.
#[pyfunction]
pub fn positions<'py>(
    py: Python<'py>,
    rule: &str,
    bound: u64,
    settings: &Settings,
) -> PyResult<(usize, Bound<'py, numpy::PyArray1<u64>>)> {
    let (width, heaps) = settings.watching(py, |control| {
        let (width, positions) = python::positions(rule, bound, control)?;
        let rows =
            positions.map(|position| position.map(|heaps| heaps.into_iter().skip(3 - width)));
        Ok((width, arrays::joined(0, rows)?))
    })?;
    Ok((width, heaps.into_pyarray(py)))
}
