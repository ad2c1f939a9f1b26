//! One value of each subject against another.

use sage_api::numbers::brief;
use sage_api::{Grid, Opens, ScatterPoint, Tone};

use super::parts::{Names, cell, grid, opening};
use crate::canvas::{Axis, Canvas, Key, around};

const PLOT_HEIGHT: f32 = 230.0;
const RADIUS: f32 = 2.1;

pub fn draw(names: Names, [across_name, up_name]: [&str; 2], points: &[ScatterPoint], width: f32) -> Canvas {
    let mut canvas = Canvas::new(width);
    canvas.legend(&names.among(points.iter().map(|point| point.series)), Key::Marker);
    let (top, bottom) = (canvas.y + 3.0, canvas.y + 3.0 + PLOT_HEIGHT);
    let up = Axis::over(points.iter().map(|point| point.up), false, (bottom, top));
    let (left, right) = (up.label_width() + 30.0, width - 12.0);
    let across = Axis::over(points.iter().map(|point| point.across), false, (left, right));
    canvas.rules_across(&up, (left, right), "");
    canvas.rules_down(&across, (top, bottom));
    canvas.line(&[(left, top), (left, bottom), (right, bottom)], 0.6, Tone::Soft);
    canvas.side_caption(up_name, left - 5.0 - up.label_width(), (top, bottom));
    canvas.tick_labels(&across, bottom + 8.0, "");
    for point in points {
        let (x, y) = (across.at(point.across), up.at(point.up));
        canvas.marker((x, y), point.series, RADIUS, 0.65);
        let tip = format!("{}\n{across_name}: {}\n{up_name}: {}", point.subject, brief(point.across), brief(point.up));
        canvas.spot(around(x, RADIUS + 1.0), around(y, RADIUS + 1.0), tip, Some(Opens::Profile(point.subject.clone())));
    }
    canvas.y = bottom + 15.0;
    canvas.caption(across_name, (left, right));
    canvas
}

pub fn tabulate(names: Names, [across, up]: [&str; 2], points: &[ScatterPoint]) -> Grid {
    let line = |point: &ScatterPoint| {
        let subject = opening(&point.subject, Some(Opens::Profile(point.subject.clone())));
        let cells = vec![subject, cell(names.of(point.series)), cell(brief(point.across)), cell(brief(point.up))];
        sage_api::GridLine { cells, ..Default::default() }
    };
    grid(&["Subject", "Group", &format!(">{across}"), &format!(">{up}")], points.iter().map(line))
}
