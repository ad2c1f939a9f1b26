//! SQL that no plan made. It passes the same allow-list, and runs in a process that can be killed.

use std::time::Instant;

use sage_api::{ColumnPurpose, Methodology, Problem, Response, ResultColumn, Step};

use crate::pipeline::{Context, Provenance, Run, execute, explain, sanitize, score, sentence, validate, verify};

pub(crate) fn answer(text: &str, mut run: Run) -> Result<Response, Problem> {
    let (study, cancel, settings) = (run.study, run.cancel(), run.confidence);
    run.step(Step::Sanitize, || sanitize::sql(text))?;
    let sql = run.step(Step::Validate, || validate::sql(text, study.catalog()))?;
    let context = run.step(Step::Context, || Context::of_sql(&sql, study.catalog()));
    let started = Instant::now();
    let result = run.step(Step::Execute, || study.database.run_isolated(&sql, cancel)).map_err(execute::problem)?;
    let seconds = started.elapsed().as_secs_f64();
    let checks = run.step(Step::Verify, || verify::checks_without_plan(&result, study.catalog()));
    let provenance = Provenance { reader: "reviewer", ..Provenance::default() };
    let inputs = score::Inputs {
        provenance: &provenance,
        context: &context,
        checks: &checks,
        result: &result,
        seconds,
        is_planned: false,
        is_expected_empty: false,
    };
    let scored = run.step(Step::Score, || score::score(&inputs, &settings));
    let column = |name: &String| {
        let purpose =
            if name.eq_ignore_ascii_case("USUBJID") { ColumnPurpose::SubjectId } else { ColumnPurpose::Detail };
        explain::measure_column(name, None).unwrap_or_else(|| ResultColumn {
            name: name.clone(),
            label: name.clone(),
            purpose,
            unit: None,
        })
    };
    let response = run.step(Step::Explain, || Response {
        answer: Some(format!("The query gave **{}**.", sentence::counted(result.rows.len() as f64, "rows"))),
        data: Some(execute::rows(&result)),
        columns: result.columns.iter().map(column).collect(),
        truncated: result.truncated,
        warnings: result.truncated.then(|| explain::CUT_SHORT.to_owned()).into_iter().collect(),
        methodology: Some(Methodology {
            data_source: context.sources.join("; "),
            population: "Whatever the SQL selects. No clinical default was applied.".to_owned(),
            sql: sql.text().to_owned(),
            reader: provenance.reader.to_owned(),
            ..Methodology::default()
        }),
        ..Response::default()
    });
    Ok(run.finish(response, scored, checks))
}
