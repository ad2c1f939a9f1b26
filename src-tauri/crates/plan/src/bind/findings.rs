//! The rules for labs, vitals and other measurements: baselines, visits, derived rows and reference ranges.

use sage_catalog::{Catalog, Column, Dataset, Parameter, Role, Topic, Visit};

use super::fields::change;
use super::records::{is_set, tests, values_where};
use super::{Binder, Bound, Source};
use crate::algebra::{Condition, Records, Value};
use crate::{Detail, Field, Filter, Grouping, Logic, Op, Pick, Quality, Reading, RecordSet, Side, Target};

/// A lab dataset and the others that hold different tests in the same layout, as when chemistry and haematology
/// are delivered apart.
pub fn sibling_labs<'a>(catalog: &'a Catalog, dataset: &'a Dataset) -> Vec<&'a Dataset> {
    let layout = |dataset: &'a Dataset| {
        [Role::ParameterCode, Role::Value, Role::UpperLimit, Role::Visit]
            .map(|role| dataset.role(role).map(|column| &column.name))
    };
    let mut family = vec![dataset];
    for other in catalog.about(Topic::Labs).into_iter().filter(|_| dataset.topic() == Topic::Labs) {
        let overlaps = family
            .iter()
            .any(|member| other.parameters.iter().any(|parameter| member.parameter(&parameter.code).is_some()));
        if !overlaps && other.name != dataset.name && layout(other) == layout(dataset) {
            family.push(other);
        }
    }
    family
}

/// A visit that only repeats rows of other visits, as an end-of-treatment visit often does.
fn is_copy(visit: &Visit) -> bool {
    visit.copied_rows * 10 >= visit.rows * 9
}

fn is_change(field: &Field) -> bool {
    matches!(field, Field::Role(Role::Change | Role::PercentChange) | Field::Times(Role::Baseline))
}

fn named_visits(set: &RecordSet) -> Vec<&String> {
    let positive = set.filters.iter().filter(|filter| !matches!(filter, Logic::Not(_))).flat_map(Logic::leaves);
    positive.flat_map(|detail| if let Detail::Visits(visits) = detail { visits.as_slice() } else { &[] }).collect()
}

fn same_as_outer(column: &Column) -> Condition {
    let value = Value::Record(column.name.clone());
    Condition::Same(value.clone(), Value::Outer(value.into()))
}

impl<'a> Binder<'a> {
    fn family<'s>(&self, source: Source<'s>) -> Vec<&'s Dataset>
    where
        'a: 's,
    {
        let codes = source.records.map(RecordSet::parameters).unwrap_or_default();
        let mut family = sibling_labs(self.catalog, source.dataset);
        family.retain(|member| {
            member.name == source.dataset.name
                || codes.is_empty()
                || codes.iter().any(|code| member.parameter(code).is_some())
        });
        family
    }

    pub(super) fn relations(&self, source: Source) -> Vec<String> {
        let mut relations: Vec<_> = self.family(source).into_iter().map(|member| member.relation.clone()).collect();
        relations.sort();
        relations
    }

    /// The parameters that a set of records can hold.
    pub(super) fn parameters<'s>(&self, source: Source<'s>) -> Vec<&'s Parameter>
    where
        'a: 's,
    {
        let codes = source.records.map(RecordSet::parameters).unwrap_or_default();
        let all = self.family(source).into_iter().flat_map(|member| &member.parameters);
        all.filter(|parameter| codes.is_empty() || codes.contains(&parameter.code.as_str())).collect()
    }

    pub(super) fn named_parameters(&mut self, source: Source, codes: &[String]) -> Bound<Condition> {
        let family = sibling_labs(self.catalog, source.dataset);
        if let Some(unknown) = codes.iter().find(|code| family.iter().all(|member| member.parameter(code).is_none())) {
            return Err(self.not_in_dataset(source, "parameter", unknown));
        }
        let mut codes = codes.to_vec();
        codes.sort();
        codes.dedup();
        Ok(Condition::OneOf(source.value(self.column(source.dataset, Role::ParameterCode)?), codes))
    }

    pub(super) fn named_visits(&mut self, source: Source, visits: &[String]) -> Bound<Condition> {
        let column = self.column(source.dataset, Role::Visit)?;
        match visits.iter().find(|visit| column.texts().all(|known| known != *visit)) {
            Some(unknown) => Err(self.not_in_dataset(source, "visit", unknown)),
            None => Ok(values_where(source, column, |known| visits.iter().any(|visit| visit == known))),
        }
    }

    /// Whether a set of records is taken visit by visit, so that a subject should have one record at each.
    pub(super) fn is_by_visit(&self, set: &RecordSet) -> bool {
        let is_focus = self.reading.records.as_ref() == Some(set);
        !named_visits(set).is_empty()
            || is_focus && self.reading.groups.contains(&Grouping::Across(Target::Record(Field::Role(Role::Visit))))
    }

    pub(super) fn findings_defaults(
        &mut self,
        source: Source,
        set: &RecordSet,
        taken: Option<&Field>,
    ) -> Bound<Vec<Condition>> {
        self.check_recorded(source, set)?;
        let dataset = source.dataset;
        let parameters = self.parameters(source);
        let all_have = |column: &&Column| parameters.iter().all(|parameter| parameter.has(column));
        let analysis_flag = dataset.role(Role::AnalysisFlag).filter(all_have);
        let mut filter = Vec::new();
        if dataset.topic() == Topic::Efficacy || set.is(Quality::WithImputed) {
            if let Some(flag) = analysis_flag.filter(|_| !set.is(Quality::Baseline)) {
                self.assume(format!("Only the analysis records ({} = 'Y') are used.", flag.name));
                filter.push(is_set(source, flag));
            }
            self.note_imputation(source, set);
        } else {
            let original = self.original_rows(source, set);
            let has_ties = self.is_by_visit(set) && parameters.iter().any(|parameter| parameter.repeats_at_visit);
            if let Some(flag) = analysis_flag.filter(|_| has_ties) {
                self.assume(format!("Where a subject has several records at a visit, {} picks one.", flag.name));
                let mut rivals = self.same_series(source, &[Role::Visit, Role::TimePoint, Role::Position]);
                rivals.filter.extend(original.iter().cloned().chain([is_set(source, flag)]));
                filter.push(Condition::Any(vec![is_set(source, flag), Condition::Has(rivals).negated()]));
            }
            filter.extend(original);
        }
        let is_timed = self.is_by_visit(set) || set.details().any(Detail::is_timing);
        let tests_change = set.details().any(|detail| match detail {
            Detail::Test(test) => is_change(&test.field),
            other => matches!(other, Detail::AtBaseline(_)),
        });
        if !is_timed
            && (tests_change || taken.is_some_and(is_change))
            && parameters.iter().any(|parameter| parameter.repeats)
        {
            self.assume("A change or shift is looked for in post-baseline records.");
            filter.push(self.quality(source, Quality::PostBaseline)?);
        } else if !is_timed
            && parameters.iter().any(|parameter| parameter.repeats)
            && dataset.role(Role::Baseline).or(dataset.role(Role::BaselineFlag)).is_some()
        {
            let alternative = self
                .with_focus(set, Quality::PostBaseline)
                .map(|reading| super::Alternative::new("At any time", "Post-baseline only", reading));
            self.assume_or(
                "The question gives no time, so every record counts, baseline and unscheduled ones too.",
                alternative,
            );
        }
        Ok(filter)
    }

    /// The reading with one more quality on its records, if `set` is those records.
    pub(super) fn with_focus(&self, set: &RecordSet, quality: Quality) -> Option<Reading> {
        let mut reading = self.reading.clone();
        reading.records.as_mut().filter(|records| *records == set)?.filters.push(Logic::Is(Detail::Quality(quality)));
        Some(reading)
    }

    /// A grade or limit that no record of a test holds is missing from the study. It must not count as zero.
    fn check_recorded(&self, source: Source, set: &RecordSet) -> Bound<()> {
        let parameters = self.parameters(source);
        for detail in set.details() {
            let Detail::Test(test) = detail else { continue };
            let (Field::Role(role @ (Role::Grade | Role::Value))
            | Field::Times(role @ (Role::UpperLimit | Role::LowerLimit))) = &test.field
            else {
                continue;
            };
            if source
                .dataset
                .role(*role)
                .is_some_and(|column| !parameters.iter().any(|parameter| parameter.has(column)))
            {
                let names: Vec<_> = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
                return Err(super::lacks(format!("{} for {}", role.title(), names.join(" or "))));
            }
        }
        Ok(())
    }

    fn note_imputation(&mut self, source: Source, set: &RecordSet) {
        let parameters = self.parameters(source);
        let imputes = source
            .dataset
            .role(Role::Derivation)
            .is_some_and(|how| parameters.iter().any(|parameter| parameter.has(how)));
        if imputes && !set.is(Quality::Observed) && !set.is(Quality::WithImputed) && !set.is(Quality::Baseline) {
            let alternative = self
                .with_focus(set, Quality::Observed)
                .map(|reading| super::Alternative::new("Imputed records included", "Observed records only", reading));
            self.assume_or("Imputed records, such as those carried forward, are included.", alternative);
        }
    }

    /// Leaves out derived rows and copied visits, unless they are all there is of what was asked for.
    fn original_rows(&mut self, source: Source, set: &RecordSet) -> Vec<Condition> {
        let dataset = source.dataset;
        let named = named_visits(set);
        let (asked, others): (Vec<_>, Vec<_>) = dataset.visits.iter().partition(|visit| named.contains(&&visit.name));
        let visit_in = |visits: Vec<&Visit>| {
            let column = dataset.role(Role::Visit).filter(|_| !visits.is_empty())?;
            Some(values_where(source, column, |name| visits.iter().any(|visit| visit.name == name)))
        };
        let mut filter = Vec::new();
        let parameters = self.parameters(source);
        let derivation = dataset.role(Role::Derivation).filter(|how| {
            let is_partly_derived = |parameter: &&Parameter| {
                parameter.filled.get(&how.name).is_some_and(|derived| *derived < parameter.rows)
            };
            parameters.iter().any(is_partly_derived) && !set.details().any(|detail| tests(detail, Role::Derivation))
        });
        if let Some(how) = derivation {
            self.assume(format!("Derived rows ({}) are left out, so that no result counts twice.", how.name));
            let wholly_derived = visit_in(asked.into_iter().filter(|visit| visit.derived_rows == visit.rows).collect());
            filter.push(Condition::any(
                [Condition::Missing(source.value(how))].into_iter().chain(wholly_derived).collect(),
            ));
        }
        let copies = others.into_iter().filter(|visit| is_copy(visit) && visit.derived_rows < visit.rows).collect();
        if let Some(copy) = visit_in(copies).filter(|_| named.is_empty() && !set.is(Quality::Baseline)) {
            self.assume("Visits that only repeat earlier records are left out, so that no result counts twice.");
            filter.push(copy.negated());
        }
        filter
    }

    /// The subject's records of the same parameter that also agree in these roles.
    fn same_series(&self, source: Source, roles: &[Role]) -> Records {
        let columns = [Role::ParameterCode].iter().chain(roles).filter_map(|role| source.dataset.role(*role));
        Records { relations: self.relations(source), filter: columns.map(same_as_outer).collect() }
    }

    /// The flagged baseline record; failing a flag, the visit of that name.
    pub(super) fn baseline_record(&mut self, source: Source) -> Bound<Condition> {
        let lacking = match self.column(source.dataset, Role::BaselineFlag) {
            Ok(flag) => return Ok(is_set(source, flag)),
            Err(lacking) => lacking,
        };
        let visit =
            source.dataset.visits.iter().find(|visit| visit.name.eq_ignore_ascii_case("baseline")).ok_or(lacking)?;
        self.named_visits(source, std::slice::from_ref(&visit.name))
    }

    pub(super) fn after_baseline_visit(&mut self, source: Source) -> Bound<Condition> {
        let visits = &source.dataset.visits;
        let baseline = visits.iter().position(|visit| visit.name.eq_ignore_ascii_case("baseline"));
        let later =
            &visits[baseline.ok_or_else(|| super::lacks(format!("study days in {}", source.dataset.name)))? + 1..];
        self.named_visits(source, &later.iter().map(|visit| visit.name.clone()).collect::<Vec<_>>())
    }

    fn baseline_series(&mut self, source: Source) -> Bound<Records> {
        let mut records = self.same_series(source, &[Role::TimePoint, Role::Position]);
        records.filter.push(self.baseline_record(source)?);
        Ok(records)
    }

    pub(super) fn at_baseline(&mut self, source: Source, role: Role) -> Bound<Value> {
        let value = self.locate(source, &Field::Role(role))?.value.into();
        Ok(Value::PerSubject { pick: Pick::Highest, value, order: None, records: self.baseline_series(source)? })
    }

    pub(super) fn baseline_passes(&mut self, source: Source, filter: &Filter) -> Bound<Condition> {
        let mut records = self.baseline_series(source)?;
        records.filter.push(self.filter(source, filter)?);
        Ok(Condition::Has(records))
    }

    /// Change between two visits at one position, or between two positions at one visit.
    pub(super) fn change_from(&mut self, source: Source, reference: &Filter, percent: bool) -> Bound<Value> {
        let is_other_visit = reference.leaves().into_iter().any(Detail::is_timing);
        let mut records =
            self.same_series(source, if is_other_visit { &[Role::TimePoint, Role::Position] } else { &[Role::Visit] });
        records.filter.push(self.filter(source, reference)?);
        match source.dataset.role(Role::AnalysisFlag).filter(|_| source.dataset.topic() == Topic::Efficacy) {
            Some(flag) => records.filter.push(is_set(source, flag)),
            None => records.filter.push(self.quality(source, Quality::Observed)?),
        }
        let value = self.role_number(source, Role::Value)?;
        let earlier = Value::PerSubject { pick: Pick::Highest, value: value.clone().into(), order: None, records };
        Ok(change(value, earlier, percent))
    }

    /// By the study's range flag; failing that, by the value against its limits.
    pub(super) fn range(&mut self, source: Source, side: Side, flag: Option<&str>) -> Bound<Condition> {
        let parameters = self.parameters(source);
        let is_filled = |column: &&Column| parameters.iter().any(|parameter| parameter.has(column));
        let named = flag
            .map(|name| source.dataset.column(name).ok_or_else(|| self.not_in_dataset(source, "column", name)))
            .transpose()?;
        if let Some(flag) = named.or_else(|| source.dataset.candidates(Role::RangeFlag).find(is_filled)) {
            self.assume(format!("High, low and normal follow the range flag {}.", flag.name));
            return Ok(values_where(source, flag, |value| match (value.to_uppercase().chars().next(), side) {
                (Some('H'), Side::High) | (Some('L'), Side::Low) | (Some('H' | 'L' | 'A'), Side::Abnormal) => true,
                (Some('N'), Side::Normal) => !value.to_uppercase().starts_with("NOT"),
                _ => false,
            }));
        }
        if !source.dataset.candidates(Role::UpperLimit).any(|limit| is_filled(&limit)) {
            return Err(super::lacks(format!(
                "reference ranges for that in {}. Give a threshold instead",
                source.dataset.name
            )));
        }
        self.assume("High, low and normal compare each value with its own limits.");
        let value = self.role_number(source, Role::Value)?;
        let mut beyond = |op, limit| Ok(Condition::Compare(value.clone(), op, self.role_number(source, limit)?));
        Ok(match side {
            Side::High => beyond(Op::Greater, Role::UpperLimit)?,
            Side::Low => beyond(Op::Less, Role::LowerLimit)?,
            Side::Abnormal => {
                Condition::Any(vec![beyond(Op::Greater, Role::UpperLimit)?, beyond(Op::Less, Role::LowerLimit)?])
            }
            Side::Normal => Condition::All(vec![
                beyond(Op::AtMost, Role::UpperLimit)?,
                beyond(Op::Less, Role::LowerLimit)?.negated(),
            ]),
        })
    }
}
