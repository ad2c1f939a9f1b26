//! Putting one mark on a page.

use std::collections::HashMap;

use krilla::color::rgb;
use krilla::geom::{PathBuilder, Point, Rect, Transform};
use krilla::num::NormalizedF32;
use krilla::paint::{Fill, Paint, Stroke, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use sage_api::{Bounds, Shape, Tone};

use super::pages::Mark;
use crate::palette::colour;

fn ink(tone: Tone) -> Paint {
    let [_, red, green, blue] = colour(tone).to_be_bytes();
    rgb::Color::new(red, green, blue).into()
}

fn fill(tone: Tone, opacity: f32) -> Option<Fill> {
    Some(Fill { paint: ink(tone), opacity: NormalizedF32::new(opacity)?, ..Fill::default() })
}

pub fn rect(Bounds { x, y, width, height }: &Bounds) -> Option<Rect> {
    Rect::from_xywh(*x, *y, *width, *height)
}

fn through(path: &mut PathBuilder, points: &[(f32, f32)]) {
    points.iter().take(1).for_each(|(x, y)| path.move_to(*x, *y));
    points.iter().skip(1).for_each(|(x, y)| path.line_to(*x, *y));
}

/// The fonts that a document has used, by where they are kept.
pub type Fonts = HashMap<*const crate::font::Font, Option<Font>>;

pub fn paint(surface: &mut Surface, Mark { shape, style }: &Mark, fonts: &mut Fonts) {
    let mut path = PathBuilder::new();
    surface.set_stroke(None);
    match shape {
        Shape::Box { bounds, tone, opacity } => {
            surface.set_fill(fill(*tone, *opacity));
            rect(bounds).into_iter().for_each(|rect| path.push_rect(rect));
        }
        Shape::Area { points, tone, opacity } => {
            surface.set_fill(fill(*tone, *opacity));
            through(&mut path, points);
            path.close();
        }
        Shape::Line { points, width, dashes, tone } => {
            let dash = (!dashes.is_empty()).then(|| StrokeDash { array: dashes.clone(), offset: 0.0 });
            surface.set_fill(None);
            surface.set_stroke(Some(Stroke { paint: ink(*tone), width: *width, dash, ..Stroke::default() }));
            through(&mut path, points);
        }
        Shape::Text { text, .. } if text.is_empty() => {}
        Shape::Text { x, y, text, anchor, angle, tone, .. } => {
            let text = style.typeface.showable(text);
            let glyphs: Vec<_> = text
                .char_indices()
                .filter_map(|(at, letter)| Some((at..at + letter.len_utf8(), style.typeface.glyph(letter)?)))
                .collect();
            let mut left = x - style.before(*anchor, &text);
            surface.set_fill(fill(*tone, 1.0));
            surface.push_transform(&Transform::from_rotate_at(*angle, *x, *y));
            for run in glyphs.chunk_by(|a, b| std::ptr::eq(a.1.font, b.1.font)) {
                let own = run[0].1.font;
                let placed = run.iter().map(|(bytes, glyph)| {
                    KrillaGlyph::new(GlyphId::new(glyph.id.into()), glyph.width, 0.0, 0.0, 0.0, bytes.clone(), None)
                });
                if let Some(font) = fonts.entry(own).or_insert_with(|| Font::new(own.file.into(), own.index)) {
                    let start = Point::from_xy(left, *y);
                    surface.draw_glyphs(start, &placed.collect::<Vec<_>>(), font.clone(), &text, style.size, false);
                }
                left += style.size * run.iter().map(|(_, glyph)| glyph.width).sum::<f32>();
            }
            surface.pop();
        }
    }
    path.finish().iter().for_each(|path| surface.draw_path(path));
}
