//! Correlations, and the scatter plot behind them.

use sage_api::numbers::p_phrase;
use sage_api::{Figure, GridCell, Measure, Plot, Row, ScatterPoint};
use sage_catalog::Catalog;
use sage_plan::english::{Words, capitalised};
use sage_plan::sql::{VALUE, covariate_column};
use sage_statistics::{pearson, spearman};

use super::model::Fitted;
use super::{Analysed, Method, Work, sample};
use crate::figures::{Series, titled};
use crate::rows::{number, rows_by, text};
use crate::sentence::Said;
use crate::tables::{Cells, Lines};
use crate::{Computed, plain};

const MOST_POINTS: usize = 5_000;
const MOST_PANELS: usize = 6;

pub struct Correlation {
    pub is_of_ranks: bool,
}

impl Correlation {
    fn name(&self) -> &'static str {
        if self.is_of_ranks { "Spearman's correlation" } else { "Pearson's correlation" }
    }
}

fn partner<'a>(result: Computed<'a>) -> Option<&'a str> {
    Some(&result.binding.plan.statistics.as_ref()?.covariates().first()?.label)
}

impl Method for Correlation {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        analysed.add(&[Measure::Correlation, Measure::CiLow, Measure::CiHigh, Measure::PValue]);
        analysed.describe(format!(
            "{} is of the subjects with both values, with the t test and a <level> interval by Fisher's z.",
            self.name()
        ));
        analysed.warn_of_repeats();
        for place in 0..analysed.rows.len() {
            let (own, correlate) = (Fitted::among(work, &[place]), if self.is_of_ranks { spearman } else { pearson });
            let found = correlate(&own.numbers(VALUE), &own.numbers(&covariate_column(0)), work.level);
            analysed.set_difference(
                place,
                Measure::Correlation,
                found.filter(|_| sample(&analysed.rows[place]).is_some()),
                1.0,
            );
        }
        analysed.drawn = Vec::from(if work.every_value.len() <= MOST_POINTS { work.every_value } else { &[] });
    }

    fn findings(&self, said: &Said) -> Option<String> {
        let each = said.each(|row| {
            let details = [said.interval(row, Measure::Correlation), Measure::PValue.of(row).map(p_phrase)];
            let details = details.into_iter().flatten().collect::<Vec<_>>().join(", ");
            Measure::Correlation
                .of(row)
                .map(|_| format!("**{}** ({details})", said.result.write(row, Measure::Correlation)))
        })?;
        Some(format!("{} with {}: {each}.", self.name(), plain(partner(said.result)?)))
    }

    fn lines(&self, lines: &mut Lines) {
        lines.cells("Subjects with both values", |result, row| {
            GridCell::new(result.write(row, Measure::N), result.opens(row))
        });
        lines.estimate(&format!("{} ({})", self.name(), lines.result.interval_name()), Measure::Correlation);
        lines.measure("p", Measure::PValue);
    }

    fn cells(&self, _: Computed) -> Option<Cells> {
        None
    }

    fn figures(&self, result: Computed, catalog: &Catalog) -> Vec<Figure> {
        let up = capitalised(&Words::new(catalog).measured(result.reading));
        let across = capitalised(partner(result).unwrap_or_default());
        let panel = |(stratum, rows): (Vec<_>, Vec<&Row>)| {
            let mut series = Series::of(result, catalog);
            let point = |row: &Row| {
                let (across, up) = (number(row, &covariate_column(0))?, number(row, VALUE)?);
                Some(ScatterPoint { series: series.place_of(result, row), subject: text(row, "subject")?, across, up })
            };
            let plot = Plot::Scatter {
                across: across.clone(),
                up: up.clone(),
                points: rows.into_iter().filter_map(point).collect(),
            };
            Figure {
                title: titled("Each subject's two values".to_owned(), &stratum),
                series: series.0,
                plot,
                notes: Vec::new(),
            }
        };
        rows_by(&result.analysed.drawn, &result.across_and_down().1).into_iter().take(MOST_PANELS).map(panel).collect()
    }
}
