//! Statistics, verification and claims. Each result is the JSON that the command prints.

use crate::call::{Settings, json};
use crate::store::Store;
use coldheap::claims::{
    DensityClaim, DigestClaim, EquidistributionClaim, GeneratingFunctionClaim, RecurrenceClaim,
};
use coldheap::stats::{StatsRequest, statistics};
use coldheap::verify::Scope;
use pyo3::prelude::*;
use std::ops::Range;
use std::path::PathBuf;

/// The first and the last heap.
pub type Heaps = (u64, u64);

fn range((first, last): Heaps) -> Range<u64> {
    first..last.saturating_add(1)
}

#[pyfunction]
pub fn stats(
    py: Python,
    store: &Store,
    heaps: Heaps,
    by: Option<&str>,
    bases: Vec<u64>,
    places: u32,
    settings: &Settings,
) -> PyResult<String> {
    let ((first, last), store) = (heaps, &store.0);
    settings.watching(py, |control| {
        let request = StatsRequest::up_to(last).starting_at(first).digits(bases, places);
        let request = request.nim(store.nim_bound() >= Some(last));
        let request =
            by.map(str::parse).transpose()?.into_iter().fold(request, StatsRequest::rows_by);
        Ok(json(&statistics(store, &request, control)?))
    })
}

#[pyfunction]
pub fn verify(
    py: Python,
    store: &Store,
    heaps: (Option<u64>, Option<u64>),
    sample: Option<f64>,
    seed: u64,
    settings: &Settings,
) -> PyResult<String> {
    let scope = sample.map_or(Scope::whole(), |share| Scope::whole().sample(share, seed));
    let (first, last) = heaps;
    let scope = first.into_iter().fold(scope, Scope::starting_at);
    let scope = last.into_iter().fold(scope, Scope::up_to);
    settings.watching(py, |control| Ok(json(&coldheap::verify::verify(&store.0, scope, control)?)))
}

/// The finding, and the notes on the file.
#[pyfunction]
pub fn check_digests(
    py: Python,
    store: &Store,
    path: PathBuf,
    bound: u64,
    settings: &Settings,
) -> PyResult<(String, Vec<String>)> {
    settings.watching(py, |control| {
        let name = path.display().to_string();
        let claim = DigestClaim::read(&name, &coldheap::python::load(&path)?)?.up_to(bound);
        let notes = claim.notes().iter().map(|note| format!("{name}: {note}")).collect();
        Ok((json(&claim.check(&store.0, control)?), notes))
    })
}

/// The page, and its summary.
#[pyfunction]
pub fn report(
    py: Python,
    store: &Store,
    heaps: Heaps,
    settings: &Settings,
) -> PyResult<(String, String)> {
    settings.watching(py, |control| Ok(coldheap::python::report(&store.0, range(heaps), control)?))
}

/// Without an `expression`, the function is Plouffe's.
#[pyfunction]
pub fn check_function(
    py: Python,
    store: &Store,
    bound: u64,
    expression: Option<&str>,
    settings: &Settings,
) -> PyResult<String> {
    settings.watching(py, |control| {
        let claim = expression.map_or(Ok(GeneratingFunctionClaim::plouffe()), str::parse)?;
        Ok(json(&claim.check(&store.0, bound, control)?))
    })
}

#[pyfunction]
pub fn check_recurrence(
    py: Python,
    store: &Store,
    bound: u64,
    max_order: Option<usize>,
    settings: &Settings,
) -> PyResult<String> {
    settings.watching(py, |control| {
        let claim = max_order.map_or(Ok(RecurrenceClaim::new()), RecurrenceClaim::up_to_order)?;
        Ok(json(&claim.check(&store.0, bound, control)?))
    })
}

#[pyfunction]
pub fn check_equidistribution(
    py: Python,
    store: &Store,
    heaps: Heaps,
    moduli: Option<Vec<u64>>,
    tolerance: Option<f64>,
    nim: bool,
    settings: &Settings,
) -> PyResult<String> {
    settings.watching(py, |control| {
        let claim = EquidistributionClaim::new(range(heaps)).nim(nim);
        let claim = moduli.into_iter().fold(claim, EquidistributionClaim::moduli);
        let claim = tolerance.into_iter().fold(claim, EquidistributionClaim::tolerance);
        Ok(json(&claim.check(&store.0, control)?))
    })
}

#[pyfunction]
pub fn check_density(
    py: Python,
    store: &Store,
    heaps: Heaps,
    settings: &Settings,
) -> PyResult<String> {
    settings.watching(py, |control| {
        Ok(json(&DensityClaim::new(range(heaps)).check(&store.0, control)?))
    })
}
