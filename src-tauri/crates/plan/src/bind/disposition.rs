//! Completion, discontinuation and death: from the subject table where it says, else from disposition records.

use sage_catalog::values::{is_before_treatment, is_screen_failure, is_unassigned, mentions};
use sage_catalog::{Catalog, Column, Dataset, Role, Topic, repair};

use super::{Binder, Bound, Source, lacks};
use crate::algebra::{Condition, Records, Value};
use crate::{Exit, Op, Pick, RecordSet, Status};

const STILL_IN: [&str; 7] = ["ongoing", "continuing", "active", "on study", "on treatment", "in follow", "in progress"];
const LEFT: [&str; 17] = [
    "discontinu",
    "withdr",
    "terminat",
    "early",
    "drop",
    "lost",
    "death",
    "died",
    "adverse",
    "not complet",
    "incomplet",
    "non complet",
    "stopped",
    "premature",
    "progress",
    "lack of",
    "decision",
];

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
            Status::ScreenFailure => self.failed_screening(),
            Status::NewSubject => self.news(Value::Subject(repair::NEWS.to_owned()), 2.0),
            Status::RecordsChanged => self.news(Value::Subject(repair::HAS_CHANGES.to_owned()), 1.0),
            Status::NewlyDead => self.news(Value::Subject(repair::NEWLY_DEAD.to_owned()), 1.0),
            Status::NewlyWithdrawn => self.news(Value::Subject(repair::NEWLY_WITHDRAWN.to_owned()), 1.0),
            Status::ArmsDiffer if self.catalog.is_blinded => Err(super::lacks("arms, because it is blinded")),
            Status::ArmsDiffer => {
                let arm = |role| self.column(self.subjects, role).map(|column| Value::Subject(column.name.clone()));
                let (actual, planned) = (arm(Role::ActualArm)?, arm(Role::PlannedArm)?);
                let treated = self.unassigned(self.column(self.subjects, Role::ActualArm)?).negated();
                Ok(Condition::All(vec![treated, Condition::Same(actual, planned).negated()]))
            }
        }
    }

    /// Those whom the study calls screen failures. Where it calls nobody that, those with no arm.
    fn failed_screening(&mut self) -> Bound<Condition> {
        let roles = [Role::PlannedArm, Role::StudyStatus, Role::StudyExitReason].map(|role| self.subjects.role(role));
        let signs = roles.into_iter().chain([self.subjects.column("ARMNRS")]).flatten().filter_map(|column| {
            let marks: Vec<_> = column.texts().filter(|text| is_screen_failure(text)).map(str::to_owned).collect();
            (!marks.is_empty()).then(|| on_subject(column, marks))
        });
        let signs: Vec<_> = signs.collect();
        if !signs.is_empty() {
            return Ok(Condition::any(signs));
        }
        let arm = self.column(self.subjects, Role::PlannedArm)?;
        if arm.filled == self.subjects.rows && !arm.texts().any(is_unassigned) {
            self.doubt(format!(
                "Every subject in {} has an arm, so any screen failures were left out of these data.",
                self.subjects.name
            ));
        }
        self.assume("Subjects with no arm count as screen failures.");
        Ok(self.unassigned(arm))
    }

    /// The death flag; failing that a date of death, a disposition of death, then a fatal event. A flag that is blank
    /// for everyone, with none of those, is no deaths.
    fn died(&mut self) -> Bound<Condition> {
        let lacking = match self.column(self.subjects, Role::DeathFlag) {
            Ok(flag) => return Ok(self.is_set(self.subject_source(), flag)),
            Err(lacking) => lacking,
        };
        if let Some(date) = self.subjects.role(Role::DeathDate) {
            return Ok(Condition::present(Value::Subject(date.name.clone())));
        }
        let reasons = self.quietly(|binder| binder.exit_reason(Exit::Study)).ok();
        if let Some((reason, column)) = reasons
            && let deaths @ [_, ..] = &values_with(column, &["death", "died"])[..]
        {
            self.assume(format!("The study flags no death, so deaths are taken from {}.", column.name));
            return Ok(Condition::OneOf(reason, deaths.to_vec()));
        }
        let blank = self
            .subjects
            .candidates(Role::DeathFlag)
            .chain(self.subjects.candidates(Role::DeathDate))
            .next()
            .ok_or(lacking)?;
        let is_fatal = |events: &&Dataset| {
            events.role(Role::Outcome).is_some_and(|outcome| !values_with(outcome, &["fatal"]).is_empty())
                || events.role(Role::ResultsInDeath).is_some_and(|flag| flag.texts().any(|text| text == flag.yes()))
        };
        let Some(events) = self.catalog.preferred(Topic::Events).filter(is_fatal) else {
            self.tell(
                format!("{} is blank for everyone, and nothing else records a death.", blank.title()),
                super::Effect::Absence,
            );
            return Ok(Condition::present(Value::Subject(blank.name.clone())));
        };
        self.doubt(format!("{} is blank for everyone, so deaths are taken from fatal adverse events.", blank.title()));
        let set = RecordSet { dataset: events.name.clone(), filters: Vec::new() };
        let filter = vec![self.fatal(Source { dataset: events, records: Some(&set) })?];
        Ok(Condition::Has(Records { relations: vec![events.relation.clone()], filter }))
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
        let subjects = self.subjects;
        let flag = |role| subjects.role(role).filter(|_| exit == Exit::Study);
        if let Some(status) = self.subjects.role(exit_roles(exit)[0]) {
            let completed = completions(status);
            let has_left = |value: &str| match () {
                () if completed.iter().any(|own| own == value)
                    || is_unassigned(value)
                    || mentions(value, &["not started", "screen"]) =>
                {
                    Some(false)
                }
                () if mentions(value, &STILL_IN) && !mentions(value, &LEFT[..3]) => Some(false),
                () => mentions(value, &LEFT).then_some(true),
            };
            let [left, _] = self.sides(status, ["Discontinued", "Did not discontinue"], has_left);
            Ok(on_subject(status, left))
        } else if let Some(flag) = flag(Role::DiscontinuedFlag) {
            Ok(self.is_set(self.subject_source(), flag))
        } else if let Ok((reason, _)) = self.exit_reason(exit) {
            Ok(Condition::present(reason))
        } else {
            let completed = self.column(self.subjects, Role::CompletedFlag)?;
            Ok(self.is_set(self.subject_source(), completed).negated())
        }
    }

    fn still_in(&mut self, exit: Exit) -> Bound<Condition> {
        let exit = self.recorded(exit)?;
        let saying_so = self.subjects.role(exit_roles(exit)[0]).map(|status| {
            (
                status,
                status
                    .texts()
                    .filter(|text| mentions(text, &STILL_IN) && !mentions(text, &LEFT[..3]))
                    .map(str::to_owned)
                    .collect::<Vec<_>>(),
            )
        });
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
            Ok(self.is_set(self.subject_source(), flag))
        } else if let Ok((mut records, term)) = self.exit_records(exit) {
            records.filter.push(Condition::OneOf(Value::Record(term.name.clone()), completions(term)));
            records.filter.extend(self.at_the_last_stage(exit));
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
        let screened: Vec<_> = completions(term).into_iter().filter(|text| is_before_treatment(text)).collect();
        filter.extend((!screened.is_empty()).then(|| on_record(term, screened).negated()));
        match (treatment_marks(dataset), exit) {
            (Some((column, marks)), Exit::Treatment) => filter.push(on_record(column, marks)),
            (Some((column, marks)), Exit::Study) if column.name != "EPOCH" || dataset.shape.stages.is_none() => {
                filter.push(on_record(column, marks).negated())
            }
            _ => {}
        }
        let mut records = Records { relations: vec![dataset.relation.clone()], filter };
        // The outcome is that of the last stage that a subject has one for.
        if let Some((column, stages)) = self.stages(exit).filter(|(_, stages)| stages.len() > 1) {
            let place = Value::Place(Value::Record(column.clone()).into(), stages);
            records
                .filter
                .push(Condition::Has(records.with(super::records::against_outer(place, Op::Greater))).negated());
        }
        Ok((records, term))
    }

    /// The column that tells a subject's outcomes apart, and those of its stages that lead to this exit, in order.
    fn stages(&self, exit: Exit) -> Option<(&'a String, Vec<String>)> {
        let dataset = self.catalog.preferred(Topic::Disposition)?;
        let (name, stages) = dataset.shape.stages.as_ref()?;
        let marks = treatment_marks(dataset).map(|(column, marks)| (column.name == *name).then_some(marks));
        let leads_there = |stage: &&String| match (&marks, exit) {
            (Some(Some(marks)), Exit::Treatment) => marks.contains(stage),
            (Some(Some(marks)), Exit::Study) => name == "EPOCH" || !marks.contains(stage),
            (Some(None), Exit::Treatment) => !mentions(stage, &["follow"]),
            _ => true,
        };
        Some((name, stages.iter().filter(leads_there).cloned().collect()))
    }

    /// Completing screening, or a period, is not completing the study.
    fn at_the_last_stage(&mut self, exit: Exit) -> Option<Condition> {
        let (column, mut stages) = self.stages(exit)?;
        let before: Vec<_> = stages.extract_if(.., |stage| is_before_treatment(stage)).collect();
        let stage = Value::Record(column.clone());
        let [.., _, last] = stages.as_slice() else {
            return (!before.is_empty()).then(|| Condition::OneOf(stage, before).negated());
        };
        let options = vec![
            format!("Only those who completed {last}"),
            "Also those whose latest outcome is completing an earlier stage".to_owned(),
        ];
        let question = format!(
            "Subjects have an outcome for each stage, and the last stage is {last}. Who completed the {}?",
            exit.title()
        );
        if self.choose(format!("completing the {}", exit.title()), question, options) == Some(1) {
            return Some(Condition::OneOf(stage, before).negated());
        }
        self.assume(format!("Completing the {} means completing its last stage, {last}.", exit.title()));
        Some(Condition::OneOf(stage, vec![last.clone()]))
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
