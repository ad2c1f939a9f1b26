//! What the fitted models share: their subjects, their terms and their formula.

use std::collections::HashMap;

use sage_api::{Measure, Row};
use sage_plan::algebra::Covariate;
use sage_plan::english::listed;
use sage_plan::sql::{IS_EVENT, covariate_column, stratum_column};
use sage_statistics::{Likelihood, Terms, Unfit};

use super::{Analysed, Stratum, Work};
use crate::rows::{key, label, number, text};

pub fn is_event(row: &Row) -> bool {
    row.get(IS_EVENT) == Some(&true.into())
}

/// A number for each different key, from 0.
pub fn numbered<Key: Eq + std::hash::Hash>(keys: impl IntoIterator<Item = Key>) -> Vec<usize> {
    let mut known = HashMap::new();
    let number = |key| {
        let next = known.len();
        *known.entry(key).or_insert(next)
    };
    keys.into_iter().map(number).collect()
}

/// The subjects of one stratum's compared groups.
pub struct Fitted<'a> {
    pub rows: Vec<&'a Row>,
    /// For each row, its place among the stratum's `comparable`.
    pub groups: Vec<usize>,
    pub control: usize,
}

impl<'a> Fitted<'a> {
    pub fn of(work: &Work<'a>, stratum: &Stratum) -> Option<Self> {
        let control = stratum.comparable.iter().position(|place| Some(*place) == stratum.control)?;
        Some(Self { control, ..Self::among(work, &stratum.comparable) })
    }

    /// The subjects of these rows of the result, the first of which is taken for the control.
    pub fn among(work: &Work<'a>, places: &[usize]) -> Self {
        let members = places.iter().enumerate();
        let (groups, rows) =
            members.flat_map(|(group, place)| work.values[*place].iter().map(move |row| (group, *row))).unzip();
        Self { rows, groups, control: 0 }
    }

    /// For each row, which of the strata that the question names it is in.
    pub fn strata(&self, work: &Work) -> Vec<usize> {
        let names: Vec<_> = (0..work.statistics.strata.len()).map(stratum_column).collect();
        numbered(self.rows.iter().map(|row| Vec::from_iter(names.iter().map(|name| row.get(name)))))
    }

    pub fn terms<'t>(&'t self, covariates: &'t [sage_statistics::Covariate]) -> Terms<'t> {
        Terms { groups: &self.groups, control: self.control, covariates }
    }

    pub fn numbers(&self, name: &str) -> Vec<f64> {
        self.rows.iter().filter_map(|row| number(row, name)).collect()
    }

    pub fn covariates(&self, covariates: &[Covariate]) -> Vec<sage_statistics::Covariate> {
        let column = |(place, covariate): (usize, &Covariate)| {
            let name = covariate_column(place);
            if covariate.is_category {
                sage_statistics::Covariate::Category(self.rows.iter().filter_map(|row| text(row, &name)).collect())
            } else {
                sage_statistics::Covariate::Number(self.numbers(&name))
            }
        };
        covariates.iter().enumerate().map(column).collect()
    }
}

/// "group, baseline (a number) and sex (a factor)".
pub fn terms(covariates: &[Covariate]) -> String {
    let term = |own: &Covariate| format!("{} ({})", own.label, if own.is_category { "a factor" } else { "a number" });
    listed(&["group".to_owned()].into_iter().chain(covariates.iter().map(term)).collect::<Vec<_>>(), "and")
}

/// ", stratified by sex and region".
pub fn stratified(work: &Work) -> String {
    let labels: Vec<_> = work.statistics.strata.iter().map(|own| &own.label).collect();
    if labels.is_empty() { String::new() } else { format!(", stratified by {}", listed(&labels, "and")) }
}

/// In R's notation, over the columns of the SQL for the subjects' values. `crossed` is a group that is in the model
/// with its interaction, and `tail` ends the formula.
pub fn formula(work: &Work, response: &str, crossed: &str, tail: &str) -> String {
    let compared = work.statistics.compared.as_deref().unwrap_or_default();
    let covariates = work
        .statistics
        .covariates()
        .iter()
        .enumerate()
        .map(|(place, own)| (covariate_column(place), if own.is_category { "factor" } else { "" }, &own.label));
    let strata =
        work.statistics.strata.iter().enumerate().map(|(place, own)| (stratum_column(place), "strata", &own.label));
    let columns: Vec<_> = covariates.chain(strata).collect();
    let term = |(name, form, _): &(String, &str, _)| {
        if form.is_empty() { format!(" + {name}") } else { format!(" + {form}({name})") }
    };
    let meanings = columns.iter().map(|(name, _, label)| format!(" {name} is {label}."));
    let reference = work.statistics.control.iter().map(|control| format!(" The reference is {control}."));
    let names = work.plan.groups.iter().map(|group| &group.name);
    let apart: Vec<_> = names.filter(|name| ![compared, crossed].contains(&name.as_str())).collect();
    let apart = (!apart.is_empty()).then(|| format!(" It is fitted apart for each {}.", listed(&apart, "and")));
    let said: String = meanings.chain(reference).chain(apart).collect();
    let crossed = if crossed.is_empty() { String::new() } else { format!(" * factor({crossed})") };
    format!("{response} ~ factor({compared}){crossed}{}{tail}.{said}", columns.iter().map(term).collect::<String>())
}

impl Analysed {
    /// Says why a model gives no number. `within` is the subgroup that it is of, if any.
    pub(super) fn warn_of_unfit(&mut self, within: &str, unfit: Unfit) {
        let why = match unfit {
            Unfit::TooFew => "there are too few events or values for its terms",
            Unfit::Separated => "a covariate or an arm tells the outcome perfectly, so some estimate is infinite",
            Unfit::NotConverged => "it does not converge",
            Unfit::Unwieldy => "it has over 26 visits or 300 terms, or a subject with several values at a visit",
        };
        let within = if within.is_empty() { String::new() } else { format!(" for {within}") };
        self.warn(&format!("The model gives no number{within}: {why}."));
    }

    pub(super) fn set_ratios(
        &mut self,
        work: &Work,
        stratum: &Stratum,
        measure: Measure,
        fit: Result<Likelihood, Unfit>,
    ) {
        let others: Vec<_> =
            work.plan.groups.iter().filter(|own| Some(&own.name) != work.statistics.compared.as_ref()).collect();
        let within = label(&key(&self.rows[stratum.places[0]], &others));
        let Ok(fit) = fit.inspect_err(|unfit| self.warn_of_unfit(&within, *unfit)) else { return };
        stratum.comparable.iter().zip(fit.log_ratios).for_each(|(place, own)| self.set_ratio(*place, measure, own));
        if stratum.pairs().any(|(place, _)| measure.of(&self.rows[place]).is_none()) {
            self.warn("A group has no ratio where none or all of its subjects had the event, or where a covariate follows it.");
        }
    }
}
