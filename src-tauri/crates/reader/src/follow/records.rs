//! Edits to the records that the last answer was about.

use super::{Draft, Mode};
use crate::phrase::Amount;
use crate::sense::Unit as AmountUnit;
use sage_catalog::{Catalog, Role, Topic};
use sage_plan::{
    Check, Detail, Fact, Field, Filter, Grouping, Logic, Measure, Quality, Reading, RecordSet, Target, Test, TimeUnit,
    Unit,
};

/// What a filter is about, so that a follow-up can swap like for like.
#[derive(PartialEq)]
pub(super) enum Kind {
    Name,
    Time,
    /// Seriousness, severity and grade, which reviewers use for one another.
    Gravity,
    Causality,
    Result,
    Position,
    Field(Field),
    Quality(Quality),
}

pub(super) fn kind(filter: &Filter) -> Option<Kind> {
    Some(match *filter.leaves().first()? {
        detail if detail.is_timing() => Kind::Time,
        Detail::Terms(_) | Detail::Group(_) | Detail::Parameters(_) if matches!(filter, Logic::Not(_)) => return None,
        Detail::Terms(_) | Detail::Group(_) | Detail::Parameters(_) => Kind::Name,
        Detail::Quality(Quality::Serious) => Kind::Gravity,
        Detail::Quality(Quality::Related | Quality::Unrelated) => Kind::Causality,
        Detail::Quality(way) if Quality::IMPUTATIONS.contains(way) => Kind::Quality(Quality::Observed),
        Detail::Quality(Quality::AnyPosition) => Kind::Position,
        Detail::Quality(quality) => Kind::Quality(*quality),
        Detail::Range { .. } => Kind::Result,
        Detail::Test(test) => match &test.field {
            Field::Role(Role::Class) => Kind::Name,
            Field::Role(Role::Severity | Role::Grade | Role::HighGrade | Role::LowGrade) => Kind::Gravity,
            Field::Role(Role::Causality) => Kind::Causality,
            Field::Role(Role::TimePoint | Role::Position) => Kind::Position,
            Field::Role(Role::Value | Role::Change | Role::PercentChange | Role::TextValue) | Field::Times(_) => {
                Kind::Result
            }
            other => Kind::Field(other.clone()),
        },
        Detail::AtBaseline(_)
        | Detail::Visits(_)
        | Detail::Relative(_)
        | Detail::During(_)
        | Detail::Place(_)
        | Detail::Run { .. } => return None,
    })
}

/// The records that a follow-up is about: the focus, else the last that a condition holds.
pub(super) fn latest_records<'a>(reading: &'a mut Reading, dataset: Option<&str>) -> Option<&'a mut RecordSet> {
    let summarised = if let Measure::Summary { of, .. } = &mut reading.measure { of.first_mut() } else { None };
    let summarised = summarised.and_then(|target| {
        if let Target::Subject(Field::PerSubject { records, .. }) = target { Some(records) } else { None }
    });
    let held = reading
        .conditions
        .iter_mut()
        .rev()
        .chain(reading.cohort.iter_mut().rev())
        .flat_map(Logic::leaves_mut)
        .filter_map(|fact| match fact {
            Fact::Has(records)
            | Fact::HasOnly { records, .. }
            | Fact::Test(Test { field: Field::PerSubject { records, .. }, .. }) => Some(records),
            _ => None,
        });
    reading
        .records
        .iter_mut()
        .chain(summarised)
        .chain(held)
        .find(|records| dataset.is_none_or(|dataset| records.dataset == dataset))
}

pub(super) fn merge_records(reading: &mut Reading, said: RecordSet, draft: &Draft, mode: Mode, catalog: &Catalog) {
    let is_named = said.filters.iter().any(|filter| kind(filter) == Some(Kind::Name));
    let is_other_visit = said.details().any(Detail::is_timing)
        && said.details().any(|detail| !detail.is_timing())
        && catalog.dataset(&said.dataset).is_some_and(|dataset| !dataset.parameters.is_empty());
    let is_new_event = mode == Mode::Narrow
        && (is_named || is_other_visit && !draft.focus_is_implied)
        && !draft.is_restriction()
        && (reading.measure != Measure::Count(Unit::Records)
            || reading.records.iter().flat_map(RecordSet::details).any(|detail| matches!(detail, Detail::Terms(_))));
    let is_measurement = |name: &str| catalog.dataset(name).is_some_and(|dataset| !dataset.parameters.is_empty());
    let needs_focus = draft.reading.groups.iter().any(|group| !matches!(group, Grouping::By(_) | Grouping::Cohorts(_)))
        || draft.says_unit && matches!(reading.measure, Measure::Count(Unit::Records) | Measure::List(Unit::Records));
    let may_look_in_conditions =
        reading.records.is_some() || !needs_focus && (draft.focus_is_implied || mode != Mode::Narrow);
    let swaps_dataset = mode != Mode::Narrow && latest_records(reading, Some(&said.dataset)).is_none();
    let earlier = latest_records(reading, (!swaps_dataset).then_some(said.dataset.as_str()))
        .filter(|_| !is_new_event && may_look_in_conditions);
    let Some(earlier) = earlier else {
        if mode == Mode::Narrow {
            reading.cohort.extend(reading.records.take().map(|records| Logic::Is(Fact::Has(records))));
        } else if !draft.focus_is_implied {
            reading.conditions.retain(|condition| {
                condition
                    .leaves()
                    .into_iter()
                    .all(|fact| matches!(fact, Fact::Test(test) if !matches!(test.field, Field::ExitReason(_))))
            });
        }
        reading.records = Some(said);
        return;
    };
    if swaps_dataset {
        // A visit carries over from one measurement to another, and a condition between events and history.
        let holds_conditions =
            |name: &str| catalog.dataset(name).is_some_and(|own| matches!(own.topic(), Topic::Events | Topic::History));
        let keeps = |filter: &Filter| match filter {
            Logic::Is(Detail::Terms(_)) => {
                said.filters.is_empty()
                    && !draft.says_measure
                    && holds_conditions(&said.dataset)
                    && holds_conditions(&earlier.dataset)
            }
            _ => is_measurement(&said.dataset) && is_measurement(&earlier.dataset) && kind(filter) == Some(Kind::Time),
        };
        earlier.filters = earlier
            .filters
            .iter()
            .filter(|filter| keeps(filter))
            .map(|filter| respelled(filter, &said.dataset, catalog))
            .collect();
        earlier.dataset = said.dataset.clone();
    }
    if draft.turn == Some(super::Turn::Widen) && widen(earlier, &said).is_some()
        || mode == Mode::Narrow && narrow_by_baseline(earlier, &said).is_some()
    {
        return;
    }
    let (was, kinds) = (earlier.filters.clone(), said.filters.iter().filter_map(kind).collect::<Vec<_>>());
    let is_replaced = |filter: &Filter| kind(filter).is_some_and(|own| kinds.contains(&own));
    let names_other_records = mode != Mode::Narrow
        && !draft.focus_is_implied
        && !is_named
        && !draft.says_unit
        && draft.tally.is_none()
        && !swaps_dataset
        && !draft.opens_narrowly
        && !earlier.filters.iter().any(is_replaced)
        && draft.reading.groups.is_empty();
    if names_other_records
        || mode == Mode::Correct
            && !draft.focus_is_implied
            && !is_named
            && !said.filters.is_empty()
            && !earlier.filters.iter().any(is_replaced)
    {
        earlier.filters.retain(|filter| {
            matches!(kind(filter), Some(Kind::Time))
                || !said.filters.is_empty() && mode == Mode::Correct && kind(filter) != Some(Kind::Causality)
        });
    }
    let may_replace = mode != Mode::Narrow && !draft.opens_narrowly
        || kinds.iter().all(|kind| matches!(kind, Kind::Position | Kind::Quality(Quality::Observed)));
    // No record is at two visits, or of two terms or parameters.
    let is_exclusive = |filter: &Filter| {
        matches!(
            filter,
            Logic::Is(
                Detail::Visits(_) | Detail::Parameters(_) | Detail::Terms(_) | Detail::Quality(Quality::Baseline)
            )
        )
    };
    let is_other_value = |filter: &Filter| {
        !draft.says_measure
            && said
                .filters
                .iter()
                .any(|new| crate::logic::are_rival_values(filter, new) || *new == filter.clone().negated())
    };
    earlier
        .filters
        .retain(|filter| !((may_replace || is_exclusive(filter)) && is_replaced(filter) || is_other_value(filter)));
    // "I meant serious, not severe" takes back the one, and does not rule it out.
    let is_taken_back =
        |filter: &Filter| mode == Mode::Correct && said.filters.len() > 1 && was.contains(&filter.clone().negated());
    earlier.filters.extend(said.filters.iter().filter(|filter| !is_taken_back(filter)).cloned());
}

fn widen(earlier: &mut RecordSet, said: &RecordSet) -> Option<()> {
    let [more] = said.filters.as_slice() else { return None };
    let own = earlier.filters.iter_mut().find(|own| kind(own).is_some() && kind(own) == kind(more))?;
    *own = crate::logic::either(vec![own.clone(), more.clone()]);
    Some(())
}

/// Of results after baseline, "those that were normal at baseline" speaks of another record of the same test.
fn narrow_by_baseline(earlier: &mut RecordSet, said: &RecordSet) -> Option<()> {
    let is_result = |filter: &&Filter| kind(filter) == Some(Kind::Result);
    (said.is(Quality::Baseline) && !earlier.is(Quality::Baseline) && earlier.filters.iter().any(|own| is_result(&own)))
        .then_some(())?;
    let at_baseline = |filter: &Filter| Logic::Is(Detail::AtBaseline(filter.clone().into()));
    let results: Vec<_> = said.filters.iter().filter(is_result).collect();
    (!results.is_empty() && results.len() + 1 == said.filters.len()).then_some(())?;
    earlier.filters.extend(results.into_iter().map(|filter| match filter {
        Logic::Not(denied) => at_baseline(denied).negated(),
        _ => at_baseline(filter),
    }));
    Some(())
}

/// Visits and terms as another dataset spells them.
pub fn respelled(filter: &Filter, dataset: &str, catalog: &Catalog) -> Filter {
    let mut filter = filter.clone();
    for detail in filter.leaves_mut() {
        let (names, role) = match detail {
            Detail::Visits(visits) => (visits, Role::Visit),
            Detail::Terms(terms) => (terms, Role::Term),
            _ => continue,
        };
        let spellings =
            || catalog.dataset(dataset).and_then(|own| own.role(role)).into_iter().flat_map(|column| column.texts());
        for name in names {
            *name = spellings().find(|own| own.eq_ignore_ascii_case(name)).unwrap_or(name).to_owned();
        }
    }
    filter
}

/// Gives a new number to the last comparison whose unit it fits. A number with no comparison keeps the old one.
pub(super) fn replace_number(reading: &mut Reading, amount: &Amount) {
    let fits = |field: &Field| match amount.unit {
        Some(AmountUnit::Times | AmountUnit::Multiple(_)) => {
            matches!(field, Field::Times(_) | Field::PerSubject { .. })
        }
        Some(AmountUnit::Percent) => !matches!(field, Field::Times(_) | Field::Role(Role::Age | Role::StartDay)),
        Some(AmountUnit::Time(_)) => matches!(
            field,
            Field::In(..) | Field::Days { .. } | Field::Role(Role::StartDay | Role::TreatmentDays | Role::Age)
        ),
        _ => !matches!(field, Field::Role(Role::StartDay | Role::Grade)),
    };
    let renumber = |test: &mut Test| {
        let is_days = matches!(test.field, Field::Days { .. } | Field::Role(Role::StartDay | Role::TreatmentDays));
        let scale = amount.time_unit().filter(|_| is_days).map_or(1.0, TimeUnit::days);
        test.check = match test.check {
            Check::Compare(op, number) if number < 0.0 && amount.number > 0.0 => amount.check(-scale, op.mirrored()),
            Check::Compare(op, _) => amount.check(scale, op),
            Check::Between(first, _) if amount.upper.is_none() && amount.op.is_none() => {
                Check::Between(first, amount.number * scale)
            }
            _ => amount.check(scale, sage_plan::Op::Equal),
        };
        if let (Some(AmountUnit::Multiple(limit)), Field::Times(own)) = (&amount.unit, &mut test.field) {
            *own = *limit;
        }
    };
    let is_numeric =
        |test: &&mut Test| matches!(test.check, Check::Compare(..) | Check::Between(..)) && fits(&test.field);
    let in_records =
        latest_records(reading, None).into_iter().flat_map(|records| &mut records.filters).flat_map(Logic::leaves_mut);
    if let Some(test) =
        in_records.filter_map(|detail| if let Detail::Test(test) = detail { Some(test) } else { None }).find(is_numeric)
    {
        return renumber(test);
    }
    let in_facts = reading.conditions.iter_mut().chain(&mut reading.cohort).flat_map(Logic::leaves_mut);
    if let Some(test) =
        in_facts.filter_map(|fact| if let Fact::Test(test) = fact { Some(test) } else { None }).find(is_numeric)
    {
        return renumber(test);
    }
    if let Some(top) = reading.top.as_mut().filter(|_| amount.is_bare()) {
        top.n = amount.number as u32;
    }
}
