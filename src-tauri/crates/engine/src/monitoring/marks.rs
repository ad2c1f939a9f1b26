//! Which subjects have been reviewed, and whose records have changed since.

use std::collections::{HashMap, HashSet};

use sage_api::{Problem, RecordChange, ReviewStatus, SubjectMark, WorkItem};
use sage_plan::{Population, Reading};

use crate::records::{checked_note, now};
use crate::{Cancel, Engine, Study};

fn folded(subject: &str) -> String {
    subject.trim().to_uppercase()
}

fn everyone(study: &Study) -> Result<Vec<String>, Problem> {
    study.subjects_of(Reading { population: Some(Population::Screened), ..Reading::default() })
}

impl Engine {
    pub fn mark_subject(
        &self,
        study: &Study,
        subject: &str,
        status: ReviewStatus,
        note: &str,
    ) -> Result<SubjectMark, Problem> {
        self.vouch_for(study)?;
        // A query about a subject who has gone from the data must still be closed.
        let marked = self.store.subject_marks(&study.info().study)?.into_iter().map(|mark| mark.subject);
        let subject = everyone(study)?.into_iter().chain(marked).find(|own| folded(own) == folded(subject));
        let mark = SubjectMark {
            subject: subject
                .ok_or_else(|| Problem::new(sage_api::ErrorCode::NotInStudy, "This study has no such subject."))?,
            status,
            note: checked_note(status, note)?.to_owned(),
            by: self.store.os_user().to_owned(),
            at: now(),
            data_cut: study.info().id.clone(),
            is_handed_over: false,
        };
        self.store.mark_subject(&study.info().study, &mark.data_cut, &mark)?;
        Ok(mark)
    }

    /// Every subject, and any that were marked and have since gone.
    pub fn worklist(&self, study: &Study, cancel: &Cancel) -> Result<Vec<WorkItem>, Problem> {
        let unmarked = |subject: &String| WorkItem {
            subject: subject.clone(),
            status: None,
            changed_since_review: false,
            marks: Vec::new(),
        };
        let mut items: std::collections::BTreeMap<_, _> =
            everyone(study)?.iter().map(|own| (folded(own), unmarked(own))).collect();
        for mark in self.store.subject_marks(&study.info().study)? {
            items.entry(folded(&mark.subject)).or_insert_with(|| unmarked(&mark.subject)).marks.push(mark);
        }
        let mut changed_since: HashMap<String, Option<HashSet<String>>> = HashMap::new();
        for (subject, item) in &mut items {
            let Some(SubjectMark { data_cut, .. }) = item.marks.last() else { continue };
            item.status =
                Some(if item.open_queries().next().is_some() { ReviewStatus::Queried } else { ReviewStatus::Reviewed });
            if *data_cut != study.info().id {
                let changed = changed_since.entry(data_cut.clone()).or_insert_with(|| {
                    Some(
                        self.changes(study, Some(data_cut), cancel)
                            .ok()?
                            .records
                            .iter()
                            .filter_map(|own| own.subject.as_deref().map(folded))
                            .collect(),
                    )
                });
                // Where the cut that was reviewed cannot be read, nothing shows that the review still holds.
                item.changed_since_review = changed.as_ref().is_none_or(|changed| changed.contains(subject));
            }
        }
        Ok(items.into_values().collect())
    }

    /// What differs in a subject's records since their last mark, or with none since the cut before.
    pub fn subject_changes(&self, study: &Study, subject: &str, cancel: &Cancel) -> Result<Vec<RecordChange>, Problem> {
        let is_them = |other: &str| folded(other) == folded(subject);
        let marked = self.store.subject_marks(&study.info().study)?.into_iter().rfind(|mark| is_them(&mark.subject));
        let since = marked.map(|mark| mark.data_cut).or(self.cut_before(study)?);
        let Some(since) = since.filter(|own| *own != study.info().id) else { return Ok(Vec::new()) };
        let changes = self.changes(study, Some(&since), cancel)?;
        Ok(changes.records.iter().filter(|own| own.subject.as_deref().is_some_and(is_them)).cloned().collect())
    }
}
