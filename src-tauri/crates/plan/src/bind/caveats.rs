//! Ways in which the data could mislead. Most are counts to run beside the answer, shown when they are not zero.

use sage_catalog::repair::{OVER, UNDER};
use sage_catalog::{Role, Structure, Topic, is_uncoded};

use super::records::helper;
use super::{Binder, Bound, Source};
use crate::algebra::{Condition, Output, Plan, Records, Value};
use crate::english::records_noun;
use crate::{Check, Detail, Fact, Field, Filter, Grouping, Logic, Measure, Quality, RecordSet, Status, Target, Test};

/// A way in which the data could mislead.
#[derive(Debug, Clone, PartialEq)]
pub struct Caveat {
    /// `{records}` and `{subjects}` stand for the probe's counts, and `{other records}` and `{other subjects}` for
    /// those of the rest.
    pub text: String,
    pub effect: Effect,
    /// A count to run first. The caveat holds only if it finds something.
    pub probe: Option<Plan>,
    /// A count of what there is besides.
    pub rest: Option<Plan>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Note,
    /// The study never recorded what was asked about, so 0 is no surprise.
    Absence,
    /// The answer is not of high confidence.
    Doubt,
    /// A note of another count, given only where it differs from the answer's in this unit.
    Contrast(crate::Unit),
    /// A default removed these records. If there is no rest, there is no answer.
    LeftOut,
    /// The same, of records whose removal is routine and belongs in the methodology.
    SetAside,
}

/// A caveat whose counts are not yet plans.
#[derive(Clone)]
pub(super) struct Probe {
    pub text: &'static str,
    pub effect: Effect,
    pub records: Records,
    pub rest: Option<Records>,
    /// Whether it is over the whole population, whatever the question asks of a subject.
    pub is_of_everyone: bool,
}

impl Probe {
    pub(super) fn new(text: &'static str, records: Records, effect: Effect) -> Self {
        Self { text, effect, records, rest: None, is_of_everyone: false }
    }
}

type Probed = Bound<Option<Probe>>;

fn mentions(set: &RecordSet, qualities: &[Quality]) -> bool {
    set.details().any(|detail| matches!(detail, Detail::Quality(quality) if qualities.contains(quality)))
}

fn is_window(detail: &Detail) -> bool {
    detail.is_timing() && !matches!(detail, Detail::Visits(_) | Detail::Quality(Quality::Baseline | Quality::AnyTime))
}

impl Binder<'_> {
    pub(super) fn caveats(&mut self, plan: &Plan) -> Vec<Caveat> {
        for set in self.reading.record_sets() {
            let Ok(source) = self.source(set) else { continue };
            self.note_table(source, set);
            let checks = [
                Self::unflagged_serious,
                Self::no_causality,
                Self::not_emergent,
                Self::without_baseline,
                Self::undated,
                Self::imputed,
                Self::bounded,
            ];
            let found: Vec<_> = self.quietly(|binder| {
                checks.into_iter().filter_map(|check| check(binder, source, set).ok().flatten()).collect()
            });
            let in_time = self.in_time_at_risk.clone().filter(|_| self.is_focus(set));
            let narrowed =
                |records: Records| in_time.iter().cloned().fold(records, |records, window| records.with(window));
            self.told.probes.extend(found.into_iter().map(|probe| Probe {
                records: narrowed(probe.records),
                rest: probe.rest.map(narrowed),
                ..probe
            }));
        }
        let others = self.quietly(|binder| [binder.fatal_but_alive().ok().flatten(), binder.no_value(plan)]);
        let mut caveats = self.told.caveats.clone();
        for probe in self.told.probes.iter().chain(others.iter().flatten()) {
            let count = |records: &Records| self.count_of(plan, Some(records.clone()), probe.is_of_everyone);
            let caveat = Caveat {
                text: probe.text.to_owned(),
                effect: probe.effect,
                probe: Some(count(&probe.records)),
                rest: probe.rest.as_ref().map(count),
            };
            if caveats.iter().all(|other| other.text != caveat.text) {
                caveats.push(caveat);
            }
        }
        caveats.extend(self.subjects_with_no_value(plan));
        caveats.extend(self.quietly(|binder| binder.subjects_not_judged(plan)));
        caveats
    }

    /// A caveat that holds if any of the plan's subjects meet a condition.
    pub(super) fn count_subjects(&mut self, plan: &Plan, condition: Condition, text: &str, effect: Effect) {
        let mut probe = Plan { conditions: vec![condition], ..self.count_of(plan, None, false) };
        self.add_repairs(&mut probe, []);
        self.told.caveats.push(Caveat { text: text.to_owned(), effect, probe: Some(probe), rest: None });
    }

    /// A count among the plan's subjects.
    fn count_of(&self, plan: &Plan, records: Option<Records>, is_of_everyone: bool) -> Plan {
        // Compared groups may leave some of the cohort out.
        let cohort = plan.narrowed(|_| None).cohort;
        let is_of_focus = self.reading.record_sets().len() == 1 && plan.records.is_some() || records.is_none();
        let mut count = Plan {
            cohort: if is_of_everyone { Vec::new() } else { cohort },
            conditions: if is_of_focus && !is_of_everyone { plan.conditions.clone() } else { Vec::new() },
            treatments: if is_of_everyone { Vec::new() } else { plan.treatments.clone() },
            records,
            records_name: "records".to_owned(),
            output: Output::Count { distinct: None },
            groups: Vec::new(),
            having: None,
            top: None,
            statistics: None,
            ..plan.clone()
        };
        self.add_repairs(&mut count, []);
        count
    }

    fn note_table(&mut self, source: Source, set: &RecordSet) {
        let dataset = source.dataset;
        let by_term = self
            .reading
            .groups
            .iter()
            .any(|group| matches!(group, Grouping::Across(Target::Record(Field::Role(Role::Term | Role::Class)))));
        let names_terms =
            set.details().any(|detail| detail.terms().is_some() || super::records::tests(detail, Role::Class));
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
            let uses_dates = set.details().any(|detail| matches!(detail, Detail::Test(test) if test.field.is_date()));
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

    fn unflagged_serious(&mut self, source: Source, set: &RecordSet) -> Probed {
        if !mentions(set, &[Quality::Serious]) {
            return Ok(None);
        }
        let met = Role::SERIOUSNESS_CRITERIA
            .into_iter()
            .filter_map(|role| source.dataset.role(role))
            .map(|flag| self.is_set(source, flag))
            .collect();
        let unflagged = Condition::All(vec![Condition::Any(met), self.quality(source, Quality::Serious)?.negated()]);
        let text = "Events that meet a seriousness criterion, such as death or hospitalisation, but are not flagged serious: {records}, in {subjects}. Serious here follows the flag.";
        let records = self.instead(set, |detail| *detail == Detail::Quality(Quality::Serious), unflagged)?;
        Ok(Some(Probe::new(text, records, Effect::Note)))
    }

    fn no_causality(&mut self, source: Source, set: &RecordSet) -> Probed {
        if !mentions(set, &[Quality::Related, Quality::Unrelated]) {
            return Ok(None);
        }
        let assessed =
            Condition::Any(vec![self.quality(source, Quality::Related)?, self.quality(source, Quality::Unrelated)?]);
        let about = |detail: &Detail| matches!(detail, Detail::Quality(Quality::Related | Quality::Unrelated));
        let text = "Events with no causality, which count as neither related nor unrelated: {records}, in {subjects}.";
        Ok(Some(Probe::new(text, self.instead(set, about, assessed.negated())?, Effect::Note)))
    }

    fn not_emergent(&mut self, source: Source, set: &RecordSet) -> Probed {
        if source.dataset.topic() != Topic::Events || mentions(set, &[Quality::Emergent]) {
            return Ok(None);
        }
        let (emergent, all) = (self.quality(source, Quality::Emergent)?, self.records(set)?);
        let text = "Events counted here that were not treatment-emergent: {records}, in {subjects}. Those that were: \
                    {other records}, in {other subjects}.";
        Ok(Some(Probe {
            rest: Some(all.with(emergent.clone())),
            ..Probe::new(text, all.with(emergent.negated()), Effect::Note)
        }))
    }

    /// A partial date that lies wholly in the window is counted, and so is not among these.
    fn undated(&mut self, source: Source, set: &RecordSet) -> Probed {
        let is_dated = source.dataset.role(Role::StartDay).is_some_and(|day| day.filled == source.dataset.rows);
        let implied = source.dataset.structure() == Structure::Findings
            && !self.is_by_visit(set)
            && !set.is(Quality::Baseline)
            && super::baseline::is_about_change(set, None);
        if is_dated || !set.details().any(is_window) && !implied {
            return Ok(None);
        }
        let window = set.filters.iter().filter(|filter| filter.leaves().into_iter().any(is_window));
        let mut window = window.map(|filter| self.filter(source, filter)).collect::<Bound<Vec<_>>>()?;
        window.extend(implied.then(|| self.post_baseline(source)).transpose()?);
        let undated = Condition::Missing(self.role_number(source, Role::StartDay)?);
        let lost = Condition::All(vec![undated, Condition::all(window).negated()]);
        let mut untimed = set.clone();
        untimed.filters.retain(|filter| !filter.leaves().into_iter().any(is_window));
        let filter = untimed.filters.iter().map(|filter| self.filter(source, filter)).collect::<Bound<_>>()?;
        let all = if implied { Records { relations: self.relations(source), filter } } else { self.records(&untimed)? };
        let text = "Records with no usable date, which are left out of the time window: {records}, in {subjects}.";
        Ok(Some(Probe {
            rest: Some(all.with(lost.clone().negated())),
            ..Probe::new(text, all.with(lost), Effect::LeftOut)
        }))
    }

    fn imputed(&mut self, source: Source, set: &RecordSet) -> Probed {
        let may_impute = source.dataset.topic() == Topic::Efficacy || set.imputation().is_some();
        if !may_impute || source.dataset.role(Role::Derivation).is_none() || set.is(Quality::Observed) {
            return Ok(None);
        }
        let text = "Records counted here that were imputed, not observed: {records}, in {subjects}.";
        Ok(Some(Probe::new(text, self.records(set)?.with(self.is_observed(source).negated()), Effect::Note)))
    }

    /// Results such as "<5" that are in no mean, or that could lie on either side of a threshold.
    fn bounded(&mut self, source: Source, set: &RecordSet) -> Probed {
        if !self.has_bounds(source, &Field::Role(Role::Value)) {
            return Ok(None);
        }
        let value = source.value(self.column(source.dataset, Role::Value)?);
        let mut unsettled = vec![Condition::Missing(value), Condition::present(helper(UNDER).or(helper(OVER)))];
        let is_of_value = |field: &Field| {
            matches!(
                field.stored(),
                Field::Role(Role::Value | Role::Change | Role::PercentChange) | Field::Times(_) | Field::Reported(_)
            )
        };
        let is_threshold = |detail: &Detail| matches!(detail, Detail::Test(test) if is_of_value(&test.field));
        for filter in set.filters.iter().filter(|filter| filter.leaves().into_iter().any(is_threshold)) {
            unsettled.push(self.filter(source, filter)?.negated());
            if let Logic::Is(Detail::Test(test)) = filter {
                unsettled.push(self.negated_test(source, test)?.negated());
            }
        }
        if unsettled.len() == 2 && !matches!(self.reading.measure, Measure::Summary { .. }) {
            return Ok(None);
        }
        let text =
            "Results that are given only as under or over a limit, and so could not be used: {records}, in {subjects}.";
        Ok(Some(Probe::new(text, self.instead(set, is_threshold, Condition::All(unsettled))?, Effect::Note)))
    }

    fn fatal_but_alive(&mut self) -> Probed {
        let asks = self.reading.facts().any(|fact| *fact == Fact::Status(Status::Died));
        let Some(events) = self.catalog.preferred(Topic::Events).filter(|_| asks) else { return Ok(None) };
        let set = RecordSet { dataset: events.name.clone(), filters: Vec::new() };
        let source = self.source(&set)?;
        let filter = vec![self.fatal(source)?, self.status(Status::Died)?.negated()];
        let text = "Fatal adverse events in subjects who are not recorded as having died: {records}, in {subjects}.";
        let probe = Probe::new(text, Records { relations: self.relations(source), filter }, Effect::Doubt);
        Ok(Some(Probe { is_of_everyone: true, ..probe }))
    }

    /// The records that a summary passes over. An event with no duration has often not ended, so those are the longest.
    fn no_value(&mut self, plan: &Plan) -> Option<Probe> {
        let (Output::Summary { value, .. } | Output::Survival { time: value, .. }) = &plan.output else { return None };
        let (source, records) = (self.focus_source().ok()?, plan.records.as_ref()?);
        let is_full =
            |name: &str| source.dataset.column(name).is_some_and(|column| column.filled == source.dataset.rows);
        let field = match &self.reading.measure {
            _ if matches!(value, Value::Record(name) if is_full(name)) => return None,
            Measure::Summary { of, .. } if of.len() > 1 => return None,
            Measure::Summary { of, .. } => of.first()?.field().stored(),
            _ => &Field::Role(Role::Value),
        };
        let (text, effect) = match field {
            Field::Role(Role::Duration) => (
                "Records with no duration are left out: {records}, in {subjects}. This is of the other {other records}. Those that \
                 had not ended may be the longest.",
                Effect::Doubt,
            ),
            _ => (
                "Records with no such value are left out: {records}, in {subjects}. This is of the other {other records}.",
                Effect::Note,
            ),
        };
        let mut missing = vec![Condition::Missing(value.clone())];
        missing.extend(
            self.has_bounds(source, &Field::Role(Role::Value))
                .then(|| Condition::Missing(helper(UNDER).or(helper(OVER)))),
        );
        Some(Probe {
            rest: Some(records.with(Condition::present(value.clone()))),
            ..Probe::new(text, records.with(Condition::all(missing)), effect)
        })
    }

    fn subjects_with_no_value(&self, plan: &Plan) -> Option<Caveat> {
        let Output::Summary { value, .. } = &plan.output else { return None };
        let is_full = |name: &str| self.subjects.column(name).is_some_and(|column| column.filled == self.subjects.rows);
        match value {
            Value::Subject(name) if is_full(name) => return None,
            Value::Subject(_) if plan.records.is_none() => {}
            Value::StudyDay(..) | Value::Cases(_)
                if plan.records.is_none() && plan.groups.iter().all(|group| group.splits_denominator) => {}
            _ => return None,
        }
        let mut probe = self.count_of(plan, None, false);
        probe.conditions.push(Condition::Missing(value.clone()));
        self.add_repairs(&mut probe, []);
        Some(Caveat {
            text: "Left out for having no value: {subjects}.".to_owned(),
            effect: Effect::Note,
            probe: Some(probe),
            rest: None,
        })
    }

    /// Subjects who lack the number that a threshold is put to, and whom nothing else places on either side of it.
    fn subjects_not_judged(&mut self, plan: &Plan) -> Option<Caveat> {
        let (source, mut unjudged) = (self.subject_source(), Vec::new());
        for fact in self.reading.facts() {
            let Fact::Test(test @ Test { check: Check::Compare(..) | Check::Between(..), field }) = fact else {
                continue;
            };
            let is_a_size = matches!(
                field.stored(),
                Field::Role(Role::Age | Role::Weight | Role::Height | Role::Bmi | Role::TreatmentDays)
            );
            let located = self.locate(source, field.stored()).ok().filter(|_| is_a_size)?;
            if located.column.is_none_or(|column| column.filled < self.subjects.rows) {
                unjudged.push(Condition::All(vec![
                    Condition::Missing(located.value),
                    self.test(source, test).ok()?.negated(),
                ]));
            }
        }
        let mut probe = Some(self.count_of(plan, None, true)).filter(|_| !unjudged.is_empty())?;
        probe.conditions.push(Condition::any(unjudged));
        probe.treatments.clone_from(&plan.treatments);
        self.add_repairs(&mut probe, []);
        let text =
            "With no value to hold against the threshold, and so not counted as passing it: {subjects}.".to_owned();
        Some(Caveat { text, effect: Effect::Note, probe: Some(probe), rest: None })
    }

    /// A summary at a visit or at baseline should have one value for each subject, and so should a time to event.
    pub(super) fn is_one_value_each(&self) -> bool {
        let Ok(source @ Source { records: Some(set), .. }) = self.focus_source() else {
            return self.periods == super::Periods::First;
        };
        let is_grouped = self.reading.groups.contains(&Grouping::Across(Target::Record(Field::Role(Role::Visit))));
        let is_at_one_time = is_grouped
            || set.visits().len() == 1
            || set.is(Quality::Baseline)
            || source.dataset.visits.is_empty()
                && source.dataset.role(Role::StartDay).or(source.dataset.role(Role::StartDate)).is_none();
        let was_asked = self.told.choices.iter().any(|choice| choice.taken.is_some());
        let is_of_results =
            source.dataset.structure() == Structure::Findings && source.dataset.topic() != Topic::Exposure;
        is_of_results && is_at_one_time && !set.is(Quality::AnyPosition) && !was_asked
    }
}
