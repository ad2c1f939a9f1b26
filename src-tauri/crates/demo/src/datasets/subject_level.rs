//! ADSL.

use crate::content::design::{Course, STUDY_ID, WITHDRAWAL};
use crate::dice::round;
use crate::simulate::Subject;
use crate::table::{Row, flag, row};

const SCREEN_FAILURE: &str = "Screen Failure";

pub fn rows(subject: &Subject) -> Vec<Row<'_>> {
    vec![[demographics(subject), arms_and_populations(subject), disposition(subject)].concat()]
}

fn demographics(subject: &Subject) -> Row<'_> {
    let person = &subject.person;
    let (age_group, age_order) = match person.age {
        ..65 => ("<65", 1),
        65..75 => ("65-74", 2),
        75.. => (">=75", 3),
    };
    // A screen failure never reaches the baseline visit.
    let at_baseline = |value: f64| subject.planned.map(|_| value);
    row![;
        STUDYID: STUDY_ID,
        USUBJID: subject.id.as_str(),
        SUBJID: subject.number.as_str(),
        SITEID: subject.site.id,
        COUNTRY: subject.site.country,
        REGION1: subject.site.region,
        AGE: person.age,
        AGEU: "YEARS",
        AGEGR1: age_group,
        AGEGR1N: age_order,
        SEX: if person.female { "F" } else { "M" },
        RACE: person.race,
        ETHNIC: if person.hispanic { "HISPANIC OR LATINO" } else { "NOT HISPANIC OR LATINO" },
        HEIGHTBL: at_baseline(person.height),
        WEIGHTBL: at_baseline(person.weight),
        BMIBL: at_baseline(round(person.weight * 10_000.0 / (person.height * person.height), 1)),
    ]
}

fn arms_and_populations(subject: &Subject) -> Row<'_> {
    let (planned, treatment) = (subject.planned, subject.treatment.as_ref());
    let actual = treatment.map(|treatment| treatment.arm);
    let undosed = if planned.is_some() { "Not Treated" } else { SCREEN_FAILURE };
    let mut visits = treatment.iter().flat_map(|treatment| &treatment.visits);
    row![;
        ARM: planned.map_or(SCREEN_FAILURE, |arm| arm.name),
        ACTARM: actual.map_or(undosed, |arm| arm.name),
        TRT01P: planned.map(|arm| arm.name),
        TRT01PN: planned.map(|arm| arm.daily_mg),
        TRT01A: actual.map(|arm| arm.name),
        TRT01AN: actual.map(|arm| arm.daily_mg),
        RANDFL: planned.is_some(),
        ITTFL: planned.is_some(),
        SAFFL: actual.is_some(),
        EFFFL: visits.any(|visit| visit.is_scheduled() && !visit.is_baseline()),
        PPROTFL: subject.course == Course::Completes,
        COMPLFL: matches!(subject.course, Course::Completes | Course::WrongKit),
    ]
}

fn disposition(subject: &Subject) -> Row<'_> {
    let treatment = subject.treatment.as_ref();
    let (stopped_for, left_for) = match subject.course {
        Course::Completes | Course::WrongKit | Course::FailsScreening => (None, None),
        Course::StopsForEvent | Course::LiverInjury => (Some("ADVERSE EVENT"), Some("ADVERSE EVENT")),
        Course::Dies => (Some("ADVERSE EVENT"), Some("DEATH")),
        Course::Leaves(reason) => (Some(reason), Some(reason)),
        Course::NeverDosed => (None, Some(WITHDRAWAL)),
    };
    let status = |reason: Option<&str>| if reason.is_some() { "DISCONTINUED" } else { "COMPLETED" };
    let total_mg = subject.dosing.iter().map(|period| period.daily_mg * (period.end - period.start + 1)).sum::<i32>();
    let death = subject.fatal_event();
    row![;
        RFICDT: subject.consented,
        RANDDT: subject.randomized(),
        TRTSDT: treatment.map(|treatment| treatment.first_dose),
        TRTEDT: treatment.map(|treatment| treatment.last_dose),
        TRTDURD: treatment.map(|treatment| treatment.last_dose - treatment.first_dose + 1),
        CUMDOSE: treatment.map(|_| total_mg),
        EOTSTT: treatment.map(|_| status(stopped_for)),
        DCTREAS: stopped_for,
        EOSSTT: subject.planned.map(|_| status(left_for)),
        EOSDT: treatment.map(|treatment| treatment.exit).or(subject.randomized()),
        DCSREAS: left_for,
        DTHFL: flag(death.is_some()),
        DTHDT: death.and_then(|event| event.end),
        DTHCAUS: death.map(|event| event.term.name),
    ]
}
