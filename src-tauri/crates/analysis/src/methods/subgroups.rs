//! Whether an effect differs between subgroups.

use sage_api::Measure;
use sage_statistics::heterogeneity;

use super::{Analysed, Work};
use crate::rows::{places_by, text};

/// Each arm's test stands on all of its rows under one factor.
pub(super) fn test_interactions(analysed: &mut Analysed, work: &Work) {
    let Some(subgroup) = work.statistics.subgroup.as_ref().filter(|_| !analysed.effects.is_empty()) else { return };
    analysed.add(&[Measure::InteractionPValue]);
    analysed.describe(
        "Each subgroup is analysed apart. The p-value for an interaction is from Wald's test that an arm's effect is the \
         same in all of a factor's subgroups that have an estimate, leaving out subjects whose subgroup is missing.",
    );
    let others: Vec<_> = work.plan.groups.iter().filter(|group| group.name != *subgroup).collect();
    for (_, mut places) in places_by(&analysed.rows, &others) {
        places.retain(|place| text(&analysed.rows[*place], subgroup).is_some());
        let effects: Vec<_> = places.iter().filter_map(|place| analysed.effects.get(place).copied()).collect();
        let p_value = heterogeneity(&effects).map(|test| test.p_value);
        places.into_iter().for_each(|place| analysed.set(place, Measure::InteractionPValue, p_value));
    }
}
