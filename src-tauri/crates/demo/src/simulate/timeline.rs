//! When a subject is dosed, seen and leaves.

use super::Date;
use crate::content::design::{Arm, Course, FOLLOW_UP_DAYS, LAST_WEEK, LOST, UNSCHEDULED, VISITS};
use crate::dice::Dice;

pub struct Treatment {
    pub arm: &'static Arm,
    pub first_dose: Date,
    pub last_dose: Date,
    /// The last day in the study, which for a subject who dies is the day of death.
    pub exit: Date,
    /// In date order, from the baseline visit on the day of the first dose.
    pub visits: Vec<Visit>,
}

#[derive(Clone, Copy)]
pub struct Visit {
    pub name: &'static str,
    pub number: i32,
    pub date: Date,
}

impl Visit {
    pub fn is_baseline(&self) -> bool {
        self.number == 0
    }

    pub fn is_scheduled(&self) -> bool {
        self.number != UNSCHEDULED.1
    }
}

pub fn treatment(dice: &mut Dice, course: Course, arm: &'static Arm, first_dose: Date) -> Treatment {
    let mut visits = Vec::from(VISITS.map(|(name, week)| {
        let slip = if week == 0 { 0 } else { dice.between(-3..=3) };
        Visit { name, number: week, date: first_dose + (7 * week + slip) }
    }));
    let last_dose = match course {
        Course::Completes | Course::WrongKit => visits[visits.len() - 1].date,
        Course::LiverInjury => dice.pick(&visits[2..4]).date,
        Course::StopsForEvent => first_dose + dice.between(8..=100),
        _ => first_dose + dice.between(15..=7 * LAST_WEEK - 20),
    };
    let exit = match course {
        Course::Dies => last_dose + dice.between(1..=9),
        Course::Leaves(LOST) => last_dose,
        _ => last_dose + FOLLOW_UP_DAYS,
    };
    visits.retain(|visit| {
        visit.is_baseline() || visit.date == last_dose || (visit.date < last_dose && dice.percent(97.0))
    });
    if matches!(course, Course::LiverInjury | Course::StopsForEvent) {
        visits.push(Visit { name: UNSCHEDULED.0, number: UNSCHEDULED.1, date: exit });
    }
    Treatment { arm, first_dose, last_dose, exit, visits }
}
