//! Putting one mark on a page.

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

pub fn paint(surface: &mut Surface, Mark { shape, style }: &Mark, fonts: &[Font; 3]) {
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
            let glyphs = text.char_indices().filter_map(|(at, letter)| {
                let (id, width) = style.typeface.glyph(letter)?;
                Some(KrillaGlyph::new(GlyphId::new(id.into()), width, 0.0, 0.0, 0.0, at..at + letter.len_utf8(), None))
            });
            let back = style.before(*anchor, &text);
            surface.set_fill(fill(*tone, 1.0));
            surface.push_transform(&Transform::from_rotate_at(*angle, *x, *y));
            let (start, font) = (Point::from_xy(x - back, *y), fonts[style.typeface as usize].clone());
            surface.draw_glyphs(start, &glyphs.collect::<Vec<_>>(), font, &text, style.size, false);
            surface.pop();
        }
    }
    path.finish().iter().for_each(|path| surface.draw_path(path));
}
