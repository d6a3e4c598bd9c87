//! Many games at once. Each result is a JSON array of rows.

use crate::call::{Settings, json};
use crate::conditions::share_request;
use crate::solve::Game;
use crate::store::Store;
use coldheap::periods::{PeriodScan, PeriodSearch};
use coldheap::python;
use pyo3::prelude::*;

/// The most rows that are handed to Python, where each takes some hundreds of bytes.
const MOST_ROWS: usize = 1 << 24;

#[derive(FromPyObject)]
pub enum Sets<'py> {
    LargestMove(u64),
    /// A set with parameters, and their definitions.
    Family(String, Vec<String>),
    Listed(Vec<Bound<'py, Game>>),
}

#[pyfunction]
pub fn periods(
    py: Python,
    sets: Sets,
    nim: bool,
    play: &str,
    limit: Option<u64>,
    top: Option<u64>,
    settings: &Settings,
) -> PyResult<String> {
    let scan: Box<dyn FnOnce() -> coldheap::Result<PeriodScan> + Send> = match sets {
        Sets::LargestMove(largest) => Box::new(move || PeriodScan::family(largest)),
        Sets::Family(sets, parameters) => {
            Box::new(move || python::family_of_sets(&sets, &parameters))
        }
        Sets::Listed(games) => {
            let games = Vec::from_iter(games.iter().map(|game| game.get().game.clone()));
            Box::new(|| PeriodScan::games(games))
        }
    };
    settings.watching(py, |control| {
        let search = limit
            .into_iter()
            .fold(PeriodSearch::new().nim(nim).play(play.parse()?), PeriodSearch::limit);
        let rows = top.into_iter().fold(scan()?.search(search), PeriodScan::top).start(control)?;
        let rows: Vec<_> = rows.take(MOST_ROWS + 1).collect::<coldheap::Result<_>>()?;
        if rows.len() > MOST_ROWS {
            return Err(crate::call::Failure::TooLarge(512 * rows.len() as u64));
        }
        Ok(json(&rows))
    })
}

#[pyfunction]
pub fn compare(
    py: Python,
    stores: Vec<Bound<Store>>,
    first: u64,
    condition: Option<&str>,
    among: Option<&str>,
    settings: &Settings,
) -> PyResult<String> {
    let stores = Vec::from_iter(stores.iter().map(|store| store.get().0.clone()));
    settings.watching(py, |control| {
        let share = condition.map(|condition| share_request(condition, among)).transpose()?;
        Ok(json(&python::compare(&stores, first, share.as_ref(), control)?))
    })
}
