//! Says when today's rules give another result than a stored answer's, on the very same data.

use sage_api::{Methodology, Problem, Response, Row, RowChange};
use sage_plan::{Plan, Reading, bind};
use serde_json::Value;

use super::compare;
use crate::pipeline::resolve;
use crate::{Study, standard};

/// Binding a reading takes a time that can double with each level, and a file's reading could have any number.
const DEEPEST_READING: usize = 40;

fn depth(part: &Value) -> usize {
    let inner = match part {
        Value::Array(items) => items.iter().map(depth).max(),
        Value::Object(fields) => fields.values().map(depth).max(),
        _ => None,
    };
    1 + inner.unwrap_or(0)
}

pub(super) fn reading_of(how: &Methodology) -> Option<Reading> {
    serde_json::from_value(how.reading.clone().filter(|own| depth(own) <= DEEPEST_READING)?).ok()
}

/// `rows_of` runs a plan on the answer's own cut.
pub(super) fn note(
    study: &Study,
    before: &Response,
    rows_of: impl Fn(&Plan) -> Result<Vec<Row>, Problem>,
) -> Option<String> {
    let how = before.methodology.as_ref()?;
    let reading = reading_of(how)?;
    let is_on_record = |plan: &Plan| {
        let plan = serde_json::json!(plan);
        how.plan.iter().chain(how.parts.iter().map(|part| &part.plan)).any(|stored| *stored == plan)
    };
    let plans = match reading.standard {
        None => bind(&reading, study.catalog())
            .map(|binding| vec![(String::new(), binding.plan)])
            .map_err(|why| why.to_string()),
        Some(output) => resolve::sections(study, output, &reading).map_err(|why| why.message).map(|(.., contents)| {
            let shown = contents.sections.into_iter().filter(|section| !section.is_auxiliary);
            shown.map(|section| (section.title, section.binding.plan)).collect()
        }),
    };
    let plans = match plans {
        Ok(plans) if plans.iter().all(|(_, plan)| is_on_record(plan)) => return None,
        Ok(plans) => plans,
        Err(why) => {
            return Some(format!("A rule has been corrected since, and this question now has no answer. {why}"));
        }
    };
    let results = plans
        .iter()
        .map(|(title, plan)| Some(standard::Piece { title, plan: plan.clone(), rows: rows_of(plan).ok()? }))
        .collect::<Option<_>>()?;
    let before = Response { data: before.data.clone(), columns: before.columns.clone(), ..Response::default() };
    let today =
        Response { data: Some(standard::combined(results, !reading.measures.is_empty())), ..Response::default() };
    let changes = compare::changes(&before, &today);
    // A column that a later listing adds is no change.
    let is_real = |change: &&RowChange| {
        change.kind != sage_api::RowChangeKind::Changed
            || change.cells.iter().any(|cell| cell.before.is_number() || cell.after.is_number())
    };
    let first = changes.iter().map(|(change, _)| change).find(is_real)?;
    let example = first.cells.iter().find(|cell| cell.before.is_number() && cell.after.is_number()).map(|cell| {
        let place = if first.row.is_empty() { String::new() } else { format!(" for {}", first.row) };
        format!(" ({}{place} was {}, and is {})", cell.column, cell.before, cell.after)
    });
    Some(format!(
        "A rule has been corrected since, and the same data now give another result{}.",
        example.unwrap_or_default()
    ))
}
