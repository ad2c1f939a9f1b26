//! Subjects who change treatment: a record belongs to the treatment that it was made on.

use sage_catalog::{Column, Dataset, Role};

use super::caveats::{Effect, Probe};
use super::{Binder, Bound, Source};
use crate::algebra::{Condition, Records, TREATMENT, Value};
use crate::{ArmBasis, Check, Detail, Fact, Field, Grouping, Logic, Population, RecordSet, Status};

/// Which of a subject's treatments is their arm.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Periods {
    /// The only one, or the first where the records do not say.
    First,
    /// That of the later period, counted from 0, in which all of the records lie.
    Later(usize),
    /// Each in turn, with the records that were made on it.
    Each,
}

fn on_subject(column: &Column) -> Value {
    Value::Subject(column.name.clone())
}

/// The period that a set names, or in which all of its visits lie.
fn only_period(dataset: &Dataset, set: &RecordSet) -> Option<usize> {
    let named = set.filters.iter().find_map(|filter| match filter {
        Logic::Is(Detail::Test(test)) if test.field == Field::Role(Role::Period) => match test.check {
            Check::Compare(crate::Op::Equal, number @ 1.0..) => Some(number as usize - 1),
            _ => None,
        },
        Logic::Is(Detail::Test(crate::Test { field: Field::Column(_), check: Check::OneOf(names) })) => {
            let mut periods = names.iter().map(|name| dataset.shape.named_periods.get(name).copied());
            periods.next()?.filter(|first| periods.all(|other| other == Some(*first)))
        }
        _ => None,
    });
    let mut periods = set.visits().into_iter().map(|visit| dataset.shape.visit_periods.get(visit).copied());
    named.or_else(|| periods.next()?.filter(|first| periods.all(|other| other == Some(*first))))
}

fn wants_an_arm(criterion: &crate::Criterion) -> bool {
    match criterion {
        Logic::Is(fact) => matches!(fact, Fact::Test(test) if test.field == Field::Arm),
        Logic::Not(_) => false,
        Logic::Any(parts) | Logic::All(parts) => parts.iter().any(wants_an_arm),
    }
}

fn needs_arm(reading: &crate::Reading) -> bool {
    let is_by_arm = reading.groups.iter().any(|group| match group {
        Grouping::By(field) => *field == Field::Arm,
        Grouping::Cohorts(cohorts) => cohorts.iter().any(wants_an_arm),
        _ => false,
    });
    is_by_arm || reading.cohort.iter().chain(&reading.conditions).any(wants_an_arm)
}

impl<'a> Binder<'a> {
    /// The subject's treatment in each period, on the reading's basis if the study has that.
    pub(super) fn period_arms(&self) -> Vec<&'a Column> {
        let mut roles = [Role::ActualArm, Role::PlannedArm];
        roles.rotate_left(usize::from(self.arm_basis == ArmBasis::Planned));
        let found = roles.into_iter().map(|role| self.catalog.period_arms(role)).find(|arms| arms.len() > 1);
        found.filter(|_| self.catalog.changes_treatment()).unwrap_or_default()
    }

    pub(super) fn find_periods(&self) -> Periods {
        let reading = self.reading;
        let following = reading.record_sets().into_iter().filter_map(|set| {
            let dataset = self.catalog.dataset(&set.dataset).filter(|dataset| dataset.shape.follows_periods)?;
            Some(only_period(dataset, set).filter(|period| *period < self.period_arms().len()))
        });
        let periods: Vec<_> = following.filter(|_| needs_arm(reading)).collect();
        let takes_days = reading.subject_fields().contains(&&Field::Role(Role::TreatmentDays));
        match periods.first() {
            None if takes_days && needs_arm(reading) && self.period_dates().is_some() => Periods::Each,
            _ if periods.iter().all(|period| *period == Some(0)) => Periods::First,
            Some(first @ Some(period)) if periods.iter().all(|other| other == first) => Periods::Later(*period),
            _ => Periods::Each,
        }
    }

    /// Each period's treatment, with the dates of its first and last dose.
    fn period_dates(&self) -> Option<Vec<(&'a Column, [Value; 2])>> {
        let date = |period: usize, end| {
            Some(Value::AsDate(on_subject(self.subjects.column(&format!("TR{period:02}{end}"))?).into()))
        };
        let dated = |(arm, period)| Some((arm, [date(period, "SDT")?, date(period, "EDT")?]));
        self.period_arms()
            .into_iter()
            .zip(1..)
            .map(dated)
            .collect::<Option<Vec<_>>>()
            .filter(|periods| !periods.is_empty())
    }

    /// The days of dosing in all of a subject's periods on the treatment under which they stand.
    pub(super) fn days_on_each_treatment(&mut self) -> Option<Value> {
        let periods = self.period_dates().filter(|_| self.periods == Periods::Each)?;
        self.assume("Treatment duration is from the first dose to the last in each period on that treatment.");
        let days = |(arm, [first, last]): (&Column, [Value; 2])| {
            let is_on_it = Condition::Same(on_subject(arm), Value::Subject(TREATMENT.to_owned()));
            Value::Cases(vec![
                (is_on_it, Value::StudyDay(last.into(), first.into())),
                (Condition::ALWAYS, Value::Number(0.0)),
            ])
        };
        periods
            .into_iter()
            .map(days)
            .reduce(|sum, more| Value::Difference(sum.into(), Value::Scaled(-1.0, more.into()).into()))
    }

    pub(super) fn treatments(&self) -> Vec<String> {
        self.period_arms().iter().filter(|_| self.periods == Periods::Each).map(|column| column.name.clone()).collect()
    }

    /// A subject's arm, with the column that describes it.
    pub(super) fn arm(&self) -> Bound<(Value, &'a Column)> {
        let arms = self.period_arms();
        let column = match self.periods {
            Periods::Each => return Ok((Value::Subject(TREATMENT.to_owned()), arms[0])),
            Periods::Later(period) => arms[period],
            Periods::First if self.reading.record_sets().is_empty() || arms.is_empty() => self.arm_column()?,
            Periods::First => arms[0],
        };
        Ok((on_subject(column), column))
    }

    /// Whether a subject was on one of these, where some subjects change treatment.
    pub(super) fn on_arms(&mut self, wanted: &[String], is_negated: bool) -> Option<Condition> {
        let arms = Some(self.period_arms()).filter(|arms| !arms.is_empty())?;
        let holds = |column: &&Column| column.texts().any(|text| wanted.iter().any(|one| one == text));
        let in_any = |columns: &[&Column]| {
            Condition::any(columns.iter().map(|column| Condition::OneOf(on_subject(column), wanted.to_vec())).collect())
        };
        // The name of a sequence is no period's treatment.
        if !arms.iter().any(holds) {
            return [Role::ActualArm, Role::PlannedArm]
                .into_iter()
                .filter_map(|role| self.subjects.role(role))
                .find(holds)
                .map(|column| in_any(&[column]));
        }
        let (arm, first) = self.arm().ok()?;
        // "Received" names the safety population.
        let asks_who_received =
            self.reading.population == Some(Population::Safety) || self.reading.arm_basis == Some(ArmBasis::Actual);
        let is_any_period = is_negated
            || self.periods == Periods::First && (!holds(&first) || asks_who_received && !self.is_over_time());
        if is_any_period {
            self.assume("A subject counts as on a treatment if they had it in any period.");
        }
        Some(if is_any_period { in_any(&arms) } else { Condition::OneOf(arm, wanted.to_vec()) })
    }

    fn is_over_time(&self) -> bool {
        let is_of_dosing = |field: &&Field| matches!(field, Field::Role(Role::TreatmentDays | Role::CumulativeDose));
        self.reading.subject_fields().iter().any(is_of_dosing)
            || !self.reading.record_sets().is_empty()
            || self.reading.facts().any(|fact| *fact == Fact::Status(Status::Died))
    }

    /// Whether there are records, and they all say that they were made on the first treatment.
    fn is_of_first_period(&self) -> bool {
        let sets = self.reading.record_sets();
        let says_so = |set: &&RecordSet| {
            self.catalog.dataset(&set.dataset).is_some_and(|own| !own.shape.visit_periods.is_empty())
        };
        !sets.is_empty() && sets.iter().all(says_so)
    }

    /// The treatment that a record was made on, where it could be another than its subject's first.
    pub(super) fn record_arm(&self, source: Source) -> Option<Value> {
        let dataset =
            Some(source.dataset).filter(|dataset| dataset.shape.follows_periods && source.records.is_some())?;
        let arms = self.period_arms();
        let names = if arms.first()?.name.ends_with('A') { ["TRTA", "TRTP"] } else { ["TRTP", "TRTA"] };
        let own = |name| dataset.column(name).filter(|column| !column.is_empty()).map(|column| source.value(column));
        let by_period = || {
            let period = Value::AsNumber(source.value(dataset.role(Role::Period)?).into());
            let case = |(arm, number): (&&Column, u8)| {
                (Condition::Compare(period.clone(), crate::Op::Equal, Value::Number(number.into())), on_subject(arm))
            };
            Some(Value::Cases(arms.iter().zip(1..).map(case).collect()))
        };
        own(names[0]).or_else(by_period).or_else(|| own(names[1]))
    }

    /// Keeps the records that were made on the treatment under which their subject stands.
    pub(super) fn on_own_treatment(&mut self, source: Source, stated: &Records) -> Option<Condition> {
        let arm = self.record_arm(source).filter(|_| self.periods == Periods::Each)?;
        let is = |treatment| Condition::Compare(arm.clone(), crate::Op::Equal, treatment);
        let on_none = Condition::Any(self.period_arms().into_iter().map(on_subject).map(is).collect()).negated();
        let text = "Records that were made on none of their subject's treatments, and so count under none: {records}, in {subjects}.";
        self.told.probes.push(Probe { is_of_everyone: true, ..Probe::new(text, stated.with(on_none), Effect::Note) });
        Some(is(Value::Subject(TREATMENT.to_owned())))
    }

    /// Says how subjects who changed treatment were counted, and gives what that asks of the denominator.
    pub(super) fn note_periods(&mut self, population: Population) -> Option<Condition> {
        let is_by_arm = needs_arm(self.reading) && !self.period_arms().is_empty();
        let is_over_time = population == Population::Safety && self.is_over_time();
        match self.periods {
            Periods::Each => self.caution(
                "Subjects change treatment. A record counts under the treatment that it was made on, among all who \
                 received that, so a subject can be in more than one arm.",
            ),
            Periods::Later(period) => {
                self.caution(format!("Arms are the treatments of period {}, among the subjects who reached it.", period + 1));
                return Some(Condition::present(on_subject(self.period_arms()[period])));
            }
            Periods::First if is_by_arm && is_over_time && !self.is_of_first_period() => self.doubt(
                "Subjects change treatment, and these data do not say which they were on. Arms go by the first.",
            ),
            Periods::First if is_by_arm => self.assume("Subjects change treatment. An arm is the one that they started on, unless the question asks who received it."),
            Periods::First => {}
        }
        None
    }
}
