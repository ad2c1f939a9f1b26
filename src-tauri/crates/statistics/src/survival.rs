//! The Kaplan-Meier curve.

use crate::{Interval, Level};

/// A product of fractions that is exactly one half, or one quarter, can round to either side of it.
const MARGIN: f64 = 1e-9;

/// The subjects whose follow-up ends at one time, with an event or without.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Exits {
    pub time: f64,
    pub events: u64,
    pub censored: u64,
}

/// The curve from one time of exit until the next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Step {
    pub time: f64,
    /// Includes those who leave at this time, so a subject censored on the day of an event was at risk of it.
    pub at_risk: u64,
    pub events: u64,
    pub censored: u64,
    /// The fraction still free of the event after this time.
    pub surviving: f64,
    /// Greenwood's variance on the log-log scale. That scale has no place for a fraction of 1 or 0, so there is no
    /// interval there; lifelines gives one of no width.
    pub interval: Option<Interval>,
}

/// The product-limit estimate, as steps in order of time.
#[derive(Debug, Clone, PartialEq)]
pub struct KaplanMeier {
    pub steps: Vec<Step>,
}

impl KaplanMeier {
    /// Takes exits in any order. Those at one time are added up; those with nobody in them or no finite time are
    /// left out.
    pub fn new(exits: &[Exits], level: Level) -> Self {
        let mut exits = exits.to_vec();
        exits.retain(|exit| exit.time.is_finite() && (exit.events > 0 || exit.censored > 0));
        exits.sort_by(|a, b| a.time.total_cmp(&b.time));

        let mut at_risk: u64 = exits.iter().map(|exit| exit.events + exit.censored).sum();
        let (mut surviving, mut greenwood) = (1.0, 0.0);
        let mut steps = Vec::new();
        for tied in exits.chunk_by(|a, b| a.time == b.time) {
            let events: u64 = tied.iter().map(|exit| exit.events).sum();
            let censored: u64 = tied.iter().map(|exit| exit.censored).sum();
            let spared = (at_risk - events) as f64;
            surviving *= spared / at_risk as f64;
            greenwood += events as f64 / (at_risk as f64 * spared);
            let interval = log_log_interval(surviving, greenwood, level);
            steps.push(Step { time: tied[0].time, at_risk, events, censored, surviving, interval });
            at_risk -= events + censored;
        }
        Self { steps }
    }

    /// The time by which this share has had the event.
    ///
    /// As in SAS, where the curve rests on exactly that level this is the middle of the stretch, and there is none if
    /// it ends there.
    pub fn quantile(&self, share: f64) -> Option<f64> {
        let below = self.steps.iter().find(|step| step.surviving < 1.0 - share - MARGIN)?;
        Some((self.first_at(share, |step| Some(step.surviving))? + below.time) / 2.0)
    }

    /// Brookmeyer and Crowley's limits: the first times at which the curve's lower and upper limits reach that level.
    ///
    /// A curve's drop to zero has no interval and so sets no limit, as in SAS. lifelines reports that time, although
    /// it may rest on one subject.
    pub fn quantile_interval(&self, share: f64) -> (Option<f64>, Option<f64>) {
        (self.first_at(share, |step| Some(step.interval?.low)), self.first_at(share, |step| Some(step.interval?.high)))
    }

    /// The subjects followed to at least this time.
    pub fn at_risk(&self, time: f64) -> u64 {
        self.steps.get(self.steps.partition_point(|step| step.time < time)).map_or(0, |step| step.at_risk)
    }

    /// The last step at or before this time. Before the first, everybody survives.
    pub fn at(&self, time: f64) -> Option<&Step> {
        self.steps[..self.steps.partition_point(|step| step.time <= time)].last()
    }

    fn first_at(&self, share: f64, height: impl Fn(&Step) -> Option<f64>) -> Option<f64> {
        self.steps
            .iter()
            .find(|step| height(step).is_some_and(|height| height <= 1.0 - share + MARGIN))
            .map(|step| step.time)
    }
}

fn log_log_interval(surviving: f64, greenwood: f64, level: Level) -> Option<Interval> {
    (surviving > 0.0 && surviving < 1.0).then(|| {
        let power = (level.z * greenwood.sqrt() / -surviving.ln()).exp();
        Interval { low: surviving.powf(power), high: surviving.powf(power.recip()) }
    })
}
