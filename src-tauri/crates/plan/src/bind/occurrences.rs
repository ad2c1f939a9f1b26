//! The rules for events, medications and history: what happened, what caused it, and what became of it.

use sage_catalog::repair::{EPISODE, FINAL_OUTCOME, RECORD_ORDER};
use sage_catalog::values::{is_unanswered, mentions, yes_or_no};
use sage_catalog::{Column, Role};

use super::caveats::{Effect, Probe};
use super::records::{against_outer, helper, same_as_outer, tests, values_where};
use super::{Binder, Bound, Source};
use crate::algebra::{Condition, Records, Value};
use crate::{Detail, Field, Grouping, Measure, Op, Pick, Quality, RecordSet, Target, Unit};

const RELATED: [&str; 9] =
    ["possib", "probab", "definit", "related", "certain", "likely", "suspected", "reasonabl", "associated"];
const UNRELATED: [&str; 12] = [
    "not ",
    "no ",
    "non",
    "notrelated",
    "unrelated",
    "unlikely",
    "remote",
    "doubtful",
    "improbable",
    "unsuspected",
    "excluded",
    "ruled out",
];

/// Possible, probable, definite, related or yes is related. None, remote, unlikely and not related are not.
fn is_related(causality: &str) -> Option<bool> {
    let is_twice_negated = mentions(causality, &["not ", "cannot"]) && mentions(causality, &["excluded", "ruled out"]);
    let is_of_another_cause = mentions(causality, &["procedure", "disease", "concomitant", "other ", "underlying"]);
    // A bare number could be a level of any scale.
    let in_a_word = yes_or_no(causality).filter(|_| causality.parse::<f64>().is_err());
    match () {
        () if is_unanswered(causality) || is_of_another_cause => None,
        () if is_twice_negated => Some(true),
        () if mentions(causality, &UNRELATED) => Some(false),
        () => mentions(causality, &RELATED).then_some(true).or(in_a_word),
    }
}

impl Binder<'_> {
    pub(super) fn related(&mut self, source: Source, wanted: bool) -> Bound<Condition> {
        let mut columns = source.dataset.fellows(self.column(source.dataset, Role::Causality)?);
        if columns.len() > 1 {
            let each = columns.iter().map(|column| format!("{} ({})", column.title(), column.name));
            let options = ["Related to any of them".to_owned()].into_iter().chain(each).collect();
            let question = "This study judges causality more than once for each event. Which do you mean?".to_owned();
            if let Some(place @ 1..) = self.choose("causality".to_owned(), question, options) {
                columns = vec![columns[place - 1]];
            }
        }
        let (mut related, mut unrelated) = (Vec::new(), Vec::new());
        for column in &columns {
            let is_flag =
                column.texts().all(|text| yes_or_no(text).is_some()) && column.texts().any(|text| text != "1");
            let [yes, no] = self.sides(column, ["Related", "Unrelated"], |text| {
                is_related(text).or(yes_or_no(text).filter(|_| is_flag))
            });
            let (word, levels) = if wanted { ("Related", &yes) } else { ("Unrelated", &no) };
            self.assume(format!("{word} means a causality ({}) of {}.", column.name, levels.join(", ")));
            related.push(Condition::OneOf(source.value(column), yes));
            unrelated.push(Condition::OneOf(source.value(column), no));
        }
        Ok(match (wanted, columns.len()) {
            (true, _) => Condition::any(related),
            (false, 1) => Condition::any(unrelated),
            (false, _) => Condition::All(vec![Condition::Any(unrelated), Condition::Any(related).negated()]),
        })
    }

    pub(super) fn fatal(&mut self, source: Source) -> Bound<Condition> {
        let flag = source.dataset.role(Role::ResultsInDeath).map(|flag| self.is_set(source, flag));
        let outcome = match self.column(source.dataset, Role::Outcome) {
            Ok(outcome) => {
                let deaths = outcome
                    .texts()
                    .filter(|text| mentions(text, &["fatal", "death", "died"]) && !mentions(text, &["no"]));
                let deaths = deaths.map(str::to_owned).collect();
                Some(Condition::OneOf(self.in_known_words(Role::Outcome, outcome, source.value(outcome)), deaths))
            }
            Err(lack) if flag.is_none() => return Err(lack),
            Err(_) => None,
        };
        Ok(Condition::any(outcome.into_iter().chain(flag).collect()))
    }

    /// An event that has not resolved, or any other record that the study marks as ongoing.
    pub(super) fn ongoing(&mut self, source: Source) -> Bound<Condition> {
        let says_so = |value: &str| mentions(value, &["ongoing", "not recovered", "not resolved", "unresolved"]);
        let marked = |column: &&Column| column.distinct < 10 && column.texts().any(says_so);
        if let Some(outcome) = source.dataset.role(Role::Outcome).filter(marked) {
            let mut values: Vec<_> = outcome.texts().filter(|text| says_so(text)).map(str::to_owned).collect();
            values.sort();
            return Ok(Condition::OneOf(self.outcome(source, outcome), values));
        }
        if let Some(column) = source.dataset.columns.iter().find(marked) {
            return Ok(values_where(source, column, says_so));
        }
        if let Some(flag) = source.dataset.columns.iter().find(|column| column.is_flag() && says_so(column.title())) {
            return Ok(self.is_set(source, flag));
        }
        self.assume("The study does not mark records as ongoing, so those with no end date count as ongoing.");
        Ok(Condition::Missing(source.value(self.column(source.dataset, Role::EndDate)?)))
    }

    /// An event that takes several rows has the outcome of its last.
    pub(super) fn outcome(&mut self, source: Source, column: &Column) -> Value {
        let value = if source.dataset.shape.episode.is_some() { helper(FINAL_OUTCOME) } else { source.value(column) };
        self.in_known_words(Role::Outcome, column, value)
    }

    /// From the start of an event's first row to the end of its last. Missing while any row is open.
    pub(super) fn episode_duration(&mut self, source: Source) -> Bound<Value> {
        let rows = Records { relations: self.relations(source), filter: vec![same_as_outer(helper(EPISODE))] };
        let dates = self.date(source, Role::StartDate).and_then(|start| Ok((start, self.date(source, Role::EndDate)?)));
        let (start, end) = dates
            .or_else(|_| Ok((self.role_number(source, Role::StartDay)?, self.role_number(source, Role::EndDay)?)))?;
        let of_rows = |pick, value: &Value| Value::PerSubject {
            pick,
            value: value.clone().into(),
            order: None,
            records: rows.clone(),
        };
        let days =
            Value::Difference(of_rows(Pick::Highest, &end).into(), of_rows(Pick::Lowest, &start).into()).plus(1.0);
        let is_open =
            Condition::Has(rows.with(Condition::Any(vec![Condition::Missing(start), Condition::Missing(end)])));
        self.assume("An event's duration runs from the start of its first row to the end of its last, inclusive.");
        Ok(Value::Cases(vec![(is_open.negated(), days)]))
    }

    /// Leaves out what was asked about and did not happen, and what was asked about and not answered.
    pub(super) fn occurred(&mut self, source: Source, set: &RecordSet) -> Option<Condition> {
        let flag = source
            .dataset
            .role(Role::Occurred)
            .filter(|_| !set.details().any(|detail| tests(detail, Role::Occurred)))?;
        let yes = self.is_set(source, flag);
        if let Some(code) =
            source.dataset.role(Role::ParameterCode).filter(|_| source.dataset.parameter("OCCUR").is_some())
        {
            self.assume("What was asked about counts only if it occurred.");
            let is_the_event = Condition::OneOf(source.value(code), vec!["OCCUR".to_owned()]);
            return set.parameters().is_empty().then(|| Condition::All(vec![is_the_event, yes]));
        }
        let unasked = source.dataset.own_column("PRESP").map(|asked| self.is_set(source, asked).negated());
        let volunteered = Condition::all([Condition::Missing(source.value(flag))].into_iter().chain(unasked).collect());
        self.assume(format!("What was asked about counts only if it occurred ({}).", flag.name));
        Some(Condition::Any(vec![yes, volunteered]))
    }

    /// Whether the question is about whole events: their number as episodes, their outcome or their duration.
    fn is_by_episode(&self, set: &RecordSet, taken: Option<&Field>) -> bool {
        let is_of_whole = |field: &Field| matches!(field.stored(), Field::Role(Role::Outcome | Role::Duration));
        let is_grouped =
            |group: &Grouping| matches!(group, Grouping::Across(Target::Record(field)) if is_of_whole(field));
        let is_tested = |detail: &Detail| match detail {
            Detail::Test(test) => is_of_whole(&test.field),
            other => matches!(other, Detail::Quality(Quality::Episode | Quality::Ongoing)),
        };
        set.details().any(is_tested)
            || taken.is_some_and(is_of_whole)
            || self.is_focus(set) && self.reading.groups.iter().any(is_grouped)
    }

    /// Keeps the first of an event's rows among `stated`. Where nothing ties repeated rows together, it says so instead.
    pub(super) fn once_for_each_episode(
        &mut self,
        source: Source,
        set: &RecordSet,
        taken: Option<&Field>,
        stated: &Records,
    ) -> Option<Condition> {
        let (dataset, is_by_episode) = (source.dataset, self.is_by_episode(set, taken));
        let counts_rows = self.is_focus(set) && self.reading.measure == Measure::Count(Unit::Records);
        if dataset.shape.repeated_occurrences > 0 && is_by_episode {
            let (term, start) =
                (dataset.role(Role::Term)?, dataset.role(Role::StartDate).or(dataset.role(Role::StartDay))?);
            let is_other = same_as_outer(helper(RECORD_ORDER)).negated();
            let alike = [term, start].map(|column| against_outer(source.value(column), Op::Equal));
            let twin = Records { relations: stated.relations.clone(), filter: [&alike[..], &[is_other]].concat() };
            let text = "Rows counted here that share their subject, term and start with another row: {records}, in {subjects}. \
                        They may be one event at several visits, whose earlier rows do not give its outcome.";
            self.told.probes.push(Probe::new(text, stated.with(Condition::Has(twin)), Effect::Doubt));
        }
        let group = dataset.shape.episode.as_ref()?;
        let continues = Condition::Has(
            stated.with(same_as_outer(helper(EPISODE))).with(against_outer(helper(RECORD_ORDER), Op::Less)),
        );
        if !is_by_episode || matches!(self.reading.measure, Measure::List(Unit::Records)) && self.is_focus(set) {
            let text = "Rows counted here that carry on an earlier row's event: {records}, in {subjects}. Ask for episodes to count each once.";
            self.told.probes.extend(counts_rows.then(|| Probe::new(text, stated.with(continues), Effect::Note)));
            return None;
        }
        self.assume(format!("The rows of one event ({group}) count once, with the outcome of the last."));
        let varies = |group: &Grouping| match group {
            Grouping::Across(Target::Record(field)) => {
                !matches!(field, Field::Role(Role::Term | Role::Class | Role::Outcome))
            }
            other => matches!(other, Grouping::Kinds(_)),
        };
        if self.is_focus(set) && self.reading.groups.iter().any(varies) {
            self.doubt("An event that takes several rows is grouped by its first row.");
        }
        Some(continues.negated())
    }
}
