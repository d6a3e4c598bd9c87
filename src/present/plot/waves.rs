//! The plots of frequencies: the spectrum and the phases. Both read a bounded part of the heaps.
//!
//! The *phase* of a term at a frequency is their product, mod 1: at 1/4, term 10 has phase 0.5.
//! Where the spectrum has a peak, the phases crowd together instead of spreading evenly.

use super::axis::Axis;
use super::figure::{FEW_DOTS, Figure, Mark, Panel};
use super::reduce::scattered;
use super::{MarkedFrequency, Plot, Plotter, in_words};
use crate::analysis::stats::Frequency;
use crate::analysis::stats::spectrum::{Peak, Spectrum};
use crate::answer::Lane;
use crate::base::bits::heaps_of;
use crate::base::error::{Remedy, Setting};
use crate::base::wording::grouped;
use crate::{Control, Result, Store};
use rayon::prelude::*;
use std::ops::Range;

impl Setting {
    pub(crate) const FREQUENCY: Self = Self::new("frequency", "the frequency");
}

/// The phase plot samples this many windows of heaps, evenly spaced on a logarithmic axis.
const WINDOWS: u32 = 400;
/// From the first tile's length of each it draws up to this many even terms and odd terms.
const DOTS_PER_WINDOW: [u64; 2] = [9, 4];
/// The phases may drift over a long range, so the histogram has only this many of its last terms.
const COUNTED_TERMS: u64 = 20_000;
const HISTOGRAM_BARS: usize = 100;

/// Terms from some heaps, ascending.
#[derive(Default)]
struct TermSample {
    /// The even and the odd terms that are drawn. Where odd terms are rare, they get more than their share.
    drawn: [Vec<u64>; 2],
    /// Those for the histogram.
    counted: Vec<u64>,
}

/// A peak's frequency in figures, after its closed form if it has one.
fn frequency_label(peak: &Peak) -> String {
    match &peak.closed_form {
        Some(form) => format!("{form} ≈ {:.6}", peak.frequency),
        None => format!("{:.8}", peak.frequency),
    }
}

/// A sentence on what the search for a peak found.
fn peak_sentence(peak: Option<&Peak>) -> String {
    let Some(peak) = peak else { return "No peak there looks irrational.".into() };
    let caveat =
        if peak.closed_form.is_some() { "; the closed form is a fit, not a proof" } else { "" };
    format!(
        "The strongest irrational-looking peak there is at {}, with amplitude {:.3}{caveat}.",
        frequency_label(peak),
        peak.amplitude
    )
}

pub fn spectrum(plotter: &Plotter, control: &Control) -> Result<Plot> {
    let (spectrum, peak) = Spectrum::calmest(plotter.store, &plotter.heaps, control)?;
    let points = (0..)
        .zip(&spectrum.amplitudes)
        .map(|(cycles, &amplitude)| (f64::from(cycles) / spectrum.size, amplitude));
    let x = Axis::linear("frequency (cycles per heap)");
    let y = Axis::linear("amplitude").including(&[0.0]);
    let mut panel = Panel::new(x, y).with("amplitude", Mark::Line, points);
    if let Some(peak) = &peak {
        let name = format!("strongest irrational-looking peak: {}", frequency_label(peak));
        panel = panel.with(&name, Mark::Dots, [(peak.frequency, peak.amplitude)]);
    }
    let caption = format!(
        "The Fourier transform of the cold heaps in a Hann window over {}; at amplitude 1 all terms are in phase. {}",
        in_words(&spectrum.heaps),
        peak_sentence(peak.as_ref())
    );
    let figure = Figure::new("The spectrum of the cold heaps", caption, vec![panel]);
    Ok(Plot {
        figure: plotter.labelled(figure, &spectrum.heaps),
        marked: peak.map(MarkedFrequency::from).unwrap_or_default(),
    })
}

/// The phases at the frequency of the options, or else at the spectrum's peak.
pub fn phase(plotter: &Plotter, control: &Control) -> Result<Plot> {
    let Plotter { store, heaps, options, phrase, .. } = plotter;
    if let Some(frequency) = &options.frequency {
        let mut figure = phases_at(store, heaps, frequency, &frequency.to_string(), control)?;
        figure.warnings.extend(frequency.warning(heaps.end - heaps.start));
        let marked = MarkedFrequency { frequency: Some(frequency.as_float()), closed_form: None };
        return Ok(Plot { figure: plotter.labelled(figure, heaps), marked });
    }
    let (spectrum, peak) = Spectrum::calmest(store, heaps, control)?;
    let search = format!(
        "The spectrum was taken of {}. {}",
        in_words(&spectrum.heaps),
        peak_sentence(peak.as_ref())
    );
    let Some(peak) = peak else {
        let remedy = phrase(&Remedy::Give("a frequency", Setting::FREQUENCY, "1/5"));
        let title = "Cold heaps times a frequency, mod 1: none found";
        let caption = format!("{search} To see phases, {remedy}.");
        let figure =
            Figure::new(title, caption, phase_panels(&TermSample::default(), heaps, |_| 0.0));
        return Ok(Plot {
            figure: plotter.labelled(figure, &spectrum.heaps),
            marked: MarkedFrequency::default(),
        });
    };
    // A measured frequency is too coarse for heaps far past those that it was measured on.
    let shown = if peak.closed_form.is_some() { heaps } else { &spectrum.heaps };
    let frequency =
        peak.closed_form.clone().unwrap_or_else(|| peak.frequency.to_string()).parse()?;
    let mut figure = phases_at(store, shown, &frequency, &frequency_label(&peak), control)?;
    figure.caption += &format!(" {search}");
    Ok(Plot { figure: plotter.labelled(figure, shown), marked: peak.into() })
}

/// `label` is how the title writes the frequency.
fn phases_at(
    store: &Store,
    heaps: &Range<u64>,
    frequency: &Frequency,
    label: &str,
    control: &Control,
) -> Result<Figure> {
    let sample = TermSample::of(store, heaps, control)?;
    let caption = format!(
        "Above, the phases of terms that are sampled evenly along the axis; odd terms are sampled by themselves, so that they show however rare they are. Below, the distribution of the phases of the last {} terms.",
        grouped(sample.counted.len() as u64)
    );
    let panels = phase_panels(&sample, heaps, |term| frequency.phase_of(term));
    Ok(Figure::new(format!("Cold heaps times f = {label}, mod 1"), caption, panels))
}

fn phase_panels(
    sample: &TermSample,
    heaps: &Range<u64>,
    phase_of: impl Fn(u64) -> f64,
) -> Vec<Panel> {
    let mut counts = [0.0; HISTOGRAM_BARS];
    for &term in &sample.counted {
        counts[(phase_of(term) * HISTOGRAM_BARS as f64) as usize] += 1.0;
    }
    let bars = (0..).zip(counts).map(|(bar, count)| {
        let middle = (f64::from(bar) + 0.5) / HISTOGRAM_BARS as f64;
        (middle, count * HISTOGRAM_BARS as f64 / sample.counted.len() as f64)
    });
    let dots =
        |parity: usize| sample.drawn[parity].iter().map(|&term| (term as f64, phase_of(term)));

    let mark = |parity: usize| {
        if sample.drawn[parity].len() <= FEW_DOTS { Mark::Dots } else { Mark::Cloud }
    };
    let phases = Axis::linear("f·a(n) mod 1").including(&[0.0, 1.0]);
    let above = Panel::new(Axis::of_heaps(heaps), phases.clone());
    let below = Panel::new(phases, Axis::linear("density (1 is uniform)").including(&[0.0]));
    vec![
        above.with("even terms", mark(0), dots(0)).with("odd terms", mark(1), dots(1)),
        below.with("phases of the last terms", Mark::Bars, bars),
    ]
}

impl TermSample {
    fn of(store: &Store, heaps: &Range<u64>, control: &Control) -> Result<Self> {
        let first = heaps.start.max(1);
        let factor = heaps.end as f64 / first as f64;
        let start_of = |window: u32| {
            (first as f64 * factor.powf(f64::from(window) / f64::from(WINDOWS))) as u64
        };
        let mut starts: Vec<u64> = (0..WINDOWS)
            .map(|window| start_of(window).clamp(first, heaps.end))
            .chain([heaps.end])
            .collect();
        starts.dedup();
        let solution = store.clone().into();
        let of_window = |ends: &[u64]| {
            control.require_running()?;
            let mut drawn = [Vec::new(), Vec::new()];
            for first in [ends[0], ends[0] + 1] {
                let cold = Lane { solution: &solution, first: first as i64 }.class(0)?;
                let terms: Vec<u64> =
                    heaps_of(cold.into_iter(), first).take_while(|&term| term < ends[1]).collect();
                let places = scattered(terms.len() as u64, DOTS_PER_WINDOW[first as usize % 2]);
                drawn[first as usize % 2].extend(places.map(|place| terms[place as usize]));
            }
            Ok(drawn)
        };
        let windows: Vec<[Vec<u64>; 2]> = control
            .pool(crate::store::READER_BYTES)?
            .install(|| starts.par_windows(2).map(of_window).collect::<Result<_>>())?;
        let last_uncounted =
            store.term(store.count(heaps.end - 1)?.saturating_sub(COUNTED_TERMS))?;
        Ok(Self {
            drawn: [0, 1]
                .map(|parity| windows.iter().flat_map(|window| &window[parity]).copied().collect()),
            counted: store
                .cold_heaps(first.max(last_uncounted + 1)..heaps.end)?
                .collect::<Result<_>>()?,
        })
    }
}
