//! Kaplan-Meier curves with their intervals and censored subjects, over the numbers at risk.

use sage_api::{Anchor, Curve, CurveStep, Grid, Tone};

use super::counts;
use super::parts::{Names, cell, grid, section};
use crate::canvas::{Axis, Canvas, Key, LABEL, Point, around, series_tone};
use sage_api::numbers::{MISSING, fixed, tidy};

const EVENT_FREE: &str = "Event-free (%)";
const PLOT_HEIGHT: f32 = 210.0;
/// Curves of a rare event would lie on top of each other on a scale from zero.
const MAGNIFIED_ABOVE: f64 = 70.0;
const BAND_OPACITY: f32 = 0.11;

pub fn draw(names: Names, caption: &str, times: &[f64], curves: &[Curve], is_cumulative: bool, width: f32) -> Canvas {
    let mut canvas = Canvas::new(width);
    let series = names.among(curves.iter().map(|curve| curve.series));
    canvas.legend(&series, Key::Line);
    let (left, right) = (counts::margin(&series, Key::Line, width), width - 12.0);
    let (top, bottom) = (canvas.y + 3.0, canvas.y + 3.0 + PLOT_HEIGHT);
    let last_steps = curves.iter().filter_map(|curve| Some(curve.steps.last()?.time));
    let mut across = Axis::tight(last_steps.chain(times.iter().copied()).chain([0.0]), false, (left, right));
    across.ticks = times.to_vec();
    let steps = curves.iter().flat_map(|curve| &curve.steps);
    let lowest = steps.map(|step| step.interval.map_or(step.percent, |within| within.low)).fold(100.0, f64::min);
    let floor = if lowest > MAGNIFIED_ABOVE { ((lowest / 10.0).floor() * 10.0).min(90.0) } else { 0.0 };
    // A cumulative curve is the same one upside down.
    let marked = Axis::over(if is_cumulative { [0.0, 100.0 - floor] } else { [floor, 100.0] }, true, (bottom, top));
    let up = if is_cumulative { marked.mirrored(100.0) } else { marked.clone() };
    let side = match () {
        () if is_cumulative => "Have had the event (%)".to_owned(),
        () if floor > 0.0 => format!("{EVENT_FREE}, axis from {floor}"),
        () => EVENT_FREE.to_owned(),
    };
    canvas.rules_across(&marked, (left, right), "");
    canvas.side_caption(&side, left - 5.0 - marked.label_width(), (top, bottom));
    canvas.line(&[(left, top), (left, bottom), (right, bottom)], 0.6, Tone::Soft);

    for curve in curves {
        band(&mut canvas, curve, &across, &up);
    }
    for Curve { series, steps, .. } in curves {
        let mut path = vec![(across.at(0.0), up.at(100.0))];
        for step in steps {
            let (x, y, before) = (across.at(step.time), up.at(step.percent), path[path.len() - 1].1);
            path.extend([(x, before), (x, y)]);
            if step.censored > 0 {
                canvas.line(&[(x, y - 2.5), (x, y + 2.5)], 0.7, series_tone(*series));
            }
            canvas.spot(around(x, 3.0), around(y, 4.0), tip(names.of(*series), caption, step), None);
        }
        path.dedup();
        canvas.trace(&path, *series);
    }

    let most_at_risk = curves.iter().flat_map(|curve| &curve.at_risk).max().map(u64::to_string).unwrap_or_default();
    let shown = spaced(times, &across, across.label_width().max(LABEL.width(&most_at_risk)) + 4.0);
    for place in &shown {
        let x = across.at(times[*place]);
        canvas.line(&[(x, bottom), (x, bottom + 3.0)], 0.6, Tone::Soft);
        canvas.text((x, bottom + 9.0), &tidy(times[*place]), Anchor::Middle, Tone::Soft);
    }
    canvas.y = bottom + 16.0;
    canvas.caption(caption, (left, right));
    counts::draw(&mut canvas, "Number at risk", &series, Key::Line, |series| {
        let at_risk = curves.iter().find(|curve| curve.series == series).map_or(&[][..], |curve| &curve.at_risk);
        shown.iter().filter_map(|place| Some((across.at(times[*place]), *at_risk.get(*place)?))).collect()
    });
    canvas
}

/// The places of the times that have room for a number.
fn spaced(times: &[f64], across: &Axis, room: f32) -> Vec<usize> {
    let mut places: Vec<_> = (0..times.len()).collect();
    places.dedup_by(|next, kept| across.at(times[*next]) - across.at(times[*kept]) < room);
    places
}

/// An interval holds from its own step to the next.
fn band(canvas: &mut Canvas, curve: &Curve, across: &Axis, up: &Axis) {
    let pairs: Vec<_> = curve.steps.windows(2).collect();
    for run in pairs.split(|pair| pair[0].interval.is_none()).filter(|run| !run.is_empty()) {
        let (mut upper, mut lower): (Vec<Point>, Vec<Point>) = Default::default();
        for (pair, interval) in run.iter().filter_map(|pair| Some((pair, pair[0].interval?))) {
            upper.extend(pair.iter().map(|step| (across.at(step.time), up.at(interval.high))));
            lower.extend(pair.iter().map(|step| (across.at(step.time), up.at(interval.low))));
        }
        upper.extend(lower.into_iter().rev());
        canvas.area(upper, series_tone(curve.series), BAND_OPACITY);
    }
}

fn estimate(step: &CurveStep) -> String {
    let interval = step.interval.map(|within| format!(" ({}, {})", fixed(within.low, 1), fixed(within.high, 1)));
    fixed(step.percent, 1) + &interval.unwrap_or_default()
}

fn tip(name: &str, caption: &str, step: &CurveStep) -> String {
    let censored = if step.censored > 0 { format!("\n{} censored", step.censored) } else { String::new() };
    format!("{name}\n{caption}: {}\n{EVENT_FREE}: {}{censored}", tidy(step.time), estimate(step))
}

pub fn tabulate(names: Names, caption: &str, times: &[f64], curves: &[Curve]) -> Grid {
    let lines = |curve: &Curve| {
        let cells = times.iter().zip(&curve.at_risk).map(|(time, at_risk)| {
            let event_free = match curve.steps.iter().rfind(|step| step.time <= *time) {
                // A curve says nothing beyond its last subject, unless it has reached zero.
                last if *at_risk == 0 && last.is_none_or(|step| step.percent > 0.0) => MISSING.to_owned(),
                Some(step) => estimate(step),
                None => fixed(100.0, 1),
            };
            vec![cell(tidy(*time)), cell(at_risk.to_string()), cell(event_free)]
        });
        section(names.of(curve.series), cells)
    };
    grid(&[caption, ">At risk", ">Event-free, % (CI)"], curves.iter().flat_map(lines))
}
