//! Ways in which the data could mislead. Most are counts to run beside the answer, shown when they are not zero.

use sage_catalog::{Role, Structure, Topic, is_uncoded};

use super::records::is_set;
use super::{Binder, Bound, Caveat, Source};
use crate::algebra::{Condition, Inference, Output, Plan, Records};
use crate::english::records_noun;
use crate::{Detail, Field, Filter, Grouping, Logic, Quality, RecordSet, Target};

pub(crate) const SERIOUSNESS_CRITERIA: [Role; 6] = [
    Role::ResultsInDeath,
    Role::LifeThreatening,
    Role::Hospitalisation,
    Role::Disability,
    Role::CongenitalAnomaly,
    Role::MedicallyImportant,
];

fn mentions(set: &RecordSet, qualities: &[Quality]) -> bool {
    set.details().any(|detail| matches!(detail, Detail::Quality(quality) if qualities.contains(quality)))
}

fn is_window(detail: &Detail) -> bool {
    detail.is_timing() && !matches!(detail, Detail::Visits(_) | Detail::Quality(Quality::Baseline | Quality::AnyTime))
}

impl Binder<'_> {
    pub(super) fn caveats(&mut self, plan: &Plan) -> Vec<Caveat> {
        let mut probes = Vec::new();
        for set in self.reading.record_sets() {
            if let Ok(source) = self.source(set) {
                self.note_table(source, set);
                // A probe is bound like any records, but what it assumes is no part of the answer.
                let kept = (self.assumptions.clone(), self.cautions.clone());
                let checks =
                    [Self::unflagged_serious, Self::no_causality, Self::not_emergent, Self::undated, Self::imputed];
                probes.extend(checks.into_iter().filter_map(|check| check(self, source, set).ok().flatten()));
                (self.assumptions, self.cautions) = kept;
            }
        }
        let mut caveats: Vec<_> = self.cautions.iter().map(|text| Caveat { text: text.clone(), probe: None }).collect();
        let is_of_incidence =
            plan.statistics.as_ref().is_some_and(|own| matches!(own.inference, Inference::Incidence { .. }));
        let since_day_one = is_of_incidence.then(|| self.since_day_one().ok()).flatten();
        // Compared groups may leave some of the cohort out.
        let cohort = plan.ungrouped().cohort;
        for (text, mut records) in probes {
            records.filter.extend(since_day_one.clone().filter(|_| self.reading.record_sets().len() == 1));
            let output = Output::Count { distinct: None };
            let probe = Plan {
                records: Some(records),
                records_name: "records".to_owned(),
                output,
                cohort: cohort.clone(),
                groups: Vec::new(),
                having: None,
                top: None,
                statistics: None,
                ..plan.clone()
            };
            let conditions = if self.reading.record_sets().len() == 1 && plan.records.is_some() {
                plan.conditions.clone()
            } else {
                Vec::new()
            };
            let caveat = Caveat { text: text.to_owned(), probe: Some(Plan { conditions, ..probe }) };
            if caveats.iter().all(|other| other.text != caveat.text) {
                caveats.push(caveat);
            }
        }
        caveats
    }

    fn note_table(&mut self, source: Source, set: &RecordSet) {
        let dataset = source.dataset;
        let by_term = self
            .reading
            .groups
            .iter()
            .any(|group| matches!(group, Grouping::Across(Target::Record(Field::Role(Role::Term | Role::Class)))));
        let names_terms = set
            .details()
            .any(|detail| matches!(detail, Detail::Terms(_)) || super::records::tests(detail, Role::Class));
        if let Some(term) = dataset.role(Role::Term).filter(|_| by_term || names_terms) {
            let marked: u64 = term.values.iter().filter(|count| is_uncoded(&count.value)).map(|count| count.rows).sum();
            let percent = (100.0 * (marked + dataset.rows - term.filled) as f64 / dataset.rows as f64).round();
            if percent >= 1.0 {
                self.caution(format!(
                    "{percent}% of the {} are uncoded, so some may be recorded under another name.",
                    records_noun(dataset)
                ));
            }
        }
        if dataset.misdated_rows > 0 && set.details().any(Detail::is_timing) {
            let uses_dates = set.details().any(|detail| matches!(detail, Detail::Test(test) if matches!(test.field, Field::Role(Role::StartDate) | Field::Days { .. })));
            let (name, rows) = (&dataset.name, dataset.misdated_rows);
            let fact = format!("In {name}, {rows} rows have a date that disagrees with their study day.");
            if uses_dates {
                self.caution(format!("{fact} This answer uses the dates, so check it."));
            } else if set.details().any(|detail| is_window(detail) && *detail != Detail::Quality(Quality::PostBaseline))
            {
                self.caution(format!("{fact} This answer does not use the dates."));
            } else {
                self.assume(format!("{fact} This answer does not use the dates."));
            }
        }
        if dataset.topic() == Topic::Events
            && !mentions(set, &[Quality::Emergent])
            && dataset.role(Role::Emergent).is_some()
        {
            let alternative = self.with_focus(set, Quality::Emergent).map(|reading| {
                super::Alternative::new("Treatment-emergent or not", "Treatment-emergent only", reading)
            });
            self.assume_or("All recorded events count, treatment-emergent or not.", alternative);
        }
    }

    /// The set's records without the filters that `about` picks out, and with a condition instead.
    fn instead(&mut self, set: &RecordSet, about: impl Fn(&Detail) -> bool, condition: Condition) -> Bound<Records> {
        let others = set.filters.iter().filter(|filter: &&Filter| !filter.leaves().into_iter().any(&about));
        let mut records =
            self.records(&RecordSet { dataset: set.dataset.clone(), filters: others.cloned().collect() })?;
        records.filter.push(condition);
        Ok(records)
    }

    fn unflagged_serious(&mut self, source: Source, set: &RecordSet) -> Probe {
        if !mentions(set, &[Quality::Serious]) {
            return Ok(None);
        }
        let met = SERIOUSNESS_CRITERIA
            .into_iter()
            .filter_map(|role| source.dataset.role(role))
            .map(|flag| is_set(source, flag));
        let unflagged =
            Condition::All(vec![Condition::Any(met.collect()), self.quality(source, Quality::Serious)?.negated()]);
        let text = "Events that meet a seriousness criterion, such as death or hospitalisation, but are not flagged serious: {records}, in {subjects}. Serious here follows the flag.";
        Ok(Some((text, self.instead(set, |detail| *detail == Detail::Quality(Quality::Serious), unflagged)?)))
    }

    fn no_causality(&mut self, source: Source, set: &RecordSet) -> Probe {
        if !mentions(set, &[Quality::Related, Quality::Unrelated]) {
            return Ok(None);
        }
        let assessed =
            Condition::Any(vec![self.quality(source, Quality::Related)?, self.quality(source, Quality::Unrelated)?]);
        let about = |detail: &Detail| matches!(detail, Detail::Quality(Quality::Related | Quality::Unrelated));
        Ok(Some((
            "Events with no causality, which count as neither related nor unrelated: {records}, in {subjects}.",
            self.instead(set, about, assessed.negated())?,
        )))
    }

    fn not_emergent(&mut self, source: Source, set: &RecordSet) -> Probe {
        if source.dataset.topic() != Topic::Events || mentions(set, &[Quality::Emergent]) {
            return Ok(None);
        }
        let earlier = self.quality(source, Quality::Emergent)?.negated();
        Ok(Some((
            "Events counted here that were not treatment-emergent: {records}, in {subjects}.",
            self.instead(set, |_| false, earlier)?,
        )))
    }

    fn undated(&mut self, source: Source, set: &RecordSet) -> Probe {
        if !set.details().any(is_window)
            || source.dataset.structure() == Structure::Findings
                && source.dataset.role(Role::StartDay).is_some_and(|day| day.filled == source.dataset.rows)
        {
            return Ok(None);
        }
        let undated = Condition::Missing(self.role_number(source, Role::StartDay)?);
        Ok(Some((
            "Records with no usable date, which are left out of the time window: {records}, in {subjects}.",
            self.instead(set, is_window, undated)?,
        )))
    }

    fn imputed(&mut self, source: Source, set: &RecordSet) -> Probe {
        let may_impute = source.dataset.topic() == Topic::Efficacy || set.is(Quality::WithImputed);
        if !may_impute || source.dataset.role(Role::Derivation).is_none() || set.is(Quality::Observed) {
            return Ok(None);
        }
        let imputed = self.filter(source, &Logic::Is(Detail::Quality(Quality::Observed)).negated())?;
        Ok(Some((
            "Records counted here that were imputed, not observed: {records}, in {subjects}.",
            self.instead(set, |_| false, imputed)?,
        )))
    }
}

/// What to say, and the records that make it worth saying.
type Probe = Bound<Option<(&'static str, Records)>>;
