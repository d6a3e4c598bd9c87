//! Reduction, frequencies and escaping.

use super::axis::{Axis, Spacing};
use super::figure::{Mark, Panel};
use super::*;
use crate::analysis::stats::spectrum::{Spectrum, closed_form};
use crate::{Game, Run};

#[test]
fn reduction_keeps_peaks_and_order() {
    let mut points: Vec<_> = (1..100_000).map(|x| (f64::from(x), f64::from(x % 7))).collect();
    (points[54_321].1, points[54_322].1) = (99.0, -99.0);
    for spacing in [Spacing::Linear, Spacing::Logarithmic] {
        let kept = reduce::envelope(points.clone(), spacing, 50);
        assert!(kept.len() <= 102 && kept.is_sorted_by(|a, b| a.0 < b.0));
        assert!([0, 54_321, 54_322, 99_998].iter().all(|&at| kept.contains(&points[at])));
    }
}

#[test]
fn the_fibonacci_frequency_is_found_and_named() {
    let store = Run::new(Game::fibonacci()).to(3_000_000).in_memory().unwrap();
    for end in [100_000, 1_000_000, 3_000_000] {
        let peak = Spectrum::of(&store, &(0..end)).unwrap().peak().unwrap();
        assert_eq!(peak.closed_form.as_deref(), Some("(3 − √5)/4"), "{end}: {}", peak.frequency);
        assert!((peak.frequency - 0.190_983).abs() < 1e-6);
    }
}

#[test]
fn periods_and_other_numbers_get_no_name() {
    let store = Run::new(Game::from_moves([2, 5, 7]).unwrap()).to(100_000).in_memory().unwrap();
    assert!(Spectrum::of(&store, &(0..100_000)).unwrap().peak().is_none());
    assert_eq!(closed_form(std::f64::consts::PI - 3.0, 2e6), None);
    assert_eq!(closed_form(2f64.sqrt() - 1.0, 2e6).unwrap().1, "√2 − 1");
}

/// Their strongest peak beyond the simple fractions is 404/1105, and 1105 is 5 × 13 × 17.
#[test]
fn the_fractions_of_the_squares_do_not_look_irrational() {
    let store = Run::new("squares".parse().unwrap()).to(3_000_000).in_memory().unwrap();
    for end in [30_000, 100_000, 1_000_000, 3_000_000] {
        let peak = Spectrum::of(&store, &(0..end)).unwrap().peak();
        assert_eq!(peak.map(|peak| peak.frequency), None, "{end}");
    }
    let plotter = Plotter {
        store: &store,
        heaps: 0..3_000_000,
        options: &PlotOptions::default(),
        known: KnownTotals::default(),
        phrase: &Remedy::to_string,
    };
    let plot = plotter.plot(PlotKind::Spectrum, &Control::new()).unwrap();
    assert_eq!(plot.figure.subject, "game squares, heaps 0 to 2,097,151");
}

#[test]
fn svg_text_is_escaped() {
    let svg = Figure::new("<b>&", "<b>".into(), Vec::new()).svg().unwrap();
    assert!(!svg.contains("<b>") && svg.contains("&lt;b&gt;&amp;"));
}

#[test]
fn a_name_with_a_comma_stays_in_its_column() {
    let panel = Panel::new(Axis::linear("x"), Axis::linear("y"))
        .with("moves 2,5", Mark::Dots, [(4.0, 1e-7)])
        .with("start", Mark::Uprights, [(8.0, 0.0)]);
    let csv = String::from_utf8(Figure::new("", String::new(), vec![panel]).csv()).unwrap();
    assert_eq!(csv, "panel,series,x,y\n1,\"moves 2,5\",4,0.0000001\n1,start,8,\n");
}
