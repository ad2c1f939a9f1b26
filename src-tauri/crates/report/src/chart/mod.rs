//! The chart of an answer that brings no figure of its own.

mod choose;
mod draw;

use sage_api::{Drawing, ExportedTurn};

use crate::table::{measure_named, with_unit};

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
