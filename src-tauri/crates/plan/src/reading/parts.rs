//! Finds the records, facts and fields of a reading, wherever in it they stand.

use super::{Detail, Fact, Field, Grouping, Logic, Measure, Rank, Reading, RecordSet, Target, Top};

impl Reading {
    /// Every set of records that the reading looks at.
    pub fn record_sets(&self) -> Vec<&RecordSet> {
        let mut sets: Vec<&RecordSet> = self.records.iter().collect();
        sets.extend(self.facts().filter_map(|fact| match fact {
            Fact::Has(records) | Fact::HasOnly { records, .. } => Some(records),
            _ => None,
        }));
        sets.extend(self.subject_fields().into_iter().filter_map(|field| match field {
            Field::PerSubject { records, .. } => Some(records),
            _ => None,
        }));
        let others = sets.iter().flat_map(|records| records.details()).filter_map(|detail| match detail {
            Detail::Relative { other, .. } => Some(other),
            _ => None,
        });
        let others: Vec<_> = others.collect();
        sets.extend(others);
        sets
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
