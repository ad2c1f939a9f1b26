//! Results that are not alike, such as serum and urine under one code, are never pooled.

use sage_catalog::values::{is_urine, listed};
use sage_catalog::{Column, Grain, Role, Structure};

use super::{Alternative, Binder, Bound, Source};
use crate::algebra::Condition;
use crate::{Check, Detail, Field, Grouping, Measure, Quality, RecordSet, Target, Unit};

const APART: &str = "Each apart";
const TOGETHER: &str = "All together";

pub(super) fn is_column(source: Source, field: &Field, column: &Column) -> bool {
    match field {
        Field::Column(name) => name.eq_ignore_ascii_case(&column.name),
        Field::Role(role) => source.dataset.role(*role).is_some_and(|own| own.name == column.name),
        _ => false,
    }
}

impl Binder<'_> {
    pub(super) fn tests_column(&self, source: Source, detail: &Detail, column: &Column) -> bool {
        matches!(detail, Detail::Test(test) if is_column(source, &test.field, column))
    }

    /// Whether the question itself groups by a column, or picks among its values.
    pub(super) fn names_column(&self, source: Source, set: &RecordSet, column: &Column) -> bool {
        let groups_by_it = |group: &Grouping| match group {
            Grouping::Across(Target::Record(field)) => is_column(source, field, column),
            Grouping::Kinds(kinds) => {
                kinds.iter().flat_map(|kind| kind.leaves()).any(|detail| self.tests_column(source, detail, column))
            }
            _ => false,
        };
        let is_several = |detail: &&Detail| matches!(detail, Detail::Test(crate::Test { check: Check::OneOf(values), .. }) if values.iter().filter(|value| column.texts().any(|text| text == *value)).count() > 1);
        let is_summary = matches!(self.reading.measure, Measure::Summary { .. }) && self.is_focus(set);
        set.details()
            .filter(|detail| !(is_summary && is_several(detail)))
            .any(|detail| self.tests_column(source, detail, column))
            || self.is_focus(set) && self.reading.groups.iter().any(groups_by_it)
    }

    /// Whether the question is about a baseline, or a change or shift from one.
    pub(super) fn depends_on_baseline(&self, set: &RecordSet, taken: Option<&Field>) -> bool {
        set.is(Quality::Baseline)
            || set.visits().iter().any(|visit| visit.eq_ignore_ascii_case("baseline"))
            || taken == Some(&Field::Role(Role::Baseline))
            || super::baseline::is_about_change(set, taken)
    }

    /// The columns of this kind, among the set's parameters, that the question leaves open.
    fn unnamed<'s>(&self, source: Source<'s>, set: &RecordSet, of: impl Fn(&Grain) -> Vec<String>) -> Vec<&'s Column> {
        let names: Vec<_> = self.parameters(source).into_iter().flat_map(|parameter| of(&parameter.grain)).collect();
        let is_open = |column: &&Column| {
            let twins = self.parameters(source).into_iter().flat_map(|parameter| &parameter.grain.twins);
            let twins =
                twins.filter(|(own, _)| *own == column.name).filter_map(|(_, twin)| source.dataset.column(twin));
            names.contains(&column.name) && !twins.chain([*column]).any(|one| self.names_column(source, set, one))
        };
        source.dataset.columns.iter().filter(is_open).collect()
    }

    /// Splits the result by whatever makes its records unlike. Where it cannot be split, one kind is chosen.
    pub(super) fn kinds_meant(
        &mut self,
        source: Source,
        set: &RecordSet,
        taken: Option<&Field>,
    ) -> Bound<Vec<Condition>> {
        let (dataset, measure) = (source.dataset, &self.reading.measure);
        let is_summary = self.is_focus(set) && matches!(measure, Measure::Summary { .. } | Measure::Survival { .. });
        let can_split = self.is_focus(set) && !matches!(measure, Measure::List(_)) && self.reading.standard.is_none();
        let is_listed = self.is_focus(set) && *measure == Measure::List(Unit::Records);
        // "Any abnormal result" takes every kind.
        if is_listed || !is_summary && set.parameters().is_empty() && self.parameters(source).len() > 1 {
            return Ok(Vec::new());
        }
        let is_at_baseline =
            set.is(Quality::Baseline) || set.visits().iter().any(|visit| visit.eq_ignore_ascii_case("baseline"));
        let on_baseline = self.depends_on_baseline(set, taken);
        let mut unlike = self.unnamed(source, set, |grain| {
            let baselines =
                grain.baselines.iter().filter(|_| on_baseline && (grain.is_copied_by_baseline || is_at_baseline));
            grain.kinds.iter().chain(baselines).cloned().collect()
        });
        if is_summary
            && (self.is_by_visit(set)
                || is_at_baseline
                || dataset.structure() == Structure::TimeToEvent
                || dataset.visits.is_empty())
            && !set.is(Quality::AnyPosition)
        {
            for column in self.unnamed(source, set, |grain| grain.occasions.clone()) {
                let alternative = self
                    .with_focus(set, Quality::AnyPosition)
                    .map(|reading| Alternative::new("Split by position", "Pool the positions", reading));
                self.assume_or("Results are split by position and time point.", alternative);
                self.splits.push(column.name.clone());
            }
        }
        let circumstances =
            self.unnamed(source, set, |grain| if is_summary { grain.circumstances.clone() } else { Vec::new() });
        unlike.extend(&circumstances);
        let is_threshold = |detail: &Detail| {
            matches!(detail, Detail::Test(crate::Test { field, check: Check::Compare(..) | Check::Between(..) })
                if matches!(field.stored(), Field::Role(Role::Value | Role::Change)))
        };
        if unlike.iter().any(|column| dataset.role(Role::Unit) == Some(column)) && set.details().any(is_threshold) {
            self.doubt("These results are in units that SAGE cannot convert, and one threshold is put to them all.");
        }
        let mut filter = Vec::new();
        for column in unlike {
            let is_standard = column.name == "BASETYPE"
                || [Role::Specimen, Role::Evaluator, Role::Category, Role::Unit]
                    .into_iter()
                    .any(|role| dataset.role(role) == Some(column));
            let mut values: Vec<_> =
                self.parameters(source).into_iter().flat_map(|parameter| parameter.choices(column)).collect();
            values.sort_by_key(|value| (is_urine(value), *value));
            values.dedup();
            let taken = if can_split && (is_standard || is_summary && !circumstances.contains(&column)) {
                APART.to_owned()
            } else {
                let ways = can_split.then_some(APART).into_iter().chain(values.iter().copied()).chain([TOGETHER]);
                let mut options: Vec<_> = ways.map(str::to_owned).collect();
                let question = format!(
                    "These results differ in {}: {}. Which do you mean?",
                    column.title(),
                    listed(&values, "and")
                );
                let taken = self.choose(format!("{} in {}", column.title(), dataset.name), question, options.clone());
                options.swap_remove(taken.unwrap_or(if can_split { 0 } else { options.len() - 1 }))
            };
            match taken.as_str() {
                APART => {
                    self.assume(format!("Results that differ in {} ({}) are kept apart.", column.title(), column.name));
                    self.splits.push(column.name.clone());
                }
                TOGETHER => {}
                _ => filter.push(Condition::OneOf(source.value(column), vec![taken])),
            }
        }
        Ok(filter)
    }
}
