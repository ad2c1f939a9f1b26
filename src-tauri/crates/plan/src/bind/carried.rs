//! Missing results: who lacks one, what stands in for it, and whom a rate is of.

use sage_catalog::values::{folded, is_average, is_before_treatment, is_unscheduled, mentions};
use sage_catalog::{Parameter, Role, Structure, Topic};

use super::caveats::{Effect, Probe};
use super::groups::cases;
use super::records::{against_outer, values_where};
use super::standing::is_copy;
use super::{Alternative, Binder, Bound, Source, Unbound, canonical};
use crate::algebra::{Condition, Group, Purpose, Records, Value};
use crate::{Check, Detail, Fact, Field, Logic, Measure, Op, Quality, Reading, RecordSet, Test, Unit};

/// Each way, what its chip says, and how a sponsor marks its rows.
const WAYS: [(Quality, &str, &[&str]); 4] = [
    (Quality::Observed, "Observed records only", &[]),
    (Quality::LastCarried, "Last observation carried forward", &["locf", "last obs"]),
    (Quality::BaselineCarried, "Baseline carried forward", &["bocf", "blocf", "baseline"]),
    (Quality::NonResponder, "Missing counts as no response", &["nri", "non resp", "nonresp"]),
];

fn marks(way: Quality) -> &'static [&'static str] {
    WAYS.iter().find(|own| own.0 == way).map_or(&[], |own| own.2)
}

fn is_about_imputing(detail: &Detail) -> bool {
    matches!(detail, Detail::Quality(own) if *own == Quality::Observed || Quality::IMPUTATIONS.contains(own))
}

/// Which results are meant, whatever they were and whenever they were taken.
fn series_of(set: &RecordSet) -> RecordSet {
    set.keeping(|detail| !detail.judges_a_result() && !detail.is_timing() && !is_about_imputing(detail))
}

impl Reading {
    /// The same rate, of the subjects who have an observed result to judge.
    pub fn of_those_assessed(&self) -> Option<Self> {
        let set = self
            .records
            .as_ref()?
            .keeping(|detail| !is_about_imputing(detail))
            .with([Detail::Quality(Quality::Observed)]);
        let field = set.wanted().find_map(|detail| match detail {
            Detail::Test(test) if detail.judges_a_result() && test.check != Check::Missing => Some(test.field.clone()),
            _ => None,
        })?;
        let mut assessed = set.keeping(|detail| !detail.judges_a_result());
        assessed.filters.push(Logic::Is(Detail::Test(Test { field, check: Check::Missing })).negated());
        let cohort = self.cohort.iter().cloned().chain([Logic::Is(Fact::Has(assessed))]).collect();
        Some(Self { cohort, records: Some(set), ..self.clone() })
    }
}

impl Binder<'_> {
    /// The scheduled visits at which a set's tests were done, in order.
    fn schedule(&self, source: Source) -> Bound<Vec<String>> {
        let (column, parameters) = (self.column(source.dataset, Role::Visit)?, self.parameters(source));
        let is_held = |name: &str| {
            parameters.iter().any(|own| {
                own.choices(column).contains(&name) && !own.grain.derived_visits.iter().any(|visit| visit == name)
            })
        };
        let scheduled = source
            .dataset
            .visits
            .iter()
            .filter(|visit| is_held(&visit.name) && !is_unscheduled(&visit.name) && !is_copy(visit));
        Ok(scheduled.map(|visit| visit.name.clone()).collect())
    }

    /// The way in which SAGE itself must carry results to a visit, because the sponsor has not.
    fn way_to_carry(&self, source: Source) -> Option<Quality> {
        let set = source.records.filter(|set| self.is_by_visit(set))?;
        let way = set.imputation().filter(|way| [Quality::LastCarried, Quality::BaselineCarried].contains(way))?;
        let has_rows = |how| {
            self.parameters(source).iter().any(|own| own.values_of(how).iter().any(|mark| mentions(mark, marks(way))))
        };
        (!source.dataset.role(Role::Derivation).is_some_and(has_rows)).then_some(way)
    }

    /// Leaves out the sponsor's rows that were imputed in any other way.
    pub(super) fn imputed_only_by(&self, source: Source, way: Quality) -> Condition {
        let is_other = |mark: &str| {
            !is_average(mark)
                && !mentions(mark, marks(way))
                && (way != Quality::NonResponder || mentions(mark, &["locf", "bocf", "wocf"]))
        };
        let how = source.dataset.role(Role::Derivation).filter(|how| how.texts().any(is_other));
        how.map_or(Condition::ALWAYS, |how| values_where(source, how, is_other).negated())
    }

    /// The observed results that have a value.
    fn observed(&mut self, set: &RecordSet, when: Detail) -> Bound<Records> {
        let set = series_of(set).with([when, Detail::Quality(Quality::Observed)]);
        let source = self.source(&set)?;
        let held = [Role::Value, Role::TextValue].into_iter().filter_map(|role| source.dataset.role(role));
        let has_value = Condition::any(held.map(|column| Condition::present(source.value(column))).collect());
        Ok(self.records(&set)?.with(has_value))
    }

    /// One record for each subject: their result at the visit, or the one that stands in for it.
    pub(super) fn carried(&mut self, source: Source, set: &RecordSet, taken: Option<&Field>) -> Bound<Option<Records>> {
        let Some(way) = self.way_to_carry(source) else { return Ok(None) };
        let schedule = self.schedule(source)?;
        let place = if let [visit] = set.visits()[..] {
            schedule.iter().position(|own| folded(own) == folded(visit))
        } else {
            None
        };
        let place = place.ok_or_else(|| {
            Unbound::Incoherent(
                "The sponsor did not impute these results. SAGE can, at one scheduled visit that you name.".to_owned(),
            )
        })?;
        let alike = self.alike(source, |grain| grain.qualifiers().collect()).filter;
        let of_same_series =
            |records: &Records| Records { filter: [&records.filter[..], &alike].concat(), ..records.clone() };
        let at_visit = self.observed(set, Detail::Visits(vec![schedule[place].clone()]))?;
        let stand_ins = if way == Quality::LastCarried {
            let without =
                if set.details().any(Detail::judges_a_result) { "does not count as meeting it" } else { "is left out" };
            self.assume(format!("A missing result is the subject's last at an earlier scheduled visit after baseline. A subject with none {without}."));
            let earlier =
                schedule[..=place].iter().filter(|visit| !is_before_treatment(visit) && folded(visit) != "BASELINE");
            // A response has no baseline, and its dataset may have no dates.
            let has_baseline = source.dataset.role(Role::BaselineFlag).is_some();
            let later = self
                .post_baseline(source)
                .or_else(|lack| if has_baseline { Err(lack) } else { Ok(Condition::ALWAYS) })?;
            let earlier = self.observed(set, Detail::Visits(earlier.cloned().collect()))?.with(later);
            let order = Value::Place(source.value(self.column(source.dataset, Role::Visit)?).into(), schedule);
            earlier.with(Condition::Has(of_same_series(&earlier).with(against_outer(order, Op::Greater))).negated())
        } else {
            self.assume("A missing result is the subject's baseline, with no change from it.");
            self.observed(set, Detail::Quality(Quality::Baseline))?
        };
        let stand_ins = stand_ins.with(Condition::Has(of_same_series(&at_visit)).negated());
        let text =
            "Results that SAGE carried forward, and that were not observed at that visit: {records}, in {subjects}.";
        self.told.probes.push(Probe::new(text, stand_ins.clone(), Effect::Note));
        let mut filter = self.kinds_meant(source, set, taken)?;
        for asked in set.filters.iter().filter(|own| own.leaves().into_iter().any(Detail::judges_a_result)) {
            filter.push(self.filter(source, asked)?);
        }
        filter.push(Condition::Any(vec![Condition::all(at_visit.filter), Condition::all(stand_ins.filter)]));
        self.parameters(source).into_iter().for_each(|parameter| self.note_imputation(source, set, parameter));
        Ok(Some(Records { relations: at_visit.relations, filter: canonical(filter) }))
    }

    /// A baseline record's change is often left blank.
    pub(super) fn change_with_baseline_carried(&mut self, source: Source, change: &Field) -> Bound<Option<Value>> {
        let Some(set) = source.records.filter(|_| self.way_to_carry(source) == Some(Quality::BaselineCarried)) else {
            return Ok(None);
        };
        let plain = series_of(set);
        let observed = self.locate(Source { records: Some(&plain), ..source }, change)?.value;
        Ok(Some(Value::Cases(vec![(self.baseline_record(source)?, Value::Number(0.0)), (Condition::ALWAYS, observed)])))
    }

    /// Says what stands for a missing result, and offers the other ways.
    pub(super) fn note_imputation(&mut self, source: Source, set: &RecordSet, parameter: &Parameter) {
        let how = source.dataset.role(Role::Derivation);
        let imputes = how.is_some_and(|how| parameter.values_of(how).iter().any(|how| !is_average(how)));
        let is_at_one_visit =
            set.visits().len() == 1 && parameter.repeats && self.reading.method() != Some(crate::Method::Mmrm);
        let named = WAYS.iter().find(|(way, ..)| set.is(*way));
        let (own, text) = match named {
            _ if set.is(Quality::Baseline) || !imputes && !is_at_one_visit => return,
            Some((_, name, _)) => (*name, format!("{name}.")),
            None if imputes => {
                ("Imputed records included", "Imputed records, such as those carried forward, are included.".to_owned())
            }
            None => (WAYS[0].1, "No missing result is imputed.".to_owned()),
        };
        if !self.is_focus(set) {
            return if named.is_none() && imputes {
                self.assume(text)
            };
        }
        let is_count = matches!(self.reading.measure, Measure::Count(_));
        let applies =
            |way: Quality| way == Quality::Observed || is_at_one_visit && (way != Quality::NonResponder || is_count);
        for (way, name, _) in WAYS.into_iter().filter(|(way, name, _)| *name != own && applies(*way)) {
            let records = Some(set.keeping(|detail| !is_about_imputing(detail)).with([Detail::Quality(way)]));
            self.offer(text.clone(), Alternative::new(own, name, Reading { records, ..self.reading.clone() }));
        }
    }

    /// For each scheduled visit, the subjects with no observed result there.
    pub(super) fn missed(&mut self, set: &RecordSet) -> Bound<Group> {
        let named: Vec<_> = set.visits().into_iter().map(|visit| folded(visit)).collect();
        let mut each = Vec::new();
        for visit in
            self.schedule(self.source(set)?)?.into_iter().filter(|own| named.is_empty() || named.contains(&folded(own)))
        {
            let is_baseline = folded(&visit) == "BASELINE";
            let results = self.observed(
                set,
                if is_baseline { Detail::Quality(Quality::Baseline) } else { Detail::Visits(vec![visit.clone()]) },
            )?;
            each.push((visit, Condition::Has(results).negated()));
        }
        if each.is_empty() {
            return Err(super::lacks("such scheduled visit for that"));
        }
        self.assume("A result that was imputed counts as missing, and so does every visit after a subject left.");
        Ok(Group { purpose: Purpose::Visit, ..cases("visit", "Visit with no result", each, false) })
    }

    /// A rate of a result at one time is of all subjects, or of those who were assessed then.
    pub(super) fn note_assessed(&mut self) {
        let Ok(source @ Source { records: Some(set), dataset }) = self.focus_source() else { return };
        let is_once = dataset.topic() == Topic::Efficacy && self.parameters(source).iter().all(|own| !own.repeats);
        let is_rate =
            self.reading.measure == Measure::Count(Unit::Subjects) && dataset.structure() == Structure::Findings;
        let Some(of_assessed) =
            self.reading.of_those_assessed().filter(|_| is_rate && (set.visits().len() == 1 || is_once))
        else {
            return;
        };
        let mut other = self.reading.clone();
        let [all, some] = ["Of all subjects", "Of those assessed"];
        let is_of_assessed = |own: &crate::Criterion| matches!(own, Logic::Is(Fact::Has(held)) if held.parameters() == set.parameters() && held.visits() == set.visits() && !held.wanted().any(Detail::judges_a_result));
        if other.cohort.iter().any(is_of_assessed) {
            other.cohort.retain(|own| !is_of_assessed(own));
            self.offer(
                "The percent is of the subjects who were assessed.".to_owned(),
                Alternative::new(some, all, other),
            );
        } else {
            let text = "The percent is of all subjects, so one who was not assessed counts as not meeting it.";
            self.offer(text.to_owned(), Alternative::new(all, some, of_assessed));
        }
    }
}
