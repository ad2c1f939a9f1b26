//! Adds a plan's statistics to its result, as columns under the contract's measure names.

mod counts;
mod kept;
pub(crate) mod means;
mod survival;

use sage_api::Row;
use sage_plan::algebra::{Group, Inference, Output, Plan, Statistics};
use sage_statistics::{ChiSquare, Difference, Interval, KaplanMeier};

use crate::rows::{Key, key, number, places_by, text};

pub(crate) const AT_RISK: &str = "at_risk_";
const EXPLORATORY: &str = "P-values are two-sided, exploratory and not adjusted for multiple comparisons.";
const OVERLAP: &str = "The groups share subjects, so no test or difference between them is given.";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Analysed {
    pub rows: Vec<Row>,
    /// The columns that every row gained, in order.
    pub added: Vec<String>,
    /// One for each row of a time-to-event result.
    pub curves: Vec<KaplanMeier>,
    pub methods: Vec<String>,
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

/// The subjects' own values, in the order of the result's rows.
type Values<'a> = Vec<Vec<&'a Row>>;

/// `values` are the rows of [`sage_plan::sql::values`], and `overlap` says that a subject is in two compared groups.
pub fn analyse(plan: &Plan, rows: Vec<Row>, values: &[Row], overlap: bool) -> Analysed {
    let mut analysed = Analysed { rows, ..Analysed::default() };
    let Some(statistics) = &plan.statistics else { return analysed };
    let strata = strata(plan, statistics, &analysed.rows, overlap);
    let values = values_by_row(plan, &analysed.rows, values);
    match (&statistics.inference, &plan.output) {
        (Inference::Interval, Output::Summary { .. }) => means::intervals(&mut analysed),
        (Inference::Interval, _) => counts::intervals(&mut analysed),
        (Inference::RiskDifference, _) => counts::risk_differences(&mut analysed, &strata),
        (Inference::ChiSquare { categories: Some(name) }, _) => {
            counts::distributions(&mut analysed, &strata, statistics, name)
        }
        (Inference::ChiSquare { categories: None }, _) => counts::chi_squares(&mut analysed, &strata),
        (Inference::Incidence { until, .. }, _) => {
            counts::rates(&mut analysed, &strata, if until.is_some() { "subjects" } else { &plan.records_name });
        }
        (Inference::Welch, _) => means::welch(&mut analysed, &strata),
        (Inference::Ancova(covariates), _) => means::ancova(&mut analysed, &strata, &values, covariates),
        (Inference::KaplanMeier(times), output) => {
            let at = if let Output::Survival { at, .. } = output { *at } else { None };
            survival::estimates(&mut analysed, &strata, &values, at);
            survival::at_risk(&mut analysed, times);
        }
    }
    if overlap {
        analysed.warn(OVERLAP);
    } else if let Some(control) = statistics.control.as_ref().filter(|_| !analysed.rows.is_empty())
        && strata.iter().all(|stratum| stratum.control.is_none())
    {
        analysed.warn(&format!("{control} has no results here, so nothing is compared with it."));
    }
    if analysed.rows.iter().any(|row| number(row, "p_value").or(number(row, "overall_p_value")).is_some()) {
        analysed.methods.push(EXPLORATORY.to_owned());
    } else {
        analysed.is_uncompared = !analysed.rows.is_empty()
            && !matches!(
                statistics.inference,
                Inference::Interval | Inference::Incidence { .. } | Inference::KaplanMeier(_)
            );
    }
    analysed.fault = analysed.fault.take().or_else(|| out_of_bounds(&analysed.rows));
    kept::by_statistic(plan, &mut analysed, &strata);
    analysed
}

fn strata(plan: &Plan, statistics: &Statistics, rows: &[Row], overlap: bool) -> Vec<Stratum> {
    let is_crossed =
        |name: &String| matches!(&statistics.inference, Inference::ChiSquare { categories: Some(own) } if own == name);
    let others: Vec<&Group> = plan
        .groups
        .iter()
        .filter(|group| statistics.compared.as_ref() != Some(&group.name) && !is_crossed(&group.name))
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

fn values_by_row<'a>(plan: &Plan, rows: &[Row], values: &'a [Row]) -> Values<'a> {
    let groups: Vec<_> = plan.groups.iter().collect();
    let mut by_key: std::collections::HashMap<_, _> = crate::rows::rows_by(values, &groups).into_iter().collect();
    rows.iter().map(|row| by_key.remove(&key(row, &groups)).unwrap_or_default()).collect()
}

fn out_of_bounds(rows: &[Row]) -> Option<String> {
    for row in rows {
        let of = |name| number(row, name);
        if [of("p_value"), of("overall_p_value")].into_iter().flatten().any(|p| !(0.0..=1.0).contains(&p)) {
            return Some("A p-value lies outside 0 to 1.".to_owned());
        }
        let difference = of("risk_difference").or(of("estimate"));
        if ![of("ci_low"), difference, of("ci_high")].into_iter().flatten().is_sorted_by(|a, b| *a <= b + 1e-9) {
            return Some("An estimate lies outside its own interval.".to_owned());
        }
    }
    None
}

impl Analysed {
    /// Gives every row these columns, empty until they are set.
    fn add(&mut self, names: &[&str]) {
        self.added.extend(names.iter().map(|name| (*name).to_owned()));
        for row in &mut self.rows {
            row.extend(names.iter().map(|name| ((*name).to_owned(), serde_json::Value::Null)));
        }
    }

    fn set(&mut self, place: usize, name: &str, value: Option<f64>) {
        self.rows[place].insert(name.to_owned(), value.into());
    }

    fn set_interval(&mut self, place: usize, prefix: &str, interval: Option<Interval>, scale: f64) {
        self.set(place, &format!("{prefix}ci_low"), interval.map(|interval| scale * interval.low));
        self.set(place, &format!("{prefix}ci_high"), interval.map(|interval| scale * interval.high));
    }

    fn set_difference(&mut self, place: usize, name: &str, difference: Option<Difference>, scale: f64) {
        let Some(difference) = difference else { return };
        self.set(place, name, Some(scale * difference.estimate));
        if self.rows[place].contains_key("se") {
            self.set(place, "se", difference.se);
        }
        self.set_interval(place, "", difference.interval, scale);
        self.set(place, "p_value", difference.p_value);
    }

    /// A test of all of a stratum's groups together stands on each of its rows.
    fn set_overall(&mut self, stratum: &Stratum, name: &str, test: Option<ChiSquare>) {
        for place in &stratum.places {
            self.set(*place, "chi_square", test.map(|test| test.statistic));
            self.rows[*place].insert("df".to_owned(), test.map(|test| test.df).into());
            self.set(*place, name, test.map(|test| test.p_value));
        }
    }

    fn warn(&mut self, warning: &str) {
        if !self.warnings.iter().any(|given| given == warning) {
            self.warnings.push(warning.to_owned());
        }
    }
}

/// The label of a column that statistics add, and whether it is in the unit of the summarised value.
pub fn measure_label(name: &str) -> Option<(String, bool)> {
    if let Some(time) = name.strip_prefix(AT_RISK) {
        return Some((format!("At risk at {time}"), false));
    }
    let (label, has_unit) = match name {
        "risk_difference" => ("Risk difference, points", false),
        "adjusted_mean" => ("Least-squares mean", true),
        "estimate" => ("Difference", true),
        "se" => ("SE", true),
        "ci_low" => ("95% CI, lower", false),
        "ci_high" => ("95% CI, upper", false),
        "p_value" => ("p", false),
        "chi_square" => ("Chi-square, all groups", false),
        "df" => ("Degrees of freedom", false),
        "overall_p_value" => ("p, all groups", false),
        "subject_years" => ("Subject-years", false),
        "rate" => ("Per 100 subject-years", false),
        "rate_ci_low" => ("Rate, 95% CI, lower", false),
        "rate_ci_high" => ("Rate, 95% CI, upper", false),
        _ => return None,
    };
    Some((label.to_owned(), has_unit))
}
