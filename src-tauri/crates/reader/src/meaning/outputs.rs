//! The standard outputs, whether a question names one or spells it out.

use sage_catalog::{Catalog, Role, Topic};
use sage_plan::standard::profile_of;
use sage_plan::{
    Analysis, Check, Fact, Field, Grouping, Logic, Measure, Method, Reading, Standard, Target, Test, Unbound, Unit,
};

use super::Resolver;
use super::statistics::{COMMON, COMMON_MEANS, Sides};
use crate::chart::need;
use crate::logic::across;
use crate::phrase::{Asker, Idle, Said, Split, Trait};
use crate::sense::Word;

fn topic_of(reading: &Reading, catalog: &Catalog) -> Option<Topic> {
    Some(catalog.dataset(&reading.records.as_ref()?.dataset)?.topic())
}

fn is_by_hierarchy(reading: &Reading) -> bool {
    [Role::Class, Role::Term].iter().all(|role| reading.groups.contains(&across(*role)))
}

/// The standard output that an ordinary reading spells out, if it does.
pub fn recognised(reading: &Reading, catalog: &Catalog) -> Option<Reading> {
    let is_plain = reading.standard.is_none() && reading.conditions.is_empty() && reading.top.is_none();
    let mut scope = reading.clone();
    let standard = match (&reading.measure, topic_of(reading, catalog).filter(|_| is_plain)?) {
        (Measure::Count(Unit::Subjects), Topic::Events) if is_by_hierarchy(reading) => {
            // Its columns are those that it asked for, or none.
            scope.standard = Some(Standard::EventTable);
            scope
                .analysis
                .iter_mut()
                .filter(|own| own.method == Method::RiskDifference)
                .for_each(|own| own.method = Method::Compare);
            Standard::EventTable
        }
        (Measure::Summary { of, .. }, Topic::Labs | Topic::Vitals | Topic::Ecg)
            if *of == [Target::Record(Field::Role(Role::Change))]
                && reading.groups.contains(&across(Role::Visit))
                && reading.records.as_ref()?.parameters().is_empty() =>
        {
            scope.groups.retain(|group| *group != across(Role::Visit));
            Standard::ChangeByVisit
        }
        _ => return None,
    };
    standard.over(scope, catalog).ok().filter(|reading| standard.accepts(reading))
}

impl Resolver<'_> {
    /// One subject's id, with nothing else but words that ask for all there is.
    pub(super) fn profile(&mut self) -> Option<Reading> {
        let slots = &self.slots;
        let [clause] = slots.clauses.as_slice() else { return None };
        let Said::Fact(Logic::Is(Fact::Test(Test { field: Field::Role(Role::SubjectId), check: Check::OneOf(ids) }))) =
            clause.said.one()?
        else {
            return None;
        };
        let is_named = slots.standard == Some(Standard::Profile);
        let follows = |last: &Reading| {
            last.standard != Some(Standard::Profile)
                && (self.draft.mode != crate::follow::Mode::New
                    || slots.has(&[Word::For])
                    || clause.standing == super::slots::Standing::Scope
                    || last.subject_fields().contains(&&Field::Role(Role::SubjectId)))
        };
        let asks_more = !slots.fields.is_empty()
            || !slots.splits.is_empty()
            || !slots.statistics.is_empty()
            || slots.is_counting()
            || slots.asks(&[Asker::Exists])
            || slots.standard.is_some_and(|_| !is_named)
            || slots.has(&[Word::Treatment, Word::Why]);
        need(ids.len() == 1 && !asks_more && (is_named || !self.previous.is_some_and(follows)))?;
        need(slots.idle.iter().all(|idle| *idle == Idle::Covered(Standard::Profile)))?;
        Some(profile_of(&ids[0]))
    }

    /// "Table" and "summary" ask for a standard output of adverse events in general, and a bare "shift" for its table.
    pub(super) fn standard(&mut self) -> Option<Standard> {
        let slots = &self.slots;
        let named: Vec<_> = slots.clauses.iter().filter_map(|own| own.named()).flat_map(|own| own.leaves()).collect();
        let is_of_events = |kind: &&crate::phrase::Kind| {
            let home = kind.home.as_ref().and_then(|home| self.catalog.dataset(home));
            kind.name.is_none() && home.is_some_and(|own| own.topic() == Topic::Events)
        };
        let is_by = |role| slots.splits.iter().any(|own| matches!(own, Split::Field(field) if field.plays(&[role])));
        let is_by_hierarchy = is_by(Role::Class) && is_by(Role::Term);
        let has_lines = slots.splits.iter().any(|own| !matches!(own, Split::Field(field) if field.place.is_subject()))
            || !slots.fields.iter().all(|own| own.is_arm());
        let is_general = matches!(named[..], [only] if is_of_events(&only))
            && (!has_lines || is_by_hierarchy || slots.has(&[Word::Common]))
            && slots.asked != super::slots::Asked::Subjects
            && slots.ranking.is_none()
            && !slots.asks(&[Asker::HowMany])
            && slots.statistics.is_empty();
        let is_shift = |kind: &&crate::phrase::Kind| {
            kind.says(|one| *one == Trait::Shift)
                && !kind.is_tested()
                && !kind.says(|one| matches!(one, Trait::Time(..)))
        };
        match () {
            () if slots.standard == Some(Standard::EventOverview) && is_by_hierarchy => Some(Standard::EventTable),
            () if slots.standard.is_some() => slots.standard,
            () if is_general && slots.has(&[Word::Summary]) && !is_by_hierarchy => Some(Standard::EventOverview),
            () if is_general && slots.has(&[Word::Table, Word::Summary]) => Some(Standard::EventTable),
            () => (named.iter().any(is_shift) && !has_lines && !slots.is_counting()).then_some(Standard::LabShifts),
        }
    }

    /// The output over the subjects and records that the rest of the question names.
    pub(super) fn output(
        &mut self,
        standard: Standard,
        scope: Reading,
        method: Option<Method>,
        sides: Sides,
    ) -> Option<Reading> {
        need(method.is_none_or(|own| matches!(own, Method::Compare | Method::Interval | Method::RiskDifference)))?;
        need(
            standard != Standard::Profile
                && matches!(scope.measure, Measure::Count(_) | Measure::Exists | Measure::List(_)),
        )?;
        let mut scope = Reading { standard: None, analysis: None, ..scope };
        // A list that trails off names some of the overview's lines, and narrows nothing.
        if standard == Standard::EventOverview && (self.types(&["etc"]) || self.question.text.contains("so on")) {
            scope.records.iter_mut().for_each(|records| {
                records.filters.retain(|own| *own == crate::logic::quality(sage_plan::Quality::Emergent))
            });
        }
        for group in &mut scope.groups {
            if let Grouping::Across(Target::Subject(field)) = group.clone()
                && !matches!(field, Field::ExitReason(_))
            {
                *group = Grouping::By(field);
            }
        }
        if self.slots.take(&[Word::Common]) && scope.having.is_none() {
            scope.having = Some(COMMON);
            self.out.notes.push(COMMON_MEANS.to_owned());
        }
        if standard == Standard::EventTable && !is_by_hierarchy(&scope) {
            scope.groups.retain(|group| *group != across(Role::Term));
        }
        let control = if sides.is_empty() { None } else { sides.apply(&mut scope, false, self.catalog) };
        let mut reading = match standard.over(scope, self.catalog) {
            Ok(reading) => reading,
            Err(Unbound::NotInStudy(reason)) => return self.lacks(reason),
            Err(Unbound::Incoherent(_)) => return None,
        };
        let is_compared = control.is_some() || method.is_some();
        reading.analysis = (is_compared && standard.compares()).then(|| Analysis { control, ..Analysis::default() });
        if method.is_some() && !standard.compares() {
            self.out.is_shaky = true;
            let title = standard.title();
            self.out.notes.push(format!(
                "The {title} has no tests or intervals. Ask for one variable's, such as \"t test of age\"."
            ));
        }
        self.slots.idle.retain(|idle| *idle != Idle::Covered(standard));
        self.slots.take(&[Word::Incidental, Word::Plot, Word::Versus]);
        standard.accepts(&reading).then_some(reading)
    }
}
