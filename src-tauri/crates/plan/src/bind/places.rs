//! A record's place among its subject's others: the first, the last, the highest, a repeat, or one of a run.

use sage_catalog::repair::RECORD_ORDER;
use sage_catalog::{Role, Structure};

use super::choices::severity_order;
use super::records::{against_outer, helper, same_as_outer};
use super::{Binder, Bound, Source, Unbound};
use crate::algebra::{Condition, Records, Value};
use crate::{Detail, Field, Filter, Op, Pick, Place, RecordSet};

/// The filters that stand before the one with this detail.
fn before(source: Source, detail: &Detail) -> RecordSet {
    let filters = source.records.iter().flat_map(|set| &set.filters);
    let filters = filters.take_while(|filter| !filter.leaves().contains(&detail)).cloned().collect();
    RecordSet { dataset: source.dataset.name.clone(), filters }
}

impl Binder<'_> {
    /// The records of a set that are of the same kind as the outer record.
    fn fellows(&mut self, source: Source, set: &RecordSet, is_of_one_occasion: bool) -> Bound<Records> {
        let own = Source { records: Some(set), ..source };
        let mut records = self.alike(source, |grain| {
            if is_of_one_occasion { grain.qualifiers().collect() } else { grain.kinds.iter().collect() }
        });
        for filter in &set.filters {
            records.filter.push(self.filter(own, filter)?);
        }
        records.filter.extend(self.occurred(own, set));
        if source.dataset.structure() == Structure::Findings {
            records.filter.extend(self.rows_that_stand(own, set, None)?.0);
        }
        Ok(records)
    }

    /// A result, or else an event's grade or the rank of its severity.
    fn level(&mut self, source: Source) -> Bound<Value> {
        let dataset = source.dataset;
        match dataset.role(Role::Severity).filter(|_| dataset.role(Role::Grade).is_none()) {
            _ if dataset.structure() != Structure::Occurrence => self.role_number(source, Role::Value),
            Some(severity) => {
                let value = self.locate(source, &Field::Role(Role::Severity))?.value;
                Ok(Value::Place(value.into(), severity_order(severity)))
            }
            None => self.role_number(source, Role::Grade),
        }
    }

    pub(super) fn place(&mut self, source: Source, place: Place) -> Bound<Condition> {
        let set = before(source, &Detail::Place(place));
        let mut fellows = self.fellows(source, &set, false)?;
        let (key, beyond) = match place {
            Place::First => (self.role_number(source, Role::StartDay)?, Op::Less),
            Place::Last => (self.role_number(source, Role::StartDay)?, Op::Greater),
            Place::Highest => (self.level(source)?, Op::Greater),
            Place::Lowest => (self.level(source)?, Op::Less),
            Place::Repeat => {
                let is_named = set.wanted().any(|own| own.terms().is_some() || super::records::tests(own, Role::Class));
                let term = source.dataset.role(Role::Term).filter(|_| !is_named);
                fellows.filter.extend(term.map(|term| same_as_outer(source.value(term))));
                fellows.filter.extend(
                    source
                        .dataset
                        .shape
                        .episode
                        .iter()
                        .map(|_| same_as_outer(helper(sage_catalog::repair::EPISODE)).negated()),
                );
                self.assume("A recurrence is a second record of the same thing.");
                return Ok(Condition::Has(fellows.with(against_outer(helper(RECORD_ORDER), Op::Less))));
            }
        };
        self.assume("Records that tie for first, last, highest or lowest each have that place.");
        let is_passed = Condition::Has(fellows.with(against_outer(key.clone(), beyond)));
        Ok(Condition::All(vec![Condition::present(key), is_passed.negated()]))
    }

    /// Counts the results that pass, with none that fails between them and this one.
    pub(super) fn run(&mut self, source: Source, length: u32, of: &Filter) -> Bound<Condition> {
        if source.dataset.structure() != Structure::Findings {
            return Err(Unbound::Incoherent("Only results can be consecutive.".to_owned()));
        }
        let set = before(source, &Detail::Run { length, of: of.clone().into() });
        let (fellows, passes) = (self.fellows(source, &set, true)?, self.filter(source, of)?);
        let (order, outer) = (helper(RECORD_ORDER), Value::Outer(helper(RECORD_ORDER).into()));
        let ends = vec![outer.clone(), Value::Outer(outer.into())];
        let is_between = Condition::All(vec![
            Condition::Compare(order.clone(), Op::Greater, Value::Least(ends.clone())),
            Condition::Compare(order.clone(), Op::Less, Value::Greatest(ends)),
        ]);
        let is_unbroken = Condition::Has(fellows.with(passes.clone().negated()).with(is_between)).negated();
        let records = fellows.with(passes.clone()).with(is_unbroken);
        let count = Value::PerSubject { pick: Pick::Count, value: order.into(), order: None, records };
        self.assume("Consecutive results follow each other in time, unscheduled ones included.");
        Ok(Condition::All(vec![passes, Condition::Compare(count, Op::AtLeast, Value::Number(length.into()))]))
    }
}
