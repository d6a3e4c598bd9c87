//! The spectrum of a stretch of heaps, and its strongest peak at a frequency that looks irrational.
//!
//! A peak at frequency `f` means that `f · a(n)` modulo 1 is not spread evenly. At a fraction `p/q`
//! that only says that the terms favour some residues modulo `q`. At an irrational `f` it is a hidden
//! signal. The search for one has four steps:
//!
//! 1. Weight the terms by a Hann taper, which falls to 0 at both ends of the stretch and so keeps each
//!    peak narrow, and take the Fourier transform.
//! 2. List the local maxima that stand above the noise, and drop those that are the sidelobes of a
//!    stronger peak or lie near a simple fraction.
//! 3. Refine the strongest, by summing over the terms at frequencies close to it.
//! 4. Try to name it as a quadratic surd. Failing that, drop it if a fraction explains it after all.

pub use super::closed_form::closed_form;
use crate::base::work::{HeapsRead, in_rounds};
use crate::{Control, Result, Store};
use realfft::RealFftPlanner;
use std::f64::consts::{PI, TAU};
use std::ops::Range;

/// The most heaps that are transformed.
const MAX_HEAPS: u64 = 1 << 21;
/// A longer range is searched in up to this many windows.
const WINDOWS: u64 = 12;
/// What a thread holds for one window.
const WINDOW_BYTES: u64 = 48 * MAX_HEAPS;
/// Weaker peaks are passed over.
const LEAST_AMPLITUDE: f64 = 0.005;
/// Peaks within this factor of the strongest tie with it, and the lowest frequency wins. Terms
/// that are nearly all even make twin peaks at f and 1/2 - f.
const TIE: f64 = 0.95;
/// A maximum is a sidelobe if one this many times stronger lies within [`SIDELOBE_REACH`].
const SIDELOBE_FACTOR: f64 = 8.0;
/// In steps of the transform.
const SIDELOBE_REACH: usize = 12;

/// A measured frequency is taken for the fraction p/q if it lies within this many times 1/q² of it.
/// Every number has fractions within 1/q², but few have one this much nearer.
const NEAR_FRACTION: f64 = 0.1;
/// The peak of a fraction is measured to within this many cycles over the stretch.
const PRECISION: f64 = 0.15;

pub struct Spectrum {
    pub heaps: Range<u64>,
    terms: Vec<WeightedTerm>,
    /// Entry `k` is for `k / size` cycles per heap. 1 means that all terms are in phase.
    pub amplitudes: Vec<f64>,
    /// The length of the transform: the number of heaps, rounded up to a power of two.
    pub size: f64,
}

struct WeightedTerm {
    /// The term's distance from the first heap.
    offset: f64,
    weight: f64,
}

pub struct Peak {
    /// In cycles per heap.
    pub frequency: f64,
    pub amplitude: f64,
    pub closed_form: Option<String>,
}

impl Spectrum {
    /// The spectrum of the calmest of some windows that are spread evenly over `heaps`: that with the strongest
    /// peak, or else the first.
    pub fn calmest(
        store: &Store,
        heaps: &Range<u64>,
        control: &Control,
    ) -> Result<(Self, Option<Peak>)> {
        let length = heaps.end - heaps.start;
        let windows = length.div_ceil(MAX_HEAPS).min(WINDOWS);
        let step = length.saturating_sub(MAX_HEAPS) / (windows - 1).max(1);
        let window = |number: u64| heaps.start + number * step..heaps.end;
        let heaps_read = HeapsRead::new(control, windows * MAX_HEAPS);
        let search = |number| {
            heaps_read.add(MAX_HEAPS)?;
            Ok(Self::of(store, &window(number))?.peak().map(|peak| (number, peak)))
        };
        let peaks = in_rounds(control.pool(WINDOW_BYTES)?, 0..windows, search)
            .filter_map(Result::transpose);
        let peaks: Vec<(u64, Peak)> = peaks.collect::<Result<_>>()?;
        let (number, peak) =
            peaks.into_iter().max_by(|a, b| a.1.amplitude.total_cmp(&b.1.amplitude)).unzip();
        Ok((Self::of(store, &window(number.unwrap_or(0)))?, peak))
    }

    /// The spectrum of the start of `heaps`.
    pub fn of(store: &Store, heaps: &Range<u64>) -> Result<Self> {
        let heaps = heaps.start..heaps.end.min(heaps.start + MAX_HEAPS);
        let length = (heaps.end - heaps.start) as usize;
        let size = length.next_power_of_two().max(2);
        let mut terms = Vec::new();
        for term in store.cold_heaps(heaps.clone())? {
            let offset = (term? - heaps.start) as usize;
            terms.push(WeightedTerm { offset: offset as f64, weight: hann(offset, length) });
        }
        let amplitudes = if terms.len() > 1 { transform(&terms, length, size) } else { Vec::new() };
        Ok(Self { heaps, terms, amplitudes, size: size as f64 })
    }

    /// The strongest irrational-looking peak, refined far below the transform's resolution.
    ///
    /// There is none if the strongest peak beyond the simple fractions is a fraction too. The terms
    /// then favour residues of many moduli, as those of the squares do, and weaker peaks are
    /// fractions whose denominators are too large to recognise.
    pub fn peak(&self) -> Option<Peak> {
        let candidates = self.candidates();
        let strongest = candidates.iter().map(|peak| peak.amplitude).fold(0.0, f64::max);
        let chosen = candidates.iter().find(|peak| peak.amplitude >= TIE * strongest)?;
        let frequency = self.refine(chosen.frequency);
        let amplitude = self.amplitude_at(frequency);
        match closed_form(frequency, self.length()) {
            Some((frequency, name)) => Some(Peak { frequency, amplitude, closed_form: Some(name) }),
            None if is_fraction(frequency, self.length()) => None,
            None => Some(Peak { frequency, amplitude, closed_form: None }),
        }
    }

    fn length(&self) -> f64 {
        (self.heaps.end - self.heaps.start) as f64
    }

    /// Step 2 of the header. The peaks ascend in frequency.
    fn candidates(&self) -> Vec<Peak> {
        let least = LEAST_AMPLITUDE.max(self.noise());
        let mut peaks = Vec::new();
        for (index, &[before, top, after]) in (1..).zip(self.amplitudes.array_windows()) {
            let is_maximum = top > least && top > before && top >= after;
            if !is_maximum || self.is_sidelobe(index) {
                continue;
            }
            // The true peak falls between two entries. A parabola through the logarithms finds it,
            // provided that a neighbour near 0 is not allowed to drag it aside.
            let [before, top, after] = [before, top, after].map(|it| it.max(top / 8.0).ln());
            let shift = parabola_top(before, top, after);
            let frequency = (index as f64 + shift) / self.size;
            let amplitude = (top - (before - after) * shift / 4.0).exp();
            if !self.is_near_simple_fraction(frequency) {
                peaks.push(Peak { frequency, amplitude, closed_form: None });
            }
        }
        peaks
    }

    /// The amplitude that terms in random places would reach at some frequency, with a margin.
    fn noise(&self) -> f64 {
        let weights = self.terms.iter().map(|term| term.weight);
        let squares: f64 = weights.clone().map(|weight| weight * weight).sum();
        (2.0 * self.length().ln() * squares).sqrt() / weights.sum::<f64>()
    }

    /// Whether entry `index` is only the taper's echo of a far stronger peak beside it.
    fn is_sidelobe(&self, index: usize) -> bool {
        let nearby = self.amplitudes[index.saturating_sub(SIDELOBE_REACH)..].iter();
        nearby.take(2 * SIDELOBE_REACH + 1).any(|&it| it > SIDELOBE_FACTOR * self.amplitudes[index])
    }

    /// Whether a fraction with a small denominator `q` explains a peak, or the slope that it is on.
    fn is_near_simple_fraction(&self, frequency: f64) -> bool {
        let length = self.length();
        let largest_denominator = ((length.sqrt() / 3.0) as u32).max(2);
        (1..=largest_denominator).map(f64::from).any(|q| {
            // In cycles over the stretch. The simpler the fraction, the wider its slopes.
            let least_reach = if 64.0 * q * q < length { 2.0 } else { 0.5 };
            let reach = (length.sqrt() / (2.0 * q * q)).max(least_reach);
            distance_to_fraction(frequency, q) * length < reach
        })
    }

    /// Step 3 of the header: climbs to the top of a parabola through ever closer frequencies.
    fn refine(&self, mut frequency: f64) -> f64 {
        for cycles in [0.25, 0.05, 0.01] {
            let step = cycles / self.length();
            let [before, here, after] =
                [-step, 0.0, step].map(|by| self.amplitude_at(frequency + by));
            let has_a_top = before + after < 2.0 * here;
            if has_a_top {
                frequency += step * parabola_top(before, here, after).clamp(-2.0, 2.0);
            }
        }
        frequency
    }

    /// The length of the weighted mean of the terms, each put on the unit circle at its phase.
    fn amplitude_at(&self, frequency: f64) -> f64 {
        let [mut x, mut y, mut total_weight] = [0.0; 3];
        for WeightedTerm { offset, weight } in &self.terms {
            let (sin, cos) = (TAU * (offset * frequency).fract()).sin_cos();
            x += weight * cos;
            y += weight * sin;
            total_weight += weight;
        }
        f64::hypot(x, y) / total_weight
    }
}

/// The Hann taper over `length` heaps: 1 in the middle, and near 0 at both ends.
fn hann(offset: usize, length: usize) -> f64 {
    (PI * (offset as f64 + 0.5) / length as f64).sin().powi(2)
}

/// Step 1 of the header, for `length` heaps that are padded with zeros to `size`.
fn transform(terms: &[WeightedTerm], length: usize, size: usize) -> Vec<f64> {
    let total_weight: f64 = terms.iter().map(|term| term.weight).sum();
    // Without its mean the signal has no peak at 0. The taper itself has a mean of one half.
    let density = 2.0 * total_weight / length as f64;
    let mut signal: Vec<f64> = (0..length).map(|offset| -density * hann(offset, length)).collect();
    terms.iter().for_each(|term| signal[term.offset as usize] += term.weight);
    signal.resize(size, 0.0);
    let plan = RealFftPlanner::new().plan_fft_forward(size);
    let mut output = plan.make_output_vec();
    plan.process(&mut signal, &mut output).expect("the buffers have the lengths of the plan");
    output.iter().map(|value| value.norm() / total_weight).collect()
}

/// Where the parabola with these heights at -1, 0 and 1 has its top.
fn parabola_top(before: f64, middle: f64, after: f64) -> f64 {
    (before - after) / (2.0 * (before - 2.0 * middle + after))
}

/// How far `frequency` is from the nearest fraction with this denominator.
fn distance_to_fraction(frequency: f64, denominator: f64) -> f64 {
    (frequency - (frequency * denominator).round() / denominator).abs()
}

/// Whether `frequency`, measured over `length` heaps, is too near some fraction for chance.
fn is_fraction(frequency: f64, length: f64) -> bool {
    (1..=(10.0 * length.sqrt()) as u32).map(f64::from).any(|q| {
        let distance = distance_to_fraction(frequency, q);
        distance * q * q < NEAR_FRACTION && distance * length < PRECISION
    })
}
