//! The numbers of a figure. A series is an arm, or another group that is compared.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Opens;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Figure {
    pub title: String,
    /// Every series in order, drawn or not, so that each keeps its colour. Marks give their place in this list.
    pub series: Vec<String>,
    pub plot: Plot,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Plot {
    /// Differences from a control about a line at zero, or ratios to it about a line at one.
    Forest {
        axis: String,
        lines: Vec<ForestLine>,
        #[serde(default)]
        is_of_ratios: bool,
    },
    /// One value of each subject against another.
    Scatter { across: String, up: String, points: Vec<ScatterPoint> },
    /// Kaplan-Meier curves, over a table of the numbers at risk at `times`.
    Survival {
        axis: String,
        times: Vec<f64>,
        curves: Vec<Curve>,
        /// Whether they rise from zero, as the percent who have had the event.
        #[serde(default)]
        is_cumulative: bool,
    },
    /// Means at each visit, over a table of their n.
    Trend { axis: String, visits: Vec<String>, points: Vec<TrendPoint> },
    /// Each subject's peaks as multiples of the upper limit of normal, on log scales, cut into four by the limits.
    Liver {
        enzyme_limit: f64,
        bilirubin_limit: f64,
        points: Vec<LiverPoint>,
        /// Whether the enzyme is alkaline phosphatase.
        #[serde(default)]
        is_cholestatic: bool,
    },
    /// One subject's records by study day.
    Timeline { lanes: Vec<Lane> },
    /// One column of a table, by its groups.
    Chart(Chart),
    /// Of equal width, in rising order.
    Histogram { bins: Vec<Bin> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Chart {
    pub form: ChartForm,
    pub axis: ChartAxis,
    pub categories: Vec<String>,
    pub marks: Vec<ChartMark>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChartForm {
    Bars,
    Lines,
    Boxes,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChartAxis {
    Count,
    Percent,
    Value,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ChartMark {
    pub series: usize,
    /// A place in the chart's `categories`.
    pub category: usize,
    pub value: f64,
    /// Of a box: the lowest value, the two quartiles and the highest.
    pub spread: Option<[f64; 4]>,
    /// Values past a box's whiskers, or the end of a bar's open part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<f64>>", optional)]
    pub beyond: Vec<f64>,
    /// Its numbers, written out.
    pub text: String,
    pub opens: Option<Opens>,
}

/// The values from `from` up to, but not including, `to`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Bin {
    pub from: f64,
    pub to: f64,
    pub count: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ForestLine {
    pub label: String,
    pub marks: Vec<ForestMark>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ForestMark {
    pub series: usize,
    pub estimate: f64,
    pub interval: Interval,
    /// The counts that were compared: "22/84 vs 6/86".
    pub counts: String,
    /// The estimate and interval, written out.
    pub text: String,
    pub opens: Option<Opens>,
    /// The p-value of a factor's interaction with treatment, on the first of its lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub interaction: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ScatterPoint {
    pub series: usize,
    pub subject: String,
    pub across: f64,
    pub up: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Curve {
    pub series: usize,
    /// Each time at which a subject had the event or was censored, in order. Before the first, the curve is at 100.
    pub steps: Vec<CurveStep>,
    /// One for each of the plot's `times`.
    pub at_risk: Vec<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct CurveStep {
    pub time: f64,
    /// The percent event-free from this time on.
    pub percent: f64,
    pub interval: Option<Interval>,
    pub censored: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TrendPoint {
    pub series: usize,
    /// A place in the plot's `visits`.
    pub visit: usize,
    pub n: u64,
    pub mean: f64,
    pub interval: Option<Interval>,
    pub opens: Option<Opens>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct LiverPoint {
    pub series: usize,
    pub subject: String,
    /// The higher of ALT and AST.
    pub enzyme: f64,
    pub bilirubin: f64,
    /// Whether bilirubin rose soon after the enzyme.
    #[serde(default)]
    pub is_circled: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Lane {
    /// The heading over this and the neighbouring lanes: "Dosing", "Adverse events" and so on.
    pub section: String,
    pub label: String,
    pub marks: Vec<LaneMark>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum LaneMark {
    /// With no `from` it began before the timeline does, and with no `to` no end was recorded. `text` is a few words.
    Span { from: Option<f64>, to: Option<f64>, text: String, is_alert: bool },
    /// Something that happened on one day.
    Moment { day: f64, text: String, is_alert: bool },
    /// A result, against the limits on its own record.
    Result { day: f64, value: f64, low: Option<f64>, high: Option<f64> },
}
