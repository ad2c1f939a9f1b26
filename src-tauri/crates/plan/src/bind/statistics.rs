//! Which test or model a question gets.

use super::control::compared_group;
use super::{Binder, Bound, Unbound};
use crate::algebra::{Group, Inference, Output, Plan, Statistics};
use crate::{Analysis, Field, Grouping, Measure, Method, Rank, Statistic, Tally, Target, Variant};

fn incoherent<T>(reason: impl Into<String>) -> Bound<T> {
    Err(Unbound::Incoherent(reason.into()))
}

/// A test that cannot take the strata or covariates that are named gives way to its kin that can.
fn method_for(analysis: &Analysis, output: &Output) -> Method {
    let (is_adjusted, is_stratified) = (!analysis.covariates.is_empty(), !analysis.strata.is_empty());
    match (analysis.method, output) {
        (Method::OddsRatio, _) if is_adjusted => Method::Logistic,
        (Method::Compare | Method::Welch, Output::Summary { .. }) if is_stratified => Method::Ancova,
        (Method::ChiSquare, _) if is_stratified => Method::MantelHaenszel,
        (method, _) => method,
    }
}

impl Binder<'_> {
    /// The analysis that is asked for, or that the result cannot do without.
    fn analysis(&self, plan: &Plan) -> Bound<Option<Analysis>> {
        let is_survival = matches!(plan.output, Output::Survival { .. });
        let ranked =
            self.reading.top.iter().filter_map(|top| if let Rank::Tally(tally) = top.by { Some(tally) } else { None });
        let limited_by = ranked.chain(plan.having.map(|having| having.tally)).find(|tally| tally.is_statistic());
        let has_differences = Method::RiskDifference.suits(&self.reading.measure)
            && self
                .reading
                .method()
                .is_none_or(|own| matches!(own, Method::Compare | Method::RiskDifference | Method::ChiSquare));
        if limited_by.is_some_and(|tally| is_survival || tally == Tally::RiskDifference && !has_differences) {
            return incoherent("SAGE cannot keep groups by that statistic of that kind of result.");
        }
        let unasked = is_survival.then(|| Analysis::of(Method::Interval)).or(limited_by.map(|_| Analysis::default()));
        Ok(self.reading.analysis.clone().or(unasked))
    }

    fn check(&self, analysis: &Analysis, method: Method, is_compared: bool) -> Bound<()> {
        let title = method.title();
        let stray = analysis
            .variants
            .iter()
            .find(|variant| !variant.suits(method) || !analysis.strata.is_empty() && **variant == Variant::Fisher);
        incoherent(match () {
            () if !method.suits(&self.reading.measure) => format!("SAGE has no {title} for that kind of result."),
            () if method.correlates() && analysis.covariates.len() != 1 => "A correlation is of two things.".to_owned(),
            () if !method.adjusts() && !method.correlates() && !analysis.covariates.is_empty() => {
                format!("SAGE cannot adjust a {title} for covariates. Ask for it stratified, or for a model.")
            }
            () if !method.compares() && !analysis.strata.is_empty() => format!("A {title} has no strata."),
            () if let Some(stray) = stray => format!("SAGE has no {} for that {title}.", stray.title()),
            () if analysis.level.is_some_and(|level| !(50.0..100.0).contains(&level)) => {
                "An interval's level must be at least 50% and under 100%.".to_owned()
            }
            () if method.compares() && !is_compared => format!("A {title} needs groups to compare."),
            () if self.reading.counts_everyone() => format!("The question does not say what the {title} is of."),
            () => return Ok(()),
        })
    }

    pub(super) fn statistics(&mut self, plan: &mut Plan) -> Bound<Option<Statistics>> {
        let Some(analysis) = self.analysis(plan)? else { return Ok(None) };
        let (method, compared) = (method_for(&analysis, &plan.output), compared_group(plan).cloned());
        self.check(&analysis, method, compared.is_some())?;
        // A model with no strata of its own takes them as factors.
        let factors = if method.is_model() && method != Method::HazardRatio { &analysis.strata[..] } else { &[] };
        let targets = [self.with_baseline(method, &analysis.covariates), factors.to_vec()].concat();
        let mut adjusted_for = self.terms(plan, &targets, false)?;
        let strata = self.terms(plan, &analysis.strata[factors.len()..], true)?;
        let inference = match method {
            Method::Ancova => Inference::Ancova(std::mem::take(&mut adjusted_for)),
            Method::Mmrm => self.repeated_measures(&analysis, targets)?,
            _ => self.inference(plan, &analysis, method, compared.as_ref())?,
        };
        let is_of_means =
            matches!(inference, Inference::Interval | Inference::Welch | Inference::Ancova(_) | Inference::Mmrm { .. });
        if is_of_means
            && matches!(&self.reading.measure, Measure::Summary { statistics, .. } if !statistics.is_empty() && !statistics.contains(&Statistic::Mean))
        {
            self.caution("The intervals and tests are of the mean. For medians, ask for a Wilcoxon test.");
        }
        let compared = compared.filter(|_| {
            method.compares() || matches!(inference, Inference::KaplanMeier(_) | Inference::Incidence { .. })
        });
        // With one stratum, the CMH test is the chi-square test but for a factor of (n - 1) / n.
        let is_by_chi_square =
            method == Method::MantelHaenszel && strata.is_empty() && inference == Inference::OddsRatio;
        let has_control = method != Method::FollowUp
            && !matches!(
                inference,
                Inference::ChiSquare { categories: Some(_) }
                    | Inference::MantelHaenszel { categories: Some(_) }
                    | Inference::Trend(_)
            );
        let control =
            compared.as_ref().filter(|_| has_control).map(|group| self.control(group, &analysis)).transpose()?;
        Ok(Some(Statistics {
            subgroup: compared
                .as_ref()
                .filter(|_| method.sizes_an_effect())
                .and_then(|compared| self.subgroup(plan, compared)),
            inference,
            compared: compared.map(|group| group.name),
            control: control.flatten(),
            adjusted_for,
            strata,
            level: analysis.level.filter(|level| *level != 95.0),
            variants: analysis.variants.iter().copied().chain(is_by_chi_square.then_some(Variant::ChiSquare)).collect(),
            showing: analysis.showing,
        }))
    }

    fn inference(
        &mut self,
        plan: &mut Plan,
        analysis: &Analysis,
        method: Method,
        compared: Option<&Group>,
    ) -> Bound<Inference> {
        let mut times = || analysis.times.iter().map(|time| self.on_the_curve(*time)).collect::<Bound<_>>();
        let is_stratified = !analysis.strata.is_empty();
        Ok(match (method, &plan.output) {
            (Method::HazardRatio, _) => Inference::Cox(times()?),
            (_, Output::Survival { .. }) => Inference::KaplanMeier(times()?),
            (Method::Interval | Method::Compare | Method::Welch, Output::Summary { others, .. })
                if others.contains(&Statistic::GeometricMean) =>
            {
                Inference::Geometric
            }
            (Method::Interval, _) => Inference::Interval,
            (Method::ExposureAdjusted, _) => self.exposure_adjusted(plan)?,
            (Method::Pearson | Method::Spearman, _) => {
                Inference::Correlation { is_of_ranks: method == Method::Spearman }
            }
            (Method::Wilcoxon, _) => Inference::Wilcoxon,
            (Method::MantelHaenszel, Output::Summary { .. }) => Inference::MantelHaenszel { categories: None },
            (_, Output::Summary { .. }) => Inference::Welch,
            (Method::Compare | Method::ChiSquare | Method::MantelHaenszel, _)
                if let categories @ Some(_) = self.categories(plan) =>
            {
                if is_stratified || method == Method::MantelHaenszel {
                    Inference::MantelHaenszel { categories }
                } else {
                    Inference::ChiSquare { categories }
                }
            }
            (Method::ChiSquare, _) => Inference::ChiSquare { categories: None },
            (Method::RiskRatio, _) => Inference::RiskRatio,
            (Method::OddsRatio | Method::MantelHaenszel, _) => Inference::OddsRatio,
            (Method::Logistic, _) => Inference::Logistic,
            (Method::Trend, _) if let Some(group) = compared => Inference::Trend(self.dose_scores(group)?),
            _ => Inference::RiskDifference,
        })
    }

    /// The group that puts each subject in one category, if that is all that the result counts.
    fn categories(&self, plan: &Plan) -> Option<String> {
        let shared: Vec<_> = self.reading.groups.iter().filter(|group| !group.splits_subjects()).collect();
        let is_whole =
            plan.conditions.is_empty() && plan.records.is_none() && plan.top.is_none() && plan.having.is_none();
        let is_one_field =
            matches!(shared[..], [Grouping::Across(Target::Subject(field))] if !matches!(field, Field::ExitReason(_)));
        plan.groups
            .iter()
            .find(|group| is_whole && is_one_field && !group.splits_denominator)
            .map(|group| group.name.clone())
    }
}
