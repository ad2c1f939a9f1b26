//! Faults in the data that a reviewer should know of. They give counts and never name a subject.

use std::collections::HashMap;

use duckdb::Connection;
use sage_catalog::values::folded;
use sage_catalog::{Catalog, Column, Dataset, Role};
use unicode_normalization::UnicodeNormalization;

use crate::work::Progress;
use crate::{ImportError, sql};

/// Dates that describe the subject, and so should be the same wherever they are repeated.
const SUBJECT_DATES: [(Role, &[&str]); 3] = [
    (Role::FirstDose, &["TRTSDT", "RFXSTDTC"]),
    (Role::LastDose, &["TRTEDT"]),
    (Role::DeathDate, &["DTHDT", "DTHDTC"]),
];

/// Columns that answers group or filter by, where a second spelling splits a count.
const CODED_ROLES: [Role; 16] = [
    Role::ActualArm,
    Role::PlannedArm,
    Role::Sex,
    Role::Race,
    Role::SafetyFlag,
    Role::IntentToTreatFlag,
    Role::EfficacyFlag,
    Role::DeathFlag,
    Role::Class,
    Role::Severity,
    Role::Serious,
    Role::Causality,
    Role::Outcome,
    Role::Emergent,
    Role::ParameterCode,
    Role::Visit,
];

pub fn run(db: &Connection, catalog: &Catalog, progress: &mut Progress) -> Result<Vec<String>, ImportError> {
    let describe = |dataset: &Dataset| (format!("Checking {}", dataset.name), dataset.rows);
    let found = progress.each(db, 0.92..0.94, &catalog.datasets, describe, |job, dataset| {
        let mut warnings = own_faults(dataset);
        if catalog.subject_table().is_some_and(|table| table.name == dataset.name) {
            refuse_conflicting_subjects(job.db, dataset)?;
        }
        warnings.extend(unknown_subjects(job.db, dataset, catalog)?);
        if let Some(subjects) = catalog.subject_table().filter(|subjects| subjects.name != dataset.name) {
            warnings.extend(disagreeing_dates(job.db, dataset, subjects)?);
        }
        Ok(warnings)
    })?;
    let no_subjects = catalog.subject_table().is_none().then(|| "The study has neither ADSL nor DM.".to_owned());
    Ok(no_subjects.into_iter().chain(found.into_iter().flatten()).collect())
}

fn is_subject_level(dataset: &Dataset) -> bool {
    ["ADSL", "DM"].contains(&dataset.name.as_str())
}

fn own_faults(dataset: &Dataset) -> Vec<String> {
    let (name, rows) = (&dataset.name, dataset.rows);
    if rows == 0 {
        return vec![format!("{name} has no rows.")];
    }
    let mut warnings = Vec::new();
    if is_subject_level(dataset) && dataset.candidates(Role::SubjectId).next().is_none() {
        warnings.push(format!("{name} has no USUBJID column."));
    }
    for role in [Role::SubjectId, Role::ParameterCode, Role::Term, Role::Sequence] {
        let Some(key) = dataset.candidates(role).next() else { continue };
        if key.is_empty() {
            warnings.push(format!("{name}: the key column {} is empty.", key.name));
        } else if key.filled < rows && (role == Role::SubjectId || role == Role::ParameterCode) {
            warnings.push(format!("{name}: {} is empty in {} of {rows} rows.", key.name, rows - key.filled));
        }
    }
    for (role, column) in CODED_ROLES.into_iter().filter_map(|role| Some((role, dataset.role(role)?))) {
        if let Some((first, second)) = two_spellings(column, [Role::ActualArm, Role::PlannedArm].contains(&role)) {
            let column = &column.name;
            warnings
                .push(format!("{name}: {column} holds both \"{first}\" and \"{second}\", which count as different."));
        }
    }
    if let misdated @ 1.. = dataset.misdated_rows {
        warnings.push(format!(
            "{name}: in {misdated} of {rows} rows the date disagrees with the study day, counted from the first dose."
        ));
    }
    warnings
}

/// Two values that differ only in inner spaces, character width or a closing full stop. The survey joins those that
/// differ only in case and outer spaces, and arms that differ in any spaces.
fn two_spellings(column: &Column, is_arm: bool) -> Option<(&str, &str)> {
    let mut seen = HashMap::new();
    let joined = |text| if is_arm { folded(text).replace(' ', "") } else { folded(text) };
    column.texts().find_map(|text| {
        let plain: String = text.trim_end_matches('.').nfkc().filter(|character| !character.is_whitespace()).collect();
        Some((seen.insert(plain.to_lowercase(), text)?, text)).filter(|(first, _)| joined(first) != joined(text))
    })
}

/// An exact copy of a subject's row counts once. Of two rows that differ, nothing says which is right.
fn refuse_conflicting_subjects(db: &Connection, dataset: &Dataset) -> Result<(), ImportError> {
    let Some(subject) = dataset.role(Role::SubjectId).filter(|subject| subject.distinct < subject.filled) else {
        return Ok(());
    };
    let (subject, table) = (sql::name(&subject.name), sql::name(&dataset.relation));
    let conflicts = |columns: &str| {
        let rows = format!("SELECT DISTINCT {columns} FROM {table} WHERE {subject} IS NOT NULL");
        sql::count(db, &format!("SELECT count(*) FROM (SELECT 1 FROM ({rows}) GROUP BY {subject} HAVING count(*) > 1)"))
    };
    let subjects @ 1.. = conflicts("*")? else { return Ok(()) };
    let mut columns = Vec::new();
    for column in dataset.columns.iter().filter(|column| sql::name(&column.name) != subject) {
        columns.extend((conflicts(&format!("{subject}, {}", sql::name(&column.name)))? > 0).then_some(&*column.name));
    }
    Err(ImportError::ConflictingSubjects { dataset: dataset.name.clone(), subjects, columns: columns.join(", ") })
}

/// SDTM is checked against DM where there is one, because ADSL may leave out screen failures.
fn unknown_subjects(db: &Connection, dataset: &Dataset, catalog: &Catalog) -> duckdb::Result<Option<String>> {
    let demographics = catalog.dataset("DM").filter(|_| !dataset.is_adam() || dataset.name == "ADSL");
    let subjects = demographics.or(catalog.subject_table()).filter(|subjects| subjects.name != dataset.name);
    let Some(subjects) = subjects.filter(|_| dataset.subjects > 0) else { return Ok(None) };
    let query = format!(
        "SELECT count(*), coalesce(sum(n), 0)::BIGINT
        FROM (SELECT {} AS subject, count(*) AS n FROM {} GROUP BY 1)
        ANTI JOIN (SELECT {} AS subject FROM {}) USING (subject) WHERE subject IS NOT NULL",
        sql::role_as_text(dataset, Role::SubjectId),
        sql::name(&dataset.relation),
        sql::role_as_text(subjects, Role::SubjectId),
        sql::name(&subjects.relation),
    );
    let (unknown, rows): (u64, u64) = db.query_row(&query, [], |row| row.try_into())?;
    let Dataset { name, subjects: all, rows: all_rows, .. } = dataset;
    Ok((unknown > 0).then(|| {
        format!("{name}: {} lacks {unknown} of its {all} subjects, with {rows} of its {all_rows} rows.", subjects.name)
    }))
}

fn disagreeing_dates(db: &Connection, dataset: &Dataset, subjects: &Dataset) -> duckdb::Result<Vec<String>> {
    let mut warnings = Vec::new();
    for (role, names) in SUBJECT_DATES {
        let own = names.iter().find_map(|name| dataset.column(name).filter(|column| !column.is_empty()));
        let (Some(own), Some(known)) = (own, subjects.role(role)) else { continue };
        let dates = |dataset: &Dataset, date| {
            let (subject, table) = (sql::role_as_text(dataset, Role::SubjectId), sql::name(&dataset.relation));
            format!("(SELECT DISTINCT {subject} AS subject, {} AS date FROM {table})", sql::as_date(date))
        };
        let (left, right) = (dates(dataset, own), dates(subjects, known));
        let query = format!(
            "SELECT count(DISTINCT subject) FROM {left} a JOIN {right} b USING (subject) WHERE a.date <> b.date"
        );
        if let count @ 1.. = sql::count(db, &query)? {
            warnings.push(format!(
                "{}: {} disagrees with {}.{} for {count} of its {} subjects.",
                dataset.name, own.name, subjects.name, known.name, dataset.subjects
            ));
        }
    }
    Ok(warnings)
}
