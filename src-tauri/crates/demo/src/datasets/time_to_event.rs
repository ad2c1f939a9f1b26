//! ADTTE.

use super::identifiers;
use crate::content::events::LOW_BLOOD_SUGAR;
use crate::content::parameters::{HBA1C, HBA1C_TARGET};
use crate::simulate::Subject;
use crate::table::{Row, row};

pub fn rows(subject: &Subject) -> Vec<Row<'_>> {
    let Some(start) = subject.randomized() else { return Vec::new() };
    let exit = subject.treatment.as_ref().map_or(start, |treatment| treatment.exit);
    let first_event = |only: Option<&str>| {
        let mut emergent = subject.events.iter().filter(|event| event.start >= start);
        emergent
            .find(|event| only.is_none_or(|name| event.term.name == name))
            .map(|event| (event.start, event.term.name))
    };
    let hba1c = subject.efficacy.iter().filter(|series| series.parameter.code == HBA1C);
    let mut results = hba1c.flat_map(|series| &series.results[1..]).filter(|(visit, _)| visit.is_scheduled());
    let last_tested = results.clone().next_back().map_or(start, |(visit, _)| visit.date);
    let on_target = results.find(|(_, value)| *value < HBA1C_TARGET).map(|(visit, _)| (visit.date, "HBA1C BELOW 7%"));

    let at_exit = (exit, "END OF STUDY");
    let endpoints = [
        ("TTTARGET", "Time to HbA1c Below 7% (Days)", on_target, (last_tested, "LAST ASSESSMENT")),
        ("TTAE", "Time to First Adverse Event (Days)", first_event(None), at_exit),
        ("TTHYPO", "Time to First Hypoglycaemia (Days)", first_event(Some(LOW_BLOOD_SUGAR)), at_exit),
        ("OS", "Overall Survival (Days)", subject.fatal_event().map(|_| (exit, "DEATH")), at_exit),
    ];
    let rows = endpoints.map(|(code, name, event, censoring)| {
        let (date, description) = event.unwrap_or(censoring);
        row![identifiers(subject);
            PARAMCD: code,
            PARAM: name,
            STARTDT: start,
            ADT: date,
            AVAL: date - start + 1,
            CNSR: i32::from(event.is_none()),
            EVNTDESC: description,
        ]
    });
    rows.into()
}
