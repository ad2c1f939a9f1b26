//! Whether new files look like a later cut of a study, and not like a stray file or another trial.

use std::collections::BTreeSet;

use sage_catalog::{Catalog, Column, Role};

use crate::ImportError;

const MOST_NAMED: usize = 8;

fn values(column: Option<&Column>) -> BTreeSet<String> {
    let listed = column.filter(|column| column.is_listed());
    listed.into_iter().flat_map(Column::texts).map(|text| text.trim().to_uppercase()).collect()
}

fn study_ids(catalog: &Catalog) -> BTreeSet<String> {
    catalog.datasets.iter().flat_map(|dataset| values(dataset.column("STUDYID"))).collect()
}

fn subjects(catalog: &Catalog) -> BTreeSet<String> {
    values(catalog.subject_table().and_then(|table| table.role(Role::SubjectId)))
}

fn named(names: impl IntoIterator<Item = impl Into<String>>) -> String {
    let mut names: Vec<String> = names.into_iter().map(Into::into).collect();
    let more = names.len().saturating_sub(MOST_NAMED);
    names.truncate(MOST_NAMED);
    names.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
}

pub(crate) fn check(earlier: &Catalog, new: &Catalog, withheld: &[sage_api::Withheld]) -> Result<(), ImportError> {
    let mut differences = Vec::new();
    let (was, is) = (study_ids(earlier), study_ids(new));
    if !was.is_empty() && !is.is_empty() && was != is {
        differences.push(format!("The study id was {}, and is now {}.", named(was), named(is)));
    }
    let is_kept = |name: &str| new.dataset(name).is_some_and(|own| own.rows > 0);
    let gone = earlier.datasets.iter().filter(|dataset| {
        dataset.rows > 0 && !is_kept(&dataset.name) && !crate::blind::withholds(withheld, dataset, None)
    });
    let gone = named(gone.map(|dataset| &dataset.name));
    differences.extend((!gone.is_empty()).then(|| format!("These datasets are gone or empty: {gone}.")));
    let (was, is) = (subjects(earlier), subjects(new));
    if new.subject_table().is_none_or(|table| table.subjects == 0) {
        differences.push("There are no subjects.".to_owned());
    } else if !was.is_empty() && !is.is_empty() && was.is_disjoint(&is) {
        differences.push("None of the earlier subjects is among them.".to_owned());
    }
    if differences.is_empty() { Ok(()) } else { Err(ImportError::Unlike(differences.join(" "))) }
}
