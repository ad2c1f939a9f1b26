//! Times to an event: those that the sponsor derived, and those that SAGE derives from any dated event.

use sage_catalog::{Kind, Role, Structure, Topic};

use super::caveats::{Effect, Probe};
use super::periods::Periods;
use super::{Alternative, Binder, Bound, Unbound, lacks};
use crate::algebra::{Condition, Plan, Records, Value};
use crate::english::censoring;
use crate::{
    Analysis, Criterion, Exit, Fact, Field, Logic, Measure, Method, Op, Pick, Quality, Reading, RecordSet, Status,
    TimeUnit,
};

/// Besides the end of the study and the last dose, the window in which events are often counted.
const USUAL_WINDOW: f64 = 30.0;

fn incoherent<T>(reason: &str) -> Bound<T> {
    Err(Unbound::Incoherent(reason.to_owned()))
}

fn exit_of(fact: &Fact) -> Option<Exit> {
    match fact {
        Fact::Status(Status::Discontinued(exit)) | Fact::Test(crate::Test { field: Field::ExitReason(exit), .. }) => {
            Some(*exit)
        }
        _ => None,
    }
}

impl Binder<'_> {
    /// The time, whether it ends in the event, and its unit.
    pub(super) fn time_to_event(
        &mut self,
        plan: &mut Plan,
        wanted: Option<TimeUnit>,
    ) -> Bound<(Value, Condition, Option<String>)> {
        if self.reading.derives_a_time(self.catalog) {
            let ((days, event), unit) = (self.derived_time(plan)?, wanted.unwrap_or(TimeUnit::Days));
            let time = if unit == TimeUnit::Days {
                days
            } else {
                Value::Ratio(days.into(), Value::Number(unit.days()).into())
            };
            return Ok((time, event, Some(unit.name().to_owned())));
        }
        if self.reading.analysis.as_ref().is_some_and(|analysis| analysis.censoring.is_some()) {
            return Err(Unbound::NotInStudy(
                "The sponsor has already censored that endpoint, and SAGE cannot censor it in another way.".to_owned(),
            ));
        }
        let (source, stored) = (self.focus_source()?, Field::Role(Role::Value));
        let time = wanted.map_or(stored.clone(), |wanted| Field::In(stored.into(), wanted));
        self.assume("Time to event is the Kaplan-Meier estimate, with CNSR = 0 as the event.");
        Ok((self.number(source, &time)?, self.quality(source, Quality::Event)?, self.unit(source, &time)))
    }

    /// A time in the unit of the result's own.
    pub(super) fn on_the_curve(&mut self, (time, unit): (f64, TimeUnit)) -> Bound<f64> {
        let own = match self.reading.measure {
            Measure::Survival { unit: Some(wanted), .. } => wanted,
            _ if self.reading.derives_a_time(self.catalog) => TimeUnit::Days,
            _ => self.time_unit(self.focus_source()?, &Field::Role(Role::Value))?,
        };
        Ok(time * unit.days() / own.days())
    }

    fn derived_time(&mut self, plan: &Plan) -> Bound<(Value, Condition)> {
        let event = match (&self.reading.records, &self.reading.conditions[..]) {
            (Some(records), _) => Logic::Is(Fact::Has(records.clone())),
            (None, [only]) => only.clone(),
            _ => return incoherent("The question does not say what the time is to."),
        };
        if self.periods != Periods::First || plan.groups.iter().any(|group| !group.splits_denominator) {
            return incoherent("SAGE derives a time to one kind of event, on one treatment for each subject.");
        }
        let is_of_treatment = event.leaves().into_iter().all(|fact| exit_of(fact) == Some(Exit::Treatment));
        let usual = (if is_of_treatment { Exit::Treatment } else { Exit::Study }, 0.0);
        let rule = self.reading.analysis.as_ref().and_then(|analysis| analysis.censoring).unwrap_or(usual);
        let (day, end) = (self.event_day(plan, &event)?, self.end_of_follow_up(rule)?);
        let origin = self.origin();
        for other in [(Exit::Study, 0.0), (Exit::Treatment, 0.0), (Exit::Treatment, USUAL_WINDOW)] {
            let mut analysis = self.reading.analysis.clone().unwrap_or(Analysis::of(Method::Interval));
            analysis.censoring = Some(other);
            let reading = Reading { analysis: Some(analysis), ..self.reading.clone() };
            let said = |rule| format!("Censored {}", censoring(rule));
            if other != rule && self.quietly(|binder| binder.end_of_follow_up(other)).is_ok() {
                self.offer(
                    format!("Subjects with no event are censored {}.", censoring(rule)),
                    Alternative::new(said(rule), said(other), reading),
                );
            }
        }
        let is_event = match rule.0 {
            Exit::Treatment if !is_of_treatment => {
                self.assume("An event after a subject is censored does not count.");
                Condition::Compare(day.clone(), Op::AtMost, end.clone())
            }
            _ => Condition::present(day.clone()),
        };
        let time = Value::Cases(vec![(is_event.clone(), day), (Condition::ALWAYS, end)]);
        let unstarted = Condition::Missing(self.date(self.subject_source(), origin.0)?);
        let unplaced = Condition::All(vec![Condition::Missing(time.clone()), unstarted.clone().negated()]);
        let text = format!("Left out for having no {} to count from: {{subjects}}.", origin.1);
        self.count_subjects(plan, unstarted, &text, Effect::Note);
        self.count_subjects(
            plan,
            unplaced,
            "Left out for having neither the event nor a day to be censored on: {subjects}.",
            Effect::Doubt,
        );
        Ok((time, is_event))
    }

    fn is_from_randomisation(&self) -> bool {
        self.reading.analysis.as_ref().is_some_and(|analysis| analysis.is_from_randomisation)
    }

    /// The date that a derived time runs from and its name, with the other one on offer.
    fn origin(&mut self) -> (Role, &'static str) {
        let is_early = self.is_from_randomisation();
        let mut origins = [(Role::FirstDose, "first dose"), (Role::RandomizationDate, "randomization")];
        origins.rotate_left(is_early.into());
        let [own, other] = origins;
        let text =
            format!("The time runs from {}, as day 1, to the first event that is not before the first dose.", own.1);
        if self.subjects.role(other.0).is_none() {
            self.assume(text);
            return own;
        }
        let analysis = self.reading.analysis.clone().unwrap_or(Analysis::of(Method::Interval));
        let analysis = Some(Analysis { is_from_randomisation: !is_early, ..analysis });
        let said = |(_, name)| format!("Timed from {name}");
        self.offer(text, Alternative::new(said(own), said(other), Reading { analysis, ..self.reading.clone() }));
        own
    }

    /// A study day, counted from the origin. A subject who was never dosed has none, and only the `date` of it.
    fn since_origin(&mut self, day: Value, date: Option<Role>) -> Bound<Value> {
        if !self.is_from_randomisation() {
            return Ok(day);
        }
        let subject = self.subject_source();
        let (start, first) = (self.date(subject, Role::RandomizationDate)?, self.date(subject, Role::FirstDose)?);
        let dated = date.and_then(|role| self.date(subject, role).ok());
        let dated = dated.map(|date| Value::StudyDay(date.into(), start.clone().into()));
        let shifted = Value::Difference(day.into(), Value::Difference(start.into(), first.into()).into());
        Ok(dated.into_iter().fold(shifted, Value::or))
    }

    /// Missing for a subject who never had it.
    fn event_day(&mut self, plan: &Plan, event: &Criterion) -> Bound<Value> {
        let (day, date) = match event {
            Logic::Any(parts) => {
                return Ok(Value::Least(parts.iter().map(|part| self.event_day(plan, part)).collect::<Bound<_>>()?));
            }
            Logic::Is(Fact::Has(set)) => return self.first_day(set).and_then(|day| self.since_origin(day, None)),
            Logic::Is(Fact::Status(Status::Died)) => {
                (self.study_day(self.subject_source(), Role::DeathDate)?, Some(Role::DeathDate))
            }
            Logic::Is(fact) if let Some(exit) = exit_of(fact) => {
                (self.exit_day(exit)?, (exit == Exit::Study).then_some(Role::StudyExitDate))
            }
            _ => return incoherent("SAGE cannot tell on which day that happens."),
        };
        let (day, happened) = (self.since_origin(day, date)?, self.criterion(event)?);
        let undated = Condition::All(vec![happened.clone(), Condition::Missing(day.clone())]);
        self.count_subjects(
            plan,
            undated,
            "Had the event on no known day, and so do not count as having it: {subjects}.",
            Effect::Doubt,
        );
        Ok(Value::Cases(vec![(happened, day)]))
    }

    fn first_day(&mut self, set: &RecordSet) -> Bound<Value> {
        let source = self.source(set)?;
        if source.dataset.structure() != Structure::Occurrence && !set.details().any(crate::Detail::judges_a_result) {
            return incoherent("A result is an event only if it passes some limit.");
        }
        let (records, day) = (self.records(set)?, self.role_number(source, Role::StartDay)?);
        let text = "Events with no study day, which are left out: {records}, in {subjects}.";
        self.told.probes.push(Probe::new(text, records.with(Condition::Missing(day.clone())), Effect::Note));
        let records = records.with(self.post_baseline(source)?);
        Ok(Value::PerSubject { pick: Pick::Lowest, value: day.into(), order: None, records })
    }

    fn end_of_follow_up(&mut self, (exit, days): (Exit, f64)) -> Bound<Value> {
        let subject = self.subject_source();
        let (last_dose, left) =
            (self.study_day(subject, Role::LastDose), self.study_day(subject, Role::StudyExitDate).ok());
        let is_full = |role| {
            self.subjects
                .role(role)
                .zip(self.subjects.role(Role::FirstDose))
                .is_some_and(|(own, first)| own.filled >= first.filled)
        };
        let is_known = is_full(if exit == Exit::Study { Role::StudyExitDate } else { Role::LastDose });
        let latest = (!is_known).then(|| self.last_known_day()).flatten();
        let end = if exit == Exit::Treatment {
            let last_dose = last_dose?;
            let window = if days > 0.0 { last_dose.clone().plus(days) } else { last_dose.clone() };
            // Nobody is followed past the end of their study, though a last dose shows that they were still in it.
            let followed = left.map(|left| {
                Value::Cases(vec![(Condition::present(left.clone()), Value::Greatest(vec![left, last_dose]))])
            });
            Some(Value::Least([window].into_iter().chain(followed).collect()))
        } else {
            left
        };
        let end =
            end.into_iter().chain(latest).reduce(Value::or).ok_or_else(|| lacks("date on which follow-up ends"))?;
        self.since_origin(end, Some(Role::StudyExitDate))
    }

    fn last_known_day(&mut self) -> Option<Value> {
        let subject = self.subject_source();
        let alive = self.subjects.column("LSTALVDT").zip(self.date(subject, Role::FirstDose).ok());
        let alive =
            alive.map(|(date, first)| Value::StudyDay(Value::AsDate(subject.value(date).into()).into(), first.into()));
        let latest = |topic| {
            let dataset = self.catalog.preferred(topic)?;
            let value =
                Value::Record(dataset.role(Role::StartDay).filter(|own| own.kind == Kind::Number)?.name.clone()).into();
            let records = Records { relations: vec![dataset.relation.clone()], filter: Vec::new() };
            Some(Value::PerSubject { pick: Pick::Highest, value, order: None, records })
        };
        let recorded = [Topic::Disposition, Topic::Vitals, Topic::Labs, Topic::Exposure].into_iter().filter_map(latest);
        let days: Vec<_> =
            alive.into_iter().chain(self.study_day(subject, Role::LastDose).ok()).chain(recorded).collect();
        self.assume("A subject with no such date is followed to their last dose, disposition, vital sign or lab result, or the last day known alive.");
        (!days.is_empty()).then_some(Value::Greatest(days))
    }
}
