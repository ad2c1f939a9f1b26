//! Completion, discontinuation and death: from the subject table where it says, else from disposition records.

use sage_catalog::{Catalog, Column, Dataset, Role, Topic};

use super::{Binder, Bound, lacks};
use crate::algebra::{Condition, Records, Value};
use crate::{Exit, Pick, Status};

/// What the study records a subject as leaving: the study, the treatment, or each of them.
pub fn exits(catalog: &Catalog) -> Vec<Exit> {
    let recorded = |exit: &Exit| {
        let in_table = catalog
            .subject_table()
            .is_some_and(|table| exit_roles(*exit).iter().any(|role| table.role(*role).is_some()));
        let in_records = catalog.preferred(Topic::Disposition).is_some_and(|dataset| match exit {
            Exit::Study => true,
            Exit::Treatment => treatment_marks(dataset).is_some(),
        });
        in_table || in_records
    };
    [Exit::Study, Exit::Treatment].into_iter().filter(recorded).collect()
}

/// The reasons that the study gives for an exit.
pub(crate) fn exit_reasons(catalog: &Catalog, exit: Exit) -> Vec<String> {
    let in_table = catalog.subject_table().and_then(|table| table.role(exit_roles(exit)[1]));
    let column = in_table.or_else(|| catalog.preferred(Topic::Disposition)?.role(Role::Term));
    column.into_iter().flat_map(Column::texts).map(str::to_owned).collect()
}

/// The status column, then the reason column.
fn exit_roles(exit: Exit) -> [Role; 2] {
    match exit {
        Exit::Study => [Role::StudyStatus, Role::StudyExitReason],
        Exit::Treatment => [Role::TreatmentStatus, Role::TreatmentExitReason],
    }
}

fn values_with(column: &Column, marks: &[&str]) -> Vec<String> {
    let marked = |value: &&str| marks.iter().any(|mark| value.to_lowercase().contains(mark));
    let mut values: Vec<_> = column.texts().filter(marked).map(str::to_owned).collect();
    values.sort();
    values
}

fn completions(column: &Column) -> Vec<String> {
    let mut values = values_with(column, &["complet"]);
    values.retain(|value| {
        !["not ", "non", "incomplet", "suicide", "complete response"]
            .iter()
            .any(|mark| value.to_lowercase().contains(mark))
    });
    values
}

/// The column and values that tell end-of-treatment records from end-of-study ones, where there are both.
fn treatment_marks(dataset: &Dataset) -> Option<(&Column, Vec<String>)> {
    [dataset.role(Role::Subcategory), dataset.role(Role::Category), dataset.column("EPOCH")]
        .into_iter()
        .flatten()
        .find_map(|column| {
            let marks = values_with(column, &["treatment", "drug"]);
            let study = values_with(column, &["study", "follow", "trial"]);
            let each_has_one =
                column.values.iter().filter(|count| study.contains(&count.value) && !marks.contains(&count.value));
            (!marks.is_empty() && each_has_one.map(|count| count.rows).sum::<u64>() * 2 > dataset.subjects)
                .then_some((column, marks))
        })
}

fn on_subject(column: &Column, values: Vec<String>) -> Condition {
    Condition::OneOf(Value::Subject(column.name.clone()), values)
}

impl<'a> Binder<'a> {
    pub(super) fn status(&mut self, status: Status) -> Bound<Condition> {
        match status {
            Status::Discontinued(exit) => self.discontinued(exit),
            Status::Completed(exit) => self.completed(exit),
            Status::Ongoing(exit) => self.still_in(exit),
            Status::Died => self.died(),
            Status::In(population) => Ok(self.population(population)?.0),
            Status::ScreenFailure => Ok(self.unassigned(self.column(self.subjects, Role::PlannedArm)?)),
            Status::ArmsDiffer => {
                let arm = |role| self.column(self.subjects, role).map(|column| Value::Subject(column.name.clone()));
                let (actual, planned) = (arm(Role::ActualArm)?, arm(Role::PlannedArm)?);
                let treated = self.unassigned(self.column(self.subjects, Role::ActualArm)?).negated();
                Ok(Condition::All(vec![treated, Condition::Same(actual, planned).negated()]))
            }
        }
    }

    /// The death flag; failing that a date of death, then a disposition of death.
    fn died(&mut self) -> Bound<Condition> {
        if let Some(flag) = self.subjects.role(Role::DeathFlag) {
            return Ok(on_subject(flag, vec![flag.yes().to_owned()]));
        }
        if let Some(date) = self.subjects.role(Role::DeathDate) {
            return Ok(Condition::present(Value::Subject(date.name.clone())));
        }
        let lacking = self.column(self.subjects, Role::DeathFlag).err().unwrap_or_else(|| lacks("record of deaths"));
        let (reason, column) = self.exit_reason(Exit::Study).map_err(|_| lacking.clone())?;
        let deaths = values_with(column, &["death", "died"]);
        if deaths.is_empty() {
            return Err(lacking);
        }
        self.assume(format!("The study has no death flag, so deaths are taken from {}.", column.name));
        Ok(Condition::OneOf(reason, deaths))
    }

    /// The exit that was asked about, or the only one that the study records.
    fn recorded(&mut self, exit: Exit) -> Bound<Exit> {
        match exits(self.catalog).as_slice() {
            [] if self.subjects.role(Role::DiscontinuedFlag).or(self.subjects.role(Role::CompletedFlag)).is_some() => {
                Ok(Exit::Study)
            }
            [] => Err(lacks("record of who completed or discontinued")),
            [only] if *only != exit => {
                self.caution(format!(
                    "The study records only who left the {}, so that is what is counted.",
                    only.title()
                ));
                Ok(*only)
            }
            _ => Ok(exit),
        }
    }

    fn discontinued(&mut self, exit: Exit) -> Bound<Condition> {
        let exit = self.recorded(exit)?;
        let flag = |role| self.subjects.role(role).filter(|_| exit == Exit::Study);
        if let Some(status) = self.subjects.role(exit_roles(exit)[0]) {
            let mut stayed = completions(status);
            stayed.extend(values_with(status, &["ongoing", "continuing", "not started", "not treated", "screen"]));
            let mut left: Vec<_> = status.texts().map(str::to_owned).filter(|value| !stayed.contains(value)).collect();
            left.sort();
            Ok(on_subject(status, left))
        } else if let Some(flag) = flag(Role::DiscontinuedFlag) {
            Ok(on_subject(flag, vec![flag.yes().to_owned()]))
        } else if let Ok((reason, _)) = self.exit_reason(exit) {
            Ok(Condition::present(reason))
        } else {
            let completed = self.column(self.subjects, Role::CompletedFlag)?;
            Ok(on_subject(completed, vec![completed.yes().to_owned()]).negated())
        }
    }

    fn still_in(&mut self, exit: Exit) -> Bound<Condition> {
        let exit = self.recorded(exit)?;
        let saying_so = self
            .subjects
            .role(exit_roles(exit)[0])
            .map(|status| (status, values_with(status, &["ongoing", "continuing"])));
        match saying_so.filter(|(_, values)| !values.is_empty()) {
            Some((status, values)) => Ok(on_subject(status, values)),
            None => Ok(Condition::Any(vec![self.discontinued(exit)?, self.completed(exit)?]).negated()),
        }
    }

    fn completed(&mut self, exit: Exit) -> Bound<Condition> {
        let exit = self.recorded(exit)?;
        let saying_so = exit_roles(exit).into_iter().filter_map(|role| self.subjects.role(role));
        if let Some(column) = saying_so.enumerate().find(|(place, column)| {
            *place == 0 && self.subjects.role(exit_roles(exit)[0]).is_some() || !completions(column).is_empty()
        }) {
            Ok(on_subject(column.1, completions(column.1)))
        } else if let Some(flag) = self.subjects.role(Role::CompletedFlag).filter(|_| exit == Exit::Study) {
            Ok(on_subject(flag, vec![flag.yes().to_owned()]))
        } else if let Ok((mut records, term)) = self.exit_records(exit) {
            records.filter.push(Condition::OneOf(Value::Record(term.name.clone()), completions(term)));
            Ok(Condition::Has(records))
        } else {
            self.assume(
                "The study does not record completion, so subjects who did not discontinue count as completers.",
            );
            Ok(self.discontinued(exit)?.negated())
        }
    }

    /// The disposition events for an exit, and the column that holds their reason.
    fn exit_records(&self, exit: Exit) -> Bound<(Records, &'a Column)> {
        let dataset = self.catalog.preferred(Topic::Disposition).ok_or_else(|| lacks(exit_roles(exit)[1].title()))?;
        let term = self.column(dataset, Role::Term)?;
        let on_record = |column: &Column, values| Condition::OneOf(Value::Record(column.name.clone()), values);
        let events = dataset.role(Role::Category).map(|category| (category, values_with(category, &["disposition"])));
        let mut filter = vec![match events {
            Some((category, values)) if !values.is_empty() => on_record(category, values),
            _ => on_record(term, values_with(term, &["consent obtained", "informed consent", "randomi"])).negated(),
        }];
        match (treatment_marks(dataset), exit) {
            (Some((column, marks)), Exit::Treatment) => filter.push(on_record(column, marks)),
            (Some((column, marks)), Exit::Study) => filter.push(on_record(column, marks).negated()),
            (None, _) => {}
        }
        Ok((Records { relations: vec![dataset.relation.clone()], filter }, term))
    }

    /// The same, for those who left early.
    fn early_exit_records(&self, exit: Exit) -> Bound<(Records, &'a Column)> {
        let (mut records, term) = self.exit_records(exit)?;
        records.filter.push(Condition::OneOf(Value::Record(term.name.clone()), completions(term)).negated());
        Ok((records, term))
    }

    /// Why a subject left early; missing for everyone else.
    pub(super) fn exit_reason(&mut self, exit: Exit) -> Bound<(Value, &'a Column)> {
        let exit = self.recorded(exit)?;
        if let Some(column) = self.subjects.role(exit_roles(exit)[1]) {
            let reason = Value::Subject(column.name.clone());
            return Ok(match completions(column) {
                none if none.is_empty() => (reason, column),
                completed => (Value::Cases(vec![(on_subject(column, completed).negated(), reason)]), column),
            });
        }
        let (records, term) = self.early_exit_records(exit)?;
        let value = Box::new(Value::Record(term.name.clone()));
        Ok((Value::PerSubject { pick: Pick::Highest, value, order: None, records }, term))
    }

    pub(super) fn exit_day(&mut self, exit: Exit) -> Bound<Value> {
        let exit = self.recorded(exit)?;
        let date = if exit == Exit::Study { Role::StudyExitDate } else { Role::LastDose };
        let from_records = self.early_exit_records(exit).ok().zip(self.catalog.preferred(Topic::Disposition));
        let from_records = from_records.and_then(|((records, _), dataset)| {
            let value = Box::new(Value::Record(dataset.role(Role::StartDay)?.name.clone()));
            Some(Value::PerSubject { pick: Pick::Highest, value, order: None, records })
        });
        from_records.map_or_else(|| self.study_day(self.subject_source(), date), Ok)
    }
}
