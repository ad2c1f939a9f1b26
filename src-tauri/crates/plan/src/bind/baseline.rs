//! Baselines, and change from them or from another of the subject's results.

use sage_catalog::units::{Conversion, conversion};
use sage_catalog::values::is_before_treatment;
use sage_catalog::{Column, Grain, Role, Topic};

use super::records::{same_as_outer, values_where};
use super::standing::same_visit;
use super::{Binder, Bound, Source};
use crate::algebra::{Condition, Records, Value};
use crate::standard::known_tests;
use crate::{Detail, Field, Filter, Logic, Pick, Quality, RecordSet};

pub(super) fn change(value: Value, reference: Value, percent: bool) -> Value {
    let difference = Value::Difference(value.into(), reference.clone().into());
    let change = if percent {
        Value::Ratio(Value::Scaled(100.0, difference.into()).into(), reference.into())
    } else {
        difference
    };
    Value::Rounded(change.into())
}

/// Whether the question tests or takes a change or shift from baseline.
pub(super) fn is_about_change(set: &RecordSet, taken: Option<&Field>) -> bool {
    let is_change = |field: &Field| {
        matches!(field.stored(), Field::Role(Role::Change | Role::PercentChange) | Field::Times(Role::Baseline))
    };
    let tests_change = |detail: &Detail| match detail {
        Detail::Test(test) => is_change(&test.field),
        other => matches!(other, Detail::AtBaseline(_)),
    };
    taken.is_some_and(is_change) || set.details().any(tests_change)
}

impl Binder<'_> {
    /// The flagged baseline record; failing a flag, the visit of that name.
    pub(super) fn baseline_record(&mut self, source: Source) -> Bound<Condition> {
        let (dataset, parameters) = (source.dataset, self.parameters(source));
        let is_used = |flag: &&Column| parameters.iter().any(|parameter| parameter.has(flag));
        if let Some(flag) = dataset.candidates(Role::BaselineFlag).find(is_used) {
            return Ok(self.is_set(source, flag));
        }
        let is_baseline = |visit: &str| visit.eq_ignore_ascii_case("baseline");
        let has_baseline =
            |visits: &&Column| parameters.iter().any(|own| own.choices(visits).into_iter().any(is_baseline));
        let lacking = || match parameters[..] {
            [only] => super::lacks(format!("baseline for {}", only.name)),
            _ => super::lacks(format!("baseline flag in {}", dataset.name)),
        };
        Ok(values_where(source, dataset.role(Role::Visit).filter(has_baseline).ok_or_else(lacking)?, is_baseline))
    }

    /// A change counts only after baseline, unless the question names its own time.
    pub(super) fn after_baseline(&mut self, source: Source, set: &RecordSet) -> Bound<Option<Condition>> {
        use Quality::{Baseline, BeforeTreatment, OnTreatment, PostBaseline};
        let is_placed =
            [Baseline, PostBaseline, OnTreatment, BeforeTreatment].into_iter().any(|quality| set.is(quality));
        if is_placed || !set.visits().is_empty() {
            return Ok(None);
        }
        if self.is_by_visit(set) {
            let visits = source.dataset.role(Role::Visit).filter(|visits| visits.texts().any(is_before_treatment));
            return Ok(visits.map(|visits| values_where(source, visits, is_before_treatment).negated()));
        }
        self.assume("A change or shift is looked for in post-baseline records.");
        self.post_baseline(source).map(Some)
    }

    /// The subject's records of the same parameter that agree in the columns that `shared` picks from its grain.
    pub(super) fn alike(&self, source: Source, shared: impl Fn(&Grain) -> Vec<&String>) -> Records {
        let mut columns: Vec<_> =
            self.parameters(source).into_iter().flat_map(|parameter| shared(&parameter.grain)).collect();
        columns.sort();
        columns.dedup();
        self.series(source, columns)
    }

    fn baseline_series(&mut self, source: Source) -> Bound<Records> {
        let series = self.alike(source, |grain| grain.baseline_by.iter().chain(&grain.baselines).collect());
        Ok(series.with(self.baseline_record(source)?))
    }

    /// One value of some of the subject's records. Where there may be several, the reviewer says which.
    fn single(&mut self, source: Source, value: Value, records: Records, repeats: bool, is_number: bool) -> Value {
        let ways =
            [("The last of them", Pick::Last), ("The first of them", Pick::First), ("Their average", Pick::Mean)];
        let ways = &ways[..if is_number { 3 } else { 2 }];
        let (pick, order) = if repeats {
            let question = format!(
                "Some subjects have more than one result to compare with in {}. Which should be used?",
                source.dataset.title()
            );
            let options = ways.iter().map(|(option, _)| (*option).to_owned()).collect();
            let taken = self.choose(format!("repeated results in {}", source.dataset.name), question, options);
            let pick = ways[taken.unwrap_or(0)].1;
            (pick, (pick != Pick::Mean).then(|| super::records::helper(sage_catalog::repair::RECORD_ORDER).into()))
        } else {
            (Pick::Highest, None)
        };
        Value::PerSubject { pick, value: value.into(), order, records }
    }

    pub(super) fn at_baseline(&mut self, source: Source, role: Role) -> Bound<Value> {
        let (value, records) = (source.value(self.column(source.dataset, role)?), self.baseline_series(source)?);
        let repeats = self.parameters(source).iter().any(|parameter| parameter.grain.repeats_at_baseline);
        Ok(self.single(source, value, records, repeats, role == Role::Value))
    }

    /// A subject's weight, height or BMI where the subject table has none: their baseline among the vital signs.
    pub(super) fn size_at_baseline(&self, role: Role) -> Option<Field> {
        let (test, unit) = match role {
            Role::Weight => ("Weight", "kg"),
            Role::Height => ("Height", "cm"),
            _ => ("Body mass index", ""),
        };
        let (dataset, parameter) = known_tests::find(self.catalog, Topic::Vitals, known_tests::titled(test))
            .filter(|_| self.subjects.role(role).is_none())?;
        // Height is often measured once, at screening, and not flagged as a baseline.
        let when = if role == Role::Height && !parameter.repeats { Quality::AnyTime } else { Quality::Baseline };
        let filters = [Detail::Parameters(vec![parameter.code.clone()]), Detail::Quality(when)].map(Logic::Is).into();
        let value = Field::Role(Role::Value);
        let converts = parameter
            .unit
            .as_ref()
            .and_then(|own| conversion(own, unit, "", ""))
            .is_some_and(|how| how != Conversion::NONE);
        let field = if converts { Field::Converted(value.into(), unit.to_owned()) } else { value };
        Some(Field::PerSubject {
            pick: Pick::Highest,
            field: field.into(),
            records: RecordSet { dataset: dataset.name.clone(), filters },
        })
    }

    pub(super) fn baseline_passes(&mut self, source: Source, filter: &Filter) -> Bound<Condition> {
        Ok(Condition::Has(self.baseline_series(source)?.with(self.filter(source, filter)?)))
    }

    pub(super) fn change_from(&mut self, source: Source, reference: &Filter, percent: bool) -> Bound<Value> {
        let earlier = self.paired(source, &Field::Role(Role::Value), reference)?;
        Ok(change(self.role_number(source, Role::Value)?, earlier, percent))
    }

    /// A number from another visit at one position, or from another position or test at one visit.
    pub(super) fn paired(&mut self, source: Source, field: &Field, reference: &Filter) -> Bound<Value> {
        let is_other_visit = reference.leaves().into_iter().any(Detail::is_timing);
        let is_other_test = reference.leaves().into_iter().any(|detail| matches!(detail, Detail::Parameters(_)));
        let mut filters: Vec<_> = source.records.into_iter().flat_map(|set| &set.filters).cloned().collect();
        filters.retain(|filter| matches!(filter, Logic::Is(Detail::Parameters(_))) && !is_other_test);
        filters.push(reference.clone());
        let set = RecordSet { dataset: source.dataset.name.clone(), filters };
        let other = Source { records: Some(&set), ..source };
        self.reach(other);
        let standing = self.rows_that_stand(other, &set, None)?.0;
        let mut records = self.alike(source, |grain| {
            if is_other_visit || is_other_test { grain.qualifiers().collect() } else { grain.kinds.iter().collect() }
        });
        if is_other_test {
            // The first condition of a series is that it be of one test.
            records =
                Records { relations: self.relations(other), filter: records.filter.into_iter().skip(1).collect() };
        }
        if !is_other_visit {
            // Two results are a pair only if they were taken at one visit, as collected, and on one day.
            records.filter.extend(same_visit(source));
            let collected = source.dataset.candidates(Role::Visit).skip(1).chain(source.dataset.role(Role::StartDay));
            records.filter.extend(collected.map(|column| same_as_outer(source.value(column))));
        }
        records.filter.push(self.filter(other, reference)?);
        records.filter.extend(standing);
        let value = self.number(other, field)?;
        let repeats =
            !is_other_visit && self.parameters(other).iter().any(|parameter| !parameter.grain.repeats_at.is_empty());
        Ok(self.single(source, value, records, repeats, true))
    }
}
