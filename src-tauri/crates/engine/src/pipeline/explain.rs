//! Puts an answer together: its sentence, table, warnings and methodology.

use sage_api::{ColumnPurpose, Exhibit, Measure, Methodology, Response, ResultColumn};
use sage_plan::algebra::{Output, Purpose};
use sage_plan::english::{Words, capitalised, listed};
use sage_plan::{Binding, Choice, Reading};

use sage_sql::Cancel;

use super::execute::rows;
use super::sentence::Facts;
use super::{Context, Provenance, Worked};
use crate::{Study, chips};

pub const CUT_SHORT: &str = "The answer shows the first 10,000 rows. A CSV or Excel export holds them all.";
const MOST_NEIGHBOURS: usize = 6;

pub struct Answer<'a> {
    pub study: &'a Study,
    pub reading: &'a Reading,
    pub binding: &'a Binding,
    pub context: &'a Context,
    pub worked: &'a Worked,
    pub provenance: Provenance,
}

pub fn sentence(words: Words, computed: sage_analysis::Computed, totals: Option<&sage_api::Row>) -> String {
    let sage_analysis::Computed { reading, binding, analysed, .. } = computed;
    let whole = totals.or(analysed.rows.first().filter(|_| binding.plan.groups.is_empty()));
    let sentence =
        Facts { words, reading, binding, rows: &analysed.rows, whole, precision: &analysed.precision }.sentence();
    [sentence].into_iter().chain(sage_analysis::findings(computed)).collect::<Vec<_>>().join(" ")
}

pub fn response(answer: Answer) -> Response {
    let Answer { study, reading, binding, context, worked, .. } = answer;
    let Worked { sql, results, analysed, .. } = worked;
    let words = Words::new(study.catalog());
    let data = analysed.rows.clone();
    let totals = results.totals.as_ref().and_then(|totals| rows(totals).pop());
    let computed = sage_analysis::Computed { title: "", heading: "", reading, binding, analysed };
    let sentence = sentence(words, computed, totals.as_ref());
    let warnings = warnings(&answer);
    let provenance = answer.provenance;
    let methodology = Methodology {
        data_source: context.sources.join("; "),
        population: format!("{} ({})", binding.population.title(), binding.population_basis),
        filters_applied: filters(words, reading),
        sql: sql.to_owned(),
        entities: provenance.entities,
        defaults: binding
            .assumptions
            .iter()
            .map(|assumption| assumption.text.clone())
            .fold(Vec::new(), |mut said, text| {
                said.extend((!said.contains(&text)).then_some(text));
                said
            })
            .into_iter()
            .chain(worked.caveats.remarks.iter().cloned())
            .chain(provenance.defaults)
            .collect(),
        ignored_words: provenance.set_aside,
        corrections_applied: provenance.corrections.into_iter().chain(chosen(binding)).collect(),
        restated: words.question(reading),
        reader: provenance.reader.to_owned(),
        plan: serde_json::to_value(&binding.plan).ok(),
        reading: serde_json::to_value(reading).ok(),
        values_sql: sage_plan::sql::values(&binding.plan),
        model: analysed.model.clone(),
        methods: analysed.methods.clone(),
        ..Methodology::default()
    };
    Response {
        answer: Some(sentence),
        columns: columns(binding, worked),
        exhibits: sage_analysis::exhibits(computed, totals.as_ref(), study.catalog()),
        data: Some(data),
        totals,
        truncated: results.main.truncated,
        warnings,
        understood_as: chips::of(reading, binding, study.catalog()),
        suggestions: study.reader().next_questions(reading, &provenance.neighbours),
        methodology: Some(methodology),
        cached: results.is_cached,
        ..Response::default()
    }
}

/// What the reviewer settled of the data.
pub fn chosen(binding: &Binding) -> impl Iterator<Item = String> {
    let said = |choice: &Choice| {
        Some(format!("{}: {}, as you chose.", capitalised(&choice.topic), choice.options[choice.taken?]))
    };
    binding.choices.iter().filter_map(said)
}

fn filters(words: Words, reading: &Reading) -> Vec<String> {
    let cohort = reading
        .cohort
        .iter()
        .map(|criterion| format!("The denominator is subjects who {}", words.criterion(criterion)));
    let conditions = reading.conditions.iter().map(|criterion| format!("Subjects who {}", words.criterion(criterion)));
    let records = reading.records.iter().map(|records| capitalised(&words.records(records)));
    cohort
        .chain(conditions)
        .chain(records)
        .chain(words.limits(reading).iter().map(|limit| capitalised(limit)))
        .collect()
}

fn warnings(Answer { worked, provenance, .. }: &Answer) -> Vec<String> {
    let mut warnings = [data_warnings(worked), provenance.warnings.clone()].concat();
    if !provenance.neighbours.is_empty() {
        let shown = &provenance.neighbours[..provenance.neighbours.len().min(MOST_NEIGHBOURS)];
        warnings.push(format!("Similar terms in the study that are not counted: {}.", listed(shown, "and")));
    }
    warnings
}

/// The warnings that come of the data, whoever read the question.
pub fn data_warnings(Worked { results, analysed, caveats, .. }: &Worked) -> Vec<String> {
    let cut_short = results.main.truncated.then(|| CUT_SHORT.to_owned());
    caveats.warnings.iter().chain(&analysed.warnings).cloned().chain(cut_short).collect()
}

/// The exhibits of a result that has no statistics. Without its study, it has no histogram.
pub fn laid_out(response: &Response, study: Option<&Study>, cancel: &Cancel) -> Vec<Exhibit> {
    let arms = study.map(|study| sage_plan::arms(study.catalog())).unwrap_or_default();
    let bins = study.and_then(|study| super::histogram::bins(study, response, cancel));
    sage_analysis::lay_out(response, &arms, bins.unwrap_or_default())
}

pub fn columns(binding: &Binding, worked: &Worked) -> Vec<ResultColumn> {
    let names = worked.results.main.columns.iter().chain(&worked.analysed.added);
    let mut columns: Vec<_> = names.map(|name| column(name, &binding.plan, binding.unit.as_ref())).collect();
    if binding.plan.groups.iter().any(|group| group.label.starts_with("Worst ")) {
        let records = columns.iter_mut().filter(|column| column.name == binding.plan.records_name);
        records.for_each(|column| column.label += " at that level");
    }
    columns
}

pub fn column(name: &str, plan: &sage_plan::Plan, unit: Option<&String>) -> ResultColumn {
    let of =
        |label: &str, purpose| ResultColumn { name: name.to_owned(), label: label.to_owned(), purpose, unit: None };
    if let Some(group) = plan.groups.iter().find(|group| group.name == name) {
        return of(
            &group.label,
            match group.purpose {
                Purpose::Arm => ColumnPurpose::Arm,
                Purpose::Visit => ColumnPurpose::Visit,
                Purpose::Frequency | Purpose::Qualifier | Purpose::Other => ColumnPurpose::Group,
            },
        );
    }
    match &plan.output {
        Output::Subjects(_) | Output::Records(_) if name == plan.subject_id => of("Subject", ColumnPurpose::SubjectId),
        Output::Subjects(listed) | Output::Records(listed) => {
            of(listed.iter().find(|named| named.name == name).map_or(name, |named| &named.label), ColumnPurpose::Detail)
        }
        _ => Measure::column(name, unit).unwrap_or_else(|| of(name, ColumnPurpose::Detail)),
    }
}
