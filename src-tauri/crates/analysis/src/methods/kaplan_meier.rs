//! Kaplan-Meier curves, their intervals and the log-rank test.

use std::collections::BTreeMap;

use sage_api::numbers::brief;
use sage_api::{DrillPart, Figure, GridCell, Measure, Opens, Row};
use sage_catalog::Catalog;
use sage_plan::algebra::Output;
use sage_plan::sql::{IS_EVENT, VALUE};
use sage_statistics::{Exits, KaplanMeier, log_rank};

use super::{Analysed, Method, Work};
use crate::rows::{NUMBER, count, number};
use crate::sentence::Said;
use crate::tables::{Cells, Lines};
use crate::{Computed, figures};

/// With the numbers at risk at these times.
pub struct Curves<'a>(pub &'a [f64]);

fn exits(values: &[&Row]) -> Vec<Exits> {
    let mut by_time = BTreeMap::new();
    for (time, row) in values.iter().filter_map(|row| Some((number(row, VALUE)?, row))) {
        let exits = by_time.entry(time.to_bits()).or_insert(Exits { time, events: 0, censored: 0 });
        *(if row.get(IS_EVENT) == Some(&true.into()) { &mut exits.events } else { &mut exits.censored }) += 1;
    }
    by_time.into_values().collect()
}

fn asked_time(output: &Output) -> Option<f64> {
    if let Output::Survival { at, .. } = output { *at } else { None }
}

/// A time on the scale of the median, or `unreached`.
fn time(result: Computed, row: &Row, measure: Measure, unreached: &str) -> String {
    let write = |time| result.analysed.precision.like(row, Measure::Median, time);
    measure.of(row).map_or_else(|| unreached.to_owned(), write)
}

/// The interval is of the percent event-free if a time is given, and otherwise of the median.
fn estimates(analysed: &mut Analysed, at: Option<f64>) {
    analysed.add(&[Measure::CiLow, Measure::CiHigh]);
    analysed.describe(
        "Kaplan-Meier estimates, with 95% intervals by Greenwood's formula on the log-log scale. The median is where \
         the curve falls through 50%, or the middle of a stretch on which it rests there. Its interval is Brookmeyer \
         and Crowley's.",
    );
    for place in 0..analysed.rows.len() {
        let (row, curve) = (&analysed.rows[place], &analysed.curves[place]);
        if curve.median() != Measure::Median.of(row) {
            analysed.fault = Some("The curve's median is not the one that the SQL gives.".to_owned());
        }
        if let Some(time) = at {
            let step = curve.at(time).filter(|_| Measure::Percent.of(row).is_some());
            analysed.set_interval(place, step.and_then(|step| step.interval), 100.0);
        } else {
            let (low, high) = curve.median_interval();
            analysed.set(place, Measure::CiLow, low);
            analysed.set(place, Measure::CiHigh, high);
        }
    }
}

fn log_ranks(analysed: &mut Analysed, work: &Work, exits: &[Vec<Exits>]) {
    analysed.add(&[Measure::PValue, Measure::ChiSquare, Measure::Df, Measure::OverallPValue]);
    analysed.describe("P-values are from the unstratified log-rank test, over the whole of follow-up.");
    for stratum in &work.strata {
        for (place, control) in stratum.pairs() {
            analysed.set(place, Measure::PValue, log_rank(&[&exits[place], &exits[control]]).map(|test| test.p_value));
        }
        let all: Vec<_> = stratum.comparable.iter().map(|place| exits[*place].as_slice()).collect();
        analysed.set_overall(stratum, Measure::OverallPValue, log_rank(&all));
    }
}

impl Method for Curves<'_> {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        let exits: Vec<_> = work.values.iter().map(|values| exits(values)).collect();
        analysed.curves = exits.iter().map(|exits| KaplanMeier::new(exits)).collect();
        estimates(analysed, asked_time(&work.plan.output));
        if work.strata.iter().any(|stratum| stratum.comparable.len() > 1) {
            log_ranks(analysed, work, &exits);
        }
        for time in self.0 {
            let name = Measure::AtRisk.at(*time);
            analysed.add(&[&name]);
            for (row, curve) in analysed.rows.iter_mut().zip(&analysed.curves) {
                row.insert(name.clone(), curve.at_risk(*time).into());
            }
        }
    }

    fn must_compare(&self) -> bool {
        false
    }

    fn findings(&self, said: &Said) -> Option<String> {
        let (result, row) = (said.result, said.rows[0]);
        if !result.across_and_down().0.is_empty() {
            return said.overall("Log-rank test", Measure::OverallPValue);
        }
        let (low, high) = match asked_time(&result.binding.plan.output) {
            Some(_) => result.limits(row, Measure::Percent)?,
            None => {
                Measure::CiLow.of(row)?;
                [Measure::CiLow, Measure::CiHigh].map(|limit| time(result, row, limit, "not reached")).into()
            }
        };
        Some(format!("The {} is {low} to {high}.", result.interval_name()))
    }

    fn lines(&self, lines: &mut Lines) {
        let (result, name) = (lines.result, lines.result.interval_name());
        let opened = |measure: Measure, part: Option<DrillPart>| {
            move |result: Computed, row: &Row| {
                let mut opens = result.opens(row).filter(|_| measure.count(row) > 0);
                if let Some(Opens::Subjects(keys)) = &mut opens {
                    keys.insert(NUMBER.to_owned(), serde_json::json!(part));
                }
                GridCell::new(measure.count(row).to_string(), opens)
            }
        };
        lines.cells("Subjects", opened(Measure::Subjects, None));
        lines.cells("Had the event", opened(Measure::Events, Some(DrillPart::Events)));
        lines.cells("Censored", opened(Measure::Censored, Some(DrillPart::Censored)));
        let time = |row: &Row, measure| time(result, row, measure, "NR");
        let unit = result.binding.unit.as_deref().unwrap_or_default().to_lowercase();
        if let Some(at) = asked_time(&result.binding.plan.output) {
            lines.text(&format!("Median, {unit}"), |row| time(row, Measure::Median));
            lines.estimate(&format!("Event-free at {} {unit}, % ({name})", brief(at)), Measure::Percent);
        } else {
            lines.text(&format!("Median, {unit} ({name})"), |row| {
                format!(
                    "{} ({}, {})",
                    time(row, Measure::Median),
                    time(row, Measure::CiLow),
                    time(row, Measure::CiHigh)
                )
            });
        }
        for at in self.0 {
            let text = format!("At risk at {} {unit}", brief(*at));
            lines.text(&text, |row| count(row, &Measure::AtRisk.at(*at)).to_string());
        }
        lines.explain("NR", "not reached");
    }

    fn cells(&self, _: Computed) -> Option<Cells> {
        None
    }

    fn figures(&self, result: Computed, catalog: &Catalog) -> Vec<Figure> {
        figures::curves(result, catalog)
    }

    fn table_leads(&self, _: Computed) -> bool {
        false
    }
}
