//! The subjects behind a number, and the source rows behind a subject.

use sage_api::{Drill, DrillPart, ErrorCode, Problem, Response, Step};
use sage_plan::algebra::{Condition, Output, Plan, Value};
use sage_plan::{Binding, Measure, Reading, Unit, sql};

use crate::pipeline::sentence::{counted, plain};
use crate::pipeline::{Provenance, Run, resolve};
use crate::standard;

pub(crate) fn answer(reading: &Reading, drill: &Drill, mut run: Run) -> Result<Response, Problem> {
    let study = run.study;
    let reading = &run.step(Step::Resolve, || standard::behind(study, reading, drill.row.as_ref()))?;
    let marked =
        drill.row.as_ref().and_then(|row| serde_json::from_value(row.get(sage_analysis::NUMBER)?.clone()).ok());
    let drill = &Drill { part: drill.part.or(marked), ..drill.clone() };
    let mut binding = run.step(Step::Resolve, || resolve::bound(study, reading))?;
    let whole = of_part(&binding.plan, drill.part)?;
    let key_of = |name: &str| {
        let cell = drill.row.as_ref()?.get(name)?;
        Some((!cell.is_null()).then(|| cell.as_str().map_or_else(|| cell.to_string(), str::to_owned)))
    };
    let mut plan = sql::subjects_of(&whole.narrowed(key_of), binding.subject_columns.clone());
    let groups = whole.groups.iter().filter_map(|group| {
        Some(format!("{}: {}", group.label, key_of(&group.name)?.unwrap_or_else(|| "missing".to_owned())))
    });
    let part = match drill.part {
        Some(DrillPart::Denominator) => Some("The denominator"),
        Some(DrillPart::Events) => Some("Had the event"),
        Some(DrillPart::Censored) => Some("Censored"),
        Some(DrillPart::Records) | None => None,
    };
    let mut narrowing: Vec<_> = part.map(str::to_owned).into_iter().chain(groups).collect();
    if let Some(subject) = &drill.subject {
        plan.cohort.push(Condition::OneOf(Value::Subject(plan.subject_id.clone()), vec![subject.clone()]));
        narrowing.push(format!("Subject {subject}"));
    }
    let is_share = matches!(binding.plan.output, Output::Share(_));
    let counts_records = drill.part == Some(DrillPart::Records) || is_share && drill.part.is_some();
    let lists_records = (drill.subject.is_some() || counts_records) && plan.records.is_some();
    if lists_records {
        plan = Plan { output: Output::Records(binding.record_columns.clone()), ..plan };
    }
    let mut listing = Reading {
        measure: Measure::List(if lists_records { Unit::Records } else { Unit::Subjects }),
        groups: Vec::new(),
        having: None,
        top: None,
        analysis: None,
        shown: Vec::new(),
        ..reading.clone()
    };
    if drill.part == Some(DrillPart::Denominator) && !is_share {
        (listing.conditions, listing.records, binding.assumptions) = (Vec::new(), None, Vec::new());
    }
    let mut response = run.answer(
        &listing,
        &Binding { plan, caveats: Vec::new(), choices: Vec::new(), ..binding },
        Provenance::default(),
    )?;
    let rows =
        counted(response.data.as_ref().map_or(0, Vec::len) as f64, if lists_records { "records" } else { "subjects" });
    let within = if narrowing.is_empty() { String::new() } else { format!(" ({})", narrowing.join("; ")) };
    response.query = format!("{}{within}", if lists_records { "Source rows" } else { "Subjects" });
    let first = if response.truncated { "The first " } else { "" };
    response.answer = Some(format!("{first}**{rows}** behind that number{}.", plain(&within)));
    if let (Some(_), [sage_api::Exhibit::Table(grid)]) = (&drill.subject, &mut response.exhibits[..]) {
        sage_analysis::upright(grid);
    }
    // The reading does not hold the group that was opened, so nothing further may be built on it.
    (response.understood_as, response.suggestions) = (Vec::new(), Vec::new());
    if let Some(methodology) = &mut response.methodology {
        methodology.filters_applied.extend(narrowing);
        (methodology.reading, methodology.restated) = (None, response.query.clone());
    }
    Ok(response)
}

/// The plan whose hits are one part of what a row counts.
fn of_part(plan: &Plan, part: Option<DrillPart>) -> Result<Plan, Problem> {
    let mut whole = plan.clone();
    let every_record = Output::Share(Condition::All(Vec::new()));
    match (part, &plan.output) {
        (None, _) => {}
        (Some(DrillPart::Records), _) if plan.records.is_some() => {}
        (Some(DrillPart::Denominator), Output::Count { .. }) => {
            (whole.conditions, whole.records) = (Vec::new(), None);
            whole.groups.retain(|group| group.splits_denominator);
        }
        (Some(DrillPart::Denominator), Output::Share(_)) => {
            // A breakdown of all records shares one denominator between its kinds of record.
            whole.groups.retain(|group| group.splits_denominator || plan.output != every_record);
            whole.output = every_record;
        }
        (Some(part @ (DrillPart::Events | DrillPart::Censored)), Output::Survival { event, .. }) => {
            let ended = if part == DrillPart::Events { event.clone() } else { event.clone().negated() };
            whole.records.as_mut().map_or(&mut whole.conditions, |records| &mut records.filter).push(ended);
        }
        _ => return Err(Problem::new(ErrorCode::BadRequest, "That answer has no such number to open.")),
    }
    Ok(whole)
}
