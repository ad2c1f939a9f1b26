//! Who is behind an answer, and who came or went between two.

use std::collections::BTreeSet;

use sage_api::{ColumnPurpose, Response, Row, SubjectChanges};
use sage_plan::algebra::{Named, Value};
use sage_plan::{Plan, sql};
use sage_sql::Cancel;

use super::replay::read_plan;
use crate::Study;

/// Past this, a ranked or filtered table's groups are not opened one by one.
const MOST_GROUPS: usize = 200;

type Subjects = BTreeSet<String>;

/// An answer, with the cut that it was made from if that can still be opened.
pub struct Behind<'a> {
    response: &'a Response,
    source: Option<(&'a Study, Plan)>,
    cancel: &'a Cancel,
}

fn text(cell: &serde_json::Value) -> Option<String> {
    (!cell.is_null()).then(|| cell.as_str().map_or_else(|| cell.to_string(), str::to_owned))
}

impl<'a> Behind<'a> {
    pub fn new(response: &'a Response, study: Option<&'a Study>, cancel: &'a Cancel) -> Self {
        let plan = response.methodology.as_ref().and_then(|methodology| read_plan(methodology.plan.as_ref()?).ok());
        Self { response, source: study.zip(plan), cancel }
    }

    /// Everyone in the rows that the answer showed.
    pub fn all(&self) -> Option<Subjects> {
        let rows = self.response.data.as_ref()?;
        let listed = self.response.columns.iter().find(|column| column.purpose == ColumnPurpose::SubjectId);
        if let Some(column) = listed.filter(|_| !self.response.truncated) {
            return Some(rows.iter().filter_map(|row| text(row.get(&column.name)?)).collect());
        }
        let (_, plan) = self.source.as_ref()?;
        if plan.top.is_none() && plan.having.is_none() {
            return self.in_group(&Row::new());
        }
        if plan.groups.is_empty() || rows.len() > MOST_GROUPS {
            return None;
        }
        rows.iter().try_fold(Subjects::new(), |all, row| Some(&all | &self.in_group(row)?))
    }

    /// Everyone who is counted in this row's group, whether or not the answer showed the row.
    pub fn in_group(&self, row: &Row) -> Option<Subjects> {
        let (study, plan) = self.source.as_ref()?;
        let id =
            Named { name: "subject".to_owned(), label: String::new(), value: Value::Subject(plan.subject_id.clone()) };
        let listing = sql::query(&sql::subjects_of(&plan.narrowed(|name| row.get(name).map(text)), vec![id]));
        // In one cell, so that the limit on rows cannot cut the list short.
        let gathered = sage_sql::validate(&format!("SELECT list(subject) FROM ({listing}) AS listed"), study.catalog());
        let table = study.database.run(&gathered.ok()?, self.cancel).ok()?;
        Some(table.rows.first()?.first()?.as_array().into_iter().flatten().filter_map(text).collect())
    }
}

pub fn changes(before: Option<Subjects>, after: Option<Subjects>) -> Option<SubjectChanges> {
    let (before, after) = (before?, after?);
    Some(SubjectChanges {
        came: after.difference(&before).cloned().collect(),
        went: before.difference(&after).cloned().collect(),
    })
}
