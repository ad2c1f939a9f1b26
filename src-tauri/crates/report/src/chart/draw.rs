//! Bars, boxes, lines and histograms as shapes.

use sage_api::Bin;

use super::choose::{Chart, Kind, Panel, Point};
use super::{Anchor, Colour, Drawing, Shape, TEXT_SIZE};
use crate::numbers::{is_count, measure, tidy};
use crate::pdf::{Style, Typeface};

const WIDTH: f32 = 510.0;
const GRID: Colour = [0xe1, 0xe3, 0xdc];
const PALETTE: [u32; 8] = [0x2a8a82, 0xd98a2b, 0x4a5fb5, 0xb8517f, 0x6b7570, 0x5aa9de, 0x7a5230, 0x9ba52f];
const LABEL: Style = Style::new(Typeface::Regular, TEXT_SIZE);
const LINE_HEIGHT: f32 = 9.0;
const PLOT_HEIGHT: f32 = 130.0;
const MOST_TICK_LABELS: usize = 30;

fn colour(place: usize) -> Colour {
    let [_, red, green, blue] = PALETTE[place % PALETTE.len()].to_be_bytes();
    [red, green, blue]
}

/// Round values that span the data, and where they fall on the page.
struct Axis {
    ticks: Vec<f64>,
    from: f32,
    to: f32,
}

impl Axis {
    fn over(values: impl Iterator<Item = f64>, is_whole: bool, (from, to): (f32, f32)) -> Self {
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let high = if high - low > 1e-9 * low.abs() { high } else { low + low.abs().max(1.0) };
        let rough = ((high - low) / 6.0).max(if is_whole { 1.0 } else { f64::MIN_POSITIVE });
        let power = 10f64.powf(rough.log10().floor());
        let step = power * [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= rough).unwrap_or(10.0);
        let places = (low / step).floor() as i64..=(high / step).ceil() as i64;
        Self { ticks: places.map(|place| place as f64 * step).collect(), from, to }
    }

    fn at(&self, value: f64) -> f32 {
        let (low, high) = (self.ticks[0], self.ticks[self.ticks.len() - 1]);
        self.from + (self.to - self.from) * ((value - low) / (high - low)) as f32
    }
}

impl Drawing {
    fn titled(label: &str) -> Self {
        let mut drawing = Self { label: label.to_owned(), width: WIDTH, height: 0.0, shapes: Vec::new() };
        for line in LABEL.wrap(label, WIDTH) {
            drawing.height += LINE_HEIGHT;
            drawing.text(0.0, drawing.height, line, Anchor::Start);
        }
        drawing.height += 8.0;
        drawing
    }

    fn text(&mut self, x: f32, y: f32, text: String, anchor: Anchor) {
        self.shapes.push(Shape::Text { x, y, text, anchor, angle: 0.0 });
    }

    fn line(&mut self, points: &[(f32, f32)], width: f32, colour: Colour) {
        self.shapes.push(Shape::Line { points: points.to_vec(), width, colour });
    }

    fn fill(&mut self, (x1, x2): (f32, f32), (y1, y2): (f32, f32), colour: Colour) {
        self.shapes.push(Shape::Box {
            x: x1.min(x2),
            y: y1.min(y2),
            width: (x2 - x1).abs(),
            height: (y2 - y1).abs(),
            colour,
        });
    }

    fn legend(&mut self, series: &[(String, usize)]) {
        let mut x = 0.0;
        for (name, place) in series {
            let name = LABEL.shortened(name, WIDTH - 12.0);
            let width = LABEL.width(&name) + 10.0;
            if x + width > WIDTH {
                (x, self.height) = (0.0, self.height + LINE_HEIGHT + 2.0);
            }
            self.fill((x, x + 6.0), (self.height, self.height + 6.0), colour(*place));
            self.text(x + 10.0, self.height + 6.0, name, Anchor::Start);
            x += width + 12.0;
        }
        self.height += LINE_HEIGHT + 8.0;
    }

    fn value_grid(&mut self, axis: &Axis, left: f32, suffix: &str) {
        for tick in &axis.ticks {
            self.line(&[(left, axis.at(*tick)), (WIDTH, axis.at(*tick))], 0.5, GRID);
            self.text(left - 5.0, axis.at(*tick) + 2.5, tidy(*tick) + suffix, Anchor::End);
        }
    }
}

pub fn panel(chart: &Chart, panel: &Panel) -> Drawing {
    let title = if panel.title.is_empty() { chart.title.clone() } else { format!("{}: {}", chart.title, panel.title) };
    let mut drawing = Drawing::titled(&title);
    let is_nested = chart.series.len() > 1 && chart.series.iter().any(|(name, _)| !chart.categories.contains(name));
    if is_nested {
        drawing.legend(&chart.series);
    }
    match chart.kind {
        Kind::Lines => lines(&mut drawing, chart, &panel.points),
        Kind::Bars | Kind::Boxes => lanes(&mut drawing, chart, &panel.points, is_nested),
    }
    drawing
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
fn lanes(drawing: &mut Drawing, chart: &Chart, points: &[Point], is_nested: bool) {
    let is_boxes = chart.kind == Kind::Boxes;
    let five = |point: &Point| {
        ["min", "q1", "median", "q3", "max"]
            .map(|name| point.row.get(name).and_then(|value| value.as_f64()).unwrap_or(point.value))
    };
    let left = chart.categories.iter().map(|name| LABEL.width(name) + 9.0).fold(20.0, f32::max).min(WIDTH * 0.36);
    let extent = points.iter().flat_map(|point| if is_boxes { five(point).to_vec() } else { vec![0.0, point.value] });
    let axis = Axis::over(extent, is_count(&chart.value.name), (left, WIDTH - if is_boxes { 16.0 } else { 80.0 }));
    let (lane, lanes) = if is_nested { (11.0, chart.series.len()) } else { (15.0, 1) };
    let band = lane * lanes as f32 + 7.0;
    let (top, bottom) = (drawing.height, drawing.height + band * chart.categories.len() as f32);
    for tick in &axis.ticks {
        drawing.line(&[(axis.at(*tick), top), (axis.at(*tick), bottom)], 0.5, GRID);
        drawing.text(axis.at(*tick), bottom + 10.0, tidy(*tick) + suffix(chart), Anchor::Middle);
    }
    for (place, name) in chart.categories.iter().enumerate() {
        let mut lines = LABEL.wrap(name, left - 8.0);
        if lines.len() > 2 {
            lines = vec![lines[0].clone(), LABEL.shortened(&lines[1..].join(" "), left - 8.0)];
        }
        let first = top + band * (place as f32 + 0.5) + 2.5 - LINE_HEIGHT * (lines.len() - 1) as f32 / 2.0;
        for (row, line) in lines.into_iter().enumerate() {
            drawing.text(left - 6.0, first + LINE_HEIGHT * row as f32, line, Anchor::End);
        }
    }
    for point in points {
        let own_lane = if is_nested { point.series as f32 } else { 0.0 };
        let middle = top + band * point.category as f32 + 3.5 + lane * (own_lane + 0.5);
        let (upper, lower) = (middle - lane / 2.0 + 1.0, middle + lane / 2.0 - 1.0);
        let colour = colour(chart.series[point.series].1);
        if is_boxes {
            let [min, q1, median, q3, max] = five(point).map(|value| axis.at(value));
            drawing.line(&[(min, middle), (max, middle)], 1.0, colour);
            drawing.fill((q1, q3), (upper, lower), colour.map(|part| 255 - (255 - part) / 3));
            drawing.line(&[(q1, upper), (q3, upper), (q3, lower), (q1, lower), (q1, upper)], 0.6, colour);
            drawing.line(&[(median, upper), (median, lower)], 2.0, colour);
        } else {
            drawing.fill((axis.at(0.0), axis.at(point.value)), (upper, lower), colour);
            drawing.text(axis.at(point.value.max(0.0)) + 4.0, middle + 2.5, describe(chart, point), Anchor::Start);
        }
    }
    drawing.height = bottom + 14.0;
}

fn lines(drawing: &mut Drawing, chart: &Chart, points: &[Point]) {
    let (left, bottom) = (50.0, drawing.height + PLOT_HEIGHT);
    let zero = (!["mean", "median"].contains(&chart.value.name.as_str())).then_some(0.0);
    let values = points.iter().map(|point| point.value).chain(zero);
    let axis = Axis::over(values, is_count(&chart.value.name), (bottom, drawing.height));
    drawing.value_grid(&axis, left, suffix(chart));
    let step = (WIDTH - left) / chart.categories.len() as f32;
    let x = |category: usize| left + step * (category as f32 + 0.5);
    let longest = chart.categories.iter().map(|name| LABEL.width(name)).fold(0.0, f32::max);
    let is_crowded = longest + 4.0 > step;
    for (place, name) in chart.categories.iter().enumerate().step_by(chart.categories.len().div_ceil(MOST_TICK_LABELS))
    {
        let (anchor, angle) = if is_crowded { (Anchor::End, -40.0) } else { (Anchor::Middle, 0.0) };
        let text = LABEL.shortened(name, step.max(90.0));
        drawing.shapes.push(Shape::Text { x: x(place), y: bottom + 11.0, text, anchor, angle });
    }
    for (series, (_, place)) in chart.series.iter().enumerate() {
        let own = points.iter().filter(|point| point.series == series);
        let mut path: Vec<_> = own.map(|point| (x(point.category), axis.at(point.value))).collect();
        path.sort_by(|a, b| a.0.total_cmp(&b.0));
        drawing.line(&path, 1.4, colour(*place));
        path.iter().for_each(|(x, y)| drawing.fill((x - 2.0, x + 2.0), (y - 2.0, y + 2.0), colour(*place)));
    }
    drawing.height = bottom + 15.0 + if is_crowded { longest.min(step.max(90.0)) * 0.65 } else { 0.0 };
}

pub fn histogram(title: &str, bins: &[Bin]) -> Option<Drawing> {
    let last = bins.last()?;
    let mut drawing = Drawing::titled(title);
    let (left, bottom) = (40.0, drawing.height + PLOT_HEIGHT);
    let axis = Axis::over(bins.iter().map(|bin| bin.count as f64).chain([0.0]), true, (bottom, drawing.height));
    drawing.value_grid(&axis, left, "");
    let x = |edge: usize| left + (WIDTH - left - 16.0) * edge as f32 / bins.len() as f32;
    for (place, bin) in bins.iter().enumerate() {
        drawing.fill((x(place) + 0.5, x(place + 1) - 0.5), (bottom, axis.at(bin.count as f64)), colour(0));
    }
    let edges = bins.iter().map(|bin| bin.from).chain([last.to]).enumerate();
    for (place, edge) in edges.step_by(bins.len().div_ceil(12)) {
        drawing.text(x(place), bottom + 11.0, tidy(edge), Anchor::Middle);
    }
    drawing.height = bottom + 15.0;
    Some(drawing)
}
