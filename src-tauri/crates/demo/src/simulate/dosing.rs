//! The tablets that a subject took.

use super::{Action, Date, Event, Treatment};
use crate::content::design::TABLETS_A_DAY;

const LONGEST_PAUSE_DAYS: i32 = 7;

/// A run of days on one dose. Days with no dose are in no run.
pub struct Dosing {
    pub start: Date,
    pub end: Date,
    pub daily_mg: i32,
    pub reduced: bool,
}

/// A new run starts at each change of dose, and the day after each visit, when new tablets are handed out.
pub fn periods(treatment: &Treatment, events: &[Event]) -> Vec<Dosing> {
    let mut periods: Vec<Dosing> = Vec::new();
    for date in (treatment.first_dose.0..=treatment.last_dose.0).map(Date) {
        let tablets = events.iter().map(|event| tablets_allowed(event, date)).fold(TABLETS_A_DAY, i32::min);
        if tablets == 0 {
            continue;
        }
        let reduced = tablets < TABLETS_A_DAY;
        let is_new_supply = treatment.visits[1..].iter().any(|visit| visit.date + 1 == date);
        match periods.last_mut() {
            Some(period) if period.end + 1 == date && period.reduced == reduced && !is_new_supply => period.end = date,
            _ => {
                let daily_mg = treatment.arm.daily_mg * tablets / TABLETS_A_DAY;
                periods.push(Dosing { start: date, end: date, daily_mg, reduced });
            }
        }
    }
    periods
}

fn tablets_allowed(event: &Event, date: Date) -> i32 {
    let pause = event.end.map_or(LONGEST_PAUSE_DAYS, |end| (end - event.start).clamp(1, LONGEST_PAUSE_DAYS));
    match event.action {
        Action::Interrupted if (1..=pause).contains(&(date - event.start)) => 0,
        Action::Reduced if date > event.start => 1,
        _ => TABLETS_A_DAY,
    }
}
