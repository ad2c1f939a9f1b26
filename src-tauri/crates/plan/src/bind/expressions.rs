//! Arithmetic, bands, and one field against another.

use sage_catalog::{Kind, Role};

use super::fields::Located;
use super::{Binder, Bound, Source, Unbound};
use crate::algebra::{Condition, Value};
use crate::{Bands, Field, Op, Operator};

const MOST_BANDS: usize = 60;
/// How far days are banded where the study does not store them.
const USUAL_LAST_DAY: f64 = 730.0;

fn is_day(field: &Field) -> bool {
    match field {
        Field::PerSubject { field, .. } => is_day(field),
        other => matches!(other, Field::Role(Role::StartDay | Role::EndDay) | Field::ExitDay(_)),
    }
}

impl Binder<'_> {
    /// A date for a comparison by `op`, if the field is one.
    fn as_date(&mut self, source: Source, field: &Field, op: Op) -> Bound<Option<Value>> {
        Ok(match field {
            Field::Subject(inner) => return self.as_date(self.subject_source(), inner, op),
            Field::Role(role) if field.is_date() => Some(self.date_against(source, *role, op)?),
            Field::Arithmetic(..) | Field::Number(_) => None,
            _ => {
                let Located { value, column } = self.locate(source, field)?;
                let is_date = column
                    .is_some_and(|own| matches!(own.kind, Kind::Date | Kind::Timestamp) || own.name.ends_with("DTC"));
                (is_date || field.is_date()).then(|| Value::AsDate(value.into()))
            }
        })
    }

    pub(super) fn against(&mut self, source: Source, left: &Field, op: Op, right: &Field) -> Bound<Condition> {
        match (self.as_date(source, left, op)?, self.as_date(source, right, op.mirrored())?) {
            (Some(left), Some(right)) => return Ok(Condition::Compare(left, op, right)),
            (None, None) => {}
            _ => return Err(Unbound::Incoherent("A date can be compared only with another date.".to_owned())),
        }
        let [left, right] = match (self.number(source, left), self.number(source, right)) {
            (Ok(left), Ok(right)) => [left, right].map(|side| Value::Rounded(side.into())),
            (Err(Unbound::Incoherent(_)), Err(Unbound::Incoherent(_))) if op == Op::Equal => {
                [self.locate(source, left)?.value, self.locate(source, right)?.value]
            }
            (Err(fault), _) | (_, Err(fault)) => return Err(fault),
        };
        Ok(Condition::Compare(left, op, right))
    }

    pub(super) fn arithmetic(
        &mut self,
        source: Source,
        left: &Field,
        operator: Operator,
        right: &Field,
    ) -> Bound<Value> {
        let dates = self.as_date(source, left, Op::Equal)?.zip(self.as_date(source, right, Op::Equal)?);
        if let Some((left, right)) = dates.filter(|_| operator == Operator::Minus) {
            return Ok(Value::Difference(left.into(), right.into()));
        }
        let (left, right) = (self.number(source, left)?.into(), self.number(source, right)?.into());
        Ok(match operator {
            Operator::Plus => Value::Difference(left, Value::Scaled(-1.0, right).into()),
            Operator::Minus => Value::Difference(left, right),
            Operator::Times => Value::Product(left, right),
            Operator::Over => Value::Ratio(left, right),
        })
    }

    fn stored_range(&mut self, source: Source, field: &Field) -> Option<(f64, f64)> {
        match field {
            Field::PerSubject { field, records, .. } => self.stored_range(self.source(records).ok()?, field),
            other => self.locate(source, other).ok()?.column?.range,
        }
    }

    /// Each band's label is a case of the value, in rising order.
    pub(super) fn banded(&mut self, source: Source, field: &Field, bands: &Bands) -> Bound<Value> {
        let (value, is_day) = (self.number(source, field)?, is_day(field));
        let starts: Vec<f64> = match (bands, self.stored_range(source, field)) {
            (Bands::From(starts), _) => starts.clone(),
            (Bands::Every(width), range) => {
                let days = is_day.then(|| (1.0, range.map_or(USUAL_LAST_DAY, |(_, last)| last)));
                let (first, last) =
                    days.or(range.map(|(least, most)| ((least / width).floor() * width, most))).unwrap_or((0.0, -1.0));
                let starts = (0..=MOST_BANDS).map(|place| first + width * place as f64);
                starts.take_while(|start| *start <= last + width).collect()
            }
        };
        if starts.is_empty() || !starts.is_sorted_by(|low, high| low < high) {
            return Err(Unbound::Incoherent("SAGE cannot divide that into those bands.".to_owned()));
        }
        let is_whole = (is_day || *field == Field::Role(Role::Age)) && starts.iter().all(|start| start.fract() == 0.0);
        let label = |place: usize| match (place.checked_sub(1).map(|place| starts[place]), starts.get(place), is_day) {
            (None, _, true) => format!("Before day {}", starts[0]),
            (None, _, false) => format!("Under {}", starts[0]),
            (Some(low), None, true) => format!("From day {low}"),
            (Some(low), None, false) => format!("{low} or more"),
            (Some(low), Some(high), true) if is_whole => format!("Days {low} to {}", high - 1.0),
            (Some(low), Some(high), _) if is_whole => format!("{low} to {}", high - 1.0),
            (Some(low), Some(high), _) => format!("{low} to under {high}"),
        };
        let band = |place: usize| {
            let is_under = |start: &f64| Condition::Compare(value.clone(), Op::Less, Value::Number(*start));
            (starts.get(place).map_or_else(|| Condition::present(value.clone()), is_under), Value::Text(label(place)))
        };
        Ok(Value::Cases((0..=starts.len()).map(band).collect()))
    }
}
