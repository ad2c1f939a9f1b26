//! The values behind a one-row summary, in bins.

use sage_api::{Bin, Histogram, Problem, Response};
use sage_plan::algebra::{Named, Output, Plan, Value};
use sage_plan::sql;

use super::count;
use crate::{Engine, Study};

const FEWEST_VALUES: u64 = 5;
const MOST_BINS: f64 = 30.0;

impl Engine {
    /// `None` unless the stored answer summarises one varied set of values on this data cut.
    pub fn histogram(&self, study: &Study, response_id: &str) -> Result<Option<Histogram>, Problem> {
        let stored = self.store.response(response_id)?.filter(|stored| stored.data_cut == study.info().id);
        let Some((values, n)) = stored.and_then(|stored| summarised(stored.response)) else { return Ok(None) };
        let source = format!("FROM ({values}) AS listed WHERE value IS NOT NULL");

        let spread =
            study.look_up(&format!("SELECT count(*), max(value) - min(value), max(value - floor(value)) {source}"))?;
        let [found, range, fraction] = [0, 1, 2].map(|column| spread.rows[0][column].as_f64().unwrap_or_default());
        // The one row may be what a ranking left of several groups, whose values are then not these.
        if found != n as f64 || n < FEWEST_VALUES || range == 0.0 {
            return Ok(None);
        }
        let width = Width::suiting(range, found, fraction == 0.0);

        // The margin keeps a value that is exactly on an edge, such as 0.3, from rounding into the bin below.
        let counted = study.look_up(&format!(
            "SELECT CAST(floor(value / {:e} + 1e-9) AS BIGINT) AS bin, count(*) {source} GROUP BY 1 ORDER BY 1",
            width.edge(1)
        ))?;
        let counts: Vec<_> = counted.rows.iter().filter_map(|row| Some((row[0].as_i64()?, count(&row[1])))).collect();
        let Some(((first, _), (last, _))) = counts.first().zip(counts.last()) else { return Ok(None) };
        let bin = |place| Bin {
            from: width.edge(place),
            to: width.edge(place + 1),
            count: counts.iter().find(|(own, _)| *own == place).map_or(0, |(_, count)| *count),
        };
        Ok(Some(Histogram { bins: (*first..=*last).map(bin).collect() }))
    }
}

/// SQL that lists the summarised values, and how many of them the answer counted.
fn summarised(response: Response) -> Option<(String, u64)> {
    let [row] = response.data.as_deref()? else { return None };
    let plan: Plan = serde_json::from_value(response.methodology?.plan?).ok()?;
    let Output::Summary { value, .. } = &plan.output else { return None };
    if matches!(value, Value::Cases(_)) {
        return None;
    }
    let output = Output::Records(vec![Named { name: "value".to_owned(), label: String::new(), value: value.clone() }]);
    Some((sql::query(&Plan { output, groups: Vec::new(), having: None, top: None, ..plan }), row.get("n")?.as_u64()?))
}

/// 1, 2, 5 or 10 times a power of ten, kept apart so that edges come out as round decimals.
struct Width {
    step: i64,
    exponent: i32,
}

impl Width {
    fn suiting(range: f64, values: f64, are_whole: bool) -> Self {
        let least = (range / (2.0 * values.sqrt()).min(MOST_BINS)).max(if are_whole { 1.0 } else { 0.0 });
        let exponent = least.log10().floor() as i32;
        let step = [1, 2, 5].into_iter().find(|step| *step as f64 * 10f64.powi(exponent) >= least).unwrap_or(10);
        Self { step, exponent }
    }

    fn edge(&self, place: i64) -> f64 {
        let (steps, scale) = ((place * self.step) as f64, 10f64.powi(self.exponent.abs()));
        if self.exponent < 0 { steps / scale } else { steps * scale }
    }
}
