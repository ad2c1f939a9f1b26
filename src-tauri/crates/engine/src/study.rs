//! An open data cut, with its reader and the results that it has already given.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use sage_api::{CutStanding, DatasetSummary, NamedCount, Problem, StudySummary};
use sage_catalog::Catalog;
use sage_plan::{Field, Grouping, Plan, Population, Reading, bind, sql};
use sage_reader::Reader;
use sage_sql::{Cancel, Database, RunError, Table, ValidatedSql};
use sage_study::{Cut, CutInfo};

use crate::seal::{self, Seal};

/// The cache keeps results until they hold this many cells in all.
const CACHED_CELLS: usize = 500_000;
const MOST_CACHED: usize = 256;

pub struct Study {
    info: CutInfo,
    pub(crate) seal: Seal,
    /// When it was opened.
    standing: CutStanding,
    /// The study as questions see it, with its repairs made.
    catalog: Arc<Catalog>,
    delivered: Catalog,
    findings: Vec<String>,
    warnings: Vec<String>,
    pub(crate) database: Database,
    reader: OnceLock<Reader>,
    /// Results by their SQL, newest first. A plan always gives the same SQL, and a cut never changes.
    cache: Mutex<VecDeque<(String, Arc<Table>)>>,
    most_cached: usize,
    /// Its differences from other cuts, by their ids.
    pub(crate) compared: Mutex<std::collections::HashMap<String, Arc<sage_api::CutChanges>>>,
}

impl Study {
    pub(crate) fn open(
        cut: Cut,
        seal: Seal,
        standing: CutStanding,
        queries: Option<sage_study::queries::List>,
    ) -> Result<Self, Problem> {
        let mut survey = cut.survey().map_err(seal::storage)?;
        survey.catalog.queries = queries.map(|list| list.in_study(&survey.catalog));
        survey.catalog.datasets.iter_mut().for_each(sage_catalog::Dataset::settle);
        let database = Database::open(&cut.path).map_err(seal::storage)?;
        Ok(Self {
            warnings: [cut.info.warnings.clone(), survey.warnings].concat(),
            info: cut.info,
            seal,
            standing,
            catalog: Arc::new(survey.catalog),
            delivered: cut.catalog,
            findings: survey.findings,
            database,
            reader: OnceLock::new(),
            cache: Mutex::default(),
            compared: Mutex::default(),
            most_cached: if std::env::var_os("SAGE_NO_CACHE").is_some() { 0 } else { MOST_CACHED },
        })
    }

    pub fn info(&self) -> &CutInfo {
        &self.info
    }

    pub(crate) fn cut(&self) -> Cut {
        Cut { info: self.info.clone(), catalog: self.delivered.clone(), path: self.seal.path.clone() }
    }

    /// Every row of a reading's result, however many.
    pub(crate) fn all_rows(&self, reading: &Reading, cancel: &Cancel) -> Result<Vec<sage_api::Row>, Problem> {
        let failed = |cause: &dyn std::fmt::Display| Problem::new(sage_api::ErrorCode::QueryFailed, cause);
        let plan = bind(reading, &self.catalog).map_err(|cause| failed(&cause))?.plan;
        let (sql, mut rows) =
            (sage_sql::validate(&sql::query(&plan), &self.catalog).map_err(|cause| failed(&cause))?, Vec::new());
        let mut take = |names: &[String], cells: Vec<serde_json::Value>| {
            rows.push(names.iter().cloned().zip(cells).collect());
            std::ops::ControlFlow::Continue(())
        };
        self.database.stream(&sql, cancel, &mut take).map_err(|cause| failed(&cause))?;
        Ok(rows)
    }

    /// The ids of the subjects who are behind a reading, in order.
    pub(crate) fn subjects_of(&self, reading: Reading) -> Result<Vec<String>, Problem> {
        let rows = self.all_rows(
            &Reading { measure: sage_plan::Measure::List(sage_plan::Unit::Subjects), ..reading },
            &Cancel::default(),
        )?;
        let mut ids: Vec<_> = rows.iter().filter_map(|row| self.subject_in(row)).collect();
        ids.sort();
        ids.dedup();
        Ok(ids)
    }

    pub(crate) fn subject_in(&self, row: &sage_api::Row) -> Option<String> {
        let id = row.get(&self.catalog.subject_table()?.role(sage_catalog::Role::SubjectId)?.name)?;
        Some(id.as_str().map_or_else(|| id.to_string(), str::to_owned))
    }

    pub(crate) fn check_seal(&self) -> Result<(), Problem> {
        self.seal.check().map_err(|what| seal::refusal(&self.info.study, &self.info.id, &what))
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The datasets as the sponsor delivered them.
    pub fn delivered(&self) -> &Catalog {
        &self.delivered
    }

    /// What the import and the survey found wrong with the data.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What the survey found of their shape.
    pub fn findings(&self) -> &[String] {
        &self.findings
    }

    pub(crate) fn reader(&self) -> &Reader {
        self.reader.get_or_init(|| Reader::new(Arc::clone(&self.catalog)))
    }

    /// Whole, answerable questions that finish what has been typed.
    pub fn completions(&self, typed: &str) -> Vec<String> {
        self.reader().completions(typed)
    }

    /// Runs SQL that a plan made, and says whether the result came from the cache.
    pub(crate) fn run(&self, sql: &ValidatedSql, cancel: &Cancel) -> Result<(Arc<Table>, bool), RunError> {
        let cache = || self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, table)) = cache().iter().find(|(text, _)| text == sql.text()) {
            return Ok((Arc::clone(table), true));
        }
        let table = Arc::new(self.database.run(sql, cancel)?);
        let mut cache = cache();
        cache.push_front((sql.text().to_owned(), Arc::clone(&table)));
        while cache.len() > self.most_cached
            || cache.iter().map(|(_, table)| table.rows.len() * table.columns.len()).sum::<usize>() > CACHED_CELLS
        {
            cache.pop_back();
        }
        Ok((table, false))
    }

    /// The result of a reading, for the engine's own use.
    pub(crate) fn result_of(&self, reading: &Reading, cancel: &Cancel) -> Option<Arc<Table>> {
        self.result_of_plan(&bind(reading, &self.catalog).ok()?.plan, cancel)
    }

    pub(crate) fn result_of_plan(&self, plan: &Plan, cancel: &Cancel) -> Option<Arc<Table>> {
        let sql = sage_sql::validate(&sql::query(plan), &self.catalog).ok()?;
        Some(self.run(&sql, cancel).ok()?.0)
    }

    pub fn summary(&self) -> StudySummary {
        let rows = |reading: Reading| {
            self.result_of(&reading, &Cancel::default()).map(|table| table.rows.clone()).unwrap_or_default()
        };
        let size = |population: Population| {
            let subjects =
                rows(Reading { population: Some(population), ..Reading::default() }).first()?.first()?.as_u64()?;
            Some(NamedCount { name: population.title().to_owned(), subjects })
        };
        let mut populations: Vec<_> = sage_plan::populations(&self.catalog).into_iter().filter_map(size).collect();
        // A subject table that holds only those who were randomised does not say how many were screened.
        if matches!(populations.as_slice(), [screened, intended, ..] if screened.subjects == intended.subjects) {
            populations.remove(0);
        }
        let arms = rows(Reading { groups: vec![Grouping::By(Field::Arm)], ..Reading::default() });
        let arms = arms.iter().filter_map(|row| {
            Some(NamedCount { name: row.first()?.as_str()?.to_owned(), subjects: row.get(1)?.as_u64()? })
        });
        let columns = || self.delivered.datasets.iter().flat_map(|dataset| &dataset.columns);
        let documented = columns().filter(|column| column.documentation.is_some()).count();
        let describe = |dataset: &sage_catalog::Dataset| DatasetSummary {
            name: dataset.name.clone(),
            label: dataset.label.clone(),
            rows: dataset.rows,
            columns: dataset.columns.len() as u64,
        };
        StudySummary {
            name: self.info.study.clone(),
            data_cut: self.info.id.clone(),
            imported_at: self.info.imported_at.clone(),
            standing: self.standing,
            synthetic: self.info.synthetic,
            withheld: self.info.withheld.clone(),
            subjects: self.catalog.subject_table().map_or(0, |table| table.subjects),
            datasets: self.delivered.datasets.iter().map(describe).collect(),
            populations,
            arms: arms.collect(),
            metadata_coverage: (100 * documented / columns().count().max(1)) as u8,
            warnings: self.warnings.clone(),
            findings: self.findings.clone(),
            starter_questions: self.reader().starter_questions(),
        }
    }
}
