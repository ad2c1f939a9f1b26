//! A lane's results as a small trace over their normal range, with those outside it marked.

use sage_api::{Anchor, Lane, LaneMark, Tone};

use crate::canvas::{Axis, Canvas, Extent, LABEL, Point, around};
use sage_api::numbers::{fixed, tidy};

const HEIGHT: f32 = 30.0;
/// Above and below the trace, for its markers and their values.
const INSET: f32 = 5.5;
const BAND_OPACITY: f32 = 0.16;

pub struct Sign {
    pub name: &'static str,
    pub is_for: fn(&LaneMark, &Axis) -> bool,
    pub draw: fn(&mut Canvas, (f32, f32)),
}

pub const SIGNS: [Sign; 3] = [
    Sign {
        name: "Normal range",
        is_for: |mark, _| Reading::of(mark).is_some_and(|reading| reading.low.or(reading.high).is_some()),
        draw: |canvas, (x, y)| canvas.fill((x, x + 8.0), around(y, 3.5), Tone::Soft, BAND_OPACITY),
    },
    Sign {
        name: "Above it",
        is_for: |mark, _| Reading::of(mark).is_some_and(|reading| reading.is_high()),
        draw: |canvas, (x, y)| flag(canvas, (x + 4.0, y), true),
    },
    Sign {
        name: "Below it",
        is_for: |mark, _| Reading::of(mark).is_some_and(|reading| reading.is_low()),
        draw: |canvas, (x, y)| flag(canvas, (x + 4.0, y), false),
    },
];

#[derive(Clone, Copy)]
pub struct Reading {
    day: f64,
    value: f64,
    low: Option<f64>,
    high: Option<f64>,
}

impl Reading {
    pub fn of(mark: &LaneMark) -> Option<Self> {
        let LaneMark::Result { day, value, low, high } = *mark else { return None };
        Some(Self { day, value, low, high })
    }

    fn is_high(&self) -> bool {
        self.high.is_some_and(|high| self.value > high)
    }

    fn is_low(&self) -> bool {
        self.low.is_some_and(|low| self.value < low)
    }

    /// How far outside the range it is.
    fn excess(&self) -> f64 {
        let (above, below) = (self.high.map(|high| self.value - high), self.low.map(|low| low - self.value));
        above.into_iter().chain(below).fold(0.0, f64::max)
    }

    pub fn described(&self) -> String {
        let outside = match (self.low, self.high) {
            (_, Some(high)) if self.is_high() => format!(" (above {})", tidy(high)),
            (Some(low), _) if self.is_low() => format!(" (below {})", tidy(low)),
            _ => String::new(),
        };
        format!("Day {}: {}{outside}", tidy(self.day), tidy(self.value))
    }

    fn range(&self) -> String {
        match (self.low.map(tidy), self.high.map(tidy)) {
            (Some(low), Some(high)) => format!("Normal range {low} to {high}"),
            (Some(low), None) => format!("Normal from {low}"),
            (None, Some(high)) => format!("Normal up to {high}"),
            (None, None) => "No normal range on this record".to_owned(),
        }
    }
}

fn flag(canvas: &mut Canvas, (x, y): Point, is_high: bool) {
    let back = if is_high { 4.6 } else { -4.6 };
    canvas.arrowhead((x, y - back * 0.6), (0.0, back), Tone::Alert);
}

/// Four significant digits: converted units often carry many more.
fn brief(value: f64) -> String {
    let text = fixed(value, (3.0 - value.abs().log10().floor()).clamp(0.0, 6.0) as usize);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

/// In order of day.
pub struct Results(Vec<Reading>);

impl Results {
    pub fn of(lane: &Lane) -> Self {
        let mut readings: Vec<_> = lane.marks.iter().filter_map(Reading::of).collect();
        readings.sort_by(|a, b| a.day.total_cmp(&b.day));
        Self(readings)
    }

    pub fn height(&self) -> f32 {
        if self.0.is_empty() { 0.0 } else { HEIGHT }
    }

    pub fn draw(&self, canvas: &mut Canvas, label: &str, across: &Axis, edges: Extent, top: f32) {
        let values = self.0.iter().flat_map(|reading| [Some(reading.value), reading.low, reading.high]).flatten();
        let up = Axis::tight(values, false, (top + HEIGHT - INSET, top + INSET));
        let points: Vec<_> = self.0.iter().map(|reading| (across.at(reading.day), up.at(reading.value))).collect();
        self.band(canvas, &points, &up, edges, top);
        if points.len() > 1 {
            canvas.line(&points, 0.8, Tone::Series(2));
        }
        for (reading, (x, y)) in self.0.iter().zip(points.iter().copied()) {
            if reading.excess() > 0.0 {
                flag(canvas, (x, y), reading.is_high());
            } else {
                canvas.fill(around(x, 1.2), around(y, 1.2), Tone::Series(2), 1.0);
            }
            let tip = format!("{label}\n{}\n{}", reading.described(), reading.range());
            canvas.spot(around(x, 3.5), around(y, 5.0), tip, None);
        }
        self.name_worst(canvas, &points, edges);
    }

    /// Each record's own range holds until halfway to the next record.
    fn band(&self, canvas: &mut Canvas, points: &[Point], up: &Axis, (left, right): Extent, top: f32) {
        let (mut start, mut done) = (left, 0);
        for run in self.0.chunk_by(|a, b| (a.low, a.high) == (b.low, b.high)) {
            done += run.len();
            let end = points.get(done).map_or(right, |next| f32::midpoint(points[done - 1].0, next.0));
            let Reading { low, high, .. } = run[0];
            if low.or(high).is_some() {
                let down = (high.map_or(top, |high| up.at(high)), low.map_or(top + HEIGHT, |low| up.at(low)));
                canvas.fill((start, end), down, Tone::Soft, BAND_OPACITY);
            }
            start = end;
        }
    }

    /// The highest result above the range and the lowest below it have their values written beside them.
    fn name_worst(&self, canvas: &mut Canvas, points: &[Point], (left, right): Extent) {
        for is_outside in [Reading::is_high, Reading::is_low] {
            let outside = self.0.iter().zip(points).filter(|(reading, _)| is_outside(reading));
            let Some((worst, (x, y))) = outside.max_by(|a, b| a.0.excess().total_cmp(&b.0.excess())) else { continue };
            let text = brief(worst.value);
            let width = LABEL.width(&text);
            let crowding = |start: &f32| {
                let near =
                    |other: &&Point| (start - 3.0..start + width + 3.0).contains(&other.0) && (other.1 - y).abs() < 7.0;
                points.iter().filter(near).count()
            };
            let starts =
                [x + 4.0, x - 4.0 - width].into_iter().filter(|start| *start >= left && start + width <= right);
            let middle = if worst.is_high() { y - 4.2 } else { y + 4.2 };
            if let Some(start) = starts.min_by_key(crowding) {
                canvas.text((start, middle), &text, Anchor::Start, Tone::Alert);
            }
        }
    }
}
