//! Values and conditions, worked out for one subject and the records in scope.

use std::cmp::Ordering;

use jiff::civil::Date;
use sage_api::Row;
use sage_plan::algebra::{Condition, Records, Value};
use sage_plan::{Op, Pick};
use serde_json::{Value as Cell, json};

use crate::random::study::Tables;

#[derive(Clone)]
pub struct Scope<'a> {
    pub tables: &'a Tables,
    pub subject: &'a Row,
    /// The innermost record is last.
    pub records: Vec<&'a Row>,
    /// The value of each of the plan's groups, by its name.
    pub groups: Row,
}

/// Missing values have no order. Dates are ISO text, which sorts as they do.
pub fn order(left: &Cell, right: &Cell) -> Option<Ordering> {
    match (left, right) {
        (Cell::String(left), Cell::String(right)) => Some(left.cmp(right)),
        _ => left.as_f64()?.partial_cmp(&right.as_f64()?),
    }
}

pub fn passes(left: &Cell, op: Op, right: &Cell) -> bool {
    order(left, right).is_some_and(|order| match op {
        Op::Less => order.is_lt(),
        Op::AtMost => order.is_le(),
        Op::Equal => order.is_eq(),
        Op::AtLeast => order.is_ge(),
        Op::Greater => order.is_gt(),
    })
}

pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

fn date(cell: &Cell) -> Option<Date> {
    cell.as_str()?.get(..10)?.parse().ok()
}

impl Scope<'_> {
    /// A scope for each of the subject's records that passes the filter.
    pub fn each(&self, records: &Records) -> Vec<Self> {
        let rows = records.relations.iter().flat_map(|relation| &self.tables[relation.as_str()]);
        // A row that names no event is no record.
        let is_named = |row: &Row| row.get("AEDECOD").is_none_or(|term| !term.is_null());
        let own = rows.filter(|row| row["USUBJID"] == self.subject["USUBJID"] && is_named(row));
        let scopes = own.map(|row| Self { records: [self.records.as_slice(), &[row]].concat(), ..self.clone() });
        scopes.filter(|scope| scope.meets_all(&records.filter)).collect()
    }

    pub fn meets_all(&self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|condition| self.meets(condition))
    }

    pub fn meets(&self, condition: &Condition) -> bool {
        match condition {
            Condition::All(parts) => self.meets_all(parts),
            Condition::Any(parts) => parts.iter().any(|part| self.meets(part)),
            Condition::Not(inner) => !self.meets(inner),
            Condition::OneOf(value, texts) => texts.iter().any(|text| self.value(value) == *text),
            Condition::Compare(left, op, right) => passes(&self.value(left), *op, &self.value(right)),
            Condition::Same(left, right) => self.value(left) == self.value(right),
            Condition::Missing(value) => self.value(value).is_null(),
            Condition::InGroup { .. } => unreachable!("no random reading counts groups"),
            Condition::Has(records) => !self.each(records).is_empty(),
        }
    }

    pub fn value(&self, value: &Value) -> Cell {
        self.known(value).unwrap_or_default()
    }

    pub fn number(&self, value: &Value) -> Option<f64> {
        self.value(value).as_f64()
    }

    fn less(&self, left: &Value, right: &Value) -> Option<f64> {
        match date(&self.value(left)).zip(date(&self.value(right))) {
            Some((left, right)) => Some((left - right).get_days().into()),
            None => Some(self.number(left)? - self.number(right)?),
        }
    }

    fn known(&self, value: &Value) -> Option<Cell> {
        Some(match value {
            Value::Subject(name) => self.subject[name].clone(),
            // It only tells one record from another here, which its address does too.
            Value::Record(name) if name == sage_catalog::repair::RECORD_ORDER => {
                json!(std::ptr::from_ref(*self.records.last()?).addr())
            }
            Value::Record(name) => self.records.last()?[name].clone(),
            Value::Outer(inner) => Self { records: self.records.split_last()?.1.to_vec(), ..self.clone() }.value(inner),
            Value::Number(number) => json!(number),
            Value::Text(text) | Value::Date(text) => json!(text),
            Value::AsDate(inner) => json!(date(&self.value(inner))?.to_string()),
            Value::AsNumber(inner) => json!(self.number(inner).or_else(|| self.value(inner).as_str()?.parse().ok())),
            Value::AsText(_) => unreachable!("no subgroup is drawn here"),
            Value::Earliest(_) | Value::Latest(_) | Value::AsMoment(_) => {
                unreachable!("every date here is a whole day")
            }
            Value::Least(values) => json!(values.iter().filter_map(|value| self.number(value)).reduce(f64::min)),
            Value::Greatest(values) => json!(values.iter().filter_map(|value| self.number(value)).reduce(f64::max)),
            Value::Magnitude(inner) => json!(self.number(inner)?.abs()),
            Value::Rounded(inner) => json!((self.number(inner)? * 1e10).round() / 1e10),
            Value::Difference(left, right) => json!(self.less(left, right)?),
            Value::Ratio(left, right) => json!(self.number(left)? / self.number(right).filter(|right| *right != 0.0)?),
            Value::Product(left, right) => json!(self.number(left)? * self.number(right)?),
            Value::Scaled(factor, inner) => json!(factor * self.number(inner)?),
            Value::StudyDay(date, first) => {
                json!(self.less(date, first).map(|days| if days < 0.0 { days } else { days + 1.0 }))
            }
            Value::Place(inner, list) => json!(list.iter().position(|text| self.value(inner) == *text)? + 1),
            Value::Cases(cases) => self.value(&cases.iter().find(|(when, _)| self.meets(when))?.1),
            Value::Case(group) => self.groups[group].clone(),
            Value::PerSubject { pick, value, order, records } => {
                let place = order.as_deref().unwrap_or(value);
                let found = self.each(records).into_iter().map(|scope| (scope.value(place), scope.value(value)));
                picked(*pick, found.filter(|(place, value)| !place.is_null() && !value.is_null()).collect())?
            }
        })
    }
}

/// `found` holds each value with its place in the order.
fn picked(pick: Pick, mut found: Vec<(Cell, Cell)>) -> Option<Cell> {
    found.sort_by(|left, right| order(&left.0, &right.0).unwrap());
    let mut values = found.into_iter().map(|(_, value)| value);
    match pick {
        Pick::First | Pick::Lowest => values.next(),
        Pick::Last | Pick::Highest => values.next_back(),
        Pick::Sum => values.filter_map(|value| value.as_f64()).reduce(|sum, value| sum + value).map(Cell::from),
        Pick::Mean => unreachable!("no result here is repeated"),
        Pick::Count => Some(values.len().into()),
        Pick::Distinct => Some(distinct(values).len().into()),
    }
}
