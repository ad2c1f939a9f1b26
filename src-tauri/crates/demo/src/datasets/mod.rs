//! The subjects' courses, laid out as ADaM datasets.

mod findings;
mod occurrences;
mod subject_level;
mod time_to_event;

use crate::content::design::STUDY_ID;
use crate::simulate::Subject;
use crate::table::{Row, Table, row};

type Rows = fn(&Subject) -> Vec<Row<'_>>;

const DATASETS: [(&str, &str, Rows); 9] = [
    ("ADSL", "Subject-Level Analysis", subject_level::rows),
    ("ADAE", "Adverse Events", occurrences::events),
    ("ADCM", "Concomitant Medications", occurrences::medications),
    ("ADMH", "Medical History", occurrences::history),
    ("ADEX", "Exposure", occurrences::exposure),
    ("ADLB", "Laboratory Results", findings::labs),
    ("ADVS", "Vital Signs", findings::vitals),
    ("ADEFF", "Efficacy", findings::efficacy),
    ("ADTTE", "Time to Event", time_to_event::rows),
];

pub fn tables(subjects: &[Subject]) -> impl Iterator<Item = Table<'_>> {
    DATASETS.into_iter().map(|(name, label, rows)| Table {
        name,
        label,
        rows: subjects.iter().flat_map(rows).collect(),
    })
}

/// The variables that begin every dataset but ADSL.
fn identifiers(subject: &Subject) -> Row<'_> {
    row![;
        STUDYID: STUDY_ID,
        USUBJID: subject.id.as_str(),
        TRTP: subject.planned.map(|arm| arm.name),
        TRTA: subject.treatment.as_ref().map(|treatment| treatment.arm.name),
        SAFFL: subject.treatment.is_some(),
    ]
}
