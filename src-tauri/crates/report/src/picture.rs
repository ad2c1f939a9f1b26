//! A drawing as a PNG, for the programs that take no shapes.

use sage_api::{Bounds, Drawing, Shape, Tone};
use tiny_skia::{Color, FillRule, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, StrokeDash, Transform};
use ttf_parser::OutlineBuilder;

use crate::canvas::{LABEL, STRONG};
use crate::font::{Glyph, Style};
use crate::palette::colour;

/// In points, on every side.
pub const BORDER: f32 = 4.0;

fn paint(tone: Tone, opacity: f32) -> Paint<'static> {
    let [_, red, green, blue] = colour(tone).to_be_bytes();
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (255.0 * opacity) as u8);
    paint
}

fn through(points: &[(f32, f32)]) -> Option<Path> {
    let mut path = PathBuilder::new();
    points.iter().take(1).for_each(|(x, y)| path.move_to(*x, *y));
    points.iter().skip(1).for_each(|(x, y)| path.line_to(*x, *y));
    path.finish()
}

pub fn png(drawing: &Drawing, pixels_a_point: f32) -> Option<Vec<u8>> {
    let pixels = |points: f32| ((points + 2.0 * BORDER) * pixels_a_point) as u32;
    let mut picture = Pixmap::new(pixels(drawing.width), pixels(drawing.height))?;
    picture.fill(Color::WHITE);
    let place = Transform::from_scale(pixels_a_point, pixels_a_point).pre_translate(BORDER, BORDER);
    drawing.shapes.iter().for_each(|shape| _ = add(&mut picture, shape, place));
    picture.encode_png().ok()
}

/// Nothing is added for a shape of no size.
fn add(picture: &mut Pixmap, shape: &Shape, place: Transform) -> Option<()> {
    match shape {
        Shape::Box { bounds: Bounds { x, y, width, height }, tone, opacity } => {
            picture.fill_rect(Rect::from_xywh(*x, *y, *width, *height)?, &paint(*tone, *opacity), place, None);
        }
        Shape::Area { points, tone, opacity } => {
            picture.fill_path(&through(points)?, &paint(*tone, *opacity), FillRule::Winding, place, None);
        }
        Shape::Line { points, width, dashes, tone } => {
            let stroke = Stroke { width: *width, dash: StrokeDash::new(dashes.clone(), 0.0), ..Stroke::default() };
            picture.stroke_path(&through(points)?, &paint(*tone, 1.0), &stroke, place, None);
        }
        Shape::Text { x, y, text, anchor, angle, is_bold, tone } => {
            let style = if *is_bold { STRONG } else { LABEL };
            let place = place.pre_translate(*x, *y).pre_rotate(*angle).pre_translate(-style.before(*anchor, text), 0.0);
            picture.fill_path(&letters(text, style)?, &paint(*tone, 1.0), FillRule::Winding, place, None);
        }
    }
    Some(())
}

fn letters(text: &str, Style { typeface, size }: Style) -> Option<Path> {
    let mut pen = Pen { path: PathBuilder::new(), left: 0.0, scale: 0.0 };
    for Glyph { font, id, width } in typeface.showable(text).chars().filter_map(|letter| typeface.glyph(letter)) {
        pen.scale = size / f32::from(font.face.units_per_em());
        font.face.outline_glyph(ttf_parser::GlyphId(id), &mut pen);
        pen.left += width * size;
    }
    pen.path.finish()
}

/// Takes a glyph's outline, which is in the font's units and has up as positive.
struct Pen {
    path: PathBuilder,
    left: f32,
    scale: f32,
}

impl Pen {
    fn at(&self, x: f32, y: f32) -> (f32, f32) {
        (self.left + x * self.scale, -y * self.scale)
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.at(x, y);
        self.path.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.at(x, y);
        self.path.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let ((x1, y1), (x, y)) = (self.at(x1, y1), self.at(x, y));
        self.path.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let ((x1, y1), (x2, y2), (x, y)) = (self.at(x1, y1), self.at(x2, y2), self.at(x, y));
        self.path.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
