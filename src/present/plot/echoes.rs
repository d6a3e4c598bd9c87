//! The plot of where the cold set repeats itself, drawn from the echoes that the store holds.

use super::axis::Axis;
use super::figure::{Figure, Mark, Panel, Point};
use super::reduce::scattered;
use crate::base::wording::{grouped, joined, percent};
use crate::store::TileEcho;
use crate::{Game, Result, Store};
use std::collections::HashMap;
use std::ops::Range;

/// The chunks that are read lie at least this factor apart.
const SAMPLE_SPACING: f64 = 1.004;
/// The shares are taken over stretches that grow by this factor.
const STRETCH_GROWTH: f64 = 1.04;
const DOTS: u64 = 5000;
const NAMED_DISTANCES: usize = 3;

/// The tiles that were read in a stretch of heaps.
#[derive(Default)]
struct TileCounts {
    first_heap: u64,
    last_heap: u64,
    all: u64,
    echoes: u64,
    exact: u64,
}

pub fn echo(store: &Store, heaps: &Range<u64>) -> Result<Figure> {
    let mut stretches: Vec<TileCounts> = Vec::new();
    let mut echoes: Vec<(u64, u64)> = Vec::new();
    let mut heap = heaps.start;
    while heap < heaps.end {
        let (chunk, tiles) = store.echoes_around(heap)?;
        if stretches
            .last()
            .is_none_or(|last| chunk.start as f64 >= STRETCH_GROWTH * last.first_heap as f64)
        {
            stretches.push(TileCounts { first_heap: chunk.start, ..TileCounts::default() });
        }
        let stretch = stretches.last_mut().expect("there is one by now");
        let starts = chunk.clone().step_by(crate::base::bits::TILE_HEAPS as usize);
        for (start, echo) in
            starts.zip(tiles).filter(|&(start, _)| (heap..heaps.end).contains(&start))
        {
            (stretch.all, stretch.last_heap) = (stretch.all + 1, start);
            if let Some(TileEcho { distance, is_exact }) = echo {
                stretch.echoes += 1;
                stretch.exact += u64::from(is_exact);
                echoes.push((start, distance));
            }
        }
        heap = chunk.end.max((chunk.start as f64 * SAMPLE_SPACING) as u64);
    }
    let caption = caption(store.game(), &stretches, &echoes);
    // The plot starts where the echoes do.
    stretches.drain(..stretches.iter().take_while(|stretch| stretch.echoes == 0).count());

    let shares = |count: fn(&TileCounts) -> u64| {
        stretches
            .iter()
            .map(move |of| (of.last_heap as f64, 100.0 * count(of) as f64 / of.all as f64))
    };
    let dots = scattered(echoes.len() as u64, DOTS).map(|place| echoes[place as usize]);
    let dots: Vec<Point> = dots.map(|(heap, distance)| (heap as f64, distance as f64)).collect();
    let ends: Vec<f64> = stretches
        .first()
        .into_iter()
        .chain(stretches.last())
        .map(|of| of.last_heap as f64)
        .collect();
    let x = Axis::log("heap").whole().including(&ends);
    let above = Panel::new(
        x.clone(),
        Axis::linear("share of the tiles").percent().including(&[0.0, 100.0]),
    )
    .with("near or exact copies", Mark::Line, shares(|of| of.echoes))
    .with("exact copies", Mark::Line, shares(|of| of.exact));
    let below = Panel::new(x, Axis::log("distance").whole()).with(
        "distance to the earlier stretch",
        Mark::Cloud,
        dots,
    );
    Ok(Figure::new("Where the cold heaps repeat themselves", caption, vec![above, below]))
}

/// Each of `echoes` is a tile's first heap and its distance.
fn caption(game: &Game, stretches: &[TileCounts], echoes: &[(u64, u64)]) -> String {
    if echoes.is_empty() {
        return "The store holds no echoes in this range. A run seeks them from its second chunk on, and keeps them only where they save space; release 1 sought none.".into();
    }
    let total = |count: fn(&TileCounts) -> u64| stretches.iter().map(count).sum::<u64>() as f64;
    let mut counts = HashMap::new();
    echoes.iter().for_each(|&(_, distance)| *counts.entry(distance).or_insert(0u64) += 1);
    let mut distances: Vec<u64> = counts.keys().copied().collect();
    distances.sort_by_key(|distance| (std::cmp::Reverse(counts[distance]), *distance));
    format!(
        "Above, the share of the tiles of 32,768 heaps that the run stored as a copy of an earlier stretch; it may have missed some. Below, how far back that stretch lies. Of the tiles that were sampled, {} are copies and {} exact ones. The commonest distances are {}.",
        percent(total(|of| of.echoes) / total(|of| of.all)),
        percent(total(|of| of.exact) / total(|of| of.all)),
        joined(
            distances.iter().take(NAMED_DISTANCES).map(|&distance| by_moves(game, distance)),
            "; "
        )
    )
}

/// A distance as the sum or the difference of a long move and a short one, if it is such.
fn by_moves(game: &Game, distance: u64) -> String {
    const SHORT_MOVES: usize = 100;
    let is_move = |amount: u64| !game.moves(amount..amount + 1).is_empty();
    let written =
        game.first_moves(SHORT_MOVES).into_iter().take_while(|&short| short <= distance).find_map(
            |short| {
                let (long, sign) = [(distance - short, '+'), (distance + short, '−')]
                    .into_iter()
                    .find(|&(long, _)| is_move(long))?;
                Some(format!("{} {sign} {}", grouped(long), grouped(short)))
            },
        );
    written.unwrap_or_else(|| grouped(distance))
}
