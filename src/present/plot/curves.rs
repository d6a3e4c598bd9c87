//! The plots against the heap: the ratio a(n)/n, the density, and the share of odd terms.
//!
//! They are drawn from the narrow bins that the statistics keep, so no plot holds every term.

use super::axis::Axis;
use super::figure::{Figure, Mark, Panel, Point};
use crate::analysis::stats::teeth::{Teeth, place_in};
use crate::analysis::stats::{Bin, Measurements, RowStarts};
use crate::base::wording::grouped;
use crate::{Game, Result, Store};
use std::ops::Range;

/// Up to this many terms are read one by one, so that a narrow range keeps its detail.
const FEW_TERMS: u64 = 1 << 20;

/// How many teeth are laid on one another.
const FOLDED_TEETH: usize = 5;
/// Teeth whose mismatch is under this are said to nearly coincide.
const CLOSE_MISMATCH: f64 = 0.35;

/// A panel against the heap, which marks the teeth if the game has them.
fn panel_by_heap(game: &Game, heaps: &Range<u64>, y: Axis) -> Panel {
    let teeth =
        if *game == Game::fibonacci() { RowStarts::teeth().intervals(heaps) } else { Vec::new() };
    let starts = teeth.into_iter().skip(1).map(|tooth| (tooth.start as f64, 0.0));
    let name = "a tooth starts (even Fibonacci number)";
    Panel::new(Axis::log("heap").whole(), y).with(name, Mark::Uprights, starts)
}

/// The bins of each stretch of at least 1/48 of its first heap, and at least 256 heaps. Bins that are
/// left over at the end are dropped.
fn stretches(bins: &[Bin]) -> Vec<&[Bin]> {
    let mut joined = Vec::new();
    let mut first = 0;
    for (last, bin) in bins.iter().enumerate() {
        let start = bins[first].heaps.start;
        if bin.heaps.end - start >= (start / 48).max(256) {
            joined.push(&bins[first..=last]);
            first = last + 1;
        }
    }
    joined
}

fn last_heap(bin: &Bin) -> f64 {
    (bin.heaps.end - 1) as f64
}

pub fn ratio(store: &Store, heaps: &Range<u64>, stats: &Measurements) -> Result<Figure> {
    let points = match stats.bins().first() {
        Some(first_bin) if stats.terms() <= FEW_TERMS => every_ratio(store, first_bin, heaps.end)?,
        Some(_) | None => extreme_ratios(stats.bins()),
    };
    let mut caption = String::from(
        "Term n divided by n, against the term. Each stretch of the axis keeps its exact lowest and highest ratio.",
    );
    if let Some([low, high]) = stats.extremes() {
        caption += &format!(" The ratio runs from {:.4} to {:.4}.", low.ratio(), high.ratio());
    }
    let panel = panel_by_heap(store.game(), heaps, Axis::log("a(n)/n"));
    let panel = panel.with("a(n)/n", Mark::Line, points);
    Ok(Figure::new("The n-th cold heap divided by n", caption, vec![panel]))
}

pub fn folded_ratio(game: &Game, heaps: &Range<u64>, stats: &Measurements) -> Result<Figure> {
    let Teeth { teeth, stride, mismatch } = Teeth::of(game, heaps, stats)?;
    let points = extreme_ratios(stats.bins());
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

/// The ratio of each term from the start of `first_bin` up to the heap before `end`.
fn every_ratio(store: &Store, first_bin: &Bin, end: u64) -> Result<Vec<Point>> {
    let terms = store.cold_heaps(first_bin.heaps.start..end)?;
    (first_bin.before + 1..)
        .zip(terms)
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

pub fn density(game: &Game, heaps: &Range<u64>, stats: &Measurements) -> Figure {
    let local = stretches(stats.bins()).into_iter().filter_map(Bin::spanning).map(|stretch| {
        let width = stretch.heaps.end - stretch.heaps.start;
        (last_heap(&stretch), stretch.terms as f64 / width as f64)
    });
    let cumulative = stats.bins().iter().map(|bin| {
        let terms = bin.before + bin.terms;
        (last_heap(bin), terms as f64 / last_heap(bin))
    });
    let panel = panel_by_heap(game, heaps, Axis::log("terms per heap"))
        .with("local", Mark::Line, local)
        .with("cumulative", Mark::Line, cumulative);
    let caption = "The share of the heaps that are cold. The cumulative share counts from heap 1, and the local one in stretches of about 2% of the heap, or 256 heaps if that is more. Stretches without a term are left out.";
    Figure::new("The density of the cold heaps", caption.into(), vec![panel])
}

pub fn odd(store: &Store, heaps: &Range<u64>, stats: &Measurements) -> Result<Figure> {
    let percent = |odd_terms: u64, terms: u64| 100.0 * odd_terms as f64 / terms as f64;
    let local = stretches(stats.bins()).into_iter().filter_map(|bins| {
        let stretch = Bin::spanning(bins)?;
        let heaps: f64 = bins.iter().map(|bin| bin.odd_terms as f64 * last_heap(bin)).sum();
        Some((heaps / stretch.odd_terms as f64, percent(stretch.odd_terms, stretch.terms)))
    });
    let mut odd_terms = store.count_odd(heaps.start.saturating_sub(1))?;
    let cumulative = stats.bins().iter().map(|bin| {
        odd_terms += bin.odd_terms;
        (last_heap(bin), percent(odd_terms, bin.before + bin.terms))
    });
    let panel =
        panel_by_heap(store.game(), heaps, Axis::log("share of the terms that are odd").percent())
            .with("local", Mark::Bars, local)
            .with("cumulative", Mark::Line, cumulative);
    let caption = "The share of the terms that are odd. The cumulative share counts from heap 1, and the local one in stretches of about 2% of the heap, or 256 heaps if that is more. A bar stands amid the odd terms of its stretch, and a stretch without any has none.";
    Ok(Figure::new("The share of odd terms", caption.into(), vec![panel]))
}
