//! A reviewer's labels and roles for columns. They are kept beside a study, and laid over each cut as it is opened.

use std::sync::Arc;

use sage_api::{ColumnNote, ErrorCode, Problem, RoleChoice};
use sage_catalog::{Catalog, Column, Dataset, Documentation, Role};
use sage_study::Cut;
use serde::Deserialize;
use serde_json::json;

use super::roles;
use crate::pipeline::sanitize;
use crate::{Engine, Study};

const NOTE: &str = "columns";
const FORMAT_VERSION: u32 = 1;
const LONGEST_LABEL: usize = 200;

fn refuse(message: impl std::fmt::Display) -> Problem {
    Problem::new(ErrorCode::BadRequest, message)
}

fn locate<'a>(catalog: &'a Catalog, dataset: &str, column: &str) -> Result<(&'a Dataset, &'a Column), Problem> {
    let found = catalog.dataset(dataset).and_then(|dataset| Some((dataset, dataset.column(column)?)));
    found.ok_or_else(|| Problem::new(ErrorCode::NotInStudy, format!("This data cut has no column {dataset}.{column}.")))
}

/// The note's role, if the catalog has its column and the role fits it.
fn checked_role(catalog: &Catalog, note: &ColumnNote) -> Result<Option<Role>, Problem> {
    let (dataset, column) = locate(catalog, &note.dataset, &note.column)?;
    let Some(key) = &note.role else { return Ok(None) };
    let role = roles::with_key(key).ok_or_else(|| refuse(format!("\"{key}\" is not a role.")))?;
    roles::misfit(catalog, dataset, column, role).map_or(Ok(Some(role)), |reason| Err(refuse(reason)))
}

fn is_about(note: &ColumnNote, dataset: &str, column: &str) -> bool {
    note.dataset.eq_ignore_ascii_case(dataset) && note.column.eq_ignore_ascii_case(column)
}

impl Study {
    /// The roles that a column can be given.
    pub fn roles_for(&self, dataset: &str, column: &str) -> Result<Vec<RoleChoice>, Problem> {
        let (dataset, column) = locate(self.delivered(), dataset, column)?;
        let fitting =
            Role::ALL.iter().filter(|role| roles::misfit(self.delivered(), dataset, column, **role).is_none());
        Ok(fitting.map(|role| RoleChoice { key: roles::key(*role), title: role.title().to_owned() }).collect())
    }
}

impl Engine {
    pub fn column_notes(&self, study: &Study) -> Result<Vec<ColumnNote>, Problem> {
        self.notes_of(&study.info().study)
    }

    /// Replaces any note on the same column, and gives the study as it now reads.
    pub fn save_column_note(&self, study: &Study, note: ColumnNote) -> Result<Arc<Study>, Problem> {
        let label = note.label.as_deref().map(str::trim).filter(|label| !label.is_empty());
        if label.is_some_and(|label| label.chars().count() > LONGEST_LABEL) {
            return Err(refuse(format!("A label can have at most {LONGEST_LABEL} characters.")));
        }
        // Labels are sent to Claude, so they are screened as questions are.
        let label = label.map(|label| sanitize::question(study, label)).transpose()?;
        if checked_role(study.delivered(), &note)?.is_none() && label.is_none() {
            return Err(refuse("Give the column a label or a role."));
        }
        let (dataset, column) = locate(study.delivered(), &note.dataset, &note.column)?;
        let mut notes = self.column_notes(study)?;
        notes.retain(|other| !is_about(other, &dataset.name, &column.name));
        notes.push(ColumnNote { dataset: dataset.name.clone(), column: column.name.clone(), label, role: note.role });
        self.keep_notes(study, &notes)
    }

    /// Gives the study as it now reads.
    pub fn remove_column_note(&self, study: &Study, dataset: &str, column: &str) -> Result<Arc<Study>, Problem> {
        let mut notes = self.column_notes(study)?;
        let place = notes.iter().position(|note| is_about(note, dataset, column));
        notes.remove(place.ok_or_else(|| refuse(format!("You have not described {dataset}.{column}.")))?);
        self.keep_notes(study, &notes)
    }

    /// A note that no longer fits the data is left out, and the cut's warnings say so.
    pub(crate) fn with_column_notes(&self, mut cut: Cut) -> Result<Cut, Problem> {
        for note in self.notes_of(&cut.info.study)? {
            let role = match checked_role(&cut.catalog, &note) {
                Ok(role) => role,
                Err(problem) => {
                    cut.info.warnings.push(format!("Your description of {} was not used. {problem}", note.column));
                    continue;
                }
            };
            for dataset in &mut cut.catalog.datasets {
                for column in dataset.columns.iter_mut().filter(|column| is_about(&note, &dataset.name, &column.name)) {
                    column.role = role;
                    if note.label.is_some() {
                        column.own_label = std::mem::replace(&mut column.label, note.label.clone());
                        column.documentation = Some(Documentation::Reviewer);
                    }
                }
            }
        }
        Ok(cut)
    }

    pub(crate) fn notes_of(&self, study: &str) -> Result<Vec<ColumnNote>, Problem> {
        let Some(kept) = self.store.note(study, NOTE)? else { return Ok(Vec::new()) };
        let notes = Vec::deserialize(&kept["notes"]).ok().filter(|_| kept["format_version"] == FORMAT_VERSION);
        notes.ok_or_else(|| {
            Problem::new(ErrorCode::Storage, "This study's columns were described by a later SAGE. Update SAGE.")
        })
    }

    fn keep_notes(&self, study: &Study, notes: &[ColumnNote]) -> Result<Arc<Study>, Problem> {
        let info = study.info();
        self.store.set_note(&info.study, NOTE, &json!({ "format_version": FORMAT_VERSION, "notes": notes }))?;
        self.close_beside();
        self.open_cut(&info.id)
    }
}
