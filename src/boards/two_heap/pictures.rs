//! Pictures of two-heap games.

use super::{Board, TwoHeapGame};
use crate::Result;
use crate::base::wording;
use crate::present::plot::axis::Axis;
use crate::present::plot::figure::{Figure, Mark, Panel};
use crate::present::plot::raster::Raster;
use std::collections::HashSet;

/// With a higher blocking number the cold positions fill areas, not beams.
const BEAMS_UP_TO_BLOCKING: u32 = 3;
/// More positions than this are drawn as a cloud.
const MOST_DOTS: usize = 200;

/// The cold positions: as a pattern where they fill areas, else as beams and their slopes.
pub fn cold_positions(game: &TwoHeapGame, board: &Board) -> Result<Figure> {
    let rules = &game.rules;
    if !rules.has_endless_columns() && rules.blocking.is_none_or(|k| k <= BEAMS_UP_TO_BLOCKING) {
        return beams(game, board);
    }
    let mut raster = Raster::of_cold_positions(board.bound, rules.axes());
    for position in rules.cold_positions(board)? {
        let (x, y) = position?;
        if y <= board.bound {
            raster.put_cold((x, y));
        }
    }
    let shading = "The more of them are cold, the darker it is.";
    Ok(raster_figure(game, board.bound, "Cold positions", shading, raster))
}

pub fn nim_values(game: &TwoHeapGame, board: &Board) -> Result<Figure> {
    let columns = game.rules.nim_columns(board)?;
    let mut raster = Raster::of_nim_values(board.bound, game.rules.axes());
    for (x, column) in (0..).zip(columns) {
        (0..).zip(column?).for_each(|(y, value)| raster.put_value((x, y), value));
    }
    let shading = "A cell shows the least value among its positions.";
    Ok(raster_figure(game, board.bound, "Nim-values", shading, raster))
}

/// `shading` says how a cell of several positions is coloured.
fn raster_figure(
    game: &TwoHeapGame,
    bound: u64,
    title: &str,
    shading: &str,
    raster: Raster,
) -> Figure {
    let caption = match raster.stride {
        1 => "Each cell is one position.".into(),
        stride => format!("Each cell is {stride} by {stride} positions. {shading}"),
    };
    let subject = subject(game, "x and y", bound);
    Figure::of_raster(title, caption, raster).with_subject(subject)
}

fn subject(game: &TwoHeapGame, heaps: &str, bound: u64) -> String {
    format!("game {}, {heaps} up to {}", wording::excerpt(&game.name), wording::grouped(bound))
}

/// Points of which only the first on each spot of a panel is kept.
#[derive(Default)]
struct ThinnedPoints {
    points: Vec<(f64, f64)>,
    spots: HashSet<(u32, u32)>,
}

impl ThinnedPoints {
    /// The whole parts of `across` and `up` name the point's spot.
    fn offer(&mut self, point: (f64, f64), across: f64, up: f64) {
        if self.spots.insert((across as u32, up as u32)) {
            self.points.push(point);
        }
    }
}

fn beams(game: &TwoHeapGame, board: &Board) -> Result<Figure> {
    let bound = board.bound.max(2) as f64;
    let symmetric = game.rules.is_symmetric();
    let mut positions = ThinnedPoints::default();
    let mut slopes = ThinnedPoints::default();
    for position in game.rules.cold_positions(board)? {
        let (x, y) = position.map(|(x, y)| (x as f64, y as f64))?;
        // A panel is some hundreds of spots wide. Its height is not known yet, so spots grow taller
        // with the height of the point.
        positions.offer((x, y), x / bound * 600.0, (y / bound + 1.0).ln() * 300.0);
        if x > 0.0 && (x <= y || !symmetric) {
            slopes.offer((x, y / x), x.ln() / bound.ln() * 450.0, (y / x + 1.0).ln() * 600.0);
        }
    }
    let mark = if positions.points.len() <= MOST_DOTS { Mark::Dots } else { Mark::Cloud };
    let slopes_of = if symmetric { "cold positions with x ≤ y" } else { "cold positions" };
    let by_position = Panel::new(Axis::linear("x").whole(), Axis::linear("y").whole());
    let by_slope = Panel::new(Axis::log("x").whole(), Axis::linear("y / x"));
    let panels = vec![
        by_position.with("cold positions", mark, positions.points),
        by_slope.with(slopes_of, mark, slopes.points),
    ];
    let caption =
        "The cold positions, and y/x against x. Of those that fall on one spot, one is drawn.";
    let subject = subject(game, "x", board.bound);
    Ok(Figure::new("Beams of cold positions", caption.into(), panels).with_subject(subject))
}
