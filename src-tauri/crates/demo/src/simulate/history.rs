//! A subject's earlier conditions, and the medicines taken for those and for adverse events.

use super::{Date, Subject};
use crate::content::history::{CONDITIONS, Condition, Drug};
use crate::dice::Dice;

pub struct Diagnosis {
    pub condition: &'static Condition,
    pub date: Date,
}

pub struct Medication {
    pub drug: &'static Drug,
    pub indication: &'static str,
    pub start: Date,
    pub end: Option<Date>,
}

pub fn diagnoses(dice: &mut Dice, consented: Date) -> Vec<Diagnosis> {
    let mut diagnoses = Vec::new();
    for condition in &CONDITIONS {
        if dice.percent(condition.percent) {
            diagnoses.push(Diagnosis { condition, date: consented + -dice.between(200..=4400) });
        }
    }
    diagnoses
}

/// In order of their start.
pub fn medications(dice: &mut Dice, subject: &Subject) -> Vec<Medication> {
    let mut medications = Vec::new();
    for Diagnosis { condition, date } in &subject.history {
        if !condition.remedies.is_empty() && dice.percent(86.0) {
            let (drug, start) = (dice.pick(condition.remedies), *date + dice.between(0..=100));
            medications.push(Medication { drug, indication: condition.name, start, end: None });
        }
    }
    for event in subject.events.iter().filter(|event| event.treated) {
        let indication = event.term.name;
        medications.extend(event.term.remedy.map(|drug| Medication {
            drug,
            indication,
            start: event.start,
            end: event.end,
        }));
    }
    medications.sort_by_key(|medication| medication.start);
    medications
}
