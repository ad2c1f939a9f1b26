//! Questions to offer where a study has severity and was asked for grade, or the other way round.

use sage_catalog::{Catalog, Role};
use sage_plan::english::Words;
use sage_plan::{Detail, Field, Filter, Grouping, Measure, Reading, Target, Unit, bind};

/// The refused reading, broken down by the scale that the study has. No level of one stands for a level of the other.
pub(super) fn on_the_other_scale(refused: &Reading, catalog: &Catalog) -> Vec<String> {
    let scales = [(Role::Grade, Role::Severity), (Role::Severity, Role::Grade)];
    let readings = scales.into_iter().flat_map(|(asked, held)| rescaled(refused, asked, held));
    readings.filter(|other| bind(other, catalog).is_ok()).map(|other| Words::new(catalog).question(&other)).collect()
}

fn rescaled(refused: &Reading, asked: Role, held: Role) -> Vec<Reading> {
    let (asked, held) = (Field::Role(asked), Field::Role(held));
    let tests_it = |filter: &Filter| {
        filter.leaves().into_iter().all(|detail| matches!(detail, Detail::Test(test) if test.field == asked))
    };
    let groups_by = |field: &Field| [Grouping::Worst(field.clone()), Grouping::Across(Target::Record(field.clone()))];
    let mut rest = refused.clone();
    rest.records.iter_mut().for_each(|records| records.filters.retain(|filter| !tests_it(filter)));
    rest.groups.retain(|group| !groups_by(&asked).contains(group));
    if rest == *refused {
        return Vec::new();
    }
    let counts_records = matches!(rest.measure, Measure::Count(Unit::Records) | Measure::List(Unit::Records));
    rest.measure = Measure::Count(if counts_records { Unit::Records } else { Unit::Subjects });
    (rest.top, rest.having) = (None, None);
    let with = |group| Reading { groups: [vec![group], rest.groups.clone()].concat(), ..rest.clone() };
    // Only a subject has a worst level.
    groups_by(&held).into_iter().skip(usize::from(counts_records)).map(with).collect()
}
