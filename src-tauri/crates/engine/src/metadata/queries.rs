//! Loading, showing and removing FDA's list of medical queries, which every study shares.

use std::path::Path;

use sage_api::{ErrorCode, Problem, QueryList, TrailKind};
use sage_catalog::Catalog;
use sage_study::meddra::{Entry, Level, key};
use sage_study::queries::List;
use serde_json::json;

use crate::Engine;

fn unusable(cause: std::io::Error) -> Problem {
    Problem::new(
        ErrorCode::Storage,
        format!("SAGE's copy of the medical queries could not be used ({cause}). Load the list again, or remove it."),
    )
}

fn shown(list: List) -> QueryList {
    let terms = list.queries.iter().map(|query| query.broad.len() as u64).sum();
    QueryList {
        file: list.source.file,
        sha256: list.source.sha256,
        loaded_at: list.loaded_at,
        queries: list.queries.len() as u64,
        terms,
    }
}

/// The narrow and the broad search of each query, by the key of its name.
pub(super) fn entries(catalog: &Catalog) -> Vec<(String, Entry)> {
    let searches = catalog
        .queries
        .iter()
        .flatten()
        .flat_map(|own| [(own, Level::Narrow, &own.narrow), (own, Level::Broad, &own.broad)]);
    let entry = |(query, level, terms): (&sage_catalog::MedicalQuery, _, &Vec<_>)| {
        (
            key(&query.name),
            Entry { level, name: query.name.clone(), terms: terms.clone(), is_algorithmic: false, is_ocmq: true },
        )
    };
    searches.map(entry).collect()
}

impl Engine {
    pub fn query_list(&self) -> Result<Option<QueryList>, Problem> {
        Ok(self.library.queries().open().map_err(unusable)?.map(shown))
    }

    /// Keeps a copy in place of any earlier one. A study that is open must be opened again to use it.
    pub fn load_query_list(&self, file: &Path) -> Result<QueryList, Problem> {
        let list =
            List::read(&crate::home::expanded(file)).map_err(|cause| Problem::new(ErrorCode::ImportFailed, cause))?;
        let earlier = self.query_list().unwrap_or_default();
        self.library.queries().keep(&list).map_err(unusable)?;
        let list = shown(list);
        self.record_query_list(earlier, Some(&list)).map(|()| list)
    }

    pub fn remove_query_list(&self) -> Result<(), Problem> {
        let earlier = self.query_list();
        if earlier == Ok(None) {
            return Err(Problem::new(ErrorCode::BadRequest, "No list of medical queries is loaded."));
        }
        self.library.queries().remove().map_err(unusable)?;
        self.record_query_list(earlier.unwrap_or_default(), None)
    }

    fn record_query_list(&self, from: Option<QueryList>, to: Option<&QueryList>) -> Result<(), Problem> {
        self.close_beside();
        let details = json!({ "shelf": "app", "key": "medical queries", "from": from, "to": to });
        Ok(self.store.append(TrailKind::Settings, None, None, &details).map(drop)?)
    }
}
