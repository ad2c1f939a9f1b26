//! A standard output: each of its plans goes through the pipeline, and their results are set out as one answer.

mod data;

pub(crate) use data::{Piece, combined};
use sage_analysis::{Computed, PART};
use sage_api::{
    Check, CheckOutcome, ColumnPurpose, ErrorCode, Part, Problem, Response, ResultColumn, Row, StandardOutput, Step,
};
use sage_plan::english::Words;
use sage_plan::standard::{Section, offered, profile_of};
use sage_plan::{Binding, Reading, Standard};
use sage_reader::{Memory, Outcome};
use sage_sql::Cancel;

use crate::pipeline::{Context, Provenance, Run, Worked, execute, explain, resolve, restore, score};
use crate::{Study, chips};

const LONGEST_ID: usize = 200;
const HEADLINE: &str = "Headline count, and each column's N";
const NO_CONTROL: &str = "No arm is named as a control and none has been chosen, so the arms are not compared.";

impl Study {
    /// The tables and figures of a safety review, with the reason for each that this study cannot give.
    pub fn standard_outputs(&self) -> Vec<StandardOutput> {
        let listed = offered(self.catalog()).into_iter().map(|output| StandardOutput {
            lacking: output.lacking(self.catalog()).map(|lack| lack.to_string()),
            id: output.id,
            section: output.section.to_owned(),
            title: output.title,
        });
        listed.collect()
    }
}

/// The title and reading of a listed output.
pub(crate) fn picked(study: &Study, id: &str) -> Result<(String, Result<Reading, Problem>), Problem> {
    let output = offered(study.catalog()).into_iter().find(|output| output.id == id);
    let output =
        output.ok_or_else(|| Problem::new(ErrorCode::BadRequest, "This study has no standard output with that id."))?;
    Ok((output.title, output.reading.map_err(resolve::problem)))
}

/// The title and reading of a subject's profile. An id that the study lacks is not repeated, since it could be any text.
pub(crate) fn profile(study: &Study, id: &str) -> Result<(String, Reading), Problem> {
    let is_known = |reading: &Reading| {
        study
            .result_of(reading, &Cancel::default())
            .is_some_and(|table| table.rows.first().is_some_and(|row| row[0] != 0))
    };
    // The reader knows an id in another letter case, and by its last part.
    let as_typed = || match study.reader().read(&format!("Profile of subject {id}"), None, &Memory::default()) {
        Outcome::Read(read) if !read.is_partial() && read.reading.standard == Some(Standard::Profile) => {
            Some(read.reading)
        }
        _ => None,
    };
    let id_fits = id.len() <= LONGEST_ID;
    let found =
        id_fits.then(|| Some(profile_of(id)).filter(is_known).or_else(|| as_typed().filter(is_known))).flatten();
    let reading = found.ok_or_else(|| Problem::new(ErrorCode::NotInStudy, "This study has no such subject."))?;
    Ok((Words::new(study.catalog()).question(&reading), reading))
}

/// The ordinary reading behind a row of an answer. A row that names no section is from the first in `data`.
pub(crate) fn behind(study: &Study, reading: &Reading, row: Option<&Row>) -> Result<Reading, Problem> {
    let Some(standard) = reading.standard else { return Ok(reading.clone()) };
    let (headline, whole, contents) = resolve::sections(study, standard, reading)?;
    let wanted = |section: &Section| match row.and_then(|row| row.get(PART)) {
        Some(title) => *title == *section.title,
        None => !section.is_auxiliary,
    };
    if row.is_none_or(|row| row.get(PART).is_some_and(|title| title.is_null())) {
        return Ok(Reading { standard: None, population: Some(whole.population), ..headline });
    }
    let section = contents.sections.into_iter().find(wanted);
    section
        .map(|section| section.reading)
        .ok_or_else(|| Problem::new(ErrorCode::BadRequest, "That answer has no such part."))
}

fn stacked_columns(results: &[(&Section, &Worked)]) -> Vec<ResultColumn> {
    let part =
        ResultColumn { name: PART.to_owned(), label: "Section".to_owned(), purpose: ColumnPurpose::Group, unit: None };
    let mut columns = Vec::from_iter((results.len() > 1).then_some(part));
    for (section, worked) in results.iter().filter(|(_, worked)| results.len() == 1 || !worked.analysed.rows.is_empty())
    {
        for column in explain::columns(&section.binding, worked) {
            match columns.iter_mut().find(|known| known.name == column.name) {
                Some(known) => known.unit = known.unit.take().filter(|unit| Some(unit) == column.unit.as_ref()),
                None => columns.push(column),
            }
        }
    }
    columns
}

/// Each check as the first section that failed it, or as the headline passed it.
fn merged_checks(whole: &Worked, results: &[(&Section, &Worked)]) -> Vec<Check> {
    let merged = |(place, own): (usize, &Check)| {
        let failed = results.iter().find(|(_, worked)| worked.checks[place].outcome == CheckOutcome::Failed);
        match failed {
            Some((section, worked)) => Check {
                details: format!("{}: {}", section.title, worked.checks[place].details),
                ..worked.checks[place].clone()
            },
            None if own.outcome == CheckOutcome::Failed => own.clone(),
            None => Check {
                details: format!("{} This holds for all {} plans.", own.details, results.len() + 1),
                ..own.clone()
            },
        }
    };
    whole.checks.iter().enumerate().map(merged).collect()
}

fn add_new(list: &mut Vec<String>, items: impl IntoIterator<Item = String>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

pub(crate) fn answer(
    standard: Standard,
    reading: &Reading,
    own: &Binding,
    provenance: Provenance,
    mut run: Run,
) -> Result<Response, Problem> {
    let study = run.study;
    let (headline, mut binding, mut contents) =
        run.step(Step::Resolve, || resolve::sections(study, standard, reading))?;
    let titled = contents.sections.iter_mut().map(|section| (&*section.title, &mut section.binding));
    for (title, binding) in titled.chain([(HEADLINE, &mut binding)]) {
        run.on_record.iter().filter(|(own, _)| own == title).for_each(|(_, plan)| restore(binding, plan));
    }
    let mut whole = run.work(&headline, &binding, true)?;
    let uncontrolled = contents.control.as_ref().filter(|choice| choice.taken.is_none());
    whole.caveats.warnings.extend(uncontrolled.map(|_| NO_CONTROL.to_owned()));
    let worked = contents
        .sections
        .iter()
        .map(|section| run.work(&section.reading, &section.binding, standard == Standard::Measures))
        .collect::<Result<Vec<_>, _>>()?;
    let results: Vec<_> = contents.sections.iter().zip(&worked).collect();
    let context = Context::of_plans(
        results.iter().map(|(section, _)| &section.binding.plan).chain([&binding.plan]),
        study.catalog(),
    );
    let checks = merged_checks(&whole, &results);
    let seconds = worked.iter().map(|worked| worked.results.seconds).sum::<f64>() + whole.results.seconds;
    let caveats = [&whole].into_iter().chain(&worked).map(|worked| &worked.caveats);
    let doubts: Vec<_> = caveats.flat_map(|found| found.doubts.iter().chain(&found.emptied)).cloned().collect();
    let scored = run.score(score::Inputs {
        provenance: &provenance,
        context: &context,
        checks: &checks,
        result: &whole.results.main,
        seconds,
        is_planned: true,
        // A standard table is shown whether or not anything happened.
        is_expected_empty: true,
        doubts: &doubts,
    });
    let response = run.step(Step::Explain, || {
        let answer = explain::Answer {
            study,
            reading: &headline,
            binding: &binding,
            context: &context,
            worked: &whole,
            provenance,
        };
        let mut response = explain::response(answer);
        let lead =
            Computed { title: "", heading: "", reading: &headline, binding: &binding, analysed: &whole.analysed };
        let computed = results.iter().map(|(section, worked)| Computed {
            title: &section.title,
            heading: &section.heading,
            reading: &section.reading,
            binding: &section.binding,
            analysed: &worked.analysed,
        });
        let computed: Vec<_> = computed.collect();
        response.exhibits = sage_analysis::standard_exhibits(
            standard,
            (lead, response.totals.as_ref()),
            &computed,
            &contents.left_out,
            study.catalog(),
        );
        let everyone =
            response.totals.as_ref().or(whole.analysed.rows.first()).and_then(|row| row.get("denominator")?.as_u64());
        let words = Words::new(study.catalog());
        response.answer = sage_analysis::standard_sentence(
            standard,
            lead,
            &computed,
            (response.answer.as_deref().unwrap_or_default(), everyone.unwrap_or(0)),
            words,
        )
        .or(response.answer.take());
        if standard == Standard::Measures {
            let said = computed.iter().zip(&worked).map(|(own, worked)| {
                let totals = worked.results.totals.as_ref().and_then(|totals| execute::rows(totals).pop());
                explain::sentence(words, *own, totals.as_ref())
            });
            response.answer = Some(said.collect::<Vec<_>>().join(" "));
        }
        response.understood_as = chips::of(reading, own, study.catalog());
        response.suggestions.retain(|question| question.ends_with("by arm") && standard != Standard::Profile);
        add_results(&mut response, &results, standard == Standard::Measures);
        add_methodology(&mut response, study, reading, (&binding, &whole), &results);
        response
    });
    Ok(run.finish(response, scored, checks))
}

fn add_results(response: &mut Response, results: &[(&Section, &Worked)], is_beside: bool) {
    let in_data: Vec<_> = results.iter().copied().filter(|(section, _)| !section.is_auxiliary).collect();
    let pieces = in_data.iter().map(|(section, worked)| Piece {
        title: &section.title,
        plan: section.binding.plan.clone(),
        rows: worked.analysed.rows.clone(),
    });
    let data = combined(pieces.collect(), is_beside);
    (response.columns, response.totals) = (stacked_columns(&in_data), None);
    response.columns.retain(|column| data.first().is_none_or(|row| row.contains_key(&column.name)));
    if let Some(row) = data.first() {
        response.columns.sort_by_key(|column| row.keys().position(|name| *name == column.name));
    }
    response.data = Some(data);
    for (section, worked) in results {
        response.truncated |= worked.results.main.truncated && !section.is_auxiliary;
        response.cached &= worked.results.is_cached;
        let named = |warning: String| {
            if warning == explain::CUT_SHORT { format!("{}: {warning}", section.title) } else { warning }
        };
        // The headline has already warned, with its own counts, of what its wording covers.
        let lead = |warning: &str| warning.split(':').next().unwrap_or_default().to_owned();
        let fresh: Vec<_> = explain::data_warnings(worked)
            .into_iter()
            .map(named)
            .filter(|warning| response.warnings.iter().all(|given| lead(given) != lead(warning)))
            .collect();
        response.warnings.extend(fresh);
    }
}

fn add_methodology(
    response: &mut Response,
    study: &Study,
    reading: &Reading,
    (binding, whole): (&Binding, &Worked),
    results: &[(&Section, &Worked)],
) {
    let Some(how) = &mut response.methodology else { return };
    let part = |title: &str, binding: &Binding, worked: &Worked, is_apart: bool| Part {
        title: title.to_owned(),
        sql: worked.sql.clone(),
        plan: serde_json::json!(binding.plan),
        rows: is_apart.then(|| worked.analysed.rows.clone()),
        is_beside: !reading.measures.is_empty(),
    };
    how.parts = vec![part(HEADLINE, binding, whole, true)];
    for (section, worked) in results {
        how.parts.push(part(&section.title, &section.binding, worked, section.is_auxiliary));
        add_new(&mut how.defaults, section.binding.assumptions.iter().map(|assumption| assumption.text.clone()));
        add_new(&mut how.corrections_applied, explain::chosen(&section.binding));
        add_new(&mut how.methods, worked.analysed.methods.iter().cloned());
    }
    let fitted = || results.iter().filter(|(_, worked)| worked.analysed.model.is_some());
    let formulas = fitted()
        .filter_map(|(section, worked)| Some(format!("{}: {}", section.title, worked.analysed.model.as_ref()?)));
    let rows = fitted().filter_map(|(section, _)| sage_plan::sql::values(&section.binding.plan));
    if fitted().next().is_some() {
        how.model = Some(formulas.collect::<Vec<_>>().join("\n"));
        how.values_sql = Some(rows.collect::<Vec<_>>().join(";\n\n"));
    }
    let statement = |part: &Part| format!("-- {}\n{};", part.title.replace(char::is_control, " "), part.sql);
    how.sql = how.parts.iter().map(statement).collect::<Vec<_>>().join("\n\n");
    how.restated = Words::new(study.catalog()).question(reading);
    (how.plan, how.reading) = (None, serde_json::to_value(reading).ok());
}
