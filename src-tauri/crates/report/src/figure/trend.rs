//! Means at each visit with their intervals, over the number of subjects in each.

use sage_api::{Anchor, Grid, Tone, TrendPoint};

use super::counts;
use super::parts::{Names, cell, grid, opening, section};
use crate::canvas::{Axis, Canvas, Key, LABEL, LINE_HEIGHT, around, folded, series_tone, widest};
use sage_api::numbers::{decimals_for, fixed};

const PLOT_HEIGHT: f32 = 150.0;
/// The interval of fewer subjects than this can be so wide as to flatten the rest, so it may run off the scale.
const FEWEST_TO_SCALE: u64 = 10;
const LONGEST_SLANT: f32 = 92.0;

pub fn draw(names: Names, caption: &str, visits: &[String], points: &[TrendPoint], width: f32) -> Canvas {
    let mut canvas = Canvas::new(width);
    let points: Vec<_> = points.iter().filter(|point| point.visit < visits.len()).collect();
    let series = names.among(points.iter().map(|point| point.series));
    canvas.legend(&series, Key::MarkedLine);
    let (top, bottom) = (canvas.y + 3.0, canvas.y + 3.0 + PLOT_HEIGHT);
    let up = scale(&points).placed((bottom, top));
    let left = counts::margin(&series, Key::MarkedLine, width).max(up.label_width() + 30.0);
    canvas.rules_across(&up, (left, width), "");
    canvas.side_caption(caption, left - 5.0 - up.label_width(), (top, bottom));
    if up.holds(0.0) {
        canvas.line(&[(left, up.at(0.0)), (width, up.at(0.0))], 0.8, Tone::Soft);
    }

    let step = (width - left) / visits.len().max(1) as f32;
    let middle = |visit: usize| left + step * (visit as f32 + 0.5);
    let dodge = (step * 0.6 / series.len() as f32).min(6.0);
    let decimals = decimals(points.iter().copied());
    for (place, (own, name)) in series.iter().enumerate() {
        let x = |point: &TrendPoint| middle(point.visit) + dodge * (place as f32 - (series.len() as f32 - 1.0) / 2.0);
        let mut own_points: Vec<_> = points.iter().filter(|point| point.series == *own).collect();
        own_points.sort_by_key(|point| point.visit);
        canvas.trace(&own_points.iter().map(|point| (x(point), up.at(point.mean))).collect::<Vec<_>>(), *own);
        for point in own_points {
            error_bar(&mut canvas, point, x(point), &up);
            canvas.marker((x(point), up.at(point.mean)), *own, 2.3, 1.0);
            let tip = format!("{name} · {}\nMean {}\nn = {}", visits[point.visit], estimate(point, decimals), point.n);
            canvas.spot(around(x(point), 3.0), around(up.at(point.mean), 6.0), tip, point.opens.clone());
        }
    }

    let most = points.iter().map(|point| point.n).max().unwrap_or(0).to_string();
    let every = ((LABEL.width(&most) + 3.0).max(LINE_HEIGHT * 1.5) / step).ceil() as usize;
    canvas.y = bottom + 5.0;
    visit_labels(
        &mut canvas,
        visits.iter().enumerate().step_by(every).map(|(place, name)| (middle(place), name)),
        step,
    );
    counts::draw(&mut canvas, "Number of subjects", &series, Key::MarkedLine, |series| {
        let own = points.iter().filter(|point| point.series == series && point.visit % every == 0);
        own.map(|point| (middle(point.visit), point.n)).collect()
    });
    canvas
}

/// Takes in zero, unless that is so far off that the means would look flat.
fn scale(points: &[&TrendPoint]) -> Axis {
    let are_all_few = points.iter().all(|point| point.n < FEWEST_TO_SCALE);
    let intervals = points.iter().filter(|point| are_all_few || point.n >= FEWEST_TO_SCALE);
    let ends = intervals.filter_map(|point| point.interval).flat_map(|interval| [interval.low, interval.high]);
    let values: Vec<_> = points.iter().map(|point| point.mean).chain(ends).collect();
    let nearest = values.iter().map(|value| value.abs()).fold(f64::INFINITY, f64::min);
    let farthest = values.iter().map(|value| value.abs()).fold(0.0, f64::max);
    let has_both_signs = values.iter().any(|value| *value < 0.0) && values.iter().any(|value| *value > 0.0);
    let zero = (has_both_signs || nearest <= 0.75 * farthest).then_some(0.0);
    Axis::over(values.into_iter().chain(zero), false, (0.0, 1.0))
}

/// An end that is off the scale is an arrowhead.
fn error_bar(canvas: &mut Canvas, point: &TrendPoint, x: f32, up: &Axis) {
    let (Some(interval), tone) = (point.interval, series_tone(point.series)) else { return };
    canvas.line(&[(x, up.at(interval.low)), (x, up.at(interval.high))], 0.7, tone);
    for (end, back) in [(interval.low, -3.5), (interval.high, 3.5)] {
        if up.holds(end) {
            canvas.line(&[(x - 1.8, up.at(end)), (x + 1.8, up.at(end))], 0.7, tone);
        } else {
            canvas.arrowhead((x, up.at(end)), (0.0, back), tone);
        }
    }
}

/// Level where every name fits its visit's width in two lines, and otherwise slanted.
fn visit_labels<'a>(canvas: &mut Canvas, visits: impl Iterator<Item = (f32, &'a String)>, step: f32) {
    let visits: Vec<_> = visits.collect();
    let names = || visits.iter().map(|(_, name)| name.as_str());
    let room = step - 3.0;
    let lines = names().map(|name| LABEL.wrap(name, room).len()).max().unwrap_or(0);
    let is_level = lines <= 2 && widest(LABEL, names().flat_map(str::split_whitespace)) <= room;
    let top = canvas.y;
    for (x, name) in &visits {
        if is_level {
            let own = folded(name, room, 2);
            canvas.lines((*x, top + LINE_HEIGHT * own.len() as f32 / 2.0), &own, Anchor::Middle);
        } else {
            canvas.turned((x + 2.0, top + 2.0), &LABEL.shortened(name, LONGEST_SLANT), Anchor::End, -45.0);
        }
    }
    let slanted = widest(LABEL, names()).min(LONGEST_SLANT) * 0.71 + 6.0;
    canvas.y += 3.0 + if is_level { LINE_HEIGHT * lines as f32 } else { slanted };
}

/// Goes by the largest mean, since a change that happens to be near zero needs no more digits than the rest.
fn decimals<'a>(points: impl Iterator<Item = &'a TrendPoint>) -> usize {
    decimals_for(points.map(|point| point.mean.abs()).fold(0.0, f64::max))
}

fn estimate(point: &TrendPoint, decimals: usize) -> String {
    let interval =
        point.interval.map(|within| format!(" ({}, {})", fixed(within.low, decimals), fixed(within.high, decimals)));
    fixed(point.mean, decimals) + &interval.unwrap_or_default()
}

pub fn tabulate(names: Names, caption: &str, visits: &[String], points: &[TrendPoint]) -> Grid {
    let decimals = decimals(points.iter());
    let lines = visits.iter().enumerate().flat_map(|(place, visit)| {
        let cells = points.iter().filter(|point| point.visit == place).map(|point| {
            let n = opening(point.n.to_string(), point.opens.clone());
            vec![cell(names.of(point.series)), n, cell(estimate(point, decimals))]
        });
        section(visit, cells)
    });
    grid(&["Visit", ">n", &format!(">{caption}")], lines)
}
