//! A follow-up or correction as an edit to the last reading.

use std::mem::discriminant;

use sage_catalog::{Catalog, Role};
use sage_plan::{
    Check, Criterion, Detail, Fact, Field, Filter, Grouping, Logic, Measure, Quality, Rank, Reading, RecordSet, Tally,
    Target, Test, TimeUnit, Unit,
};

use crate::compose::Amount;
use crate::sense::Unit as AmountUnit;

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

/// What a question said by itself, and what it left for the last one to supply.
#[derive(Debug, Clone, Default)]
pub struct Draft {
    pub reading: Reading,
    pub mode: Mode,
    pub refers_back: bool,
    /// Whether it says "of those" or "of them", which cannot be read without an earlier answer.
    pub points_at_subjects: bool,
    /// Whether it opens as a restriction does: "only the women", "excluding placebo".
    pub opens_narrowly: bool,
    /// Whether a new grouping takes the place of the old: "by sex instead".
    pub replaces_groups: bool,
    /// Whether it is two or three words, such as "how many subjects?".
    pub is_terse: bool,
    pub says_measure: bool,
    pub says_unit: bool,
    pub focus_is_implied: bool,
    /// A number with nothing to measure: "what about 3x".
    pub loose_amount: Option<Amount>,
    /// What to rank by, where no ranking was asked for.
    pub tally: Option<Tally>,
    pub implies_safety: bool,
    /// Fields whose conditions and groupings are lifted.
    pub released: Vec<Field>,
    /// "How many episodes" counts the last answer's records.
    pub counts_last_records: bool,
    /// The frame whose records are counted or grouped.
    pub wanted_frame: Option<usize>,
    pub asks_why: bool,
    /// Whether its "why" is about an exit that only the last question named.
    pub leans_on_last: bool,
    pub is_per_subject: bool,
    pub ranks_within_groups: bool,
    pub landmark: Option<(f64, TimeUnit)>,
}

impl Draft {
    pub fn is_empty(&self) -> bool {
        !self.says_measure
            && self.reading == Reading::default()
            && self.loose_amount.is_none()
            && self.tally.is_none()
            && self.released.is_empty()
    }

    /// Whether it names records or an outcome of its own.
    fn has_subject_matter(&self) -> bool {
        let reading = &self.reading;
        let is_summary =
            matches!(&reading.measure, Measure::Summary { of, .. } if !of.is_empty()) && !self.focus_is_implied;
        let is_distribution = reading.groups.iter().any(|group| matches!(group, Grouping::Across(Target::Subject(_))));
        if self.asks_why && self.leans_on_last {
            return false;
        }
        let is_outcome = |fact: &Fact| !matches!(fact, Fact::Test(test) if !matches!(test.field, Field::ExitReason(_) | Field::PerSubject { .. }));
        reading.records.is_some() && !self.focus_is_implied
            || is_summary
            || is_distribution
            || reading.facts().any(is_outcome)
    }

    /// A question that says nothing about the last one is still a follow-up if it cannot stand alone.
    fn implied_mode(&self) -> Mode {
        let reading = &self.reading;
        let asks_only_how = self.says_measure
            && reading.facts().next().is_none()
            && (reading.groups.is_empty() || !self.says_unit)
            && reading.population.is_none()
            && (!self.says_unit || self.is_terse || self.opens_narrowly);
        let has_no_target = matches!(&reading.measure, Measure::Summary { of, .. } if of.is_empty());
        match self.mode {
            Mode::New if self.counts_last_records => Mode::Narrow,
            Mode::New
                if self.is_terse
                    && self.says_measure
                    && reading.records.as_ref().is_some_and(|records| records.filters.is_empty()) =>
            {
                Mode::Narrow
            }
            Mode::New if self.has_subject_matter() && !self.is_restriction() => Mode::New,
            Mode::New if self.says_measure && self.focus_is_implied => Mode::Narrow,
            Mode::New
                if !self.says_measure
                    || asks_only_how
                    || has_no_target
                    || *reading == Reading { measure: Measure::List(Unit::Subjects), ..Reading::default() } =>
            {
                if self.opens_narrowly { Mode::Narrow } else { Mode::Swap }
            }
            // "Now how many had cough?" is a whole question.
            Mode::Swap
                if self.says_measure && self.has_subject_matter() && !self.refers_back && self.is_whole_question() =>
            {
                Mode::New
            }
            Mode::Swap if self.refers_back && self.says_measure => Mode::Narrow,
            mode => mode,
        }
    }

    fn is_restriction(&self) -> bool {
        self.opens_narrowly && !self.says_measure && self.reading.groups.is_empty() && self.reading.top.is_none()
    }

    fn is_whole_question(&self) -> bool {
        self.reading.records.as_ref().is_none_or(|records| !records.filters.is_empty())
    }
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
    if let Some(amount) = loose_amount {
        replace_number(&mut reading, &amount);
    }
    draft.released.iter().for_each(|field| release(&mut reading, field));
    let is_narrowing = mode == Mode::Narrow;
    let asks_of_those = is_narrowing
        && draft.refers_back
        && draft.says_measure
        && (!said.conditions.is_empty() || said.records.is_some() && !draft.focus_is_implied);
    if asks_of_those && reading.measure != Measure::Count(Unit::Records) {
        into_cohort(&mut reading);
    }
    merge_measure(&mut reading, &draft);
    if let Some(records) = said.records.clone() {
        merge_records(&mut reading, records, &draft, mode, catalog);
    }
    for criterion in said.cohort.iter().chain(&said.conditions) {
        merge_criterion(&mut reading, criterion.clone(), mode, asks_of_those && said.conditions.contains(criterion));
    }
    merge_groups(&mut reading, &draft, mode);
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
        Grouping::Kinds(_) => true,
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

/// What a filter is about, so that a follow-up can swap like for like.
#[derive(PartialEq)]
enum Kind {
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

fn kind(filter: &Filter) -> Option<Kind> {
    Some(match *filter.leaves().first()? {
        detail if detail.is_timing() => Kind::Time,
        Detail::Terms(_) | Detail::Parameters(_) if matches!(filter, Logic::Not(_)) => return None,
        Detail::Terms(_) | Detail::Parameters(_) => Kind::Name,
        Detail::Quality(Quality::Serious) => Kind::Gravity,
        Detail::Quality(Quality::Related | Quality::Unrelated) => Kind::Causality,
        Detail::Quality(Quality::WithImputed) => Kind::Quality(Quality::Observed),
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
        Detail::AtBaseline(_) | Detail::Visits(_) | Detail::Relative { .. } => return None,
    })
}

/// The records that a follow-up is about: the focus, else the last that a condition holds.
fn latest_records<'a>(reading: &'a mut Reading, dataset: Option<&str>) -> Option<&'a mut RecordSet> {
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

fn merge_records(reading: &mut Reading, said: RecordSet, draft: &Draft, mode: Mode, catalog: &Catalog) {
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
        // A visit carries over from one measurement to another. Nothing else does between datasets.
        let keeps = |filter: &Filter| {
            is_measurement(&said.dataset) && is_measurement(&earlier.dataset) && kind(filter) == Some(Kind::Time)
        };
        earlier.filters = earlier
            .filters
            .iter()
            .filter(|filter| keeps(filter))
            .map(|filter| respelled(filter, &said.dataset, catalog))
            .collect();
        earlier.dataset = said.dataset.clone();
    }
    let kinds: Vec<_> = said.filters.iter().filter_map(kind).collect();
    let is_replaced = |filter: &Filter| kind(filter).is_some_and(|own| kinds.contains(&own));
    let names_other_records = mode != Mode::Narrow
        && !draft.focus_is_implied
        && !is_named
        && !draft.says_unit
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
    earlier.filters.retain(|filter| !((may_replace || is_exclusive(filter)) && is_replaced(filter)));
    earlier.filters.extend(said.filters);
}

/// Visits as another dataset spells them.
fn respelled(filter: &Filter, dataset: &str, catalog: &Catalog) -> Filter {
    let mut filter = filter.clone();
    for detail in filter.leaves_mut() {
        for visit in if let Detail::Visits(visits) = detail { visits.as_mut_slice() } else { &mut [] } {
            let own = catalog
                .dataset(dataset)
                .and_then(|dataset| dataset.visits.iter().find(|own| own.name.eq_ignore_ascii_case(visit)));
            own.into_iter().for_each(|own| visit.clone_from(&own.name));
        }
    }
    filter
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
    let is_outcome = !crate::compose::describes_subjects(&said);
    let is_exclusion = matches!(said, Logic::Not(_));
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
                    || is_of_subjects(earlier) != is_of_subjects(&group)
                    || *earlier == Grouping::Across(Target::Record(Field::Role(Role::Visit)))
            });
        }
        if let Grouping::Cohorts(cohorts) = &group {
            let is_other = |earlier: &Criterion| cohorts.iter().all(|cohort| !is_same_kind(cohort, earlier));
            reading.cohort.retain(is_other);
            reading.groups.retain(|earlier| !is_of_subjects(earlier));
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

/// Gives a new number to the last comparison whose unit it fits. A number with no comparison keeps the old one.
fn replace_number(reading: &mut Reading, amount: &Amount) {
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
