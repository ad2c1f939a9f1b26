//! "By arm", "per preferred term", "top 5" and "in at least 5% of subjects".

use sage_catalog::{Role, Structure, Topic};
use sage_plan::{Detail, Exit, Fact, Field, Grouping, Having, Logic, Op, Pick, Status, Tally, Target};

use super::Composer;
use super::parts::Part;
use crate::sense::{Place, Sense, Unit, Word};

/// How many are shown for "the most common events".
const USUAL_TOP: u32 = 10;

/// A field that is grouped by, summarised or ranked, with the frame that it belongs to.
#[derive(Debug, Clone)]
pub struct Named {
    pub field: Field,
    pub frame: Option<usize>,
    pub place: usize,
}

impl Composer<'_> {
    /// Takes up the field at a place. A field of records goes to the nearest frame that has it.
    pub(super) fn take_field(&mut self, place: usize) -> Option<Named> {
        let Place { datasets, field } = self.field(place)?.clone();
        let holder = |other: usize| match self.part(other)? {
            Part::Frame(index) | Part::Noun(index) => self
                .frames
                .get(*index)
                .filter(|frame| datasets.contains(&frame.dataset.name))
                .map(|_| (other.abs_diff(place), *index)),
            _ => None,
        };
        let mut frame = (0..self.items.len()).filter_map(holder).min().map(|(_, index)| index);
        if frame.is_none() && !datasets.is_empty() {
            let earlier = self.previous_dataset().filter(|dataset| datasets.contains(&dataset.name));
            frame = Some(self.imply_frame(earlier.or_else(|| self.dataset(&datasets[0]))?, place, None));
        }
        self.mark_used(place);
        Some(Named { field, frame, place })
    }

    /// Takes up each field that follows "by" or "each", and gives the frame that a grouping of records needs.
    pub(super) fn groups(&mut self) -> Option<usize> {
        let mut grouped = None;
        for place in 0..self.items.len() {
            if !self.is(place, &[Word::By, Word::Each]) {
                continue;
            }
            let is_each = self.is(place, &[Word::Each]);
            let mut next = self.skip(place + 1, &[Word::Those, Word::Of, Word::Each]);
            if self.is(next, &[Word::Subjects]) && !matches!(self.part(next + 1), Some(Part::Sense(Sense::Field(_)))) {
                self.draft.is_per_subject = true;
                self.mark_used(place);
                self.mark_used(next);
                continue;
            }
            if is_each && self.arms_at(next).is_some_and(|arms| arms.len() > 1) {
                self.add_grouping(Grouping::By(Field::Arm));
                self.mark_used(place);
            }
            while let Some((grouping, frame, end)) = self.grouping_at(self.skip(next, &[Word::Subjects])) {
                self.draft.ranks_within_groups |= is_each && frame.is_none();
                // "Each dose and placebo" is every arm.
                if grouping == Grouping::By(Field::Arm)
                    && is_each
                    && self.is(end + 1, &[Word::And])
                    && self.arms_at(end + 2).is_some()
                {
                    self.mark_used(end + 2);
                }
                self.add_grouping(grouping);
                grouped = frame.or(grouped);
                self.mark_used(place);
                next = self.skip(end + 1, &[Word::And, Word::Comma, Word::Also, Word::Times]);
                if next == end + 1 || !self.is_listed(next) {
                    break;
                }
            }
        }
        grouped
    }

    fn arms_at(&self, place: usize) -> Option<&Vec<String>> {
        if let Part::Criterion(criterion) = self.part(place)? { crate::review::named_by(criterion) } else { None }
    }

    /// Whether a field goes on a list of groupings, and does not begin something else.
    fn is_listed(&self, place: usize) -> bool {
        self.pick_at(place).is_some()
            || self
                .field(place)
                .is_some_and(|field| !self.is_numeric(field) || !self.has_statistic() || field.plays(Role::Grade))
    }

    pub(super) fn add_grouping(&mut self, grouping: Grouping) {
        let groups = &mut self.draft.reading.groups;
        if !groups.contains(&grouping) {
            groups.push(grouping);
        }
        // "Worst grade, at each grade" names one grouping twice.
        let worst =
            groups.iter().find_map(|group| if let Grouping::Worst(field) = group { Some(field.clone()) } else { None });
        let plain = worst.map(|field| Grouping::Across(Target::Record(field)));
        groups.retain(|group| Some(group) != plain.as_ref());
    }

    /// The grouping that begins at a place, its frame, and its last place.
    fn grouping_at(&mut self, place: usize) -> Option<(Grouping, Option<usize>, usize)> {
        if self.pick_at(place) == Some(Pick::Highest) {
            return self.worst(place);
        }
        if self.is(place, &[Word::Why]) {
            return self.reasons(place).map(|grouping| (grouping, None, place));
        }
        let place = if self.part(place) == Some(&Part::Used) { place + 1 } else { place };
        match self.part(place)?.clone() {
            Part::Sense(Sense::Field(_)) => {
                let named = self.take_field(place)?;
                Some((self.grouping_of(named.field, named.frame, true), named.frame, place))
            }
            Part::Criterion(Logic::Is(Fact::Status(Status::In(_))))
                if self.typed(place - 1).eq_ignore_ascii_case("across") || self.is(place + 1, &[Word::Subjects]) =>
            {
                None
            }
            Part::Criterion(criterion) if matches!(criterion, Logic::Is(Fact::Status(_))) => {
                self.mark_used(place);
                Some((Grouping::Cohorts(vec![criterion.clone(), criterion.negated()]), None, place))
            }
            Part::Frame(index) | Part::Noun(index)
                if self
                    .field(place + 1)
                    .is_some_and(|field| field.datasets.contains(&self.frames[index].dataset.name)) =>
            {
                self.grouping_at(place + 1)
            }
            // "By labs" says where to look.
            Part::Noun(index) if self.frames[index].is_tested && self.parameters_of(index).len() == 1 => None,
            Part::Frame(index) | Part::Noun(index) => {
                // One named term has no kinds to be grouped by.
                let is_one_term = matches!(self.frames[index].members.as_slice(), [Logic::Is(Detail::Terms(terms))] if terms.len() == 1);
                // Nor is "rank the sites by events" a table by term.
                let is_ranked_by = self.question.tokens[0].key == "rank";
                self.out.guesses += u8::from(is_one_term && !self.has(&[Word::Subjects]) || is_ranked_by);
                Some((Grouping::Across(Target::Record(self.kind_of(index)?)), Some(index), place))
            }
            _ => None,
        }
    }

    /// What tells a frame's records apart: their term, their parameter, or the result of one parameter.
    pub(super) fn kind_of(&self, index: usize) -> Option<Field> {
        let frame = &self.frames[index];
        let results = frame.dataset.role(Role::TextValue);
        Some(Field::Role(match self.parameters_of(index).as_slice() {
            [] => Role::Term,
            [only]
                if results.is_some_and(|results| {
                    only.values_of(results).iter().any(|result| result.starts_with(char::is_alphabetic))
                }) =>
            {
                Role::TextValue
            }
            [_] if frame.dataset.structure() == Structure::Findings && !frame.members.is_empty() => Role::Value,
            _ => Role::ParameterName,
        }))
    }

    /// A subject's field splits the denominator, unless it is the very thing whose distribution is wanted.
    pub(super) fn grouping_of(&mut self, field: Field, frame: Option<usize>, is_by: bool) -> Grouping {
        let has_age_groups =
            self.question.catalog.subject_table().is_some_and(|table| table.role(Role::AgeGroup).is_some());
        match (field, frame) {
            (Field::Role(Role::Age), _) if has_age_groups => self.grouping_of(Field::Role(Role::AgeGroup), None, is_by),
            (
                field @ (Field::ExitReason(_)
                | Field::Role(Role::DeathCause | Role::StudyStatus | Role::TreatmentStatus)),
                _,
            ) => Grouping::Across(Target::Subject(field)),
            (field, None) if is_by || field == Field::Arm => Grouping::By(field),
            (field, None) => Grouping::Across(Target::Subject(field)),
            (field, Some(_)) => Grouping::Across(Target::Record(field)),
        }
    }

    /// "Maximum severity" and "worst CK grade".
    pub(super) fn worst(&mut self, place: usize) -> Option<(Grouping, Option<usize>, usize)> {
        let end = (place + 1..self.items.len()).find(|after| {
            self.plays(*after, Role::Severity) || self.plays(*after, Role::Grade) || self.plays(*after, Role::RangeFlag)
        })?;
        let named = self.take_field(end)?;
        self.mark_used(place);
        Some((Grouping::Worst(named.field), named.frame, end))
    }

    /// "Why" is the reason for whatever exit the question speaks of, or the cause of death.
    pub(super) fn reasons(&mut self, place: usize) -> Option<Grouping> {
        let own = self
            .items
            .iter()
            .filter_map(
                |item| if let Part::Criterion(criterion) = &item.part { Some(criterion.leaves()) } else { None },
            )
            .flatten();
        let leans_on_last = own.clone().next().is_none();
        let field =
            own.chain(self.previous.into_iter().flat_map(|previous| previous.facts())).find_map(|fact| match fact {
                Fact::Status(Status::Discontinued(exit) | Status::Completed(exit)) => Some(Field::ExitReason(*exit)),
                Fact::Status(Status::ScreenFailure) => {
                    let is_it = |column: &&sage_catalog::Column| {
                        ["reason", "screen"].iter().all(|word| column.title().to_lowercase().contains(word))
                    };
                    let column = self.question.catalog.subject_table()?.columns.iter().find(is_it)?;
                    Some(Field::Column(column.name.clone()))
                }
                Fact::Status(Status::Died) => Some(Field::Role(Role::DeathCause)),
                Fact::Test(test) if matches!(test.field, Field::ExitReason(_)) => Some(test.field.clone()),
                _ => None,
            });
        let field = field.or_else(|| self.has(&[Word::Study]).then_some(Field::ExitReason(Exit::Study)))?;
        self.mark_used(place);
        (self.draft.asks_why, self.draft.leans_on_last) = (true, leans_on_last);
        Some(Grouping::Across(Target::Subject(field)))
    }

    /// What "ranked by number of events" ranks by.
    pub(super) fn ranking_tally(&mut self) -> Option<Tally> {
        let place = (0..self.items.len()).find(|place| {
            let is_by = self.is(*place, &[Word::By])
                && self.has(&[Word::MostCommon, Word::LeastCommon])
                && (self.is(place + 1, &[Word::HowMany, Word::Rate, Word::Percent])
                    || self.is(place + 2, &[Word::HowMany]));
            let is_ranked = self.has(&[Word::MostCommon])
                && self.frames.len() == 1
                && matches!(self.part(place + 1), Some(Part::Noun(_)))
                || self.previous.is_some_and(|previous| previous.top.is_some())
                    && self.draft.mode != crate::follow::Mode::New;
            let names_unit = matches!(
                self.part(self.skip(place + 1, &[Word::HowMany, Word::Of])),
                Some(Part::Frame(_) | Part::Noun(_) | Part::Sense(Sense::Word(Word::Subjects)))
            );
            is_by || self.is(*place, &[Word::By]) && is_ranked && names_unit || self.is(*place, &[Word::RankedBy])
        })?;
        let unit = self.skip(place + 1, &[Word::HowMany, Word::Of, Word::Total]);
        let tally = match self.part(unit)? {
            Part::Frame(_) | Part::Noun(_) | Part::Sense(Sense::Word(Word::Records)) => Tally::Records,
            Part::Sense(Sense::Word(Word::Percent | Word::Rate)) => Tally::Percent,
            Part::Sense(Sense::Word(Word::Subjects)) => Tally::Subjects,
            _ => return None,
        };
        (place..unit).for_each(|used| self.mark_used(used));
        Some(tally)
    }

    /// The size of a top list: the number given, else one for a singular noun and ten for a plural.
    pub(super) fn top_size(&mut self, noun: Option<usize>) -> u32 {
        let given = (0..self.items.len()).find_map(|place| {
            Some((place, self.amount(place).filter(|amount| amount.is_bare() && amount.number >= 1.0)?.number))
        });
        if let Some((place, number)) = given {
            self.mark_used(place);
            return number as u32;
        }
        let is_plural = noun.and_then(|noun| self.items.get(noun)).is_some_and(|item| {
            self.question.tokens[item.span.clone()].iter().any(|token| token.is_plural())
                || self.question.quote(&item.span).ends_with('s')
        });
        if is_plural && self.has(&[Word::MostCommon, Word::LeastCommon]) { USUAL_TOP } else { 1 }
    }

    /// "In at least 5% of subjects" and "with more than 10 patients".
    pub(super) fn having(&mut self) {
        for place in 0..self.items.len() {
            let Some(amount) = self.amount(place).filter(|amount| !amount.is_bare()).cloned() else { continue };
            if self.draft.reading.having.is_some() {
                // A result has one limit, so a second is left unplaced.
                return;
            }
            let tally = match amount.unit {
                Some(Unit::Percent) => Tally::Percent,
                None if self.is(self.skip(place + 1, &[Word::Of, Word::All]), &[Word::Subjects])
                    || self.counts_deaths(place) =>
                {
                    Tally::Subjects
                }
                _ => continue,
            };
            self.draft.reading.having = Some(Having::new(tally, amount.op.unwrap_or(Op::AtLeast), amount.number));
            self.mark_used(place);
            // "In any arm" is judged arm by arm.
            if let Some(arm) = (place..self.items.len()).find(|after| {
                self.is_arm_field(*after) && self.follows(*after, &[], &[Word::All, Word::Either, Word::Exists])
            }) {
                self.mark_used(arm);
                self.add_grouping(Grouping::By(Field::Arm));
            }
        }
    }

    /// A shift table is the range at baseline against the range afterwards.
    pub(super) fn shift_table(&mut self, index: usize) {
        let frame = &mut self.frames[index];
        if frame.dataset.topic() != Topic::Efficacy
            && !frame.filters.iter().flat_map(Logic::leaves).any(Detail::is_timing)
        {
            frame.filters.push(Logic::Is(Detail::Quality(sage_plan::Quality::PostBaseline)));
            self.out.guesses += 1;
            self.out
                .notes
                .push("With no visit named, a subject is counted under each range that they reached.".to_owned());
        }
        let grade = Field::Role(Role::Grade);
        let is_by_grade = |group: &Grouping| {
            [Grouping::Worst(grade.clone()), Grouping::Across(Target::Record(grade.clone()))].contains(group)
        };
        let groups = &mut self.draft.reading.groups;
        if groups.iter().any(is_by_grade) {
            return groups.insert(0, Grouping::Across(Target::Record(Field::Role(Role::BaselineGrade))));
        }
        for role in [Role::BaselineRangeFlag, Role::RangeFlag] {
            self.add_grouping(Grouping::Across(Target::Record(Field::Role(role))));
        }
    }
}
