//! Differences from a control or ratios to it, with the counts and the estimate beside each.

use std::ops::Range;

use sage_api::{Anchor, ForestLine, ForestMark, Grid, Tone};

use super::parts::{Names, Room, cell, grid, opening, paged, section};
use crate::canvas::{Axis, Canvas, Key, LABEL, LINE_HEIGHT, STRONG, around, folded, series_tone, widest};

const COUNTS: &str = "Arm vs control";
const ESTIMATE: &str = "Estimate (CI)";
const INTERACTION: &str = "Interaction p";
const MARK_HEIGHT: f32 = 9.0;
const PADDING: f32 = 2.0;
const GAP: f32 = 10.0;

pub fn draw(names: Names, caption: &str, lines: &[ForestLine], is_of_ratios: bool, room: Room) -> Vec<Canvas> {
    let marks = || lines.iter().flat_map(|line| &line.marks);
    let column = |heading, text: fn(&ForestMark) -> &str| {
        widest(LABEL, marks().map(text)).max(STRONG.width(heading)).min(room.width * 0.25)
    };
    let has_interactions = marks().any(|mark| mark.interaction.is_some());
    let estimates_end = room.width - PADDING - if has_interactions { STRONG.width(INTERACTION) + GAP } else { 0.0 };
    let counts_end = estimates_end - column(ESTIMATE, |mark| &mark.text) - GAP;
    let right = counts_end - column(COUNTS, |mark| &mark.counts) - GAP - 4.0;
    let label_room = (widest(LABEL, lines.iter().map(|line| line.label.as_str())) + 0.5).min(right * 0.38);
    let left = PADDING + label_room + GAP;
    let ends = marks().flat_map(|mark| [mark.interval.low, mark.estimate, mark.interval.high]);
    let no_effect = f64::from(is_of_ratios);
    let (low, high) = ends.fold((no_effect, no_effect), |(low, high), end| (end.min(low), end.max(high)));
    let slack = (high - low) * 0.03;
    let axis = if is_of_ratios {
        Axis::logarithmic([low, high], (left, right))
    } else {
        Axis::tight([low - slack, high + slack], false, (left, right))
    };
    let labels: Vec<_> = lines.iter().map(|line| folded(&line.label, label_room, 4)).collect();
    let height = |place: usize| {
        (MARK_HEIGHT * lines[place].marks.len() as f32).max(LINE_HEIGHT * labels[place].len() as f32) + 2.0 * PADDING
    };
    let height_of = |rows: Range<usize>| rows.map(height).sum::<f32>();

    paged(lines.len(), room, height_of, |rows| {
        let mut canvas = Canvas::new(room.width);
        canvas.legend(&names.among(marks().map(|mark| mark.series)), Key::Marker);
        canvas.tick_labels(&axis, canvas.y + 4.0, "");
        canvas.strong((counts_end, canvas.y + 4.0), COUNTS, Anchor::End, Tone::Ink);
        canvas.strong((estimates_end, canvas.y + 4.0), ESTIMATE, Anchor::End, Tone::Ink);
        if has_interactions {
            canvas.strong((room.width - PADDING, canvas.y + 4.0), INTERACTION, Anchor::End, Tone::Ink);
        }
        canvas.y += LINE_HEIGHT + 2.0;
        let (top, bottom) = (canvas.y, canvas.y + height_of(rows.clone()));
        canvas.rules_down(&axis, (top, bottom));
        canvas.line(&[(axis.at(no_effect), top), (axis.at(no_effect), bottom)], 0.8, Tone::Soft);
        for place in rows.clone() {
            let (ForestLine { label, marks }, middle) = (&lines[place], canvas.y + height(place) / 2.0);
            if (place - rows.start) % 2 == 1 {
                canvas.fill((0.0, room.width), around(middle, height(place) / 2.0), Tone::Soft, 0.06);
            }
            canvas.lines((PADDING, middle), &labels[place], Anchor::Start);
            for (row, mark) in marks.iter().enumerate() {
                let y = middle + MARK_HEIGHT * (row as f32 - (marks.len() as f32 - 1.0) / 2.0);
                interval(&mut canvas, mark, &axis, y);
                canvas.text((counts_end, y), &mark.counts, Anchor::End, Tone::Ink);
                canvas.text((estimates_end, y), &mark.text, Anchor::End, Tone::Ink);
                mark.interaction.iter().for_each(|p| canvas.text((room.width - PADDING, y), p, Anchor::End, Tone::Ink));
                let tip = format!("{label} · {}\n{}\n{}", names.of(mark.series), mark.counts, mark.text);
                canvas.spot((left - PADDING, room.width), around(y, MARK_HEIGHT / 2.0), tip, mark.opens.clone());
            }
            canvas.y += height(place);
        }
        for y in [top, bottom] {
            canvas.line(&[(0.0, y), (room.width, y)], 0.6, Tone::Soft);
        }
        canvas.tick_labels(&axis, bottom + 7.0, "");
        canvas.y = bottom + 14.0;
        canvas.caption(caption, (left, right));
        canvas
    })
}

fn interval(canvas: &mut Canvas, mark: &ForestMark, axis: &Axis, y: f32) {
    let (low, high, tone) = (axis.at(mark.interval.low), axis.at(mark.interval.high), series_tone(mark.series));
    canvas.line(&[(low, y), (high, y)], 1.0, tone);
    for x in [low, high] {
        canvas.line(&[(x, y - 2.0), (x, y + 2.0)], 0.8, tone);
    }
    canvas.marker((axis.at(mark.estimate), y), mark.series, 2.4, 1.0);
}

pub fn tabulate(names: Names, caption: &str, lines: &[ForestLine]) -> Grid {
    let has_interactions = lines.iter().flat_map(|line| &line.marks).any(|mark| mark.interaction.is_some());
    let cells = |mark: &ForestMark| {
        let own = [cell(names.of(mark.series)), opening(&mark.counts, mark.opens.clone()), cell(&mark.text)];
        own.into_iter().chain(has_interactions.then(|| cell(mark.interaction.clone().unwrap_or_default()))).collect()
    };
    let sections = lines.iter().flat_map(|line| section(&line.label, line.marks.iter().map(cells)));
    let headings = ["Comparison", &format!(">{COUNTS}"), &format!(">{caption}"), &format!(">{INTERACTION}")];
    grid(&headings[..3 + usize::from(has_interactions)], sections)
}
