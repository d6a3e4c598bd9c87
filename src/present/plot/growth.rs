//! The plots of how things grow with the heap: the number of terms, the nim-values, and the densities
//! of several games.

use super::axis::Axis;
use super::draw::LINE_STYLES;
use super::figure::{FEW_DOTS, Figure, Mark, Panel, Point};
use crate::analysis::stats::{Measurements, PowerLaw, StoreSummary, TermCounts, nim_growth};
use crate::base::wording::{excerpt, grouped};
use crate::{Error, Result, Store};
use std::ops::Range;

/// `plot values` reads up to this many evenly spaced runs of heaps.
const SAMPLED_RUNS: u64 = 100;
/// The most heaps in such a run.
const RUN_HEAPS: u64 = 1 << 18;
/// The plot draws about this many of their values.
const DOTS: u64 = 5000;
/// With a fit, a count is drawn as a dot at about this many heaps.
const DOTS_BY_A_FIT: usize = 70;

/// The most games in the plot that compares them.
const MOST_COMPARED: usize = 15 * LINE_STYLES;

/// Adds a power law to a panel with logarithmic axes, and a sentence about it to the `caption`.
fn with_fit(panel: Panel, law: Option<PowerLaw>, caption: &mut String) -> Panel {
    let Some(law @ PowerLaw { constant, exponent, from, to, method, .. }) = law else {
        *caption += " There are too few points to fit.";
        return panel;
    };
    let power = if law.is_linear() { String::new() } else { format!("^{exponent:.4}") };
    let formula = format!("{constant:.3} × heap{power}");
    *caption += &format!(
        " The line is {formula}, fitted to heaps {} to {} by {method}.",
        grouped(from),
        grouped(to)
    );
    let ends = [from, to].map(|heap| (heap as f64, constant * (heap as f64).powf(exponent)));
    panel.with(&format!("fit: {formula}"), Mark::Fit, ends)
}

pub fn count(counts: &TermCounts, heaps: &Range<u64>, fit: bool) -> Figure {
    let mut points: Vec<Point> = counts.0.iter().map(|at| (at.heap as f64, at.y as f64)).collect();
    let mut caption = String::from("The exact number of terms up to each heap.");
    let panel =
        Panel::new(Axis::of_heaps(heaps), Axis::zoomed("terms up to the heap", heaps).whole());
    let panel = if fit {
        // A line would hide the fit.
        points =
            points.iter().copied().step_by(points.len().div_ceil(DOTS_BY_A_FIT).max(1)).collect();
        with_fit(panel.with("terms", Mark::Dots, points), counts.growth(), &mut caption)
    } else {
        panel.with("terms", Mark::Line, points)
    };
    Figure::new("The number of cold heaps", caption, vec![panel])
}

/// Each nim-value at its first heap, ascending.
pub fn first_heaps(stats: &Measurements) -> Vec<Point> {
    let mut points: Vec<Point> = (0..)
        .zip(&stats.classes)
        .filter_map(|(value, class)| Some((class.first? as f64, f64::from(value))))
        .collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    points
}

pub fn largest_nim_value(stats: &Measurements) -> Figure {
    let mut caption = String::from("Each nim-value at the first heap of the range that has it.");
    let panel = Panel::new(Axis::log("heap").whole(), Axis::log("largest nim-value").whole());
    let panel = panel.with("first heap with this value", Mark::Dots, first_heaps(stats));
    let panel = with_fit(panel, nim_growth(stats), &mut caption);
    Figure::new("The largest nim-value", caption, vec![panel])
}

pub fn values(store: &Store, heaps: &Range<u64>, stats: &Measurements) -> Result<Figure> {
    let length = heaps.end - heaps.start;
    let runs = length.div_ceil(RUN_HEAPS).min(SAMPLED_RUNS);
    let start_of =
        |run: u64| heaps.start + (u128::from(length) * u128::from(run) / u128::from(runs)) as u64;
    let mut dots = Vec::new();
    for run in 0..runs {
        let run = start_of(run)..start_of(run + 1).min(start_of(run) + RUN_HEAPS);
        let values = store.nim_batches(run.clone())?.collect::<Result<Vec<_>>>()?.concat();
        let places = super::reduce::scattered(values.len() as u64, DOTS / runs);
        dots.extend(
            places.map(|place| ((run.start + place) as f64, f64::from(values[place as usize]))),
        );
    }
    let caption = format!(
        "Above, the nim-values of {} heaps spread over the range, and each value's first heap. Below, how many of all the heaps have each value.",
        grouped(dots.len() as u64)
    );
    let mark = if dots.len() <= FEW_DOTS { Mark::Dots } else { Mark::Cloud };
    let above = Panel::new(Axis::linear("heap").whole(), Axis::linear("nim-value").whole())
        .with("sampled heaps", mark, dots)
        .with("first heap with this value", Mark::Line, first_heaps(stats));
    let counts =
        (0..).zip(&stats.classes).map(|(value, class)| (f64::from(value), class.count as f64));
    let below = Panel::new(
        Axis::linear("nim-value").whole(),
        Axis::linear("heaps").whole().including(&[0.0]),
    )
    .with("heaps with this value", Mark::Bars, counts);
    Ok(Figure::new("Nim-values, heap by heap", caption, vec![above, below]))
}

/// A panel has as many games as there are styles of line, and the panels share their scales.
pub fn comparison(games: &[StoreSummary]) -> Result<Figure> {
    if games.len() > MOST_COMPARED {
        return Err(Error::past_limit("the number of games in a plot", MOST_COMPARED as u64)
            .advise("plot them in several goes"));
    }
    let densities = |game: &StoreSummary| -> Vec<Point> {
        let counts = game.counts.0.iter().filter(|at| at.y > game.terms_before);
        counts
            .map(|at| {
                (
                    at.heap as f64,
                    (at.y - game.terms_before) as f64
                        / (at.heap - game.from.saturating_sub(1)) as f64,
                )
            })
            .collect()
    };
    let (heaps, shares): (Vec<f64>, Vec<f64>) = games.iter().flat_map(densities).unzip();
    let ends = |values: &[f64]| -> Vec<f64> {
        [f64::min, f64::max]
            .into_iter()
            .filter_map(|end| values.iter().copied().reduce(end))
            .collect()
    };
    let heap_axis = Axis::log("heap").whole().including(&ends(&heaps));
    let share_axis = Axis::log("terms per heap, cumulative").including(&ends(&shares));
    let panel_of = |games: &[StoreSummary]| {
        games.iter().fold(Panel::new(heap_axis.clone(), share_axis.clone()), |panel, game| {
            panel.with(&excerpt(game.shown_name()), Mark::Line, densities(game))
        })
    };
    let panels = games.chunks(LINE_STYLES).map(panel_of).collect();
    let caption = "For each game, the share of the heaps up to each heap that are cold. A game without terms has no line.";
    let mut figure = Figure::new("The density of the cold heaps", caption.into(), panels);
    figure.warnings = games.iter().flat_map(|game| game.overview.warnings.clone()).collect();
    Ok(figure.with_subject(format!(
        "{} games, each{} up to its own bound",
        games.len(),
        games
            .first()
            .filter(|game| game.from > 0)
            .map_or(String::new(), |game| format!(" from heap {}", grouped(game.from)))
    )))
}
