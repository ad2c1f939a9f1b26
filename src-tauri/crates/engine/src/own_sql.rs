//! SQL that no plan made, the reviewer's or Claude's. It passes the same allow-list, and runs in a process that can
//! be killed.

use std::time::Instant;

use sage_api::{ColumnPurpose, Measure, Methodology, Precision, Problem, Response, ResultColumn, Row, Step};
use sage_sql::{RunError, Table, ValidatedSql};

use crate::pipeline::{Context, Provenance, Run, execute, explain, sanitize, score, sentence, validate, verify};

/// A query, and what it gave.
pub(crate) struct Ran {
    sql: ValidatedSql,
    pub result: Table,
    seconds: f64,
}

pub(crate) fn answer(text: &str, mut run: Run) -> Result<Response, Problem> {
    let study = run.study;
    run.step(Step::Sanitize, || sanitize::sql(text))?;
    let sql = run.step(Step::Validate, || validate::sql(text, study.delivered()))?;
    let ran = execute(sql, &mut run).map_err(execute::problem)?;
    Ok(explained(ran, Provenance { reader: "reviewer", ..Provenance::default() }, run))
}

pub(crate) fn execute(sql: ValidatedSql, run: &mut Run) -> Result<Ran, RunError> {
    let (study, cancel, started) = (run.study, run.cancel(), Instant::now());
    let result = run.step(Step::Execute, || study.database.run_isolated(&sql, cancel))?;
    Ok(Ran { sql, result, seconds: started.elapsed().as_secs_f64() })
}

/// A result in a few words: the measures of its only row, or else how many rows it has.
pub(crate) fn gist(rows: &[Row]) -> String {
    let precision = Precision::of(rows);
    let said = |row: &Row, name: &String| {
        let measure = name.parse::<Measure>().ok().filter(|own| own.of(row).is_some())?;
        Some(format!("{name} {}", precision.write(row, measure)))
    };
    let only = rows.iter().filter(|_| rows.len() == 1);
    let measures: Vec<_> = only.flat_map(|row| row.keys().filter_map(|name| said(row, name))).collect();
    if measures.is_empty() { sentence::counted(rows.len() as f64, "rows") } else { measures.join(", ") }
}

pub(crate) fn sentence(rows: &[Row]) -> String {
    format!("The query gave **{}**.", gist(rows))
}

pub(crate) fn explained(Ran { sql, result, seconds }: Ran, provenance: Provenance, mut run: Run) -> Response {
    let study = run.study;
    let context = run.step(Step::Context, || Context::of_sql(&sql, study.catalog()));
    let checks = run.step(Step::Verify, || verify::checks_without_plan(&result, study.catalog()));
    let checks = verify::with_second_derivation(checks, provenance.second_derivation.as_ref());
    let scored = run.score(score::Inputs {
        provenance: &provenance,
        context: &context,
        checks: &checks,
        result: &result,
        seconds,
        is_planned: false,
        is_expected_empty: false,
        doubts: &[],
    });
    let column = |name: &String| {
        let purpose =
            if name.eq_ignore_ascii_case("USUBJID") { ColumnPurpose::SubjectId } else { ColumnPurpose::Detail };
        Measure::column(name, None).unwrap_or_else(|| ResultColumn {
            name: name.clone(),
            label: name.clone(),
            purpose,
            unit: None,
        })
    };
    let data = execute::rows(&result);
    let cut_short = result.truncated.then(|| explain::CUT_SHORT.to_owned());
    let response = run.step(Step::Explain, || Response {
        answer: Some(sentence(&data)),
        data: Some(data),
        columns: result.columns.iter().map(column).collect(),
        truncated: result.truncated,
        warnings: provenance.warnings.into_iter().chain(cut_short).collect(),
        methodology: Some(Methodology {
            data_source: context.sources.join("; "),
            population: "Whatever the SQL selects. No clinical default was applied.".to_owned(),
            sql: sql.text().to_owned(),
            entities: provenance.entities,
            defaults: provenance.defaults,
            reader: provenance.reader.to_owned(),
            ..Methodology::default()
        }),
        ..Response::default()
    });
    run.finish(response, scored, checks)
}
