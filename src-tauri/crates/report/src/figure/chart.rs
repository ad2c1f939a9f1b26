//! Bars, boxes, lines and histograms.

use sage_api::numbers::tidy;
use sage_api::{Anchor, Bin, Chart, ChartAxis, ChartForm, ChartMark, Grid, GridLine, Tone};

use super::parts::{Names, cell, grid, opening};
use crate::canvas::{Axis, Canvas, Key, LABEL, around, folded, series_tone, widest};

const PLOT_HEIGHT: f32 = 130.0;
const MOST_TICK_LABELS: usize = 30;

fn marks(chart: &Chart) -> impl Iterator<Item = &ChartMark> {
    chart.marks.iter().filter(|mark| mark.category < chart.categories.len())
}

fn suffix(chart: &Chart) -> &'static str {
    if chart.axis == ChartAxis::Percent { "%" } else { "" }
}

fn name(names: Names, chart: &Chart, mark: &ChartMark) -> String {
    match (&chart.categories[mark.category], names.of(mark.series)) {
        (category, series) if series.is_empty() || series == category => category.clone(),
        (category, series) => format!("{category} · {series}"),
    }
}

fn tip(names: Names, chart: &Chart, mark: &ChartMark) -> String {
    format!("{}\n{}", name(names, chart, mark), mark.text)
}

pub fn draw(names: Names, chart: &Chart, width: f32) -> Canvas {
    let mut canvas = Canvas::new(width);
    let mut series = names.among(marks(chart).map(|mark| mark.series));
    // Series that are the categories themselves need no legend, and no lanes.
    if series.len() < 2 || series.iter().all(|(_, name)| chart.categories.iter().any(|own| own == name)) {
        series.clear();
    }
    if chart.form == ChartForm::Lines {
        canvas.legend(&series, Key::MarkedLine);
        lines(&mut canvas, names, chart);
    } else {
        canvas.legend(&series, Key::Swatch);
        lanes(&mut canvas, names, chart, &series);
    }
    canvas
}

/// Bars and boxes: one band a category, holding one lane a series.
fn lanes(canvas: &mut Canvas, names: Names, chart: &Chart, series: &[(usize, &str)]) {
    let left = (widest(LABEL, chart.categories.iter().map(String::as_str)) + 9.0).clamp(20.0, canvas.width * 0.36);
    let beside =
        if chart.form == ChartForm::Boxes { 16.0 } else { widest(LABEL, marks(chart).map(|mark| &*mark.text)) + 10.0 };
    let extent = marks(chart)
        .flat_map(|mark| mark.spread.unwrap_or([0.0, 0.0, 0.0, mark.value]).into_iter().chain(mark.beyond.clone()));
    let axis =
        Axis::over(extent, chart.axis == ChartAxis::Count, (left, canvas.width - beside.min(canvas.width * 0.3)));
    let lane = if series.is_empty() { 15.0 } else { 11.0 };
    let band = lane * series.len().max(1) as f32 + 7.0;
    let (top, bottom) = (canvas.y, canvas.y + band * chart.categories.len() as f32);
    canvas.rules_down(&axis, (top, bottom));
    canvas.tick_labels(&axis, bottom + 7.5, suffix(chart));
    for (place, name) in chart.categories.iter().enumerate() {
        canvas.lines((left - 6.0, top + band * (place as f32 + 0.5)), &folded(name, left - 8.0, 2), Anchor::End);
    }
    for mark in marks(chart) {
        let own_lane = series.iter().position(|(own, _)| *own == mark.series).unwrap_or(0) as f32;
        let middle = top + band * mark.category as f32 + 3.5 + lane * (own_lane + 0.5);
        let ((upper, lower), tone, value) =
            (around(middle, lane / 2.0 - 1.0), series_tone(mark.series), axis.at(mark.value));
        if let Some([min, q1, q3, max]) = mark.spread.map(|spread| spread.map(|value| axis.at(value))) {
            canvas.line(&[(min, middle), (q1, middle)], 1.0, tone);
            canvas.line(&[(q3, middle), (max, middle)], 1.0, tone);
            canvas.fill((q1, q3), (upper, lower), tone, 0.33);
            canvas.line(&[(q1, upper), (q3, upper), (q3, lower), (q1, lower), (q1, upper)], 0.6, tone);
            canvas.line(&[(value, upper), (value, lower)], 2.0, tone);
            mark.beyond.iter().for_each(|far| canvas.marker((axis.at(*far), middle), mark.series, 1.6, 1.0));
        } else {
            canvas.fill((axis.at(0.0), value), (upper, lower), tone, 1.0);
            let end = mark.beyond.first().map_or(value, |end| axis.at(*end));
            if end > value {
                canvas.line(&[(value, upper), (end, upper), (end, lower), (value, lower)], 0.6, tone);
            }
            canvas.text((end.max(axis.at(0.0)) + 4.0, middle), &mark.text, Anchor::Start, Tone::Ink);
        }
        canvas.spot(
            (left, canvas.width - 1.0),
            around(middle, lane / 2.0),
            tip(names, chart, mark),
            mark.opens.clone(),
        );
    }
    canvas.y = bottom + 14.0;
}

fn lines(canvas: &mut Canvas, names: Names, chart: &Chart) {
    let (left, bottom) = (50.0, canvas.y + 4.0 + PLOT_HEIGHT);
    let values = marks(chart).map(|mark| mark.value).chain((chart.axis != ChartAxis::Value).then_some(0.0));
    let axis = Axis::over(values, chart.axis == ChartAxis::Count, (bottom, canvas.y + 4.0));
    canvas.rules_across(&axis, (left, canvas.width), suffix(chart));
    let step = (canvas.width - left) / chart.categories.len().max(1) as f32;
    let x = |category: usize| left + step * (category as f32 + 0.5);
    let longest = widest(LABEL, chart.categories.iter().map(String::as_str));
    let is_crowded = longest + 4.0 > step;
    let every = chart.categories.len().div_ceil(MOST_TICK_LABELS).max(1);
    for (place, name) in chart.categories.iter().enumerate().step_by(every) {
        let (anchor, angle) = if is_crowded { (Anchor::End, -40.0) } else { (Anchor::Middle, 0.0) };
        canvas.turned((x(place), bottom + 8.5), &LABEL.shortened(name, step.max(90.0)), anchor, angle);
    }
    for (series, _) in names.among(marks(chart).map(|mark| mark.series)) {
        let mut own: Vec<_> = marks(chart).filter(|mark| mark.series == series).collect();
        own.sort_by_key(|mark| mark.category);
        let path: Vec<_> = own.iter().map(|mark| (x(mark.category), axis.at(mark.value))).collect();
        canvas.trace(&path, series);
        for (mark, (x, y)) in own.into_iter().zip(path) {
            canvas.marker((x, y), series, 2.3, 1.0);
            canvas.spot(around(x, 6.0), around(y, 6.0), tip(names, chart, mark), mark.opens.clone());
        }
    }
    canvas.y = bottom + 15.0 + if is_crowded { longest.min(step.max(90.0)) * 0.65 } else { 0.0 };
}

pub fn tabulate(names: Names, chart: &Chart) -> Grid {
    let cells = |mark: &ChartMark| {
        vec![cell(name(names, chart, mark)), opening(mark.text.replace('\n', "; "), mark.opens.clone())]
    };
    grid(&["Group", ">Value"], marks(chart).map(|mark| GridLine { cells: cells(mark), ..GridLine::default() }))
}

fn range(bin: &Bin) -> String {
    format!("{} to under {}", tidy(bin.from), tidy(bin.to))
}

pub fn histogram(bins: &[Bin], width: f32) -> Canvas {
    let mut canvas = Canvas::new(width);
    let (left, top, bottom) = (30.0, 4.0, 4.0 + PLOT_HEIGHT * 0.75);
    let axis = Axis::over(bins.iter().map(|bin| bin.count as f64).chain([0.0]), true, (bottom, top));
    canvas.rules_across(&axis, (left, width), "");
    let x = |edge: usize| left + (width - left - 16.0) * edge as f32 / bins.len().max(1) as f32;
    for (place, bin) in bins.iter().enumerate() {
        let across = (x(place) + 0.5, x(place + 1) - 0.5);
        canvas.fill(across, (bottom, axis.at(bin.count as f64)), series_tone(0), 1.0);
        canvas.spot(across, (top, bottom), format!("{}\n{}", range(bin), bin.count), None);
    }
    let edges = bins.iter().map(|bin| bin.from).chain(bins.last().map(|last| last.to)).enumerate();
    for (place, edge) in edges.step_by(bins.len().div_ceil(12).max(1)) {
        canvas.text((x(place), bottom + 8.5), &tidy(edge), Anchor::Middle, Tone::Soft);
    }
    canvas.y = bottom + 15.0;
    canvas
}

pub fn tabulate_bins(bins: &[Bin]) -> Grid {
    let line =
        |bin: &Bin| GridLine { cells: vec![cell(range(bin)), cell(bin.count.to_string())], ..GridLine::default() };
    grid(&["Values", ">Count"], bins.iter().map(line))
}
