//! Finds the shape of a cut's data, and the repairs that let every dataset be read alike.
//!
//! A survey is derived from its cut and kept beside it, so a better one reaches cuts that were imported earlier.

mod arms;
mod findings;
mod grain;
mod kept;
mod occurrences;
mod periods;
mod results;
mod rows;
mod spelling;
mod units;

use duckdb::Connection;
pub(crate) use kept::{keep, kept_or_made};
use sage_catalog::repair::{Rewrite, Statement};
use sage_catalog::{Catalog, Column, Dataset, Documentation, Kind, Repair};
use serde::{Deserialize, Serialize};

use crate::work::Progress;
use crate::{ImportError, learn};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    /// The study as questions see it.
    pub catalog: Catalog,
    /// What was found and how it is handled, a sentence each.
    pub findings: Vec<String>,
    /// Where datasets contradict each other.
    pub warnings: Vec<String>,
}

/// One dataset under survey.
struct Site<'a> {
    db: &'a Connection,
    /// The subject table is already surveyed, unless it is the dataset.
    study: &'a Catalog,
    dataset: Dataset,
}

type Found<T> = duckdb::Result<T>;
type Rule = fn(&mut Site) -> Found<()>;

/// In order: each sees the dataset as those before it left it.
const RULES: [Rule; 29] = [
    rows::subject_ids,
    arms::demographics_from_dm,
    results::one_row_for_each_result,
    spelling::one_spelling_for_each_value,
    rows::placeholders,
    rows::copies,
    arms::first_dose_from_exposure,
    arms::no_arm_unless_assigned,
    arms::status_by_its_values,
    periods::treatments_from_exposure,
    periods::treatment_from_epoch,
    results::one_code_for_each_test,
    results::bounds,
    results::numbers_from_text,
    results::averages_flagged_as_derived,
    results::worse_of_two_grades,
    results::copied_visits,
    units::one_unit_for_each_test,
    units::one_unit_for_each_column,
    occurrences::findings_about_events,
    rows::record_order,
    rows::partial_dates,
    rows::times_of_day,
    occurrences::every_term,
    occurrences::episodes,
    occurrences::emergent_window,
    occurrences::disposition_stages,
    periods::records_follow_periods,
    grain::of_each_parameter,
];

pub(crate) fn run(db: &Connection, delivered: &Catalog, progress: &mut Progress) -> Result<Survey, ImportError> {
    let surveyed = |db: &Connection, study: &Catalog, dataset: &Dataset| {
        let mut site = Site { db, study, dataset: dataset.clone() };
        if dataset.rows > 0 && dataset.structure() != sage_catalog::Structure::Other {
            RULES.iter().try_for_each(|rule| rule(&mut site))?;
        }
        Ok::<_, duckdb::Error>(site.dataset)
    };
    let mut study = delivered.clone();
    let subject_table = delivered.subject_table().map(|table| &table.name);
    for dataset in study.datasets.iter_mut().filter(|dataset| Some(&dataset.name) == subject_table) {
        *dataset = surveyed(db, delivered, dataset)?;
    }
    let describe = |dataset: &Dataset| (format!("Surveying {}", dataset.name), dataset.rows);
    let datasets = progress.each(db, 0.94..0.97, &study.datasets, describe, |job, dataset| {
        Ok(if Some(&dataset.name) == subject_table { dataset.clone() } else { surveyed(job.db, &study, dataset)? })
    })?;
    let mut catalog = Catalog { datasets, ..study };
    crate::changes::add_helpers(&mut catalog, delivered);
    Ok(Survey { findings: findings::of(&catalog), warnings: findings::contradictions(db, &catalog)?, catalog })
}

fn rewrite(column: &str, sql: String) -> Rewrite {
    Rewrite { column: column.to_owned(), sql, is_new: false }
}

fn addition(column: &str, sql: String) -> Rewrite {
    Rewrite { is_new: true, ..rewrite(column, sql) }
}

fn stating(text: String) -> Vec<Statement> {
    vec![Statement { parameter: None, text }]
}

impl Site<'_> {
    fn is_subject_table(&self) -> bool {
        self.study.subject_table().is_some_and(|table| table.name == self.dataset.name)
    }

    fn source(&self) -> String {
        crate::sql::source(&self.dataset)
    }

    /// Adds columns that only SAGE's own rules read.
    fn add_helpers(&mut self, rewrites: Vec<Rewrite>) {
        self.dataset.shape.repairs.push(Repair { rewrites, ..Repair::default() });
    }

    /// Lists a standard column that a repair is about to add.
    fn expect_column(&mut self, name: &str, label: &str, kind: Kind) {
        let (label, documentation) = (Some(label.to_owned()), Some(Documentation::Standard));
        self.dataset.columns.push(Column { name: name.to_owned(), label, kind, documentation, ..Column::default() });
    }

    /// Makes repairs that change values or rows, and measures the dataset again.
    fn repair(&mut self, repairs: impl IntoIterator<Item = Repair>) -> Found<()> {
        let before = self.dataset.shape.repairs.len();
        let does_something = |repair: &Repair| !repair.rewrites.is_empty() || repair.rows.is_some();
        self.dataset.shape.repairs.extend(repairs.into_iter().filter(does_something));
        if self.dataset.shape.repairs.len() > before {
            let is_subject_table = self.is_subject_table();
            learn::again(self.db, &mut self.dataset, is_subject_table)?;
        }
        Ok(())
    }
}
