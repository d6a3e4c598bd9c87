//! The plots of the ratio a(n)/n against the heap.
//!
//! They are drawn from the extremes of narrow bins, so no plot holds every term.

use super::axis::Axis;
use super::figure::{Figure, Mark, Panel, Point};
use crate::analysis::stats::teeth::{Teeth, place_in, too_few_teeth};
use crate::analysis::stats::{Bin, RowStarts};
use crate::base::wording::grouped;
use crate::{Game, Result, Store};
use std::ops::Range;

/// Up to this many terms are read one by one, so that the plot keeps their detail.
const FEW_TERMS: u64 = 1 << 20;
/// How many teeth are laid on one another.
const FOLDED_TEETH: usize = 5;
/// Teeth whose mismatch is under this are said to nearly coincide.
const CLOSE_MISMATCH: f64 = 0.35;

/// A panel against the heap, which marks the teeth if the `game` is the Fibonacci game.
pub fn panel_by_heap(game: &str, heaps: &Range<u64>, y: Axis) -> Panel {
    let is_marked = |start: &u64| game == Game::fibonacci().name() && heaps.contains(start);
    let starts =
        RowStarts::teeth().0.into_iter().filter(is_marked).map(|start| (start as f64, 0.0));
    Panel::new(Axis::of_heaps(heaps), y).with(
        "a tooth starts (even Fibonacci number)",
        Mark::Uprights,
        starts,
    )
}

pub fn ratio(store: &Store, heaps: &Range<u64>, bins: &[Bin]) -> Result<Figure> {
    let whole = Bin::spanning(bins);
    let points = match &whole {
        Some(whole) if whole.terms <= FEW_TERMS => every_ratio(store, whole)?,
        Some(_) | None => extreme_ratios(bins),
    };
    let mut caption = String::from(
        "Term n divided by n, against the term. Each stretch of the axis keeps its exact lowest and highest ratio.",
    );
    if let Some([low, high]) =
        whole.and_then(|whole| whole.extremes).map(|terms| terms.map(|term| term.ratio()))
    {
        let places =
            if high > low { (2.0 - (high - low).log10()).clamp(4.0, 14.0) as usize } else { 4 };
        caption += &format!(" The ratio runs from {low:.places$} to {high:.places$}.");
    }
    let panel = panel_by_heap(store.game().name(), heaps, Axis::log("a(n)/n"));
    Ok(Figure::new(
        "The n-th cold heap divided by n",
        caption,
        vec![panel.with("a(n)/n", Mark::Line, points)],
    ))
}

/// The bins are asked for only if there are teeth.
pub fn folded_ratio(
    store: &Store,
    heaps: &Range<u64>,
    bins: impl FnOnce() -> Result<Vec<Bin>>,
) -> Result<Figure> {
    let found = Teeth::of(store, heaps.end)
        .map_err(|error| error.advise("plot the ratio without folding it"));
    let Teeth { starts, stride, mismatch } = found?;
    let teeth = starts.0.array_windows().map(|&[start, end]| start..end);
    let teeth: Vec<Range<u64>> = teeth.filter(|tooth| heaps.start <= tooth.start).collect();
    if teeth.len() < 2 {
        return Err(too_few_teeth());
    }
    let points = extreme_ratios(&bins()?);
    let x =
        Axis::linear("place in the tooth, on a logarithmic scale of heaps").including(&[0.0, 1.0]);
    let mut panel = Panel::new(x, Axis::log("a(n)/n"));
    for tooth in &teeth[teeth.len().saturating_sub(FOLDED_TEETH)..] {
        let inside = points.iter().filter(|(heap, _)| tooth.contains(&(*heap as u64)));
        let placed = inside.map(|&(heap, ratio)| (place_in(tooth, heap), ratio));
        panel = panel.with(&format!("from {}", grouped(tooth.start)), Mark::Line, placed);
    }
    let span =
        if stride == 1 { "the next".into() } else { format!("the one {stride} moves later") };
    let verdict = if mismatch < CLOSE_MISMATCH { "nearly coincide" } else { "do not coincide" };
    let caption = format!(
        "Term n divided by n in the last whole teeth, each of which runs from a move to {span}. The last two {verdict}: but for their heights, they differ by {:.1}% of what the last varies by.",
        100.0 * mismatch
    );
    Ok(Figure::new("The teeth of a(n)/n, laid on one another", caption, vec![panel]))
}

/// The ratio of each term in `bin`.
fn every_ratio(store: &Store, bin: &Bin) -> Result<Vec<Point>> {
    (bin.before + 1..)
        .zip(store.cold_heaps(bin.heaps.clone())?)
        .map(|(index, term)| term.map(|term| (term as f64, term as f64 / index as f64)))
        .collect()
}

/// The lowest and the highest ratio of each bin, in the order of their terms.
fn extreme_ratios(bins: &[Bin]) -> Vec<Point> {
    let mut points = Vec::new();
    for mut extremes in bins.iter().filter_map(|bin| bin.extremes) {
        extremes.sort_by_key(|term| term.index);
        points.extend(extremes.map(|term| (term.term as f64, term.ratio())));
    }
    points.dedup();
    points
}
