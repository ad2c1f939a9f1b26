//! One subject's records by study day, in lanes under their sections.

mod episodes;
mod results;

use std::ops::Range;

use episodes::{Episodes, described};
use results::Results;
use sage_api::{Anchor, Grid, Lane, LaneMark, Tone};

use super::parts::{Room, cell, grid, paged, section};
use crate::canvas::{Axis, Canvas, LABEL, LINE_HEIGHT, STRONG, around, folded, widest};

const HEADING_HEIGHT: f32 = 14.0;
const PADDING: f32 = 2.0;
/// On either side of the days, for the arrowheads of spans that have no start or no end.
const OVERHANG: f32 = 10.0;

/// The days before dosing in which a span always starts where it should.
const LEAST_RUN_IN: f64 = 30.0;

struct LaidLane<'a> {
    lane: &'a Lane,
    label: Vec<String>,
    episodes: Episodes<'a>,
    results: Results,
}

impl LaidLane<'_> {
    fn height(&self) -> f32 {
        (self.episodes.height() + self.results.height()).max(LINE_HEIGHT * self.label.len() as f32) + 2.0 * PADDING
    }
}

/// The days that the axis must hold. A medication begun years before would otherwise squeeze the study into a corner.
fn days<'a>(marks: impl Iterator<Item = &'a LaneMark>) -> Vec<f64> {
    let (mut days, mut ends) = (vec![1.0], Vec::new());
    for mark in marks {
        match mark {
            LaneMark::Span { from, to, .. } => ends.extend(from.iter().chain(to)),
            LaneMark::Moment { day, .. } | LaneMark::Result { day, .. } => days.push(*day),
        }
    }
    let last = days.iter().chain(&ends).copied().fold(1.0, f64::max);
    days.extend(ends.into_iter().filter(|day: &f64| *day >= -(last / 4.0).max(LEAST_RUN_IN)));
    days
}

pub fn draw(lanes: &[Lane], room: Room) -> Vec<Canvas> {
    let labels = widest(LABEL, lanes.iter().map(|lane| lane.label.as_str()));
    let label_room = (labels + 0.5).max(widest(STRONG, lanes.iter().map(|lane| lane.section.as_str())));
    let label_room = label_room.min(room.width * 0.28);
    let (left, right) = (PADDING + label_room + 6.0 + OVERHANG, room.width - OVERHANG);
    let marks = || lanes.iter().flat_map(|lane| &lane.marks);
    let mut axis = Axis::tight(days(marks()), true, (left, right));
    // There is no study day 0.
    axis.ticks.iter_mut().filter(|tick| **tick == 0.0).for_each(|tick| *tick = 1.0);
    axis.ticks.dedup();
    let edges = (left - OVERHANG, room.width);
    let laid = lanes.iter().map(|lane| LaidLane {
        lane,
        label: folded(&lane.label, label_room, 3),
        episodes: Episodes::lay_out(lane, &axis, edges),
        results: Results::of(lane),
    });
    let laid: Vec<_> = laid.collect();
    let goes_on = |place: usize| place > 0 && lanes[place - 1].section == lanes[place].section;
    let is_headed = |place: usize, rows: &Range<usize>| place == rows.start || !goes_on(place);
    let height = |rows: Range<usize>| {
        let headings = rows.clone().filter(|place| is_headed(*place, &rows)).count();
        HEADING_HEIGHT * headings as f32 + laid[rows].iter().map(LaidLane::height).sum::<f32>()
    };

    paged(lanes.len(), room, height, |rows| {
        let mut canvas = Canvas::new(room.width);
        legend(&mut canvas, &marks().collect::<Vec<_>>(), &axis);
        for place in rows.clone() {
            let LaidLane { lane, label, episodes, results } = &laid[place];
            if is_headed(place, &rows) {
                heading(&mut canvas, &lane.section, goes_on(place), &axis);
            }
            let (top, bottom) = (canvas.y, canvas.y + laid[place].height());
            let middle = f32::midpoint(top, bottom);
            canvas.rules_down(&axis, (top, bottom));
            canvas.dashed(&[(axis.at(1.0), top), (axis.at(1.0), bottom)], 0.6, &[2.0, 1.5], Tone::Soft);
            canvas.line(&[(0.0, bottom), (room.width, bottom)], 0.4, Tone::Rule);
            canvas.lines((PADDING, middle), label, Anchor::Start);
            let first = middle - (episodes.height() + results.height()) / 2.0;
            episodes.draw(&mut canvas, &lane.label, first);
            results.draw(&mut canvas, &lane.label, &axis, edges, first + episodes.height());
            canvas.y = bottom;
        }
        canvas.tick_labels(&axis, canvas.y + 7.0, "");
        canvas.y += 14.0;
        canvas.caption("Study day", (left, right));
        canvas
    })
}

/// Each section repeats the days, so that they are never far off.
fn heading(canvas: &mut Canvas, section: &str, is_continued: bool, axis: &Axis) {
    let middle = canvas.y + HEADING_HEIGHT / 2.0;
    canvas.fill((0.0, canvas.width), around(middle, HEADING_HEIGHT / 2.0), Tone::Accent, 0.12);
    let text = if is_continued { format!("{section} (cont.)") } else { section.to_owned() };
    let first_label = axis.ticks.first().map_or(canvas.width, |tick| axis.at(*tick) - axis.label_width() / 2.0);
    canvas.strong((PADDING, middle), &STRONG.shortened(&text, first_label - PADDING), Anchor::Start, Tone::Ink);
    canvas.tick_labels(axis, middle, "");
    canvas.y += HEADING_HEIGHT;
}

/// Only the signs that this timeline uses.
fn legend(canvas: &mut Canvas, marks: &[&LaneMark], axis: &Axis) {
    let signs = episodes::SIGNS.iter().chain(&results::SIGNS);
    let signs: Vec<_> = signs.filter(|sign| marks.iter().any(|mark| (sign.is_for)(mark, axis))).collect();
    let names: Vec<_> = signs.iter().map(|sign| sign.name).collect();
    canvas.legend_of(&names, 8.0, |canvas, place, at| (signs[place].draw)(canvas, at));
}

pub fn tabulate(lanes: &[Lane]) -> Grid {
    let cells =
        |lane: &Lane| vec![cell(&lane.label), cell(lane.marks.iter().map(described).collect::<Vec<_>>().join("; "))];
    let sections = lanes.chunk_by(|a, b| a.section == b.section);
    grid(&["Record", "By study day"], sections.flat_map(|own| section(&own[0].section, own.iter().map(cells))))
}
