//! Finds what would give a subject's arm away, and copies everything else into a new database.
//!
//! Dropping a column would leave its values in the file's free blocks, so a blinded cut is a file that never held them.

mod association;
mod signs;

use std::collections::HashMap;
use std::path::Path;

use duckdb::Connection;
use sage_api::Withheld;
use sage_catalog::values::{is_unassigned, mentions};
use sage_catalog::{BLINDED, Catalog, Column, Dataset, Kind, Role, Topic};

use crate::{ImportError, sql};

const FOLLOWS: &str = "Its values follow the arm.";
const NAMES: &str = "Its values name the arms.";

fn arm_columns(catalog: &Catalog) -> impl Iterator<Item = &Column> {
    catalog
        .subject_table()
        .into_iter()
        .flat_map(|table| [Role::ActualArm, Role::PlannedArm].into_iter().filter_map(|role| table.role(role)))
}

fn arms(catalog: &Catalog) -> Vec<String> {
    arm_columns(catalog).flat_map(Column::texts).filter(|arm| !is_unassigned(arm)).map(str::to_owned).collect()
}

/// Whether the sponsor's own arms were left blank, or say that they stand for nothing.
pub fn has_dummy_arms(catalog: &Catalog) -> bool {
    let is_dummy = |arm: &String| {
        mentions(arm, &["dummy", "blinded", "masked", "scrambled"]) && !mentions(arm, &["double", "placebo"])
    };
    let has_column =
        |table: &Dataset| table.candidates(Role::ActualArm).chain(table.candidates(Role::PlannedArm)).next().is_some();
    catalog.subject_table().is_some_and(has_column) && arms(catalog).iter().all(is_dummy)
}

/// The column whose values divide a dataset into parameters or qualifiers.
pub(crate) fn selector(dataset: &Dataset) -> Option<&Column> {
    dataset.column("QNAM").or(dataset.role(Role::ParameterCode))
}

fn is_about(withheld: &Withheld, dataset: &Dataset) -> bool {
    withheld.dataset.eq_ignore_ascii_case(&dataset.name)
}

/// The condition that a row is of no withheld parameter.
pub(crate) fn kept_rows(dataset: &Dataset, withheld: &[Withheld]) -> String {
    let codes = withheld.iter().filter(|own| is_about(own, dataset)).filter_map(|own| own.parameter.as_deref());
    match (selector(dataset), sql::list(codes.map(|code| sql::literal(&code.to_uppercase())))) {
        (Some(selector), codes) if !codes.is_empty() => {
            format!("(upper({}) IN ({codes})) IS NOT TRUE", sql::as_text(selector))
        }
        _ => "TRUE".to_owned(),
    }
}

pub(crate) fn withholds(withheld: &[Withheld], dataset: &Dataset, column: Option<&Column>) -> bool {
    let is_it = |own: &Withheld| {
        own.column.as_deref().map(str::to_uppercase) == column.map(|column| column.name.to_uppercase())
    };
    withheld.iter().any(|own| is_about(own, dataset) && own.parameter.is_none() && is_it(own))
}

struct Finder<'a> {
    db: &'a Connection,
    arms: Vec<String>,
    /// Each subject's arm, by every column that gives one.
    assigned: Vec<HashMap<String, String>>,
}

impl Finder<'_> {
    /// Whether one of these summaries of a subject's rows follows the arm. With `counts_absence`, having no row is a value.
    fn follows(
        &self,
        dataset: &Dataset,
        rows: &str,
        summaries: &[String],
        counts_absence: bool,
    ) -> duckdb::Result<bool> {
        let Some(subject) = dataset.role(Role::SubjectId).filter(|_| !self.assigned.is_empty()) else {
            return Ok(false);
        };
        for summary in summaries {
            let query = format!(
                "SELECT subject, CASE WHEN own IS NULL THEN 0 ELSE dense_rank() OVER (ORDER BY own) END
                 FROM (SELECT upper(trim({})) AS subject, {summary} AS own FROM {} WHERE {rows} GROUP BY 1) WHERE subject IS NOT NULL",
                sql::as_text(subject),
                sql::name(&dataset.relation)
            );
            let places: HashMap<String, u64> = sql::rows(self.db, &query, |row| row.try_into())?.into_iter().collect();
            let by = |arms: &HashMap<String, String>| {
                let values = arms
                    .iter()
                    .filter_map(|(id, arm)| Some((places.get(id).copied().or(counts_absence.then_some(0))?, &**arm)));
                association::follows_the_arm(&values.collect::<Vec<_>>())
            };
            if self.assigned.iter().any(by) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn parameters(&self, dataset: &Dataset) -> duckdb::Result<Vec<Withheld>> {
        let Some(selector) = selector(dataset) else { return Ok(Vec::new()) };
        let label = dataset.column("QLABEL").or(dataset.role(Role::ParameterName)).unwrap_or(selector);
        let (code, table) = (sql::as_text(selector), sql::name(&dataset.relation));
        let query = format!(
            "SELECT {code}, coalesce(min({}), '') FROM {table} WHERE {code} IS NOT NULL GROUP BY 1 ORDER BY 1",
            sql::as_text(label)
        );
        let values = [dataset.column("QVAL"), dataset.role(Role::Value), dataset.role(Role::TextValue)];
        let values: Vec<_> = values.into_iter().flatten().flat_map(summaries).collect();
        let mut found = Vec::new();
        for (parameter, name) in sql::rows(self.db, &query, |row| <(String, String)>::try_from(row))? {
            let why =
                match signs::of_parameter(dataset, &name).or(signs::names_an_arm(&name, &self.arms).then_some(NAMES)) {
                    None => self
                        .follows(dataset, &format!("{code} = {}", sql::literal(&parameter)), &values, true)?
                        .then_some(FOLLOWS),
                    named => named,
                };
            found.extend(why.map(|why| Withheld { parameter: Some(parameter), ..whole(dataset, why) }));
        }
        Ok(found)
    }

    fn column(&self, dataset: &Dataset, column: &Column, rows: &str) -> duckdb::Result<Option<&'static str>> {
        let is_clinical = signs::is_clinical(dataset, column);
        // A comparator may also be taken as a medication, and a subject may report a reaction to placebo.
        let may_name_one = is_clinical && !matches!(dataset.topic(), Topic::Disposition | Topic::Exposure);
        Ok(match signs::of_column(dataset, column) {
            None if !may_name_one && column.texts().any(|value| signs::names_an_arm(value, &self.arms)) => Some(NAMES),
            None if !is_clinical && !column.is_empty() => {
                self.follows(dataset, rows, &summaries(column), false)?.then_some(FOLLOWS)
            }
            named => named,
        })
    }
}

fn summaries(column: &Column) -> Vec<String> {
    let picks: &[&str] = if column.kind == Kind::Number { &["avg", "max"] } else { &["min", "max"] };
    picks.iter().map(|pick| format!("{pick}({})", sql::name(&column.name))).collect()
}

fn whole(dataset: &Dataset, why: &str) -> Withheld {
    Withheld { dataset: dataset.name.clone(), why: why.to_owned(), ..Withheld::default() }
}

/// What a reviewer means by `ADSL.KITNO`, `ADLB:CONC` or `PC`.
fn named(catalog: &Catalog, name: &str) -> Result<Withheld, ImportError> {
    let (dataset, part) = name.trim().split_once(['.', ':']).unwrap_or((name.trim(), ""));
    let found = catalog.dataset(dataset).and_then(|dataset| {
        let all = whole(dataset, "You added it.");
        let is_needed = |column: &Column| dataset.role(Role::SubjectId) == Some(column);
        Some(match dataset.column(part) {
            _ if part.is_empty() => Some(all).filter(|_| catalog.subject_table() != Some(dataset))?,
            Some(column) if name.contains('.') => {
                (!is_needed(column)).then(|| Withheld { column: Some(column.name.clone()), ..all })?
            }
            _ => Withheld {
                parameter: Some(selector(dataset)?.texts().find(|own| own.eq_ignore_ascii_case(part))?.to_owned()),
                ..all
            },
        })
    });
    found.ok_or_else(|| ImportError::CannotWithhold(name.chars().take(80).collect()))
}

/// `earlier` is what the study's last cut withheld, which stays withheld.
pub fn find(
    db: &Connection,
    catalog: &Catalog,
    earlier: &[Withheld],
    added: &[String],
) -> Result<Vec<Withheld>, ImportError> {
    let assigned = |column: &Column| {
        let table = catalog
            .subject_table()
            .map(|table| (sql::role_as_text(table, Role::SubjectId), sql::name(&table.relation)));
        let (subject, table) = table.unwrap_or_default();
        let arm = sql::as_text(column);
        let query = format!(
            "SELECT upper(trim({subject})), {arm} FROM {table} WHERE {subject} IS NOT NULL AND {arm} IS NOT NULL"
        );
        let rows: Vec<(String, String)> = sql::rows(db, &query, |row| row.try_into())?;
        Ok(rows.into_iter().filter(|(_, arm)| !is_unassigned(arm)).collect())
    };
    let mut finder = Finder {
        db,
        arms: arms(catalog),
        assigned: arm_columns(catalog).map(assigned).collect::<duckdb::Result<_>>()?,
    };
    finder.assigned.dedup();
    let mut found = added.iter().map(|name| named(catalog, name)).collect::<Result<Vec<_>, _>>()?;
    found.extend_from_slice(earlier);
    for dataset in &catalog.datasets {
        let is_only_in_some_arms =
            dataset.topic() == Topic::Other && finder.follows(dataset, "TRUE", &["1".to_owned()], true)?;
        if let Some(why) =
            signs::of_dataset(dataset).or(is_only_in_some_arms.then_some("Only some arms have records in it."))
        {
            found.push(whole(dataset, why));
            continue;
        }
        found.extend(finder.parameters(dataset)?);
        let rows = kept_rows(dataset, &found);
        for column in &dataset.columns {
            let why = finder.column(dataset, column, &rows)?;
            found.extend(why.map(|why| Withheld { column: Some(column.name.clone()), ..whole(dataset, why) }));
        }
    }
    found.sort_by_key(Withheld::name);
    found.dedup_by_key(|own| own.name());
    Ok(found)
}

/// A column that the clinical rules need stays, with one word in place of whatever names an arm.
fn masked(catalog: &Catalog, dataset: &Dataset, column: &Column) -> Option<String> {
    let plays = |role| dataset.role(role) == Some(column) && column.kind == Kind::Text;
    let is_arm = catalog.subject_table() == Some(dataset) && (plays(Role::ActualArm) || plays(Role::PlannedArm));
    let name = sql::name(&column.name);
    let is_kept = match dataset.topic() {
        _ if is_arm => sql::is_one_of(column, is_unassigned),
        Topic::Exposure if plays(Role::Term) => "FALSE".to_owned(),
        Topic::Disposition if signs::is_clinical(dataset, column) && column.is_listed() => {
            sql::is_one_of(column, |value| !signs::names_an_arm(value, &arms(catalog)))
        }
        _ => return None,
    };
    Some(format!("CASE WHEN {name} IS NULL OR {is_kept} THEN {name} ELSE {} END AS {name}", sql::literal(BLINDED)))
}

/// Writes all that is not withheld to a database at `path`. `datasets` are those of `catalog` as they were loaded.
pub fn copy(
    db: &Connection,
    catalog: &Catalog,
    datasets: &mut Vec<Dataset>,
    withheld: &[Withheld],
    path: &Path,
) -> duckdb::Result<()> {
    db.execute_batch(&format!(
        "SET preserve_insertion_order = true; ATTACH {} AS blinded",
        sql::literal(&path.to_string_lossy())
    ))?;
    for (dataset, learnt) in datasets.iter_mut().zip(&catalog.datasets) {
        let value = |column: &Column| match withholds(withheld, learnt, Some(column)) {
            true => masked(catalog, learnt, column),
            false => Some(sql::name(&column.name)),
        };
        let values: Vec<_> = learnt.columns.iter().map(value).collect();
        let mut kept = values.iter();
        dataset.columns.retain(|_| kept.next().is_some_and(Option::is_some) && !withholds(withheld, learnt, None));
        dataset.keys.retain(|key| learnt.column(key).is_some_and(|column| value(column).is_some()));
        if !dataset.columns.is_empty() {
            let (table, values) = (sql::name(&dataset.relation), sql::list(values.into_iter().flatten()));
            db.execute_batch(&format!(
                "CREATE TABLE blinded.{table} AS SELECT {values} FROM {table} WHERE {}",
                kept_rows(learnt, withheld)
            ))?;
            dataset.rows = sql::count(db, &format!("SELECT count(*) FROM blinded.{table}"))?;
        }
    }
    datasets.retain(|dataset| !dataset.columns.is_empty());
    db.execute_batch("DETACH blinded")
}

/// The sponsor's code lists name the arms too.
pub fn clear_code_lists(datasets: &mut [Dataset], withheld: &[Withheld]) {
    for dataset in datasets {
        let own: Vec<_> = withheld.iter().filter(|own| is_about(own, dataset)).collect();
        for column in &mut dataset.columns {
            let is_masked = own.iter().any(|own| own.column.as_ref() == Some(&column.name));
            column
                .code_list
                .retain(|code| !is_masked && own.iter().all(|own| own.parameter.as_ref() != Some(&code.code)));
        }
    }
}
