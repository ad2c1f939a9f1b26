//! A record's time against another record's, or against one of its subject's dates.

use sage_catalog::repair::RECORD_ORDER;
use sage_catalog::{Role, Structure};

use super::records::{helper, same_as_outer};
use super::{Binder, Bound, Source};
use crate::algebra::{Condition, Value};
use crate::{Edge, Op, RecordSet, Relative};

fn roles(edge: Edge) -> (Role, Role) {
    match edge {
        Edge::Start => (Role::StartDate, Role::StartDay),
        Edge::End => (Role::EndDate, Role::EndDay),
    }
}

/// A dataset's dates can be shifted where its study days are right.
fn is_dated(source: Source, edge: Edge) -> bool {
    let (date, day) = roles(edge);
    source.dataset.role(date).is_some() && (source.dataset.misdated_rows == 0 || source.dataset.role(day).is_none())
}

/// Study days skip day 0, so they cannot be subtracted as they are.
fn days_since_first_dose(day: Value) -> Value {
    let is_dosed = Condition::Compare(day.clone(), Op::Greater, Value::Number(0.0));
    Value::Cases(vec![(is_dosed, day.clone().plus(-1.0)), (Condition::ALWAYS, day)])
}

impl Binder<'_> {
    /// When a record starts or ends. Of a partial date, it is the day that is least likely to pass `op`.
    fn edge(&mut self, source: Source, edge: Edge, is_by_date: bool, op: Op) -> Bound<Value> {
        let (date, day) = roles(edge);
        if is_by_date {
            self.date_against(source, date, op)
        } else {
            self.role_number(source, day).map(days_since_first_dose)
        }
    }

    /// The days from one of the subject's dates to another date, for a comparison by `op`.
    pub(super) fn days_between(&mut self, source: Source, from: Role, to: Role, op: Op) -> Bound<Value> {
        let subject = self.subject_source();
        let edge = [Edge::Start, Edge::End].into_iter().find(|edge| roles(*edge).0 == to);
        let (from, to) = match edge.filter(|edge| !is_dated(source, *edge)) {
            Some(edge) => (days_since_first_dose(self.study_day(subject, from)?), self.edge(source, edge, false, op)?),
            None => (self.date_against(subject, from, op.mirrored())?, self.date_against(source, to, op)?),
        };
        Ok(Value::Difference(to.into(), from.into()))
    }

    pub(super) fn relative(&mut self, source: Source, relative: &Relative) -> Bound<Condition> {
        let Relative { order, other, within_days, own, theirs } = relative;
        let (other_source, mut records) = (self.source(other)?, self.records(other)?);
        let is_by_date = is_dated(source, *own) && is_dated(other_source, *theirs);
        let limits = match (*within_days, order) {
            (None, _) => vec![(*order, 0.0)],
            (Some(days), Op::Equal) => vec![(Op::AtLeast, -days), (Op::AtMost, days)],
            (Some(days), Op::Greater | Op::AtLeast) => vec![(Op::AtLeast, 0.0), (Op::AtMost, days)],
            (Some(days), Op::Less | Op::AtMost) => vec![(Op::AtLeast, -days), (Op::AtMost, 0.0)],
        };
        for (op, days) in limits {
            let own = Value::Outer(self.edge(source, *own, is_by_date, op)?.into());
            let theirs = self.edge(other_source, *theirs, is_by_date, op.mirrored())?;
            records.filter.push(Condition::Compare(
                Value::Difference(own.into(), theirs.into()),
                op,
                Value::Number(days),
            ));
        }
        records.filter.extend(another_record(source, other_source));
        self.assume(match within_days {
            Some(_) => "\"Within\" includes the same day.",
            None => "Before and after are judged by the day, against any such record of the subject.",
        });
        Ok(Condition::Has(records))
    }

    pub(super) fn during(&mut self, source: Source, other: &RecordSet) -> Bound<Condition> {
        let (other_source, mut records) = (self.source(other)?, self.records(other)?);
        let is_by_date =
            is_dated(source, Edge::Start) && [Edge::Start, Edge::End].iter().all(|edge| is_dated(other_source, *edge));
        let mut onset_is = |op: Op, edge| -> Bound<_> {
            let theirs = self.edge(other_source, edge, is_by_date, op.mirrored())?;
            let onset = Value::Outer(self.edge(source, Edge::Start, is_by_date, op)?.into());
            Ok((Condition::Compare(onset, op, theirs.clone()), theirs))
        };
        let ((has_begun, _), (has_not_ended, end)) =
            (onset_is(Op::AtLeast, Edge::Start)?, onset_is(Op::AtMost, Edge::End)?);
        records.filter.extend([has_begun, Condition::Any(vec![Condition::Missing(end), has_not_ended])]);
        records.filter.extend(another_record(source, other_source));
        self.assume("\"While\" means starting between the other record's start and its end. A missing end is ongoing.");
        Ok(Condition::Has(records))
    }
}

/// No event is before, after or during itself.
fn another_record(source: Source, other: Source) -> Option<Condition> {
    let is_alike = source.dataset.name == other.dataset.name && source.dataset.structure() == Structure::Occurrence;
    is_alike.then(|| same_as_outer(helper(RECORD_ORDER)).negated())
}
