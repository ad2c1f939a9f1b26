//! A subject's adverse events.

use super::{Date, Treatment};
use crate::content::design::{Course, SCREENING_DAYS};
use crate::content::events::{BLAMED, LIVER_INJURY, SUSPECTED, TERMS, Term, UNRELATED, UNSUSPECTED};
use crate::dice::Dice;

const FULL_STUDY_DAYS: f64 = 182.0;
const FATAL: u8 = 5;

pub struct Event {
    pub term: &'static Term,
    pub reported: &'static str,
    pub start: Date,
    /// `None` if it was still going on when the subject left.
    pub end: Option<Date>,
    pub grade: u8,
    pub hospitalized: bool,
    pub causality: &'static str,
    pub action: Action,
    pub treated: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    /// The subject was not being dosed.
    NotApplicable,
    None,
    Reduced,
    Interrupted,
    Withdrawn,
}

impl Event {
    pub fn is_fatal(&self) -> bool {
        self.grade == FATAL
    }
}

/// In order of onset.
pub fn events(dice: &mut Dice, course: Course, treatment: &Treatment) -> Vec<Event> {
    let last = final_event(dice, course, treatment);
    // Some subjects report far more than others, and a shorter stay leaves less time for anything to happen.
    let proneness = *dice.weighted(&[(0.25, 3), (1.0, 5), (2.2, 2)]);
    let stay = f64::from(treatment.exit - treatment.first_dose) / FULL_STUDY_DAYS;
    let mut events: Vec<Event> = Vec::new();
    for term in &TERMS {
        let (placebo, full_dose) = term.percent;
        let chance = (placebo + (full_dose - placebo) * treatment.arm.effect) * proneness * stay;
        if !dice.percent(chance) || last.as_ref().is_some_and(|last| overlaps(last.term, term)) {
            continue;
        }
        let mut start = onset(dice, term, treatment);
        while let Some(date) = start {
            let event = event(dice, term, date, treatment);
            let recurs = !term.serious && term.findings.is_empty() && dice.percent(16.0);
            let again = event.end.filter(|_| recurs).map(|end| end + dice.between(5..=50));
            start = again.filter(|date| *date < treatment.exit);
            events.push(event);
        }
    }
    events.sort_by_key(|event| event.start);
    adjust_dose(dice, &mut events, treatment);
    events.extend(last);
    events.sort_by_key(|event| event.start);
    events
}

/// Whether two terms would tell the same story, or set the same test result.
fn overlaps(a: &Term, b: &Term) -> bool {
    a.name == b.name || a.findings.iter().any(|(code, _)| b.findings.iter().any(|(other, _)| code == other))
}

fn onset(dice: &mut Dice, term: &Term, treatment: &Treatment) -> Option<Date> {
    let days = treatment.exit - treatment.first_dose;
    if !term.findings.is_empty() {
        let visits = &treatment.visits[1..];
        (!visits.is_empty()).then(|| dice.pick(visits).date)
    } else if term.is_dose_related() && dice.percent(60.0) {
        Some(treatment.first_dose + dice.between(0..=days.min(28)))
    } else if !term.serious && dice.percent(7.0) {
        Some(treatment.first_dose + dice.between(1 - SCREENING_DAYS..=-1))
    } else {
        Some(treatment.first_dose + dice.between(0..=days - 1))
    }
}

fn event(dice: &mut Dice, term: &'static Term, start: Date, treatment: &Treatment) -> Event {
    let grade = *dice.weighted(if term.serious { &[(3, 3), (4, 1)] } else { &[(1, 60), (2, 33), (3, 7)] });
    let lingers = term.serious || !term.findings.is_empty() || dice.percent(25.0);
    let end = start + dice.between(if lingers { 7..=45 } else { 0..=8 });
    let causality = match term.is_dose_related() {
        _ if start < treatment.first_dose => UNRELATED,
        true => dice.weighted(&SUSPECTED),
        false => dice.weighted(&UNSUSPECTED),
    };
    let is_dosed = (treatment.first_dose..=treatment.last_dose).contains(&start);
    Event {
        term,
        reported: term.also_reported_as.filter(|_| dice.percent(30.0)).unwrap_or(term.name),
        start,
        end: (end <= treatment.exit && dice.percent(95.0)).then_some(end),
        grade,
        hospitalized: term.serious || (grade == 3 && dice.percent(20.0)),
        causality,
        action: if is_dosed { Action::None } else { Action::NotApplicable },
        treated: term.remedy.is_some() && dice.percent(if grade == 1 { 25.0 } else { 75.0 }),
    }
}

/// The event that ends a subject's treatment, where their course has one.
fn final_event(dice: &mut Dice, course: Course, treatment: &Treatment) -> Option<Event> {
    let among = |dice: &mut Dice, fits: fn(&Term) -> bool| {
        let odds = |term: &'static Term| (term, (term.percent.1 * 10.0) as u32);
        *dice.weighted(&TERMS.iter().filter(|term| fits(term)).map(odds).collect::<Vec<_>>())
    };
    let (term, days_before, grade) = match course {
        Course::Dies => (among(dice, |term| term.dangerous), 0, FATAL),
        Course::LiverInjury => (&LIVER_INJURY, 0, 3),
        Course::StopsForEvent => {
            let term = among(dice, |term| term.is_dose_related() && !term.serious && term.findings.is_empty());
            (term, dice.between(0..=6), *dice.weighted(&[(2, 3), (3, 2)]))
        }
        _ => return None,
    };
    let usual = event(dice, term, treatment.last_dose + -days_before, treatment);
    let (end, causality) = match course {
        Course::Dies => (Some(treatment.exit), UNRELATED),
        Course::LiverInjury => (None, *dice.weighted(&BLAMED)),
        _ => (Some(treatment.last_dose + dice.between(1..=10)), *dice.weighted(&BLAMED)),
    };
    Some(Event { grade, end, causality, hospitalized: term.serious, action: Action::Withdrawn, ..usual })
}

/// At most one event a subject pauses or lowers the dose.
fn adjust_dose(dice: &mut Dice, events: &mut [Event], treatment: &Treatment) {
    let leaves_time = |event: &Event| event.action == Action::None && treatment.last_dose - event.start > 10;
    for event in events.iter_mut().filter(|event| leaves_time(event)) {
        let is_troublesome = event.grade >= 2 && event.term.is_dose_related();
        if event.hospitalized || (is_troublesome && dice.percent(30.0)) {
            event.action = if event.hospitalized || dice.percent(55.0) { Action::Interrupted } else { Action::Reduced };
            return;
        }
    }
}
