//! Bars, boxes, lines and histograms as shapes.

use sage_api::{Anchor, Bin, Drawing, Tone};

use super::choose::{Chart, Kind, Panel, Point};
use crate::canvas::{Axis, Canvas, Key, LABEL, LINE_HEIGHT, folded, series_tone, widest};
use crate::numbers::{is_count, measure, tidy};

const WIDTH: f32 = 510.0;
const PLOT_HEIGHT: f32 = 130.0;
const MOST_TICK_LABELS: usize = 30;

fn titled(title: &str) -> Canvas {
    let mut canvas = Canvas::new(WIDTH);
    for line in LABEL.wrap(title, WIDTH) {
        canvas.text((0.0, canvas.y + LINE_HEIGHT / 2.0), &line, Anchor::Start, Tone::Ink);
        canvas.y += LINE_HEIGHT;
    }
    canvas.y += 8.0;
    canvas
}

pub fn panel(chart: &Chart, panel: &Panel) -> Drawing {
    let title = if panel.title.is_empty() { chart.title.clone() } else { format!("{}: {}", chart.title, panel.title) };
    let mut canvas = titled(&title);
    let is_nested = chart.series.len() > 1 && chart.series.iter().any(|(name, _)| !chart.categories.contains(name));
    if is_nested {
        let series: Vec<_> = chart.series.iter().map(|(name, place)| (*place, name.as_str())).collect();
        canvas.legend(&series, if chart.kind == Kind::Lines { Key::MarkedLine } else { Key::Swatch });
    }
    match chart.kind {
        Kind::Lines => lines(&mut canvas, chart, &panel.points),
        Kind::Bars | Kind::Boxes => lanes(&mut canvas, chart, &panel.points, is_nested),
    }
    canvas.finish(&title)
}

fn suffix(chart: &Chart) -> &'static str {
    if chart.value.name == "percent" { "%" } else { "" }
}

fn describe(chart: &Chart, Point { row, .. }: &Point) -> String {
    let shown = |name: &str| measure(name, row.get(name), None);
    let text = shown(&chart.value.name);
    match chart.value.name.as_str() {
        "percent" if row.contains_key("subjects") => format!("{} ({text})", shown("subjects")),
        _ if row.contains_key("n") => format!("{text} (n = {})", shown("n")),
        _ => text,
    }
}

/// Bars and boxes: one band a category, holding one lane a series.
fn lanes(canvas: &mut Canvas, chart: &Chart, points: &[Point], is_nested: bool) {
    let is_boxes = chart.kind == Kind::Boxes;
    let five = |point: &Point| {
        ["min", "q1", "median", "q3", "max"]
            .map(|name| point.row.get(name).and_then(|value| value.as_f64()).unwrap_or(point.value))
    };
    let left = (widest(LABEL, chart.categories.iter().map(String::as_str)) + 9.0).clamp(20.0, WIDTH * 0.36);
    let extent = points.iter().flat_map(|point| if is_boxes { five(point).to_vec() } else { vec![0.0, point.value] });
    let axis = Axis::over(extent, is_count(&chart.value.name), (left, WIDTH - if is_boxes { 16.0 } else { 80.0 }));
    let (lane, lanes) = if is_nested { (11.0, chart.series.len()) } else { (15.0, 1) };
    let band = lane * lanes as f32 + 7.0;
    let (top, bottom) = (canvas.y, canvas.y + band * chart.categories.len() as f32);
    canvas.rules_down(&axis, (top, bottom));
    canvas.tick_labels(&axis, bottom + 7.5, suffix(chart));
    for (place, name) in chart.categories.iter().enumerate() {
        canvas.lines((left - 6.0, top + band * (place as f32 + 0.5)), &folded(name, left - 8.0, 2), Anchor::End);
    }
    for point in points {
        let own_lane = if is_nested { point.series as f32 } else { 0.0 };
        let middle = top + band * point.category as f32 + 3.5 + lane * (own_lane + 0.5);
        let (upper, lower) = (middle - lane / 2.0 + 1.0, middle + lane / 2.0 - 1.0);
        let tone = series_tone(chart.series[point.series].1);
        if is_boxes {
            let [min, q1, median, q3, max] = five(point).map(|value| axis.at(value));
            canvas.line(&[(min, middle), (q1, middle)], 1.0, tone);
            canvas.line(&[(q3, middle), (max, middle)], 1.0, tone);
            canvas.fill((q1, q3), (upper, lower), tone, 0.33);
            canvas.line(&[(q1, upper), (q3, upper), (q3, lower), (q1, lower), (q1, upper)], 0.6, tone);
            canvas.line(&[(median, upper), (median, lower)], 2.0, tone);
        } else {
            canvas.fill((axis.at(0.0), axis.at(point.value)), (upper, lower), tone, 1.0);
            let end = axis.at(point.value.max(0.0));
            canvas.text((end + 4.0, middle), &describe(chart, point), Anchor::Start, Tone::Ink);
        }
    }
    canvas.y = bottom + 14.0;
}

fn lines(canvas: &mut Canvas, chart: &Chart, points: &[Point]) {
    let (left, bottom) = (50.0, canvas.y + PLOT_HEIGHT);
    let zero = (!["mean", "median"].contains(&chart.value.name.as_str())).then_some(0.0);
    let values = points.iter().map(|point| point.value).chain(zero);
    let axis = Axis::over(values, is_count(&chart.value.name), (bottom, canvas.y));
    canvas.rules_across(&axis, (left, WIDTH), suffix(chart));
    let step = (WIDTH - left) / chart.categories.len() as f32;
    let x = |category: usize| left + step * (category as f32 + 0.5);
    let longest = widest(LABEL, chart.categories.iter().map(String::as_str));
    let is_crowded = longest + 4.0 > step;
    for (place, name) in chart.categories.iter().enumerate().step_by(chart.categories.len().div_ceil(MOST_TICK_LABELS))
    {
        let (anchor, angle) = if is_crowded { (Anchor::End, -40.0) } else { (Anchor::Middle, 0.0) };
        canvas.turned((x(place), bottom + 8.5), &LABEL.shortened(name, step.max(90.0)), anchor, angle);
    }
    for (series, (_, place)) in chart.series.iter().enumerate() {
        let own = points.iter().filter(|point| point.series == series);
        let mut path: Vec<_> = own.map(|point| (x(point.category), axis.at(point.value))).collect();
        path.sort_by(|a, b| a.0.total_cmp(&b.0));
        canvas.trace(&path, *place);
        path.iter().for_each(|at| canvas.marker(*at, *place, 2.3, 1.0));
    }
    canvas.y = bottom + 15.0 + if is_crowded { longest.min(step.max(90.0)) * 0.65 } else { 0.0 };
}

pub fn histogram(title: &str, bins: &[Bin]) -> Option<Drawing> {
    let last = bins.last()?;
    let mut canvas = titled(title);
    let (left, bottom) = (40.0, canvas.y + PLOT_HEIGHT);
    let axis = Axis::over(bins.iter().map(|bin| bin.count as f64).chain([0.0]), true, (bottom, canvas.y));
    canvas.rules_across(&axis, (left, WIDTH), "");
    let x = |edge: usize| left + (WIDTH - left - 16.0) * edge as f32 / bins.len() as f32;
    for (place, bin) in bins.iter().enumerate() {
        canvas.fill((x(place) + 0.5, x(place + 1) - 0.5), (bottom, axis.at(bin.count as f64)), series_tone(0), 1.0);
    }
    let edges = bins.iter().map(|bin| bin.from).chain([last.to]).enumerate();
    for (place, edge) in edges.step_by(bins.len().div_ceil(12)) {
        canvas.text((x(place), bottom + 8.5), &tidy(edge), Anchor::Middle, Tone::Soft);
    }
    canvas.y = bottom + 15.0;
    Some(canvas.finish(title))
}
