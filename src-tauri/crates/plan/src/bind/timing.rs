//! When a record was made: against the first dose, the last, a study day, or another record.

use sage_catalog::values::mentions;
use sage_catalog::{Kind, Role, Structure};

use super::records::values_where;
use super::{Binder, Bound, Source, lacks};
use crate::Op;
use crate::algebra::{Condition, Value};

/// Whether a time point comes after the dose. "After standing" says nothing of that.
fn is_after_dose(time_point: &str) -> Option<bool> {
    let names_dose = mentions(time_point, &["dos", "infus", "inject", "administ"]);
    if mentions(time_point, &["pre ", "predos", "preinf", "trough"])
        || names_dose && mentions(time_point, &["before", "prior"])
    {
        return Some(false);
    }
    (mentions(time_point, &["post"]) || names_dose && mentions(time_point, &["after", "end "])).then_some(true)
}

impl Binder<'_> {
    /// A date for a comparison. Of a month or a year, it is the day that is least likely to pass.
    pub(super) fn date_against(&self, source: Source, role: Role, op: Op) -> Bound<Value> {
        let column = self.column(source.dataset, role)?;
        Ok(match op {
            _ if !source.dataset.shape.partial_dates.contains(&column.name) => self.date(source, role)?,
            Op::Equal => self.date(source, role)?,
            Op::Greater | Op::AtLeast => Value::Earliest(source.value(column).into()),
            Op::Less | Op::AtMost => Value::Latest(source.value(column).into()),
        })
    }

    /// A partial date passes if every day that it could be does.
    pub(super) fn day_passes(&mut self, source: Source, op: Op, limit: Value) -> Bound<Condition> {
        let day = self.role_number(source, Role::StartDay)?;
        let dates = self
            .date_against(source, Role::StartDate, op)
            .and_then(|date| Ok((date, self.date(self.subject_source(), Role::FirstDose)?)));
        let Ok((edge @ (Value::Earliest(_) | Value::Latest(_)), first_dose)) = dates else {
            return Ok(Condition::Compare(day, op, limit));
        };
        Ok(Condition::Compare(day.or(Value::StudyDay(edge.into(), first_dose.into())), op, limit))
    }

    /// What places a day 1 record after the first dose: its time, else its time point, else its on-treatment flag.
    fn after_the_dose(&mut self, source: Source) -> Option<Condition> {
        let dataset = source.dataset;
        let moment = |source: Source| {
            let column = source.dataset.column(source.dataset.shape.timed.as_ref()?)?;
            Some(if column.kind == Kind::Timestamp {
                source.value(column)
            } else {
                Value::AsMoment(source.value(column).into())
            })
        };
        let clock = |source: Source, name| {
            source.dataset.column(name).filter(|own| own.kind == Kind::Time).map(|own| source.value(own))
        };
        let subject = self.subject_source();
        let times = moment(source).zip(moment(subject)).or(clock(source, "ATM").zip(clock(subject, "TRTSTM")));
        let by_time = times.map(|(own, dose)| {
            (Condition::Compare(own.clone(), Op::Greater, dose.clone()), Condition::Compare(own, Op::AtMost, dose))
        });
        let points =
            dataset.role(Role::TimePoint).filter(|points| points.texts().any(|point| is_after_dose(point).is_some()));
        let by_point = points.map(|points| {
            let side = |is_after| values_where(source, points, |point| is_after_dose(point) == Some(is_after));
            (side(true), side(false))
        });
        let by_flag = dataset.role(Role::OnTreatmentFlag).map(|flag| self.is_set(source, flag));
        [by_point, by_time].into_iter().flatten().fold(by_flag, |weaker, (after, before)| {
            let unless_before = weaker.map(|weaker| Condition::All(vec![before.negated(), weaker]));
            Some(Condition::any([after].into_iter().chain(unless_before).collect()))
        })
    }

    pub(super) fn post_baseline(&mut self, source: Source) -> Bound<Condition> {
        let dataset = source.dataset;
        if dataset.role(Role::StartDay).or(dataset.role(Role::StartDate)).is_none() {
            let baseline = dataset.visits.iter().position(|visit| visit.name.eq_ignore_ascii_case("baseline"));
            let later =
                &dataset.visits[baseline.ok_or_else(|| lacks(format!("study days in {}", dataset.name)))? + 1..];
            let is_later = |name: &str| later.iter().any(|visit| visit.name == name);
            return Ok(values_where(source, self.column(dataset, Role::Visit)?, is_later));
        }
        if dataset.structure() != Structure::Findings {
            return self.day_passes(source, Op::AtLeast, Value::Number(1.0));
        }
        let after_day_one = self.day_passes(source, Op::Greater, Value::Number(1.0))?;
        let Some(after_dose) = self.after_the_dose(source) else {
            self.assume("Post-baseline means a study day after day 1.");
            return Ok(after_day_one);
        };
        self.assume("Post-baseline means a study day after day 1, or on day 1 after the first dose.");
        let mut on_day_one = vec![self.day_passes(source, Op::Equal, Value::Number(1.0))?, after_dose];
        on_day_one.extend(dataset.role(Role::BaselineFlag).map(|flag| self.is_set(source, flag).negated()));
        Ok(Condition::Any(vec![after_day_one, Condition::All(on_day_one)]))
    }

    pub(super) fn between_doses(&mut self, source: Source) -> Bound<Condition> {
        self.assume("On treatment means starting from the first dose to the last.");
        let last_day = self.study_day(self.subject_source(), Role::LastDose)?;
        let still_dosed =
            Condition::Any(vec![Condition::Missing(last_day.clone()), self.day_passes(source, Op::AtMost, last_day)?]);
        Ok(Condition::All(vec![self.post_baseline(source)?, still_dosed]))
    }
}
