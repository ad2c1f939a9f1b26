//! Who is behind an answer, and who came, went or changed between two.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;

use sage_analysis::PART;
use sage_api::{ColumnPurpose, Response, Row, SubjectChanges};
use sage_plan::algebra::Output;
use sage_plan::{Plan, sql};
use sage_sql::Cancel;
use serde_json::Value;

use super::replay::read_plan;
use crate::Study;

/// Each subject, with a digest of all that they put into a result, in whatever order.
pub type Subjects = BTreeMap<String, u64>;
type Key = Vec<Option<String>>;

/// The subjects of each group of each of an answer's plans.
pub struct Behind(Vec<Section>);

struct Section {
    title: String,
    groups: Vec<String>,
    subjects: HashMap<Key, Subjects>,
    /// The groups that the answer showed, where it kept only some.
    shown: Option<HashSet<Key>>,
}

/// Ten digits leave out the noise of sums that were added up in another order.
fn text(cell: &Value) -> Option<String> {
    match cell {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.as_f64().map_or_else(|| other.to_string(), |number| format!("{number:.9e}"))),
    }
}

fn add<'a>(subjects: &mut Subjects, subject: &Value, cells: impl Iterator<Item = &'a Value>) {
    let mut hasher = DefaultHasher::new();
    cells.filter_map(text).for_each(|cell| cell.hash(&mut hasher));
    let name = subject.as_str().map_or_else(|| subject.to_string(), str::to_owned);
    let digest = subjects.entry(name).or_default();
    *digest = digest.wrapping_add(hasher.finish());
}

impl Section {
    fn read<'a>(
        title: &str,
        plan: &Plan,
        rows: impl Iterator<Item = &'a Row>,
        study: &Study,
        cancel: &Cancel,
    ) -> Option<Self> {
        let is_listing = matches!(plan.output, Output::Subjects(_) | Output::Records(_));
        let groups: Vec<_> = plan.groups.iter().filter(|_| !is_listing).map(|group| group.name.clone()).collect();
        let mut section = Self { title: title.to_owned(), groups, subjects: HashMap::new(), shown: None };
        if !is_listing && (plan.top.is_some() || plan.having.is_some()) {
            section.shown = Some(rows.map(|row| section.key(row)).collect());
        }
        let id = if is_listing { &plan.subject_id } else { "subject" };
        let sql = sage_sql::validate(&sql::contributions(plan), study.catalog()).ok()?;
        let mut is_named = true;
        let mut take = |names: &[String], cells: Vec<Value>| {
            let cell = |name: &str| cells.get(names.iter().position(|own| own == name)?);
            let Some(subject) = cell(id) else {
                is_named = false;
                return ControlFlow::Break(());
            };
            let key = section.groups.iter().map(|name| cell(name).and_then(text)).collect();
            add(section.subjects.entry(key).or_default(), subject, cells.iter());
            ControlFlow::Continue(())
        };
        study.database.stream(&sql, cancel, &mut take).ok()?;
        is_named.then_some(section)
    }

    fn key(&self, row: &Row) -> Key {
        self.groups.iter().map(|name| row.get(name).and_then(text)).collect()
    }
}

impl Behind {
    /// `None` where that cannot be told: the answer's cut is gone, or its own SQL names no subject.
    pub fn of(response: &Response, study: Option<&Study>, cancel: &Cancel) -> Option<Self> {
        let (how, data) = (response.methodology.as_ref()?, response.data.as_ref()?);
        if let Some(plan) = &how.plan {
            return Some(Self(vec![Section::read("", &read_plan(plan).ok()?, data.iter(), study?, cancel)?]));
        }
        if how.parts.is_empty() {
            let id = response.columns.iter().find(|column| column.purpose == ColumnPurpose::SubjectId);
            let (id, mut subjects) = (id.filter(|_| !response.truncated)?, Subjects::new());
            data.iter()
                .for_each(|row| row.get(&id.name).into_iter().for_each(|own| add(&mut subjects, own, row.values())));
            let subjects = [(Vec::new(), subjects)].into();
            return Some(Self(vec![Section { title: String::new(), groups: Vec::new(), subjects, shown: None }]));
        }
        let sections = how.parts.iter().map(|part| {
            let is_own = |row: &&Row| row.get(PART).is_none_or(|title| *title == *part.title);
            let rows = part.rows.as_ref().unwrap_or(data).iter().filter(is_own);
            Section::read(&part.title, &read_plan(&part.plan).ok()?, rows, study?, cancel)
        });
        sections.collect::<Option<_>>().map(Self)
    }

    /// Everyone in the rows that the answer showed.
    pub fn all(&self) -> Subjects {
        let mut all = Subjects::new();
        for Section { subjects, shown, .. } in &self.0 {
            let groups = subjects.iter().filter(|(key, _)| shown.as_ref().is_none_or(|shown| shown.contains(*key)));
            for (subject, own) in groups.flat_map(|(_, subjects)| subjects) {
                let digest = all.entry(subject.clone()).or_default();
                *digest = digest.wrapping_add(*own);
            }
        }
        all
    }

    /// Everyone who is counted in this row's group, whether or not the answer showed the row.
    pub fn in_group(&self, part: &str, row: &Row) -> Option<Subjects> {
        let section = self.0.iter().find(|section| section.title == part && !section.groups.is_empty())?;
        Some(section.subjects.get(&section.key(row)).cloned().unwrap_or_default())
    }
}

pub fn changes(before: &Subjects, after: &Subjects) -> SubjectChanges {
    let only_in =
        |one: &Subjects, other: &Subjects| one.keys().filter(|own| !other.contains_key(*own)).cloned().collect();
    let differs = |(subject, digest): &(&String, &u64)| before.get(*subject).is_some_and(|earlier| earlier != *digest);
    SubjectChanges {
        came: only_in(after, before),
        went: only_in(before, after),
        changed: after.iter().filter(differs).map(|(subject, _)| subject.clone()).collect(),
    }
}
