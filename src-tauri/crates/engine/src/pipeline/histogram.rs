//! The values behind a one-row summary, in bins.

use sage_api::{Bin, Measure, Response};
use sage_plan::algebra::{Named, Output, Plan, Value};
use sage_plan::sql;
use sage_sql::Cancel;

use crate::Study;

const FEWEST_VALUES: u64 = 5;
const MOST_BINS: f64 = 30.0;

/// `None` unless the answer summarises one varied set of values.
pub fn bins(study: &Study, response: &Response, cancel: &Cancel) -> Option<Vec<Bin>> {
    let [row] = response.data.as_deref()? else { return None };
    let (n, low, high) = (Measure::N.count(row), Measure::Min.of(row)?, Measure::Max.of(row)?);
    let values = summarised(response).filter(|_| n >= FEWEST_VALUES && high > low)?;
    let are_whole = [low, high, 2.0 * Measure::Median.of(row)?].iter().all(|value| value.fract() == 0.0);
    let width = Width::suiting(high - low, n as f64, are_whole && high - low > 1.0);
    // The margin keeps a value that is exactly on an edge, such as 0.3, from rounding into the bin below.
    let counting = format!(
        "SELECT CAST(floor(value / {:e} + 1e-9) AS BIGINT) AS bin, count(*) FROM ({values}) AS listed \
         WHERE value IS NOT NULL GROUP BY 1 ORDER BY 1",
        width.edge(1)
    );
    let counted = study.run(&sage_sql::validate(&counting, study.catalog()).ok()?, cancel).ok()?.0;
    let counts: Vec<_> = counted.rows.iter().filter_map(|row| row[0].as_i64().zip(row[1].as_u64())).collect();
    // The one row may be what a ranking left of several groups, whose values are then not these.
    (counts.iter().map(|(_, count)| count).sum::<u64>() == n).then_some(())?;
    let bin = |place| Bin {
        from: width.edge(place),
        to: width.edge(place + 1),
        count: counts.iter().find(|(own, _)| *own == place).map_or(0, |(_, count)| *count),
    };
    Some((counts.first()?.0..=counts.last()?.0).map(bin).collect())
}

/// SQL that lists the summarised values.
fn summarised(response: &Response) -> Option<String> {
    let plan: Plan = serde_json::from_value(response.methodology.as_ref()?.plan.clone()?).ok()?;
    let Output::Summary { value, .. } = &plan.output else { return None };
    if matches!(value, Value::Cases(_)) {
        return None;
    }
    let output = Output::Records(vec![Named { name: "value".to_owned(), label: String::new(), value: value.clone() }]);
    let listing = sql::query(&Plan { output, groups: Vec::new(), having: None, top: None, ..plan });
    Some(listing.trim_end_matches("ORDER BY ALL").to_owned())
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
