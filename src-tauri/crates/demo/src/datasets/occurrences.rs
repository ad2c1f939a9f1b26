//! ADAE, ADCM, ADMH and ADEX.

use super::identifiers;
use crate::simulate::{Action, Date, Diagnosis, Dosing, Event, Medication, Subject};
use crate::table::{Row, flag, row};

fn timing(subject: &Subject, start: Date, end: Option<Date>) -> Row<'_> {
    row![;
        ASTDT: start,
        AENDT: end,
        ASTDY: subject.study_day(start),
        AENDY: end.and_then(|end| subject.study_day(end)),
        ADURN: end.map(|end| end - start + 1),
    ]
}

pub fn events(subject: &Subject) -> Vec<Row<'_>> {
    let row = |(event, sequence): (&Event, i32)| {
        let grade = usize::from(event.grade);
        let outcome = match event.end {
            _ if event.is_fatal() => "FATAL",
            Some(_) if event.grade == 4 => "RECOVERED/RESOLVED WITH SEQUELAE",
            Some(_) => "RECOVERED/RESOLVED",
            None if event.hospitalized => "RECOVERING/RESOLVING",
            None => "NOT RECOVERED/NOT RESOLVED",
        };
        let action = match event.action {
            Action::NotApplicable => "NOT APPLICABLE",
            Action::None => "DOSE NOT CHANGED",
            Action::Reduced => "DOSE REDUCED",
            Action::Interrupted => "DRUG INTERRUPTED",
            Action::Withdrawn => "DRUG WITHDRAWN",
        };
        let described = row![identifiers(subject);
            AESEQ: sequence,
            AETERM: event.reported,
            AEDECOD: event.term.name,
            AEBODSYS: event.term.system,
            AESEV: ["MILD", "MODERATE", "SEVERE"][grade.min(3) - 1],
            AETOXGR: ["1", "2", "3", "4", "5"][grade - 1],
            AESER: event.hospitalized,
            AESDTH: event.is_fatal(),
            AESLIFE: event.grade >= 4,
            AESHOSP: event.hospitalized,
            AESDISAB: event.grade == 4 && event.term.dangerous,
            AESMIE: event.term.serious && !event.term.findings.is_empty(),
            AEREL: event.causality,
            AEOUT: outcome,
            AEACN: action,
            AECONTRT: event.treated,
            TRTEMFL: flag(subject.study_day(event.start) >= Some(1)),
        ];
        [described, timing(subject, event.start, event.end)].concat()
    };
    subject.events.iter().zip(1..).map(row).collect()
}

pub fn medications(subject: &Subject) -> Vec<Row<'_>> {
    let row = |(&Medication { drug, indication, start, end }, sequence): (&Medication, i32)| {
        let treatment = subject.treatment.as_ref();
        let is_on_treatment = treatment
            .is_some_and(|treatment| start <= treatment.last_dose && end.is_none_or(|end| end >= treatment.first_dose));
        let described = row![identifiers(subject);
            CMSEQ: sequence,
            CMTRT: drug.name,
            CMDECOD: drug.name,
            CMCLAS: drug.class,
            CMINDC: indication,
            CMROUTE: drug.route,
            PREFL: flag(treatment.is_none_or(|treatment| start < treatment.first_dose)),
            ONTRTFL: flag(is_on_treatment),
        ];
        [described, timing(subject, start, end)].concat()
    };
    subject.medications.iter().zip(1..).map(row).collect()
}

pub fn history(subject: &Subject) -> Vec<Row<'_>> {
    let row = |(&Diagnosis { condition, date }, sequence): (&Diagnosis, i32)| {
        row![identifiers(subject);
            MHSEQ: sequence,
            MHTERM: condition.name,
            MHDECOD: condition.name,
            MHBODSYS: condition.system,
            MHENRF: if condition.ongoing { "DURING/AFTER" } else { "BEFORE" },
            ASTDT: date,
            ASTDY: subject.study_day(date),
        ]
    };
    subject.history.iter().zip(1..).map(row).collect()
}

pub fn exposure(subject: &Subject) -> Vec<Row<'_>> {
    let row = |(period, sequence): (&Dosing, i32)| {
        let described = row![identifiers(subject);
            EXSEQ: sequence,
            EXTRT: subject.treatment.as_ref().map(|treatment| treatment.arm.product),
            EXDOSE: period.daily_mg,
            EXDOSU: "mg",
            EXDOSFRQ: "QD",
            EXROUTE: "ORAL",
            EXADJ: period.reduced.then_some("ADVERSE EVENT"),
        ];
        [described, timing(subject, period.start, Some(period.end))].concat()
    };
    subject.dosing.iter().zip(1..).map(row).collect()
}
