//! The unit that a field is in, and its value in another.

use sage_catalog::units::{Conversion, conversion};
use sage_catalog::values::listed;
use sage_catalog::{Column, Role};

use super::caveats::{Effect, Probe};
use super::{Binder, Bound, Source, Unbound};
use crate::algebra::{Condition, Value};
use crate::{Field, Measure, Pick, Target, TimeUnit};

impl Binder<'_> {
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
                let in_name = || {
                    let name = self.parameters(source).first()?.name.to_lowercase();
                    Some(TimeUnit::named_in(name.rsplit_once(" in ")?.1)?.name().to_owned())
                };
                shared.or_else(|| source.dataset.role(Role::Censored).and_then(|_| in_name().or_else(days)))
            }
            Field::Role(Role::PercentChange) | Field::ChangeFrom { .. } => Some("%".to_owned()),
            Field::Role(Role::Age) => Some(
                self.subjects.column("AGEU").and_then(|unit| unit.texts().next()).unwrap_or("years").to_lowercase(),
            ),
            Field::Role(Role::Duration) if source.dataset.shape.episode.is_some() => days(),
            Field::Role(Role::Duration) => source
                .dataset
                .column("ADURU")
                .and_then(|unit| TimeUnit::named_in(unit.texts().next()?))
                .map(|unit| unit.name().to_owned())
                .or_else(days),
            Field::Role(Role::TreatmentDays | Role::StartDay | Role::EndDay)
            | Field::Days { .. }
            | Field::ExitDay(_) => days(),
            Field::Role(role @ (Role::Weight | Role::Height | Role::Bmi))
                if let Some(field) = self.size_at_baseline(*role) =>
            {
                self.unit(source, &field)
            }
            Field::Role(role) => in_label(source.dataset.role(*role)?),
            Field::Column(name) => {
                let column = source.dataset.column(name)?;
                in_label(column).or_else(|| Some(TimeUnit::named_in(column.title())?.name().to_owned()))
            }
            Field::Reported(unit) | Field::Converted(_, unit) => Some(unit.clone()),
            Field::In(_, unit) => Some(unit.name().to_owned()),
            Field::PerSubject { pick: Pick::Count | Pick::Distinct, .. }
            | Field::Arm
            | Field::ExitReason(_)
            | Field::Times(_)
            | Field::Number(_)
            | Field::Arithmetic(..)
            | Field::Banded(..)
            | Field::Paired { .. } => None,
            Field::Subject(inner) => self.unit(self.subject_source(), inner),
            Field::PerSubject { field, records, .. } => self.unit(self.source(records).ok()?, field),
        }
    }

    /// From the unit that a result, or its change, is stored in.
    pub(super) fn conversion(&self, source: Source, field: &Field, to: &str) -> Bound<Conversion> {
        let stored = self.unit(source, field);
        let known = match self.parameters(source).as_slice() {
            [only] => stored.as_ref().and_then(|from| conversion(from, to, &only.code, &only.name)),
            [] => conversion(
                stored.as_deref().unwrap_or(if *field == Field::Role(Role::Weight) { "kg" } else { "cm" }),
                to,
                "",
                "",
            ),
            _ => None,
        };
        let stored = stored.unwrap_or_else(|| "no one unit".to_owned());
        let how = known.ok_or_else(|| {
            Unbound::NotInStudy(format!("This study records that in {stored}, and SAGE cannot convert it to {to}."))
        })?;
        Ok(if matches!(field, Field::Role(Role::Value | Role::Baseline)) {
            how
        } else {
            Conversion { offset: 0.0, ..how }
        })
    }

    pub(super) fn converted(&mut self, source: Source, field: &Field, unit: &str) -> Bound<Value> {
        let (how, value) = (self.conversion(source, field, unit)?, self.number(source, field)?);
        if how == Conversion::NONE {
            return Ok(value);
        }
        let stored = self.unit(source, field).unwrap_or_else(|| "the metric unit".to_owned());
        let factor: f64 = format!("{:.4e}", how.factor).parse().unwrap_or(how.factor);
        self.assume(format!("Results in {stored} are converted to {unit} (× {factor})."));
        let scaled = Value::Scaled(how.factor, value.into());
        Ok(if how.offset == 0.0 { scaled } else { scaled.plus(how.offset) })
    }

    /// A result as it was reported if that was in this unit, and otherwise converted.
    pub(super) fn reported(&mut self, source: Source, unit: &str) -> Bound<Value> {
        let units = self.column(source.dataset, Role::OriginalUnit)?;
        let in_unit = Condition::OneOf(source.value(units), vec![unit.to_owned()]);
        let mut cases = vec![(in_unit.clone(), self.role_number(source, Role::OriginalValue)?)];
        let parameters = self.parameters(source);
        if parameters.iter().any(|own| own.values_of(units).len() > 1 || own.filled.get(&units.name) < Some(&own.rows))
        {
            match self.converted(source, &Field::Role(Role::Value), unit) {
                Ok(converted) => cases.push((Condition::ALWAYS, converted)),
                Err(_) => {
                    let others = self.series(source, []);
                    let codes = parameters.iter().map(|own| own.code.clone()).collect::<Vec<_>>();
                    let filter = vec![
                        self.named_parameters(source, &codes)?,
                        Condition::present(source.value(units)),
                        in_unit.negated(),
                    ];
                    let text = "Results that were reported in another unit, which SAGE cannot convert, are left out: {records}, in {subjects}.";
                    self.told.probes.push(Probe::new(
                        text,
                        crate::algebra::Records { filter, ..others },
                        Effect::Doubt,
                    ));
                }
            }
        }
        Ok(Value::Cases(cases))
    }

    /// A number such as a dose may be in units that no survey could convert. A summary is split by them.
    pub(super) fn keep_units_apart(&mut self, source: Source, column: &Column) {
        let is_result = source.dataset.role(Role::ParameterCode).is_some();
        let Some(units) = source.dataset.unit_column(column).filter(|units| units.distinct > 1 && !is_result) else {
            return;
        };
        let is_summarised = |set| {
            let names_it = |target: &Target| matches!(target, Target::Record(field) if super::qualifiers::is_column(source, field.stored(), column));
            self.is_focus(set)
                && matches!(&self.reading.measure, Measure::Summary { of, .. } if of.iter().any(names_it))
        };
        match source.records {
            Some(set) if self.names_column(source, set, units) => {}
            Some(set) if is_summarised(set) => self.splits.push(units.name.clone()),
            _ => self.doubt(format!(
                "{} is recorded in {}, which SAGE cannot convert. Check that those meant here share one unit.",
                column.title(),
                listed(&units.texts().take(6).collect::<Vec<_>>(), "and")
            )),
        }
    }
}
