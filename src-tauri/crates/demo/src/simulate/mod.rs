//! Each subject's course through the study.

mod dosing;
mod events;
mod follow_up;
mod history;
mod measurements;
mod timeline;

use std::collections::BTreeMap;
use std::ops::{Add, Sub};

pub use dosing::Dosing;
pub use events::{Action, Event};
pub use follow_up::followed_up;
pub use history::{Diagnosis, Medication};
pub use measurements::Series;
pub use timeline::{Treatment, Visit};

use crate::content::design::{
    ARMS, Arm, COURSES, Course, FIRST_SCREENING, SCREEN_FAILURES, SCREENING_DAYS, SITES, STUDY_ID, Site,
};
use crate::content::parameters::{EFFICACY, LABS, VITALS};
use crate::dice::{Dice, round};

/// Days since 1 January 1960, as SAS counts them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date(pub i32);

impl Add<i32> for Date {
    type Output = Self;

    fn add(self, days: i32) -> Self {
        Self(self.0 + days)
    }
}

impl Sub for Date {
    type Output = i32;

    fn sub(self, earlier: Self) -> i32 {
        self.0 - earlier.0
    }
}

pub struct Person {
    pub age: i32,
    pub female: bool,
    pub race: &'static str,
    pub hispanic: bool,
    pub height: f64,
    pub weight: f64,
}

pub struct Subject {
    pub id: String,
    pub number: String,
    pub site: &'static Site,
    pub person: Person,
    pub course: Course,
    pub consented: Date,
    /// `None` for a screen failure.
    pub planned: Option<&'static Arm>,
    /// `None` for a subject who was never dosed.
    pub treatment: Option<Treatment>,
    pub history: Vec<Diagnosis>,
    pub events: Vec<Event>,
    pub medications: Vec<Medication>,
    pub dosing: Vec<Dosing>,
    pub labs: Vec<Series>,
    pub vitals: Vec<Series>,
    pub efficacy: Vec<Series>,
}

impl Subject {
    pub fn randomized(&self) -> Option<Date> {
        self.planned.map(|_| self.consented + SCREENING_DAYS)
    }

    /// The first dose is on day 1, and the day before it is -1.
    pub fn study_day(&self, date: Date) -> Option<i32> {
        let days = date - self.treatment.as_ref()?.first_dose;
        Some(if days < 0 { days } else { days + 1 })
    }

    pub fn fatal_event(&self) -> Option<&Event> {
        self.events.iter().find(|event| event.is_fatal())
    }
}

/// Every screened subject, in order of identifier.
pub fn subjects(seed: u64) -> Vec<Subject> {
    let dice = &mut Dice::new(seed);
    let mut places = vec![(Course::FailsScreening, None); SCREEN_FAILURES];
    for (course, counts) in COURSES {
        for (arm, count) in counts.into_iter().enumerate() {
            places.extend(std::iter::repeat_n((course, Some(arm)), count));
        }
    }
    dice.shuffle(&mut places);

    let mut screened_at = BTreeMap::new();
    let mut consented = FIRST_SCREENING;
    let mut subjects = Vec::new();
    for (course, arm) in places {
        let site = dice.weighted(&SITES);
        let screened = screened_at.entry(site.id).and_modify(|count| *count += 1).or_insert(1);
        let number = format!("{}-{screened:03}", site.id);
        consented = consented + dice.between(0..=2);
        let mut subject = Subject {
            id: format!("{STUDY_ID}-{number}"),
            number,
            site,
            person: person(dice, site),
            course,
            consented,
            planned: arm.map(|arm| &ARMS[arm]),
            treatment: None,
            history: Vec::new(),
            events: Vec::new(),
            medications: Vec::new(),
            dosing: Vec::new(),
            labs: Vec::new(),
            vitals: Vec::new(),
            efficacy: Vec::new(),
        };
        if let Some(arm) = arm {
            take_part(dice, &mut subject, arm);
        }
        subjects.push(subject);
    }
    subjects.sort_by(|a, b| a.id.cmp(&b.id));
    subjects
}

fn person(dice: &mut Dice, site: &Site) -> Person {
    let female = dice.percent(47.0);
    let race = *dice.weighted(site.races);
    let (shorter, usual_bmi) = if race == "ASIAN" { (5.0, 26.5) } else { (0.0, 31.5) };
    let height = round(dice.normal(if female { 163.0 } else { 176.0 } - shorter, 6.5), 0);
    let bmi = dice.normal(usual_bmi, 4.0).max(19.5);
    Person {
        age: (dice.normal(59.0, 10.0) as i32).min(84),
        female,
        race,
        hispanic: dice.percent(site.percent_hispanic),
        height,
        weight: round(bmi * height * height / 10_000.0, 1),
    }
}

fn take_part(dice: &mut Dice, subject: &mut Subject, planned: usize) {
    subject.history = history::diagnoses(dice, subject.consented);
    if subject.course != Course::NeverDosed {
        let actual = if subject.course == Course::WrongKit { (planned + 1) % ARMS.len() } else { planned };
        let treatment = timeline::treatment(dice, subject.course, &ARMS[actual], subject.consented + SCREENING_DAYS);
        subject.events = events::events(dice, subject.course, &treatment);
        subject.dosing = dosing::periods(&treatment, &subject.events);
        let mut measure =
            |parameters| measurements::series(dice, parameters, &subject.person, &treatment, &subject.events);
        subject.labs = measure(&LABS[..]);
        subject.vitals = measure(&VITALS);
        subject.efficacy = measure(&EFFICACY);
        subject.treatment = Some(treatment);
    }
    subject.medications = history::medications(dice, subject);
}
