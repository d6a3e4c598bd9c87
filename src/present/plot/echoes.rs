//! The plot of where the cold heaps repeat an earlier stretch.

use super::axis::Axis;
use super::curves::panel_by_heap;
use super::figure::{Figure, Mark, Panel};
use crate::analysis::stats::echoes::{Echo, LONG_MOVES, SHORT_MOVES, echoes};
use crate::base::wording::{grouped, joined, percent};
use crate::{Control, Result, Store};
use std::ops::Range;

/// From this agreement on, a sample is called a copy.
const NEAR_COPY: f64 = 0.8;
const NAMED_DISTANCES: usize = 3;

pub fn echo(store: &Store, heaps: &Range<u64>, control: &Control) -> Result<Figure> {
    let echoes = echoes(store, heaps, control)?;
    let copies: Vec<&Echo> = echoes.iter().filter(|echo| echo.agreement >= NEAR_COPY).collect();
    let ends: Vec<f64> =
        echoes.first().into_iter().chain(echoes.last()).map(|echo| echo.heap as f64).collect();
    let agreements = echoes.iter().map(|echo| (echo.heap as f64, 100.0 * echo.agreement));
    let y = Axis::linear("agreement").percent().including(&[0.0, 100.0]);
    let shown = echoes.first().map_or(heaps.start, |first| first.heap)..heaps.end;
    let mut above = panel_by_heap(store.game().name(), heaps, y).with(
        "with the best earlier stretch",
        Mark::Cloud,
        agreements,
    );
    above
        .traces
        .iter_mut()
        .for_each(|trace| trace.points.retain(|&(heap, _)| shown.contains(&(heap as u64))));
    let x = if crate::analysis::stats::Zoom(heaps).is_close() {
        Axis::of_heaps(heaps)
    } else {
        Axis::of_heaps(heaps).including(&ends)
    };
    let distances = copies.iter().map(|echo| (echo.heap as f64, echo.distance as f64));
    let below = Panel::new(x, Axis::log("distance").whole()).with(
        "distance to the earlier stretch",
        Mark::Cloud,
        distances,
    );
    Ok(Figure::new(
        "Where the cold heaps repeat themselves",
        caption(&echoes, copies),
        vec![above, below],
    ))
}

fn caption(echoes: &[Echo], mut copies: Vec<&Echo>) -> String {
    let method = format!(
        "Samples of up to 32,768 heaps, each laid over the heaps that lie one of the {LONG_MOVES} longest legal moves before it, give or take one of the {SHORT_MOVES} shortest. Above, the best agreement: of the places that are cold in either, the share that are cold in both. Below, the distance where that is {} or more.",
        percent(NEAR_COPY).replace(".0", "")
    );
    if copies.is_empty() {
        return format!(
            "{method} There are no echoes: none of the {} samples is such a copy.",
            echoes.len()
        );
    }
    let exact = copies.iter().filter(|echo| echo.agreement == 1.0).count();
    copies.sort_by_key(|echo| (echo.distance, echo.long_move));
    let mut by_distance: Vec<&[&Echo]> = copies.chunk_by(|a, b| a.distance == b.distance).collect();
    by_distance.sort_by_key(|same| std::cmp::Reverse(same.len()));
    let commonest =
        joined(by_distance.iter().take(NAMED_DISTANCES).map(|same| by_moves(same[0])), "; ");
    format!(
        "{method} Of {} samples, {} are such copies and {exact} exact ones. The commonest distances are {commonest}.",
        echoes.len(),
        copies.len()
    )
}

/// The distance as a long move, plus or minus a short one.
fn by_moves(&Echo { long_move, distance, .. }: &Echo) -> String {
    let sign = if distance > long_move { '+' } else { '−' };
    match distance.abs_diff(long_move) {
        0 => grouped(long_move),
        short => format!("{} {sign} {}", grouped(long_move), grouped(short)),
    }
}
