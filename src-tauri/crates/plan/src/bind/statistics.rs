//! Which test a question gets, and who can be in it.

use sage_catalog::{Kind, Role, Structure};

use super::control::compared_group;
use super::groups::require;
use super::{Binder, Bound, Unbound};
use crate::algebra::{Condition, Covariate, Inference, Output, Plan, Statistics};
use crate::english::Words;
use crate::{Analysis, Field, Grouping, Measure, Method, Rank, Statistic, Tally, Target};

fn incoherent<T>(reason: impl Into<String>) -> Bound<T> {
    Err(Unbound::Incoherent(reason.into()))
}

impl Binder<'_> {
    pub(super) fn statistics(&mut self, plan: &mut Plan) -> Bound<Option<Statistics>> {
        let is_survival = matches!(plan.output, Output::Survival { .. });
        let unasked = is_survival.then(|| Analysis { method: Method::Interval, ..Analysis::default() });
        let ranked =
            self.reading.top.iter().filter_map(|top| if let Rank::Tally(tally) = top.by { Some(tally) } else { None });
        let limited_by = ranked.chain(plan.having.map(|having| having.tally)).find(|tally| tally.is_statistic());
        if limited_by.is_some_and(|tally| {
            is_survival || tally == Tally::RiskDifference && !Method::RiskDifference.suits(&self.reading.measure)
        }) {
            return incoherent("SAGE cannot keep groups by that statistic of that kind of result.");
        }
        let Some(analysis) = self.reading.analysis.clone().or(unasked).or(limited_by.map(|_| Analysis::default()))
        else {
            return Ok(None);
        };
        let method = analysis.method;
        if !method.suits(&self.reading.measure) {
            return incoherent(format!("SAGE has no {} for that kind of result.", method.title()));
        }
        if method != Method::Ancova && !analysis.covariates.is_empty() {
            return incoherent("SAGE adjusts for covariates only in an ANCOVA of a mean.");
        }
        let compared = compared_group(plan).cloned();
        if method.compares() && compared.is_none() {
            return incoherent(format!("A {} needs groups to compare.", method.title()));
        }
        if self.reading.counts_everyone() {
            return incoherent(format!("The question does not say what the {} is of.", method.title()));
        }
        let inference = match (method, &plan.output) {
            _ if is_survival => Inference::KaplanMeier(self.times_at_risk(&analysis)?),
            (Method::Interval, _) => Inference::Interval,
            (Method::ExposureAdjusted, _) => self.exposure_adjusted(plan)?,
            (Method::Ancova, _) => Inference::Ancova(self.covariates(plan, &analysis.covariates)?),
            (_, Output::Summary { .. }) => Inference::Welch,
            (Method::Compare | Method::ChiSquare, _) if let Some(categories) = self.categories(plan) => {
                Inference::ChiSquare { categories: Some(categories) }
            }
            (Method::ChiSquare, _) => Inference::ChiSquare { categories: None },
            _ => Inference::RiskDifference,
        };
        if matches!(&self.reading.measure, Measure::Summary { statistics, .. } if !statistics.is_empty() && !statistics.contains(&Statistic::Mean))
        {
            self.caution("The intervals and tests are of the mean. SAGE has none for a median or an extreme.");
        }
        let has_no_control = matches!(inference, Inference::Interval | Inference::ChiSquare { categories: Some(_) });
        let compared = compared.filter(|_| inference != Inference::Interval);
        let control = match compared.as_ref().filter(|_| !has_no_control) {
            Some(group) => self.control(group, &analysis)?,
            None => None,
        };
        Ok(Some(Statistics { inference, compared: compared.map(|group| group.name), control }))
    }

    /// In the unit of the result's times.
    fn times_at_risk(&mut self, analysis: &Analysis) -> Bound<Vec<f64>> {
        let source = self.focus_source()?;
        let wanted = if let Measure::Survival { unit, .. } = self.reading.measure { unit } else { None };
        let in_unit = |(time, unit): &(f64, crate::TimeUnit)| {
            let own = wanted.map_or_else(|| self.time_unit(source, &Field::Role(Role::Value)), Ok)?;
            Ok(time * unit.days() / own.days())
        };
        analysis.times.iter().map(in_unit).collect()
    }

    /// The group that puts each subject in one category, if that is all that the result counts.
    fn categories(&self, plan: &Plan) -> Option<String> {
        let mut shared = self.reading.groups.iter().zip(&plan.groups).filter(|(_, group)| !group.splits_denominator);
        let is_whole = plan.conditions.is_empty() && plan.records.is_none() && plan.top.is_none();
        match (shared.next()?, shared.next()) {
            ((Grouping::Across(Target::Subject(field)), group), None)
                if is_whole && plan.having.is_none() && !matches!(field, Field::ExitReason(_)) =>
            {
                Some(group.name.clone())
            }
            _ => None,
        }
    }

    /// A subject with no value of a covariate cannot be in the model, and so is in none of its figures.
    fn covariates(&mut self, plan: &mut Plan, named: &[Target]) -> Bound<Vec<Covariate>> {
        let baseline = Target::Record(Field::Role(Role::Baseline));
        let has_baseline = self.focus_source().is_ok_and(|source| {
            source.dataset.structure() == Structure::Findings
                && source.records.is_some_and(|records| !records.is(crate::Quality::Baseline))
        });
        let targets = if named.is_empty() && has_baseline {
            self.assume("The question names no covariate, so the model adjusts for baseline.");
            vec![baseline]
        } else {
            named.to_vec()
        };
        let mut covariates = Vec::new();
        for target in &targets {
            let source = self.target_source(target)?;
            let located = self.locate(source, target.field())?;
            // A site's number is a name.
            let is_category = located.column.is_some_and(|column| {
                let label = column.title().to_lowercase();
                column.kind != Kind::Number || ["site", "group", "region"].iter().any(|word| label.contains(word))
            });
            require(plan, Condition::present(located.value.clone()));
            let label = Words::new(self.catalog).target(self.reading, target);
            covariates.push(Covariate { label, value: located.value, is_category });
        }
        self.assume("Subjects who lack the value or a covariate are left out of the model.");
        Ok(covariates)
    }
}
