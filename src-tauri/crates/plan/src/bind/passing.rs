//! Limits on a result's groups, and counts of the groups that pass one.

use super::groups::{add_group, require};
use super::{Binder, Bound, Unbound};
use crate::algebra::{Condition, Key, Output, Plan};
use crate::{Among, Field, Measure, Target};

impl Binder<'_> {
    pub(super) fn limit_groups(&mut self, plan: &mut Plan) -> Bound<()> {
        let Some(having) = plan.having.filter(|_| self.reading.standard.is_none()) else { return Ok(()) };
        if (having.among, having.tally) == (Among::Overall, crate::Tally::Median)
            || having.among == Among::Overall && having.tally.is_statistic()
        {
            return Err(Unbound::Incoherent(format!("A {} cannot be added up over groups.", having.tally.title())));
        }
        let lacks_arms = matches!(having.among, Among::AnyArm | Among::EveryArm)
            && plan.groups.iter().all(|group| !group.splits_denominator);
        let arms = lacks_arms.then(|| self.group(self.subject_source(), &Field::Arm, true)).transpose()?;
        let Measure::Distinct(target) = &self.reading.measure else {
            if plan.groups.is_empty() {
                return Err(Unbound::Incoherent(
                    "The question does not say which groups that limit is for.".to_owned(),
                ));
            }
            arms.into_iter().for_each(|arms| drop(add_group(plan, arms)));
            return Ok(());
        };
        plan.having = None;
        let mut each = Plan { output: Output::Count { distinct: None }, ..plan.clone() };
        let counted = self.group(self.target_source(target)?, target.field(), matches!(target, Target::Subject(_)))?;
        add_group(&mut each, counted);
        // With columns, a value is counted in each column where it passes, unless the question says where else.
        let own = if having.among == Among::Shown { 0 } else { plan.groups.len() };
        let keys = each.groups[own..].iter().map(|group| match &group.key {
            Key::Value(value) if !having.tally.is_statistic() => Ok((group.name.clone(), value.clone())),
            _ => Err(Unbound::Incoherent("SAGE cannot count the groups that pass that limit.".to_owned())),
        });
        let keys = keys.collect::<Bound<_>>()?;
        arms.into_iter().for_each(|arms| drop(add_group(&mut each, arms)));
        require(plan, Condition::InGroup { each: each.into(), keys, having });
        Ok(())
    }
}
