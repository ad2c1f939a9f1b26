//! Hazard ratios, beside the curves that they compare.

use sage_api::{Figure, Measure};
use sage_catalog::Catalog;
use sage_plan::Variant;
use sage_plan::sql::VALUE;
use sage_statistics::{Followed, Ties, cox};

use super::kaplan_meier::{Curves, log_ranks};
use super::model::{self, Fitted, is_event};
use super::{Analysed, Effect, Method, Work};
use crate::tables::{Cells, Lines};
use crate::{Computed, figures};

pub struct Cox<'a>(pub Curves<'a>);

impl Method for Cox<'_> {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        let (covariates, has) = (work.statistics.covariates(), |variant| work.statistics.variants.contains(&variant));
        let (ties, name) = if has(Variant::Efron) { (Ties::Efron, "Efron") } else { (Ties::Breslow, "Breslow") };
        self.0.estimate(analysed, work);
        analysed.add(&[Measure::HazardRatio, Measure::CiLow, Measure::CiHigh, Measure::PValue]);
        analysed.describe(format!(
            "Hazard ratios are from one Cox model of all the groups, on {}{}, with {name}'s method for ties and Wald <level> \
             intervals. It takes the hazards to be proportional.",
            model::terms(covariates),
            model::stratified(work)
        ));
        analysed.model = Some(model::formula(work, "Surv(value, is_event)", "", ""));
        for (stratum, fitted) in work.strata.iter().filter_map(|own| Some((own, Fitted::of(work, own)?))) {
            let each = fitted.rows.iter().zip(fitted.numbers(VALUE)).zip(fitted.strata(work));
            let followed =
                Vec::from_iter(each.map(|((row, time), stratum)| Followed { time, is_event: is_event(row), stratum }));
            let fit = cox(&followed, fitted.terms(&fitted.covariates(covariates)), ties, work.level);
            analysed.set_ratios(work, stratum, Measure::HazardRatio, fit);
        }
        if has(Variant::LogRank) {
            log_ranks(analysed, work);
        } else {
            analysed.describe("P-values are from the model's Wald test.");
        }
    }

    fn effect(&self) -> Option<Effect> {
        Some(Effect::ratio(Measure::HazardRatio, "Hazard ratio"))
    }

    fn lines(&self, lines: &mut Lines) {
        self.0.lines(lines);
    }

    fn cells(&self, _: Computed) -> Option<Cells> {
        Some(Cells::new("Events/subjects", |result, row| {
            let mut events = result.opens(row).filter(|_| Measure::Events.count(row) > 0);
            if let Some(sage_api::Opens::Subjects(own)) = &mut events {
                own.insert(crate::NUMBER.to_owned(), serde_json::json!(sage_api::DrillPart::Events));
            }
            sage_api::GridCell {
                denominator_opens: result.opens(row),
                ..sage_api::GridCell::new(figures::compared(row), events)
            }
        }))
    }

    fn figures(&self, result: Computed, catalog: &Catalog) -> Vec<Figure> {
        if result.across_and_down().1.is_empty() {
            figures::curves(result, catalog)
        } else {
            Vec::from_iter(figures::forest(result, catalog, figures::compared))
        }
    }
}
