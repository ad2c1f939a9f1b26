//! Sets of records, and what the clinical words for them mean.

use sage_catalog::repair::NEWS;
use sage_catalog::values::folded;
use sage_catalog::{Column, Role, Structure, Topic, is_uncoded};

use super::caveats::Effect;
use super::{Binder, Bound, Source, Unbound, canonical, sorted};
use crate::algebra::{Condition, Records, Value};
use crate::{Detail, Field, Filter, Logic, Measure, Op, Quality, RecordSet};

pub(super) fn values_where(source: Source, column: &Column, keep: impl Fn(&str) -> bool) -> Condition {
    let mut values: Vec<_> = column.texts().filter(|value| keep(value)).map(str::to_owned).collect();
    values.sort();
    Condition::OneOf(source.value(column), values)
}

/// A column of the records that a survey added for the rules to read.
pub(super) fn helper(name: &str) -> Value {
    Value::Record(name.to_owned())
}

pub(super) fn same_as_outer(value: Value) -> Condition {
    Condition::Same(value.clone(), Value::Outer(value.into()))
}

pub(super) fn against_outer(value: Value, op: Op) -> Condition {
    Condition::Compare(value.clone(), op, Value::Outer(value.into()))
}

impl<'a> Binder<'a> {
    /// The records that the reading counts, lists or summarises.
    pub(super) fn focus(&mut self, set: &'a RecordSet) -> Bound<Records> {
        let summarised = match &self.reading.measure {
            Measure::Summary { of, .. } => of.first().map(crate::Target::field),
            _ => None,
        };
        self.records_for(set, summarised)
    }

    pub(super) fn records(&mut self, set: &RecordSet) -> Bound<Records> {
        self.records_for(set, None)
    }

    /// `taken` is the field that will be read from the records, if one will.
    pub(super) fn records_for(&mut self, set: &RecordSet, taken: Option<&Field>) -> Bound<Records> {
        let source = self.source(set)?;
        self.reach(source);
        if let Some(records) = self.carried(source, set, taken)? {
            return Ok(records);
        }
        let is_of_results = matches!(source.dataset.structure(), Structure::Findings | Structure::TimeToEvent);
        // These come first, since they can change what a result's value is.
        let standing = if is_of_results { Some(self.standing(source, set, taken)?) } else { None };
        let filter = set.filters.iter().map(|filter| self.filter(source, filter)).collect::<Bound<_>>()?;
        let mut records = Records { relations: self.relations(source), filter };
        records.filter.extend(self.occurred(source, set));
        if let Some(standing) = standing {
            records.filter.extend(self.findings_defaults(source, set, taken)?);
            records = self.standing_among(source, set, records, standing)?;
        } else if let Some(once) = self.once_for_each_episode(source, set, taken, &records) {
            records.filter.push(once);
        }
        let on_treatment = self.on_own_treatment(source, &records);
        Ok(Records { filter: canonical(records.filter.into_iter().chain(on_treatment).collect()), ..records })
    }

    /// Notes which parameters are read, so that the plan gets their repairs.
    pub(super) fn reach(&mut self, source: Source) {
        for relation in self.relations(source) {
            let parameters = self.parameters(source).into_iter();
            self.reached.extend(parameters.map(|parameter| (relation.clone(), parameter.code.clone())));
        }
    }

    pub(super) fn is_focus(&self, set: &RecordSet) -> bool {
        self.reading.records.as_ref() == Some(set)
    }

    pub(super) fn filter(&mut self, source: Source, filter: &Filter) -> Bound<Condition> {
        let mut each = |parts: &[Filter]| parts.iter().map(|part| self.filter(source, part)).collect::<Bound<Vec<_>>>();
        Ok(match filter {
            Logic::Any(parts) => Condition::any(sorted(each(parts)?)),
            Logic::All(parts) => Condition::all(canonical(each(parts)?)),
            Logic::Is(detail) => self.detail(source, detail)?,
            Logic::Not(inner) => match inner.as_ref() {
                Logic::Is(Detail::Test(test)) => self.negated_test(source, test)?,
                Logic::Is(Detail::Quality(Quality::Related)) => self.quality(source, Quality::Unrelated)?,
                other => self.filter(source, other)?.negated(),
            },
        })
    }

    fn detail(&mut self, source: Source, detail: &Detail) -> Bound<Condition> {
        match detail {
            Detail::Test(test) => self.test(source, test),
            Detail::Terms(terms) => self.named_terms(source, terms),
            Detail::Parameters(codes) => self.named_parameters(source, codes),
            Detail::Visits(visits) => self.named_visits(source, visits),
            Detail::Quality(quality) => self.quality(source, *quality),
            Detail::Range { side, flag } => self.range(source, *side, flag.as_deref()),
            Detail::AtBaseline(filter) => self.baseline_passes(source, filter),
            Detail::Relative(relative) => self.relative(source, relative),
            Detail::During(other) => self.during(source, other),
            Detail::Place(place) => self.place(source, *place),
            Detail::Run { length, of } => self.run(source, *length, of),
            Detail::Group(group) if group.terms.is_empty() => {
                self.tell(format!("No term of {} was ever recorded in this study.", group.title()), Effect::Absence);
                Ok(Condition::Any(Vec::new()))
            }
            Detail::Group(group) => self.named_terms(source, &group.terms),
        }
    }

    /// A term is matched as coded. A medication, or a term that was never coded, is matched as reported too.
    fn named_terms(&mut self, source: Source, terms: &[String]) -> Bound<Condition> {
        let coded = self.column(source.dataset, Role::Term)?;
        let spelled = |column: &Column, term: &str| {
            let exact = column.texts().find(|text| *text == term);
            exact.or_else(|| column.texts().find(|text| folded(text) == folded(term))).map(str::to_owned)
        };
        let reported = source.dataset.role(Role::ReportedTerm).filter(|reported| reported.name != coded.name);
        let (mut as_coded, mut as_reported) = (Vec::new(), Vec::new());
        for term in terms {
            let (own, verbatim) = (spelled(coded, term), reported.and_then(|reported| spelled(reported, term)));
            if own.is_none() && verbatim.is_none() {
                let noun = crate::english::records_noun(source.dataset);
                self.tell(format!("\"{term}\" was never recorded in this study's {noun}."), Effect::Absence);
                as_coded.push(term.clone());
            }
            as_reported.extend(verbatim.filter(|_| own.is_none() || source.dataset.topic() == Topic::Medications));
            as_coded.extend(own);
        }
        let matches =
            [(Some(coded), as_coded), (reported, as_reported)].into_iter().filter_map(|(column, mut terms)| {
                terms.sort();
                terms.dedup();
                Some(Condition::OneOf(source.value(column.filter(|_| !terms.is_empty())?), terms))
            });
        Ok(Condition::any(matches.collect()))
    }

    pub(super) fn quality(&mut self, source: Source, quality: Quality) -> Bound<Condition> {
        let dataset = source.dataset;
        let flag = |binder: &mut Self, role| Ok(binder.is_set(source, binder.column(dataset, role)?));
        let has = |role| dataset.role(role).is_some();
        let day = |binder: &mut Self, op| binder.day_passes(source, op, Value::Number(1.0));
        match quality {
            Quality::Serious => flag(self, Role::Serious),
            Quality::SeriousByAnyCriterion => {
                let criteria: Vec<_> = Role::SERIOUSNESS_CRITERIA.into_iter().filter(|role| has(*role)).collect();
                if criteria.is_empty() {
                    return Err(super::lacks("criteria of seriousness, such as hospitalisation"));
                }
                let flags = has(Role::Serious).then_some(Role::Serious).into_iter().chain(criteria);
                Ok(Condition::any(flags.map(|role| flag(self, role)).collect::<Bound<_>>()?))
            }
            Quality::Emergent if dataset.structure() == Structure::Findings && !has(Role::Emergent) => {
                self.post_baseline(source)
            }
            Quality::Emergent => flag(self, Role::Emergent),
            Quality::Related | Quality::Unrelated => self.related(source, quality == Quality::Related),
            Quality::Fatal => self.fatal(source),
            Quality::Coded => {
                let term = self.column(dataset, Role::Term)?;
                let placeholder =
                    term.texts().any(is_uncoded).then(|| values_where(source, term, is_uncoded).negated());
                Ok(Condition::all([Condition::present(source.value(term))].into_iter().chain(placeholder).collect()))
            }
            Quality::Ongoing => self.ongoing(source),
            Quality::Baseline if dataset.structure() == Structure::Occurrence => {
                self.assume("At baseline means started on or before day 1, and not ended before it.");
                let has_ended =
                    Condition::Compare(self.role_number(source, Role::EndDay)?, Op::Less, Value::Number(1.0));
                Ok(Condition::All(vec![day(self, Op::Greater)?.negated(), has_ended.negated()]))
            }
            Quality::Baseline => self.baseline_record(source),
            Quality::PostBaseline => self.post_baseline(source),
            Quality::BeforeTreatment if has(Role::PriorFlag) => flag(self, Role::PriorFlag),
            Quality::BeforeTreatment => day(self, Op::Less),
            Quality::OnTreatment if has(Role::OnTreatmentFlag) => flag(self, Role::OnTreatmentFlag),
            Quality::OnTreatment => self.between_doses(source),
            Quality::New => self.news(helper(NEWS), 2.0),
            Quality::Changed => self.news(helper(NEWS), 1.0),
            Quality::Observed => Ok(self.is_observed(source)),
            Quality::Event | Quality::Censored => {
                let op = if quality == Quality::Event { Op::Equal } else { Op::Greater };
                Ok(Condition::Compare(self.role_number(source, Role::Censored)?, op, Value::Number(0.0)))
            }
            Quality::LastCarried | Quality::BaselineCarried | Quality::NonResponder => {
                Ok(self.imputed_only_by(source, quality))
            }
            Quality::AnyTime | Quality::AnyPosition | Quality::WithImputed | Quality::Episode => Ok(Condition::ALWAYS),
        }
    }

    /// That a column which the comparison with the cut before added has this value.
    pub(super) fn news(&mut self, column: Value, value: f64) -> Bound<Condition> {
        let first = "This data cut was not compared with an earlier one when it was imported, so nothing in it is new or changed.";
        let earlier = self.catalog.earlier_cut.as_ref().ok_or_else(|| Unbound::NotInStudy(first.to_owned()))?;
        self.assume(format!("New and changed are against data cut {earlier}, the one before this."));
        Ok(Condition::Compare(column, Op::Equal, Value::Number(value)))
    }

    pub(super) fn not_in_dataset(&self, source: Source, what: &str, name: &str) -> Unbound {
        Unbound::NotInStudy(format!("This study has no {what} \"{name}\" in {}.", source.dataset.name))
    }
}

/// Whether a detail tests the column with a role.
pub(super) fn tests(detail: &Detail, role: Role) -> bool {
    matches!(detail, Detail::Test(test) if test.field == Field::Role(role))
}
