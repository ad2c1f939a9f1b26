//! Fields as values, and tests of them.

use sage_catalog::{Column, Kind, Role};

use super::{Binder, Bound, Source, Unbound, lacks};
use crate::algebra::{Condition, Value};
use crate::{Check, Field, Op, Pick, Test, TimeUnit};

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

const SEVERITY_ORDER: [&str; 6] = ["mild", "moderate", "severe", "life", "fatal", "death"];

/// A severity column's values from least to most severe. Values that name no severity are left out.
pub(super) fn severity_order(column: &Column) -> Vec<String> {
    let place = |value: &str| SEVERITY_ORDER.iter().position(|word| value.to_lowercase().contains(word));
    let mut values: Vec<_> = column.texts().filter_map(|value| Some((place(value)?, value.to_owned()))).collect();
    values.sort();
    values.into_iter().map(|(_, value)| value).collect()
}

/// The exposure dataset, if each of its records is one dose. A record of daily dosing covers many.
pub fn single_doses(catalog: &sage_catalog::Catalog) -> Option<&sage_catalog::Dataset> {
    let is_daily = |frequency: &str| {
        ["QD", "BID", "TID", "QID", "QAM", "QPM", "QHS"].contains(&frequency)
            || frequency.to_lowercase().contains("daily")
    };
    catalog.about(sage_catalog::Topic::Exposure).into_iter().find(|dataset| {
        let is_needle = |route: &str| {
            ["SUBCUT", "INTRAVEN", "INTRAMUSC"].iter().any(|start| route.to_uppercase().starts_with(start))
        };
        let is_injected = dataset.role(Role::Route).is_some_and(|route| route.texts().all(is_needle))
            && dataset.rows >= 2 * dataset.subjects;
        let has_spans = dataset.column("EXDOSFRQ").map_or(
            dataset.role(Role::EndDate).or(dataset.role(Role::EndDay)).is_some() && !is_injected,
            |frequency| frequency.texts().any(is_daily),
        );
        dataset.parameters.is_empty() && dataset.role(Role::Dose).is_some() && !has_spans
    })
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
            Field::Column(name) => match source.dataset.column(name) {
                Some(column) if !column.is_empty() => plain(column),
                Some(column) => {
                    return Err(Unbound::NotInStudy(format!("In this study, {} ({name}) is empty.", column.title())));
                }
                None => return Err(lacks(format!("column {name} in {}", source.dataset.name))),
            },
            Field::Role(role) => match self.derived(source, *role)? {
                Some(value) => Located::computed(value),
                None => plain(self.column(source.dataset, *role)?),
            },
            Field::Arm => {
                let column = self.arm_column()?;
                Located { value: Value::Subject(column.name.clone()), column: Some(column) }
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
            Field::Reported(unit) => {
                let in_unit = Condition::OneOf(
                    source.value(self.column(source.dataset, Role::OriginalUnit)?),
                    vec![unit.clone()],
                );
                Located::computed(Value::Cases(vec![(in_unit, self.role_number(source, Role::OriginalValue)?)]))
            }
            Field::ChangeFrom { reference, percent } => {
                Located::computed(self.change_from(source, reference, *percent)?)
            }
            Field::Days { from, to } => {
                let (from, to) = (self.date(self.subject_source(), *from)?, self.date(source, *to)?);
                Located::computed(Value::Difference(to.into(), from.into()))
            }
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
            Role::CumulativeDose if let Some(doses) = single_doses(self.catalog) => {
                self.assume(format!(
                    "Cumulative dose is the sum of the doses in {}, each record being one dose.",
                    doses.name
                ));
                let records = crate::RecordSet { dataset: doses.name.clone(), filters: Vec::new() };
                self.per_subject(Pick::Sum, &Field::Role(Role::Dose), &records)?.value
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
            Pick::Highest | Pick::Lowest | Pick::Sum => (value, column) = (self.number(source, field)?, None),
            Pick::Count | Pick::Distinct => column = None,
        }
        Ok(Located {
            value: Value::PerSubject { pick, value: value.into(), order: order.map(Box::new), records },
            column,
        })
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

    /// The unit that a length of time is stored in.
    pub(super) fn time_unit(&mut self, source: Source, field: &Field) -> Bound<TimeUnit> {
        let stated = self.unit(source, field).as_deref().and_then(TimeUnit::named_in);
        stated.ok_or_else(|| {
            Unbound::Incoherent("The study does not say what unit of time that is stored in.".to_owned())
        })
    }

    pub(super) fn unit(&self, source: Source, field: &Field) -> Option<String> {
        // Several words in brackets are a remark, such as "as planned".
        let is_unit = |text: &&str| !text.contains(' ') || text.contains(['/', '^']) || text.starts_with("mm ");
        let in_label = |column: &Column| {
            Some(column.title().strip_suffix(')')?.rsplit_once('(')?.1).filter(is_unit).map(str::to_owned)
        };
        let days = || Some(TimeUnit::Days.name().to_owned());
        match field {
            Field::Role(Role::Value | Role::Change | Role::Baseline) | Field::ChangeFrom { percent: false, .. } => {
                let mut units = self.parameters(source).into_iter().map(|parameter| parameter.unit.clone());
                let first = units.next()?;
                let shared = units.all(|unit| unit == first).then_some(first)?;
                shared.or_else(|| source.dataset.role(Role::Censored).and_then(|_| days()))
            }
            Field::Role(Role::PercentChange) | Field::ChangeFrom { .. } => Some("%".to_owned()),
            Field::Role(Role::Age) => Some(
                self.subjects.column("AGEU").and_then(|unit| unit.texts().next()).unwrap_or("years").to_lowercase(),
            ),
            Field::Role(Role::Duration) => source
                .dataset
                .column("ADURU")
                .and_then(|unit| TimeUnit::named_in(unit.texts().next()?))
                .map(|unit| unit.name().to_owned())
                .or_else(days),
            Field::Role(Role::TreatmentDays | Role::StartDay | Role::EndDay)
            | Field::Days { .. }
            | Field::ExitDay(_) => days(),
            Field::Role(role) => in_label(source.dataset.role(*role)?),
            Field::Column(name) => {
                let column = source.dataset.column(name)?;
                in_label(column).or_else(|| Some(TimeUnit::named_in(column.title())?.name().to_owned()))
            }
            Field::Reported(unit) => Some(unit.clone()),
            Field::In(_, unit) => Some(unit.name().to_owned()),
            Field::PerSubject { pick: Pick::Count | Pick::Distinct, .. }
            | Field::Arm
            | Field::ExitReason(_)
            | Field::Times(_) => None,
            Field::PerSubject { field, records, .. } => self.unit(self.source(records).ok()?, field),
        }
    }

    pub(super) fn test(&mut self, source: Source, test: &Test) -> Bound<Condition> {
        let Test { field, check } = test;
        Ok(match check {
            Check::Compare(op, number) => self.compare(source, field, *op, *number)?,
            Check::Between(low, high) => Condition::All(vec![
                self.compare(source, field, Op::AtLeast, *low)?,
                self.compare(source, field, Op::AtMost, *high)?,
            ]),
            Check::Date(op, date) => {
                let Located { value, column } = self.locate(source, field)?;
                let value = if column.is_some_and(|column| column.kind == Kind::Date) {
                    value
                } else {
                    Value::AsDate(value.into())
                };
                Condition::Compare(value, *op, Value::Date(date.clone()))
            }
            Check::Missing => Condition::Missing(self.locate(source, field)?.value),
            Check::Yes => {
                let Located { value, column } = self.locate(source, field)?;
                Condition::OneOf(value, vec![column.map_or("Y", Column::yes).to_owned()])
            }
            Check::OneOf(values) => self.one_of(source, field, values)?,
        })
    }

    /// A multiple of a limit is compared without dividing, so that a value of exactly three times it stays exact.
    fn compare(&mut self, source: Source, field: &Field, op: Op, number: f64) -> Bound<Condition> {
        let Field::Times(limit) = field else {
            return Ok(Condition::Compare(self.number(source, field)?, op, Value::Number(number)));
        };
        let limit = self.role_number(source, *limit)?;
        let limit = if number == 1.0 { limit } else { Value::Scaled(number, limit.into()) };
        Ok(Condition::Compare(self.role_number(source, Role::Value)?, op, limit))
    }

    fn one_of(&mut self, source: Source, field: &Field, values: &[String]) -> Bound<Condition> {
        let Located { value, column } = self.locate(source, field)?;
        let mut values = values.to_vec();
        if let Some(column) = column.filter(|column| column.values.len() as u64 == column.distinct) {
            let (recorded, absent): (Vec<_>, Vec<_>) =
                values.iter().partition(|wanted| column.texts().any(|text| text == *wanted));
            let other_case =
                column.texts().filter(|text| values.iter().any(|wanted| wanted.eq_ignore_ascii_case(text)));
            let found: Vec<_> = other_case.map(str::to_owned).collect();
            if recorded.is_empty() && found.is_empty() {
                let absent: Vec<_> = absent.into_iter().map(String::as_str).collect();
                self.caution(format!(
                    "{} was never recorded under {} ({}) in this study.",
                    absent.join(" or "),
                    column.title(),
                    column.name
                ));
            }
            if !found.is_empty() || column.kind != Kind::Text {
                values = found;
            }
        }
        values.sort();
        values.dedup();
        // An ADaM criterion's text is often on every row, and only its flag says that it was met.
        let met = column
            .filter(|column| column.name.starts_with("CRIT"))
            .and_then(|column| source.dataset.column(&format!("{}FL", column.name)));
        let met = met.map(|flag| Condition::OneOf(source.value(flag), vec![flag.yes().to_owned()]));
        Ok(Condition::all([Condition::OneOf(value, values)].into_iter().chain(met).collect()))
    }

    /// "Not white" leaves out a missing race. But where a blank means no, as in a flag, "not" takes the blanks.
    pub(super) fn negated_test(&mut self, source: Source, test: &Test) -> Bound<Condition> {
        let opposite = self.test(source, test)?.negated();
        let Located { value, column } = self.locate(source, &test.field)?;
        let blank_means_no =
            column.is_some_and(|column| {
                column.is_flag() || column.distinct < 2 || column.filled * 5 < source.dataset.rows * 4
            }) || matches!(test.field, Field::ExitReason(_) | Field::PerSubject { .. } | Field::Role(Role::Category));
        Ok(match test.check {
            Check::Missing | Check::Yes => opposite,
            Check::OneOf(_) if blank_means_no => opposite,
            _ => Condition::All(vec![opposite, Condition::present(value)]),
        })
    }
}

pub(super) fn change(value: Value, reference: Value, percent: bool) -> Value {
    let difference = Value::Difference(value.into(), reference.clone().into());
    let change = if percent {
        Value::Ratio(Value::Scaled(100.0, difference.into()).into(), reference.into())
    } else {
        difference
    };
    Value::Rounded(change.into())
}
