//! What the fitted models share: their subjects, their terms and their formula.

use sage_api::Row;
use sage_plan::algebra::Covariate;
use sage_plan::english::listed;
use sage_plan::sql::{VALUE, covariate_column};

use super::{Stratum, Work};
use crate::rows::{number, text};

/// The subjects of one stratum's compared groups.
pub struct Fitted<'a> {
    pub rows: Vec<&'a Row>,
    /// For each row, its place among the stratum's `comparable`.
    pub groups: Vec<usize>,
    pub control: usize,
}

impl<'a> Fitted<'a> {
    pub fn of(work: &Work<'a>, stratum: &Stratum) -> Option<Self> {
        let members = stratum.comparable.iter().enumerate();
        let (groups, rows) =
            members.flat_map(|(group, place)| work.values[*place].iter().map(move |row| (group, *row))).unzip();
        let control = stratum.comparable.iter().position(|place| Some(*place) == stratum.control)?;
        Some(Self { rows, groups, control })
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

/// In R's notation, over the columns of the SQL for the subjects' values.
pub fn formula(work: &Work, covariates: &[Covariate]) -> String {
    let compared = work.statistics.compared.as_deref().unwrap_or_default();
    let columns = || covariates.iter().enumerate().map(|(place, own)| (covariate_column(place), own));
    let terms =
        columns().map(|(name, own)| if own.is_category { format!(" + factor({name})") } else { format!(" + {name}") });
    let meanings = columns().map(|(name, own)| format!(" {name} is {}.", own.label));
    let reference = work.statistics.control.iter().map(|control| format!(" The reference is {control}."));
    let apart: Vec<_> = work.plan.groups.iter().map(|group| &group.name).filter(|name| *name != compared).collect();
    let apart = (!apart.is_empty()).then(|| format!(" It is fitted apart for each {}.", listed(&apart, "and")));
    let said: String = meanings.chain(reference).chain(apart).collect();
    format!("{VALUE} ~ factor({compared}){}.{said}", terms.collect::<String>())
}
