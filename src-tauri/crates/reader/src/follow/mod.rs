//! A follow-up or correction as an edit to the last reading.

mod draft;
mod records;
mod turns;

pub use draft::Draft;
pub use records::respelled;
pub use turns::Turn;

use records::{Kind, kind, latest_records, merge_records, replace_number};
use std::mem::discriminant;

use sage_catalog::{Catalog, Role};
use sage_plan::{
    Check, Criterion, Detail, Fact, Field, Filter, Grouping, Logic, Measure, Quality, Rank, Reading, Standard, Tally,
    Target, Test, Unit,
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    New,
    /// "How many of those ...": keeps the last answer's conditions and adds to them.
    Narrow,
    /// "What about ...": swaps the condition of the same kind.
    Swap,
    /// "No, I meant ...".
    Correct,
}

pub fn apply(previous: Option<&Reading>, draft: Draft, catalog: &Catalog) -> (Mode, Reading) {
    let Some(previous) = previous else {
        let needs_one = draft.points_at_subjects
            || draft.mode != Mode::New
                && !draft.says_measure
                && (draft.mode == Mode::Correct || !draft.has_subject_matter());
        return (if needs_one { Mode::Narrow } else { Mode::New }, draft.reading);
    };
    let mode = draft.implied_mode();
    if mode == Mode::New {
        return (mode, draft.reading);
    }
    let mut reading = previous.clone();
    let Draft { reading: said, loose_amount, .. } = draft.clone();
    reading.population = said.population.or(reading.population);
    reading.arm_basis = said.arm_basis.or(reading.arm_basis);
    reading.having = said.having.or(reading.having);
    draft.released.iter().for_each(|field| release(&mut reading, field));
    if let Some(amount) = loose_amount {
        let before = reading.clone();
        replace_number(&mut reading, &amount);
        if reading == before {
            return (mode, previous.clone());
        }
    }
    let named: Vec<_> = said.cohort.iter().chain(&said.conditions).collect();
    let turned = match draft.turn {
        Some(Turn::Complement { .. }) => Some(turns::complement(&mut reading)),
        Some(Turn::Both) => Some(turns::both(&mut reading)),
        Some(Turn::Contrast) => Some(turns::contrast(&mut reading, named.first().copied())),
        Some(Turn::Widen) if said.records.is_none() => {
            Some(named.first().and_then(|said| turns::widen(&mut reading, said)))
        }
        Some(Turn::Everyone) => {
            reading.cohort.clear();
            None
        }
        _ => None,
    };
    if turned == Some(None) {
        return (mode, previous.clone());
    }
    let is_narrowing = mode == Mode::Narrow;
    let asks_of_those = is_narrowing
        && draft.refers_back
        && (draft.says_measure || previous.records.is_none() && said.records.is_some() && !said.groups.is_empty())
        && (!said.conditions.is_empty() || said.records.is_some() && !draft.focus_is_implied);
    if asks_of_those && reading.measure != Measure::Count(Unit::Records) {
        into_cohort(&mut reading);
    }
    merge_measure(&mut reading, &draft);
    if let Some(records) = said.records.clone() {
        merge_records(&mut reading, records, &draft, mode, catalog);
    }
    for criterion in named.into_iter().filter(|_| turned.is_none()) {
        merge_criterion(&mut reading, criterion.clone(), mode, asks_of_those && said.conditions.contains(criterion));
    }
    merge_groups(&mut reading, &draft, mode);
    // "Only the completers" narrows a standard output, and "how many of those" leaves it for a question of its own.
    if let Some(standard) = reading.standard.filter(|_| mode == Mode::Narrow) {
        let asks_anew =
            draft.says_measure || standard == Standard::Profile || !said.groups.iter().all(Grouping::splits_subjects);
        let narrowed = standard.over(reading.clone(), catalog).ok().filter(|_| !asks_anew);
        reading = narrowed.unwrap_or(Reading { standard: None, ..reading });
    }
    reading.drop_unfitting();
    (mode, reading)
}

fn release(reading: &mut Reading, field: &Field) {
    let is_about = |criterion: &Criterion| {
        criterion.leaves().into_iter().all(|fact| matches!(fact, Fact::Test(test) if test.field == *field))
    };
    reading.cohort.retain(|criterion| !is_about(criterion));
    reading.conditions.retain(|criterion| !is_about(criterion));
    reading.groups.retain(|group| match group {
        Grouping::Cohorts(cohorts) => !cohorts.iter().all(is_about),
        Grouping::By(own) | Grouping::Worst(own) => own != field,
        Grouping::Across(target) => target.field() != field,
        Grouping::Subgroups(fields) => !fields.contains(field),
        Grouping::Kinds(_) | Grouping::Missed(_) | Grouping::SubjectClasses(_) | Grouping::RecordClasses(_) => true,
    });
    let released = match field {
        Field::Role(Role::Serious) => Some(Kind::Gravity),
        _ => kind(&Logic::Is(Detail::Test(Test { field: field.clone(), check: Check::Yes }))),
    };
    let is_kept = |filter: &Filter| {
        kind(filter) != released
            || (*filter == Logic::Is(Detail::Quality(Quality::Serious))) != (*field == Field::Role(Role::Serious))
    };
    latest_records(reading, None).into_iter().for_each(|records| records.filters.retain(is_kept));
}

/// Those who were counted become the denominator.
fn into_cohort(reading: &mut Reading) {
    let counted = reading.records.take().map(|records| Logic::Is(Fact::Has(records)));
    reading.cohort.extend(reading.conditions.drain(..).chain(counted));
    reading.groups.retain(|group| matches!(group, Grouping::By(_) | Grouping::Cohorts(_)));
    (reading.top, reading.having) = (None, None);
    if !matches!(reading.measure, Measure::Count(_)) {
        reading.measure = Measure::default();
    }
}

fn merge_measure(reading: &mut Reading, draft: &Draft) {
    let earlier_unit = if matches!(
        reading.measure,
        Measure::Count(Unit::Records) | Measure::List(Unit::Records) | Measure::Share(_)
    ) {
        Unit::Records
    } else {
        Unit::Subjects
    };
    let said = draft.reading.measure.clone();
    match (said, &mut reading.measure) {
        (Measure::Summary { of, statistics }, Measure::Summary { of: earlier, statistics: earlier_statistics }) => {
            let is_plain = of.is_empty()
                || of == [Target::Record(Field::Role(Role::Value))]
                    && matches!(earlier.first(), Some(Target::Record(_)));
            if !is_plain {
                if of.iter().all(|target| matches!(target, Target::Subject(_))) {
                    reading.records = None;
                }
                *earlier = of;
            }
            if !statistics.is_empty() {
                *earlier_statistics = statistics;
            }
        }
        (Measure::Count(_), Measure::Summary { of, .. })
            if draft.only_says_percent && *of == [Target::Record(Field::Role(Role::Change))] =>
        {
            *of = vec![Target::Record(Field::Role(Role::PercentChange))];
        }
        (Measure::Summary { .. }, Measure::Survival { .. })
            if draft.focus_is_implied || draft.reading.records.is_none() => {}
        (Measure::Survival { .. }, Measure::Survival { .. }) if !draft.says_measure => {}
        (said @ Measure::Survival { .. }, Measure::Summary { .. })
        | (said @ Measure::Summary { .. }, Measure::Survival { .. }) => reading.measure = said,
        (said @ (Measure::Summary { .. } | Measure::Survival { .. }), _) if draft.says_measure => {
            if !draft.focus_is_implied && !matches!(reading.measure, Measure::Summary { .. } | Measure::Survival { .. })
            {
                into_cohort(reading);
            }
            reading.measure = said;
        }
        (Measure::Count(unit), _) if draft.says_measure => {
            reading.measure = Measure::Count(if draft.says_unit { unit } else { earlier_unit })
        }
        (Measure::List(unit), _) if draft.says_measure => {
            reading.measure = Measure::List(if draft.says_unit { unit } else { earlier_unit });
            (reading.groups, reading.top, reading.having) = (Vec::new(), None, None);
        }
        (said, _) if draft.says_measure => reading.measure = said,
        _ => {}
    }
}

fn is_same_kind(a: &Criterion, b: &Criterion) -> bool {
    let is_exit = |fact: &Fact| matches!(fact, Fact::Status(_) | Fact::Test(Test { field: Field::ExitReason(_), .. }));
    match (a.leaves().first(), b.leaves().first()) {
        (Some(a), Some(b)) if is_exit(a) && is_exit(b) => true,
        (Some(Fact::Test(a)), Some(Fact::Test(b))) => {
            a.field == b.field
                || matches!(a.field, Field::PerSubject { .. }) && discriminant(&a.field) == discriminant(&b.field)
        }
        (Some(Fact::Has(a)), Some(Fact::Has(b))) => a.dataset == b.dataset,
        _ => false,
    }
}

fn merge_criterion(reading: &mut Reading, said: Criterion, mode: Mode, is_counted: bool) {
    let is_outcome = !crate::logic::describes_subjects(&said);
    let is_exclusion = matches!(said, Logic::Not(_));
    if reading
        .records
        .take_if(|records| Logic::Is(Fact::Has(records.clone())).negated() == said && mode != Mode::Narrow)
        .is_some()
    {
        turns::count_subjects(reading);
        return reading.conditions.push(said);
    }
    // "And in those without it" asks the same of the others.
    if let Some(opposite) = reading.cohort.iter_mut().find(|earlier| **earlier == said.clone().negated()) {
        *opposite = said;
        return;
    }
    let alike = reading.conditions.iter_mut().chain(&mut reading.cohort).find(|earlier| is_same_kind(earlier, &said));
    match alike {
        Some(earlier)
            if mode != Mode::Narrow
                || !is_outcome
                    && !is_exclusion
                    && !is_counted
                    && matches!(said, Logic::Is(Fact::Test(Test { check: Check::OneOf(_), .. }))) =>
        {
            *earlier = said
        }
        _ if is_counted
            || is_outcome && matches!(reading.measure, Measure::Count(_) | Measure::List(_) | Measure::Exists) =>
        {
            if mode != Mode::Narrow
                && reading.groups.iter().all(|group| matches!(group, Grouping::By(_) | Grouping::Cohorts(_)))
            {
                (reading.records, reading.measure) = (
                    None,
                    if matches!(reading.measure, Measure::List(_)) {
                        Measure::List(Unit::Subjects)
                    } else {
                        Measure::default()
                    },
                );
            }
            reading.conditions.push(said);
        }
        _ => {
            // "Just placebo" after a comparison of arms takes its place.
            reading.groups.retain(|group| !matches!(group, Grouping::Cohorts(cohorts) if cohorts.iter().any(|cohort| is_same_kind(cohort, &said))));
            reading.cohort.push(said);
        }
    }
}

fn merge_groups(reading: &mut Reading, draft: &Draft, mode: Mode) {
    let said = &draft.reading;
    let is_of_subjects = |group: &Grouping| matches!(group, Grouping::By(_) | Grouping::Cohorts(_));
    let has_outcome =
        !reading.conditions.is_empty() || reading.records.is_some() || !matches!(reading.measure, Measure::Count(_));
    let is_compared = reading.analysis.as_ref().is_some_and(|analysis| analysis.control.is_some());
    for group in &said.groups {
        let group = match group {
            Grouping::Across(Target::Subject(field))
                if has_outcome
                    && !draft.asks_why
                    && !matches!(field, Field::ExitReason(_) | Field::Role(Role::DeathCause)) =>
            {
                Grouping::By(field.clone())
            }
            other => other.clone(),
        };
        if draft.mode == Mode::Swap && draft.replaces_groups || mode == Mode::Correct {
            reading.groups.retain(|earlier| {
                said.groups.contains(earlier)
                    || is_compared && !matches!(group, Grouping::Cohorts(_)) && crate::logic::is_of_arms(earlier)
                    || is_of_subjects(earlier) != is_of_subjects(&group)
                    || *earlier == Grouping::Across(Target::Record(Field::Role(Role::Visit)))
            });
        }
        if let Grouping::Cohorts(cohorts) = &group {
            let is_other = |earlier: &Criterion| cohorts.iter().all(|cohort| !is_same_kind(cohort, earlier));
            reading.cohort.retain(is_other);
            reading.groups.retain(|earlier| !is_of_subjects(earlier));
        }
        if let Grouping::Across(Target::Subject(reason @ Field::ExitReason(exit))) = &group {
            // One reason cannot be broken down by reason, so all of them are wanted.
            let is_one = |fact: &&mut Fact| matches!(fact, Fact::Test(Test { field, check: Check::OneOf(values) }) if field == reason && values.iter().all(|value| value.eq_ignore_ascii_case(&values[0])));
            let given = reading
                .conditions
                .iter_mut()
                .filter_map(|own| if let Logic::Is(fact) = own { Some(fact) } else { None });
            given.filter(is_one).for_each(|fact| *fact = Fact::Status(sage_plan::Status::Discontinued(*exit)));
        }
        if let Grouping::By(field) = &group {
            reading.cohort.retain(|earlier| !matches!(earlier, Logic::Is(Fact::Test(test)) if test.field == *field && matches!(&test.check, Check::OneOf(values) if values.len() == 1)));
        }
        if group == Grouping::Across(Target::Record(Field::Role(Role::Visit)))
            && said
                .records
                .as_ref()
                .is_none_or(|records| records.filters.iter().all(|filter| kind(filter) != Some(Kind::Time)))
        {
            reading
                .records
                .iter_mut()
                .for_each(|records| records.filters.retain(|filter| kind(filter) != Some(Kind::Time)));
        }
        if matches!(reading.measure, Measure::List(_) | Measure::Exists) {
            reading.measure = Measure::default();
        }
        if !reading.groups.contains(&group) {
            reading.groups.push(group);
        }
    }
    reading.top = said
        .top
        .clone()
        .map(|top| match reading.top.take() {
            Some(earlier) if top.by == Rank::Tally(Tally::Subjects) => {
                sage_plan::Top { n: top.n, lowest: top.lowest, ..earlier }
            }
            _ => top,
        })
        .or(reading.top.take());
    if let Some((top, tally)) = reading.top.as_mut().zip(draft.tally) {
        top.by = Rank::Tally(tally);
    }
}
