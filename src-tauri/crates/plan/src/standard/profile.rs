//! Everything that one subject's profile shows.

use sage_catalog::{Role, Topic};

use super::events::{event_columns, left_for_an_event, withdrawal};
use super::{Builder, has, of_record, of_subject, quality};
use crate::{
    Check, Detail, Exit, Fact, Field, Logic, Measure, Quality, Reading, RecordSet, Standard, Status, Target, Test,
    Unit, exits,
};

pub(crate) fn subject_of(reading: &Reading) -> Option<&String> {
    match reading.cohort.as_slice() {
        [Logic::Is(Fact::Test(Test { field: Field::Role(Role::SubjectId), check: Check::OneOf(ids) }))] => {
            ids.first().filter(|_| ids.len() == 1 && reading.groups.is_empty())
        }
        _ => None,
    }
}

impl Builder<'_> {
    pub(super) fn profile(&mut self) {
        let mut who = vec![
            ("age", "Age", of_subject(Role::Age)),
            ("sex", "Sex", of_subject(Role::Sex)),
            ("race", "Race", of_subject(Role::Race)),
            ("site", "Site", of_subject(Role::Site)),
            ("planned_arm", "Planned treatment", of_subject(Role::PlannedArm)),
            ("actual_arm", "Actual treatment", of_subject(Role::ActualArm)),
            ("first_dose", "First dose", of_subject(Role::FirstDose)),
            ("last_dose", "Last dose", of_subject(Role::LastDose)),
            ("days_to_last_dose", "", Target::Subject(Field::Days { from: Role::FirstDose, to: Role::LastDose })),
            ("treatment_status", "End of treatment", of_subject(Role::TreatmentStatus)),
            ("study_status", "End of study", of_subject(Role::StudyStatus)),
            ("died", "Death flag", of_subject(Role::DeathFlag)),
            ("date_of_death", "Date of death", of_subject(Role::DeathDate)),
            ("days_to_death", "", Target::Subject(Field::Days { from: Role::FirstDose, to: Role::DeathDate })),
            ("cause", "Cause of death", of_subject(Role::DeathCause)),
        ];
        for exit in exits(self.catalog) {
            let reason = Target::Subject(Field::ExitReason(exit));
            match exit {
                Exit::Treatment => who.push(("treatment_reason", "Reason for stopping treatment", reason)),
                Exit::Study => who.extend([
                    ("study_reason", "Reason for leaving the study", reason),
                    ("exit_day", "", Target::Subject(Field::ExitDay(exit))),
                ]),
            }
        }
        self.add("Subject", self.listing(None, &who));

        let span = [
            ("day", "Start day", of_record(Role::StartDay)),
            ("end_day", "End day", of_record(Role::EndDay)),
            ("start_date", "Start date", of_record(Role::StartDate)),
            ("term", "Name", of_record(Role::Term)),
            ("reported", "As reported", of_record(Role::ReportedTerm)),
        ];
        let dose = [("dose", "Dose", of_record(Role::Dose)), ("dose_unit", "Unit", of_record(Role::DoseUnit))];
        let indication = [("indication", "Indication", of_record(Role::Indication))];
        let mut events = event_columns();
        events.extend([
            span[2].clone(),
            span[4].clone(),
            ("emergent", "Treatment-emergent", of_record(Role::Emergent)),
        ]);
        let results = vec![
            ("test", "Test", of_record(Role::ParameterName)),
            ("day", "Day", of_record(Role::StartDay)),
            ("test_code", "Code", of_record(Role::ParameterCode)),
            ("visit", "Visit", of_record(Role::Visit)),
            ("result", "Result", of_record(Role::Value)),
            ("unit", "Unit", of_record(Role::Unit)),
            ("lower_limit", "Lower limit", of_record(Role::LowerLimit)),
            ("upper_limit", "Upper limit", of_record(Role::UpperLimit)),
        ];
        let topics = [
            ("Dosing", Topic::Exposure, [&span[..], &dose].concat()),
            ("Adverse events", Topic::Events, events),
            ("Medications", Topic::Medications, [&span[..], &dose, &indication].concat()),
            ("Medical history", Topic::History, span.to_vec()),
            ("Labs", Topic::Labs, results),
        ];
        for (title, topic, shown) in topics {
            match self.records_about(topic) {
                Some(records) => drop(self.add(title, self.listing(Some(records), &shown))),
                // The first and last dose stand in for dosing records.
                None if topic == Topic::Exposure => {}
                None => self.contents.left_out.push(format!("{title}: This study has no such dataset.")),
            }
        }
    }

    /// An exposure dataset with parameters repeats each dose under several, so one of them is taken.
    fn records_about(&self, topic: Topic) -> Option<RecordSet> {
        let mut datasets = self.catalog.about(topic);
        datasets.sort_by_key(|dataset| topic == Topic::Exposure && !dataset.parameters.is_empty());
        let dataset = datasets.first()?;
        let mut filters = Vec::new();
        if topic == Topic::Exposure && !dataset.parameters.is_empty() {
            let dose = dataset.role(Role::Dose)?;
            let doses = dataset.parameters.iter().filter(|parameter| parameter.has(dose));
            let fullest = doses.max_by_key(|parameter| (parameter.filled[&dose.name], parameter.code == "DOSE"))?;
            filters.push(Logic::Is(Detail::Parameters(vec![fullest.code.clone()])));
        }
        Some(RecordSet { dataset: dataset.name.clone(), filters })
    }
}

/// A listing of the subjects for each reason to write a narrative that the study can tell, gravest first.
pub fn needing_narratives(catalog: &sage_catalog::Catalog) -> Vec<Reading> {
    let events = catalog.preferred(Topic::Events);
    let had =
        |filter| events.map(|own| vec![has(&RecordSet { dataset: own.name.clone(), filters: Vec::new() }, [filter])]);
    let mut reasons = vec![Some(vec![Logic::Is(Fact::Status(Status::Died))]), had(quality(Quality::Fatal))];
    reasons.extend([had(quality(Quality::Serious)), events.map(withdrawal).and_then(had)]);
    reasons.extend(left_for_an_event(catalog).into_iter().map(|(_, left)| Some(vec![left])));
    reasons.push(super::Screen::of(Standard::Liver).cases(catalog).ok());
    let listing = |conditions| Reading { measure: Measure::List(Unit::Subjects), conditions, ..Reading::default() };
    reasons.into_iter().flatten().map(listing).filter(|reading| crate::bind(reading, catalog).is_ok()).collect()
}
