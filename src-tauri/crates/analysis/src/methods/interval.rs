//! Each row's own percent or mean, with its interval.

use sage_api::{GridCell, Measure};
use sage_plan::algebra::Output;
use sage_statistics::{mean_interval, proportion_interval};

use super::{Analysed, Method, Work, proportion, sample};
use crate::Computed;
use crate::sentence::Said;
use crate::tables::{Cells, Lines, with_unit};

pub struct OwnInterval;

fn bounded(result: Computed) -> Measure {
    if matches!(result.binding.plan.output, Output::Summary { .. }) { Measure::Mean } else { Measure::Percent }
}

impl Method for OwnInterval {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        let is_of_means = matches!(work.plan.output, Output::Summary { .. });
        analysed.add(&[Measure::CiLow, Measure::CiHigh]);
        analysed.describe(if is_of_means {
            "Each mean has a <level> interval from the t distribution."
        } else {
            "Each percent has an exact (Clopper-Pearson) <level> interval."
        });
        analysed.warn_of_repeats();
        for place in 0..analysed.rows.len() {
            let row = &analysed.rows[place];
            if is_of_means {
                analysed.set_interval(place, sample(row).and_then(|own| mean_interval(own, work.level)), 1.0);
            } else {
                analysed.set_interval(place, proportion_interval(proportion(row), work.level), 100.0);
            }
        }
    }

    fn must_compare(&self) -> bool {
        false
    }

    fn findings(&self, said: &Said) -> Option<String> {
        Some(said.each(|row| Some(format!("**{}**", said.interval(row, bounded(said.result))?)))? + ".")
    }

    fn lines(&self, lines: &mut Lines) {
        let (result, name) = (lines.result, lines.result.interval_name());
        if bounded(result) == Measure::Mean {
            lines.estimate(&with_unit(&format!("Mean ({name})"), result), Measure::Mean);
            lines.usual();
        } else {
            lines.usual();
            lines.estimate(&format!("Percent ({name})"), Measure::Percent);
        }
    }

    fn cells(&self, result: Computed) -> Option<Cells> {
        let name = result.interval_name();
        Some(match bounded(result) {
            Measure::Mean => Cells::new(format!("Mean ({name}) [n]"), |result, row| {
                let text = format!("{} [{}]", result.with_interval(row, Measure::Mean), Measure::N.count(row));
                GridCell::new(text, result.opens(row))
            }),
            _ => Cells::new(format!("Subjects/N, percent ({name})"), |result, row| {
                let (hits, of) = (Measure::Subjects.count(row), Measure::Denominator.count(row));
                GridCell::new(
                    format!("{hits}/{of}, {}", result.with_interval(row, Measure::Percent)),
                    result.opens(row),
                )
            }),
        })
    }
}
