//! Making a [`Drawing`], from the top down.

mod axis;
mod series;

pub use axis::Axis;
use sage_api::{Anchor, Bounds, Drawing, Opens, Shape, Spot, Tone};
pub use series::{Key, series_tone};

pub use crate::font::widest;
use crate::font::{Style, Typeface};

pub const TEXT_SIZE: f32 = 7.5;
pub const LABEL: Style = Style::new(Typeface::Regular, TEXT_SIZE);
pub const STRONG: Style = Style::new(Typeface::Bold, TEXT_SIZE);
pub const LINE_HEIGHT: f32 = 9.0;
/// From the middle of a capital down to the baseline.
const HALF_CAPITAL: f32 = 2.6;

pub type Point = (f32, f32);
/// Two places across, or two down, in either order.
pub type Extent = (f32, f32);

pub struct Canvas {
    pub width: f32,
    /// How far down it is filled.
    pub y: f32,
    shapes: Vec<Shape>,
    spots: Vec<Spot>,
}

pub fn bounds((x1, x2): Extent, (y1, y2): Extent) -> Bounds {
    Bounds { x: x1.min(x2), y: y1.min(y2), width: (x2 - x1).abs(), height: (y2 - y1).abs() }
}

pub fn around(middle: f32, reach: f32) -> Extent {
    (middle - reach, middle + reach)
}

/// A label in at most so many lines. Its whole text stands elsewhere.
pub fn folded(text: &str, room: f32, most: usize) -> Vec<String> {
    let mut lines = LABEL.wrap(text, room);
    if lines.len() > most {
        let rest = lines.split_off(most - 1).join(" ");
        lines.push(LABEL.shortened(&rest, room));
    }
    lines
}

impl Canvas {
    pub fn new(width: f32) -> Self {
        Self { width, y: 0.0, shapes: Vec::new(), spots: Vec::new() }
    }

    pub fn finish(self, label: &str) -> Drawing {
        let Self { width, y, shapes, spots } = self;
        Drawing { label: label.to_owned(), width, height: y, text_size: TEXT_SIZE, shapes, spots }
    }

    fn write(&mut self, (x, middle): Point, text: &str, anchor: Anchor, angle: f32, is_bold: bool, tone: Tone) {
        let (y, text) = (middle + HALF_CAPITAL, text.to_owned());
        self.shapes.push(Shape::Text { x, y, text, anchor, angle, is_bold, tone });
    }

    /// The point is level with the middle of the text.
    pub fn text(&mut self, at: Point, text: &str, anchor: Anchor, tone: Tone) {
        self.write(at, text, anchor, 0.0, false, tone);
    }

    pub fn strong(&mut self, at: Point, text: &str, anchor: Anchor, tone: Tone) {
        self.write(at, text, anchor, 0.0, true, tone);
    }

    pub fn turned(&mut self, at: Point, text: &str, anchor: Anchor, angle: f32) {
        self.write(at, text, anchor, angle, false, Tone::Ink);
    }

    /// The point is level with the middle of them all.
    pub fn lines(&mut self, (x, middle): Point, lines: &[String], anchor: Anchor) {
        let first = middle - LINE_HEIGHT * (lines.len() as f32 - 1.0) / 2.0;
        for (place, line) in lines.iter().enumerate() {
            self.text((x, first + LINE_HEIGHT * place as f32), line, anchor, Tone::Ink);
        }
    }

    /// Takes as many lines as it needs, centred over `across` where it fits there.
    pub fn caption(&mut self, text: &str, (left, right): Extent) {
        for line in LABEL.wrap(text, self.width - 2.0) {
            let half = LABEL.width(&line) / 2.0;
            let x = f32::midpoint(left, right).min(self.width - half).max(half);
            self.text((x, self.y + LINE_HEIGHT / 2.0), &line, Anchor::Middle, Tone::Ink);
            self.y += LINE_HEIGHT;
        }
    }

    /// Reads upwards, beside a vertical axis whose labels start at `right`.
    pub fn side_caption(&mut self, text: &str, right: f32, (y1, y2): Extent) {
        let lines = folded(text, (y2 - y1).abs(), 2);
        for (place, line) in lines.iter().rev().enumerate() {
            self.turned((right - 5.0 - LINE_HEIGHT * place as f32, f32::midpoint(y1, y2)), line, Anchor::Middle, -90.0);
        }
    }

    pub fn line(&mut self, points: &[Point], width: f32, tone: Tone) {
        self.dashed(points, width, &[], tone);
    }

    pub fn dashed(&mut self, points: &[Point], width: f32, dashes: &[f32], tone: Tone) {
        self.shapes.push(Shape::Line { points: points.to_vec(), width, dashes: dashes.to_vec(), tone });
    }

    pub fn fill(&mut self, across: Extent, down: Extent, tone: Tone, opacity: f32) {
        self.shapes.push(Shape::Box { bounds: bounds(across, down), tone, opacity });
    }

    pub fn area(&mut self, points: Vec<Point>, tone: Tone, opacity: f32) {
        self.shapes.push(Shape::Area { points, tone, opacity });
    }

    /// An arrowhead whose tip is at the point, and whose base is `back` from it.
    pub fn arrowhead(&mut self, (x, y): Point, (back_x, back_y): Point, tone: Tone) {
        let (base_x, base_y, side_x, side_y) = (x + back_x, y + back_y, back_y * 0.65, back_x * 0.65);
        self.area(vec![(x, y), (base_x + side_x, base_y + side_y), (base_x - side_x, base_y - side_y)], tone, 1.0);
    }

    pub fn spot(&mut self, across: Extent, down: Extent, tip: String, opens: Option<Opens>) {
        self.spots.push(Spot { bounds: bounds(across, down), tip, opens });
    }
}
