//! Which rows stand for a subject's result, so that none counts twice: derived rows, analysis flags and repeats.

use std::collections::BTreeMap;

use sage_catalog::repair::{OVER, RECORD_ORDER, UNDER};
use sage_catalog::values::{is_average, is_scheduled, is_unscheduled, listed};
use sage_catalog::{Column, Dataset, Parameter, Role, Structure, Topic, Visit};

use super::caveats::{Effect, Probe};
use super::records::{against_outer, helper, same_as_outer, tests, values_where};
use super::{Binder, Bound, Source};
use crate::algebra::{Condition, Records, Value};
use crate::{Check, Detail, Field, Measure, Op, Quality, RecordSet, Unit};

const REPEATS: [&str; 4] = ["The last of them", "The first of them", "Their average", "Every one"];

/// The conditions that the rules put on a set of results.
pub(super) struct Standing {
    /// Which kind of result is meant.
    kinds: Vec<Condition>,
    /// Which rows of that kind count.
    rows: Vec<Condition>,
    is_by_flag: bool,
}

/// One parameter's results, as a set of records takes them.
#[derive(Clone, Copy)]
pub(super) struct Results<'a> {
    pub source: Source<'a>,
    pub set: &'a RecordSet,
    pub parameter: &'a Parameter,
}

impl Results<'_> {
    fn at_visits(self, keep: impl Fn(&str) -> bool) -> Option<Condition> {
        let column = self.source.dataset.role(Role::Visit).filter(|column| column.texts().any(&keep))?;
        Some(values_where(self.source, column, keep))
    }

    fn is_named(self, visit: &str) -> bool {
        self.set.visits().iter().any(|named| *named == visit)
    }

    fn takes_imputed(self) -> bool {
        let dataset = self.source.dataset;
        dataset.topic() == Topic::Efficacy && dataset.structure() == Structure::Findings
            || self.set.imputation().is_some()
    }
}

/// A visit that only repeats rows of other visits, as an end-of-treatment visit often does.
pub(super) fn is_copy(visit: &Visit) -> bool {
    visit.copied_rows * 10 >= visit.rows * 9 && visit.derived_rows < visit.rows
}

fn day(source: Source) -> Option<Value> {
    let dataset = Some(source.dataset).filter(|dataset| dataset.structure() == Structure::Findings)?;
    let date = || dataset.role(Role::StartDate).map(|date| Value::AsDate(source.value(date).into()));
    dataset.role(Role::StartDay).map(|day| source.value(day)).or_else(date)
}

/// Made at the outer record's visit. Where that is no visit of the schedule, on its day.
pub(super) fn same_visit(source: Source) -> Vec<Condition> {
    let visit = source.dataset.role(Role::Visit).filter(|_| source.dataset.structure() == Structure::Findings);
    let Some(visit) = visit else { return day(source).map(same_as_outer).into_iter().collect() };
    let missing = (visit.filled < source.dataset.rows).then(|| Condition::Missing(source.value(visit)));
    let unscheduled = visit.texts().any(is_unscheduled).then(|| values_where(source, visit, is_unscheduled));
    let loose: Vec<_> = missing.into_iter().chain(unscheduled).collect();
    let loose_day =
        day(source).filter(|_| !loose.is_empty()).map(|day| Value::Cases(vec![(Condition::any(loose), day)]));
    [source.value(visit)].into_iter().chain(loose_day).map(same_as_outer).collect()
}

fn averages(source: Source) -> Option<Condition> {
    let how = source.dataset.role(Role::Derivation).filter(|how| how.texts().any(is_average))?;
    Some(values_where(source, how, is_average))
}

/// Keeps a record if it meets the condition, or none of its rivals does.
fn preferring(rivals: &Records, condition: Condition) -> Condition {
    Condition::Any(vec![condition.clone(), Condition::Has(rivals.with(condition)).negated()])
}

/// The columns that can hold a result.
fn result_columns(dataset: &Dataset) -> impl Iterator<Item = &Column> {
    [Role::Value, Role::TextValue, Role::OriginalValue, Role::Grade, Role::RangeFlag]
        .into_iter()
        .filter_map(|role| dataset.role(role))
}

impl<'a> Binder<'a> {
    /// An average of replicates was observed as much as they were.
    pub(super) fn is_observed(&self, source: Source) -> Condition {
        let Some(how) = source.dataset.role(Role::Derivation) else { return Condition::ALWAYS };
        let averaged = averages(source).filter(|_| self.parameters(source).iter().any(|own| own.grain.is_averaged));
        Condition::any([Condition::Missing(source.value(how))].into_iter().chain(averaged).collect())
    }

    /// The subject's records of the same parameter that agree in these columns.
    pub(super) fn series<'n>(&self, source: Source, columns: impl IntoIterator<Item = &'n String>) -> Records {
        let code = source.dataset.role(Role::ParameterCode).map(|code| source.value(code));
        let shared = code.into_iter().chain(columns.into_iter().map(|name| Value::Record(name.clone())));
        Records { relations: self.relations(source), filter: shared.map(same_as_outer).collect() }
    }

    /// The records that a result could be confused with.
    fn rivals(&mut self, Results { source, set, parameter }: Results) -> Bound<Records> {
        let grain = &parameter.grain;
        let is_baseline = set.is(Quality::Baseline);
        let baselines = grain.baselines.iter().filter(|_| grain.is_copied_by_baseline || is_baseline);
        let mut rivals = self.series(source, grain.qualifiers().chain(baselines));
        rivals.filter.extend(if is_baseline { vec![self.baseline_record(source)?] } else { same_visit(source) });
        Ok(rivals)
    }

    pub(super) fn standing(&mut self, source: Source, set: &RecordSet, taken: Option<&Field>) -> Bound<Standing> {
        let kinds = self.kinds_meant(source, set, taken)?;
        let (rows, is_by_flag) = self.rows_that_stand(source, set, taken)?;
        Ok(Standing { kinds, rows, is_by_flag })
    }

    /// The conditions on a row, and whether an analysis flag is among them.
    pub(super) fn rows_that_stand(
        &mut self,
        source: Source,
        set: &RecordSet,
        taken: Option<&Field>,
    ) -> Bound<(Vec<Condition>, bool)> {
        let (mut alike, mut is_by_flag): (Vec<(Vec<Condition>, Vec<String>)>, _) = (Vec::new(), false);
        for parameter in self.parameters(source) {
            let results = Results { source, set, parameter };
            let mut rows: Vec<_> = self.has_a_result(results).into_iter().collect();
            rows.extend(self.original_rows(results)?);
            let flagged = self.analysis_records(results, &rows)?;
            is_by_flag |= flagged.is_some();
            rows.extend(flagged);
            rows.extend(self.once_among_baselines(results, taken));
            let single = self.one_of_the_repeats(results, &rows)?;
            rows.extend(single);
            match alike.iter_mut().find(|(others, _)| *others == rows) {
                Some((_, codes)) => codes.push(parameter.code.clone()),
                None => alike.push((rows, vec![parameter.code.clone()])),
            }
        }
        if alike.len() < 2 {
            return Ok((alike.pop().map(|(rows, _)| rows).unwrap_or_default(), is_by_flag));
        }
        // Each rule is written once, for the parameters that it applies to.
        let code = source.value(self.column(source.dataset, Role::ParameterCode)?);
        let mut rows = Vec::new();
        for rule in super::sorted(alike.iter().flat_map(|(rules, _)| rules.clone()).collect()) {
            let exempt = alike.iter().filter(|(rules, _)| !rules.contains(&rule)).flat_map(|(_, codes)| codes.clone());
            let exempt = Some(exempt.collect::<Vec<_>>()).filter(|codes| !codes.is_empty());
            rows.push(Condition::any(
                exempt.map(|codes| Condition::OneOf(code.clone(), codes)).into_iter().chain([rule]).collect(),
            ));
        }
        Ok((rows, is_by_flag))
    }

    /// Applies the rules to the records that the question selects, and has those that they remove counted.
    pub(super) fn standing_among(
        &mut self,
        source: Source,
        set: &RecordSet,
        mut stated: Records,
        standing: Standing,
    ) -> Bound<Records> {
        stated.filter.extend(standing.kinds.iter().cloned());
        if standing.rows.is_empty() {
            return Ok(stated);
        }
        let selects = |detail: &Detail| match detail {
            Detail::Test(test) => {
                matches!(test.check, Check::OneOf(_))
                    && matches!(
                        test.field,
                        Field::Column(_)
                            | Field::Role(Role::Specimen | Role::Evaluator | Role::TimePoint | Role::Position)
                    )
            }
            other => matches!(other, Detail::Parameters(_) | Detail::Visits(_)),
        };
        let selection = set.filters.iter().filter(|filter| filter.leaves().into_iter().all(selects));
        let filter = selection.map(|filter| self.filter(source, filter)).collect::<Bound<_>>()?;
        let stands = Condition::all(standing.rows);
        let rest = Records { relations: stated.relations.clone(), filter }.with(stands.clone());
        let text = if standing.is_by_flag {
            "Records that fit the question, but are not flagged for analysis or stand for no result: {records}, in {subjects}. They are left out."
        } else {
            "Records that fit the question, but repeat another or hold no result: {records}, in {subjects}. They are left out."
        };
        let effect = if standing.is_by_flag && source.dataset.topic() == Topic::Efficacy {
            Effect::LeftOut
        } else {
            Effect::SetAside
        };
        self.told
            .probes
            .push(Probe { rest: Some(rest), ..Probe::new(text, stated.with(stands.clone().negated()), effect) });
        Ok(stated.with(stands))
    }

    /// A test that was not done has a row, and is no result.
    fn has_a_result(&self, Results { source, set, parameter }: Results) -> Option<Condition> {
        let dataset =
            Some(source.dataset).filter(|dataset| dataset.topic() != Topic::Efficacy || !dataset.is_adam())?;
        let is_about_gaps = |detail: &Detail| matches!(detail, Detail::Test(test) if test.check == Check::Missing || matches!(test.field, Field::Column(_)));
        let columns: Vec<_> = result_columns(dataset).collect();
        let has_gaps = columns
            .iter()
            .filter_map(|column| parameter.filled.get(&column.name))
            .max()
            .is_some_and(|most| *most < parameter.rows);
        let is_listed = self.reading.measure == Measure::List(Unit::Records) && self.is_focus(set);
        let bounds = [UNDER, OVER].into_iter().filter(|_| parameter.grain.has_bounds).map(helper);
        let present = columns.iter().map(|column| source.value(column)).chain(bounds).map(Condition::present);
        let done = dataset.own_column("STAT").filter(|status| parameter.has(status)).map(|status| {
            values_where(source, status, |text| sage_catalog::values::mentions(text, &["not ", "nd "])).negated()
        });
        let conditions: Vec<_> = has_gaps.then(|| Condition::any(present.collect())).into_iter().chain(done).collect();
        (!conditions.is_empty() && !is_listed && !set.details().any(is_about_gaps)).then(|| Condition::all(conditions))
    }

    /// Leaves out derived rows and copied visits, unless they are all there is of what was asked for. The sponsor's
    /// average stands for its replicates.
    fn original_rows(&mut self, results: Results) -> Bound<Vec<Condition>> {
        let Results { source, set, parameter } = results;
        let (dataset, grain) = (source.dataset, &parameter.grain);
        let is_partly_derived =
            |how: &&Column| parameter.filled.get(&how.name).is_some_and(|derived| *derived < parameter.rows);
        let how = dataset.role(Role::Derivation).filter(is_partly_derived);
        let how = how.filter(|_| !set.details().any(|detail| tests(detail, Role::Derivation)));
        let mut filter = Vec::new();
        if let Some(average) = averages(source).filter(|_| how.is_some() && grain.is_averaged) {
            self.assume("Where the sponsor gives an average of replicates, it stands for them.");
            let mut rivals = self.series(source, &grain.kinds);
            rivals.filter.extend(same_visit(source));
            // An average over time points has none of its own.
            let shares =
                |name: &String| Condition::Any(vec![Condition::Missing(helper(name)), same_as_outer(helper(name))]);
            rivals.filter.extend(grain.occasions.iter().map(shares));
            filter.push(preferring(&if set.is(Quality::Baseline) { self.rivals(results)? } else { rivals }, average));
        }
        if results.takes_imputed() {
            self.note_imputation(source, set, parameter);
            return Ok(filter);
        }
        match how {
            Some(_) if set.is(Quality::Baseline) && !grain.repeats_at_baseline => {}
            Some(_) if set.is(Quality::Baseline) => {
                filter.push(preferring(&self.rivals(results)?, self.is_observed(source)))
            }
            Some(how) => {
                self.assume(format!("Derived rows ({}) are left out, so that no result counts twice.", how.name));
                let is_wanted = |visit: &str| {
                    results.is_named(visit) || self.is_by_visit(set) && visit.eq_ignore_ascii_case("baseline")
                };
                let wholly_derived =
                    results.at_visits(|visit| is_wanted(visit) && grain.derived_visits.iter().any(|own| own == visit));
                filter.push(Condition::any([self.is_observed(source)].into_iter().chain(wholly_derived).collect()));
            }
            None => {}
        }
        // A second baseline is a copy too, and is dealt with as a baseline.
        let is_copied = |name: &str| dataset.visits.iter().any(|visit| visit.name == name && is_copy(visit));
        if let Some(copy) = results
            .at_visits(is_copied)
            .filter(|_| set.visits().is_empty() && !set.is(Quality::Baseline) && !grain.is_copied_by_baseline)
        {
            self.assume("Visits that only repeat earlier records are left out, so that no result counts twice.");
            filter.push(copy.negated());
        }
        Ok(filter)
    }

    /// An efficacy result counts if the flag that covers its visit is set. For any other, the flag only breaks a tie.
    fn analysis_records(&mut self, results: Results, so_far: &[Condition]) -> Bound<Option<Condition>> {
        let Results { source, set, parameter } = results;
        let is_asked = |visit: &str| set.visits().is_empty() || results.is_named(visit);
        let mut visits_of: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (visit, flag) in parameter.grain.flags.iter().filter(|(visit, _)| is_asked(visit)) {
            visits_of.entry(flag).or_default().push(visit.as_str());
        }
        let tests_flag = |detail: &Detail| {
            source.dataset.analysis_flags().iter().any(|flag| self.tests_column(source, detail, flag))
        };
        if parameter.grain.flags.is_empty() || set.is(Quality::Baseline) || set.details().any(tests_flag) {
            return Ok(None);
        }
        let names = listed(&visits_of.keys().collect::<Vec<_>>(), "or");
        let mut covering = Vec::new();
        for (flag, visits) in visits_of.iter().filter_map(|(name, visits)| Some((source.dataset.column(name)?, visits)))
        {
            let unvisited = source
                .dataset
                .role(Role::Visit)
                .filter(|_| visits.contains(&""))
                .map(|visit| Condition::Missing(source.value(visit)));
            let at_visits = results.at_visits(|visit| visits.contains(&visit)).into_iter().chain(unvisited);
            let at_visits = (visits_of.len() > 1).then(|| Condition::any(at_visits.collect()));
            covering.push(Condition::all([self.is_set(source, flag)].into_iter().chain(at_visits).collect()));
        }
        if !results.takes_imputed() {
            let is_at_one_time = self.is_by_visit(set) || source.dataset.structure() == Structure::TimeToEvent;
            if covering.is_empty()
                || !is_at_one_time
                || !parameter.repeats_at_visit && source.dataset.role(Role::Visit).is_some()
                || !parameter.repeats
            {
                return Ok(None);
            }
            self.assume(format!("Where a subject has several records at a visit, {names} picks one."));
            let rivals = self.rivals(results)?.with(Condition::all(so_far.to_vec()));
            return Ok(Some(preferring(&rivals, Condition::any(covering))));
        }
        let is_threshold = |detail: &Detail| matches!(detail, Detail::Test(test) if matches!(test.check, Check::Compare(..) | Check::Between(..)) && !detail.is_timing());
        if !self.is_by_visit(set) && parameter.repeats && set.details().any(is_threshold) && set.imputation().is_none()
        {
            let options =
                ["Every observed result, unscheduled ones too", "Only the analysis records"].map(str::to_owned).into();
            let question =
                "Some results that could meet that are not flagged for analysis. Which should count?".to_owned();
            if self.choose(format!("results at any time in {}", source.dataset.name), question, options) == Some(0) {
                return Ok(Some(self.is_observed(source)));
            }
        }
        let own_visits = source.dataset.role(Role::Visit).map(|visit| parameter.choices(visit)).unwrap_or_default();
        let is_shown = |visit: &&str| {
            results.is_named(visit) || set.visits().is_empty() && self.is_by_visit(set) && !is_unscheduled(visit)
        };
        let bare: Vec<_> = own_visits
            .into_iter()
            .filter(is_shown)
            .filter(|visit| !parameter.grain.flags.contains_key(*visit))
            .collect();
        if !covering.is_empty() {
            self.assume(format!("Only the analysis records ({names}) are used."));
        }
        if !bare.is_empty() {
            self.caution(format!(
                "No record at {} is flagged for analysis, so all of those are used.",
                listed(&bare, "or")
            ));
        }
        covering.extend(results.at_visits(|visit| bare.contains(&visit)));
        if let Some((kind, values)) = &parameter.grain.unflagged {
            let flags = source.dataset.analysis_flags().into_iter().map(|flag| self.is_set(source, flag)).collect();
            let best = preferring(&self.rivals(results)?, Condition::any(flags));
            covering.push(Condition::All(vec![Condition::OneOf(Value::Record(kind.clone()), values.clone()), best]));
        }
        Ok(Some(Condition::any(covering)))
    }

    /// A result that stands once for each baseline counts once, unless the question is about its change.
    fn once_among_baselines(
        &mut self,
        Results { source, set, parameter }: Results,
        taken: Option<&Field>,
    ) -> Option<Condition> {
        let grain = &parameter.grain;
        let column = source.dataset.column(grain.baselines.as_ref()?).filter(|_| grain.is_copied_by_baseline)?;
        if self.depends_on_baseline(set, taken) || self.names_column(source, set, column) {
            return None;
        }
        self.assume(format!("A result that is given for each baseline ({}) counts once.", column.name));
        let mut copies = self.series(source, grain.qualifiers());
        let value = source.dataset.role(Role::Value).map(|value| source.value(value));
        match day(source).filter(|_| !self.is_by_visit(set)) {
            Some(day) => copies.filter.push(same_as_outer(day)),
            None => copies.filter.extend(same_visit(source)),
        }
        copies.filter.extend(value.map(same_as_outer));
        Some(Condition::Has(copies.with(against_outer(source.value(column), Op::Less))).negated())
    }

    /// Where nothing says which of a subject's results at a visit stands, the reviewer does.
    fn one_of_the_repeats(&mut self, results: Results, so_far: &[Condition]) -> Bound<Option<Condition>> {
        let Results { source, set, parameter } = results;
        let (dataset, grain) = (source.dataset, &parameter.grain);
        let repeats = if set.is(Quality::Baseline) {
            grain.repeats_at_baseline
        } else {
            self.is_by_visit(set)
                && grain
                    .repeats_at
                    .iter()
                    .any(|visit| results.is_named(visit) || set.visits().is_empty() && is_scheduled(visit))
        };
        let is_of_rows = self.is_focus(set)
            && matches!(self.reading.measure, Measure::Count(Unit::Records) | Measure::List(Unit::Records));
        if !repeats || is_of_rows || dataset.topic() == Topic::Exposure {
            return Ok(None);
        }
        let breaker =
            grain.tie_breaker.as_ref().and_then(|name| dataset.column(name)).filter(|_| !set.is(Quality::Baseline));
        let preferred =
            breaker.into_iter().flat_map(|column| parameter.values_of(column).iter().map(move |value| (column, value)));
        let preferred: Vec<_> = preferred.collect();
        let worded = preferred.iter().map(|(column, value)| format!("The one whose {} is {value}", column.title()));
        let question = format!(
            "Some subjects have more than one result at a visit in {}, and nothing says which stands. Which should count?",
            dataset.title()
        );
        let options = REPEATS.map(str::to_owned).into_iter().chain(worded).collect();
        let taken = self.choose(format!("repeated results in {}", dataset.name), question, options).unwrap_or(0);
        let mut rivals = self.rivals(results)?.with(Condition::all(so_far.to_vec()));
        let mut filter = Vec::new();
        match taken {
            2 => self.averaged.push((set.clone(), parameter.code.clone(), rivals.clone())),
            3 => return Ok(None),
            4.. => {
                let (column, value) = preferred[taken - REPEATS.len()];
                let best = preferring(&rivals, Condition::OneOf(source.value(column), vec![value.clone()]));
                rivals.filter.push(best.clone());
                filter.push(best);
            }
            _ => {}
        }
        let beyond = against_outer(helper(RECORD_ORDER), if taken == 1 { Op::Less } else { Op::Greater });
        filter.push(Condition::Has(rivals.with(beyond)).negated());
        Ok(Some(Condition::all(filter)))
    }

    /// A result, or the mean of its repeats where the reviewer chose that.
    pub(super) fn averaged_if_chosen(&self, source: Source, value: Value) -> Value {
        let code = source.dataset.role(Role::ParameterCode).map(|code| source.value(code));
        let of_set = self.averaged.iter().filter(|(set, ..)| Some(set) == source.records);
        let means = of_set.filter_map(|(_, own, rivals)| {
            let mean = Value::PerSubject {
                pick: crate::Pick::Mean,
                value: value.clone().into(),
                order: None,
                records: rivals.clone(),
            };
            Some((Condition::OneOf(code.clone()?, vec![own.clone()]), mean))
        });
        let mut cases: Vec<_> = means.collect();
        cases.dedup();
        if cases.is_empty() { value } else { Value::Cases([cases, vec![(Condition::ALWAYS, value)]].concat()) }
    }
}
