//! A study's description for the prompt: its datasets, columns, labels and coded values.

use std::collections::{BTreeSet, HashMap};

use sage_catalog::{Catalog, Column, Dataset, Kind, Parameter, Role};
use sage_plan::{Population, Reading, bind};

use crate::disclosure::{Disclosure, is_inert};

/// A shorter list is cheaper to repeat than to refer to.
const SHORTEST_SHARED_LIST: usize = 6;
/// Where a parameter leaves one of these empty, a question about it cannot be answered from that column.
const TELLING_ROLES: [Role; 8] = [
    Role::Value,
    Role::Change,
    Role::UpperLimit,
    Role::RangeFlag,
    Role::Grade,
    Role::BaselineFlag,
    Role::AnalysisFlag,
    Role::Derivation,
];

/// Text from the data as a JSON string, which can neither end a line nor close a tag.
pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace("</", "<\\/")
}

fn label(text: &str) -> String {
    if is_inert(text) { quoted(text) } else { "(withheld)".to_owned() }
}

pub(crate) fn name(text: &str) -> String {
    if text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') {
        text.to_owned()
    } else {
        label(text)
    }
}

fn list<'a>(values: impl IntoIterator<Item = &'a str>) -> String {
    format!("[{}]", values.into_iter().map(quoted).collect::<Vec<_>>().join(","))
}

struct Describer<'a, 'd> {
    catalog: &'a Catalog,
    disclosure: &'d Disclosure<'a>,
    /// The column under which each long list was written out.
    written: HashMap<BTreeSet<&'a str>, String>,
}

pub(crate) fn study<'a>(catalog: &'a Catalog, disclosure: &Disclosure<'a>) -> String {
    let mut describer = Describer { catalog, disclosure, written: HashMap::new() };
    let mut datasets: Vec<_> = catalog.datasets.iter().filter(|dataset| !dataset.name.starts_with("SUPP")).collect();
    datasets.sort_by_key(|dataset| (!describer.is_subject_table(dataset), !dataset.is_adam(), &dataset.name));
    let sections: Vec<_> = datasets.into_iter().map(|dataset| describer.dataset(dataset)).collect();
    format!("<study>\n{}\n\n{}\n</study>", populations(catalog), sections.join("\n\n"))
}

fn populations(catalog: &Catalog) -> String {
    let line = |population: Population| {
        let binding = bind(&Reading { population: Some(population), ..Reading::default() }, catalog).ok()?;
        Some(format!("- {}: {}", population.title(), quoted(&binding.population_basis)))
    };
    let lines: Vec<_> = sage_plan::populations(catalog).into_iter().filter_map(line).collect();
    format!("Populations\n{}", lines.join("\n"))
}

impl<'a> Describer<'a, '_> {
    fn is_subject_table(&self, dataset: &Dataset) -> bool {
        self.catalog.subject_table().is_some_and(|table| table.name == dataset.name)
    }

    fn dataset(&mut self, dataset: &'a Dataset) -> String {
        let kind = if self.is_subject_table(dataset) { " This is the subject table." } else { "" };
        let mut lines = vec![format!("## {} {}{kind}", name(&dataset.relation), label(dataset.title()))];
        if dataset.relation != dataset.name {
            lines.push(format!("This is the dataset {} with all of its columns and parts.", name(&dataset.name)));
        }
        if dataset.misdated_rows > 0 {
            lines.push("Some dates here disagree with the study days. Trust the days.".to_owned());
        }
        if dataset.shape.follows_periods {
            let whose = if self.is_subject_table(dataset) {
                "Subjects change"
            } else {
                "Records follow their subject's changes of"
            };
            lines.push(format!("{whose} treatment."));
        }
        lines.extend(
            dataset
                .shape
                .episode
                .iter()
                .map(|group| format!("An event's rows share a subject, term and {}.", name(group))),
        );
        lines.extend(
            dataset.shape.stages.iter().map(|(stage, _)| format!("A subject has an outcome for each {}.", name(stage))),
        );
        let subjects = self.catalog.subject_table().filter(|_| !self.is_subject_table(dataset));
        let is_copy = |column: &&Column| subjects.is_some_and(|table| table.column(&column.name).is_some());
        let (copies, own): (Vec<_>, Vec<_>) = dataset.columns.iter().partition(is_copy);
        let (empty, filled): (Vec<_>, Vec<_>) = own.into_iter().partition(|column| column.is_empty());
        lines.extend(filled.into_iter().map(|column| self.column(dataset, column)));
        for (heading, columns) in [("Also, as in the subject table", copies), ("Empty columns", empty)] {
            let names: Vec<_> = columns.iter().map(|column| name(&column.name)).collect();
            lines.extend((!names.is_empty()).then(|| format!("{heading}: {}", names.join(" "))));
        }
        lines.extend(self.visits(dataset));
        lines.extend(self.parameters(dataset));
        lines.join("\n")
    }

    fn column(&mut self, dataset: &'a Dataset, column: &'a Column) -> String {
        let kind = match column.kind {
            Kind::Text => "text",
            Kind::Number => "number",
            Kind::Date => "date",
            Kind::Timestamp => "timestamp",
            Kind::Time => "time",
        };
        let nullable = if column.filled < dataset.rows { "?" } else { "" };
        let titled = column.label.as_deref().map(label).unwrap_or_default();
        let head = format!("{} {kind}{nullable} {titled}", name(&column.name));
        let is_role = |role| dataset.role(role).is_some_and(|player| player.name == column.name);
        if !dataset.parameters.is_empty() && (is_role(Role::ParameterCode) || is_role(Role::ParameterName)) {
            return format!("{head} see the parameters");
        }
        let values = self.disclosure.values(dataset, column);
        if values.is_empty() {
            return head;
        }
        let rest = if (values.len() as u64) < column.distinct { " and others" } else { "" };
        if let Some(first) = self.written.get(&values) {
            return format!("{head} values as {first}{rest}");
        }
        let decoded = column.code_list.iter().filter(|code| values.contains(code.code.as_str())).filter_map(|code| {
            let decode = code.decode.as_ref().filter(|decode| !decode.eq_ignore_ascii_case(&code.code))?;
            (!column.is_flag()).then(|| format!(" {}={}", quoted(&code.code), label(decode)))
        });
        let line = format!("{head} {}{rest}{}", list(values.iter().copied()), decoded.collect::<String>());
        if values.len() >= SHORTEST_SHARED_LIST {
            self.written.insert(values, format!("{}.{}", name(&dataset.relation), name(&column.name)));
        }
        line
    }

    fn visits(&self, dataset: &'a Dataset) -> Option<String> {
        let shared = self.disclosure.values(dataset, dataset.role(Role::Visit)?);
        let repeats =
            dataset.visits.iter().filter(|visit| visit.copied_rows.max(visit.derived_rows) * 10 >= visit.rows * 9);
        let names: Vec<_> = repeats.map(|visit| visit.name.as_str()).filter(|name| shared.contains(name)).collect();
        (!names.is_empty()).then(|| format!("Visits made of derived or copied rows: {}", list(names)))
    }

    fn parameters(&self, dataset: &'a Dataset) -> Vec<String> {
        let Some(codes) = dataset.role(Role::ParameterCode) else { return Vec::new() };
        let shared = self.disclosure.values(dataset, codes);
        let parameters = dataset.parameters.iter().filter(|parameter| shared.contains(parameter.code.as_str()));
        let heading = format!("Parameters ({}, then the name):", name(&codes.name));
        [heading].into_iter().chain(parameters.map(|parameter| self.parameter(dataset, parameter))).collect()
    }

    fn parameter(&self, dataset: &'a Dataset, parameter: &'a Parameter) -> String {
        let mut parts = vec![format!("- {} {}", quoted(&parameter.code), label(&parameter.name))];
        let unit = parameter.unit.as_ref().filter(|unit| !parameter.name.contains(*unit));
        parts.extend(unit.map(|unit| format!("in {}", label(unit))));
        let results = self.disclosure.results(dataset, parameter);
        parts.extend((!results.is_empty()).then(|| format!("results {}", list(results))));
        let grain = &parameter.grain;
        let qualifiers = grain.qualifiers().filter_map(|own| dataset.column(own));
        parts.extend(
            qualifiers.map(|column| format!("{} values of {}", parameter.choices(column).len(), name(&column.name))),
        );
        let flags: BTreeSet<_> = grain.flags.values().map(|flag| name(flag)).collect();
        let facts = [
            grain
                .baselines
                .as_ref()
                .filter(|_| grain.is_copied_by_baseline)
                .map(|own| format!("copied for each {}", name(own))),
            (flags.len() > 1).then(|| format!("flagged at different visits by {}", Vec::from_iter(flags).join(" "))),
            grain.is_averaged.then(|| "averaged".to_owned()),
            grain.has_bounds.then(|| "has bounds".to_owned()),
        ];
        parts.extend(facts.into_iter().flatten());
        let telling = TELLING_ROLES.into_iter().filter_map(|role| dataset.role(role));
        let empty: Vec<_> = telling.filter(|column| !parameter.has(column)).map(|column| name(&column.name)).collect();
        parts.extend((!empty.is_empty()).then(|| format!("no {}", empty.join(" "))));
        parts.extend(parameter.repeats_at_visit.then(|| "repeats at a visit".to_owned()));
        parts.join("; ")
    }
}
