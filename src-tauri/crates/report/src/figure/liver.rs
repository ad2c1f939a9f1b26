//! Each subject's peak enzyme against their peak bilirubin, in the four quadrants that the limits make.

use std::collections::BTreeMap;

use sage_api::{Anchor, Bounds, Grid, LiverPoint, Opens, Tone};

use super::parts::{Names, cell, grid, opening, section};
use crate::canvas::{Axis, Canvas, Extent, Key, LABEL, LINE_HEIGHT, Point, STRONG, around, bounds};
use sage_api::numbers::{fixed, tidy};

const BILIRUBIN: &str = "Peak total bilirubin (× ULN)";
const PLOT_HEIGHT: f32 = 265.0;
const RADIUS: f32 = 2.3;
const MOST_NAMED_IN_TIP: usize = 6;

#[derive(Clone, Copy)]
pub struct Limits {
    pub enzyme: f64,
    pub bilirubin: f64,
    pub is_cholestatic: bool,
}

/// From the most worrying.
#[derive(Clone, Copy, PartialEq)]
enum Quadrant {
    Both,
    Enzyme,
    Bilirubin,
    Neither,
}

impl Quadrant {
    const ALL: [Self; 4] = [Self::Both, Self::Enzyme, Self::Bilirubin, Self::Neither];
}

impl Limits {
    fn enzymes(self) -> &'static str {
        if self.is_cholestatic { "Peak ALP (× ULN)" } else { "Peak ALT or AST (× ULN)" }
    }

    fn name(self, quadrant: Quadrant) -> &'static str {
        match (quadrant, self.is_cholestatic) {
            (Quadrant::Both, false) => "Potential Hy's law",
            (Quadrant::Enzyme, false) => "Temple's corollary",
            (Quadrant::Bilirubin, false) => "Cholestasis",
            (Quadrant::Both, true) => "Both raised",
            (Quadrant::Enzyme, true) => "ALP raised",
            (Quadrant::Bilirubin, true) => "Bilirubin raised",
            (Quadrant::Neither, _) => "Below both limits",
        }
    }

    /// A peak on a limit has reached it.
    fn quadrant(self, point: &LiverPoint) -> Quadrant {
        match (point.enzyme >= self.enzyme, point.bilirubin >= self.bilirubin) {
            (true, true) => Quadrant::Both,
            (true, false) => Quadrant::Enzyme,
            (false, true) => Quadrant::Bilirubin,
            (false, false) => Quadrant::Neither,
        }
    }
}

pub fn draw(names: Names, limits: Limits, points: &[LiverPoint], width: f32) -> Canvas {
    let mut canvas = Canvas::new(width);
    canvas.legend(&names.among(points.iter().map(|point| point.series)), Key::Marker);
    let (top, bottom) = (canvas.y + 3.0, canvas.y + 3.0 + PLOT_HEIGHT);
    // Every quadrant keeps room for its name, whether or not a subject is in it.
    let span = |limit: f64| [limit / 8.0, limit * 4.0];
    let up = Axis::logarithmic(points.iter().map(|point| point.bilirubin).chain(span(limits.bilirubin)), (bottom, top));
    let (left, right) = (up.label_width() + 22.0, width - 10.0);
    let across = Axis::logarithmic(points.iter().map(|point| point.enzyme).chain(span(limits.enzyme)), (left, right));
    let (limit_x, limit_y) = (across.at(limits.enzyme), up.at(limits.bilirubin));

    canvas.fill((limit_x, right), (top, limit_y), Tone::Alert, 0.06);
    canvas.rules_across(&up, (left, right), "");
    canvas.rules_down(&across, (top, bottom));
    canvas.line(&[(left, top), (left, bottom), (right, bottom)], 0.6, Tone::Soft);
    canvas.dashed(&[(limit_x, top), (limit_x, bottom)], 0.8, &[4.0, 2.5], Tone::Ink);
    canvas.dashed(&[(left, limit_y), (right, limit_y)], 0.8, &[4.0, 2.5], Tone::Ink);
    canvas.side_caption(BILIRUBIN, left - 5.0 - up.label_width(), (top, bottom));
    canvas.tick_labels(&across, bottom + 8.0, "");
    canvas.y = bottom + 15.0;
    canvas.caption(limits.enzymes(), (left, right));

    let mut taken = name_quadrants(&mut canvas, limits, (left, right), (top, bottom));
    let times = |limit: f64| format!("{} × ULN", tidy(limit));
    canvas.text((limit_x - 3.0, bottom - 7.0), &times(limits.enzyme), Anchor::End, Tone::Soft);
    canvas.text((left + 4.0, limit_y - 6.0), &times(limits.bilirubin), Anchor::Start, Tone::Soft);

    let at = |point: &LiverPoint| (across.at(point.enzyme), up.at(point.bilirubin));
    subjects(&mut canvas, names, limits, points, at);
    for (x, y) in points.iter().filter(|point| point.is_circled).map(at) {
        let ring = (0..=24u8).map(|step| (f32::from(step) * 15.0).to_radians().sin_cos());
        canvas.line(
            &ring.map(|(sine, cosine)| (x + 4.6 * sine, y + 4.6 * cosine)).collect::<Vec<_>>(),
            0.9,
            Tone::Alert,
        );
    }
    let raised = points.iter().filter(|point| limits.quadrant(point) != Quadrant::Neither).map(at);
    taken.extend(raised.map(|(x, y)| bounds(around(x, RADIUS + 1.0), around(y, RADIUS + 1.0))));
    let quadrant = bounds((limit_x + 1.0, right), (top, limit_y - 1.0));
    let plot = bounds((left, right), (top, bottom));
    for case in points.iter().filter(|point| limits.quadrant(point) == Quadrant::Both) {
        let labelled = [quadrant, plot].iter().find_map(|within| place_label(&case.subject, at(case), within, &taken));
        if let Some(label) = labelled {
            name_case(&mut canvas, names, limits, case, at(case), &label);
            taken.push(label);
        }
    }
    canvas
}

/// Gives where the names stand.
fn name_quadrants(canvas: &mut Canvas, limits: Limits, (left, right): Extent, (top, bottom): Extent) -> Vec<Bounds> {
    let corners = [(right, top), (right, bottom), (left, top), (left, bottom)];
    let name = |(quadrant, (x, y)): (Quadrant, Point)| {
        let width = STRONG.width(limits.name(quadrant));
        let start = if x == left { x + 4.0 } else { x - 4.0 - width };
        let middle = if y == top { y + 8.0 } else { y - 7.0 };
        let tone = if quadrant == Quadrant::Both { Tone::Alert } else { Tone::Soft };
        canvas.strong((start, middle), limits.name(quadrant), Anchor::Start, tone);
        bounds((start, start + width), around(middle, LINE_HEIGHT / 2.0))
    };
    Quadrant::ALL.into_iter().zip(corners).map(name).collect()
}

/// Subjects who would be drawn on top of each other share a spot, which names them and opens the first.
fn subjects(
    canvas: &mut Canvas,
    names: Names,
    limits: Limits,
    points: &[LiverPoint],
    at: impl Fn(&LiverPoint) -> Point,
) {
    let mut by_place = BTreeMap::<_, Vec<_>>::new();
    for point in points {
        let (x, y) = at(point);
        by_place.entry((x as i32, y as i32, limits.quadrant(point) as u8)).or_default().push(point);
    }
    for together in by_place.into_values() {
        let (first, (x, y)) = (together[0], at(together[0]));
        let opacity = if limits.quadrant(first) == Quadrant::Neither { 0.65 } else { 1.0 };
        for (series, _) in names.among(together.iter().map(|point| point.series)) {
            canvas.marker((x, y), series, RADIUS, opacity);
        }
        let others: Vec<_> = together[1..].iter().take(MOST_NAMED_IN_TIP).map(|point| point.subject.as_str()).collect();
        let also = match together.len() - 1 - others.len() {
            _ if others.is_empty() => String::new(),
            0 => format!("\nAlso here: {}", others.join(", ")),
            more => format!("\nAlso here: {} and {more} more", others.join(", ")),
        };
        let opens = Some(Opens::Profile(first.subject.clone()));
        canvas.spot(around(x, RADIUS + 1.0), around(y, RADIUS + 1.0), tip(names, limits, first) + &also, opens);
    }
}

fn tip(names: Names, limits: Limits, point: &LiverPoint) -> String {
    let (enzyme, bilirubin) = (fixed(point.enzyme, 2), fixed(point.bilirubin, 2));
    format!("{} · {}\n{}: {enzyme}\n{BILIRUBIN}: {bilirubin}", point.subject, names.of(point.series), limits.enzymes())
}

/// The nearest free place beside a point. In a crowd there may be none.
fn place_label(text: &str, (x, y): Point, within: &Bounds, taken: &[Bounds]) -> Option<Bounds> {
    let width = LABEL.width(text);
    let overlaps = |a: &Bounds, b: &Bounds| {
        a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
    };
    let is_inside = |label: &Bounds| {
        (within.x..within.x + within.width - width).contains(&label.x)
            && (within.y..within.y + within.height - LINE_HEIGHT).contains(&label.y)
    };
    let rises = [0.0, -1.0, 1.0, -2.0, 2.0, -3.0, 3.0, -4.0, 4.0];
    let mut places = rises.into_iter().flat_map(|rise: f32| {
        let (gap, down) = (5.0 + 4.0 * rise.abs(), around(y + rise * (LINE_HEIGHT + 0.5), LINE_HEIGHT / 2.0));
        [bounds((x + gap, x + gap + width), down), bounds((x - gap - width, x - gap), down)]
    });
    places.find(|label| is_inside(label) && !taken.iter().any(|other| overlaps(label, other)))
}

fn name_case(canvas: &mut Canvas, names: Names, limits: Limits, case: &LiverPoint, (x, y): Point, label: &Bounds) {
    let middle = label.y + label.height / 2.0;
    let (near, anchor) = if label.x > x { (label.x, Anchor::Start) } else { (label.x + label.width, Anchor::End) };
    if (middle - y).abs() > 1.0 {
        canvas.line(&[(x, y), (near - (near - x).signum(), middle)], 0.4, Tone::Soft);
    }
    canvas.text((near, middle), &case.subject, anchor, Tone::Ink);
    let opens = Some(Opens::Profile(case.subject.clone()));
    canvas.spot((label.x, label.x + label.width), (label.y, label.y + label.height), tip(names, limits, case), opens);
}

pub fn tabulate(names: Names, limits: Limits, points: &[LiverPoint]) -> Grid {
    let cells = |point: &LiverPoint| {
        let subject = opening(&point.subject, Some(Opens::Profile(point.subject.clone())));
        vec![subject, cell(names.of(point.series)), cell(fixed(point.enzyme, 2)), cell(fixed(point.bilirubin, 2))]
    };
    let lines = Quadrant::ALL.into_iter().flat_map(|quadrant| {
        let own: Vec<_> = points.iter().filter(|point| limits.quadrant(point) == quadrant).map(cells).collect();
        if own.is_empty() { Vec::new() } else { section(limits.name(quadrant), own) }
    });
    grid(&["Subject", "Arm", &format!(">{}", limits.enzymes()), &format!(">{BILIRUBIN}")], lines)
}
