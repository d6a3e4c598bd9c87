//! The plots of counts: gaps, residues, digits and nim-values.

use super::axis::Axis;
use super::figure::{Figure, Mark, Panel, Point};
use crate::analysis::stats::Measurements;
use crate::base::wording;
use std::ops::Range;

/// Each value at its index.
fn numbered(values: impl IntoIterator<Item = f64>) -> impl Iterator<Item = Point> {
    values.into_iter().enumerate().map(|(index, value)| (index as f64, value))
}

/// An axis for bars of counts. It starts under 1, so that a count of 1 has a bar.
fn logarithmic_counts(label: &str) -> Axis {
    Axis::log(label).whole().including(&[0.7])
}

/// How far each count is from their mean, in percent: 30 and 10 give 50 and -50.
fn deviations(counts: &[u64]) -> impl Iterator<Item = f64> {
    let even_share = counts.iter().sum::<u64>() as f64 / counts.len() as f64;
    counts.iter().map(move |&count| 100.0 * (count as f64 / even_share - 1.0))
}

pub fn gaps(stats: &Measurements, heaps: &Range<u64>) -> Figure {
    let counts = stats.gaps.counts.iter().map(|(&gap, &count)| (gap as f64, count as f64));
    let above = Panel::new(Axis::linear("gap").whole(), logarithmic_counts("count"));
    let records = stats.gaps.records.iter().map(|record| (record.term as f64, record.gap as f64));
    let below = Panel::new(Axis::of_heaps(heaps), Axis::log("gap").whole());
    let panels = vec![
        above.with("gaps of this size", Mark::Bars, counts),
        below.with("record gap", Mark::Dots, records),
    ];
    let caption = "Above, how often each gap between neighbouring terms occurs. Below, each gap that is larger than all before it, at the term that ends it.";
    Figure::new("Gaps between cold heaps", caption.into(), panels)
}

/// `counts[i][r]` is the number of terms that are `r` modulo `moduli[i]`.
pub fn residues(moduli: &[u64], counts: &[Vec<u64>]) -> Figure {
    match (moduli, counts) {
        ([modulus], [counts]) => classes_of_one_modulus(*modulus, counts),
        _ => largest_deviations(moduli, counts),
    }
}

fn classes_of_one_modulus(modulus: u64, counts: &[u64]) -> Figure {
    let x = Axis::linear(format!("residue mod {modulus}"))
        .whole()
        .including(&[-0.5, modulus as f64 - 0.5]);
    let above = Panel::new(x.clone(), Axis::linear("terms").whole().including(&[0.0]));
    let below = Panel::new(x, Axis::linear("deviation").percent().including(&[0.0]));
    let panels = vec![
        above.with("terms", Mark::Bars, numbered(counts.iter().map(|&count| count as f64))),
        below.with("deviation from an even share", Mark::Bars, numbered(deviations(counts))),
    ];
    let caption = "Above, the exact number of terms in each residue class. Below, how far each is from an even share.";
    Figure::new(format!("Cold heaps mod {modulus}"), caption.into(), panels)
}

fn largest_deviations(moduli: &[u64], counts: &[Vec<u64>]) -> Figure {
    let largest = moduli.iter().zip(counts).map(|(&modulus, counts)| {
        (modulus as f64, deviations(counts).map(f64::abs).fold(0.0, f64::max))
    });
    let panel = Panel::new(
        Axis::linear("modulus").whole(),
        Axis::log("largest deviation").percent(),
    )
    .with("largest deviation from an even share", Mark::Dots, largest);
    let caption = "For each modulus, the largest relative deviation of a residue class's count from an even share. A modulus with exactly even counts has no dot.";
    Figure::new("How evenly the cold heaps fall in residue classes", caption.into(), vec![panel])
}

/// `stats` has counted digits in these `bases`.
pub fn digits(stats: &Measurements, bases: &[u64]) -> Figure {
    let all = stats.digits.iter().flatten().flat_map(|counts| deviations(counts));
    let extremes =
        all.fold([0.0; 2], |[low, high]: [f64; 2], value| [low.min(value), high.max(value)]);
    let y = Axis::linear("deviation from an even share").percent().including(&extremes);
    let panel = |(index, &base): (usize, &u64)| {
        let x = Axis::linear(format!("digit in base {base}"))
            .whole()
            .including(&[-0.5, base as f64 - 0.5]);
        let places = stats.digits.get(index).into_iter().flatten().enumerate();
        places.fold(Panel::new(x, y.clone()), |panel, (place, counts)| {
            panel.with(&format!("place {place}"), Mark::Bars, numbered(deviations(counts)))
        })
    };
    let caption = format!(
        "How far the count of each digit is from an even share, by base ({}) and place, on one scale. Place 0 is the units, and short terms are padded with zeros.",
        wording::joined(bases, ", ")
    );
    Figure::new("Digits of the cold heaps", caption, bases.iter().enumerate().map(panel).collect())
}

pub fn nim(stats: &Measurements, heaps: &Range<u64>) -> Figure {
    let counts = numbered(stats.classes.iter().map(|class| class.count as f64));
    let above = Panel::new(Axis::linear("nim-value").whole(), logarithmic_counts("heaps"));
    let below = Panel::new(Axis::of_heaps(heaps), Axis::linear("nim-value").whole());
    let panels = vec![
        above.with("heaps with this value", Mark::Bars, counts),
        below.with("first heap with this value", Mark::Dots, super::growth::first_heaps(stats)),
    ];
    let caption = "Above, how many heaps have each nim-value. Below, the first heap of the range with each value.";
    Figure::new("Nim-values", caption.into(), panels)
}
