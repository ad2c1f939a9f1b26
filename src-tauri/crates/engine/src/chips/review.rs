//! The chips of statistics and standard outputs.

use sage_api::ChipKind;
use sage_plan::english::{capitalised, listed};
use sage_plan::{Analysis, Binding, Field, Grouping, Measure, Method, Reading, Standard, Target, Variant, bind};

use super::{Editor, Part, SUBJECT_GROUPS};
use sage_catalog::Role;

#[rustfmt::skip]
const METHODS: [Method; 15] = [
    Method::RiskDifference, Method::RiskRatio, Method::OddsRatio, Method::ChiSquare, Method::Trend, Method::Welch,
    Method::Ancova, Method::Mmrm, Method::Wilcoxon, Method::ExposureAdjusted, Method::HazardRatio, Method::FollowUp,
    Method::Pearson, Method::Spearman, Method::Interval,
];
const LEVELS: [f64; 4] = [90.0, 95.0, 97.5, 99.0];

fn analysis(reading: &mut Reading) -> &mut Analysis {
    reading.analysis.get_or_insert_default()
}

impl Editor<'_> {
    /// A standard output offers only the edits that leave it one.
    pub(super) fn fit_to_standard(&self, standard: Standard, parts: &mut Vec<Part>) {
        parts[0] = Part { kind: ChipKind::Measure, text: capitalised(standard.title()), edits: Vec::new() };
        for part in parts.iter_mut() {
            part.edits.retain(|(_, reading)| reading.standard == Some(standard));
        }
        for (place, own) in self.reading.measures.iter().enumerate() {
            let removal = self.with("Remove", |reading| drop(reading.measures.remove(place)));
            let edits = Vec::from_iter((self.reading.measures.len() > 1).then_some(removal));
            parts.insert(place + 1, Part { kind: ChipKind::Measure, text: self.words.title(own), edits });
        }
        parts.truncate(if standard == Standard::Profile { 1 } else { parts.len() });
        // The sentence already gives an output's own criteria, which cannot be changed.
        parts.retain(|part| !part.edits.is_empty() || part.kind != ChipKind::Add && !part.text.starts_with("Who "));
    }

    /// The method, the control and the covariates; or, where there is no method, an offer of one.
    pub(super) fn statistics(&self, binding: &Binding) -> Vec<Part> {
        if let Some(standard) = self.reading.standard {
            let (_, compared) =
                self.with("", |reading| reading.analysis = Some(self.reading.analysis.clone().unwrap_or_default()));
            let has_arms = self.reading.groups.contains(&Grouping::By(Field::Arm)) || self.reading.analysis.is_some();
            let binding = bind(&compared, self.catalog).ok().filter(|_| standard.compares() && has_arms);
            return binding.and_then(|binding| self.control(&binding)).into_iter().collect();
        }
        let is_survival = matches!(self.reading.measure, Measure::Survival { .. });
        let method = match self
            .reading
            .analysis
            .as_ref()
            .filter(|own| !is_survival || !matches!(own.method, Method::Interval | Method::Compare | Method::LogRank))
        {
            Some(own) => {
                let edits =
                    [self.with("Remove", |reading| reading.analysis = None)].into_iter().chain(self.other_methods());
                Some(Part { kind: ChipKind::Measure, text: capitalised(own.method.title()), edits: edits.collect() })
            }
            None => Some(Part { kind: ChipKind::Add, text: "Add a statistic".to_owned(), edits: self.other_methods() }),
        };
        let method = method.filter(|part| !part.edits.is_empty());
        method.into_iter().chain(self.control(binding)).chain(self.covariates()).chain(self.options(binding)).collect()
    }

    fn other_methods(&self) -> Vec<(String, Reading)> {
        let own = self.reading.analysis.as_ref().map(|own| own.method);
        let records = self.dataset().map(|dataset| dataset.structure());
        let applies = |method: &Method| match method {
            Method::ExposureAdjusted => records == Some(sage_catalog::Structure::Occurrence),
            Method::Mmrm => {
                records == Some(sage_catalog::Structure::Findings)
                    && self.dataset().is_some_and(|own| own.visits.len() > 2)
            }
            Method::Trend => sage_plan::arms(self.catalog).len() > 2,
            Method::Interval => !matches!(self.reading.measure, Measure::Survival { .. }),
            _ => !method.correlates() || own.is_some_and(Method::correlates),
        };
        let others = METHODS
            .into_iter()
            .filter(|method| Some(*method) != own && method.suits(&self.reading.measure))
            .filter(applies);
        let edit = |method: Method| {
            self.with(method.title(), |reading| {
                if method.compares() && !reading.groups.iter().any(Grouping::splits_subjects) {
                    reading.groups.push(Grouping::By(Field::Arm));
                }
                reading.analysis = Some(analysis(reading).clone().by(method));
            })
        };
        let is_one_arm =
            self.reading.facts().any(|fact| matches!(fact, sage_plan::Fact::Test(test) if test.field == Field::Arm))
                && self.reading.groups.is_empty();
        let has_outcome = self.reading.records.is_some()
            || !self.reading.conditions.is_empty()
            || self.reading.measure != Measure::default()
            || !self.reading.groups.iter().all(Grouping::splits_subjects);
        let edits = others.filter(|method| has_outcome && !(method.compares() && is_one_arm)).map(edit);
        edits
            .filter(|(_, own)| {
                !matches!(own.method(), Some(Method::Trend | Method::Mmrm)) || bind(own, self.catalog).is_ok()
            })
            .collect()
    }

    fn control(&self, binding: &Binding) -> Option<Part> {
        let control = binding.plan.statistics.as_ref()?.control.as_ref()?;
        let edit = |other: &String| {
            self.with(format!("Against {other}"), |reading| analysis(reading).control = Some(other.clone()))
        };
        let edits: Vec<_> = binding.other_controls.iter().take(super::MOST_VALUES).map(edit).collect();
        (!edits.is_empty()).then(|| Part { kind: ChipKind::Grouping, text: format!("Against {control}"), edits })
    }

    fn factors(&self) -> impl Iterator<Item = Field> {
        let has = |role: &Role| self.catalog.subject_table().is_some_and(|table| table.role(*role).is_some());
        SUBJECT_GROUPS.into_iter().filter(has).map(Field::Role).chain(sage_plan::stratification_factors(self.catalog))
    }

    /// The strata, the subgroups, the level of the intervals, and each variant of the method.
    fn options(&self, binding: &Binding) -> Option<Part> {
        let (own, level) = (self.reading.analysis.as_ref()?, binding.plan.statistics.as_ref()?.level.unwrap_or(95.0));
        let to = |text: String, edit: &dyn Fn(&mut Analysis)| self.with(text, |reading| edit(analysis(reading)));
        let mut edits =
            Vec::from_iter((!own.strata.is_empty()).then(|| to("Unstratified".to_owned(), &|own| own.strata.clear())));
        for variant in Variant::ALL
            .into_iter()
            .filter(|variant| variant.suits(own.method) && (own.strata.is_empty() || *variant != Variant::Fisher))
        {
            let is_used = own.variants.contains(&variant);
            edits.push(to(format!("{} {}", if is_used { "Without" } else { "With" }, variant.title()), &|own| {
                own.variants.retain(|other| !other.rivals(variant));
                own.variants.extend((!is_used).then_some(variant));
            }));
        }
        edits.extend(
            LEVELS
                .into_iter()
                .filter(|other| *other != level)
                .map(|other| to(format!("{other}% intervals"), &|own| own.level = Some(other))),
        );
        if own.method.sizes_an_effect()
            && self.reading.groups.iter().filter(|group| group.splits_subjects()).count() == 1
        {
            edits.extend(
                Grouping::usual_subgroups(self.catalog)
                    .map(|own| self.with("In subgroups", |reading| reading.groups.insert(0, own))),
            );
        }
        let can_stratify =
            own.method.sizes_an_effect() && !own.variants.contains(&Variant::Fisher) || own.method == Method::LogRank;
        for target in self.factors().map(Target::Subject).filter(|target| can_stratify && !own.strata.contains(target))
        {
            edits.push(to(format!("Stratified by {}", self.words.target(self.reading, &target)), &|own| {
                own.strata.push(target.clone())
            }));
        }
        let strata: Vec<_> = own.strata.iter().map(|target| self.words.target(self.reading, target)).collect();
        let stratified = (!strata.is_empty()).then(|| format!("stratified by {}", listed(&strata, "and")));
        let said = [format!("{level}% intervals")]
            .into_iter()
            .chain(own.variants.iter().map(|own| own.title().to_owned()))
            .chain(stratified);
        Some(Part { kind: ChipKind::Default, text: said.collect::<Vec<_>>().join(", "), edits })
    }

    fn covariates(&self) -> Option<Part> {
        let own = self.reading.analysis.as_ref().filter(|own| own.method.adjusts())?;
        // An MMRM's baseline is not for the reviewer to take out.
        let baseline = self
            .reading
            .records
            .as_ref()
            .filter(|_| own.method == Method::Ancova)
            .map(|_| Target::Record(Field::Role(Role::Baseline)));
        let used = if own.covariates.is_empty() { Vec::from_iter(baseline.clone()) } else { own.covariates.clone() };
        let name = |target: &Target| self.words.target(self.reading, target);
        let to = |text: String, covariates: Vec<Target>| {
            self.with(text, |reading| analysis(reading).covariates = covariates)
        };
        let without = |target: &Target| {
            to(format!("Without {}", name(target)), used.iter().filter(|other| *other != target).cloned().collect())
        };
        let has = |role: &Role| self.catalog.subject_table().is_some_and(|table| table.role(*role).is_some());
        let others =
            [Role::Age].into_iter().chain(SUBJECT_GROUPS).filter(has).map(|role| Target::Subject(Field::Role(role)));
        let added = baseline.into_iter().chain(others).filter(|target| !used.contains(target));
        let added = added.map(|target| to(format!("With {}", name(&target)), [used.clone(), vec![target]].concat()));
        let edits =
            used.iter().filter(|_| used.len() > 1 || own.method != Method::Ancova).map(without).chain(added).collect();
        let always = (own.method == Method::Mmrm)
            .then(|| "baseline".to_owned())
            .filter(|_| used.iter().all(|own| matches!(own, Target::Subject(_))));
        let names: Vec<_> = always.into_iter().chain(used.iter().map(name)).collect();
        let text = if names.is_empty() {
            "No covariates".to_owned()
        } else {
            format!("Adjusting for {}", listed(&names, "and"))
        };
        Some(Part { kind: ChipKind::Condition, text, edits })
    }
}
