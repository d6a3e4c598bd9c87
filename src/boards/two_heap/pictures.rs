//! Pictures of two-heap games.

use super::{Board, TwoHeapGame};
use crate::Result;
use crate::base::wording;
use crate::present::plot::axis::Axis;
use crate::present::plot::figure::{Figure, Mark, Panel};
use crate::present::plot::raster::Raster;
use std::collections::HashSet;

use super::games::{ExactClaim, LimitClaim, PublishedClaim};
use crate::Error;
use crate::game::Evaluator;
use crate::input::formula;
use num_traits::ToPrimitive;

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

/// y less a slope times x, for the cold positions above the diagonal. The `slope` is a formula, such as `phi`.
pub fn distances(game: &TwoHeapGame, board: &Board, slope: Option<&str>) -> Result<Figure> {
    let upper = || {
        Ok::<_, Error>(
            game.rules
                .cold_positions(board)?
                .filter(|cold| cold.as_ref().map_or(true, |(x, y)| y > x)),
        )
    };
    let (name, value) = match slope.map(String::from).or_else(|| published_slope(&game.claim)) {
        Some(text) => (text.trim().into(), constant(&text)?),
        None => {
            let mut later =
                upper()?.filter(|cold| cold.as_ref().map_or(true, |(x, _)| 2 * x > board.bound));
            let (xs, ys) = later.try_fold((0.0, 0.0), |(xs, ys), cold| {
                cold.map(|(x, y)| (xs + x as f64, ys + y as f64))
            })?;
            (format!("{:.6}, the mean slope of the later half", ys / xs), ys / xs)
        }
    };
    let (mut points, mut extremes) = (ThinnedPoints::default(), [f64::INFINITY, f64::NEG_INFINITY]);
    // The extremes come first, since they give the spots their height.
    for pass in 0..2 {
        for position in upper()? {
            let (x, distance) = position.map(|(x, y)| (x as f64, y as f64 - value * x as f64))?;
            let [low, high] = extremes;
            match pass {
                0 => extremes = [low.min(distance), high.max(distance)],
                _ => points.offer(
                    (x, distance),
                    x / board.bound.max(1) as f64 * 150.0,
                    (distance - low) / (high - low) * 60.0,
                ),
            }
        }
    }
    let mark = if points.points.len() <= MOST_DOTS { Mark::Dots } else { Mark::Cloud };
    let mut caption = format!(
        "y − Sx for the cold positions with y > x, where S is {}. Of those that lie close together, one is drawn.",
        wording::excerpt(&name)
    );
    if extremes[0] <= extremes[1] {
        caption += &format!(" It runs from {:.4} to {:.4}.", extremes[0], extremes[1]);
    }
    let panel = Panel::new(Axis::linear("x").whole(), Axis::linear(format!("y − {value:.6} x")))
        .with("cold positions with y > x", mark, points.points);
    Ok(Figure::new("The distance of the cold positions from a line", caption, vec![panel])
        .with_subject(subject(game, "x", board.bound)))
}

/// The limit of y/x that the claim about a game gives, if it gives one.
fn published_slope(claim: &PublishedClaim) -> Option<String> {
    match claim {
        PublishedClaim::Limit(
            LimitClaim::BoundedDistance { .. } | LimitClaim::ApproachesTranslate,
        )
        | PublishedClaim::Exact(
            ExactClaim::Translated(_) | ExactClaim::Terminal(_) | ExactClaim::Pass,
        ) => Some("phi".into()),
        PublishedClaim::Exact(ExactClaim::Lines { gap, parts }) => Some(match gap * parts {
            1 => "phi".into(),
            width => format!("({width}+sqrt({}))/2", u128::from(width).pow(2) + 4),
        }),
        _ => None,
    }
}

fn constant(text: &str) -> Result<f64> {
    let exact =
        formula::parse(text, &[]).ok().and_then(|tree| Evaluator::new(&tree).ok()?.constant().ok());
    let value = exact.and_then(|it| {
        Some(
            (it.whole.to_f64()? + it.coefficient.to_f64()? * it.radicand.to_f64()?.sqrt())
                / it.denominator.to_f64()?,
        )
    });
    value.filter(|value| value.abs() < 1e18).ok_or_else(|| {
        Error::unreadable(text, "is no slope").advise("give one such as phi, 1.5 or '1+sqrt(2)'")
    })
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
