//! Sets of records, and what the clinical words for them mean.

use sage_catalog::{Column, Role, Structure, Topic, is_uncoded};

use super::{Binder, Bound, Source, Unbound, canonical, sorted};
use crate::algebra::{Condition, Records, Value};
use crate::{Detail, Field, Filter, Logic, Measure, Op, Quality, RecordSet};

const RELATED: [&str; 9] =
    ["possibl", "probabl", "definit", "related", "certain", "likely", "suspected", "reasonable", "very likely"];
const UNRELATED: [&str; 8] = ["not ", "no ", "unrelated", "unlikely", "none", "remote", "doubtful", "improbable"];
const UNASSESSED: [&str; 5] = ["applicable", "assess", "unknown", "evaluable", "reported"];

/// Possible, probable, definite, related or yes is related. None, remote, unlikely and not related are not.
/// Anything else is neither.
fn is_related(causality: &str) -> Option<bool> {
    let causality = causality.to_lowercase();
    let has = |marks: &[&str]| marks.iter().any(|mark| causality.contains(mark));
    match causality.as_str() {
        "y" | "yes" => Some(true),
        "n" | "no" => Some(false),
        _ if has(&UNASSESSED) => None,
        _ if has(&UNRELATED) => Some(false),
        _ => has(&RELATED).then_some(true),
    }
}

pub(super) fn values_where(source: Source, column: &Column, keep: impl Fn(&str) -> bool) -> Condition {
    let mut values: Vec<_> = column.texts().filter(|value| keep(value)).map(str::to_owned).collect();
    values.sort();
    Condition::OneOf(source.value(column), values)
}

pub(super) fn is_set(source: Source, flag: &Column) -> Condition {
    Condition::OneOf(source.value(flag), vec![flag.yes().to_owned()])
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
        let mut filter = set.filters.iter().map(|filter| self.filter(source, filter)).collect::<Bound<Vec<_>>>()?;
        if source.dataset.structure() == Structure::Findings {
            filter.extend(self.findings_defaults(source, set, taken)?);
        }
        let denied = source.dataset.role(Role::Occurred).filter(|flag| flag.texts().any(|value| value == "N"));
        if let Some(flag) = denied.filter(|_| !set.details().any(|detail| tests(detail, Role::Occurred))) {
            self.assume(format!("Records that say it did not occur ({} = 'N') are left out.", flag.name));
            filter.push(Condition::OneOf(source.value(flag), vec!["N".to_owned()]).negated());
        }
        Ok(Records { relations: self.relations(source), filter: canonical(filter) })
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
            Detail::Terms(terms) => self.terms(source, terms),
            Detail::Parameters(codes) => self.named_parameters(source, codes),
            Detail::Visits(visits) => self.named_visits(source, visits),
            Detail::Quality(quality) => self.quality(source, *quality),
            Detail::Range { side, flag } => self.range(source, *side, flag.as_deref()),
            Detail::AtBaseline(filter) => self.baseline_passes(source, filter),
            Detail::Relative { order, other, within_days } => self.relative(source, *order, other, *within_days),
        }
    }

    /// A term is matched as coded. A medication, or a term that was never coded, is matched as reported too.
    fn terms(&mut self, source: Source, terms: &[String]) -> Bound<Condition> {
        let coded = self.column(source.dataset, Role::Term)?;
        let holds = |column: &Column, term: &str| column.texts().any(|text| text == term);
        let reported = source.dataset.role(Role::ReportedTerm).filter(|reported| reported.name != coded.name);
        let (mut as_coded, mut as_reported) = (Vec::new(), Vec::new());
        for term in terms {
            let is_coded = holds(coded, term);
            let is_reported = reported.is_some_and(|reported| holds(reported, term));
            if is_reported && (!is_coded || source.dataset.topic() == Topic::Medications) {
                as_reported.push(term.clone());
            }
            if is_coded || !is_reported {
                as_coded.push(term.clone());
            }
            if !is_coded && !is_reported {
                self.caution(format!(
                    "\"{term}\" was never recorded in this study's {}.",
                    crate::english::records_noun(source.dataset)
                ));
            }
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
        let flag = |role| dataset.role(role).map(|flag| is_set(source, flag));
        let day = |binder: &mut Self, op, day| {
            Ok(Condition::Compare(binder.role_number(source, Role::StartDay)?, op, Value::Number(day)))
        };
        match quality {
            Quality::Serious => Ok(is_set(source, self.column(dataset, Role::Serious)?)),
            Quality::Emergent if dataset.structure() == Structure::Findings && flag(Role::Emergent).is_none() => {
                self.quality(source, Quality::PostBaseline)
            }
            Quality::Emergent => Ok(is_set(source, self.column(dataset, Role::Emergent)?)),
            Quality::Related | Quality::Unrelated => {
                let causality = self.column(dataset, Role::Causality)?;
                let wanted = quality == Quality::Related;
                let levels = values_where(source, causality, |value| is_related(value) == Some(wanted));
                if let Condition::OneOf(_, values) = &levels {
                    let word = if wanted { "Related" } else { "Unrelated" };
                    self.assume(format!("{word} means a causality ({}) of {}.", causality.name, values.join(", ")));
                }
                Ok(levels)
            }
            Quality::Fatal => {
                let outcome = dataset.role(Role::Outcome).map(|outcome| {
                    values_where(source, outcome, |value| ["fatal", "death"].contains(&value.to_lowercase().as_str()))
                });
                let signs: Vec<_> = outcome.into_iter().chain(flag(Role::ResultsInDeath)).collect();
                if signs.is_empty() {
                    self.column(dataset, Role::Outcome)?;
                }
                Ok(Condition::any(signs))
            }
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
                Ok(Condition::All(vec![day(self, Op::Greater, 1.0)?.negated(), has_ended.negated()]))
            }
            Quality::Baseline => self.baseline_record(source),
            Quality::PostBaseline if dataset.role(Role::StartDay).or(dataset.role(Role::StartDate)).is_none() => {
                self.after_baseline_visit(source)
            }
            Quality::PostBaseline if dataset.structure() != Structure::Findings => day(self, Op::AtLeast, 1.0),
            Quality::PostBaseline => {
                self.assume("Post-baseline means a study day after day 1.");
                day(self, Op::Greater, 1.0)
            }
            Quality::BeforeTreatment => flag(Role::PriorFlag).map_or_else(|| day(self, Op::Less, 1.0), Ok),
            Quality::OnTreatment => flag(Role::OnTreatmentFlag).map_or_else(|| self.between_doses(source), Ok),
            Quality::Observed => Ok(Condition::all(
                dataset.role(Role::Derivation).map(|how| Condition::Missing(source.value(how))).into_iter().collect(),
            )),
            Quality::Event | Quality::Censored => {
                let op = if quality == Quality::Event { Op::Equal } else { Op::Greater };
                Ok(Condition::Compare(self.role_number(source, Role::Censored)?, op, Value::Number(0.0)))
            }
            Quality::AnyTime | Quality::AnyPosition | Quality::WithImputed => Ok(Condition::All(Vec::new())),
        }
    }

    /// An event that has not resolved, or any other record that the study marks as ongoing.
    fn ongoing(&mut self, source: Source) -> Bound<Condition> {
        let says_so = |value: &str| {
            ["ongoing", "not recovered", "not resolved"].iter().any(|mark| value.to_lowercase().contains(mark))
        };
        let marked = |column: &&Column| column.distinct < 10 && column.texts().any(says_so);
        if let Some(column) =
            source.dataset.role(Role::Outcome).filter(marked).or_else(|| source.dataset.columns.iter().find(marked))
        {
            return Ok(values_where(source, column, says_so));
        }
        if let Some(flag) = source.dataset.columns.iter().find(|column| column.is_flag() && says_so(column.title())) {
            return Ok(is_set(source, flag));
        }
        self.assume("The study does not mark records as ongoing, so those with no end date count as ongoing.");
        Ok(Condition::Missing(source.value(self.column(source.dataset, Role::EndDate)?)))
    }

    fn between_doses(&mut self, source: Source) -> Bound<Condition> {
        self.assume("On treatment means starting from the first dose to the last.");
        let first = if source.dataset.structure() == Structure::Findings { Op::Greater } else { Op::AtLeast };
        let day = self.role_number(source, Role::StartDay)?;
        let last_day = self.study_day(self.subject_source(), Role::LastDose)?;
        let still_dosed = Condition::Compare(day.clone(), Op::Greater, last_day).negated();
        Ok(Condition::All(vec![Condition::Compare(day, first, Value::Number(1.0)), still_dosed]))
    }

    /// Study days are compared, because a dataset's dates can be shifted where its days are right.
    fn relative(&mut self, source: Source, order: Op, other: &RecordSet, within_days: Option<f64>) -> Bound<Condition> {
        let other_source = self.source(other)?;
        let is_dated =
            |source: Source| source.dataset.misdated_rows == 0 && source.dataset.role(Role::StartDate).is_some();
        let (own, theirs) = if is_dated(source) && is_dated(other_source) {
            (self.date(source, Role::StartDate)?, self.date(other_source, Role::StartDate)?)
        } else {
            (self.role_number(source, Role::StartDay)?, self.role_number(other_source, Role::StartDay)?)
        };
        let mut records = self.records(other)?;
        let Some(days) = within_days else {
            self.assume("Before and after are judged against the start of the subject's first such record.");
            let first = Value::PerSubject { pick: crate::Pick::Lowest, value: theirs.into(), order: None, records };
            return Ok(Condition::Compare(own, order, first));
        };
        let gap = Value::Difference(Value::Outer(own.into()).into(), theirs.into());
        let (earliest, latest) = match order {
            Op::Equal => (-days, days),
            _ if order.is_upward() => (0.0, days),
            _ => (-days, 0.0),
        };
        records.filter.push(Condition::Compare(gap.clone(), Op::AtLeast, Value::Number(earliest)));
        records.filter.push(Condition::Compare(gap, Op::AtMost, Value::Number(latest)));
        Ok(Condition::Has(records))
    }

    pub(super) fn not_in_dataset(&self, source: Source, what: &str, name: &str) -> Unbound {
        Unbound::NotInStudy(format!("This study has no {what} \"{name}\" in {}.", source.dataset.name))
    }
}

/// Whether a detail tests the column with a role.
pub(super) fn tests(detail: &Detail, role: Role) -> bool {
    matches!(detail, Detail::Test(test) if test.field == Field::Role(role))
}
