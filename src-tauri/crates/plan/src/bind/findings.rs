//! The rules for labs, vitals and other measurements: their parameters, visits and reference ranges.

use sage_catalog::values::{folded, listed, mentions};
use sage_catalog::{Catalog, Column, Dataset, Parameter, Role, Structure, Topic};

use super::baseline::is_about_change;
use super::caveats::{Effect, Probe};
use super::records::values_where;
use super::{Binder, Bound, Source, Unbound};
use crate::algebra::Condition;
use crate::{Detail, Field, Grouping, Logic, Measure, Op, Quality, Reading, RecordSet, Side, Target, Unit};

/// Which way a range flag's value points, if any.
fn side_named(flag: &str) -> Option<Side> {
    let has = |stems: &[&str]| mentions(flag, stems);
    match () {
        () if has(&["h ", "hh ", "hi ", "high", "above", "elevated"]) || flag.starts_with('>') => Some(Side::High),
        () if has(&["l ", "ll ", "lo ", "low", "below"]) || flag.starts_with('<') => Some(Side::Low),
        () if has(&["a ", "abn", "not normal", "out "]) && !has(&["n a "]) => Some(Side::Abnormal),
        () => (has(&["n ", "norm", "wnl", "within", "in range"]) && !has(&["n a "])).then_some(Side::Normal),
    }
}

/// A lab dataset and the others that hold different tests in the same layout, as when chemistry and haematology
/// are delivered apart.
pub fn sibling_labs<'a>(catalog: &'a Catalog, dataset: &'a Dataset) -> Vec<&'a Dataset> {
    let layout = |dataset: &'a Dataset| {
        [Role::ParameterCode, Role::Value, Role::UpperLimit, Role::Visit]
            .map(|role| dataset.role(role).map(|column| &column.name))
    };
    let mut family = vec![dataset];
    for other in (dataset.topic() == Topic::Labs).then(|| catalog.about(Topic::Labs)).into_iter().flatten() {
        let overlaps = family
            .iter()
            .any(|member| other.parameters.iter().any(|parameter| member.parameter(&parameter.code).is_some()));
        if !overlaps && other.name != dataset.name && layout(other) == layout(dataset) {
            family.push(other);
        }
    }
    family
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
        let is_named = |known: &str| visits.iter().any(|visit| folded(visit) == folded(known));
        if let Some(unknown) = visits.iter().find(|visit| column.texts().all(|known| folded(known) != folded(visit))) {
            return Err(self.not_in_dataset(source, "visit", unknown));
        }
        if let [parameter] = self.parameters(source).as_slice()
            && let own @ [_, ..] = parameter.values_of(column)
            && !own.iter().any(|known| is_named(known))
            && source.records.is_some_and(|set| set.visits().iter().any(|visit| visits.contains(visit)))
        {
            let recorded = source.dataset.visits.iter().map(|visit| &visit.name).filter(|visit| own.contains(visit));
            return Err(Unbound::NotInStudy(format!(
                "This study did not record {} at {}. It did at {}.",
                parameter.name,
                listed(visits, "or"),
                listed(&recorded.collect::<Vec<_>>(), "and")
            )));
        }
        Ok(values_where(source, column, is_named))
    }

    /// Whether a set of records is taken visit by visit, so that a subject should have one record at each.
    pub(super) fn is_by_visit(&self, set: &RecordSet) -> bool {
        let by_visit = Grouping::Across(Target::Record(Field::Role(Role::Visit)));
        !set.visits().is_empty() || self.is_focus(set) && self.reading.groups.contains(&by_visit)
    }

    /// The time at which results count where the question gives none.
    pub(super) fn findings_defaults(
        &mut self,
        source: Source,
        set: &RecordSet,
        taken: Option<&Field>,
    ) -> Bound<Option<Condition>> {
        self.check_recorded(source, set)?;
        let dataset = source.dataset;
        if dataset.structure() != Structure::Findings
            || !self.parameters(source).iter().any(|parameter| parameter.repeats)
        {
            return Ok(None);
        }
        if let Some(whole) = self.over_the_whole_study(source, set) {
            return Ok(Some(whole));
        }
        if is_about_change(set, taken) {
            return self.after_baseline(source, set);
        }
        if self.takes_any_time(source, set) {
            let alternative = self.with_focus(set, Quality::PostBaseline);
            let alternative =
                alternative.map(|reading| super::Alternative::new("At any time", "Post-baseline only", reading));
            self.assume_or(
                "The question gives no time, so every record counts, baseline and unscheduled ones too.",
                alternative,
            );
        }
        Ok(None)
    }

    /// A result such as compliance may be given for each interval and again for all of them, which is the one meant.
    fn over_the_whole_study(&mut self, source: Source, set: &RecordSet) -> Option<Condition> {
        let visits = source.dataset.role(Role::Visit).filter(|_| !self.is_by_visit(set))?;
        let [parameter] = self.parameters(source)[..] else { return None };
        let is_whole = |visit: &&String| ["OVERALL", "TOTAL", "ENTIRE STUDY", "WHOLE STUDY"].contains(&&*folded(visit));
        let whole =
            parameter.values_of(visits).iter().find(is_whole).filter(|_| !set.details().any(Detail::is_timing))?;
        self.assume(format!("The results at \"{whole}\" are used, and not those of its parts."));
        Some(Condition::OneOf(source.value(visits), vec![whole.clone()]))
    }

    fn takes_any_time(&self, source: Source, set: &RecordSet) -> bool {
        let has_baseline = source.dataset.role(Role::Baseline).or(source.dataset.role(Role::BaselineFlag)).is_some();
        has_baseline
            && !self.is_by_visit(set)
            && !set.details().any(|detail| detail.is_timing() || detail.is_positional())
    }

    /// Where an any-time threshold is met at baseline too, the count without baseline is given beside it.
    pub(super) fn without_baseline(&mut self, source: Source, set: &RecordSet) -> Bound<Option<Probe>> {
        let is_threshold = set.details().any(|detail| matches!(detail, Detail::Test(_) | Detail::Range { .. }));
        let unit = match self.reading.measure {
            Measure::Count(unit) | Measure::List(unit) => unit,
            Measure::Exists => Unit::Subjects,
            _ => return Ok(None),
        };
        if !is_threshold || !self.is_focus(set) || !self.takes_any_time(source, set) || is_about_change(set, None) {
            return Ok(None);
        }
        let (later, all) = (self.post_baseline(source)?, self.records(set)?);
        let text = "This counts results from before treatment too. After baseline alone there are {other records}, in {other subjects}.";
        Ok(Some(Probe {
            rest: Some(all.with(later.clone())),
            ..Probe::new(text, all.with(later.negated()), Effect::Contrast(unit))
        }))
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

    /// By the study's range flag; failing that, by the value against its limits.
    pub(super) fn range(&mut self, source: Source, side: Side, flag: Option<&str>) -> Bound<Condition> {
        let parameters = self.parameters(source);
        let is_filled = |column: &&Column| parameters.iter().any(|parameter| parameter.has(column));
        let named = flag
            .map(|name| source.dataset.column(name).ok_or_else(|| self.not_in_dataset(source, "column", name)))
            .transpose()?;
        if let Some(flag) = named.or_else(|| source.dataset.candidates(Role::RangeFlag).find(is_filled)) {
            self.assume(format!("High, low and normal follow the range flag {}.", flag.name));
            let is_wanted = |own| own == side || side == Side::Abnormal && own != Side::Normal;
            let judge = |value: &str| side_named(value).map(is_wanted);
            let word = crate::english::capitalised(side.title());
            let [wanted, _] = self.sides(flag, [&word, &format!("Not {}", side.title())], judge);
            return Ok(Condition::OneOf(source.value(flag), wanted));
        }
        if !source.dataset.candidates(Role::UpperLimit).any(|limit| is_filled(&limit)) {
            return Err(super::lacks(format!(
                "reference ranges for that in {}. Give a threshold instead",
                source.dataset.name
            )));
        }
        self.assume("High, low and normal compare each value with its own limits.");
        let mut beyond = |op, limit| self.compare(source, &Field::Times(limit), op, 1.0);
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
