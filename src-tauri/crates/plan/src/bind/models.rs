//! What a model is fitted to: its covariates and strata, its visits, and the doses of its arms.

use sage_catalog::values::{folded, is_before_treatment, listed, mentions};
use sage_catalog::{Kind, Role, Structure};

use super::caveats::{Effect, Probe};
use super::control::is_control;
use super::groups::require;
use super::records::against_outer;
use super::{Binder, Bound, Unbound, bind, canonical, order};
use crate::algebra::{Condition, Covariate, Group, Inference, Output, Plan, Value};
use crate::english::Words;
use crate::{Analysis, Detail, Field, Grouping, Logic, Method, Op, Pick, Quality, Reading, Target};

const BASELINE: Target = Target::Record(Field::Role(Role::Baseline));
const BY_VISIT: Grouping = Grouping::Across(Target::Record(Field::Role(Role::Visit)));

const MOST_LEVELS: u64 = 20;

/// A site's number is a name, and a measurement is a number even where it was stored as text.
fn holds_names(column: &sage_catalog::Column) -> bool {
    let is_measured = column.kind == Kind::Text
        && column.texts().all(|text| text.trim().parse::<f64>().is_ok())
        && (column.distinct > MOST_LEVELS || column.texts().any(|text| text.contains('.')));
    column.kind != Kind::Number && !is_measured || mentions(column.title(), &["site", "group", "region", "strat"])
}

/// An MMRM is of observed post-baseline results, at the one visit that is named or else at each.
pub(super) fn as_repeated_measures(reading: &Reading, catalog: &sage_catalog::Catalog) -> Option<Reading> {
    let mut reading = (reading.method() == Some(Method::Mmrm)).then(|| reading.clone())?;
    let set = reading.records.take()?;
    if set.visits().len() != 1 && !reading.groups.contains(&BY_VISIT) {
        reading.groups.insert(0, BY_VISIT);
    }
    // The schedule says which visits follow baseline, where it has one: a subject may have come early or late.
    let visits = &catalog.dataset(&set.dataset)?.visits;
    let baseline = visits.iter().position(|visit| folded(&visit.name) == "BASELINE");
    let is_early =
        |(place, visit): &(usize, &sage_catalog::Visit)| Some(*place) <= baseline || is_before_treatment(&visit.name);
    let early = visits.iter().enumerate().filter(is_early).map(|(_, visit)| visit.name.clone()).collect();
    let later = if baseline.is_some() {
        Logic::Is(Detail::Visits(early)).negated()
    } else {
        Logic::Is(Detail::Quality(Quality::PostBaseline))
    };
    let observed = set.imputation().is_none().then_some(Detail::Quality(Quality::Observed));
    let mut set = set.with(observed);
    set.filters.extend((!set.filters.contains(&later)).then_some(later));
    reading.records = Some(set);
    Some(reading)
}

/// The subject's columns by which the randomisation was stratified. Those that were only verified later are not.
pub fn stratification_factors(catalog: &sage_catalog::Catalog) -> Vec<Field> {
    let is_factor = |column: &&sage_catalog::Column| {
        let is_named = column.name.starts_with("STRAT") || mentions(column.title(), &["stratif", "stratum", "strata"]);
        is_named
            && column.kind == Kind::Text
            && column.distinct > 1
            && !mentions(column.title(), &["verif", "actual", "crf"])
    };
    let columns = catalog.subject_table().into_iter().flat_map(|table| &table.columns);
    columns.filter(is_factor).map(|column| Field::Column(column.name.clone())).collect()
}

impl Binder<'_> {
    /// An MMRM always adjusts for baseline, and an ANCOVA does where the question names nothing else.
    pub(super) fn with_baseline(&mut self, method: Method, named: &[Target]) -> Vec<Target> {
        let has_baseline = self.focus_source().is_ok_and(|source| {
            source.dataset.structure() == Structure::Findings
                && source.records.is_some_and(|records| !records.is(Quality::Baseline))
        });
        let is_added = has_baseline
            && !named.contains(&BASELINE)
            && (method == Method::Mmrm || method == Method::Ancova && named.is_empty());
        if is_added && named.is_empty() {
            self.assume("The question names no covariate, so the model adjusts for baseline.");
        }
        is_added.then_some(BASELINE).into_iter().chain(named.iter().cloned()).collect()
    }

    /// A subject with no value of one of these cannot be in the analysis, and so is in none of its figures.
    pub(super) fn terms(&mut self, plan: &mut Plan, targets: &[Target], are_strata: bool) -> Bound<Vec<Covariate>> {
        let mut terms = Vec::new();
        for target in targets {
            let label = Words::new(self.catalog).target(self.reading, target);
            let target = &self.of_each_subject(plan, target)?;
            let source = self.target_source(target)?;
            let mut located = self.locate(source, target.field())?;
            let is_category = located.column.is_some_and(holds_names) || matches!(target.field(), Field::Banded(..));
            if !is_category && located.column.is_some_and(|column| column.kind == Kind::Text) {
                located.value = self.number(source, target.field())?;
            }
            if are_strata && !is_category && located.column.is_none_or(|column| column.distinct > MOST_LEVELS) {
                return Err(Unbound::Incoherent(format!(
                    "Strata are groups, and {label} is a number. Adjust for it instead."
                )));
            }
            if let Value::PerSubject { value, records, pick: Pick::Highest, .. } = &located.value {
                let rivals = records.with(Condition::Has(records.with(against_outer((**value).clone(), Op::Greater))));
                let text = "Some subjects have several values of a covariate, and their highest is used: {subjects}.";
                self.told.probes.push(Probe::new(text, rivals, Effect::Doubt));
            }
            let is_known = Condition::present(located.value.clone());
            if matches!(target, Target::Subject(_))
                && located.column.is_none_or(|column| column.filled < self.subjects.rows)
            {
                let text = format!("Left out for having no {label}: {{subjects}}.");
                self.count_subjects(plan, is_known.clone().negated(), &text, Effect::Note);
            }
            if matches!(plan.output, Output::Count { .. }) {
                plan.cohort = canonical([std::mem::take(&mut plan.cohort), vec![is_known]].concat());
            } else {
                require(plan, is_known);
            }
            terms.push(Covariate { label, value: located.value, is_category: is_category || are_strata });
        }
        if !terms.is_empty() && !are_strata {
            self.assume("Subjects who lack the value or a covariate are left out of the model.");
        }
        Ok(terms)
    }

    /// Where subjects who have no such record are in the analysis too, a record's baseline must be the subject's.
    fn of_each_subject(&self, plan: &Plan, target: &Target) -> Bound<Target> {
        let is_of_records = plan.records.is_some() && !matches!(plan.output, Output::Count { .. });
        match (target, &self.reading.records) {
            (Target::Subject(_), _) => Ok(target.clone()),
            _ if is_of_records => Ok(target.clone()),
            (Target::Record(field @ Field::Role(Role::Baseline)), Some(set)) if !set.parameters().is_empty() => {
                let records = set.keeping(|detail| matches!(detail, Detail::Parameters(_)));
                Ok(Target::Subject(Field::PerSubject { pick: Pick::Highest, field: field.clone().into(), records }))
            }
            _ => Err(Unbound::Incoherent("That can be adjusted only for something that each subject has.".to_owned())),
        }
    }

    /// The values at every scheduled visit, which are those of an ANCOVA by visit.
    pub(super) fn repeated_measures(&mut self, analysis: &Analysis, covariates: Vec<Target>) -> Bound<Inference> {
        let source = self.focus_source()?;
        let (mut wide, named) = (self.reading.clone(), source.records.map(|set| set.visits()).unwrap_or_default());
        wide.records
            .iter_mut()
            .for_each(|set| set.filters.retain(|filter| !matches!(filter, Logic::Is(Detail::Visits(_)))));
        wide.analysis =
            Some(Analysis { covariates, control: analysis.control.clone(), ..Analysis::of(Method::Ancova) });
        let is_by_visit = wide.groups.contains(&BY_VISIT);
        wide.groups.extend((!is_by_visit).then_some(BY_VISIT));
        let wide = bind(&wide, self.catalog)?;
        wide.choices.into_iter().for_each(|choice| _ = self.put(choice));
        let at = source
            .dataset
            .visits
            .iter()
            .find(|visit| !is_by_visit && named.iter().any(|own| folded(own) == folded(&visit.name)));
        Ok(Inference::Mmrm { every_visit: wide.plan.into(), at: at.map(|visit| visit.name.clone()) })
    }

    /// Each group's dose, as its name gives it. Where names only put them in order, that order.
    pub(super) fn dose_scores(&mut self, group: &Group) -> Bound<Vec<(String, f64)>> {
        let labels = self.labels(group);
        let dose = |label: &String| if is_control(label) { Some(0.0) } else { order::dose(label) };
        let step = |label: &String| {
            let named = [&["low"][..], &["mid", "medium", "intermediate"], &["high"]]
                .iter()
                .position(|words| mentions(label, words));
            if is_control(label) { Some(0.0) } else { named.map(|place| place as f64 + 1.0) }
        };
        let all_differ =
            |scores: &Vec<f64>| scores.iter().enumerate().all(|(place, own)| !scores[..place].contains(own));
        let doses = labels.iter().map(dose).collect::<Option<Vec<_>>>().filter(all_differ);
        let steps = labels.iter().map(step).collect::<Option<Vec<_>>>().filter(all_differ);
        let places = steps
            .map(|steps| steps.iter().map(|own| steps.iter().filter(|other| *other < own).count() as f64).collect());
        let scores = doses.or(places).ok_or_else(|| {
            Unbound::NotInStudy(
                "A trend needs doses of one drug, and the names of these groups do not put them in order.".to_owned(),
            )
        })?;
        let scores: Vec<_> = labels.into_iter().zip(scores).collect();
        let said: Vec<_> = scores.iter().map(|(label, score)| format!("{score} for {label}")).collect();
        self.caution(format!("The trend is over scores of {}.", listed(&said, "and")));
        Ok(scores)
    }
}
