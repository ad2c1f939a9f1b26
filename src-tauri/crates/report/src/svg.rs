//! A drawing as SVG.

use html_escape::{encode_double_quoted_attribute as attribute, encode_text as escaped};
use sage_api::{Anchor, Bounds, Drawing, Shape, Spot, Tone};

use crate::palette::colour;
use crate::picture::BORDER;

/// A browser's typeface is wider than the one that the text was measured in.
const TEXT_SHARE: f32 = 0.92;

pub fn write(Drawing { label, width, height, text_size, shapes, spots }: &Drawing) -> String {
    let spot = |Spot { bounds, tip, .. }: &Spot| {
        format!("<rect {} fill=\"transparent\"><title>{}</title></rect>\n", placed(bounds), escaped(tip))
    };
    format!(
        "<svg role=\"img\" aria-label=\"{}\" viewBox=\"0 0 {width} {height}\" font-size=\"{:.1}\">\n{}</svg>",
        attribute(label),
        text_size * TEXT_SHARE,
        shapes.iter().map(shape).chain(spots.iter().map(spot)).collect::<String>()
    )
}

/// A file of its own, with as much room around it as its PNG has.
pub fn standalone(Drawing { width, height, text_size, shapes, .. }: &Drawing) -> String {
    let (width, height) = (width + 2.0 * BORDER, height + 2.0 * BORDER);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}pt\" height=\"{height}pt\" viewBox=\"0 0 {width} {height}\">\
         <g transform=\"translate({BORDER} {BORDER})\" font-family=\"Arial, sans-serif\" font-size=\"{:.1}\">\n{}</g></svg>",
        text_size * TEXT_SHARE,
        shapes.iter().map(shape).collect::<String>()
    )
}

fn placed(Bounds { x, y, width, height }: &Bounds) -> String {
    format!("x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\"")
}

fn shape(shape: &Shape) -> String {
    let css = |tone: &Tone| format!("#{:06x}", colour(*tone));
    let listed = |points: &[(f32, f32)]| points.iter().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect::<String>();
    match shape {
        Shape::Box { bounds, tone, opacity } => {
            format!("<rect {} fill=\"{}\" opacity=\"{opacity}\"/>\n", placed(bounds), css(tone))
        }
        Shape::Area { points, tone, opacity } => {
            format!("<polygon points=\"{}\" fill=\"{}\" opacity=\"{opacity}\"/>\n", listed(points), css(tone))
        }
        Shape::Line { points, width, dashes, tone } => {
            let dashes: Vec<_> = dashes.iter().map(f32::to_string).collect();
            let dashes = if dashes.is_empty() { "none".to_owned() } else { dashes.join(" ") };
            let stroke = format!("stroke=\"{}\" stroke-width=\"{width}\" stroke-dasharray=\"{dashes}\"", css(tone));
            format!("<polyline points=\"{}\" fill=\"none\" {stroke}/>\n", listed(points))
        }
        Shape::Text { x, y, text, anchor, angle, is_bold, tone } => {
            let anchor = match anchor {
                Anchor::Start => "start",
                Anchor::Middle => "middle",
                Anchor::End => "end",
            };
            let place = format!("translate({x:.1} {y:.1}) rotate({angle})");
            let look = format!("fill=\"{}\"{}", css(tone), if *is_bold { " font-weight=\"bold\"" } else { "" });
            format!("<text transform=\"{place}\" text-anchor=\"{anchor}\" {look}>{}</text>\n", escaped(text))
        }
    }
}
