//! A figure as plain shapes. The PDF, the HTML export and the window paint these, and know no rule of drawing.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Grid, Opens};

/// What the window shows of a [`crate::Figure`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct DrawnFigure {
    pub drawing: Drawing,
    /// The same numbers, for whoever cannot see or point at the drawing.
    pub table: Grid,
}

/// In points, from the top left.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Drawing {
    pub label: String,
    pub width: f32,
    pub height: f32,
    /// The size of all its text, which was measured in a narrow typeface.
    pub text_size: f32,
    /// Later ones cover earlier ones.
    pub shapes: Vec<Shape>,
    pub spots: Vec<Spot>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Shape {
    Box {
        bounds: Bounds,
        tone: Tone,
        opacity: f32,
    },
    /// A filled polygon.
    Area {
        points: Vec<(f32, f32)>,
        tone: Tone,
        opacity: f32,
    },
    /// `dashes` gives the lengths of a dash and a gap in turn. A solid line has none.
    Line {
        points: Vec<(f32, f32)>,
        width: f32,
        dashes: Vec<f32>,
        tone: Tone,
    },
    /// `y` is the baseline, and `angle` is in degrees clockwise.
    Text {
        x: f32,
        y: f32,
        text: String,
        anchor: Anchor,
        angle: f32,
        is_bold: bool,
        tone: Tone,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub struct Bounds {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

/// A place to point at.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Spot {
    pub bounds: Bounds,
    /// Its first line names what is there.
    pub tip: String,
    pub opens: Option<Opens>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// What a colour is for. Paper and each of the window's themes have their own for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Ink,
    Soft,
    Rule,
    Accent,
    Caution,
    Alert,
    /// From 0 to 7.
    Series(u8),
}
