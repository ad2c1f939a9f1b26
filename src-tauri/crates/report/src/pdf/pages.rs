//! Filling pages from the top down.

use super::font::{Style, Typeface};
use crate::chart::{Anchor, Colour, Drawing, Shape, TEXT_SIZE};

pub const MARGIN: f32 = 42.0;
pub const INK: Colour = [0x1b, 0x24, 0x22];
pub const SOFT: Colour = [0x57, 0x62, 0x5e];
pub const RULE: Colour = [0xd5, 0xd8, 0xd0];
/// A4, in points.
const SHORT_SIDE: f32 = 595.0;
const LONG_SIDE: f32 = 842.0;
const FOOT: f32 = 52.0;

pub struct Page {
    pub width: f32,
    pub height: f32,
    pub marks: Vec<Mark>,
}

/// Only text has use for the style and colour.
pub struct Mark {
    pub shape: Shape,
    pub style: Style,
    pub colour: Colour,
}

#[derive(Default)]
pub struct Pages {
    pub pages: Vec<Page>,
    pub is_landscape: bool,
    /// How far down the last page is filled.
    pub y: f32,
}

fn size(is_landscape: bool) -> (f32, f32) {
    if is_landscape { (LONG_SIDE, SHORT_SIDE) } else { (SHORT_SIDE, LONG_SIDE) }
}

pub fn text_width(is_landscape: bool) -> f32 {
    size(is_landscape).0 - 2.0 * MARGIN
}

impl Pages {
    pub fn start(&mut self, is_landscape: bool) {
        let (width, height) = size(is_landscape);
        self.pages.push(Page { width, height, marks: Vec::new() });
        (self.is_landscape, self.y) = (is_landscape, MARGIN);
    }

    pub fn room(&self) -> f32 {
        size(self.is_landscape).1 - FOOT - self.y
    }

    /// Starts a page unless this one is turned the right way and has the room.
    pub fn need(&mut self, height: f32, is_landscape: bool) {
        if self.pages.is_empty() || self.is_landscape != is_landscape || (self.room() < height && self.y > MARGIN) {
            self.start(is_landscape);
        }
    }

    pub fn shape(&mut self, shape: Shape) {
        self.mark(Mark { shape, style: Style::new(Typeface::Regular, TEXT_SIZE), colour: INK });
    }

    fn mark(&mut self, mark: Mark) {
        if let Some(page) = self.pages.last_mut() {
            page.marks.push(mark);
        }
    }

    /// `top` is the top of the line.
    pub fn text(&mut self, (x, top): (f32, f32), text: &str, anchor: Anchor, style: Style, colour: Colour) {
        let shape = Shape::Text { x, y: top + style.size, text: text.to_owned(), anchor, angle: 0.0 };
        self.mark(Mark { shape, style, colour });
    }

    pub fn paragraph(&mut self, text: &str, style: Style, colour: Colour) {
        for line in style.wrap(text, text_width(false)) {
            self.need(style.line_height(), false);
            self.text((MARGIN, self.y), &line, Anchor::Start, style, colour);
            self.y += style.line_height();
        }
    }

    /// Parts in turn, each bold or not.
    pub fn mixed(&mut self, parts: &[(&str, bool)], size: f32) {
        let (mut used, height) = (0.0, Style::new(Typeface::Regular, size).line_height());
        self.need(height, false);
        for (text, is_bold) in parts {
            let style = Style::new(if *is_bold { Typeface::Bold } else { Typeface::Regular }, size);
            for word in text.split_inclusive([' ', '\n']).flat_map(|word| style.wrap(word, text_width(false))) {
                if used + style.width(word.trim_end()) > text_width(false) {
                    (used, self.y) = (0.0, self.y + height);
                    self.need(height, false);
                }
                self.text((MARGIN + used, self.y), &word, Anchor::Start, style, INK);
                used += style.width(&word);
            }
        }
        self.y += height;
    }

    pub fn figure(&mut self, drawing: &Drawing) {
        self.need(drawing.height, false);
        let top = self.y;
        for mut shape in drawing.shapes.iter().cloned() {
            match &mut shape {
                Shape::Box { x, y, .. } | Shape::Text { x, y, .. } => (*x, *y) = (*x + MARGIN, *y + top),
                Shape::Line { points, .. } => points.iter_mut().for_each(|(x, y)| (*x, *y) = (*x + MARGIN, *y + top)),
            }
            self.shape(shape);
        }
        self.y += drawing.height;
    }
}
