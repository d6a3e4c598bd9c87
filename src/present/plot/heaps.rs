//! The picture of single heaps, in rows like the lines of a page.

use super::figure::Figure;
use super::raster::Raster;
use crate::base::error::{Remedy, Setting};
use crate::base::wording::grouped;
use crate::store::flatten;
use crate::{Error, Result, Solution, Track};
use std::ops::Range;

impl Setting {
    const WIDTH: Self = Self::new("width", "the width");
}

/// The most heaps in a row, and the most rows.
const LONGEST_SIDE: u64 = 8192;
const MOST_HEAPS: u64 = 1 << 24;

/// How many heaps make a picture of a good shape.
pub fn usual_heaps(width: u64) -> u64 {
    width.saturating_mul(width.clamp(30, 720))
}

/// Fails unless so many `heaps` fit a picture of this `width`.
pub fn require_room(width: Option<u64>, heaps: u64) -> Result<u64> {
    let width = width.filter(|width| (1..=LONGEST_SIDE).contains(width)).ok_or_else(|| {
        Error::invalid(format!("a picture of heaps needs a width from 1 to {LONGEST_SIDE}"))
            .advise(Remedy::Give("one", Setting::WIDTH, "610"))
    })?;
    let most = MOST_HEAPS.min(width * LONGEST_SIDE);
    if heaps > most {
        return Err(Error::past_limit(
            format!("the number of heaps in a picture of width {width}"),
            most,
        )
        .advise(Remedy::Raise(Setting::FIRST_HEAP))
        .advise(Remedy::Lower(Setting::BOUND)));
    }
    Ok(width)
}

/// The whole figure, with its subject and warnings.
pub fn heaps(
    solution: &Solution,
    heaps: &Range<u64>,
    width: Option<u64>,
    track: Track,
) -> Result<Figure> {
    let game = solution.game();
    let figure = unlabelled(solution, heaps, width, track)?;
    Ok(figure.about(game.names().shown(), &super::in_words(heaps), game.warnings(heaps.end - 1)))
}

fn unlabelled(
    solution: &Solution,
    heaps: &Range<u64>,
    width: Option<u64>,
    track: Track,
) -> Result<Figure> {
    let width = require_room(width, heaps.end - heaps.start)?;
    let place = |heap: u64| ((heap - heaps.start) % width, (heap - heaps.start) / width);
    let mut raster = Raster::of_heaps(heaps, width, track);
    let mut caption = format!(
        "A cell for each heap, {} to a row, from left to right and from the top down. ",
        grouped(width)
    );
    if track == Track::Nim {
        for (heap, value) in heaps.clone().zip(flatten(solution.nim_batches(heaps.clone())?)) {
            let too_high = || {
                Error::past_limit("a nim-value in a picture", u64::from(u32::MAX - 1))
                    .advise(Remedy::Lower(Setting::FIRST_HEAP))
            };
            raster.put_value(
                place(heap),
                u32::try_from(value?)
                    .ok()
                    .filter(|&value| value < u32::MAX)
                    .ok_or_else(too_high)?,
            );
        }
        caption += "Its colour is its nim-value.";
        return Ok(Figure::of_raster("The nim-value of each heap", caption, raster));
    }
    let mut by_parity = [0; 2];
    for heap in flatten(solution.cold_batches(heaps.clone())?) {
        let heap = heap?;
        raster.put_cold_heap(place(heap), heap);
        by_parity[heap as usize % 2] += 1;
    }
    caption += &format!(
        "Of the cold heaps, {} are even and {} odd.",
        grouped(by_parity[0]),
        grouped(by_parity[1])
    );
    Ok(Figure::of_raster("The cold heaps, one by one", caption, raster))
}
