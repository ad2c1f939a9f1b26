//! The figures of statistics: forest plots, Kaplan-Meier curves and means over time.

use sage_api::{Curve, CurveStep, Figure, ForestLine, ForestMark, Interval, Measure, Plot, Row, TrendPoint};
use sage_catalog::Catalog;
use sage_plan::algebra::{Group, Purpose};
use sage_plan::english::{Words, capitalised};
use sage_statistics::mean_interval;

use crate::Computed;
use crate::methods::sample;
use crate::rows::{key, label, places_by, rows_by};

const MOST_FOREST_LINES: usize = 60;
pub const MOST_PANELS: usize = 12;
const MOST_TIMES: f64 = 11.0;
/// A visit with under this share of the fullest visit's values would only add noise to a line.
const LEAST_VISIT_SHARE: f64 = 0.1;

/// The names of the series. Arms keep their places in the study, so that each has one colour everywhere.
pub struct Series(pub Vec<String>);

impl Series {
    pub fn new(is_of_arms: bool, catalog: &Catalog) -> Self {
        Self(if is_of_arms { sage_plan::arms(catalog) } else { Vec::new() })
    }

    pub fn of(result: Computed, catalog: &Catalog) -> Self {
        Self::new(matches!(result.across_and_down().0.as_slice(), [only] if only.purpose == Purpose::Arm), catalog)
    }

    pub fn place(&mut self, name: String) -> usize {
        let name = if name.is_empty() { "All subjects".to_owned() } else { name };
        self.0.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.0.push(name);
            self.0.len() - 1
        })
    }

    pub fn place_of(&mut self, result: Computed, row: &Row) -> usize {
        self.place(label(&key(row, &result.across_and_down().0)))
    }
}

fn scaled(interval: sage_statistics::Interval, scale: f64) -> Interval {
    Interval { low: scale * interval.low, high: scale * interval.high }
}

/// What one group had: "12/86" of a count or of events, and the n of a summary.
pub fn compared(row: &Row) -> String {
    match (Measure::N.of(row), Measure::Denominator.of(row)) {
        (Some(n), _) => n.to_string(),
        (_, Some(of)) => format!("{}/{of}", Measure::Subjects.count(row)),
        _ => format!("{}/{}", Measure::Events.count(row), Measure::Subjects.count(row)),
    }
}

/// Means over the visits if there are several, and otherwise the effects in each subgroup or of each outcome.
pub fn usual(result: Computed, catalog: &Catalog) -> Vec<Figure> {
    let trends = trends(result, catalog);
    let has_lines = result.has_subgroups() || result.effect().is_some_and(|own| own.is_ratio());
    if trends.is_empty() && has_lines { Vec::from_iter(forest(result, catalog, compared)) } else { trends }
}

/// Lines are by falling difference, unless they are subgroups or visits with an order of their own.
///
/// `figure` writes what was compared of one group.
pub fn forest(result: Computed, catalog: &Catalog, figure: impl Fn(&Row) -> String) -> Option<Figure> {
    let ((across, down), control, effect) = (result.across_and_down(), result.control()?, result.effect()?);
    let mut series = Series::of(result, catalog);
    let (mut lines, mut tested) = (Vec::new(), Vec::new());
    let subgroup = result.binding.plan.statistics.as_ref()?.subgroup.as_ref();
    let factor: Vec<_> = result.binding.plan.groups.iter().filter(|group| Some(&group.name) != subgroup).collect();
    for (stratum, rows) in rows_by(result.rows(), &down) {
        let Some(against) = rows.iter().find(|row| label(&key(row, &across)) == control) else { continue };
        let mark = |row: &&Row| {
            Measure::CiLow.of(row)?;
            let is_first = !tested.contains(&key(row, &factor));
            tested.push(key(row, &factor));
            Some(ForestMark {
                interaction: Measure::InteractionPValue.of(row).filter(|_| is_first).map(sage_api::numbers::p_value),
                estimate: effect.measure.of(row)?,
                interval: Interval { low: Measure::CiLow.of(row)?, high: Measure::CiHigh.of(row)? },
                series: series.place_of(result, row),
                counts: format!("{} vs {}", figure(row), figure(against)),
                text: result.with_interval_like(row, effect.measure, effect.like),
                opens: result.opens(row),
            })
        };
        let marks: Vec<_> = rows.iter().filter_map(mark).collect();
        let label = if down.is_empty() { "All subjects".to_owned() } else { label(&stratum) };
        lines.extend((!marks.is_empty()).then_some(ForestLine { label, marks }));
    }
    let mut notes = vec![format!(
        "A point to the right of {} means more than on {control}.",
        if effect.is_ratio() { "one" } else { "zero" }
    )];
    if lines.len() > MOST_FOREST_LINES {
        notes.push(format!("Only the table's first {MOST_FOREST_LINES} of {} lines are drawn.", lines.len()));
        lines.truncate(MOST_FOREST_LINES);
    }
    if down.iter().all(|group| group.purpose == Purpose::Frequency) {
        let largest = |line: &ForestLine| line.marks.iter().map(|mark| mark.estimate).fold(f64::MIN, f64::max);
        lines.sort_by(|a, b| largest(b).total_cmp(&largest(a)));
    }
    let unit = result.unit_of(effect).map(|unit| format!(", {unit}")).unwrap_or_default();
    let axis =
        format!("{}{} ({})", effect.title, unit.replace(", points", ", percentage points"), result.interval_name());
    (!lines.is_empty()).then(|| Figure {
        title: format!("{} against {control}", effect.title),
        series: series.0,
        plot: Plot::Forest { axis, lines, is_of_ratios: effect.is_ratio() },
        notes,
    })
}

/// Round times from zero, 1, 2 or 5 of a power of ten apart.
fn round_times(last: f64) -> Vec<f64> {
    let power = 10f64.powf((last.max(1e-3) / MOST_TIMES).log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0].map(|digit| digit * power).into_iter().find(|step| last / step < MOST_TIMES);
    let step = step.unwrap_or(10.0 * power);
    (0..=(last / step) as u32).map(|place| (f64::from(place) * step * 1e6).round() / 1e6).collect()
}

pub fn titled(what: String, stratum: &[Option<String>]) -> String {
    if stratum.is_empty() { what } else { format!("{what}: {}", label(stratum)) }
}

pub fn curves(result: Computed, catalog: &Catalog) -> Vec<Figure> {
    let panel = |(stratum, places): (Vec<_>, Vec<usize>)| {
        let estimates = &result.analysed.curves;
        let last =
            places.iter().filter_map(|place| estimates[*place].steps.last()).map(|step| step.time).reduce(f64::max)?;
        let (times, mut series) = (round_times(last), Series::of(result, catalog));
        let curve = |place: &usize| Curve {
            series: series.place_of(result, &result.rows()[*place]),
            at_risk: times.iter().map(|time| estimates[*place].at_risk(*time)).collect(),
            steps: Vec::from_iter(estimates[*place].steps.iter().map(|step| CurveStep {
                time: step.time,
                percent: 100.0 * step.surviving,
                interval: step.interval.map(|interval| scaled(interval, 100.0)),
                censored: step.censored,
            })),
        };
        let curves = places.iter().map(curve).collect();
        let axis = capitalised(result.binding.unit.as_deref().unwrap_or("time"));
        let what = capitalised(&Words::new(catalog).measured(result.reading));
        Some(Figure {
            title: if result.reading.records.as_ref().is_some_and(|own| own.parameters().len() == 1)
                || result.reading.derives_a_time(catalog)
            {
                titled(what, &stratum)
            } else {
                titled("Kaplan-Meier".to_owned(), &stratum)
            },
            series: series.0,
            plot: Plot::Survival { axis, times, curves, is_cumulative: result.title == sage_plan::standard::ONSET },
            notes: vec![format!(
                "Ticks are censored subjects, and bands are pointwise {}% intervals.",
                result.analysed.level.percent()
            )],
        })
    };
    places_by(result.rows(), &result.across_and_down().1).into_iter().take(MOST_PANELS).filter_map(panel).collect()
}

/// A panel for each test and position of a summary by visit.
pub fn trends(result: Computed, catalog: &Catalog) -> Vec<Figure> {
    let visit = result.across_and_down().1.into_iter().find(|group| group.purpose == Purpose::Visit);
    let interval = |row: &Row| Some(scaled(mean_interval(sample(row)?, result.analysed.level)?, 1.0));
    visit
        .map(|visit| over_visits(result, catalog, (result.rows(), visit), "unadjusted mean", interval))
        .unwrap_or_default()
}

/// The same of any rows that have a mean and an n. `kind` says what kind of mean it is.
pub fn over_visits(
    result: Computed,
    catalog: &Catalog,
    (rows, visit): (&[Row], &Group),
    kind: &str,
    interval: impl Fn(&Row) -> Option<Interval>,
) -> Vec<Figure> {
    let (visit, mut others) = ([visit], result.across_and_down().1);
    others.retain(|group| group.purpose != Purpose::Visit);
    let sage_plan::Measure::Summary { of, .. } = &result.reading.measure else { return Vec::new() };
    let what = of.first().map(|target| Words::new(catalog).target(result.reading, target)).unwrap_or_default();
    let panel = |(stratum, rows): (Vec<_>, Vec<&Row>)| {
        let mut visits: Vec<_> = rows.chunk_by(|a, b| key(a, &visit) == key(b, &visit)).collect();
        let size = |rows: &[&Row]| rows.iter().map(|row| Measure::N.count(row)).sum::<u64>() as f64;
        let (every, fullest) = (visits.len(), visits.iter().map(|rows| size(rows)).fold(0.0, f64::max));
        visits.retain(|rows| size(rows) >= LEAST_VISIT_SHARE * fullest);
        let mut series = Series::of(result, catalog);
        let at_visits = visits.iter().enumerate().flat_map(|(place, rows)| rows.iter().map(move |row| (place, *row)));
        let points = at_visits.filter_map(|(visit, row)| {
            let interval = interval(row);
            let (mean, n) = (Measure::Mean.of(row)?, Measure::N.count(row));
            Some(TrendPoint {
                series: series.place_of(result, row),
                visit,
                n,
                mean,
                interval,
                opens: result.opens(row),
            })
        });
        let points = points.collect();
        let mut notes = vec![format!("Bars are {}% intervals of the {kind}.", result.analysed.level.percent())];
        notes.extend((visits.len() < every).then(|| "Visits with very few results are only in the table.".to_owned()));
        let unit = result.binding.unit.as_ref().map(|unit| format!(" ({unit})")).unwrap_or_default();
        let name = if result.heading.is_empty() {
            capitalised(&Words::new(catalog).measured(result.reading))
        } else {
            result.heading.to_owned()
        };
        let names = visits.iter().map(|rows| label(&key(rows[0], &visit)).trim().to_owned()).collect();
        (visits.len() > 1).then(|| Figure {
            title: titled(name, &stratum),
            series: series.0,
            plot: Plot::Trend {
                axis: format!("{} {what}{unit}", capitalised(kind.trim_start_matches("unadjusted "))),
                visits: names,
                points,
            },
            notes,
        })
    };
    rows_by(rows, &others).into_iter().take(MOST_PANELS).filter_map(panel).collect()
}
