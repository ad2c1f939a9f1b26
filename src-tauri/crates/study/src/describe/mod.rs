//! Gives datasets and columns their labels and code lists, from the best source that has them.

mod standard;

use sage_catalog::{Code, Dataset, Documentation, Role};
use sage_formats::metadata::{DatasetDescription, Metadata};
use sage_formats::{Format, define, specification};

use crate::find::{Content, StudyFile};
use crate::{ImportError, Source};

/// The sponsor's documents and their files' names, best first.
pub struct Descriptions(Vec<(Documentation, Metadata, String)>);

impl Descriptions {
    pub fn read(files: &[StudyFile]) -> Result<(Self, Vec<Source>), ImportError> {
        let (mut documents, mut sources) = (Vec::new(), Vec::new());
        for file in files {
            let document = match file.content {
                Content::Define => define::read(&file.path).map(|metadata| Some((Documentation::Define, metadata))),
                Content::Streamed(format @ (Format::Excel | Format::Delimited)) => {
                    // A file that cannot be read is refused when its turn comes, unless a better format replaces it.
                    let metadata = specification::read(&file.path, format).ok().flatten();
                    Ok(metadata.map(|metadata| (Documentation::Specification, metadata)))
                }
                Content::Streamed(_) | Content::Parquet => Ok(None),
            };
            if let Some((source, metadata)) = document.map_err(|cause| file.refuse(cause))? {
                documents.push((source, metadata, file.name.clone()));
                sources.push(file.source()?);
            }
        }
        documents.sort_by_key(|(source, ..)| *source != Documentation::Define);
        Ok((Self(documents), sources))
    }

    /// Whether a column is numeric, by the sponsor's documents or else the standards. Names are in upper case.
    pub fn is_numeric(&self, datasets: &[&str], column: &str) -> Option<bool> {
        let mut described = datasets.iter().flat_map(|dataset| self.of(dataset));
        let by_sponsor = described.find_map(|(_, description)| description.variables.get(column)?.is_numeric);
        by_sponsor.or_else(|| standard::variable(column).map(|variable| variable.is_numeric))
    }

    /// A warning for each document that turned out to be about something else.
    pub fn unused(&self, datasets: &[Dataset]) -> impl Iterator<Item = String> {
        let is_used =
            |metadata: &Metadata| datasets.iter().any(|dataset| metadata.datasets.contains_key(&dataset.name));
        let unused = self.0.iter().filter(move |(_, metadata, _)| !is_used(metadata));
        unused.map(|(.., file)| format!("{file} describes variables, but none of the imported datasets."))
    }

    fn of(&self, dataset: &str) -> Vec<(Documentation, &DatasetDescription)> {
        self.0.iter().filter_map(|(source, metadata, _)| Some((*source, metadata.datasets.get(dataset)?))).collect()
    }

    pub fn apply(&self, dataset: &mut Dataset) {
        for (source, description) in self.of(&dataset.name).into_iter().rev() {
            dataset.label = description.label.clone().or(dataset.label.take());
            if !description.keys.is_empty() {
                dataset.keys = description.keys.clone();
            }
            for column in &mut dataset.columns {
                let Some(variable) = description.variables.get(&column.name.to_uppercase()) else { continue };
                if variable.label.is_some() {
                    (column.label, column.documentation) = (variable.label.clone(), Some(source));
                }
                column.dictionary = variable.dictionary.clone().or(column.dictionary.take());
                if !variable.codes.is_empty() {
                    let codes = variable.codes.iter().cloned();
                    column.code_list = codes.map(|entry| Code { code: entry.code, decode: entry.decode }).collect();
                }
            }
        }
    }

    /// Names the parameters that the data leave unnamed, from the code's decode or its value-level metadata.
    pub fn name_parameters(&self, dataset: &mut Dataset) {
        let Some(selector) = dataset.role(Role::ParameterCode).cloned() else { return };
        let descriptions = self.of(&dataset.name);
        for parameter in dataset.parameters.iter_mut().filter(|parameter| parameter.name == parameter.code) {
            let decode = selector.code_list.iter().find(|entry| entry.code == parameter.code);
            let value_label = || {
                let values = descriptions.iter().flat_map(|(_, description)| &description.values);
                values
                    .filter(|value| {
                        value.selector.eq_ignore_ascii_case(&selector.name) && value.selected == parameter.code
                    })
                    .find_map(|value| value.description.label.clone())
            };
            if let Some(name) = decode.and_then(|entry| entry.decode.clone()).or_else(value_label) {
                parameter.unit = parameter.unit.take().or_else(|| crate::learn::bracketed_unit(&name));
                parameter.name = name;
            }
        }
    }
}

/// Labels what neither the sponsor nor the file did.
pub fn apply_standard(dataset: &mut Dataset) {
    dataset.label = dataset.label.take().or_else(|| standard::dataset_label(&dataset.name));
    for column in dataset.columns.iter_mut().filter(|column| column.label.is_none()) {
        if let Some(variable) = standard::variable(&column.name.to_uppercase()) {
            (column.label, column.documentation) = (Some(variable.label), Some(Documentation::Standard));
        }
    }
}
