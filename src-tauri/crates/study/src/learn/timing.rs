//! A dataset's visits, and whether its dates can be trusted.

use duckdb::Connection;
use sage_catalog::{Column, Dataset, Kind, Role, Visit};

use crate::sql;

struct Placed {
    visit: Visit,
    number: Option<f64>,
    /// The mean study day, else the mean date.
    time: Option<f64>,
}

/// In the order of their numbers. One with no number goes first if it precedes all that have one, and else last.
pub fn visits(db: &Connection, dataset: &Dataset) -> duckdb::Result<Vec<Visit>> {
    let Some(visit) = dataset.role(Role::Visit).map(sql::as_text) else { return Ok(Vec::new()) };
    let number = |role| dataset.role(role).map(|column| format!("try_cast({} AS DOUBLE)", sql::name(&column.name)));
    let date = || dataset.role(Role::StartDate).map(|column| format!("epoch({})", sql::as_date(column)));
    let query = format!(
        "SELECT {visit}, count(*), count({derivation}), min({order}), avg({time})
        FROM {table} WHERE {visit} IS NOT NULL GROUP BY 1 ORDER BY 1",
        derivation = sql::role(dataset, Role::Derivation),
        order = number(Role::VisitOrder).unwrap_or("NULL::DOUBLE".into()),
        time = number(Role::StartDay).or_else(date).unwrap_or("NULL::DOUBLE".into()),
        table = sql::source(dataset),
    );
    let mut placed = sql::rows(db, &query, |row| {
        let (name, rows, derived_rows, number, time) = row.try_into()?;
        Ok(Placed { visit: Visit { name, rows, derived_rows, copied_rows: 0 }, number, time })
    })?;
    let first_numbered = placed.iter().filter_map(|visit| visit.number.and(visit.time)).reduce(f64::min);
    let position = |visit: &Placed| {
        let is_early = visit.time.zip(first_numbered).is_some_and(|(time, first)| time < first);
        (visit.number.unwrap_or(if is_early { f64::MIN } else { f64::MAX }), visit.time.unwrap_or(f64::MAX))
    };
    // The next sort is stable, so this settles its ties: Week 2 before Week 10.
    placed.sort_by_key(|placed| {
        placed.visit.name.split(|character: char| !character.is_ascii_digit()).find_map(|run| run.parse::<u32>().ok())
    });
    placed.sort_by(|a, b| position(a).0.total_cmp(&position(b).0).then(position(a).1.total_cmp(&position(b).1)));
    let mut visits: Vec<_> = placed.into_iter().map(|placed| placed.visit).collect();
    count_copies(db, dataset, &visit, &mut visits)?;
    Ok(visits)
}

fn count_copies(db: &Connection, dataset: &Dataset, visit: &str, visits: &mut [Visit]) -> duckdb::Result<()> {
    let when = dataset.role(Role::StartDate).or(dataset.role(Role::StartDay));
    let (Some(when), Some(_)) = (when, dataset.role(Role::ParameterCode)) else { return Ok(()) };
    let places = visits.iter().enumerate().map(|(place, visit)| format!("({}, {place})", sql::literal(&visit.name)));
    let query = format!(
        "WITH placed AS NOT MATERIALIZED (
            SELECT subject, code, moment, place, is_observed FROM (
                SELECT {subject} AS subject, {code} AS code, hash({when}, {value}) AS moment, {visit} AS visit,
                    {derivation} IS NULL AS is_observed FROM {table} WHERE {when} IS NOT NULL
            ) JOIN (VALUES {places}) places(visit, place) USING (visit)
        ), originals AS (
            SELECT subject, code, moment, min(place) FILTER (is_observed) AS original FROM placed
            GROUP BY ALL HAVING max(place) > original
        )
        SELECT place, count(*) FROM placed JOIN originals USING (subject, code, moment) WHERE place > original GROUP BY 1",
        subject = sql::role(dataset, Role::SubjectId),
        code = sql::role(dataset, Role::ParameterCode),
        when = sql::name(&when.name),
        value = sql::role(dataset, Role::Value),
        derivation = sql::role(dataset, Role::Derivation),
        table = sql::source(dataset),
        places = sql::list(places),
    );
    for (place, rows) in sql::rows(db, &query, |row| <(usize, u64)>::try_from(row))? {
        visits[place].copied_rows = rows;
    }
    Ok(())
}

pub fn misdated_rows(db: &Connection, dataset: &Dataset, subjects: &Dataset) -> duckdb::Result<u64> {
    let day = dataset.role(Role::StartDay).filter(|day| day.kind == Kind::Number);
    let date = day.and_then(|day| date_of(dataset, day));
    let (Some(day), Some(date), Some(first_dose)) = (day, date, subjects.role(Role::FirstDose)) else { return Ok(0) };
    let query = format!(
        "SELECT count(*)
        FROM (SELECT {subject} AS subject, {date} AS date, {day} AS day FROM {table})
        JOIN (SELECT {known} AS subject, min({first_dose}) AS first_dose FROM {subject_table} GROUP BY 1) USING (subject)
        WHERE abs(date - first_dose + (date >= first_dose)::INTEGER - day) > 1",
        subject = sql::role_as_text(dataset, Role::SubjectId),
        date = sql::as_date(date),
        day = sql::name(&day.name),
        table = sql::source(dataset),
        known = sql::role_as_text(subjects, Role::SubjectId),
        first_dose = sql::as_date(first_dose),
        subject_table = sql::name(&subjects.relation),
    );
    sql::count(db, &query)
}

/// The date that a study day counts: MHDY goes with MHDTC, and not with MHSTDTC.
fn date_of<'a>(dataset: &'a Dataset, day: &Column) -> Option<&'a Column> {
    let stem = day.name.get(..day.name.len().checked_sub(2)?)?;
    let dates = ["DT", "DTM", "DTC"].into_iter().filter_map(|suffix| dataset.column(&format!("{stem}{suffix}")));
    dates.into_iter().find(|date| !date.is_empty())
}
