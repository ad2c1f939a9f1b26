//! The part of the study that an answer stands on: its datasets and columns, and how well they are documented.

use sage_catalog::{Catalog, Dataset};
use sage_plan::Plan;
use sage_plan::algebra::Footprint;
use sage_sql::ValidatedSql;

#[derive(Debug, Clone, Default)]
pub struct Context {
    /// Each dataset's title, with its name.
    pub sources: Vec<String>,
    pub columns: usize,
    pub undocumented: Vec<String>,
}

impl Context {
    pub fn of_plans<'a>(plans: impl IntoIterator<Item = &'a Plan>, catalog: &Catalog) -> Self {
        let mut footprint = Footprint::default();
        for own in plans.into_iter().map(Plan::footprint) {
            footprint.relations.extend(own.relations);
            footprint.columns.extend(own.columns);
        }
        let mut datasets: Vec<_> =
            catalog.datasets.iter().filter(|dataset| footprint.relations.contains(&dataset.relation)).collect();
        datasets.sort_by_key(|dataset| catalog.subject_table().is_some_and(|table| table.name == dataset.name));
        // The rest are SAGE's own.
        footprint.columns.retain(|name| datasets.iter().any(|dataset| dataset.column(name).is_some()));
        Self::of(&datasets, footprint.columns.iter())
    }

    pub fn of_sql(sql: &ValidatedSql, catalog: &Catalog) -> Self {
        let datasets: Vec<_> = sql.tables().iter().filter_map(|name| catalog.dataset(name)).collect();
        Self::of(&datasets, sql.columns().iter().map(|(_, column)| column))
    }

    fn of<'a>(datasets: &[&Dataset], columns: impl Iterator<Item = &'a String> + Clone) -> Self {
        let is_documented = |name: &String| {
            datasets.iter().filter_map(|dataset| dataset.column(name)).any(|column| column.documentation.is_some())
        };
        let title = |dataset: &&Dataset| {
            dataset.label.as_ref().map_or_else(|| dataset.name.clone(), |label| format!("{label} ({})", dataset.name))
        };
        Self {
            sources: datasets.iter().map(title).collect(),
            columns: columns.clone().count(),
            undocumented: columns.filter(|name| !is_documented(name)).cloned().collect(),
        }
    }
}
