//! Conditions on a heap, and b-files. They work on a store and on a game alike, through a solver.

use crate::arrays;
use crate::call::{Result, Settings, json};
use crate::solve::Solver;
use crate::store::Array;
use coldheap::claims::{ConditionClaim, Strictness};
use coldheap::conditions::{Condition, CountRequest};
use coldheap::python;
use numpy::IntoPyArray;
use pyo3::prelude::*;
use std::path::PathBuf;

/// The first heap, and the last unless the store is to say.
type Heaps = (u64, Option<u64>);

/// The request to count the heaps that meet `condition`, of all or `among` some. It has no heaps yet.
pub fn share_request(condition: &str, among: Option<&str>) -> Result<CountRequest> {
    let request = CountRequest::new(condition.parse()?, 0..0);
    Ok(among.map(str::parse).transpose()?.into_iter().fold(request, CountRequest::among))
}

#[pyfunction]
pub fn tally(
    py: Python,
    solver: &Solver,
    conditions: (String, Option<String>),
    group: Option<&str>,
    by: Option<&str>,
    heaps: Heaps,
    settings: &Settings,
) -> PyResult<String> {
    settings.watching(py, |control| {
        let mut request = share_request(&conditions.0, conditions.1.as_deref())?;
        request = group.map(str::parse).transpose()?.into_iter().fold(request, CountRequest::group);
        request = by.map(str::parse).transpose()?.into_iter().fold(request, CountRequest::rows_by);
        let heaps = python::heaps_to_try(&request, &solver.0, heaps.0, heaps.1, control)?;
        Ok(json(&request.over(heaps).count(&solver.0, control)?))
    })
}

fn parsed(
    condition: &str,
    solver: &Solver,
    (first, last): Heaps,
    control: &coldheap::Control,
) -> Result<(Condition, std::ops::Range<u64>)> {
    let condition: Condition = condition.parse()?;
    let request = CountRequest::new(condition.clone(), 0..0);
    Ok((condition, python::heaps_to_try(&request, &solver.0, first, last, control)?))
}

#[pyfunction]
pub fn check_claim(
    py: Python,
    solver: &Solver,
    condition: &str,
    heaps: Heaps,
    settings: &Settings,
) -> PyResult<String> {
    settings.watching(py, |control| {
        let (condition, heaps) = parsed(condition, solver, heaps, control)?;
        Ok(json(&ConditionClaim::new(condition, heaps).check(&solver.0, control)?))
    })
}

#[pyfunction]
pub fn heaps_meeting<'py>(
    py: Python<'py>,
    solver: &Solver,
    condition: &str,
    heaps: Heaps,
    settings: &Settings,
) -> Array<'py, u64> {
    let found = settings.watching(py, |control| {
        let (condition, heaps) = parsed(condition, solver, heaps, control)?;
        let (count, batches) = python::heaps_meeting(&condition, &solver.0, heaps, control)?;
        arrays::joined(count, batches)
    });
    Ok(found?.into_pyarray(py))
}

/// The finding, and the notes on the file.
#[pyfunction]
pub fn check_bfile(
    py: Python,
    solver: &Solver,
    path: PathBuf,
    sequence: Option<&str>,
    value: Option<u32>,
    strict: bool,
    settings: &Settings,
) -> PyResult<(String, Vec<String>)> {
    let strictness = if strict { Strictness::ValuesAndFormat } else { Strictness::Values };
    settings.watching(py, |control| {
        let (finding, notes) =
            python::check_bfile(&solver.0, &path, (sequence, value), strictness, control)?;
        Ok((json(&finding), notes))
    })
}
