//! Marks on subjects. They live in the trail alone, so the chain covers them.

use sage_api::{SubjectMark, TrailKind};

use crate::{Store, StoreError};

impl Store {
    /// `data_cut` is one of the study's own, which ties the mark to the study under any later name.
    pub fn mark_subject(&self, study: &str, data_cut: &str, mark: &SubjectMark) -> Result<(), StoreError> {
        self.append(TrailKind::Subject, study, data_cut, &serde_json::json!(mark)).map(drop)
    }

    /// Oldest first.
    pub fn subject_marks(&self, study: &str) -> Result<Vec<SubjectMark>, StoreError> {
        let select =
            "SELECT details FROM trail WHERE kind = 'subject' AND data_cut IN (SELECT id FROM cuts WHERE study = ?)
                      ORDER BY details ->> 'at', number";
        let parse = |row: &rusqlite::Row| Ok(serde_json::from_str(&row.get::<_, String>(0)?)?);
        self.read(|connection| connection.prepare_cached(select)?.query_and_then([study], parse)?.collect())
    }
}
