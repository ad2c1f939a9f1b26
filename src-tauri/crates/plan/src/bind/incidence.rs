//! Time at risk, and the events that fall in it.

use sage_catalog::{Role, Structure};

use super::caveats::{Effect, Probe};
use super::groups::require;
use super::periods::Periods;
use super::{Alternative, Binder, Bound, Source, Unbound, canonical};
use crate::algebra::{Condition, Inference, Plan, Value};
use crate::{Check, Detail, Field, Logic, Measure, Op, Quality, Reading, RecordSet, Unit};

fn incoherent<T>(reason: &str) -> Bound<T> {
    Err(Unbound::Incoherent(reason.to_owned()))
}

/// The last study day that the question's own window takes in, if it has one.
fn last_day_asked(set: &RecordSet) -> Bound<Option<f64>> {
    let mut last = None;
    for filter in set.filters.iter().filter(|filter| filter.leaves().into_iter().any(Detail::is_timing)) {
        last = match filter {
            Logic::Is(Detail::Quality(Quality::OnTreatment | Quality::PostBaseline | Quality::AnyTime)) => last,
            Logic::Is(Detail::Test(crate::Test { field: Field::Role(Role::StartDay), check })) => match check {
                Check::Between(..=1.0, day) | Check::Compare(Op::AtMost, day) => Some(*day),
                Check::Compare(Op::Less, day) => Some(day - 1.0),
                _ => return incoherent("SAGE counts time at risk only from the first dose."),
            },
            _ => return incoherent("SAGE cannot count the time at risk in that window."),
        };
    }
    Ok(last)
}

impl Binder<'_> {
    /// The last day on which a subject's events are counted, from their first dose as day 1.
    fn days_at_risk(&mut self, source: Source, set: &RecordSet) -> Bound<Value> {
        let subject = self.subject_source();
        let dosed =
            self.study_day(subject, Role::LastDose).or_else(|_| self.role_number(subject, Role::TreatmentDays))?;
        let dosed_days = dosed.clone();
        let exit = self.study_day(subject, Role::StudyExitDate).ok();
        let after_dosing = source.dataset.shape.emergent_days.filter(|_| set.is(Quality::Emergent));
        let (days, until) = match (after_dosing.filter(|_| !set.is(Quality::OnTreatment)), exit) {
            (Some(days @ 1.0..), exit) => {
                let followed = exit.map(|exit| {
                    Value::Cases(vec![(Condition::Compare(exit.clone(), Op::AtLeast, dosed.clone()), exit)])
                });
                let until = format!(
                    "{days} days after the last dose, when events stop being treatment-emergent, or to the end of the study if that is sooner"
                );
                (Value::Least([dosed.plus(days)].into_iter().chain(followed).collect()), until)
            }
            (None, Some(exit)) if !set.is(Quality::OnTreatment) => (
                Value::Greatest(vec![dosed, exit]),
                "the end of the study, or to the last dose if that is later or all that is known".to_owned(),
            ),
            _ => (dosed, "the last dose".to_owned()),
        };
        let on_treatment = self.with_focus(set, Quality::OnTreatment).filter(|_| days != dosed_days);
        let alternative = on_treatment.map(|reading| {
            Alternative::new("At risk after the last dose too", "At risk during treatment only", reading)
        });
        self.assume_or(format!("Time at risk runs from the first dose to {until}."), alternative);
        Ok(match last_day_asked(set)? {
            Some(last) => {
                Value::Cases(vec![(Condition::present(days.clone()), Value::Least(vec![days, Value::Number(last)]))])
            }
            None => days,
        })
    }

    pub(super) fn exposure_adjusted(&mut self, plan: &mut Plan) -> Bound<Inference> {
        let (source, set) = match self.focus_source() {
            Ok(source @ Source { records: Some(set), .. }) if source.dataset.structure() == Structure::Occurrence => {
                (source, set)
            }
            _ => return incoherent("Exposure-adjusted incidence needs events that have a start day."),
        };
        if self.periods != Periods::First {
            return incoherent("Subjects change treatment in this study, and SAGE cannot count their time on each.");
        }
        let exposure = self.days_at_risk(source, set)?;
        let onset = self.role_number(source, Role::StartDay)?;
        plan.cohort.push(Condition::Compare(exposure.clone(), Op::Greater, Value::Number(0.0)));
        plan.cohort = canonical(std::mem::take(&mut plan.cohort));
        let is_early = Condition::Compare(onset.clone(), Op::Less, Value::Number(1.0));
        let is_late = Condition::Compare(onset.clone(), Op::Greater, exposure.clone());
        let is_counted = Condition::Any(vec![is_early, is_late.clone()]).negated();
        let text = "Events that began after the time at risk, and are left out: {records}, in {subjects}.";
        // With no date of leaving, the time in which later events were collected is unknown.
        let is_whole = set.is(Quality::OnTreatment) || self.subjects.role(Role::StudyExitDate).is_some();
        let effect = if is_whole { Effect::Note } else { Effect::Doubt };
        let late = plan.records.iter().map(|records| Probe::new(text, records.with(is_late.clone()), effect));
        self.told.probes.extend(late);
        require(plan, is_counted.clone());
        self.in_time_at_risk = Some(is_counted);
        self.assume("Subjects with no time at risk, and events that began before day 1, are left out.");
        let counts_events = self.reading.measure == Measure::Count(Unit::Records);
        let (this, that, unit) = if counts_events {
            ("Every event", "Each subject's first event", Unit::Subjects)
        } else {
            ("Each subject's first event", "Every event", Unit::Records)
        };
        let other = Reading { measure: Measure::Count(unit), ..self.reading.clone() };
        self.assume_or(format!("{this} is counted."), Some(Alternative::new(this, that, other)));
        Ok(Inference::Incidence { exposure, until: (!counts_events).then_some(onset) })
    }
}
