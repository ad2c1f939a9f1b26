//! Which method a question names, and the terms and options that go with it.

use sage_catalog::Role;
use sage_plan::{
    Analysis, Check, Detail, Fact, Field, Grouping, Logic, Measure, Method, Pick, Quality, Reading, RecordSet, Tally,
    Target, Test, Variant,
};

use super::Resolver;
use crate::chart::need;
use crate::logic::{describes_subjects, is_of_arms, quality, tested_field};
use crate::phrase::{Amount, Covariate, Junction, Name, Records, Split};
use crate::sense::Word;

/// Where a question names several, the first of these is the one that it needs.
#[rustfmt::skip]
const PRECEDENCE: [Method; 19] = [
    Method::FollowUp, Method::Spearman, Method::Pearson, Method::Mmrm, Method::HazardRatio, Method::Logistic, Method::OddsRatio,
    Method::RiskRatio, Method::Trend, Method::Wilcoxon, Method::Ancova, Method::ExposureAdjusted, Method::MantelHaenszel,
    Method::ChiSquare, Method::Welch, Method::LogRank, Method::RiskDifference, Method::Compare, Method::Interval,
];
const BASELINE: Target = Target::Record(Field::Role(Role::Baseline));

/// Whether an answer by the first method gives what the second asks for too.
fn gives(method: Method, other: Method, says_fisher: bool) -> bool {
    use Method::*;
    match (method, other) {
        (_, Compare | Interval)
        | (Mmrm, Ancova | Welch)
        | (Spearman, Pearson)
        | (Logistic, OddsRatio)
        | (HazardRatio, LogRank) => true,
        (OddsRatio | RiskRatio | RiskDifference, MantelHaenszel | ChiSquare) | (MantelHaenszel | Trend, ChiSquare) => {
            true
        }
        (OddsRatio | RiskRatio, RiskDifference) => says_fisher,
        (
            Ancova | ExposureAdjusted | ChiSquare | Welch | LogRank,
            Ancova | ExposureAdjusted | ChiSquare | Welch | LogRank | RiskDifference,
        ) => true,
        _ => method == other,
    }
}

impl Resolver<'_> {
    /// The method that the question asks for, by its name or by what goes with it. The outer `None` is for methods
    /// that cannot be had together.
    pub(super) fn method(&mut self) -> Option<Option<Method>> {
        let slots = &self.slots;
        let typed = |short: &str| self.question.tokens.iter().any(|token| token.typed.trim_end_matches('s') == short);
        let is_spelled = |own: &Method| match own {
            Method::OddsRatio => self.types(&["odd"]) || typed("OR") && self.question.text.contains(char::is_lowercase),
            Method::FollowUp => {
                self.types(&["revers", "invers"])
                    || !slots.statistics.is_empty()
                    || self.types(&["long", "durat", "length"])
            }
            _ => true,
        };
        let names_a_shift = self.named_kinds().any(|kind| kind.says(|one| *one == crate::phrase::Trait::Shift));
        need(slots.methods.iter().all(is_spelled) && !(names_a_shift && slots.methods.contains(&Method::Wilcoxon)))?;
        let has_options = slots.covariates.is_some()
            || slots.strata.is_some()
            || !slots.variants.is_empty()
            || slots.has(&[Word::Stratified, Word::Subgroups]);
        let is_between_arms = slots.against.as_ref().is_some_and(|own| own.arms().is_some())
            || self.types(&["between"]) && slots.fields.iter().any(|own| own.is_arm())
            || slots.clauses.iter().any(|own| own.said.junction().is_some() && own.said.field() == Some(&Field::Arm))
            || self.says_versus && slots.splits.iter().any(|own| matches!(own, Split::Field(field) if field.is_arm()));
        let implied = [
            (slots.has(&[Word::EventRate]), Method::ExposureAdjusted),
            (
                slots.has(&[Word::Forest])
                    && slots.methods.iter().all(|own| matches!(own, Method::Compare | Method::Interval)),
                Method::RiskDifference,
            ),
            (self.asks_which_are_commoner(), Method::RiskDifference),
            (slots.having.is_some_and(|own| own.tally == Tally::RiskDifference), Method::RiskDifference),
            (slots.having.is_some_and(|own| own.tally == Tally::PValue), Method::Compare),
            (self.types(&["differenc"]) && is_between_arms && !slots.counts_records, Method::Compare),
        ];
        let is_stratified_difference = slots.methods.contains(&Method::RiskDifference) && !self.says_test;
        let is_named =
            |own: &Method| slots.methods.contains(own) && !(*own == Method::MantelHaenszel && is_stratified_difference);
        let method = PRECEDENCE.into_iter().find(|own| is_named(own) || implied.contains(&(true, *own)));
        need(method.is_none_or(|own| slots.methods.iter().all(|other| gives(own, *other, self.says_test))))?;
        // With nothing to test, "stratified by sex" is a breakdown.
        let goes_on = self.previous.and_then(Reading::method).is_some_and(Method::compares);
        let adds_options = has_options
            && (goes_on || slots.has(&[Word::Subgroups]) || slots.covariates.is_some() || !slots.variants.is_empty());
        let sets_against =
            slots.against.is_some() || slots.clauses.iter().any(|own| own.said.junction() == Some(Junction::Versus));
        let compares =
            method == Some(Method::Interval) && (self.is_comparing || sets_against || !slots.variants.is_empty());
        let method = if compares { Some(Method::Compare) } else { method.or(adds_options.then_some(Method::Compare)) };
        need(
            !self.splits_by_strata
                || !method.map_or(goes_on && slots.askers.is_empty() && slots.clauses.is_empty(), Method::compares),
        )?;
        // One common ratio "across regions" has them as its strata, and so has a stratified test "by region".
        let is_common = self.slots.methods.contains(&Method::MantelHaenszel)
            || method.is_some() && self.types(&["common"]) && self.types(&["ratio"]);
        let is_stratified = method == Some(Method::LogRank) && self.slots.has(&[Word::Stratified]);
        if self.slots.strata.is_none() && (is_common && self.types(&["across"]) || is_stratified) {
            let is_factor =
                |own: &mut Split| matches!(own, Split::Field(field) if field.place.is_subject() && !field.is_arm());
            let factors = self.slots.splits.extract_if(.., is_factor);
            let factors = factors.filter_map(|own| {
                if let Split::Field(field) = own { Some(Covariate::Subject(field.place.field)) } else { None }
            });
            self.slots.strata = Some(Vec::from_iter(factors)).filter(|own| !own.is_empty());
        }
        // To break an effect down is to give it in subgroups.
        if method.is_some_and(|own| own.sizes_an_effect() && own != Method::MantelHaenszel)
            && !self.slots.splits.is_empty()
        {
            self.slots.take(&[Word::Distribution]);
        }
        Some(method)
    }

    /// The method that a general request comes to, given its options and what it is of.
    pub(super) fn refined(
        &self,
        method: Method,
        earlier: &Analysis,
        reading: &Reading,
        draws_forest: bool,
    ) -> Option<Method> {
        let slots = &self.slots;
        let is_general = method == Method::Compare
            || draws_forest && !slots.methods.contains(&Method::RiskDifference) && method == Method::RiskDifference;
        let wants_size =
            draws_forest || slots.covariates.is_some() || slots.has(&[Word::Subgroups]) || !slots.variants.is_empty();
        Some(match reading.measure {
            // "And the log-rank test?" goes beside the hazard ratio.
            _ if method == Method::LogRank && earlier.method == Method::HazardRatio => earlier.method,
            _ if !is_general || !wants_size => return None,
            _ if earlier.method.sizes_an_effect() && earlier.method.suits(&reading.measure) => earlier.method,
            Measure::Survival { .. } => Method::HazardRatio,
            Measure::Summary { .. } => Method::Ancova,
            // No model here gives an adjusted difference in risk, and a ratio must not stand in for it.
            _ if slots.covariates.is_some() && self.types(&["risk"]) => return None,
            _ if slots.covariates.is_some() => Method::OddsRatio,
            _ => Method::RiskDifference,
        })
    }

    /// Who subjects are is no part of the outcome that is compared, and subgroups that make up a whole are its levels.
    pub(super) fn settle_subgroups(&self, reading: &mut Reading, method: Method) {
        if reading.records.is_some() || !reading.conditions.iter().all(describes_subjects) {
            reading.cohort.extend(reading.conditions.extract_if(.., |own| describes_subjects(own)));
        }
        let has_arms = reading.groups.iter().any(is_of_arms);
        for group in
            reading.groups.iter_mut().filter(|group| has_arms && method.sizes_an_effect() && !is_of_arms(group))
        {
            let Grouping::Cohorts(cohorts) = group else { continue };
            let Some(field) = cohorts.first().and_then(tested_field) else { continue };
            let column = self
                .catalog
                .subject_table()
                .and_then(|table| Some((crate::lexicon::column_of(table, field)?, table.rows)));
            let is_whole = column.is_some_and(|(own, rows)| own.distinct == cohorts.len() as u64 && own.filled == rows);
            let age_groups = self.catalog.subject_table().and_then(|table| table.role(Role::AgeGroup));
            let is_a_group = |own: &sage_plan::Criterion| match (own, age_groups) {
                (
                    Logic::Is(Fact::Test(Test { field: Field::Role(Role::Age), check: Check::Compare(op, age) })),
                    Some(groups),
                ) => {
                    let bands = Amount { op: Some(*op), number: *age, ..Amount::default() }.bands(groups.texts());
                    groups.distinct == cohorts.len() as u64 && bands.is_some_and(|own| own.len() == 1)
                }
                _ => false,
            };
            if cohorts.iter().all(is_a_group) {
                *group = Grouping::By(Field::Role(Role::AgeGroup));
            } else if is_whole && cohorts.iter().all(|own| tested_field(own) == Some(field)) {
                *group = Grouping::By(field.clone());
            }
        }
    }

    /// In a forest plot or an analysis of subgroups, factors are taken one at a time.
    pub(super) fn take_subgroups(&mut self, reading: &mut Reading, method: Method, draws_forest: bool) -> Option<()> {
        let is_asked = method.sizes_an_effect() && self.slots.take(&[Word::Subgroups]);
        let is_factor = |group: &Grouping| matches!(group, Grouping::By(_)) && !is_of_arms(group);
        let count = reading.groups.iter().filter(|group| is_factor(group)).count();
        let is_cued = is_asked || draws_forest || self.types(&["subgroup"]) || self.slots.has(&[Word::Separately]);
        if count > 1 && method.sizes_an_effect() && (is_cued || method != Method::RiskDifference) {
            let fields = reading.groups.extract_if(.., |group| is_factor(group));
            let fields =
                fields.filter_map(|group| if let Grouping::By(field) = group { Some(field) } else { None }).collect();
            reading.groups.insert(0, Grouping::Subgroups(fields));
        } else if (is_asked || draws_forest && method.is_model()) && reading.groups.iter().all(is_of_arms) {
            reading.groups.insert(0, Grouping::usual_subgroups(self.catalog)?);
        }
        Some(())
    }

    /// Whether a covariate is the subject table's own copy of the modelled test's baseline.
    fn is_baseline_of(&self, covariate: &Covariate, reading: &Reading) -> bool {
        let is_copy = || {
            let (Covariate::Subject(field), records) = (covariate, reading.records.as_ref()?) else { return None };
            let label = crate::lexicon::column_of(self.catalog.subject_table()?, field)?.title().to_lowercase();
            let test = self.catalog.dataset(&records.dataset)?.parameter(records.parameters().first()?)?;
            Some(label.contains(&crate::text::without_brackets(&test.name).to_lowercase()))
        };
        is_copy() == Some(true)
    }

    fn targets(&mut self, reading: &Reading, named: Vec<Covariate>) -> Option<Vec<Target>> {
        let of_test = |records: &Records| match records.one()?.name.clone()? {
            Name::Tests { dataset, codes, .. }
                if reading.records.as_ref().is_none_or(|own| own.parameters() != codes) =>
            {
                let records = RecordSet {
                    dataset,
                    filters: vec![Logic::Is(Detail::Parameters(codes)), quality(Quality::Baseline)],
                };
                Some(Target::Subject(Field::PerSubject {
                    pick: Pick::Highest,
                    field: Field::Role(Role::Value).into(),
                    records,
                }))
            }
            _ => None,
        };
        let mut targets = Vec::new();
        for covariate in named {
            match covariate {
                Covariate::Treatment => {}
                Covariate::Subject(field) => targets.push(Target::Subject(field)),
                Covariate::Baseline(records) => targets.push(records.as_ref().and_then(of_test).unwrap_or(BASELINE)),
                Covariate::Randomisation => match sage_plan::stratification_factors(self.catalog) {
                    none if none.is_empty() => {
                        return self
                            .lacks("This study marks no stratification factors. Name those that you mean.".to_owned());
                    }
                    factors => targets.extend(factors.into_iter().map(Target::Subject)),
                },
            }
        }
        Some(targets)
    }

    /// Terms that are named replace the last answer's, unless they are named as well as them.
    pub(super) fn options(&mut self, reading: &Reading, method: Method, earlier: Analysis) -> Option<Analysis> {
        let had_baseline =
            earlier.method == Method::Ancova && earlier.covariates.is_empty() && reading.records.is_some();
        let mut analysis = earlier.by(method);
        let is_bare = self.slots.take(&[Word::Stratified]) && self.slots.strata.is_none() && analysis.strata.is_empty();
        let (mut covariates, mut strata) = (self.slots.covariates.take(), self.slots.strata.take());
        // "A CMH test controlling for site" names its strata so.
        let only_stratifies =
            !method.adjusts() && !method.correlates() && !matches!(method, Method::Compare | Method::Welch);
        if let Some(named) = covariates.take_if(|_| {
            self.slots.methods.contains(&Method::MantelHaenszel) || only_stratifies && method == Method::LogRank
        }) {
            strata.get_or_insert_default().extend(named);
        }
        let is_unnamed = is_bare
            || self.slots.methods.contains(&Method::MantelHaenszel)
                && analysis.strata.is_empty()
                && !sage_plan::stratification_factors(self.catalog).is_empty();
        self.out.is_guess |= is_unnamed && strata.is_none();
        self.out.cost += if is_bare { crate::weights::PHRASE } else { 0 };
        let strata = strata.or(is_unnamed.then(|| vec![Covariate::Randomisation]));
        let is_added = (covariates.is_some() || strata.is_some()) && self.slots.take(&[Word::Including])
            || self.slots.has(&[Word::Also]);
        analysis.covariates.extend((had_baseline && is_added && covariates.is_some()).then_some(BASELINE));
        // An ANCOVA has baseline, unless its terms are given in full, with treatment among them.
        if let Some(named) = covariates.as_mut().filter(|named| {
            method == Method::Ancova
                && self.types(&["ancova", "covarianc"])
                && reading.records.as_ref().is_some_and(|own| !own.is(Quality::Baseline))
                && named.iter().all(|own| {
                    !matches!(own, Covariate::Treatment | Covariate::Baseline(_)) && !self.is_baseline_of(own, reading)
                })
        }) {
            named.insert(0, Covariate::Baseline(None));
        }
        for (named, kept) in [(covariates, &mut analysis.covariates), (strata, &mut analysis.strata)] {
            let Some(named) = named else { continue };
            kept.retain(|_| is_added);
            for target in self.targets(reading, named)? {
                kept.extend((!kept.contains(&target)).then_some(target));
            }
        }
        analysis.covariates = self.partner.take().map_or(analysis.covariates, |partner| vec![partner]);
        let tests = [
            (Method::LogRank, Variant::LogRank),
            (Method::ChiSquare, Variant::ChiSquare),
            (Method::RiskDifference, Variant::Fisher),
        ];
        let tests = tests
            .into_iter()
            .filter(|(own, variant)| *own != method && self.slots.methods.contains(own) && variant.suits(method));
        // A ratio's interval is Wald's anyway.
        let is_idle =
            |own: &Variant| *own == Variant::Wald && method.sizes_an_effect() && method != Method::RiskDifference;
        for variant in tests
            .map(|own| own.1)
            .collect::<Vec<_>>()
            .into_iter()
            .chain(self.slots.variants.drain(..))
            .filter(|own| !is_idle(own))
        {
            analysis.variants.retain(|other| !other.rivals(variant));
            analysis.variants.push(variant);
        }
        Some(Analysis {
            times: std::mem::take(&mut self.at_risk),
            showing: std::mem::take(&mut self.quantiles),
            level: self.slots.level.or(analysis.level.filter(|_| !self.types(&["95"]))),
            censoring: self.slots.censoring.take().or(analysis.censoring),
            ..analysis
        })
    }
}
