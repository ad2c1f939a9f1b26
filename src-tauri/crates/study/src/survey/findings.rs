//! What a survey found, in a reviewer's words.

use std::collections::BTreeSet;

use duckdb::Connection;
use sage_catalog::values::{is_scheduled, listed, mentions, yes_or_no};
use sage_catalog::{Catalog, Column, Dataset, Parameter, Role, Structure};

use super::Found;
use crate::sql;

const MOST_NAMED: usize = 4;

fn some_of<S: AsRef<str>>(names: &[S]) -> String {
    let mut shown: Vec<_> = names.iter().take(MOST_NAMED).map(|name| name.as_ref().to_owned()).collect();
    shown.extend((names.len() > MOST_NAMED).then(|| format!("{} more", names.len() - MOST_NAMED)));
    listed(&shown, "and")
}

pub(super) fn of(catalog: &Catalog) -> Vec<String> {
    // ADaM hides the SDTM that it was made from, and a split dataset its parts.
    let is_asked_of = |dataset: &&Dataset| {
        let whole =
            dataset.name.get(..2).filter(|domain| *domain != dataset.name).and_then(|domain| catalog.dataset(domain));
        let analysed = if dataset.name == "DM" { "ADSL".to_owned() } else { format!("AD{}", dataset.name) };
        dataset.is_adam() || whole.or(catalog.dataset(&analysed)).is_none()
    };
    let mut findings = Vec::new();
    if catalog.changes_treatment() {
        let following = catalog.datasets.iter().filter(|dataset| dataset.shape.follows_periods);
        let following = following.filter(|dataset| dataset.structure() != Structure::SubjectLevel);
        let following: Vec<_> = following.map(|dataset| &dataset.name).collect();
        findings.push(match following.as_slice() {
            [] => "Subjects have a treatment for each period, but no record says that it was made on a later one. Results by arm go by the first.".to_owned(),
            _ => format!("Subjects change treatment. A record in {} counts under the treatment that it was made on, among all who received that.", some_of(&following)),
        });
    }
    for dataset in catalog.datasets.iter().filter(is_asked_of) {
        let statements = dataset.shape.repairs.iter().flat_map(|repair| &repair.statements);
        findings.extend(statements.map(|statement| statement.text.clone()).filter(|text| !text.is_empty()));
        findings.extend(of_dataset(dataset).into_iter().flatten());
        findings.extend(of_parameters(dataset));
    }
    findings.dedup();
    findings
}

fn of_dataset(dataset: &Dataset) -> [Option<String>; 6] {
    let (name, shape) = (&dataset.name, &dataset.shape);
    let inferred = dataset.columns.iter().find_map(|column| Some((column, column.inferred_role?)));
    let denied = dataset.role(Role::Occurred).filter(|flag| flag.texts().any(|text| yes_or_no(text) == Some(false)));
    [
        inferred.map(|(column, role)| format!("{} is taken as the {}, since it holds {}.", column.title(), role.title(), some_of(&column.texts().collect::<Vec<_>>()))),
        denied.map(|_| format!("{name} also lists what was asked about and did not happen. Those rows are not counted.")),
        shape.episode.as_ref().map(|_| format!("In {name}, one event can take several rows. Episodes, durations and outcomes go by the whole event.")),
        (shape.repeated_occurrences > 0).then(|| {
            format!("{name} has rows that repeat the subject, term and start of another: {}. Nothing ties them together, so each counts as an event.", shape.repeated_occurrences)
        }),
        (!shape.partial_dates.is_empty()).then(|| {
            format!("Some dates in {name} give only a month or a year. One counts in a period of time only if all of it lies there.")
        }),
        shape.stages.as_ref().map(|(_, stages)| format!("Subjects have an outcome for {}. The last is their outcome for the study.", some_of(stages))),
    ]
}

/// One sentence for each thing that is so, naming the parameters that it is so of.
fn of_parameters(dataset: &Dataset) -> Vec<String> {
    let mut said: Vec<(String, Vec<&str>)> = Vec::new();
    for parameter in &dataset.parameters {
        for predicate in of_parameter(dataset, parameter) {
            match said.iter_mut().find(|(known, _)| *known == predicate) {
                Some((_, names)) => names.push(&parameter.name),
                None => said.push((predicate, vec![&parameter.name])),
            }
        }
    }
    let sentence = |(predicate, names): (String, Vec<&str>)| {
        format!("{} {} {predicate}", some_of(&names), if names.len() == 1 { "is" } else { "are" })
    };
    said.into_iter().map(sentence).collect()
}

/// What follows "Glucose is".
fn of_parameter(dataset: &Dataset, parameter: &Parameter) -> Vec<String> {
    let grain = &parameter.grain;
    let values = |column: &Column| some_of(&parameter.choices(column)).to_lowercase();
    let qualified = grain.qualifiers().filter_map(|name| dataset.column(name)).map(|column| {
        let how = match () {
            () if dataset.role(Role::Specimen) == Some(column) => format!("measured in {}", values(column)),
            () if dataset.role(Role::Unit) == Some(column) => {
                format!("recorded in {}", some_of(parameter.values_of(column)))
            }
            () => format!("recorded apart under \"{}\": {}", column.title(), some_of(&parameter.choices(column))),
        };
        format!("{how}. These are kept apart unless you name one.")
    });
    let baselines =
        grain.baselines.as_ref().filter(|_| grain.is_copied_by_baseline).and_then(|name| dataset.column(name));
    let flags: BTreeSet<_> = grain.flags.values().collect();
    let others = [
        baselines.map(|column| format!("compared with more than one baseline ({}). A result counts once, and a change is given from each.", values(column))),
        grain.is_averaged.then(|| "measured in replicate. The sponsor's average stands for them.".to_owned()),
        (flags.len() > 1).then(|| "flagged for analysis by different flags at different visits. Each visit goes by its own.".to_owned()),
        grain.has_bounds.then(|| "sometimes given only as under or over a limit. Such a result counts where that settles a threshold.".to_owned()),
        (grain.repeats_at.iter().any(|visit| is_scheduled(visit)) && dataset.topic() != sage_catalog::Topic::Exposure)
            .then(|| "sometimes recorded more than once at a visit, with nothing to say which stands. SAGE asks where it matters.".to_owned()),
    ];
    qualified.chain(others.into_iter().flatten()).collect()
}

/// Overall survival has an event for each death, unless follow-up was cut short.
pub(super) fn contradictions(db: &Connection, catalog: &Catalog) -> Found<Vec<String>> {
    let deaths = catalog.subject_table().and_then(|table| Some((table, table.deaths()?)));
    let mut warnings = Vec::new();
    for dataset in catalog.datasets.iter().filter(|dataset| dataset.structure() == Structure::TimeToEvent) {
        let is_survival = |own: &&Parameter| own.code == "OS" || mentions(&own.name, &["overall survival"]);
        let Some((parameter, (table, deaths))) = dataset.parameters.iter().find(is_survival).zip(deaths) else {
            continue;
        };
        let query = format!(
            "SELECT count(DISTINCT {}) FROM {} WHERE {} = {} AND TRY_CAST({} AS DOUBLE) = 0",
            sql::role(dataset, Role::SubjectId),
            sql::source(dataset),
            sql::role_as_text(dataset, Role::ParameterCode),
            sql::literal(&parameter.code),
            sql::role(dataset, Role::Censored),
        );
        let events = sql::count(db, &query)?;
        warnings.extend((events != deaths).then(|| {
            format!(
                "{} has {events} events of {}, but {} records {deaths} deaths.",
                dataset.name, parameter.name, table.name
            )
        }));
    }
    Ok(warnings)
}
