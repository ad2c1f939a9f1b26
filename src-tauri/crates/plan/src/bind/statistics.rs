//! Which test a question gets, what it is compared with, and who can be in it.

use sage_catalog::{Kind, Role, Structure};

use super::groups::require;
use super::{Alternative, Binder, Bound, Unbound, arms, canonical, is_control};
use crate::algebra::{Condition, Covariate, Group, Inference, Key, Output, Plan, Purpose, Statistics, Value};
use crate::english::Words;
use crate::{Analysis, Field, Grouping, Measure, Method, Op, Reading, Statistic, Target, Unit};

/// The arm that the others are compared with unless the question names one: placebo before any other control.
pub fn control_arm(catalog: &sage_catalog::Catalog) -> Option<String> {
    usual_control(&arms(catalog)).cloned()
}

fn usual_control(labels: &[String]) -> Option<&String> {
    // "Drug + placebo" is a control only where no arm is placebo alone.
    let rank = |label: &&String| (!label.to_lowercase().contains("placebo"), label.len());
    labels.iter().filter(|label| is_control(label)).min_by_key(rank)
}

fn incoherent<T>(reason: impl Into<String>) -> Bound<T> {
    Err(Unbound::Incoherent(reason.into()))
}

/// Arms if the result has them, else the last of its groups of subjects.
fn compared_group(plan: &Plan) -> Option<&Group> {
    let splitting = || plan.groups.iter().filter(|group| group.splits_denominator);
    splitting().find(|group| group.purpose == Purpose::Arm).or_else(|| splitting().next_back())
}

impl Binder<'_> {
    pub(super) fn statistics(&mut self, plan: &mut Plan) -> Bound<Option<Statistics>> {
        let is_survival = matches!(plan.output, Output::Survival { .. });
        let unasked = is_survival.then(|| Analysis { method: Method::Interval, ..Analysis::default() });
        let Some(analysis) = self.reading.analysis.clone().or(unasked) else { return Ok(None) };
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
            self.caution(
                "The intervals and tests are of the mean. SAGE has none for a median or an extreme.".to_owned(),
            );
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

    fn labels(&self, group: &Group) -> Vec<String> {
        match &group.key {
            Key::Cases(cases) => cases.iter().map(|(label, _)| label.clone()).collect(),
            Key::Value(_) if group.purpose == Purpose::Arm => arms(self.catalog),
            Key::Value(Value::Subject(name)) => {
                self.subjects.column(name).into_iter().flat_map(|column| column.texts()).map(str::to_owned).collect()
            }
            Key::Value(_) => Vec::new(),
        }
    }

    fn control(&mut self, group: &Group, analysis: &Analysis) -> Bound<Option<String>> {
        let labels = self.labels(group);
        let named = analysis.control.as_ref().filter(|named| labels.contains(named));
        let usual = usual_control(&labels).filter(|_| group.purpose == Purpose::Arm);
        // "A versus B" is a comparison with B.
        let fallback = if matches!(group.key, Key::Cases(_)) { labels.last() } else { labels.first() };
        let Some(control) = named.or(usual).or(fallback.filter(|_| analysis.method != Method::Interval)) else {
            return if analysis.method.compares() { incoherent("Those groups cannot be compared.") } else { Ok(None) };
        };
        if named.is_none() {
            if usual.is_none()
                && group.purpose == Purpose::Arm
                && matches!(group.key, Key::Value(_))
                && labels.len() > 1
            {
                self.caution(format!(
                    "No arm is named like a control, so the others are compared with {control}. Check that, and change it if need be."
                ));
            }
            self.assume(format!("The question names no control, so the comparison is with {control}."));
        }
        Ok(Some(control.clone()))
    }

    /// The groups that could take the control's place.
    pub(super) fn other_controls(&self, plan: &Plan) -> Vec<String> {
        let Some(control) = plan.statistics.as_ref().and_then(|statistics| statistics.control.as_ref()) else {
            return Vec::new();
        };
        let labels = compared_group(plan).map(|group| self.labels(group)).unwrap_or_default();
        labels.into_iter().filter(|label| label != control).collect()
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

    /// True of an event with no start day too.
    pub(super) fn since_day_one(&mut self) -> Bound<Condition> {
        let onset = self.role_number(self.focus_source()?, Role::StartDay)?;
        Ok(Condition::Compare(onset, Op::Less, Value::Number(1.0)).negated())
    }

    fn exposure_adjusted(&mut self, plan: &mut Plan) -> Bound<Inference> {
        let source = match self.focus_source() {
            Ok(source) if source.dataset.structure() == Structure::Occurrence => source,
            _ => return incoherent("Exposure-adjusted incidence needs events that have a start day."),
        };
        let exposure = self.role_number(self.subject_source(), Role::TreatmentDays)?;
        let onset = self.role_number(source, Role::StartDay)?;
        plan.cohort.push(Condition::Compare(exposure.clone(), Op::Greater, Value::Number(0.0)));
        plan.cohort = canonical(std::mem::take(&mut plan.cohort));
        require(plan, self.since_day_one()?);
        self.assume("Subjects with no treatment duration, and events that began before day 1, are left out.");
        let counts_events = self.reading.measure == Measure::Count(Unit::Records);
        let (this, that, unit) = if counts_events {
            ("Every event", "Each subject's first event", Unit::Subjects)
        } else {
            ("Each subject's first event", "Every event", Unit::Records)
        };
        let other = Reading { measure: Measure::Count(unit), ..self.reading.clone() };
        self.assume_or(format!("{this} is counted."), Some(Alternative::new(this, that, other)));
        Ok(Inference::Incidence { exposure, until: (!counts_events).then_some(onset) })
    }
}
