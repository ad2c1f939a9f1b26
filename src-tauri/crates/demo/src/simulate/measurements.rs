//! A subject's test results.

use super::{Event, Person, Treatment, Visit};
use crate::content::parameters::{Parameter, WEIGHT};
use crate::dice::{Dice, round};

/// The drug's effect builds up over this long.
const ONSET_DAYS: f64 = 100.0;

/// One parameter's results at each of a subject's visits, the baseline first.
pub struct Series {
    pub parameter: &'static Parameter,
    pub normal: Option<(f64, f64)>,
    pub results: Vec<(Visit, f64)>,
}

pub fn series(
    dice: &mut Dice,
    parameters: &'static [Parameter],
    person: &Person,
    treatment: &Treatment,
    events: &[Event],
) -> Vec<Series> {
    // Shared by the parameters, so that a subject who responds on one responds on the others.
    let responsiveness = dice.normal(0.0, 0.35);
    let one = |parameter: &'static Parameter| {
        let scale = if person.female { parameter.in_women } else { 1.0 };
        let rounded = |value| round(value, parameter.decimals);
        let is_weight = parameter.code == WEIGHT;
        let usual = if is_weight { person.weight } else { dice.normal(parameter.mean, parameter.spread.0) * scale };
        let (placebo, full_dose) = parameter.change;
        let change = placebo + (full_dose - placebo) * (treatment.arm.effect + responsiveness);
        let result = |visit: &Visit| {
            let progress = (f64::from(visit.date - treatment.first_dose) / ONSET_DAYS).min(1.0);
            let expected = usual + change * progress * (2.0 - progress);
            let noise = if is_weight && visit.is_baseline() { 0.0 } else { parameter.spread.1 };
            let ordinary = dice.normal(expected, noise).max(parameter.mean / 4.0);
            (*visit, rounded(during_event(dice, parameter, visit, events, ordinary).unwrap_or(ordinary)))
        };
        Series {
            parameter,
            normal: parameter.normal.map(|(low, high)| (rounded(low * scale), rounded(high * scale))),
            results: treatment.visits.iter().map(result).collect(),
        }
    };
    parameters.iter().map(one).collect()
}

/// An event that a test found peaks at that visit, and is part of the way back at later visits while it lasts.
fn during_event(dice: &mut Dice, parameter: &Parameter, visit: &Visit, events: &[Event], ordinary: f64) -> Option<f64> {
    let current = |event: &&Event| event.start <= visit.date && event.end.is_none_or(|end| visit.date < end);
    events.iter().filter(current).find_map(|event| {
        let (_, peak) = event.term.findings.iter().find(|(code, _)| *code == parameter.code)?;
        let peak = dice.normal(*peak, (peak - parameter.mean).abs() * 0.08);
        Some(if event.start == visit.date { peak } else { ordinary + (peak - ordinary) * 0.4 })
    })
}
