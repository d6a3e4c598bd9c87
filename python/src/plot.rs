//! Plots.

use crate::analysis::Heaps;
use crate::call::{Settings, briefly};
use crate::store::Store;
use coldheap::plots::{ImageFormat, PlotKind, PlotRequest};
use pyo3::prelude::*;
use std::path::PathBuf;

#[pyclass(frozen, module = "coldheap._engine")]
pub struct Drawing(coldheap::plots::Drawing);

#[pymethods]
impl Drawing {
    #[getter]
    fn title(&self) -> &str {
        self.0.title()
    }

    #[getter]
    fn caption(&self) -> &str {
        self.0.caption()
    }

    /// The contents of a file in the format that `name` ends with.
    fn encoded_for(&self, py: Python, name: PathBuf) -> PyResult<Vec<u8>> {
        briefly(py, || Ok(self.0.encoded(ImageFormat::of_file(&name)?)?))
    }
}

/// The keywords of `Store.plot`, as a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    moduli: Option<Vec<u64>>,
    digits: Option<Vec<u64>>,
    places: Option<u32>,
    frequency: Option<String>,
    fit: bool,
    fold: bool,
    title: Option<String>,
    size: Option<(u32, u32)>,
    condition: Option<String>,
    among: Option<String>,
    width: Option<u64>,
    nim: bool,
    /// Whether the last heap is just that of the store, and was not asked for.
    has_open_end: bool,
}

#[pyfunction]
pub fn plot(
    py: Python,
    store: &Store,
    kind: &str,
    heaps: Heaps,
    options: Options,
    settings: &Settings,
) -> PyResult<Drawing> {
    let Options {
        moduli,
        digits,
        places,
        frequency,
        fit,
        fold,
        title,
        size,
        condition,
        among,
        width,
        nim,
        has_open_end,
    } = options;
    settings.watching(py, |control| {
        let (kind, (first, mut last)) = (kind.parse()?, heaps);
        match (kind, &condition, width) {
            (PlotKind::Share, Some(condition), _) if has_open_end => {
                let (request, solver) = (
                    crate::conditions::share_request(condition, among.as_deref())?,
                    coldheap::Solver::of_store(store.0.clone()),
                );
                last = coldheap::python::heaps_to_try(&request, &solver, first, None, control)?.end
                    - 1;
            }
            (PlotKind::Heaps, _, Some(width @ 1..)) if has_open_end => {
                last = last.min(first.saturating_add(coldheap::python::usual_heaps(width) - 1));
            }
            _ => {}
        }
        let mut request = PlotRequest::new(kind, first..=last).fit(fit).fold(fold);
        if let Some(condition) = condition {
            request =
                request.share_of(condition.parse()?, among.as_deref().map(str::parse).transpose()?);
        }
        request =
            width.into_iter().fold(request, |request, width| request.rows_of(width, nim.into()));
        request = moduli.into_iter().fold(request, PlotRequest::moduli);
        request = digits.into_iter().fold(request, PlotRequest::bases);
        request = places.into_iter().fold(request, PlotRequest::places);
        request = title.as_deref().into_iter().fold(request, PlotRequest::title);
        request = frequency.as_deref().into_iter().try_fold(request, PlotRequest::frequency)?;
        if let Some((width, height)) = size {
            request = request.size(width, height)?;
        }
        Ok(Drawing(request.draw(&store.0, control)?))
    })
}
