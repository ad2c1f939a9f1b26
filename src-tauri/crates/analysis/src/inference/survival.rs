//! Kaplan-Meier curves, their intervals and the log-rank test.

use std::collections::BTreeMap;

use sage_api::Row;
use sage_statistics::{Exits, KaplanMeier, log_rank};

use super::{Analysed, Stratum, Values};
use crate::rows::number;

fn exits(values: &[&Row]) -> Vec<Exits> {
    let mut by_time = BTreeMap::new();
    for (time, row) in values.iter().filter_map(|row| Some((number(row, "value")?, row))) {
        let exits = by_time.entry(time.to_bits()).or_insert(Exits { time, events: 0, censored: 0 });
        *(if row.get("is_event") == Some(&true.into()) { &mut exits.events } else { &mut exits.censored }) += 1;
    }
    by_time.into_values().collect()
}

/// The interval is of the percent event-free if a time is given, and otherwise of the median.
pub(super) fn estimates(analysed: &mut Analysed, strata: &[Stratum], values: &Values, at: Option<f64>) {
    analysed.add(&["ci_low", "ci_high"]);
    analysed.methods.push(
        "Kaplan-Meier estimates, with 95% intervals by Greenwood's formula on the log-log scale. The median is where \
         the curve falls through 50%, or the middle of a stretch on which it rests there. Its interval is Brookmeyer \
         and Crowley's."
            .to_owned(),
    );
    let exits: Vec<_> = values.iter().map(|values| exits(values)).collect();
    let curves: Vec<_> = exits.iter().map(|exits| KaplanMeier::new(exits)).collect();
    for (place, curve) in curves.iter().enumerate() {
        if curve.median() != number(&analysed.rows[place], "median") {
            analysed.fault = Some("The curve's median is not the one that the SQL gives.".to_owned());
        }
        match at {
            Some(time) if number(&analysed.rows[place], "percent").is_some() => {
                analysed.set_interval(place, "", curve.at(time).and_then(|step| step.interval), 100.0);
            }
            Some(_) => {}
            None => {
                let (low, high) = curve.median_interval();
                analysed.set(place, "ci_low", low);
                analysed.set(place, "ci_high", high);
            }
        }
    }
    analysed.curves = curves;
    if strata.iter().all(|stratum| stratum.comparable.len() < 2) {
        return;
    }
    analysed.add(&["p_value", "chi_square", "df", "overall_p_value"]);
    analysed.methods.push("P-values are from the unstratified log-rank test, over the whole of follow-up.".to_owned());
    for stratum in strata {
        for (place, control) in stratum.pairs() {
            analysed.set(place, "p_value", log_rank(&[&exits[place], &exits[control]]).map(|test| test.p_value));
        }
        let all: Vec<_> = stratum.comparable.iter().map(|place| exits[*place].as_slice()).collect();
        analysed.set_overall(stratum, "overall_p_value", log_rank(&all));
    }
}

pub(super) fn at_risk(analysed: &mut Analysed, times: &[f64]) {
    for time in times {
        let name = format!("{}{}", super::AT_RISK, crate::numbers::recorded(*time));
        analysed.add(&[&name]);
        for (row, curve) in analysed.rows.iter_mut().zip(&analysed.curves) {
            row.insert(name.clone(), curve.at_risk(*time).into());
        }
    }
}
