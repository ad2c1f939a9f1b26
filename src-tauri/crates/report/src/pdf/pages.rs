//! Filling pages from the top down.

use sage_api::{Anchor, Bounds, Drawing, Shape, Tone};

use crate::canvas::{LABEL, STRONG};
use crate::columns::{MARGIN, Setting, size, text_height, text_width};
use crate::font::{Style, Typeface};

pub struct Page {
    pub width: f32,
    pub height: f32,
    pub marks: Vec<Mark>,
    /// Lines of the contents, each with the place of its title among [`Pages::titles`].
    pub links: Vec<(Bounds, usize)>,
}

/// Only text has use for the style.
pub struct Mark {
    pub shape: Shape,
    pub style: Style,
}

impl Mark {
    /// `top` is the top of the line.
    pub fn text((x, top): (f32, f32), text: &str, anchor: Anchor, style: Style, tone: Tone) -> Self {
        let (y, is_bold) = (top + style.size, style.typeface == Typeface::Bold);
        Self { shape: Shape::Text { x, y, text: text.to_owned(), anchor, angle: 0.0, is_bold, tone }, style }
    }
}

#[derive(Default)]
pub struct Pages {
    pub pages: Vec<Page>,
    /// Each part's title, and the place of its first page.
    pub titles: Vec<(String, usize)>,
    /// How the last page is turned.
    pub is_landscape: bool,
    /// How this part's pages are turned and its tables set, unless one needs more room.
    pub setting: Setting,
    /// How far down the last page is filled.
    pub y: f32,
    /// Room that the block being set should leave on its last page, for one that must not stand alone.
    pub reserved: f32,
}

impl Pages {
    pub fn start(&mut self, is_landscape: bool) {
        let (width, height) = size(is_landscape);
        self.pages.push(Page { width, height, marks: Vec::new(), links: Vec::new() });
        (self.is_landscape, self.y) = (is_landscape, MARGIN);
    }

    pub fn width(&self) -> f32 {
        text_width(self.setting.is_landscape)
    }

    pub fn room(&self) -> f32 {
        text_height(self.is_landscape) + MARGIN - self.y
    }

    /// Starts a page unless this one is turned the right way and has the room.
    pub fn need_turned(&mut self, height: f32, is_landscape: bool) {
        if self.pages.is_empty() || self.is_landscape != is_landscape || (self.room() < height && self.y > MARGIN) {
            self.start(is_landscape);
        }
    }

    pub fn need(&mut self, height: f32) {
        self.need_turned(height, self.setting.is_landscape);
    }

    pub fn shape(&mut self, shape: Shape) {
        let style = if matches!(shape, Shape::Text { is_bold: true, .. }) { STRONG } else { LABEL };
        self.mark(Mark { shape, style });
    }

    fn mark(&mut self, mark: Mark) {
        if let Some(page) = self.pages.last_mut() {
            page.marks.push(mark);
        }
    }

    /// Across the page, where it is filled to.
    pub fn rule(&mut self, width: f32, tone: Tone) {
        let points = vec![(MARGIN, self.y), (MARGIN + text_width(self.is_landscape), self.y)];
        self.shape(Shape::Line { points, width, dashes: Vec::new(), tone });
    }

    /// Behind what comes next.
    pub fn wash(&mut self, height: f32, tone: Tone, opacity: f32) {
        let bounds = Bounds { x: MARGIN, y: self.y, width: text_width(self.is_landscape), height };
        self.shape(Shape::Box { bounds, tone, opacity });
    }

    pub fn text(&mut self, at: (f32, f32), text: &str, anchor: Anchor, style: Style, tone: Tone) {
        self.mark(Mark::text(at, text, anchor, style, tone));
    }

    pub fn paragraph(&mut self, text: &str, style: Style, tone: Tone) {
        self.need(style.line_height());
        self.go_on(text, style, tone);
    }

    /// A paragraph that belongs to what is above it, however that turned the page.
    pub fn go_on(&mut self, text: &str, style: Style, tone: Tone) {
        for line in style.wrap(text, text_width(self.is_landscape)) {
            self.need_turned(style.line_height(), self.is_landscape);
            self.text((MARGIN, self.y), &line, Anchor::Start, style, tone);
            self.y += style.line_height();
        }
    }

    /// Parts in turn, each bold or not.
    pub fn mixed(&mut self, parts: &[(&str, bool)], size: f32) {
        let (mut used, height, width) = (0.0, Style::new(Typeface::Regular, size).line_height(), self.width());
        self.need(height);
        for (text, is_bold) in parts {
            let style = Style::new(if *is_bold { Typeface::Bold } else { Typeface::Regular }, size);
            for word in text.split_inclusive([' ', '\n']).flat_map(|word| style.wrap(word, width)) {
                // A stop after a bold part stays on its line.
                let is_stop = matches!(word.trim_end(), "." | "," | ";" | ":");
                if used + style.width(word.trim_end()) > width && !is_stop {
                    (used, self.y) = (0.0, self.y + height);
                    self.need(height);
                }
                self.text((MARGIN + used, self.y), &word, Anchor::Start, style, Tone::Ink);
                used += style.width(&word);
            }
        }
        self.y += height;
    }

    pub fn drawing(&mut self, drawing: &Drawing) {
        let top = self.y;
        let shift = |x: &mut f32, y: &mut f32| (*x, *y) = (*x + MARGIN, *y + top);
        for mut shape in drawing.shapes.iter().cloned() {
            match &mut shape {
                Shape::Box { bounds: Bounds { x, y, .. }, .. } | Shape::Text { x, y, .. } => shift(x, y),
                Shape::Line { points, .. } | Shape::Area { points, .. } => {
                    points.iter_mut().for_each(|(x, y)| shift(x, y));
                }
            }
            self.shape(shape);
        }
        self.y += drawing.height;
    }
}
