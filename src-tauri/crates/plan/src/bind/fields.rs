//! Fields as values.

use sage_catalog::repair::OVER;
use sage_catalog::{Column, Kind, Role, Structure};

use super::baseline::change;
use super::choices::severity_order;
use super::records::helper;
use super::{Binder, Bound, Source, Unbound, lacks};
use crate::algebra::{Condition, Value};
use crate::{Field, Op, Pick, TimeUnit};

/// A field's value, with the column that describes it where it is one column's.
pub(super) struct Located<'a> {
    pub value: Value,
    pub column: Option<&'a Column>,
}

impl Located<'_> {
    fn computed(value: Value) -> Self {
        Self { value, column: None }
    }
}

impl Source<'_> {
    pub(super) fn value(&self, column: &Column) -> Value {
        if self.records.is_some() { Value::Record(column.name.clone()) } else { Value::Subject(column.name.clone()) }
    }

    fn date(&self, column: &Column) -> Value {
        if column.kind == Kind::Date { self.value(column) } else { Value::AsDate(self.value(column).into()) }
    }
}

impl<'a> Binder<'a> {
    pub(super) fn locate<'s>(&mut self, source: Source<'s>, field: &'s Field) -> Bound<Located<'s>>
    where
        'a: 's,
    {
        let plain = |column: &'s Column| Located { value: source.value(column), column: Some(column) };
        Ok(match field {
            Field::Role(Role::Change | Role::PercentChange)
                if let Some(change) = self.change_with_baseline_carried(source, field)? =>
            {
                Located::computed(change)
            }
            Field::Column(name) => match source.dataset.column(name) {
                Some(column) if !column.is_empty() => plain(column),
                Some(column) => {
                    return Err(Unbound::NotInStudy(format!("In this study, {} ({name}) is empty.", column.title())));
                }
                None => return Err(lacks(format!("column {name} in {}", source.dataset.name))),
            },
            Field::Role(role) if let Some(value) = self.derived(source, *role)? => Located::computed(value),
            Field::Role(role) => {
                let column = self.column(source.dataset, *role)?;
                let value = match role {
                    Role::Severity => self.in_known_words(*role, column, source.value(column)),
                    Role::Outcome => self.outcome(source, column),
                    Role::Value | Role::Change | Role::PercentChange => {
                        self.averaged_if_chosen(source, source.value(column))
                    }
                    _ => source.value(column),
                };
                Located { value, column: Some(column) }
            }
            Field::Arm => {
                let (value, column) = self.arm()?;
                Located { value, column: Some(column) }
            }
            Field::ExitReason(exit) => {
                let (value, column) = self.exit_reason(*exit)?;
                Located { value, column: Some(column) }
            }
            Field::ExitDay(exit) => Located::computed(self.exit_day(*exit)?),
            Field::Times(limit) => Located::computed(Value::Ratio(
                self.role_number(source, Role::Value)?.into(),
                self.role_number(source, *limit)?.into(),
            )),
            Field::Reported(unit) => Located::computed(self.reported(source, unit)?),
            Field::Converted(inner, unit) => Located::computed(self.converted(source, inner, unit)?),
            Field::ChangeFrom { reference, percent } => {
                Located::computed(self.change_from(source, reference, *percent)?)
            }
            Field::Days { from, to } => Located::computed(self.days_between(source, *from, *to, Op::Equal)?),
            Field::Subject(inner) => self.locate(self.subject_source(), inner)?,
            Field::Paired { field, filter } => Located::computed(self.paired(source, field, filter)?),
            Field::Number(number) => Located::computed(Value::Number(*number)),
            Field::Arithmetic(left, operator, right) => {
                Located::computed(self.arithmetic(source, left, *operator, right)?)
            }
            Field::Banded(inner, bands) => Located::computed(self.banded(source, inner, bands)?),
            Field::In(inner, unit) => {
                let own = self.time_unit(source, inner)?;
                let value = self.number(source, inner)?;
                Located::computed(if own == *unit {
                    value
                } else {
                    Value::Ratio(value.into(), Value::Number(unit.days() / own.days()).into())
                })
            }
            Field::PerSubject { pick, field, records } => self.per_subject(*pick, field, records)?,
        })
    }

    /// The value of a role that is worked out instead of read, because the study lacks it or stores it with a sign.
    fn derived(&mut self, source: Source, role: Role) -> Bound<Option<Value>> {
        if role == Role::Grade {
            let grade = self.column(source.dataset, role)?;
            let is_signed = grade.texts().any(|value| value.starts_with('-'));
            return Ok(is_signed.then(|| Value::Magnitude(Value::AsNumber(source.value(grade).into()).into())));
        }
        if role == Role::Duration && source.dataset.shape.episode.is_some() {
            return self.episode_duration(source).map(Some);
        }
        if role == Role::TreatmentDays
            && let Some(days) = self.days_on_each_treatment()
        {
            return Ok(Some(days));
        }
        if source.dataset.role(role).is_some() {
            return Ok(None);
        }
        let inclusive_days = |binder: &Self, from, to| -> Bound<Value> {
            Ok(Value::StudyDay(binder.date(source, to)?.into(), binder.date(source, from)?.into()))
        };
        Ok(Some(match role {
            Role::TreatmentDays => {
                self.assume("Treatment duration is the last-dose date less the first, plus one day.");
                inclusive_days(self, Role::FirstDose, Role::LastDose)?
            }
            Role::Duration => {
                self.assume("Duration is the end date less the start date, plus one day.");
                inclusive_days(self, Role::StartDate, Role::EndDate)?
            }
            Role::Weight | Role::Height | Role::Bmi if let Some(field) = self.size_at_baseline(role) => {
                self.locate(source, &field)?.value
            }
            Role::CumulativeDose => return self.cumulative_dose(),
            Role::StartDay if source.dataset.structure() == Structure::TimeToEvent => {
                self.number(source, &Field::In(Field::Role(Role::Value).into(), TimeUnit::Days))?
            }
            Role::StartDay => self.study_day(source, Role::StartDate)?,
            Role::EndDay => self.study_day(source, Role::EndDate)?,
            Role::Baseline => self.at_baseline(source, Role::Value)?,
            Role::BaselineRangeFlag => self.at_baseline(source, Role::RangeFlag)?,
            Role::BaselineGrade => self.at_baseline(source, Role::Grade)?,
            Role::Change | Role::PercentChange => {
                let baseline = self.role_number(source, Role::Baseline)?;
                change(self.role_number(source, Role::Value)?, baseline, role == Role::PercentChange)
            }
            _ => return Ok(None),
        }))
    }

    fn per_subject<'s>(&mut self, pick: Pick, field: &'s Field, set: &'s crate::RecordSet) -> Bound<Located<'s>>
    where
        'a: 's,
    {
        let source = self.source(set)?;
        let records = self.records_for(set, Some(field))?;
        let Located { mut value, mut column } = self.locate(source, field)?;
        let (mut pick, mut order) = (pick, None);
        match pick {
            Pick::First | Pick::Last => order = Some(self.role_number(source, Role::StartDay)?),
            Pick::Highest | Pick::Lowest
                if let Some(named) = column.map(severity_order).filter(|named| !named.is_empty()) =>
            {
                order = Some(Value::Place(value.clone().into(), named));
                pick = if pick == Pick::Highest { Pick::Last } else { Pick::First };
            }
            Pick::Highest | Pick::Lowest if self.number(source, field).is_err() => {}
            Pick::Highest if self.has_bounds(source, field) => (value, column) = (self.peak(source, field)?, None),
            Pick::Highest | Pick::Lowest | Pick::Mean | Pick::Sum => {
                (value, column) = (self.number(source, field)?, None)
            }
            Pick::Count | Pick::Distinct => column = None,
        }
        Ok(Located {
            value: Value::PerSubject { pick, value: value.into(), order: order.map(Box::new), records },
            column,
        })
    }

    /// A result that is given only as over a limit is at least that.
    fn peak(&mut self, source: Source, field: &Field) -> Bound<Value> {
        self.assume("Where a result is given only as over a limit, the limit is taken as its value in the highest.");
        let value = self.role_number(source, Role::Value)?.or(helper(OVER));
        let Field::Times(limit) = field else { return Ok(value) };
        Ok(Value::Ratio(value.into(), self.role_number(source, *limit)?.into()))
    }

    pub(super) fn date(&self, source: Source, role: Role) -> Bound<Value> {
        Ok(source.date(self.column(source.dataset, role)?))
    }

    pub(super) fn study_day(&self, source: Source, date: Role) -> Bound<Value> {
        Ok(Value::StudyDay(self.date(source, date)?.into(), self.date(self.subject_source(), Role::FirstDose)?.into()))
    }

    pub(super) fn role_number(&mut self, source: Source, role: Role) -> Bound<Value> {
        self.number(source, &Field::Role(role))
    }

    /// A field as a number. Text counts if it holds numbers, as a grade often does.
    pub(super) fn number(&mut self, source: Source, field: &Field) -> Bound<Value> {
        let Located { value, column } = self.locate(source, field)?;
        if let Some(column) = column {
            self.keep_units_apart(source, column);
        }
        let Some(column) = column.filter(|column| column.kind != Kind::Number) else { return Ok(value) };
        let is_number = |text: &str| text.trim().parse::<f64>().is_ok();
        if column.kind == Kind::Text && (column.texts().any(is_number) || *field == Field::Role(Role::OriginalValue)) {
            return Ok(Value::AsNumber(value.into()));
        }
        let grades = column.texts().filter_map(|text| {
            let grade = text.to_lowercase().strip_prefix("grade")?.trim().parse().ok()?;
            Some((Condition::OneOf(value.clone(), vec![text.to_owned()]), Value::Number(grade)))
        });
        let grades: Vec<_> = grades.collect();
        if grades.is_empty() {
            Err(Unbound::Incoherent(format!("{} does not hold numbers.", column.title())))
        } else {
            Ok(Value::Cases(grades))
        }
    }
}
