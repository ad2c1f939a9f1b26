//! Scales, with round values to mark on them.

use sage_api::{Anchor, Tone};

use super::{Canvas, Extent, LABEL, widest};
use sage_api::numbers::tidy;

#[derive(Clone)]
pub struct Axis {
    pub ticks: Vec<f64>,
    low: f64,
    high: f64,
    is_logarithmic: bool,
    /// Where the lowest and the highest value fall.
    extent: Extent,
}

/// The least and the greatest, which always differ.
fn range(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let ends = finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (low, high) = ends.unwrap_or_default();
    (low, if high - low > 1e-9 * low.abs() { high } else { low + low.abs().max(1.0) })
}

fn round_step(span: f64, is_whole: bool) -> f64 {
    let rough = (span / 7.0).max(if is_whole { 1.0 } else { f64::MIN_POSITIVE });
    let power = 10f64.powf(rough.log10().floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= rough).unwrap_or(10.0)
}

impl Axis {
    /// Ends on the round values just beyond the data.
    pub fn over(values: impl IntoIterator<Item = f64>, is_whole: bool, extent: Extent) -> Self {
        let (low, high) = range(values);
        let step = round_step(high - low, is_whole);
        Self::stepped(((low / step).floor() * step, (high / step).ceil() * step), step, extent)
    }

    /// Ends where the data do.
    pub fn tight(values: impl IntoIterator<Item = f64>, is_whole: bool, extent: Extent) -> Self {
        let (low, high) = range(values);
        Self::stepped((low, high), round_step(high - low, is_whole), extent)
    }

    fn stepped((low, high): (f64, f64), step: f64, extent: Extent) -> Self {
        let places = (low / step - 1e-6).ceil() as i64..=(high / step + 1e-6).floor() as i64;
        Self { ticks: places.map(|place| place as f64 * step).collect(), low, high, is_logarithmic: false, extent }
    }

    /// Marked at 1, 2 and 5 times each power of ten, or over a wide range at the powers alone.
    pub fn logarithmic(values: impl IntoIterator<Item = f64>, extent: Extent) -> Self {
        let (low, high) = range(values.into_iter().filter(|value| *value > 0.0).map(f64::log10));
        let multiples: &[f64] = if high - low > 4.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
        let powers = low.floor() as i32 - 1..=high.ceil() as i32 + 1;
        let round: Vec<_> = powers.flat_map(|power| multiples.iter().map(move |by| by * 10f64.powi(power))).collect();
        let first = round.iter().rposition(|tick| tick.log10() < low).unwrap_or(0);
        let last = round.iter().position(|tick| tick.log10() > high).unwrap_or(round.len() - 1);
        Self { low: round[first], high: round[last], ticks: round[first..=last].to_vec(), is_logarithmic: true, extent }
    }

    pub fn placed(self, extent: Extent) -> Self {
        Self { extent, ..self }
    }

    /// Puts each value where this axis has what it lacks of `whole`.
    pub fn mirrored(&self, whole: f64) -> Self {
        Self {
            ticks: Vec::new(),
            low: whole - self.high,
            high: whole - self.low,
            extent: (self.extent.1, self.extent.0),
            ..*self
        }
    }

    pub fn holds(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// A value beyond an end is put at that end.
    pub fn at(&self, value: f64) -> f32 {
        let scaled = |value: f64| if self.is_logarithmic { value.log10() } else { value };
        let share =
            (scaled(value.max(self.low).min(self.high)) - scaled(self.low)) / (scaled(self.high) - scaled(self.low));
        self.extent.0 + (self.extent.1 - self.extent.0) * share as f32
    }

    /// The width of the widest tick label.
    pub fn label_width(&self) -> f32 {
        let labels: Vec<_> = self.ticks.iter().map(|tick| tidy(*tick)).collect();
        widest(LABEL, labels.iter().map(String::as_str))
    }
}

impl Canvas {
    /// A rule across at each tick of a vertical axis, labelled on the left.
    pub fn rules_across(&mut self, axis: &Axis, (left, right): Extent, suffix: &str) {
        for tick in &axis.ticks {
            let y = axis.at(*tick);
            self.line(&[(left, y), (right, y)], 0.5, Tone::Rule);
            self.text((left - 5.0, y), &(tidy(*tick) + suffix), Anchor::End, Tone::Soft);
        }
    }

    pub fn rules_down(&mut self, axis: &Axis, (top, bottom): Extent) {
        for tick in &axis.ticks {
            self.line(&[(axis.at(*tick), top), (axis.at(*tick), bottom)], 0.5, Tone::Rule);
        }
    }

    /// The labels of a horizontal axis. Where they would touch, every second one from zero is kept.
    pub fn tick_labels(&mut self, axis: &Axis, y: f32, suffix: &str) {
        let room = axis.label_width() + LABEL.width(suffix) + 3.0;
        let is_crowded = axis.ticks.windows(2).any(|pair| axis.at(pair[1]) - axis.at(pair[0]) < room);
        let zero = axis.ticks.iter().position(|tick| *tick == 0.0).unwrap_or(0);
        for (_, tick) in axis.ticks.iter().enumerate().filter(|(place, _)| !is_crowded || place % 2 == zero % 2) {
            self.text((axis.at(*tick), y), &(tidy(*tick) + suffix), Anchor::Middle, Tone::Soft);
        }
    }
}
