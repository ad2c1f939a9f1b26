//! Sets of records in words.

use sage_catalog::{Dataset, Role, Topic};

use super::{Words, listed};
use crate::{
    Check, Detail, Edge, Field, Filter, GroupSource, Logic, Op, Place, Quality, RecordSet, Relative, TermGroup, Test,
    sibling_labs,
};

/// What a dataset's rows are called.
pub fn records_noun(dataset: &Dataset) -> String {
    match dataset.topic() {
        Topic::Events => "adverse events".to_owned(),
        Topic::Medications => "medication records".to_owned(),
        Topic::History => "medical history records".to_owned(),
        Topic::Labs => "lab results".to_owned(),
        Topic::Vitals => "vital signs results".to_owned(),
        Topic::Ecg => "ECG results".to_owned(),
        _ => format!("{} records", dataset.name),
    }
}

pub(super) fn hierarchy_name(dataset: &Dataset, role: Role) -> &'static str {
    match (dataset.topic(), role) {
        (Topic::Medications, Role::Term) => "medication name",
        (Topic::Medications, _) => "drug class",
        (Topic::Events | Topic::History, Role::Term) => "preferred term",
        (Topic::Events | Topic::History, _) => "system organ class",
        _ => role.title(),
    }
}

pub(crate) fn limit_name(limit: Role) -> &'static str {
    match limit {
        Role::UpperLimit => "ULN",
        Role::LowerLimit => "LLN",
        _ => "baseline",
    }
}

/// Where a filter's words stand in "serious RASH starting after day 28".
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Before,
    Name,
    After,
}

fn place(filter: &Filter) -> Slot {
    use Quality::{Censored, Coded, Emergent, Fatal, Observed, Ongoing, Related, Serious, Unrelated};
    let of = |detail: &Detail| match detail {
        Detail::Terms(_) | Detail::Group(_) | Detail::Parameters(_) => Slot::Name,
        Detail::Test(Test { field: Field::Role(Role::Class), check: Check::OneOf(_) }) => Slot::Name,
        Detail::Quality(Serious | Related | Unrelated | Emergent | Fatal | Coded | Ongoing | Observed | Censored)
        | Detail::Range { .. } => Slot::Before,
        Detail::Test(Test { field: Field::Role(Role::Severity), check: Check::OneOf(_) }) => Slot::Before,
        _ => Slot::After,
    };
    let places: Vec<_> = filter.leaves().into_iter().map(of).collect();
    match places.first() {
        Some(Slot::Name) if matches!(filter, Logic::Not(_)) => Slot::After,
        Some(first) if places.iter().all(|place| place == first) => *first,
        _ => Slot::After,
    }
}

impl Words<'_> {
    /// A plural noun phrase: "serious RASH adverse events starting after day 28".
    pub fn records(self, records: &RecordSet) -> String {
        self.phrase(records, true)
    }

    /// The same with no noun where a term or a test names them.
    pub(super) fn named(self, records: &RecordSet) -> String {
        self.phrase(records, records.parameters().is_empty() && records.wanted().all(|detail| detail.terms().is_none()))
    }

    /// What is said of subjects who have, or have none of, these records.
    pub(super) fn having(self, records: &RecordSet, holds: bool) -> String {
        let is_named = records.filters.iter().any(|filter| place(filter) == Slot::Name);
        let is_term = records.details().any(|detail| detail.terms().is_some());
        let (yes, no, with_noun) = match self.catalog.dataset(&records.dataset).map(Dataset::topic) {
            Some(Topic::History) if is_named => ("had a history of", "had no history of", false),
            Some(Topic::Medications) if is_named && is_term => ("took", "did not take", false),
            Some(Topic::Events) if is_named && is_term => ("had", "did not have", false),
            _ => ("had", "had no", records.parameters().is_empty()),
        };
        format!("{} {}", if holds { yes } else { no }, self.phrase(records, with_noun))
    }

    pub(super) fn phrase(self, records: &RecordSet, with_noun: bool) -> String {
        let Some(dataset) = self.catalog.dataset(&records.dataset) else {
            return format!("{} records", records.dataset);
        };
        if let Some(at) = records.filters.iter().position(|filter| matches!(filter, Logic::Is(Detail::Place(_)))) {
            let among = RecordSet { dataset: records.dataset.clone(), filters: records.filters[..at].to_vec() };
            let [place, rest @ ..] =
                &records.filters[at..].iter().map(|filter| self.filter(dataset, filter)).collect::<Vec<_>>()[..]
            else {
                return String::new();
            };
            let rest = if rest.is_empty() { String::new() } else { format!(" that were {}", listed(rest, "and")) };
            return format!("{place} {}{rest}", self.phrase(&among, with_noun));
        }
        let at = |wanted| {
            records
                .filters
                .iter()
                .filter(move |filter| place(filter) == wanted)
                .map(|filter| self.filter(dataset, filter))
        };
        let noun = with_noun
            .then(|| if records.parameters().is_empty() { records_noun(dataset) } else { "results".to_owned() });
        let mut after: Vec<_> = records.filters.iter().filter(|filter| place(filter) == Slot::After).collect();
        after.sort_by_key(|filter| {
            (matches!(filter, Logic::Not(_)), filter.leaves().into_iter().any(Detail::is_timing))
        });
        let after = after.into_iter().map(|filter| self.filter(dataset, filter));
        at(Slot::Before).chain(at(Slot::Name)).chain(noun).chain(after).collect::<Vec<_>>().join(" ")
    }

    pub fn filter(self, dataset: &Dataset, filter: &Filter) -> String {
        let each = |parts: &[Filter], word: &str| {
            parts.iter().map(|part| self.filter(dataset, part)).collect::<Vec<_>>().join(word)
        };
        match filter {
            Logic::Is(detail) => self.detail(dataset, detail),
            Logic::Not(inner) if place(inner) == Slot::Before => format!("non-{}", self.filter(dataset, inner)),
            Logic::Not(inner) if place(inner) == Slot::Name => format!("other than {}", self.filter(dataset, inner)),
            Logic::Not(inner) => format!("not {}", self.filter(dataset, inner)),
            Logic::Any(parts) => each(parts, " or "),
            Logic::All(parts) => each(parts, " "),
        }
    }

    /// The name of one of the kinds of record that are compared: the data's own value where it is just that.
    pub fn kind_label(self, dataset: &Dataset, kind: &Filter) -> String {
        match kind {
            Logic::Is(
                Detail::Test(Test { check: Check::OneOf(values), .. }) | Detail::Terms(values) | Detail::Visits(values),
            ) => values.join(" + "),
            other => self.filter(dataset, other),
        }
    }

    fn detail(self, dataset: &Dataset, detail: &Detail) -> String {
        match detail {
            Detail::Terms(terms) => listed(terms, "or"),
            Detail::Parameters(codes) => {
                let family = sibling_labs(self.catalog, dataset);
                let name = |code: &String| {
                    family
                        .iter()
                        .find_map(|member| member.parameter(code))
                        .map_or(code, |parameter| &parameter.name)
                        .clone()
                };
                listed(&codes.iter().map(name).collect::<Vec<_>>(), "or")
            }
            Detail::Visits(visits) => format!("at {}", listed(visits, "or")),
            Detail::Quality(quality) => quality_name(*quality).to_owned(),
            Detail::Range { side, flag } => {
                let side = side.title();
                flag.as_ref().map_or_else(|| side.to_owned(), |flag| format!("{flag} {side}"))
            }
            Detail::AtBaseline(filter) => format!("shifted from {} at baseline", self.filter(dataset, filter)),
            Detail::Relative(Relative { order, other, within_days, own, theirs }) => {
                let (own, theirs) = (
                    if *own == Edge::End { "ending" } else { "starting" },
                    if *theirs == Edge::End { "the end of " } else { "" },
                );
                let relation = match (within_days, order) {
                    (Some(0.0), _) | (None, Op::Equal) => "on the same day as".to_owned(),
                    (Some(days), Op::Equal) => format!("within {days} days of"),
                    (Some(days), _) => {
                        format!("within {days} days {}", if order.is_upward() { "after" } else { "before" })
                    }
                    (None, _) => order.in_time().to_owned(),
                };
                format!("{own} {relation} {theirs}{}", self.named(other))
            }
            Detail::During(other) => format!("starting during {}", self.named(other)),
            Detail::Place(place) => place_name(*place).to_owned(),
            Detail::Run { length, of } => format!("{} {length} or more times in a row", self.filter(dataset, of)),
            Detail::Group(group) => group.title(),
            Detail::Test(test) => self.record_test(dataset, test),
        }
    }

    fn record_test(self, dataset: &Dataset, test: &Test) -> String {
        let check = |wanted| self.check(dataset, &test.field, wanted);
        match (&test.field, &test.check) {
            (Field::Role(Role::Severity | Role::Class), Check::OneOf(values)) => listed(values, "or"),
            (Field::Role(Role::Value), wanted @ (Check::Compare(..) | Check::Between(..) | Check::Against(..))) => {
                check(wanted)
            }
            (Field::Times(limit), wanted) => format!("{} x {}", check(wanted), limit_name(*limit)),
            (Field::Reported(unit), wanted) => format!("{} {unit}", check(wanted)),
            (Field::Converted(inner, unit), wanted) => {
                format!(
                    "{} {unit}",
                    self.record_test(dataset, &Test { field: (**inner).clone(), check: wanted.clone() })
                )
            }
            (Field::Role(Role::StartDay), Check::Compare(op, day)) => format!("{} study day {day}", op.in_time()),
            (Field::Role(Role::StartDay), Check::Between(first, last)) => {
                format!("between study day {first} and study day {last}")
            }
            (Field::Role(Role::StartDate), wanted @ Check::Date(..)) => check(wanted),
            (Field::Days { from, to }, Check::Compare(_, 0.0) | Check::Between(0.0, _) | Check::Between(_, 0.0)) => {
                let relation = match test.check {
                    Check::Between(0.0, days) => format!("within {days} days after"),
                    Check::Between(days, _) => format!("within {} days before", -days),
                    Check::Compare(op, _) => op.in_time().to_owned(),
                    _ => String::new(),
                };
                format!("{} {relation} the {}", if *to == Role::EndDate { "ending" } else { "starting" }, from.title())
            }
            (Field::In(inner, unit), wanted) => {
                format!("with {} {} {}", self.field(dataset, inner), check(wanted), unit.name())
            }
            (field, wanted) => format!("with {} {}", self.field(dataset, field), check(wanted)),
        }
    }
}

fn quality_name(quality: Quality) -> &'static str {
    match quality {
        Quality::Serious => "serious",
        Quality::SeriousByAnyCriterion => "serious by any criterion",
        Quality::Related => "related",
        Quality::Unrelated => "unrelated",
        Quality::Emergent => "treatment-emergent",
        Quality::Fatal => "fatal",
        Quality::Coded => "coded",
        Quality::Ongoing => "ongoing",
        Quality::Baseline => "at baseline",
        Quality::PostBaseline => "post-baseline",
        Quality::OnTreatment => "during treatment",
        Quality::BeforeTreatment => "before treatment",
        Quality::AnyTime => "at any time",
        Quality::AnyPosition => "in any position",
        Quality::Observed => "observed",
        Quality::WithImputed => "including imputed values",
        Quality::LastCarried => "with the last observation carried forward",
        Quality::BaselineCarried => "with baseline carried forward",
        Quality::NonResponder => "with non-responder imputation",
        Quality::Event => "with an event",
        Quality::Censored => "censored",
        Quality::Episode => "in episodes",
        Quality::New => "new since the last cut",
        Quality::Changed => "changed since the last cut",
    }
}

fn place_name(place: Place) -> &'static str {
    match place {
        Place::First => "first",
        Place::Last => "last",
        Place::Highest => "highest",
        Place::Lowest => "lowest",
        Place::Repeat => "recurrent",
    }
}

impl TermGroup {
    pub fn title(&self) -> String {
        let level = match self.source {
            GroupSource::Saved => return self.name.clone(),
            GroupSource::Hlt => "HLT",
            GroupSource::Hlgt => "HLGT",
            GroupSource::SmqNarrow => "SMQ, narrow",
            GroupSource::SmqBroad => "SMQ, broad",
            GroupSource::OcmqNarrow => "OCMQ, narrow",
            GroupSource::OcmqBroad => "OCMQ, broad",
        };
        format!("{} ({level})", self.name)
    }
}
