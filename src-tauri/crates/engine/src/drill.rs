//! The subjects behind a number, and the source rows behind a subject.

use sage_api::{Drill, Problem, Response, Step};
use sage_plan::algebra::{Condition, Output, Plan, Value};
use sage_plan::{Binding, Measure, Reading, Unit, sql};

use crate::pipeline::sentence::{counted, plain};
use crate::pipeline::{Provenance, Run, resolve};

pub(crate) fn answer(reading: &Reading, drill: &Drill, mut run: Run) -> Result<Response, Problem> {
    let study = run.study;
    let binding = run.step(Step::Resolve, || resolve::bound(study, reading))?;
    let key_of = |name: &str| {
        let cell = drill.row.as_ref()?.get(name)?;
        Some((!cell.is_null()).then(|| cell.as_str().map_or_else(|| cell.to_string(), str::to_owned)))
    };
    let mut plan = sql::subjects_of(&binding.plan.narrowed(key_of), binding.subject_columns.clone());
    let groups = binding.plan.groups.iter().filter_map(|group| {
        Some(format!("{}: {}", group.label, key_of(&group.name)?.unwrap_or_else(|| "missing".to_owned())))
    });
    let mut narrowing: Vec<_> = groups.collect();
    if let Some(subject) = &drill.subject {
        plan.cohort.push(Condition::OneOf(Value::Subject(plan.subject_id.clone()), vec![subject.clone()]));
        narrowing.push(format!("Subject {subject}"));
    }
    let lists_records = drill.subject.is_some() && plan.records.is_some();
    if lists_records {
        plan = Plan { output: Output::Records(binding.record_columns.clone()), ..plan };
    }
    let listing = Reading {
        measure: Measure::List(if lists_records { Unit::Records } else { Unit::Subjects }),
        groups: Vec::new(),
        having: None,
        top: None,
        ..reading.clone()
    };
    let mut response =
        run.answer(&listing, &Binding { plan, caveats: Vec::new(), ..binding }, Provenance::default())?;
    let rows =
        counted(response.data.as_ref().map_or(0, Vec::len) as f64, if lists_records { "records" } else { "subjects" });
    let within = if narrowing.is_empty() { String::new() } else { format!(" ({})", narrowing.join("; ")) };
    response.query = format!("{}{within}", if lists_records { "Source rows" } else { "Subjects" });
    response.answer = Some(format!("**{rows}** behind that number{}.", plain(&within)));
    // The reading does not hold the group that was opened, so nothing further may be built on it.
    (response.understood_as, response.suggestions) = (Vec::new(), Vec::new());
    if let Some(methodology) = &mut response.methodology {
        methodology.filters_applied.extend(narrowing);
        (methodology.reading, methodology.restated) = (None, response.query.clone());
    }
    Ok(response)
}
