//! An answer's chart as plain shapes, which the PDF and the HTML both draw.

mod choose;
mod draw;

use sage_api::ExportedTurn;

use crate::table::{measure_named, with_unit};

pub const TEXT_SIZE: f32 = 7.5;

pub type Colour = [u8; 3];

/// In points, from the top left.
pub struct Drawing {
    pub label: String,
    pub width: f32,
    pub height: f32,
    pub shapes: Vec<Shape>,
}

#[derive(Clone)]
pub enum Shape {
    Box {
        x: f32,
        y: f32,
        width: f32,
        height: f32,
        colour: Colour,
    },
    Line {
        points: Vec<(f32, f32)>,
        width: f32,
        colour: Colour,
    },
    /// `y` is the baseline, and `angle` is in degrees clockwise.
    Text {
        x: f32,
        y: f32,
        text: String,
        anchor: Anchor,
        angle: f32,
    },
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// One drawing a panel, or none where no chart suits the result.
pub fn figures(turn: &ExportedTurn) -> Vec<Drawing> {
    let response = &turn.stored.response;
    if let Some(chart) = choose::chart(response, &turn.arms) {
        let panels = chart.panels.iter().filter(|panel| !panel.points.is_empty());
        return panels.map(|panel| draw::panel(&chart, panel)).collect();
    }
    let title =
        with_unit("Distribution of the values", measure_named(response, "mean").and_then(|mean| mean.unit.as_ref()));
    turn.histogram.iter().filter_map(|histogram| draw::histogram(&title, &histogram.bins)).collect()
}
