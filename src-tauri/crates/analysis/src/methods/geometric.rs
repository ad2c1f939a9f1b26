//! Geometric means with their intervals, and their ratios.

use sage_api::Measure;
use sage_plan::sql::VALUE;
use sage_statistics::{Interval, Sample, mean_interval, welch};

use super::model::Fitted;
use super::{Analysed, Effect, Method, Work, sample};
use crate::sentence::Said;
use crate::tables::{Cells, Lines, with_unit};
use crate::{Computed, figures};

pub struct Geometric;

fn of_logs(analysed: &Analysed, work: &Work, place: usize) -> Option<Sample> {
    let (n, mean) = (sample(&analysed.rows[place])?.n, Measure::GeometricMean.of(&analysed.rows[place])?.ln());
    let squares: f64 =
        Fitted::among(work, &[place]).numbers(VALUE).iter().map(|value| (value.ln() - mean).powi(2)).sum();
    Some(Sample { n, mean, sd: Some((squares / (n as f64 - 1.0)).sqrt()) })
}

impl Method for Geometric {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        analysed.warn_of_repeats();
        if work.statistics.compared.is_none() {
            analysed.add(&[Measure::CiLow, Measure::CiHigh]);
            analysed.describe("Each geometric mean has a <level> interval from the t distribution of the logs.");
            for place in 0..analysed.rows.len() {
                let interval = of_logs(analysed, work, place).and_then(|own| mean_interval(own, work.level));
                analysed.set_interval(
                    place,
                    interval.map(|own| Interval { low: own.low.exp(), high: own.high.exp() }),
                    1.0,
                );
            }
            return;
        }
        analysed.add(&[Measure::Ratio, Measure::CiLow, Measure::CiHigh, Measure::PValue]);
        analysed.describe(
            "Ratios of geometric means, their <level> intervals and p-values are by Welch's t test of the logs.",
        );
        for (place, control) in work.pairs() {
            let logs = of_logs(analysed, work, place).zip(of_logs(analysed, work, control));
            analysed.set_ratio(place, Measure::Ratio, logs.and_then(|(own, other)| welch(own, other, work.level)));
        }
    }

    fn effect(&self) -> Option<Effect> {
        Some(Effect::ratio(Measure::Ratio, "Ratio of geometric means"))
    }

    fn must_compare(&self) -> bool {
        false
    }

    fn findings(&self, said: &Said) -> Option<String> {
        let own = || {
            said.each(|row| Some(format!("**{}**", said.interval(row, Measure::GeometricMean)?))).map(|own| own + ".")
        };
        if said.result.control().is_some() { said.effects() } else { own() }
    }

    fn lines(&self, lines: &mut Lines) {
        if lines.result.control().is_none() {
            lines.estimate(&format!("Geometric mean ({})", lines.result.interval_name()), Measure::GeometricMean);
        }
        lines.usual();
    }

    fn cells(&self, result: Computed) -> Option<Cells> {
        Some(Cells::new(with_unit("Geometric mean [n]", result), |result, row| {
            let own = if result.control().is_some() { Computed::write } else { Computed::with_interval };
            sage_api::GridCell::new(
                format!("{} [{}]", own(&result, row, Measure::GeometricMean), figures::compared(row)),
                result.opens(row),
            )
        }))
    }

    fn figures(&self, _: Computed, _: &sage_catalog::Catalog) -> Vec<sage_api::Figure> {
        Vec::new()
    }
}
