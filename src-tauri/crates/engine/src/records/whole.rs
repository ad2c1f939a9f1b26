//! Every row of an answer that was cut at the row limit, for a spreadsheet. They are read again, and never held.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::time::Duration;

use sage_analysis::PART;
use sage_api::{AnswersExport, ErrorCode, ExportFormat, Problem, Response, Row};
use sage_plan::Plan;
use sage_plan::algebra::{Condition, Output, Value as Column};
use sage_report::{MOST_SHEET_ROWS, ReportError, Visit};
use sage_sql::{Cancel, Database, Limits, ValidatedSql};
use serde_json::Value;

use super::refuse;
use super::replay::read_plan;
use crate::pipeline::{execute, validate};
use crate::{Engine, Study, seal};

const MOST_CSV_ROWS: u64 = 20_000_000;
/// DuckDB sorts in memory, so a long listing is read for a few subjects at a time.
const ROWS_AT_ONCE: u64 = 50_000;
const LONGEST: Duration = Duration::from_secs(1_800);

enum Source<'a> {
    Stored(Vec<&'a Row>),
    Queries(Vec<ValidatedSql>),
}

pub(super) struct Listing<'a> {
    response: &'a Response,
    database: Database,
    /// Each with its section's title.
    sections: Vec<(&'a str, Source<'a>)>,
}

impl Engine {
    /// By their responses' ids. One that is too long for the format is refused before anything is written.
    pub(super) fn whole_listings<'a>(
        &self,
        export: &'a AnswersExport,
        format: ExportFormat,
    ) -> Result<HashMap<&'a str, Listing<'a>>, Problem> {
        let most = match format {
            ExportFormat::Csv => MOST_CSV_ROWS,
            ExportFormat::Xlsx => MOST_SHEET_ROWS,
            _ => return Ok(HashMap::new()),
        };
        let cut_short = export.turns.iter().map(|turn| &turn.stored).filter(|stored| stored.response.truncated);
        cut_short
            .map(|stored| {
                let study = self.open_cut(&stored.data_cut).map_err(|why| Problem {
                    message: format!("The rows past the first 10,000 are read from the answer's data cut. {why}"),
                    ..why
                })?;
                Ok((&*stored.response.response_id, Listing::of(&study, &stored.response, most)?))
            })
            .collect()
    }
}

/// The listing in stretches of subjects, where it is in their order.
fn in_stretches(study: &Study, plan: &Plan, rows: u64) -> Result<Option<Vec<String>>, Problem> {
    let id = Column::Subject(plan.subject_id.clone());
    let (Output::Subjects(columns) | Output::Records(columns)) = &plan.output else { return Ok(None) };
    if plan.top.is_some() || columns.first().is_none_or(|first| first.value != id) || rows <= ROWS_AT_ONCE {
        return Ok(None);
    }
    let listed = sage_plan::sql::query(plan);
    let firsts = format!(
        "SELECT min(subject) FROM (SELECT subject, (sum(count(*)) OVER (ORDER BY subject) - count(*)) // {ROWS_AT_ONCE} AS stretch \
         FROM ({}) AS listed(subject) GROUP BY subject) AS counted GROUP BY stretch ORDER BY 1",
        listed.trim_end_matches("ORDER BY ALL")
    );
    let firsts =
        study.database.run(&validate::sql(&firsts, study.catalog())?, &Cancel::default()).map_err(execute::problem)?;
    let from = |row: &Vec<Value>| {
        Some(Condition::Compare(id.clone(), sage_plan::Op::AtLeast, Column::Text(row[0].as_str()?.to_owned())))
    };
    let Some(starts) = firsts.rows.iter().map(from).collect::<Option<Vec<_>>>() else { return Ok(None) };
    let stretch = |place: usize| {
        let mut own = plan.clone();
        own.cohort
            .extend([starts[place].clone()].into_iter().chain(starts.get(place + 1).cloned().map(Condition::negated)));
        sage_plan::sql::query(&own)
    };
    Ok(Some((0..starts.len()).map(stretch).collect()))
}

impl<'a> Listing<'a> {
    fn of(study: &Study, response: &'a Response, most: u64) -> Result<Self, Problem> {
        let how = response.methodology.as_ref().ok_or_else(|| refuse("That is not an answer."))?;
        let in_data =
            how.parts.iter().filter(|part| part.rows.is_none()).map(|part| (&*part.title, &part.sql, Some(&part.plan)));
        let own = how.parts.is_empty().then_some(("", &how.sql, how.plan.as_ref()));
        let (mut sections, mut total) = (Vec::new(), 0);
        for (title, sql, plan) in in_data.chain(own) {
            let is_own = |row: &&Row| how.parts.is_empty() || row.get(PART).is_none_or(|part| part == title);
            let stored: Vec<_> = response.data.iter().flatten().filter(is_own).collect();
            if stored.len() < Limits::default().rows {
                total += stored.len() as u64;
                sections.push((title, Source::Stored(stored)));
                continue;
            }
            let plan = plan.map(read_plan).transpose()?;
            if plan.as_ref().is_some_and(|plan| plan.statistics.is_some())
                || how.parts.iter().any(|part| part.is_beside)
            {
                return Err(refuse(
                    "Those statistics were worked out for the first 10,000 rows only. Narrow the question.",
                ));
            }
            let catalog = if plan.is_some() { study.catalog() } else { study.delivered() };
            let counting =
                format!("SELECT count(*) FROM (SELECT 1 FROM (\n{sql}\n) AS listed LIMIT {}) AS kept", most + 1);
            let counted = study.database.run_isolated(&validate::sql(&counting, catalog)?, &Cancel::default());
            let rows = counted.map_err(execute::problem)?.rows[0][0].as_u64().unwrap_or_default();
            total += rows;
            if total > most {
                let advice = if most < MOST_CSV_ROWS {
                    "Export it as CSV, or narrow the question."
                } else {
                    "Narrow the question."
                };
                let message = format!("That has more than {most} rows, the most that this format takes. {advice}");
                return Err(Problem::new(ErrorCode::TooLong, message));
            }
            let stretches = plan.map(|plan| in_stretches(study, &plan, rows)).transpose()?.flatten();
            let queries =
                stretches.unwrap_or_else(|| vec![sql.clone()]).into_iter().map(|sql| validate::sql(&sql, catalog));
            sections.push((title, Source::Queries(queries.collect::<Result<_, _>>()?)));
        }
        let database = Database::open_with(&study.seal.path, Limits { time: LONGEST, ..Limits::default() });
        Ok(Self { response, database: database.map_err(seal::storage)?, sections })
    }

    pub fn each_row(&self, visit: Visit) -> Result<(), ReportError> {
        let names = || self.response.columns.iter().map(|column| &column.name);
        for (title, source) in &self.sections {
            match source {
                Source::Stored(rows) => rows.iter().try_for_each(|row| {
                    visit(&names().map(|name| row.get(name).cloned().unwrap_or_default()).collect::<Vec<_>>())
                })?,
                Source::Queries(queries) => queries.iter().try_for_each(|sql| self.stream(title, sql, visit))?,
            }
        }
        Ok(())
    }

    fn stream(&self, title: &str, sql: &ValidatedSql, visit: Visit) -> Result<(), ReportError> {
        let (mut places, mut outcome) = (None, Ok(()));
        let streamed = self.database.stream(sql, &Cancel::default(), &mut |given, mut row| {
            let columns = &self.response.columns;
            let places: &Vec<_> = places.get_or_insert_with(|| {
                columns.iter().map(|own| given.iter().position(|name| *name == own.name)).collect()
            });
            let cells = columns.iter().zip(places).map(|(column, place)| match place {
                Some(place) => row[*place].take(),
                None if column.name == PART => title.into(),
                None => Value::Null,
            });
            outcome = visit(&cells.collect::<Vec<_>>());
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcome.and(streamed.map_err(|cause| ReportError::Refused(format!("The rows could not all be read. {cause}"))))
    }
}
