//! Events per unit of time at risk.

use crate::distributions::gamma_quantile;
use crate::{Difference, Interval, Level, exact};

/// `events` in a total `time` at risk. It is undefined unless the time is positive.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rate {
    pub events: u64,
    pub time: f64,
}

impl Rate {
    fn events_and_time(self) -> Option<(f64, f64)> {
        (self.time.is_finite() && self.time > 0.0).then_some((self.events as f64, self.time))
    }

    /// The rate and its Poisson score interval.
    fn with_score_limits(self, level: Level) -> Option<(f64, Interval)> {
        let z = level.z;
        let (events, time) = self.events_and_time()?;
        let centre = events + z * z / 2.0;
        let margin = z * (events + z * z / 4.0).sqrt();
        Some((events / time, Interval::finite((centre - margin) / time, (centre + margin) / time)?))
    }
}

/// The exact Poisson (Garwood) interval, per unit of time.
pub fn rate_interval(rate: Rate, level: Level) -> Option<Interval> {
    let (events, time) = rate.events_and_time()?;
    let low = if events == 0.0 { 0.0 } else { gamma_quantile(events, level.tail())? };
    Interval::finite(low / time, gamma_quantile(events + 1.0, 1.0 - level.tail())? / time)
}

/// The difference per unit of time, with the MOVER interval from each rate's score limits, and the p-value of the
/// exact binomial test of how the events are split, given their total.
///
/// With no events on either side the p-value is 1, as for a risk difference; scipy rejects that case.
pub fn rate_difference(group: Rate, control: Rate, level: Level) -> Option<Difference> {
    let (group_limits, control_limits) = (group.with_score_limits(level)?, control.with_score_limits(level)?);
    let p_value = exact::binomial(group.events, control.events, group.time / control.time);
    Difference::by_mover(group_limits, control_limits, p_value)
}
