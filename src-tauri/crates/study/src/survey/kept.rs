//! A survey on disk: `<cut id>.survey.json` beside its cut. One that is missing, damaged or out of date is made again.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;

use sage_catalog::{Catalog, Documentation};
use serde::{Deserialize, Serialize};

use super::Survey;
use crate::work::Progress;
use crate::{Cut, LibraryError, cut, import};

/// Raised whenever a rule changes.
const RULES_VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Kept<S> {
    basis: String,
    survey: S,
}

/// All that a survey rests on besides its cut: the rules, and what the reviewer has said of the columns.
fn basis(delivered: &Catalog) -> String {
    let columns = delivered.datasets.iter().flat_map(|dataset| dataset.columns.iter().map(move |one| (dataset, one)));
    let noted = columns.filter(|(_, one)| one.role.is_some() || one.documentation == Some(Documentation::Reviewer));
    let notes: Vec<_> =
        noted.map(|(dataset, one)| (&dataset.name, &one.name, one.role, &one.label, &one.own_label)).collect();
    serde_json::json!([RULES_VERSION, notes]).to_string()
}

pub(crate) fn keep(cut_path: &Path, delivered: &Catalog, survey: &Survey) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(cut_path.with_file_name(""))?;
    draft.write_all(&serde_json::to_vec(&Kept { basis: basis(delivered), survey })?)?;
    draft.persist(cut_path.with_extension("survey.json"))?;
    Ok(())
}

pub(crate) fn kept_or_made(cut: &Cut) -> Result<Survey, LibraryError> {
    let bytes = std::fs::read(cut.path.with_extension("survey.json")).unwrap_or_default();
    let kept = serde_json::from_slice::<Kept<Survey>>(&bytes).ok();
    if let Some(kept) = kept.filter(|kept| kept.basis == basis(&cut.catalog)) {
        return Ok(kept.survey);
    }
    let failed = |error: &dyn ToString| LibraryError::Unreadable { path: cut.path.clone(), cause: error.to_string() };
    let db = cut::open(&cut.path)?;
    db.execute_batch(&format!("SET memory_limit = '{}'", import::MEMORY_LIMIT)).map_err(|error| failed(&error))?;
    let survey = super::run(&db, &cut.catalog, &mut Progress::new(&mut |_, _| ControlFlow::Continue(())));
    let survey = survey.map_err(|error| failed(&error))?;
    // A home that cannot be written to still answers, and surveys again at each opening.
    drop(keep(&cut.path, &cut.catalog, &survey));
    Ok(survey)
}
