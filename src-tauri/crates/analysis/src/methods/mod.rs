//! The statistical methods. Each adds its columns to a plan's result, and says how they are told and set out.

mod ancova;
mod chi_square;
mod correlation;
mod cox;
mod geometric;
mod incidence;
mod interval;
mod kaplan_meier;
mod kept;
mod logistic;
mod mantel_haenszel;
mod mmrm;
mod model;
mod ratios;
mod risk_difference;
mod subgroups;
mod trend;
mod welch;
mod wilcoxon;

use std::collections::BTreeMap;

use sage_api::{Figure, Measure, Precision, Row};
use sage_catalog::Catalog;
use sage_plan::algebra::{Group, Inference, Plan, Statistics};
use sage_statistics::{ChiSquare, Difference, Interval, KaplanMeier, Level, Proportion, Sample};

use crate::rows::{Key, key, places_by, text};
use crate::sentence::Said;
use crate::tables::{Cells, Lines};
use crate::{Computed, figures};

pub(crate) fn of(inference: &Inference) -> Box<dyn Method + '_> {
    match inference {
        Inference::Interval => Box::new(interval::OwnInterval),
        Inference::RiskDifference => Box::new(risk_difference::RiskDifference),
        Inference::ChiSquare { categories: None } => Box::new(chi_square::OfOutcome),
        Inference::ChiSquare { categories: Some(name) } => Box::new(chi_square::OfCategories(name)),
        Inference::Welch => Box::new(welch::Welch),
        Inference::Ancova(covariates) => Box::new(ancova::Ancova(covariates)),
        Inference::Incidence { until, .. } => Box::new(incidence::Incidence { counts_subjects: until.is_some() }),
        Inference::KaplanMeier(times) => Box::new(kaplan_meier::Curves(times)),
        Inference::Cox(times) => Box::new(cox::Cox(kaplan_meier::Curves(times))),
        Inference::RiskRatio => Box::new(ratios::Ratio::OfRisks),
        Inference::OddsRatio => Box::new(ratios::Ratio::OfOdds),
        Inference::Logistic => Box::new(logistic::Logistic),
        Inference::MantelHaenszel { categories } => Box::new(mantel_haenszel::MantelHaenszel(categories.as_deref())),
        Inference::Trend(scores) => Box::new(trend::Trend(scores)),
        Inference::Mmrm { every_visit, at } => Box::new(mmrm::Mmrm { every_visit, at: at.as_deref() }),
        Inference::Wilcoxon => Box::new(wilcoxon::Wilcoxon),
        Inference::Geometric => Box::new(geometric::Geometric),
        Inference::Correlation { is_of_ranks } => Box::new(correlation::Correlation { is_of_ranks: *is_of_ranks }),
    }
}

pub(crate) trait Method {
    fn compute(&self, analysed: &mut Analysed, work: &Work);

    /// What it gives for each group against the control.
    fn effect(&self) -> Option<Effect> {
        None
    }

    /// Whether it has failed if it gives no p-value.
    fn must_compare(&self) -> bool {
        true
    }

    /// A group that its test runs across, and that so makes no strata.
    fn crossed(&self) -> Option<&str> {
        None
    }

    /// Whether its `p_value` is of all the groups together.
    fn is_of_all_groups(&self) -> bool {
        self.crossed().is_some()
    }

    /// What it found in a result of one stratum.
    fn findings(&self, said: &Said) -> Option<String> {
        said.effects()
    }

    /// A stratum's lines, above its comparisons.
    fn lines(&self, lines: &mut Lines) {
        lines.usual();
    }

    /// What each group shows where a stratum is one line. With nothing, each stratum has all of its lines.
    fn cells(&self, result: Computed) -> Option<Cells> {
        Some(Cells::usual(result))
    }

    fn figures(&self, result: Computed, catalog: &Catalog) -> Vec<Figure> {
        figures::usual(result, catalog)
    }

    fn table_leads(&self, result: Computed) -> bool {
        result.across_and_down().1.is_empty()
    }
}

/// How a group stands against the control.
#[derive(Clone, Copy)]
pub(crate) struct Effect {
    pub measure: Measure,
    /// The measure that it is rounded like.
    pub like: Measure,
    pub title: &'static str,
    /// How a sentence leads up to it.
    pub lead: &'static str,
    /// With none, it is in the unit of the summarised value.
    pub unit: Option<&'static str>,
}

impl Effect {
    const fn ratio(measure: Measure, title: &'static str) -> Self {
        Self { measure, like: measure, title, lead: title, unit: None }
    }

    pub fn is_ratio(self) -> bool {
        self.like.scale() == sage_api::Scale::Ratio
    }
}

/// What a method works from, besides the rows.
pub(crate) struct Work<'a> {
    plan: &'a Plan,
    statistics: &'a Statistics,
    strata: Vec<Stratum>,
    /// The subjects' own values, in the order of the result's rows.
    values: Vec<Vec<&'a Row>>,
    /// The same with those that belong to no row.
    every_value: &'a [Row],
    level: Level,
}

impl Work<'_> {
    /// Each compared row of every stratum, with its control's.
    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.strata.iter().flat_map(Stratum::pairs)
    }
}

fn proportion(row: &Row) -> Proportion {
    Proportion { hits: Measure::Subjects.count(row), of: Measure::Denominator.count(row) }
}

/// None where a subject has several values.
pub(crate) fn sample(row: &Row) -> Option<Sample> {
    let n = Measure::N.count(row);
    (n == Measure::Subjects.count(row)).then_some(Sample { n, mean: Measure::Mean.of(row)?, sd: Measure::Sd.of(row) })
}

const REPEATS: &str = "Where subjects contribute more than one value, no interval or test is given, because the values \
                       are not independent. Name one visit, or take one value a subject.";
const EXPLORATORY: &str = "P-values are two-sided, exploratory and not adjusted for multiple comparisons.";
const OVERLAP: &str = "The groups share subjects, so no test or difference between them is given.";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Analysed {
    pub rows: Vec<Row>,
    /// The columns that every row gained, in order.
    pub added: Vec<String>,
    /// One for each row of a time-to-event result.
    pub curves: Vec<KaplanMeier>,
    /// What only a figure shows: a model's estimates at every visit, or the subjects' own values.
    pub(crate) drawn: Vec<Row>,
    /// For each row that has them, its effect and standard error, on the scale on which it was tested.
    effects: BTreeMap<usize, (f64, f64)>,
    pub(crate) level: Level,
    pub precision: Precision,
    pub methods: Vec<String>,
    /// The formula of a fitted model.
    pub model: Option<String>,
    pub warnings: Vec<String>,
    /// Whether a comparison was asked for, and none could be made.
    pub is_uncompared: bool,
    /// Where the statistics contradict themselves or the SQL's own figures.
    pub fault: Option<String>,
}

/// The rows of one stratum, whose groups are compared with each other.
struct Stratum {
    places: Vec<usize>,
    control: Option<usize>,
    /// Those that may be tested together: none where the groups overlap, and never a missing group.
    comparable: Vec<usize>,
}

impl Stratum {
    /// Each other row, with the control's.
    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let others = self.comparable.iter().filter(|place| Some(**place) != self.control);
        others.filter_map(|place| Some((*place, self.control?)))
    }
}

/// `values` are the rows of [`sage_plan::sql::values`], and `overlap` says that a subject is in two compared groups.
pub fn analyse(plan: &Plan, rows: Vec<Row>, values: &[Row], overlap: bool) -> Analysed {
    let mut analysed = Analysed { precision: Precision::of(&rows), rows, ..Analysed::default() };
    if analysed
        .rows
        .iter()
        .any(|row| row.get(Measure::GeometricMean.name()).is_some_and(|own| own.is_null()) && Measure::N.count(row) > 0)
    {
        analysed.warn("Values of zero or less have no geometric mean.");
    }
    let Some(statistics) = &plan.statistics else { return analysed };
    let method = of(&statistics.inference);
    let strata = strata(plan, statistics, method.crossed(), &analysed.rows, overlap);
    analysed.level = statistics.level.and_then(Level::new).unwrap_or_default();
    let by_row = values_by_row(plan, &analysed.rows, values);
    let work = Work { plan, statistics, strata, values: by_row, every_value: values, level: analysed.level };
    method.compute(&mut analysed, &work);
    subgroups::test_interactions(&mut analysed, &work);
    if overlap {
        analysed.warn(OVERLAP);
    } else if let Some(control) = statistics.control.as_ref().filter(|_| !analysed.rows.is_empty())
        && work.strata.iter().all(|stratum| stratum.control.is_none())
    {
        analysed.warn(&format!("{control} has no results here, so nothing is compared with it."));
    }
    if analysed.rows.iter().any(|row| Measure::PValue.of(row).or(Measure::OverallPValue.of(row)).is_some()) {
        analysed.methods.push(EXPLORATORY.to_owned());
    } else {
        analysed.is_uncompared = !analysed.rows.is_empty() && method.must_compare();
    }
    analysed.fault = analysed.fault.take().or_else(|| out_of_bounds(&analysed.rows, method.effect()));
    kept::by_statistic(plan, &mut analysed, &work.strata);
    analysed
}

fn strata(plan: &Plan, statistics: &Statistics, crossed: Option<&str>, rows: &[Row], overlap: bool) -> Vec<Stratum> {
    let others: Vec<&Group> = plan
        .groups
        .iter()
        .filter(|group| statistics.compared.as_ref() != Some(&group.name) && crossed != Some(&group.name))
        .collect();
    let group_of = |place: usize| text(&rows[place], statistics.compared.as_ref()?);
    let stratum = |(_, places): (Key, Vec<usize>)| {
        let comparable: Vec<_> =
            places.iter().copied().filter(|place| !overlap && group_of(*place).is_some()).collect();
        let control = comparable.iter().copied().find(|place| group_of(*place) == statistics.control);
        Stratum { places, control, comparable }
    };
    places_by(rows, &others).into_iter().map(stratum).collect()
}

fn values_by_row<'a>(plan: &Plan, rows: &[Row], values: &'a [Row]) -> Vec<Vec<&'a Row>> {
    let groups: Vec<_> = plan.groups.iter().collect();
    let mut by_key: std::collections::HashMap<_, _> = crate::rows::rows_by(values, &groups).into_iter().collect();
    rows.iter().map(|row| by_key.remove(&key(row, &groups)).unwrap_or_default()).collect()
}

fn out_of_bounds(rows: &[Row], effect: Option<Effect>) -> Option<String> {
    for row in rows {
        let p_values = [Measure::PValue, Measure::OverallPValue].map(|own| own.of(row));
        if p_values.into_iter().flatten().any(|p| !(0.0..=1.0).contains(&p)) {
            return Some("A p-value lies outside 0 to 1.".to_owned());
        }
        let rising = [Measure::CiLow.of(row), effect.and_then(|own| own.measure.of(row)), Measure::CiHigh.of(row)];
        if !rising.into_iter().flatten().is_sorted_by(|a, b| *a <= b + 1e-9) {
            return Some("An estimate lies outside its own interval.".to_owned());
        }
    }
    None
}

impl Analysed {
    /// Gives every row these columns, empty until they are set.
    fn add(&mut self, names: &[impl AsRef<str>]) {
        for name in names.iter().map(AsRef::as_ref) {
            self.added.extend((!self.added.iter().any(|own| own == name)).then(|| name.to_owned()));
            self.rows.iter_mut().for_each(|row| _ = row.insert(name.to_owned(), serde_json::Value::Null));
        }
    }

    fn set(&mut self, place: usize, measure: Measure, value: Option<f64>) {
        self.rows[place].insert(measure.name().to_owned(), value.into());
    }

    fn set_interval(&mut self, place: usize, interval: Option<Interval>, scale: f64) {
        self.set(place, Measure::CiLow, interval.map(|interval| scale * interval.low));
        self.set(place, Measure::CiHigh, interval.map(|interval| scale * interval.high));
    }

    fn set_difference(&mut self, place: usize, measure: Measure, difference: Option<Difference>, scale: f64) {
        let Some(difference) = difference else { return };
        self.set(place, measure, Some(scale * difference.estimate));
        if self.rows[place].contains_key(Measure::Se.name()) {
            self.set(place, Measure::Se, difference.se);
        }
        self.set_interval(place, difference.interval, scale);
        self.set(place, Measure::PValue, difference.p_value);
        self.effects.extend(difference.se.map(|se| (place, (difference.estimate, se))));
    }

    fn set_ratio(&mut self, place: usize, measure: Measure, log_ratio: Option<Difference>) {
        let Some(log) = log_ratio else { return };
        let interval = log.interval.map(|own| Interval { low: own.low.exp(), high: own.high.exp() });
        self.set_difference(
            place,
            measure,
            Some(Difference { estimate: log.estimate.exp(), interval, se: None, ..log }),
            1.0,
        );
        self.effects.extend(log.se.map(|se| (place, (log.estimate, se))));
    }

    /// A test of all of a stratum's groups together stands on each of its rows.
    fn set_overall(&mut self, stratum: &Stratum, p_value: Measure, test: Option<ChiSquare>) {
        for place in &stratum.places {
            self.set(*place, Measure::ChiSquare, test.map(|test| test.statistic));
            self.rows[*place].insert(Measure::Df.name().to_owned(), test.map(|test| test.df).into());
            self.set(*place, p_value, test.map(|test| test.p_value));
        }
    }

    /// `<level>` stands for that of the intervals.
    fn describe(&mut self, method: impl Into<String>) {
        self.methods.push(method.into().replace("<level>", &format!("{}%", self.level.percent())));
    }

    fn warn(&mut self, warning: &str) {
        if !self.warnings.iter().any(|given| given == warning) {
            self.warnings.push(warning.to_owned());
        }
    }

    fn warn_of_repeats(&mut self) {
        if self.rows.iter().any(|row| Measure::N.count(row) > Measure::Subjects.count(row)) {
            self.warn(REPEATS);
        }
    }
}
