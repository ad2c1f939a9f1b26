//! Subjects or events per 100 subject-years.

use sage_api::{Figure, GridCell, Measure, Row};
use sage_catalog::Catalog;
use sage_statistics::{Rate, rate_difference, rate_interval};

use super::{Analysed, Effect, Method, Work};
use crate::rows::count;
use crate::sentence::Said;
use crate::tables::{Cells, Lines, subjects};
use crate::{Computed, figures};

#[derive(Clone, Copy)]
pub struct Incidence {
    pub counts_subjects: bool,
}

impl Incidence {
    fn counted(self, row: &Row, records: &str) -> u64 {
        if self.counts_subjects { Measure::Subjects.count(row) } else { count(row, records) }
    }
}

impl Method for Incidence {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        let rate = |row: &Row| Rate {
            events: self.counted(row, &work.plan.records_name),
            time: Measure::SubjectYears.of(row).unwrap_or(0.0),
        };
        analysed.add(&[Measure::RateCiLow, Measure::RateCiHigh]);
        analysed.describe(if self.counts_subjects {
            "Incidence is subjects with an event per 100 subject-years at risk, with an exact Poisson <level> interval. A \
             subject is at risk from first dose until their first such event, or else for as long as events are counted."
        } else {
            "The rate is events per 100 subject-years in which events are counted, with an exact Poisson <level> interval. \
             That takes a subject's events as independent, so it is too narrow where they cluster."
        });
        for place in 0..analysed.rows.len() {
            let interval = rate_interval(rate(&analysed.rows[place]), work.level);
            analysed.set(place, Measure::RateCiLow, interval.map(|own| 100.0 * own.low));
            analysed.set(place, Measure::RateCiHigh, interval.map(|own| 100.0 * own.high));
        }
        if work.pairs().next().is_some() {
            analysed.add(&[Measure::Estimate, Measure::CiLow, Measure::CiHigh, Measure::PValue]);
            analysed.describe(
                "Rate differences have a MOVER <level> interval, and the p-value of the exact conditional test.",
            );
        }
        for (place, control) in work.pairs() {
            let difference = rate_difference(rate(&analysed.rows[place]), rate(&analysed.rows[control]), work.level);
            analysed.set_difference(place, Measure::Estimate, difference, 100.0);
        }
    }

    fn effect(&self) -> Option<Effect> {
        Some(Effect {
            measure: Measure::Estimate,
            like: Measure::RiskDifference,
            title: "Rate difference",
            lead: "Rate difference",
            unit: Some("per 100 subject-years"),
        })
    }

    fn must_compare(&self) -> bool {
        false
    }

    fn findings(&self, said: &Said) -> Option<String> {
        let rates = said.each(|row| {
            Some(format!("**{}** ({})", said.result.write(row, Measure::Rate), said.interval(row, Measure::Rate)?))
        })?;
        Some(if self.counts_subjects {
            format!("Subjects with an event per 100 subject-years at risk: {rates}.")
        } else {
            format!("Events per 100 subject-years: {rates}.")
        })
    }

    fn lines(&self, lines: &mut Lines) {
        let (result, records) = (lines.result, &lines.result.binding.plan.records_name);
        let (counted, years) = if self.counts_subjects { ("Subjects", "at risk") } else { ("Events", "of treatment") };
        lines.cells("Subjects with an event, n (%)", subjects);
        lines.text("Events", |row| count(row, records).to_string());
        lines.measure(&format!("Subject-years {years}"), Measure::SubjectYears);
        lines.estimate(&format!("{counted} per 100 subject-years ({})", result.interval_name()), Measure::Rate);
    }

    fn cells(&self, _: Computed) -> Option<Cells> {
        let own = *self;
        Some(Cells::new("Count/subject-years (rate per 100 subject-years)", move |result, row| {
            let [years, rate] = [Measure::SubjectYears, Measure::Rate].map(|measure| result.write(row, measure));
            let counted = own.counted(row, &result.binding.plan.records_name);
            GridCell::new(format!("{counted}/{years} ({rate})"), result.opens(row))
        }))
    }

    fn figures(&self, result: Computed, catalog: &Catalog) -> Vec<Figure> {
        Vec::from_iter(figures::forest(result, catalog, |row| result.write(row, Measure::Rate)))
    }

    fn table_leads(&self, _: Computed) -> bool {
        true
    }
}
