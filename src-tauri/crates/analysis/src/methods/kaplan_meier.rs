//! Kaplan-Meier curves, their intervals and the log-rank test.

use sage_api::numbers::{brief, percent};
use sage_api::{DrillPart, Figure, GridCell, Measure, Opens, Row};
use sage_catalog::Catalog;
use sage_plan::Statistic;
use sage_plan::algebra::Output;
use sage_plan::sql::VALUE;
use sage_statistics::{Exits, KaplanMeier, stratified_log_rank};

use super::model::{self, Fitted, is_event};
use super::{Analysed, Method, Work};
use crate::rows::{NUMBER, count, number};
use crate::sentence::Said;
use crate::tables::{Cells, Lines};
use crate::{Computed, figures};

/// With the numbers at risk at these times.
pub struct Curves<'a>(pub &'a [f64]);

fn exit(row: &Row, is_reversed: bool) -> Option<Exits> {
    let falls = is_event(row) != is_reversed;
    Some(Exits { time: number(row, VALUE)?, events: falls.into(), censored: (!falls).into() })
}

/// The column, the name and the share of each quantile that is asked for besides the median.
fn quantiles(result: &sage_plan::Plan) -> Vec<(String, String, f64)> {
    let each = |statistic: &Statistic| match statistic.percent() {
        Some(percent) => vec![(Measure::Percentile.at(percent), statistic.title(), percent / 100.0)],
        None => [(Measure::Q1, "First quartile", 0.25), (Measure::Q3, "Third quartile", 0.75)]
            .map(|(measure, title, share)| (measure.name().to_owned(), title.to_owned(), share))
            .into(),
    };
    result.statistics.iter().flat_map(|own| &own.showing).flat_map(each).collect()
}

fn asked_time(output: &Output) -> Option<f64> {
    if let Output::Survival { at, .. } = output { *at } else { None }
}

/// The interval is of the percent event-free if a time is given, and otherwise of the median.
fn intervals(analysed: &mut Analysed, at: Option<f64>) {
    analysed.add(&[Measure::CiLow, Measure::CiHigh]);
    for place in 0..analysed.rows.len() {
        let (row, curve) = (&analysed.rows[place], &analysed.curves[place]);
        if let Some(time) = at {
            let step = curve.at(time).filter(|_| Measure::Percent.of(row).is_some());
            analysed.set_interval(place, step.and_then(|step| step.interval), 100.0);
        } else {
            let (low, high) = curve.quantile_interval(0.5);
            analysed.set(place, Measure::CiLow, low);
            analysed.set(place, Measure::CiHigh, high);
        }
    }
}

pub fn log_ranks(analysed: &mut Analysed, work: &Work) {
    analysed.add(&[Measure::PValue, Measure::ChiSquare, Measure::Df, Measure::OverallPValue]);
    let (stratified, plain) =
        (model::stratified(work), if work.statistics.strata.is_empty() { "unstratified " } else { "" });
    analysed.describe(format!("P-values are from the {plain}log-rank test{stratified}, over the whole of follow-up."));
    let test = |places: &[usize]| {
        let (fitted, mut strata) = (Fitted::among(work, places), Vec::new());
        for ((row, group), stratum) in fitted.rows.iter().zip(&fitted.groups).zip(fitted.strata(work)) {
            strata.resize(strata.len().max(stratum + 1), vec![Vec::new(); places.len()]);
            strata[stratum][*group].extend(exit(row, false));
        }
        stratified_log_rank(&strata)
    };
    for stratum in &work.strata {
        for (place, control) in stratum.pairs() {
            analysed.set(place, Measure::PValue, test(&[place, control]).map(|test| test.p_value));
        }
        analysed.set_overall(stratum, Measure::OverallPValue, test(&stratum.comparable));
    }
}

impl Curves<'_> {
    /// Each row's curve, with the quantiles and the numbers at risk that are asked for.
    pub fn estimate(&self, analysed: &mut Analysed, work: &Work) {
        let is_reversed = matches!(work.plan.output, Output::Survival { is_reversed: true, .. });
        let curve = |rows: &Vec<&Row>| {
            KaplanMeier::new(&Vec::from_iter(rows.iter().filter_map(|row| exit(row, is_reversed))), work.level)
        };
        analysed.curves = work.values.iter().map(curve).collect();
        analysed.describe(
            "Kaplan-Meier estimates, with <level> intervals by Greenwood's formula on the log-log scale. The median is where \
             the curve falls through 50%, or the middle of a stretch on which it rests there. Its interval is Brookmeyer \
             and Crowley's.",
        );
        if is_reversed {
            analysed
                .describe("The curve is of follow-up: it falls at a censored time, and an event is what censors it.");
        }
        if analysed.rows.iter().zip(&analysed.curves).any(|(row, curve)| curve.quantile(0.5) != Measure::Median.of(row))
        {
            analysed.fault = Some("The curve's median is not the one that the SQL gives.".to_owned());
        }
        let mut add = |name: String, figure: &dyn Fn(&KaplanMeier) -> serde_json::Value| {
            analysed.add(&[&name]);
            analysed
                .rows
                .iter_mut()
                .zip(&analysed.curves)
                .for_each(|(row, curve)| _ = row.insert(name.clone(), figure(curve)));
        };
        quantiles(work.plan).into_iter().for_each(|(name, _, share)| add(name, &|curve| curve.quantile(share).into()));
        self.0.iter().for_each(|time| add(Measure::AtRisk.at(*time), &|curve| curve.at_risk(*time).into()));
    }
}

impl<'a> Computed<'a> {
    fn curve_of(&self, row: &Row) -> Option<&'a KaplanMeier> {
        self.analysed.curves.get(self.rows().iter().position(|own| std::ptr::eq(own, row))?)
    }

    /// A time on the scale of the median, or `unreached`.
    fn time(&self, row: &Row, time: Option<f64>, unreached: &str) -> String {
        time.map_or_else(|| unreached.to_owned(), |time| self.analysed.precision.like(row, Measure::Median, time))
    }
}

impl Method for Curves<'_> {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        self.estimate(analysed, work);
        intervals(analysed, asked_time(&work.plan.output));
        let is_follow_up = matches!(work.plan.output, Output::Survival { is_reversed: true, .. });
        if !is_follow_up && work.strata.iter().any(|stratum| stratum.comparable.len() > 1) {
            log_ranks(analysed, work);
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
                [Measure::CiLow, Measure::CiHigh].map(|limit| result.time(row, limit.of(row), "not reached")).into()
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
        let unit = result.binding.unit.as_deref().unwrap_or_default().to_lowercase();
        let others = quantiles(&result.binding.plan).into_iter().map(|(_, title, share)| (title, share));
        for (title, share) in [("Median".to_owned(), 0.5)].into_iter().chain(others) {
            lines.text(&format!("{title}, {unit} ({name})"), |row| {
                let Some(curve) = result.curve_of(row) else { return String::new() };
                let (low, high) = curve.quantile_interval(share);
                let [time, low, high] = [curve.quantile(share), low, high].map(|time| result.time(row, time, "NR"));
                format!("{time} ({low}, {high})")
            });
        }
        if let Some(at) = asked_time(&result.binding.plan.output) {
            lines.text(&format!("Event-free at {} {unit}, % ({name})", brief(at)), |row| {
                let interval = result
                    .curve_of(row)
                    .and_then(|curve| curve.at(at)?.interval)
                    .filter(|_| Measure::Percent.of(row).is_some());
                let limits =
                    interval.map(|own| format!(" ({}, {})", percent(100.0 * own.low), percent(100.0 * own.high)));
                result.write(row, Measure::Percent) + &limits.unwrap_or_default()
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
