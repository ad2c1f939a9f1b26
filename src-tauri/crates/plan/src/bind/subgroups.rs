//! Subgroups, one factor at a time, and which of a result's groups can be tested for an interaction.

use super::groups::{add_group, cases};
use super::{Binder, Bound, Unbound};
use crate::algebra::{Condition, Group, Key, Plan, Purpose, Value};
use crate::{Check, Criterion, Fact, Field, Grouping, Logic};

/// Whether no subject can meet both.
fn are_apart(a: &Criterion, b: &Criterion) -> bool {
    let (Logic::Is(Fact::Test(own)), Logic::Is(Fact::Test(other))) = (a, b) else { return *a == b.clone().negated() };
    own.field == other.field
        && match (&own.check, &other.check) {
            (Check::OneOf(own), Check::OneOf(others)) => own.iter().all(|value| !others.contains(value)),
            (Check::Compare(op, limit), Check::Compare(other, same)) => op.opposite() == Some(*other) && limit == same,
            _ => false,
        }
}

impl Binder<'_> {
    /// Adds the group of factors, and gives that of their levels. A subject stands once under each factor.
    pub(super) fn subgroups(&mut self, plan: &mut Plan, fields: &[Field]) -> Bound<Group> {
        let each =
            fields.iter().map(|field| self.group(self.subject_source(), field, true)).collect::<Bound<Vec<_>>>()?;
        if each.is_empty() {
            return Err(Unbound::Incoherent("The question names no subgroups.".to_owned()));
        }
        let always = each.iter().map(|own| (own.label.clone(), Condition::ALWAYS));
        let factor = add_group(plan, cases("factor", "Factor", always.collect(), true));
        let level = |own: &Group| {
            let Key::Value(value) = &own.key else { return None };
            Some((
                Condition::OneOf(Value::Case(factor.clone()), vec![own.label.clone()]),
                Value::AsText(value.clone().into()),
            ))
        };
        Ok(Group {
            name: "subgroup".to_owned(),
            label: "Subgroup".to_owned(),
            key: Key::Value(Value::Cases(each.iter().filter_map(level).collect())),
            purpose: Purpose::Other,
            splits_denominator: true,
            order: each.into_iter().flat_map(|own| own.order).collect(),
        })
    }

    /// The one way besides `compared` in which the subjects are split, if its parts share no subject.
    pub(super) fn subgroup(&self, plan: &Plan, compared: &Group) -> Option<String> {
        let splitting: Vec<_> = self.reading.groups.iter().filter(|group| group.splits_subjects()).collect();
        let group = plan.groups.iter().rfind(|group| group.splits_denominator && group.name != compared.name)?;
        let is_sound = |grouping: &&Grouping| match grouping {
            Grouping::Cohorts(cohorts) => {
                cohorts.iter().enumerate().all(|(at, a)| cohorts[..at].iter().all(|b| are_apart(a, b)))
            }
            _ => true,
        };
        (splitting.len() == 2 && splitting.iter().all(is_sound)).then(|| group.name.clone())
    }
}
