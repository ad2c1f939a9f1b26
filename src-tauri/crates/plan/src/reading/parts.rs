//! Finds the records, facts and fields of a reading, wherever in it they stand.

use super::{
    Check, Detail, Fact, Field, Filter, Grouping, Logic, Measure, Rank, Reading, RecordSet, Relative, Target, Test, Top,
};

/// The sets of records that have been met, outermost first.
#[derive(Default)]
struct Sets<'a>(Vec<&'a RecordSet>);

impl<'a> Sets<'a> {
    fn set(&mut self, set: &'a RecordSet) {
        self.0.push(set);
        set.filters.iter().for_each(|filter| self.filter(filter));
    }

    fn filter(&mut self, filter: &'a Filter) {
        for detail in filter.leaves() {
            match detail {
                Detail::Test(test) => self.test(test),
                Detail::Relative(Relative { other, .. }) | Detail::During(other) => self.set(other),
                Detail::AtBaseline(inner) | Detail::Run { of: inner, .. } => self.filter(inner),
                _ => {}
            }
        }
    }

    fn test(&mut self, test: &'a Test) {
        self.field(&test.field);
        if let Check::Against(_, other) = &test.check {
            self.field(other);
        }
    }

    fn field(&mut self, field: &'a Field) {
        match field {
            Field::PerSubject { records, .. } => self.set(records),
            Field::Subject(inner) | Field::In(inner, _) | Field::Converted(inner, _) | Field::Banded(inner, _) => {
                self.field(inner);
            }
            Field::Arithmetic(left, _, right) => [left, right].into_iter().for_each(|side| self.field(side)),
            _ => {}
        }
    }
}

impl Reading {
    /// Every set of records that the reading looks at.
    pub fn record_sets(&self) -> Vec<&RecordSet> {
        let mut sets = Sets::default();
        self.records.iter().for_each(|records| sets.set(records));
        for group in &self.groups {
            if let Grouping::Missed(records) = group {
                sets.set(records);
            }
        }
        // The other side of a correlation is as much its subject as the first.
        let partners = self.analysis.iter().filter(|own| own.method.correlates()).flat_map(|own| &own.covariates);
        partners.for_each(|target| sets.field(target.field()));
        for fact in self.facts() {
            match fact {
                Fact::Has(records) => sets.set(records),
                Fact::HasOnly { records, only } => {
                    sets.set(records);
                    sets.filter(only);
                }
                Fact::Test(Test { check: Check::Against(_, other), .. }) => sets.field(other),
                Fact::Test(_) | Fact::Status(_) => {}
            }
        }
        self.subject_fields().into_iter().for_each(|field| sets.field(field));
        sets.0
    }

    /// Everything that the reading asks of a subject.
    pub fn facts(&self) -> impl Iterator<Item = &Fact> {
        let compared = self.groups.iter().flat_map(|group| match group {
            Grouping::Cohorts(cohorts) => cohorts.iter().collect(),
            Grouping::SubjectClasses(classes) => classes.iter().map(|(_, criterion)| criterion).collect(),
            _ => Vec::new(),
        });
        self.cohort.iter().chain(&self.conditions).chain(compared).flat_map(Logic::leaves)
    }

    /// Every subject-level field that is tested, grouped by, summarised or ranked.
    pub fn subject_fields(&self) -> Vec<&Field> {
        let mut targets: Vec<&Target> = match &self.measure {
            Measure::Summary { of, .. } => of.iter().collect(),
            Measure::Distinct(target) => vec![target],
            _ => Vec::new(),
        };
        let mut fields = Vec::new();
        for group in &self.groups {
            match group {
                Grouping::By(field) => fields.push(field),
                Grouping::Subgroups(each) => fields.extend(each),
                Grouping::Across(target) => targets.push(target),
                _ => {}
            }
        }
        if let Some(Top { by: Rank::Value(target), .. }) = &self.top {
            targets.push(target);
        }
        fields.extend(targets.into_iter().filter(|target| matches!(target, Target::Subject(_))).map(Target::field));
        fields.extend(self.facts().filter_map(|fact| match fact {
            Fact::Test(test) => Some(&test.field),
            _ => None,
        }));
        fields.into_iter().map(Field::stored).collect()
    }

    /// The sets that the reading counts, that a subject has, or that a subject's value is taken from.
    pub fn record_sets_mut(&mut self) -> impl Iterator<Item = &mut RecordSet> {
        let held =
            self.cohort.iter_mut().chain(&mut self.conditions).flat_map(Logic::leaves_mut).filter_map(
                |fact| match fact {
                    Fact::Has(records) | Fact::Test(super::Test { field: Field::PerSubject { records, .. }, .. }) => {
                        Some(records)
                    }
                    _ => None,
                },
            );
        let summarised = if let Measure::Summary { of, .. } = &mut self.measure { of.as_mut_slice() } else { &mut [] };
        let summarised = summarised.iter_mut().filter_map(|target| match target {
            Target::Subject(Field::PerSubject { records, .. }) => Some(records),
            _ => None,
        });
        self.records.iter_mut().chain(held).chain(summarised)
    }
}
