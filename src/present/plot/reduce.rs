//! Thins a trace so that its peaks and troughs survive.

use super::axis::{Point, Spacing};

/// The two ends, and the lowest and highest point in each of `columns` equally wide stretches of
/// the x axis. The points ascend in x, before and after.
pub fn envelope(points: Vec<Point>, spacing: Spacing, columns: usize) -> Vec<Point> {
    if points.len() <= 2 * columns {
        return points;
    }
    let (first, last) = (points[0], points[points.len() - 1]);
    let distance = |x: f64| match spacing {
        Spacing::Linear => x - first.0,
        Spacing::Logarithmic => (x / first.0).ln(),
    };
    let column_of = |&(x, _): &Point| {
        ((distance(x) / distance(last.0) * columns as f64) as usize).min(columns - 1)
    };
    let mut kept = vec![first];
    for column in points.chunk_by(|a, b| column_of(a) == column_of(b)) {
        kept.extend(extremes(column));
    }
    kept.push(last);
    kept.dedup();
    kept
}

/// The first lowest and the first highest of some points, from left to right.
fn extremes(points: &[Point]) -> [Point; 2] {
    let (mut lowest, mut highest) = (points[0], points[0]);
    for &point in points {
        if point.1 < lowest.1 {
            lowest = point;
        }
        if point.1 > highest.1 {
            highest = point;
        }
    }
    if lowest.0 <= highest.0 { [lowest, highest] } else { [highest, lowest] }
}

/// All the places from 0 to `length`, or about `count` of them, ascending: one from each of as many equal
/// stretches. Its place in the stretch follows no period that the data could fall in step with.
pub fn scattered(length: u64, count: u64) -> impl Iterator<Item = u64> {
    let count = count.min(length);
    (0..count).map(move |number| {
        let [start, end] = [number, number + 1]
            .map(|number| (u128::from(length) * u128::from(number) / u128::from(count)) as u64);
        start + xxhash_rust::xxh3::xxh3_64(&number.to_le_bytes()) % (end - start)
    })
}
