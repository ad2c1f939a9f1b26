//! Puts a written reading in the terms that the clinical rules know.

use sage_catalog::{Catalog, Dataset, Role};

use crate::*;

/// Gives a named group its terms.
pub type Groups<'a> = &'a dyn Fn(&mut TermGroup, &Dataset) -> Result<(), Unbound>;

/// A column that plays a role is named by it, so that the rules for that role apply, and a standard output gets its
/// own defaults.
pub fn fitted(mut reading: Reading, catalog: &Catalog, groups: Groups) -> Result<Reading, Unbound> {
    let missing = || Unbound::NotInStudy("This study has no subject-level dataset (ADSL or DM).".to_owned());
    Fitter { catalog, subjects: catalog.subject_table().ok_or_else(missing)?, groups }.reading(&mut reading)?;
    match reading.standard.take() {
        _ if !reading.measures.is_empty() => Ok(Reading { standard: Some(Standard::Measures), ..reading }),
        Some(standard) => standard.over(reading, catalog),
        None => Ok(reading),
    }
}

type Fitted = Result<(), Unbound>;

#[derive(Clone, Copy)]
struct Fitter<'a> {
    catalog: &'a Catalog,
    subjects: &'a Dataset,
    groups: Groups<'a>,
}

impl<'a> Fitter<'a> {
    fn reading(self, reading: &mut Reading) -> Fitted {
        reading.measures.iter_mut().try_for_each(|own| self.reading(own))?;
        reading.cohort.iter_mut().chain(&mut reading.conditions).try_for_each(|own| self.criterion(own))?;
        let focus = reading.records.as_mut().map_or(Ok(self.subjects), |records| self.set(records))?;
        let mut targets: Vec<_> =
            reading.analysis.iter_mut().flat_map(|own| own.covariates.iter_mut().chain(&mut own.strata)).collect();
        match &mut reading.measure {
            Measure::Share(part) => part.iter_mut().try_for_each(|own| self.filter(focus, own))?,
            Measure::Distinct(of) => targets.push(of),
            Measure::Summary { of, .. } => targets.extend(of),
            _ => {}
        }
        for group in &mut reading.groups {
            if let Grouping::By(field) = group
                && !self.is_of_subject(self.subjects, field)
            {
                *group = Grouping::Across(Target::Record(field.clone()));
            }
            match group {
                Grouping::By(field) => self.field(self.subjects, field)?,
                Grouping::Across(target) => targets.push(target),
                Grouping::Subgroups(fields) => fields.iter_mut().try_for_each(|own| self.field(self.subjects, own))?,
                Grouping::Missed(results) => drop(self.set(results)?),
                Grouping::Worst(field) => self.field(focus, field)?,
                Grouping::Cohorts(cohorts) => cohorts.iter_mut().try_for_each(|own| self.criterion(own))?,
                Grouping::Kinds(kinds) => kinds.iter_mut().try_for_each(|own| self.filter(focus, own))?,
                Grouping::SubjectClasses(classes) => classes.iter_mut().try_for_each(|(_, own)| self.criterion(own))?,
                Grouping::RecordClasses(classes) => {
                    classes.iter_mut().try_for_each(|(_, own)| self.filter(focus, own))?
                }
            }
        }
        if let Some(Top { by: Rank::Value(target), .. }) = &mut reading.top {
            targets.push(target);
        }
        for target in targets {
            if self.is_of_subject(focus, target.field()) {
                *target = Target::Subject(target.field().clone());
            }
            match target {
                Target::Subject(field) => self.field(self.subjects, field)?,
                Target::Record(field) => self.field(focus, field)?,
            }
        }
        Ok(())
    }

    /// Whether a field that stands among a dataset's records is their subject's.
    fn is_of_subject(self, dataset: &Dataset, field: &Field) -> bool {
        let is_table = dataset.name == self.subjects.name;
        match field {
            Field::Arm | Field::ExitReason(_) | Field::ExitDay(_) | Field::PerSubject { .. } => true,
            Field::Role(Role::TreatmentDays | Role::CumulativeDose | Role::Weight | Role::Height | Role::Bmi) => true,
            Field::Role(role) => self.subjects.role(*role).is_some() && (is_table || dataset.role(*role).is_none()),
            Field::Column(name) => self.subjects.column(name).is_some() && (is_table || dataset.column(name).is_none()),
            Field::In(inner, _) | Field::Converted(inner, _) | Field::Banded(inner, _) => {
                self.is_of_subject(dataset, inner)
            }
            _ => is_table,
        }
    }

    fn criterion(self, criterion: &mut Criterion) -> Fitted {
        criterion.leaves_mut().into_iter().try_for_each(|fact| match fact {
            Fact::Test(test) => self.test(self.subjects, test),
            Fact::Has(records) => self.set(records).map(drop),
            Fact::HasOnly { records, only } => self.filter(self.set(records)?, only),
            Fact::Status(_) => Ok(()),
        })
    }

    fn set(self, set: &mut RecordSet) -> Result<&'a Dataset, Unbound> {
        let by_relation = || self.catalog.datasets.iter().find(|own| own.relation.eq_ignore_ascii_case(&set.dataset));
        let missing = || Unbound::NotInStudy(format!("This study has no dataset {}.", set.dataset));
        let dataset = self.catalog.dataset(&set.dataset).or_else(by_relation).ok_or_else(missing)?;
        set.dataset.clone_from(&dataset.name);
        let parts = |filter| if let Logic::All(parts) = filter { parts } else { vec![filter] };
        set.filters = set.filters.drain(..).flat_map(parts).collect();
        set.filters.iter_mut().try_for_each(|filter| self.filter(dataset, filter))?;
        Ok(dataset)
    }

    fn filter(self, dataset: &'a Dataset, filter: &mut Filter) -> Fitted {
        for detail in filter.leaves_mut() {
            match detail {
                Detail::Test(test) => self.test(dataset, test)?,
                Detail::AtBaseline(inner) | Detail::Run { of: inner, .. } => self.filter(dataset, inner)?,
                Detail::Relative(Relative { other, .. }) | Detail::During(other) => drop(self.set(other)?),
                Detail::Group(group) => (self.groups)(group, dataset)?,
                _ => {}
            }
            if let Detail::Test(Test { field: Field::Role(role), check: Check::OneOf(values) }) = detail {
                match role {
                    Role::Term => *detail = Detail::Terms(values.clone()),
                    Role::ParameterCode => *detail = Detail::Parameters(values.clone()),
                    Role::Visit => *detail = Detail::Visits(values.clone()),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn test(self, dataset: &'a Dataset, test: &mut Test) -> Fitted {
        self.field(dataset, &mut test.field)?;
        match &mut test.check {
            Check::Against(_, other) => self.field(dataset, other)?,
            Check::Date(_, date) if date.len() != 10 || date.split('-').map(str::len).ne([4, 2, 2]) => {
                return Err(Unbound::Incoherent("A date must be written as YYYY-MM-DD.".to_owned()));
            }
            _ => {}
        }
        if let (Field::Role(Role::Value), Check::Against(op, other)) = (&test.field, &test.check) {
            let (times, limit) = match &**other {
                Field::Arithmetic(times, Operator::Times, limit) if let Field::Number(times) = **times => {
                    (times, &**limit)
                }
                limit => (1.0, limit),
            };
            if let Field::Role(limit @ (Role::UpperLimit | Role::LowerLimit | Role::Baseline)) = limit {
                *test = Test { field: Field::Times(*limit), check: Check::Compare(*op, times) };
            }
        }
        Ok(())
    }

    fn field(self, dataset: &'a Dataset, field: &mut Field) -> Fitted {
        if dataset.name != self.subjects.name && self.is_of_subject(dataset, field) {
            *field = Field::Subject(field.clone().into());
        }
        match field {
            Field::Column(name) => {
                let plays = |role: &&Role| dataset.role(**role).is_some_and(|own| own.name.eq_ignore_ascii_case(name));
                if let Some(role) = Role::ALL.iter().find(plays) {
                    *field = Field::Role(*role);
                }
            }
            Field::Subject(inner) => self.field(self.subjects, inner)?,
            Field::In(inner, _) | Field::Converted(inner, _) | Field::Banded(inner, _) => self.field(dataset, inner)?,
            Field::ChangeFrom { reference, .. } => self.filter(dataset, reference)?,
            Field::Paired { field, filter } => self.field(dataset, field).and(self.filter(dataset, filter))?,
            Field::Arithmetic(left, _, right) => self.field(dataset, left).and(self.field(dataset, right))?,
            Field::PerSubject { field, records, .. } => self.field(self.set(records)?, field)?,
            _ => {}
        }
        Ok(())
    }
}
