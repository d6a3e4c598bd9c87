//! What is read off finished measurements: bursts of odd terms, and growth exponents.

use super::term_counts::{Sample, TermCounts};
use super::{Bin, Measurements};
use serde::Serialize;

/// A stretch of heaps all along which at least 1% of the terms are odd. Its ends are exact to about
/// 1% of the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Burst {
    /// The first heap.
    pub from: u64,
    /// The last heap.
    pub to: u64,
    /// How many terms it has.
    pub terms: u64,
    /// How many of them are odd.
    pub odd_terms: u64,
}

/// A bin belongs to a burst when at least one of its terms in this many is odd.
const BURST_ONE_IN: u64 = 100;
/// Any two points lie on some power law, so they say nothing.
const LEAST_POINTS: usize = 3;

/// A fitted exponent from this up is taken as 1. Neither a count of heaps nor a nim-value can pass its
/// heap, so a higher one only shows how the ratio of the two happens to swing.
const LINEAR_EXPONENT: f64 = 0.99;

/// Each unbroken run of bins that are rich in odd terms, in order. A bin without terms breaks no run.
pub fn bursts(measured: &Measurements) -> Vec<Burst> {
    let is_rich = |bin: &Bin| bin.odd_terms > 0 && bin.odd_terms * BURST_ONE_IN >= bin.terms;
    let bins: Vec<Bin> = measured.bins().iter().filter(|bin| bin.terms > 0).cloned().collect();
    bins.chunk_by(|a, b| is_rich(a) == is_rich(b))
        .filter(|run| is_rich(&run[0]))
        .filter_map(Bin::spanning)
        .map(|Bin { heaps, terms, odd_terms, .. }| Burst {
            from: heaps.start,
            to: heaps.end - 1,
            terms,
            odd_terms,
        })
        .collect()
}

/// A law `y = constant · heap^exponent`, fitted to the heaps from the square root of the bound on.
/// It describes those heaps, and proves nothing about others.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PowerLaw {
    /// The power of the heap. It is at most 1, and with 1 the constant of a count is its density.
    pub exponent: f64,
    /// The factor before it.
    pub constant: f64,
    /// The heap of the first point that was fitted.
    pub from: u64,
    /// The heap of the last point.
    pub to: u64,
    /// How many points were fitted.
    pub points: usize,
    /// How the points were chosen and fitted, in words.
    pub method: &'static str,
}

impl PowerLaw {
    /// Whether `y` grows in proportion to the heap.
    pub(crate) fn is_linear(&self) -> bool {
        self.exponent == 1.0
    }
}

/// Fits a straight line to log y against log heap, by least squares. The samples under the square
/// root of `end` are left out, since small heaps seldom follow the law.
fn fit(samples: impl Iterator<Item = Sample>, end: u64, method: &'static str) -> Option<PowerLaw> {
    let samples: Vec<Sample> =
        samples.filter(|sample| sample.heap >= end.isqrt().max(1) && sample.y > 0).collect();
    if samples.len() < LEAST_POINTS {
        return None;
    }
    // The mean of a function of log heap and log y.
    let mean = |of: &dyn Fn(f64, f64) -> f64| {
        let values = samples.iter().map(|it| of((it.heap as f64).ln(), (it.y as f64).ln()));
        values.sum::<f64>() / samples.len() as f64
    };
    let mean_x = mean(&|x, _| x);
    let mean_y = mean(&|_, y| y);
    let slope = mean(&|x, y| (x - mean_x) * (y - mean_y)) / mean(&|x, _| (x - mean_x).powi(2));
    let (from, last, points) = (samples.first()?.heap, samples.last()?, samples.len());
    let (exponent, constant, method) = match slope {
        ..LINEAR_EXPONENT => (slope, (mean_y - slope * mean_x).exp(), method),
        _ => (
            1.0,
            last.y as f64 / last.heap as f64,
            "the ratio at the last heap, since the growth is linear",
        ),
    };
    Some(PowerLaw { exponent, constant, from, to: last.heap, points, method })
}

/// How the number of terms up to a heap grows.
pub fn term_growth(measured: &Measurements) -> Option<PowerLaw> {
    let bins = measured.bins();
    let samples =
        bins.iter().map(|bin| Sample { heap: bin.heaps.end - 1, y: bin.before + bin.terms });
    TermCounts(samples.collect()).growth()
}

impl TermCounts {
    /// How the number of terms grows.
    pub fn growth(&self) -> Option<PowerLaw> {
        let method = "least squares of log count on log heap, 128 points to each doubling";
        fit(self.0.iter().copied(), self.0.last()?.heap + 1, method)
    }
}

/// How the largest nim-value grows, which can be told only if the measurements start at heap 0.
pub fn nim_growth(measured: &Measurements) -> Option<PowerLaw> {
    if measured.classes.first()?.first != Some(0) {
        return None;
    }
    let samples = (0..)
        .zip(&measured.classes)
        .filter_map(|(value, class)| Some(Sample { heap: class.first?, y: value }));
    let method = "least squares of log value on log heap, at the first heap of each value";
    fit(samples, measured.bins().last()?.heaps.end, method)
}
