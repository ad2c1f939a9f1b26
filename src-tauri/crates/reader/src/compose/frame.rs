//! A set of records as it is being built: what names it, and everything said of it.

use std::ops::Range;

use sage_catalog::{Dataset, Role, Topic};
use sage_plan::{Check, Criterion, Detail, Fact, Field, Filter, Logic, Op, Pick, Quality, RecordSet, Side, Test};

use super::Composer;
use super::amounts::Amount;
use super::facts::fact;
use super::times::{When, test};
use crate::sense::{Unit, Word};
use crate::weights;

/// The name of some records: terms, parameters, or a noun such as "adverse events".
#[derive(Debug, Clone, PartialEq)]
pub struct Head {
    /// None for a noun that fits any records, such as "results".
    pub dataset: Option<String>,
    /// One filter for each term or parameter named. None for a noun.
    pub members: Vec<Filter>,
    pub junction: Junction,
}

/// How the members of "A and B" or "A or B" go together.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Junction {
    Either,
    Both,
    SideBySide,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Modifier {
    /// A filter, and the datasets that it can apply to. With none, it applies to any.
    Filter(Vec<String>, Filter),
    Amount(Amount),
    When(When),
    Side(Side),
    /// A change from baseline, and the sign of a rise (1) or a fall (-1).
    Change {
        sign: Option<f64>,
        is_percent: bool,
    },
    Shift,
    /// The unit that results are wanted in.
    Unit(Unit),
    /// How many of the records a subject has, or how many different terms.
    Count {
        check: Check,
        is_distinct: bool,
    },
}

#[derive(Debug, Clone)]
pub struct Attached {
    pub modifier: Modifier,
    pub is_negated: bool,
    /// The word that joins it to the modifier before.
    pub joined_by: Option<Word>,
    pub span: Range<usize>,
}

#[derive(Debug, Clone)]
pub struct Frame<'a> {
    pub dataset: &'a Dataset,
    pub members: Vec<Filter>,
    pub junction: Junction,
    pub attached: Vec<Attached>,
    /// Whether the question never names these records, and only says something of them.
    pub is_implied: bool,
    pub has_noun: bool,
    /// "Never above the ULN" denies the whole frame from inside it.
    pub is_denied: bool,
    /// "Events that were all mild" says that the subject had no others.
    pub is_exclusive: bool,
    /// The token from which things are said of the records after a verb, as in "events were serious".
    pub predicate_from: Option<usize>,
    /// Whether its terms stand after the verb too: "events were rashes".
    pub is_named_after_verb: bool,
    /// The filters that were said so.
    pub predicate: Vec<Filter>,

    pub filters: Vec<Filter>,
    /// Kinds of these records that are compared.
    pub kinds: Vec<Filter>,
    pub count: Option<(Check, bool)>,
    /// In "at week 16 but not at week 24", the filters of the record that must be absent.
    pub unless: Option<Vec<Filter>>,
    /// What a summary of these records would be of.
    pub measured: Field,
    /// Whether that is a change which the question calls a fall.
    pub falls: bool,
    /// Whether a result is compared with something, so that the frame is a condition and not a thing to summarise.
    pub is_tested: bool,
    /// "Shift table": a shift that names no direction.
    pub is_shift_table: bool,
}

impl<'a> Frame<'a> {
    pub fn new(dataset: &'a Dataset, members: Vec<Filter>, junction: Junction) -> Self {
        Self {
            dataset,
            has_noun: members.is_empty(),
            members,
            junction,
            attached: Vec::new(),
            is_implied: false,
            is_denied: false,
            is_exclusive: false,
            predicate_from: None,
            is_named_after_verb: false,
            predicate: Vec::new(),
            filters: Vec::new(),
            kinds: Vec::new(),
            count: None,
            unless: None,
            measured: Field::Role(Role::Value),
            falls: false,
            is_tested: false,
            is_shift_table: false,
        }
    }

    pub fn is_findings(&self) -> bool {
        super::attach::is_findings(self.dataset)
    }

    /// Whether it is a bare noun, with nothing said of it.
    pub fn is_bare(&self) -> bool {
        self.members.is_empty() && self.filters.is_empty() && self.count.is_none()
    }

    fn with(&self, members: &[Filter]) -> RecordSet {
        let named = (!members.is_empty()).then(|| either(members.to_vec()));
        RecordSet {
            dataset: self.dataset.name.clone(),
            filters: named.into_iter().chain(self.filters.iter().cloned()).collect(),
        }
    }

    pub fn records(&self) -> RecordSet {
        self.with(&self.members)
    }

    /// What a subject must have. With `pick`, the frame's one test is of that value among the subject's records.
    pub fn criterion(&self, pick: Option<Pick>) -> Criterion {
        let of = |mut records: RecordSet| {
            let is_picked = |filter: &Filter| matches!(filter, Logic::Is(detail @ Detail::Test(_)) if detail.is_timing() == (pick == Some(Pick::First) && !self.is_findings()));
            if let Some((check, is_distinct)) = self.count.clone() {
                let (pick, field) = if is_distinct {
                    (Pick::Distinct, if self.is_findings() { Role::Visit } else { Role::Term })
                } else {
                    (Pick::Count, Role::SubjectId)
                };
                fact(Field::PerSubject { pick, field: Field::Role(field).into(), records }, check)
            } else if let Some((pick, place)) = pick.zip(records.filters.iter().rposition(is_picked))
                && let Logic::Is(Detail::Test(Test { field, check })) = records.filters.remove(place)
            {
                fact(Field::PerSubject { pick, field: field.into(), records }, check)
            } else {
                Logic::Is(Fact::Has(records))
            }
        };
        if let Some(filters) = self.unless.clone() {
            return Logic::All(vec![of(self.records()), of(Frame { filters, ..self.clone() }.records()).negated()]);
        }
        match self.junction {
            Junction::Both => {
                Logic::all(self.members.iter().map(|member| of(self.with(std::slice::from_ref(member)))).collect())
            }
            _ => of(self.records()),
        }
    }

    /// No record is at one visit and another, so denying the other must be about a second record.
    fn part_contrary_values(&mut self) -> Option<()> {
        let is_when = |filter: &Filter| {
            matches!(filter, Logic::Is(Detail::Visits(_) | Detail::Quality(Quality::Baseline | Quality::PostBaseline)))
        };
        let are_alike =
            |a: &Filter, b: &Filter| is_when(a) && is_when(b) || values_of(a).is_some() && values_of(a) == values_of(b);
        let (kept, denied, other) = self.filters.iter().enumerate().find_map(|(denied, filter)| {
            let Logic::Not(other) = filter else { return None };
            Some((self.filters[..denied].iter().position(|earlier| are_alike(earlier, other))?, denied, *other.clone()))
        })?;
        self.filters.remove(denied);
        let mut unless = self.filters.clone();
        unless[kept] = other;
        self.unless = Some(unless);
        Some(())
    }

    /// "At both week 4 and week 8" needs a record for each, where a plain list needs one for either.
    fn require_each_value(&mut self) -> Option<()> {
        let each = |filter: &Filter| match filter {
            Logic::Is(Detail::Visits(visits)) => {
                visits.iter().map(|visit| Logic::Is(Detail::Visits(vec![visit.clone()]))).collect()
            }
            Logic::Is(Detail::Test(Test { field, check: Check::OneOf(values) })) => {
                values.iter().map(|value| test(field.clone(), Check::OneOf(vec![value.clone()]))).collect()
            }
            _ => Vec::new(),
        };
        let place = self.filters.iter().position(|filter| each(filter).len() > 1)?;
        let values = each(&self.filters.remove(place));
        self.members =
            values.into_iter().map(|value| Logic::all(self.members.iter().cloned().chain([value]).collect())).collect();
        self.junction = Junction::Both;
        Some(())
    }

    /// "Only mild rash" is about the subject's rashes, and "only rash" about all their events.
    pub fn exclusive(&self) -> Criterion {
        let is_scope = |filter: &Filter| {
            filter
                .leaves()
                .into_iter()
                .any(|detail| detail.is_timing() || *detail == Detail::Quality(Quality::Emergent))
        };
        let (scope, described): (Vec<_>, Vec<_>) = self.filters.iter().cloned().partition(is_scope);
        let mut records =
            Frame { filters: scope, ..self.clone() }.with(if described.is_empty() { &[] } else { &self.members });
        let only = match (described.is_empty(), self.members.is_empty()) {
            (false, _) => Logic::all(described),
            (true, false) => either(self.members.clone()),
            (true, true) => Logic::all(std::mem::take(&mut records.filters)),
        };
        Logic::Is(Fact::HasOnly { records, only })
    }
}

/// Any of these filters, with the values of like ones in one list.
pub fn either(filters: Vec<Filter>) -> Filter {
    let mut merged: Vec<Filter> = Vec::new();
    for filter in filters {
        let joined = merged.iter_mut().any(|other| match (other, &filter) {
            (Logic::Is(Detail::Terms(values)), Logic::Is(Detail::Terms(more)))
            | (Logic::Is(Detail::Parameters(values)), Logic::Is(Detail::Parameters(more))) => {
                values.extend(more.iter().cloned());
                true
            }
            (Logic::Is(Detail::Test(own)), Logic::Is(Detail::Test(other))) => join_tests(own, other),
            _ => false,
        });
        if !joined {
            merged.push(filter);
        }
    }
    Logic::any(merged)
}

/// Adds another test's values to one of the same field, and says whether it could.
pub fn join_tests(test: &mut Test, other: &Test) -> bool {
    match (&mut test.check, &other.check) {
        (Check::OneOf(values), Check::OneOf(more)) if test.field == other.field => {
            values.extend(more.iter().filter(|value| !values.contains(value)).cloned().collect::<Vec<_>>());
            true
        }
        _ => false,
    }
}

fn values_of(filter: &Filter) -> Option<&Field> {
    match filter {
        Logic::Is(Detail::Test(Test { field, check: Check::OneOf(_) | Check::Compare(Op::Equal, _) })) => Some(field),
        _ => None,
    }
}

impl Composer<'_> {
    /// Turns what is said of a frame into its filters.
    pub(super) fn finish_frame(&mut self, index: usize) {
        let attached = std::mem::take(&mut self.frames[index].attached);
        let from = self.frames[index].predicate_from.unwrap_or(usize::MAX);
        let in_predicate =
            attached.iter().filter(|one| one.span.start >= from && !matches!(one.joined_by, Some(Word::Or))).count();
        let said = if self.frames[index].is_findings() {
            self.findings_filters(index, attached)
        } else {
            self.occurrence_filters(index, attached)
        };
        let is_compared = self.has(&[Word::Compare])
            || self
                .items
                .iter()
                .filter(|item| item.part == super::parts::Part::Sense(crate::sense::Sense::Word(Word::HowMany)))
                .count()
                > 1;
        let says_both = self.has(&[Word::Both]) && self.frames.len() == 1;
        let frame = &mut self.frames[index];
        for (joined_by, filter) in said {
            // Two values of one column cannot both hold, so "mild and moderate" is a list like "mild or moderate".
            let is_alternative =
                values_of(&filter).is_some() && frame.filters.last().and_then(values_of) == values_of(&filter);
            // "Over 3 x ULN, over 5 x ULN" asks for each threshold.
            let earlier = frame.kinds.last().or(frame.filters.last());
            let is_step = matches!(joined_by, Some(Word::Comma | Word::And))
                && threshold_of(&filter).is_some()
                && earlier.and_then(threshold_of) == threshold_of(&filter);
            let is_contrast = is_step
                || joined_by == Some(Word::Versus)
                || is_compared && is_alternative && joined_by != Some(Word::Or);
            match frame.filters.pop() {
                Some(last) if is_contrast && frame.kinds.is_empty() => frame.kinds = vec![last, filter],
                last if !frame.kinds.is_empty()
                    && (is_contrast
                        || values_of(&filter).is_some() && values_of(&frame.kinds[0]) == values_of(&filter)) =>
                {
                    frame.filters.extend(last);
                    frame.kinds.push(filter);
                }
                Some(last) if joined_by == Some(Word::Or) || is_alternative => frame.filters.push(match last {
                    Logic::Not(first) if !matches!(filter, Logic::Not(_)) && values_of(&first).is_some() => {
                        either(vec![*first, filter]).negated()
                    }
                    Logic::Any(parts) => either([parts, vec![filter]].concat()),
                    last => either(vec![last, filter]),
                }),
                last => frame.filters.extend(last.into_iter().chain([filter])),
            }
        }
        frame.part_contrary_values();
        if says_both && frame.members.len() <= 1 {
            frame.require_each_value();
        }
        frame.predicate = frame.filters[frame.filters.len().saturating_sub(in_predicate)..].to_vec();
        if frame.junction == Junction::SideBySide && frame.kinds.is_empty() {
            frame.kinds = frame.members.clone();
        }
    }

    fn occurrence_filters(&mut self, index: usize, attached: Vec<Attached>) -> Vec<(Option<Word>, Filter)> {
        let dataset = self.frames[index].dataset;
        let mut said = Vec::new();
        for Attached { modifier, is_negated, joined_by, span } in attached {
            let filter = match modifier {
                // History is before treatment by its nature.
                Modifier::Filter(_, Logic::Is(Detail::Quality(Quality::Baseline | Quality::BeforeTreatment)))
                    if dataset.topic() == Topic::History =>
                {
                    continue;
                }
                Modifier::Filter(_, Logic::Is(Detail::Quality(Quality::AnyTime))) => continue,
                Modifier::Filter(_, filter @ Logic::Is(Detail::Quality(Quality::PostBaseline | Quality::Baseline))) => {
                    self.out.cost += weights::UNLIKELY;
                    // An adverse event "at baseline" is more likely a characteristic that was not recognised.
                    self.out.guesses += u8::from(
                        dataset.topic() == Topic::Events && filter == Logic::Is(Detail::Quality(Quality::Baseline)),
                    );
                    filter
                }
                Modifier::Filter(_, filter) => filter,
                Modifier::When(when) => {
                    self.out.cost += if matches!(when, When::At(_)) { weights::UNLIKELY } else { 0 };
                    when.filter(dataset, false)
                }
                Modifier::Count { check, is_distinct } => {
                    self.frames[index].count = Some((check, is_distinct)).filter(|(check, _)| !means_any(check));
                    continue;
                }
                Modifier::Amount(amount) if let Some(unit) = amount.time_unit() => {
                    self.out.cost += if unit == sage_plan::TimeUnit::Years { 2 * weights::STRAINED } else { 0 };
                    test(Field::In(Field::Role(Role::Duration).into(), unit), amount.check(1.0, Op::Equal))
                }
                Modifier::Amount(amount)
                    if matches!(amount.unit, Some(Unit::Measure(_))) && dataset.role(Role::Dose).is_some() =>
                {
                    test(Field::Role(Role::Dose), amount.check(1.0, Op::Equal))
                }
                _ => {
                    self.out.unplaced.push(span);
                    continue;
                }
            };
            said.push((joined_by, if is_negated { filter.negated() } else { filter }));
        }
        said
    }
}

/// The field that a filter sets a threshold on, and whether that is a floor.
fn threshold_of(filter: &Filter) -> Option<(&Field, bool)> {
    match filter {
        Logic::Is(Detail::Test(Test { field, check: Check::Compare(op, _) })) if *op != Op::Equal => {
            Some((field, op.is_upward()))
        }
        _ => None,
    }
}

/// "At least one" says no more than "any".
pub fn means_any(check: &Check) -> bool {
    matches!(check, Check::Compare(Op::AtLeast, 1.0) | Check::Compare(Op::Greater, 0.0))
}
