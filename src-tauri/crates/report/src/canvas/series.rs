//! Telling series apart: each has a colour, a marker and a dash, so that a grey photocopy still reads.

use std::f32::consts::TAU;

use sage_api::{Anchor, Tone};

use super::{Canvas, LABEL, LINE_HEIGHT, Point, around};

const LOOKS: usize = 8;
const DASHES: [&[f32]; LOOKS] = [
    &[],
    &[5.0, 2.0],
    &[1.5, 1.5],
    &[6.0, 1.5, 1.5, 1.5],
    &[9.0, 2.5],
    &[3.0, 3.0],
    &[6.0, 1.5, 1.5, 1.5, 1.5, 1.5],
    &[1.5, 3.5],
];
/// Regular polygons: corners, degrees turned from pointing up, and the reach that gives all about the same weight.
const MARKERS: [(usize, f32, f32); LOOKS] = [
    (16, 0.0, 1.0),
    (4, 45.0, 1.25),
    (3, 0.0, 1.4),
    (4, 0.0, 1.3),
    (3, 180.0, 1.4),
    (5, 0.0, 1.15),
    (3, 90.0, 1.4),
    (3, 270.0, 1.4),
];

/// How a series is shown in a legend.
#[derive(Clone, Copy)]
pub enum Key {
    Swatch,
    Marker,
    Line,
    MarkedLine,
}

impl Key {
    pub fn width(self) -> f32 {
        match self {
            Self::Swatch | Self::Marker => 7.0,
            Self::Line | Self::MarkedLine => 22.0,
        }
    }
}

pub fn series_tone(series: usize) -> Tone {
    Tone::Series((series % LOOKS) as u8)
}

/// Once the colours come round again, markers and dashes move on by one.
fn look(series: usize) -> usize {
    (series % LOOKS + series / LOOKS) % LOOKS
}

impl Canvas {
    pub fn marker(&mut self, (x, y): Point, series: usize, radius: f32, opacity: f32) {
        let (corners, turn, reach) = MARKERS[look(series)];
        let corner = |place: usize| {
            let (sine, cosine) = (turn.to_radians() + TAU * place as f32 / corners as f32).sin_cos();
            (x + radius * reach * sine, y - radius * reach * cosine)
        };
        self.area((0..corners).map(corner).collect(), series_tone(series), opacity);
    }

    pub fn trace(&mut self, points: &[Point], series: usize) {
        self.dashed(points, 1.2, DASHES[look(series)], series_tone(series));
    }

    /// The point is the middle of its left edge.
    pub fn key(&mut self, (x, y): Point, series: usize, key: Key) {
        if let Key::Swatch = key {
            self.fill((x, x + 6.0), around(y, 3.0), series_tone(series), 1.0);
        }
        if let Key::Line | Key::MarkedLine = key {
            self.trace(&[(x, y), (x + key.width(), y)], series);
        }
        if let Key::Marker | Key::MarkedLine = key {
            self.marker((x + key.width() / 2.0, y), series, 2.5, 1.0);
        }
    }

    pub fn legend(&mut self, series: &[(usize, &str)], key: Key) {
        let names: Vec<_> = series.iter().map(|(_, name)| *name).collect();
        self.legend_of(&names, key.width(), |canvas, place, at| canvas.key(at, series[place].0, key));
    }

    /// Names in rows, each after what `sign` draws for it.
    pub fn legend_of(&mut self, names: &[&str], sign_width: f32, sign: impl Fn(&mut Self, usize, Point)) {
        let mut x = 0.0;
        for (place, name) in names.iter().enumerate() {
            let name = LABEL.shortened(name, self.width - sign_width - 4.0);
            let width = sign_width + 4.0 + LABEL.width(&name);
            if x > 0.0 && x + width > self.width {
                (x, self.y) = (0.0, self.y + LINE_HEIGHT + 2.0);
            }
            let middle = self.y + LINE_HEIGHT / 2.0;
            sign(self, place, (x, middle));
            self.text((x + sign_width + 4.0, middle), &name, Anchor::Start, Tone::Ink);
            x += width + 14.0;
        }
        self.y += if names.is_empty() { 0.0 } else { LINE_HEIGHT + 8.0 };
    }
}
