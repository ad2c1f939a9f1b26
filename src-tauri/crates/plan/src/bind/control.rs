//! The group that the others are compared with.

use sage_catalog::Catalog;
use sage_catalog::values::{mentions, plain_words};

use super::choices::Choice;
use super::{Binder, Bound, Unbound, arms};
use crate::algebra::{Group, Key, Plan, Purpose, Value};
use crate::{Analysis, Method, Reading};

/// The topic under which a study's control is kept once the reviewer has chosen it.
pub const CONTROL: &str = "control arm";
/// Stand in a reading for the control and for all the other arms, where no arm's name says which is which.
pub const UNNAMED_CONTROL: &str = "control";
pub const UNNAMED_ACTIVE: &str = "active";
const CONTROLS: [&str; 8] =
    ["control ", "comparator", "vehicle", "sham ", "standard of care", "usual care", "soc ", "saline"];

pub fn is_placebo(arm: &str) -> bool {
    mentions(arm, &["placebo", "pbo "])
}

pub fn is_control(arm: &str) -> bool {
    is_placebo(arm) || mentions(arm, &CONTROLS)
}

/// The one label that is named as a control: placebo before any other, and "placebo" before "drug + placebo".
fn named_as_control(labels: &[String]) -> Option<&String> {
    let rank = |label: &&String| (!is_placebo(label), plain_words(label).split(' ').count());
    let controls = || labels.iter().filter(|label| is_control(label));
    let best = controls().min_by_key(rank)?;
    (controls().filter(|other| rank(other) == rank(&best)).count() == 1).then_some(best)
}

/// The arm that the others are compared with, if its name says so.
pub fn control_arm(catalog: &Catalog) -> Option<String> {
    named_as_control(&arms(catalog)).cloned()
}

/// What to ask of a study with several arms and none that is named as the control. The last option is to have none.
pub fn control_choice(reading: &Reading, catalog: &Catalog) -> Option<Choice> {
    let arms = Some(arms(catalog)).filter(|arms| arms.len() > 1 && named_as_control(arms).is_none())?;
    let options = arms.into_iter().chain(["No arm is a control".to_owned()]).collect();
    let question = "Which arm is the control? SAGE will keep your choice for this study.".to_owned();
    Some(Choice::new(reading, CONTROL.to_owned(), question, options))
}

/// Arms if the result has them, else the last of its groups of subjects.
pub(super) fn compared_group(plan: &Plan) -> Option<&Group> {
    let splitting = || plan.groups.iter().filter(|group| group.splits_denominator);
    splitting().find(|group| group.purpose == Purpose::Arm).or_else(|| splitting().next_back())
}

impl Binder<'_> {
    /// The arms that these stand for.
    pub(super) fn arms_meant(&mut self, named: &[String]) -> Bound<Vec<String>> {
        let is_unnamed = |name: &String| [UNNAMED_CONTROL, UNNAMED_ACTIVE].contains(&name.as_str());
        let Some(choice) = control_choice(self.reading, self.catalog).filter(|_| named.iter().any(is_unnamed)) else {
            return Ok(named.to_vec());
        };
        let (arms, place) = (arms(self.catalog), self.put(choice).unwrap_or(0));
        let control = arms.get(place).ok_or_else(|| super::lacks("control arm"))?;
        let is_meant = |arm: &&String| {
            named
                .iter()
                .any(|name| name == *arm || name == if *arm == control { UNNAMED_CONTROL } else { UNNAMED_ACTIVE })
        };
        Ok(arms.iter().filter(is_meant).cloned().collect())
    }

    pub(super) fn labels(&self, group: &Group) -> Vec<String> {
        match &group.key {
            Key::Cases(cases) => cases.iter().map(|(label, _)| label.clone()).collect(),
            Key::Value(_) if group.purpose == Purpose::Arm => arms(self.catalog),
            Key::Value(Value::Subject(name)) => {
                self.subjects.column(name).into_iter().flat_map(|column| column.texts()).map(str::to_owned).collect()
            }
            Key::Value(_) => Vec::new(),
        }
    }

    pub(super) fn control(&mut self, group: &Group, analysis: &Analysis) -> Bound<Option<String>> {
        let labels = self.labels(group);
        if let Some(named) = analysis.control.as_ref().filter(|named| labels.contains(named)) {
            return Ok(Some(named.clone()));
        }
        let (is_of_arms, is_named) = (group.purpose == Purpose::Arm, matches!(group.key, Key::Cases(_)));
        if let Some(choice) = control_choice(self.reading, self.catalog).filter(|_| is_of_arms && !is_named) {
            let taken = if analysis.method.compares() || choice.taken.is_some() { self.put(choice) } else { None };
            return Ok(taken.and_then(|place| labels.get(place).cloned()));
        }
        // "A versus B" is a comparison with B.
        let fallback = if is_named { labels.last() } else { labels.first() };
        let usual = named_as_control(&labels).filter(|_| is_of_arms);
        match usual.or(fallback.filter(|_| analysis.method != Method::Interval)) {
            Some(control) => {
                self.assume(format!("The question names no control, so the comparison is with {control}."));
                Ok(Some(control.clone()))
            }
            None if analysis.method.compares() => {
                Err(Unbound::Incoherent("Those groups cannot be compared.".to_owned()))
            }
            None => Ok(None),
        }
    }

    /// The groups that could take the control's place.
    pub(super) fn other_controls(&self, plan: &Plan) -> Vec<String> {
        let Some(control) = plan.statistics.as_ref().and_then(|statistics| statistics.control.as_ref()) else {
            return Vec::new();
        };
        let labels = compared_group(plan).map(|group| self.labels(group)).unwrap_or_default();
        labels.into_iter().filter(|label| label != control).collect()
    }
}
