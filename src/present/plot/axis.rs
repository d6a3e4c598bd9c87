//! Axes: their ranges, ticks and labels.

use crate::analysis::stats::Zoom;
use crate::base::wording;
use std::ops::Range;

/// An x and a y.
pub type Point = (f64, f64);

/// An axis before its values are known.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) label: String,
    /// A logarithmic axis is drawn as a linear one if its values span less than a factor of ten.
    pub(super) spacing: Spacing,
    /// Ticks stand at integers only.
    whole: bool,
    /// The values are percentages, and are written out with the sign.
    percent: bool,
    /// Values that the range must include.
    including: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spacing {
    Linear,
    Logarithmic,
}

/// An axis fitted to its values. On a logarithmic one, `low` and `high` are logarithms to base 10.
pub(super) struct Scale {
    low: f64,
    high: f64,
    spacing: Spacing,
    whole: bool,
    percent: bool,
}

/// A round value that is marked on an axis.
pub(super) struct Tick {
    pub value: f64,
    pub label: String,
}

impl Axis {
    pub fn linear(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            spacing: Spacing::Linear,
            whole: false,
            percent: false,
            including: Vec::new(),
        }
    }

    pub fn log(label: impl Into<String>) -> Self {
        Self { spacing: Spacing::Logarithmic, ..Self::linear(label) }
    }

    /// Logarithmic in a wide view of `heaps`, and linear in a close one.
    pub fn zoomed(label: impl Into<String>, heaps: &Range<u64>) -> Self {
        if Zoom(heaps).is_close() { Self::linear(label) } else { Self::log(label) }
    }

    /// An axis of the `heaps` themselves. A close view shows all of them, whatever is drawn.
    pub fn of_heaps(heaps: &Range<u64>) -> Self {
        let ends = [heaps.start as f64 - 0.5, heaps.end as f64 - 0.5];
        Self::zoomed("heap", heaps).whole().including(if Zoom(heaps).is_close() {
            &ends
        } else {
            &[]
        })
    }

    /// With ticks at integers only.
    pub fn whole(self) -> Self {
        Self { whole: true, ..self }
    }

    /// For values that are percentages.
    pub fn percent(self) -> Self {
        Self { percent: true, ..self }
    }

    /// With a range that includes `values`, wherever the points lie.
    pub fn including(self, values: &[f64]) -> Self {
        Self { including: values.into(), ..self }
    }

    /// Whether `value` has a place on the axis.
    pub(super) fn admits(&self, value: f64) -> bool {
        value.is_finite() && (value > 0.0 || self.spacing == Spacing::Linear)
    }

    /// The scale that holds `values`, with the share `margin` to spare at each end.
    pub(super) fn fit(&self, values: impl IntoIterator<Item = f64>, margin: f64) -> Scale {
        let (low, high) = values
            .into_iter()
            .chain(self.including.iter().copied())
            .map(|value| (value, value))
            .reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
            .unwrap_or((0.0, 1.0));
        let spacing = if low > 0.0 && high >= 10.0 * low { self.spacing } else { Spacing::Linear };
        let (low, high) = (spacing.apply(low), spacing.apply(high));
        let all_equal = high - low <= high.abs() * 1e-15;
        let spare = if all_equal { (high.abs() * 0.1).max(0.5) } else { (high - low) * margin };
        Scale {
            low: low - spare,
            high: high + spare,
            spacing,
            whole: self.whole,
            percent: self.percent,
        }
    }
}

impl Spacing {
    fn apply(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Logarithmic => value.log10(),
        }
    }
}

impl Scale {
    /// Where a value lies, from 0 to 1.
    pub fn place(&self, value: f64) -> f64 {
        ((self.spacing.apply(value) - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// At most about `most` ticks, ascending.
    pub fn ticks(&self, most: f64) -> Vec<Tick> {
        let mut ticks = match self.spacing {
            Spacing::Linear => self.linear_ticks(most),
            Spacing::Logarithmic => self.logarithmic_ticks(most),
        };
        ticks.iter_mut().filter(|_| self.percent).for_each(|tick| tick.label.push('%'));
        ticks
    }

    /// The multiples of a step that is 1, 2 or 5 times a power of ten.
    fn linear_ticks(&self, most: f64) -> Vec<Tick> {
        let least_step = ((self.high - self.low) / most).max(if self.whole { 1.0 } else { 0.0 });
        let power = least_step.log10().floor() as i32;
        let suffices = |factor: &f64| factor * 10f64.powi(power) >= least_step;
        let (factor, power) = match [1.0, 2.0, 5.0].into_iter().find(suffices) {
            Some(factor) => (factor, power),
            None => (1.0, power + 1),
        };
        let step = factor * 10f64.powi(power);
        let is_short = self.percent || power < 5 && (power > -6 || self.high > 1e-3);
        let label = if is_short { in_full } else { scientific };
        ((self.low / step).ceil() as i64..=(self.high / step).floor() as i64)
            .map(|steps| steps as f64 * step)
            .map(|value| Tick {
                value,
                label: if value == 0.0 { "0".into() } else { label(value, power) },
            })
            .collect()
    }

    /// Powers of ten: some of them if they are many, and their doubles and fivefolds if few.
    fn logarithmic_ticks(&self, most: f64) -> Vec<Tick> {
        let decades = self.high - self.low;
        let stride = (decades / most).ceil() as i32;
        let factors: &[f64] = if decades < most / 3.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let label =
            if self.percent || self.low > -4.0 && self.high < 5.0 { in_full } else { scientific };
        (self.low.floor() as i32..=self.high.floor() as i32)
            .filter(|power| power % stride == 0)
            .flat_map(|power| factors.iter().map(move |factor| (factor * 10f64.powi(power), power)))
            .filter(|(value, _)| (self.low..=self.high).contains(&value.log10()))
            .map(|(value, power)| Tick { value, label: label(value, power) })
            .collect()
    }
}

/// A multiple of 10^`power` as `25,000` or `0.025`.
fn in_full(value: f64, power: i32) -> String {
    if power >= 0 && value > 0.0 {
        wording::grouped(value.round() as u64)
    } else {
        format!("{value:.*}", (-power).max(0) as usize)
    }
}

/// A multiple of 10^`power`, other than 0, as `2.5×10⁶` or `10⁻³`.
fn scientific(value: f64, power: i32) -> String {
    let exponent = (value.abs().log10() + 1e-12).floor() as i32;
    let decimals = (exponent - power).max(0) as usize;
    let mantissa = format!("{:.decimals$}", value / 10f64.powi(exponent));
    let raise = |c: char| c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize));
    let raised: String = exponent.to_string().chars().map(|c| raise(c).unwrap_or('⁻')).collect();
    if mantissa.parse() == Ok(1.0) {
        format!("10{raised}")
    } else {
        format!("{mantissa}×10{raised}")
    }
}
